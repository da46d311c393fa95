//! A sequence of integers as a b-file, the format in which the On-Line Encyclopedia of Integer
//! Sequences (OEIS) takes data. Each line has an index and a term.

use super::meter;
use super::sheet::{piece_of, title};
use crate::language::value::{Piece, Value};
use crate::study::{Entry, Finding, ResultTable};

/// Returns `None` unless the finding is a list of integers, or a table of integers whose one
/// variable goes up by one. The terms of a list are indexed from 0.
pub fn of_finding(finding: &Finding) -> Option<String> {
    match finding {
        Finding::Value(Value::List(terms) | Value::Set(terms)) => {
            let terms = terms.iter().take_while(meter::goes_on);
            terms.zip(0..).map(|(term, index)| line(index, term)).collect()
        }
        Finding::Table(table) => of_table(table),
        _ => None,
    }
}

/// A b-file has no gaps, so it ends before the first case whose result is not known.
fn of_table(table: &ResultTable) -> Option<String> {
    let [Value::Int(first)] = table.cases.iter().next()?[..] else { return None };
    let mut text = format!("# {}\n", title(table));
    let mut known = 0;
    for term in table.results.iter().map_while(Entry::known).take_while(meter::goes_on) {
        let index = first.checked_add(known as i64)?;
        if table.cases[known][0] != index.into() {
            return None;
        }
        text += &line(index, term)?;
        known += 1;
    }
    if known < table.cases.len() {
        text += "# The next term is not known.\n";
    }
    Some(text)
}

/// Returns `None` if the term is not an integer.
fn line(index: i64, term: &Value) -> Option<String> {
    match piece_of(term) {
        Piece::Number(number, text) if number.is_integer() => Some(format!("{index} {text}\n")),
        _ => None,
    }
}
