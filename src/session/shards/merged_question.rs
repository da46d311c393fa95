//! One table or check in a merge, with what the shards have said of it so far.
//!
//! A shard may come twice, as when it is run again with more time. A known result then replaces an
//! unknown one, and two known results must agree.

use super::records::{DAMAGED, Heading};
use crate::base::budget::Quota;
use crate::base::limits::Limit;
use crate::base::source::{Source, Span};
use crate::base::warning::Warning;
use crate::language::value::Value;
use crate::render::piece_of;
use crate::study::{Answer, CaseList, Entry, Finding, ResultTable, Verdict};
use std::collections::{BTreeMap, BTreeSet};

/// Why a line cannot be joined to those before it.
pub type Conflict = &'static str;

const OTHER_CASES: Conflict = "this shard's cases are not those of the shards before it";

/// No more shards than this are named as missing. A damaged header may claim billions.
const MOST_NAMED: usize = 1000;

#[derive(Default)]
pub struct MergedQuestion {
    /// The text of the question.
    pub question: String,
    /// This is set once a line has shown that the question is a table.
    heading: Option<Heading>,
    /// The labels and the result of each case of a table, by its number from 0. A result that has
    /// not come is `Entry::Elsewhere`.
    rows: BTreeMap<usize, (Vec<Value>, Entry)>,
    /// Each shard that has been heard from, with its verdict if the question is a check.
    heard: BTreeMap<usize, Verdict>,
    warnings: Vec<Warning>,
}

/// Whether two stored values agree. Version 1 had two ways to store a list, so values that print
/// the same count as equal.
fn is_alike(a: &Value, b: &Value) -> bool {
    a == b || piece_of(a).text() == piece_of(b).text()
}

impl MergedQuestion {
    /// Notes that a shard has begun on this table. All the shards must give it the same shape.
    pub fn add_heading(&mut self, shard: usize, new: Heading) -> Result<(), Conflict> {
        Limit::Collection.admit(new.cases).map_err(|_| DAMAGED)?;
        match &self.heading {
            None if self.heard.is_empty() => self.heading = Some(new),
            Some(old) if (old.cases, old.variables.len()) == (new.cases, new.variables.len()) => {}
            _ => return Err(OTHER_CASES),
        }
        self.heard.entry(shard).or_default();
        Ok(())
    }

    pub fn is_table(&self) -> bool {
        self.heading.is_some()
    }

    /// Notes the labels of a case, which must agree with any that were given before.
    pub fn add_case(&mut self, case: usize, labels: Vec<Value>) -> Result<(), Conflict> {
        let fits =
            |heading: &Heading| case < heading.cases && labels.len() == heading.variables.len();
        if !self.heading.as_ref().is_some_and(fits) {
            return Err(DAMAGED);
        }
        match self.rows.get(&case) {
            Some((old, _)) if old.iter().zip(&labels).all(|(a, b)| is_alike(a, b)) => {}
            Some(_) => return Err(OTHER_CASES),
            None => drop(self.rows.insert(case, (labels, Entry::Elsewhere))),
        }
        Ok(())
    }

    /// Notes the result of a case that has been added. `None` is a result that stayed unknown.
    pub fn add_result(&mut self, case: usize, result: Option<Value>) -> Result<(), Conflict> {
        let (_, entry) = self.rows.get_mut(&case).ok_or(DAMAGED)?;
        match (entry, result) {
            (Entry::Known(old), Some(new)) if !is_alike(old, &new) => {
                return Err("this shard contradicts an earlier run of the same shard");
            }
            (Entry::Known(_), _) => {}
            (entry, new) => *entry = new.map_or(Entry::Unknown, Entry::Known),
        }
        Ok(())
    }

