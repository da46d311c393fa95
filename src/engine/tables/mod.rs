//! The data structures that the algorithms share. None of them knows the rules of a game.
//!
//! | File | Holds |
//! |---|---|
//! | `boxed` | A hash table for keys of any length |
//! | `packed` | A hash table for keys of one width, which threads can share |
//! | `numbering` | Consecutive numbers for the positions of a graph |
//! | `bounds` | What a transposition table stores for one position |
//! | `eviction` | Which entries a full transposition table drops |
//! | `history` | The history heuristic |
//! | `cycles` | The check for a repeated position on a line of play |
//! | `busy` | The positions that other threads are searching |
//!
//! Every table of results compares keys whole. A hash never stands in for a key, because a
//! collision would give a wrong answer. `history` and `busy` go by hashes alone, but they only
//! order moves.

mod bounds;
mod boxed;
mod busy;
mod cycles;
mod eviction;
mod hash;
mod history;
mod keys;
mod numbering;
mod packed;

pub use bounds::Bounds;
pub use boxed::{Entry, KeyTable};
pub use busy::Busy;
pub use cycles::CycleWatch;
pub use eviction::{keep_costlier_half, must_evict};
pub use hash::{hash, scatter};
pub use history::{CutOffs, History, HistoryShape, LastingHistory};
pub use keys::{BoxedKey, Key};
pub use numbering::Numbering;
pub use packed::PackedTable;
