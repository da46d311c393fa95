//! `chopsticks FINGERS`: how many starts with the same hands for both players are drawn.

mod common;
use common::*;

/// Retrograde analysis. The player to move has the hands a and b.
fn main() {
    let n = argument(1);
    let at = |[a, b, c, d]: [usize; 4]| ((a * n + b) * n + c) * n + d;
    let hands = |i: usize| [i / (n * n * n), i / (n * n) % n, i / n % n, i % n];
    let live = |x: usize, y: usize| (x > 0) as u8 + (y > 0) as u8;
    // How many moves are not yet known to lose, or 0 once the position is decided.
    let mut open: Vec<u8> = (0..n.pow(4))
        .map(hands)
        .map(|[a, b, c, d]| live(a, b) * live(c, d) + (live(a, b) == 1 && (a + b) % 2 == 0) as u8)
        .collect();
    let mut todo: Vec<_> = (0..open.len()).filter(|&i| open[i] == 0).map(|i| (i, false)).collect();
    while let Some((i, won)) = todo.pop() {
        let [c, d, a, b] = hands(i);
        let mut from = |before: [usize; 4]| {
            let moves = &mut open[at(before)];
            if *moves > 0 {
                *moves = if won { *moves - 1 } else { 0 };
                if *moves == 0 {
                    todo.push((at(before), !won));
                }
            }
        };
        for h in [a, b].into_iter().filter(|&h| h > 0) {
            if c != h {
                from([a, b, (c + n - h) % n, d]);
            }
            if d != h {
                from([a, b, c, (d + n - h) % n]);
            }
        }
        if a == b && a > 0 && 2 * a < n {
            from([2 * a, 0, c, d]);
            from([0, 2 * a, c, d]);
        }
    }
    let starts = (1..n).flat_map(|a| (1..n).map(move |b| at([a, b, a, b])));
    println!("{}", starts.filter(|&i| open[i] > 0).count());
}
