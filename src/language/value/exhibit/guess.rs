//! The answer to a `guess`: the rule that was found, the evidence for it, and the lines that report
//! both.
//!
//! The search for a rule is in `study/guess`. Here a *case* is given by the values of the
//! question's integer variables, in the order of `Guess::ranges`.

use crate::base::wording::counted;
use crate::language::value::{Value, separated};
use std::fmt;

/// How many exceptions the report lists. It only counts the rest, to keep the line readable.
const MOST_EXCEPTIONS_SHOWN: usize = 20;

/// The answer to a `guess`. It displays as a few lines, of which the `check` is one.
#[derive(Clone, Debug)]
pub struct Guess {
    /// How many cases have a known result.
    pub known: usize,
    /// How many cases ran out of their own time or memory, or were left to another process (a
    /// *shard*) of a divided run.
    pub unknown: usize,
    /// Each integer variable, with its least and greatest value in the known cases.
    pub ranges: Vec<(String, i64, i64)>,
    /// The rule that was found for the known cases, if there is one.
    pub rule: Option<Rule>,
    /// A case outside `ranges` in which the rule that fits the known cases fails.
    pub refuted_at: Option<Vec<i64>>,
    /// The result of trying to solve the game for all cases at once. That is tried if the ranges
    /// have no end, as in `0..`, and no rule is proved. The first part describes the cases, such as
    /// `n >= 0`. The second is the number of states of an automaton that gives the answers, or else
    /// the reason that none was found.
    pub solution: Option<(String, Result<usize, String>)>,
}

/// A formula that fits the results.
#[derive(Clone, Debug)]
pub struct Rule {
    /// The rule as a `check` statement, which the user can paste.
    pub check: String,
    /// Two parts of that statement: the formula that it checks, and any `if` clause that it adds
    /// after the user's own clauses.
    pub claim: [String; 2],
    /// A rule with no proof is reported as only observed.
    pub proof: Option<RuleProof>,
    /// Set if the rule fails in the first few cases. It has an expression that measures the size of
    /// a case, and the least size from which the rule holds.
    pub start: Option<(String, i64)>,
    /// Set if the rule is periodic in its one variable. It has the length of the period, and the
    /// amount that each period adds (the saltus).
    pub period: Option<(usize, Value)>,
    /// The known cases that break the rule.
    pub exceptions: Vec<Vec<i64>>,
    /// How many cases the rule was fitted to.
    pub fitted: usize,
    /// How many other known cases it then predicted.
    pub confirmed: usize,
    /// How many cases outside the ranges were tried and agreed with it.
    pub beyond: usize,
}

/// What `prove`, or a periodicity theorem, has shown of a rule.
#[derive(Clone, Debug)]
pub struct RuleProof {
    /// The cases that it covers, such as `n >= 3`.
    pub scope: String,
    /// How it was proved, worded to follow "by".
    pub method: String,
    /// A `prove` statement that gives the proof in full. It is `None` if `prove` does not find it.
    pub statement: Option<String>,
}

impl Guess {
    /// No rule can be both fitted and confirmed on fewer cases.
    pub const FEWEST_CASES: usize = 4;

    /// Records a case outside `ranges` in which the rule fails. `is_asked` says that the question
    /// covers that case, as it may if a range is open.
    ///
    /// The rule is withdrawn if the case was asked for. It is also withdrawn if it has one variable
    /// and fails in the first cases too, since it then fits only a stretch in the middle. Otherwise
    /// it is still offered for the ranges, but not as a period, because a period would go on for
    /// ever.
    pub fn refute(&mut self, case: Vec<i64>, is_asked: bool) {
        let has_one_variable = self.ranges.len() == 1;
        self.rule.take_if(|rule| is_asked || has_one_variable && rule.start.is_some());
        if let Some(rule) = &mut self.rule {
            rule.period = None;
            rule.beyond = 0;
        }
        self.refuted_at = Some(case);
    }

