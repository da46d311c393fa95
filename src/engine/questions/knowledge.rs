//! What the engine tells of how it treats a game: the facts (such as symmetries and splits) that it
//! applies, the user's hints that those rest on, and the code that it compiles.

use super::Engine;
use super::race::{MOST_TICKS_FOR_GROUNDING, Want};
use crate::base::warning::Warning;
use crate::engine::game::packing::{Purpose, Refusal};
use crate::engine::game::{Failure, KernelId, Knowledge, Position};
use crate::engine::packed::rehearse;
use std::sync::Arc;

/// The most ticks that are spent on finding out whether the rules compile, for one kind of solver.
const TICKS_TO_REHEARSE: u64 = 4_000_000;

impl Engine {
    /// All that can be found out about a position's game without solving it, and whether
    /// *grounding*, which unrolls the rules on the position's board, finished within its allowance
    /// of ticks.
    pub fn knowledge_of(
        &mut self,
        position: &dyn Position,
    ) -> Result<(Option<Arc<dyn Knowledge>>, bool), Failure> {
        let budget = &self.budget;
        let mut kernel = position.kernel(self.shortcuts, budget)?;
        let grounded =
            budget.within(MOST_TICKS_FOR_GROUNDING, || kernel.learn(position, budget))?;
        Ok((kernel.knowledge(), grounded.is_some()))
    }

    /// The word code (the compiled rules) that would find who wins a position, as text, or the
    /// reason why there is none.
    pub fn word_code(
        &mut self,
        position: &dyn Position,
    ) -> Result<Result<String, Refusal>, Failure> {
        let method = self.method_for(position, Want::Winner(position.traits().play))?;
        let kernel = self.boxed().kernel_of(position)?;
        Ok(match self.kernels[kernel].kernel.packing(position, method.purpose(), &self.budget) {
            Ok(packing) => packing.listing(&self.budget)?,
            Err(refusal) => Err(refusal),
        })
    }

    /// The places where the rules would not be compiled, if one asked who wins a position or what
    /// its value is. They are found by a few random games, so one that play seldom reaches may be
    /// missed.
    pub fn obstacles_to_compiling(
        &mut self,
        position: &dyn Position,
    ) -> Result<Vec<Refusal>, Failure> {
        let play = position.traits().play;
        let mut purposes = Vec::from_iter(play.has_values().then_some(Purpose::Parts));
        // Where positions fall apart, the winner too is found from the values of the parts.
        if !(play.has_values() && self.boxed().profile_from(position)?.falls_apart) {
            purposes.push(self.method_for(position, Want::Winner(play))?.purpose());
        }
        let kernel = self.boxed().kernel_of(position)?;
        let budget = &self.budget;
        let mut obstacles = Vec::new();
        for purpose in purposes {
            let found = match self.kernels[kernel].kernel.packing(position, purpose, budget) {
                Ok(packing) => {
                    budget.within(TICKS_TO_REHEARSE, || rehearse(packing, position, budget))?
                }
                Err(refusal) => Some(vec![refusal]),
            };
            // A refusal without a place says only that some other method is quicker.
            for refusal in found.into_iter().flatten().filter(|refusal| refusal.span.is_some()) {
                if !obstacles.contains(&refusal) {
                    obstacles.push(refusal);
                }
            }
        }
        Ok(obstacles)
    }

    /// The warnings about the hints of each game that has been used since this was last asked. A
    /// result from a table may rest on any game that its own game has ever led to, so those count
    /// too.
    pub fn take_hint_warnings(&mut self) -> Vec<Warning> {
        let mut used = std::mem::take(&mut self.kernels.to_warn_of);
        let mut waiting: Vec<KernelId> = used.iter().copied().collect();
        while let Some(kernel) = waiting.pop() {
            waiting.extend(self.kernels[kernel].leads_to.iter().filter(|&&next| used.insert(next)));
        }
        let mut warnings = std::mem::take(&mut self.warnings);
        for facts in used.into_iter().filter_map(|kernel| self.kernels[kernel].kernel.knowledge()) {
            facts.warnings().into_iter().for_each(|warning| warning.add_to(&mut warnings));
        }
        warnings
    }

    /// Takes over the warnings of another engine that has worked on the present question.
    pub fn adopt_warnings(&mut self, other: &mut Self) {
        self.warnings.extend(other.take_hint_warnings());
    }
}
