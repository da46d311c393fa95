//! Who wins, by the cheapest way that answers.
//!
//! Theorems are asked first, since they cost nothing. Otherwise every strategy that might answer is
//! entered in one race. [`Engine::race_for_winner`] has the whole portfolio.
//!
//! The race has two sides (see `race`). The *packed* solvers run compiled rules on a single
//! position. The *boxed* ones are slower for each position, but can play any sum of games.

use super::Engine;
use super::race::{PackedSide, Want};
use super::scores::SIGN;
use super::search::{BoxedSearch, Start};
use crate::base::budget::{Stop, Stoppable};
use crate::engine::algorithms::lookahead::Lookahead;
use crate::engine::algorithms::{Decider, KeyMeaning, Renewable};
use crate::engine::game::{
    Approach, Failure, Fidelity, Options, Play, Shape, Shortcut, Term, VALUE, Verdict,
};
use crate::engine::packed::{Decide, IsZero, Method, PointsWithin, WhoWins};
use crate::engine::schedule::{Bid, Progress, Reason, SHORT_TURN, Strategy, strategy};
use crate::engine::space::Space;
use crate::theory::{Player, Winner};
use std::cell::Cell;

/// Of values and search, the likelier way has this many ticks to itself before the other starts.
const HEAD_START: u64 = 100_000;

/// Where search is the likelier way, values get one tick for this many of the search's.
const SEARCH_TICKS_PER_VALUE_TICK: f64 = 16.0;

/// Normal values are given up once this share of the memory limit is in use. Their tables cannot
/// evict entries, and this leaves room for them to double.
const SHARE_OF_MEMORY_FOR_VALUES: f64 = 0.3;

/// One question of who wins, as its strategies share it.
struct Contest<'a> {
    term: &'a Term,
    first: Player,
    play: Play,
    packed: PackedSide<'a>,
    search: BoxedSearch<'a>,
    /// How the boxed side divides its ticks between values and search. Finding that out costs as
    /// much as a whole short question of the packed side, so it is left to the boxed side's first
    /// turn.
    approach: Cell<Option<Approach>>,
}

impl Engine {
    pub fn winner(&mut self, term: &Term, first: Player, play: Play) -> Result<Winner, Failure> {
        self.test_assumptions_before(term)?;
        self.decide(term, first, play)
    }

    /// Whether the game is plainly its own negative, so that the result with Left moving first
    /// gives the result with Right moving first.
    pub fn is_symmetric(&mut self, term: &Term) -> Result<bool, Failure> {
        if term.traits().impartial {
            return Ok(true);
        }
        // A state holds the canonical form of all the summands that have no position. In a wide sum
        // that may cost far more than the second start.
        let ticks = if self.is_wide_sum(term) { SHORT_TURN } else { u64::MAX };
        let budget = self.budget.clone();
        let mut state = |mover| self.boxed().state_of(term, mover, Fidelity::Literal);
        let compare = || Ok::<_, Failure>(state(Player::Left)? == state(Player::Right)?);
        Ok(budget.within(ticks, compare)? == Some(true))
    }

    /// Like [`Self::winner`], for a position that follows from one whose assumptions were tested.
    pub fn decide(&mut self, term: &Term, first: Player, play: Play) -> Result<Winner, Failure> {
        let (term, play) = if play.is_misere() { (term, play) } else { term.convention() };
        if term.traits().sided && play.has_values() {
            let sides = self.worth(term)?;
            return Ok(self.loopy().outcome(sides)?.0[first]);
        } else if play == Play::Scoring {
            return self.leader(term, first);
        } else if let Some(winner) = self.proved_winner(term, first, play)? {
            return Ok(winner);
        } else if play.has_values()
            && let Some(winner) = self.winner_of_compound(term, first)?
        {
            return Ok(winner);
        } else if let Some(answer) = self.answer_shortly(term, first, Want::Winner(play))? {
            return Ok(answer.verdict().winner(first));
        }
        let verdict =
            self.then_testing_assumptions(|engine| engine.race_for_winner(term, first, play));
        self.team = None;
        Ok(verdict?.winner(first))
    }

    /// The portfolio. A new algorithm for who wins is one more line here, like that of the
    /// lookahead.
    fn race_for_winner(
        &mut self,
        term: &Term,
        first: Player,
        play: Play,
    ) -> Result<Verdict, Failure> {
        let contest = Contest {
            term,
            first,
            play,
            packed: PackedSide::new(self, term, first, Want::Winner(play))?,
            search: BoxedSearch::new(Start::of_term(term, first, play)),
            approach: Cell::new(None),
        };
        let side = &contest.packed;
        let search = WhoWins { draws: term.traits().draws };
        let by_sign = |_: &mut Self, points| Verdict::by_sign(points);
        let by_nimber = |_: &mut Self, is_zero: bool| Verdict::win_if(!is_zero);
        let shortcuts = self.shortcuts;
        self.race(
            side,
            &mut [
                &mut side.strategy(Method::Search(play), search, |_, verdict| verdict),
                &mut side.strategy(Method::Minimax(play), PointsWithin(SIGN), by_sign),
                &mut side.nimber_strategy(true, IsZero { by_search: true }, by_nimber),
                &mut side.nimber_strategy(false, IsZero { by_search: false }, by_nimber),
            ],
            &mut [
                &mut contest.by_quotient(),
                &mut contest.by_values(),
                &mut contest.by_search(),
                &mut contest.by_retrograde_analysis(),
                &mut contest.by(Lookahead::new(play), shortcuts.has(Shortcut::Lookahead)),
            ],
        )
    }

