//! The locality of a move that builds its graph afresh from some of the old edges, as in
//! `graph([(a, b) for (a, b, _) in g.edges if ...])`.
//!
//! The filter must keep every edge of the other components. Even so, the move is not quite local.
//! It erases the symbols on all the vertices, and perhaps on all the edges. Unless the old vertices
//! are listed, it also drops every isolated vertex. So two more premises are needed:
//!
//! - The rules never read such a symbol, so erasing one changes no game tree.
//! - If vertices are dropped, an isolated vertex is *inert*: it has no move, and no score or
//!   `require` can count it. So dropping one changes no game tree.
//!
//! The rules then have the same game trees as the local rules that rebuild only the move's own
//! component.

use super::prover::LocalityProver;
use super::types::{Changes, Locality};
use crate::board::Graph;
use crate::compiler::facts::equivariance::prove_relabelling;
use crate::compiler::facts::idioms::EdgeFilter;
use crate::compiler::facts::warrant::{Attempt, Obstacle};
use crate::language::eval::{Setting, evaluate_with};
use crate::language::ir::{Builtin, Clause, Expr, Kind, LoweredMove, Op};
use crate::language::value::{Type, Value};

const ERASES_SYMBOLS: &str = "erases the symbols in every part, and the rules may read those";
const DROPS_VERTICES: &str = "drops the isolated vertices of every part, and those may matter";

/// The allowance, in ticks, for listing the moves of a single vertex.
const MOST_TICKS_FOR_A_VERTEX: u64 = 10_000;

/// The built-ins that may take a graph without reading the symbols on its vertices.
const STRUCTURAL_BUILTINS: &[Builtin] = &[
    Builtin::Vertices,
    Builtin::Edges,
    Builtin::Components,
    Builtin::Len,
    Builtin::Degree,
    Builtin::Distance,
    Builtin::Neighbours,
    Builtin::Successors,
    Builtin::Predecessors,
    Builtin::Without,
    Builtin::Only,
    Builtin::Reach,
    Builtin::Cut,
    Builtin::Join,
];

/// An expression that rebuilds the graph, which the proof has taken to be local.
#[derive(Clone, Copy)]
pub struct Rebuilding<'a> {
    expr: &'a Expr,
    erases_edge_symbols: bool,
    drops_vertices: bool,
}

impl<'a> LocalityProver<'a> {
    /// The type of `graph(edges)` or `graph(edges, g.vertices)`, if the edges are a filter of those
    /// of the field `g` that drops only edges of the part.
    pub fn rebuilt_graph(&mut self, expr: &'a Expr) -> Option<Locality> {
        let (Op::Builtin(Builtin::Graph), [edges, stated @ ..]) = expr.as_applied()? else {
            return None;
        };
        let EdgeFilter { graph, clauses } = EdgeFilter::of(edges)?;
        let lists_old_vertices = |stated: &Expr| match stated.as_applied() {
            Some((Op::Builtin(Builtin::Vertices), [old])) => old.is_like(graph),
            _ => false,
        };
        if !self.is_anchored
            || expr.ty != graph.ty
            || !stated.iter().all(lists_old_vertices)
            || !matches!(self.infer(graph), Ok(Locality::Field(_)))
        {
            return None;
        }
        let mut drops_only_own_edges = |prover: &mut Self| {
            let &(edge, _) = prover.doubtful.last().expect("the edge may be of another part");
            for clause in &clauses[1..] {
                match clause {
                    Clause::Let(pattern, value) => prover.bind_let(pattern, value)?,
                    // An edge for which the condition fails must be in the part.
                    _ if prover.infer_same(clause.expr())?.shows(false).contains(&edge) => {}
                    _ => return Err(prover.obstacle(clause.expr())),
                }
            }
            Ok(())
        };
        self.cases(&clauses[..1], &mut drops_only_own_edges).ok()?;
        self.makes_parts = true;
        self.rebuildings.push(Rebuilding {
            expr,
            erases_edge_symbols: edges.ty.member()?.is_cell(),
            drops_vertices: stated.is_empty(),
        });
        Some(Locality::Field(Changes { is_reshaped: true, is_changed: true }))
    }
}

