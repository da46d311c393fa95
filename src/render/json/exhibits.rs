//! The JSON objects for trees, thermographs, guesses, lines of play and misère quotients.
//!
//! Such a structured value is an *exhibit*. Each struct here mirrors one, so that the exhibit's own
//! fields can change while the JSON stays the same. `docs/formats.md` says what each field means.

use crate::engine::game::{Effect, Term, number_of};
use crate::language::value::{Branch, Guess, Label, LineOfPlay, Node, Quotient, Tree, Value};
use crate::render::{meter, outline};
use crate::theory::{Player, Thermograph};
use serde::Serialize;

/// A value in a tree that is longer than this many bytes is cut short.
const LONGEST_VALUE: usize = 1 << 20;

#[derive(Serialize)]
pub struct TreeObject<'a> {
    nodes: Vec<NodeObject<'a>>,
}

#[derive(Serialize)]
struct NodeObject<'a> {
    position: String,
    #[serde(flatten)]
    label: LabelFields,
    cut: bool,
    moves: Vec<BranchObject<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum LabelFields {
    Turn {
        mover: String,
        winner: &'static str,
        #[serde(skip_serializing_if = "Option::is_none")]
        score: Option<String>,
    },
    Worth {
        outcome: &'static str,
        value: Option<String>,
    },
    Unknown {
        unknown: bool,
    },
}

#[derive(Serialize)]
struct BranchObject<'a> {
    player: Option<String>,
    label: &'a str,
    #[serde(flatten)]
    effect: EffectFields,
    to: usize,
    best: bool,
}

/// The points and the extra turn of a move. A move without one of them has no such field.
#[derive(Serialize)]
struct EffectFields {
    #[serde(skip_serializing_if = "Option::is_none")]
    gain: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    again: bool,
}

impl From<Effect> for EffectFields {
    fn from(Effect { gain, again }: Effect) -> Self {
        Self { gain: (gain != 0).then(|| number_of(gain).to_string()), again }
    }
}

impl LabelFields {
    fn of(label: &Label) -> Self {
        let written = |value: &Term| {
            value.written_within(LONGEST_VALUE).unwrap_or_else(|| outline::value_in_brief(value))
        };
        match label {
            Label::Turn { mover, winner, score } => Self::Turn {
                mover: mover.to_string(),
                winner: winner.name(),
                score: score.as_ref().map(ToString::to_string),
            },
            Label::Worth { outcome, value } => {
                Self::Worth { outcome: outcome.name(), value: value.as_ref().map(written) }
            }
            Label::Unknown => Self::Unknown { unknown: true },
        }
    }
}

impl<'a> TreeObject<'a> {
    pub fn of(tree: &'a Tree) -> Self {
        let branch = |branch: &'a Branch| BranchObject {
            player: branch.player.map(|player| player.to_string()),
            label: &branch.label,
            effect: branch.effect.into(),
            to: branch.to,
            best: branch.best,
        };
        let node = |node: &'a Node| NodeObject {
            position: meter::written(&node.position),
            label: LabelFields::of(&node.label),
            cut: node.cut,
            moves: node.branches.iter().map(branch).collect(),
        };
        Self { nodes: tree.nodes.iter().take_while(meter::goes_on).map(node).collect() }
    }
}

#[derive(Serialize)]
pub struct ThermographObject {
    mean: String,
    temperature: String,
    /// The corners of each wall, as pairs of a value and a temperature.
    left: Vec<[String; 2]>,
    right: Vec<[String; 2]>,
}

impl ThermographObject {
    pub fn of(graph: &Thermograph) -> Self {
        let [left, right] = Player::BOTH.map(|player| {
            let corners = graph.corners(player).into_iter();
            corners.map(|at| [at.value.to_string(), at.temperature.to_string()]).collect()
        });
        Self {
            mean: graph.mean.to_string(),
            temperature: graph.temperature.to_string(),
            left,
            right,
        }
    }
}

#[derive(Serialize)]
pub struct GuessObject<'a> {
    status: &'static str,
    check: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    prove: Option<&'a str>,
    proof: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    proved_for: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solved_for: Option<&'a str>,
    period: Option<usize>,
    step: Option<serde_json::Value>,
    exceptions: Option<&'a [Vec<i64>]>,
    beyond: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    refuted_at: Option<&'a [i64]>,
    known: usize,
    unknown: usize,
}

impl<'a> GuessObject<'a> {
    pub fn of(guess: &'a Guess) -> Self {
        let rule = guess.rule.as_ref();
        let (period, step) = rule.and_then(|rule| rule.period.clone()).unzip();
        let proof = rule.and_then(|rule| rule.proof.as_ref());
        let step = step.map(|step| match step {
            Value::Int(int) => int.into(),
            game => game.to_string().into(),
        });
        let status = match (rule, proof) {
            (None, _) => "none",
            (Some(_), None) => "observed",
            (Some(_), Some(_)) => "proved",
        };
        let solution = guess.solution.as_ref().filter(|(_, states)| states.is_ok());
        Self {
            status,
            check: rule.map(|rule| &*rule.check),
            prove: guess.proof_statement(),
            proof: proof.map(|proof| &*proof.method),
            proved_for: proof.map(|proof| &*proof.scope),
            solved_for: solution.map(|(scope, _)| scope.as_str()),
            period,
            step,
            exceptions: rule.map(|rule| &*rule.exceptions),
            beyond: rule.map(|rule| rule.beyond),
            refuted_at: guess.refuted_at.as_deref(),
            known: guess.known,
            unknown: guess.unknown,
        }
    }
}

#[derive(Serialize)]
pub struct LineObject<'a> {
    position: String,
    moves: Vec<MoveObject<'a>>,
    winner: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<String>,
}

#[derive(Serialize)]
struct MoveObject<'a> {
    player: String,
    label: &'a str,
    #[serde(flatten)]
    effect: EffectFields,
    position: String,
}

impl<'a> LineObject<'a> {
    pub fn of(line: &'a LineOfPlay) -> Self {
        let moves = line.moves.iter().map(|(player, step)| MoveObject {
            player: player.to_string(),
            label: &step.label,
            effect: step.effect.into(),
            position: meter::written(&step.result),
        });
        Self {
            position: line.start.to_string(),
            moves: moves.collect(),
            winner: line.winner.name(),
            score: line.score.as_ref().map(ToString::to_string),
        }
    }
}

#[derive(Serialize)]
pub struct QuotientObject<'a> {
    order: usize,
    generators: &'a [String],
    relations: &'a [[String; 2]],
    p_portion: Vec<&'a str>,
    /// Pairs of a game and the element of the quotient that it maps to.
    parts: Vec<(String, &'a str)>,
    period: Option<usize>,
    period_from: Option<u64>,
}

impl<'a> QuotientObject<'a> {
    pub fn of(quotient: &'a Quotient) -> Self {
        Self {
            order: quotient.monoid.order(),
            generators: &quotient.presentation.generators,
            relations: &quotient.presentation.relations,
            p_portion: quotient.p_portion().collect(),
            parts: quotient.parts().map(|(game, name)| (meter::written(game), name)).collect(),
            period: quotient.period.as_ref().map(|period| period.elements.len()),
            period_from: quotient.period.as_ref().map(|period| period.start),
        }
    }
}
