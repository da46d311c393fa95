//! `spellings CELLS`: the Grundy value of that much of "h.h.t.h.h.t." and so on, up to 32 cells.

mod common;
use common::*;

fn grundy(heads: u64, tails: u64, memo: &mut Table<u64, u8>) -> u8 {
    let key = heads << 32 | tails;
    if let Some(&known) = memo.get(&key) {
        return known;
    }
    let empty = !(heads | tails);
    let mut seen = 0u64;
    for i in bits(empty & heads >> 1) {
        seen |= 1 << grundy(heads ^ 2 << i, tails | 1 << i, memo);
    }
    for i in bits(empty & tails >> 1) {
        seen |= 1 << grundy(heads | 1 << i, tails ^ 2 << i, memo);
    }
    for i in bits(heads & heads >> 1 | tails & tails >> 1) {
        seen |= 1 << grundy(heads & !(3 << i), tails & !(3 << i), memo);
    }
    let mex = seen.trailing_ones() as u8;
    memo.insert(key, mex);
    mex
}

fn main() {
    let cells =
        |face| (0..argument(1)).filter(|i| b"h.h.t."[i % 6] == face).fold(0, |set, i| set | 1 << i);
    println!("{}", grundy(cells(b'h'), cells(b't'), &mut Table::default()));
}
