//! Trying to prove the rule that a `guess` has found.
//!
//! A guessed rule is text, such as `grundy(Beads(n)) == n % 4`. Only a session can parse and check
//! text, so this step is here and not in `study`. It writes the rule as a `prove` statement over
//! the guess's own clauses, with the upper bounds of their ranges *lifted*: `0..60` becomes `0..`.

use super::Session;
use super::listener::Listener;
use crate::base::error::{ErrorKind, Result};
use crate::base::source::Source;
use crate::language::check::{Binding, Step};
use crate::language::ir::Query;
use crate::language::syntax::{flattened, parse};
use crate::language::value::{Guess, RuleProof};
use crate::study::{Attempt, Study};

/// At most this many sets of upper bounds are lifted, since each costs an attempt at a proof.
const MOST_LIFTINGS: usize = 4;

/// The sets of upper bounds to lift, with the more general claims first: all the bounds, all but
/// the first, all but the last, all but the first two, and so on.
fn liftings<T>(bounds: &[T]) -> Vec<&[T]> {
    let mut all = Vec::new();
    for kept in 0..bounds.len() {
        all.push(&bounds[kept..]);
        if kept > 0 {
            all.push(&bounds[..bounds.len() - kept]);
        }
    }
    all.truncate(MOST_LIFTINGS);
    all
}

/// Records a counterexample that the prover found to a guess.
///
/// `is_asked` says that no bound was lifted. The counterexample is then among the cases that the
/// user asked for, and is always recorded. Otherwise it is recorded only if the guess has none yet,
/// and it lies outside the ranges that the guess prints. A counterexample inside those ranges must
/// be new in some variable that is not printed, so it would seem to contradict the table.
fn record_counterexample(guess: &mut Guess, variables: &[(String, i64)], is_asked: bool) {
    let mut case = Vec::new();
    let mut is_outside = false;
    for (name, least, most) in &guess.ranges {
        let Some((_, value)) = variables.iter().find(|(other, _)| other == name) else { return };
        is_outside |= !(least..=most).contains(&value);
        case.push(*value);
    }
    if is_asked || is_outside && guess.refuted_at.is_none() {
        guess.refute(case, is_asked);
    }
}

impl Session {
    /// Tries to prove a guess's rule with every upper bound lifted, and failing that with some of
    /// them kept. Returns the guess with the proof or the counterexample that was found.
    pub(super) fn try_to_prove_guess(
        &mut self,
        mut guess: Guess,
        query: &Query,
        listener: &mut dyn Listener,
    ) -> Result<Guess> {
        let has_open_range = query.open_ranges() > 0;
        let bounds = query.lifts();
        let mut liftings = liftings(&bounds);
        if has_open_range {
            // The question as it was asked has infinitely many cases too, so it is worth a proof.
            liftings.push(&[]);
        }
        // A rule that is known to fail beyond the table cannot hold with every bound lifted, which
        // is the first set in the list.
        let skipped = usize::from(guess.refuted_at.is_some());
        for lifted in liftings.into_iter().skip(skipped) {
            let Some(rule) = guess.rule.as_mut() else { break };
            // A periodicity theorem may have proved the rule already, but it leaves no statement.
            if rule.proof.as_ref().is_some_and(|proof| proof.statement.is_some()) {
                break;
            }
            let [claim, guard] = &rule.claim;
            let text = format!("prove {claim} {}{guard}", flattened(&query.clauses_with(lifted)));
            let Some(statement) = self.check_generated(&text) else { break };
            let is_asked = lifted.is_empty();
            let prove = |study: &Study<'_>| study.try_to_prove(&statement, is_asked);
            match self.unless_at_a_limit(query, listener, prove)? {
                Some(Attempt::Proved(method)) => {
                    let new = RuleProof { scope: statement.scope(), method, statement: None };
                    rule.proof.get_or_insert(new).statement = Some(text);
                }
                Some(Attempt::Refuted(variables)) => {
                    record_counterexample(&mut guess, &variables, is_asked);
                }
                Some(Attempt::Undecided) | None => {}
            }
        }
        // No rule was proved, but the prover may still find a finite automaton that gives the
        // answer in every case of the open range.
        if has_open_range && guess.rule.as_ref().is_none_or(|rule| rule.proof.is_none()) {
            let states = self.unless_at_a_limit(query, listener, |study| study.try_to_solve(query));
            guess.solution = states?.map(|states| (query.scope(), states));
        }
        Ok(guess)
    }

    /// Parses and checks a question that this file wrote. If that fails, the guess stays unproved.
    fn check_generated(&mut self, text: &str) -> Option<Query> {
        let statements = parse(&Source::new("guess", text)).ok()?;
        let unit = self.checker.admit(statements, Binding::Replaces, true).ok()?;
        let question = |step| if let Step::Ask(query) = step { Some(query) } else { None };
        self.install(unit).into_iter().find_map(question)
    }

    /// Runs extra work on a guess. A limit gives `None` and not an error, so the guess is not lost.
    fn unless_at_a_limit<T>(
        &mut self,
        query: &Query,
        listener: &mut dyn Listener,
        work: impl FnOnce(&Study<'_>) -> Result<T>,
    ) -> Result<Option<T>> {
        match self.study(&query.span, None, listener, |study, _| work(study)).0 {
            Err(error) if error.kind() == ErrorKind::Limit => Ok(None),
            result => result.map(Some),
        }
    }
}
