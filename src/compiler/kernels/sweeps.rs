//! Notices a *sweep*: a run of cheap questions about one game on different small graphs, as in
//! `for g in graphs(8)`.
//!
//! A packing is usually made for one graph, whose edges are then constants of the compiled rules.
//! That never pays in a sweep, as each case is over before its rules could be compiled. So a sweep
//! gets one packing for all the graphs up to some order. Its skeleton is the complete graph, and
//! each key has a mask of the edges that are present.

use crate::board::{EMPTY, Graph};
use crate::compiler::movegen::GraphChanges;
use crate::language::value::Value;
use std::collections::VecDeque;

/// This many cheap cases in a row make a sweep.
const CASES_IN_A_SWEEP: usize = 8;

/// A case is cheap if it takes at most this many ticks, which is a few times the cost of unrolling
/// and compiling its own rules.
const MOST_TICKS_OF_A_CHEAP_CASE: u64 = 2_000_000;

/// The most edges in the complete graph of a sweep. It has up to 20 vertices, or 14 if it is
/// directed.
const MOST_EDGES: usize = 192;

/// A *growing family* of graphs, such as the paths, gains at most this many vertices in each case.
const MOST_GROWTH: usize = 2;

/// The one graph among some fields, if there is exactly one.
pub fn only_graph<'v>(fields: impl IntoIterator<Item = &'v Value>) -> Option<&'v Graph> {
    let mut graphs = fields.into_iter().filter(|field| matches!(field, Value::Graph(_)));
    graphs.next().filter(|_| graphs.next().is_none()).map(Value::graph)
}

/// The order of the least complete graph on `0..n` that has a graph's vertices, if it is small
/// enough for a sweep.
pub fn order_in_sweep(graph: &Graph) -> Option<usize> {
    let Some((first, last)) = graph.vertices().first().zip(graph.vertices().last()) else {
        return Some(0);
    };
    let order = usize::from(u8::try_from(last.0).ok()?) + 1;
    let arcs = order * (order - 1);
    let edges = if graph.is_directed() { arcs } else { arcs / 2 };
    (first.0 >= 0 && edges <= MOST_EDGES).then_some(order)
}

/// What a key needs in order to hold any graph like `sample` up to some order, in a game that makes
/// these `changes`. `may_relabel` says whether the graph may be replaced by an isomorphic one,
/// while the other fields stay as they are.
///
/// If moves reshape the graph, the boxed solvers share their work among the cases by canonical
/// labelling, which may save an exponential factor. So the keys must be labelled too. The result is
/// `None` if they cannot be.
pub fn changes_in_sweep(
    changes: &GraphChanges,
    sample: &Graph,
    order: usize,
    may_relabel: bool,
) -> Option<GraphChanges> {
    let mut wider = GraphChanges { loses_vertices: true, changes_edges: true, ..changes.clone() };
    wider.is_labelled = changes.reshapes && may_relabel;
    wider.edges.joins = true;
    wider.edges.least_order = order;
    wider.edges.symbols.extend(sample.edges().map(|edge| edge.2));
    let has_plain_edges = wider.edges.symbols.iter().all(|&symbol| symbol == EMPTY);
    (has_plain_edges || !wider.is_labelled).then_some(wider)
}

/// The latest cases of one family that no packing had room for.
#[derive(Default)]
pub struct RecentCases {
    /// The order of each, if they have all been cheap.
    orders: VecDeque<usize>,
    /// The budget's count of ticks when the last one began.
    began: u64,
    /// The order of the last sweep.
    swept: Option<usize>,
    /// The number of vertices in the last case, and how many cheap cases in a row have led up to it
    /// by small steps.
    last_vertices: usize,
    steps_of_growth: usize,
}

impl RecentCases {
    /// Notes a case that needs a packing, when `ticks` have been spent. If it is part of a sweep,
    /// returns the order of the graphs that the packing should hold.
    pub fn note(&mut self, graph: &Graph, ticks: u64) -> Option<usize> {
        let since_last = ticks.saturating_sub(std::mem::replace(&mut self.began, ticks));
        let before = std::mem::replace(&mut self.last_vertices, graph.order());
        self.steps_of_growth = match graph.order().checked_sub(before) {
            _ if since_last > MOST_TICKS_OF_A_CHEAP_CASE => 0,
            Some(0) => self.steps_of_growth,
            Some(1..=MOST_GROWTH) => self.steps_of_growth + 1,
            _ => 0,
        };
        let order = order_in_sweep(graph);
        if since_last > MOST_TICKS_OF_A_CHEAP_CASE || order.is_none() {
            self.orders.clear();
        }
        let order = order?;
        // Graphs that keep growing, such as `path(n)`, would outgrow each packing at once.
        let largest = self.orders.iter().copied().max().filter(|&largest| order <= largest);
        self.orders.push_back(order);
        self.swept = largest.filter(|_| self.orders.len() > CASES_IN_A_SWEEP);
        self.orders.drain(..self.orders.len().saturating_sub(CASES_IN_A_SWEEP));
        self.swept
    }

    /// Whether the last case belongs to a growing family whose cases have been cheap.
    pub fn are_growing(&self) -> bool {
        self.steps_of_growth >= CASES_IN_A_SWEEP
    }

    /// Whether a graph may belong to the last sweep.
    pub fn include(&self, graph: &Graph) -> bool {
        order_in_sweep(graph).zip(self.swept).is_some_and(|(order, swept)| order <= swept)
    }
}
