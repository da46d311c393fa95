//! `contraction ROWS COLS`: the Grundy value of a path times a cycle, of up to 24 vertices.

mod common;
use common::*;

/// The neighbours of each vertex.
type Graph = [u32; 24];

fn grundy(near: &Graph, memo: &mut Table<Graph, u8>) -> u8 {
    if let Some(&known) = memo.get(near) {
        return known;
    }
    let mut seen = 0u64;
    for u in 0..near.len() {
        for v in bits(near[u].into()).filter(|&v| u < v && near[u] & near[v] == 0) {
            let mut next = *near;
            for w in bits(near[v].into()) {
                next[w] ^= 1 << v | 1 << u;
            }
            next[u] = (near[u] | near[v]) & !(1 << u | 1 << v);
            next[v] = 0;
            seen |= 1 << grundy(&next, memo);
        }
    }
    let mex = seen.trailing_ones() as u8;
    memo.insert(*near, mex);
    mex
}

fn main() {
    let rows = argument(1);
    let cols = argument(2);
    let mut near = Graph::default();
    for (v, set) in lattice(rows, cols).into_iter().enumerate() {
        near[v] = set as u32;
    }
    for first in (0..rows * cols).step_by(cols) {
        near[first] |= 1 << (first + cols - 1);
        near[first + cols - 1] |= 1 << first;
    }
    println!("{}", grundy(&near, &mut Table::default()));
}
