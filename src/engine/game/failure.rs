//! Why the engine has no answer.
//!
//! A failure has a cause and a line of play, but no place in the source unless the rules supply one.
//! The engine knows no syntax, so its caller adds the place, and puts the failure into words.

use super::position::Claim;
use super::term::Term;
use crate::base::budget::{Stop, Stoppable};
use crate::base::error::Error;
use crate::base::limits::Limit;
use crate::base::source::Span;
use crate::theory::Player;

/// A failure's details are kept in a `Box`, so that the results of the solvers' inner loops stay
/// small.
#[derive(Debug)]
pub struct Failure(pub Box<Details>);

#[derive(Debug)]
pub struct Details {
    pub cause: Cause,
    /// The line of play that led to the failure, from the position that was asked about.
    pub line: Vec<Step>,
}

#[derive(Debug)]
pub enum Cause {
    /// An interruption, or a limit on time, memory or size.
    Stop(Stop),
    /// An error in the game's rules, which the engine only passes on.
    Rule(Error),
    /// Play can go round, so there is no short value.
    Cycle,
    /// Play in a scoring game can go round.
    EndlessScore,
    /// Play passes any limit on its length, because the move at this place lacks a guard.
    Unguarded(Span),
    /// An `assume` line makes this false claim about this position.
    FalseClaim(Term, Claim),
}

/// One entry of a line of play.
#[derive(Debug)]
pub enum Step {
    /// A position, with the player and the label of the move that made it if those are known.
    To(Term, Option<(Player, String)>),
    /// This many moves are left out.
    Gap(usize),
}

impl Failure {
    pub fn is_cycle(&self) -> bool {
        matches!(self.0.cause, Cause::Cycle)
    }

    pub fn is_overflow(&self) -> bool {
        matches!(&self.0.cause, Cause::Rule(error) if error.0.is_overflow)
    }

    /// Whether this is a cycle, an overflow or a limit on size. Any of those rules out a value,
    /// which needs every position, but a search may never have to go there.
    pub fn is_cycle_or_too_large(&self) -> bool {
        self.is_cycle() || self.is_overflow() || matches!(self.stop(), Some(Stop::TooLarge(_)))
    }
}

impl Stoppable for Failure {
    fn stop(&self) -> Option<Stop> {
        match self.0.cause {
            Cause::Stop(stop) => Some(stop),
            Cause::Unguarded(_) => Some(Stop::TooLarge(Limit::LineOfPlay)),
            _ => None,
        }
    }
}

impl From<Cause> for Failure {
    #[cold]
    fn from(cause: Cause) -> Self {
        Self(Box::new(Details { cause, line: Vec::new() }))
    }
}

impl From<Stop> for Failure {
    #[cold]
    fn from(stop: Stop) -> Self {
        Cause::Stop(stop).into()
    }
}

impl From<Limit> for Failure {
    #[cold]
    fn from(limit: Limit) -> Self {
        Stop::from(limit).into()
    }
}
