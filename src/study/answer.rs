//! The answer to a statement, as data that `render` can write in any format. This file also has
//! the two traits through which a session follows and records the cases of a statement.
//!
//! A *shard* is one of several processes that share the cases of a run. A *journal* is the file in
//! which a run records its finished cases.

use super::case_list::CaseList;
use crate::base::budget::Quota;
use crate::base::error::Result;
use crate::base::source::Span;
use crate::base::warning::Warning;
use crate::base::wording::counted;
use crate::engine::Activity;
use crate::language::syntax::{tokens, with_depth};
use crate::language::value::{Argument, Datum, Exhibit, Value};
use crate::prove::{Evidence, Reason};
use crate::theory::Thermograph;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

/// What a statement found, without its warnings or its cost.
#[derive(Clone, Debug)]
pub enum Finding {
    /// The value of an expression or a `guess`. Each game in it has already been replaced by its
    /// value or kept as it is, as `forms` decides.
    Value(Value),
    Check(Verdict),
    Table(ResultTable),
    Proof(Arc<Proof>),
}

impl Finding {
    pub fn as_table(&self) -> Option<&ResultTable> {
        if let Self::Table(table) = self { Some(table) } else { None }
    }

    pub fn as_proof(&self) -> Option<&Proof> {
        if let Self::Proof(proof) = self { Some(proof) } else { None }
    }
}

/// The result of a `prove`, whether or not a proof was found.
#[derive(Debug)]
pub struct Proof {
    /// The claim, as it was written.
    pub claim: String,
    /// The cases that the claim is made for, such as `n >= 1`. It is empty if there is no `for`.
    pub scope: String,
    pub standing: Standing,
    /// The proof as a person reads it. It is empty unless the claim is proved.
    pub argument: Argument,
    /// The formulas that the proof rests on, for other provers to check, and its automaton, for
    /// Graphviz to draw.
    pub evidence: Option<Evidence>,
}

/// How a `prove` ended.
#[derive(Debug)]
pub enum Standing {
    Proved(Method),
    False {
        counterexample: Counterexample,
        /// Whether the solver confirmed the counterexample. If not, the case was too large for
        /// the solver, and the answers in it come from the induction.
        is_replayed: bool,
    },
    /// Neither a proof nor a counterexample was found.
    NotProvable {
        reason: Reason,
        /// The place in the program that stood in the way.
        span: Span,
        checked: Checked,
    },
}

/// How a claim was proved.
#[derive(Debug)]
pub enum Method {
    /// By automata, with no game to solve.
    Arithmetic,
    /// By induction on this measure, such as `n`.
    Induction(String),
    /// By trying every one of this many cases.
    Cases(u64),
}

impl Method {
    /// What the induction is on, if the proof is by induction.
    pub fn measure(&self) -> Option<&str> {
        if let Self::Induction(measure) = self { Some(measure) } else { None }
    }
}

/// The cases in which the solver found that an unproved claim holds.
#[derive(Debug, Default)]
pub struct Checked {
    pub passed: u64,
    /// The text of the clauses that gave those cases, in which each open or long range has been
    /// shortened.
    pub clauses: String,
    /// Whether every case of these clauses was checked. If not, the rest were too large to check.
    pub is_whole: bool,
}

impl Proof {
    pub fn kind(&self) -> AnswerKind {
        match self.standing {
            Standing::Proved(_) => AnswerKind::Proved,
            Standing::False { .. } => AnswerKind::Failed,
            Standing::NotProvable { .. } => AnswerKind::Undecided,
        }
    }
}

/// The result of a `check`.
#[derive(Clone, Debug, Default)]
pub struct Verdict {
    /// The number of cases in which the claim held.
    pub passed: u64,
    /// The number of cases that ran out of their own time or memory.
    pub unknown: u64,
    pub counterexample: Option<Counterexample>,
}

impl Verdict {
    pub fn kind(&self) -> AnswerKind {
        match (&self.counterexample, self.unknown) {
            (Some(_), _) => AnswerKind::Failed,
            (None, 0) => AnswerKind::Passed,
            (None, _) => AnswerKind::Undecided,
        }
    }

    /// The word that opens the result in every format.
    pub fn status(&self) -> &'static str {
        match self.kind() {
            AnswerKind::Failed => "failed",
            AnswerKind::Passed => "ok",
            _ => "unknown",
        }
    }
}

