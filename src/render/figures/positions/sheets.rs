//! Pictures of boards, heaps, coins and pits. `surfaces` draws what lies under the pieces, and this
//! file adds the pieces, the winning line and the targets.

use super::board::Board;
use super::geometry::SIDE;
use super::glyphs::Pen;
use super::view::{TargetShape, View};
use crate::board::Cell;
use crate::language::value::{Glyph, Surface};
use crate::render::figures::colours::{
    CHOCOLATE_TOP, DARK_GREY, GOLD, INK, PAPER, STAMP, WINNING, colour_of, tint_of_hue,
};
use crate::render::figures::figure::{Figure, Font, Paint, Point};
use crate::render::tabletop::{Content, Face, Hue, Kind, Piece, Role, Sheet, Spot};
use crate::theory::Player;
use std::collections::BTreeMap;

/// A pit shows at most this many seeds. Its number is always written.
const MOST_SEEDS: i64 = 24;

pub fn draw(view: &View<'_>, model: &Sheet) -> Figure {
    let board = Board::new(view, model);
    let mut figure = board.surface();
    if model.kind == Kind::Board(Surface::Dots) {
        lines_and_boxes(&mut figure, &board);
    } else {
        tiles(&mut figure, &board);
        pieces(&mut figure, &board);
    }
    winning_line(&mut figure, &board);
    let mut spots: Vec<Spot> = view.clickable().collect();
    if model.kind == Kind::Board(Surface::Dots) {
        // The targets of dots and boxes come last, so that they lie over the tips of the lines'.
        spots.sort_by_key(|spot| matches!(spot, Spot::Cell((row, col)) if (row + col) % 2 == 0));
    }
    for spot in spots {
        let noun = if model.kind == Kind::Counters { "heap" } else { "board" };
        let shape = match spot {
            Spot::Cell(cell) => target_of_cell(&board, cell),
            Spot::Cut { corner, is_upright } => target_of_cut(&board, corner, is_upright),
            Spot::Vertex(_) | Spot::Edge(_) => continue,
        };
        view.add_target(&mut figure, spot, noun, shape);
    }
    figure
}

fn piece_at(board: &Board<'_>, cell: Cell) -> Option<Piece> {
    board.view.frame.pieces.get(&Spot::Cell(cell)).copied()
}

/// The colour of the tile on a cell, if it has one: that of its symbol, or else of its maker.
fn hue_of_tile(board: &Board<'_>, cell: Cell) -> Option<Hue> {
    let piece = piece_at(board, cell).filter(|piece| piece.role == Role::Tile)?;
    Some(match board.face(cell) {
        Face::Glyph(_, hue @ Hue::Of(_)) | Face::Letter(_, hue @ Hue::Of(_)) => hue,
        _ => piece.maker.into(),
    })
}

/// Draws each tile as one piece. Every two neighbouring cells of it are covered by one lozenge. A
/// cell that stands alone, such as an arrow's, is only tinted, so that it is not taken for a stone.
fn tiles(figure: &mut Figure, board: &Board<'_>) {
    let mut tiles = BTreeMap::<usize, Vec<Cell>>::new();
    for (spot, piece) in &board.view.frame.pieces {
        if let (&Spot::Cell(cell), Role::Tile) = (spot, piece.role) {
            tiles.entry(piece.id).or_default().push(cell);
        }
    }
    for (id, cells) in tiles {
        let hue = hue_of_tile(board, cells[0]).unwrap_or(Hue::Neutral);
        let paint = Paint::filled(colour_of(hue));
        let inset = 0.16 * SIDE;
        let has = |cell: Cell| cells.binary_search(&cell).is_ok();
        let is_alone = |(row, col): Cell| {
            ![(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)].into_iter().any(has)
        };
        figure.piece(board.view.piece_name(id), |figure| {
            let (single, joined): (Vec<Cell>, Vec<Cell>) =
                cells.iter().partition(|&&cell| is_alone(cell));
            for cell in single {
                let centre = board.geometry.centre(cell);
                figure.lozenge(
                    centre,
                    (SIDE - inset, SIDE - inset),
                    4.0,
                    Paint::filled(tint_of_hue(hue)),
                );
                Pen::new(figure, centre, 0.8 * SIDE).face(Face::Glyph(Glyph::Dot, hue));
            }
            for &(row, col) in &joined {
                for other in [(row, col), (row + 1, col), (row, col + 1)] {
                    if has(other) {
                        let (centre, (width, height)) = board.geometry.span((row, col), other);
                        figure.lozenge(centre, (width - inset, height - inset), 6.0, paint);
                    }
                }
            }
            for cell in joined {
                Pen::new(figure, board.geometry.centre(cell), SIDE).pip(hue);
            }
        });
    }
}

