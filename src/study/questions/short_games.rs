//! The questions of the theory of short games, such as cooling, atomic weights and products.
//!
//! `theory` does the mathematics, on canonical forms. Each question here finds the values of its
//! arguments, so it takes a position as readily as a value. It also explains the error when a value
//! lies outside the question's domain.

use super::{Solver, player};
use crate::base::budget::Stop;
use crate::base::error::{Error, Result};
use crate::engine::game::Term;
use crate::engine::structural_order;
use crate::language::value::{Exhibit, Value};
use crate::theory::{Dyadic, Id, Nus, Player, Sides, Store, Uptimal, nim_product};

/// The last day that `born_by` takes. There are 1,474 values born by then, and far too many to list
/// by the next day.
const LAST_DAY: i64 = 3;

/// An error shows a value in about this many characters.
const LONGEST_VALUE: usize = 100;

impl Solver<'_> {
    /// Applies `of` to the value of a game, for a question whose answer is not a game.
    pub(super) fn measure<T: Into<Value>>(
        &mut self,
        game: &Term,
        of: impl FnOnce(&mut Store, Id) -> Result<T>,
    ) -> Result<Value> {
        let value = self.value(game)?;
        Ok(of(&mut self.engine.store, value)?.into())
    }

    /// Applies a function to the values of some games, for a question whose answer is a game.
    pub(super) fn transform<const N: usize>(
        &mut self,
        games: &[Value],
        function: impl FnOnce(&mut Store, [Id; N]) -> Result<Id, Stop>,
    ) -> Result<Value> {
        debug_assert_eq!(games.len(), N);
        let mut values = [Id::ZERO; N];
        for (value, game) in values.iter_mut().zip(games) {
            *value = self.value(game.game())?;
        }
        let image = function(&mut self.engine.store, values)?;
        self.exported(image)
    }

    fn exported(&mut self, value: Id) -> Result<Value> {
        Ok(self.engine.export(value)?.into())
    }

    pub(super) fn mean(&mut self, game: &Term) -> Result<Value> {
        match self.engine.wide_sum(game)? {
            Some(sum) => Ok(sum.mean(&self.engine.store).into()),
            None => self.measure(game, |store, id| Ok(store.thermograph(id)?.mean.clone())),
        }
    }

    pub(super) fn temperature(&mut self, game: &Term) -> Result<Value> {
        match self.engine.wide_sum(game)? {
            Some(sum) => Ok(sum.temperature(&mut self.engine.store)?.into()),
            None => self.measure(game, |store, id| Ok(store.thermograph(id)?.temperature.clone())),
        }
    }

    pub(super) fn thermograph(&mut self, game: &Term) -> Result<Value> {
        match self.engine.wide_sum(game)?.and_then(|sum| sum.thermograph(&self.engine.store)) {
            Some(graph) => Ok(Exhibit::Thermograph(graph).into()),
            None => self.measure(game, |store, id| {
                Ok(Exhibit::Thermograph((*store.thermograph(id)?).clone()))
            }),
        }
    }

    pub(super) fn birthday(&mut self, game: &Term) -> Result<Value> {
        self.measure(game, |store, value| {
            let birthday = store.birthday(value)?;
            birthday.to_integer().ok_or_else(|| Error::new("this birthday does not fit in an int"))
        })
    }

    pub(super) fn incentives(&mut self, game: &Term, mover: &Value) -> Result<Value> {
        let value = self.value(game)?;
        let incentives = self.engine.store.incentives(value, player(mover)?)?;
        Ok(Value::list(self.in_order(incentives)?))
    }

    pub(super) fn uptimal(&mut self, game: &Term) -> Result<Value> {
        let value = self.value(game)?;
        let uptimal = self.engine.store.uptimal(value)?.ok_or_else(|| self.not_uptimal(value))?;
        Ok(expansion(&uptimal).as_str().into())
    }

    pub(super) fn cool(&mut self, game: &Term, tax: &Value) -> Result<Value> {
        let value = self.value(game)?;
        if *tax.number() <= Dyadic::integer(-1) {
            return Err(Error::new(format!("a game cannot be cooled by {}", tax.brief()))
                .with_note("Cooling is defined above -1, the temperature of an integer.")
                .with_help("`heat` gives a bonus for each move"));
        }
        let cooled = self.engine.store.cool(value, tax.number())?;
        self.exported(cooled)
    }

    pub(super) fn norton(&mut self, game: &Term, unit: &Term) -> Result<Value> {
        let value = self.value(game)?;
        let unit = self.value(unit)?;
        if unit == Id::ZERO || !self.engine.store.at_most(Id::ZERO, unit)? {
            return Err(
                self.error_with_value("the unit of a Norton product must be positive", unit)
            );
        }
        let product = self.engine.store.norton(value, unit)?;
        self.exported(product)
    }

    pub(super) fn atomic_weight(&mut self, game: &Term) -> Result<Value> {
        let value = self.value(game)?;
        let weight =
            self.engine.store.atomic_weight(value)?.ok_or_else(|| self.no_atomic_weight(value))?;
        self.exported(weight)
    }

    /// An error that shows the value at fault.
    fn error_with_value(&mut self, reason: &str, game: Id) -> Error {
        self.engine.export(game).map_or_else(Error::from, |value| {
            Error::new(format!("{reason}: its value is {}", value.outline(LONGEST_VALUE)))
        })
    }

    /// The error for a game that has no atomic weight, which says how far it is from having one.
    fn no_atomic_weight(&mut self, game: Id) -> Error {
        let store = &self.engine.store;
        if store.is_infinitesimal(game) {
            let reason =
                "this game is not all-small, and the calculus of atomic weights fails for it";
            self.error_with_value(reason, game)
        } else if store.is_numberish(game) {
            self.error_with_value(
                "this game is not infinitesimal, so it has no atomic weight",
                game,
            )
            .with_help("take away its number part, as in `atomic_weight(g - mean(g))`")
        } else {
            self.error_with_value("this game is hot, so it has no atomic weight", game)
                .with_note("Only infinitesimals have one, and all-small games always do.")
                .with_help("`freeze(g) - mean(g)` is the infinitesimal that is left when it cools")
        }
    }

    fn not_uptimal(&mut self, game: Id) -> Error {
        self.error_with_value("this game is not an uptimal", game)
            .with_note("An uptimal is a number, plus a nimber, plus multiples of the powers of up.")
    }

    /// Some values as games, in the order in which they are printed.
    fn in_order(&mut self, values: Vec<Id>) -> Result<Vec<Term>> {
        let terms = values.into_iter().map(|value| self.engine.export(value));
        let mut terms = terms.collect::<Result<Vec<_>, _>>()?;
        terms.sort_by(structural_order);
        Ok(terms)
    }

    /// The values born by a day, with those born earlier first.
    pub(super) fn born_by(&mut self, day: i64) -> Result<Value> {
        if !(0..=LAST_DAY).contains(&day) {
            return Err(Error::new(format!("the day must be from 0 to {LAST_DAY}, but is {day}"))
                .with_note("Too many values are born on any later day to list them."));
        }
        let mut listed = Vec::new();
        let mut older = Vec::new();
        for day in 0..=day as u32 {
            let all = self.engine.store.born_by(day)?;
            let new = all.iter().copied().filter(|value| !older.contains(value)).collect();
            listed.extend(self.in_order(new)?);
            older = all;
        }
        Ok(Value::list(listed))
    }

    /// The factors are ints or nimbers, and the product is of the same kind as the first.
    pub(super) fn nim_product(&mut self, a: &Value, b: &Value) -> Result<Value> {
        let mut heap = |factor: &Value| match factor {
            Value::Int(size) => u64::try_from(*size)
                .map_err(|_| Error::new(format!("{size} is negative, so it is no nimber"))),
            _ => {
                let value = self.value(factor.game())?;
                let nimber = self.engine.store.as_nimber(value);
                nimber.ok_or_else(|| self.error_with_value("a factor here equals no nimber", value))
            }
        };
        let product = nim_product(heap(a)?, heap(b)?);
        let size = i64::try_from(product)
            .map_err(|_| Error::new(format!("the product, {product}, does not fit in an int")))?;
        Ok(if let Value::Int(_) = a {
            size.into()
        } else {
            Term::from(Nus::nimber(product)).into()
        })
    }

    pub(super) fn conway_product(&mut self, g: &Term, h: &Term) -> Result<Value> {
        self.require_value(g)?;
        self.require_value(h)?;
        let product = self.engine.conway_product(g, h)?;
        self.exported(product)
    }

    /// An ordinal sum depends on the form of its base, so the options of the base are taken as they
    /// are written. Of the branch, only the value matters: that is the Colon Principle.
    pub(super) fn ordinal_sum(&mut self, base: &Term, branch: &Term) -> Result<Value> {
        self.require_value(base)?;
        let branch = self.value(branch)?;
        let leaves = base.as_nus().zip(self.engine.store.as_nus(branch));
        if let Some(sum) = leaves.and_then(|(base, branch)| longer_stalk(base, branch)) {
            return Ok(Term::from(sum).into());
        }
        let mut sides = Sides::default();
        for player in Player::BOTH {
            for option in base.options(player, &self.engine.budget)? {
                sides[player].push(self.value(&option)?);
            }
        }
        let sum = self.engine.store.ordinal_sum(&sides, branch)?;
        self.exported(sum)
    }
}

