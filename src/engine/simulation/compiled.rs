//! Which summands of simulated games run compiled rules.
//!
//! Each *entry* is a packing for the positions of one family, or for those on one shape of board.
//! Its keys are widened when play outgrows them. If its rules cannot be compiled, or bail out, the
//! entry is retired, and the positions that it holds are played by their kernel from then on.

use crate::base::budget::{Budget, Stop};
use crate::engine::boxed::Boxed;
use crate::engine::game::packing::Purpose;
use crate::engine::game::{Failure, KernelId, Play, Position};
use crate::engine::packed::{PackedHalt, PackedSummand};
use crate::theory::Player;

/// Keys that are outgrown more often than this are retired.
const MOST_WIDENINGS: u32 = 32;

/// Rules that take more ticks than this to compile are retired.
const MOST_TICKS_TO_COMPILE: u64 = 8_000_000;

/// No entries are made beyond this many.
const MOST_ENTRIES: usize = 32;

pub struct Entry {
    kernel: KernelId,
    /// The convention that the rules are compiled for.
    pub play: Play,
    pub rules: PackedSummand,
    widenings: u32,
    is_retired: bool,
}

#[derive(Default)]
pub struct CompiledRules {
    pub entries: Vec<Entry>,
    /// It rises whenever keys change their meaning, or positions get other keys.
    pub edition: u64,
}

/// The convention to compile a position's rules for, in a whole game that has this `play`.
fn convention(position: &dyn Position, play: Play) -> Play {
    if matches!(play, Play::Misere | Play::Scoring) { play } else { position.traits().play }
}

impl CompiledRules {
    pub fn is_crowded(&self) -> bool {
        self.entries.len() >= MOST_ENTRIES
    }

    /// The indices of the entries for a position's family.
    fn of_family(
        &self,
        position: &dyn Position,
        play: Play,
        boxed: &mut Boxed<'_>,
    ) -> Result<Vec<usize>, Failure> {
        let wanted = (boxed.kernel_of(position)?, convention(position, play));
        let is_wanted = |&at: &usize| (self.entries[at].kernel, self.entries[at].play) == wanted;
        Ok((0..self.entries.len()).filter(is_wanted).collect())
    }

    /// Widens an entry to hold a position, if none does. If none can, and `may_add` is set, it adds
    /// an entry. Nothing is compiled.
    pub fn admit(
        &mut self,
        position: &dyn Position,
        play: Play,
        may_add: bool,
        boxed: &mut Boxed<'_>,
    ) -> Result<(), Failure> {
        let family = self.of_family(position, play, boxed)?;
        if family.iter().any(|&at| self.entries[at].rules.holds(position)) {
            return Ok(());
        }
        for at in family {
            let entry = &mut self.entries[at];
            if let Some(wider) = entry.rules.admitting(position) {
                entry.rules = wider;
                self.edition += u64::from(!entry.is_retired);
                return Ok(());
            }
        }
        if may_add && !self.is_crowded() {
            let kernel = boxed.kernel_of(position)?;
            let play = convention(position, play);
            let own = &boxed.kernels[kernel].kernel;
            if let Ok(packing) = own.packing(position, Purpose::Minimax(play), boxed.budget) {
                let rules = PackedSummand::new(packing);
                self.entries.push(Entry { kernel, play, rules, widenings: 0, is_retired: false });
            }
        }
        Ok(())
    }

    /// Compiles the entries that need it.
    pub fn compile(&mut self, budget: &Budget) -> Result<(), Stop> {
        for entry in &mut self.entries {
            if !entry.is_retired && !entry.rules.is_compiled() {
                let compile = || entry.rules.compile(budget);
                entry.is_retired = match budget.within(MOST_TICKS_TO_COMPILE, compile) {
                    Ok(is_compiled) => is_compiled != Some(true),
                    Err(Stop::TooLarge(_)) => true,
                    Err(stop) => return Err(stop),
                };
                self.edition += 1;
            }
        }
        Ok(())
    }

    /// The index of a compiled entry that holds a position, and the position's key there.
    pub fn key(
        &mut self,
        position: &dyn Position,
        mover: Player,
        play: Play,
        boxed: &mut Boxed<'_>,
    ) -> Result<Option<(usize, Vec<u64>)>, Failure> {
        Ok(self.of_family(position, play, boxed)?.into_iter().find_map(|at| {
            let Entry { rules, is_retired, .. } = &mut self.entries[at];
            let is_ready = !*is_retired && rules.is_compiled();
            Some((at, is_ready.then(|| rules.key(position, mover))??))
        }))
    }

    /// Widens or retires an entry whose generator could not list some moves.
    pub fn refit(&mut self, at: usize, halt: &PackedHalt, budget: &Budget) -> Result<(), Stop> {
        let entry = &mut self.entries[at];
        let wider = match halt {
            PackedHalt::Outgrown(key) if entry.widenings < MOST_WIDENINGS => {
                // Widening draws its random choices from the count of ticks. A new account starts
                // that count at zero, so the keys do not depend on earlier questions.
                entry.rules.widened(key, &budget.fork())?
            }
            _ => None,
        };
        match wider {
            Some(wider) => entry.rules = wider,
            None => entry.is_retired = true,
        }
        entry.widenings += 1;
        self.edition += 1;
        Ok(())
    }
}
