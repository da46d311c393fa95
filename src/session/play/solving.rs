//! What perfect play makes of a match's present turn.

use super::{Match, Move, standing};
use crate::base::error::Result;
use crate::base::warning::Warning;
use crate::engine::game::{self, Failure};
use crate::engine::{Engine, Repetition};
use crate::study::Turn;
use crate::theory::Player;
use rustc_hash::FxHashSet;

impl Match<'_> {
    /// Who wins from here with best play. `None` is a draw.
    ///
    /// # Errors
    ///
    /// If the rules fail in a later position, an `assume` line is found false, or a limit is
    /// reached.
    pub fn winner(&mut self) -> Result<Option<Player>> {
        Ok(self.solve(Turn::winner)?.player())
    }

    /// How a scoring game ends with best play, such as `Left wins by 2`. `None` for other games.
    ///
    /// # Errors
    ///
    /// As for [`winner`](Self::winner).
    pub fn forecast(&mut self) -> Result<Option<String>> {
        Ok(self.solve(Turn::score)?.map(|score| standing(score, "wins")))
    }

    /// The moves that win, or else those that draw. A loser has none. Where positions can repeat, a
    /// winning move must also bring the end nearer. In a scoring game they are the moves that keep
    /// the best score.
    ///
    /// # Errors
    ///
    /// As for [`winner`](Self::winner).
    pub fn good_moves(&mut self) -> Result<Vec<Move>> {
        let good = self.solve(Turn::good_moves)?;
        let mut moves = self.moves()?;
        let results: FxHashSet<_> = good.iter().map(game::Move::upshot).collect();
        moves.retain(|candidate| results.contains(&candidate.step.upshot()));
        Ok(moves)
    }

    /// A [good move](Self::good_moves) if there is one, and otherwise a losing move. Unless the
    /// game is large, it wins soonest or loses latest. `None` if the game is over.
    ///
    /// # Errors
    ///
    /// As for [`winner`](Self::winner).
    pub fn best_move(&mut self) -> Result<Option<Move>> {
        // If a turn has come round again, the game is known to have cycles. The solver is told so,
        // and chooses a move that brings the end nearer.
        let distinct: FxHashSet<&Turn> = self.earlier.iter().chain([&self.turn]).collect();
        let has_repeated = distinct.len() <= self.earlier.len();
        let best = self.solve(|turn, engine| {
            turn.swiftest_move(has_repeated.then_some(Repetition::Possible), engine)
        })?;
        let Some(best) = best else { return Ok(None) };
        Ok(self.moves()?.into_iter().find(|candidate| candidate.step.upshot() == best.upshot()))
    }

    /// The warnings that solving has given so far. They are about the game's hints, which are its
    /// `split`, `same` and `opposite` lines. There is one for each hint that was assumed without
    /// proof, and one for each that could not be used.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Like `ask`, for a question that solves the game. Its `assume` lines are tested first.
    fn solve<T>(
        &mut self,
        question: impl FnOnce(&Turn, &mut Engine) -> Result<T, Failure>,
    ) -> Result<T> {
        self.ask(|turn, engine| {
            engine.test_assumptions_before(&turn.position)?;
            question(turn, engine)
        })
    }
}