/// The ordinal sum of two nimbers, or of two integers of one sign. Those are Hackenbush stalks of
/// one colour, so their heights add, and no options are needed however tall they are.
fn longer_stalk(base: &Nus, branch: &Nus) -> Option<Nus> {
    if let Some((base, branch)) = base.as_nimber().zip(branch.as_nimber()) {
        return base.checked_add(branch).filter(|&sum| i64::try_from(sum).is_ok()).map(Nus::nimber);
    }
    let is_integer = |nus: &Nus| nus.is_number() && nus.number.is_integer();
    let alike = base.number.is_negative() == branch.number.is_negative();
    (is_integer(base) && is_integer(branch) && alike)
        .then(|| (&base.number + &branch.number).into())
}

/// An uptimal in its usual notation, such as `0.12*`. A digit outside 0 to 9 is in brackets.
fn expansion(Uptimal { number, star, digits }: &Uptimal) -> String {
    if digits.is_empty() {
        return Nus { number: number.clone(), ups: 0, star: *star }.to_string();
    }
    let mut text = if number.is_zero() { "0.".into() } else { format!("{number}+0.") };
    for digit in digits {
        text += &if (0..10).contains(digit) { digit.to_string() } else { format!("({digit})") };
    }
    if *star == 0 { text } else { format!("{text}{}", Nus::nimber(*star)) }
}
