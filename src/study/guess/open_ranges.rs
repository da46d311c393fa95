//! `guess` with open ranges, such as `n in 1..`, where it must choose for itself how large a table
//! to make.
//!
//! No one size suits every question. A long period needs many cases, a hard game allows few, and
//! large cases can overflow, or have results that no longer fit in an integer code (see
//! `encoding`). So the table grows only while an allowance of ticks lasts (see `base::budget`). If
//! the usual size gives no rule, larger sizes are tried, and then smaller ones.

use super::beyond::OutsideCase;
use super::guesser::{Guesser, Tabulated};
use super::heaps::HeapFacts;
use crate::base::error::Result;
use crate::base::warning::Warning;
use crate::engine::Engine;
use crate::language::eval::Machine;
use crate::language::value::{Guess, Value};
use crate::study::answer::{Entry, ResultTable};
use crate::study::proofs::{Prover, unless_too_large};
use crate::study::questions::{SharedSolver, Solver};
use crate::study::split_query::SplitQuery;
use rustc_hash::{FxHashMap, FxHashSet};

/// How many values of each open range are tabulated at first: for one open range, for two, and so
/// on. The last size serves for any more.
const USUAL_SIZES: [i64; 5] = [200, 24, 8, 4, 2];

/// The allowance for the first table.
const TICKS_FOR_FIRST_CASES: u64 = 5_000_000;
/// The allowance for all the cases that are added if the first table gives no rule.
const TICKS_FOR_MORE_CASES: u64 = 40_000_000;

/// The allowance for listing a smaller table, whose results are known already.
const TICKS_TO_RELIST: u64 = 1_000_000;
/// The allowance for each fit after the first.
const TICKS_TO_REFIT: u64 = 20_000_000;

/// A table stops growing once it has this many cases.
const ENOUGH_CASES: usize = 12_000;

/// The search for a size of table that gives a rule.
pub(in crate::study) struct Survey<'a> {
    guesser: &'a Guesser<'a>,
    /// A new engine, so that how far the allowances reach does not depend on earlier questions.
    engine: Engine,
    /// The result of each case that has been solved, by the values of its variables.
    results: FxHashMap<Vec<Value>, Value>,
    warnings: &'a mut Vec<Warning>,
}

impl<'a> Survey<'a> {
    pub fn new(guesser: &'a Guesser<'a>, engine: Engine, warnings: &'a mut Vec<Warning>) -> Self {
        Self { guesser, engine, results: FxHashMap::default(), warnings }
    }

    /// The best guess from any size of table.
    pub fn guess(mut self) -> Result<Guess> {
        let Guesser { query, task, .. } = *self.guesser;
        let open = query.open_ranges();
        let usual = USUAL_SIZES[open.min(USUAL_SIZES.len()) - 1];
        let mut largest = Tabulated { size: -1, table: self.guesser.empty_table() };
        let mut ticks = TICKS_FOR_FIRST_CASES;
        self.grow(&mut largest, usual, &mut ticks)?;
        if largest.table.cases.is_empty() {
            Prover { program: task.program, query }.refuse_if_empty(&self.engine)?;
        }
        let (mut best, mut heaps) = self.guesser.fit(&largest, &[], &self.engine)?;

        ticks = TICKS_FOR_MORE_CASES;
        let mut can_grow = true;
        while can_grow && wants_more_cases(&best, &heaps) {
            let size = largest.size;
            let wanted = if size < usual { usual } else { size * if open == 1 { 4 } else { 2 } };
            can_grow = self.grow(&mut largest, wanted, &mut ticks)?;
            let refitted = if largest.size > size { self.refit(&largest, &[])? } else { None };
            if let Some(larger) = refitted.filter(|larger| says_more(&larger.0, &best)) {
                (best, heaps) = larger;
            }
        }

        let mut smaller = largest.size.min(usual) / 2;
        while best.rule.is_none()
            && smaller > 0
            && let Some(fewer) = self.tabulate(smaller, TICKS_TO_RELIST)?
        {
            let refitted = self.refit(&fewer, &rest_of(&largest.table, &fewer.table))?;
            best = refitted.map(|fit| fit.0).filter(|guess| guess.rule.is_some()).unwrap_or(best);
            smaller /= 2;
        }
        Ok(best)
    }

