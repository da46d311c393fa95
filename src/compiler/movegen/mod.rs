//! Packs a game's positions into keys of machine words, and compiles its rules to move generators
//! on those keys. This is the compiler's side of
//! [`engine::game::packing`](crate::engine::game::packing).
//!
//! **Keys.** A key holds a position's *varying* fields: those that some move changes. Each has a
//! *slot*, which encodes its value as *digits*: natural numbers, each below a radix of its own. The
//! *layout* says where the digits lie in a key. It is chosen to fit the position that was asked
//! about, and is widened when play outgrows it.
//!
//! **Move generators.** A generator splits its key into digits, decodes them to staged values, and
//! lets the [stager](super::stage) run the rules on those. For each move it encodes the result,
//! applies the game's *facts* (the splits into sums and the symmetries that `compiler::facts` has
//! found), and writes a *record*: a header word, and then the key.
//!
//! Nothing here reports an error in the rules. A generator *bails out*, ending its run with no
//! answer, and the game's *kernel* takes over. That is the slower, general form of the rules, in
//! `compiler::kernels`.
//!
//! | Files | Their job |
//! |---|---|
//! | `family`, `packing`, `widening`, `refusals` | The `Packing`, and what it needs of a game |
//! | `members`, `linking`, `call_outs` | Moves that lead to other games |
//! | `slots`, `packed_slots`, `layout`, `graph_changes` | Keys, from and to values |
//! | `encoding`, `packed_rules` | Keys, from and to staged values |
//! | `compilation`, `applied`, `trial` | Choosing the generators, and the facts that they apply |
//! | `writer`, `summands`, `search`, `minimax`, `parts` | Writing each kind of generator |
//! | `splits`, `regions` | Splitting a position into parts, in word code |
//! | `symmetry`, `motions`, `key_variable` | Finding a position's canonical key, in word code |
//! | `labelled` | Labelling the graph in each key canonically, in a sweep over many graphs |
//! | `runners`, `diagnosis` | Running the word code, and finding where it bails out |

mod applied;
mod call_outs;
mod compilation;
mod diagnosis;
mod encoding;
mod family;
mod graph_changes;
mod key_variable;
mod labelled;
mod layout;
mod linking;
mod members;
mod minimax;
mod motions;
mod packed_rules;
mod packed_slots;
mod packing;
mod parts;
mod refusals;
mod regions;
mod runners;
mod search;
mod slots;
mod sparse_planes;
mod splits;
mod summands;
mod symmetry;
#[cfg(test)]
mod tests;
mod trial;
mod widening;
mod writer;

pub use family::{LinkableGame, PackableGame};
pub use graph_changes::{GraphChanges, graph_changes};
pub use packing::packing;
