//! The opponent, which chooses a move in any game within a set time.
//!
//! It plays perfectly where the solver finishes, and otherwise by Monte Carlo tree search. The time
//! is shared out in this order:
//!
//! 1. The solver has a short try, which is enough for most games that can be solved at all.
//! 2. The tree search has a short try. Its playouts also show how large the game is.
//! 3. If the game is small enough for hope, the solver has a longer try.
//! 4. The tree search has the rest.
//!
//! The solver keeps its finished results, so each try goes on from the last, and from earlier
//! moves. Knowing the result is not yet having a move, and `Thinker::move_that_keeps` finds one.

use super::play::Turn;
use crate::base::budget::{Stop, Stoppable};
use crate::engine::game::{Cause, Failure, Move, Points};
use crate::engine::{Deliberation, Engine, Repetition, Tally};
use crate::theory::Winner;
use std::time::Duration;

/// The shares of the time for the short tries of the solver and of the tree search.
const FIRST_SHARE_OF_SOLVER: f64 = 0.08;
const FIRST_SHARE_OF_TREE: f64 = 0.15;

/// On a slow or busy machine the solver's short try still has this many ticks, within half of the
/// time. So a small game is played alike everywhere.
const LEAST_TICKS_OF_SOLVER: u64 = 200_000;

/// The share of the time for the solver's longer try, by log2 of the size of the game tree. A
/// larger game gets none.
const SHARES_BY_BITS: [(f64, f64); 2] = [(40.0, 0.45), (64.0, 0.2)];

/// The same share for a game without boards. Its tree says little, since its lines soon meet again.
const SHARE_WITHOUT_BOARDS: f64 = 0.45;

/// A forced move gets this share of the time, which serves only to say who is ahead.
const SHARE_FOR_A_FORCED_MOVE: f64 = 0.05;

/// In a solved position, each way of choosing among the moves gets this share of the time.
const SHARE_FOR_CHOOSING: f64 = 0.1;

/// Neither of those two shares is longer than this, so that such a reply seems to come at once.
const LONGEST_MOMENT: Duration = Duration::from_millis(100);

/// With more moves than this, a moment is too short to rank them.
const MOST_MOVES_TO_RANK: usize = 10_000;

/// The ticks that the solver first has for each option of a solved position. They then double.
const FIRST_TICKS_FOR_AN_OPTION: u64 = 10_000;

/// The share of the time that is kept back for freeing memory, and for a clock that is read late.
const SHARE_KEPT_BACK: f64 = 0.02;

/// The result of best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solution {
    pub winner: Winner,
    /// In a scoring game, Left's final lead. It is `None` if only its sign is known.
    pub score: Option<Points>,
}

/// What the opponent makes of a turn.
#[derive(Clone, Copy, Debug)]
pub enum Opinion {
    Solved(Solution),
    /// The results of the simulated games that began with the chosen move. There may be none.
    Estimated(Tally),
}

/// Runs work for at most `time`. It gives `None` if the work meets a limit of any kind, or a cycle
/// that it cannot handle. Only a mistake in the rules and an interruption are failures.
pub fn attempt<T>(
    engine: &mut Engine,
    time: Duration,
    work: impl FnOnce(&mut Engine) -> Result<T, Failure>,
) -> Result<Option<T>, Failure> {
    let failure = match engine.budget.clone().for_at_most(time, || work(engine)) {
        Err(failure) => failure,
        result => return result,
    };
    match failure.stop() {
        Some(Stop::Memory) => engine.forget(),
        Some(Stop::Time) => {}
        _ if failure.is_cycle_or_too_large() || matches!(failure.0.cause, Cause::EndlessScore) => {}
        _ => return Err(failure),
    }
    Ok(None)
}

/// The index of the move to make, and what is known of the turn. `moves` are all the turn's moves,
/// and there must be some. `repetition` is what the game so far has shown of its cycles.
pub fn think(
    engine: &mut Engine,
    turn: &Turn,
    moves: &[Move],
    repetition: Option<Repetition>,
    time: Duration,
) -> Result<(usize, Opinion), Failure> {
    // The session's own time limit may come sooner.
    let time = engine.budget.time_left().map_or(time, |left| left.min(time));
    let is_forced = moves.iter().all(|step| step.upshot() == moves[0].upshot());
    let time = if is_forced {
        time.mul_f64(SHARE_FOR_A_FORCED_MOVE).min(LONGEST_MOMENT)
    } else {
        time.mul_f64(1.0 - SHARE_KEPT_BACK)
    };
    let end = engine.budget.host().now().saturating_add(time);

    let mut deliberation = engine.take_deliberation();
    deliberation.begin(&turn.position, turn.mover, turn.lead.unwrap_or(0), moves);
    let mut thinker = Thinker { engine, deliberation, turn, moves, repetition, time, end };
    let choice = thinker.choose(is_forced);
    let Thinker { mut deliberation, .. } = thinker;
    deliberation.end();
    engine.keep_deliberation(deliberation);
    choice
}

