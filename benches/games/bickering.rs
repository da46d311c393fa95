//! `bickering WORD`: who wins when Left starts.

mod common;
use common::*;

/// A word has a bit for each letter, 1 for b, with its first letter lowest and a 1 after its end.
fn wins(word: u64, left: bool, memo: &mut Table<u64, bool>) -> bool {
    let key = word << 1 | left as u64;
    if let Some(&known) = memo.get(&key) {
        return known;
    }
    let won = (0..word.ilog2().saturating_sub(1)).any(|at| {
        let shortened =
            |letter: u64| word & ((1 << at) - 1) | letter << at | word >> (at + 2) << (at + 1);
        let next = match (left, word >> at & 3) {
            (_, 0b01) => word ^ 3 << at,
            (true, 0b11) => shortened(0),
            (false, 0b00) => shortened(1),
            _ => return false,
        };
        !wins(next, !left, memo)
    });
    memo.insert(key, won);
    won
}

fn main() {
    let word = word().bytes().rev().fold(1, |w, c| w << 1 | (c == b'b') as u64);
    println!("{}", if wins(word, true, &mut Table::default()) { "Left" } else { "Right" });
}
