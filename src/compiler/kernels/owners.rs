//! Works out from a game's rules which symbols are Left's and which are Right's, so that they can
//! be drawn in their colours. A wrong guess changes only a picture, and never an answer.
//!
//! Each mention of a symbol in a move is a vote for the player who would be moving. A player's own
//! symbols tend to be the first that a move looks for, and the ones that it puts on the board, so
//! those votes weigh most. A test such as `colour != me.pick('r', 'l')` votes the other way. A
//! symbol that both players treat alike is nobody's.

use super::position::Literal;
use crate::board::{EMPTY, Grid, WILDCARD};
use crate::language::ir::{Builtin, Expr, MoveLine, Op};
use crate::language::syntax::ast::Comparison;
use crate::language::value::Value;
use crate::theory::Player;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

/// The weights of the votes.
const IN_A_PICTURE: i64 = 8;
const FIRST_OR_PUT: i64 = 4;
const LOOKED_FOR: i64 = 3;
const BY_CUSTOM: i64 = 3;
const ANY_OTHER: i64 = 2;

/// The owner of each symbol that a game's moves mention. The default knows only the custom.
#[derive(Clone, Debug, Default)]
pub struct Owners {
    decided: BTreeMap<char, Option<Player>>,
    /// Whether the players have the same moves, so that no symbol is anyone's.
    is_impartial: bool,
}

/// By custom `x`, `l` and `b` for blue are Left's, and `o` and `r` are Right's.
fn customary_owner(symbol: char) -> Option<Player> {
    match symbol.to_ascii_lowercase() {
        'x' | 'l' | 'b' => Some(Player::Left),
        'o' | 'r' => Some(Player::Right),
        _ => None,
    }
}

impl Owners {
    pub(super) fn of(position: &Literal) -> Self {
        let mut votes = Votes::default();
        for line in &position.lines().moves {
            match (&line.picture, line.player) {
                (Some(pictures), player) => votes.count_picture(pictures, player),
                (None, _) => votes.count_clauses(position, line),
            }
        }
        let decide = |(symbol, [left, right]): (char, [i64; 2])| {
            // A `b` is as likely to be black as blue.
            let custom = customary_owner(symbol).filter(|_| !symbol.eq_ignore_ascii_case(&'b'));
            let custom = custom.map_or(0, |owner| owner.sign() * BY_CUSTOM);
            let owner = if left - right + custom > 0 { Player::Left } else { Player::Right };
            (symbol, (left != right).then_some(owner))
        };
        Self {
            decided: votes.0.into_iter().map(decide).collect(),
            is_impartial: position.program.game_traits(position.game).traits.impartial,
        }
    }

    /// The owners on a board that has these symbols. In an impartial game, two armies that face
    /// each other are still drawn in their customary colours.
    #[must_use]
    pub fn among(self, symbols: impl Iterator<Item = char>) -> Self {
        let sides: BTreeSet<Player> = symbols.filter_map(customary_owner).collect();
        if self.is_impartial && sides.len() == 2 { Self::default() } else { self }
    }

    pub fn owner(&self, symbol: char) -> Option<Player> {
        let decided = self.decided.get(&symbol).copied();
        decided.unwrap_or_else(|| customary_owner(symbol)).filter(|_| !self.is_impartial)
    }
}

/// For each symbol, the votes for Left and for Right.
#[derive(Default)]
struct Votes(BTreeMap<char, [i64; 2]>);

impl Votes {
    /// Adds a vote for a player, or for both players alike.
    fn add(&mut self, symbol: char, player: Option<Player>, weight: i64) {
        if ![EMPTY, WILDCARD, '#'].contains(&symbol) {
            let votes = self.0.entry(symbol).or_default();
            player.into_iter().for_each(|player| votes[player] += weight);
        }
    }

    /// A picture votes for the symbols that it moves, and for those that it puts on empty cells.
    fn count_picture(&mut self, [before, after]: &[Grid; 2], player: Option<Player>) {
        let shape = before.shape();
        let cells = (0..shape.area()).map(|index| shape.cell(index));
        let changes: Vec<(char, char)> = cells
            .map(|cell| (before.get(cell), after.get(cell)))
            .filter(|&(old, new)| old != new && new != WILDCARD)
            .collect();
        let leaving: BTreeSet<char> = changes.iter().map(|change| change.0).collect();
        for (old, new) in changes {
            if old == EMPTY || leaving.contains(&new) {
                self.add(new, player, IN_A_PICTURE);
            }
        }
    }

    fn count_clauses(&mut self, position: &Literal, line: &MoveLine) {
        // An operation is visited before its operands, and leaves a note here of their weight.
        let mut weights = FxHashMap::<*const Expr, i64>::default();
        let mut is_first = true;
        // Functions that a line calls are walked after it, so the clauses are taken one at a time.
        for root in line.exprs() {
            position.program.walk_through_calls([root], &mut |expr| {
                let weight = weights.get(&std::ptr::from_ref(expr)).copied().unwrap_or(ANY_OTHER);
                let mentions = match expr.as_applied() {
                    Some((Op::If, [test, left, right])) if is_choice_by_player(test) => {
                        weights.extend([left, right].map(|arm| (std::ptr::from_ref(arm), 0)));
                        vec![(symbols_in(left), Player::Left), (symbols_in(right), Player::Right)]
                    }
                    Some((op, operands)) => {
                        let inner = match op {
                            Op::Compare(Comparison::NotEqual) | Op::Not => -weight,
                            Op::In | Op::Widen | Op::Compare(_) => weight,
                            Op::Builtin(Builtin::Put) => FIRST_OR_PUT,
                            Op::Builtin(Builtin::Find) => LOOKED_FOR,
                            _ => ANY_OTHER,
                        };
                        weights.extend(operands.iter().map(|own| (std::ptr::from_ref(own), inner)));
                        Vec::new()
                    }
                    None => Vec::from_iter(line.player.map(|player| (symbols_in(expr), player))),
                };
                let weight = if is_first { weight.signum() * FIRST_OR_PUT } else { weight };
                for (symbols, player) in mentions {
                    is_first &= symbols.is_empty();
                    symbols.into_iter().for_each(|symbol| self.add(symbol, Some(player), weight));
                }
            });
        }
    }
}

/// Whether a condition is that of `pick`, or is `me == Left`.
fn is_choice_by_player(test: &Expr) -> bool {
    let is_left = |side: &Expr| side.as_constant() == Some(&Value::Player(Player::Left.into()));
    match test.as_applied() {
        Some((Op::IsLeft, _)) => true,
        Some((Op::Compare(Comparison::Equal), sides)) => sides.iter().any(is_left),
        _ => false,
    }
}

/// The symbols of a constant, other than the empty and the blocked cell.
fn symbols_in(expr: &Expr) -> BTreeSet<char> {
    let mut symbols = BTreeSet::new();
    expr.as_constant().into_iter().for_each(|value| value.gather_symbols(&mut symbols));
    symbols.retain(|symbol| ![EMPTY, '#'].contains(symbol));
    symbols
}
