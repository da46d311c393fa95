//! The progress of a long `check` or `table`, and the writing of a table while its results still
//! arrive. A front end uses these to show results long before the last case is solved.

use super::size::size_of_entries;
use super::text::TableWriter;
use super::writing::within_limits;
use super::{Format, Style, assumptions, csv};
use crate::base::budget::Quota;
use crate::base::error::{Error, Result};
use crate::base::limits::Limit;
use crate::base::source::Span;
use crate::study::{Answer, Finding, ResultTable};

/// A table of more cases than this has no preview, because each preview is laid out from scratch.
const MOST_CASES_PREVIEWED: usize = 1000;

/// How far a `check` or a `table` has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    pub(crate) done: u64,
    pub(crate) table: Option<&'a ResultTable>,
    pub(crate) quota: &'a Quota,
    pub(crate) question: &'a Span,
}

impl Progress<'_> {
    /// How many cases have been run.
    pub fn done(&self) -> u64 {
        self.done
    }

    /// How many cases a table has. It is `None` for a `check`, which does not count them first.
    pub fn total(&self) -> Option<u64> {
        self.table.map(|table| table.cases.len() as u64)
    }

    /// Brings a copy of this table up to its results so far, and makes the copy if there is none.
    /// It does nothing for a `check`. The copy has no warnings, since those are known only when the
    /// work ends.
    pub fn copy_table_to(&self, copy: &mut Option<Answer>) {
        let Some(table) = self.table else { return };
        if let Some(Answer { finding: Finding::Table(own), question, .. }) = copy
            && question.contains(self.question)
            && let Some(new) = table.results.get(own.results.len()..)
        {
            own.results.extend_from_slice(new);
        } else {
            let rows = Finding::Table(table.clone());
            *copy = Some(Answer::new(self.question.clone(), rows, Vec::new(), self.quota.clone()));
        }
    }
}

/// One table, written out as its results arrive. All the parts together are what
/// [`Answer::render`] gives, however the results were split.
#[derive(Debug)]
pub struct Stream {
    /// The writer for text. It is `None` for CSV, which aligns no columns and so can write each row
    /// at once.
    text: Option<TableWriter>,
    /// The number of cases in the table.
    cases: usize,
    /// The number of results that the table had at the last write.
    seen: usize,
}

impl Stream {
    /// Starts a stream. Returns `None` unless the question is a table, and the format is one that
    /// can be written a part at a time.
    ///
    /// # Errors
    ///
    /// If writing reaches a limit, as for [`Answer::render`].
    pub fn new(progress: &Progress<'_>, format: Format, style: Style) -> Result<Option<Self>> {
        let Some(table) = progress.table else { return Ok(None) };
        let new_writer = || Ok(TableWriter::new(table, style));
        let text = match format {
            Format::Text => Some(within_limits(progress.quota, Some(table), new_writer)?),
            Format::Csv => None,
            _ => return Ok(None),
        };
        Ok(Some(Self { text, cases: table.cases.len(), seen: 0 }))
    }

    /// The lines that no later result can change, and that have not been given yet.
    ///
    /// # Errors
    ///
    /// If the progress is of another table, or writing reaches a limit.
    pub fn advance(&mut self, progress: &Progress<'_>) -> Result<String> {
        self.write(progress.table, progress.quota, false)
    }

    /// The rows that are held back because a later result may widen their columns, as they would be
    /// if no more results came.
    pub fn preview(&self, progress: &Progress<'_>) -> String {
        let table = self.same_table(progress.table).filter(|_| self.cases <= MOST_CASES_PREVIEWED);
        self.text.as_ref().zip(table).map(|(text, table)| text.unsettled(table)).unwrap_or_default()
    }

    /// All the lines that are left.
    ///
    /// # Errors
    ///
    /// If the answer is not this table, or writing reaches a limit.
    pub fn finish(mut self, answer: &Answer) -> Result<String> {
        let format = if self.text.is_some() { Format::Text } else { Format::Csv };
        let lines = self.write(answer.finding.as_table(), &answer.quota, true)?;
        Ok(lines + &assumptions::note(answer, format))
    }

    /// The table, if it could be the one that this stream began with.
    fn same_table<'a>(&self, table: Option<&'a ResultTable>) -> Option<&'a ResultTable> {
        table.filter(|table| table.cases.len() == self.cases && table.results.len() >= self.seen)
    }

    fn write(
        &mut self,
        table: Option<&ResultTable>,
        quota: &Quota,
        is_last: bool,
    ) -> Result<String> {
        let table =
            self.same_table(table).ok_or_else(|| Error::new("this stream is of another table"))?;
        let new = self.seen..table.results.len();
        self.seen = new.end;
        Limit::Printed.admit(size_of_entries(&table.results[new.clone()]))?;
        within_limits(quota, Some(table), || {
            Ok(match &mut self.text {
                Some(text) if is_last => text.all_remaining(table),
                Some(text) => text.settled(table),
                // A table with no results at all still has its heading.
                None if new.is_empty() && !(is_last && new.end == 0) => String::new(),
                None => csv::of_cases(table, new),
            })
        })
    }
}
