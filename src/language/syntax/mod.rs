//! The parser: it turns source text into a syntax tree in which every node has a span.
//!
//! This is the only part of the crate that uses the parser generator pest. It does not know what
//! names refer to, or what types expressions have. `parse` works in four steps:
//!
//! 1. `layout` matches the brackets, and decides which line ends close a statement. It works on the
//!    rough tokens of `tokens`.
//! 2. pest parses the result with `grammar/cgt.pest`. If that fails, `errors` words the failure,
//!    with help from `foreign` for notation from papers and other languages.
//! 3. `builder`, `operators` and `operands` turn pest's parse tree into the tree of `ast`. On the
//!    way, `ambiguity` refuses notation that has two meanings, such as `2^3`.
//! 4. `stray_lines` refuses a line that could be either a new question or the rest of the statement
//!    above it.
//!
//! `recovery` parses what it can of a text that has errors, for an editor.
//!
//! `notation` is a second, smaller parser, for values as other programs print them. The two parsers
//! share `literals`.

mod ambiguity;
pub mod ast;
mod builder;
mod errors;
mod foreign;
mod layout;
mod literals;
mod notation;
mod operands;
mod operators;
mod recovery;
mod stray_lines;
mod tokens;

pub use ambiguity::{could_add_nimber, star_or_product};
pub use foreign::{TRANSFINITE, for_infinity, is_transfinite};
pub use literals::{quotient, ups};
pub use notation::{read_game, read_impartial};
pub use recovery::{Recovered, parse_with_recovery};
pub use stray_lines::end_of_range_or_question;
pub use tokens::{RESERVED, Token, TokenKind, flattened, on_one_line, tokens, with_depth};

use crate::base::error::{Locate, Result};
use crate::base::limits::Limit;
use crate::base::source::Source;
use builder::{Builder, Children};
use grammar::{Grammar, Rule};
use pest::Parser;
use std::sync::Arc;

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "grammar/cgt.pest"]
    pub struct Grammar;
}

/// Parses a file, or one input at the prompt. It stops at the first syntax error.
pub fn parse(source: &Arc<Source>) -> Result<Vec<ast::Statement>> {
    Limit::Source.admit(source.text.len()).at(&source.span(0, 0))?;
    let text = layout::lay_out(source).map_err(|failure| failure.error)?.text;
    let file = Grammar::parse(Rule::file, &text)
        .map_err(|error| errors::explain(&error, source, &text))?;
    let mut builder = Builder::new(source);
    let statements = file.flat_map(Children::of).map(|statement| builder.statement(statement));
    let mut statements = statements.collect::<Result<Vec<_>>>()?;
    stray_lines::refuse(&mut statements, &text)?;
    Ok(statements)
}

/// An estimate of the peak memory, in bytes, that [`parse`] needs for this source.
pub fn memory_to_parse(source: &Source) -> usize {
    /// Measured on a long list of numbers. Most of it is pest's queue of matched rules.
    const BYTES_FOR_A_TOKEN: usize = 250;
    let is_parsed = |token: &Token<'_>| {
        !matches!(token.kind, TokenKind::Space | TokenKind::LineEnd | TokenKind::Comment)
    };
    tokens(&source.text).filter(is_parsed).count().saturating_mul(BYTES_FOR_A_TOKEN)
}

/// The text as the grammar sees it: comments are blanked, and the only line ends left are those
/// that close a statement or a line of a game. Returns `None` if the brackets or quotes do not
/// match, or the text has a character that no program may have.
pub fn laid_out(source: &Arc<Source>) -> Option<String> {
    layout::lay_out(source).ok().map(|layout| layout.text)
}

/// Whether input at the prompt needs another line.
pub fn is_unfinished(text: &str) -> bool {
    match layout::lay_out(&Source::new("", text)) {
        Ok(layout) => layout.is_unfinished,
        Err(failure) => failure.is_unfinished,
    }
}

/// Parses a built-in's signature, such as `gcd(a: int, b: int): int`, into its parameters and its
/// result type.
pub fn parse_signature(text: &str) -> Option<(Vec<ast::Parameter>, ast::TypeName)> {
    let source = Source::new("signature", text);
    let signature = Grammar::parse(Rule::signature, text).ok()?.next()?;
    let mut after_name = Children::of(signature).skip(1);
    let mut builder = Builder::new(&source);
    let parameters = builder.parameters(after_name.next()?).ok()?;
    let result = builder.type_name(after_name.next()?).ok()?;
    Some((parameters, result))
}
