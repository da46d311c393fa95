//! `pruning VERTICES`: the sum of the Grundy values of all trees of that size.

mod common;
use common::*;

/// The tree below `v` as balanced brackets, with the branches sorted.
fn brackets(near: &[u64], v: usize, alive: u64) -> u64 {
    let rest = alive ^ 1 << v;
    let mut branches: Vec<u64> = bits(near[v] & rest).map(|u| brackets(near, u, rest)).collect();
    branches.sort_unstable();
    branches.iter().fold(1, |code, branch| code << (branch.ilog2() + 1) | branch) << 1
}

fn leaves(near: &[u64], alive: u64) -> u64 {
    bits(alive).filter(|&v| (near[v] & alive).count_ones() == 1).fold(0, |set, v| set | 1 << v)
}

/// A code that isomorphic trees share: the least brackets from a centre.
fn code(near: &[u64], alive: u64) -> u64 {
    let mut centres = alive;
    while centres.count_ones() > 2 {
        centres ^= leaves(near, centres);
    }
    bits(centres).map(|v| brackets(near, v, alive)).min().unwrap()
}

fn trees(n: usize) -> Vec<Vec<u64>> {
    if n == 1 {
        return vec![vec![0]];
    }
    let mut found = Table::default();
    for smaller in trees(n - 1) {
        for v in 0..n - 1 {
            let mut near = [&smaller[..], &[1 << v]].concat();
            near[v] |= 1 << (n - 1);
            found.entry(code(&near, (1 << n) - 1)).or_insert(near);
        }
    }
    found.into_values().collect()
}

fn grundy(near: &[u64], alive: u64, memo: &mut Table<u64, u8>) -> u8 {
    let key = code(near, alive);
    if let Some(&known) = memo.get(&key) {
        return known;
    }
    let ends = leaves(near, alive);
    let mut seen = 0u64;
    for v in bits(alive) {
        // The leaves at one vertex are alike, so only their number matters.
        let mut rest = alive;
        for leaf in bits(near[v] & ends) {
            rest ^= 1 << leaf;
            seen |= 1 << grundy(near, rest, memo);
        }
    }
    let mex = seen.trailing_ones() as u8;
    memo.insert(key, mex);
    mex
}

fn main() {
    let n = argument(1);
    let mut memo = Table::default();
    let total: u64 =
        trees(n).iter().map(|near| u64::from(grundy(near, (1 << n) - 1, &mut memo))).sum();
    println!("{total}");
}
