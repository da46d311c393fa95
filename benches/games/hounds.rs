//! `hounds ROWS COLS`: who wins when the fox (Left) starts. A plain search with a table, on at
//! most 57 dark squares.

mod common;
use common::*;

struct Solver {
    /// The diagonal steps from each dark square: all of them, and those that go down.
    steps: Vec<u64>,
    down: Vec<u64>,
    top: u64,
    memo: Table<u64, bool>,
}

impl Solver {
    /// Whether the player to move wins. The turn follows from how far the hounds have gone.
    fn wins(&mut self, fox: usize, hounds: u64, fox_to_move: bool) -> bool {
        let key = hounds << 7 | (fox as u64) << 1 | u64::from(fox_to_move);
        if let Some(&known) = self.memo.get(&key) {
            return known;
        }
        let empty = !(hounds | 1 << fox);
        let result = if fox_to_move {
            let open = self.steps[fox] & empty;
            open & self.top != 0 || bits(open).any(|to| !self.wins(to, hounds, false))
        } else {
            bits(hounds).any(|from| {
                bits(self.down[from] & empty)
                    .any(|to| !self.wins(fox, hounds ^ 1 << from ^ 1 << to, true))
            })
        };
        self.memo.insert(key, result);
        result
    }
}

fn main() {
    let args = numbers();
    let (rows, cols) = (args[0], args[1]);
    let dark: Vec<(usize, usize)> =
        (0..rows * cols).map(|i| (i / cols, i % cols)).filter(|(r, c)| (r + c) % 2 == 1).collect();
    let select = |test: &dyn Fn(usize, usize) -> bool| -> u64 {
        dark.iter().enumerate().filter(|(_, &(r, c))| test(r, c)).map(|(i, _)| 1u64 << i).sum()
    };
    let steps = dark
        .iter()
        .map(|&(y, x)| select(&|r, c| r.abs_diff(y) == 1 && c.abs_diff(x) == 1))
        .collect();
    let down =
        dark.iter().map(|&(y, x)| select(&|r, c| r == y + 1 && c.abs_diff(x) == 1)).collect();
    let top = select(&|r, _| r == 0);
    let fox = dark.iter().position(|&square| square == (rows - 1, rows % 2)).unwrap();
    let mut solver = Solver { steps, down, top, memo: Table::default() };
    println!("{}", if solver.wins(fox, top, true) { "Left" } else { "Right" });
}
