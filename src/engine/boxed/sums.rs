//! The space of whole positions of any game, for the algorithms that play them out. Its keys are
//! *states*: a value plus a list of parts, with Left always to move (see `states`).
//!
//! A search evaluates the state after a move by counting both players' moves and adding the mean of
//! the state's value. Where a board can be cut into *slices*, which are bands thin enough to value,
//! it also uses the bounds of `slice_bounds`.

use super::Boxed;
use super::compounds::CompoundTables;
use super::mailbox::Mailbox;
use super::slice_bounds::SliceCache;
use super::states::{State, States, keys_of_parts};
use super::transpositions::{ScoreTable, Transpositions};
use crate::base::budget::{Budget, Stop};
use crate::engine::game::{Failure, Fidelity, Play, Points, Term, Verdict};
use crate::engine::space::{
    Edge, Estimate, Expansion, ScoreBounds, ScoreSpace, SearchSpace, SearchTuning, Space,
};
use crate::engine::tables::{Bounds, BoxedKey, Busy, HistoryShape, Key};
use crate::theory::{Id, Player, WideSumSearch};

/// The score, for ordering moves, of an advantage of one move.
const ONE_MOVE: i32 = 1 << 15;

// The weights of an evaluation, beside the weight 1 of each move that the mover will have next. The
// benchmark's searches are sensitive only to the first: they visit 1.9 times as many positions if
// it is halved.

/// The weight of each reply that the opponent has.
const REPLY_WEIGHT: f32 = 2.0;
/// The weight of each move of advantage in the state's value.
const VALUE_WEIGHT: f32 = 3.0;
/// The weight of each move of advantage that the slices guarantee.
const GUARANTEE_WEIGHT: f32 = 16.0;

/// What the searches of sums and compounds have learnt. It lasts as long as the engine.
#[derive(Default)]
pub struct SumTables {
    /// One for each [`Play::table`].
    pub verdicts: [Transpositions; 2],
    scores: ScoreTable,
    slices: SliceCache,
    pub wide_sums: WideSumSearch,
    pub compounds: CompoundTables,
}

pub struct Sums<'a> {
    pub boxed: Boxed<'a>,
    tables: &'a mut SumTables,
    play: Play,
    fidelity: Fidelity,
    states: States,
    /// A copy of the state that is being expanded, since the stack may move as it grows.
    current: Vec<u64>,
    expansions: u64,
    mailbox: Option<&'a mut Mailbox>,
    skips_overflows: bool,
    ends_at_values: bool,
}

impl<'a> Sums<'a> {
    pub fn new(
        boxed: Boxed<'a>,
        tables: &'a mut SumTables,
        play: Play,
        fidelity: Fidelity,
    ) -> Self {
        Self {
            boxed,
            tables,
            play,
            fidelity,
            states: States::default(),
            current: Vec::new(),
            expansions: 0,
            mailbox: None,
            skips_overflows: false,
            ends_at_values: false,
        }
    }

    /// Makes edges carry their effects. An extra turn is then shown by the effect, and not by a
    /// state in which the opponent must pass.
    pub fn with_effects(self) -> Self {
        Self { states: States::with_effects(), ..self }
    }

    /// Shares the results of a search with other threads.
    pub fn with_mailbox(self, mailbox: Option<&'a mut Mailbox>) -> Self {
        Self { mailbox, ..self }
    }

    /// Leaves out a move whose rules overflow, and calls the expansion partial.
    pub fn skipping_overflows(self) -> Self {
        Self { skips_overflows: true, ..self }
    }

    /// Counts the game as over once a state is only a value.
    pub fn ending_at_values(self) -> Self {
        Self { ends_at_values: true, ..self }
    }

    /// Whether play from a state is known to end.
    pub fn must_end(&mut self, key: BoxedKey) -> Result<bool, Failure> {
        self.boxed.must_end(key.words(&self.states.words))
    }

    /// Tells a failure the line of play that led to it, if the user's own start is known.
    pub fn trace(
        &mut self,
        origin: Option<(&Term, Player)>,
        line: &[BoxedKey],
        failure: &mut Failure,
    ) {
        if let Some((term, first)) = origin {
            self.boxed.trace(term, Some(first), line.len(), failure, |_, depth| {
                keys_of_parts(line[depth].words(&self.states.words))
            });
        }
    }

    fn when_stuck(&self) -> Verdict {
        Verdict::win_if(self.play.is_misere())
    }

    /// The verdict of a state that has no parts. Under misère play no part becomes a value, so such
    /// a state is the empty game.
    #[inline(always)]
    fn verdict_of_value(&mut self, value: Id) -> Result<Verdict, Stop> {
        Ok(Verdict::win_if(self.play.is_misere() || !self.boxed.store.at_most(value, Id::ZERO)?))
    }
}

