//! Runs the statements that have an answer: an expression, `check`, `table`, `guess` and `prove`.
//!
//! This is where the session enters `study`. Each statement is split into its cases and its body
//! (see `split_query`), the body is compiled once, and the results of the cases are gathered into a
//! `Finding`.
//!
//! A *ledger* keeps finished cases from one run to the next. A *shard* is one of several processes
//! that share the cases of a run.

use super::answer::{
    Counterexample, Entry, Finding, Finished, Ledger, Observer, ResultTable, Verdict,
};
use super::case_list::CaseList;
use super::cases::{Case, CaseRunner, Plan, Sink, Task};
use super::counterexample::FailingCase;
use super::forms::{ShownAs, StatementForms};
use super::guess::{Guesser, Survey, Tabulated};
use super::lost_forms::refuse_lost_forms;
use super::proofs::{Prover, TICKS_TO_PROVE, TICKS_TO_TRY, unless_too_large};
use super::questions::{SharedSolver, Solver};
use super::ranges::no_cases;
use super::split_query::SplitQuery;
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::base::limits::Limit;
use crate::base::warning::Warning;
use crate::engine::Engine;
use crate::language::eval::{Function, Machine, Program};
use crate::language::ir::{Expr, ItemId, Query};
use crate::language::syntax::ast::Verb;
use crate::language::syntax::on_one_line;
use crate::language::value::{Exhibit, Guess, Value};
use crate::prove::{Goal, Reason, Refusal};
use std::cell::RefCell;
use std::sync::Arc;

/// An engine and a program, for as long as one statement runs.
pub struct Study<'a> {
    program: &'a Arc<Program>,
    budget: Budget,
    solver: SharedSolver<'a>,
    plan: Plan,
    ledger: Option<&'a dyn Ledger>,
}

/// Turns the values of a case's variables into the labels that its table shows.
type Labeller<'a> = dyn Fn(&[Value]) -> Result<Vec<Value>> + 'a;

impl<'a> Study<'a> {
    pub fn new(
        engine: &'a mut Engine,
        program: &'a Arc<Program>,
        plan: Plan,
        ledger: Option<&'a dyn Ledger>,
    ) -> Self {
        let budget = engine.budget.clone();
        engine.threads = plan.threads;
        Self { program, budget, solver: Solver { engine, program }.into(), plan, ledger }
    }

