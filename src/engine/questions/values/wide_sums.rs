//! Questions about a sum of many short games, answered from the values of its summands.
//!
//! `theory::wide_sums` has the theorems. Its search can be exponentially quicker than finding the
//! canonical form of the sum, and also exponentially slower, so the two race.

use crate::engine::game::{Failure, Move, Shortcut, Term};
use crate::engine::questions::Engine;
use crate::engine::schedule::{self, Bid, Progress, Reason, SHORT_TURN, strategy};
use crate::theory::{Dyadic, Id, Player, WideSum};
use rustc_hash::FxHashMap;
use std::cmp::Ordering;

impl Engine {
    /// Whether a game is a sum whose summands are best kept apart.
    pub(in crate::engine::questions) fn is_wide_sum(&self, term: &Term) -> bool {
        term.is_wide() && term.play().has_values() && self.uses(Shortcut::WideSums)
    }

    /// The values of the summands of a game, if it is a wide sum of short games.
    pub fn wide_sum(&mut self, term: &Term) -> Result<Option<WideSum>, Failure> {
        if !self.is_wide_sum(term) {
            return Ok(None);
        }
        self.test_assumptions_before(term)?;
        self.conversions.trim();
        match self.then_testing_assumptions(|engine| engine.values_of_summands(term)) {
            Err(failure) if failure.is_cycle() => Ok(None),
            sum => sum.map(Some),
        }
    }

    /// Like [`Self::wide_sum`], but it tests no assumptions, and a cycle is a failure.
    pub(in crate::engine::questions) fn values_of_summands(
        &mut self,
        term: &Term,
    ) -> Result<WideSum, Failure> {
        let valued = term.summands().map(|(count, own)| Ok((count, self.value_of_term(own)?)));
        let summands = valued.collect::<Result<Vec<_>, Failure>>()?;
        Ok(WideSum::new(&mut self.store, &summands)?)
    }

    /// The stop of a sum when `first` starts.
    pub fn stop_of_sum(&mut self, sum: &WideSum, first: Player) -> Result<Dyadic, Failure> {
        self.by_search_or_value(
            |engine| Ok(engine.sum_tables.wide_sums.stop(&mut engine.store, sum, first)?),
            |engine| {
                let value = sum.value(&mut engine.store)?;
                Ok(engine.store.stop(value, first).clone())
            },
        )
    }

    /// Whether the player who starts wins a sum.
    pub(in crate::engine::questions) fn wins_sum(
        &mut self,
        sum: &WideSum,
        first: Player,
    ) -> Result<bool, Failure> {
        let by_value = |engine: &mut Self| {
            let value = sum.value(&mut engine.store)?;
            Ok(!engine.store.no_better(first, value, Id::ZERO)?)
        };
        if sum.is_simple() {
            return by_value(self);
        }
        self.by_search_or_value(
            |engine| Ok(engine.sum_tables.wide_sums.wins(&mut engine.store, sum, first)?),
            by_value,
        )
    }

    /// How two games compare, if they are short and either is a wide sum. The inner `None` means
    /// that they are confused.
    #[expect(clippy::option_option, reason = "the inner option is that of a partial order")]
    pub fn compare_sums(
        &mut self,
        a: &Term,
        b: &Term,
    ) -> Result<Option<Option<Ordering>>, Failure> {
        if !self.is_wide_sum(a) && !self.is_wide_sum(b) {
            return Ok(None);
        }
        let Ok(difference) = a.minus(b) else { return Ok(None) };
        let Some(difference) = self.wide_sum(&difference)? else { return Ok(None) };
        let by_search = |engine: &mut Self| {
            let mut wins =
                |first| engine.sum_tables.wide_sums.wins(&mut engine.store, &difference, first);
            Ok(match (wins(Player::Left)?, wins(Player::Right)?) {
                (false, false) => Some(Ordering::Equal),
                (true, false) => Some(Ordering::Greater),
                (false, true) => Some(Ordering::Less),
                (true, true) => None,
            })
        };
        let by_values = |engine: &mut Self| {
            let [a, b] = [engine.value_of_term(a)?, engine.value_of_term(b)?];
            Ok(engine.store.compare(a, b)?)
        };
        self.by_search_or_value(by_search, by_values).map(Some)
    }

    /// The winning moves of a wide sum of short games. Each move is judged by the value of what it
    /// leaves of its own summand. It is `None` for any other game, and if the winner was found
    /// without the values, which may then be out of reach.
    pub(in crate::engine::questions) fn winning_in_sum(
        &mut self,
        term: &Term,
        mover: Player,
    ) -> Result<Option<Vec<Move>>, Failure> {
        if !self.is_wide_sum(term) || term.traits().sided {
            return Ok(None);
        }
        self.decide(term, mover, term.play())?;
        let budget = self.budget.clone();
        let ticks = SHORT_TURN * term.summands().count() as u64;
        let whole = match budget.within(ticks, || self.wide_sum(term)) {
            Err(failure) if failure.is_cycle_or_too_large() => None,
            whole => whole?.flatten(),
        };
        let Some(whole) = whole else { return Ok(None) };
        // The summands of a wide sum tend to have options in common.
        let mut values = FxHashMap::<Term, Id>::default();
        let mut value_of = |engine: &mut Self, game: &Term| match values.get(game) {
            Some(&known) => Ok(known),
            None => engine.value_of_term(game).inspect(|&id| _ = values.insert(game.clone(), id)),
        };
        let moves = self.then_testing_assumptions(|engine| {
            term.moves_in_summands(mover, &budget, &mut |sign, summand, result| {
                let mut after = whole.clone();
                let before = value_of(engine, summand)?;
                after.add(&mut engine.store, -sign, before)?;
                for (count, part) in result.summands() {
                    let value = value_of(engine, part)?;
                    after.add(&mut engine.store, sign * count, value)?;
                }
                Ok(!engine.wins_sum(&after, mover.other())?)
            })
        });
        match moves {
            Err(failure) if failure.is_cycle_or_too_large() => Ok(None),
            moves => moves.map(Some),
        }
    }

    /// Races two ways to one answer. Each keeps its finished results when its turn ends.
    fn by_search_or_value<T>(
        &mut self,
        by_search: impl Fn(&mut Self) -> Result<T, Failure>,
        by_value: impl Fn(&mut Self) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let progress = |result: Result<T, Failure>| match result {
            Err(failure) if failure.is_cycle_or_too_large() => {
                Ok(Progress::GaveUp(Reason::Obstacle(failure)))
            }
            result => result.map(Progress::Answered),
        };
        let bid = || Some(Bid::weight(1.0));
        let budget = self.budget.clone();
        let mut search = strategy(bid, |engine: &mut Self| progress(by_search(engine)));
        let mut value = strategy(bid, |engine: &mut Self| progress(by_value(engine)));
        let answer = schedule::race(self, &budget, &mut [&mut search, &mut value])?;
        Ok(answer.expect("each way answers, fails or reports an obstacle"))
    }
}
