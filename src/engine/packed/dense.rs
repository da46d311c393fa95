//! The nimbers of a game whose position is a few ints, by the mex of all the options. A key is one
//! word, and is the index of its nimber in a plain array.
//!
//! Such a position may have thousands of moves, and writing them out costs more than looking them
//! up. So a *scan* generator looks up each option as it goes, and marks its nimber. If it meets an
//! option that is not solved, it *fails*: it stops there, and the position is scanned again once
//! that option is solved.
//!
//! A position with many unsolved options would fail once for each. So if it fails twice, those
//! options are *gathered* by the ordinary move generator, and solved from the least key up. Small
//! keys tend to be near the end of the game, so nearly all of them then succeed at the first scan.

use super::generators::{Generators, Records, WORK_OF_A_CALL};
use super::{PackedHalt, widen};
use crate::base::budget::Budget;
use crate::engine::game::packing::header::{INTEGER, NIMBER};
use crate::engine::game::packing::{DONE, FULL, MARKED_WORDS, MARKS, OUTGROWN, SOLVED};
use crate::engine::space::SummandStack;
use crate::engine::tables::CycleWatch;
use crate::theory::Player;
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

/// The flag of a key on the line whose scan has failed. No key of a direct table has this bit.
const HAS_FAILED: u64 = 1 << 63;

/// The most gathered options that may wait to be solved.
const MOST_WAITING: usize = 1 << 17;

/// While gathering finds at least this many options, it does not wait for a second failure.
const WORTH_GATHERING: usize = 3;

/// Once the line has grown by this many keys, the older half of them is thinned to one key in
/// `THINNING`.
const LONGEST_STRETCH: usize = 1 << 20;
const THINNING: usize = 1 << 12;

#[derive(Default)]
pub struct DenseMex {
    /// The line of play. Each key waits for the nimber of the next.
    line: Vec<u64>,
    /// How many keys at the start of the line have been through [`Self::thin_line`].
    thinned: usize,
    /// The gathered options, with the next one last. Each comes with the length that the line had
    /// when it was gathered.
    waiting: Vec<(u64, usize)>,
    gathers_at_once: bool,
    options: Records<1>,
    /// The scan's output. It starts with room for one record, and ends with a mark for each nimber,
    /// which is the number of the last scan that met it.
    out: Vec<u64>,
    scans: u64,
    watch: CycleWatch,
}

#[inline(always)]
fn is_solved(table: &[AtomicU16], key: u64) -> bool {
    u32::from(table[key as usize].load(Relaxed)) >= SOLVED
}

impl DenseMex {
    /// Puts the nimber of `root` into the table, unless the generators' meter passes `last_work`
    /// first. Returns whether it did. A call that is stopped can be made again, and goes on.
    pub fn solve(
        &mut self,
        root: u64,
        generators: &mut Generators,
        table: &[AtomicU16],
        last_work: u64,
        budget: &Budget,
    ) -> Result<bool, PackedHalt> {
        if self.line.first().is_none_or(|first| first & !HAS_FAILED != root) {
            self.line.clear();
            self.waiting.clear();
            self.line.push(root);
        }
        if self.out.is_empty() {
            self.out = vec![0; MARKED_WORDS];
        }
        while let Some(&last) = self.line.last() {
            let depth = self.line.len();
            if let Some((option, _)) = self.waiting.pop_if(|waiting| waiting.1 == depth) {
                if !is_solved(table, option) {
                    self.push(option, budget)?;
                }
                continue;
            }
            let Generators { compiled, meter, .. } = generators;
            if meter.work > last_work {
                return Ok(false);
            }
            meter.begin_expansion(budget)?;
            self.scans += 1;
            let key = last & !HAS_FAILED;
            let [scan, _] = compiled.scan.as_mut().ok_or(PackedHalt::BailedOut)?;
            let report = scan.run(&[key, self.scans], table, &mut self.out);
            // An iteration of a scan writes no record, and takes about half as long as one that
            // does.
            meter.work += WORK_OF_A_CALL + report.iterations / 2;
            match report.status {
                DONE => self.record(key, table, budget)?,
                FULL => {
                    self.line[depth - 1] |= HAS_FAILED;
                    if self.gathers_at_once || last != key {
                        self.gather(key, generators, table, budget)?;
                    }
                    if self.waiting.last().is_none_or(|waiting| waiting.1 != depth) {
                        self.push(self.out[1], budget)?;
                    }
                }
                OUTGROWN => return Err(PackedHalt::Outgrown(widen(&[key]))),
                _ => return Err(PackedHalt::Stuck(widen(&[key]))),
            }
        }
        Ok(true)
    }

    /// Stops work on a key that has been solved in some other way, if it was the last to be begun.
    pub fn abandon(&mut self, key: u64) {
        self.line.pop_if(|last| *last & !HAS_FAILED == key);
    }

    #[inline(always)]
    fn push(&mut self, key: u64, budget: &Budget) -> Result<(), PackedHalt> {
        budget.grow(&mut self.line, 1)?;
        self.line.push(key);
        if self.watch.first_repeat(&self.line, |key| key & !HAS_FAILED, budget)?.is_some() {
            return Err(PackedHalt::Cycle);
        }
        self.thinned = self.thinned.min(self.line.len());
        if self.line.len() - self.thinned >= LONGEST_STRETCH {
            self.thin_line();
        }
        Ok(())
    }

    /// Forgets most keys of a long line, as the scans of the others will lead to them again. It
    /// does so only where the keys fall, so a cycle still makes the line grow until it is noticed.
    #[cold]
    fn thin_line(&mut self) {
        let older = self.thinned..self.thinned + LONGEST_STRETCH / 2;
        let keys = || self.line[older.clone()].iter().map(|key| key & !HAS_FAILED);
        if !keys().is_sorted_by(|earlier, later| earlier > later) {
            self.thinned = older.end;
            return;
        }
        let kept: Vec<u64> = keys().step_by(THINNING).collect();
        self.thinned += kept.len();
        self.line.splice(older, kept);
        self.waiting.clear();
    }

    /// Puts the unsolved options of the line's last key among those that wait, as far as there is
    /// room.
    fn gather(
        &mut self,
        key: u64,
        generators: &mut Generators,
        table: &[AtomicU16],
        budget: &Budget,
    ) -> Result<(), PackedHalt> {
        let first = self.waiting.len();
        if first >= MOST_WAITING {
            return Ok(());
        }
        self.options.release(0);
        generators.expand(&[key], Player::Left, MOST_WAITING, &mut self.options, budget)?;
        for (header, [option]) in self.options.between(0, self.options.height()) {
            if header & (NIMBER | INTEGER) == 0 && !is_solved(table, option) {
                self.waiting.push((option, self.line.len()));
            }
        }
        self.waiting[first..].sort_unstable_by_key(|&(option, _)| !option);
        self.gathers_at_once = self.waiting.len() - first >= WORTH_GATHERING;
        Ok(())
    }

    /// Records the mex of the last scan. It bails out if that is too large for a payload.
    #[inline(always)]
    fn record(&mut self, key: u64, table: &[AtomicU16], budget: &Budget) -> Result<(), PackedHalt> {
        let mex = self.out[MARKS..].iter().position(|&mark| mark != self.scans);
        let mex = mex.ok_or(PackedHalt::BailedOut)?;
        table[key as usize].store((SOLVED as usize | mex) as u16, Relaxed);
        budget.count_positions(1);
        self.line.pop();
        Ok(())
    }
}
