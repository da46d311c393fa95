//! Runs the cases of a `check` or a `table`, and hands their results over in order.
//!
//! Cases start on the session's own engine, where each can use what earlier ones have solved. They
//! move to several threads, each with an engine of its own, only once they prove costly and share
//! little. The results, and the order in which they come, are the same on any number of threads.
//!
//! Work is measured in the budget's *ticks*. A case is not run if it belongs to another *shard*,
//! which is another process of the same run, or if the *ledger* has its result from an earlier run.

use super::answer::{Entry, Finished, Ledger};
use super::forms::{ShownAs, holds_games};
use super::questions::{SharedSolver, Solver};
use super::threads::{TICKS_WORTH_A_THREAD, in_order};
use crate::base::budget::{Stop, Stoppable};
use crate::base::error::Result;
use crate::base::warning::Warning;
use crate::engine::Engine;
use crate::language::eval::{Function, Machine, Program};
use crate::language::value::Value;
use std::sync::Arc;
use std::time::Duration;

/// Cases that cost fewer ticks than this, on average, are quicker to run than to hand to a thread.
const TICKS_WORTH_HANDING_OVER: u64 = 1_000;

/// Once this many cases of a table have been cheap, they are run in *streaks*, which share their
/// set-up and are reported together. A streak lasts about a millisecond.
const CHEAP_CASES_BEFORE_A_STREAK: usize = 1_000;
const TICKS_OF_A_STREAK: u64 = 20_000;

/// The most cases that wait to be run together on the threads. A `check` may have no end of cases,
/// so they cannot all be listed first.
const LARGEST_BATCH: usize = 4_096;

/// If earlier work holds more than this share of the memory limit, a case that runs out of memory
/// is tried again after that work is dropped.
const SHARE_WORTH_FREEING: f64 = 0.2;

/// How the cases of a statement are run.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub threads: usize,
    /// The time that each case may take. If this is set, a case that runs out of time or memory is
    /// unknown, and the other cases go on.
    pub case_timeout: Option<Duration>,
    /// The index of this shard from 0, and the number of shards. The shards take cases in turn.
    pub shard: Option<(usize, usize)>,
}

impl Plan {
    /// Whether the case with this number is run here, and not by another shard.
    pub(super) fn owns(&self, case: usize) -> bool {
        self.shard.is_none_or(|(index, count)| case % count == index)
    }

    /// The number, over all shards, of the case that has this index among those that are run here.
    pub(super) fn number_of_own_case(&self, own: usize) -> usize {
        self.shard.map_or(own, |(index, count)| own * count + index)
    }
}

pub(super) struct Case {
    /// The number of the case, counted from 0 over all shards.
    pub number: usize,
    /// The value of each variable that the clauses bind.
    pub values: Vec<Value>,
    /// What a ledger records of a case in a table: its labels, and the table's number of cases.
    pub row: Option<(Vec<Value>, usize)>,
}

/// Receives each case with its result, and returns whether to go on.
pub(super) type Sink<'a> = dyn FnMut(&Case, Result<Finished>) -> Result<bool> + 'a;

/// The work that is done in each case of a statement.
#[derive(Clone, Copy)]
pub(super) struct Task<'a> {
    pub program: &'a Arc<Program>,
    /// The statement's body, as a function of the values of a case.
    pub body: &'a Function,
    pub plan: Plan,
    pub ledger: Option<&'a dyn Ledger>,
    /// How the games in a result are shown.
    pub shown_as: ShownAs,
}

