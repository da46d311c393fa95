//! Sums of many canonical forms, kept apart.
//!
//! The canonical form of a sum of hot games can be exponentially larger than its summands. Most
//! questions do not need it:
//!
//! - The mean of a sum is the sum of the means.
//! - Cooling is additive. So if one summand is hotter than all the others, the sum has its
//!   temperature.
//! - A *switch* is a game `{x | y}` of two numbers with `x > y`. In a sum of switches it is best to
//!   move in the hottest (*Winning Ways*, chapter 5). So if the temperatures are
//!   `t1 >= t2 >= t3 ...`, the player who starts gains `t1 - t2 + t3 - ...` over the mean.
//! - For other sums, `search` finds the stops and the winner.

mod search;

pub use search::WideSumSearch;

use super::dyadic::Dyadic;
use super::player::Player;
use super::store::{Id, Store};
use super::thermograph::Thermograph;
use crate::base::budget::Stop;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// More copies of one game than this are added up by repeated doubling, and not kept apart.
const MOST_COPIES: u64 = 64;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Switch,
    /// It differs from a switch by an infinitesimal, which changes no stop of any sum.
    NearSwitch,
    General,
}

/// A summand whose stops differ.
#[derive(Clone)]
struct HotPart {
    game: Id,
    mean: Dyadic,
    temperature: Dyadic,
    kind: Kind,
}

impl HotPart {
    fn new(store: &mut Store, game: Id) -> Result<Self, Stop> {
        let options = store.all_options(game)?;
        let kind = if options.iter().all(|&option| store.is_number(option)) {
            Kind::Switch
        } else if options.iter().all(|&option| store.is_numberish(option)) {
            Kind::NearSwitch
        } else {
            Kind::General
        };
        let Thermograph { mean, temperature, .. } = &*store.thermograph(game)?;
        Ok(Self { game, mean: mean.clone(), temperature: temperature.clone(), kind })
    }

    /// What parts are sorted by. The hottest come first.
    fn rank(&self) -> (Reverse<&Dyadic>, Id) {
        (Reverse(&self.temperature), self.game)
    }
}

/// A sum of short games.
#[derive(Clone)]
pub struct WideSum {
    /// The hot summands, in order of their [`HotPart::rank`].
    hot: Vec<HotPart>,
    /// The sum of all the other summands, which is a number plus an infinitesimal.
    rest: Id,
}

impl WideSum {
    /// The sum of some games, each with its count of copies. A negative count is of the negative.
    pub fn new(store: &mut Store, summands: &[(i64, Id)]) -> Result<Self, Stop> {
        let mut sum = Self { hot: Vec::new(), rest: Id::ZERO };
        // A hot game and its negative share a count, so that they cancel.
        let mut counts = BTreeMap::<Id, i64>::new();
        for &(count, game) in summands {
            store.budget.tick()?;
            if store.is_numberish(game) || count.unsigned_abs() > MOST_COPIES {
                sum.add(store, count, game)?;
            } else {
                let negative = store.negative(game)?;
                *counts.entry(game.min(negative)).or_default() +=
                    if game <= negative { count } else { -count };
            }
        }
        for (game, count) in counts {
            let is_its_own_negative = store.negative(game)? == game;
            let copies = count.abs() % if is_its_own_negative { 2 } else { i64::MAX };
            let signed = store.multiple(count.signum(), game)?;
            for _ in 0..copies {
                sum.hot.push(HotPart::new(store, signed)?);
            }
        }
        sum.hot.sort_unstable_by(|a, b| a.rank().cmp(&b.rank()));
        Ok(sum)
    }

    /// Adds `count` copies of a game, as one summand.
    pub fn add(&mut self, store: &mut Store, count: i64, game: Id) -> Result<(), Stop> {
        let game = if count == 1 { game } else { store.multiple(count, game)? };
        if store.is_numberish(game) {
            self.rest = store.add(self.rest, game)?;
            return Ok(());
        }
        store.budget.spend(self.hot.len() / 8)?;
        let negative = store.negative(game)?;
        if let Some(index) = self.hot.iter().position(|part| part.game == negative) {
            self.hot.remove(index);
        } else {
            let part = HotPart::new(store, game)?;
            let index = self.hot.partition_point(|other| other.rank() < part.rank());
            self.hot.insert(index, part);
        }
        Ok(())
    }

    /// Whether its canonical form is cheap to find, as it is with at most one hot summand.
    pub fn is_simple(&self) -> bool {
        self.hot.len() < 2
    }

    /// The canonical form of the whole sum.
    pub fn value(&self, store: &mut Store) -> Result<Id, Stop> {
        self.hot.iter().rev().try_fold(self.rest, |total, part| store.add(total, part.game))
    }

    pub fn mean(&self, store: &Store) -> Dyadic {
        let number = store.stop(self.rest, Player::Left).clone();
        self.hot.iter().fold(number, |total, part| &total + &part.mean)
    }

    pub fn temperature(mut self, store: &mut Store) -> Result<Dyadic, Stop> {
        while let Some(hottest) = self.hot.first().map(|part| part.temperature.clone()) {
            let tied = self.hot.partition_point(|part| part.temperature == hottest);
            let mut frozen = Id::ZERO;
            for part in &self.hot[..tied] {
                let cooled = store.cool(part.game, &hottest)?;
                frozen = store.add(frozen, cooled)?;
            }
            // At this tax every other summand has become a number. A game is a number at any tax
            // above its temperature, so if the sum is not yet one, it is no cooler than this.
            if tied == 1 || !store.is_number(frozen) {
                return Ok(hottest);
            }
            let merged = Self { hot: self.hot.drain(..tied).collect(), rest: Id::ZERO };
            let merged = merged.value(store)?;
            self.add(store, 1, merged)?;
        }
        Ok(store.thermograph(self.rest)?.temperature.clone())
    }

    /// The thermograph, if the sum is hot and is infinitesimally close to a sum of switches.
    pub fn thermograph(&self, store: &Store) -> Option<Thermograph> {
        if self.hot.iter().any(|part| part.kind == Kind::General) {
            return None;
        }
        // Two switches of one temperature add up to a number.
        let tied = self.hot.chunk_by(|a, b| a.temperature == b.temperature);
        let unpaired = tied.filter(|parts| parts.len() % 2 == 1);
        let temperatures: Vec<_> = unpaired.map(|parts| parts[0].temperature.clone()).collect();
        Thermograph::of_switches(self.mean(store), &temperatures)
    }
}
