//! The record of what an engine has done, which `--stats` shows.
//!
//! A *kernel* is what lists the moves of one game for the solvers. See `game::kernel`.

use super::game::Knowledge;
use std::sync::Arc;

/// Which solvers have run. Each flag is set when its solver is used.
#[derive(Clone, Copy, Debug, Default)]
#[expect(clippy::struct_excessive_bools, reason = "any of them may run")]
pub struct Solvers {
    pub values: bool,
    /// A Grundy value was read from a table that a kernel keeps itself, as for a heap game.
    pub heaps: bool,
    pub search: bool,
    pub retrograde: bool,
    /// An answer was read from what `prove` has shown.
    pub theorem: bool,
    pub loopy: bool,
    pub minimax: bool,
    pub quotient: bool,
    /// A compound was valued one part at a time.
    pub compounds: bool,
}

/// What an engine has done since the last call of `Engine::take_activity`.
#[derive(Clone, Debug, Default)]
pub struct Activity {
    pub solvers: Solvers,
    /// The number of distinct values in the store.
    pub values: usize,
    /// For each kernel that was used, a description of how it found the moves.
    pub kernels: Vec<String>,
    /// The facts, such as symmetries and splits, that those kernels applied.
    pub facts: Vec<Arc<dyn Knowledge>>,
}
