//! Perfect play, one move at a time. `best_line`, `strategy`, `why` and play against the engine all
//! choose their moves here.
//!
//! A *good* move keeps the best result that the mover can force. Where play can repeat, that is not
//! enough, because a winner could go round a cycle of won positions for ever. So a good move of the
//! winner must also make progress, and a winner who keeps making good moves does win.

use crate::base::limits::Limit;
use crate::engine::game::{Cause, Effect, Failure, Move, Play, Points, Term, number_of};
use crate::engine::{Engine, Repetition};
use crate::language::value::LineOfPlay;
use crate::theory::{Outcome, Player, Winner};
use rustc_hash::FxHashSet;

/// The most moves of one turn that are rated by `Turn::comfort`. Rating a move lists its replies.
const MOST_RATED: usize = 64;

/// A position, and who is to move in it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Turn {
    pub position: Term,
    pub mover: Player,
    /// In a scoring game, Left's points so far less Right's.
    pub lead: Option<Points>,
}

/// What can happen on a turn.
pub enum Prospect {
    /// One of the game's *endings* holds, which are its rules that stop play and name a result. Or
    /// the mover has won by having no move under misère play.
    Ended(Winner),
    /// The mover has no move, and so has lost.
    Stuck,
    /// The mover has no move in a scoring game, and this is the final lead.
    Scored(Points),
    Moves(Vec<Move>),
}

impl Turn {
    pub fn new(position: Term, mover: Player) -> Self {
        Self { lead: (position.play() == Play::Scoring).then_some(0), position, mover }
    }

    /// The turn that follows a move. After an extra turn, the mover is the same.
    pub fn after(&self, step: &Move) -> Self {
        self.leading_to(step.result.clone(), step.effect)
    }

    fn leading_to(&self, position: Term, effect: Effect) -> Self {
        let lead = self.lead.map(|lead| lead + effect.for_left(self.mover));
        Self { position, mover: effect.next_mover(self.mover), lead }
    }

    /// In a scoring game, the final lead with best play.
    pub fn score(&self, engine: &mut Engine) -> Result<Option<Points>, Failure> {
        self.lead.map(|lead| Ok(lead + engine.points(&self.position, self.mover)?)).transpose()
    }

    /// How the game ends on this turn, or else the moves. It solves nothing.
    pub fn prospect(&self, engine: &Engine) -> Result<Prospect, Failure> {
        if let Some(winner) = self.position.ending(self.mover, &engine.budget)? {
            return Ok(Prospect::Ended(winner));
        }
        let moves = self.position.moves(self.mover, &engine.budget)?;
        Ok(match self.lead {
            _ if !moves.is_empty() => Prospect::Moves(moves),
            Some(lead) => Prospect::Scored(lead + self.position.score(self.mover, &engine.budget)?),
            None => Prospect::Stuck,
        })
    }

    /// The moves, with only the first of any that have the same result and the same effect.
    pub fn distinct_moves(&self, engine: &Engine) -> Result<Vec<Move>, Failure> {
        let Prospect::Moves(mut moves) = self.prospect(engine)? else { return Ok(Vec::new()) };
        let mut seen = FxHashSet::default();
        moves.retain(|step| seen.insert(step.upshot()));
        Ok(moves)
    }

    /// Who wins with best play. The caller must have called `Engine::test_assumptions_before` on
    /// the starting position, to test the game's `assume` lines.
    pub fn winner(&self, engine: &mut Engine) -> Result<Winner, Failure> {
        match self.score(engine)? {
            Some(score) => Ok(Winner::by_sign(score)),
            None => engine.decide(&self.position, self.mover, self.position.play()),
        }
    }

    /// Whether play from here can repeat a position. The winner is found first, because the solver
    /// may find that the game has a short value, which shows at no extra cost that play cannot
    /// repeat.
    pub fn repetition(&self, engine: &mut Engine) -> Result<Repetition, Failure> {
        self.winner(engine)?;
        engine.repetition(&self.position, self.mover)
    }

    /// The moves that win and make progress, or else those that draw. A loser has none. In a
    /// scoring game, they are the moves that keep the best score.
    pub fn good_moves(&self, engine: &mut Engine) -> Result<Vec<Move>, Failure> {
        let repetition = self.repetition(engine)?;
        self.good_among(self.distinct_moves(engine)?, repetition, usize::MAX, engine)
    }

