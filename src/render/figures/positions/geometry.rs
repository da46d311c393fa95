//! Where each cell of a sheet lies in its picture, and what shape it has.

use super::view::regular_polygon;
use crate::board::Cell;
use crate::language::value::Surface;
use crate::render::figures::figure::Point;
use crate::render::meter;
use crate::render::tabletop::Kind;
use std::ops::RangeInclusive;

/// The width of a cell.
pub const SIDE: f64 = 40.0;

/// The distance from the centre of a hexagon to a corner, which is its width over the root of 3.
pub const HEXAGON_RADIUS: f64 = SIDE * 0.577_350_27;

/// A row of counters, coins or numbered squares that is longer than this is drawn in lines of ten.
const LONGEST_LINE: i64 = 12;

/// A compact heap of these sizes is drawn in lines of five.
const IN_FIVES: RangeInclusive<i64> = 8..=35;

pub struct Geometry {
    pub kind: Kind,
    /// The numbers of rows and of columns.
    pub size: Cell,
    /// The top left corner of the cells, in the figure.
    pub origin: Point,
    /// Whether it is a heap that should be about as tall as it is wide.
    pub is_compact: bool,
}

impl Geometry {
    /// The number of cells in a line of the picture.
    pub fn line_length(&self) -> i64 {
        let may_wrap =
            matches!(self.kind, Kind::Counters | Kind::Coins | Kind::Board(Surface::Numbered(_)));
        match self.size {
            (1, cols) if self.is_compact && IN_FIVES.contains(&cols) => 5,
            (1, cols) if may_wrap && cols > LONGEST_LINE => 10,
            (_, cols) => cols.max(1),
        }
    }

    /// The side of the square in which a piece is drawn.
    pub fn side_of_pieces(&self) -> f64 {
        match self.kind {
            Kind::Counters | Kind::Board(Surface::Hexagons) => 0.9 * SIDE,
            _ => SIDE,
        }
    }

    /// The distances between the centres of neighbouring columns, and of neighbouring rows.
    pub fn pitch(&self) -> Point {
        match self.kind {
            Kind::Board(Surface::Hexagons) => (SIDE, 1.5 * HEXAGON_RADIUS),
            Kind::Board(Surface::Dots) => (0.75 * SIDE, 0.75 * SIDE),
            Kind::Board(Surface::Numbered(_)) => (SIDE, 1.35 * SIDE),
            Kind::Pits => (1.2 * SIDE, 1.3 * SIDE),
            _ => (SIDE, SIDE),
        }
    }

    pub fn centre(&self, (row, col): Cell) -> Point {
        let length = self.line_length();
        let (row, col) =
            if length < self.size.1 { (col / length, col % length) } else { (row, col) };
        let (across, down) = self.pitch();
        let (x, y) = match self.kind {
            Kind::Board(Surface::Hexagons) => ((1.0 + row as f64) * SIDE / 2.0, HEXAGON_RADIUS),
            Kind::Board(Surface::Numbered(_)) => (SIDE / 2.0, SIDE / 2.0),
            _ => (across / 2.0, down / 2.0),
        };
        (self.origin.0 + x + col as f64 * across, self.origin.1 + y + row as f64 * down)
    }

    /// The width and the height of all the cells.
    pub fn extent(&self) -> Point {
        let (rows, cols) = self.size;
        let length = self.line_length().min(cols);
        let lines = if length < cols { (cols + length - 1) / length } else { rows } as f64;
        let (across, down) = self.pitch();
        let width = length as f64 * across;
        let height = lines * down;
        match self.kind {
            Kind::Board(Surface::Hexagons) => {
                (width + (lines - 1.0).max(0.0) * SIDE / 2.0, height + HEXAGON_RADIUS / 2.0)
            }
            _ => (width, height),
        }
    }

    pub fn middle(&self) -> Point {
        let (width, height) = self.extent();
        (self.origin.0 + width / 2.0, self.origin.1 + height / 2.0)
    }

    /// The corners of a cell, measured from its centre. On paper with dots, a line has all the room
    /// from dot to dot and most of that from box to box.
    pub fn outline(&self, (row, col): Cell) -> Vec<Point> {
        let (across, down) = self.pitch();
        let (x, y) = match self.kind {
            Kind::Board(Surface::Hexagons) => return regular_polygon(6, HEXAGON_RADIUS),
            Kind::Board(Surface::Dots) if (row + col) % 2 == 0 => return regular_polygon(8, 9.0),
            Kind::Board(Surface::Dots) => {
                let (rows, cols) = self.size;
                // At the rim, the outer half is cut short by the edge of the paper.
                let reach = |is_at_rim: bool| if is_at_rim { across / 2.0 } else { across };
                return vec![
                    (0.0, -reach(row == 0)),
                    (reach(col == cols - 1), 0.0),
                    (0.0, reach(row == rows - 1)),
                    (-reach(col == 0), 0.0),
                ];
            }
            Kind::Pits => (across / 2.0, down / 2.0),
            _ => (SIDE / 2.0, SIDE / 2.0),
        };
        vec![(-x, -y), (x, -y), (x, y), (-x, y)]
    }

    /// The centre and the size of the least rectangle round two square cells.
    pub fn span(&self, first: Cell, last: Cell) -> (Point, Point) {
        let a = self.centre(first);
        let b = self.centre(last);
        let centre = (f64::midpoint(a.0, b.0), f64::midpoint(a.1, b.1));
        (centre, ((b.0 - a.0).abs() + SIDE, (b.1 - a.1).abs() + SIDE))
    }

    /// Every cell, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let (rows, cols) = self.size;
        let all = (0..rows).flat_map(move |row| (0..cols).map(move |col| (row, col)));
        all.take_while(meter::goes_on)
    }
}
