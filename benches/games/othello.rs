//! `othello ROWS COLS`: who wins when Left (black) starts. A search with a table of bounds.
//! A row takes COLS + 1 bits, and the board at most 32.

mod common;
use common::*;

struct Solver {
    width: u32,
    board: u64,
    /// The least and the most that the player to move can score: -1, 0 or 1.
    memo: Table<u64, (i8, i8)>,
}

impl Solver {
    /// The eight steps, as rotations of a word whose upper half is empty.
    fn steps(&self) -> [u32; 8] {
        let w = self.width;
        [1, w - 1, w, w + 1, 63, 65 - w, 64 - w, 63 - w]
    }

    fn captures(&self, own: u64, other: u64, cell: usize) -> u64 {
        let mut turned = 0;
        for step in self.steps() {
            let (mut line, mut next) = (0, (1u64 << cell).rotate_left(step));
            while next & other != 0 {
                line |= next;
                next = next.rotate_left(step);
            }
            if next & own != 0 {
                turned |= line;
            }
        }
        turned
    }

    /// Whether the player to move, whose discs are `own`, scores at least `target`.
    fn scores(&mut self, own: u64, other: u64, target: i8) -> bool {
        let key = own << 32 | other;
        let (least, most) = self.memo.get(&key).copied().unwrap_or((-1, 1));
        if least >= target || most < target {
            return least >= target;
        }
        let empty = self.board & !(own | other);
        let mut moved = false;
        let mut result = bits(empty).any(|cell| {
            let turned = self.captures(own, other, cell);
            moved |= turned != 0;
            turned != 0 && !self.scores(other ^ turned, own | turned | 1 << cell, 1 - target)
        });
        if !moved {
            if bits(empty).all(|cell| self.captures(other, own, cell) == 0) {
                return own.count_ones().cmp(&other.count_ones()) as i8 >= target;
            }
            result = !self.scores(other, own, 1 - target);
        }
        self.memo.insert(key, if result { (target, most) } else { (least, target - 1) });
        result
    }
}

fn main() {
    let args = numbers();
    let (rows, cols, width) = (args[0], args[1], args[1] + 1);
    let board = (0..rows).map(|r| ((1u64 << cols) - 1) << (r * width)).sum();
    let corner = 1u64 << ((rows / 2 - 1) * width + cols / 2 - 1);
    let (black, white) = (corner << 1 | corner << width, corner | corner << (width + 1));
    let mut solver = Solver { width: width as u32, board, memo: Table::default() };
    let winner = if solver.scores(black, white, 1) {
        "Left"
    } else if solver.scores(black, white, 0) {
        "Draw"
    } else {
        "Right"
    };
    println!("{winner}");
}
