//! Answers the statements of a program, by putting questions to the engine. An answer is data, and
//! `render` writes it out; nothing here prints.
//!
//! `statements` is the entry point. It runs an expression, a `check`, a `table`, a `guess` or a
//! `prove`. `split_query` lists the cases of a statement, and `cases` runs its body in each of
//! them. When the body calls a built-in such as `outcome` or `why`, the call arrives in
//! `questions`, which checks that the game suits the question and asks the engine.
//!
//! A *case* is one choice of values for a statement's `for` variables. A long run may be split
//! among several processes, called *shards*, which take the cases in turn. A run may also record
//! each finished case in a *journal*, from which it can be resumed. `session::shards` has both.

mod answer;
mod case_list;
mod cases;
mod counterexample;
mod failures;
mod forms;
mod guess;
mod lost_forms;
mod opponent;
mod play;
mod proofs;
mod questions;
mod ranges;
mod split_query;
mod statements;
mod threads;

pub use answer::{
    Answer, AnswerKind, Checked, Counterexample, Entry, Finding, Finished, Ledger, Method,
    Observer, Proof, ResultTable, Standing, Statistics, Verdict,
};
pub use case_list::CaseList;
pub use cases::Plan;
pub use opponent::{Opinion, Solution, attempt, think};
pub use play::{Prospect, Turn};
pub use questions::why_of_turn;
pub use statements::{Attempt, Study};
