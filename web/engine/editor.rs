//! What the page's editor asks of a program: its statements and their mistakes, completions and
//! help. The page counts places in UTF-16 code units and the library in bytes, so each is
//! converted.

use crate::WorkerHost;
use crate::faults::{fault, page_range};
use crate::protocol::{Completion, Hover, Statement, StatementKind};
use crate::sessions::RULES;
use std::sync::Arc;
use upstar::editing::{
    Analysis, Draft, DraftStatement, PartKind, Soundness, TokenKind, byte_offset, tokens,
};
use upstar::{QuestionKind, Source};

/// A statement without its comments, its blank lines and its indentation. A line end can close a
/// line of a game, so those that are left stay.
fn code_of(statement: &str) -> String {
    let mut code = String::new();
    let mut gap = "";
    for token in tokens(statement) {
        match token.kind {
            TokenKind::LineEnd => gap = "\n",
            TokenKind::Space | TokenKind::Comment if gap.is_empty() => gap = " ",
            TokenKind::Space | TokenKind::Comment => {}
            _ => code.extend([std::mem::take(&mut gap), token.text]),
        }
    }
    code
}

fn kind_of(statement: &DraftStatement) -> StatementKind {
    let Some(part) = &statement.part else { return StatementKind::Unparsed };
    match (part.kind, part.question) {
        (PartKind::Constant, _) => StatementKind::Constant,
        (_, None) => StatementKind::Definition,
        (_, Some(QuestionKind::Expression)) => StatementKind::Expression,
        (_, Some(_)) => StatementKind::Cases,
    }
}

pub fn survey(program: &str) -> Vec<Statement> {
    let source = Source::new(RULES, program);
    let describe = |statement: &DraftStatement| {
        let text = &source.text()[statement.range.clone()];
        Statement {
            kind: kind_of(statement),
            range: page_range(source.text(), &statement.range),
            text: text.into(),
            code: code_of(text),
            names: statement.names.clone(),
            fault: match &statement.soundness {
                Soundness::Sound => None,
                Soundness::Mistaken(error) | Soundness::Waiting(error) => Some(fault(error)),
            },
            is_waiting: matches!(statement.soundness, Soundness::Waiting(_)),
        }
    };
    Draft::new(Arc::new(WorkerHost), &source).statements().iter().map(describe).collect()
}

/// The words that start with what has been typed before a place, in either case.
pub fn completions(program: &str, place: usize) -> Vec<Completion> {
    let source = Source::new(RULES, program);
    let place = byte_offset(source.text(), place);
    let mut words_before =
        source.text()[..place].rsplit(|c: char| !c.is_alphanumeric() && c != '_');
    let typed = words_before.next().unwrap_or_default().to_lowercase();
    let mut analysis = Analysis::new(Arc::new(WorkerHost), &source);
    let mut words = analysis.completions(place);
    words.retain(|word| word.to_lowercase().starts_with(&typed));
    words.into_iter().map(|word| Completion { meaning: analysis.meaning(&word), word }).collect()
}

pub fn hover(program: &str, place: usize) -> Option<Hover> {
    let source = Source::new(RULES, program);
    let text = source.text();
    let found = Analysis::new(Arc::new(WorkerHost), &source).hover(byte_offset(text, place));
    found.map(|(word, meaning)| Hover { range: page_range(text, &word), meaning })
}
