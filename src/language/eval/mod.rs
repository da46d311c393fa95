//! The evaluator: it turns the typed form of `ir` into runnable code, and implements the pure
//! built-ins.
//!
//! An expression is compiled to a tree of closures. Each closure returns its result in the
//! *representation* that suits its type, so that the inner loops of a game's rules are fast. The
//! fallback is the general enum `Value`, and a value that is held in it is called *boxed*. That has
//! nothing to do with the boxed solvers of `engine`.
//!
//! | Representation | Types | Compiled in |
//! |---|---|---|
//! | Scalar (`i64`) | int, bool, player, outcome, symbol | `scalars.rs` |
//! | Cell | cell | `cells.rs` |
//! | Grid, left in a slot | grid | `grids.rs` |
//! | Boxed `Value` | every other type | `compiler.rs`, which calls `pure/` |
//!
//! Locals are kept in the numbered *slots* of a frame (see `frame.rs`). Clauses become nested loops
//! that build no lists, and `sequences.rs` reads lists and texts in place. All work is charged to a
//! `Budget`, in units called *ticks*.
//!
//! The evaluator solves no game. Questions go to an [`Oracle`], and positions are made by
//! [`Games`].

mod cells;
mod clauses;
mod closed;
mod code;
mod compiler;
mod frame;
mod graph_files;
mod grids;
mod int_questions;
mod lower;
mod machine;
mod memo;
mod normal_play;
mod program;
mod pure;
mod scalars;
mod sequences;
mod simplify;
mod streams;

pub use clauses::Steps;
pub use closed::{NoValue, evaluate, evaluate_closed, evaluate_with};
pub use code::Code;
pub use compiler::Compiler;
pub use frame::Place;
pub use lower::{Setting, lower};
pub use machine::{Frames, Function, Machine, Oracle};
pub use program::{Games, Program};
pub use pure::{canonical_set_system, require_scoring};
