//! `palindromes LENGTH`: the Grundy value of that much of the Thue-Morse word.

mod common;
use common::*;

/// A word has a bit for each letter, with its first letter lowest and a 1 after its end.
fn grundy(word: u64, memo: &mut Table<u64, u8>) -> u8 {
    if let Some(&known) = memo.get(&word) {
        return known;
    }
    let len = word.ilog2() as i32;
    let mut seen = 0u64;
    for centre in 0..len {
        for (mut i, mut j) in [(centre, centre + 1), (centre - 1, centre + 1)] {
            while i >= 0 && j < len && (word >> i ^ word >> j) & 1 == 0 {
                seen |= 1 << grundy(word & ((1 << i) - 1) | word >> (j + 1) << i, memo);
                (i, j) = (i - 1, j + 1);
            }
        }
    }
    let mex = seen.trailing_ones() as u8;
    memo.insert(word, mex);
    mex
}

fn main() {
    let word = (0..argument(1)).rev().fold(1, |w, i| w << 1 | u64::from(i.count_ones() % 2));
    println!("{}", grundy(word, &mut Table::default()));
}