/// The thinking about one turn.
struct Thinker<'a> {
    engine: &'a mut Engine,
    deliberation: Box<Deliberation>,
    turn: &'a Turn,
    moves: &'a [Move],
    repetition: Option<Repetition>,
    time: Duration,
    /// The time on the host's clock at which the move is due.
    end: Duration,
}

impl Thinker<'_> {
    fn time_left(&self) -> Duration {
        self.end.saturating_sub(self.engine.budget.host().now())
    }

    /// A share of the whole time, or the time that is left if that is less.
    fn share(&self, share: f64) -> Duration {
        self.time.mul_f64(share).min(self.time_left())
    }

    fn choose(&mut self, is_forced: bool) -> Result<(usize, Opinion), Failure> {
        let solution = self.solve_or_search()?;
        if let Some(solution) = solution
            && let Some(index) = if is_forced { Some(0) } else { self.move_that_keeps(solution)? }
        {
            return Ok((index, Opinion::Solved(solution)));
        }
        // A result without a move that keeps it would promise what the move may throw away.
        let survey = self.deliberation.survey();
        let proved = survey.proved.map(|winner| Opinion::Solved(Solution { winner, score: None }));
        Ok((survey.ranking[0], proved.unwrap_or(Opinion::Estimated(survey.tally))))
    }

    /// Shares the time between the solver and the tree search, until one of them has the result.
    /// Returns the solver's.
    fn solve_or_search(&mut self) -> Result<Option<Solution>, Failure> {
        let has_scores = self.turn.lead.is_some();
        // A win that the tree has proved is played out by that proof, so that it makes progress.
        let deliberation = &mut self.deliberation;
        let recalled = attempt(self.engine, self.time, |_| deliberation.recalls_a_win())?;
        if recalled == Some(true) && !has_scores && self.search(self.time_left())? {
            return Ok(None);
        }
        if let Some(solution) = self.first_try_of_solver()? {
            return Ok(Some(solution));
        }
        if !self.search(self.share(FIRST_SHARE_OF_TREE))? {
            let hope = self.hope()?;
            if let Some(solution) = self.solve(self.share(hope), u64::MAX)? {
                return Ok(Some(solution));
            }
            // A search that meets the memory limit stops early, and the solver's tables are
            // dropped. A second one then has room.
            if !self.search(self.time_left())? && !self.time_left().is_zero() {
                self.search(self.time_left())?;
            }
        }
        // The tree proves only who wins a scoring game, so any time that is left goes on the margin.
        if has_scores { self.solve(self.time_left(), u64::MAX) } else { Ok(None) }
    }

    fn first_try_of_solver(&mut self) -> Result<Option<Solution>, Failure> {
        let left_after = self.time_left().saturating_sub(self.share(FIRST_SHARE_OF_SOLVER));
        match self.solve(self.share(0.5), LEAST_TICKS_OF_SOLVER)? {
            None => self.solve(self.time_left().saturating_sub(left_after), u64::MAX),
            solution => Ok(solution),
        }
    }

    /// The share of the time that the solver's longer try deserves.
    fn hope(&mut self) -> Result<f64, Failure> {
        let position = &self.turn.position;
        if attempt(self.engine, self.time, |engine| engine.is_boardless(position))? == Some(true) {
            return Ok(SHARE_WITHOUT_BOARDS);
        }
        let survey = self.deliberation.survey();
        let fits = |&(bits, _): &(f64, f64)| survey.tally.games > 0 && survey.bits <= bits;
        Ok(SHARES_BY_BITS.into_iter().find(fits).map_or(0.0, |(_, share)| share))
    }

    fn solve(&mut self, time: Duration, ticks: u64) -> Result<Option<Solution>, Failure> {
        if time.is_zero() {
            return Ok(None);
        }
        let solution = attempt(self.engine, time, |engine| {
            engine.budget.clone().within(ticks, || {
                engine.test_assumptions_before(&self.turn.position)?;
                solution_of(self.turn, engine)
            })
        })?;
        Ok(solution.flatten())
    }

    /// Gives the tree search some time, and returns whether it has proved the result.
    fn search(&mut self, time: Duration) -> Result<bool, Failure> {
        attempt(self.engine, time, |_| self.deliberation.search())?;
        Ok(self.deliberation.survey().proved.is_some())
    }

    /// A move that keeps the result which the solver has found, if there is time to find one.
    ///
    /// In a game that is small enough to list, it wins soonest or loses latest. Otherwise the tree
    /// search ranks the moves, so that a winner takes a short win if there is one, and a player who
    /// cannot win makes the move against which a mistake is likeliest.
    fn move_that_keeps(&mut self, solution: Solution) -> Result<Option<usize>, Failure> {
        let Self { turn, moves, .. } = *self;
        let has_scores = turn.lead.is_some();
        let moment = |thinker: &Self| thinker.share(SHARE_FOR_CHOOSING).min(LONGEST_MOMENT);
        if moves.len() <= MOST_MOVES_TO_RANK {
            if !has_scores && solution.winner != Winner::Draw {
                let time = moment(self);
                let swiftest =
                    |engine: &mut Engine| engine.swiftest(&turn.position, turn.mover, moves);
                if let Some(index) = attempt(self.engine, time, swiftest)?.flatten() {
                    return Ok(Some(index));
                }
            }
            self.search(moment(self))?;
        }
        let survey = self.deliberation.survey();
        let mut ranking = survey.ranking.clone();
        if !has_scores && (survey.proved.is_some() || solution.winner == turn.mover.other().into())
        {
            return Ok(Some(ranking[0]));
        }

        let mut is_ranked = vec![false; moves.len()];
        ranking.iter().for_each(|&index| is_ranked[index] = true);
        ranking.extend((0..moves.len()).filter(|&index| !is_ranked[index]));
        let find = |engine: &mut Engine| first_to_keep(engine, turn, moves, &ranking, solution);
        let time = self.time_left();
        match attempt(self.engine, time, find)?.flatten() {
            Some(index) if !has_scores && solution.winner != Winner::Draw => {
                Ok(Some(self.making_progress(index, &ranking)?))
            }
            found => Ok(found),
        }
    }

    /// Where play can go round, a move that keeps a win may come no nearer to it. Given the index of
    /// a winning move, this finds one that does, if there is time.
    fn making_progress(&mut self, winning: usize, ranking: &[usize]) -> Result<usize, Failure> {
        let Self { turn, moves, repetition, .. } = *self;
        let time = self.time_left();
        let found = attempt(self.engine, time, |engine| {
            let repetition = repetition.map_or_else(|| turn.repetition(engine), Ok)?;
            if repetition == Repetition::Impossible {
                return Ok(None);
            }
            let others = ranking.iter().filter(|&&other| other != winning);
            let ordered: Vec<Move> =
                [&winning].into_iter().chain(others).map(|&at| moves[at].clone()).collect();
            engine.winning_move(&turn.position, turn.mover, &ordered, repetition)
        })?;
        let index_of = |found: Move| moves.iter().position(|step| step.upshot() == found.upshot());
        Ok(found.flatten().and_then(index_of).unwrap_or(winning))
    }
}

