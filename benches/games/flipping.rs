//! `flipping BOARD`: who wins when Left ('x') starts. BOARD is rows parted by '|', 32 bytes at
//! most.

mod common;
use common::*;

fn flipped(own: u64, other: u64, cell: u64, width: u32) -> u64 {
    let steps = [1, width - 1, width, width + 1];
    steps.iter().flat_map(|&step| [step, 64 - step]).fold(0, |all, turn| {
        let mut line = 0;
        let mut next = cell.rotate_left(turn);
        while next & other != 0 {
            line |= next;
            next = next.rotate_left(turn);
        }
        if next & own != 0 { all | line } else { all }
    })
}

fn wins(own: u64, other: u64, free: u64, width: u32, memo: &mut Table<u64, bool>) -> bool {
    if let Some(&known) = memo.get(&(own << 32 | other)) {
        return known;
    }
    let result = bits(free).map(|at| 1 << at).any(|cell| {
        let taken = flipped(own, other, cell, width);
        taken != 0 && !wins(other ^ taken, own | taken | cell, free ^ cell, width, memo)
    });
    memo.insert(own << 32 | other, result);
    result
}

fn main() {
    let text = std::env::args().nth(1).expect("a board");
    let find = |symbol| text.match_indices(symbol).map(|(at, _)| 1u64 << at).sum::<u64>();
    let width = text.find('|').expect("rows") as u32 + 1;
    let left_wins = wins(find('x'), find('o'), find('.'), width, &mut Table::default());
    println!("{}", if left_wins { "Left" } else { "Right" });
}
