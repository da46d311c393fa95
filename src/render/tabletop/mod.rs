//! A match as it lies on a table: where each thing is, who put it there, and what has gone.
//!
//! A position knows less than its players see. A row of skittles that has fallen apart is a sum of
//! numbers, and a covered cell does not say whose domino covers it. So the history of a match is
//! replayed here, to give each thing a place that it keeps. `figures` draws the result, and
//! `clicks` says what a click on it means.
//!
//! | Term | Meaning | File |
//! |---|---|---|
//! | *part* | A summand of a game, or of an operand of a compound | `parts` |
//! | *item* | One board, graph, heap or text that is drawn of a part | `items` |
//! | *sheet* | An item that is made of cells, such as a board or a heap | `items` |
//! | *spot* | A cell, a vertex, an edge, or a line along which a sheet is cut | `items` |
//! | *change* | What a move does to the items of a part | `change` |
//! | *frame* | The room that an item had at the start, which what is left of it keeps | `frame` |
//! | *place* | A spot of a frame | `seat` |
//! | *seat* | A part, with the frames that its items lie in | `seat` |
//!
//! Nothing here is special to any one game, and no answer depends on it.

mod change;
mod faces;
mod fitting;
mod frame;
mod graph_comparison;
mod history;
mod items;
mod look;
mod named;
mod parts;
mod seat;
mod winning;

pub use change::{Change, Flight, ItemSpot, content_among, content_at, distance};
pub use faces::{Face, Hue};
pub use frame::{Berth, Frame, Piece, Role};
pub use history::Tabletop;
pub use items::{Content, Item, Kind, Network, Sheet, Spot, Token, items_of_visual, tokens_of};
pub use named::Named;
pub use parts::{with_copies_apart, with_part};
pub use seat::{Place, Seat};

use crate::base::budget::{Budget, Stoppable};
use crate::base::host::Timeless;
use std::sync::Arc;

/// The most ticks that the rules may take to answer one question of the table's, such as where a
/// sheet can be cut.
const TICKS_TO_ASK: u64 = 500_000;

/// Runs the rules for the sake of a picture. The result is `None` if they fail or are slow.
pub fn ask_rules<T, E: Stoppable>(question: impl FnOnce(&Budget) -> Result<T, E>) -> Option<T> {
    let budget = Budget::new(Arc::new(Timeless), None);
    budget.within(TICKS_TO_ASK, || question(&budget)).ok().flatten()
}
