//! Simulated games, for where the solvers cannot finish: choosing a move, and playtesting.
//!
//! A [`Simulator`] has kernels and compiled rules of its own, and shares no table with the solvers.
//! So nothing that it estimates can enter an exact result. It applies no symmetry, split or
//! assumption. Those cost more than they save when each position is met once, and they would change
//! the name of a move from one position to the next. Its proofs rest on the written rules alone.
//!
//! | File | Job |
//! |---|---|
//! | `compiled` | Compiles the rules of each summand, and widens or retires their keys |
//! | `summands` | The space: compiled summands beside a boxed remainder |
//! | `deliberation` | The tree search for one move of a real game |
//! | `self_play` | Whole games in which tree searches play both sides |

mod compiled;
mod deliberation;
mod self_play;
mod summands;
#[cfg(test)]
mod tests;

pub use deliberation::Deliberation;
pub use self_play::{GameRecord, SelfPlay};

use super::activity::Solvers;
use super::boxed::{Boxed, Conversions, Kernels, SumTables, Sums};
use super::game::{Failure, Fidelity, Play, Shortcuts, Term};
use crate::base::budget::Budget;
use crate::theory::Store;
use compiled::CompiledRules;
use summands::{Summands, Workspace, played};

/// A simulator is replaced once its kernels have taken this many ticks. The kernel of compounds and
/// forms keeps every term that it meets, and would otherwise grow without end.
const LIFETIME_IN_BOXED_TICKS: u64 = 20_000_000;

/// The rules of games in the form that simulates them most quickly.
pub struct Simulator {
    budget: Budget,
    shortcuts: Shortcuts,
    compiled: CompiledRules,
    workspace: Workspace,
    // The boxed space needs all of these, though a simulation fills only the kernels.
    kernels: Kernels,
    conversions: Conversions,
    store: Store,
    used: Solvers,
    tables: SumTables,
}

impl Simulator {
    pub fn new(budget: Budget, shortcuts: Shortcuts) -> Self {
        let shortcuts = shortcuts.for_simulation();
        Self {
            shortcuts,
            compiled: CompiledRules::default(),
            workspace: Workspace::default(),
            kernels: Kernels::new(shortcuts, 1),
            conversions: Conversions::default(),
            store: Store::new(budget.clone()),
            used: Solvers::default(),
            tables: SumTables::default(),
            budget,
        }
    }

    /// Whether it holds so much of earlier games that it should be [renewed](Self::renew).
    fn is_worn(&self) -> bool {
        self.workspace.boxed_ticks > LIFETIME_IN_BOXED_TICKS || self.compiled.is_crowded()
    }

    /// Starts afresh. Keys from before mean nothing afterwards.
    fn renew(&mut self) {
        let edition = self.compiled.edition + 1;
        *self = Self::new(self.budget.clone(), self.shortcuts);
        self.compiled.edition = edition;
    }

    /// Makes room in the packed keys for the summands of a game. Only if `may_add` is set does a
    /// family that has no keys yet get some.
    fn admit(&mut self, term: &Term, play: Play, may_add: bool) -> Result<(), Failure> {
        let Self { kernels, conversions, store, budget, used, compiled, .. } = self;
        let mut boxed = Boxed { kernels, conversions, store, budget, used };
        let summands = played(term, play).summands();
        let mut positions = summands.filter_map(|(_, summand)| summand.as_position());
        positions.try_for_each(|position| compiled.admit(&**position, play, may_add, &mut boxed))
    }

    fn space(&mut self, play: Play) -> Summands<'_> {
        let Self { kernels, conversions, store, budget, used, tables, .. } = self;
        let boxed = Boxed { kernels, conversions, store, budget, used };
        let remainder = Sums::new(boxed, tables, play, Fidelity::Exact);
        Summands::new(&mut self.compiled, remainder, &mut self.workspace, play)
    }
}
