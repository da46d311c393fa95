//! What Monte Carlo tree search asks of a game.
//!
//! A simulated game lists the moves of a position, and then makes just one of them. So this space
//! builds the key of an option only when it is asked to. It has no table, and so nothing that is
//! estimated can reach an exact solver through it.

use crate::base::budget::{Budget, Stop};
use crate::engine::game::{Effect, Points};

/// What a position offers the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Offer {
    /// This many moves, which are all that there are. The count is never 0.
    Moves(usize),
    /// Play is over, and the mover gets these last points. In a game without scores they are
    /// positive for a win, zero for a draw and negative for a loss.
    Over(Points),
    /// The moves cannot be listed, because an int overflows or a size passes its limit.
    Unknown,
}

/// A game as a graph of keys, each of which is a position together with the player to move. A key
/// is a run of words that the caller owns.
pub trait PlayoutSpace {
    type Halt: From<Stop>;

    fn budget(&self) -> &Budget;

    /// A running count of the ticks that listing moves has cost. Unlike the budget's count, it is
    /// the same with and without machine code, and whatever the session has done before.
    fn ticks(&self) -> u64;

    /// Whether moves gain points.
    fn has_scores(&self) -> bool;

    /// Lists the moves of a position, in place of those of the last call, and charges the work to
    /// the budget. A position always lists its moves in the same order.
    fn list(&mut self, key: &[u64]) -> Result<Offer, Self::Halt>;

    fn effect(&self, index: usize) -> Effect;

    /// A number that the same move has in other positions.
    fn tag(&self, index: usize) -> u32;

    /// Makes a move. `key` must be the key that was last listed, and becomes that of the option.
    fn make(&mut self, key: &mut Vec<u64>, index: usize) -> Result<(), Self::Halt>;
}
