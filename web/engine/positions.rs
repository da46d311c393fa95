//! Finding the position that a question, or one case of a table, is about, for the board to show.
//!
//! In `table outcome(Nim(n)) for n in 1..9` that is `Nim(n)`. Each piece of the question that could
//! be the game is put in a list with the question's clauses, as `[Nim(n) for n in 1..9]`. The first
//! piece for which the checker finds a list of games is the one.

use crate::play::{MOST_MOVES, start};
use crate::sessions::INPUT;
use std::ops::Range;
use std::time::Duration;
use upstar::editing::{TokenKind, outline, tokens, with_depth};
use upstar::{Player, QuestionKind, Session, Source, View};

/// The time limit for listing the positions. Nobody asked for them, so they must not be slow.
const TIME: Duration = Duration::from_millis(300);

/// No table with more cases than this has cells to click.
const MOST_CASES: usize = 5_000;

/// A position to open with is looked for in this many questions, and this many cases of each.
const MOST_QUESTIONS: usize = 12;
const EARLY_CASES: usize = 16;

/// A position whose text has more bytes than this is too large to put on the board.
const LONGEST_POSITION: usize = 5_000;

/// The functions that ask about misère play of their first argument.
const MISERE_QUESTIONS: [&str; 4] = ["misere", "misere_grundy", "misere_value", "genus"];

/// Splits a question into its expression and its clauses, and drops any keyword such as `table`.
fn expression_and_clauses(question: &str) -> (&str, &str) {
    let kind = outline(&Source::new("question", question)).first().and_then(|part| part.question);
    let keyword = kind.filter(|&kind| kind != QuestionKind::Expression).map(QuestionKind::name);
    let rest = keyword.and_then(|keyword| question.strip_prefix(keyword)).unwrap_or(question);
    let first_clause = with_depth(tokens(rest))
        .find(|(token, depth)| *depth == 0 && ["for", "let"].contains(&token.text));
    rest.split_at(first_clause.map_or(rest.len(), |(token, _)| token.start))
}

/// The pieces of an expression that may be its game: the first argument of each call, from left to
/// right and so from the outermost call inward, and then the whole expression.
fn candidates(expression: &str) -> Vec<String> {
    // For each open bracket, where its first argument starts, or `None` once that has ended.
    let mut open = Vec::new();
    let mut arguments = Vec::new();
    for token in tokens(expression) {
        let ends_argument = token.kind == TokenKind::Close || token.text == ",";
        if ends_argument && let Some(start) = open.last_mut().and_then(Option::take) {
            arguments.push(start..token.start);
        }
        match token.kind {
            TokenKind::Open => open.push(Some(token.end())),
            TokenKind::Close => drop(open.pop()),
            _ => {}
        }
    }
    arguments.sort_by_key(|range| range.start);
    let game = |range: Range<usize>| {
        let before = tokens(&expression[..range.start]);
        let function = before.filter(|token| token.kind == TokenKind::Word).last();
        // A question about misère play must not be shown as a board that is played normally.
        if function.is_some_and(|function| MISERE_QUESTIONS.contains(&function.text)) {
            format!("misere_play({})", &expression[range])
        } else {
            expression[range].into()
        }
    };
    arguments.into_iter().map(game).chain([expression.into()]).collect()
}

/// The expressions of a table's columns. Any other question has one.
fn columns(expression: &str) -> Vec<&str> {
    let commas =
        with_depth(tokens(expression)).filter(|(token, depth)| *depth == 0 && token.text == ",");
    let ends = commas.map(|(comma, _)| comma.start).chain([expression.len()]);
    let mut start = 0;
    ends.map(|end| &expression[std::mem::replace(&mut start, end + 1)..end]).collect()
}

/// The position that a candidate gives in each case of the clauses, or `None` if it is not a game.
/// Without clauses, the position keeps the text that it was written in.
fn positions_of(session: &mut Session, candidate: &str, clauses: &str) -> Option<Vec<String>> {
    // The line ends keep a comment from swallowing a closing bracket.
    let all_cases = Source::new(INPUT, &format!("[({candidate}\n) {clauses}\n]"));
    session.type_of(&all_cases).ok().filter(|ty| ty == "list<game>")?;
    if clauses.is_empty() {
        return Some(vec![candidate.trim().into()]);
    }
    let View::List(games) = session.evaluate(&all_cases, &[], &mut Vec::new()).ok()?.view() else {
        return None;
    };
    Some(games.iter().take(MOST_CASES).map(ToString::to_string).collect())
}

/// The positions behind one column of a question, a case at a time.
fn behind(session: &mut Session, question: &str, column: usize) -> Option<Vec<String>> {
    let (expression, clauses) = expression_and_clauses(question);
    let mut candidates = candidates(columns(expression).get(column)?).into_iter();
    candidates.find_map(|candidate| positions_of(session, &candidate, clauses))
}

fn in_time<T>(session: &mut Session, work: impl FnOnce(&mut Session) -> T) -> T {
    session.set_timeout(Some(TIME));
    let result = work(session);
    session.set_timeout(None);
    result
}

/// The position behind one cell of a table, as an expression. Cases and columns count from 0.
pub fn of_cell(
    session: &mut Session,
    question: &str,
    case: usize,
    column: usize,
) -> Option<String> {
    let positions = in_time(session, |session| behind(session, question, column))?;
    positions.into_iter().nth(case).filter(|text| text.len() <= LONGEST_POSITION)
}

/// How many moves Left has, or `None` if they cannot be listed.
fn count_moves(session: &mut Session, position: &str) -> Option<usize> {
    Some(start(session, position, Player::Left).ok()?.moves().ok()?.len())
}

/// The first position behind these questions in which Left has a move, and not too many to list.
/// Failing that, it is the first that can be shown at all, or else the first, whose error the board
/// will give.
pub fn opening(session: &mut Session, questions: &[String]) -> Option<String> {
    in_time(session, |session| {
        let mut first = None;
        let mut first_finished = None;
        for question in questions.iter().take(MOST_QUESTIONS) {
            let mut positions = behind(session, question, 0).unwrap_or_default();
            // The first cases tend to be trivial, and late ones too large to play.
            positions.truncate(EARLY_CASES);
            let usual_case = positions.len() * 2 / 3;
            positions.rotate_left(usual_case);
            for position in positions.into_iter().filter(|text| text.len() <= LONGEST_POSITION) {
                match count_moves(session, &position) {
                    Some(1..=MOST_MOVES) => return Some(position),
                    Some(0) => drop(first_finished.get_or_insert(position)),
                    _ => {
                        first.get_or_insert(position);
                        break;
                    }
                }
            }
        }
        first_finished.or(first)
    })
}
