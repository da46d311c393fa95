//! `purses N`: how many positions with the heap and both purses from 0 to N Left wins when she starts.

mod common;
use common::*;

fn main() {
    let size = argument(1) + 1;
    let at = |heap: usize, hers: usize, his: usize| (heap * size + hers) * size + his;
    // Whether that player wins when it is their turn.
    let mut left = vec![false; size.pow(3)];
    let mut right = vec![false; size.pow(3)];
    for heap in 0..size {
        for hers in 0..size {
            for his in 0..size {
                left[at(heap, hers, his)] = [1, 4, 6]
                    .iter()
                    .any(|&k| k <= heap.min(hers) && !right[at(heap - k, hers - k, his)]);
                right[at(heap, hers, his)] = [2, 3, 5]
                    .iter()
                    .any(|&k| k <= heap.min(his) && !left[at(heap - k, hers, his - k)]);
            }
        }
    }
    println!("{}", left.iter().filter(|&&wins| wins).count());
}
