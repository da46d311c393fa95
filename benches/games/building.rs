//! `building STACKS TOKENS`

mod common;
use common::*;

fn grundy(stacks: [u8; 8], count: usize, tokens: usize, memo: &mut Table<u64, u8>) -> u8 {
    if tokens == 0 {
        return stacks.iter().fold(0, |x, h| x ^ h);
    }
    let key = u64::from_le_bytes(stacks);
    if let Some(&known) = memo.get(&key) {
        return known;
    }
    let mut seen = 0u64;
    for i in (0..count).filter(|&i| i == 0 || stacks[i - 1] > stacks[i]) {
        let mut next = stacks;
        next[i] += 1;
        seen |= 1 << grundy(next, count, tokens - 1, memo).min(63);
    }
    let mex = seen.trailing_ones() as u8;
    memo.insert(key, mex);
    mex
}
fn main() {
    let a = numbers();
    println!("{}", grundy([0; 8], a[0], a[1], &mut Table::default()));
}
