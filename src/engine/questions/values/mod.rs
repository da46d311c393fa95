//! The values of short games, under normal play and under misère play.
//!
//! A normal value is found by a race (see `race`) between the *packed* solvers, which run compiled
//! rules, and the walk over *boxed* keys, which can handle any game. `wide_sums` answers the
//! questions about a sum that need only the values of its summands.

mod wide_sums;

use super::Engine;
use super::race::{PackedSide, Want};
use crate::base::budget::{Stop, Stoppable};
use crate::engine::algorithms::product::conway_product;
use crate::engine::boxed::{Boxed, PositionValuer, value_of_term};
use crate::engine::game::{Failure, Period, Position, Shape, Shortcut, Term};
use crate::engine::packed::{CanonicalForm, Method, Nimber, ShortAnswer};
use crate::engine::schedule::{Bid, Progress, Reason, Strategy, strategy};
use crate::theory::{Id, MisereId, Nus, Player};

/// The walk lists every move of a compound, so it is seldom the quicker way to value one.
const WEIGHT_OF_WALK_IN_A_COMPOUND: f64 = 1.0 / 64.0;

impl PositionValuer for Engine {
    fn boxed(&mut self) -> Boxed<'_> {
        Self::boxed(self)
    }

    fn value_of_position(&mut self, term: &Term) -> Result<Id, Failure> {
        if let Some(value) = term.as_position().and_then(|position| self.proved_value(&**position))
        {
            return Ok(self.store.leaf(value));
        }
        let want = if term.traits().impartial { Want::Nimber } else { Want::Only(Method::Forms) };
        if want == Want::Nimber
            && let Some(nimber) =
                self.answer_shortly(term, Player::Left, want)?.and_then(ShortAnswer::nimber)
        {
            return Ok(self.store.leaf(Nus::nimber(nimber.into())));
        }
        let side = PackedSide::new(self, term, Player::Left, want)?;
        let as_id = |engine: &mut Self, nimber: u32| engine.store.leaf(Nus::nimber(nimber.into()));
        let by_walk =
            |engine: &mut Self| engine.boxed().value_by_walk(term).map(Progress::Answered);
        let mut by_parts = by_parts_of_compound(term, self.uses(Shortcut::JointMoves));
        let weight_of_walk =
            if by_parts.bid().is_some() { WEIGHT_OF_WALK_IN_A_COMPOUND } else { 1.0 };
        self.race(
            &side,
            &mut [
                &mut side.strategy(Method::Forms, CanonicalForm, |_, id| id),
                &mut side.nimber_strategy(true, Nimber { by_search: true }, as_id),
                &mut side.nimber_strategy(false, Nimber { by_search: false }, as_id),
            ],
            &mut [&mut by_parts, &mut strategy(|| Some(Bid::weight(weight_of_walk)), by_walk)],
        )
    }
}

/// The strategy that values a compound without listing its moves, if it `is_on`. It leaves errors,
/// cycles and limits to the walk, which can show how play reaches them.
fn by_parts_of_compound(term: &Term, is_on: bool) -> impl Strategy<Engine, Id> {
    let compound = match term.shape() {
        Shape::Compound(kind, parts) if is_on && term.play().has_values() => Some((*kind, parts)),
        _ => None,
    };
    strategy(
        move || compound.map(|_| Bid::weight(1.0)),
        move |engine: &mut Engine| {
            let (kind, parts) = compound.expect("it bids only for a compound");
            let (boxed, tables, _) = engine.boxed_and_tables();
            match boxed.value_of_compound(kind, parts, &mut tables.compounds) {
                Err(failure) if matches!(failure.stop(), None | Some(Stop::TooLarge(_))) => {
                    Ok(Progress::GaveUp(Reason::NotApplicable))
                }
                value => value.map(Progress::Answered),
            }
        },
    )
}

impl Engine {
    /// The canonical form of a normal-play game. A cycle is a failure here; see [`Self::worth`].
    pub fn value(&mut self, term: &Term) -> Result<Id, Failure> {
        self.test_assumptions_before(term)?;
        self.conversions.trim();
        self.then_testing_assumptions(|engine| {
            engine.showing_cycles(|engine| engine.value_of_term(term))
        })
    }

    /// Like [`Self::value`], but it tests no assumptions, and a cycle may come without its line of
    /// play.
    pub fn value_of_term(&mut self, term: &Term) -> Result<Id, Failure> {
        value_of_term(self, term)
    }

    /// A value as a term, which any engine can read.
    pub fn export(&mut self, id: Id) -> Result<Term, Stop> {
        self.boxed().export(id)
    }

    /// Whether moves, in any order, can go round in a normal-play game. It takes as long as the
    /// value does.
    pub fn has_cycle(&mut self, term: &Term) -> Result<bool, Failure> {
        match self.then_testing_assumptions(|engine| engine.value_of_term(term)) {
            Err(failure) if failure.is_cycle() => Ok(true),
            value => value.map(|_| false),
        }
    }

    /// The period of a position's heap game, if a theorem proves one from the heaps that have been
    /// solved.
    pub fn proved_period(&mut self, position: &dyn Position) -> Result<Option<Period>, Failure> {
        let kernel = self.boxed().kernel_of(position)?;
        Ok(self.kernels[kernel].kernel.proved_period())
    }

    /// The product of two short games, as they are written.
    pub fn conway_product(&mut self, g: &Term, h: &Term) -> Result<Id, Failure> {
        // The product's own recursion would not notice a cycle.
        self.value(g)?;
        self.value(h)?;
        conway_product(g, h, &mut self.store, &self.budget)
    }

    /// The misère forms of the parts of a game that is impartial, and is written for normal play.
    pub fn misere_parts(&mut self, term: &Term) -> Result<Vec<MisereId>, Failure> {
        self.test_assumptions_before(term)?;
        self.then_testing_assumptions(|engine| {
            engine.showing_cycles(|engine| engine.misere_forms(term))
        })
    }

    pub(super) fn misere_forms(&mut self, term: &Term) -> Result<Vec<MisereId>, Failure> {
        let (boxed, _, store) = self.boxed_and_tables();
        boxed.misere_forms(term, store)
    }

    /// Runs `work` so that a cycle which stops it is shown whole. A walk stops at the first
    /// position that is known to lead to a cycle, so it is run again without that knowledge.
    fn showing_cycles<T>(
        &mut self,
        work: impl Fn(&mut Self) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        match work(self) {
            Err(failure) if failure.is_cycle() => {
                self.kernels.forget_cycles();
                work(self)
            }
            result => result,
        }
    }
}
