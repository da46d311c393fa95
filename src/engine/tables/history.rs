//! The history heuristic (Schaeffer, 1989): a move that has lately been good in other positions is
//! tried early in this one.
//!
//! A move is known by its *tag*, a number that the same move has in every position. Schaeffer
//! counts cut-offs, as [`CutOffs`] does for a search for a score. A search for the winner keeps a
//! success rate instead, in a [`History`], so that a move which stops working sinks again.
//! The tables only order moves, so two tags that share a slot do no harm.

use super::hash::scatter;

/// The constants of a [`History`]. They are tuned for each kind of space.
#[derive(Clone, Copy)]
pub struct HistoryShape {
    pub slots: usize,
    /// How many low bits of the depth are part of a move's identity. With one bit, each player has
    /// a rate for each move. With many, each depth has.
    pub depth_bits: u32,
    /// The rate of a move that always succeeds. That of one that always fails is its negative.
    pub certainty: i32,
    /// A success rate is an exponential moving average, in which the newest result weighs
    /// 2^-recency.
    pub recency: u32,
}

#[derive(Default)]
pub struct History {
    /// It is empty until the first result is recorded.
    rates: Vec<i16>,
}

impl HistoryShape {
    #[inline(always)]
    fn slot(self, tag: u32, depth: usize) -> usize {
        let depth = depth as u64 % (1 << self.depth_bits);
        (scatter(u64::from(tag) << self.depth_bits | depth) >> 40) as usize % self.slots
    }
}

impl History {
    /// The success rate of a move that leads to a position at this depth.
    #[inline(always)]
    pub fn rate(&self, shape: HistoryShape, tag: u32, depth: usize) -> i32 {
        self.rates.get(shape.slot(tag, depth)).map_or(0, |&rate| rate.into())
    }

    #[inline(always)]
    pub fn record(&mut self, shape: HistoryShape, tag: u32, depth: usize, has_succeeded: bool) {
        if self.rates.is_empty() {
            self.rates = vec![0; shape.slots];
        }
        let result = if has_succeeded { shape.certainty } else { -shape.certainty };
        let rate = &mut self.rates[shape.slot(tag, depth)];
        *rate += ((result - i32::from(*rate)) >> shape.recency) as i16;
    }
}

/// A success rate for each move of each player, which changes slowly, and the more for a result that
/// took more work. An order that stays the same leads to the same positions, which the
/// transposition table then has.
#[derive(Default)]
pub struct LastingHistory(History);

impl LastingHistory {
    /// The recency is that of a result that took no work. Four times the work doubles its weight.
    const SHAPE: HistoryShape =
        HistoryShape { slots: 1 << 14, depth_bits: 1, certainty: 1 << 14, recency: 12 };
    const LEAST_RECENCY: u32 = 2;

    /// The rate of a move, on a scale from `-certainty` to `certainty`.
    #[inline(always)]
    pub fn rate(&self, tag: u32, depth: usize, certainty: i32) -> i32 {
        self.0.rate(Self::SHAPE, tag, depth) * certainty / Self::SHAPE.certainty
    }

    #[inline(always)]
    pub fn record(&mut self, tag: u32, depth: usize, has_succeeded: bool, work: u64) {
        let recency = Self::SHAPE.recency.saturating_sub((work | 1).ilog2() / 2);
        let shape = HistoryShape { recency: recency.max(Self::LEAST_RECENCY), ..Self::SHAPE };
        self.0.record(shape, tag, depth, has_succeeded);
    }
}

/// How many cut-offs each move has caused. A search for a score passes over the same positions
/// with many windows. Success rates follow the latest window, and so order its moves worse.
#[derive(Default)]
pub struct CutOffs(Vec<u32>);

impl CutOffs {
    const SLOTS: usize = 1 << 12;

    #[inline(always)]
    fn slot(tag: u32) -> usize {
        (scatter(tag.into()) >> 40) as usize % Self::SLOTS
    }

    #[inline(always)]
    pub fn of(&self, tag: u32) -> u32 {
        self.0.get(Self::slot(tag)).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn add(&mut self, tag: u32) {
        if self.0.is_empty() {
            self.0 = vec![0; Self::SLOTS];
        }
        let count = &mut self.0[Self::slot(tag)];
        *count = count.saturating_add(1);
    }
}
