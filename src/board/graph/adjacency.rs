//! A small graph as an adjacency matrix, with one machine word for each row.
//!
//! A set of its vertices is a *mask*: a word with one bit for each vertex. The matrix can hold
//! neither a parallel edge nor the symbol of an edge.

use super::Graph;
use crate::board::grid::EMPTY;

/// The most vertices of an [`Adjacency`].
pub const MOST_VERTICES: usize = 64;

/// For each vertex, a mask of vertices.
pub type Rows = [u64; MOST_VERTICES];

/// The members of a mask, in increasing order.
#[inline(always)]
pub fn members(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(member)
    })
}

/// The mask of the vertices from 0 to `order - 1`.
#[inline(always)]
pub fn first_vertices(order: usize) -> u64 {
    u64::MAX.unbounded_shr((MOST_VERTICES - order) as u32)
}

/// The edges of a graph or a digraph that has no loops.
#[derive(Clone)]
pub struct Adjacency {
    /// The heads of the arcs that leave each vertex. In a graph, these are its neighbours.
    pub successors: Rows,
    /// The tails of the arcs that enter each vertex. In a graph, these are all empty.
    pub predecessors: Rows,
    pub is_directed: bool,
}

impl Adjacency {
    pub fn without_edges(is_directed: bool) -> Self {
        Self { successors: [0; MOST_VERTICES], predecessors: [0; MOST_VERTICES], is_directed }
    }

    /// Removes every edge among the first `order` vertices.
    pub fn clear(&mut self, order: usize) {
        self.successors[..order].fill(0);
        if self.is_directed {
            self.predecessors[..order].fill(0);
        }
    }

    #[inline(always)]
    pub fn join(&mut self, tail: usize, head: usize) {
        self.successors[tail] |= 1 << head;
        let backwards =
            if self.is_directed { &mut self.predecessors } else { &mut self.successors };
        backwards[head] |= 1 << tail;
    }

    /// The number of edges at a vertex.
    #[inline(always)]
    pub fn degree(&self, vertex: usize) -> u32 {
        let entering = if self.is_directed { self.predecessors[vertex].count_ones() } else { 0 };
        self.successors[vertex].count_ones() + entering
    }
}

impl Graph {
    /// The edges by the indices of their ends. It is `None` if the graph has too many vertices, or
    /// has a loop, a parallel edge or an edge with a symbol.
    pub(super) fn adjacency(&self) -> Option<Adjacency> {
        if self.order() > MOST_VERTICES {
            return None;
        }
        let mut adjacency = Adjacency::without_edges(self.is_directed);
        let mut previous = None;
        for &(tail, head, symbol) in &self.edges {
            if tail == head || symbol != EMPTY || previous == Some((tail, head)) {
                return None;
            }
            previous = Some((tail, head));
            adjacency.join(tail as usize, head as usize);
        }
        Some(adjacency)
    }

    /// The graph with no symbols whose vertices are the indices of these rows of successors.
    pub(super) fn of_rows(successors: &[u64], is_directed: bool) -> Self {
        let arcs: u32 = successors.iter().map(|row| row.count_ones()).sum();
        let mut edges = Vec::with_capacity((if is_directed { arcs } else { arcs / 2 }) as usize);
        for (tail, &row) in successors.iter().enumerate() {
            let heads = if is_directed { row } else { row & u64::MAX << tail };
            members(heads).for_each(|head| edges.push((tail as u32, head as u32, EMPTY)));
        }
        let vertices = (0..successors.len() as i64).map(|vertex| (vertex, EMPTY)).collect();
        Self { vertices, edges, is_directed }
    }
}
