//! The values of loopy games, in which play can return to a position (*Winning Ways*, chapter 11;
//! Siegel, *Combinatorial Game Theory*, chapter VI).
//!
//! Endless play is a draw, but a game is easier to study as two games without draws, its *sides*.
//! In the *onside* endless play wins for Left, and in the *offside* it wins for Right. A parameter
//! `side: Player` names the player who wins endless play.
//!
//! A *stopper* is a game in which alternating play ends from every position. Like a short game, it
//! has one simplest form. Most sides equal a stopper, and are stored as that form. Any other side
//! is stored as a graph that is correct, but not unique.

mod arithmetic;
mod compare;
mod components;
mod edits;
mod reduction;
mod simplify;
mod stops;
mod store;

pub use components::strong_components;
pub use stops::ExtendedNumber;
pub use store::{Loopy, LoopyGraph, LoopyStore, Node};
