//! Ends a race that cannot finish, because a move lacks its guard.
//!
//! A kernel may prove that a player has an *unguarded* move, which is always on offer and always
//! leads somewhere new (see `Kernel::unguarded_move`). A value needs every position, so one such
//! move rules it out. If both players have one, nobody can ever win. The solvers would find that out
//! only when a line of play or their memory had reached its limit, which takes minutes.
//!
//! They still get a short try first. They can show a draw if each player can keep within a few
//! positions, and a hint may make the positions few.

use crate::base::source::Span;
use crate::engine::boxed::{LONG_LINE, SHOWN_AT_EACH_END};
use crate::engine::game::{Cause, Failure, Step, Term};
use crate::engine::questions::Engine;
use crate::engine::schedule::{Bid, Strategy, strategy};
use crate::theory::Player;
use rustc_hash::FxHashSet;

/// The ticks that the solvers have before the race is ended.
const TICKS_OF_GRACE: u64 = 3_000_000;

/// The ticks for playing the line that the error shows.
const TICKS_FOR_THE_LINE: u64 = 500_000;

impl Engine {
    /// The place of a player's unguarded move in a game, if one is proved.
    fn unguarded_move(&mut self, term: &Term, player: Player) -> Result<Option<Span>, Failure> {
        for (count, summand) in term.summands() {
            let Some(position) = summand.as_position() else { continue };
            let kernel = self.boxed().kernel_of(&**position)?;
            let mover = player.swapped_if(count < 0);
            let kernel = &self.kernels[kernel].kernel;
            if let Some(span) = kernel.unguarded_move(&**position, mover, &self.budget) {
                return Ok(Some(span));
            }
        }
        Ok(None)
    }

    /// A strategy that fails once the solvers have had their try, if the question cannot be
    /// answered. It makes no bid otherwise. `first` is who starts, if play alternates.
    pub(super) fn watchdog<'t, A>(
        &mut self,
        term: &'t Term,
        first: Option<Player>,
    ) -> Result<impl Strategy<Self, A> + use<'t, A>, Failure> {
        let left = self.unguarded_move(term, Player::Left)?;
        let right = match (&left, first) {
            (None, Some(_)) => None,
            _ => self.unguarded_move(term, Player::Right)?,
        };
        // The culprit comes with the two players who take turns in the line that is shown.
        let culprit = match (left, right, first) {
            (Some(span), Some(_), _) => {
                let first = first.unwrap_or(Player::Left);
                Some((span, [first, first.other()]))
            }
            (Some(span), None, None) => Some((span, [Player::Left; 2])),
            (None, Some(span), None) => Some((span, [Player::Right; 2])),
            _ => None,
        };
        let bid = culprit.is_some().then_some(Bid::beside(1.0).after(TICKS_OF_GRACE));
        Ok(strategy(
            move || bid,
            move |engine: &mut Self| {
                let (span, movers) = culprit.clone().expect("it bids only if there is a culprit");
                let mut failure = Failure::from(Cause::Unguarded(span));
                failure.0.line = engine.growing_line(term, movers);
                Err(failure)
            },
        ))
    }

    /// A long line of play that meets no position twice, with its middle left out.
    fn growing_line(&self, term: &Term, movers: [Player; 2]) -> Vec<Step> {
        let mut line = vec![Step::To(term.clone(), None)];
        let mut seen = FxHashSet::from_iter([term.clone()]);
        let mut position = term.clone();
        let play = || -> Result<(), Failure> {
            let mut turn = 0;
            for _ in 0..LONG_LINE {
                let moves = position.moves(movers[turn], &self.budget)?;
                let Some(step) = moves.into_iter().find(|step| seen.insert(step.result.clone()))
                else {
                    break;
                };
                position = step.result.clone();
                line.push(Step::To(step.result, Some((movers[turn], step.label))));
                turn ^= usize::from(!step.effect.again);
            }
            Ok(())
        };
        // The line is only a courtesy, so it ends at any failure.
        let _ = self.budget.beyond_allowance(|| self.budget.within(TICKS_FOR_THE_LINE, play));
        if line.len() > 2 * SHOWN_AT_EACH_END + 1 {
            let middle = SHOWN_AT_EACH_END..line.len() - SHOWN_AT_EACH_END;
            line.splice(middle.clone(), [Step::Gap(middle.len())]);
        }
        line
    }
}
