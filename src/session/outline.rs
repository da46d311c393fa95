//! The statements of a text and their kinds, as data, so that no front end has to parse for itself.

use crate::base::source::Source;
use crate::base::stack::on_large_stack;
use crate::language::syntax::ast::{Body, Statement, Verb};
use crate::language::syntax::parse_with_recovery;
use crate::language::value::Exhibit;
use crate::study::{Answer, Finding};
use std::ops::Range;
use std::sync::Arc;

/// A statement of a file. Its ranges are in bytes of [`Source::text`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Part {
    /// What sort of statement it is.
    pub kind: PartKind,
    /// What sort of question it is. This is `None` for any other statement.
    pub question: Option<QuestionKind>,
    /// The whole statement.
    pub range: Range<usize>,
    /// The name that a definition defines. For any other statement, this is the whole statement.
    pub name: Range<usize>,
}

/// What sort of statement a [`Part`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PartKind {
    /// A `game`.
    Game,
    /// A `def`.
    Function,
    /// A `let`.
    Constant,
    /// A `use`.
    Use,
    /// Anything that has an answer.
    Question,
}

/// What sort of question a statement asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum QuestionKind {
    /// An expression, whose value is the answer.
    Expression,
    /// A `check`.
    Check,
    /// A `table`.
    Table,
    /// A `guess`.
    Guess,
    /// A `prove`.
    Prove,
}

impl QuestionKind {
    /// The question's keyword, such as `table`, or else `expression`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Expression => "expression",
            Self::Check => "check",
            Self::Table => "table",
            Self::Guess => "guess",
            Self::Prove => "prove",
        }
    }

    fn of(verb: Verb) -> Self {
        match verb {
            Verb::Show => Self::Expression,
            Verb::Check => Self::Check,
            Verb::Table => Self::Table,
            Verb::Guess => Self::Guess,
            Verb::Prove => Self::Prove,
        }
    }
}

impl Answer {
    /// What sort of question this answers.
    pub fn question_kind(&self) -> QuestionKind {
        match &self.finding {
            // No expression has a guess as its value: only the statement makes one.
            Finding::Value(value) if matches!(value.as_exhibit(), Some(Exhibit::Guess(_))) => {
                QuestionKind::Guess
            }
            Finding::Value(_) => QuestionKind::Expression,
            Finding::Check(_) => QuestionKind::Check,
            Finding::Table(_) => QuestionKind::Table,
            Finding::Proof(_) => QuestionKind::Prove,
        }
    }
}

impl Part {
    pub(super) fn of(statement: &Statement) -> Self {
        let span = statement.span();
        let start = span.range().start;
        let range = start..start + span.text().trim_end().len();
        match statement {
            Statement::Use { .. } => {
                Self { kind: PartKind::Use, question: None, name: range.clone(), range }
            }
            Statement::Question(question) => {
                let question = Some(QuestionKind::of(question.verb));
                Self { kind: PartKind::Question, question, name: range.clone(), range }
            }
            Statement::Definition(definition) => {
                let kind = match definition.body {
                    Body::Game(_) => PartKind::Game,
                    Body::Function { .. } => PartKind::Function,
                    Body::Constant(_) => PartKind::Constant,
                };
                Self { kind, question: None, name: definition.name.range(), range }
            }
        }
    }
}

/// The statements of a text that parse, in order. Nothing is checked, and no file is read.
///
/// ```
/// use upstar::{QuestionKind, Source, editing::outline};
///
/// let parts = outline(&Source::new("mine", "let n = 3; check n > 2"));
/// assert_eq!(parts[0].question, None);
/// assert_eq!(parts[1].question, Some(QuestionKind::Check));
/// ```
pub fn outline(source: &Arc<Source>) -> Vec<Part> {
    on_large_stack(|| parse_with_recovery(source).statements.iter().map(Part::of).collect())
}
