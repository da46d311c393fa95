//! The race between the packed solvers and the boxed ones.
//!
//! A *boxed* solver works on keys of any length, and can handle any game. A *packed* solver runs
//! compiled rules on keys of a few words. It is far quicker for each position, but it must be
//! compiled first, and it may lack a split or a symmetry that the boxed solvers use. So the boxed
//! solvers start alone, and keep a share of the ticks once a packed one has joined. `schedule`
//! deals the turns, and these files work out what each side bids:
//!
//! | File | Decides |
//! |---|---|
//! | `side` | Which packed solver runs, and what becomes of each of its turns |
//! | `short`, `sites` | Which questions about a game of ints need no race |
//! | `leads`, `pace` | How the ticks are divided between the two sides |
//! | `grounding` | When more facts about the game are looked for |
//! | `sampling` | Which packed positions the assumptions are tested on |
//! | `watchdog` | When to stop, if a move lacks its guard |

mod grounding;
mod leads;
mod pace;
mod sampling;
mod short;
mod side;
mod sites;
mod watchdog;

pub use grounding::MOST_TICKS_FOR_GROUNDING;
pub use leads::FamilySolvers;
pub use side::{PackedSide, Want};
pub use sites::{SiteInt, Sites};

use super::Engine;
use crate::base::budget::{Stop, Stoppable};
use crate::engine::game::{Failure, Term};
use crate::engine::packed::{Job, Method};
use crate::engine::schedule::{self, Bid, Progress, SHORT_TURN, Share, Strategy, strategy};
use crate::theory::Player;
use leads::{LEAD_LOST_BY_LOSING, TICKS_TO_JUDGE};
use smallvec::SmallVec;

impl Engine {
    /// Gives turns to the strategies of both sides until one has the answer. The boxed strategies
    /// must not all give up silently: one of them must answer, fail or report an obstacle.
    pub(super) fn race<A>(
        &mut self,
        side: &PackedSide<'_>,
        packed: &mut [&mut dyn Strategy<Self, A>],
        boxed: &mut [&mut dyn Strategy<Self, A>],
    ) -> Result<A, Failure> {
        let budget = self.budget.clone();
        // A table may ask millions of questions that each take a few ticks. If the packed side
        // would have the first turn, it takes that before the race is set up.
        let is_favourite = |bid: Bid| bid.wait == 0 && matches!(bid.share, Share::Weight(1.0..));
        if let Some(favourite) = packed.iter_mut().find(|own| own.bid().is_some_and(is_favourite))
            && let Some(Progress::Answered(answer)) =
                budget.within(SHORT_TURN, || favourite.resume(self))?
        {
            return Ok(answer);
        }
        let mut grounding = side.grounding();
        let mut watchdog = self.watchdog(side.term, side.first())?;
        let mut boxed: SmallVec<[_; 8]> =
            boxed.iter_mut().map(|inner| BoxedRival { inner: &mut **inner, side }).collect();
        let mut all: SmallVec<[&mut dyn Strategy<Self, A>; 16]> = SmallVec::new();
        all.extend(packed.iter_mut().map(|own| &mut **own as &mut dyn Strategy<Self, A>));
        all.extend(boxed.iter_mut().map(|own| own as &mut dyn Strategy<Self, A>));
        all.push(&mut grounding);
        all.push(&mut watchdog);
        Ok(schedule::race(self, &budget, &mut all)?.expect("a boxed solver answers or fails"))
    }

    /// The commonest race, of one job on packed keys against one solver on boxed ones.
    pub(super) fn race_job<J: Job>(
        &mut self,
        (term, mover): (&Term, Player),
        (method, job): (Method, J),
        mut on_boxed: impl FnMut(&mut Self) -> Result<J::Answer, Failure>,
    ) -> Result<J::Answer, Failure> {
        let side = PackedSide::new(self, term, mover, Want::Only(method))?;
        let on_boxed = |engine: &mut Self| on_boxed(engine).map(Progress::Answered);
        self.race(
            &side,
            &mut [&mut side.strategy(method, job, |_, answer| answer)],
            &mut [&mut strategy(|| Some(Bid::weight(1.0)), on_boxed)],
        )
    }
}

/// A boxed strategy, with the accounting that the packed side needs of its turns.
struct BoxedRival<'s, 'a, A> {
    inner: &'s mut dyn Strategy<Engine, A>,
    side: &'s PackedSide<'a>,
}

impl<A> Strategy<Engine, A> for BoxedRival<'_, '_, A> {
    fn bid(&self) -> Option<Bid> {
        let sleeps = self.side.boxed_sleeps.get() && self.side.standing.get().is_some();
        self.inner.bid().map(|bid| if sleeps { Bid::ASLEEP } else { bid })
    }

    fn resume(&mut self, engine: &mut Engine) -> Result<Progress<A>, Failure> {
        let side = self.side;
        let Some(standing) = side.standing.get() else {
            return self.inner.resume(engine);
        };
        let is_auxiliary =
            self.inner.bid().is_some_and(|bid| matches!(bid.share, Share::Beside(_)));
        let budget = engine.budget.clone();
        let ticks_before = budget.spent();
        let positions_before = budget.own_positions();
        let result = self.inner.resume(engine);
        // The turn may have selected other packed solvers, or dropped them all, so the side must
        // find its own again.
        side.selected.set(None);
        match result.as_ref().map_err(Stoppable::stop) {
            Err(Some(Stop::Memory)) => {
                // The packed solvers need far less memory, so they go on alone.
                engine.drop_results();
                side.boxed_sleeps.set(true);
                return Ok(Progress::Paused);
            }
            // Only an ordinary turn of a main strategy counts towards the boxed side's record.
            Err(Some(Stop::Allowance)) | Ok(_) if !is_auxiliary => {}
            _ => return result,
        }

        let ticks = budget.spent() - ticks_before;
        let positions = budget.own_positions() - positions_before;
        if let Some(mut lent) = budget.beyond_allowance(|| side.lend(engine, standing.method))? {
            let record = &mut lent.instance.record;
            record.boxed_pace.add(ticks, positions);
            record.owed = (record.owed - ticks as i64).max(0);
            if matches!(result, Ok(Progress::Answered(_))) && side.ticks.get() > TICKS_TO_JUDGE {
                lent.learn_lead(standing.method, -LEAD_LOST_BY_LOSING);
            }
        }
        side.boxed_has_had_a_turn.set(true);
        result
    }
}
