//! Where the vertices and edges of a graph go in its picture. `graph_layout` places the vertices of
//! each component, and this file arranges the components and bends the edges.

use super::graph_layout::lay_out;
use crate::board::{Edge, Graph};
use crate::render::figures::figure::Point;
use crate::render::meter;
use std::collections::BTreeMap;

/// The length of an edge. A layout measures in these lengths.
const EDGE_LENGTH: f64 = 76.0;
pub const VERTEX_RADIUS: f64 = 17.0;

/// A cubic Bézier curve: its start, two control points and its end.
#[derive(Clone, Copy)]
pub struct Curve(pub [Point; 4]);

impl Curve {
    /// A curve between two points, whose middle lies a distance `aside` from the straight line.
    pub fn bow([a, b]: [Point; 2], aside: f64) -> Self {
        // The middle of the curve is three quarters as far out as its control points are.
        let out = aside * 4.0 / 3.0 / (b.0 - a.0).hypot(b.1 - a.1).max(1.0);
        let point = |along: f64| {
            (
                a.0 + (b.0 - a.0) * along - (b.1 - a.1) * out,
                a.1 + (b.1 - a.1) * along + (b.0 - a.0) * out,
            )
        };
        Self([a, point(1.0 / 3.0), point(2.0 / 3.0), b])
    }

    /// A loop that rises from a point and comes back to it. It is three quarters of `size` high.
    pub fn self_loop((x, y): Point, size: f64) -> Self {
        Self([(x, y), (x - 0.75 * size, y - size), (x + 0.75 * size, y - size), (x, y)])
    }

    /// The point that is a share `t` of the way along.
    pub fn at(self, t: f64) -> Point {
        let weights =
            [(1.0 - t).powi(3), 3.0 * t * (1.0 - t).powi(2), 3.0 * t * t * (1.0 - t), t.powi(3)];
        let weighted = self.0.into_iter().zip(weights);
        weighted.fold((0.0, 0.0), |sum, (point, weight)| {
            (sum.0 + weight * point.0, sum.1 + weight * point.1)
        })
    }
}

/// The point of each vertex and the curve of each edge. They may lie anywhere in the plane.
#[derive(Default)]
pub struct Plan {
    pub points: BTreeMap<i64, Point>,
    pub curves: Vec<Curve>,
}

impl Plan {
    /// The plan of a graph that does not stand on the ground. `edges` are those to be drawn.
    pub fn free(graph: &Graph, edges: &[Edge]) -> Self {
        let points = free_points(graph, 0.0);
        let curve = |(&(u, v, _), (index, count)): (&Edge, (usize, usize))| {
            if u == v {
                return Curve::self_loop(points[&u], VERTEX_RADIUS * (3.4 + 1.4 * index as f64));
            }
            let aside = offset_in_bundle(index, count) * VERTEX_RADIUS * 1.3;
            Curve::bow([points[&u], points[&v]], if u < v { aside } else { -aside })
        };
        let curves = edges.iter().zip(bundles(edges)).map(curve).collect();
        Self { points, curves }
    }

    /// Moves the plan so that it starts a `margin` from the origin, and returns its size with that
    /// margin all round.
    pub fn settle(&mut self, margin: f64) -> Point {
        let on_curves =
            self.curves.iter().flat_map(|curve| [0.0, 0.25, 0.5, 0.75, 1.0].map(|t| curve.at(t)));
        let Some((corner, size)) = bounds(self.points.values().copied().chain(on_curves)) else {
            return (0.0, 0.0);
        };
        for point in
            self.points.values_mut().chain(self.curves.iter_mut().flat_map(|curve| &mut curve.0))
        {
            *point = (point.0 - corner.0 + margin, point.1 - corner.1 + margin);
        }
        (size.0 + 2.0 * margin, size.1 + 2.0 * margin)
    }
}

/// The top left corner and the size of the box round some points.
fn bounds(points: impl Iterator<Item = Point>) -> Option<(Point, Point)> {
    let (least, most) =
        points.map(|point| (point, point)).reduce(|(least, most), (point, _)| {
            (
                (least.0.min(point.0), least.1.min(point.1)),
                (most.0.max(point.0), most.1.max(point.1)),
            )
        })?;
    Some((least, (most.0 - least.0, most.1 - least.1)))
}

/// The point of each vertex, to the right of `left`. The components go in rows, which make a rough
/// square. A graph without edges goes round a circle, so that any edge can be added to it.
pub fn free_points(graph: &Graph, left: f64) -> BTreeMap<i64, Point> {
    const GAP: f64 = 0.8;
    let is_scattered = graph.edges().len() == 0 && graph.order() > 2;
    let components = if is_scattered { vec![graph.clone()] } else { graph.components() };
    let widest_row = 1.5 * (graph.order() as f64).sqrt();
    let mut points = BTreeMap::new();
    let mut x = 0.0;
    let mut y = 0.0;
    let mut row_height = 0.0f64;
    for component in &components {
        // When the budget for writing has run out, the picture is thrown away.
        let layout =
            if meter::spend(1) { lay_out(component) } else { vec![(0.0, 0.0); component.order()] };
        let Some((corner, size)) = bounds(layout.iter().copied()) else { continue };
        if x > 0.0 && x + size.0 > widest_row {
            x = 0.0;
            y += row_height + GAP;
            row_height = 0.0;
        }
        let on_page = |point: Point| {
            (left + (point.0 - corner.0 + x) * EDGE_LENGTH, (point.1 - corner.1 + y) * EDGE_LENGTH)
        };
        points.extend(
            component.vertices().iter().map(|own| own.0).zip(layout.into_iter().map(on_page)),
        );
        x += size.0 + GAP;
        row_height = row_height.max(size.1);
    }
    points
}

/// For each edge, its index among those with the same two ends, and their number.
pub fn bundles(edges: &[Edge]) -> Vec<(usize, usize)> {
    let ends = |&(u, v, _): &Edge| (u.min(v), u.max(v));
    let mut counts = BTreeMap::<_, usize>::new();
    let index = |edge: &Edge| {
        let count = counts.entry(ends(edge)).or_default();
        *count += 1;
        *count - 1
    };
    let indices: Vec<usize> = edges.iter().map(index).collect();
    indices.into_iter().zip(edges.iter().map(|edge| counts[&ends(edge)])).collect()
}

/// How many steps to one side an edge lies, among `count` parallel edges that are spread evenly.
pub fn offset_in_bundle(index: usize, count: usize) -> f64 {
    index as f64 - (count - 1) as f64 / 2.0
}
