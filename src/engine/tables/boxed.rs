//! A hash table from keys of any length to a 32-bit payload.
//!
//! The entries lie end to end in one buffer, in the order in which they were added, so a key costs
//! no allocation of its own. The slots use open addressing with linear probing. Each slot keeps
//! half of its key's hash, so a probe reads the buffer only for a key that very probably matches.

use super::hash::{hash, prefetch};
use crate::base::budget::{Budget, Stop};
use crate::base::limits::Limit;

/// A table with no more slots than this is likely to be in the processor's cache.
const SLOTS_IN_CACHE: usize = 1 << 14;

/// The place of an entry in the buffer of a [`KeyTable`]. It stays valid until
/// [`KeyTable::retain`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entry(pub u32);

#[derive(Clone, Default)]
pub struct KeyTable {
    /// Each is `short_hash << 32 | (entry + 1)`, or zero if it is free.
    slots: Vec<u64>,
    /// Each entry is a word `length << 32 | payload`, followed by the words of its key.
    entries: Vec<u64>,
    len: usize,
}

/// The part of a key's hash that a slot keeps.
#[inline(always)]
fn short_hash(key: &[u64]) -> u64 {
    hash(key) >> 32
}

impl KeyTable {
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        ((hash * self.slots.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    fn after(&self, slot: usize) -> usize {
        if slot + 1 == self.slots.len() { 0 } else { slot + 1 }
    }

    /// Starts to load the slot of a key that will soon be looked up.
    #[inline(always)]
    pub fn prefetch(&self, key: &[u64]) {
        if self.slots.len() > SLOTS_IN_CACHE {
            prefetch(&self.slots[self.home(short_hash(key))]);
        }
    }

    #[inline(always)]
    pub fn find(&self, key: &[u64]) -> Option<Entry> {
        let hash = short_hash(key);
        let mut slot = self.home(hash);
        loop {
            let held = self.slots.get(slot).copied().filter(|&held| held != 0)?;
            let entry = Entry(held as u32 - 1);
            // Keys are so short that a loop is quicker than a call of `memcmp`.
            if held >> 32 == hash && self.key(entry).iter().eq(key) {
                return Some(entry);
            }
            slot = self.after(slot);
        }
    }

    /// The entry for a key, added with `payload` if it is new.
    #[inline(always)]
    pub fn entry(&mut self, key: &[u64], payload: u32, budget: &Budget) -> Result<Entry, Stop> {
        self.find(key).map_or_else(|| self.insert(key, payload, budget), Ok)
    }

    /// Adds a key that is not in the table.
    pub fn insert(&mut self, key: &[u64], payload: u32, budget: &Budget) -> Result<Entry, Stop> {
        debug_assert!(self.find(key).is_none(), "a key has one entry");
        if self.is_crowded() {
            budget.reserve(self.next_slots() * size_of::<u64>())?;
            let larger = vec![0; self.next_slots()];
            for held in std::mem::replace(&mut self.slots, larger) {
                if held != 0 {
                    self.place(held);
                }
            }
        }
        let entry = Entry(Limit::Table.admit(self.entries.len())? as u32);
        budget.grow(&mut self.entries, key.len() + 1)?;
        self.entries.push((key.len() as u64) << 32 | u64::from(payload));
        self.entries.extend(key.iter().copied());
        self.place(short_hash(key) << 32 | u64::from(entry.0 + 1));
        self.len += 1;
        Ok(entry)
    }

    /// Puts the contents of a slot into the first free slot from its *home*, where probing for its
    /// hash starts.
    fn place(&mut self, held: u64) {
        debug_assert!(held as u32 != 0, "zero marks a free slot");
        debug_assert!(self.len < self.slots.len(), "a probe ends at a free slot");
        let mut slot = self.home(held >> 32);
        while self.slots[slot] != 0 {
            slot = self.after(slot);
        }
        self.slots[slot] = held;
    }

    fn is_crowded(&self) -> bool {
        self.len * 4 >= self.slots.len() * 3
    }

    fn next_slots(&self) -> usize {
        (self.slots.len() * 2).max(16)
    }

    /// The bytes that inserting a key of this length would allocate.
    pub fn growth(&self, length: usize) -> usize {
        let slots = if self.is_crowded() { self.next_slots() } else { 0 };
        let full = self.entries.capacity() - self.entries.len() <= length;
        (slots + if full { self.entries.len() / 4 + length } else { 0 }) * size_of::<u64>()
    }

    #[inline(always)]
    pub fn key(&self, entry: Entry) -> &[u64] {
        let start = entry.0 as usize + 1;
        &self.entries[start..start + (self.entries[start - 1] >> 32) as usize]
    }

    #[inline(always)]
    pub fn payload(&self, entry: Entry) -> u32 {
        self.entries[entry.0 as usize] as u32
    }

    #[inline(always)]
    pub fn set_payload(&mut self, entry: Entry, payload: u32) {
        let header = &mut self.entries[entry.0 as usize];
        *header = *header >> 32 << 32 | u64::from(payload);
    }

    /// The entry that was added after the given one. Given `None`, it is the first entry.
    pub fn next(&self, entry: Option<Entry>) -> Option<Entry> {
        let at = entry.map_or(0, |entry| entry.0 as usize + 1 + self.key(entry).len());
        (at < self.entries.len()).then_some(Entry(at as u32))
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        std::iter::successors(self.next(None), |&entry| self.next(Some(entry)))
    }

    /// Drops, in place, the entries whose payloads are not wanted.
    pub fn retain(&mut self, mut wanted: impl FnMut(u32) -> bool) {
        self.slots.fill(0);
        self.len = 0;
        let mut kept = 0;
        let mut next = self.next(None);
        while let Some(entry) = next {
            next = self.next(Some(entry));
            if wanted(self.payload(entry)) {
                let from = entry.0 as usize;
                let words = self.key(entry).len() + 1;
                self.place(short_hash(self.key(entry)) << 32 | (kept as u64 + 1));
                self.entries.copy_within(from..from + words, kept);
                kept += words;
                self.len += 1;
            }
        }
        self.entries.truncate(kept);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashMap;

    #[test]
    fn it_agrees_with_the_standard_map_before_and_after_dropping_entries() {
        let budget = Budget::default();
        let mut random = fastrand::Rng::with_seed(1);
        let mut table = KeyTable::default();
        let mut expected = HashMap::new();
        for payload in 0..5_000 {
            let key: Vec<u64> = (0..random.usize(0..5)).map(|_| random.u64(0..9)).collect();
            let entry = table.entry(&key, payload, &budget).unwrap();
            assert_eq!(table.payload(entry), *expected.entry(key).or_insert(payload));
        }
        table.retain(|payload| payload % 3 == 0);
        for (key, payload) in expected {
            let found = table.find(&key).map(|entry| table.payload(entry));
            assert_eq!(found, (payload % 3 == 0).then_some(payload));
        }
    }
}
