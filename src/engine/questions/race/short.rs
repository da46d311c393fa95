//! The short way to an answer about a game of ints, which sets up no race.
//!
//! Setting up a race takes about a microsecond, and a position whose options are in a direct table
//! takes tens of nanoseconds. So once a packed solver with such a table has won a race while well
//! in the lead, it is given the next questions of that kind at once (see `packed::short`).
//!
//! It may do only a little work on each. Every time that it gives up, it is left out of twice as
//! many questions as before, so it wastes little where the questions are not short.

use super::leads::RaceRecord;
use super::side::Want;
use crate::engine::game::{Failure, KernelId, Term};
use crate::engine::packed::{Instance, ShortAnswer};
use crate::engine::questions::Engine;
use crate::theory::Player;

/// The most questions that the short way is left out of, after it gives up.
const LONGEST_PAUSE: u32 = 1 << 12;

/// What the short way has come to on one instance.
#[derive(Default)]
pub struct ShortRecord {
    /// The kinds of question that it is given.
    wants: Vec<Want>,
    /// How many more questions it is left out of, and how many it will be after it next gives up.
    pause: u32,
    next_pause: u32,
}

impl ShortRecord {
    /// Notes that the instance has won a race for this kind of question.
    pub(super) fn admit(&mut self, want: Want) {
        if !self.wants.contains(&want) {
            self.wants.push(want);
        }
    }

    /// Counts a question, and returns whether the short way is left out of it.
    #[inline(always)]
    fn is_paused(&mut self) -> bool {
        let pause = self.pause;
        self.pause = pause.saturating_sub(1);
        pause > 0
    }

    #[inline(always)]
    fn note(&mut self, has_answered: bool) {
        if has_answered {
            self.next_pause /= 2;
        } else {
            self.pause = self.next_pause;
            self.next_pause = (2 * self.next_pause + 1).min(LONGEST_PAUSE);
        }
    }
}

/// Whether the short way gives an instance this kind of question.
pub(super) fn takes(instance: &Instance<RaceRecord>, want: Want) -> bool {
    instance.record.short.wants.contains(&want) && instance.is_dense()
}

impl Engine {
    /// The answer to a question, if the short way has it.
    pub(in crate::engine::questions) fn answer_shortly(
        &mut self,
        term: &Term,
        mover: Player,
        want: Want,
    ) -> Result<Option<ShortAnswer>, Failure> {
        let traits = term.traits();
        // Assumptions are tested on positions that the race samples.
        let Some(position) = term.as_position().filter(|_| !traits.assumes) else {
            return Ok(None);
        };
        let kernel = self.boxed().kernel_of(&**position)?;
        let key = |instance: &mut Instance<RaceRecord>| instance.short_key(&**position, mover);
        self.take_short_way(kernel, |own| takes(own, want), key, traits.draws)
    }

    /// Tries the short way on the instance of a kernel that `is_wanted`, which must be dense.
    #[inline(always)]
    pub(super) fn take_short_way(
        &mut self,
        kernel: KernelId,
        is_wanted: impl Fn(&Instance<RaceRecord>) -> bool,
        key: impl FnOnce(&mut Instance<RaceRecord>) -> Option<u64>,
        draws: bool,
    ) -> Result<Option<ShortAnswer>, Failure> {
        let family = self.packed.get_mut(&kernel);
        let found = family.and_then(|family| family.instances.find(is_wanted));
        let Some(instance) = found else { return Ok(None) };
        let Some(key) = key(instance) else { return Ok(None) };
        if instance.record.short.is_paused() {
            return Ok(None);
        }
        let answer = instance.answer_shortly(key, draws, &self.budget)?;
        instance.record.short.note(answer.is_some());
        match answer {
            Some(ShortAnswer::Verdict(_)) => self.used.search = true,
            Some(ShortAnswer::Nimber(_)) => self.used.values = true,
            None => return Ok(None),
        }
        // The table may have spared this question a cycle that it would have met.
        let has_met_a_cycle = instance.has_met_a_cycle();
        self.used.retrograde |= has_met_a_cycle;
        self.progress.cycles_met += u64::from(has_met_a_cycle);
        Ok(answer)
    }
}
