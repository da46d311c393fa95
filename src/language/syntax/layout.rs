//! Layout: the pass before parsing that decides where each statement ends.
//!
//! A line end closes a statement, or a line of a game, unless the statement plainly goes on. That
//! rule looks at the tokens on both sides of the line end, which is awkward in a grammar. So this
//! pass applies it first. It replaces comments, and the line ends that close nothing, with spaces.
//! Every other byte keeps its offset, so a span of the result is also a span of the source.
//!
//! Brackets are matched here too. An error can then show both ends of a pair, and the depth is
//! bounded before the parser recurses.

use super::tokens::{STATEMENT_WORDS, Token, TokenKind, is_star, tokens, with_depth};
use crate::base::error::{Error, Locate, Result, mistake};
use crate::base::input::SAVE_AS_UTF_8;
use crate::base::limits::Limit;
use crate::base::source::{Source, Span};
use std::sync::Arc;

/// A line that ends in one of these signs continues on the next line. Stars are not listed, because
/// a star can also end an expression.
const CONTINUES_AT_END: [&str; 32] = [
    "&", "+", "-", "−", "–", "/", "//", "%", "×", "·", "⋅", "⩽", "⩾", "<", ">", "<=", ">=", "==",
    "!=", "≤", "≥", "≠", ".", ",", "=", "->", "→", "+-", "±", "&&", "−>", "–>",
];

/// A line that starts with one of these continues the one before.
pub(super) const CONTINUES_AT_START: [&str; 9] =
    ["for", "then", "else", "and", "or", "where", "->", "→", "."];

/// The text as the grammar will see it.
pub struct LaidOut {
    pub text: String,
    /// The last statement needs another line.
    pub is_unfinished: bool,
}

/// A bracket or a quote that is not matched, or a character that no program may have.
pub struct LayoutError {
    pub error: Error,
    /// More lines could fix it, so a prompt should wait for them.
    pub is_unfinished: bool,
}

/// A bracket that has not been closed yet.
struct OpenBracket<'a> {
    token: Token<'a>,
    /// It opens the body of a game. A line end directly inside such a bracket can close a line of
    /// the game. Inside any other bracket, it closes nothing.
    is_game_body: bool,
}

/// The state of the one pass over the tokens.
struct Scanner<'a> {
    source: &'a Arc<Source>,
    /// All the tokens but spaces and comments. Every index in this file refers to this list.
    tokens: &'a [Token<'a>],
    /// The open brackets, with the innermost last.
    open: Vec<OpenBracket<'a>>,
    /// The index of the first token of the current statement, or of the current line of a game. It
    /// is `None` between two of them.
    line_start: Option<usize>,
    /// Whether there has been a `->` since `line_start`. A move continues at least to its arrow.
    arrow_seen: bool,
}

/// Blanks the comments and the line ends that close nothing, and checks the brackets and quotes.
pub fn lay_out(source: &Arc<Source>) -> Result<LaidOut, LayoutError> {
    let significant =
        |token: &Token<'_>| !matches!(token.kind, TokenKind::Space | TokenKind::Comment);
    let tokens: Vec<Token<'_>> = tokens(&source.text).filter(significant).collect();
    let mut scanner =
        Scanner { source, tokens: &tokens, open: Vec::new(), line_start: None, arrow_seen: false };
    let mut text = String::with_capacity(source.text.len());
    // The index of the latest token that is not a line end.
    let mut last = 0;
    for (index, token) in tokens.iter().enumerate() {
        if token.kind == TokenKind::LineEnd {
            // Of several line ends in a row, the first decides.
            if index != last + 1 || scanner.line_start.is_none() || scanner.continues_after(last) {
                continue;
            }
            scanner.line_start = None;
        } else {
            scanner.take(index)?;
            last = index;
        }
        text.extend(std::iter::repeat_n(' ', token.start - text.len()));
        text.push_str(token.text);
    }
    if let Some(OpenBracket { token: bracket, .. }) = scanner.open.last() {
        let error =
            mistake(&scanner.span(bracket), format!("this `{}` is never closed", bracket.text));
        let error = error.with_help(format!("add a `{}`", closing_bracket(bracket.text)));
        return Err(LayoutError { error, is_unfinished: true });
    }
    let is_unfinished = scanner.line_start.is_some() && scanner.continues_after(last);
    Ok(LaidOut { text, is_unfinished })
}

