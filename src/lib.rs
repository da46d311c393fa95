//! A rules language and solver for combinatorial games.
//!
//! A [`Session`] holds definitions written in the `.cgt` language, and answers questions about
//! them. A game can also be written in Rust, as a [`Ruleset`].
//!
//! ```
//! let mut session = upstar::Session::new();
//! session.run(r###"game Tiles(b: grid) { left ".|." -> "#|#"; right ".." -> "##" }"###)?;
//! let answers = session.run("value(Tiles(grid(2, 3))); outcome(Tiles(grid(2, 2)))")?;
//! assert_eq!(answers[0].to_string(), "{2|-1/2}");
//! assert_eq!(answers[1].to_string(), "N");
//! # Ok::<(), upstar::Error>(())
//! ```
//!
//! # Writing a front end
//!
//! The `upstar` command uses nothing but this API, and another front end can do all that it does.
//!
//! - A [`Host`] gives a session its files, clock and threads, and interrupts it.
//! - [`Session::execute`] tells a [`Listener`] of each answer, and [`Answer::render`] writes it in
//!   a [`Format`].
//! - [`Session::evaluate`] takes values and gives one, each a [`Datum`].
//! - [`Session::play`] starts a [`Match`].
//! - [`help`] and [`editing`] serve a prompt or an editor, and [`shards`] a cluster.
//!
//! Without the default feature `cli`, the crate has no terminal and builds for WebAssembly.

#![warn(missing_docs)]

mod base;
mod board;
mod compiler;
mod engine;
#[cfg(test)]
mod fuzzing;
mod language;
mod prove;
mod render;
mod session;
mod study;
mod system;
mod theory;

pub use base::error::{Error, ErrorKind};
pub use base::host::{Host, Job};
pub use base::source::{Source, Span};
pub use base::warning::Warning;
pub use compiler::kernels::Ruleset;
pub use engine::game::Shortcut;
pub use language::value::{Datum, View};
pub use render::{Edit, Format, Progress, Stream, Style};
pub use session::{
    Adjourned, Assessment, Listener, Match, Mode, Move, QuestionKind, Session, Settings,
};
pub use study::{Answer, AnswerKind};
pub use system::System;
pub use theory::Player;

/// What a prompt or an editor needs to know of text that may not parse.
pub mod editing {
    pub use crate::language::syntax::{Token, TokenKind, is_unfinished, tokens, with_depth};
    pub use crate::session::help::keywords;
    pub use crate::session::{Analysis, Diagnostic, Part, PartKind, outline, used_files};
    pub use crate::session::{Draft, DraftStatement, Soundness};
    pub use crate::session::{byte_offset, utf16_offset};
}

/// Descriptions of the language and of all that is built in.
pub mod help {
    pub use crate::session::help::{BuiltInGame, Command, about, built_in_games, example, games};
}

/// Runs that are parted among processes, or that can be resumed. [`Session::merge`] joins them.
pub mod shards {
    pub use crate::session::{Inputs, Run};
}

/// For a front end's own messages, so that they read like the library's.
pub mod wording {
    pub use crate::base::wording::{bytes_in_words, did_you_mean, grouped};
}
