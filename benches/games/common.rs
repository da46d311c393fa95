//! What the solvers beside this file share.

#![allow(dead_code, reason = "each solver uses some of it")]

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

/// A multiplicative hasher for keys made of machine words.
#[derive(Default)]
pub struct Mix(u64);

impl Hasher for Mix {
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            self.write_u64(u64::from_le_bytes(word));
        }
    }

    fn write_u128(&mut self, wide: u128) {
        self.write_u64(wide as u64);
        self.write_u64((wide >> 64) as u64);
    }

    fn write_u64(&mut self, word: u64) {
        let product = u128::from(self.0 ^ word) * 0x9E37_79B9_7F4A_7C15;
        self.0 = product as u64 ^ (product >> 64) as u64;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

pub type Table<K, V> = HashMap<K, V, BuildHasherDefault<Mix>>;

pub fn argument(index: usize) -> usize {
    std::env::args().nth(index).and_then(|text| text.parse().ok()).expect("a number")
}

pub fn numbers() -> Vec<usize> {
    std::env::args().skip(1).map(|text| text.parse().expect("a number")).collect()
}

pub fn word() -> String {
    std::env::args().nth(1).expect("a word")
}

/// The places of the ones in a word, lowest first.
pub fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(place)
    })
}

/// The neighbours of each vertex of a grid graph, numbered row by row.
pub fn lattice(rows: usize, cols: usize) -> Vec<u64> {
    let joined =
        |u: usize, v: usize| (u / cols).abs_diff(v / cols) + (u % cols).abs_diff(v % cols) == 1;
    let near = |v| (0..rows * cols).filter(|&u| joined(u, v)).fold(0, |set, u| set | 1 << u);
    (0..rows * cols).map(near).collect()
}

/// The vertices of `within` that are joined to `start`.
pub fn reach(near: &[u64], start: usize, within: u64) -> u64 {
    let mut found = 0;
    let mut fresh = 1 << start;
    while fresh != 0 {
        found |= fresh;
        fresh = bits(fresh).fold(0, |next, v| next | near[v]) & within & !found;
    }
    found
}

/// For each edge of a graph, the edges at each of its ends.
pub fn stars(near: &[u64]) -> Vec<[u64; 2]> {
    let from = |u: usize| bits(near[u]).filter(move |&v| u < v).map(move |v| [u, v]);
    let edges: Vec<[usize; 2]> = (0..near.len()).flat_map(from).collect();
    let at = |v| (0..edges.len()).filter(|&e| edges[e].contains(&v)).fold(0, |set, e| set | 1 << e);
    edges.iter().map(|ends| ends.map(at)).collect()
}