    /// The first `most` good moves among `moves`, which must be all of this turn's moves.
    /// `repetition` says whether a winning move could fail to make progress.
    pub(super) fn good_among(
        &self,
        moves: Vec<Move>,
        repetition: Repetition,
        most: usize,
        engine: &mut Engine,
    ) -> Result<Vec<Move>, Failure> {
        let winner = self.winner(engine)?;
        let score = self.score(engine)?;
        if score.is_none() && winner == self.mover.other().into() {
            return Ok(Vec::new());
        } else if score.is_none() && winner == self.mover.into() {
            return engine.winning_among(&self.position, self.mover, moves, most, Some(repetition));
        }
        let mut good = Vec::new();
        for step in moves {
            if good.len() == most {
                break;
            }
            let next = self.after(&step);
            let keeps_result = match score {
                Some(_) => next.score(engine)? == score,
                None => next.winner(engine)? == Winner::Draw,
            };
            if keeps_result {
                good.push(step);
            }
        }
        Ok(good)
    }

    /// A good move if there is one, and otherwise the move that looks hardest to beat. Returns
    /// `None` if the game is over.
    pub fn best_move(&self, engine: &mut Engine) -> Result<Option<Move>, Failure> {
        let repetition = self.repetition(engine)?;
        self.best_move_given(repetition, engine)
    }

    /// Like [`Self::best_move`], but it reuses what `repetition` gave for an earlier turn of the
    /// same line.
    pub fn best_move_given(
        &self,
        repetition: Repetition,
        engine: &mut Engine,
    ) -> Result<Option<Move>, Failure> {
        let moves = self.ordered_moves(engine)?;
        self.best_among(moves, repetition, engine)
    }

    /// Like [`Self::best_move_given`], but if the game is not too large, the move wins soonest or
    /// loses latest. The repetition is found if it is needed and not given.
    pub fn swiftest_move(
        &self,
        repetition: Option<Repetition>,
        engine: &mut Engine,
    ) -> Result<Option<Move>, Failure> {
        let mut moves = self.ordered_moves(engine)?;
        if moves.len() > 1
            && self.lead.is_none()
            && let Some(at) = engine.swiftest(&self.position, self.mover, &moves)?
        {
            return Ok(Some(moves.swap_remove(at)));
        }
        let repetition = repetition.map_or_else(|| self.repetition(engine), Ok)?;
        self.best_among(moves, repetition, engine)
    }

    /// The move to play, given all the moves in order of preference. A loser plays the first.
    fn best_among(
        &self,
        mut moves: Vec<Move>,
        repetition: Repetition,
        engine: &mut Engine,
    ) -> Result<Option<Move>, Failure> {
        if moves.len() < 2 {
            return Ok(moves.pop());
        }
        let fallback = moves[0].clone();
        if self.lead.is_none() && self.winner(engine)? == self.mover.into() {
            let winning = engine.winning_move(&self.position, self.mover, &moves, repetition)?;
            return Ok(winning.or(Some(fallback)));
        }
        Ok(self.good_among(moves, repetition, 1, engine)?.pop().or(Some(fallback)))
    }

    /// The moves in order of preference: those that gain the most points first, and then those that
    /// look worst for the opponent, by `comfort`. This order breaks ties between equally good
    /// moves, so that the engine tends to end a won game and to put off losing a lost one.
    fn ordered_moves(&self, engine: &Engine) -> Result<Vec<Move>, Failure> {
        let moves = self.distinct_moves(engine)?;
        let most_scored = if moves.len() < 2 || self.lead.is_some() { 0 } else { MOST_RATED };
        let mut scored = Vec::new();
        for (index, step) in moves.into_iter().enumerate() {
            let is_rated = index < most_scored && !step.effect.again;
            let comfort = if is_rated { self.after(&step).comfort(engine)? } else { usize::MAX };
            scored.push((comfort, step));
        }
        scored.sort_by_key(|(comfort, step)| (-step.effect.gain, *comfort));
        Ok(scored.into_iter().map(|(_, step)| step).collect())
    }

    /// A score for how good this turn looks for its mover, one move ahead. It is greatest if the
    /// mover has won or can win at once, and is otherwise the number of moves.
    fn comfort(&self, engine: &Engine) -> Result<usize, Failure> {
        const WON: usize = usize::MAX;
        if let Some(winner) = self.position.ending(self.mover, &engine.budget)? {
            return Ok(if winner == self.mover.into() { WON } else { 0 });
        }
        let count = self.position.count_moves(self.mover, usize::MAX, &engine.budget)?;
        if count > MOST_RATED || self.leaves_a_reply(engine)? {
            return Ok(count);
        }
        for (result, effect) in self.position.upshots(self.mover, &engine.budget)? {
            match self.leading_to(result, effect).result(engine) {
                Ok(winner) if winner == Some(self.mover.into()) => return Ok(WON - 1),
                Ok(_) => {}
                // The move may be to blame, for breaking a `require`. Listing it in full says so.
                Err(failure) => return self.prospect(engine).and(Err(failure)),
            }
        }
        Ok(count)
    }

