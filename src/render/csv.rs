//! Answers as CSV, with one record for each case, member or move.
//!
//! The records are meant for spreadsheets as well as for programs, so a field is protected from
//! being read as a date or run as a formula: see [`field`].

use super::rows::{self, heading};
use super::scene::Audience;
use super::sheet::{self, piece_of};
use super::{Style, meter, proofs, text};
use crate::language::value::{Exhibit, Piece, Value};
use crate::study::{Finding, ResultTable};
use std::ops::{Range, RangeInclusive};

/// Returns `None` for the argument of a `why`, which is prose and has no records.
pub fn of_finding(finding: &Finding) -> Option<String> {
    let as_text =
        || Piece::prose(text::of_finding(finding, Style::PLAIN, Audience::Program).trim_end());
    Some(match finding {
        Finding::Table(table) => of_cases(table, 0..table.results.len()),
        Finding::Check(verdict) => {
            let [passed, unknown] = [verdict.passed, verdict.unknown].map(Piece::prose);
            let record = vec![Piece::prose(verdict.status()), passed, unknown, as_text()];
            records([heading(&["status", "passed", "unknown", "text"]), record])
        }
        Finding::Proof(proof) => {
            let record = vec![Piece::prose(proofs::status(proof)), as_text()];
            records([heading(&["status", "text"]), record])
        }
        Finding::Value(Value::List(members) | Value::Set(members)) => {
            records(members.iter().map(record))
        }
        Finding::Value(value) => records(rows_of_value(value)?),
    })
}

/// Some cases of a table, after its heading if they are the first cases.
pub fn of_cases(table: &ResultTable, cases: Range<usize>) -> String {
    records(sheet::list(table, cases))
}

/// A record of one field.
pub fn lone_field(text: &str) -> String {
    records([vec![Piece::prose(text)]])
}

fn rows_of_value(value: &Value) -> Option<Vec<Vec<Piece>>> {
    Some(match value {
        Value::Exhibit(exhibit) => match &*exhibit.0 {
            Exhibit::Argument(_) => return None,
            Exhibit::Line(line) => rows::of_line(line),
            Exhibit::Thermograph(graph) => rows::of_thermograph(graph),
            Exhibit::Playtest(report) => report.rows(),
            Exhibit::Quotient(quotient) => rows::of_quotient(quotient),
            Exhibit::Tree(tree) => rows::of_tree(tree),
            Exhibit::Drawing(_)
            | Exhibit::Guess(_)
            | Exhibit::MisereValue(_)
            | Exhibit::Stored(_) => vec![record(value)],
        },
        Value::Grid(grid) => {
            grid.rows().map(|row| row.chars().map(Piece::code).collect()).collect()
        }
        _ => vec![record(value)],
    })
}

/// A value as one record. A tuple has a field for each of its parts.
fn record(value: &Value) -> Vec<Piece> {
    match value {
        Value::Cell(_) => vec![piece_of(&value.part(0)), piece_of(&value.part(1))],
        Value::Tuple(parts) => parts.iter().map(piece_of).collect(),
        _ => vec![piece_of(value)],
    }
}

fn records(rows: impl IntoIterator<Item = Vec<Piece>>) -> String {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    for row in rows.into_iter().take_while(meter::goes_on) {
        writer.write_record(row.iter().map(field)).expect("memory takes any record");
    }
    let bytes = writer.into_inner().expect("memory takes any record");
    String::from_utf8(bytes).expect("the fields are text")
}

/// Whether a text consists of runs of digits with `separators` between them, and the number of runs
/// is in `allowed`. For example, `1/2` has two runs.
fn is_runs_of_digits(text: &str, separators: &[char], allowed: RangeInclusive<usize>) -> bool {
    let is_run = |run: &str| !run.is_empty() && run.bytes().all(|byte| byte.is_ascii_digit());
    text.split(separators).all(is_run) && allowed.contains(&text.split(separators).count())
}

/// The text of a field, written so that a spreadsheet will not misread it.
///
/// A spreadsheet takes `1/2` for a date, so a fraction is written as an exact decimal. Any other
/// text that looks like a date or a formula has an apostrophe before it, which marks it as text.
fn field(piece: &Piece) -> String {
    if let Piece::Number(number, _) = piece
        && !number.is_integer()
    {
        return number.decimal();
    }
    let text = piece.text();
    let is_integer = is_runs_of_digits(text.strip_prefix('-').unwrap_or(text), &[], 1..=1);
    let is_like_formula = text.trim_start().starts_with(['=', '+', '-', '@']) && !is_integer;
    let is_like_date = is_runs_of_digits(text, &['/', '-'], 2..=3);
    if is_like_formula || is_like_date { format!("'{text}") } else { text.into() }
}