impl Space for Sums<'_> {
    type Key = BoxedKey;
    type Halt = Failure;
    type Height = usize;

    #[inline(always)]
    fn budget(&self) -> &Budget {
        self.boxed.budget
    }

    #[inline(always)]
    fn words<'k>(&'k self, key: &'k BoxedKey) -> &'k [u64] {
        key.words(&self.states.words)
    }

    fn load(&mut self, words: &[u64]) -> Result<BoxedKey, Stop> {
        BoxedKey::store(words, &mut self.states.words, self.boxed.budget)
    }

    fn height(&self) -> usize {
        self.states.words.len()
    }

    fn release(&mut self, height: usize) {
        self.states.words.truncate(height);
    }

    fn with_other_mover(&mut self, key: &BoxedKey) -> Result<BoxedKey, Failure> {
        let negated = self.boxed.negated_state(key.words(&self.states.words))?;
        Ok(self.load(&negated)?)
    }

    fn ending(&mut self, key: &BoxedKey) -> Result<Option<Verdict>, Failure> {
        let words = key.words(&self.states.words);
        let state = State::read(words);
        if self.ends_at_values && state.parts.is_empty() {
            return Ok(Some(self.verdict_of_value(state.value)?));
        }
        Ok(self.boxed.ending_of(&state, words)?.map(Verdict::of_left))
    }

    fn is_stuck_with(&mut self, key: &BoxedKey, verdict: Verdict) -> Result<bool, Failure> {
        if verdict != self.when_stuck() {
            return Ok(false);
        }
        let words = key.words(&self.states.words);
        let state = State::read(words);
        for part in &state.parts {
            let mover = Player::Left.swapped_if(part.negated);
            let kernel = &mut self.boxed.kernels[part.kernel].kernel;
            if kernel.can_move(part.key(words), mover, self.boxed.budget)? {
                return Ok(false);
            }
        }
        // No part has a move. But the state's value may have one, unless it is 0.
        Ok(state.value == Id::ZERO)
    }

    fn expand(&mut self, key: &BoxedKey) -> Result<Expansion, Failure> {
        self.boxed.budget.tick()?;
        self.expansions += 1;
        key.words(&self.states.words).clone_into(&mut self.current);
        self.states.options.overflowed = self.skips_overflows.then_some(false);
        self.boxed.successors(&self.current, self.fidelity, &mut self.states)?;
        Ok(if self.states.options.overflowed == Some(true) {
            Expansion::Partial
        } else if self.states.list.is_empty() {
            Expansion::Stuck(self.when_stuck())
        } else {
            Expansion::Complete
        })
    }

    #[inline(always)]
    fn edge_count(&self) -> usize {
        self.states.list.len()
    }

    #[inline(always)]
    fn edge(&self, index: usize) -> Edge<BoxedKey> {
        let (key, tag) = self.states.list[index];
        Edge { to: Some(key), effect: self.states.effect(index), tag }
    }

    fn rank(&self, key: &BoxedKey) -> u32 {
        self.boxed.rank(self.words(key))
    }
}

