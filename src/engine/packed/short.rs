//! Answers about a game of ints that need little work beyond what its direct table holds.
//!
//! A user's table may ask about millions of neighbouring positions, each of which takes a scan or
//! two. Such a question is tried here before any race is set up. The attempt neither compiles nor
//! widens, and reports no error: on anything unusual it gives up, and the race deals with that.

use super::PackedHalt;
use super::parts::is_small_nimber;
use super::short_search::{ShortSearch, known_verdict};
use super::solver::Solver;
use crate::base::budget::{Budget, Stop};
use crate::engine::game::Verdict;
use crate::engine::game::packing::SOLVED;
use crate::engine::game::packing::header::{INTEGER, NIMBER};
use crate::engine::space::SummandStack;

/// An attempt starts no scan after this much work, which takes about as long as a short turn.
const MOST_WORK: u64 = 300_000;

/// Where a scan takes less work than this on average, reducing the root by the game's symmetries
/// costs more than it saves.
const WORK_OF_A_CHEAP_SCAN: u64 = 64;

/// What a solver's table holds of a position.
#[derive(Clone, Copy)]
pub enum ShortAnswer {
    Verdict(Verdict),
    Nimber(u32),
}

impl ShortAnswer {
    #[inline(always)]
    pub fn verdict(self) -> Verdict {
        match self {
            Self::Verdict(verdict) => verdict,
            Self::Nimber(nimber) => Verdict::win_if(nimber != 0),
        }
    }

    #[inline(always)]
    pub fn nimber(self) -> Option<u32> {
        if let Self::Nimber(nimber) = self { Some(nimber) } else { None }
    }
}

/// Passes on a reason to stop all work. Any other halt only makes the attempt give up.
#[inline(always)]
pub fn or_given_up<T>(result: Result<Option<T>, PackedHalt>) -> Result<Option<T>, Stop> {
    result.or_else(|halt| match halt {
        PackedHalt::Stop(stop) if stop != Stop::Memory => Err(stop),
        _ => Ok(None),
    })
}

/// The solver must have a scan and a direct table.
impl Solver<1> {
    /// The verdict of a key, in a solver for a search. `draws` says whether an ending is a draw.
    #[inline(always)]
    pub(super) fn short_verdict(
        &mut self,
        mut key: u64,
        draws: bool,
        budget: &Budget,
    ) -> Result<Option<Verdict>, PackedHalt> {
        if let Some(verdict) = known_verdict(&self.table.direct, key) {
            return Ok(Some(verdict));
        }
        let generators = &self.worker.generators;
        let are_scans_cheap =
            generators.meter.work < WORK_OF_A_CHEAP_SCAN * generators.meter.expansions;
        if generators.compiled.has_endings || !are_scans_cheap {
            key = match self.enter(&[key], generators.mover(&[key]), budget)? {
                Ok([reduced]) => reduced,
                Err(verdict) => return Ok(Some(verdict)),
            };
            if let Some(verdict) = known_verdict(&self.table.direct, key) {
                return Ok(Some(verdict));
            }
        }
        let generators = &mut self.worker.generators;
        let last_work = generators.meter.work + MOST_WORK;
        ShortSearch { generators, table: &self.table.direct, draws, last_work, budget }
            .verdict(key, 0)
    }

    /// The nimber of a key, in a solver for nimbers.
    pub(super) fn short_nimber(
        &mut self,
        key: u64,
        budget: &Budget,
    ) -> Result<Option<u32>, PackedHalt> {
        let known = |key: u64| self.table.get(&[key]).checked_sub(SOLVED);
        if let Some(nimber) = known(key) {
            return Ok(Some(nimber));
        }
        let generators = &mut self.worker.generators;
        let parts = &mut self.worker.records;
        let last_work = generators.meter.work + MOST_WORK;
        generators.enter(&[key], generators.mover(&[key]), parts, budget)?;
        let mut total = 0;
        for (header, [word]) in parts.between(0, parts.height()) {
            let nimber = if header & (NIMBER | INTEGER) == 0 {
                if known(word).is_none() {
                    let dense = &mut self.nimbers[0].1.dense;
                    dense.solve(word, generators, &self.table.direct, last_work, budget)?;
                }
                known(word)
            } else {
                is_small_nimber(header, word).then_some(word as u32)
            };
            let Some(nimber) = nimber else { return Ok(None) };
            total ^= nimber;
        }
        Ok(Some(total))
    }
}
