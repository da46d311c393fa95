//! The score of Kalah, by alpha-beta with a table of bounds. A ring has the mover's pits, the
//! store, and the other's pits.

mod common;

use common::{Table, argument};

type Ring = [u8; 11];

struct Solver {
    pits: usize,
    bounds: Table<u64, (i8, i8)>,
}

impl Solver {
    fn score(&mut self, ring: Ring, alpha: i8, beta: i8) -> i8 {
        let m = self.pits;
        let size = 2 * self.pits + 1;
        let [mine, theirs] =
            [&ring[..m], &ring[m + 1..size]].map(|side| side.iter().sum::<u8>() as i8);
        if mine == 0 || theirs == 0 {
            return mine - theirs;
        }
        let key = (0..size).filter(|&at| at != m).fold(0, |key, at| key << 6 | u64::from(ring[at]));
        let (least, most) = self.bounds.get(&key).copied().unwrap_or((-64, 64));
        if least >= beta || least == most {
            return least;
        } else if most <= alpha {
            return most;
        }
        let mut best = -64;
        // The pits nearest the store are tried first.
        for pit in (0..m).rev().filter(|&pit| ring[pit] > 0) {
            let mut after = ring;
            let mut last = pit;
            after[pit] = 0;
            for _ in 0..ring[pit] {
                last = if last + 1 == size { 0 } else { last + 1 };
                after[last] += 1;
            }
            if last < m && after[last] == 1 {
                after[m] += 1 + after[2 * m - last];
                (after[last], after[2 * m - last]) = (0, 0);
            }
            let gain = std::mem::take(&mut after[m]) as i8;
            let floor = alpha.max(best);
            best = best.max(if last == m {
                gain + self.score(after, floor - gain, beta - gain)
            } else {
                (0..m).for_each(|at| after.swap(at, m + 1 + at));
                gain - self.score(after, gain - beta, gain - floor)
            });
            if best >= beta {
                break;
            }
        }
        let known =
            (if best > alpha { best } else { least }, if best < beta { best } else { most });
        self.bounds.insert(key, known);
        best
    }
}

fn main() {
    let pits = argument(1);
    let seeds = argument(2);
    let ring = std::array::from_fn(|at| if at == pits || at > 2 * pits { 0 } else { seeds as u8 });
    println!("{}", Solver { pits, bounds: Table::default() }.score(ring, -64, 64));
}
