//! `grim VERTICES BOUND`

mod common;
use common::*;

/// The least code over the orders that sort the vertices by an invariant.
fn least(
    near: &[u64],
    class: &[u64],
    order: &mut Vec<usize>,
    unused: u64,
    code: u64,
    best: &mut u64,
) {
    let (n, k) = (near.len(), order.len());
    if k == n {
        *best = code.min(*best);
        return;
    }
    let lowest = bits(unused).map(|v| class[v]).min().unwrap();
    for v in bits(unused).filter(|&v| class[v] == lowest) {
        let longer = order.iter().fold(code, |c, &u| c << 1 | near[v] >> u & 1);
        if longer <= *best >> (n * (n - 1) / 2 - k * (k + 1) / 2) {
            order.push(v);
            least(near, class, order, unused ^ 1 << v, longer, best);
            order.pop();
        }
    }
}
fn graphs(n: usize) -> Vec<Vec<u64>> {
    if n == 0 {
        return vec![vec![]];
    }
    let mut found: Table<u64, Vec<u64>> = Table::default();
    for smaller in graphs(n - 1) {
        for joined in 0..1u64 << (n - 1) {
            let near: Vec<u64> = (0..n - 1)
                .map(|v| smaller[v] | (joined >> v & 1) << (n - 1))
                .chain([joined])
                .collect();
            let class: Vec<u64> = near
                .iter()
                .map(|&m| bits(m).map(|u| 1u64 << (4 * near[u].count_ones())).sum())
                .collect();
            let mut best = u64::MAX;
            least(&near, &class, &mut vec![], (1 << n) - 1, 0, &mut best);
            found.entry(best).or_insert(near);
        }
    }
    found.into_values().collect()
}
fn grundy(near: &[u64], alive: u64, memo: &mut [u8]) -> u8 {
    if memo[alive as usize] == 255 {
        let seen = bits(alive).fold(0u64, |seen, v| {
            let rest = alive ^ 1 << v;
            seen | 1 << grundy(near, bits(rest).fold(0, |m, u| m | near[u]) & rest, memo)
        });
        memo[alive as usize] = seen.trailing_ones() as u8;
    }
    memo[alive as usize]
}
fn main() {
    let a = numbers();
    let values: Vec<usize> = graphs(a[0])
        .iter()
        .map(|near| {
            grundy(near, near.iter().fold(0, |m, u| m | u), &mut vec![255; 1 << a[0]]) as usize
        })
        .collect();
    match a.get(1) {
        Some(bound) if values.iter().all(|x| x <= bound) => println!("ok ({} cases)", values.len()),
        Some(_) => println!("failed"),
        None => println!("({}, {})", values.iter().sum::<usize>(), values.iter().max().unwrap()),
    }
}
