//! Patterns in the rules that more than one prover recognises, such as `0..len(xs) - 1` for the
//! indices of a list.

use crate::board::Grid;
use crate::language::ir::{Builtin, Clause, Expr, Kind, Lowered, LoweredSide, Op, Pattern};
use crate::language::value::{Type, Value};

/// Whether an expression is this constant int.
pub fn is_int(expr: &Expr, int: i64) -> bool {
    expr.as_constant() == Some(&Value::Int(int))
}

/// The `i` of `i + 1` if `op` is addition, or of `i - 1` if `op` is subtraction.
pub fn one_step_from(expr: &Expr, op: Op) -> Option<&Expr> {
    match expr.as_applied()? {
        (found, [base, step]) if found == op && is_int(step, 1) => Some(base),
        _ => None,
    }
}

/// The `xs` of `len(xs) - 1`.
pub fn last_index_of(expr: &Expr) -> Option<&Expr> {
    match one_step_from(expr, Op::Subtract)?.as_applied()? {
        (Op::Builtin(Builtin::Len), [list]) => Some(list),
        _ => None,
    }
}

/// The `xs` of `indices(xs)` or of `0..len(xs) - 1`.
pub fn indices_of(expr: &Expr) -> Option<&Expr> {
    match expr.as_applied()? {
        (Op::Builtin(Builtin::Indices), [list]) => Some(list),
        (Op::Range, [first, last]) if is_int(first, 0) => last_index_of(last),
        _ => None,
    }
}

/// The operands of a chain of one operation on one type, such as `a + b + c`. Any other expression
/// is a chain of one operand.
pub fn chain(expr: &Expr, op: Op) -> Vec<&Expr> {
    match expr.as_applied() {
        Some((found, operands))
            if found == op && operands.iter().all(|operand| operand.ty == expr.ty) =>
        {
            operands.iter().flat_map(|operand| chain(operand, op)).collect()
        }
        _ => vec![expr],
    }
}

/// The left side of a picture move, such as `"x."` in `move "x." -> ".x"`, given the clauses of its
/// lowered line. The first clause of such a line loops over the spots where that picture matches
/// the board.
pub fn replaced_picture<'a>(clauses: impl IntoIterator<Item = &'a Clause>) -> Option<&'a Grid> {
    match clauses.into_iter().next()?.expr().as_applied()? {
        (Op::Placements, [_, picture]) => picture.as_constant().map(Value::grid),
        _ => None,
    }
}

/// Whether values of a type can have symbols in them, which a renaming would change.
pub fn holds_symbols(ty: &Type) -> bool {
    ty.holds(&|inner| inner.is_board() || matches!(inner, Type::Symbol | Type::Text))
}

/// The sides that a proof must cover: Left's, and Right's unless the game is impartial.
pub fn distinct_sides(rules: &Lowered) -> &[LoweredSide] {
    if rules.traits.impartial { &rules.sides[..1] } else { &rules.sides }
}

/// A list with one member replaced by others: `xs[..i - 1] + inserted + xs[i + 1..]`.
pub struct Splice<'a> {
    pub list: &'a Expr,
    pub index: &'a Expr,
    pub inserted: Vec<&'a Expr>,
}

impl<'a> Splice<'a> {
    /// Reads an expression as a splice, if it is one.
    pub fn of(expr: &'a Expr) -> Option<Self> {
        let [before, inserted @ .., after] = &chain(expr, Op::Add)[..] else { return None };
        let (Op::Slice, [list, start, end]) = before.as_applied()? else { return None };
        let (Op::Slice, [again, resumed, rest @ ..]) = after.as_applied()? else { return None };
        let index = one_step_from(end, Op::Subtract)?;
        let runs_to_the_end =
            rest.iter().all(|last| last_index_of(last).is_some_and(|of| of.is_like(list)));
        let fits = is_int(start, 0)
            && list.is_like(again)
            && index.is_like(one_step_from(resumed, Op::Add)?)
            && runs_to_the_end;
        fits.then(|| Self { list, index, inserted: inserted.to_vec() })
    }
}

/// A comprehension that keeps some of a graph's edges where they are, as in
/// `[(a, b) for (a, b, _) in g.edges if ...]`. It may drop their symbols.
pub struct EdgeFilter<'e> {
    pub graph: &'e Expr,
    /// The loop over the edges, which is the first clause, and then only `if` and `let` clauses.
    pub clauses: &'e [Clause],
}

impl<'e> EdgeFilter<'e> {
    pub fn of(edges: &'e Expr) -> Option<Self> {
        let Kind::Each(clauses, member) = &edges.kind else { return None };
        let [Clause::For(pattern, source), rest @ ..] = &clauses[..] else { return None };
        let (Op::Builtin(Builtin::Edges), [graph]) = source.as_applied()? else { return None };
        let is_part = |at: usize, part: &Expr| match (pattern, part.as_applied()) {
            (Pattern::Tuple(names), _) => {
                matches!(names[at], Pattern::Name(name) if part.is_local(name))
            }
            (Pattern::Name(edge), Some((Op::Part(index), [whole]))) => {
                index == at && whole.is_local(*edge)
            }
            (Pattern::Name(_), _) => false,
        };
        let is_the_edge = match (pattern, member.as_applied()) {
            (_, Some((Op::Tuple, parts))) => {
                parts.iter().enumerate().all(|(at, part)| at < 3 && is_part(at, part))
            }
            (Pattern::Name(edge), _) => member.is_local(*edge),
            _ => false,
        };
        let has_one_loop = !rest.iter().any(|clause| matches!(clause, Clause::For(..)));
        (is_the_edge && has_one_loop).then_some(Self { graph, clauses })
    }
}
