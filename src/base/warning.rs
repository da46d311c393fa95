//! Warnings about an input that has an answer, but may not mean what was intended. A warning
//! changes neither the answer nor the exit status.
//!
//! Warnings are stored in shards (the saved results of part of a run) and journals (the logs from
//! which a run resumes), so the names of their fields are part of those formats.

use super::error::{Details, Error};
use super::source::Span;
use serde::{Deserialize, Serialize};

/// Something in the input that may not mean what its writer thinks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Warning {
    /// The kind of warning, in a few words joined by hyphens.
    pub(crate) code: String,
    pub(crate) message: String,
    pub(crate) help: Option<String>,
    pub(crate) file: String,
    pub(crate) line: usize,
    pub(crate) column: usize,
    /// `None` if the warning was read from a shard or a journal, which has no source to show.
    #[serde(skip)]
    pub(crate) span: Option<Span>,
    /// Other places that bear on the warning, each with a label.
    #[serde(skip)]
    pub(crate) related: Vec<(Span, String)>,
}

impl Warning {
    /// The kind of warning which says that an answer rests on an `assume` line.
    pub(crate) const ASSUMED_HINT: &str = "assumed-hint";

    /// The kind of warning, as JSON output gives it.
    pub fn code(&self) -> &str {
        &self.code
    }

    /// The warning, in one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Whether the warning says that the answer rests on an `assume` line.
    pub fn is_assumption(&self) -> bool {
        self.code == Self::ASSUMED_HINT
    }

    /// The warning's message, places and help in the form of an error, for a front end that shows
    /// the two alike.
    pub fn to_error(&self) -> Error {
        let Self { message, help, span, related, .. } = self.clone();
        Error(Box::new(Details { message, span, related, help, ..Details::default() }))
    }

    pub(crate) fn new(code: &str, span: &Span, message: impl Into<String>) -> Self {
        let (line, column) = span.place();
        let file = span.source.name.clone();
        Self {
            code: code.into(),
            message: message.into(),
            help: None,
            file,
            line,
            column,
            span: Some(span.clone()),
            related: Vec::new(),
        }
    }

    #[must_use]
    pub(crate) fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    #[must_use]
    pub(crate) fn with_related(mut self, span: &Span, label: impl Into<String>) -> Self {
        self.related.push((span.clone(), label.into()));
        self
    }

    /// Adds the warning to a list, unless the list has one of the same kind at the same place.
    pub(crate) fn add_to(self, warnings: &mut Vec<Self>) {
        let is_alike = |other: &Self| {
            (other.line, other.column, &other.code, &other.file)
                == (self.line, self.column, &self.code, &self.file)
        };
        if !warnings.iter().any(is_alike) {
            warnings.push(self);
        }
    }
}