/// A case in which a claim is false, and why.
#[derive(Clone, Debug)]
pub struct Counterexample {
    /// Each `for` variable with its value.
    pub case: Vec<(String, Value)>,
    /// The part of the claim that is false, as it was written.
    pub claim: String,
    /// The operands of the comparisons in that part as they were written, with their values.
    /// Literals are left out.
    pub sides: Vec<(String, Value)>,
}

/// The cases and the results of a `table` statement, which may be only partly filled in.
#[derive(Clone, Debug, Default)]
pub struct ResultTable {
    /// What is tabulated, as it was written.
    pub expression: String,
    /// The pattern of each `for`, as it was written.
    pub variables: Vec<String>,
    /// Every case, in order, with the value of each of the variables.
    pub cases: CaseList,
    /// The results of the cases that have been run, which are the first ones.
    pub results: Vec<Entry>,
    /// How many more cases there are, which belong to shards whose journals are not at hand.
    pub unlisted: usize,
}

impl ResultTable {
    /// The code of the warning that some results are unknown.
    pub const UNKNOWN_CASES: &str = "unknown-cases";

    /// The expressions of a table that has several, as in `table a, b for ...`. Each result is then
    /// a tuple. The list is empty for a table of one expression.
    pub fn columns(&self) -> Vec<String> {
        let mut columns = vec![String::new()];
        for (token, depth) in with_depth(tokens(&self.expression)) {
            if depth <= 0 && token.text == "," {
                columns.push(String::new());
            } else if let Some(column) = columns.last_mut() {
                *column += token.text;
            }
        }
        if columns.len() == 1 {
            return Vec::new();
        }
        columns.iter().map(|column| column.trim().into()).collect()
    }

    /// The number of cases over all shards.
    pub fn count(&self) -> usize {
        self.cases.len() + self.unlisted
    }

    /// The number of cases that ran out of their own time or memory.
    pub fn count_unknown(&self) -> usize {
        self.results.iter().filter(|entry| **entry == Entry::Unknown).count()
    }

    /// The warning that some results are unknown, if any are.
    pub fn unknown_cases(&self, question: &Span) -> Option<Warning> {
        let unknown = self.count_unknown();
        let message = format!("{} of {} unknown", counted(unknown, "case"), self.count());
        (unknown > 0).then(|| Warning::new(Self::UNKNOWN_CASES, question, message))
    }
}

/// The result of one case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    Known(Value),
    /// The case ran out of its own time or memory.
    Unknown,
    /// The case belongs to another shard.
    Elsewhere,
}

impl Entry {
    pub fn known(&self) -> Option<&Value> {
        if let Self::Known(value) = self { Some(value) } else { None }
    }
}

/// A case that has been run.
#[derive(Clone, Debug)]
pub struct Finished {
    pub entry: Entry,
    pub warnings: Vec<Warning>,
}

/// Keeps the cases of the present question as they finish, so that no later run repeats them. The
/// session's journal implements this. Cases are numbered from 0 over all shards.
pub trait Ledger: Sync {
    /// The result of a case from an earlier run. In a table, its value may be a stand-in that can
    /// only be printed.
    fn recall(&self, case: usize) -> Option<Finished>;

    /// The `claim` and the `sides` of a `Counterexample`, if an earlier run of this `check` failed
    /// after the same number of cases as `so_far` has.
    fn recall_explanation(&self, so_far: &Verdict) -> Option<(String, Vec<(String, Value)>)>;

    /// Keeps a finished case. In a table, `row` has the value that each `for` matched in this case,
    /// and the number of cases in the whole table.
    fn record(
        &self,
        case: usize,
        row: Option<(&[Value], usize)>,
        finished: &Finished,
    ) -> Result<()>;
}

/// What a question cost.
#[derive(Clone, Debug, Default)]
pub struct Statistics {
    pub positions: u64,
    pub time: Duration,
    /// If some `assume` lines had to be tested, the number of positions that were compared to test
    /// them, and the time that took.
    pub comparisons: Option<(u64, Duration)>,
    pub activity: Activity,
}

/// The answer to one question. It displays as the command prints it.
///
/// ```
/// let mut session = upstar::Session::new();
/// let answers = session.run("grundy(Nim(6) + Nim(5)); check Nim(n) == 0 for n in 0..1")?;
/// assert_eq!(answers[0].as_int(), Some(3));
/// assert_eq!(answers[1].holds(), Some(false));
/// assert!(answers[1].to_string().starts_with("failed at n = 1"));
/// # Ok::<(), upstar::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Answer {
    pub(crate) question: Span,
    pub(crate) finding: Finding,
    pub(crate) statistics: Statistics,
    pub(crate) warnings: Vec<Warning>,
    /// The thermograph of a value that is written in braces, which is found only at the prompt. If
    /// the value must be shortened, its stops and temperature are shown from this.
    pub(crate) thermograph: Option<Arc<Thermograph>>,
    /// The limits within which the answer is written out.
    pub(crate) quota: Quota,
}

