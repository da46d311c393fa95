//! A hash table from keys of `N` words to a payload of a few bits.
//!
//! The payload lies in the top bits of the key's last word, so an entry takes just `N` words. The
//! slots use open addressing with linear probing. Once a one-word key space is densely used, the
//! table becomes a plain array that is indexed by the keys, which is called *direct*.
//!
//! Threads may share the table. Looking up and setting take no lock, and only growing and evicting
//! need exclusive access. That allows two races:
//!
//! - A thread that is adding a key of several words hides it until the last word is written.
//!   Another thread may meanwhile add the same key further along, so that the key is stored twice.
//! - Two threads may each read a payload, add what they have found, and write it back, so that one
//!   thread's flags are overwritten.
//!
//! Both races only lose or repeat information. **They are harmless only while every payload is a
//! final truth about its position.** A payload that is provisional, such as a mark for "on the
//! stack", a count of visits or a proof number, must not be shared through this table.

use super::bounds::Bounds;
use super::eviction::keep_costlier_half;
use super::hash::{hash, home_slot, prefetch};
use crate::base::budget::{Budget, Stop};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU16, AtomicU64};

const FEWEST_SLOTS: usize = 1 << 10;

/// The table becomes direct once that takes at most `WASTE_TO_INDEX` times the memory of hashing,
/// or at most `BYTES_TO_INDEX` bytes.
const WASTE_TO_INDEX: usize = 4;
const BYTES_TO_INDEX: usize = 1 << 17;

/// A table is made direct any earlier only if the memory in use stays within this share of the
/// limit.
const SHARE_OF_MEMORY_TO_INDEX: f64 = 0.25;

/// The last word of a slot holds this while a thread writes the other words. Its payload bits are
/// zero, so it is never taken for an entry.
const CLAIMED: u64 = 1;

/// A payload is never zero, because looking up an absent key gives zero.
pub struct PackedTable<const N: usize> {
    slots: Vec<[AtomicU64; N]>,
    /// The payload of every possible key, once the table is direct. Until then it is empty.
    pub direct: Vec<AtomicU16>,
    /// The position of the payload's lowest bit in the last word of a slot.
    shift: u32,
    /// If the table may become direct, the bound that every key is below.
    count: Option<usize>,
    /// How many more keys may be added before it must grow.
    pub room: usize,
}

fn zeroed<T>(count: usize, zero: impl FnMut() -> T, budget: &Budget) -> Result<Vec<T>, Stop> {
    let mut items = Vec::new();
    budget.grow(&mut items, count)?;
    items.resize_with(count, zero);
    Ok(items)
}

impl<const N: usize> PackedTable<N> {
    /// If `count` is given, all keys are below it, and the table may become direct.
    pub fn new(payload_bits: u32, count: Option<u64>, budget: &Budget) -> Result<Self, Stop> {
        let count = count
            .and_then(|count| count.try_into().ok())
            .filter(|_| N == 1 && payload_bits <= u16::BITS);
        let mut table = Self {
            slots: Vec::new(),
            direct: Vec::new(),
            shift: 64 - payload_bits,
            count,
            room: 0,
        };
        table.grow(budget)?;
        Ok(table)
    }

    #[inline(always)]
    pub fn is_direct(&self) -> bool {
        N == 1 && !self.direct.is_empty()
    }

    #[inline(always)]
    fn home(&self, key: &[u64; N]) -> usize {
        home_slot(hash(key), self.slots.len())
    }

    #[inline(always)]
    pub fn prefetch(&self, key: &[u64; N]) {
        if let Some(slot) = self.slots.get(self.home(key)) {
            prefetch(&slot[N - 1]);
        }
    }

