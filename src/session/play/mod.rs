//! A game that is played a move at a time, by people or by the engine. The prompt's `:play` and the
//! web page's board are both built on [`Match`]. It keeps the history of turns, each a position and
//! its mover, and leaves the solving to `study::Turn`.

mod adjourned;
mod assessment;
mod board;
mod solving;

pub use adjourned::Adjourned;
pub use assessment::Assessment;

use super::{Listener, Session};
use crate::base::error::{Error, Result, mistake};
use crate::base::source::Source;
use crate::base::stack::on_large_stack;
use crate::base::warning::Warning;
use crate::engine::Engine;
use crate::engine::game::{self, Failure, number_of};
use crate::language::value::{Datum, Piece, Type, widen};
use crate::render::{Given, Scene, Style, columns, with_copies_apart};
use crate::study::{Prospect, Turn};
use crate::theory::{Player, Winner};
use std::sync::Arc;

/// A game in progress. Any method that solves or lists moves can fail, at a mistake in the rules or
/// at a limit. The match is then unchanged.
///
/// ```
/// use upstar::{Player, Session, Source};
///
/// let mut session = Session::new();
/// let start = Source::new("game", "Nim(2) + Nim(3)");
/// let mut game = session.play(&start, Player::Left, &mut Vec::new())?;
/// while let Some(step) = game.best_move()? {
///     game.make(&step)?;
/// }
/// assert_eq!(game.closing_words()?.unwrap(), "Right cannot move, so Left wins.");
/// # Ok::<(), upstar::Error>(())
/// ```
pub struct Match<'a> {
    session: &'a mut Session,
    /// The turns before the present one, from the start of the match.
    earlier: Vec<Turn>,
    /// The move that was made in each of those turns.
    made: Vec<game::Move>,
    turn: Turn,
    warnings: Vec<Warning>,
}

/// A move in a [`Match`].
#[derive(Clone, Debug)]
pub struct Move {
    number: usize,
    /// The turn in which the move can be made.
    from: Turn,
    step: game::Move,
}

impl Move {
    /// Its place among the [moves](Match::moves) of its turn, from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// The move as the rules name it, such as `take(k = 2)`.
    pub fn label(&self) -> &str {
        &self.step.label
    }

    /// The move as a person says it, with any points and extra turn, such as
    /// `go south to (1, 0) gain 2 again`.
    pub fn words(&self) -> String {
        self.step.spoken()
    }

    /// Whether two moves lead to one position, with the same points and the same player to move.
    pub fn has_same_result(&self, other: &Self) -> bool {
        self.step.upshot() == other.step.upshot()
    }

    /// Moves in columns: the number of each, its words and its result.
    pub fn listing<'a>(moves: impl IntoIterator<Item = &'a Self>, style: Style) -> String {
        /// The most characters of a result to show, so that a row stays near one line.
        const LONGEST: usize = 70;
        let row = |Self { number, step, from }: &Self| {
            let scene = Scene::of(&step.result, &Given::by(&from.position));
            let (caption, lines) = scene.block();
            // A board is left out. It is drawn once the move is made, and is unclear on one line.
            let result = match lines[..] {
                [] if caption.chars().count() <= LONGEST => format!("-> {caption}"),
                [_, ..] if scene.is_all_drawn() => String::new(),
                _ => format!("-> {}", step.result.outline(LONGEST)),
            };
            vec![
                Piece::code(format!("{number:>3}")),
                Piece::code(step.spoken()),
                Piece::code(result),
            ]
        };
        on_large_stack(|| columns(&moves.into_iter().map(row).collect::<Vec<_>>(), "", style))
    }
}

impl Session {
    /// Starts a match from the game that an expression gives.
    ///
    /// # Errors
    ///
    /// If the input is not one expression for a game, and at a mistake or a limit.
    pub fn play(
        &mut self,
        game: &Arc<Source>,
        first: Player,
        listener: &mut dyn Listener,
    ) -> Result<Match<'_>> {
        let position = self.game_of(game, ":play", listener)?;
        Ok(Match {
            session: self,
            earlier: Vec::new(),
            made: Vec::new(),
            turn: Turn::new(on_large_stack(|| with_copies_apart(&position)), first),
            warnings: Vec::new(),
        })
    }

    /// Evaluates the argument of a command such as `:play`, which must be a game.
    pub(super) fn game_of(
        &mut self,
        game: &Arc<Source>,
        command: &str,
        listener: &mut dyn Listener,
    ) -> Result<game::Term> {
        self.warnings.forget_given();
        on_large_stack(|| {
            let query = self.check_expression(game)?;
            if !query.body.ty.widens_to(&Type::Game) {
                let message = format!(
                    "`{command}` needs a game, and this is {}",
                    query.body.ty.with_article()
                );
                return Err(mistake(&game.span(0, game.text.len()), message));
            }
            let value = self.value_of(&query, listener)?;
            Ok(widen(&value, &Type::Game)?.game().clone())
        })
    }
}

