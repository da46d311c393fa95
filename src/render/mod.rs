//! Writes answers and errors out as text, data and pictures. It solves nothing and prints nothing.
//!
//! `writing` is the entry point. From there an answer takes one of three routes.
//!
//! - For people, `description` turns the answer into a list of `blocks`, such as sentences and
//!   tables. `text`, `markup` (Markdown and LaTeX) and `html` only know how to set those blocks.
//! - For programs, `json`, `csv`, `dot` and `bfile` read the answer's data directly.
//! - For pictures, `figures` draws the answer as a list of shapes, for `svg` or `tikz` to write.
//!
//! These files share a few terms. A *finding* (`study::Finding`) is the content of an answer. An
//! *exhibit* is a structured value, such as a game tree, a thermograph or the argument of a `why`.
//! A *piece* is a run of text with a role, such as prose, code or a move; a sentence is a list of
//! pieces, and a cell of a table is one piece. To *set* something is to write it in a format, as in
//! "typeset".
//!
//! Two rules hold throughout. What users wrote stays text in every format, because each format
//! escapes it at the point of output. And writing has limits of time and memory, as solving does:
//! see `meter`.

mod assumptions;
mod bfile;
mod bfs_tree;
mod blocks;
mod clicks;
mod counterexample;
mod csv;
mod description;
mod dot;
mod errors;
mod facts;
mod figures;
mod format;
mod html;
mod json;
mod markup;
mod meter;
mod outline;
mod proofs;
mod rows;
mod scene;
mod sheet;
mod size;
mod sketches;
mod statistics;
mod streams;
mod style;
mod tabletop;
mod text;
mod thermograph;
mod typeset;
mod writing;

pub use clicks::{Edit, edits, resizings, routes};
pub use counterexample::{in_full, is_enormous};
pub use facts::{FactReport, describe_facts};
pub use figures::playing_board;
pub use format::Format;
pub use json::{json_data, type_name};
pub use scene::{Given, Scene};
pub use sheet::piece_of;
pub use size::{printed_size, size_of_value};
pub use streams::{Progress, Stream};
pub use style::Style;
pub use tabletop::{Tabletop, with_copies_apart};
pub use text::columns;
#[cfg(test)]
pub use {meter::metered, writing::render};
