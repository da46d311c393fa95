//! The skeleton of a graph game: one fixed graph of which every position is a subgraph.
//!
//! With a skeleton, a position needs only a mask of vertices and a mask of edges, and questions
//! about neighbours become constant tables.

use super::domain::{Domain, MOST_BITS};
use crate::board::{EMPTY, Edge, Graph, ordered_ends};
use crate::compiler::code::Bits;
use crate::language::value::Value;
use std::collections::BTreeSet;

/// The most edges in a skeleton, which bounds the size of the code for one operation on edges.
const MOST_EDGES: usize = 4 * MOST_BITS;

/// What the rules may do to the edges of a graph, besides deleting them.
#[derive(Clone, Debug, Default)]
pub struct EdgeChanges {
    /// Whether they may add an edge between any two vertices.
    pub joins: bool,
    /// Whether they may build the graph afresh, with `graph` or `digraph`.
    pub rebuilds: bool,
    /// Whether they may move an edge, with its symbol, to any ends. Those may even be equal.
    pub moves: bool,
    /// The skeleton has every vertex below this number, even if the initial graph does not.
    pub least_order: usize,
    /// The symbols that they may put on an edge.
    pub symbols: BTreeSet<char>,
}

/// All the vertices and edges that can occur in play from an initial graph. The place of a vertex
/// is its own number, and the place of an edge is its index in `edges`.
#[derive(Debug, PartialEq, Eq)]
pub struct Skeleton {
    /// One more than the greatest vertex: the size of a mask of vertices.
    pub order: usize,
    /// The vertices that can occur, in increasing order.
    pub vertices: Vec<usize>,
    /// In increasing order, each once. An edge that may bear several symbols is listed once with
    /// each.
    pub edges: Vec<Edge>,
    /// The places of the edges that the initial graph has.
    pub initial_edges: Vec<usize>,
    pub is_directed: bool,
}

impl Skeleton {
    /// The skeleton for play from a graph. It is `None` if a vertex is negative or large, if there
    /// may be too many edges, or if the graph has the same edge twice with one symbol.
    pub fn of(graph: &Graph, changes: &EdgeChanges) -> Option<Self> {
        let place = |&(vertex, _): &(i64, char)| {
            usize::try_from(vertex).ok().filter(|&place| place < MOST_BITS)
        };
        let places = graph.vertices().iter().map(place).chain((0..changes.least_order).map(Some));
        let vertices = Vec::from_iter(places.collect::<Option<BTreeSet<usize>>>()?);
        let mut edges: BTreeSet<Edge> = graph.edges().collect();
        if edges.len() < graph.edges().len() {
            return None;
        }
        let mut symbols = changes.symbols.clone();
        if changes.moves {
            symbols.extend(edges.iter().map(|edge| edge.2));
            edges.extend(vertices.iter().map(|&vertex| (vertex as i64, vertex as i64, EMPTY)));
        }
        if changes.joins {
            for v in vertices.iter().map(|&vertex| vertex as i64) {
                let all = vertices.iter().map(|&vertex| vertex as i64);
                let tails = all.filter(|&u| u < v || u > v && graph.is_directed());
                edges.extend(tails.map(|u| (u, v, EMPTY)));
            }
        }
        for (u, v, _) in edges.clone().into_iter().take(MOST_EDGES) {
            edges.extend(symbols.iter().map(|&symbol| (u, v, symbol)));
        }
        let edges = Vec::from_iter(edges);
        let initial_edges =
            graph.edges().filter_map(|edge| edges.binary_search(&edge).ok()).collect();
        (edges.len() <= MOST_EDGES).then(|| Self {
            order: vertices.last().map_or(0, |last| last + 1),
            vertices,
            edges,
            initial_edges,
            is_directed: graph.is_directed(),
        })
    }

    /// The ends of an edge, in the order in which `edges` has them.
    pub fn ends(&self, u: i64, v: i64) -> (i64, i64) {
        ordered_ends(u, v, self.is_directed)
    }

    /// The pairs of a vertex and the place of an edge that leaves it, or if `heads`, that enters
    /// it.
    pub(super) fn attachment(&self, heads: bool) -> Vec<(usize, usize)> {
        let ends = self.edges.iter().map(|&(u, v, _)| if heads { v } else { u });
        ends.enumerate().map(|(edge, end)| (end as usize, edge)).collect()
    }

    /// Relates each vertex to all of its edges.
    pub(super) fn incidence(&self) -> Vec<(usize, usize)> {
        self.edges
            .iter()
            .enumerate()
            .flat_map(|(at, &(u, v, _))| [(u as usize, at), (v as usize, at)])
            .collect()
    }

    /// Relates each vertex to its successors in the initial graph, or if `backwards`, to its
    /// predecessors.
    pub(super) fn arcs(&self, backwards: bool) -> Vec<(usize, usize)> {
        let edges = self.initial_edges.iter().map(|&at| self.edges[at]);
        let ends = edges.map(|(u, v, _)| (u as usize, v as usize));
        ends.map(|(u, v)| if backwards { (v, u) } else { (u, v) }).collect()
    }

    /// Relates each vertex to its neighbours in the initial graph.
    pub(super) fn adjacency(&self) -> Vec<(usize, usize)> {
        [self.arcs(false), self.arcs(true)].concat()
    }

    pub fn vertex_domain(&self) -> Domain {
        Domain::Ints { least: 0, size: self.order }
    }

    /// The edges as the language lists them: tuples of two ends and a symbol.
    pub(super) fn edge_domain(&self) -> Domain {
        let tuple = |&(u, v, symbol): &Edge| Value::tuple(vec![u.into(), v.into(), symbol.into()]);
        Domain::Listed(self.edges.iter().map(tuple).collect())
    }

    /// The mask of the vertices that can occur.
    pub fn all_vertices(&self) -> Bits {
        Bits::of(self.order, self.vertices.iter().copied())
    }
}
