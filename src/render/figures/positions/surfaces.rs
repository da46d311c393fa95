//! What lies under the pieces of a sheet: squares, hexagons, lines, trays and pits, with their
//! coordinates and the mark of the last move.

use super::board::{Board, COORDINATES, SIDES, STORE};
use super::geometry::{Geometry, HEXAGON_RADIUS, SIDE};
use super::glyphs::Pen;
use super::view::regular_polygon;
use crate::board::{Cell, Wrap};
use crate::engine::game::number_of;
use crate::language::value::{Detail, Glyph, Surface};
use crate::render::figures::colours::{
    BLOCKED, DARK_GREY, DARK_SQUARE, GHOST, GREEN, GRID_LINE, HOLLOW, INK, LAST_MOVE, LIGHT_SQUARE,
    MUTED, PAPER, STAND, TRAY, WOOD, player_colour,
};
use crate::render::figures::figure::{Figure, Font, Paint, PathKind, Point};
use crate::render::tabletop::{Face, Hue, Kind, Piece, Role, Sheet, Spot};
use crate::theory::Player;

impl Board<'_> {
    /// A figure with everything but the pieces.
    pub fn surface(&self) -> Figure {
        let Geometry { origin, .. } = self.geometry;
        let (width, height) = self.geometry.extent();
        let mut figure =
            Figure::new(origin.0 + width + self.after.0, origin.1 + height + self.after.1);
        if let Some(player) = self.top_and_bottom() {
            self.sides(&mut figure, player);
        }
        match self.model.kind {
            Kind::Board(Surface::Holes) => self.holes(&mut figure),
            Kind::Board(Surface::Points) => self.points(&mut figure),
            Kind::Board(Surface::Dots) => self.dotted_paper(&mut figure),
            Kind::Board(_) => self.cells(&mut figure),
            Kind::Slab => self.slabs(&mut figure),
            Kind::Counters | Kind::Coins => self.trays(&mut figure),
            Kind::Pits => self.pits(&mut figure),
        }
        self.numbers(&mut figure);
        self.joins(&mut figure);
        for detail in &self.model.details {
            if let Detail::Goal(cell) = detail {
                flag(&mut figure, self.geometry.centre(*cell));
            }
        }
        figure
    }

    /// Whether a cell is shaded. One that is covered by a tile is not.
    fn is_shaded(&self, cell: Cell) -> bool {
        let is_tile = |piece: &Piece| piece.role == Role::Tile;
        self.face(cell) == Face::Blocked
            && !self.view.frame.pieces.get(&Spot::Cell(cell)).is_some_and(is_tile)
    }

    fn cells(&self, figure: &mut Figure) {
        let is_chequered = self.model.kind == Kind::Board(Surface::Chequered);
        for cell in self.geometry.cells() {
            let is_dark = is_chequered && (cell.0 + cell.1) % 2 == 1;
            // Where moves place pieces that rule out other cells, those are only crossed out.
            let is_crossed = self.is_shaded(cell) && self.view.frame.model.glyph(None).is_some();
            let fill = if self.is_last_move(cell) {
                LAST_MOVE
            } else if self.is_shaded(cell) && !is_crossed {
                BLOCKED
            } else if is_dark {
                DARK_SQUARE
            } else {
                LIGHT_SQUARE
            };
            let paint = Paint::filled(fill).outlined(GRID_LINE, 1.0);
            let centre = self.geometry.centre(cell);
            if self.model.kind == Kind::Board(Surface::Hexagons) {
                figure.path(
                    PathKind::Polygon,
                    &around(centre, &self.geometry.outline(cell)),
                    paint,
                );
            } else {
                figure.lozenge(centre, (SIDE, SIDE), 0.0, paint);
            }
            if is_crossed {
                Pen::new(figure, centre, 0.4 * SIDE).face(Face::Glyph(Glyph::Cross, Hue::Neutral));
            }
        }
    }

    fn holes(&self, figure: &mut Figure) {
        let (width, height) = self.geometry.extent();
        figure.lozenge(
            self.geometry.middle(),
            (width + 8.0, height + 8.0),
            8.0,
            Paint::filled(STAND),
        );
        for cell in self.geometry.cells().filter(|&cell| !self.is_shaded(cell)) {
            let (radius, fill) =
                if self.is_last_move(cell) { (0.48, LAST_MOVE) } else { (0.42, PAPER) };
            figure.circle(self.geometry.centre(cell), radius * SIDE, Paint::filled(fill));
        }
    }

    fn points(&self, figure: &mut Figure) {
        let Geometry { size: (rows, cols), .. } = self.geometry;
        figure.lozenge(
            self.geometry.middle(),
            self.geometry.extent(),
            4.0,
            Paint::filled(LIGHT_SQUARE),
        );
        let across = (0..rows).map(|row| [(row, 0), (row, cols - 1)]);
        for ends in across.chain((0..cols).map(|col| [(0, col), (rows - 1, col)])) {
            figure.lines(&ends.map(|cell| self.geometry.centre(cell)), GRID_LINE, 1.5);
        }
        for cell in self.geometry.cells() {
            let centre = self.geometry.centre(cell);
            if self.is_last_move(cell) {
                figure.circle(centre, 0.49 * SIDE, Paint::filled(LAST_MOVE));
            }
            let (radius, fill) =
                if self.is_shaded(cell) { (0.2 * SIDE, BLOCKED) } else { (2.0, GRID_LINE) };
            figure.circle(centre, radius, Paint::filled(fill));
        }
    }

    /// The ends of the line that a cell of dotted paper stands for. A dot and a box have none.
    pub fn line_at(&self, (row, col): Cell) -> Option<[Point; 2]> {
        let ends = match (row % 2, col % 2) {
            (0, 1) => [(row, col - 1), (row, col + 1)],
            (1, 0) => [(row - 1, col), (row + 1, col)],
            _ => return None,
        };
        Some(ends.map(|cell| self.geometry.centre(cell)))
    }

    /// The lines that are still to be drawn, which are faint.
    fn dotted_paper(&self, figure: &mut Figure) {
        for cell in self.geometry.cells() {
            let Some(ends) = self.line_at(cell) else { continue };
            let (ink, width) =
                if self.is_last_move(cell) { (LAST_MOVE, 12.0) } else { (GHOST, 1.0) };
            figure.lines(&ends, ink, width);
        }
    }

    /// Each piece of a slab is drawn a little smaller than its cells, so that the cuts show.
    fn slabs(&self, figure: &mut Figure) {
        const INSET: f64 = 3.0;
        for cell in self.geometry.cells().filter(|&cell| self.content(cell).is_none()) {
            figure.lozenge(
                self.geometry.centre(cell),
                (SIDE - 8.0, SIDE - 8.0),
                3.0,
                Paint::stroke(GHOST, 1.0),
            );
        }
        for spot in &self.view.frame.last_move {
            let &Spot::Cut { corner, is_upright } = spot else { continue };
            let (x, y) = self.geometry.centre(corner);
            let start = (x - SIDE / 2.0, y - SIDE / 2.0);
            let length = self.length_of_cut(corner, is_upright) as f64 * SIDE - INSET;
            let along = |by: f64| {
                if is_upright { (start.0, start.1 + by) } else { (start.0 + by, start.1) }
            };
            figure.lines(&[along(INSET), along(length)], LAST_MOVE, 2.0 * INSET);
        }
        for &(part, (top, left)) in self.parts.iter().filter(|(part, _)| !part.cells.is_empty()) {
            let (rows, cols) = part.size();
            let ((x, y), (width, height)) =
                self.geometry.span((top, left), (top + rows - 1, left + cols - 1));
            let size = (width - 2.0 * INSET, height - 2.0 * INSET);
            figure.lozenge((x, y), size, 4.0, Paint::filled(HOLLOW).outlined(GRID_LINE, 2.0));
            for row in 1..rows {
                let y = y - height / 2.0 + row as f64 * SIDE;
                figure.lines(&[(x - size.0 / 2.0, y), (x + size.0 / 2.0, y)], GRID_LINE, 0.8);
            }
            for col in 1..cols {
                let x = x - width / 2.0 + col as f64 * SIDE;
                figure.lines(&[(x, y - size.1 / 2.0), (x, y + size.1 / 2.0)], GRID_LINE, 0.8);
            }
        }
    }

    /// The number of cells along a cut, which is the breadth of the sheet just before it.
    pub fn length_of_cut(&self, (row, col): Cell, is_upright: bool) -> i64 {
        let before = if is_upright { (row, col - 1) } else { (row - 1, col) };
        let holds_it = |(part, (top, left)): &&(&Sheet, Cell)| {
            part.get((before.0 - top, before.1 - left)).is_some()
        };
        let (rows, cols) = self.parts.iter().find(holds_it).map_or((1, 1), |(part, _)| part.size());
        if is_upright { rows } else { cols }
    }

    /// In play, each heap lies on a tray, and what has been taken leaves a faint ring.
    fn trays(&self, figure: &mut Figure) {
        if self.view.play.is_none() {
            if self.parts.iter().all(|(part, _)| part.cells.is_empty()) {
                let (x, y) = self.geometry.middle();
                figure.lines(&[(x - SIDE / 4.0, y), (x + SIDE / 4.0, y)], DARK_GREY, 2.0);
            }
            return;
        }
        let length = self.geometry.line_length();
        for &(part, (_, first)) in self.parts.iter().filter(|(part, _)| !part.cells.is_empty()) {
            let last = first + part.size().1 - 1;
            for line in first / length..=last / length {
                let ends = [first.max(line * length), last.min(line * length + length - 1)];
                let (centre, (width, height)) = self.geometry.span((0, ends[0]), (0, ends[1]));
                figure.lozenge(
                    centre,
                    (width - 5.0, height - 3.0),
                    12.0,
                    Paint::filled(TRAY).outlined(GHOST, 1.0),
                );
            }
        }
        for cell in self.geometry.cells() {
            let (x, y) = self.geometry.centre(cell);
            let is_parted =
                self.parts.iter().any(|&(part, first)| first == cell && !part.cells.is_empty())
                    && self.content((0, cell.1 - 1)).is_some();
            if self.content(cell).is_none() {
                if self.is_last_move(cell) {
                    figure.circle((x, y), 0.27 * SIDE, Paint::stroke(LAST_MOVE, 5.0));
                }
                figure.circle((x, y), 0.27 * SIDE, Paint::stroke(GHOST, 1.0));
            } else if is_parted {
                let bar = around((x - SIDE / 2.0, y), &[(0.0, -0.45 * SIDE), (0.0, 0.45 * SIDE)]);
                if self.view.frame.last_move.contains(&Spot::Cut { corner: cell, is_upright: true })
                {
                    figure.lines(&bar, LAST_MOVE, 7.0);
                }
                figure.lines(&bar, DARK_GREY, 2.0);
            }
        }
        if self.model.kind == Kind::Counters {
            let counts: Vec<usize> =
                self.parts.iter().map(|own| own.0.cells.len()).filter(|&count| count > 0).collect();
            // A heap that has been parted has no one count.
            if counts.len() <= 1 {
                let at = (self.geometry.origin.0 - 6.0, self.geometry.centre((0, 0)).1);
                let font = Font { ink: MUTED.into(), ..Font::flush_right(13.0) };
                figure.text(at, &counts.iter().sum::<usize>().to_string(), font);
            }
        }
    }

    /// Each player's pits have that player's colour. In play, the stores show the points so far.
    fn pits(&self, figure: &mut Figure) {
        let (width, height) = self.geometry.extent();
        let (x, y) = self.geometry.middle();
        figure.lozenge(
            (x, y),
            (width + 2.0 * self.after.0, height + 6.0),
            22.0,
            Paint::filled(WOOD),
        );
        let paint = |side: Player, fill| {
            Paint::filled(fill).outlined(player_colour(Some(self.view.frame.side(side))), 1.5)
        };
        for cell in self.geometry.cells() {
            let side = if cell.0 == 0 { Player::Right } else { Player::Left };
            let fill = if self.is_last_move(cell) { LAST_MOVE } else { HOLLOW };
            figure.circle(self.geometry.centre(cell), 0.53 * SIDE, paint(side, fill));
        }
        let Some(play) = &self.view.play else { return };
        for side in Player::BOTH {
            let centre = (x + side.sign() as f64 * (width + STORE) / 2.0, y);
            figure.lozenge(centre, (STORE - 8.0, height - 10.0), 20.0, paint(side, HOLLOW));
            let owner = self.view.frame.side(side);
            let points = number_of(play.points[owner]).to_string();
            let size = (60.0 / points.len() as f64).min(22.0);
            figure.text(centre, &points, Font::inked(size, player_colour(Some(owner))));
        }
    }

    /// Colours the rim of the board. Each side is a thick line, whose inner half the cells cover.
    fn sides(&self, figure: &mut Figure, top_and_bottom: Player) {
        let (rows, cols) = self.geometry.size;
        // For each side, its cells and the corners of each that lie on the rim.
        let is_hexagonal = self.model.kind == Kind::Board(Surface::Hexagons);
        let corners: [&[usize]; 4] = if is_hexagonal {
            [&[4, 3, 2], &[5, 0, 1], &[4, 5, 0], &[3, 2, 1]]
        } else {
            [&[0, 1], &[3, 2], &[0, 3], &[1, 2]]
        };
        let outline = if is_hexagonal {
            regular_polygon(6, HEXAGON_RADIUS)
        } else {
            self.geometry.outline((0, 0))
        };
        let rims: [Vec<Cell>; 4] = [
            (0..cols).map(|col| (0, col)).collect(),
            (0..cols).map(|col| (rows - 1, col)).collect(),
            (0..rows).map(|row| (row, 0)).collect(),
            (0..rows).map(|row| (row, cols - 1)).collect(),
        ];
        for (index, (cells, corners)) in rims.into_iter().zip(corners).enumerate().rev() {
            let own: Vec<Point> = corners.iter().map(|&at| outline[at]).collect();
            let points: Vec<Point> = cells
                .into_iter()
                .flat_map(|cell| around(self.geometry.centre(cell), &own))
                .collect();
            let player = top_and_bottom.swapped_if(index >= 2);
            figure.lines(&points, player_colour(Some(player)), 2.0 * SIDES);
            if player == Player::Right {
                figure.lines(&points, PAPER, SIDES + 0.8);
                figure.lines(&points, player_colour(Some(player)), SIDES - 0.8);
            }
        }
    }

    /// The coordinates of the rows and columns, or the number of each numbered square.
    fn numbers(&self, figure: &mut Figure) {
        let font = Font::inked(10.5, MUTED);
        let Geometry { size: (rows, cols), origin, .. } = self.geometry;
        let (has_rows, has_columns) = self.coordinates();
        for row in (0..rows).filter(|_| has_rows) {
            let (x, y) = self.geometry.centre((row, 0));
            let gap = self.geometry.pitch().0 / 2.0 + self.after.0 + COORDINATES / 2.0;
            figure.text((x - gap, y), &row.to_string(), font);
        }
        for col in (0..cols).filter(|_| has_columns) {
            let y = origin.1 - self.after.1 - COORDINATES / 2.0;
            // A text's symbols are counted from the start of what is left of it.
            let index_in = |(part, (_, first)): &(&Sheet, Cell)| {
                part.get((0, col - first)).map(|_| col - first)
            };
            let number = if self.model.is_indexed {
                self.parts.iter().find_map(index_in)
            } else {
                Some(col)
            };
            let number = number.map(|number| number.to_string()).unwrap_or_default();
            figure.text((self.geometry.centre((0, col)).0, y), &number, font);
        }
        if let Some(first) = self.model.first_number() {
            for (number, cell) in (i128::from(first)..).zip(self.geometry.cells()) {
                let (x, y) = self.geometry.centre(cell);
                figure.text((x, y + SIDE / 2.0 + 7.0), &number.to_string(), font);
            }
        }
    }

    /// Where a board wraps, the edges that are joined have matching arrows, as in topology.
    fn joins(&self, figure: &mut Figure) {
        let (width, height) = self.geometry.extent();
        let (x, y) = self.geometry.middle();
        let size = SIDE * 0.36;
        for side in [-0.5, 0.5] {
            if !self.model.shape.is_flat() {
                let x = x + side * width;
                figure.arrowhead([(x, y + SIDE), (x, y)], -size / 2.0, size, INK);
            }
            for short in [-size, 0.0].into_iter().filter(|_| self.model.shape.wrap == Wrap::Torus) {
                let y = y + side * height;
                figure.arrowhead([(x - SIDE, y), (x, y)], short, size, INK);
            }
        }
    }
}

/// Some points that are measured from a centre, as points of the figure.
pub fn around((x, y): Point, points: &[Point]) -> Vec<Point> {
    points.iter().map(|(dx, dy)| (x + dx, y + dy)).collect()
}

/// The flag on a goal.
fn flag(figure: &mut Figure, centre: Point) {
    figure.circle(centre, 0.43 * SIDE, Paint::filled(PAPER).outlined(GREEN, 2.0));
    let cloth = around(centre, &[(-5.0, -11.0), (10.0, -5.0), (-5.0, 1.0)]);
    figure.path(PathKind::Polygon, &cloth, Paint::filled(GREEN));
    figure.lines(&around(centre, &[(-5.0, -11.0), (-5.0, 11.0)]), INK, 1.8);
}
