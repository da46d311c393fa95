//! The entry point of `guess`. It connects the search for a rule, which sees only a table, with the
//! user's query, which gives the values of the variables in each case, and further cases to test a
//! rule on.

use super::beyond::{OutsideCase, cases_beyond};
use super::heaps::HeapFacts;
use super::selection::best_guess;
use super::vocabulary::Vocabulary;
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::engine::Engine;
use crate::language::eval::{Function, Machine};
use crate::language::ir::{Clause, Op, Query};
use crate::language::value::{Guess, Value};
use crate::study::answer::{Entry, ResultTable};
use crate::study::cases::Task;
use crate::study::split_query::SplitQuery;

/// The cases of a `guess`, with their results.
pub(in crate::study) struct Tabulated {
    /// The size that the open ranges, such as `n in 1..`, were cut to. It is unused if there are
    /// none.
    pub size: i64,
    pub table: ResultTable,
}

/// One `guess` statement, prepared for fitting rules to its tables.
pub(in crate::study) struct Guesser<'a> {
    pub query: &'a Query,
    pub task: Task<'a>,
    /// The names of the variables that are ints.
    names: Vec<String>,
    /// The function that lists the values of those variables in a case.
    integers: Function,
    /// Whether a `let` binds one of those names again, to another value.
    is_renamed: bool,
}

impl<'a> Guesser<'a> {
    pub fn new(query: &'a Query, task: Task<'a>, budget: &Budget) -> Self {
        let split = SplitQuery::new(query);
        let (names, integers) = split.integer_variables();
        let is_renamed = integers.as_applied().is_none();
        let integers = Function::new(&split.variables, &integers, task.program, budget);
        Self { query, task, names, integers, is_renamed }
    }

    pub fn empty_table(&self) -> ResultTable {
        ResultTable { variables: self.names.clone(), ..ResultTable::default() }
    }

    /// The values of the int variables in a case.
    pub fn labels(&self, case: &[Value], machine: &mut Machine<'_>) -> Result<Vec<Value>> {
        Ok(machine.call(&self.integers, case.iter().cloned())?.items().to_vec())
    }

    /// The guess from a table, and what is known of its heaps. `others` are further cases, already
    /// solved, that the rule is tested on. Any more solving is done on new, empty engines, so that
    /// the guess does not depend on earlier questions.
    pub fn fit(
        &self,
        Tabulated { size, table }: &Tabulated,
        others: &[OutsideCase],
        engine: &Engine,
    ) -> Result<(Guess, HeapFacts)> {
        let clauses = self.query.clauses_cut_to(*size, true);
        let split = SplitQuery::with_clauses(self.query, &clauses);
        let heaps = self.heap_facts(&split, table, engine)?;
        let vocabulary = Vocabulary::of(self.query, &self.query.cuts(*size, true));
        let look_beyond = || {
            let known =
                table.cases.iter().chain(others.iter().map(|case| &case.labels[..])).collect();
            let engine = engine.fork();
            let further =
                cases_beyond(&split, self.task, &self.integers, &known, heaps.is_one_heap, engine)?;
            Ok([others, &further].concat())
        };
        let guess = best_guess(table, &vocabulary, &heaps, look_beyond, &engine.budget)?;
        Ok((guess, heaps))
    }

    /// What is known of the heaps, if the query has one variable and that runs over a range.
    fn heap_facts(
        &self,
        split: &SplitQuery<'_>,
        table: &ResultTable,
        engine: &Engine,
    ) -> Result<HeapFacts> {
        let ends = [table.cases.iter().next(), table.cases.iter().next_back()];
        match (split.clauses, &split.variables[..], ends, table.results.last()) {
            (
                [Clause::For(_, heaps), ..],
                [heap],
                [Some([first]), Some([last])],
                Some(Entry::Known(_)),
            ) if matches!(heaps.as_applied(), Some((Op::Range, _))) && !self.is_renamed => {
                let heaps = first.int()..=last.int();
                HeapFacts::find(self.task, &split.body, heap, heaps, engine.fork())
            }
            _ => Ok(HeapFacts::default()),
        }
    }
}
