//! What people are shown of each kind of answer, as a list of blocks.
//!
//! This is the one place that turns findings into sentences and tables for text, Markdown, LaTeX
//! and HTML. An *exhibit* is a structured value, such as a game tree or a thermograph. To show a
//! new kind of exhibit in those formats, add an arm to [`exhibit_blocks`].

use super::blocks::{Block, Rows, Ruling, Theorem};
use super::counterexample::grounds_of;
use super::outline::with_player;
use super::{proofs, rows};
use crate::base::wording::counted;
use crate::language::value::{Argument, Exhibit, Guess, Label, LineOfPlay, Piece, Tree, Value};
use crate::study::{AnswerKind, Finding, Proof, Standing, Verdict};
use crate::theory::Thermograph;

/// Where an answer will be read. This matters only for a line of play and for a thermograph.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Medium {
    /// Text and HTML, which can draw a position beside the text about it.
    Screen,
    /// Markdown and LaTeX, which draw no positions and are pasted into documents. A line of play
    /// and a thermograph are tables there.
    Paper,
}

pub fn describe(finding: &Finding, medium: Medium) -> Vec<Block<'_>> {
    match finding {
        Finding::Value(value) => match value.as_exhibit() {
            Some(exhibit) => exhibit_blocks(exhibit, value, medium),
            None => vec![Block::Value(value)],
        },
        Finding::Table(table) => vec![Block::Results(table)],
        Finding::Check(verdict) => vec![Block::Ruling(check_ruling(verdict))],
        Finding::Proof(proof) => vec![Block::Ruling(proof_ruling(proof))],
    }
}

/// The blocks of an exhibit. `value` is the value that holds the exhibit.
fn exhibit_blocks<'a>(exhibit: &'a Exhibit, value: &'a Value, medium: Medium) -> Vec<Block<'a>> {
    let as_written = || vec![Block::Value(value)];
    let picture_or = |otherwise| vec![Block::Picture { subject: value, otherwise }];
    match (exhibit, medium) {
        (Exhibit::Argument(argument), _) => steps(argument),
        (Exhibit::Drawing(_), _) | (Exhibit::Thermograph(_), Medium::Screen) => {
            picture_or(as_written())
        }
        (Exhibit::Guess(guess), _) => guess_sentences(guess),
        (Exhibit::Line(line), Medium::Screen) => picture_or(line_as_sequence(line)),
        (Exhibit::Line(line), Medium::Paper) => line_as_table(line),
        (Exhibit::MisereValue(_) | Exhibit::Stored(_), _) => as_written(),
        (Exhibit::Playtest(report), _) => steps(&report.account()),
        (Exhibit::Quotient(quotient), _) => steps(&quotient.account()),
        (Exhibit::Thermograph(graph), Medium::Paper) => thermograph_as_table(graph),
        (Exhibit::Tree(tree), _) => picture_or(tree_as_outline(tree)),
    }
}

fn prose<'a>(sentence: impl Into<String>) -> Block<'a> {
    Block::Sentence(vec![Piece::Prose(sentence.into())])
}

fn steps<'a>(argument: &Argument) -> Vec<Block<'a>> {
    argument.steps.iter().map(Block::from).collect()
}

/// What was found, and then the statements that the user can paste.
fn guess_sentences<'a>(guess: &Guess) -> Vec<Block<'a>> {
    let statements = guess.statements().map(|line| Block::Sentence(vec![Piece::code(line)]));
    guess.remarks().into_iter().map(prose).chain(statements).collect()
}

fn line_as_sequence(line: &LineOfPlay) -> Vec<Block<'_>> {
    let opening = Piece::Prose(format!("{} starts from", line.first));
    let mut positions = vec![(vec![opening], &line.start)];
    for ((player, step), number) in line.moves.iter().zip(1..) {
        let label = with_player(*player, &step.words());
        let spoken = with_player(*player, &step.spoken());
        let phrase = Piece::sentence(&format!("{number}. % ->"), [Piece::Move(label, spoken)]);
        positions.push((phrase, &step.result));
    }
    vec![Block::Sequence(positions), prose(&line.closing_words)]
}

fn line_as_table<'a>(line: &LineOfPlay) -> Vec<Block<'a>> {
    let moves = Rows { cells: rows::of_line(line), labels: 1, is_centred: false };
    vec![Block::Rows(moves), prose(&line.closing_words)]
}

fn thermograph_as_table<'a>(graph: &Thermograph) -> Vec<Block<'a>> {
    let measures = [&graph.mean, &graph.temperature].map(Piece::maths);
    let corners = Rows { cells: rows::of_thermograph(graph), labels: 1, is_centred: true };
    vec![Block::Sentence(Piece::sentence("Mean %, temperature %.", measures)), Block::Rows(corners)]
}

/// The outline, and then a sentence for each thing that the tree leaves out.
fn tree_as_outline(tree: &Tree) -> Vec<Block<'_>> {
    let labels = || tree.nodes.iter().map(|node| &node.label);
    let mut blocks = vec![Block::Outline(tree)];
    if labels().any(|label| matches!(label, Label::Worth { value: None, .. })) {
        blocks.push(prose("Play seems to have no bound, and no values were found."));
    }
    if labels().any(|label| matches!(label, Label::Unknown)) {
        blocks.push(prose(
            "Who wins was not found where it says ?, and a move that is not marked may be as good \
             as one that is.",
        ));
    }
    if let Some(depth) = tree.cut_at() {
        blocks.push(prose(format!("Cut at depth {depth}; a last argument gives another depth.")));
    }
    blocks
}

fn check_ruling<'a>(verdict: &Verdict) -> Ruling<'a> {
    let unknown = counted(verdict.unknown, "case");
    let passed = verdict.passed;
    let mut grounds = verdict.counterexample.as_ref().map(grounds_of).unwrap_or_default();
    grounds.push(Piece::Prose(match (&verdict.counterexample, verdict.unknown) {
        (None, 0) => format!(" ({})", counted(passed, "case")),
        (None, _) => format!(" in {unknown}; true in the other {passed}"),
        (Some(_), 0) => String::new(),
        (Some(_), _) => format!(" ({unknown} before it stayed unknown)"),
    }));
    Ruling {
        status: verdict.status(),
        holds: verdict.kind() == AnswerKind::Passed,
        is_heading: false,
        grounds,
        support: Vec::new(),
        theorem: None,
    }
}

fn proof_ruling<'a>(proof: &Proof) -> Ruling<'a> {
    let mut lines = proofs::lines(proof).into_iter();
    let grounds = lines.next().unwrap_or_default();
    Ruling {
        status: proofs::status(proof),
        holds: proof.kind() == AnswerKind::Proved,
        is_heading: true,
        grounds,
        support: lines.map(Block::Sentence).chain(steps(&proof.argument)).collect(),
        theorem: theorem(proof),
    }
}

/// The claim as a theorem, if it is proved.
fn theorem(proof: &Proof) -> Option<Theorem> {
    let Standing::Proved(method) = &proof.standing else { return None };
    let statement = if proof.scope.is_empty() {
        Piece::sentence("%.", [Piece::code(&proof.claim)])
    } else {
        Piece::sentence("For all %: %.", [&proof.scope, &proof.claim].map(Piece::code))
    };
    let by_induction = |measure| Piece::sentence("By induction on %.", [Piece::code(measure)]);
    Some(Theorem { statement, method: method.measure().map(by_induction).unwrap_or_default() })
}