impl Task<'_> {
    /// The result of a case from an earlier run, if the ledger has it. A ledger gives a game back
    /// only as its value, so a result that must show its game trees is worked out again.
    pub fn recall(&self, case: usize) -> Option<Finished> {
        let finished = self.ledger?.recall(case)?;
        let needs_forms =
            self.shown_as == ShownAs::Form && finished.entry.known().is_some_and(holds_games);
        (!needs_forms).then_some(finished)
    }

    /// Evaluates the body once. `warnings` gets the warnings even if that fails.
    fn attempt(
        &self,
        engine: &mut Engine,
        case: &[Value],
        threads: usize,
        warnings: &mut Vec<Warning>,
    ) -> Result<Value> {
        let budget = engine.budget.clone();
        engine.threads = threads;
        let shared = SharedSolver::from(Solver { engine, program: self.program });
        let result = Machine::new(self.program, &budget, Some(&shared))
            .call(self.body, case.iter().cloned())
            .and_then(|result| shared.solver.borrow_mut().shown(&result, self.shown_as));
        *warnings = shared.take_warnings();
        result
    }

    /// Evaluates the body while no other case runs. If it runs out of memory and earlier work may
    /// be to blame, it is tried again on an emptied engine.
    pub fn alone(
        &self,
        engine: &mut Engine,
        case: &[Value],
        threads: usize,
        warnings: &mut Vec<Warning>,
    ) -> Result<Value> {
        let is_crowded = !engine.budget.fits(0, SHARE_WORTH_FREEING);
        match self.attempt(engine, case, threads, warnings) {
            Err(error) if is_crowded && error.stop() == Some(Stop::Memory) => {
                engine.forget();
                self.attempt(engine, case, threads, warnings)
            }
            result => result,
        }
    }

    /// Runs a case and records it in the ledger, unless the case is another shard's or the ledger
    /// already has it. `is_alone` says that no other case runs at the same time.
    fn finish(
        &self,
        engine: &mut Engine,
        case: &Case,
        threads: usize,
        is_alone: bool,
    ) -> Result<Finished> {
        if !self.plan.owns(case.number) {
            return Ok(Finished { entry: Entry::Elsewhere, warnings: Vec::new() });
        }
        engine.begin_case();
        if let Some(mut known) = self.recall(case.number) {
            if let Entry::Known(result) = &mut known.entry {
                *result = Solver { engine, program: self.program }.shown(result, self.shown_as)?;
            }
            return Ok(known);
        }
        let budget = engine.budget.clone();
        let timeout = self.plan.case_timeout;
        let mut warnings = Vec::new();
        let run = if is_alone { Self::alone } else { Self::attempt };
        let result =
            budget.timed(timeout, || run(self, engine, &case.values, threads, &mut warnings));
        let stop = result.as_ref().err().and_then(Stoppable::stop);
        let entry = match stop.filter(|_| timeout.is_some()) {
            // If the whole question has no time left, the case's own limit is not to blame.
            Some(Stop::Time) if budget.has_time_left() => Entry::Unknown,
            // A case is to blame for running out of memory only if it ran alone. Otherwise the
            // error goes to `CaseRunner::flush`, which runs the case again by itself.
            Some(Stop::Memory) if is_alone => {
                engine.forget();
                Entry::Unknown
            }
            _ => Entry::Known(result?),
        };
        let finished = Finished { entry, warnings };
        if let Some(ledger) = self.ledger {
            let row = case.row.as_ref().map(|(labels, count)| (&labels[..], *count));
            ledger.record(case.number, row, &finished)?;
        }
        Ok(finished)
    }
}

/// Decides where each case of one statement runs: at once on the session's engine, or later in a
/// batch on several threads.
pub(super) struct CaseRunner<'a> {
    task: Task<'a>,
    /// The number of cases so far.
    offered: usize,
    /// The ticks spent on cases on the session's engine. A case that shares its positions with an
    /// earlier one is not counted, since other engines would not speed it up.
    ticks: u64,
    /// How many of the latest cases have all been cheap.
    cheap_in_a_row: usize,
    /// The engines of the other threads. There are none until the cases are shared out.
    other_engines: Vec<Engine>,
    /// The batch of cases that have not been run yet.
    waiting: Vec<Case>,
}

impl<'a> CaseRunner<'a> {
    pub fn new(task: Task<'a>) -> Self {
        Self {
            task,
            offered: 0,
            ticks: 0,
            cheap_in_a_row: 0,
            other_engines: Vec::new(),
            waiting: Vec::new(),
        }
    }

    /// Runs a case, now or with later ones, and returns whether to go on. After the last case, the
    /// caller must [flush](Self::flush).
    pub fn offer(&mut self, engine: &mut Engine, case: Case, sink: &mut Sink<'_>) -> Result<bool> {
        self.offered += 1;
        let before = engine.budget.spent();
        if self.other_engines.is_empty()
            && let Some(result) = self.run_here(engine, &case).transpose()
        {
            let is_cheap = engine.budget.spent() - before < TICKS_WORTH_HANDING_OVER;
            self.cheap_in_a_row = if is_cheap { self.cheap_in_a_row + 1 } else { 0 };
            debug_assert!(self.waiting.is_empty(), "results must reach the sink in order");
            return sink(&case, result);
        }
        self.waiting.push(case);
        if self.waiting.len() < LARGEST_BATCH { Ok(true) } else { self.flush(engine, sink) }
    }

