//! `cops ROWS COLS`

mod common;
use common::*;

/// Retrograde analysis, from the captures backwards.
fn main() {
    let a = numbers();
    let (m, w, n) = (a[0], a[1], a[0] * a[1]);
    let steps: Vec<_> = lattice_steps(m, w);
    let at = |x: usize, y: usize, r: usize| (x * n + y) * n + r;
    let (mut cops_win, mut escapes) = (
        vec![false; n * n * n],
        (0..n * n * n).map(|i| steps[i % n].len() as u8).collect::<Vec<_>>(),
    );
    let mut todo = vec![];
    for x in 0..n {
        for y in 0..n {
            for r in [x, y] {
                if !cops_win[at(x, y, r)] {
                    (cops_win[at(x, y, r)], escapes[at(x, y, r)]) = (true, 0);
                    todo.extend([(x, y, r, true), (x, y, r, false)]);
                }
            }
        }
    }
    while let Some((x, y, r, cops_move)) = todo.pop() {
        if cops_move {
            for &z in &steps[r] {
                let left = &mut escapes[at(x, y, z)];
                if *left > 0 {
                    *left -= 1;
                    if *left == 0 {
                        todo.push((x, y, z, false));
                    }
                }
            }
        } else {
            for &p in &steps[x] {
                for &q in &steps[y] {
                    if !cops_win[at(p, q, r)] {
                        cops_win[at(p, q, r)] = true;
                        todo.push((p, q, r, true));
                    }
                }
            }
        }
    }
    println!("{}", if cops_win[at(0, 0, n - 1)] { "Left" } else { "Draw" });
}

fn lattice_steps(m: usize, w: usize) -> Vec<Vec<usize>> {
    (0..m * w)
        .map(|v| {
            (0..m * w).filter(|u| (u / w).abs_diff(v / w) + (u % w).abs_diff(v % w) <= 1).collect()
        })
        .collect()
}