fn pieces(figure: &mut Figure, board: &Board<'_>) {
    let Board { view, geometry, .. } = board;
    for cell in geometry.cells().filter(|&cell| hue_of_tile(board, cell).is_none()) {
        let centre = geometry.centre(cell);
        let name = view.name_at(Spot::Cell(cell));
        match (board.content(cell), board.face(cell)) {
            (Some(Content::Number(seeds)), _) if board.model.kind == Kind::Pits => {
                pit(figure, centre, seeds, cell.0 == 0);
            }
            (Some(Content::Number(value)), _) => figure.piece(name, |figure| {
                let mut pen = Pen::new(figure, centre, SIDE);
                pen.coin(GOLD);
                pen.write(&value.to_string(), 40, STAMP);
            }),
            (_, Face::Empty | Face::Blocked) => {}
            (_, face) => figure.piece(name, |figure| {
                Pen::new(figure, centre, geometry.side_of_pieces()).face(face);
                let height = board.height_of_stack(cell);
                if height > 1 {
                    let mut pen = Pen::new(
                        figure,
                        (centre.0 + 0.3 * SIDE, centre.1 - 0.3 * SIDE),
                        0.5 * SIDE,
                    );
                    pen.plain_disc(Hue::Neutral, INK);
                    pen.write(&height.to_string(), 56, PAPER);
                }
            }),
        }
    }
    let tokens = board
        .parts
        .iter()
        .flat_map(|(part, corner)| part.tokens.iter().map(move |token| (token, corner)));
    for (index, (token, corner)) in tokens.enumerate() {
        let cell = (token.cell.0 + corner.0, token.cell.1 + corner.1);
        let owner = token.owner.map(|owner| view.frame.side(owner));
        let face = owner.map_or(Face::Token, |owner| Face::Glyph(Glyph::Pawn, Hue::Of(owner)));
        // A token that stands on a piece is smaller, so that the piece shows.
        let side =
            if matches!(board.face(cell), Face::Empty | Face::Blocked) { SIDE } else { 0.6 * SIDE };
        figure.piece(view.piece_name(format_args!("token{index}")), |figure| {
            Pen::new(figure, geometry.centre(cell), side).face(face);
        });
    }
}

/// The seeds of a pit lie as those of a sunflower do. Their number is written outside the board.
fn pit(figure: &mut Figure, (x, y): Point, seeds: i64, is_above: bool) {
    /// The golden angle, in radians.
    const TURN: f64 = 2.399_963;
    let drawn = seeds.min(MOST_SEEDS);
    let radius = if drawn > 10 { 2.4 } else { 3.4 };
    for seed in 0..drawn {
        let (sin, cos) = (TURN * seed as f64).sin_cos();
        let out = if drawn == 1 { 0.0 } else { 1.4 * radius * (seed as f64 + 0.6).sqrt() };
        figure.circle((x + out * cos, y + out * sin), radius, Paint::filled(CHOCOLATE_TOP));
    }
    let number = seeds.to_string();
    let size = (80.0 / number.len() as f64).min(15.0);
    figure.text((x, if is_above { y - SIDE } else { y + SIDE }), &number, Font::of(size));
}

fn lines_and_boxes(figure: &mut Figure, board: &Board<'_>) {
    let Board { view, geometry, .. } = board;
    let side = 2.0 * geometry.pitch().0;
    for cell in geometry.cells() {
        let centre = geometry.centre(cell);
        let maker = piece_at(board, cell).and_then(|piece| piece.maker);
        let name = view.name_at(Spot::Cell(cell));
        match (board.line_at(cell), maker) {
            (Some(ends), _) if board.face(cell) != Face::Empty => {
                let ink = if maker.is_some() { colour_of(maker.into()) } else { DARK_GREY };
                figure.piece(name, |figure| {
                    figure.lines(&ends, ink, 5.0);
                    if maker == Some(Player::Right) {
                        figure.lines(&ends, PAPER, 1.0);
                    }
                });
            }
            (None, Some(maker)) => figure.piece(name, |figure| {
                let tint = Paint::filled(tint_of_hue(Hue::Of(maker)));
                figure.lozenge(centre, (side - 12.0, side - 12.0), 4.0, tint);
                Pen::new(figure, centre, side).face(Face::Glyph(Glyph::Dot, Hue::Of(maker)));
            }),
            _ => {}
        }
    }
    for cell in geometry.cells().filter(|cell| cell.0 % 2 == 0 && cell.1 % 2 == 0) {
        figure.circle(geometry.centre(cell), 4.5, Paint::filled(INK));
    }
}