    /// If the cases have been cheap, runs as many of the next ones as fit in a streak, and adds
    /// their results to `results`. Returns their warnings.
    ///
    /// A case that fails or is cut short is left to be [offered](Self::offer). So is every case if
    /// they must be timed, recorded or shared out one by one.
    pub fn run_streak<'c>(
        &mut self,
        engine: &mut Engine,
        mut cases: impl Iterator<Item = &'c [Value]>,
        results: &mut Vec<Entry>,
    ) -> Vec<Warning> {
        let Task { program, body, plan, ledger, shown_as } = self.task;
        let is_plain = ledger.is_none() && plan.case_timeout.is_none() && plan.shard.is_none();
        let is_cheap = self.cheap_in_a_row >= CHEAP_CASES_BEFORE_A_STREAK;
        if !is_plain || !is_cheap || !self.other_engines.is_empty() {
            return Vec::new();
        }
        let budget = engine.budget.clone();
        engine.threads = 1;
        let shared = SharedSolver::from(Solver { engine, program });
        let mut machine = Machine::new(program, &budget, Some(&shared));
        let run = |case: &[Value]| -> Result<()> {
            shared.solver.borrow_mut().engine.begin_case();
            let result = machine.call(body, case.iter().cloned())?;
            results.push(Entry::Known(shared.solver.borrow_mut().shown(&result, shown_as)?));
            self.offered += 1;
            Ok(())
        };
        if budget.within(TICKS_OF_A_STREAK, || cases.try_for_each(run)).is_err() {
            self.cheap_in_a_row = 0;
        }
        shared.take_warnings()
    }

    /// Runs a case on the session's engine, and makes the other engines if the cases prove costly.
    /// Returns `None` if this case takes long, and is left for the threads.
    fn run_here(&mut self, engine: &mut Engine, case: &Case) -> Result<Option<Finished>> {
        let task = self.task;
        if task.plan.threads == 1 || !task.plan.owns(case.number) {
            return task.finish(engine, case, 1, true).map(Some);
        }
        let budget = engine.budget.clone();
        let before = budget.spent();
        let quick = budget.within(TICKS_WORTH_A_THREAD, || task.finish(engine, case, 1, true))?;
        if engine.cases_overlap() {
            // This case shares its positions with an earlier one, so a second engine would repeat
            // this one's work. A slow case stays here, and its solver gets all the threads.
            return match quick {
                None => task.finish(engine, case, task.plan.threads, true).map(Some),
                finished => Ok(finished),
            };
        }
        self.ticks += budget.spent() - before;
        let is_costly =
            self.ticks > TICKS_WORTH_A_THREAD.max(TICKS_WORTH_HANDING_OVER * self.offered as u64);
        if quick.is_none() || is_costly {
            self.other_engines = (1..task.plan.threads).map(|_| engine.fork()).collect();
        }
        Ok(quick)
    }

    /// Runs the cases that wait, and returns whether to go on.
    pub fn flush(&mut self, engine: &mut Engine, sink: &mut Sink<'_>) -> Result<bool> {
        let waiting = std::mem::take(&mut self.waiting);
        let task = self.task;
        let mut done = 0;
        let mut goes_on = Ok(true);
        if waiting.len() > 1 {
            let run =
                |engine: &mut Engine, index: usize| task.finish(engine, &waiting[index], 1, false);
            let engines = std::iter::once(&mut *engine).chain(&mut self.other_engines).collect();
            in_order(engines, waiting.len(), &run, |index, result| {
                if result.as_ref().is_err_and(|error| error.stop() == Some(Stop::Memory)) {
                    return false;
                }
                done = index + 1;
                goes_on = sink(&waiting[index], result);
                matches!(goes_on, Ok(true))
            });
            if done < waiting.len() {
                // The batch ended early. If memory ran out, the cases may still fit one at a time,
                // so the rest of the statement runs on one thread.
                self.other_engines.clear();
                self.task.plan.threads = 1;
            }
        }
        for case in &waiting[done..] {
            if !matches!(goes_on, Ok(true)) {
                break;
            }
            goes_on = sink(case, task.finish(engine, case, self.task.plan.threads, true));
        }
        goes_on
    }
}