    /// The slot that holds a key, or else the free slot where it would go; and that slot's last
    /// word.
    #[inline(always)]
    fn probe(&self, key: &[u64; N]) -> (&[AtomicU64; N], u64) {
        let mut at = self.home(key);
        loop {
            let slot = &self.slots[at];
            let last = slot[N - 1].load(Acquire);
            let is_match = || {
                (last ^ key[N - 1]) << (64 - self.shift) == 0
                    && (N == 1
                        || last != CLAIMED
                            && (0..N - 1).all(|word| slot[word].load(Relaxed) == key[word]))
            };
            if last == 0 || is_match() {
                return (slot, last);
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }

    /// The payload of a key, or zero if it is absent.
    #[inline(always)]
    pub fn get(&self, key: &[u64; N]) -> u32 {
        if self.is_direct() {
            self.direct[key[0] as usize].load(Relaxed).into()
        } else {
            (self.probe(key).1 >> self.shift) as u32
        }
    }

    /// Sets a payload without growing the table, so the caller must hold a unit of [`Self::room`].
    /// Returns whether the key was new, which uses that unit up.
    #[inline(always)]
    pub fn set(&self, key: &[u64; N], payload: u32) -> bool {
        debug_assert!(payload != 0 && key[N - 1] >> self.shift == 0, "a slot has room for both");
        if self.is_direct() {
            self.direct[key[0] as usize].store(payload as u16, Relaxed);
            return false;
        }
        let filled = key[N - 1] | u64::from(payload) << self.shift;
        loop {
            let (slot, last) = self.probe(key);
            if last == 0 {
                let claim = if N == 1 { filled } else { CLAIMED };
                if slot[N - 1].compare_exchange(0, claim, Relaxed, Relaxed).is_err() {
                    continue;
                }
                (0..N - 1).for_each(|word| slot[word].store(key[word], Relaxed));
            }
            slot[N - 1].store(filled, Release);
            return last == 0;
        }
    }

    /// Sets a payload, and grows the table first if it is full.
    #[inline(always)]
    pub fn insert(&mut self, key: &[u64; N], payload: u32, budget: &Budget) -> Result<(), Stop> {
        if self.room == 0 {
            self.grow(budget)?;
        }
        self.room -= usize::from(self.set(key, payload));
        Ok(())
    }

    /// The bytes that growing would allocate.
    pub fn growth(&self) -> usize {
        self.direct_size()
            .map_or(self.next_slots() * size_of::<[u64; N]>(), |count| count * size_of::<u16>())
    }

    fn next_slots(&self) -> usize {
        (2 * self.slots.len()).max(FEWEST_SLOTS)
    }

    /// The length of the direct array, if the next growth should switch to it.
    fn direct_size(&self) -> Option<usize> {
        let bytes = (WASTE_TO_INDEX * self.next_slots() * size_of::<u64>()).max(BYTES_TO_INDEX);
        self.count.filter(|&count| count <= bytes / size_of::<u16>())
    }

    fn capacity(&self) -> usize {
        if self.is_direct() { usize::MAX } else { self.slots.len() / 4 * 3 }
    }

    #[cold]
    pub fn grow(&mut self, budget: &Budget) -> Result<(), Stop> {
        self.rebuild(self.direct_size(), budget)
    }

    /// Makes the table direct at once, if it may become so, has at most `most_keys` possible keys,
    /// and leaves ample memory. Returns whether it is direct.
    pub fn make_direct(&mut self, most_keys: usize, budget: &Budget) -> Result<bool, Stop> {
        let fits = |&count: &usize| {
            count <= most_keys && budget.fits(count * size_of::<u16>(), SHARE_OF_MEMORY_TO_INDEX)
        };
        if !self.is_direct() && self.count.as_ref().is_some_and(fits) {
            self.rebuild(self.count, budget)?;
        }
        Ok(self.is_direct())
    }

    /// Moves the entries to a direct array of this length, or else to twice as many slots.
    fn rebuild(&mut self, direct_size: Option<usize>, budget: &Budget) -> Result<(), Stop> {
        let old = if let Some(count) = direct_size {
            budget.reserve(count * size_of::<u16>())?;
            // Zeros come from the system untouched, so a page costs nothing until a key is on it.
            self.direct = vec![0; count].into_iter().map(AtomicU16::new).collect();
            std::mem::take(&mut self.slots)
        } else {
            let larger =
                zeroed(self.next_slots(), || std::array::from_fn(|_| AtomicU64::new(0)), budget)?;
            std::mem::replace(&mut self.slots, larger)
        };
        self.room = self.capacity();
        for slot in &old {
            if let Some((key, payload)) = self.entry(slot) {
                self.put_back(&key, payload);
            }
        }
        Ok(())
    }

    /// Adds a key that is absent. No other thread can be using the table, so no slot need be
    /// claimed.
    fn put_back(&mut self, key: &[u64; N], payload: u32) {
        if self.is_direct() {
            self.set(key, payload);
            return;
        }
        let slot = self.probe(key).0;
        slot.iter().zip(key).for_each(|(word, &value)| word.store(value, Relaxed));
        slot[N - 1].store(key[N - 1] | u64::from(payload) << self.shift, Relaxed);
        self.room -= 1;
    }

    fn entry(&self, slot: &[AtomicU64; N]) -> Option<([u64; N], u32)> {
        let mut key = slot.each_ref().map(|word| word.load(Relaxed));
        let payload = key[N - 1] >> self.shift;
        key[N - 1] ^= payload << self.shift;
        (payload != 0).then_some((key, payload as u32))
    }

    /// The number of places, full or free, that [`Self::at`] can be asked about.
    pub fn places(&self) -> usize {
        self.slots.len() + self.direct.len()
    }

    pub fn at(&self, place: usize) -> Option<([u64; N], u32)> {
        if !self.is_direct() {
            return self.entry(&self.slots[place]);
        }
        let payload = self.direct[place].load(Relaxed);
        (payload != 0).then_some(([place as u64; N], payload.into()))
    }

    pub fn clear(&mut self) {
        self.retain(|_| false);
        self.direct.iter().for_each(|payload| payload.store(0, Relaxed));
    }

    /// Drops the half of the entries that took the least work. The payloads must be [`Bounds`].
    pub fn evict(&mut self) {
        debug_assert_eq!(64 - self.shift, Bounds::PAYLOAD_BITS);
        let entries = (0..self.places()).filter_map(|place| self.at(place));
        let is_kept = keep_costlier_half(&mut entries.map(|(_, payload)| payload));
        self.retain(is_kept);
    }

    /// Drops, in place, the entries whose payloads are not wanted.
    fn retain(&mut self, mut wanted: impl FnMut(u32) -> bool) {
        // The pass starts at a free slot, which no probe crosses. So each entry that is put back
        // lands between its home and its old slot, among the slots that have been dealt with.
        let free = self.slots.iter().position(|slot| slot[N - 1].load(Relaxed) == 0).unwrap_or(0);
        self.room = self.capacity();
        for place in (free..self.slots.len()).chain(0..free) {
            let entry = self.entry(&self.slots[place]);
            self.slots[place][N - 1].store(0, Relaxed);
            if let Some((key, payload)) = entry.filter(|entry| wanted(entry.1)) {
                self.put_back(&key, payload);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn eviction_frees_slots_evenly_and_keeps_the_costly_entries() {
        let budget = Budget::default();
        let mut table = PackedTable::<1>::new(8, None, &budget).unwrap();
        let payload = |key: u64| if key.is_multiple_of(10) { 0x31 } else { 0x01 };
        for key in 0..40_000 {
            table.insert(&[key], payload(key), &budget).unwrap();
        }
        table.evict();
        assert!((0..40_000).step_by(10).all(|key| table.get(&[key]) == 0x31));
        let quarter = table.places() / 4;
        for start in (0..4).map(|part| part * quarter) {
            let kept = (start..start + quarter).filter_map(|place| table.at(place)).count();
            assert!((4_500..5_500).contains(&kept), "{kept} entries from slot {start}");
        }
    }
}
