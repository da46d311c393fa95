//! The mathematics of combinatorial games. This module knows nothing of positions, rules or the
//! language; the engine turns positions into the values that are defined here.
//!
//! - Short games under normal play are canonical forms in a [`Store`]. Start with `store.rs`,
//!   `order.rs` and `canonical.rs`. Most of the other files add one operation to the store.
//! - `wide_sums` answers questions about a sum without finding its canonical form.
//! - `loopy` holds the values of games with cycles, and `smith` those of impartial ones.
//! - `misere` holds the canonical forms of impartial games under misère play, and `quotient`
//!   computes their misère quotients.
//!
//! The terms are those of Berlekamp, Conway and Guy, *Winning Ways*, and of Siegel, *Combinatorial
//! Game Theory*.

mod birthday;
mod canonical;
mod dyadic;
mod heating;
mod infinitesimal;
mod kinds;
mod loopy;
mod memo;
mod misere;
mod nimbers;
mod nus;
mod order;
mod ordinal_sum;
mod outcome;
mod player;
mod quotient;
mod reduced;
mod smith;
mod store;
mod sum;
#[cfg(test)]
mod tests;
mod thermograph;
mod wide_sums;

pub use dyadic::Dyadic;
pub use infinitesimal::Uptimal;
pub use loopy::{ExtendedNumber, Loopy, LoopyGraph, LoopyStore, Node, strong_components};
pub use misere::{Member, MisereId, MisereStore, MisereValue};
pub use nimbers::{mex, nim_product};
pub use nus::Nus;
pub use outcome::{Outcome, Winner};
pub use player::Player;
pub use quotient::{Element, Monoid, Presentation, QuotientBuilder, SumOfParts};
pub use smith::{Smith, SmithNode};
pub use store::{Id, Sides, Store};
pub use thermograph::Thermograph;
pub use wide_sums::{WideSum, WideSumSearch};
