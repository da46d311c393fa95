//! Parsing a text that is half written, for an editor.
//!
//! The parser stops at its first error, and an unclosed bracket or quote can put that error far
//! from its cause. So a text that does not parse is cut into *pieces*, at each line that looks like
//! the start of a statement, and the pieces are parsed one at a time. Those that fail are blanked
//! out with spaces, which keeps the byte offsets of all the others.
//!
//! A piece that needs more lines takes in the pieces after it. So a statement is blanked whole or
//! not at all, and a game is never read without one of its moves.

use super::ast::Statement;
use super::layout::CONTINUES_AT_START;
use super::tokens::{STATEMENT_WORDS, TokenKind, tokens};
use super::{is_unfinished, parse};
use crate::base::error::Error;
use crate::base::source::Source;
use std::ops::Range;
use std::sync::Arc;

/// Recovery gives up after this many syntax errors, since each costs a copy of the whole text.
const MOST_SYNTAX_ERRORS: usize = 20;

/// A statement takes in at most this many pieces, since it is scanned again for each.
const MOST_PIECES_JOINED: usize = 200;

/// As much of a text as could be parsed.
pub struct Recovered {
    /// The text, with spaces in place of the statements that do not parse.
    pub source: Arc<Source>,
    /// The statements of that text.
    pub statements: Vec<Statement>,
    /// Each stretch that was blanked, with its error.
    pub unparsed: Vec<(Range<usize>, Error)>,
}

/// Parses a text, leaving out each statement that has a syntax error. If there are too many, all
/// the text from there on is left out.
pub fn parse_with_recovery(source: &Arc<Source>) -> Recovered {
    if let Ok(statements) = parse(source) {
        return Recovered { source: source.clone(), statements, unparsed: Vec::new() };
    }
    let whole = 0..source.text.len();
    let stretches = stretches(&source.text);
    let mut unparsed = Vec::new();
    let mut rest = source.clone();
    for stretch in &stretches {
        // A stretch is tried on its own first, since that does not copy the whole text.
        if parse(&Source::new("", &source.text[stretch.clone()])).is_ok() {
            continue;
        }
        let alone = blanked(&blanked(source, 0..stretch.start), stretch.end..whole.end);
        let Err(error) = parse(&alone) else { continue };
        let is_last = unparsed.len() + 1 == MOST_SYNTAX_ERRORS;
        let left_out = stretch.start..if is_last { whole.end } else { stretch.end };
        rest = blanked(&rest, left_out.clone());
        unparsed.push((left_out, error));
        if is_last {
            break;
        }
    }
    // Some errors show only between two statements, such as a line that could continue either.
    loop {
        let error = match parse(&rest) {
            Ok(statements) => return Recovered { source: rest, statements, unparsed },
            Err(error) => error,
        };
        let place = error.span().map_or(0, |span| span.range().start);
        let around = stretches.iter().find(|stretch| stretch.contains(&place));
        let Some(stretch) = around.filter(|_| unparsed.len() < MOST_SYNTAX_ERRORS) else {
            unparsed.push((whole.clone(), error));
            return Recovered { source: blanked(source, whole), statements: Vec::new(), unparsed };
        };
        rest = blanked(&rest, stretch.clone());
        unparsed.push((stretch.clone(), error));
    }
}

/// Whether a line starts with a word that hardly ever starts anything but a statement.
fn surely_starts_statement(line: &str) -> bool {
    let first = line.split_whitespace().next().unwrap_or_default();
    first != "let" && STATEMENT_WORDS.contains(&first)
}

/// Whether a line could start a statement, going by its layout and its first token.
fn may_start_statement(line: &str) -> bool {
    let Some(first) = tokens(line).next() else { return false };
    let is_opening = matches!(first.kind, TokenKind::Word | TokenKind::Number | TokenKind::Open);
    let continues = CONTINUES_AT_START.contains(&first.text)
        || ["if", "move", "left", "right"].contains(&first.text);
    surely_starts_statement(line) || is_opening && !continues
}

/// Cuts a text into stretches that each hold whole statements, or one that does not parse.
fn stretches(text: &str) -> Vec<Range<usize>> {
    let line_at = |start: usize| text[start..].lines().next().unwrap_or_default();
    let line_starts = text.match_indices('\n').map(|(line_end, _)| line_end + 1);
    let later_starts = line_starts.filter(|&start| may_start_statement(line_at(start)));
    let cuts: Vec<usize> = [0].into_iter().chain(later_starts).chain([text.len()]).collect();

    let mut stretches = Vec::new();
    let mut first = 0;
    while first + 1 < cuts.len() {
        let reach = (first + 1..cuts.len()).take(MOST_PIECES_JOINED);
        let mut ends = reach.take_while(|&end| {
            end == first + 1 || !surely_starts_statement(line_at(cuts[end - 1]))
        });
        // A piece that nothing finishes has an unclosed bracket or quote, and stands alone.
        let end = ends.find(|&end| !is_unfinished(&text[cuts[first]..cuts[end]]));
        let end = end.unwrap_or(first + 1);
        stretches.push(cuts[first]..cuts[end]);
        first = end;
    }
    stretches
}

/// The source with spaces in place of some whole lines. Lines of comment stay, as they may describe
/// the next statement.
fn blanked(source: &Source, lines: Range<usize>) -> Arc<Source> {
    let text = &source.text;
    let blank_line =
        |line: &str| if line.starts_with('#') { line.into() } else { " ".repeat(line.len()) };
    let blank_lines: Vec<String> = text[lines.clone()].split('\n').map(blank_line).collect();
    let blanked = [&text[..lines.start], &blank_lines.join("\n"), &text[lines.end..]].concat();
    debug_assert_eq!(blanked.len(), text.len(), "the other statements keep their offsets");
    Arc::new(Source { name: source.name.clone(), text: blanked, path: source.path.clone() })
}
