//! `momentum HEAP`: who wins when Left starts.

mod common;
use common::*;

fn wins(heap: u64, mine: u64, yours: u64, left: bool, memo: &mut Table<u64, bool>) -> bool {
    let key = heap << 33 | mine << 17 | yours << 1 | left as u64;
    if let Some(&known) = memo.get(&key) {
        return known;
    }
    let paces = if left { [mine - 1, mine, mine + 1] } else { [mine - 1, mine + 1, mine + 2] };
    let won =
        paces.into_iter().any(|k| 1 <= k && k <= heap && !wins(heap - k, yours, k, !left, memo));
    memo.insert(key, won);
    won
}

fn main() {
    let won = wins(argument(1) as u64, 1, 1, true, &mut Table::default());
    println!("{}", if won { "Left" } else { "Right" });
}
