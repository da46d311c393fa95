//! The language's `graph` and `digraph`: vertices and edges, each of which carries a symbol.
//!
//! A vertex has a *number*, which the user chooses, and an *index*, which is its position in the
//! sorted list of vertices. Edges are stored by index. In a digraph an edge is an arc, from its
//! tail to its head.

mod adjacency;
mod colouring;
mod connectivity;
mod constructions;
mod families;
mod graph6;
mod labelling;
mod packing;
mod small_labelling;
#[cfg(test)]
mod tests;

pub use adjacency::{Adjacency, members};
pub use families::GraphFamily;
pub use graph6::Graph6Error;
pub use small_labelling::{Partition, SmallLabeller};

use super::grid::EMPTY;
use crate::base::limits::Limit;

/// An edge, as the numbers of its ends and its symbol. The lesser end comes first, or in a digraph
/// the tail.
pub type Edge = (i64, i64, char);

/// The same as an [`Edge`], but with the indices of its ends.
type IndexedEdge = (u32, u32, char);

/// A graph or a digraph, which may have loops and parallel edges. Both lists are sorted, so equal
/// graphs are equal structures.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Graph {
    /// The number and the symbol of each vertex.
    vertices: Vec<(i64, char)>,
    edges: Vec<IndexedEdge>,
    is_directed: bool,
}

/// The ends of an edge, in the order in which a graph stores them.
#[inline(always)]
pub fn ordered_ends<T: Ord>(u: T, v: T, is_directed: bool) -> (T, T) {
    if is_directed || u <= v { (u, v) } else { (v, u) }
}

/// A set of vertices, as one bit for each index.
pub struct VertexSet(smallvec::SmallVec<[u64; 2]>);

impl VertexSet {
    pub fn empty(order: usize) -> Self {
        Self(smallvec::smallvec![0; order.div_ceil(64)])
    }