    /// Enlarges a table towards the `wanted` size, and takes the cost from `ticks`. It grows by
    /// small steps, so that little is lost when the ticks run out. Returns whether it reached that
    /// size.
    fn grow(&mut self, largest: &mut Tabulated, wanted: i64, ticks: &mut u64) -> Result<bool> {
        while largest.size < wanted {
            let size = wanted.min(largest.size + 1 + largest.size / 16);
            // However many cases there are, a rule needs a few values of each variable.
            if largest.table.cases.len() >= ENOUGH_CASES
                && largest.size >= Guess::FEWEST_CASES as i64
            {
                return Ok(false);
            }
            let before = self.engine.budget.spent();
            let Some(wider) = self.tabulate(size, *ticks)? else { return Ok(false) };
            *ticks = ticks.saturating_sub(self.engine.budget.spent() - before);
            *largest = wider;
        }
        Ok(true)
    }

    /// The table with the open ranges cut to a size. `None` if it needs more than `ticks`, or if
    /// some case is too large.
    fn tabulate(&mut self, size: i64, ticks: u64) -> Result<Option<Tabulated>> {
        let Guesser { query, task, .. } = *self.guesser;
        let budget = self.engine.budget.clone();
        let clauses = query.clauses_cut_to(size, true);
        let split = SplitQuery::with_clauses(query, &clauses);
        let mut table = self.guesser.empty_table();
        let solver = SharedSolver::from(Solver { engine: &mut self.engine, program: task.program });
        let machine = || Machine::new(task.program, &budget, Some(&solver));
        let mut add = |case: &[Value]| {
            table.cases.push(&self.guesser.labels(case, &mut machine())?, &budget)?;
            let result = if let Some(known) = self.results.get(case) {
                known.clone()
            } else {
                let mut warnings = Vec::new();
                let result = task.alone(solver.solver.borrow_mut().engine, case, 1, &mut warnings);
                warnings.into_iter().for_each(|warning| warning.add_to(self.warnings));
                result.map_err(|error| split.in_case(case, error))?
            };
            table.results.push(Entry::Known(result.clone()));
            self.results.insert(case.to_vec(), result);
            Ok(true)
        };
        let listed = budget.within(ticks, || split.each_case(&mut machine(), &mut add));
        Ok(unless_too_large(listed)?.flatten().map(|_| Tabulated { size, table }))
    }

    /// Fits a rule to another table. `None` if that takes too long.
    fn refit(
        &self,
        cases: &Tabulated,
        others: &[OutsideCase],
    ) -> Result<Option<(Guess, HeapFacts)>> {
        let fit = || self.guesser.fit(cases, others, &self.engine);
        self.engine.budget.within(TICKS_TO_REFIT, fit)
    }
}

/// Whether there is no rule yet, or a period that a theorem might prove from more heaps.
fn wants_more_cases(guess: &Guess, heaps: &HeapFacts) -> bool {
    guess.rule.as_ref().is_none_or(|rule| {
        heaps.has_a_theorem
            && rule.proof.is_none()
            && matches!(rule.period, Some((_, Value::Int(0))))
    })
}

/// Whether the guess from a larger table should replace the earlier guess. It should not if it only
/// repeats the same unproved rule.
fn says_more(larger: &Guess, earlier: &Guess) -> bool {
    let rules = larger.rule.as_ref().zip(earlier.rule.as_ref());
    rules.is_none_or(|(larger, earlier)| larger.proof.is_some() || larger.claim != earlier.claim)
}

/// The cases of a table that a smaller table lacks. A rule from the smaller table must hold in them
/// too.
fn rest_of(whole: &ResultTable, part: &ResultTable) -> Vec<OutsideCase> {
    let known: FxHashSet<_> = part.cases.iter().collect();
    let rest = whole.cases.iter().zip(&whole.results).filter(|case| !known.contains(case.0));
    let outside = |(labels, entry): (&[Value], &Entry)| match entry {
        Entry::Known(result) => {
            Some(OutsideCase { labels: labels.to_vec(), result: result.clone(), is_asked: true })
        }
        _ => None,
    };
    rest.filter_map(outside).collect()
}