    /// How a question under normal play does best to divide its ticks between values and search.
    fn normal_approach(&mut self, term: &Term) -> Result<Approach, Failure> {
        if !term.play().has_values() {
            let has_nimbers = term.play() == Play::Again && self.has_grundy_values(term);
            return Ok(if has_nimbers { Approach::Both } else { Approach::Search });
        }
        let mut packed = Options::default();
        let mut approaches = Vec::new();
        for (count, summand) in term.summands() {
            packed.clear();
            self.boxed().pack(summand, Fidelity::Literal, &mut packed)?;
            for part in packed.parts.iter().filter(|part| part.kernel != VALUE) {
                let copies = count.unsigned_abs().min(2) as usize;
                let approach = self.kernels[part.kernel].profile.approach;
                approaches.extend(std::iter::repeat_n(approach, copies));
            }
        }
        // The values of a sum cost only the sum of their costs, where a search costs the product.
        Ok(match approaches[..] {
            [only] => only,
            _ if approaches.iter().all(|&approach| approach == Approach::Values) => {
                Approach::Values
            }
            _ => Approach::Both,
        })
    }

    /// Like `normal_approach`, under misère play. Misère canonical forms gain most where parts
    /// recur, and search where one line soon wins.
    fn misere_approach(&mut self, term: &Term) -> Result<Approach, Failure> {
        let has_forms = term.traits().impartial && term.play().has_values();
        if !has_forms || !self.shortcuts.has(Shortcut::MisereForms) {
            return Ok(Approach::Search);
        }
        let Some(position) = term.as_position() else { return Ok(Approach::Both) };
        let kernel = self.boxed().kernel_of(&**position)?;
        Ok(self.kernels[kernel].profile.approach.clamp(Approach::MostlySearch, Approach::Both))
    }

    /// For a game with cycles or extra turns: whether to find its winner from generalised Grundy
    /// values. That pays only for a sum of impartial games.
    fn has_grundy_values(&self, term: &Term) -> bool {
        term.traits().impartial
            && matches!(term.shape(), Shape::Sum(_))
            && self.shortcuts.has(Shortcut::Smith)
    }

    fn verdict_by_value(
        &mut self,
        term: &Term,
        first: Player,
        play: Play,
    ) -> Result<Verdict, Failure> {
        if play.is_misere() {
            let parts = self.misere_forms(term)?;
            return Ok(Verdict::win_if(self.misere.first_player_wins(&parts)?));
        } else if term.play().has_values() {
            match self.wins_by_value(term, first) {
                Err(failure) if failure.is_cycle() && self.has_grundy_values(term) => {}
                wins => return wins.map(Verdict::win_if),
            }
        }
        Ok(self.smith_value(term)?.first_player_wins().map_or(Verdict::Draw, Verdict::win_if))
    }

    /// Whether the player who starts wins a short game.
    fn wins_by_value(&mut self, term: &Term, first: Player) -> Result<bool, Failure> {
        if self.is_wide_sum(term) {
            let sum = self.values_of_summands(term)?;
            return self.wins_sum(&sum, first);
        }
        let value = self.value_of_term(term)?;
        Ok(self.store.outcome(value)?.0[first] == first.into())
    }
}

