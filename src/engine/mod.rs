//! The one generic engine, which finds the values, the winners and the winning moves of any
//! [`Term`].
//!
//! It knows no syntax, none of the language's values, and no game by name. Each module imports only
//! from those above it:
//!
//! | Module | Its job |
//! |---|---|
//! | `game` | What a game is, and what the compiler must provide for one |
//! | `activity` | The record of which solvers have run |
//! | `tables` | Hash tables, and the other structures that the algorithms share |
//! | `schedule` | Shares ticks among the strategies that might answer a question |
//! | `space` | The traits through which an algorithm sees a game |
//! | `algorithms` | The solvers, each written once over those traits |
//! | `boxed` | The spaces of keys of any length, which can hold any sum of games |
//! | `packed` | The spaces of keys of one width, which run compiled rules |
//! | `simulation` | Simulated games, for choosing a move where no solver finishes |
//! | `questions` | The methods of [`Engine`], which choose the strategies for each kind of question |
//!
//! Every table holds only finished results. So a question that is stopped leaves the engine sound,
//! and the next attempt is quicker.
//!
//! These terms are used throughout:
//!
//! - A *tick* is the unit in which `base::budget` counts work: about one move generated.
//! - A *family* is all the positions of one game that agree in the fields that no move changes.
//! - A *key* is a position encoded in machine words.
//! - A *kernel* turns the positions of one family into keys, and lists the moves from a key.
//! - A *part* is one independent summand of a position.
//! - A *space* is a game as an algorithm sees it: a graph of keys, with a table of results.
//! - The *boxed* solvers use keys of any length, get their moves from kernels, and can play any
//!   game.
//! - The *packed* solvers use keys of a fixed width, and run the compiled rules of a single family.
//! - A *hint* is a line in which the user claims a symmetry or a split. It is proved before it is
//!   used, unless it is an `assume` line, which is only tested.
//! - A *case* is one of the instances that a user's table or check runs through.
//!
//! [`Term`]: game::Term

mod activity;
mod algorithms;
mod boxed;
pub mod game;
mod packed;
mod questions;
mod schedule;
mod simulation;
mod space;
mod tables;

pub use activity::Activity;
pub use algorithms::monte_carlo::Tally;
pub use algorithms::quotients::{HeapPeriod, Quotient, pretend};
pub use algorithms::retrograde::Measure;
pub use boxed::{LONG_LINE, structural_order};
pub use packed::ShortAnswer;
pub use questions::{Engine, Repetition, SiteInt, Worth};
pub use simulation::{Deliberation, GameRecord, SelfPlay};
