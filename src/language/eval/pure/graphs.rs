//! The built-ins that read a graph, or make a changed copy of one.
//!
//! The user names a vertex by an int of their own choice. A [`Graph`] works on *indices*, which
//! number its vertices from 0.

use super::graph_builders::{ends, unmarked};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::board::{Edge, Graph, VertexSet};
use crate::language::eval::grids::placeable;
use crate::language::value::Value;

/// The index of a vertex, or an error if the graph lacks it.
pub fn index_of(graph: &Graph, vertex: &Value) -> Result<u32> {
    graph
        .place(vertex.int())
        .ok_or_else(|| Error::new(format!("this graph has no vertex {vertex}")))
}

/// Reads an argument that is either one vertex or a collection of them.
fn several(vertices: &Value) -> &[Value] {
    if let Value::Int(_) = vertices { std::slice::from_ref(vertices) } else { vertices.items() }
}

/// The graph without one edge or each of a collection of edges. It must have them all.
pub fn cut(graph: &Graph, edges: &Value) -> Result<Graph> {
    let is_one = matches!(edges, Value::Cell(_) | Value::Tuple(_));
    let edges = if is_one { std::slice::from_ref(edges) } else { edges.items() };
    let mut graph = graph.clone();
    for edge in edges {
        let (u, v, symbol) = ends(edge);
        if !graph.cut(u, v, symbol) {
            return Err(Error::new(format!("this graph has no edge {edge}")));
        }
    }
    Ok(graph)
}

pub fn joined(mut graph: Graph, edge: Edge) -> Result<Value> {
    graph.join(edge)?;
    Ok(graph.into())
}

/// The indices of some vertices. A vertex that the graph lacks is skipped.
pub fn indices_of<'a>(graph: &'a Graph, vertices: &'a Value) -> impl Iterator<Item = u32> + 'a {
    several(vertices).iter().filter_map(|vertex| graph.place(vertex.int()))
}

/// Gives a symbol to an edge, a vertex or some vertices.
pub fn put(graph: &Graph, target: &Value, symbol: char) -> Result<Value> {
    if matches!(target, Value::Cell(_) | Value::Tuple(_)) {
        let (u, v, _) = ends(target);
        return joined(cut(graph, target)?, (u, v, placeable(symbol)?));
    }
    let mut marked = graph.clone();
    let symbol = placeable(symbol)?;
    for vertex in several(target) {
        marked.mark(index_of(graph, vertex)?, symbol);
    }
    Ok(marked.into())
}

/// The subgraph on these vertices if they are `kept`, or else on the others.
pub fn induced(graph: &Graph, vertices: &Value, kept: bool) -> Graph {
    let mut named = VertexSet::empty(graph.order());
    indices_of(graph, vertices).for_each(|place| named.insert(place));
    graph.induced(|place| named.has(place) == kept)
}

/// The graph with two symbols exchanged, on both its vertices and its edges.
pub fn swapped(graph: &Graph, a: char, b: char) -> Result<Graph> {
    let a = placeable(a)?;
    let b = placeable(b)?;
    let other = |symbol: char| {
        if symbol == a {
            b
        } else if symbol == b {
            a
        } else {
            symbol
        }
    };
    let edges: Vec<Edge> = graph.edges().map(|(u, v, symbol)| (u, v, other(symbol))).collect();
    let mut swapped = Graph::of_kind(
        graph.is_directed(),
        graph.vertices().iter().map(|vertex| vertex.0),
        &edges,
    )?;
    (0..).zip(graph.vertices()).for_each(|(place, vertex)| swapped.mark(place, other(vertex.1)));
    Ok(swapped)
}

/// The set of a vertex's neighbours, successors or predecessors, as `list` finds them.
pub fn near(graph: &Graph, vertex: &Value, list: fn(&Graph, u32) -> Vec<i64>) -> Result<Value> {
    Ok(Value::Set(list(graph, index_of(graph, vertex)?).into_iter().map(Value::Int).collect()))
}

pub fn distance(graph: &Graph, from: &Value, to: &Value) -> Result<usize> {
    let distances = graph.distances([index_of(graph, from)?].into_iter());
    distances[index_of(graph, to)? as usize].ok_or_else(|| {
        Error::new(format!("this graph has no path from {from} to {to}"))
            .with_help("`v in g.reach(u).vertices` tells whether there is one")
    })
}

/// Renames the members of a family of sets, so that isomorphic families become equal. This is the
/// canonical labelling of the incidence graph, which joins each set to its members.
pub fn canonical_set_system(sets: &[Value], budget: &Budget) -> Result<Value> {
    let members = Value::set(sets.iter().flat_map(|set| set.items().iter().cloned()).collect());
    let members = members.items();
    let count = members.len();
    let incidences = sets.iter().zip(count..).flat_map(|(set, place)| {
        set.items().iter().map(move |member| {
            (members.partition_point(|other| other < member) as i64, place as i64)
        })
    });
    let order = (count + sets.len()) as u32;
    let mut graph = unmarked((count + sets.len()) as i64, incidences)?;
    // Canonical labels follow the order of the vertices' symbols, so marking the sets leaves the
    // lowest labels to the members.
    (count as u32..order).for_each(|place| graph.mark(place, 's'));
    let mut relabelled = vec![Vec::new(); sets.len()];
    for (member, set, _) in graph.canonical(budget)?.edges() {
        relabelled[set as usize - count].push(member.into());
    }
    Ok(Value::set(relabelled.into_iter().map(Value::set).collect()))
}
