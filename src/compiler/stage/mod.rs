//! The partial evaluator, which turns expressions of the language into word code, the register
//! language that `compiler::code` defines.
//!
//! When the rules are compiled, much about a position is already known: the shape of its board, the
//! symbols that may be on it, the ranges of its ints. The [`Stager`] interprets an expression on
//! [`Staged`] values, which hold what is known now and name the machine words that will hold the
//! rest. Whatever depends only on the known part is worked out at once, and for the remainder the
//! stager writes code. This is online partial evaluation, also called *staging*.
//!
//! **The code may bail out, but it is never wrong.** To *bail out* is to end the run with no
//! answer, so that the caller falls back on slower code. The code bails out wherever the language
//! would raise an error, and in some places where the language would not. It never carries on past
//! an error, and never gives another value than the language does.
//!
//! What cannot be compiled is [`Unsupported`]. The stager then tries another translation. If there
//! is none, and the construct is under a condition, it writes a bail-out there, which play may
//! never reach.
//!
//! Some terms are used throughout:
//!
//! - A *word* is a 64-bit value that the code computes. A *truth* is a word that is 0 or 1.
//! - A *mask* is a set with one bit for each possible member. The index of a member's bit is its
//!   *place*. A *plane* is the mask of the cells or vertices that hold one symbol.
//! - A *table* is a value that is one of a few known values, chosen at run time by a word, its
//!   *index*.
//! - A *case* of some `for`, `if` and `let` clauses is one way through all of their loops that
//!   passes all of their conditions.
//!
//! The stager knows nothing of keys or solvers. Its methods are grouped in files by what they
//! translate:
//!
//! | Files | Translate |
//! |---|---|
//! | `stager` | Any expression, by dispatching to the others; conditions and calls |
//! | `scalars`, `arithmetic`, `comparison`, `merging` | Simple values; comparing and choosing |
//! | `tabulation` | Any function of a value with few possibilities, as a lookup table |
//! | `loops`, `narrowing`, `enumerations`, `folds` | Clauses, and loops over collections |
//! | `bit_parallel`, `bit_parallel_conditions` | Filters on all the members of a mask at once |
//! | `sets`, `lists`, `sorting` | Collections that are built |
//! | `packed_lists`, `packed_operations`, `item_codes`, `texts` | Lists of small items, and text, in a few words |
//! | `grids`, `graphs`, `board_edits`, `edge_collections` | Boards |

mod arithmetic;
mod bit_parallel;
mod bit_parallel_conditions;
mod board_edits;
mod comparison;
mod domain;
mod edge_collections;
mod enumerations;
mod folds;
mod graphs;
mod grids;
mod item_codes;
mod lists;
mod loops;
mod merging;
mod narrowing;
mod packed_lists;
mod packed_operations;
mod planes;
mod scalars;
mod sets;
mod skeleton;
mod sorting;
mod staged;
mod stager;
mod tabulation;
mod texts;
mod unsupported;

pub use domain::{Domain, MOST_BITS};
pub use grids::links;
pub use item_codes::ItemCoding;
pub use lists::LONGEST_LIST;
pub use packed_lists::PackedList;
pub use planes::SymbolPlanes;
pub use skeleton::{EdgeChanges, Skeleton};
pub use staged::{Mask, Staged, StagedGrid, StagedList};
pub use stager::{Stager, place_of_status};
pub use unsupported::{Rejection, Staging, Unsupported, member_type, unless_stopped};