impl SearchSpace for Sums<'_> {
    /// Work is counted in positions expanded. Each depth has its own history, which forgets
    /// quickly, and a move that always succeeds gains as much as three moves would.
    const TUNING: SearchTuning = SearchTuning {
        history: HistoryShape {
            slots: 1 << 15,
            depth_bits: 20,
            certainty: ONE_MOVE / 2,
            recency: 3,
        },
        history_weight: 6,
        must_estimate: true,
        work_to_share: 25,
        work_between_looks: 128,
    };

    fn work(&self) -> u64 {
        self.expansions
    }

    #[inline(always)]
    fn prefetch_options(&self, first: usize) {
        let table = &self.tables.verdicts[self.play.table()];
        self.states.list[first..].iter().for_each(|(key, _)| table.prefetch(self.words(key)));
    }

    #[inline(always)]
    fn bounds(&mut self, key: &BoxedKey) -> Result<Bounds, Failure> {
        let words = self.words(key);
        // A state of one word is only a header, and so has no parts.
        if words.len() > 1 {
            return Ok(self.tables.verdicts[self.play.table()].bounds(words));
        }
        let value = State::read(words).value;
        Ok(Bounds::exactly(self.verdict_of_value(value)?))
    }

    fn record(&mut self, key: &BoxedKey, bounds: Bounds, work: u64) -> Result<(), Failure> {
        let words = key.words(&self.states.words);
        self.tables.verdicts[self.play.table()].record(words, bounds, work, self.boxed.budget)?;
        if let Some(mailbox) = &mut self.mailbox {
            mailbox.post(&mut self.boxed, words, bounds, work)?;
        }
        Ok(())
    }

    /// The state is the one after a move, so Left in it is the opponent of the player who moved.
    #[inline]
    fn estimate(&mut self, key: &BoxedKey) -> Result<Estimate, Failure> {
        let words = key.words(&self.states.words);
        let state = State::read(words);
        if let Some(winner) = self.boxed.ending_of(&state, words)? {
            return Ok(Estimate::Settled(Verdict::of_left(winner)));
        }
        let [replies, follow_ups] = mobilities(&mut self.boxed, &state, words)?;
        if replies == 0 && state.value == Id::ZERO {
            return Ok(Estimate::Settled(self.when_stuck()));
        }
        let by_value = -VALUE_WEIGHT * self.boxed.store.rough_mean(state.value);
        Ok(score_of_moves(by_value + follow_ups as f32 - REPLY_WEIGHT * replies as f32))
    }

    fn estimates_closely(&self, parent: &BoxedKey) -> bool {
        let parts = State::read(self.words(parent)).parts;
        !self.play.is_misere()
            && parts.iter().any(|part| self.boxed.kernels[part.kernel].has_slices)
    }

    #[inline]
    fn estimate_closely(&mut self, key: &BoxedKey) -> Result<Estimate, Failure> {
        let words = key.words(&self.states.words);
        let state = State::read(words);
        let slices = &mut self.tables.slices;
        let mut lead = 0.0;
        match slices.guarantee(&mut self.boxed, &state, words, Player::Left)? {
            Some(theirs) if theirs.wins_moving_first() => {
                return Ok(Estimate::Settled(Verdict::Win));
            }
            Some(theirs) => lead -= theirs.mean_in_moves(),
            None => {}
        }
        match slices.guarantee(&mut self.boxed, &state, words, Player::Right)? {
            Some(ours) if ours.wins_moving_second() => return Ok(Estimate::Settled(Verdict::Loss)),
            Some(ours) => lead += ours.mean_in_moves(),
            None => {}
        }
        Ok(score_of_moves(GUARANTEE_WEIGHT * lead))
    }

    fn busy(&self) -> Option<&Busy> {
        self.mailbox.as_ref().map(|mailbox| mailbox.busy())
    }

    fn shared_hash(&mut self, key: &BoxedKey) -> Result<Option<u64>, Failure> {
        let Some(mailbox) = &mut self.mailbox else { return Ok(None) };
        Ok(mailbox.shared_hash(&mut self.boxed, key.words(&self.states.words))?)
    }

    /// A helper thread is stopped through its budget, so this never asks for a pause.
    fn synchronise(&mut self) -> Result<bool, Failure> {
        if let Some(mailbox) = &mut self.mailbox {
            mailbox.exchange(&mut self.boxed, &mut self.tables.verdicts[self.play.table()])?;
        }
        Ok(true)
    }
}

impl ScoreSpace for Sums<'_> {
    fn prefetch_options(&self) {
        self.states.list.iter().for_each(|(key, _)| self.tables.scores.prefetch(self.words(key)));
    }

    fn score_bounds(&self, key: &BoxedKey) -> ScoreBounds {
        self.tables.scores.bounds(self.words(key))
    }

    fn record_score(&mut self, key: &BoxedKey, bounds: ScoreBounds) -> Result<(), Failure> {
        Ok(self.tables.scores.record(key.words(&self.states.words), bounds, self.boxed.budget)?)
    }

    fn score_when_stuck(&mut self, key: &BoxedKey) -> Result<Points, Failure> {
        self.boxed.final_points(key.words(&self.states.words))
    }
}

fn score_of_moves(moves: f32) -> Estimate {
    Estimate::Score((moves * ONE_MOVE as f32) as i32)
}

/// How many moves Left and Right have in the parts of a state.
#[inline]
fn mobilities(boxed: &mut Boxed<'_>, state: &State, words: &[u64]) -> Result<[u32; 2], Failure> {
    state.parts.iter().try_fold([0u32; 2], |totals, part| {
        let entry = &mut boxed.kernels[part.kernel];
        let key = part.key(words);
        let counts = if entry.traits.impartial {
            [entry.kernel.mobility(key, Player::Left, boxed.budget)?; 2]
        } else {
            entry.kernel.mobilities(key, boxed.budget)?
        };
        let add =
            |player: Player| totals[player].saturating_add(counts[player.swapped_if(part.negated)]);
        Ok(Player::BOTH.map(add))
    })
}
