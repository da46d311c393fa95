//! Answers and errors as JSON, with one object on each line.
//!
//! Programs depend on these fields, which `docs/formats.md` lists. A field may be added, but none
//! may be renamed or change its meaning.

mod exhibits;
mod playtest;

use super::counterexample::in_full;
use super::scene::Audience;
use super::sheet::{piece_of, piece_of_entry};
use super::{Style, meter, proofs, text};
use crate::base::error::{Error, ErrorKind};
use crate::base::warning::Warning;
use crate::base::wording::counted;
use crate::language::value::{Exhibit, Value};
use crate::study::{Answer, Counterexample, Entry, Finding, Method, Proof, Standing};
use exhibits::{GuessObject, LineObject, QuotientObject, ThermographObject, TreeObject};
use playtest::PlaytestObject;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value as Json, json};

/// A reader that holds numbers as doubles, as JavaScript does, rounds an int beyond this.
const LARGEST_SAFE_INT: u64 = (1 << 53) - 1;

/// An array whose members are made one at a time as they are written, to save memory.
struct LazyArray<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for LazyArray<I> {
    fn serialize<S: Serializer>(&self, writer: S) -> Result<S::Ok, S::Error> {
        writer.collect_seq(self.0.clone())
    }
}

/// An object and a line end. The result is empty if the budget for writing runs out.
fn json_line(object: &impl Serialize) -> String {
    let mut text = meter::MeteredText::default();
    let is_whole =
        serde_json::to_writer(&mut text, object).is_ok() && meter::append(&mut text.0, "\n");
    if is_whole { text.0 } else { String::new() }
}

/// The fields that every answer has, round the `fields` of its kind.
#[derive(Serialize)]
struct AnswerLine<'a, F> {
    kind: &'static str,
    question: &'a str,
    #[serde(flatten)]
    fields: F,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    warnings: &'a [Warning],
}

#[derive(Serialize)]
struct ValueFields<'a> {
    #[serde(rename = "type")]
    type_name: &'a str,
    value: Json,
    text: String,
}

#[derive(Serialize)]
struct TableFields<'a, R> {
    expression: &'a str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    columns: Vec<String>,
    variables: &'a [String],
    cases: usize,
    rows: R,
}

#[derive(Serialize)]
struct RowObject {
    case: Vec<Json>,
    value: Json,
    text: String,
    /// The case again as exact text, if a double would round some int in it.
    #[serde(skip_serializing_if = "Option::is_none")]
    case_text: Option<Vec<String>>,
}

#[derive(Serialize)]
struct CheckFields<'a> {
    status: &'static str,
    passed: u64,
    unknown: u64,
    counterexample: Option<CounterexampleObject<'a>>,
    text: String,
}

#[derive(Serialize)]
struct CounterexampleObject<'a> {
    case: Map<String, Json>,
    claim: &'a str,
    sides: Map<String, Json>,
}

impl<'a> CounterexampleObject<'a> {
    fn of(Counterexample { case, claim, sides }: &'a Counterexample) -> Self {
        let entry = |(name, value): &(String, Value)| match value {
            Value::Game(_) => (name.clone(), json!(in_full(value))),
            _ => (name.clone(), json_data(value)),
        };
        let case = case.iter().map(entry).collect();
        Self { case, claim, sides: sides.iter().map(entry).collect() }
    }
}

pub fn answer_line(answer: &Answer) -> String {
    fn line(kind: &'static str, answer: &Answer, fields: impl Serialize) -> String {
        let question = answer.question.text().trim();
        json_line(&AnswerLine { kind, question, fields, warnings: &answer.warnings })
    }
    let as_text = || -> String {
        text::of_finding(&answer.finding, Style::PLAIN, Audience::Program).trim_end().into()
    };
    match &answer.finding {
        Finding::Value(value) => {
            let text = match value {
                Value::Exhibit(_) => as_text(),
                _ => piece_of(value).into_text(),
            };
            let fields = ValueFields { type_name: type_name(value), value: json_data(value), text };
            line("value", answer, fields)
        }
        Finding::Check(verdict) => {
            let fields = CheckFields {
                status: verdict.status(),
                passed: verdict.passed,
                unknown: verdict.unknown,
                counterexample: verdict.counterexample.as_ref().map(CounterexampleObject::of),
                text: as_text(),
            };
            line("check", answer, fields)
        }
        Finding::Proof(proof) => line("proof", answer, proof_fields(proof, &as_text())),
        Finding::Table(table) => {
            let cases = table.cases.iter().zip(&table.results);
            let fields = TableFields {
                expression: &table.expression,
                columns: table.columns(),
                variables: &table.variables,
                cases: table.count(),
                rows: LazyArray(cases.filter_map(|(case, entry)| row(case, entry))),
            };
            line("table", answer, fields)
        }
    }
}

/// The fields of a `prove`, which depend on how it ended.
fn proof_fields(proof: &Proof, text: &str) -> Json {
    let mut fields =
        json!({"status": proofs::status(proof), "claim": proof.claim, "scope": proof.scope});
    match &proof.standing {
        Standing::Proved(method) => {
            fields["measure"] = json!(method.measure());
            if let Method::Cases(cases) = method {
                fields["cases"] = json!(cases);
            }
        }
        Standing::False { counterexample, is_replayed } => {
            fields["counterexample"] = json!(CounterexampleObject::of(counterexample));
            fields["replayed"] = json!(is_replayed);
        }
        Standing::NotProvable { reason, checked, .. } => {
            let cases = format!("{} {}", counted(checked.passed, "case"), checked.clauses);
            let place = proofs::place(proof)
                .map(|(file, line, column)| json!({"file": file, "line": line, "column": column}));
            fields["reason"] = json!(reason.name());
            fields["message"] = json!(reason.words());
            fields["place"] = json!(place);
            fields["checked"] = json!((checked.passed > 0).then_some(cases.trim_end()));
        }
    }
    fields["text"] = json!(text);
    fields
}

