//! Colour refinement, the first half of canonical labelling.
//!
//! A *colouring* is an ordered partition of the vertices into classes. Refinement splits the
//! classes until the colouring is *equitable*: all the members of a class have the same number of
//! neighbours in each class. The class that a vertex ends in depends only on the structure of the
//! graph, and never on its numbering.
//!
//! Each round looks only at the neighbours of the vertices that have just changed class. So
//! refining a long path takes linear time, not quadratic.

use super::Graph;
use crate::base::budget::{Budget, Stop};
use smallvec::{SmallVec, smallvec};

/// One entry for each vertex, without allocation for most graphs that games are played on.
pub type PerVertex<T> = SmallVec<[T; 32]>;

/// An ordered partition of the vertices. Each class is a run of `order`, and is known by its
/// *rank*, which is the position where that run starts.
#[derive(Clone)]
pub struct Colouring {
    /// The vertices, class by class.
    pub order: PerVertex<u32>,
    /// For each vertex, the rank of its class.
    pub ranks: PerVertex<u32>,
    /// For each vertex, its position in `order`.
    positions: PerVertex<u32>,
    /// For each rank, the position just past the end of its run.
    ends: PerVertex<u32>,
    /// The number of classes.
    classes: usize,
    /// The vertices whose rank has changed since the last round of refinement. Only the classes of
    /// their neighbours can split in the next round.
    changed: PerVertex<u32>,
}

impl Colouring {
    /// The colouring with one class for each symbol on the vertices.
    pub fn new(graph: &Graph) -> Self {
        let count = graph.order();
        let order: PerVertex<u32> = (0..count as u32).collect();
        let mut colouring = Self {
            ranks: smallvec![0; count],
            positions: order.clone(),
            ends: smallvec![count as u32; count],
            classes: count.min(1),
            changed: SmallVec::new(),
            order,
        };
        let mut symbols: PerVertex<_> = (0..)
            .zip(&graph.vertices)
            .map(|(vertex, marked)| (0, marked.1.into(), vertex))
            .collect();
        colouring.split(&mut symbols);
        colouring.changed.clone_from(&colouring.order);
        colouring
    }

    /// The members of the first class that has more than one, in increasing order.
    pub fn first_non_singleton(&self) -> Option<PerVertex<u32>> {
        let rank = (0..self.ends.len()).find(|&rank| self.ends[rank] as usize > rank + 1)?;
        let mut members = PerVertex::from_slice(&self.order[rank..self.ends[rank] as usize]);
        members.sort_unstable();
        Some(members)
    }

    /// Gives each of these vertices a class of its own.
    pub fn individualise(&mut self, vertices: &[u32]) {
        let key = |&vertex: &u32| (self.ranks[vertex as usize], vertex.into(), vertex);
        self.split(&mut vertices.iter().map(key).collect::<PerVertex<_>>());
    }

    /// Splits classes. Each item of `keyed` is the rank of a vertex, a signature, and the vertex.
    /// The listed vertices move to the end of their class, and form one new class for each
    /// signature. The vertices that are not listed keep their rank.
    fn split(&mut self, keyed: &mut [(u32, u64, u32)]) {
        let order = &mut self.order[..];
        let ranks = &mut self.ranks[..];
        let positions = &mut self.positions[..];
        let ends = &mut self.ends[..];
        keyed.sort_unstable_by_key(|&(rank, signature, _)| {
            u128::from(rank) << 64 | u128::from(signature)
        });
        for class in keyed.chunk_by(|a, b| a.0 == b.0) {
            let old = class[0].0;
            let mut position = ends[old as usize] - class.len() as u32;
            ends[old as usize] = position;
            for alike in class.chunk_by(|a, b| a.1 == b.1) {
                let rank = position;
                for &(_, _, vertex) in alike {
                    let other = order[position as usize];
                    let from = positions[vertex as usize];
                    order[from as usize] = other;
                    positions[other as usize] = from;
                    order[position as usize] = vertex;
                    positions[vertex as usize] = position;
                    ranks[vertex as usize] = rank;
                    position += 1;
                }
                ends[rank as usize] = position;
                if rank != old {
                    self.classes += 1;
                    alike.iter().for_each(|&(_, _, vertex)| self.changed.push(vertex));
                }
            }
        }
    }
}

