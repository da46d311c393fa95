//! What a depth-first search asks of a space, besides its moves: a transposition table, an
//! evaluation by which to order moves, and news of other threads.
//!
//! A *space* is a game as a graph of keys. See the parent module.

use super::{Expansion, Space};
use crate::engine::game::Verdict;
use crate::engine::tables::{Bounds, Busy, HistoryShape};

/// What a quick look at the position after a move shows.
#[derive(Clone, Copy)]
pub enum Estimate {
    /// The verdict is certain. It is that of the player to move there, who is the opponent.
    Settled(Verdict),
    /// The move's score: higher is better for the player who made it. It only orders moves.
    Score(i32),
}

/// The constants by which the search adapts to the costs of one kind of space. Work is measured in
/// the unit of [`SearchSpace::work`].
pub struct SearchTuning {
    pub history: HistoryShape,
    /// A move's success rate, times this, is added to its score.
    pub history_weight: i32,
    /// Whether [`SearchSpace::estimate`] must see every position before it is searched, because
    /// that is where the space finds endings. If not, the search calls it only where it pays.
    pub must_estimate: bool,
    /// A thread puts off a move that another thread is searching only at depths where a search
    /// takes this much work.
    pub work_to_share: u64,
    /// A thread looks at the others' results each time that it has done this much work.
    pub work_between_looks: u64,
}

pub trait SearchSpace: Space {
    const TUNING: SearchTuning;

    /// Whether a move's rate in a `LastingHistory` is added to that in the history of the tuning.
    const HAS_LASTING_HISTORY: bool = false;

    /// A count that grows with the work done in this space.
    fn work(&self) -> u64;

    /// Starts to load the table entries of the edges from index `first` on, which will soon be
    /// looked up.
    fn prefetch_options(&self, first: usize);

    fn bounds(&mut self, key: &Self::Key) -> Result<Bounds, Self::Halt>;

    /// Whether the table has become so slow that the search should keep its cheap results elsewhere.
    /// The search then overlooks some entries, and compares keys that it met long ago.
    fn should_forget(&self) -> bool {
        false
    }

    /// Whether the table can take another entry. If not, the search pauses so that it can grow.
    fn has_room(&self) -> bool {
        true
    }

    /// Stores all that is known of a position, which took `work` to find.
    fn record(&mut self, key: &Self::Key, bounds: Bounds, work: u64) -> Result<(), Self::Halt>;

    /// Whether [`Self::estimate`] may be called at all.
    fn estimates(&self) -> bool {
        true
    }

    /// Evaluates the position after a move. It may overwrite the edges.
    fn estimate(&mut self, key: &Self::Key) -> Result<Estimate, Self::Halt>;

    /// Whether [`Self::estimate_closely`] is worth calling for the options of a position.
    fn estimates_closely(&self, _: &Self::Key) -> bool {
        false
    }

    /// A costlier evaluation, whose score is added to that of [`Self::estimate`].
    fn estimate_closely(&mut self, _: &Self::Key) -> Result<Estimate, Self::Halt> {
        Ok(Estimate::Score(0))
    }

    /// Whether a position is a few ints. Such games have very many moves and very long lines, and
    /// evaluations say little about them, so their moves are listed a few at a time and not sorted.
    fn is_numeric(&self) -> bool {
        false
    }

    /// Like [`Space::expand`], but it may stop after `most` edges.
    fn expand_some(&mut self, key: &Self::Key, _most: usize) -> Result<Expansion, Self::Halt> {
        self.expand(key)
    }

    /// Like [`Self::expand_some`], if the space can look each option up as it generates it. It then
    /// leaves out the moves that are known not to reach `target`. `draws` says whether the search
    /// is prepared for a draw.
    fn scan(
        &mut self,
        _: &Self::Key,
        _target: Verdict,
        _draws: bool,
        _most: usize,
    ) -> Result<Option<Expansion>, Self::Halt> {
        Ok(None)
    }

    /// The positions that all the threads are working on, if the search has several.
    fn busy(&self) -> Option<&Busy> {
        None
    }

    /// A hash of a position that is the same on every thread, if it has one.
    fn shared_hash(&mut self, key: &Self::Key) -> Result<Option<u64>, Self::Halt>;

    /// Brings the table up to date with the other threads. Returns whether this thread may go on.
    fn synchronise(&mut self) -> Result<bool, Self::Halt>;
}