    /// Whether no move can end the game, because the opponent has moves in two summands, and one of
    /// them will be left as it is.
    fn leaves_a_reply(&self, engine: &Engine) -> Result<bool, Failure> {
        let (game, _) = self.position.convention();
        if !game.play().has_values() || game.summands().nth(1).is_none() {
            return Ok(false);
        }
        let mut with_moves = 0;
        for (count, summand) in game.summands() {
            let opponent = self.mover.other().swapped_if(count < 0);
            with_moves += usize::from(summand.can_move(opponent, &engine.budget)?);
            if with_moves == 2 {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Who has won, if the game is over.
    pub fn result(&self, engine: &Engine) -> Result<Option<Winner>, Failure> {
        let budget = &engine.budget;
        if let Some(winner) = self.position.ending(self.mover, budget)? {
            return Ok(Some(winner));
        }
        Ok(match self.lead {
            _ if self.position.can_move(self.mover, budget)? => None,
            Some(lead) => Some(Winner::by_sign(lead + self.position.score(self.mover, budget)?)),
            None => Some(self.mover.other().into()),
        })
    }

    /// The sentence that says how the game ends on this turn, or `None` if the game goes on.
    pub fn closing_words(&self, engine: &Engine) -> Result<Option<String>, Failure> {
        let mover = self.mover;
        let (_, play) = self.position.convention();
        Ok(Some(match self.prospect(engine)? {
            Prospect::Ended(Winner::Draw) => "The game is drawn.".into(),
            Prospect::Ended(winner) if play.is_misere() => {
                format!("{winner} cannot move, and so wins under misère play.")
            }
            Prospect::Ended(winner) => format!("{winner} wins."),
            Prospect::Scored(0) => {
                format!("{mover} cannot move. The points are level, so the game is drawn.")
            }
            Prospect::Scored(lead) => {
                let winner = Winner::by_sign(lead);
                format!("{mover} cannot move. {winner} wins by {}.", number_of(lead.abs()))
            }
            Prospect::Stuck => format!("{mover} cannot move, so {} wins.", mover.other()),
            Prospect::Moves(_) => return Ok(None),
        }))
    }
}

/// The outcome of a game under its own rule for who wins, with the two starts solved one after the
/// other.
pub(super) fn outcome_of(engine: &mut Engine, game: &Term) -> Result<Outcome, Failure> {
    let left = engine.winner(game, Player::Left, game.play())?;
    if engine.is_symmetric(game)? {
        return Ok(Outcome([left, left.other()]));
    }
    Ok(Outcome([left, engine.winner(game, Player::Right, game.play())?]))
}

/// One game in which the winner wins as soon as possible, and the loser holds out longest, if the
/// game is small enough to tell. A drawn line ends where it first repeats a turn.
pub fn best_line(engine: &mut Engine, game: &Term, first: Player) -> Result<LineOfPlay, Failure> {
    let winner = engine.winner(game, first, game.play())?;
    let start = Turn::new(game.clone(), first);
    let mut repetition = start.repetition(engine)?;
    let mut turn = start.clone();
    let mut moves = Vec::new();
    let mut seen = FxHashSet::default();
    loop {
        if !seen.insert(turn.clone()) {
            if turn.lead.is_some() {
                return Err(Cause::EndlessScore.into());
            } else if winner == Winner::Draw {
                break;
            } else if repetition == Repetition::Unknown {
                // The winner went round a cycle that had not been found. The line starts again,
                // and this time each winning move must make progress.
                repetition = Repetition::Possible;
                turn = start.clone();
                moves.clear();
            }
        }
        let Some(step) = turn.swiftest_move(Some(repetition), engine)? else { break };
        Limit::LineOfPlay.admit(moves.len())?;
        let next = turn.after(&step);
        moves.push((turn.mover, step));
        turn = next;
    }
    let repeated = || "The position repeats, so the game is drawn.".into();
    let closing_words = turn.closing_words(engine)?.unwrap_or_else(repeated);
    Ok(LineOfPlay {
        score: start.score(engine)?.map(number_of),
        start: start.position,
        first,
        moves,
        winner,
        closing_words,
    })
}
