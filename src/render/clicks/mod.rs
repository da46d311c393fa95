//! What a click on the picture of a match means.
//!
//! No game says which cells or vertices its moves are about. `gestures` reads that from a move's
//! variables and from what it changes, `ends` adds the clicks from one end of a line to the other,
//! and `routes` makes sure that the clicks for different moves differ. `edits` and `resizings` turn
//! a click or a button into a new position to start from.

mod edits;
mod ends;
mod gestures;
mod proposals;
mod readings;
mod resizings;
mod routes;

pub use edits::edits;
pub use proposals::Edit;
pub use resizings::resizings;
pub use routes::routes;