/// Rings the pieces that have won, and strikes them through if they lie in one line.
fn winning_line(figure: &mut Figure, board: &Board<'_>) {
    let centre = |spot: &Spot| {
        if let Spot::Cell(cell) = spot { Some(board.geometry.centre(*cell)) } else { None }
    };
    let centres: Vec<Point> = board.view.frame.winning.iter().filter_map(centre).collect();
    for &centre in &centres {
        figure.circle(centre, 0.45 * SIDE, Paint::stroke(WINNING, 3.0));
    }
    if let [a, .., b] = centres[..] {
        let is_in_line =
            |at: &Point| ((at.0 - a.0) * (b.1 - a.1) - (at.1 - a.1) * (b.0 - a.0)).abs() < 1.0;
        if centres.iter().all(is_in_line) {
            figure.lines(&[a, b], WINNING, 3.5);
        }
    }
}

fn target_of_cell(board: &Board<'_>, cell @ (row, col): Cell) -> TargetShape {
    let holding = match (hue_of_tile(board, cell), board.face(cell)) {
        (Some(hue), _) if board.model.kind == Kind::Board(Surface::Dots) => hue.with("line"),
        (Some(hue), _) => hue.with("tile"),
        (None, face) => face.name(),
    };
    let mut tokens = board.parts.iter().flat_map(|(part, at)| {
        part.tokens.iter().map(move |own| (own.cell.0 + at.0, own.cell.1 + at.1))
    });
    let holding = if tokens.any(|own| own == cell) { "token".into() } else { holding };
    let (_, cols) = board.geometry.size;
    let description = match (board.model.kind, board.content(cell)) {
        (Kind::Counters, None) => "empty".into(),
        (Kind::Counters, _) => format!("counter {}", col + 1),
        (Kind::Coins, Some(Content::Number(value))) => format!("coin {}: worth {value}", col + 1),
        (Kind::Pits, Some(Content::Number(seeds))) => {
            let (side, index) = if row == 0 { ("far", cols - 1 - col) } else { ("near", col) };
            format!(
                "pit {index} of the {side} side: {seeds} {}",
                if seeds == 1 { "seed" } else { "seeds" }
            )
        }
        (Kind::Board(Surface::Numbered(first)), _) => {
            format!("square {}: {holding}", i128::from(first) + i128::from(row * cols + col))
        }
        (Kind::Slab, _) => format!("row {row}, column {col}"),
        _ => format!("row {row}, column {col}: {holding}"),
    };
    let radius = match board.model.kind {
        Kind::Board(Surface::Dots) => 0.3 * SIDE,
        Kind::Pits => 0.55 * SIDE,
        _ => 0.47 * SIDE,
    };
    TargetShape {
        centre: board.geometry.centre(cell),
        radius,
        outline: board.geometry.outline(cell),
        description,
    }
}

/// A cut is a chain of diamonds, one for each cell along it, so that cuts that cross do not
/// overlap.
fn target_of_cut(board: &Board<'_>, corner: Cell, is_upright: bool) -> TargetShape {
    const HALF_WIDTH: f64 = 0.36 * SIDE;
    let length = board.length_of_cut(corner, is_upright);
    let turned = |(aside, along): Point| if is_upright { (aside, along) } else { (along, aside) };
    // The mark goes beside the middle cell, where no other cut crosses.
    let marked = ((length - 1) / 2) as f64 * SIDE;
    let zigzag = |half: i64, side: f64| {
        turned((side * HALF_WIDTH * (half % 2) as f64, (half - 1) as f64 * SIDE / 2.0 - marked))
    };
    let down = (0..=2 * length).map(|half| zigzag(half, 1.0));
    let outline = down.chain((0..2 * length).rev().map(|half| zigzag(half, -1.0))).collect();
    let (x, y) = board.geometry.centre(corner);
    let shift = turned((-SIDE / 2.0, marked));
    let description = match (board.model.kind, is_upright) {
        (Kind::Counters, _) => format!("the gap after counter {}", corner.1),
        (_, true) => format!("the cut before column {}, from row {}", corner.1, corner.0),
        (_, false) => format!("the cut before row {}, from column {}", corner.0, corner.1),
    };
    TargetShape { centre: (x + shift.0, y + shift.1), radius: 0.28 * SIDE, outline, description }
}
