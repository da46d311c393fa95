//! The boxed spaces, in which a key has any length and a position may be a sum of any games.
//!
//! Each family (the positions of a game that agree in the fields that no move changes) has a
//! [`Kernel`](super::game::Kernel), which packs a position into a key and lists a key's options.
//! These spaces are built on the kernels:
//!
//! - `sums` is the space of whole positions. Its keys are the `states`: a value plus a list of
//!   parts.
//! - `values` is the space of single parts, for normal and for misère values.
//! - `compounds` finds the values of compounds from the states of their parts.
//!
//! They are slower than the spaces of `packed`, which run compiled rules, but they can do
//! everything: sums in a search, moves to other games, forms as summands, and errors with their
//! places and their lines of play.

mod compounds;
mod conversions;
mod kernels;
mod mailbox;
mod reachable;
mod sample;
mod slice_bounds;
mod states;
mod sums;
mod terms;
mod trace;
mod transpositions;
mod values;

pub use conversions::{Conversions, PositionValuer, structural_order, value_of_term};
pub use kernels::Kernels;
pub use mailbox::{Mailbox, PostOffice};
pub use sample::Sample;
pub use states::keys_of_parts;
pub use sums::{SumTables, Sums};
pub use trace::{LONG_LINE, SHOWN_AT_EACH_END};
pub use transpositions::Transpositions;

use super::activity::Solvers;
use crate::base::budget::Budget;
use crate::theory::Store;

/// What all work on boxed keys needs. An engine lends it for the length of one task.
pub struct Boxed<'a> {
    pub kernels: &'a mut Kernels,
    pub conversions: &'a mut Conversions,
    pub store: &'a mut Store,
    pub budget: &'a Budget,
    pub used: &'a mut Solvers,
}

impl Boxed<'_> {
    /// Lends the same things again, for a shorter time.
    pub fn reborrow(&mut self) -> Boxed<'_> {
        Boxed {
            kernels: self.kernels,
            conversions: self.conversions,
            store: self.store,
            budget: self.budget,
            used: self.used,
        }
    }
}
