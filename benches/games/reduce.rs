//! `reduce WORD`

mod common;
use common::*;

fn grundy(w: u64, memo: &mut Table<u64, u8>) -> u8 {
    if let Some(&known) = memo.get(&w) {
        return known;
    }
    let (mut seen, mut at) = (0u64, 0);
    while w >> (at + 2) != 0 {
        let third = (w >> at ^ w >> (at + 2)) & 3;
        if third != 0 {
            seen |=
                1 << grundy(w & ((1 << at) - 1) | third << at | w >> (at + 4) << (at + 2), memo);
        }
        at += 2;
    }
    let mex = seen.trailing_ones() as u8;
    memo.insert(w, mex);
    mex
}
fn main() {
    let w = word().bytes().fold(0, |w, c| w << 2 | (c - b'a' + 1) as u64);
    println!("{}", grundy(w, &mut Table::default()));
}
