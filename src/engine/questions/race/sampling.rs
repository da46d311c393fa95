//! Samples the positions of a packed solver, for the test of a game's `assume` lines.
//!
//! The test uses a sample of the positions that the game's kernel has expanded (see
//! `boxed::sample`). A packed solver runs compiled rules instead, and so relies on the assumptions
//! at positions that the kernel never sees. Some of the positions in its table are therefore added
//! to the sample.

use crate::base::budget::Stoppable;
use crate::engine::game::{Failure, KernelId, Options};
use crate::engine::questions::Engine;
use crate::theory::Player;

/// Each time that a packed solver has had this many ticks, `SAMPLED` of its positions are offered
/// to the test of assumptions.
const TICKS_BETWEEN_SAMPLES: u64 = 50_000;
const SAMPLED: usize = 32;

impl Engine {
    /// Samples the packed solver that was last selected for a kernel, if its game has assumptions
    /// and a sample is due.
    pub(super) fn sample_packed(&mut self, kernel: KernelId) -> Result<(), Failure> {
        if self.kernels[kernel].sample.is_none() {
            return Ok(());
        }
        let budget = &self.budget.clone();
        let instance = self.packed.get_mut(&kernel).and_then(|family| family.instances.last_used());
        let Some(instance) =
            instance.filter(|own| own.record.unsampled_ticks >= TICKS_BETWEEN_SAMPLES)
        else {
            return Ok(());
        };
        let ticks = std::mem::take(&mut instance.record.unsampled_ticks);
        // The table may also hold positions of the games that this one leads to.
        let mut positions = Vec::new();
        for term in instance.sample(SAMPLED, budget.spent()) {
            if let Some(position) = term.as_position()
                && budget.beyond_allowance(|| self.boxed().kernel_of(&**position))? == kernel
            {
                positions.push(position.clone());
            }
        }
        let entry = &mut self.kernels[kernel];
        let sample = entry.sample.as_mut().expect("the game has assumptions");
        // The test is allowed ticks in proportion to the moves that solvers list. A packed solver
        // does not count its moves, so this is a low estimate.
        sample.moves += ticks / 4;
        for position in &positions {
            let mut packed = Options { writer: kernel, ..Options::default() };
            let counted = budget.beyond_allowance(|| {
                entry.kernel.pack(&**position, true, &mut packed, budget)?;
                entry.kernel.mobility(packed.parts[0].key(&packed.words), Player::Left, budget)
            });
            match counted {
                Ok(moves) => sample.note_key(packed.parts[0].key(&packed.words), moves as usize),
                Err(failure) if failure.stop().is_some() => return Err(failure),
                // The solver that needs this position will report its error.
                Err(_) => {}
            }
        }
        Ok(())
    }
}
