//! Why an expression was not compiled to word code, and where it is in the source.
//!
//! The code that meets an obstacle returns only the reason. The nearest caller that knows which
//! expression is being staged adds its span, with [`Stager::at`](super::Stager::at).

use crate::base::budget::Stop;
use crate::base::source::Span;
use crate::language::value::Type;

/// A reason for not compiling something, as a phrase that a user could read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unsupported(pub &'static str);

impl Unsupported {
    /// A limit on the whole program was passed, so no other translation is tried.
    pub const TOO_LARGE: Self = Self("the compiled rules would be too large");
    pub const ALWAYS_FAILS: Self = Self("this is an error whenever it is evaluated");
    pub const DEEP_CALLS: Self = Self("calls are nested too deeply here");
    pub const UNKNOWN_NAME: Self = Self("this name has no value in the compiled rules");
    /// These two are met by a run, and not while the rules are compiled.
    pub const AT_RUN_TIME: Self = Self(
        "in some position this is an error, or compiled rules cannot hold its value: a very large \
         one, say, or a graph with a new vertex or a repeated edge",
    );
    pub const OVERFLOW: Self =
        Self("in some position an int overflows, or the loops of one position run too long");

    pub const OPERATION: Self =
        Self("this operation is compiled only where its operands have few possible values");
    pub const TYPE: Self =
        Self("a value of this type is compiled only where it has few possible values");
    pub const POWER: Self = Self("a power needs a constant base or a small constant exponent");
    pub const MANY_VALUES: Self = Self("there are too many possible values for a table");
    pub const COSTLY_TABLE: Self = Self("this is too slow to work out for each possible value");

    pub const NOT_A_MASK: Self = Self("this collection cannot be held as a bit mask");
    pub const MANY_MEMBERS: Self = Self("a collection has too many possible members");
    pub const LONG_LIST: Self = Self("a list may have too many items");
    pub const UNORDERED: Self = Self("this list would be built in another order than its own");
    pub const MANY_CHOSEN: Self = Self("the number of parts or members must be a small constant");
    /// The stager always falls back from this to an ordinary loop.
    pub const NOT_BIT_PARALLEL: Self = Self("this cannot be tested on all members at once");

    pub const DIRECTIONS: Self = Self("the directions must be a short, constant list");
    pub const CROSSING_LINES: Self = Self("two of these directions may reach the same cell");
    pub const CHOICE_OF_BOARDS: Self = Self("a choice among constant boards is not compiled");
    pub const GRID_SHAPE: Self = Self("a grid must keep one shape");
    pub const GRID_SIZE: Self = Self("the grid is empty or too large");
    pub const GRAPH_SIZE: Self =
        Self("the graph is too large, or has a negative vertex or a repeated edge");
    pub const OTHER_GRAPH: Self =
        Self("a graph must be made by changing the one that play starts from");
}

/// Something that was not compiled.
#[derive(Clone, Debug)]
pub struct Rejection {
    /// The innermost expression around the obstacle, once a caller has added it.
    pub span: Option<Span>,
    pub reason: Unsupported,
}

impl Rejection {
    /// Adds a span, unless there is one already.
    pub(super) fn locate(&mut self, span: &Span) {
        self.span.get_or_insert_with(|| span.clone());
    }
}

/// Why staging gave no result.
#[derive(Clone, Debug)]
pub enum StageError {
    Rejected(Rejection),
    /// The budget ran out, or the user interrupted. This says nothing about the rules.
    Stopped(Stop),
}

/// The result of staging something.
pub type Staging<T> = Result<T, StageError>;

impl From<Unsupported> for StageError {
    fn from(reason: Unsupported) -> Self {
        Self::Rejected(Rejection { span: None, reason })
    }
}

impl From<Rejection> for StageError {
    fn from(rejection: Rejection) -> Self {
        Self::Rejected(rejection)
    }
}

impl From<Stop> for StageError {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// Separates the two kinds of error. The outer one is a stop of the budget, which the caller passes
/// on. The inner one is a rejection, which the caller handles.
pub fn unless_stopped<T>(staged: Staging<T>) -> Result<Result<T, Rejection>, Stop> {
    match staged {
        Ok(result) => Ok(Ok(result)),
        Err(StageError::Rejected(rejection)) => Ok(Err(rejection)),
        Err(StageError::Stopped(stop)) => Err(stop),
    }
}

/// The type of the members of a collection.
pub fn member_type(collection: &Type) -> Staging<Type> {
    Ok(collection.member().ok_or(Unsupported::TYPE)?)
}
