//! Turns the rules of a game into the positions and the kernels that the engine plays with.
//!
//! A game that is written in the language has two forms. The slow one is a `Literal` position
//! (`position.rs`, `literal.rs`), which runs the rules exactly as they are written and labels its
//! moves. The fast one is a *kernel*, which packs positions into keys and lists the keys of their
//! options. `select.rs` chooses the kernel from the shape of the rules:
//!
//! | Rules | Kernel |
//! |---|---|
//! | Picture moves alone | `pictures/`, on bit planes |
//! | Impartial moves on a few ints | `clauses.rs`, with a table of Grundy values from `heaps/` |
//! | Anything else | `clauses.rs` |
//!
//! A *picture move* is written as a pattern and its replacement, such as `move ".." -> "##"`. Any
//! other move line has *clauses* (`for`, `if` and `let`) and a result. A game that is written in
//! Rust has both its slow form and its kernel in `ruleset.rs`.
//!
//! A kernel serves one *family*: the positions of a game that agree in the *fixed* fields, which no
//! move changes. Its keys hold only the other fields, the *varying* ones. Most kernels read the
//! *lowered* rules (`language::ir::Lowered`), in which the fixed fields are replaced by their
//! values.
//!
//! Kernels apply the symmetries and splits that `facts` has proved. They only list moves, and leave
//! the searching to the engine. The tables of `heaps/` are the one exception.

mod breaches;
mod clauses;
mod heaps;
mod invariants;
mod labels;
mod linked;
mod literal;
mod owners;
mod packed;
mod pictures;
mod position;
mod reduction;
mod requirements;
mod results;
mod ruleset;
mod select;
mod sides;
mod sweeps;
mod symbol_flow;
mod symbols;
#[cfg(test)]
mod tests;

pub use literal::{Rules, shown};
pub use owners::Owners;
pub use position::{Bindings, Field, Literal, fields, hint_line, written_in};
pub use ruleset::{Ruleset, ruleset_position};

use crate::base::budget::{Stop, Stoppable};
use crate::base::error::Error;
use crate::engine::game::{Cause, Failure};

/// Converts an error in a game's rules to the engine's [`Failure`], with a note of the position. An
/// interruption, or a lack of time, memory or ticks, is not the fault of the rules and gets no
/// note.
#[cold]
fn failure(error: Error, position: impl FnOnce() -> String) -> Failure {
    match error.stop() {
        None | Some(Stop::TooLarge(_)) => {
            Cause::Rule(error.with_note(format!("The position is {}.", position()))).into()
        }
        Some(stop) => stop.into(),
    }
}