    /// A machine to run code on, whose questions go to this engine.
    fn machine(&self) -> Machine<'_> {
        Machine::new(self.program, &self.budget, Some(&self.solver))
    }

    fn with_engine<T>(&self, work: impl FnOnce(&mut Engine) -> T) -> T {
        work(self.solver.solver.borrow_mut().engine)
    }

    fn shown(&self, value: &Value, shown_as: ShownAs) -> Result<Value> {
        self.solver.solver.borrow_mut().shown(value, shown_as)
    }

    fn warn(&self, warnings: impl IntoIterator<Item = Warning>) {
        warnings.into_iter().for_each(|warning| self.solver.warn(warning));
    }

    /// Evaluates a `let`, so that a mistake in it is reported where it is defined.
    pub fn evaluate_constant(&self, id: ItemId) -> Result<()> {
        self.machine().call_item(id, []).map(drop)
    }

    /// The value of an expression, with its games as they were written.
    pub fn evaluate(&self, expr: &Expr) -> Result<Value> {
        refuse_lost_forms(&[], expr, self.program)?;
        self.machine().call(&Function::new(&[], expr, self.program, &self.budget), [])
    }

    /// The warnings of all the work so far, whether or not that work finished.
    pub fn take_warnings(&self) -> Vec<Warning> {
        self.solver.take_warnings()
    }

    /// Runs a statement. Returns `None` if the observer stopped it. If a table fails part way, the
    /// results that it had are left in `unfinished`.
    pub fn answer(
        &self,
        query: &Query,
        observer: &mut dyn Observer,
        unfinished: &mut ResultTable,
    ) -> Result<Option<Finding>> {
        refuse_lost_forms(&query.clauses, &query.body, self.program)?;
        let split = SplitQuery::new(query);
        let body = Function::new(&split.variables, &split.body, self.program, &self.budget);
        let shown_as = StatementForms::of(query, self.program);
        let task = Task {
            program: self.program,
            body: &body,
            plan: self.plan,
            ledger: self.ledger,
            shown_as: shown_as.results,
        };
        Ok(match query.verb {
            Verb::Show => Some(Finding::Value(self.show(task)?)),
            Verb::Check => Some(Finding::Check(self.check(&split, task, observer)?)),
            Verb::Table => {
                let shown = |label: &Value| self.shown(label, shown_as.cases);
                let labels = |case: &[Value]| split.labels(case).iter().map(shown).collect();
                *unfinished = ResultTable {
                    expression: on_one_line(&query.body.span),
                    variables: query.headings.clone(),
                    ..ResultTable::default()
                };
                let has_games = split.variables.iter().any(|variable| variable.ty.holds_games());
                let labels: Option<&Labeller<'_>> =
                    if has_games || !split.is_labelled_by_values() { Some(&labels) } else { None };
                let is_whole = self.table(&split, task, labels, observer, unfinished)?;
                let table = std::mem::take(unfinished);
                self.warn(table.unknown_cases(&query.span));
                is_whole.then_some(Finding::Table(table))
            }
            Verb::Guess => Some(Finding::Value(Exhibit::Guess(self.guess(&split, task)?).into())),
            Verb::Prove => {
                let prover = Prover { program: self.program, query };
                Some(Finding::Proof(self.with_engine(|engine| prover.prove(engine))?.into()))
            }
        })
    }

    /// Tries to prove the rule that a `guess` found. The attempt may take as much work as a `prove`
    /// only if the proof `is_wanted`, and is otherwise brief.
    pub fn try_to_prove(&self, query: &Query, is_wanted: bool) -> Result<Attempt> {
        let ticks = if is_wanted { TICKS_TO_PROVE } else { TICKS_TO_TRY };
        let prover = Prover { program: self.program, query };
        let decided = self.with_engine(|engine| prover.decide(engine, Goal::Verdict, ticks))?;
        let Ok(decision) = decided else { return Ok(Attempt::Undecided) };
        let Some(case) = decision.counterexample else {
            let induction = decision.measure.map(|measure| format!("induction on {measure}"));
            return Ok(Attempt::Proved(induction.unwrap_or("arithmetic".into())));
        };
        let split = SplitQuery::new(query);
        let (names, integers) = split.integer_variables();
        let integers = Function::new(&split.variables, &integers, self.program, &self.budget);
        let values = unless_too_large(self.machine().call(&integers, case))?;
        Ok(values.map_or(Attempt::Undecided, |values| {
            Attempt::Refuted(names.into_iter().zip(values.items().iter().map(Value::int)).collect())
        }))
    }

    /// Looks for an automaton that is proved to give the answers of a `guess` in all its cases. The
    /// inner result is the automaton's number of states, or the reason that there is none.
    pub fn try_to_solve(&self, query: &Query) -> Result<Result<usize, String>> {
        let prover = Prover { program: self.program, query };
        let decided =
            self.with_engine(|engine| prover.decide(engine, Goal::Solution, TICKS_TO_PROVE))?;
        Ok(match decided.map(|decision| decision.evidence.automaton) {
            Ok(Some(automaton)) => Ok(automaton.drawing(&self.budget)?.marks.len()),
            Ok(None) => Err("there is no game in it to solve".into()),
            Err(Refusal {
                reason: reason @ (Reason::CanFail(_) | Reason::MayFail(_)),
                span: Some(span),
            }) => {
                let (line, column) = span.place();
                Err(format!("{}, at {}:{line}:{column}", reason.words(), span.source.name))
            }
            Err(refusal) => Err(refusal.reason.words()),
        })
    }

    /// Adds the warnings of a case to those of the question, and returns the case's result.
    fn entry(&self, finished: Finished) -> Entry {
        self.warn(finished.warnings);
        finished.entry
    }

    /// Evaluates a plain expression. A ledger records it as a statement that has one case, numbered
    /// 0.
    fn show(&self, task: Task<'_>) -> Result<Value> {
        if let Some(known) = task.recall(0)
            && let Entry::Known(value) = self.entry(known)
        {
            return self.shown(&value, task.shown_as);
        }
        let mut warnings = Vec::new();
        let result =
            self.with_engine(|engine| task.alone(engine, &[], self.plan.threads, &mut warnings));
        self.warn(warnings.clone());
        let value = result?;
        let finished = Finished { entry: Entry::Known(value.clone()), warnings };
        self.ledger.map_or(Ok(()), |ledger| ledger.record(0, None, &finished))?;
        Ok(value)
    }

    /// Lists and numbers the cases for as long as `visit` returns true. Returns whether it listed
    /// them all.
    fn each_case(
        &self,
        split: &SplitQuery<'_>,
        visit: &mut dyn FnMut(Case) -> Result<bool>,
    ) -> Result<bool> {
        let mut listed = 0;
        split.each_case(&mut self.machine(), &mut |values| {
            listed += 1;
            visit(Case { number: listed - 1, values: values.to_vec(), row: None })
        })
    }

    /// Runs the cases as they are listed, and stops at the first in which the claim is false.
    fn check(
        &self,
        split: &SplitQuery<'_>,
        task: Task<'_>,
        observer: &mut dyn Observer,
    ) -> Result<Verdict> {
        let mut verdict = Verdict::default();
        let mut failed = None;
        let mut has_cases = false;
        let sink: &mut Sink<'_> = &mut |case, result| {
            // Another shard's cases come here too. So a shard that owns no case does not report
            // that the claim has none.
            has_cases = true;
            let finished = result.map_err(|error| split.in_case(&case.values, error))?;
            match self.entry(finished) {
                Entry::Known(Value::Bool(true)) => verdict.passed += 1,
                Entry::Known(_) => failed = Some(case.values.clone()),
                Entry::Unknown => verdict.unknown += 1,
                Entry::Elsewhere => {}
            }
            observer.checked(&verdict);
            Ok(failed.is_none())
        };
        let mut runner = CaseRunner::new(task);
        let listed = self.each_case(split, &mut |case| {
            // If a clause asked a question to find this case, the next case may be long in coming.
            // So this one does not wait for its batch to fill.
            let is_urgent = self.solver.was_asked.replace(false);
            self.with_engine(|engine| {
                Ok(runner.offer(engine, case, sink)?
                    && (!is_urgent || runner.flush(engine, sink)?))
            })
        });
        // If listing failed, the cases that were listed before that are still run first. If one of
        // them is a counterexample, the error is never reported.
        if self.with_engine(|engine| runner.flush(engine, sink))? {
            listed?;
        }
        if !has_cases {
            return Err(no_cases(split.query));
        }
        verdict.counterexample = failed.map(|case| self.counterexample(split, &case, &verdict));
        Ok(verdict)
    }

    /// Explains the case in which a `check` failed.
    fn counterexample(
        &self,
        split: &SplitQuery<'_>,
        case: &[Value],
        so_far: &Verdict,
    ) -> Counterexample {
        // The claim is known to be false, even if saying why runs into a limit.
        let (claim, sides) = self
            .false_part(split, case, so_far)
            .unwrap_or_else(|_| (on_one_line(&split.body.span), Vec::new()));
        let mut case = split.named(case);
        if StatementForms::of(split.query, self.program).cases == ShownAs::Form {
            for (_, value) in &mut case {
                *value = self.shown(value, ShownAs::Form).unwrap_or_else(|_| value.clone());
            }
        }
        Counterexample { case, claim, sides }
    }

    /// The part of a claim that is false in a case, and the operands of its comparisons. They come
    /// from the ledger if an earlier run found them.
    fn false_part(
        &self,
        split: &SplitQuery<'_>,
        case: &[Value],
        so_far: &Verdict,
    ) -> Result<(String, Vec<(String, Value)>)> {
        if let Some(ledger) = self.ledger
            && let Some((claim, mut sides)) = ledger.recall_explanation(so_far)
        {
            for (_, value) in &mut sides {
                *value = self.shown(value, ShownAs::PositionOrValue)?;
            }
            return Ok((claim, sides));
        }
        let mut inquest = FailingCase {
            program: self.program,
            budget: &self.budget,
            solver: &self.solver,
            parameters: &split.variables,
            case,
            bindings: Vec::new(),
        };
        inquest.explain(&split.body)
    }

    /// Lists all the cases of a table and then runs them. Returns whether the observer let it
    /// finish. In a shard, the table holds only that shard's cases. Without `labels`, a case is
    /// labelled by its own values.
    fn table(
        &self,
        split: &SplitQuery<'_>,
        task: Task<'_>,
        labels: Option<&Labeller<'_>>,
        observer: &mut dyn Observer,
        table: &mut ResultTable,
    ) -> Result<bool> {
        let mut values = CaseList::default();
        let mut count = 0;
        split.each_case(&mut self.machine(), &mut |case| {
            count = Limit::Collection.admit(count + 1)?;
            match labels {
                _ if !task.plan.owns(count - 1) => {}
                Some(labels) => {
                    values.push(case, &self.budget)?;
                    table.cases.push(&labels(case)?, &self.budget)?;
                }
                None => {
                    self.budget.spend(case.iter().map(Value::weight).sum::<Result<_, _>>()?)?;
                    table.cases.push(case, &self.budget)?;
                }
            }
            Ok(true)
        })?;
        let listed = table.cases.len();
        table.unlisted = count - listed;
        self.budget.grow(&mut table.results, listed)?;
        let mut goes_on = observer.tabulated(table).is_continue();

        let mut runner = CaseRunner::new(task);
        let table = RefCell::new(table);
        let observer = RefCell::new(observer);
        let report = || observer.borrow_mut().tabulated(&table.borrow()).is_continue();
        let sink: &mut Sink<'_> = &mut |case, result| {
            let finished = result.map_err(|error| split.in_case(&case.values, error))?;
            table.borrow_mut().results.push(self.entry(finished));
            Ok(report())
        };
        let mut next = 0;
        while goes_on && next < listed {
            let mut borrowed = table.borrow_mut();
            let ResultTable { cases, results, .. } = &mut **borrowed;
            let values = if labels.is_some() { &values } else { &*cases };
            let case = Case {
                number: task.plan.number_of_own_case(next),
                values: values[next].to_vec(),
                row: task.ledger.map(|_| (cases[next].to_vec(), count)),
            };
            let before = results.len();
            let rest = (next..listed).map(|index| &values[index]);
            let warnings = self.with_engine(|engine| runner.run_streak(engine, rest, results));
            self.warn(warnings);
            let streak = results.len() - before;
            drop(borrowed);
            next += streak.max(1);
            goes_on = if streak > 0 {
                report()
            } else {
                self.with_engine(|engine| runner.offer(engine, case, sink))?
            };
        }
        Ok(goes_on && self.with_engine(|engine| runner.flush(engine, sink))?)
    }

    /// Fits a rule to the results. With open ranges, such as `n in 1..`, a `Survey` chooses how
    /// many cases to run.
    fn guess(&self, split: &SplitQuery<'_>, task: Task<'_>) -> Result<Guess> {
        // A rule must fit every case, so the cases are not shared among shards.
        let task =
            Task { plan: Plan { shard: None, ..task.plan }, shown_as: ShownAs::Value, ..task };
        let guesser = Guesser::new(split.query, task, &self.budget);
        let engine = self.with_engine(|engine| engine.fork());
        if split.query.open_ranges() > 0 {
            let mut warnings = Vec::new();
            let guess = Survey::new(&guesser, engine, &mut warnings).guess();
            self.warn(warnings);
            return guess;
        }
        let labels = |case: &[Value]| guesser.labels(case, &mut self.machine());
        let mut table = guesser.empty_table();
        self.table(split, task, Some(&labels), &mut NoObserver, &mut table)?;
        if table.cases.is_empty() {
            return Err(no_cases(split.query));
        }
        Ok(guesser.fit(&Tabulated { size: 0, table }, &[], &engine)?.0)
    }
}

/// What came of trying to prove the rule of a `guess`.
pub enum Attempt {
    /// The rule is proved. The text says how, and follows the word "by".
    Proved(String),
    /// The rule is false in the case where its int variables have these values.
    Refuted(Vec<(String, i64)>),
    Undecided,
}

/// The observer of the table behind a `guess`, which is not shown.
struct NoObserver;

impl Observer for NoObserver {}
