//! What a game is, to the language and to the solvers. Nothing here solves anything.
//!
//! A game has three views, from the slowest to the quickest:
//!
//! | View | Files | Used for |
//! |---|---|---|
//! | A [`Term`] of [`Position`]s | `term`, `position`, `compound`, `knot`, `notation` | All that users see |
//! | A [`Kernel`], with keys of any length | `kernel`, `options` | The boxed solvers |
//! | A `Packing`, with keys of one width | `packing` | The packed solvers |
//!
//! The compiler implements all three for each game that a user writes.
//!
//! A *key* is a position encoded in machine words. The *boxed* solvers can play any game. The
//! *packed* ones are quicker, but need rules that can be compiled.

pub mod axes;
mod compound;
mod effect;
mod failure;
mod kernel;
mod knot;
mod knowledge;
mod notation;
mod options;
pub mod packing;
mod play;
mod position;
mod shortcuts;
mod term;
mod theorem;
mod verdict;

pub use compound::Compound;
pub use effect::{Effect, POINT, Points, number_of, points_of};
pub use failure::{Cause, Failure, Step};
pub use kernel::{Approach, HeapBounds, Kernel, Period, Profile};
pub use knot::{Edge, Knot, Vertex};
pub use knowledge::{Knowledge, Statement, Topic};
pub use notation::Notation;
pub use options::{FOREIGN, KernelId, Options, Part, UNSIZED, VALUE};
pub use play::{Fidelity, Play};
pub use position::{Choice, Claim, Family, Move, Position, SharedPosition, Traits};
pub use shortcuts::{Shortcut, Shortcuts};
pub use term::{Form, Shape, Term};
pub use theorem::{Fact, Theorem};
pub use verdict::Verdict;
