//! The score of Dots and Boxes, by alpha-beta with a table of bounds. A position is the mask of its
//! free lines.

mod common;

use common::{Table, argument, bits};

struct Solver {
    /// For each line, the lines of each box beside it.
    boxes: Vec<Vec<u64>>,
    bounds: Table<u64, (i8, i8)>,
}

impl Solver {
    fn score(&mut self, free: u64, alpha: i8, beta: i8) -> i8 {
        if free == 0 {
            return 0;
        }
        let (least, most) = self.bounds.get(&free).copied().unwrap_or((-100, 100));
        if least >= beta || least == most {
            return least;
        } else if most <= alpha {
            return most;
        }
        let mut best = -100;
        // Captures are tried first.
        'moves: for captures in [true, false] {
            for line in bits(free) {
                let rest = free ^ 1 << line;
                let gain =
                    self.boxes[line].iter().filter(|&&sides| sides & rest == 0).count() as i8;
                let floor = alpha.max(best);
                if captures && gain > 0 {
                    best = best.max(gain + self.score(rest, floor - gain, beta - gain));
                } else if !captures && gain == 0 {
                    best = best.max(-self.score(rest, -beta, -floor));
                }
                if best >= beta {
                    break 'moves;
                }
            }
        }
        let known =
            (if best > alpha { best } else { least }, if best < beta { best } else { most });
        self.bounds.insert(free, known);
        best
    }
}

fn main() {
    let rows = argument(1);
    let cols = argument(2);
    let across = (rows + 1) * cols;
    let mut boxes = vec![Vec::new(); across + rows * (cols + 1)];
    for (row, col) in (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col))) {
        let top = row * cols + col;
        let left = across + row * (cols + 1) + col;
        let sides: u64 = 1 << top | 1 << (top + cols) | 3 << left;
        bits(sides).for_each(|line| boxes[line].push(sides));
    }
    let free = (1 << boxes.len()) - 1;
    println!("{}", Solver { boxes, bounds: Table::default() }.score(free, -100, 100));
}
