//! What the page and the WebAssembly say to each other, as JSON.
//!
//! The page sends a [`Request`], and gets back any number of [`EngineEvent`]s, of which the last is
//! a result or an error. Places in text are in UTF-16 code units, as JavaScript counts them.
//!
//! A request carries all that it depends on, including the text of the `rules` that it is to be
//! answered under. So any worker can serve it, and a worker can be ended at any time.
//!
//! `web/src/engine/protocol.ts` is generated from these types, by `tests/suite/protocol.rs`. That
//! test compiles this file on its own, so the file must import nothing else of this crate.

use serde::{Deserialize, Serialize};

/// A stretch of a text: its start and its end, in UTF-16 code units.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Range(pub usize, pub usize);

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Player {
    Left,
    Right,
}

/// What the page can ask for. Each variant's comment names the type of its result.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "op", rename_all = "camelCase")]
pub enum Request {
    /// Parses and checks a program. The result is a list of `Statement`.
    Survey { program: String },
    /// The words that could finish the one that ends at a place. The result is a list of
    /// `Completion`.
    Complete { program: String, place: usize },
    /// The result is the `Hover` for the word at a place, or null.
    Hover { program: String, place: usize },
    /// Answers one question, with an event for the answer. The result is null.
    Ask { rules: String, input: String, role: Role },
    /// Runs a command of the prompt, such as `:help`. The result is its text.
    Command { rules: String, name: String, argument: String },
    /// Finds the position behind one cell of a table. The result is text or null.
    Pick { rules: String, question: String, case: usize, column: usize },
    /// Finds a position to play among those that some questions are about. The result is text or
    /// null.
    Opening { rules: String, questions: Vec<String> },
    /// Asks about the present turn of a match. The result depends on the `PlayWant`.
    Play { rules: String, game: MatchSoFar, want: PlayWant },
    /// Lists the built-in games. The result is a list of `BuiltInGame`.
    Gallery,
    /// Runs a program in a session of its own. The result is what `--format json` would print.
    Json { name: String, program: String },
}

/// Where a question comes from.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Role {
    /// It is a statement of the program.
    Statement,
    /// It was typed at the prompt, so it can read and set `_`.
    Prompt,
    /// It is the name of a `let`, which is evaluated only to find any mistake in it.
    Constant,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MatchSoFar {
    /// An expression for the starting position.
    pub position: String,
    pub first: Player,
    /// The numbers of the moves made so far.
    pub moves: Vec<usize>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum PlayWant {
    /// The result is a `Board`.
    Board,
    /// The result is the `Assessment` after at most this many milliseconds of thought.
    Think(u64),
    /// The result is the numbers of the good moves, or null if finding them takes more than this
    /// many milliseconds.
    GoodMoves(u64),
    /// There is an event for the answer that says why. The result is null.
    Explain,
    /// The result is the list of `Edit` that a click on this place could make.
    Edits(String),
    /// The result is the list of `Edit` that change the size of the position.
    Resizings,
}

/// What the WebAssembly tells the page while it serves a request.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum EngineEvent {
    /// How many cases have been run, and how many there are if that is known.
    Cases(u64, Option<u64>),
    /// The rows that a table has so far.
    Rows(Answer),
    Warning(Fault),
    Answer(Answer),
    /// The request has been served, and this is its result.
    Result(#[cfg_attr(test, ts(type = "unknown"))] serde_json::Value),
    /// The request has failed.
    Error(Fault),
    /// upstar has panicked with this message, and is about to trap.
    Panic(String),
}

/// An answer, whole. Showing it and downloading it need nothing more from a worker.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Answer {
    /// The answer to show, with all its text escaped. It is null if the answer is too long.
    pub html: Option<String>,
    /// The start of the answer as text, if there is no `html`.
    pub opening: Option<String>,
    /// The whole answer as text, if it is short enough to stand beside its question.
    pub brief: Option<String>,
    /// How a `check` or a `prove` came out.
    pub verdict: Option<Verdict>,
    /// The `prove` statement for a rule that a `guess` has proved.
    pub proof: Option<String>,
    pub downloads: Vec<Download>,
}

