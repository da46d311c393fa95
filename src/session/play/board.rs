//! The picture of a match's position, and what can be done by clicking it.

use super::Match;
use crate::base::stack::on_large_stack;
use crate::board::{EMPTY, WILDCARD, is_symbol};
use crate::language::syntax::{TokenKind, tokens};
use crate::render::{edits, playing_board};

impl Match<'_> {
    /// The position as SVG. Each cell, vertex, edge and counter has an invisible `rect` over it,
    /// whose `data-place` names it. Those names mean nothing outside this position.
    pub fn picture(&self) -> String {
        let start = self.earlier.first().unwrap_or(&self.turn);
        on_large_stack(|| playing_board(&self.turn.position, &start.position))
    }

    /// For editing the board: the positions that a click on a place could turn this one into, such
    /// as by putting another symbol in a cell. The likeliest comes first. Each is text for
    /// [`Session::play`], which refuses any that break the game's `require`.
    pub fn edits(&self, place: &str) -> Vec<String> {
        // A cell can be given any symbol that stands between quotes in its game's rules.
        let symbols = |game: &str| {
            let definition = self.session.definition(game);
            let rules = match &definition {
                Some(definition) => definition.text(),
                None => crate::session::help::example(game).unwrap_or_default(),
            };
            let quoted = tokens(rules).filter(|token| token.kind == TokenKind::Quoted);
            let between_quotes = quoted
                .flat_map(|token| token.text.chars().skip(1).take(token.text.chars().count() - 2));
            let named = between_quotes.filter(|&symbol| is_symbol(symbol) && symbol != WILDCARD);
            named.chain([EMPTY]).collect()
        };
        on_large_stack(|| edits(&self.turn.position, place, symbols)).unwrap_or_default()
    }
}
