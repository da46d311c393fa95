//! The order in which a search tries its moves.
//!
//! A move's score is the space's evaluation of the position after it, plus its success rates by the
//! history heuristic. With compiled rules an evaluation costs as much as searching a few positions.
//! So it is made only at depths where a search has been costing many times more.

use super::reply_target;
use crate::engine::game::Verdict;
use crate::engine::space::{Estimate, SearchSpace, Space};
use crate::engine::tables::{History, LastingHistory};

/// The work of a search is averaged for each depth up to this. Greater depths share the last
/// average.
pub const DEPTHS: usize = 256;

/// The average work at a depth that no search has finished yet. It is taken to be large.
const UNMEASURED: u64 = u32::MAX as u64;

/// Moves are evaluated where a search has been taking at least this many times the work of
/// evaluating them all.
const SEARCH_WORK_PER_ESTIMATE_WORK: u64 = 24;

/// A move that is waiting to be searched.
#[derive(Clone, Copy)]
pub struct Candidate<K> {
    pub key: K,
    pub tag: u32,
    pub score: i32,
}

/// What past searches have shown about moves and about costs. It outlives any one search.
pub struct MoveOrdering {
    history: History,
    lasting: LastingHistory,
    /// The moving average of the work of one search, for each depth.
    search_work: [u64; DEPTHS],
    /// The moving average of the work of evaluating one move.
    estimate_work: u64,
}

impl Default for MoveOrdering {
    fn default() -> Self {
        Self {
            history: History::default(),
            lasting: LastingHistory::default(),
            search_work: [UNMEASURED; DEPTHS],
            estimate_work: 0,
        }
    }
}

/// An error, with the option whose evaluation met it.
type Failed<S> = (<S as Space>::Halt, <S as Space>::Key);

impl MoveOrdering {
    /// The work that a search at this depth has lately taken.
    #[inline(always)]
    pub(super) fn work_at(&self, depth: usize) -> u64 {
        self.search_work[depth.min(DEPTHS - 1)]
    }

    /// Notes the result of a move that led to `depth`. `work` is `None` if the move was refuted at
    /// once, which says nothing about the cost of a search.
    #[inline(always)]
    pub(super) fn record<S: SearchSpace>(
        &mut self,
        tag: u32,
        depth: usize,
        has_succeeded: bool,
        work: Option<u64>,
    ) {
        self.history.record(S::TUNING.history, tag, depth, has_succeeded);
        if S::HAS_LASTING_HISTORY {
            self.lasting.record(tag, depth, has_succeeded, work.unwrap_or(0));
        }
        if let Some(work) = work {
            let average = &mut self.search_work[depth.min(DEPTHS - 1)];
            *average =
                if *average == UNMEASURED { work } else { *average - *average / 32 + work / 32 };
        }
    }

    /// Sorts the options of `parent`, which are the candidates from `first` on, with the best last.
    /// It drops those that an evaluation shows to fail, and returns true if one reaches `target`.
    #[inline(always)]
    pub(super) fn sort<S: SearchSpace>(
        &mut self,
        space: &mut S,
        parent: &S::Key,
        target: Verdict,
        depth: usize,
        candidates: &mut Vec<Candidate<S::Key>>,
        first: usize,
    ) -> Result<bool, Failed<S>> {
        let count = (candidates.len() - first) as u64;
        if count == 0 || count == 1 && !S::TUNING.must_estimate {
            return Ok(false);
        }
        let pays =
            self.work_at(depth) >= SEARCH_WORK_PER_ESTIMATE_WORK * self.estimate_work * count;
        if S::TUNING.must_estimate || space.estimates() && pays {
            let before = space.work();
            if add_estimates(space, S::estimate, target, candidates, first)? {
                return Ok(true);
            }
            self.estimate_work = (7 * self.estimate_work + (space.work() - before) / count) / 8;
        }
        for candidate in &mut candidates[first..] {
            let mut rate = self.history.rate(S::TUNING.history, candidate.tag, depth + 1);
            if S::HAS_LASTING_HISTORY {
                rate += self.lasting.rate(candidate.tag, depth + 1, S::TUNING.history.certainty);
            }
            candidate.score = candidate.score.saturating_add(S::TUNING.history_weight * rate);
        }
        candidates[first..].sort_by_key(|candidate| candidate.score);

        // The costlier evaluation sees the best moves first, since one of them is likely to be
        // enough.
        if space.estimates_closely(parent) {
            if add_estimates(space, S::estimate_closely, target, candidates, first)? {
                return Ok(true);
            }
            candidates[first..].sort_by_key(|candidate| candidate.score);
        }
        Ok(false)
    }
}

/// Evaluates the candidates from the last back to `first`. Returns true once one reaches `target`.
#[inline(always)]
fn add_estimates<S: SearchSpace>(
    space: &mut S,
    estimate: impl Fn(&mut S, &S::Key) -> Result<Estimate, S::Halt>,
    target: Verdict,
    candidates: &mut Vec<Candidate<S::Key>>,
    first: usize,
) -> Result<bool, Failed<S>> {
    for index in (first..candidates.len()).rev() {
        let candidate = &mut candidates[index];
        match estimate(space, &candidate.key).map_err(|halt| (halt, candidate.key))? {
            Estimate::Score(score) => candidate.score = candidate.score.saturating_add(score),
            Estimate::Settled(reply) if reply < reply_target(target) => return Ok(true),
            Estimate::Settled(_) => drop(candidates.remove(index)),
        }
    }
    Ok(false)
}

/// Orders a batch of moves so that those to smaller keys are tried first, which keeps the line
/// short in a game of heaps. One loop of the rules tends to give keys that only rise or only fall,
/// so the last two show the direction.
#[inline(always)]
pub(super) fn put_smaller_keys_first<S: SearchSpace>(space: &S, batch: &mut [Candidate<S::Key>]) {
    if let [.., before, last] = batch
        && space.words(&before.key) < space.words(&last.key)
    {
        batch.reverse();
    }
}
