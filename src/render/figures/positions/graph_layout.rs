//! Places the vertices of a connected graph on the page.
//!
//! The method is stress majorisation (Gansner, Koren and North, "Graph drawing by stress
//! majorization", 2004). It moves each vertex in turn so that its distances on the page come nearer
//! to its distances in the graph, with most weight on near vertices.
//!
//! Two things differ here. The start is not random, so the same graph is always drawn in the same
//! way. And since many games are played on paths and lattices, the result is turned so that its
//! edges are level or upright, and is snapped to a square grid if it fits one.

#![expect(
    clippy::float_cmp,
    reason = "distances in a graph, and rounded points, are whole numbers"
)]

use crate::board::Graph;
use crate::render::figures::figure::Point;
use crate::render::meter;
use std::collections::VecDeque;
use std::f64::consts::TAU;

/// A graph with more vertices than this is simply drawn round a circle, because each round of the
/// method takes time quadratic in the number of vertices.
const MOST_VERTICES: usize = 200;
/// How many times each vertex is moved.
const ROUNDS: usize = 200;

/// The point of each vertex, in units of the length of an edge. The graph is connected, or else has
/// no edges.
pub fn lay_out(graph: &Graph) -> Vec<Point> {
    let order = graph.order();
    let radius = order as f64 / TAU;
    let on_circle = |index: usize| {
        let angle = TAU * index as f64 / order as f64;
        (-radius * angle.cos(), -radius * angle.sin())
    };
    let mut points: Vec<Point> = (0..order).map(on_circle).collect();
    if graph.edges().all(|(u, v, _)| u == v) || order > MOST_VERTICES {
        return points;
    }
    let distances = distances(graph);
    // A complete graph stays on its circle, which is widened to leave room for the chords.
    let is_complete = distances.iter().flatten().all(|&distance| distance <= 1.0);
    if is_complete && order > 3 {
        return points.iter().map(|(x, y)| (x * 1.3, y * 1.3)).collect();
    }
    unfold(&mut points, radius, &distances);
    reduce_stress(&mut points, &distances);
    straighten(&mut points, &distances);
    snapped_to_grid(&points, &distances).unwrap_or(points)
}

/// The number of edges on a shortest path between each pair of vertices, ignoring directions.
fn distances(graph: &Graph) -> Vec<Vec<f64>> {
    let index_of = |vertex| graph.place(vertex).expect("an edge joins vertices") as usize;
    let mut neighbours = vec![Vec::new(); graph.order()];
    for (u, v, _) in graph.edges() {
        neighbours[index_of(u)].push(index_of(v));
        neighbours[index_of(v)].push(index_of(u));
    }
    // Parallel edges would only slow the searches down.
    for list in &mut neighbours {
        list.sort_unstable();
        list.dedup();
    }
    let from = |start: usize| {
        let mut found = vec![f64::INFINITY; graph.order()];
        let mut queue = VecDeque::from([start]);
        found[start] = 0.0;
        while let Some(vertex) = queue.pop_front() {
            for &next in &neighbours[vertex] {
                if found[next].is_infinite() {
                    found[next] = found[vertex] + 1.0;
                    queue.push_back(next);
                }
            }
        }
        found
    };
    (0..graph.order()).map(from).collect()
}

/// Moves the points from a circle of this radius to a start that has no folds in a path, a tree or
/// a lattice. Four vertices that are far apart serve as poles, and each coordinate of a vertex is
/// half the difference of its distances to two opposite poles.
fn unfold(points: &mut [Point], radius: f64, distances: &[Vec<f64>]) {
    let furthest_from = |poles: &[usize]| {
        let gap =
            |n: &usize| poles.iter().map(|&pole| distances[pole][*n]).fold(f64::MAX, f64::min);
        (0..distances.len()).rev().max_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(0)
    };
    let west = 0;
    let east = furthest_from(&[west]);
    let north = furthest_from(&[west, east]);
    let south = furthest_from(&[west, east, north]);
    for (n, point) in points.iter_mut().enumerate() {
        let between = |a: usize, b: usize| (distances[a][n] - distances[b][n]) / 2.0;
        // A little of the circle is kept, to part the vertices that would start at one point.
        let jitter = (point.0 / radius * 0.1, point.1 / radius * 0.1);
        *point = (between(west, east) + jitter.0, between(north, south) + jitter.1);
    }
}

