//! The space of whole positions on *packed* keys, which are arrays of `N` machine words.
//!
//! The compiled move generators (see `game::packing`) already do much of a search's work. They
//! reduce each option by its symmetries, test it for an ending, stop at a move that wins at once,
//! and leave out a move that loses at once.

use super::generators::{Generators, Records};
use super::{PackedHalt, narrow};
use crate::base::budget::{Budget, Stop};
use crate::engine::algorithms::search::reply_target;
use crate::engine::game::packing::header::{AGAIN, DRAWS, ENDS, GAIN, OVER, TAG};
use crate::engine::game::packing::{FULL, Status, WON};
use crate::engine::game::{Effect, POINT, Play, Points, Verdict};
use crate::engine::space::{
    ALL_SCORES, Edge, Estimate, Expansion, INFINITE, ScoreBounds, ScoreSpace, SearchSpace,
    SearchTuning, Space, SummandStack,
};
use crate::engine::tables::{Bounds, Busy, HistoryShape, PackedTable, hash};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The score, for ordering moves, of an advantage of one move.
const ONE_MOVE: i32 = 1 << 10;

/// In an evaluation, each move that the mover will have next weighs 1. These are the weights of
/// each reply that the opponent has, and of a threat to win at once.
const REPLY_WEIGHT: i32 = 2;
const THREAT_WEIGHT: i32 = 4;

/// The fixed work of one call of the generator that counts moves. Its loop iterations are added.
const WORK_OF_A_COUNT: u64 = 8;

/// A table of this many words no longer fits the processor's nearer caches.
const WORDS_OF_A_SLOW_TABLE: usize = 1 << 18;

/// A position space. `T` is its access to the table, which decides what else it can do.
pub struct Positions<'a, const N: usize, T> {
    generators: &'a mut Generators,
    records: &'a mut Records<N>,
    budget: &'a Budget,
    pub table: T,
    /// The mover's points in the last position that was found to have no moves.
    final_points: Points,
}

/// What a space's table tells about its move generators.
pub trait TableAccess {
    /// Whether they list every move with its effect, and do not stop at a move that wins at once.
    const HAS_EFFECTS: bool;

    /// The convention of play, if the generators are those of a search.
    fn play(&self) -> Option<Play> {
        None
    }
}

#[inline(always)]
fn expansion_of(status: Status) -> Expansion {
    match status {
        WON => Expansion::WinsAtOnce,
        FULL => Expansion::Partial,
        _ => Expansion::Complete,
    }
}

impl<'a, const N: usize, T> Positions<'a, N, T> {
    pub fn new(
        generators: &'a mut Generators,
        records: &'a mut Records<N>,
        table: T,
        budget: &'a Budget,
    ) -> Self {
        Self { generators, records, budget, table, final_points: 0 }
    }

    /// Lists at most `most` moves of a position. Unlike `expand`, it spends no ticks and counts no
    /// expansion. The work stays on the meter, and the next expansion pays for it.
    #[inline(always)]
    fn generate(&mut self, key: &[u64; N], most: usize) -> Result<Expansion, PackedHalt> {
        let mover = self.generators.mover(key);
        self.records.release(0);
        self.generators.expand(key, mover, most, self.records, self.budget).map(expansion_of)
    }
}

impl<const N: usize, T: TableAccess> Space for Positions<'_, N, T> {
    type Key = [u64; N];
    type Halt = PackedHalt;
    type Height = ();

    #[inline(always)]
    fn budget(&self) -> &Budget {
        self.budget
    }

    #[inline(always)]
    fn words<'k>(&'k self, key: &'k [u64; N]) -> &'k [u64] {
        key
    }

    #[inline(always)]
    fn load(&mut self, words: &[u64]) -> Result<[u64; N], Stop> {
        Ok(narrow(words))
    }

    fn height(&self) {}

    fn release(&mut self, (): ()) {}

    #[inline(always)]
    fn with_other_mover(&mut self, key: &[u64; N]) -> Result<[u64; N], PackedHalt> {
        let mut turned = *key;
        turned[0] ^= u64::from(self.generators.keys.has_turn);
        Ok(turned)
    }

    #[inline(always)]
    fn expand(&mut self, key: &[u64; N]) -> Result<Expansion, PackedHalt> {
        self.generators.meter.begin_expansion(self.budget)?;
        let expansion = self.generate(key, usize::MAX)?;
        if T::HAS_EFFECTS && self.records.at(0).0 & OVER != 0 {
            self.final_points = self.edge(0).effect.gain;
            self.records.release(0);
            return Ok(Expansion::Stuck(Verdict::by_sign(self.final_points)));
        }
        Ok(expansion)
    }

    /// In a game with endings it is always false. The generators tested the endings when they made
    /// the move to this position, and testing whether the mover is stuck is seldom worth its cost.
    fn is_stuck_with(&mut self, key: &[u64; N], verdict: Verdict) -> Result<bool, PackedHalt> {
        if self.table.play().is_none_or(Play::has_endings) {
            return Ok(false);
        }
        Ok(match self.generate(key, 1)? {
            Expansion::WinsAtOnce => verdict == Verdict::Win,
            _ => verdict == Verdict::Loss && self.edge_count() == 0,
        })
    }

    #[inline(always)]
    fn edge_count(&self) -> usize {
        self.records.height()
    }

    #[inline(always)]
    fn edge(&self, index: usize) -> Edge<[u64; N]> {
        let (header, key) = self.records.at(index);
        let effect = if T::HAS_EFFECTS {
            Effect { gain: Points::from(header as i64 >> GAIN) * POINT, again: header & AGAIN != 0 }
        } else {
            Effect::NONE
        };
        Edge {
            to: (header & (DRAWS | ENDS) == 0).then_some(key),
            effect,
            tag: (header >> TAG) as u32,
        }
    }
}

