//! The cases of a `table` arranged in rows of cells, before any format sets them.
//!
//! There are three arrangements, and each format chooses among them by what fits its page.
//!
//! - A *grid* has one variable down the side and a second along the top.
//! - A *strip* has the values of one variable in a row, and the results in a row under them.
//! - A *list* has one case in each row, and suits any table.

use super::meter;
use crate::engine::game::Term;
use crate::language::value::{Mark, Piece, Value};
use crate::study::{Entry, ResultTable};
use crate::theory::Dyadic;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// A value as it stands in a cell, or alone. Text has no quotes there.
pub fn piece_of(value: &Value) -> Piece {
    match value {
        Value::Text(text) => Piece::Code(meter::written(text)),
        Value::Bool(truth) => Piece::Mark(Mark::Truth(*truth)),
        Value::Player(winner) => Piece::Mark(Mark::Winner(*winner)),
        Value::Outcome(outcome) => Piece::Mark(Mark::Outcome(*outcome)),
        // The text of an int is too short to need the meter. The least one is written as a difference.
        Value::Int(i64::MIN) => Piece::Number(Dyadic::integer(i64::MIN), meter::written(value)),
        Value::Int(n) => Piece::Number(Dyadic::integer(*n), n.to_string()),
        Value::Number(number) => Piece::Number(number.clone(), meter::written(value)),
        Value::Game(game) => piece_of_game(&game.0),
        _ => Piece::Maths(meter::written(value)),
    }
}

/// A game as a cell. A game that is a number is marked as a number, so that it can be plotted.
pub fn piece_of_game(game: &Term) -> Piece {
    match game.as_nus().filter(|nus| nus.is_number()) {
        Some(nus) => Piece::Number(nus.number.clone(), meter::written(game)),
        None => Piece::Maths(meter::written(game)),
    }
}

/// A result as a cell. The cell is blank if the case has not been run, or if it is left to another
/// *shard*, which is another process of the same run.
pub fn piece_of_entry(entry: Option<&Entry>) -> Piece {
    match entry {
        Some(Entry::Known(value)) => piece_of(value),
        Some(Entry::Unknown) => Piece::Mark(Mark::Unknown),
        Some(Entry::Elsewhere) | None => Piece::prose(""),
    }
}

/// Source text with each run of spaces and line ends replaced by one space.
pub fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The expression that is tabulated, on one line.
pub fn title(table: &ResultTable) -> String {
    single_spaced(&table.expression)
}

/// The cases of two variables as a grid, with the first down the side and the second along the top.
#[derive(Clone, Debug)]
pub struct GridLayout {
    /// The value of the second variable in each column.
    columns: Vec<Value>,
    /// The numbers of the cases in each row.
    pub rows: Vec<Range<usize>>,
    /// The column of each case.
    column_of: Vec<usize>,
}

impl GridLayout {
    /// Returns `None` unless the table has two variables and one expression. It also does so if the
    /// grid would be mostly empty, or if two cases would fall in one cell.
    pub fn of(table: &ResultTable) -> Option<Self> {
        if table.variables.len() != 2 || table.cases.is_empty() || !table.columns().is_empty() {
            return None;
        }
        let mut rows: Vec<Range<usize>> = Vec::new();
        for (index, case) in table.cases.iter().enumerate() {
            match rows.last_mut() {
                Some(row) if table.cases[row.start][0] == case[0] => row.end += 1,
                _ => rows.push(index..index + 1),
            }
        }
        let mut columns = Vec::new();
        let mut numbers = FxHashMap::default();
        for case in table.cases.iter() {
            if numbers.insert(&case[1], 0).is_none() {
                columns.push(&case[1]);
            }
        }
        // If the first row has every column, its order is kept. Otherwise the order of first
        // appearance is arbitrary, so the columns are sorted.
        if columns.len() > rows[0].len() {
            columns.sort();
        }
        numbers.extend(columns.iter().copied().zip(0..));
        let column_of = table.cases.iter().map(|case| numbers[&case[1]]).collect();
        let grid = Self { columns: columns.into_iter().cloned().collect(), rows, column_of };
        let is_dense = grid.rows.len() * grid.columns.len() <= 4 * table.cases.len() + 100;
        let keeps_cases = |row| grid.cases(row).iter().flatten().count() == grid.rows[row].len();
        (is_dense && (0..grid.rows.len()).all(keeps_cases)).then_some(grid)
    }