    /// The ranges as the end of a sentence, such as ` for n in 0..40`. It is empty if no variable
    /// is an integer.
    fn extent(&self) -> String {
        let range = |(name, low, high): &(String, i64, i64)| format!("{name} in {low}..{high}");
        let ranges: Vec<String> = self.ranges.iter().map(range).collect();
        if ranges.is_empty() { String::new() } else { format!(" for {}", ranges.join(", ")) }
    }

    /// Writes out a list of cases, as in `(a, b) = (0, 1), (2, 2)`.
    fn cases(&self, exceptions: &[Vec<i64>]) -> String {
        let bracketed =
            |parts: String| if self.ranges.len() > 1 { format!("({parts})") } else { parts };
        let names = bracketed(separated(self.ranges.iter().map(|range| &range.0)).to_string());
        let shown = exceptions.iter().take(MOST_EXCEPTIONS_SHOWN);
        let shown: Vec<_> = shown.map(|case| bracketed(separated(case).to_string())).collect();
        let more = match exceptions.len() - shown.len() {
            0 => String::new(),
            more => format!(" and {more} more"),
        };
        format!("{names} = {}{more}", shown.join(", "))
    }

    /// The lines of the report, without the [statements](Self::statements) that follow them.
    pub fn remarks(&self) -> Vec<String> {
        let cases = counted(self.known, "case");
        let extent = self.extent();
        let mut lines = Vec::new();
        if self.unknown > 0 {
            lines.push(format!("left out: {} with no known result", counted(self.unknown, "case")));
        }
        lines.extend(self.solution.iter().map(|(scope, states)| match states {
            Ok(states) => format!(
                "solved for all {scope}: an automaton of {} is proved to give the answers",
                counted(*states, "state")
            ),
            Err(reason) => format!("not solved for all {scope}: {reason}"),
        }));
        let failure = self.refuted_at.as_ref().map(|case| self.cases(std::slice::from_ref(case)));
        let Some(rule) = &self.rule else {
            let is_few = self.known < Self::FEWEST_CASES;
            let few = if is_few { ": too few to fit one and confirm it" } else { "" };
            lines.push(format!("no rule found in {cases}{extent}{few}"));
            lines.extend(failure.map(|case| format!("one that fits them fails at {case}")));
            return lines;
        };
        let (measure, least) = match (&rule.start, self.ranges.first()) {
            (Some((measure, least)), _) | (None, Some((measure, least, _))) => {
                (measure.as_str(), *least)
            }
            (None, None) => ("", 0),
        };
        lines.push(match &rule.proof {
            Some(RuleProof { scope, method, .. }) => format!("proved for all {scope}, by {method}"),
            None => format!(
                "observed{extent}: fitted to {}, confirmed on {} more",
                counted(rule.fitted, "case"),
                rule.confirmed
            ),
        });
        if let Some((length, step)) = &rule.period {
            let step = if *step == Value::Int(0) {
                String::new()
            } else {
                format!(", each period adding {step}")
            };
            lines.push(format!("period {length} from {measure} = {least}{step}"));
        }
        if !rule.exceptions.is_empty() {
            let count = counted(rule.exceptions.len(), "exception");
            lines.push(format!("{count}: {}", self.cases(&rule.exceptions)));
        }
        if rule.beyond > 0 && rule.proof.is_none() {
            let count = counted(rule.beyond, "case");
            lines.push(format!("it also holds in {count} beyond this range"));
        }
        lines.extend(failure.map(|case| format!("it stops beyond this range: it fails at {case}")));
        lines
    }

    /// The `prove` statement that gives the proof of the rule, if it has one.
    pub fn proof_statement(&self) -> Option<&str> {
        self.rule.as_ref()?.proof.as_ref()?.statement.as_deref()
    }

    /// The statements that the user can paste: the `prove` if there is one, and then the `check`.
    pub fn statements(&self) -> impl Iterator<Item = &str> {
        self.proof_statement().into_iter().chain(self.rule.iter().map(|rule| &*rule.check))
    }
}

impl fmt::Display for Guess {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.remarks().join("\n"))?;
        self.statements().try_for_each(|statement| write!(f, "\n{statement}"))
    }
}
