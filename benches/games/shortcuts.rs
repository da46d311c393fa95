//! `shortcuts TOWNS`: the Grundy value of a line of up to 16 towns.

mod common;
use common::*;

/// The successors of each vertex.
type Digraph = [u16; 16];

fn grundy(out: &Digraph, memo: &mut Table<Digraph, u8>) -> u8 {
    if let Some(&known) = memo.get(out) {
        return known;
    }
    let mut seen = 0u64;
    for u in 0..out.len() {
        for v in bits(out[u].into()) {
            for w in bits((out[v] & !out[u]).into()) {
                let mut next = *out;
                next[u] ^= 1 << v | 1 << w;
                next[v] ^= 1 << w;
                seen |= 1 << grundy(&next, memo);
            }
        }
    }
    let mex = seen.trailing_ones() as u8;
    memo.insert(*out, mex);
    mex
}

fn main() {
    let towns = argument(1);
    let out = std::array::from_fn(|i| {
        [i + 1, i + 3].into_iter().filter(|&j| j < towns).fold(0, |set, j| set | 1 << j)
    });
    println!("{}", grundy(&out, &mut Table::default()));
}
