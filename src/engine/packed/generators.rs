//! Runs a game's compiled move generators, keeps what they write, and pays for their work in ticks.
//!
//! A generator writes *records*, each of which is a header word followed by a key. `game::packing`
//! says what they mean.

use super::{PackedHalt, narrow, widen};
use crate::base::budget::{Budget, Stop};
use crate::base::limits::Limit;
use crate::engine::game::packing::{
    BAILED_OUT, DONE, FULL, KeySpace, MoveGenerator, MoveGenerators, OUTGROWN, RunReport, Status,
};
use crate::engine::space::SummandStack;
use crate::engine::tables::PackedTable;
use crate::theory::Player;
use std::sync::atomic::AtomicU16;

/// The work of a generator is counted in iterations of its loops and words of its output. This much
/// of it takes about as long as one tick of the boxed solvers.
const WORK_PER_TICK: u64 = 16;

/// The work of one call of a generator, with the table look-up that led to it.
pub const WORK_OF_A_CALL: u64 = 12;

/// The rules are compiled to *word code*. Until that becomes machine code it is interpreted, at
/// this many instructions to a tick.
const INSTRUCTIONS_PER_TICK: u64 = 32;

/// A stack of records whose keys have `N` words.
#[derive(Default)]
pub struct Records<const N: usize> {
    words: Vec<u64>,
    len: usize,
}

impl<const N: usize> SummandStack for Records<N> {
    #[inline(always)]
    fn height(&self) -> usize {
        self.len
    }

    #[inline(always)]
    fn release(&mut self, height: usize) {
        self.len = height;
    }
}

impl<const N: usize> Records<N> {
    /// The header and the key of a record.
    #[inline(always)]
    pub fn at(&self, index: usize) -> (u64, [u64; N]) {
        debug_assert!(index < self.len);
        let record = &self.words[index * (N + 1)..][..=N];
        (record[0], narrow(&record[1..]))
    }

    /// The header and the key of each record in a range.
    #[inline(always)]
    pub fn between(&self, first: usize, end: usize) -> impl Iterator<Item = (u64, [u64; N])> {
        let words = &self.words[first * (N + 1)..end * (N + 1)];
        words.chunks_exact(N + 1).map(|record| (record[0], narrow(&record[1..])))
    }

    /// Starts to load the table entries of the keys from the record `first` on. A direct table
    /// needs no probing, and the processor overlaps its look-ups unaided.
    #[inline(always)]
    pub fn prefetch_from(&self, first: usize, table: &PackedTable<N>) {
        if !table.is_direct() {
            self.between(first, self.len).for_each(|(_, key)| table.prefetch(&key));
        }
    }

    /// Replaces the header of a record, and the first word of its key.
    #[inline(always)]
    pub fn overwrite(&mut self, index: usize, header: u64, word: u64) {
        self.words[index * (N + 1)..][..2].copy_from_slice(&[header, word]);
    }

    /// Pushes at most `most` of the records that a generator writes. The status is `DONE`, `WON`,
    /// or `FULL` if there were more. If the stack is too small, it grows and the generator runs
    /// again.
    #[inline(always)]
    fn push_from(
        &mut self,
        generator: &mut dyn MoveGenerator,
        (input, table): (&[u64], &[AtomicU16]),
        most: usize,
        meter: &mut Meter,
        budget: &Budget,
    ) -> Result<Status, PackedHalt> {
        let start = self.len * (N + 1);
        let wanted = most.saturating_mul(N + 1);
        loop {
            let room = wanted.min(self.words.len() - start);
            if room == 0 {
                self.grow(budget)?;
                continue;
            }
            let report = generator.run(input, table, &mut self.words[start..start + room]);
            meter.add(report);
            match report.status {
                FULL if room < wanted => self.grow(budget)?,
                BAILED_OUT => return Err(PackedHalt::Stuck(widen(&input[..N]))),
                OUTGROWN => return Err(PackedHalt::Outgrown(widen(&input[..N]))),
                status => {
                    self.len += report.written as usize / (N + 1);
                    return Ok(status);
                }
            }
        }
    }

    #[cold]
    fn grow(&mut self, budget: &Budget) -> Result<(), Stop> {
        let more = Limit::Collection.admit(self.words.len().max(256))?;
        budget.grow(&mut self.words, more)?;
        self.words.resize(self.words.len() + more, 0);
        Ok(())
    }
}

