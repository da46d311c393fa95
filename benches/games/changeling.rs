//! `changeling X Y`: the Grundy value of a rook there.

mod common;
use common::*;

fn mex(values: impl Iterator<Item = u8>) -> u8 {
    values.fold(0u64, |seen, value| seen | 1 << value).trailing_ones() as u8
}

/// Every move lowers x + y, so the tables are filled one diagonal at a time.
fn main() {
    let x0 = argument(1);
    let y0 = argument(2);
    let size = x0 + y0 + 1;
    let at = |x: usize, y: usize| x * size + y;
    let [mut rook, mut bishop, mut knight] = [(); 3].map(|()| vec![0u8; size * size]);
    for total in 0..size {
        for x in 0..=total {
            let y = total - x;
            let line = (0..x).map(|i| at(i, y)).chain((0..y).map(|j| at(x, j)));
            rook[at(x, y)] = mex(line.map(|to| bishop[to]));
            bishop[at(x, y)] = mex((1..x.min(y) + 1).map(|k| knight[at(x - k, y - k)]));
            let leaps =
                [(-2, -1), (-1, -2), (-2, 1), (1, -2)].into_iter().filter_map(|(dx, dy)| {
                    Some(at(x.checked_add_signed(dx)?, y.checked_add_signed(dy)?))
                });
            knight[at(x, y)] = mex(leaps.flat_map(|to| [knight[to], rook[to]]));
        }
    }
    println!("{}", rook[at(x0, y0)]);
}