/// What the threads of one search tell each other, besides their results.
#[derive(Default)]
pub struct Signals {
    busy: Busy,
    /// One thread has the answer, has failed, or has used up its room in the table.
    pub must_pause: AtomicBool,
}

/// How a search plays its game.
#[derive(Clone, Copy)]
pub struct SearchRules {
    pub play: Play,
    /// Whether moves may be evaluated.
    pub evaluates: bool,
    /// Whether the search may do without the table where that is slow.
    pub may_forget: bool,
}

/// One thread's access to a table of verdicts.
pub struct Verdicts<'a, const N: usize> {
    pub table: &'a PackedTable<N>,
    /// How many more keys this thread may add to the table.
    pub room: usize,
    pub signals: Option<&'a Signals>,
    pub rules: SearchRules,
}

impl<const N: usize> TableAccess for Verdicts<'_, N> {
    const HAS_EFFECTS: bool = false;

    fn play(&self) -> Option<Play> {
        Some(self.rules.play)
    }
}

impl<const N: usize> SearchSpace for Positions<'_, N, Verdicts<'_, N>> {
    /// Work is in the unit of the generators' meter. Each depth has a history that forgets quickly,
    /// beside the lasting one. In each, a move that always succeeds gains as much as three moves.
    const TUNING: SearchTuning = SearchTuning {
        history: HistoryShape { slots: 1 << 15, depth_bits: 8, certainty: ONE_MOVE, recency: 2 },
        history_weight: 3,
        must_estimate: false,
        work_to_share: 4_000,
        work_between_looks: 4_000,
    };

    const HAS_LASTING_HISTORY: bool = true;

    #[inline(always)]
    fn work(&self) -> u64 {
        self.generators.meter.work
    }

    #[inline(always)]
    fn prefetch_options(&self, first: usize) {
        self.records.prefetch_from(first, self.table.table);
    }

    #[inline(always)]
    fn bounds(&mut self, key: &[u64; N]) -> Result<Bounds, PackedHalt> {
        Ok(Bounds::of_payload(self.table.table.get(key)))
    }

    /// In a game of ints, the depth says nothing about the cost of a position.
    fn should_forget(&self) -> bool {
        let table = self.table.table;
        let is_large = !table.is_direct() && table.places() * N >= WORDS_OF_A_SLOW_TABLE;
        self.table.rules.may_forget && is_large && !self.is_numeric()
    }

    #[inline(always)]
    fn has_room(&self) -> bool {
        self.table.room > 0
    }

    #[inline(always)]
    fn record(&mut self, key: &[u64; N], bounds: Bounds, work: u64) -> Result<(), PackedHalt> {
        self.table.room -= usize::from(self.table.table.set(key, bounds.payload(work)));
        Ok(())
    }

    fn estimates(&self) -> bool {
        self.table.rules.evaluates
    }

    /// If a generator fails here, the move only goes without a score, since the search may never
    /// get to it.
    fn estimate(&mut self, key: &[u64; N]) -> Result<Estimate, PackedHalt> {
        let play = self.table.rules.play;
        let mut score = 0;
        if play == Play::Endings {
            match self.generate(key, usize::MAX) {
                Ok(Expansion::WinsAtOnce) => return Ok(Estimate::Settled(Verdict::Win)),
                Ok(_) if self.edge_count() == 0 => return Ok(Estimate::Settled(Verdict::Loss)),
                _ => {}
            }
            // The move is a threat if its maker could win at once, were the opponent to pass.
            if self.generators.keys.has_turn {
                let passed = self.with_other_mover(key)?;
                if matches!(self.generate(&passed, usize::MAX), Ok(Expansion::WinsAtOnce)) {
                    score += THREAT_WEIGHT;
                }
            }
        }
        if let Some(counts) =
            self.generators.count(key, self.generators.mover(key), WORK_OF_A_COUNT)
        {
            let [replies, follow_ups] = counts.map(|count| count.min(1 << 12) as i32);
            if replies == 0 {
                return Ok(Estimate::Settled(Verdict::win_if(play.is_misere())));
            }
            score += follow_ups - REPLY_WEIGHT * replies;
        }
        Ok(Estimate::Score(ONE_MOVE * score))
    }