/// What sort of [`Answer`] it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AnswerKind {
    /// The value of an expression, or a `guess`.
    Value,
    /// The results of a `table`.
    Table,
    /// A `check` that held in every case.
    Passed,
    /// A `check` or a `prove` that has a counterexample.
    Failed,
    /// A `check` with no counterexample, some of whose cases ran out of time or memory. Or a
    /// `prove` with neither a proof nor a counterexample.
    Undecided,
    /// A `prove` whose claim holds in every case.
    Proved,
}

impl Answer {
    pub(crate) fn new(
        question: Span,
        finding: Finding,
        warnings: Vec<Warning>,
        quota: Quota,
    ) -> Self {
        Self {
            question,
            finding,
            statistics: Statistics::default(),
            warnings,
            thermograph: None,
            quota,
        }
    }

    /// Whether the answer is a value or a table, or else how its `check` or `prove` ended.
    pub fn kind(&self) -> AnswerKind {
        match &self.finding {
            Finding::Value(_) => AnswerKind::Value,
            Finding::Table(_) => AnswerKind::Table,
            Finding::Check(verdict) => verdict.kind(),
            Finding::Proof(proof) => proof.kind(),
        }
    }

    /// Where the question stands in its source.
    pub fn span(&self) -> &Span {
        &self.question
    }

    /// The question, as it was written.
    pub fn question(&self) -> &str {
        self.question.text()
    }

    /// Whether a `check` found no counterexample, a `prove` found a proof, or a truth value is
    /// true. It is `None` for a `prove` that is undecided, and for any other answer.
    pub fn holds(&self) -> Option<bool> {
        match &self.finding {
            Finding::Check(verdict) => Some(verdict.counterexample.is_none()),
            Finding::Value(Value::Bool(truth)) => Some(*truth),
            Finding::Proof(proof) if proof.kind() != AnswerKind::Undecided => {
                Some(proof.kind() == AnswerKind::Proved)
            }
            _ => None,
        }
    }

    /// The value of an expression.
    pub fn value(&self) -> Option<Datum> {
        let Finding::Value(value) = &self.finding else { return None };
        Some(Datum(value.clone()))
    }

    /// Each case of a table that has been run here, as the value that each `for` matched and the
    /// result if it is known. Any other answer has no rows.
    pub fn rows(&self) -> impl Iterator<Item = (Vec<Datum>, Option<Datum>)> {
        let table = self.finding.as_table().into_iter();
        let cases = table.flat_map(|table| table.cases.iter().zip(&table.results));
        cases.filter(|(_, entry)| **entry != Entry::Elsewhere).map(|(case, entry)| {
            (case.iter().cloned().map(Datum).collect(), entry.known().cloned().map(Datum))
        })
    }

    /// The variables of the case in which a `check` or a `prove` fails, each with its value.
    pub fn counterexample(&self) -> Option<Vec<(&str, Datum)>> {
        let found = match &self.finding {
            Finding::Check(verdict) => verdict.counterexample.as_ref()?,
            Finding::Proof(proof)
                if let Standing::False { counterexample, .. } = &proof.standing =>
            {
                counterexample
            }
            _ => return None,
        };
        Some(found.case.iter().map(|(name, value)| (name.as_str(), Datum(value.clone()))).collect())
    }

    /// If a `guess` has proved its rule, the `prove` statement that gives the proof in full.
    pub fn proof_statement(&self) -> Option<&str> {
        let Finding::Value(value) = &self.finding else { return None };
        let Some(Exhibit::Guess(guess)) = value.as_exhibit() else { return None };
        guess.proof_statement()
    }

    /// The answer, if it is an `int`.
    pub fn as_int(&self) -> Option<i64> {
        match self.finding {
            Finding::Value(Value::Int(n)) => Some(n),
            _ => None,
        }
    }
}

/// Follows the cases of a question as they are run, to show progress.
pub trait Observer {
    /// A `check` has come this far.
    fn checked(&mut self, _so_far: &Verdict) {}

    /// A table's cases have been listed, or it has more results. Returning `Break` stops the
    /// table without an error.
    fn tabulated(&mut self, _so_far: &ResultTable) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}
