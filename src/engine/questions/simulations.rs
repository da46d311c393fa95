//! The engine's part in simulated games. It lends them its budget and its shortcuts, and no table.

use super::Engine;
use crate::engine::game::{Failure, Term};
use crate::engine::simulation::{Deliberation, SelfPlay};

impl Engine {
    /// The opponent's tree search, with all that it kept from its earlier moves. The caller holds
    /// it while it thinks, so that it outlasts [`Self::forget`].
    pub fn take_deliberation(&mut self) -> Box<Deliberation> {
        let new = || Box::new(Deliberation::new(self.budget.clone(), self.shortcuts));
        self.deliberation.take().unwrap_or_else(new)
    }

    pub fn keep_deliberation(&mut self, deliberation: Box<Deliberation>) {
        self.deliberation = Some(deliberation);
    }

    /// Games of the engine against itself, which owe nothing to earlier questions.
    pub fn self_play(&self, term: &Term) -> SelfPlay {
        SelfPlay::new(term.clone(), self.budget.clone(), self.shortcuts)
    }

    /// Whether no summand of a game is a position with a board.
    pub fn is_boardless(&mut self, term: &Term) -> Result<bool, Failure> {
        for (_, summand) in term.convention().0.summands() {
            if let Some(position) = summand.as_position() {
                let kernel = self.boxed().kernel_of(&**position)?;
                if !self.kernels[kernel].profile.boardless {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}
