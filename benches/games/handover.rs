//! `handover TOTAL`: how many pairs of heaps with at most that many counters in all are drawn.

mod common;
use common::*;

// Results for the player to move.
const WIN: i8 = 1;
const DRAW: i8 = 0;
const LOSS: i8 = -1;

/// Only handing over keeps the total, so each total is swept until nothing changes.
fn main() {
    let most = argument(1);
    let at = |a: usize, b: usize| (a + b) * (a + b + 1) / 2 + a;
    let mut table = vec![DRAW; at(most, 0) + 1];
    for total in 0..=most {
        let best_take = |a: usize| {
            let b = total - a;
            let first = (1..a.isqrt() + 1).map(|k| at(a - k * k, b));
            let second = (1..b.isqrt() + 1).map(|k| at(a, b - k * k));
            first.chain(second).fold(LOSS, |best, to| best.max(-table[to]))
        };
        let taking: Vec<i8> = (0..=total).map(best_take).collect();
        let row = &mut table[at(0, total)..];
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for a in 0..=total {
                let b = total - a;
                let mut best = taking[a];
                if best < WIN && a > 0 && a % 2 == 0 {
                    best = best.max(-row[a / 2]);
                }
                if best < WIN && b > 0 && b % 2 == 0 {
                    best = best.max(-row[a + b / 2]);
                }
                changed |= row[a] != best;
                row[a] = best;
            }
        }
    }
    println!("{}", table.iter().filter(|&&result| result == DRAW).count());
}
