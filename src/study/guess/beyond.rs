//! Solves cases just outside the ranges of a `guess`, on which its rule is tested before it is
//! offered. Many rules fit small cases and fail soon after.

use crate::base::budget::Stoppable;
use crate::base::error::Result;
use crate::engine::Engine;
use crate::language::eval::{Function, Machine};
use crate::language::ir::{Clause, Expr, Kind, Op};
use crate::language::value::{Type, Value};
use crate::study::cases::Task;
use crate::study::questions::{SharedSolver, Solver};
use crate::study::split_query::SplitQuery;
use rustc_hash::FxHashSet;

/// The allowance for listing the further cases.
const TICKS_TO_LIST: u64 = 1_000_000;
/// The allowance for solving them. The smallest are solved first.
const TICKS_TO_SOLVE: u64 = 3_000_000;
/// The most further cases that are solved.
const MOST_CASES: usize = 2_000;

/// A case that is not in the table of a `guess`.
#[derive(Clone)]
pub struct OutsideCase {
    /// The values of its int variables, which label its row in a table.
    pub labels: Vec<Value>,
    pub result: Value,
    /// Whether the user's query includes the case, because it lies further along an open range.
    pub is_asked: bool,
}

/// The result of work that the user did not ask for, or `None` if that work failed. Only an
/// interruption or the time limit, which stop the whole question, remain errors.
pub(super) fn if_it_succeeds<T>(result: Result<T>) -> Result<Option<T>> {
    use crate::base::budget::Stop::{Interrupted, Time};
    match result {
        Err(error) if matches!(error.stop(), Some(Interrupted | Time)) => Err(error),
        other => Ok(other.ok()),
    }
}

/// Solves as many cases beyond the table as the allowances permit.
///
/// `labels` gives the int variables of a case, and `known` has those of the table's cases.
/// `is_one_heap` says that the one variable is the size of a heap. Such cases are cheap, so many
/// more are tried. `engine` must be a new one, so that the answer does not depend on earlier
/// questions.
pub(super) fn cases_beyond(
    split: &SplitQuery<'_>,
    task: Task<'_>,
    labels: &Function,
    known: &FxHashSet<&[Value]>,
    is_one_heap: bool,
    mut engine: Engine,
) -> Result<Vec<OutsideCase>> {
    let program = task.program;
    let budget = engine.budget.clone();
    let mut cases = Vec::new();
    let solver = SharedSolver::from(Solver { engine: &mut engine, program });
    let machine = || Machine::new(program, &budget, Some(&solver));
    if_it_succeeds(budget.within(TICKS_TO_LIST, || {
        let constant = |end: &Expr| {
            if !end.free_locals().is_empty() {
                return Ok(None);
            }
            let function = Function::new(&[], end, program, &budget);
            Ok(Some(machine().call(&function, [])?.int()))
        };
        let clauses = widened(split.clauses, is_one_heap, constant)?;
        let is_asked = split.query.is_within_bounds();
        let is_asked = Function::new(&split.variables, &is_asked, program, &budget);
        SplitQuery::with_clauses(split.query, &clauses).each_case(&mut machine(), &mut |case| {
            let ints = machine().call(labels, case.iter().cloned())?.items().to_vec();
            if !known.contains(&ints[..]) {
                let is_asked = machine().call(&is_asked, case.iter().cloned())?.truth();
                cases.push((ints, case.to_vec(), is_asked));
            }
            Ok(true)
        })
    }))?;
    drop(solver);

    cases.sort_by_cached_key(|(ints, ..)| {
        ints.iter().map(|int| i128::from(int.int())).sum::<i128>()
    });
    let mut found = Vec::new();
    if_it_succeeds(budget.within(TICKS_TO_SOLVE, || {
        cases.into_iter().take(MOST_CASES).try_for_each(|(labels, case, is_asked)| {
            let result = task.alone(&mut engine, &case, 1, &mut Vec::new())?;
            found.push(OutsideCase { labels, result, is_asked });
            Ok(())
        })
    }))?;
    Ok(found)
}

/// The clauses, with a larger end for each range whose end is a constant. The more loops there are,
/// the less each is widened. A range with a single value is left alone. `constant` evaluates an
/// end, if it depends on no variable.
fn widened(
    clauses: &[Clause],
    is_one_heap: bool,
    constant: impl Fn(&Expr) -> Result<Option<i64>>,
) -> Result<Vec<Clause>> {
    let loops = clauses.iter().filter(|clause| matches!(clause, Clause::For(..))).count();
    let mut clauses = clauses.to_vec();
    for clause in &mut clauses {
        if let Clause::For(_, Expr { kind: Kind::Apply(Op::Range, ends), .. }) = clause
            && let Some(last) = constant(&ends[1])?
        {
            let length = last.saturating_sub(constant(&ends[0])?.unwrap_or(0));
            let more = match loops {
                _ if length <= 0 => 0,
                _ if is_one_heap => MOST_CASES as i64,
                1 => length.saturating_mul(2).min(MOST_CASES as i64),
                2 => length.min(24),
                _ => 2,
            };
            ends[1] = Expr::constant(last.saturating_add(more), Type::Int, &ends[1].span);
        }
    }
    Ok(clauses)
}