    #[inline(always)]
    pub fn has(&self, index: u32) -> bool {
        self.0[index as usize / 64] >> (index % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn insert(&mut self, index: u32) {
        self.0[index as usize / 64] |= 1 << (index % 64);
    }
}

impl Graph {
    /// The undirected graph with these edges. Its vertices are the given ones and the ends of the
    /// edges.
    pub fn new(vertices: impl Iterator<Item = i64>, edges: &[Edge]) -> Result<Self, Limit> {
        Self::of_kind(false, vertices, edges)
    }

    /// The same as [`Self::new`], for either a graph or a digraph.
    pub fn of_kind(
        is_directed: bool,
        vertices: impl Iterator<Item = i64>,
        edges: &[Edge],
    ) -> Result<Self, Limit> {
        Limit::Graph.admit(vertices.size_hint().0.max(edges.len()))?;
        let ends = edges.iter().flat_map(|edge| [edge.0, edge.1]);
        let mut vertices: Vec<_> = vertices.chain(ends).map(|vertex| (vertex, EMPTY)).collect();
        vertices.sort_unstable();
        vertices.dedup();
        Limit::Graph.admit(vertices.len())?;
        Ok(Self::from_sorted(is_directed, vertices, edges))
    }

    /// A graph of the same kind as this one, with other vertices and edges. Both ends of every edge
    /// must be among the vertices.
    #[must_use]
    pub fn rebuilt(&self, mut vertices: Vec<(i64, char)>, edges: &[Edge]) -> Self {
        vertices.sort_unstable();
        Self::from_sorted(self.is_directed, vertices, edges)
    }

    /// The graph with these sorted vertices, which must include both ends of every edge.
    fn from_sorted(is_directed: bool, vertices: Vec<(i64, char)>, edges: &[Edge]) -> Self {
        let mut graph = Self { vertices, edges: Vec::new(), is_directed };
        graph.edges = edges.iter().filter_map(|&edge| graph.indexed(edge)).collect();
        graph.edges.sort_unstable();
        debug_assert_eq!(graph.edges.len(), edges.len(), "every edge has both of its ends");
        graph
    }

    fn empty(is_directed: bool) -> Self {
        Self { is_directed, ..Self::default() }
    }

    pub fn is_directed(&self) -> bool {
        self.is_directed
    }

    /// The number of vertices.
    pub fn order(&self) -> usize {
        self.vertices.len()
    }

    /// The number of vertices plus the number of edges, which is the cost of a pass over the graph.
    pub fn size(&self) -> usize {
        self.vertices.len() + self.edges.len()
    }

    /// The number and the symbol of each vertex, in increasing order.
    pub fn vertices(&self) -> &[(i64, char)] {
        &self.vertices
    }

    pub fn edges(&self) -> impl ExactSizeIterator<Item = Edge> {
        self.edges.iter().map(|&(a, b, symbol)| (self.vertex(a), self.vertex(b), symbol))
    }

    /// The number of the vertex at an index.
    fn vertex(&self, index: u32) -> i64 {
        self.vertices[index as usize].0
    }

    /// The index of the vertex with this number, if there is one.
    #[inline]
    pub fn place(&self, vertex: i64) -> Option<u32> {
        // Most graphs are numbered from 0 with no gaps.
        if self.vertices.get(vertex as usize).is_some_and(|held| held.0 == vertex) {
            return Some(vertex as u32);
        }
        self.vertices.binary_search_by_key(&vertex, |held| held.0).ok().map(|index| index as u32)
    }

    /// An edge as it is stored, or `None` if one of its ends is not a vertex.
    fn indexed(&self, (u, v, symbol): Edge) -> Option<IndexedEdge> {
        let (u, v) = ordered_ends(u, v, self.is_directed);
        Some((self.place(u)?, self.place(v)?, symbol))
    }

    /// The numbers of the vertices that share an edge with the vertex at `index`, in increasing
    /// order and without repeats.
    pub fn neighbours(&self, index: u32) -> Vec<i64> {
        self.far_ends(|&(a, b, _)| (a == index).then_some(b).or((b == index).then_some(a)))
    }

    /// Like [`Self::neighbours`], but only the heads of the arcs that leave the vertex.
    pub fn successors(&self, index: u32) -> Vec<i64> {
        self.far_ends(|&(tail, head, _)| (tail == index).then_some(head))
    }

    /// Like [`Self::neighbours`], but only the tails of the arcs that enter the vertex.
    pub fn predecessors(&self, index: u32) -> Vec<i64> {
        self.far_ends(|&(tail, head, _)| (head == index).then_some(tail))
    }

    /// The sorted numbers of the vertices that `end` picks from the edges.
    fn far_ends(&self, end: impl Fn(&IndexedEdge) -> Option<u32>) -> Vec<i64> {
        let mut numbers: Vec<i64> =
            self.edges.iter().filter_map(end).map(|p| self.vertex(p)).collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }

    /// The number of edges at a vertex. A loop counts twice.
    pub fn degree(&self, index: u32) -> usize {
        self.edges
            .iter()
            .map(|edge| usize::from(edge.0 == index) + usize::from(edge.1 == index))
            .sum()
    }

    /// Sets the symbol of a vertex.
    pub fn mark(&mut self, index: u32, symbol: char) {
        self.vertices[index as usize].1 = symbol;
    }

    /// Removes one edge from `u` to `v` that has this symbol, or any symbol if none is given.
    /// Returns whether there was such an edge.
    pub fn cut(&mut self, u: i64, v: i64, symbol: Option<char>) -> bool {
        let Some(wanted) = self.indexed((u, v, symbol.unwrap_or('\0'))) else { return false };
        let at = self.edges.partition_point(|&edge| edge < wanted);
        let is_wanted = |&(a, b, own): &IndexedEdge| (a, b, symbol.map_or('\0', |_| own)) == wanted;
        let found = self.edges.get(at).is_some_and(is_wanted);
        if found {
            self.edges.remove(at);
        }
        found
    }

    /// Adds an edge, and its ends if they are new.
    pub fn join(&mut self, edge: Edge) -> Result<(), Limit> {
        Limit::Graph.admit(self.edges.len().max(self.order()) + 1)?;
        for end in [edge.0, edge.1] {
            if let Err(index) = self.vertices.binary_search_by_key(&end, |held| held.0) {
                self.vertices.insert(index, (end, EMPTY));
                let shifted = |old: u32| old + u32::from(old >= index as u32);
                for (a, b, _) in &mut self.edges {
                    *a = shifted(*a);
                    *b = shifted(*b);
                }
            }
        }
        if let Some(edge) = self.indexed(edge) {
            self.edges.insert(self.edges.partition_point(|&other| other < edge), edge);
        }
        Ok(())
    }

    /// The induced subgraph on the vertices whose indices `keep` accepts.
    #[must_use]
    pub fn induced(&self, keep: impl Fn(u32) -> bool) -> Self {
        let mut graph = Self {
            vertices: Vec::with_capacity(self.order()),
            edges: Vec::with_capacity(self.edges.len()),
            is_directed: self.is_directed,
        };
        let mut indices = smallvec::SmallVec::<[Option<u32>; 32]>::new();
        for (index, &vertex) in (0..).zip(&self.vertices) {
            indices.push(keep(index).then_some(graph.vertices.len() as u32));
            graph.vertices.extend(keep(index).then_some(vertex));
        }
        let kept = |&(a, b, symbol): &IndexedEdge| {
            Some((indices[a as usize]?, indices[b as usize]?, symbol))
        };
        graph.edges.extend(self.edges.iter().filter_map(kept));
        graph
    }
}