fn solution_of(turn: &Turn, engine: &mut Engine) -> Result<Solution, Failure> {
    let score = turn.score(engine)?;
    let winner = score.map_or_else(|| turn.winner(engine), |score| Ok(Winner::by_sign(score)))?;
    Ok(Solution { winner, score })
}

/// The first move in a ranking that the solver finds to keep a solution.
///
/// The solver has already been through some such move, but may never finish with another. So the
/// moves take turns, with more ticks in each round.
fn first_to_keep(
    engine: &mut Engine,
    turn: &Turn,
    moves: &[Move],
    ranking: &[usize],
    solution: Solution,
) -> Result<Option<usize>, Failure> {
    let budget = engine.budget.clone();
    let mut open = ranking.to_vec();
    let mut ticks = FIRST_TICKS_FOR_AN_OPTION;
    while !open.is_empty() {
        for index in std::mem::take(&mut open) {
            match budget.within(ticks, || solution_of(&turn.after(&moves[index]), engine)) {
                Ok(Some(after)) if after == solution => return Ok(Some(index)),
                Ok(None) => open.push(index),
                Err(failure) if !failure.is_cycle_or_too_large() => return Err(failure),
                Ok(Some(_)) | Err(_) => {}
            }
        }
        ticks = ticks.saturating_mul(2);
    }
    Ok(None)
}
