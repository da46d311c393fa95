//! How a front end follows an input as it runs. The library prints nothing, so answers, warnings
//! and progress all leave it through a [`Listener`].

use super::Part;
use crate::base::budget::Quota;
use crate::base::source::Span;
use crate::base::warning::Warning;
use crate::render::Progress;
use crate::study::{Answer, Observer, ResultTable, Verdict};
use std::ops::ControlFlow;

/// Receives the events of an input as it runs. A method that returns `Break` stops the input
/// without an error. A `Vec<Answer>` is a listener that just keeps the answers.
pub trait Listener {
    /// The input has been parsed into these statements, of which none has been checked or run yet.
    fn parsed(&mut self, statements: &[Part]) {
        let _ = statements;
    }

    /// Work starts on a question, or on the value of a `let`.
    fn begin(&mut self, statement: &Span) {
        let _ = statement;
    }

    /// More cases have been run, or the cases of a table have just been listed. `Break` stops a
    /// table, and is ignored during a check.
    fn advance(&mut self, progress: &Progress<'_>) -> ControlFlow<()> {
        let _ = progress;
        ControlFlow::Continue(())
    }

    /// A warning has arisen that has not been given before.
    fn warn(&mut self, warning: &Warning) {
        let _ = warning;
    }

    /// An error or a limit is about to end a table, and these are its results so far.
    fn unfinished(&mut self, table: Answer) {
        drop(table);
    }

    /// A question has its answer.
    fn answer(&mut self, answer: Answer) -> ControlFlow<()>;
}

impl Listener for Vec<Answer> {
    fn answer(&mut self, answer: Answer) -> ControlFlow<()> {
        self.push(answer);
        ControlFlow::Continue(())
    }
}

/// Passes the progress of a `check` or a `table` on to a listener, in the public form of a
/// [`Progress`].
pub(super) struct Relay<'a> {
    pub listener: &'a mut dyn Listener,
    pub quota: &'a Quota,
    pub question: &'a Span,
}

impl Observer for Relay<'_> {
    fn checked(&mut self, so_far: &Verdict) {
        let done = so_far.passed + so_far.unknown;
        let _ = self.listener.advance(&Progress {
            done,
            table: None,
            quota: self.quota,
            question: self.question,
        });
    }

    fn tabulated(&mut self, so_far: &ResultTable) -> ControlFlow<()> {
        let done = so_far.results.len() as u64;
        self.listener.advance(&Progress {
            done,
            table: Some(so_far),
            quota: self.quota,
            question: self.question,
        })
    }
}
