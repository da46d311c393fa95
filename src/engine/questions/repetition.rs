//! Questions about the shape of a game's graph: whether play can repeat, and what it can reach.
//!
//! A game may be too large to tell whether it repeats. That is an answer of its own, and is never
//! taken for a "no".

use super::Engine;
use super::search::Start;
use crate::base::budget::{Stop, Stoppable};
use crate::engine::algorithms::Renewable;
use crate::engine::algorithms::census::Census;
use crate::engine::algorithms::repetition::reaches_a_cycle;
use crate::engine::algorithms::retrograde::{Analysis, Reach};
use crate::engine::boxed::Sums;
use crate::engine::game::{Failure, Fidelity, Play, Term};
use crate::engine::packed::{CountPositions, Method};
use crate::engine::space::Space;
use crate::engine::tables::KeyTable;
use crate::theory::Player;

/// Each of the two walks that look for a cycle has this many ticks.
const TICKS_TO_FIND_A_CYCLE: u64 = 500_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repetition {
    /// No position that follows can recur.
    Impossible,
    /// Neither a cycle nor a proof was found.
    Unknown,
    /// A cycle was found, or play must be treated as if it had one.
    Possible,
}

impl Engine {
    /// Whether alternate play can repeat a position. A depth-first walk soon meets a cycle where
    /// there are many. A breadth-first one finds those that lie near the start, beside branches too
    /// large to walk.
    pub fn repetition(&mut self, term: &Term, first: Player) -> Result<Repetition, Failure> {
        let term = term.convention().0;
        // A scoring game counts as never repeating. If its search meets a cycle, the question about
        // its score is an error.
        if !term.has_position() || self.is_proved_to_end(term) || term.play() == Play::Scoring {
            return Ok(Repetition::Impossible);
        }
        let budget = self.budget.clone();
        let root = self.boxed().state_of(term, first, Fidelity::Literal)?;
        // Lengths are analysed only where play was not proved free of cycles. With an analysis at
        // hand, it is safe and cheap to assume a cycle.
        if self.progress.analysed(&root).is_some() {
            return Ok(Repetition::Possible);
        }
        let walk = || self.walk_for_cycle(&root, &mut KeyTable::default());
        match budget.within(TICKS_TO_FIND_A_CYCLE, walk) {
            Ok(Some(true)) => return Ok(Repetition::Possible),
            Ok(Some(false)) => return Ok(Repetition::Impossible),
            Err(failure) if !failure.is_cycle_or_too_large() => return Err(failure),
            _ => {}
        }
        let mut analysis = Analysis::new(&root, Reach::Returns, &budget)?;
        analysis.start_round(TICKS_TO_FIND_A_CYCLE);
        match self.list_round(&mut analysis, &Start::of_term(term, first, term.play())) {
            Err(failure) if !failure.is_cycle_or_too_large() => Err(failure),
            _ if analysis.graph.has_cycle(&budget)? => Ok(Repetition::Possible),
            _ => Ok(Repetition::Unknown),
        }
    }

    /// Whether alternate play ends from every position of a normal-play game, whoever starts.
    pub fn is_stopper(&mut self, term: &Term) -> Result<bool, Failure> {
        self.test_assumptions_before(term)?;
        if term.traits().sided {
            return Ok(false);
        }
        self.then_testing_assumptions(|engine| {
            let mut root = engine.boxed().state_of(term, Player::Left, Fidelity::Literal)?;
            let mut seen = KeyTable::default();
            let mut last_restarted = None;
            // A walk follows only alternate play. So a new walk starts from each state that has
            // been seen, with the other player to move.
            while !engine.walk_for_cycle(&root, &mut seen)? {
                last_restarted = seen.next(last_restarted);
                let Some(entry) = last_restarted else { return Ok(true) };
                root = engine.boxed().negated_state(seen.key(entry))?;
            }
            Ok(false)
        })
    }

    fn walk_for_cycle(&mut self, root: &[u64], seen: &mut KeyTable) -> Result<bool, Failure> {
        // Who wins does not matter here, so neither does the convention of play.
        reaches_a_cycle(&mut self.sums(Play::Normal, Fidelity::Literal), root, seen, Sums::must_end)
    }

    /// How many distinct positions alternate play can reach under the rules as written, with no
    /// symmetries or splits. The starting position counts.
    pub fn count_positions(&mut self, term: &Term, first: Player) -> Result<u64, Failure> {
        // Misère play does not change where play can go, and a bare position can be packed.
        let (game, _) = term.convention();
        let term = if game.as_position().is_some() { game } else { term };
        let job = CountPositions(Renewable::new(Census::default()));
        let mut census = Census::default();
        self.plain().race_job((term, first), (Method::Minimax(term.play()), job), |engine| {
            let state = engine.boxed().state_of(term, first, Fidelity::Exact)?;
            let mut space = engine.sums(term.play(), Fidelity::Exact).with_effects();
            let root = space.load(&state)?;
            let count = census.count(&mut space, root, first);
            // After any failure but the end of a turn, this count is dropped, which frees its
            // memory for the count by compiled rules that it races against.
            if count.as_ref().is_err_and(|failure| failure.stop() != Some(Stop::Allowance)) {
                census = Census::default();
            }
            count
        })
    }

    /// Whether the players have the same moves and endings everywhere from a position on.
    pub fn is_impartial(&mut self, term: &Term) -> Result<bool, Failure> {
        if term.traits().impartial || term.traits().sided {
            return Ok(term.traits().impartial);
        }
        self.plain().boxed().is_impartial_throughout(term)
    }
}
