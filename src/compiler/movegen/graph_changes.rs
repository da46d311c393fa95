//! Finds what a game's rules may do to a graph. That decides which bit masks a key needs in order
//! to hold the graph.
//!
//! This is a scan for the built-ins that the rules mention. If it misses a change, the compiled
//! move generator bails out when it meets that change, and slower code takes over.

use crate::board::{EDGE, EMPTY};
use crate::compiler::facts::{EdgeFilter, Facts, Split};
use crate::compiler::stage::{EdgeChanges, MOST_BITS};
use crate::language::eval::Program;
use crate::language::ir::{Builtin, Clause, Expr, Kind, Lowered, LoweredMove, Op, Pattern};
use crate::language::value::{Type, Value};

/// The ways in which play may change a graph, besides the symbols on its vertices.
#[derive(Clone, Debug, Default)]
#[expect(clippy::struct_excessive_bools, reason = "the changes are independent")]
pub struct GraphChanges {
    /// Whether a key needs a mask of the vertices that are left.
    pub loses_vertices: bool,
    /// Whether a key needs a mask of edges, as an edge may change while both of its ends stay.
    pub changes_edges: bool,
    /// Whether a move may add or remove a vertex or an edge. If so, play from different graphs may
    /// reach isomorphic ones.
    pub reshapes: bool,
    pub edges: EdgeChanges,
    /// Whether the graph in each key is given its canonical labelling. Only a sweep sets this.
    pub is_labelled: bool,
}

impl GraphChanges {
    /// Whether keys are to hold every graph up to some order, and not only those that follow from
    /// one.
    pub fn is_for_sweep(&self) -> bool {
        self.edges.least_order > 0
    }

    /// Notes a collection of edges from which a move builds a graph. `clauses` bind its names.
    fn add_source_of_edges(&mut self, edges: &Expr, clauses: &[Clause]) {
        use Builtin::{Edges, List, Set, Sort};
        let value_of_name = clauses.iter().find_map(|clause| match clause {
            Clause::Let(Pattern::Name(name), value) if edges.is_local(*name) => Some(value),
            _ => None,
        });
        match edges.as_applied() {
            _ if let Some(value) = value_of_name => self.add_source_of_edges(value, &[]),
            _ if EdgeFilter::of(edges).is_some() => {}
            Some((Op::Builtin(Edges), _)) => {}
            Some((Op::Subtract | Op::Widen | Op::Builtin(List | Set | Sort), [kept, ..])) => {
                self.add_source_of_edges(kept, clauses);
            }
            Some((Op::Add, parts)) => {
                parts.iter().for_each(|part| self.add_source_of_edges(part, clauses));
            }
            _ => {
                self.edges.joins = true;
                // A list that is written out adds a few edges. Anything else may move old ones.
                self.edges.moves |= !matches!(edges.kind, Kind::Apply(Op::List, _));
                self.add_symbols_in(if let Kind::Each(_, edge) = &edges.kind {
                    edge
                } else {
                    edges
                });
            }
        }
    }

    /// Notes that any symbol which is written in an expression may be put on an edge.
    fn add_symbols_in(&mut self, expr: &Expr) {
        expr.walk(&mut |part| {
            if let Some(value) = part.as_constant() {
                value.gather_symbols(&mut self.edges.symbols);
            }
        });
        // It is an error to put this symbol, so the code must bail out for lack of such an edge.
        self.edges.symbols.remove(&EDGE);
    }

    /// Notes the graphs that a move line builds for its result. One that only a condition reads
    /// needs no room in a key.
    fn add_rebuilding(&mut self, program: &Program, line: &LoweredMove) {
        let bindings = line.clauses.iter().map(Clause::expr);
        let graphs = bindings.filter(|expr| expr.ty.holds(&Type::is_graph));
        program.walk_through_calls(graphs.chain([&line.result]), &mut |expr| {
            let Some((Op::Builtin(Builtin::Graph), [edges, vertices @ ..])) = expr.as_applied()
            else {
                return;
            };
            if let Some(&Value::Int(order)) = vertices.first().and_then(Expr::as_constant) {
                let order = order.clamp(0, MOST_BITS as i64) as usize;
                self.edges.least_order = self.edges.least_order.max(order);
            }
            self.loses_vertices = true;
            self.changes_edges = true;
            self.reshapes = true;
            self.edges.rebuilds = true;
            if edges.ty.member().is_some_and(|edge| edge.is_cell()) {
                self.edges.symbols.insert(EMPTY);
            }
            self.add_source_of_edges(edges, &line.clauses);
        });
    }
}

/// The changes that are made by a game's moves, by its splits and symmetries, and by the functions
/// that those call.
pub fn graph_changes(program: &Program, rules: &Lowered, facts: &Facts) -> GraphChanges {
    use Builtin::{Components, Cut, Join, Only, Put, Reach, Without};
    let mut changes = GraphChanges::default();
    let mut written: Vec<_> = facts.written_symmetries().collect();
    for split in facts.each_split() {
        match split {
            Split::Components { .. } | Split::Branches { .. } => changes.loses_vertices = true,
            Split::Written(hint) => written.push(hint),
            _ => {}
        }
    }
    let lines = || rules.sides.iter().flat_map(|side| &side.moves);
    lines().for_each(|line| changes.add_rebuilding(program, line));
    let moves = lines().flat_map(LoweredMove::exprs);
    let exprs = moves.chain(written.into_iter().flat_map(|hint| hint.exprs()));
    program.walk_through_calls(exprs, &mut |expr| {
        let Kind::Apply(Op::Builtin(builtin), operands) = &expr.kind else { return };
        if !operands.first().is_some_and(|first| first.ty.is_graph()) {
            return;
        }
        changes.reshapes |= matches!(builtin, Without | Only | Reach | Cut | Join);
        match (builtin, &operands[1..]) {
            (Without | Only | Reach | Components, _) => {
                changes.loses_vertices = true;
            }
            (Cut, _) => changes.changes_edges = true,
            (Join, _) => {
                changes.changes_edges = true;
                changes.edges.joins = true;
            }
            (Put, [edge, symbol]) if matches!(edge.ty, Type::Tuple(_)) => {
                changes.changes_edges = true;
                changes.add_symbols_in(symbol);
            }
            _ => {}
        }
    });
    changes
}
