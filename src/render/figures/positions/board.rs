//! The sheets of a frame, laid out: what each cell shows, and the room round the cells.

use super::geometry::{Geometry, SIDE};
use super::view::View;
use crate::board::{Cell, EMPTY};
use crate::language::value::{Detail, Surface};
use crate::render::figures::figure::Point;
use crate::render::tabletop::{Content, Face, Kind, Role, Sheet, Spot, content_among};
use crate::theory::Player;

/// The room for the numbers of rows and columns, and for the coloured sides of a board.
pub const COORDINATES: f64 = 16.0;
pub const SIDES: f64 = 6.0;
/// The room for a player's store, beside the pits.
pub const STORE: f64 = 1.25 * SIDE;

/// The sheets of one frame, as they are laid out.
pub struct Board<'a> {
    pub view: &'a View<'a>,
    pub model: &'a Sheet,
    /// Each sheet that lies in the frame now, with its top left cell.
    pub parts: Vec<(&'a Sheet, Cell)>,
    pub geometry: Geometry,
    /// The room to the right of the cells, and below them.
    pub after: Point,
}

impl<'a> Board<'a> {
    pub fn new(view: &'a View<'a>, model: &'a Sheet) -> Self {
        let parts = view
            .occupants
            .iter()
            .filter_map(|(item, berth)| Some((item.as_sheet()?, berth.corner)));
        // Where a heap may be parted, its counters stay in a row.
        let is_compact = model.kind == Kind::Counters
            && !view.frame.may_split
            && view.play.as_ref().is_some_and(|play| !play.is_one_of_several);
        let geometry =
            Geometry { kind: model.kind, size: view.frame.size, origin: (0.0, 0.0), is_compact };
        let mut board = Self { view, model, parts: parts.collect(), geometry, after: (0.0, 0.0) };
        let is_played = view.play.is_some();
        let border = match model.kind {
            Kind::Pits => (if is_played { STORE + 6.0 } else { 6.0 }, 22.0),
            Kind::Board(Surface::Holes) => (4.0, 4.0),
            // Without trays, only a gap can show where a heap of several lines ends.
            Kind::Counters if !is_played && board.geometry.extent().1 > SIDE => (0.0, 0.4 * SIDE),
            _ if board.top_and_bottom().is_some() || !model.shape.is_flat() => (SIDES, SIDES),
            _ => (0.0, 0.0),
        };
        let (has_rows, has_columns) = board.coordinates();
        let left = match model.kind {
            Kind::Counters if is_played => 0.7 * SIDE,
            _ => {
                if has_rows {
                    COORDINATES
                } else {
                    0.0
                }
            }
        };
        board.geometry.origin =
            (border.0 + left, border.1 + if has_columns { COORDINATES } else { 0.0 });
        board.after = border;
        board
    }

    /// What a cell holds. `None` if it has gone.
    pub fn content(&self, cell: Cell) -> Option<Content> {
        content_among(&self.parts, cell)
    }

    /// How a cell looks. What has gone from a board that is a field is blocked, and what has gone
    /// from any other is empty.
    pub fn face(&self, cell: Cell) -> Face {
        let frame = self.view.frame;
        match (self.content(cell), frame.pieces.get(&Spot::Cell(cell))) {
            (_, Some(piece)) if piece.role == Role::Claim => frame.face_of_claim(piece.maker),
            (Some(Content::Symbol(symbol)), _) => frame.face(symbol),
            (None, _) if self.model.field.is_some() && !self.model.is_indexed => Face::Blocked,
            (None, _) if self.model.is_anchored => frame.face(EMPTY),
            _ => Face::Empty,
        }
    }

    /// How many parts have a piece on a cell.
    pub fn height_of_stack(&self, cell: Cell) -> usize {
        let held = self.parts.iter().filter_map(|&part| content_among(&[part], cell));
        held.filter(|content| ![Content::BLANK, Content::BLOCKED].contains(content)).count()
    }

    pub fn is_last_move(&self, cell: Cell) -> bool {
        self.view.frame.last_move.contains(&Spot::Cell(cell))
    }

    /// Whether the rows are numbered, and whether the columns are.
    pub fn coordinates(&self) -> (bool, bool) {
        let are_drawn = self.view.play.is_some()
            && self.model.has_coordinates
            && self.model.first_number().is_none();
        (are_drawn && self.geometry.size.0 > 1, are_drawn)
    }

    /// The player whose colour the top and bottom have.
    pub fn top_and_bottom(&self) -> Option<Player> {
        self.model.details.iter().find_map(|detail| match detail {
            Detail::Sides(player) => Some(self.view.frame.side(*player)),
            _ => None,
        })
    }
}
