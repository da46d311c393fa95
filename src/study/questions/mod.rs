//! The built-ins that need the engine, such as `outcome`, `value` and `why`.
//!
//! Running code reaches them through the trait `Oracle`. Each question takes the language's values,
//! checks that they suit it, asks the engine, and turns the result back into a value. Where a game
//! does not suit a question, the error says why in the user's terms.
//!
//! This file has the one match over all questions, and the basic methods, such as `value` and
//! `outcome`. Each other file adds the methods for one group of questions to [`Solver`].

mod distinguish;
mod label_budget;
mod lengths;
mod loopy;
mod misere;
mod playtest;
mod scoring;
mod short_games;
mod tree;
mod value_sets;
mod why;

pub use why::why_of_turn;

use super::failures::hint_warnings;
use super::play::best_line;
use super::threads::both_starts;
use crate::base::error::{Error, Result};
use crate::base::warning::Warning;
use crate::engine::game::{Move, Play, Term};
use crate::engine::{Engine, Measure, ShortAnswer, SiteInt};
use crate::language::eval::{Oracle, Program};
use crate::language::ir::Question;
use crate::language::value::{Exhibit, Value};
use crate::theory::{Id, Outcome, Player, Store};
use std::cell::{Cell, RefCell};
use std::cmp::Ordering;

/// An engine that answers questions. The program is needed to word errors about its games.
pub struct Solver<'a> {
    pub engine: &'a mut Engine,
    pub program: &'a Program,
}

/// A solver that running code can reach through a shared reference. The engine runs the rules of
/// games while it is borrowed, but the checker lets no rule ask a question, so it is never borrowed
/// twice.
pub(super) struct SharedSolver<'a> {
    pub solver: RefCell<Solver<'a>>,
    /// Each question sets this, so that a caller can tell whether some code asked one.
    pub was_asked: Cell<bool>,
    pub warnings: RefCell<Vec<Warning>>,
}

impl<'a> From<Solver<'a>> for SharedSolver<'a> {
    fn from(solver: Solver<'a>) -> Self {
        Self { solver: solver.into(), was_asked: false.into(), warnings: RefCell::default() }
    }
}

impl SharedSolver<'_> {
    pub fn warn(&self, warning: Warning) {
        warning.add_to(&mut self.warnings.borrow_mut());
    }

    /// The warnings that have been given, and those about the games' hints, such as `assume` lines,
    /// that the questions used.
    pub fn take_warnings(&self) -> Vec<Warning> {
        for warning in hint_warnings(self.solver.borrow_mut().engine) {
            self.warn(warning);
        }
        self.warnings.take()
    }
}

impl Oracle for SharedSolver<'_> {
    fn ask(&self, question: Question, arguments: &[Value]) -> Result<Value> {
        self.was_asked.set(true);
        self.solver.borrow_mut().ask(question, arguments)
    }

    fn ask_at_site(
        &self,
        site: u64,
        question: Question,
        ints: &[i64],
        mover: Player,
    ) -> Result<Option<i64>> {
        self.was_asked.set(true);
        let engine = &mut *self.solver.borrow_mut().engine;
        let Some(answer) = engine.answer_at_site(site, ints, mover)? else { return Ok(None) };
        let winner = answer.verdict().winner(mover);
        Ok(match question {
            Question::Grundy => answer.nimber().map(i64::from),
            Question::Winner => Some(winner as i64),
            _ => engine.answer_at_site(site, ints, Player::Right)?.map(|answer: ShortAnswer| {
                Outcome([winner, answer.verdict().winner(Player::Right)]).code() as i64
            }),
        })
    }

    fn note_site(
        &self,
        site: u64,
        question: Question,
        game: &Term,
        ints: &dyn Fn() -> Option<Vec<SiteInt>>,
    ) -> Result<()> {
        let play = match question {
            Question::Grundy => None,
            Question::Misere => Some(Play::Misere),
            _ => Some(game.play()),
        };
        Ok(self.solver.borrow_mut().engine.note_site(site, game, play, ints)?)
    }

    fn tally(&self, members: &[Value], sorted: bool) -> Result<Vec<(Value, usize)>> {
        self.was_asked.set(true);
        self.solver.borrow_mut().tally(members, sorted)
    }

    fn compare(&self, a: &Term, b: &Term) -> Result<Option<Ordering>> {
        self.was_asked.set(true);
        self.solver.borrow_mut().compare(a, b)
    }
}

/// The player that an argument names. Its type also allows `Draw`, which is an error here.
fn player(value: &Value) -> Result<Player> {
    value.winner().player().ok_or_else(|| Error::new("this needs Left or Right, but is given Draw"))
}

