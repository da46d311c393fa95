//! `graph_nim ROWS COLS`

mod common;
use common::*;

/// The neighbours of each vertex of a lattice, as masks.
fn lattice(rows: usize, cols: usize) -> Vec<u64> {
    let mut near = vec![0; rows * cols];
    for v in 0..rows * cols {
        if v % cols + 1 < cols {
            near[v] |= 1 << (v + 1);
            near[v + 1] |= 1 << v;
        }
        if v + cols < rows * cols {
            near[v] |= 1 << (v + cols);
            near[v + cols] |= 1 << v;
        }
    }
    near
}

/// The component of the lowest member of `set`.
fn component(near: &[u64], set: u64) -> u64 {
    let mut part = set & set.wrapping_neg();
    let mut fresh = part;
    while fresh != 0 {
        fresh = bits(fresh).fold(0, |all, v| all | near[v]) & set & !part;
        part |= fresh;
    }
    part
}

struct Solver {
    stars: Vec<u64>,
    touching: Vec<u64>,
    memo: Table<u64, u8>,
}
impl Solver {
    fn sum(&mut self, mut edges: u64) -> u8 {
        let mut total = 0;
        while edges != 0 {
            let part = component(&self.touching, edges);
            total ^= self.connected(part);
            edges ^= part;
        }
        total
    }
    fn connected(&mut self, edges: u64) -> u8 {
        if let Some(&known) = self.memo.get(&edges) {
            return known;
        }
        let mut seen = 0u64;
        for v in 0..self.stars.len() {
            let star = self.stars[v] & edges;
            let mut gone = star;
            while gone != 0 {
                seen |= 1 << self.sum(edges ^ gone);
                gone = (gone - 1) & star;
            }
        }
        let mex = seen.trailing_ones() as u8;
        self.memo.insert(edges, mex);
        mex
    }
}
fn main() {
    let a = numbers();
    let near = lattice(a[0], a[1]);
    let edges: Vec<_> = (0..near.len())
        .flat_map(|u| bits(near[u]).filter(move |&w| w > u).map(move |w| (u, w)))
        .collect();
    let mut stars = vec![0u64; near.len()];
    for (i, &(u, w)) in edges.iter().enumerate() {
        stars[u] |= 1 << i;
        stars[w] |= 1 << i;
    }
    let touching = edges.iter().map(|&(u, w)| stars[u] | stars[w]).collect();
    println!("{}", Solver { stars, touching, memo: Table::default() }.sum((1 << edges.len()) - 1));
}