fn zero_byte_error(span: &Span) -> Error {
    mistake(span, "found a zero byte, so this is not a text file in UTF-8")
        .with_note("It may be UTF-16 without a byte order mark.")
        .with_help(SAVE_AS_UTF_8)
}

fn closing_bracket(opener: &str) -> &'static str {
    match opener {
        "(" => ")",
        "[" => "]",
        _ => "}",
    }
}

impl Scanner<'_> {
    fn span(&self, token: &Token<'_>) -> Span {
        self.source.span(token.start, token.end())
    }

    /// The text of a token, or the empty text if the index is past the end.
    fn text(&self, index: usize) -> &str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    /// Whether the innermost open bracket is the body of a game.
    fn in_game(&self) -> bool {
        self.open.last().is_some_and(|bracket| bracket.is_game_body)
    }

    /// Whether the statement starts with `game NAME`, and no bracket is open.
    fn in_game_header(&self) -> bool {
        let named = |first: usize| self.tokens.get(first + 1).is_some_and(is_name);
        self.open.is_empty()
            && self.line_start.is_some_and(|first| self.text(first) == "game" && named(first))
    }

    /// Updates the state for one token that is not a line end.
    fn take(&mut self, index: usize) -> Result<(), LayoutError> {
        let token = self.tokens[index];
        if self.line_start.is_none() {
            self.line_start = Some(index);
            self.arrow_seen = false;
        }
        let fatal = |error: Error| LayoutError { error, is_unfinished: false };
        self.refuse_undecoded(&token).map_err(fatal)?;
        match token.kind {
            TokenKind::Open => {
                let is_game_body = token.text == "{" && self.in_game_header();
                self.open.push(OpenBracket { token, is_game_body });
                Limit::Nesting.admit(self.open.len()).at(&self.span(&token)).map_err(fatal)?;
                if is_game_body {
                    self.line_start = None;
                }
            }
            TokenKind::Close => self.close(index).map_err(fatal)?,
            TokenKind::UnclosedText => {
                let end_of_quote = self.source.text.ceil_char_boundary(token.start + 1);
                let quote = self.source.span(token.start, end_of_quote);
                let error = mistake(&quote, "this text is never closed").with_help("add a `\"`");
                return Err(LayoutError { error, is_unfinished: true });
            }
            _ if token.text.starts_with(char::is_control) => {
                return Err(fatal(self.control_character_error(&token)));
            }
            _ if token.text == ";" && (self.open.is_empty() || self.in_game()) => {
                self.line_start = None;
            }
            _ => {
                self.arrow_seen |=
                    token.text == "→" || token.text.len() > 1 && token.text.ends_with('>');
            }
        }
        Ok(())
    }

    fn control_character_error(&self, token: &Token<'_>) -> Error {
        let span = self.span(token);
        // A zero byte anywhere shows that the real fault is the file's encoding.
        if self.source.text.contains('\0') {
            return zero_byte_error(&span);
        }
        mistake(&span, format!("found the control character {}", token.text.escape_unicode()))
            .with_help("text copied from a terminal can hold colour codes; take them out")
    }

    /// Refuses a token which shows that the file is not in UTF-8. There are two signs of that.
    /// Bytes that did not decode have become U+FFFD. And UTF-16 without a byte order mark decodes
    /// as UTF-8, but with a zero byte beside each ASCII character. Comments are not tested, so they
    /// may hold such bytes.
    fn refuse_undecoded(&self, token: &Token<'_>) -> Result<()> {
        let Some((at, found)) =
            token.text.match_indices([char::REPLACEMENT_CHARACTER, '\0']).next()
        else {
            return Ok(());
        };
        let span = self.source.span(token.start + at, token.start + at + found.len());
        if found == "\0" {
            return Err(zero_byte_error(&span));
        }
        Err(mistake(&span, "found bytes that are not UTF-8").with_help(SAVE_AS_UTF_8))
    }

    /// Matches the closing bracket at `index` with the innermost open one.
    fn close(&mut self, index: usize) -> Result<()> {
        let token = &self.tokens[index];
        let Some(opener) = self.open.pop() else {
            let message = format!("this `{}` closes nothing", token.text);
            return Err(mistake(&self.span(token), message));
        };
        let expected = closing_bracket(opener.token.text);
        if token.text != expected {
            let message = format!("expected `{}`, but found `{}`", expected, token.text);
            return Err(mistake(&self.span(token), message)
                .with_related(&self.span(&opener.token), "to close this"));
        }
        if opener.is_game_body {
            // The `game` statement is current again, and the next line end must close it.
            self.line_start = Some(index);
        }
        Ok(())
    }

    /// Whether the statement continues past a line whose last token has the index `last`.
    fn continues_after(&self, last: usize) -> bool {
        let first = self.line_start.unwrap_or(last);
        let is_ending = self.text(first + 1) == "wins" && self.text(first + 2) == "if";
        let is_move = matches!(self.text(first), "left" | "right" | "move") && !is_ending;
        if self.in_game() && is_move && !self.arrow_seen {
            return true;
        }
        if (!self.open.is_empty() && !self.in_game())
            || self.in_game_header()
            || self.needs_right_operand(last)
        {
            return true;
        }
        let next = self.next_past_line_ends(last);
        match self.text(next) {
            // Outside a game, `if ... then` starts a new question, and any other `if` is a clause.
            "if" => self.in_game() || !self.then_follows(next),
            "gain" | "again" => self.in_game() && is_move,
            word => CONTINUES_AT_START.contains(&word),
        }
    }

    /// The index of the first token after `index` that is not a line end.
    fn next_past_line_ends(&self, index: usize) -> usize {
        let blank = self.tokens[index + 1..].iter().take_while(|t| t.kind == TokenKind::LineEnd);
        index + 1 + blank.count()
    }

    /// Whether the token at `index` is an operator or a keyword that needs something after it.
    fn needs_right_operand(&self, index: usize) -> bool {
        let token = &self.tokens[index];
        if is_star(token.text) {
            return self.star_multiplies(index);
        }
        CONTINUES_AT_END.contains(&token.text) || token.is_connective()
    }

    /// Whether a star at the end of a line is a multiplication. It is one only if it follows an
    /// operand without touching it: `2 *` continues, but `2*` and `1 + *` are complete.
    fn star_multiplies(&self, star: usize) -> bool {
        if self.line_start == Some(star) {
            return false;
        }
        let before = &self.tokens[star - 1];
        let is_statement_word =
            self.line_start == Some(star - 1) && STATEMENT_WORDS.contains(&before.text);
        let is_operand = matches!(before.kind, TokenKind::Number | TokenKind::Close)
            || is_name(before) && !is_statement_word;
        is_operand && before.end() < self.tokens[star].start
    }

    /// Whether the `if` at `index` has a `then`, which makes it a conditional and not a clause.
    fn then_follows(&self, index: usize) -> bool {
        let rest = with_depth(self.tokens[index + 1..].iter().copied());
        for (at, (token, depth)) in (index + 1..).zip(rest) {
            match token.text {
                _ if depth > 0 => {}
                _ if depth < 0 => return false,
                "then" => return true,
                "for" | "if" | "let" | ";" => return false,
                "\n" if self.ends_condition(at) => return false,
                _ => {}
            }
        }
        false
    }

    /// Whether the line end at `index` ends the condition of an `if`. Of several line ends in a
    /// row, the first decides.
    fn ends_condition(&self, index: usize) -> bool {
        self.tokens[index - 1].kind != TokenKind::LineEnd
            && !self.needs_right_operand(index - 1)
            && !CONTINUES_AT_START.contains(&self.text(self.next_past_line_ends(index)))
    }
}

fn is_name(token: &Token<'_>) -> bool {
    token.kind == TokenKind::Word && !token.is_reserved()
}
