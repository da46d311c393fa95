//! The plan of a graph that stands on the ground, as Hackenbush is drawn. `bfs_tree` places the
//! vertices, and this file bends the edges between them.

use super::graph_plan::{Curve, Plan, bundles, free_points, offset_in_bundle};
use crate::board::{Edge, Graph};
use crate::render::bfs_tree::BfsTree;

/// The distance between neighbouring levels, and between neighbouring columns.
const STEP: f64 = 56.0;

/// The ground is a line, at the height of the point of its vertex. Whatever is not connected to it
/// floats beside the rest.
pub fn plan(graph: &Graph, ground: i64, edges: &[Edge]) -> Plan {
    let tree = BfsTree::new(graph, ground);
    // Loops on the ground itself stand in a last column of their own.
    let has_ground_loop = edges.iter().any(|&(u, v, _)| u == ground && v == ground);
    let columns = (tree.columns() + usize::from(has_ground_loop)).max(1) as f64;
    let is_floating = |vertex: i64| vertex != ground && !tree.vertices.contains_key(&vertex);
    let floating = graph.induced(|index| is_floating(graph.vertices()[index as usize].0));
    let mut points = free_points(&floating, (columns + 0.5) * STEP);
    let lowest = points.values().map(|point| point.1).fold(0.0, f64::max);
    points.values_mut().for_each(|point| point.1 -= lowest + STEP);
    points.insert(ground, (STEP * (columns - 0.5), 0.0));
    for (&name, vertex) in &tree.vertices {
        let x = STEP * (vertex.columns.start + vertex.columns.end) as f64 / 2.0;
        points.insert(name, (x, -STEP * vertex.level as f64));
    }

    // An edge meets the ground straight under its other end.
    let end =
        |own: i64, other: i64| if own == ground { (points[&other].0, 0.0) } else { points[&own] };
    let curve = |(&(u, v, _), (index, count)): (&Edge, (usize, usize))| {
        let a = end(u, v);
        let b = end(v, u);
        if u == v {
            return Curve::self_loop(a, STEP * (1.0 + 0.5 * index as f64));
        }
        // A long level edge would run through the vertices between its ends, so it bows.
        let passes_vertices = (a.1 - b.1).abs() < 1.0 && (a.0 - b.0).abs() > STEP * 1.6;
        let detour = if passes_vertices { 0.35 * (a.0 - b.0).signum() } else { 0.0 };
        let aside = offset_in_bundle(index, count) * if u < v { 0.36 } else { -0.36 };
        Curve::bow([a, b], (aside + detour) * STEP)
    };
    let curves = edges.iter().zip(bundles(edges)).map(curve).collect();
    Plan { points, curves }
}