/// An answer in one format.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Download {
    /// The format's name for people, such as `LaTeX`.
    pub label: &'static str,
    pub extension: &'static str,
    pub text: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Verdict {
    Holds,
    Fails,
    Undecided,
}

/// An error or a warning.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Fault {
    /// The cause, in one line. Code in it stands between backquotes.
    pub message: String,
    /// Whether time, memory or a fixed limit ran out.
    pub is_limit: bool,
    /// The place of the fault, and then any others that bear on it.
    pub places: Vec<Place>,
    pub notes: Vec<String>,
    pub help: Option<String>,
}

/// Some text that a `Fault` points at, with the rest of its line.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Place {
    /// `rules`, `input`, or the name of a built-in game's file.
    pub source: String,
    pub range: Range,
    pub before: String,
    pub marked: String,
    pub after: String,
    pub label: Option<String>,
}

/// A statement of a program, or a stretch of it that does not parse.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Statement {
    pub kind: StatementKind,
    pub range: Range,
    pub text: String,
    /// The text without comments and spare space. It changes whenever the meaning does.
    pub code: String,
    /// The names that it defines, or seems to.
    pub names: Vec<String>,
    /// Why it cannot be run, if it cannot.
    pub fault: Option<Fault>,
    /// Whether the fault is only that it needs a statement that has a mistake.
    pub is_waiting: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum StatementKind {
    /// A `game`, a `def` or a `use`.
    Definition,
    /// A `let`.
    Constant,
    Expression,
    /// A `check`, a `table`, a `guess` or a `prove`.
    Cases,
    Unparsed,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Completion {
    pub word: String,
    /// As for a `Hover`. It is null for a local name.
    pub meaning: Option<String>,
}

/// The help on a word of the program.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Hover {
    pub range: Range,
    /// The word's type or signature, and after a blank line any help.
    pub meaning: String,
}

/// The present turn of a match.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Board {
    /// The position as SVG.
    pub picture: String,
    /// The position as an expression.
    pub position: String,
    pub mover: Player,
    pub moves: Vec<Move>,
    /// How many more moves there are than those that are listed.
    pub unlisted: usize,
    /// Who made each move so far, and the move as a person says it.
    pub history: Vec<(Player, String)>,
    /// Who leads on points, in a scoring game.
    pub standing: Option<String>,
    /// How the game has ended, or null if it goes on.
    pub end: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Move {
    /// The move's place among those of its turn, from 1.
    pub number: usize,
    /// The move as a person says it.
    pub words: String,
    /// The ways to make the move. Each lists what to click, in order, by its `data-place`.
    pub routes: Vec<Vec<String>>,
    /// The number of the first move that leads to the same position.
    pub result: usize,
}

/// What the engine makes of the present turn.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Assessment {
    /// The number of the engine's move, or null if the game is over.
    pub best: Option<usize>,
    /// The assessment in words, which say whether it is known or estimated.
    pub sentence: String,
    pub is_solved: bool,
    /// Left's share of the simulated games, if the turn is not solved and there were any.
    pub left_share: Option<f64>,
    /// Who wins a solved turn, or null for a draw.
    pub winner: Option<Player>,
    /// Whether it rests on an `assume` line.
    pub assumes: bool,
}

/// A change to the position that is being set up.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Edit {
    /// The change as a person says it, such as `Add a row`.
    pub words: String,
    /// The changed position, as an expression.
    pub position: String,
}

/// A game of the gallery.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BuiltInGame {
    pub title: &'static str,
    /// The group that the game is listed in, such as `heaps`.
    pub kind: &'static str,
    /// The rules in words.
    pub rules: String,
    /// A position after a few moves, as SVG.
    pub picture: String,
    /// The text to open in the editor.
    pub program: String,
}
