//! Compares a graph with the graphs that a move leaves of it. Vertices keep their names, but edges
//! have none, so each new edge is paired with an old one that has the same ends.

use super::items::{Content, Spot};
use super::named::Named;
use crate::board::{Cell, Edge, Graph};
use std::collections::{BTreeMap, BTreeSet};

/// The index of the edge that a variable names, among those of a graph.
pub fn named_edge(graph: &Graph, named: &Named) -> Option<usize> {
    let (ends, symbol, repeats) = match *named {
        Named::Edge(ends, symbol, repeats) => (ends, Some(symbol), repeats),
        Named::Pair(ends) => (ends, None, 0),
        _ => return None,
    };
    let fits = |&(u, v, own): &Edge| {
        ((u, v) == ends || !graph.is_directed() && (v, u) == ends)
            && symbol.is_none_or(|symbol| symbol == own)
    };
    let alike = graph.edges().enumerate().filter(|(_, edge)| fits(edge));
    alike.take(repeats + 1).last().map(|(index, _)| index)
}

pub struct GraphComparison<'a> {
    old: &'a Graph,
    /// The edges that no new edge has been paired with yet, by their ends. The edge that the move
    /// names comes last, so that of several alike it is the one that changes.
    unpaired: BTreeMap<Cell, Vec<(usize, char)>>,
    /// The symbol that each vertex and each paired edge now has.
    now: BTreeMap<Spot, char>,
    /// The ends of the edges that are new.
    joined: BTreeSet<i64>,
}

impl<'a> GraphComparison<'a> {
    pub fn new(old: &'a Graph, named: &[Named]) -> Self {
        let chosen = named.iter().find_map(|named| named_edge(old, named));
        let mut edges: Vec<(usize, Edge)> = old.edges().enumerate().collect();
        edges.sort_by_key(|&(index, _)| Some(index) == chosen);
        let mut unpaired = BTreeMap::<_, Vec<_>>::new();
        for (index, (u, v, symbol)) in edges {
            unpaired.entry((u, v)).or_default().push((index, symbol));
        }
        Self { old, unpaired, now: BTreeMap::new(), joined: BTreeSet::new() }
    }

    /// Adds a new graph, and returns the index that each of its edges had.
    pub fn add(&mut self, new: &Graph) -> Vec<Option<usize>> {
        self.now.extend(new.vertices().iter().map(|&(name, symbol)| (Spot::Vertex(name), symbol)));
        let mut origins = vec![None; new.edges().len()];
        for must_be_alike in [true, false] {
            for ((u, v, symbol), origin) in new.edges().zip(&mut origins) {
                if origin.is_none()
                    && let Some(parallel) = self.unpaired.get_mut(&(u, v))
                    && let Some(at) =
                        parallel.iter().position(|own| own.1 == symbol || !must_be_alike)
                {
                    let (index, _) = parallel.remove(at);
                    self.now.insert(Spot::Edge(index), symbol);
                    *origin = Some(index);
                }
            }
        }
        // A new edge is no spot of the old graph, so its ends stand for it.
        for ((u, v, _), _) in new.edges().zip(&origins).filter(|(_, origin)| origin.is_none()) {
            self.joined.extend([u, v]);
        }
        origins
    }

    pub fn differences(self) -> Vec<(Spot, Option<Content>)> {
        let vertices = self.old.vertices().iter().map(|&(name, was)| (Spot::Vertex(name), was));
        let edges = self.old.edges().enumerate().map(|(index, edge)| (Spot::Edge(index), edge.2));
        let is_joined =
            |spot: Spot| matches!(spot, Spot::Vertex(name) if self.joined.contains(&name));
        let now = |spot: Spot| self.now.get(&spot).copied();
        let differing =
            vertices.chain(edges).filter(|&(spot, was)| now(spot) != Some(was) || is_joined(spot));
        differing.map(|(spot, _)| (spot, now(spot).map(Content::Symbol))).collect()
    }
}
