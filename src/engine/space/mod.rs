//! What an algorithm asks of a game.
//!
//! A *space* is a game as a graph of *keys*, which are positions encoded in machine words. There
//! are two implementations: `boxed`, which can hold any sum of any games, and `packed`, which holds
//! the positions of one game in a few machine words and runs compiled rules. Every algorithm is
//! generic over the traits here, so it is written once and compiled for both. The traits are never
//! used as `dyn`. Games are simulated in a third space, `simulation::summands`, which joins the two.
//!
//! | Trait | Its nodes are | It serves |
//! |---|---|---|
//! | [`Space`] | Whole positions, each with a player to move | Retrograde analysis, and most others |
//! | [`SearchSpace`] | The same, with a table of verdicts and an evaluation | Depth-first search |
//! | [`ScoreSpace`] | The same, with a table of scores | Minimax |
//! | [`PartSpace`] | The summands of positions, with both players' options | Values |
//! | [`NimberSpace`] | Impartial summands, with a table of nimbers | The search for nimbers |
//! | [`PlayoutSpace`] | Whole positions, with no table | Monte Carlo tree search |

mod parts;
mod playouts;
mod scores;
mod search;

pub use parts::{NimberOrPart, NimberSpace, NimberSummand, PartSpace, SummandStack};
pub use playouts::{Offer, PlayoutSpace};
pub use scores::{ALL_SCORES, INFINITE, ScoreBounds, ScoreSpace};
pub use search::{Estimate, SearchSpace, SearchTuning};

use super::game::{Cause, Effect, Failure, Verdict};
use super::tables::Key;
use crate::base::budget::{Budget, Stop, Stoppable};

/// Why work on a space stopped before it had an answer. Each space has its own type for this.
pub trait Halt: From<Stop> + Stoppable {
    /// The algorithm has met a cycle, which it cannot handle.
    fn cycle() -> Self;

    /// Whether an int overflowed in the rules. A game may have a winner even so.
    fn is_overflow(&self) -> bool;
}

impl Halt for Failure {
    fn cycle() -> Self {
        Cause::Cycle.into()
    }

    fn is_overflow(&self) -> bool {
        Self::is_overflow(self)
    }
}

/// One move.
#[derive(Clone, Copy)]
pub struct Edge<K> {
    /// The position after the move. If it is `None`, the move ends the game, and `effect.gain` is
    /// the mover's result. In a scoring game that is a number of points. Otherwise it is positive
    /// for a win, zero for a draw and negative for a loss.
    pub to: Option<K>,
    pub effect: Effect,
    /// A number that the same move has in other positions, for the history heuristic.
    pub tag: u32,
}

/// What came of listing the moves of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expansion {
    /// Every move is an edge, except perhaps moves that lose at once.
    Complete,
    /// Some moves are missing: the caller asked for only a few, or their rules overflow.
    Partial,
    /// The mover has no move, and this is the result. There are no edges.
    Stuck(Verdict),
    /// The mover wins at once, so the listing was cut short. The edges mean nothing.
    WinsAtOnce,
}

/// A game as a graph. Each key is a position together with the player to move.
///
/// Boxed keys refer to a stack of words that the space owns. A key stays valid until the stack is
/// released to a height that was taken before the key was made.
pub trait Space {
    type Key: Key;
    type Halt: Halt;
    /// A height of the stack of words. Packed keys need no stack, so for them it takes no room.
    type Height: Copy;

    fn budget(&self) -> &Budget;

    /// The words of a key. Two keys stand for the same node exactly when their words are equal.
    fn words<'a>(&'a self, key: &'a Self::Key) -> &'a [u64];

    /// Makes a key from words that [`Self::words`] once gave.
    fn load(&mut self, words: &[u64]) -> Result<Self::Key, Stop>;

    fn height(&self) -> Self::Height;

    fn release(&mut self, height: Self::Height);

    /// The same position with the other player to move.
    fn with_other_mover(&mut self, key: &Self::Key) -> Result<Self::Key, Self::Halt>;

    /// The result, if an ending of the game holds here. Such a position must not be expanded.
    fn ending(&mut self, _: &Self::Key) -> Result<Option<Verdict>, Self::Halt> {
        Ok(None)
    }

    /// Whether a cheap test shows that play ends at once with `verdict` for the mover, as when the
    /// mover has no move. `false` may also mean that the test cannot tell. It may overwrite the
    /// edges.
    fn is_stuck_with(&mut self, key: &Self::Key, verdict: Verdict) -> Result<bool, Self::Halt>;

    /// Lists the moves of a position, in place of the edges of the last call, and charges the work
    /// to the budget.
    fn expand(&mut self, key: &Self::Key) -> Result<Expansion, Self::Halt>;

    fn edge_count(&self) -> usize;

    fn edge(&self, index: usize) -> Edge<Self::Key>;

    /// A number that no move raises, so play that lowers it can never come back.
    fn rank(&self, _: &Self::Key) -> u32 {
        0
    }
}