/// Moves as the language lists them, which is as pairs of a label and a result.
fn labelled(moves: Vec<Move>) -> Value {
    let pair = |step: Move| Value::tuple(vec![step.label.as_str().into(), step.result.into()]);
    Value::list(moves.into_iter().map(pair))
}

impl Solver<'_> {
    /// Fails unless a game is normal-play, and so has a value.
    fn require_value(&self, game: &Term) -> Result<()> {
        self.program.require_normal_play(game, "it has no value")
    }

    /// The value of a game that must equal a short game. A game with cycles may still do so.
    pub fn value(&mut self, game: &Term) -> Result<Id> {
        self.require_value(game)?;
        let cycle = match self.engine.value(game) {
            Err(failure) if failure.is_cycle() => failure,
            value => return Ok(value?),
        };
        let [onside, offside] = self.sides(game)?;
        if let Some(value) = onside.short().filter(|_| onside == offside) {
            return Ok(value);
        }
        let value = self.value_in_brief(game)?;
        let note = format!("Its value is {value}, which is not that of a short game.");
        Err(Error::from(cycle).with_note(note))
    }

    /// The value of any normal-play game, short or loopy, as a `Term`, which does not depend on
    /// this engine's store.
    pub fn canonical(&mut self, game: &Term) -> Result<Term> {
        let sides = self.sides(game)?;
        Ok(self.engine.export_worth(sides)?)
    }

    /// Whether a game equals a short game whose value `holds` is true of.
    fn is_short_and(
        &mut self,
        game: &Term,
        holds: impl FnOnce(&Store, Id) -> bool,
    ) -> Result<Value> {
        self.require_value(game)?;
        let value = self.engine.short_value(game)?;
        Ok(value.is_some_and(|value| holds(&self.engine.store, value)).into())
    }

    /// How two games compare. `None` means that they are confused with each other.
    pub(super) fn compare(&mut self, a: &Term, b: &Term) -> Result<Option<Ordering>> {
        if let Some(order) = self.engine.compare_sums(a, b)? {
            return Ok(order);
        }
        let a = self.sides(a)?;
        let b = self.sides(b)?;
        Ok(self.engine.compare_worths(a, b)?)
    }

    /// The outcome of a game under a convention of play, which need not be its own.
    pub fn outcome(&mut self, game: &Term, play: Play) -> Result<Outcome> {
        self.engine.test_assumptions_before(game)?;
        // One start settles the other if the game is its own negative. `is_symmetric` treats games
        // of equal value as the same, so it does not serve for misère play.
        if game.traits().impartial || !play.is_misere() && self.engine.is_symmetric(game)? {
            let winner = self.engine.decide(game, Player::Left, play)?;
            return Ok(Outcome([winner, winner.other()]));
        }
        Ok(Outcome(both_starts(self.engine, game, play)?))
    }

    /// The player in the optional argument `given`. It may be left out for an impartial game, and
    /// for a game such as `on & off`, which has no moves, so that the question gives its own error
    /// for that.
    fn mover(&mut self, game: &Term, given: &[Value]) -> Result<Player> {
        match given {
            [given] => player(given),
            _ if game.traits().sided || self.engine.is_impartial(game)? => Ok(Player::Left),
            _ => Err(Error::new(
                "the players have different moves in this game, so this needs to know whose",
            )
            .with_help("give Left or Right after the game")),
        }
    }

    /// Answers a question. The checker has seen to the types of the arguments. The match is
    /// exhaustive, so a new question does not compile until it has an arm here.
    #[expect(clippy::too_many_lines, reason = "it has an arm for each question")]
    fn ask(&mut self, question: Question, arguments: &[Value]) -> Result<Value> {
        let game = || arguments[0].game();
        Ok(match question {
            Question::Outcome => self.outcome(game(), game().play())?.into(),
            Question::Winner => {
                self.engine.winner(game(), player(&arguments[1])?, game().play())?.into()
            }
            Question::Value => self.canonical(game())?.into(),
            Question::Grundy => self.grundy(game())?.into(),
            Question::Misere => self.misere_outcome(arguments)?.into(),
            Question::MisereGrundy => {
                let parts = self.misere_parts(arguments)?;
                (self.engine.misere.misere_grundy_of_sum(&parts)? as i64).into()
            }
            Question::Genus => {
                let parts = self.misere_parts(arguments)?;
                self.engine.misere.genus(&parts)?.to_string().as_str().into()
            }
            Question::MisereValue => self.misere_value(arguments)?,
            Question::Compare => match self.compare(game(), arguments[1].game())? {
                Some(Ordering::Less) => "<".into(),
                Some(Ordering::Equal) => "=".into(),
                Some(Ordering::Greater) => ">".into(),
                None => "||".into(),
            },
            Question::Distinguish => {
                let witness =
                    self.distinguish([game(), arguments[1].game()], "it cannot be added")?;
                let message = "these games are equivalent, so no game tells them apart";
                witness.ok_or_else(|| Error::new(message))?.into()
            }
            Question::Options => {
                let mover = self.mover(game(), &arguments[1..])?;
                Value::list(game().options(mover, &self.engine.budget)?)
            }
            Question::Moves => {
                let mover = self.mover(game(), &arguments[1..])?;
                labelled(game().moves(mover, &self.engine.budget)?)
            }
            Question::Winning => {
                let mover = self.mover(game(), &arguments[1..])?;
                labelled(self.engine.winning(game(), mover)?)
            }
            Question::Why => self.why(arguments)?,
            Question::Tree | Question::Strategy => self.tree(question, arguments)?,
            Question::BestLine => {
                Exhibit::Line(best_line(self.engine, game(), player(&arguments[1])?)?).into()
            }
            Question::Playtest => self.playtest(arguments)?,
            Question::IsImpartial => self.engine.is_impartial(game())?.into(),
            Question::IsNormalPlay => game().play().has_values().into(),
            Question::Positions => {
                (self.engine.count_positions(game(), player(&arguments[1])?)? as i64).into()
            }
            Question::BornBy => self.born_by(arguments[0].int())?,
            Question::NimProduct => self.nim_product(&arguments[0], &arguments[1])?,
            Question::OrdinalSum => self.ordinal_sum(game(), arguments[1].game())?,
            Question::LeftStop => self.stop(game(), Player::Left)?.into(),
            Question::RightStop => self.stop(game(), Player::Right)?.into(),
            Question::Mean => self.mean(game())?,
            Question::Temperature => self.temperature(game())?,
            Question::Thermograph => self.thermograph(game())?,
            Question::IsNumber => self.is_short_and(game(), Store::is_number)?,
            Question::IsInteger => self.is_short_and(game(), Store::is_integer)?,
            Question::IsNimber if game().play() == Play::Again => {
                self.general_grundy(game())?.finite().is_some().into()
            }
            Question::IsNimber => {
                self.is_short_and(game(), |store, id| store.as_nimber(id).is_some())?
            }
            Question::IsInfinitesimal => self.is_infinitesimal(game())?.into(),
            Question::IsAllSmall => {
                self.measure(game(), |store, id| Ok(store.is_all_small(id)?))?
            }
            Question::Birthday => self.birthday(game())?,
            Question::Incentives => self.incentives(game(), &arguments[1])?,
            Question::Uptimal => self.uptimal(game())?,
            Question::Cool => self.cool(game(), &arguments[1])?,
            Question::Freeze => self.transform(arguments, |store, [id]| store.freeze(id))?,
            Question::Heat => {
                self.transform(arguments, |store, [id, bonus]| store.heat(id, bonus))?
            }
            Question::Overheat => {
                self.transform(arguments, |store, [id, unit, by]| store.overheat(id, unit, by))?
            }
            Question::Reduced => self.transform(arguments, |store, [id]| store.reduced(id))?,
            Question::Norton => self.norton(game(), arguments[1].game())?,
            Question::AtomicWeight => self.atomic_weight(game())?,
            Question::Onside => self.side(game(), Player::Left)?,
            Question::Offside => self.side(game(), Player::Right)?,
            Question::Sided => self.with_sides(game(), arguments[1].game())?,
            Question::IsStopper => self.is_stopper(game())?.into(),
            Question::GeneralGrundy => self.general_grundy(game())?.to_string().as_str().into(),
            Question::LeftScore => self.score(game(), Player::Left)?.into(),
            Question::RightScore => self.score(game(), Player::Right)?.into(),
            Question::ConwayProduct => self.conway_product(game(), arguments[1].game())?,
            Question::Remoteness => self.length(arguments, Measure::Remoteness)?.into(),
            Question::Suspense => self.length(arguments, Measure::Suspense)?.into(),
            Question::MiserePlay => self.misere_play(game())?,
            Question::MisereQuotient => self.misere_quotient(arguments[0].items())?,
            Question::Elements => Value::list(arguments[0].quotient().names()),
            Question::PPortion => Value::list(arguments[0].quotient().p_portion()),
            Question::Pretend => self.pretend(arguments[0].quotient(), arguments[1].game())?,
            Question::Period => {
                let period = arguments[0].quotient().period.as_ref();
                period.map_or(0, |period| period.elements.len()).into()
            }
        })
    }
}
