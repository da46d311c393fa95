//! What is known of a game without solving it: its symmetries, how its positions split into sums,
//! and why its play ends.
//!
//! A symmetry or a split can save an exponential factor, and a false one gives a wrong answer. So
//! each fact has a *warrant*: it is proved from the rules, or the user has written `assume`. The
//! [`Facts`] are derived only here. They are applied by the *kernels* and the *packings*, the two
//! ways of encoding positions as keys and listing their options for the solvers (see
//! `engine::game`).
//!
//! Facts are about a *family*: the positions of a game that agree in the fields that no move
//! changes. The other fields are the *varying* ones.
//!
//! Each fact is about game trees, and not only about values, so it holds for misère play, lengths
//! and scores too.
//!
//! | Prover | Proves | For |
//! |---|---|---|
//! | `equivariance` | Symmetries, by type inference | The family, or every board of one shape |
//! | `locality` | Splits, by type inference | The family |
//! | `ranking` | That play ends | The family |
//! | `pictures` | All three, for games of picture moves alone | Every board |
//! | `ground` | All three, on binary decision diagrams | The positions of one frame |
//!
//! A *picture move* replaces one small pattern of cells by another, as in `move "x." -> ".x"`. A
//! *ground form* is the rules with every loop unrolled, for one starting position. Its *frame* is
//! the set of positions that it covers.
//!
//! The first two provers only check a claim that they are given. `derivation` proposes the likely
//! claims, `hints` proposes those that the user wrote, and `start` proposes those that depend on
//! the position from which play starts. `report` describes the results to the user. `symbolic`
//! stands apart: it is the symbolic execution by which `kernels::heaps` recognises take-and-break
//! games. So does `unguarded`, which proves that play never ends, for the sake of a prompt error.
//!
//! Throughout, a *field* is given by its index among the varying fields, and a *place* is a cell of
//! a grid, a vertex of a graph, an index of a list or a possible member of a set. A *turn* of a
//! grid is any of its eight rotations and reflections.

mod derivation;
mod equivariance;
mod ground;
mod group;
mod hints;
mod idioms;
mod known;
mod linear;
mod locality;
mod mapping;
mod pictures;
mod ranking;
mod renaming;
mod report;
mod shortening;
mod split;
mod start;
pub mod symbolic;
mod symmetry;
mod unguarded;
mod warrant;

pub use idioms::EdgeFilter;
pub use known::Facts;
pub use mapping::{Mapping, Motion, shape_among};
pub use pictures::{Content, PictureMove, Rewrite, Rewrites};
pub use renaming::Renaming;
pub use split::{Linked, Regions, Split};
pub use start::Images;
pub use symmetry::Symmetry;
pub use unguarded::{UnguardedLine, unguarded_lines};

#[cfg(test)]
pub use {
    equivariance::{Generality, Hypothesis, prove as prove_symmetry, rule_names},
    locality::{Decomposition, prove as prove_split},
    shortening::shortened_field,
    warrant::{ProofMethod, Warrant},
};