/// Proves the premises that these rebuildings need.
pub fn prove_harmless(setting: Setting<'_>, rebuildings: &[Rebuilding<'_>]) -> Attempt<()> {
    if let Some(first) = rebuildings.first()
        && (may_read_vertex_symbols(setting)
            || rebuildings.iter().any(|own| own.erases_edge_symbols)
                && may_read_edge_symbols(setting))
    {
        return Ok(Err(Obstacle::at(&first.expr.span, ERASES_SYMBOLS)));
    }
    if let Some(dropping) = rebuildings.iter().find(|rebuilding| rebuilding.drops_vertices)
        && !isolated_vertices_are_inert(setting)?.is_ok_and(|are_inert| are_inert)
    {
        return Ok(Err(Obstacle::at(&dropping.expr.span, DROPS_VERTICES)));
    }
    Ok(Ok(()))
}

/// Whether the rules may depend on the symbols on a graph's vertices. They cannot if graphs go only
/// to operations on their structure.
fn may_read_vertex_symbols(Setting { program, rules, .. }: Setting<'_>) -> bool {
    let is_structural = |op: Op| match op {
        Op::Position(game) => game == rules.game,
        Op::If | Op::Call(_) => true,
        Op::Builtin(builtin) => STRUCTURAL_BUILTINS.contains(&builtin),
        _ => false,
    };
    let mut may_read = false;
    program.walk_through_calls(rules.exprs_of_play().chain(&rules.requirements), &mut |expr| {
        may_read |= expr.as_applied().is_some_and(|(op, operands)| {
            !is_structural(op) && operands.iter().any(|operand| operand.ty.holds(&Type::is_graph))
        });
    });
    may_read
}

/// Whether rules that use only the structure of a graph may depend on the symbols on its edges.
/// They cannot if nothing holds a symbol, except for lists of edges that are only counted, or taken
/// apart by a loop.
fn may_read_edge_symbols(Setting { program, rules, .. }: Setting<'_>) -> bool {
    let holds_symbols = |expr: &Expr| expr.ty.holds(&|ty| matches!(ty, Type::Symbol | Type::Text));
    let mut may_read = false;
    program.walk_through_calls(rules.exprs_of_play().chain(&rules.requirements), &mut |expr| {
        may_read |= match expr.as_applied() {
            Some((Op::Builtin(Builtin::Edges | Builtin::Len), _)) => false,
            Some((_, operands)) => holds_symbols(expr) || operands.iter().any(holds_symbols),
            None => holds_symbols(expr),
        };
    });
    may_read
}

/// Whether a component of one vertex adds nothing to a game. One vertex is tried, which stands for
/// all of them if the numbers of the vertices do not matter.
fn isolated_vertices_are_inert(setting: Setting<'_>) -> Attempt<bool> {
    let Setting { program, rules, budget } = setting;
    if !rules.requirements.is_empty() || rules.sides.iter().any(|side| side.score.is_some()) {
        return Ok(Ok(false));
    }
    if let Err(obstacle) = prove_relabelling(setting, vec![true])? {
        return Ok(Err(obstacle));
    }
    let field = &rules.varying[0];
    let vertex = Graph::of_kind(field.ty == Type::Digraph, 0..1, &[])?;
    let has_no_move = |line: &LoweredMove| {
        let span = &line.result.span;
        let kind = Kind::Each(line.clauses.clone(), Expr::constant(true, Type::Bool, span).into());
        let cases = Expr { kind, ty: Type::list(Type::Bool), span: span.clone() };
        let locals = [(field.local, field.ty.clone())];
        let list =
            || evaluate_with(program, &cases, &locals, [Value::from(vertex.clone())], budget);
        let listed = budget.within(MOST_TICKS_FOR_A_VERTEX, list);
        matches!(listed, Ok(Some(cases)) if cases.items().is_empty())
    };
    Ok(Ok(rules.sides.iter().flat_map(|side| &side.moves).all(has_no_move)))
}
