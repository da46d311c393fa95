//! The questions that also make sense for loopy games, in which play can repeat a position: sides,
//! stops and Grundy values.
//!
//! The value of a loopy game is a pair of *sides*, as in *Winning Ways*. The *onside* is its value
//! if endless play is a win for Left, and the *offside* if it is a win for Right. A *stopper* is a
//! game in which alternate play must end. A short game is both of its own sides, so these questions
//! take short games too.

use super::Solver;
use crate::base::error::{Error, Result};
use crate::base::limits::Limit;
use crate::engine::Worth;
use crate::engine::game::{Play, Term};
use crate::language::value::Value;
use crate::theory::{Dyadic, ExtendedNumber, Node, Player, Smith};

/// A loopy value is shown in about this many characters, in an error or an argument.
pub(super) const LONGEST_VALUE: usize = 160;

impl Solver<'_> {
    /// The onside and the offside of a normal-play game.
    pub(super) fn sides(&mut self, game: &Term) -> Result<Worth> {
        self.require_value(game)?;
        self.engine.worth(game).map_err(|failure| {
            if !failure.is_cycle() {
                return failure.into();
            }
            Error::from(failure).with_note(
                "Each time round, play can leave more beside it, so the game has infinitely many \
                 positions and no value.",
            )
        })
    }

    /// The value of a game as text, for an error.
    pub(super) fn value_in_brief(&mut self, game: &Term) -> Result<String> {
        Ok(self.canonical(game)?.outline(LONGEST_VALUE))
    }

    /// The onside for Left, or the offside for Right. It is an error if that is not a stopper.
    pub(super) fn side(&mut self, game: &Term, side: Player) -> Result<Value> {
        let node = self.sides(game)?[side];
        let term = self.engine.export_side(node)?;
        if self.engine.loopy().graphs.is_stopper(node) {
            return Ok(term.into());
        }
        let name = side.pick("onside", "offside");
        let help = "some games have none, such as Bach's Carousel; `value`, sums and comparisons \
                    work all the same";
        Err(Error::new(format!("no stopper was found for the {name} of this game"))
            .with_note(format!("The simplest graph found is {}.", term.outline(LONGEST_VALUE)))
            .with_help(help))
    }

    /// The game `s & t`, which has the onside of `s` and the offside of `t`.
    pub(super) fn with_sides(&mut self, s: &Term, t: &Term) -> Result<Value> {
        let onside = self.sides(s)?[Player::Left];
        let offside = self.sides(t)?[Player::Right];
        // Such a game exists only if the onside is at least the offside.
        let mut loopy = self.engine.loopy();
        let negative = loopy.negative(offside, Player::Left)?;
        let difference = loopy.add(onside, negative, Player::Left)?;
        if !loopy.at_least(difference, Node::ZERO, Player::Left)? {
            let [s, t] = [s, t].map(|side| side.outline(LONGEST_VALUE));
            let note = "Right, starting, wins their difference, but endless play cannot be worth \
                        less to Left as a win than as a loss.";
            let help = "`&` joins the sides of a loopy game, the greater first; it does not join \
                        bits";
            let message = format!("no game has the onside {s} and the offside {t}");
            return Err(Error::new(message).with_note(note).with_help(help));
        }
        Ok(self.engine.export_worth([onside, offside])?.into())
    }

    /// The stop of the onside and the stop of the offside, when `first` starts.
    fn stops_of_sides(&mut self, game: &Term, first: Player) -> Result<[ExtendedNumber; 2]> {
        if let Some(sum) = self.engine.wide_sum(game)? {
            let stop = ExtendedNumber::Finite(self.engine.stop_of_sum(&sum, first)?);
            return Ok([stop.clone(), stop]);
        }
        let [onside, offside] = self.sides(game)?;
        let mut loopy = self.engine.loopy();
        match [loopy.stop(onside, first)?, loopy.stop(offside, first)?] {
            [Some(on), Some(off)] => Ok([on, off]),
            _ => Err(Error::new(
                "this game has a side for which no stopper was found, so it has no stops",
            )),
        }
    }

    /// The Left or the Right stop. It is an error unless both sides stop at the same number.
    pub(super) fn stop(&mut self, game: &Term, first: Player) -> Result<Dyadic> {
        let compare = "`compare` places it among games";
        let (reason, help) = match self.stops_of_sides(game, first)? {
            [on, off] if on != off => (
                "depends on who wins endless play",
                "ask for the stop of `onside(g)` or of `offside(g)`",
            ),
            [ExtendedNumber::Finite(stop), _] => return Ok(stop),
            [ExtendedNumber::On, _] => ("is `on`, which is above every number", compare),
            [ExtendedNumber::Off, _] => ("is `off`, which is below every number", compare),
        };
        let message = format!("the {first} stop of this game {reason}");
        let note = format!("Its value is {}.", self.value_in_brief(game)?);
        Err(Error::new(message).with_note(note).with_help(help))
    }

    /// Whether a game lies between every negative number and every positive one.
    pub(super) fn is_infinitesimal(&mut self, game: &Term) -> Result<bool> {
        let stops =
            [self.stops_of_sides(game, Player::Left)?, self.stops_of_sides(game, Player::Right)?];
        Ok(stops.iter().flatten().all(|stop| *stop == ExtendedNumber::Finite(Dyadic::ZERO)))
    }

    pub(super) fn is_stopper(&mut self, game: &Term) -> Result<bool> {
        self.program.require_normal_play(game, "it is no stopper, and no loopy form")?;
        Ok(self.engine.is_stopper(game)?)
    }

    /// The Grundy value as an int. It is an error if the game equals no nimber.
    pub(super) fn grundy(&mut self, game: &Term) -> Result<i64> {
        let reason = match self.general_grundy(game)? {
            Smith::Finite(nimber) => {
                return Ok(i64::try_from(nimber).map_err(|_| Limit::OpenedLeaf)?);
            }
            Smith::Loony => "this game is loony: whoever starts wins any sum that holds it".into(),
            infinite @ Smith::Infinite(_) => {
                format!("play can go on for ever, and this game's Grundy value is {infinite}")
            }
        };
        Err(Error::new(format!("{reason}, so it equals no nimber"))
            .with_help("`general_grundy` gives such values too"))
    }

    /// The Grundy value, which may be infinite if play can repeat, or *loony* if there are extra
    /// turns: whoever starts wins any sum that holds a loony game. A game whose rules are partizan
    /// has a Grundy value if it equals a nimber, or if the players turn out to have the same moves
    /// in every position that it reaches.
    pub(super) fn general_grundy(&mut self, game: &Term) -> Result<Smith> {
        if game.play() != Play::Again {
            self.require_value(game)?;
        }
        if game.traits().impartial {
            return self.smith_value(game);
        }
        if game.play().has_values()
            && let Some(value) = self.engine.short_value(game)?
        {
            let nimber = self.engine.store.as_nimber(value);
            return nimber.map(Smith::Finite).ok_or_else(|| self.no_nimber(game));
        }
        if self.engine.is_impartial(game)? {
            return self.smith_value(game);
        }
        Err(self.no_nimber(game))
    }

    /// The generalised Grundy value of a game that is known to be impartial.
    fn smith_value(&mut self, game: &Term) -> Result<Smith> {
        self.engine.general_grundy(game).map_err(|failure| {
            if !failure.is_cycle() {
                return failure.into();
            }
            Error::from(failure).with_note(if game.play().has_effects() {
                "A game may have cycles or extra turns, but with both it has no Grundy value."
            } else {
                "Each time round, play can leave more beside it, so the game has infinitely many \
                 positions."
            })
        })
    }

    /// The error for a partizan game that has no Grundy value.
    fn no_nimber(&mut self, game: &Term) -> Error {
        if game.play() == Play::Again {
            let message = "the players' moves differ in this game with extra turns, so it has no \
                           Grundy value";
            return Error::new(message)
                .with_help("`outcome`, `winner` and `winning` work on it and on its sums");
        }
        match self.value_in_brief(game) {
            Ok(value) => Error::new(format!(
                "this game equals no nimber, so it has no Grundy value: its value is {value}"
            ))
            .with_help("`value` works for partizan games too"),
            Err(error) => error,
        }
    }
}
