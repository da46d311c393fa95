//! The one error type that reaches a user. An error has a message, usually a place in the source,
//! and where possible a suggested fix.
//!
//! Inner code returns errors that have no place, such as a [`Stop`]. The caller that knows the
//! source adds the place, with [`Locate::at`].

use super::budget::{Stop, Stoppable};
use super::limits::Limit;
use super::source::Span;
use std::fmt;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A mistake in the input, or a limit that stopped the work.
#[derive(Clone, Debug)]
pub struct Error(pub(crate) Box<Details>);

/// What sort of [`Error`] it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is wrong, or asks for something that does not exist.
    Mistake,
    /// Time, memory or a fixed limit ran out.
    Limit,
    /// The work was interrupted.
    Interrupted,
}

/// The contents of an [`Error`]. They are boxed, so that a `Result` stays small.
#[derive(Clone, Debug, Default)]
pub struct Details {
    /// The limit or the interruption that caused the error. `None` for a mistake.
    pub stop: Option<Stop>,
    /// Whether an int overflowed 64 bits. A solver may ignore that in a branch that does not affect
    /// the answer.
    pub is_overflow: bool,
    /// Whether the checker found the error by comparing types. Such an error is not reported if one
    /// of those types was only a guess.
    pub rests_on_types: bool,
    pub message: String,
    pub span: Option<Span>,
    /// Other places that bear on the error, each with a short label.
    pub related: Vec<(Span, String)>,
    /// Facts that explain the error, such as the line of play.
    pub notes: Vec<String>,
    /// A suggested fix.
    pub help: Option<String>,
    /// Further mistakes in the same input.
    pub others: Vec<Error>,
}

impl Error {
    /// A mistake that has no place.
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: message.into(), ..Details::default() }))
    }

    /// The error that interrupted work returns.
    pub fn interrupted() -> Self {
        Stop::Interrupted.into()
    }

    /// The error that work returns when it reaches the memory limit.
    pub fn out_of_memory() -> Self {
        Stop::Memory.into()
    }

    /// Gives the error a place in the source, unless it has one already.
    #[cold]
    #[must_use]
    pub fn at(mut self, span: &Span) -> Self {
        self.0.span.get_or_insert_with(|| span.clone());
        self
    }

    /// Sets the suggested fix.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Sets the suggested fix if `help` has one, and otherwise keeps the present one.
    pub(crate) fn with_any_help(mut self, help: Option<String>) -> Self {
        self.0.help = help.or(self.0.help);
        self
    }

    /// Adds a fact that explains the error.
    #[must_use]
    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    /// Adds another place that bears on the error.
    pub(crate) fn with_related(mut self, span: &Span, label: impl Into<String>) -> Self {
        self.0.related.push((span.clone(), label.into()));
        self
    }

    /// Whether it is a mistake, a limit or an interruption.
    pub fn kind(&self) -> ErrorKind {
        match self.0.stop {
            None => ErrorKind::Mistake,
            Some(Stop::Interrupted) => ErrorKind::Interrupted,
            Some(_) => ErrorKind::Limit,
        }
    }

    /// The cause, in one line.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The suggested fix, if there is one.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The part of the source that the error is about.
    pub fn span(&self) -> Option<&Span> {
        self.0.span.as_ref()
    }

    /// Other places that bear on the error, each with a short label.
    pub fn related(&self) -> &[(Span, String)] {
        &self.0.related
    }

    /// Facts that explain the error, such as the line of play.
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    /// The other mistakes that were found in the same input: one for each faulty statement.
    ///
    /// ```
    /// let error = upstar::Session::new().run("def f(n) = m; def g(n) = n + true").unwrap_err();
    /// assert_eq!(error.span().unwrap().text(), "m");
    /// assert_eq!(error.others().len(), 1);
    /// ```
    pub fn others(&self) -> &[Self] {
        &self.0.others
    }

    /// The name of the input, and the line and the column in it, counted from 1.
    pub fn place(&self) -> Option<(&str, usize, usize)> {
        let span = self.0.span.as_ref()?;
        let (line, column) = span.place();
        Some((&span.source.name, line, column))
    }
}

/// A mistake at a place.
pub fn mistake(span: &Span, message: impl Into<String>) -> Error {
    Error::new(message).at(span)
}

/// Adds a place to the error of a result.
pub trait Locate<T> {
    fn at(self, span: &Span) -> Result<T>;
}

impl<T, E: Into<Error>> Locate<T> for Result<T, E> {
    #[inline(always)]
    fn at(self, span: &Span) -> Result<T> {
        self.map_err(|error| error.into().at(span))
    }
}

impl From<Stop> for Error {
    #[cold]
    fn from(stop: Stop) -> Self {
        let mut error = Self::new(match stop {
            Stop::Interrupted => "interrupted".into(),
            Stop::Time | Stop::Allowance => "the time limit was reached".into(),
            Stop::Memory => "the memory limit was reached".into(),
            Stop::TooLarge(limit) => format!("this passes the limit of {limit}"),
        });
        error.0.stop = Some(stop);
        error
    }
}

impl From<Limit> for Error {
    fn from(limit: Limit) -> Self {
        Stop::from(limit).into()
    }
}

impl Stoppable for Error {
    fn stop(&self) -> Option<Stop> {
        self.0.stop
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((name, line, column)) = self.place() {
            write!(f, "{name}:{line}:{column}: ")?;
        }
        f.write_str(self.message())
    }
}

impl std::error::Error for Error {}