/// Moves each vertex in turn, `ROUNDS` times over. Every other vertex proposes a new point for it:
/// the point in its present direction whose distance is their distance in the graph. The vertex
/// goes to the mean of those points, each weighted by the inverse square of that distance.
fn reduce_stress(points: &mut [Point], distances: &[Vec<f64>]) {
    let order = points.len();
    for moved in (0..order).cycle().take(order * ROUNDS).take_while(|_| meter::spend(order)) {
        let mut sum = (0.0, 0.0);
        let mut weights = 0.0;
        for other in (0..order).filter(|&other| other != moved) {
            let wanted = distances[moved][other];
            let (x, y) = points[other];
            let dx = points[moved].0 - x;
            let dy = points[moved].1 - y;
            // `hypot` is several times slower, and these squares cannot overflow.
            let stretch = wanted / (dx * dx + dy * dy).sqrt().max(1e-6);
            let weight = wanted.powi(-2);
            sum = (sum.0 + weight * (x + dx * stretch), sum.1 + weight * (y + dy * stretch));
            weights += weight;
        }
        points[moved] = (sum.0 / weights, sum.1 / weights);
    }
}

/// Turns the layout so that its edges are as level or upright as they can be, with the first edge
/// level. Then flips it if need be, so that the first vertex is no lower than the last.
fn straighten(points: &mut [Point], distances: &[Vec<f64>]) {
    let order = points.len();
    let pairs = (0..order).flat_map(|a| (a..order).map(move |b| (a, b)));
    let edges = pairs.filter(|&(a, b)| distances[a][b] == 1.0);
    let angle =
        |(a, b): (usize, usize)| (points[b].1 - points[a].1).atan2(points[b].0 - points[a].0);
    let angles: Vec<f64> = edges.map(angle).collect();
    // Multiplying by four makes angles a quarter turn apart equal. The circular mean of the results
    // then says how far the edges lean from the first edge's axes, and is used only if enough of
    // them agree.
    let leans = angles.iter().map(|angle| (4.0 * (angle - angles[0])).sin_cos());
    let (sines, cosines) = leans.fold((0.0, 0.0), |sum: Point, own| (sum.0 + own.0, sum.1 + own.1));
    let correction = if cosines > 0.5 { sines.atan2(cosines) / 4.0 } else { 0.0 };
    let (sin, cos) = (angles[0] + correction).sin_cos();
    points.iter_mut().for_each(|p| *p = (p.0 * cos + p.1 * sin, p.1 * cos - p.0 * sin));
    if points[order - 1].1 < points[0].1 {
        points.iter_mut().for_each(|point| point.1 = -point.1);
    }
}

/// The points moved onto a square grid, if that leaves them apart and each edge one step long.
fn snapped_to_grid(points: &[Point], distances: &[Vec<f64>]) -> Option<Vec<Point>> {
    let pairs = || (0..points.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let length = |points: &[Point], (a, b): (usize, usize)| {
        (points[a].0 - points[b].0).hypot(points[a].1 - points[b].1)
    };
    let edges = || pairs().filter(|&(a, b)| distances[a][b] == 1.0);
    let step = edges().map(|edge| length(points, edge)).sum::<f64>() / edges().count() as f64;
    let snap = |at: f64, origin: f64| ((at - origin) / step).round();
    let snapped: Vec<Point> =
        points.iter().map(|&(x, y)| (snap(x, points[0].0), snap(y, points[0].1))).collect();
    let fits = edges().all(|edge| length(&snapped, edge) == 1.0)
        && pairs().all(|pair| length(&snapped, pair) > 0.0);
    fits.then_some(snapped)
}
