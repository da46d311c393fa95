//! `colouring VERTICES COLOURS`: on how many graphs Left wins when she starts, with up to 4 colours.

mod common;
use common::*;

/// The greatest adjacency code over the orders that list the vertices by rank.
fn code(near: &[u64], rank: &[u32], order: &mut Vec<usize>, rest: u64) -> u64 {
    let row = |v: usize| order.iter().fold(0, |row, &u| row << 1 | near[v] >> u & 1);
    let Some(best) = bits(rest).map(|v| (rank[v], row(v))).max() else { return 0 };
    let ties = bits(rest).filter(|&v| (rank[v], row(v)) == best).fold(0, |set, v| set | 1 << v);
    let later: usize = (order.len() + 1..near.len()).sum();
    let tails = bits(ties).map(|v| {
        order.push(v);
        let tail = code(near, rank, order, rest ^ 1 << v);
        order.pop();
        tail
    });
    best.1 << later | tails.max().unwrap()
}

fn graphs(n: usize) -> Vec<Vec<u64>> {
    if n == 0 {
        return vec![vec![]];
    }
    let mut found = Table::default();
    for smaller in graphs(n - 1) {
        for joined in 0..1u64 << (n - 1) {
            let mut near = [&smaller[..], &[joined]].concat();
            bits(joined).for_each(|v| near[v] |= 1 << (n - 1));
            // Every graph arises by adding a vertex of least degree.
            if near.iter().all(|set| set.count_ones() >= joined.count_ones()) {
                let rank: Vec<u32> = near
                    .iter()
                    .map(|&set| bits(set).map(|u| near[u].count_ones().pow(3)).sum())
                    .collect();
                found.entry(code(&near, &rank, &mut vec![], (1 << n) - 1)).or_insert(near);
            }
        }
    }
    found.into_values().collect()
}

/// `classes` holds the vertices of each colour. Their number tells whose turn it is.
fn left_wins(
    near: &[u64],
    colours: usize,
    classes: [u16; 4],
    memo: &mut Table<[u16; 4], bool>,
) -> bool {
    let done = u64::from(classes.iter().fold(0, |all, class| all | class));
    let blank = ((1 << near.len()) - 1) ^ done;
    let fits = |v: usize, c: usize| near[v] & u64::from(classes[c]) == 0;
    if blank == 0 || bits(blank).any(|v| !(0..colours).any(|c| fits(v, c))) {
        return blank == 0;
    }
    if let Some(&known) = memo.get(&classes) {
        return known;
    }
    let left = done.count_ones() % 2 == 0;
    let mover_wins = bits(blank).any(|v| {
        (0..colours).filter(|&c| fits(v, c)).any(|c| {
            let mut next = classes;
            next[c] |= 1 << v;
            next[..colours].sort_unstable();
            left_wins(near, colours, next, memo) == left
        })
    });
    memo.insert(classes, mover_wins == left);
    mover_wins == left
}

fn main() {
    let colours = argument(2);
    let won = |near: &&Vec<u64>| left_wins(near, colours, [0; 4], &mut Table::default());
    println!("{}", graphs(argument(1)).iter().filter(won).count());
}
