//! A match that is put aside, so that its session is free for other questions meanwhile.

use super::Match;
use crate::base::error::{Error, Result};
use crate::base::warning::Warning;
use crate::engine::game;
use crate::language::value::{Datum, Value};
use crate::session::Session;
use crate::study::Turn;
use crate::theory::Player;

/// A [`Match`] without its session. Its game keeps the rules that it began with, and any session can
/// [resume](Session::resume) it.
///
/// ```
/// use upstar::{Adjourned, Player, Session, Source};
///
/// let mut session = Session::new();
/// let heap = session.evaluate(&Source::new("game", "Nim(3)"), &[], &mut Vec::new())?;
/// let mut game = session.resume(Adjourned::start(&heap, Player::Left)?);
/// let first = game.moves()?.remove(0);
/// game.make(&first)?;
/// let adjourned = game.adjourn();
/// session.run("1 + 1")?;
/// assert_eq!(session.resume(adjourned).mover(), Player::Right);
/// # Ok::<(), upstar::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Adjourned {
    earlier: Vec<Turn>,
    made: Vec<game::Move>,
    turn: Turn,
    warnings: Vec<Warning>,
}

impl Adjourned {
    /// A match in which no move has been made.
    ///
    /// # Errors
    ///
    /// If the value is not a game.
    pub fn start(game: &Datum, first: Player) -> Result<Self> {
        if !matches!(game.0, Value::Game(_)) {
            return Err(Error::new("a match needs a game"));
        }
        let turn = Turn::new(game.0.game().clone(), first);
        Ok(Self { earlier: Vec::new(), made: Vec::new(), turn, warnings: Vec::new() })
    }
}

impl Match<'_> {
    /// Puts the match aside, with its history.
    pub fn adjourn(self) -> Adjourned {
        let Self { earlier, made, turn, warnings, .. } = self;
        Adjourned { earlier, made, turn, warnings }
    }
}

impl Session {
    /// Takes up a match where it was adjourned.
    pub fn resume(&mut self, adjourned: Adjourned) -> Match<'_> {
        let Adjourned { earlier, made, turn, warnings } = adjourned;
        Match { session: self, earlier, made, turn, warnings }
    }
}
