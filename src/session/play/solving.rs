//! What the engine makes of a match's present turn: exactly, or as well as it can in a set time.

use super::{Assessment, Match, Move, standing};
use crate::base::error::Result;
use crate::base::source::Source;
use crate::base::stack::on_large_stack;
use crate::base::warning::Warning;
use crate::engine::game::{self, Failure};
use crate::engine::{Engine, Repetition};
use crate::language::value::Exhibit;
use crate::study::{
    Answer, Finding, Opinion, Prospect, Solution, Turn, attempt, think, why_of_turn,
};
use crate::theory::{Player, Winner};
use rustc_hash::FxHashSet;
use std::time::Duration;

/// The question that [`Match::explain`] answers shows about this many characters of the position.
const LONGEST_IN_A_QUESTION: usize = 240;

impl Match<'_> {
    /// The time that the engine thinks about a move, unless the user changes it.
    pub const THINKING_TIME: Duration = Duration::from_secs(1);

    /// The engine's move, within a time. It is perfect if the solver finishes, and otherwise comes
    /// from Monte Carlo tree search. The engine replies sooner if the position is solved or the
    /// move is forced. The turn's moves are always listed, however long that takes.
    ///
    /// # Errors
    ///
    /// If the rules fail in some position, an `assume` line is found false, or the work is
    /// interrupted. A limit that stops the solver only leaves the position not solved.
    pub fn think(&mut self, time: Duration) -> Result<Assessment> {
        let repetition = self.known_repetition();
        let (best, opinion) = self.ask(|turn, engine| {
            let start = engine.budget.host().now();
            let over = |winner, score| Ok((None, Opinion::Solved(Solution { winner, score })));
            let mut moves = match turn.prospect(engine)? {
                Prospect::Moves(moves) => moves,
                Prospect::Ended(winner) => return over(winner, None),
                Prospect::Stuck => return over(turn.mover.other().into(), None),
                Prospect::Scored(lead) => return over(Winner::by_sign(lead), Some(lead)),
            };
            // If listing the moves has taken nearly all the time, some is still needed to choose.
            let listing = engine.budget.host().now().saturating_sub(start);
            let time = time.saturating_sub(listing).max(time / 4);
            let (index, opinion) = think(engine, turn, &moves, repetition, time)?;
            let step = moves.swap_remove(index);
            Ok((Some(Move { number: index + 1, from: turn.clone(), step }), opinion))
        })?;
        Ok(Assessment { best, opinion, has_scores: self.turn.lead.is_some() })
    }

    /// The [good moves](Self::good_moves), or `None` if they are not all found within a time or
    /// within the session's limits.
    ///
    /// # Errors
    ///
    /// As for [`think`](Self::think).
    pub fn good_moves_within(&mut self, time: Duration) -> Result<Option<Vec<Move>>> {
        let good = self.ask(|turn, engine| {
            attempt(engine, time, |engine| {
                engine.test_assumptions_before(&turn.position)?;
                turn.good_moves(engine)
            })
        })?;
        good.map(|good| self.moves_like(&good)).transpose()
    }

    /// The argument for the result of the present turn, as `why` gives it. In a scoring game it
    /// counts the points so far.
    ///
    /// # Errors
    ///
    /// As for [`winner`](Self::winner).
    pub fn explain(&mut self) -> Result<Answer> {
        let argument = self.solve(|turn, engine| why_of_turn(engine, turn))?;
        let position = on_large_stack(|| self.turn.position.outline(LONGEST_IN_A_QUESTION));
        let question = Source::new("position", &format!("why({position})"));
        Ok(Answer::new(
            question.span(0, question.text.len()),
            Finding::Value(Exhibit::Argument(argument).into()),
            self.warnings.clone(),
            self.session.quota(),
        ))
    }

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
        self.moves_like(&good)
    }

    /// The turn's moves that have the result and the effect of one of these.
    fn moves_like(&mut self, good: &[game::Move]) -> Result<Vec<Move>> {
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
        let repetition = self.known_repetition();
        let best = self.solve(|turn, engine| turn.swiftest_move(repetition, engine))?;
        let Some(best) = best else { return Ok(None) };
        Ok(self.moves()?.into_iter().find(|candidate| candidate.step.upshot() == best.upshot()))
    }

    /// If a turn has come round again, the game is known to have cycles. The solver is told so, and
    /// chooses a move that brings the end nearer.
    fn known_repetition(&self) -> Option<Repetition> {
        let distinct: FxHashSet<&Turn> = self.earlier.iter().chain([&self.turn]).collect();
        (distinct.len() <= self.earlier.len()).then_some(Repetition::Possible)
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