    #[inline(always)]
    fn is_numeric(&self) -> bool {
        self.generators.keys.is_numeric
    }

    #[inline(always)]
    fn expand_some(&mut self, key: &[u64; N], most: usize) -> Result<Expansion, PackedHalt> {
        self.generators.meter.begin_expansion(self.budget)?;
        self.generate(key, most)
    }

    #[inline(always)]
    fn scan(
        &mut self,
        key: &[u64; N],
        target: Verdict,
        draws: bool,
        most: usize,
    ) -> Result<Option<Expansion>, PackedHalt> {
        let table = self.table.table;
        if !table.is_direct() || self.generators.compiled.scan.is_none() {
            return Ok(None);
        }
        // A search that expects no draws must still see any option that the table holds as a draw,
        // since that reveals a cycle. So the scan skips only the options that the opponent is known
        // to win, and stops only at one that the opponent is known to lose.
        let [succeeds, fails] = if draws {
            [false, true].map(|is_reached| Bounds::flag(reply_target(target), is_reached))
        } else {
            [Bounds::flag(Verdict::Draw, false), Bounds::flag(Verdict::Win, true)]
        };
        let input = [key[0], succeeds.into(), fails.into(), (target == Verdict::Draw).into()];
        self.generators.meter.begin_expansion(self.budget)?;
        self.records.release(0);
        let status =
            self.generators.scan(&input, &table.direct, most, self.records, self.budget)?;
        Ok(Some(expansion_of(status)))
    }

    #[inline(always)]
    fn busy(&self) -> Option<&Busy> {
        self.table.signals.map(|signals| &signals.busy)
    }

    fn shared_hash(&mut self, key: &[u64; N]) -> Result<Option<u64>, PackedHalt> {
        Ok(Some(hash(key)))
    }

    /// The threads share one table, so there is nothing to exchange.
    fn synchronise(&mut self) -> Result<bool, PackedHalt> {
        Ok(self.table.signals.is_none_or(|signals| !signals.must_pause.load(Relaxed)))
    }
}

/// Access to a table of scores, which holds only whole points.
///
/// A payload has the count of visits in its lowest bits, then the lower bound, and then the upper.
/// [`Self::OFFSET`] is added to a bound to make it positive, and zero means that it is not known.
pub struct Scores<'a, const N: usize>(pub &'a mut PackedTable<N>);

const VISIT_BITS: u32 = 3;
const BOUND_BITS: u32 = 14;
pub const SCORE_PAYLOAD_BITS: u32 = VISIT_BITS + 2 * BOUND_BITS;

impl<const N: usize> Scores<'_, N> {
    const OFFSET: i64 = 1 << (BOUND_BITS - 1);
}

impl<const N: usize> TableAccess for Scores<'_, N> {
    const HAS_EFFECTS: bool = true;
}

impl<const N: usize> ScoreSpace for Positions<'_, N, Scores<'_, N>> {
    #[inline(always)]
    fn prefetch_options(&self) {
        self.records.prefetch_from(0, self.table.0);
    }

    #[inline(always)]
    fn score_bounds(&self, key: &[u64; N]) -> ScoreBounds {
        let payload = self.table.0.get(key);
        let bound = |end: usize| match (payload >> (VISIT_BITS + BOUND_BITS * end as u32))
            % (1 << BOUND_BITS)
        {
            0 => ALL_SCORES[end],
            stored => Points::from(i64::from(stored) - Scores::<N>::OFFSET) * POINT,
        };
        ScoreBounds { range: [bound(0), bound(1)], visits: (payload % (1 << VISIT_BITS)) as u8 }
    }

    #[inline(always)]
    fn record_score(&mut self, key: &[u64; N], bounds: ScoreBounds) -> Result<(), PackedHalt> {
        let stored = |bound: Points| match (bound >> POINT.ilog2()) as i64 {
            _ if bound.abs() == INFINITE => Ok(0),
            points if points.abs() < Scores::<N>::OFFSET => {
                Ok((points + Scores::<N>::OFFSET) as u32)
            }
            _ => Err(PackedHalt::BailedOut),
        };
        let [least, most] = bounds.range;
        let payload =
            (stored(most)? << BOUND_BITS | stored(least)?) << VISIT_BITS | u32::from(bounds.visits);
        Ok(self.table.0.insert(key, payload, self.budget)?)
    }

    fn score_when_stuck(&mut self, _: &[u64; N]) -> Result<Points, PackedHalt> {
        Ok(self.final_points)
    }
}