    /// Notes a shard's verdict on a check. Of two from one shard, the one with a counterexample is
    /// kept, or else the one in which more cases passed.
    pub fn add_verdict(&mut self, shard: usize, new: Verdict) -> Result<(), Conflict> {
        if self.is_table() {
            return Err(OTHER_CASES);
        }
        let worth =
            |verdict: &Verdict| (verdict.counterexample.is_some(), verdict.passed, verdict.unknown);
        let old = self.heard.entry(shard).or_default();
        if worth(&new) > worth(old) {
            *old = new;
        }
        Ok(())
    }

    pub fn add_warnings(&mut self, warnings: Vec<Warning>) {
        warnings.into_iter().for_each(|warning| warning.add_to(&mut self.warnings));
    }

    /// The shards that have not been heard from, or that lack the result of one of their cases.
    pub fn missing(&self, shards: usize) -> BTreeSet<usize> {
        let unheard = (1..=shards).filter(|shard| !self.heard.contains_key(shard));
        let is_lacking =
            |case: &usize| self.rows.get(case).is_none_or(|(_, entry)| *entry == Entry::Elsewhere);
        let cases = 0..self.heading.as_ref().map_or(0, |heading| heading.cases);
        let mut missing: BTreeSet<usize> = unheard.take(MOST_NAMED).collect();
        missing.extend(cases.filter(is_lacking).map(|case| case % shards + 1));
        missing.into_iter().take(MOST_NAMED).collect()
    }

    /// The answer, as far as it is known. `is_whole` says that no shard is missing. A check that
    /// lacks a shard has no answer, unless it failed.
    pub fn answer(self, is_whole: bool, quota: &Quota) -> Option<Answer> {
        let source = Source::new("shards", &self.question);
        let question = source.span(0, source.text.len());
        let mut warnings = self.warnings;
        let finding = if let Some(Heading { expression, variables, cases: count }) = self.heading {
            let shown = |entry| if entry == Entry::Elsewhere { Entry::Unknown } else { entry };
            let (cases, results): (CaseList, _) =
                self.rows.into_values().map(|(labels, entry)| (labels, shown(entry))).unzip();
            let unlisted = count - cases.len();
            let table = ResultTable { expression, variables, cases, results, unlisted };
            recount_unknown_cases(&mut warnings, &table, &question);
            Finding::Table(table)
        } else {
            let verdict = combined(&self.heard);
            if verdict.counterexample.is_none() && !is_whole {
                return None;
            }
            Finding::Check(verdict)
        };
        Some(Answer::new(question, finding, warnings, quota.clone()))
    }
}

/// Replaces a shard's warning of unknown cases, which counts only its own, by one for the whole
/// table. The new warning keeps the shard's place in the user's file.
fn recount_unknown_cases(warnings: &mut Vec<Warning>, table: &ResultTable, question: &Span) {
    let index = warnings.iter().position(|warning| warning.code == ResultTable::UNKNOWN_CASES);
    let of_a_shard = index.map(|index| warnings.remove(index));
    warnings.extend(table.unknown_cases(question).map(|whole| match of_a_shard {
        Some(placed) => Warning { message: whole.message, ..placed },
        None => whole,
    }));
}

/// The verdict of a whole check, from the verdict of each shard.
fn combined(verdicts: &BTreeMap<usize, Verdict>) -> Verdict {
    let sum =
        |count: fn(&Verdict) -> u64| verdicts.values().map(count).fold(0, u64::saturating_add);
    // A shard stops at its first counterexample. The cases are dealt to the shards in turn, so the
    // earliest counterexample is from the failed shard that ran the fewest cases, and among equals
    // from the lowest shard.
    let failed = verdicts.values().filter(|verdict| verdict.counterexample.is_some());
    let earliest = failed.min_by_key(|verdict| verdict.passed + verdict.unknown);
    Verdict {
        passed: sum(|verdict| verdict.passed),
        unknown: sum(|verdict| verdict.unknown),
        counterexample: earliest.and_then(|verdict| verdict.counterexample.clone()),
    }
}