/// Puts Left's lead in points into words, such as `Left leads by 2` for the verb `leads`.
fn standing(lead: game::Points, verb: &str) -> String {
    match Winner::by_sign(lead) {
        Winner::Draw => "the points are level".into(),
        leader => format!("{leader} {verb} by {}", number_of(lead.abs())),
    }
}

impl Match<'_> {
    /// Whose turn it is.
    pub fn mover(&self) -> Player {
        self.turn.mover
    }

    /// The position for a terminal: its text, then its pictures with the rows and columns of boards
    /// numbered, and then who leads on points.
    pub fn sketch(&self) -> String {
        let lead = self.standing().map(|standing| format!("So far {standing}.\n"));
        let given =
            || self.earlier.first().map(|first| Given::by(&first.position)).unwrap_or_default();
        on_large_stack(|| Scene::of(&self.turn.position, &given()).with_coordinates())
            + &lead.unwrap_or_default()
    }

    /// The position, as the language writes it.
    pub fn position(&self) -> Datum {
        Datum(self.turn.position.clone().into())
    }

    /// Who leads on points, such as `Left leads by 2`. `None` unless it is a scoring game.
    pub fn standing(&self) -> Option<String> {
        self.turn.lead.map(|lead| standing(lead, "leads"))
    }

    /// The mover's moves. There are none if the game is over.
    ///
    /// # Errors
    ///
    /// If the rules fail in this position, or a limit is reached.
    pub fn moves(&mut self) -> Result<Vec<Move>> {
        let Prospect::Moves(moves) = self.ask(|turn, engine| turn.prospect(engine))? else {
            return Ok(Vec::new());
        };
        let numbered = |(number, step)| Move { number, from: self.turn.clone(), step };
        Ok((1..).zip(moves).map(numbered).collect())
    }

    /// How the game has ended, in a sentence. `None` if it goes on.
    ///
    /// # Errors
    ///
    /// As for [`moves`](Self::moves).
    pub fn closing_words(&mut self) -> Result<Option<String>> {
        self.ask(|turn, engine| turn.closing_words(engine))
    }

    /// Plays a move.
    ///
    /// # Errors
    ///
    /// If it is a move of another turn.
    pub fn make(&mut self, step: &Move) -> Result<()> {
        if step.from != self.turn {
            return Err(Error::new(format!("{} is not a move of this turn", step.label())));
        }
        let mut next = self.turn.after(&step.step);
        next.position = on_large_stack(|| with_copies_apart(&next.position));
        self.made.push(step.step.clone());
        self.earlier.push(std::mem::replace(&mut self.turn, next));
        Ok(())
    }

    /// Goes back to a player's last turn before this one, or with `None` to the previous turn.
    /// Returns whether there was such a turn.
    pub fn undo(&mut self, player: Option<Player>) -> bool {
        let is_wanted = |turn: &Turn| player.is_none_or(|player| turn.mover == player);
        let Some(index) = self.earlier.iter().rposition(is_wanted) else { return false };
        self.turn = self.earlier[index].clone();
        self.earlier.truncate(index);
        self.made.truncate(index);
        true
    }

    /// Asks the engine about the present turn, and keeps the warnings that come with the answer.
    fn ask<T>(
        &mut self,
        question: impl FnOnce(&Turn, &mut Engine) -> Result<T, Failure>,
    ) -> Result<T> {
        let answer = self.session.with_engine(|engine| question(&self.turn, engine));
        // Warnings are taken even after an error, or the session's next answer would get them.
        let warnings = self.session.engine.take_hint_warnings();
        if answer.is_ok() {
            warnings.into_iter().for_each(|warning| warning.add_to(&mut self.warnings));
        }
        answer
    }
}
