//! The results of a `table` as plain text, which can be written while the results still arrive.
//!
//! A line is *settled* once no later result can change it, and only then is it written. What is
//! settled depends only on the results and never on when they came. So a table reads the same on
//! any number of threads, and whether or not it was written in parts.
//!
//! A table is laid out as a grid, a strip or a list, which `sheet` describes.

use super::alignment::{GAP, line, width_of, widths_of};
use crate::language::value::{Piece, Value};
use crate::render::sheet::{self, GridLayout, piece_of, piece_of_entry, title};
use crate::render::{Style, meter};
use crate::study::{Entry, ResultTable};
use std::ops::Range;
use unicode_width::UnicodeWidthStr;

/// A grid with cells wider than this many columns is easier to read as a list.
const WIDEST_CELL: usize = 60;

/// If the first line of a strip has room for fewer cases than this, the table is a list instead.
const FEWEST_IN_A_STRIP: usize = 4;

/// A table in the middle of being written.
#[derive(Clone, Debug)]
pub struct TableWriter {
    layout: Layout,
    style: Style,
    /// How many cases have been written, or for a grid, how many rows.
    written: usize,
}

#[derive(Clone, Debug)]
enum Layout {
    /// The labels of one variable in a row and the results under them, wrapped to the page.
    Strip {
        /// How many cases have been given a place on a line.
        placed: usize,
        /// The width so far of the last line, which is not yet settled.
        width: usize,
    },
    Grid(GridLayout),
    /// One case on each line. It holds the width of each variable's column.
    List(Vec<usize>),
    /// One case on each line, with several results. No line is settled before the end, because any
    /// later result may widen a column.
    WideList,
}

impl Layout {
    fn list(table: &ResultTable) -> Self {
        let width = |(index, name): (usize, &String)| {
            let labels = table.cases.iter().map(|case| width_of_value(&case[index]));
            labels.fold(name.width(), usize::max)
        };
        Self::List(table.variables.iter().enumerate().map(width).collect())
    }
}

/// The width of a value as a cell. That of an int is found without writing it.
fn width_of_value(value: &Value) -> usize {
    match value {
        Value::Int(n @ 1..) => n.ilog10() as usize + 1,
        _ => width_of(&piece_of(value)),
    }
}

fn width_of_entry(entry: &Entry) -> usize {
    entry.known().map_or_else(|| width_of(&piece_of_entry(Some(entry))), width_of_value)
}

/// The greatest width that a result can have, if the type of the first result bounds it.
fn bounded_width(table: &ResultTable) -> Option<usize> {
    match table.results.first()?.known()? {
        Value::Outcome(_) => Some("L/D".len()),
        Value::Bool(_) | Value::Player(_) => Some("Right".len()),
        _ => None,
    }
}

/// Whether a result reads well in a row that wraps. Games and other long results do not.
fn suits_a_strip(entry: &Entry) -> bool {
    match entry.known() {
        None | Some(Value::Int(_) | Value::Number(_)) => true,
        Some(value) => piece_of(value).text().width() <= "Right".len(),
    }
}

impl TableWriter {
    pub fn new(table: &ResultTable, style: Style) -> Self {
        let layout = match GridLayout::of(table) {
            Some(grid) => Layout::Grid(grid),
            None if !table.columns().is_empty() => Layout::WideList,
            None if table.variables.len() == 1 => Layout::Strip { placed: 0, width: 0 },
            None => Layout::list(table),
        };
        Self { layout, style, written: 0 }
    }

    /// Every line that has not been written yet, for a table that will get no more results.
    pub fn all_remaining(&mut self, table: &ResultTable) -> String {
        self.settled(table) + &self.unsettled(table)
    }

    /// The lines that have been settled since the last call.
    pub fn settled(&mut self, table: &ResultTable) -> String {
        let start = self.written;
        let known = table.results.len();
        match &self.layout {
            Layout::Strip { .. } => self.settle_strips(table),
            Layout::WideList => String::new(),
            // Nothing is new. An empty list from case 0 would give the heading again.
            Layout::List(_) if known == start => String::new(),
            Layout::List(widths) => {
                self.written = known;
                self.list(table, widths, start..known)
            }
            // Unless the results have a bounded width, a later one may widen any column.
            Layout::Grid(_) if bounded_width(table).is_none() => String::new(),
            Layout::Grid(grid) => {
                self.written = grid.rows.partition_point(|row| row.end <= known);
                let rows = start..self.written;
                if rows.is_empty() { String::new() } else { self.grid(table, grid, rows) }
            }
        }
    }

    /// The lines that are not settled, as they would be if no more results came.
    pub fn unsettled(&self, table: &ResultTable) -> String {
        let start = self.written;
        let known = table.results.len();
        match &self.layout {
            _ if table.cases.is_empty() => line(&sheet::list_heading(table), &[], 0, self.style),
            Layout::WideList => {
                let rows: Vec<_> = sheet::list(table, 0..known).collect();
                let widths = widths_of(&rows);
                let labels = table.variables.len();
                meter::joined(rows.iter().map(|row| line(row, &widths, labels, self.style)))
            }
            Layout::Strip { .. } if start < known => self.strip(table, start..known),
            Layout::Strip { .. } | Layout::List(_) => String::new(),
            Layout::Grid(grid) => self.grid(table, grid, start..grid.rows_begun(table)),
        }
    }

    fn list(&self, table: &ResultTable, widths: &[usize], cases: Range<usize>) -> String {
        sheet::list(table, cases).map(|row| line(&row, widths, widths.len(), self.style)).collect()
    }