/// One thread's count of the work that its generators have done.
#[derive(Default)]
pub struct Meter {
    /// All the work so far, and how much of it has been paid for.
    pub work: u64,
    paid: u64,
    /// Interpreted instructions that have not been paid for. They are not counted as work, so that
    /// the order of a search does not depend on when its code became machine code.
    interpreted: u64,
    /// How many positions have had their moves listed. It is the measure of progress.
    pub expansions: u64,
}

impl Meter {
    #[inline(always)]
    pub fn add(&mut self, report: RunReport) {
        self.work += WORK_OF_A_CALL + report.iterations + report.written;
        self.interpreted += report.interpreted;
    }

    /// The work so far in ticks, without the charge for interpreting.
    pub fn ticks(&self) -> u64 {
        self.work / WORK_PER_TICK
    }

    /// Pays for the work so far, and counts the expansion that is about to be made. Paying may end
    /// the solver's turn, so it comes first: a list of moves is then never made and thrown away.
    #[inline(always)]
    pub fn begin_expansion(&mut self, budget: &Budget) -> Result<(), Stop> {
        let for_work = (self.work - self.paid) / WORK_PER_TICK;
        self.paid += for_work * WORK_PER_TICK;
        let for_interpreting = self.interpreted / INSTRUCTIONS_PER_TICK;
        self.interpreted %= INSTRUCTIONS_PER_TICK;
        self.expansions += 1;
        budget.spend((for_work + for_interpreting) as usize)
    }
}

/// One thread's copy of the move generators.
pub struct Generators {
    pub compiled: MoveGenerators,
    pub keys: KeySpace,
    pub meter: Meter,
}

impl Generators {
    pub fn new(compiled: MoveGenerators, keys: KeySpace) -> Self {
        Self { compiled, keys, meter: Meter::default() }
    }

    /// A copy for another thread.
    pub fn duplicate(&self) -> Self {
        Self::new(self.compiled.duplicate(), self.keys)
    }

    /// Who is to move in a whole position. In an impartial game it is always taken to be Left.
    #[inline(always)]
    pub fn mover(&self, key: &[u64]) -> Player {
        Player::Left.swapped_if(self.keys.has_turn && key[0] & 1 == 1)
    }

    /// Replaces `records` by those of a position itself, reduced by its symmetries and split into
    /// its parts.
    pub fn enter<const N: usize>(
        &mut self,
        key: &[u64],
        mover: Player,
        records: &mut Records<N>,
        budget: &Budget,
    ) -> Result<Status, PackedHalt> {
        let generator = &mut *self.compiled.enter[mover];
        records.release(0);
        records.push_from(generator, (&key[..N], &[]), usize::MAX, &mut self.meter, budget)
    }

    /// Pushes the records of at most `most` of a player's moves.
    #[inline(always)]
    pub fn expand<const N: usize>(
        &mut self,
        key: &[u64; N],
        player: Player,
        most: usize,
        records: &mut Records<N>,
        budget: &Budget,
    ) -> Result<Status, PackedHalt> {
        let generator = &mut *self.compiled.expand[player];
        records.push_from(generator, (key, &[]), most, &mut self.meter, budget)
    }

    /// Like [`Self::expand`], by the generator that looks each option up in a direct `table`. There
    /// must be such a generator. `input` is the key, followed by the words that tell it what to
    /// look for.
    #[inline(always)]
    pub fn scan<const N: usize>(
        &mut self,
        input: &[u64],
        table: &[AtomicU16],
        most: usize,
        records: &mut Records<N>,
        budget: &Budget,
    ) -> Result<Status, PackedHalt> {
        let mover = self.mover(input);
        let generator = &mut *self.compiled.scan.as_mut().ok_or(PackedHalt::BailedOut)?[mover];
        records.push_from(generator, (input, table), most, &mut self.meter, budget)
    }

    /// How many moves a player has, and how many the opponent has, if those can be counted. The
    /// call itself is charged as `work`.
    #[inline(always)]
    pub fn count(&mut self, key: &[u64], player: Player, work: u64) -> Option<[u64; 2]> {
        let mut counts = [0; 2];
        let report = self.compiled.count.as_mut()?[player].run(key, &[], &mut counts);
        self.meter.work += work + report.iterations;
        (report.status == DONE).then_some(counts)
    }
}
