//! Tries the cases of a claim on the solver: a sample of the smallest, or all the cases of a finite
//! claim.
//!
//! Each trial runs on a fresh engine that believes no `assume` line, and is limited by ticks. So
//! its result depends neither on earlier questions nor on the speed of the machine.

use super::reachable::{GameRecorder, TICKS_TO_WALK};
use crate::base::budget::{Stop, Stoppable};
use crate::base::error::{Error, Result};
use crate::engine::Engine;
use crate::engine::game::Theorem;
use crate::language::eval::{Function, Machine, Program};
use crate::language::ir::{Clause, Query};
use crate::language::syntax::flattened;
use crate::language::value::Value;
use crate::study::answer::Checked;
use crate::study::questions::{SharedSolver, Solver};
use crate::study::split_query::SplitQuery;
use std::sync::Arc;

/// How many ints of each long range are in a sample. A range is *long* if it is open, or too long
/// to check whole. The row is the number of long ranges, and the last row serves for any more. The
/// first column is for the sample before a proof is tried, and the others for the two wider samples
/// that are taken if there is no proof.
const SAMPLE_SIZES: [[i64; 3]; 6] =
    [[24, 100, 300], [24, 100, 300], [6, 20, 60], [3, 6, 10], [1, 2, 4], [1, 1, 2]];

/// The allowance for each of those three samples.
const TICKS_TO_SAMPLE: [u64; 3] = [100_000, 1_000_000, 4_000_000];

/// Every case of a finite claim is tried only if the cases can be listed within this many ticks.
const TICKS_TO_LIST: u64 = 20_000_000;

/// What came of trying some cases in order.
#[derive(Default)]
pub struct TrialResult {
    /// The cases that held, as they are reported.
    pub checked: Checked,
    /// The case in which the claim is false. The trial ended there.
    pub failure: Option<Vec<Value>>,
    /// Whether the claim held in every case that it has.
    pub is_exhaustive: bool,
    /// Whether every move that play can reach was made, with no failure in the rules (see
    /// `reachable`). It means nothing unless the trial is exhaustive.
    pub has_walked_all: bool,
}

impl TrialResult {
    pub fn has_found_a_case(&self) -> bool {
        self.checked.passed > 0 || self.failure.is_some()
    }

    /// Whether it shows the claim to be true, or to be false.
    pub fn is_conclusive(&self) -> bool {
        self.is_exhaustive || self.failure.is_some()
    }
}

/// Runs the trials of one claim.
#[derive(Clone, Copy)]
pub struct CaseTrials<'a> {
    pub program: &'a Arc<Program>,
    pub query: &'a Query,
    pub engine: &'a Engine,
}

/// Turns an overflow, or a limit on size or memory, into `None`. Such an error says nothing against
/// a claim.
pub(in crate::study) fn unless_too_large<T>(result: Result<T>) -> Result<Option<T>> {
    let is_too_large = |error: &Error| {
        error.0.is_overflow || matches!(error.stop(), Some(Stop::TooLarge(_) | Stop::Memory))
    };
    match result {
        Err(error) if is_too_large(&error) => Ok(None),
        result => result.map(Some),
    }
}

