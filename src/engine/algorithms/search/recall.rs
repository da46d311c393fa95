//! Where a search keeps its results once the transposition table has outgrown the processor's
//! caches.
//!
//! A look-up in such a table waits for main memory, for as long as it takes to search a position.
//! Most positions are near the end of play, where that may be more than the hits save. Their
//! results then go only to a small direct-mapped table of *recent* results, which also keeps the
//! large table small.
//!
//! Whether the large table pays is measured for each depth. A fixed *sample* of the keys, chosen by
//! their hashes, is kept in it at every depth. How often it has one of those that the small table
//! has lost, times the work of a search at that depth, is what a look-up saves.
//!
//! A forgotten result costs time, and never changes an answer. Work is in the unit of the packed
//! spaces, since no other space lets a search forget.

use super::ordering::DEPTHS;
use crate::engine::space::SearchSpace;
use crate::engine::tables::{Bounds, Key, hash};

/// Log2 of the number of recent results. For keys of one word they fit a second-level cache.
const RECENT_BITS: u32 = 15;

/// One key in this many is in the sample.
const KEYS_PER_SAMPLE: u64 = 64;

/// The work that a look-up in the large table must save. Those of one position's options overlap,
/// so this is a fraction of the wait for memory.
const WORK_OF_A_LOOK_UP: f32 = 10.0;

/// The savings are averaged over about this many look-ups. That cannot show a rarer hit, so one
/// more hit in this many is assumed.
const LOOK_UPS_AVERAGED: f32 = 256.0;

/// A result that took this much work goes to the large table whatever its depth.
const WORK_WORTH_KEEPING: u64 = (WORK_OF_A_LOOK_UP * LOOK_UPS_AVERAGED) as u64;

pub struct Recall<K> {
    /// Whether the present run of the search uses `recent`. Until one does, it is empty.
    is_on: bool,
    recent: Vec<(K, Bounds)>,
    /// For each depth, the moving average of the work that a look-up in the large table saves.
    savings: Vec<f32>,
}

impl<K> Default for Recall<K> {
    fn default() -> Self {
        Self { is_on: false, recent: Vec::new(), savings: Vec::new() }
    }
}

#[inline(always)]
fn slot(hash: u64) -> usize {
    (hash >> (u64::BITS - RECENT_BITS)) as usize
}

/// It goes by low bits of the hash, since the high ones choose the slot in both tables.
#[inline(always)]
fn is_sampled(hash: u64) -> bool {
    (hash >> 8).is_multiple_of(KEYS_PER_SAMPLE)
}

impl<K: Key> Recall<K> {
    /// Prepares for a run of the search. `root` only fills the slots that hold nothing.
    pub fn prepare<S: SearchSpace<Key = K>>(&mut self, space: &S, root: K) {
        self.is_on = space.should_forget();
        if self.is_on && self.recent.is_empty() {
            self.is_on = space.budget().grow(&mut self.recent, 1 << RECENT_BITS).is_ok();
            if self.is_on {
                self.recent.resize(1 << RECENT_BITS, (root, Bounds::UNKNOWN));
                self.savings = vec![WORK_WORTH_KEEPING as f32; DEPTHS];
            }
        }
    }

    /// Whether all the results at a depth are kept in the large table.
    #[inline(always)]
    pub fn uses_table(&self, depth: usize) -> bool {
        !self.is_on || self.savings[depth.min(DEPTHS - 1)] >= WORK_OF_A_LOOK_UP
    }

    #[inline(always)]
    fn recent_bounds<S: SearchSpace<Key = K>>(&self, space: &S, key: &K) -> Bounds {
        let (held, bounds) = &self.recent[slot(hash(space.words(key)))];
        if space.words(held) == space.words(key) { *bounds } else { Bounds::UNKNOWN }
    }

    /// What is known of a position at a depth.
    #[inline(always)]
    pub fn bounds<S: SearchSpace<Key = K>>(
        &self,
        space: &mut S,
        key: &K,
        depth: usize,
    ) -> Result<Bounds, S::Halt> {
        if self.uses_table(depth) { space.bounds(key) } else { Ok(self.recent_bounds(space, key)) }
    }

    /// Like [`Self::bounds`], and it also measures what the large table saves. `work` is what a
    /// search at this depth takes.
    #[inline(always)]
    pub fn measured_bounds<S: SearchSpace<Key = K>>(
        &mut self,
        space: &mut S,
        key: &K,
        depth: usize,
        work: u64,
    ) -> Result<Bounds, S::Halt> {
        if !self.is_on || !is_sampled(hash(space.words(key))) {
            return self.bounds(space, key, depth);
        }
        let recent = self.recent_bounds(space, key);
        let known = space.bounds(key)?.merged(recent);
        let hits = f32::from(known != recent) + 1.0 / LOOK_UPS_AVERAGED;
        let savings = &mut self.savings[depth.min(DEPTHS - 1)];
        *savings += (hits * work as f32 - *savings) / LOOK_UPS_AVERAGED;
        Ok(known)
    }

    /// Notes a result that took `work` to find. Returns whether the large table should have it too.
    #[inline(always)]
    pub fn note<S: SearchSpace<Key = K>>(
        &mut self,
        space: &S,
        (key, found): (&K, Bounds),
        depth: usize,
        work: u64,
    ) -> bool {
        if !self.is_on {
            return true;
        }
        let hash = hash(space.words(key));
        // Nothing can be added to an exact verdict, and a store need not wait for the slot.
        let is_exact = found.exact().is_some();
        let known = if is_exact { found } else { self.recent_bounds(space, key).merged(found) };
        self.recent[slot(hash)] = (*key, known);
        self.uses_table(depth) || is_sampled(hash) || work >= WORK_WORTH_KEEPING
    }
}