impl Contest<'_> {
    /// Under misère play, a sum of heaps may be read from their quotient.
    fn by_quotient(&self) -> impl Strategy<Engine, Verdict> {
        strategy(
            || (self.play.is_misere() && !self.search.has_obstacle()).then_some(Bid::weight(1.0)),
            |engine: &mut Engine| {
                let verdict = engine.verdict_by_quotient(self.term)?;
                Ok(verdict.map_or(Progress::GaveUp(Reason::NotApplicable), Progress::Answered))
            },
        )
    }

    fn by_values(&self) -> impl Strategy<Engine, Verdict> {
        let bid = || match self.approach.get() {
            // Once the search has met a cycle or an overflow, retrograde analysis has all the boxed
            // ticks.
            _ if self.search.has_obstacle() => None,
            None | Some(Approach::Values) => Some(Bid::weight(1.0)),
            Some(Approach::Both) => Some(Bid::weight(0.5)),
            Some(Approach::MostlySearch) => {
                Some(Bid::weight(1.0 / SEARCH_TICKS_PER_VALUE_TICK).after(HEAD_START))
            }
            Some(Approach::Search) => None,
        };
        strategy(bid, |engine: &mut Engine| {
            let Some(approach) = self.approach.get() else {
                self.approach.set(Some(match self.play {
                    Play::Misere => engine.misere_approach(self.term)?,
                    _ => engine.normal_approach(self.term)?,
                }));
                return Ok(Progress::Paused);
            };
            let reason = match engine.verdict_by_value(self.term, self.first, self.play) {
                Ok(verdict) => return Ok(Progress::Answered(verdict)),
                Err(failure) if approach == Approach::Values => return Err(failure),
                Err(failure) if failure.is_cycle_or_too_large() => Reason::Obstacle(failure),
                Err(failure) if failure.stop() == Some(Stop::Memory) => {
                    engine.drop_results();
                    Reason::Memory
                }
                Err(failure)
                    if failure.stop() == Some(Stop::Allowance) && self.values_crowd(engine) =>
                {
                    Reason::Memory
                }
                Err(failure) => return Err(failure),
            };
            self.approach.set(Some(Approach::Search));
            Ok(Progress::GaveUp(reason))
        })
    }

    /// Whether the values have taken so much memory that a search is now the only way.
    fn values_crowd(&self, engine: &Engine) -> bool {
        !self.play.is_misere() && !engine.budget.fits(0, SHARE_OF_MEMORY_FOR_VALUES)
    }

    fn by_search(&self) -> impl Strategy<Engine, Verdict> {
        let bid = || match self.approach.get() {
            None => Some(Bid::ASLEEP),
            Some(Approach::Values) => None,
            Some(Approach::Both) => Some(self.search.bid_of_search(0.5)?.after(HEAD_START)),
            Some(Approach::MostlySearch | Approach::Search) => self.search.bid_of_search(1.0),
        };
        strategy(bid, |engine: &mut Engine| self.or_leave_to_values(self.search.search(engine)))
    }

    /// A sum may be too large to play out, and yet have a value. So a limit need not end the race.
    fn or_leave_to_values(
        &self,
        turn: Result<Progress<Verdict>, Failure>,
    ) -> Result<Progress<Verdict>, Failure> {
        let has_values = self.approach.get() == Some(Approach::Both) && !self.search.has_obstacle();
        match turn {
            Err(failure) if has_values && failure.is_cycle_or_too_large() => {
                self.approach.set(Some(Approach::Values));
                Ok(Progress::GaveUp(Reason::Obstacle(failure)))
            }
            turn => turn,
        }
    }

    /// Whether values are known to be the only way, so that they need not be interrupted.
    fn has_only_values(&self) -> bool {
        self.approach.get() == Some(Approach::Values)
    }

    fn by_retrograde_analysis(&self) -> impl Strategy<Engine, Verdict> {
        strategy(
            || (!self.has_only_values()).then(|| self.search.bid_of_analysis()),
            |engine: &mut Engine| self.or_leave_to_values(self.search.analyse(engine)),
        )
    }

    /// A strategy for any algorithm that needs only a space, if it `is_on`.
    fn by<A: Decider>(&self, algorithm: A, is_on: bool) -> impl Strategy<Engine, Verdict> {
        OnEitherSpace { contest: self, algorithm: Renewable::new(algorithm), is_on, may_pack: true }
    }
}

/// Runs a [`Decider`] on packed keys while the packed side has at least half of the ticks, and
/// otherwise on boxed states.
struct OnEitherSpace<'c, 'a, A> {
    contest: &'c Contest<'a>,
    algorithm: Renewable<A>,
    is_on: bool,
    /// It has never bailed out on packed keys.
    may_pack: bool,
}

impl<A: Decider> Strategy<Engine, Verdict> for OnEitherSpace<'_, '_, A> {
    fn bid(&self) -> Option<Bid> {
        self.algorithm.current.bid().filter(|_| self.is_on && !self.contest.has_only_values())
    }

    fn resume(&mut self, engine: &mut Engine) -> Result<Progress<Verdict>, Failure> {
        let Contest { term, first, play, ref packed, .. } = *self.contest;
        engine.used.search = true;
        if self.may_pack {
            match packed.run_beside(
                engine,
                Method::Search(play),
                &mut Decide(&mut self.algorithm),
            )? {
                Some(Ok(progress)) => return Ok(progress),
                Some(Err(_)) => self.may_pack = false,
                None => {}
            }
        }
        match engine.resume_on_boxed(self.algorithm.for_keys(KeyMeaning::Boxed), term, first, play)
        {
            // The other solvers know how to get round a cycle, an overflow or a limit.
            Err(failure) if failure.is_cycle_or_too_large() => {
                Ok(Progress::GaveUp(Reason::NotApplicable))
            }
            progress => progress,
        }
    }
}

impl Engine {
    /// One turn of a [`Decider`] on boxed states.
    pub(super) fn resume_on_boxed<A: Decider>(
        &mut self,
        algorithm: &mut A,
        term: &Term,
        first: Player,
        play: Play,
    ) -> Result<Progress<Verdict>, Failure> {
        let fidelity = if A::COUNTS_MOVES { play.fidelity_of_lengths() } else { play.fidelity() };
        let state = self.boxed().state_of(term, first, fidelity)?;
        let mut space = self.sums(play, fidelity).ending_at_values();
        let root = space.load(&state)?;
        algorithm.resume(&mut space, &root)
    }
}