/// A graph's adjacency lists, and the scratch space for refining its colourings.
pub struct Refiner {
    /// Where each vertex's list starts in `arcs`. A last entry marks the end of the last list.
    starts: PerVertex<u32>,
    /// For each end of each edge, the vertex at the other end and the [kind](kind_of_edge).
    arcs: SmallVec<[(u32, u32); 96]>,
    /// For each vertex, the sum of the hashes of its edges to vertices that have just changed
    /// class. It is 0 if there are none.
    signatures: PerVertex<u64>,
}

/// The *kind* of one end of an edge: all that refinement knows of it besides its other end.
pub const fn kind_of_edge(symbol: char, is_head: bool, is_loop: bool) -> u32 {
    (symbol as u32) << 2 | (is_head as u32) << 1 | is_loop as u32
}

/// Hashes an edge by its kind and by the rank of its other end.
///
/// A collision only leaves a class unsplit, which costs search but never changes which graphs are
/// equal. Each hash is positive and at most 2^40, so no sum of them is 0.
#[inline(always)]
pub const fn hash_of_edge(rank: u32, kind: u32) -> u64 {
    let product = (((rank as u64) << 32 | kind as u64) ^ 0x2545_F491_4F6C_DD1D) as u128
        * 0x9E37_79B9_7F4A_7C15;
    ((product as u64 ^ (product >> 64) as u64).wrapping_mul(0xD6E8_FEB8_6659_FD93) >> 24) + 1
}

impl Refiner {
    pub fn new(graph: &Graph) -> Self {
        let mut refiner = Self {
            starts: smallvec![0; graph.order() + 1],
            arcs: smallvec![(0, 0); 2 * graph.edges.len()],
            signatures: smallvec![0; graph.order()],
        };
        let starts = &mut refiner.starts[..];
        let arcs = &mut refiner.arcs[..];
        for &(a, b, _) in &graph.edges {
            starts[a as usize] += 1;
            starts[b as usize] += 1;
        }
        (1..starts.len()).for_each(|vertex| starts[vertex] += starts[vertex - 1]);
        for &(a, b, symbol) in &graph.edges {
            for (end, other, is_head) in [(a, b, false), (b, a, graph.is_directed)] {
                starts[end as usize] -= 1;
                let kind = kind_of_edge(symbol, is_head, a == b);
                arcs[starts[end as usize] as usize] = (other, kind);
            }
        }
        refiner
    }

    /// Splits classes until the colouring is equitable.
    pub fn refine(&mut self, colouring: &mut Colouring, budget: &Budget) -> Result<(), Stop> {
        let starts = &self.starts[..];
        let arcs = &self.arcs[..];
        let signatures = &mut self.signatures[..];
        let mut keyed = PerVertex::new();
        while !colouring.changed.is_empty() && colouring.classes < signatures.len() {
            let ranks = &colouring.ranks[..];
            let ends = &colouring.ends[..];
            let mut work = 8;
            for &vertex in &colouring.changed {
                let arcs_out =
                    &arcs[starts[vertex as usize] as usize..starts[vertex as usize + 1] as usize];
                work += arcs_out.len();
                for &(other, kind) in arcs_out {
                    let rank = ranks[other as usize];
                    if ends[rank as usize] > rank + 1 {
                        if signatures[other as usize] == 0 {
                            keyed.push((rank, 0, other));
                        }
                        signatures[other as usize] += hash_of_edge(ranks[vertex as usize], kind);
                    }
                }
            }
            for (_, signature, vertex) in &mut keyed {
                *signature = std::mem::take(&mut signatures[*vertex as usize]);
            }
            colouring.changed.clear();
            colouring.split(&mut keyed);
            keyed.clear();
            budget.spend(work / 8)?;
        }
        Ok(())
    }
}