    /// The number of the case in each column of a row, where the column has one.
    pub fn cases(&self, row: usize) -> Vec<Option<usize>> {
        let mut cases = vec![None; self.columns.len()];
        for case in self.rows[row].clone() {
            cases[self.column_of[case]] = Some(case);
        }
        cases
    }

    /// The number of rows in which some case has been run.
    pub fn rows_begun(&self, table: &ResultTable) -> usize {
        self.rows.partition_point(|row| row.start < table.results.len())
    }

    /// The names of the two variables in the corner, and then the label of each column.
    pub fn heading(&self, table: &ResultTable) -> Vec<Piece> {
        let corner = Piece::Code(table.variables.join(" \\ "));
        std::iter::once(corner).chain(self.columns.iter().map(piece_of)).collect()
    }

    /// The label of a row, and then its results.
    pub fn row(&self, table: &ResultTable, row: usize) -> Vec<Piece> {
        let result = |case: Option<usize>| piece_of_entry(case.and_then(|n| table.results.get(n)));
        let label = piece_of(&table.cases[self.rows[row].start][0]);
        std::iter::once(label).chain(self.cases(row).into_iter().map(result)).collect()
    }

    /// The heading, and then some rows.
    pub fn with_heading(&self, table: &ResultTable, rows: Range<usize>) -> Vec<Vec<Piece>> {
        let rows = rows.take_while(meter::goes_on).map(|row| self.row(table, row));
        std::iter::once(self.heading(table)).chain(rows).collect()
    }
}

/// The heading of a list: the table's variables, and then its expressions.
pub fn list_heading(table: &ResultTable) -> Vec<Piece> {
    let mut expressions = table.columns();
    if expressions.is_empty() {
        expressions.push(title(table));
    }
    table.variables.iter().chain(&expressions).map(Piece::code).collect()
}

/// Some cases as the rows of a list, after the heading if they are the first cases.
pub fn list(table: &ResultTable, cases: Range<usize>) -> impl Iterator<Item = Vec<Piece>> {
    let heading = (cases.start == 0).then(|| list_heading(table));
    let columns = table.columns().len();
    let rows = cases.take_while(meter::goes_on).map(move |case| {
        // The results of several expressions are one tuple. A tuple of two ints is stored as
        // `Value::Cell`, like the cell of a board.
        let result = |column: usize| match &table.results[case] {
            Entry::Known(pair @ Value::Cell(_)) if columns == 2 => piece_of(&pair.part(column)),
            Entry::Known(Value::Tuple(parts)) if columns == parts.len() => piece_of(&parts[column]),
            entry => piece_of_entry(Some(entry)),
        };
        table.cases[case].iter().map(piece_of).chain((0..columns.max(1)).map(result)).collect()
    });
    heading.into_iter().chain(rows)
}

/// Whether a table has the one variable and the one expression that a strip needs.
pub fn can_be_strip(table: &ResultTable) -> bool {
    table.variables.len() == 1 && table.columns().is_empty()
}

/// Some cases as the two rows of a strip. Each row starts with its name.
pub fn strip(table: &ResultTable, cases: Range<usize>) -> [Vec<Piece>; 2] {
    let labels = cases.clone().map(|case| piece_of(&table.cases[case][0]));
    let results = cases.map(|case| piece_of_entry(table.results.get(case)));
    [
        std::iter::once(Piece::Code(table.variables[0].clone())).chain(labels).collect(),
        std::iter::once(Piece::Code(title(table))).chain(results).collect(),
    ]
}