    /// Some rows of a grid, after the title and the heading if they are the first rows.
    fn grid(&self, table: &ResultTable, grid: &GridLayout, rows: Range<usize>) -> String {
        let is_first = rows.start == 0;
        let heading = grid.heading(table);
        let mut widths: Vec<usize> = heading.iter().map(width_of).collect();
        for row in rows.clone().take_while(meter::goes_on) {
            for (width, case) in widths[1..].iter_mut().zip(grid.cases(row)) {
                let entry = case.and_then(|case| table.results.get(case));
                *width = entry.map_or(0, width_of_entry).max(*width);
            }
        }
        // The labels of all the rows count, so that later rows will line up with these.
        let labels = grid.rows.iter().map(|row| piece_of(&table.cases[row.start][0]));
        widths[0] = labels.map(|label| label.text().width()).fold(widths[0], usize::max);
        if let Some(bound) = bounded_width(table) {
            widths[1..].iter_mut().for_each(|width| *width = bound.max(*width));
        } else if widths.iter().any(|&width| width > WIDEST_CELL) {
            return Self { layout: Layout::list(table), ..*self }.settled(table);
        }
        let set = |row: &[Piece]| line(row, &widths, row.len(), self.style);
        let top = is_first.then(|| format!("{}\n{}", title(table), set(&heading)));
        let lines = rows.take_while(meter::goes_on).map(|row| set(&grid.row(table, row)));
        top.into_iter().chain(lines).collect()
    }

    /// Places each new result on the last line of a strip, and returns the lines that this fills.
    /// When the first line is full, the table may turn out to read better as a list.
    fn settle_strips(&mut self, table: &ResultTable) -> String {
        let margin = table.variables[0].width().max(title(table).width());
        let room = self.style.width.saturating_sub(margin).max(self.style.width / 2);
        let mut text = String::new();
        while let Layout::Strip { placed, width } = &mut self.layout {
            let case = *placed;
            let Some(entry) = table.results.get(case) else { return text };
            let column = GAP + width_of_value(&table.cases[case][0]).max(width_of_entry(entry));
            *placed += 1;
            *width += column;
            if *width <= room {
                continue;
            }
            // This case starts a new line, which settles the line before.
            *width = column;
            let is_better_as_list = self.written == 0
                && (case < FEWEST_IN_A_STRIP || !table.results[..=case].iter().all(suits_a_strip));
            if is_better_as_list {
                self.layout = Layout::list(table);
            } else {
                text += &self.strip(table, self.written..case);
                self.written = case;
            }
        }
        self.settled(table)
    }

    /// Some cases as a line of labels and a line of results, after a blank line unless they are the
    /// first cases.
    fn strip(&self, table: &ResultTable, cases: Range<usize>) -> String {
        let mut text = String::from(if cases.start > 0 { "\n" } else { "" });
        let rows = sheet::strip(table, cases);
        let widths = widths_of(&rows);
        text.extend(rows.iter().map(|row| line(row, &widths, row.len(), self.style)));
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::study::CaseList;
    use crate::theory::Outcome;

    fn table(cases: Vec<Vec<i64>>, result: impl Fn(&[i64]) -> Value) -> ResultTable {
        let mut list = CaseList::default();
        let variables = ["m", "n", "k"][..cases[0].len()].iter().map(|&name| name.into()).collect();
        let results = cases.iter().map(|case| Entry::Known(result(case))).collect();
        list.extend(cases.into_iter().map(|case| case.into_iter().map(Value::from).collect()));
        ResultTable { expression: "f".into(), unlisted: 0, variables, results, cases: list }
    }

    /// The text when results arrive `step` at a time, and its length before the last of them.
    fn streamed(whole: &ResultTable, step: usize) -> (String, usize) {
        let mut so_far = ResultTable { results: Vec::new(), ..whole.clone() };
        let mut writer = TableWriter::new(whole, Style::PLAIN);
        let mut text = String::new();
        let mut early = 0;
        for results in whole.results.chunks(step) {
            early = text.len();
            so_far.results.extend_from_slice(results);
            text += &writer.settled(&so_far);
        }
        (text + &writer.unsettled(&so_far), early)
    }

    #[test]
    fn a_triangle_keeps_its_columns_in_order() {
        let triangle =
            table(vec![vec![1, 3], vec![2, 2], vec![2, 3]], |case| (case[0] * 50).into());
        let expected = "f\nm \\ n    2    3\n    1        50\n    2  100  100\n";
        assert_eq!(streamed(&triangle, 9).0, expected);
    }

    #[test]
    fn the_text_is_the_same_however_the_results_arrive() {
        let pairs = || (0..60).map(|n| vec![n / 6, n % 6]).collect();
        let singles = || (0..90).map(|n| vec![n]).collect();
        let word = |case: &[i64]| "ab".repeat(case[0] as usize * 4).as_str().into();
        let tables = [
            (table(pairs(), |case| Outcome::from_code(case[0] as usize % 9).into()), true),
            (table(singles(), |case| case[0].pow(3).into()), true),
            (table(singles(), word), true),
            (table((0..9).map(|n| vec![n, n, n * n]).collect(), word), true),
            (table(pairs(), |case| case[0].pow(case[1] as u32).into()), false),
            (table(pairs(), word), false),
        ];
        for (table, streams) in tables {
            let (text, early) = streamed(&table, 1);
            assert_eq!(text, streamed(&table, 7).0);
            assert_eq!(text, streamed(&table, 1000).0);
            assert_eq!(early > 0, streams, "{text}");
        }
    }
}
