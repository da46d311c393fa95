//! `turncoats ROWS COLS`

mod common;
use common::*;

/// The neighbours of each vertex of a lattice, as masks.
fn lattice(rows: usize, cols: usize) -> Vec<u64> {
    let mut near = vec![0; rows * cols];
    for v in 0..rows * cols {
        if v % cols + 1 < cols {
            near[v] |= 1 << (v + 1);
            near[v + 1] |= 1 << v;
        }
        if v + cols < rows * cols {
            near[v] |= 1 << (v + cols);
            near[v + cols] |= 1 << v;
        }
    }
    near
}

/// 1, 0 or -1 for the player to move.
fn result(near: &[u64], mine: u64, yours: u64, memo: &mut Table<u64, i8>) -> i8 {
    let empty = !(mine | yours) & ((1 << near.len()) - 1);
    if empty == 0 {
        return mine.count_ones().cmp(&yours.count_ones()) as i8;
    }
    let key = mine << 32 | yours;
    if let Some(&known) = memo.get(&key) {
        return known;
    }
    let mut best = -1;
    for c in bits(empty) {
        let turned = near[c] & !empty;
        best = best.max(-result(near, yours ^ turned, mine ^ turned | 1 << c, memo));
        if best == 1 {
            break;
        }
    }
    memo.insert(key, best);
    best
}
fn main() {
    let a = numbers();
    println!(
        "{}",
        ["Right", "Draw", "Left"]
            [(result(&lattice(a[0], a[1]), 0, 0, &mut Table::default()) + 1) as usize]
    );
}
