//! What is known of a game without solving it, such as its symmetries and splits.
//!
//! The compiler proves these facts and applies them. The engine only passes them on to the user,
//! for `:facts`, `--stats` and the warnings about *hints*, which are the symmetries and splits that
//! the user claims.

use crate::base::warning::Warning;
use std::any::Any;
use std::fmt::Debug;

/// The facts of one family: the positions of a game that agree in the fields that no move changes.
/// They are put into words only if someone asks.
pub trait Knowledge: Any + Debug + Send + Sync {
    /// The name of the game.
    fn game(&self) -> &str;

    /// Each fact, and each thing that could not be proved, as a sentence.
    fn statements(&self) -> Vec<Statement>;

    /// The warnings that an answer must carry if it uses these facts: of hints that are assumed, or
    /// are not used.
    fn warnings(&self) -> Vec<Warning>;
}

/// One sentence about a game, and the heading that it goes under.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    pub topic: Topic,
    pub words: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Symmetry,
    Split,
    /// Why play must end.
    End,
    /// What came of unrolling the rules on the starting board.
    Ground,
    /// Something that was looked for and not proved, with what stood in the way.
    Unproved,
    Hint,
    /// A part of the rules that is not compiled, with the reason.
    Uncompiled,
}
