//! `potholes ROWS COLS HOLES`: who wins when Left starts.

mod common;
use common::*;

struct Search {
    cols: usize,
    /// The cells that are not in the last column.
    inner: u64,
    /// The number of free cells tells the phase and whose turn it is.
    memo: Table<u64, bool>,
}

impl Search {
    fn wins(&mut self, free: u64, holes: usize, left: bool) -> bool {
        if let Some(&known) = self.memo.get(&free) {
            return known;
        }
        let (places, shape) = match (holes, left) {
            (0, true) => (free & free >> self.cols, 1 | 1 << self.cols),
            (0, false) => (free & free >> 1 & self.inner, 3),
            _ => (free, 1),
        };
        let won =
            bits(places).any(|c| !self.wins(free ^ shape << c, holes.saturating_sub(1), !left));
        self.memo.insert(free, won);
        won
    }
}

fn main() {
    let cols = argument(2);
    let cells = argument(1) * cols;
    let inner = (0..cells).filter(|c| c % cols != cols - 1).fold(0, |set, c| set | 1 << c);
    let won =
        Search { cols, inner, memo: Table::default() }.wins((1 << cells) - 1, argument(3), true);
    println!("{}", if won { "Left" } else { "Right" });
}
