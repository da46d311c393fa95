//! Running the steps of a checked input: evaluating its constants and answering its questions.
//!
//! A [`Study`] does the solving. This file adds what only a session knows: the limits, the journal
//! of finished cases (see `shards`), the warnings that an answer inherits (see `warnings`), its
//! statistics, and `_`, the last answer.

use super::listener::Relay;
use super::{Listener, Mode, Session, Settings};
use crate::base::error::Result;
use crate::base::source::Span;
use crate::base::warning::Warning;
use crate::engine::Engine;
use crate::language::check::{LastAnswer, Step};
use crate::language::ir::{ItemId, Query};
use crate::language::syntax::ast::Verb;
use crate::language::value::{Exhibit, Value};
use crate::study::{Answer, Finding, Ledger, Plan, ResultTable, Statistics, Study};
use crate::theory::Thermograph;
use std::ops::ControlFlow;
use std::sync::Arc;

impl Session {
    /// Runs the steps in order. Returns `Break` if the listener asks to stop.
    pub(super) fn run_steps(
        &mut self,
        steps: Vec<Step>,
        mode: Mode,
        listener: &mut dyn Listener,
    ) -> Result<ControlFlow<()>> {
        for step in steps {
            if let Some(run) = &self.run {
                run.start()?;
            }
            match step {
                Step::Ask(query) => {
                    if self.ask(&query, mode, listener)?.is_break() {
                        return Ok(ControlFlow::Break(()));
                    }
                }
                Step::Evaluate(id, span) => {
                    listener.begin(&span);
                    self.evaluate_constant(id, &span, listener)?;
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Evaluates a constant, and keeps its warnings for the answers that will read it.
    fn evaluate_constant(
        &mut self,
        id: ItemId,
        definition: &Span,
        listener: &mut dyn Listener,
    ) -> Result<()> {
        let (result, warnings) =
            self.study(definition, None, listener, |study, _| study.evaluate_constant(id));
        result?;
        self.warnings.keep(warnings, definition);
        Ok(())
    }

    /// Evaluates those constants behind a question that may rest on an `assume` line. A constant of
    /// a loaded or a used file is otherwise evaluated by the first question that reads it, and only
    /// that one answer would say what it assumes.
    fn evaluate_assuming_constants(
        &mut self,
        query: &Query,
        listener: &mut dyn Listener,
    ) -> Result<()> {
        for (id, definition) in self.checker.assuming_constants(&query.mentioned) {
            if self.program.known(id).is_none() {
                self.evaluate_constant(id, &definition, listener)?;
            }
        }
        Ok(())
    }

    /// The value of a checked expression, with its games left unsolved: `*2 + *2` stays a sum.
    pub(super) fn value_of(&mut self, query: &Query, listener: &mut dyn Listener) -> Result<Value> {
        self.evaluate_assuming_constants(query, listener)?;
        self.study(&query.span, None, listener, |study, _| study.evaluate(&query.body)).0
    }

    /// Does the work of one statement within the limits. Returns its result and its warnings, of
    /// which the listener has already been told. The `ledger`, if there is one, recalls the cases
    /// that an earlier run finished, and records new ones.
    pub(super) fn study<T>(
        &mut self,
        statement: &Span,
        ledger: Option<&dyn Ledger>,
        listener: &mut dyn Listener,
        work: impl FnOnce(&Study<'_>, &mut dyn Listener) -> Result<T>,
    ) -> (Result<T>, Vec<Warning>) {
        let mut warnings = Vec::new();
        let result = self.within_limits(Some(statement), |session| {
            let plan = session.plan();
            let study = Study::new(&mut session.engine, &session.program, plan, ledger);
            let result = work(&study, listener);
            warnings = study.take_warnings();
            session.program.forget_results();
            result
        });
        // Work that failed has no answer, so there is no need to say what an answer would assume.
        for warning in warnings.iter().filter(|each| result.is_ok() || !each.is_assumption()) {
            self.warnings.give(warning, listener);
        }
        (result, warnings)
    }

    /// How the cases of a question are spread over threads and shards.
    fn plan(&self) -> Plan {
        let Settings { threads, case_timeout, .. } = self.settings;
        Plan {
            threads: threads.max(1),
            case_timeout,
            shard: self.run.as_ref().and_then(|run| run.shard()),
        }
    }

    /// Answers one question, and hands the answer to the listener.
    fn ask(
        &mut self,
        query: &Query,
        mode: Mode,
        listener: &mut dyn Listener,
    ) -> Result<ControlFlow<()>> {
        let run = self.run.clone();
        let journal = run.as_ref().and_then(|run| run.begin(query));
        // A shard skips the questions that are not merged, but only in a file. In `Prompt` mode, a
        // later question may read this one's answer as `_`.
        if mode == Mode::File && run.as_ref().is_some_and(|run| run.leaves_out(query)) {
            return Ok(ControlFlow::Continue(()));
        }
        self.evaluate_assuming_constants(query, listener)?;
        let mut warnings = self.inherited_warnings(query)?;
        listener.begin(&query.span);

        let start = self.host.now();
        let positions_before = self.engine.budget.positions();
        let first_case = self.engine.begin_question();
        // Reset the count of tests of `assume` lines, so that it covers this question alone.
        self.engine.budget.take_assumption_tests();

        let ledger = journal.as_ref().map(|journal| journal as &dyn Ledger);
        let mut unfinished = ResultTable::default();
        let quota = self.quota();
        let (result, new_warnings) =
            self.study(&query.span, ledger, listener, |study, listener| {
                study.answer(
                    query,
                    &mut Relay { listener, quota: &quota, question: &query.span },
                    &mut unfinished,
                )
            });
        new_warnings.into_iter().for_each(|warning| warning.add_to(&mut warnings));
        if !unfinished.results.is_empty() {
            let rows = Finding::Table(unfinished);
            let answer = Answer::new(query.span.clone(), rows, warnings.clone(), quota.clone());
            listener.unfinished(answer);
        }
        // There is no finding if the listener stopped a table.
        let Some(mut finding) = result? else { return Ok(ControlFlow::Break(())) };

        if let Finding::Value(value) = &finding
            && let Some(Exhibit::Guess(guess)) = value.as_exhibit()
            && query.verb == Verb::Guess
        {
            let guess = self.try_to_prove_guess(guess.clone(), query, listener)?;
            finding = Finding::Value(Exhibit::Guess(guess).into());
        }
        if let (Finding::Value(value), Mode::Prompt, Verb::Show) = (&finding, mode, query.verb) {
            self.checker.last = Some(LastAnswer {
                value: value.clone(),
                ty: query.body.ty.clone(),
                warnings: warnings.clone(),
            });
        }

        let statistics = Statistics {
            positions: self.engine.budget.positions() - positions_before,
            time: self.host.now().saturating_sub(start),
            comparisons: self.engine.budget.take_assumption_tests(),
            activity: self.engine.take_activity(first_case),
        };
        let thermograph = if mode == Mode::Prompt { self.thermograph_of(&finding) } else { None };
        let question = query.span.clone();
        let answer = Answer { question, finding, statistics, warnings, thermograph, quota };
        if let Some(journal) = journal {
            journal.close(&answer)?;
        }
        Ok(listener.answer(answer))
    }

    /// The thermograph from which the prompt describes a value that is too long to print. It is
    /// `None` if the finding is not a game, if the game has no braces or sums or contains a
    /// position, or if a limit is reached.
    fn thermograph_of(&mut self, finding: &Finding) -> Option<Arc<Thermograph>> {
        let Finding::Value(Value::Game(game)) = finding else { return None };
        let game = Some(&game.0).filter(|game| game.depth() > 0 && !game.has_position())?;
        let work = |engine: &mut Engine| {
            let value = engine.value(game)?;
            Ok(engine.store.thermograph(value)?)
        };
        self.with_engine(work).ok()
    }
}
