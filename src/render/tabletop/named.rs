//! What the `for` variables of a move name, in the order in which they are written.
//!
//! The type of a variable says much, but an int may be a vertex, an index, half of a cell or a mere
//! amount. That is read from the collection that it ranges over, and from how the move uses it.

use crate::board::Cell;
use crate::compiler::kernels::{Bindings, Literal};
use crate::language::ir::{Builtin, Clause, Expr, Local, MoveLine, Op, Pattern};
use crate::language::value::{Type, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Named {
    /// Two ints. They are a cell of a board, or the ends of an edge of a graph.
    Pair(Cell),
    /// The ends and the symbol of an edge, and how many edges just like it come before it.
    Edge(Cell, char, usize),
    Vertex(i64),
    /// A direction on a board.
    Step(Cell),
    /// An index into a list or a text.
    Index(i64),
    /// An int of which no more is known.
    Int(i64),
    /// The members of a set or a list.
    Group(Vec<Named>),
}

impl Named {
    /// What a move names. A picture move on a grid names nothing, as its one variable is only the
    /// corner of its picture.
    pub fn by(position: &Literal, bindings: &Bindings) -> Vec<Self> {
        let line = &position.lines().moves[bindings.line];
        if line.picture.is_some() {
            return Vec::new();
        }
        let bound = line.variables.iter().map(|variable| variable.local).zip(&bindings.values);
        let bound: Vec<_> = bound.collect();
        let mut named = Vec::new();
        let mut rest = &bound[..];
        while let [(local, value), after @ ..] = rest {
            rest = after;
            let Some(source) = source_of(line, *local) else { continue };
            match (value, after) {
                (Value::Int(first), [(next, Value::Int(second)), later @ ..])
                    if is_pair(position, line, [*local, *next]) =>
                {
                    let ends = (*first, *second);
                    rest = later;
                    named.push(match later.first() {
                        Some((third, Value::Symbol(symbol)))
                            if share_a_pattern(line, [*local, *third]) =>
                        {
                            Self::Edge(ends, *symbol, bindings.repeats)
                        }
                        _ => Self::Pair(ends),
                    });
                }
                (Value::Int(n), _) if gives_vertices(source) => named.push(Self::Vertex(*n)),
                (Value::Int(n), _) if is_index(line, *local, source) => named.push(Self::Index(*n)),
                (Value::Cell(step), _) if line.directions.contains(local) => {
                    named.push(Self::Step(*step));
                }
                // Any other cell from a constant list is a pair of amounts.
                (Value::Cell(_), _) if source.free_locals().is_empty() => {}
                _ => named.extend(Self::in_value(value, gives_vertices(source), bindings.repeats)),
            }
        }
        named
    }

    /// The members of a group, or else this alone.
    pub fn members(&self) -> &[Self] {
        match self {
            Self::Group(members) => members,
            _ => std::slice::from_ref(self),
        }
    }

    fn in_value(value: &Value, is_of_graph: bool, repeats: usize) -> Vec<Self> {
        let in_each = |members: &[Value]| -> Vec<Self> {
            members.iter().flat_map(|member| Self::in_value(member, is_of_graph, 0)).collect()
        };
        match value {
            Value::Int(n) if is_of_graph => vec![Self::Vertex(*n)],
            Value::Int(n) => vec![Self::Int(*n)],
            Value::Cell(cell) => vec![Self::Pair(*cell)],
            Value::Tuple(parts)
                if let [Value::Int(u), Value::Int(v), Value::Symbol(symbol)] = parts[..] =>
            {
                vec![Self::Edge((u, v), symbol, repeats)]
            }
            Value::Tuple(parts) => in_each(parts),
            Value::List(members) | Value::Set(members) => vec![Self::Group(in_each(members))],
            _ => Vec::new(),
        }
    }
}

/// Whether a move sorts something in making its result, so that heaps may change places.
pub fn sorts(position: &Literal, bindings: &Bindings) -> bool {
    let line = &position.lines().moves[bindings.line];
    let lets = line.clauses.iter().filter(|clause| matches!(clause, Clause::Let(..)));
    let mut is_found = false;
    position.program.walk_through_calls(
        lets.map(Clause::expr).chain([&line.result]),
        &mut |expr| {
            is_found |= matches!(expr.as_applied(), Some((Op::Builtin(Builtin::Sort), _)));
        },
    );
    is_found
}

/// The collection that a variable ranges over.
fn source_of(line: &MoveLine, local: Local) -> Option<&Expr> {
    line.clauses.iter().find_map(|clause| match clause {
        Clause::For(pattern, source) if pattern.locals().contains(&local) => Some(source),
        _ => None,
    })
}

/// Whether some expression of a line, at any depth, passes a test.
fn mentions(line: &MoveLine, test: impl Fn(Op, &[Expr]) -> bool) -> bool {
    let mut is_found = false;
    for root in line.exprs() {
        root.walk(&mut |expr| {
            is_found |= expr.as_applied().is_some_and(|(op, operands)| test(op, operands));
        });
    }
    is_found
}

/// Whether one `for` takes both variables from a collection that depends on the position.
fn share_a_pattern(line: &MoveLine, locals: [Local; 2]) -> bool {
    line.clauses.iter().any(|clause| {
        let Clause::For(pattern @ Pattern::Tuple(_), source) = clause else { return false };
        locals.iter().all(|local| pattern.locals().contains(local))
            && !source.free_locals().is_empty()
    })
}

/// Whether two ints belong together, as in `for (row, col) in ...`, or as `(row, col)` does
/// anywhere in a move on a grid.
fn is_pair(position: &Literal, line: &MoveLine, [first, second]: [Local; 2]) -> bool {
    let makes_the_cell = |op: Op, operands: &[Expr]| {
        op == Op::Tuple && matches!(operands, [a, b] if a.is_local(first) && b.is_local(second))
    };
    share_a_pattern(line, [first, second])
        || position.board().is_some() && mentions(line, makes_the_cell)
}

/// Whether a collection is taken from a graph, and is not a range such as `1..g.degree(v)`.
fn gives_vertices(source: &Expr) -> bool {
    let mut has_graph = false;
    source.walk(&mut |expr| has_graph |= expr.ty.is_graph());
    has_graph && !matches!(source.as_applied(), Some((Op::Range, _)))
}

/// Whether an int ranges over the indices of something, or is used as an index into something that
/// is not constant.
fn is_index(line: &MoveLine, local: Local, source: &Expr) -> bool {
    let indexes = |op: Op, operands: &[Expr]| match (op, operands) {
        (Op::Index, [whole, index]) => {
            matches!(whole.ty, Type::List(_) | Type::Text)
                && whole.as_constant().is_none()
                && index.is_local(local)
        }
        _ => false,
    };
    matches!(source.as_applied(), Some((Op::Builtin(Builtin::Indices) | Op::Occurrences, _)))
        || mentions(line, indexes)
}
