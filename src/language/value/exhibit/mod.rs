//! Exhibits: the answers that have a structure of their own, such as a game tree or a thermograph.
//!
//! An exhibit is plain data. The module `study` builds it, the language passes it on like any other
//! value, and each format in `render` draws it in its own way. Its `Display` is only a summary, for
//! where an exhibit stands inside other text.

mod argument;
mod drawing;
mod guess;
mod line;
mod piece;
mod playtest;
mod quotient;
mod tree;

pub use argument::{Argument, Step};
pub use drawing::{Detail, Drawing, Glyph, Subject, Surface};
pub use guess::{Guess, Rule, RuleProof};
pub use line::LineOfPlay;
pub use piece::{Mark, Piece};
pub use playtest::{Playtest, Share, Spread};
pub use tree::{Branch, Label, Node, Tree};

use crate::engine::Quotient;
use crate::theory::{MisereValue, Thermograph};
use std::fmt;
use std::hash::{Hash, Hasher};

/// A structured answer. Two exhibits count as equal if they display alike.
#[derive(Debug)]
pub enum Exhibit {
    Argument(Argument),
    Drawing(Drawing),
    Guess(Guess),
    Line(LineOfPlay),
    MisereValue(MisereValue),
    Playtest(Playtest),
    Quotient(Quotient),
    Stored(Stored),
    Thermograph(Thermograph),
    Tree(Tree),
}

/// A result that an earlier or a parallel run saved in a journal (see `session::shards`). It is
/// kept as it was stored. To rebuild a value of its type would mean running a program, so it can
/// only be shown again.
#[derive(Debug)]
pub struct Stored {
    pub type_name: String,
    /// The value as JSON.
    pub data: serde_json::Value,
    /// The value as it was printed.
    pub text: String,
}

/// The types of the exhibits that an expression can evaluate to. A guess and a stored result have
/// none, because they are never the value of an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ExhibitKind {
    Argument,
    Drawing,
    Line,
    MisereValue,
    Playtest,
    Quotient,
    Thermograph,
    Tree,
}

impl ExhibitKind {
    /// The name of the type, in signatures and in messages.
    pub fn name(self) -> &'static str {
        match self {
            Self::Argument => "argument",
            Self::Drawing => "drawing",
            Self::Line => "line",
            Self::MisereValue => "misere_value",
            Self::Playtest => "playtest",
            Self::Quotient => "quotient",
            Self::Thermograph => "thermograph",
            Self::Tree => "tree",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        let all = [
            Self::Argument,
            Self::Drawing,
            Self::Line,
            Self::MisereValue,
            Self::Playtest,
            Self::Quotient,
            Self::Thermograph,
            Self::Tree,
        ];
        all.into_iter().find(|kind| kind.name() == name)
    }
}

impl fmt::Display for Exhibit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Argument(argument) => argument.fmt(f),
            Self::Drawing(drawing) => drawing.fmt(f),
            Self::Guess(guess) => guess.fmt(f),
            Self::Line(line) => line.fmt(f),
            Self::MisereValue(value) => value.fmt(f),
            Self::Playtest(report) => report.fmt(f),
            Self::Quotient(quotient) => quotient.fmt(f),
            Self::Stored(stored) => f.write_str(&stored.text),
            Self::Thermograph(graph) => graph.fmt(f),
            Self::Tree(tree) => tree.fmt(f),
        }
    }
}

impl PartialEq for Exhibit {
    fn eq(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}

impl Eq for Exhibit {}

impl Hash for Exhibit {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.to_string().hash(state);
    }
}
