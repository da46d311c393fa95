//! `blackboard N`

mod common;
use common::*;

/// Four bits count the copies of each number.
fn grundy(counts: u128, memo: &mut Table<u128, u8>) -> u8 {
    if let Some(&known) = memo.get(&counts) {
        return known;
    }
    let one = |x: usize| 1u128 << (4 * x);
    let present = (1..32).filter(|x| counts >> (4 * x) & 15 != 0).fold(0u64, |m, x| m | 1 << x);
    let mut seen = 0u64;
    for b in bits(present) {
        if counts >> (4 * b) & 15 > 1 {
            seen |= 1 << grundy(counts - 2 * one(b), memo);
        }
        for a in bits(present & ((1 << b) - 1)) {
            seen |= 1 << grundy(counts - one(a) - one(b) + one(b - a), memo);
        }
    }
    let mex = seen.trailing_ones() as u8;
    memo.insert(counts, mex);
    mex
}
fn main() {
    println!(
        "{}",
        grundy((1..=numbers()[0]).map(|x| 1u128 << (4 * x)).sum(), &mut Table::default())
    );
}
