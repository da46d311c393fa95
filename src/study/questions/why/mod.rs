//! The built-in `why`, which gives the argument for a game's outcome or for how two games compare.
//!
//! The engine always decides the conclusion first. The kind of game only chooses how to argue for
//! it: by moves and replies (`outcomes`), by the sides of a loopy game (`sides`), or by points
//! (`scores`).

mod outcomes;
mod scores;
mod sides;

use super::Solver;
use crate::base::error::Result;
use crate::engine::Engine;
use crate::engine::game::{Failure, Play, Term};
use crate::language::value::{Argument, Exhibit, Piece, Value};
use crate::study::play::Turn;
use crate::theory::Player;
use std::cmp::Ordering;

/// An argument shows positions and values in about this many characters.
const LONGEST_TERM: usize = 240;

impl Solver<'_> {
    /// The arguments are one game, or two games to compare.
    pub(super) fn why(&mut self, arguments: &[Value]) -> Result<Value> {
        let game = arguments[0].game();
        let argument = match arguments.get(1) {
            None if game.play() == Play::Scoring => scores::why(self.engine, game)?,
            None if game.traits().sided => sides::why(self, game)?,
            None => outcomes::why(self.engine, game)?,
            Some(other) => {
                let games = [game, other.game()];
                let witness = self.distinguish(games, "it cannot be compared")?;
                if self.engine.has_cycle(game)? || self.engine.has_cycle(other.game())? {
                    sides::why_compare(self, games, witness.as_ref())?
                } else {
                    outcomes::why_compare(self.engine, games, witness.as_ref())?
                }
            }
        };
        Ok(Exhibit::Argument(argument).into())
    }
}

/// The argument for the result of a game under way. In a scoring game it counts the points so far.
pub fn why_of_turn(engine: &mut Engine, turn: &Turn) -> Result<Argument, Failure> {
    match turn.lead {
        Some(_) => scores::why_of_turn(engine, turn),
        None => outcomes::why(engine, &turn.position),
    }
}

/// A game in the language's notation, cut to about `longest` characters. It is never drawn.
fn written(game: &Term, longest: usize) -> Piece {
    Piece::Maths(game.outline(longest))
}

/// The phrase for how one game compares with another.
fn relation(order: Option<Ordering>) -> &'static str {
    match order {
        Some(Ordering::Less) => "less than",
        Some(Ordering::Equal) => "equivalent to",
        Some(Ordering::Greater) => "greater than",
        None => "confused with",
    }
}

/// The players whose starts an argument must cover. In an impartial game, Left stands for both.
fn starters(game: &Term) -> &'static [Player] {
    if game.traits().impartial { &[Player::Left] } else { &Player::BOTH }
}

/// Says that a game is over before its first move. `ending` is the sentence that says how.
fn say_already_over(argument: &mut Argument, mover: Player, ending: &str) {
    argument.say(&format!("If {mover} starts, the game is already over. {ending}"), []);
}