#[derive(Serialize)]
struct ErrorObject<'a> {
    kind: &'static str,
    cause: &'static str,
    message: &'a str,
    file: Option<&'a str>,
    line: Option<usize>,
    column: Option<usize>,
    notes: &'a [String],
    help: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    others: Vec<Self>,
}

/// An error as a line. It is written without a budget, because the error may be that the budget ran
/// out.
pub fn error_line(error: &Error) -> String {
    serde_json::to_string(&error_object(error)).expect("every key is text") + "\n"
}

fn error_object(error: &Error) -> ErrorObject<'_> {
    let place = error.place();
    ErrorObject {
        kind: "error",
        cause: match error.kind() {
            ErrorKind::Mistake => "mistake",
            ErrorKind::Limit => "limit",
            ErrorKind::Interrupted => "interrupted",
        },
        message: error.message(),
        file: place.map(|place| place.0),
        line: place.map(|place| place.1),
        column: place.map(|place| place.2),
        notes: &error.0.notes,
        help: error.help(),
        others: error.others().iter().map(error_object).collect(),
    }
}

/// The `type` field of a value. The journal of a run, which records each finished case, stores this
/// name too.
pub fn type_name(value: &Value) -> &str {
    match value {
        Value::Int(_) => "int",
        Value::Number(_) => "number",
        Value::Bool(_) => "bool",
        Value::Player(_) => "player",
        Value::Outcome(_) => "outcome",
        Value::Symbol(_) => "symbol",
        Value::Text(_) => "text",
        Value::Cell(_) => "cell",
        Value::Tuple(_) => "tuple",
        Value::List(_) => "list",
        Value::Set(_) => "set",
        Value::Grid(_) => "grid",
        Value::Graph(graph) if graph.is_directed() => "digraph",
        Value::Graph(_) => "graph",
        Value::Game(_) => "game",
        Value::Exhibit(exhibit) => match &*exhibit.0 {
            Exhibit::Argument(_) => "argument",
            Exhibit::Drawing(_) => "drawing",
            Exhibit::Guess(_) => "guess",
            Exhibit::Line(_) => "line",
            Exhibit::MisereValue(_) => "study",
            Exhibit::Playtest(_) => "playtest",
            Exhibit::Quotient(_) => "quotient",
            Exhibit::Stored(stored) => &stored.type_name,
            Exhibit::Thermograph(_) => "thermograph",
            Exhibit::Tree(_) => "tree",
        },
    }
}

/// The `value` field of a value. It uses JSON's own types where one fits, and is otherwise the text
/// that the language writes.
pub fn json_data(value: &Value) -> Json {
    match value {
        Value::Exhibit(exhibit) => match &*exhibit.0 {
            Exhibit::Guess(guess) => json!(GuessObject::of(guess)),
            Exhibit::Line(line) => json!(LineObject::of(line)),
            Exhibit::Playtest(report) => json!(PlaytestObject::of(report)),
            Exhibit::Quotient(quotient) => json!(QuotientObject::of(quotient)),
            Exhibit::Stored(stored) => stored.data.clone(),
            Exhibit::Thermograph(graph) => json!(ThermographObject::of(graph)),
            Exhibit::Tree(tree) => json!(TreeObject::of(tree)),
            Exhibit::Argument(_) | Exhibit::Drawing(_) | Exhibit::MisereValue(_) => {
                piece_of(value).into_text().into()
            }
        },
        Value::Int(n) => json!(n),
        Value::Bool(truth) => json!(truth),
        Value::Symbol(symbol) if *symbol != crate::board::EDGE => json!(symbol),
        Value::Cell((row, col)) => json!([row, col]),
        Value::Tuple(items) | Value::List(items) | Value::Set(items) => {
            items.iter().take_while(meter::goes_on).map(json_data).collect()
        }
        Value::Grid(grid) => grid.rows().take_while(|row| meter::spend(row.len())).collect(),
        Value::Graph(graph) if !meter::spend(graph.size()) => Json::Null,
        Value::Graph(graph) => {
            json!({"vertices": graph.vertices(), "edges": graph.edges().collect::<Vec<_>>()})
        }
        _ => piece_of(value).into_text().into(),
    }
}

/// Whether some data holds an int that a double would round.
fn is_rounded(data: &Json) -> bool {
    match data {
        Json::Array(items) => items.iter().any(is_rounded),
        _ => data.as_i64().is_some_and(|int| int.unsigned_abs() > LARGEST_SAFE_INT),
    }
}

/// One row of a table, or `None` if the case belongs to another shard.
fn row(labels: &[Value], entry: &Entry) -> Option<RowObject> {
    let value = match entry {
        Entry::Known(value) => json_data(value),
        Entry::Unknown => Json::Null,
        Entry::Elsewhere => return None,
    };
    let case: Vec<Json> = labels.iter().map(json_data).collect();
    let as_text = || labels.iter().map(|label| piece_of(label).into_text()).collect();
    let case_text = case.iter().any(is_rounded).then(as_text);
    Some(RowObject { case, value, text: piece_of_entry(Some(entry)).into_text(), case_text })
}