impl CaseTrials<'_> {
    /// Does some work on a new engine that knows only these theorems. `None` if the work takes more
    /// than about `ticks`, or is too large.
    pub fn on_fresh_engine<T>(
        self,
        theorems: Vec<Arc<dyn Theorem>>,
        ticks: u64,
        work: impl FnOnce(&SharedSolver<'_>, &mut Machine<'_>) -> Result<T>,
    ) -> Result<Option<T>> {
        let mut engine = self.engine.independent(theorems);
        let solver = SharedSolver::from(Solver { engine: &mut engine, program: self.program });
        let budget = &self.engine.budget;
        let mut machine = Machine::new(self.program, budget, Some(&solver));
        Ok(unless_too_large(budget.within(ticks, || work(&solver, &mut machine)))?.flatten())
    }

    fn sample_sizes(self) -> [i64; 3] {
        SAMPLE_SIZES[self.query.long_ranges().min(SAMPLE_SIZES.len() - 1)]
    }

    /// Tries the smallest cases, with a small allowance.
    pub fn first_sample(self) -> Result<TrialResult> {
        self.sample(self.sample_sizes()[0], TICKS_TO_SAMPLE[0])
    }

    /// Takes two further samples, with more ticks, and returns the most informative of the three.
    /// That is the widest that has a failure, since `check` would give that one; or else the one in
    /// which the most cases held.
    pub fn widest_sample(self, first: TrialResult) -> Result<TrialResult> {
        let sizes = self.sample_sizes();
        let has_ended = |trial: &TrialResult| trial.checked.is_whole || trial.failure.is_some();
        let mut level = usize::from(has_ended(&first));
        let mut best = first;
        for ticks in &TICKS_TO_SAMPLE[1..] {
            let wider = self.sample(sizes[level], *ticks)?;
            // The next size is taken only after a sample that came to its end. One that was cut
            // short is taken again, with more ticks.
            level += usize::from(has_ended(&wider));
            let has_more = wider.checked.passed > best.checked.passed
                || wider.checked.passed == best.checked.passed && wider.checked.is_whole;
            if wider.failure.is_some() || best.failure.is_none() && has_more {
                best = wider;
            }
        }
        Ok(best)
    }

    /// Tries the cases in which each long range is cut to about `size` ints.
    fn sample(self, size: i64, ticks: u64) -> Result<TrialResult> {
        let cuts = self.query.cuts(size, false);
        let text = flattened(&self.query.clauses_with(&cuts));
        self.run(&self.query.clauses_cut_to(size, false), text, cuts.is_empty(), ticks)
    }

    /// Tries every case, with no limit on ticks, as a `check` would. The claim must have no case
    /// beyond `size` in any open range. `None` if the cases are too many to list.
    pub fn every_case(self, size: i64) -> Result<Option<TrialResult>> {
        let clauses = self.query.clauses_cut_to(size, true);
        let split = SplitQuery::with_clauses(self.query, &clauses);
        let listed = self.on_fresh_engine(Vec::new(), TICKS_TO_LIST, |_, machine| {
            split.each_case(machine, &mut |_| Ok(true))
        })?;
        let text = flattened(&self.query.clauses_with(&[]));
        listed.map(|_| self.run(&clauses, text, true, u64::MAX)).transpose()
    }

    /// Tries the cases of some clauses in order, until one fails. A case that is too large is
    /// skipped. `text` is how the clauses are shown, and `are_all` says whether they give all the
    /// cases of the claim.
    fn run(
        self,
        clauses: &[Clause],
        text: String,
        are_all: bool,
        ticks: u64,
    ) -> Result<TrialResult> {
        let budget = &self.engine.budget;
        let split = SplitQuery::with_clauses(self.query, clauses);
        let body = Function::new(&split.variables, &split.body, self.program, budget);
        let mut trial = TrialResult::default();
        let mut has_skipped = false;
        let walk = self.on_fresh_engine(Vec::new(), ticks, |solver, _| {
            let recorder = GameRecorder::new(solver, are_all);
            let machine = || Machine::new(self.program, budget, Some(&recorder));
            split.each_case(&mut machine(), &mut |case| {
                let result = machine().call(&body, case.iter().cloned());
                match unless_too_large(result).map_err(|error| split.in_case(case, error))? {
                    Some(holds) if holds.truth() => trial.checked.passed += 1,
                    Some(_) => trial.failure = Some(case.to_vec()),
                    None => has_skipped = true,
                }
                Ok(trial.failure.is_none())
            })?;
            Ok(recorder.into_walk())
        })?;
        trial.checked.clauses = text;
        if let Some(walk) = walk.filter(|_| !has_skipped && trial.failure.is_none()) {
            trial.checked.is_whole = true;
            trial.is_exhaustive = are_all;
            let walked = budget.within(TICKS_TO_WALK, || walk.finish(budget));
            trial.has_walked_all = unless_too_large(walked)?.flatten().is_some();
        }
        Ok(trial)
    }
}
