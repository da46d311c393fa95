//! A proof that play must end, by a ranking function: every move uses up some of a board or of a
//! set.
//!
//! The *rank* of a grid is its number of empty cells. The rank of a graph is the number of its
//! vertices, plus its edges, plus its unmarked vertices. The rank of a set is its number of
//! members.
//!
//! **Theorem.** Suppose that, for one varying field, each summand of each option is a nimber or has
//! a smaller rank in that field than the position has. Then no line of play is endless. A move may
//! leave several summands, but the multiset of their ranks still falls in the multiset order, which
//! is well founded (Dershowitz and Manna, "Proving termination with multiset orderings", 1979).
//!
//! The proof is syntactic. It follows the field's new value back to the old one through operations
//! that cannot raise the rank, and looks for one operation that must lower it.

use super::idioms::replaced_picture;
use super::warrant::{Obstacle, Proof};
use crate::board::{EMPTY, Grid};
use crate::language::ir::{Builtin, Clause, Expr, Kind, Lowered, Op, Pattern, Variable, Yield};
use crate::language::syntax::ast::Comparison;
use crate::language::value::{Type, Value};

const USES_NOTHING_UP: &str = "is not known to use up some of a board or a set";

/// The first varying field whose rank every move lowers. If there is none, the obstacle is a move
/// that is not known to lower the rank of the first board or set. `None` if the game has no board
/// and no set.
pub fn used_up_field(rules: &Lowered) -> Option<Proof<usize>> {
    let has_rank = |ty: &Type| ty.is_board() || matches!(ty, Type::Set(_));
    let prove = |(index, field): (usize, &Variable)| {
        for line in rules.sides.iter().flat_map(|side| &side.moves) {
            let context = RankContext { index, field, clauses: line.clauses.iter().collect() };
            if !context.lowers_each_summand(&line.yields) {
                return Err(Obstacle::at(&line.result.span, USES_NOTHING_UP));
            }
        }
        Ok(index)
    };
    let fields = rules.varying.iter().enumerate().filter(|(_, field)| has_rank(&field.ty));
    fields
        .map(prove)
        .reduce(|first, later| if first.is_err() && later.is_ok() { later } else { first })
}

/// The field whose rank must fall, and the clauses that are in force at some expression of a move
/// line.
struct RankContext<'a> {
    /// The index of the field among the varying fields.
    index: usize,
    field: &'a Variable,
    /// A lowered line binds no local twice, so each name has at most one binder here.
    clauses: Vec<&'a Clause>,
}

fn is_empty(symbol: &Expr) -> bool {
    symbol.as_constant() == Some(&Value::Symbol(EMPTY))
}

/// Whether a condition can hold only if a collection has a member, as `len(all) > 0` does.
fn shows_a_member(condition: &Expr, all: &Expr) -> bool {
    match condition.as_applied() {
        Some((Op::And, parts)) => parts.iter().any(|part| shows_a_member(part, all)),
        Some((Op::Compare(how), [length, bound]))
            if let Some((Op::Builtin(Builtin::Len), [counted])) = length.as_applied()
                && let Some(&Value::Int(bound)) = bound.as_constant() =>
        {
            counted.is_like(all) && !how.holds(Some(0.cmp(&bound)))
        }
        _ => false,
    }
}

impl<'a> RankContext<'a> {
    /// The context inside some more clauses.
    fn with(&self, clauses: &'a [Clause]) -> Self {
        Self { clauses: self.clauses.iter().copied().chain(clauses).collect(), ..*self }
    }

    fn is_field(&self, expr: &Expr) -> bool {
        expr.is_local(self.field.local)
    }

    /// The clause that binds an expression, if the expression is a name.
    fn binder(&self, name: &Expr) -> Option<&'a Clause> {
        let binds = |clause: &&Clause| match clause {
            Clause::For(pattern, _) | Clause::Let(pattern, _) => {
                pattern.locals().into_iter().any(|local| name.is_local(local))
            }
            Clause::If(_) => false,
        };
        self.clauses.iter().copied().find(binds)
    }

    /// Whether each summand of a move's result is a nimber, or a position of this game with a lower
    /// rank.
    fn lowers_each_summand(&self, result: &'a Yield) -> bool {
        match result {
            Yield::Own(fields) => self.lowers_rank(&fields[self.index]) == Some(true),
            Yield::If(_, arms) => arms.iter().all(|arm| self.lowers_each_summand(arm)),
            Yield::Let(clauses, inner) | Yield::Each { clauses, summand: inner, .. } => {
                self.with(clauses).lowers_each_summand(inner)
            }
            Yield::Sum { summands, .. } => {
                summands.iter().all(|summand| self.lowers_each_summand(summand))
            }
            Yield::Negative { operand, .. } => self.lowers_each_summand(operand),
            Yield::Nimber { .. } => true,
            Yield::Integer { .. } | Yield::Call { .. } | Yield::Other(_) => false,
        }
    }

    /// Compares the rank of an expression with the rank of the field. `Some(true)` means that it is
    /// surely lower, `Some(false)` that it is surely no higher, and `None` that it may be higher.
    fn lowers_rank(&self, expr: &'a Expr) -> Option<bool> {
        let (op, operands) = match &expr.kind {
            _ if self.is_field(expr) => return Some(false),
            Kind::Local(_) => {
                return match self.binder(expr)? {
                    Clause::Let(Pattern::Name(_), value) => self.lowers_rank(value),
                    Clause::For(Pattern::Name(_), all)
                        if let Some((Op::Builtin(Builtin::Components), [whole])) =
                            all.as_applied() =>
                    {
                        self.lowers_rank(whole)
                    }
                    _ => None,
                };
            }
            Kind::Let(bindings, body) => return self.with(bindings).lowers_rank(body),
            Kind::Apply(Op::If, operands) => {
                return Some(self.lowers_rank(&operands[1])? & self.lowers_rank(&operands[2])?);
            }
            _ => expr.as_applied()?,
        };
        let removes_something = match (op, operands) {
            (Op::Builtin(Builtin::Only | Builtin::Reach), _) => false,
            // To cut an edge that is not there is an error. But a collection of edges may be empty.
            (Op::Builtin(Builtin::Cut), [_, edges]) => {
                matches!(edges.ty, Type::Tuple(_)) || self.is_not_empty(edges)
            }
            (Op::Stamp, [_, _, after]) => self.stamp_fills_a_cell(after.as_constant()?.grid())?,
            (Op::Builtin(Builtin::Without) | Op::Subtract, [_, gone]) => {
                self.includes_own_place(gone, false)
            }
            (Op::Builtin(Builtin::Put), [board, places, symbol])
                if symbol.as_constant().is_some() && !is_empty(symbol) =>
            {
                // An edge that is given a symbol is still an edge, so only a cell or a vertex
                // counts.
                (board.ty == Type::Grid || !matches!(places.ty, Type::Tuple(_)))
                    && self.includes_own_place(places, true)
            }
            _ => return None,
        };
        Some(self.lowers_rank(operands.first()?)? || removes_something)
    }

    /// Whether a collection surely has a member.
    fn is_not_empty(&self, all: &'a Expr) -> bool {
        let shows_it = |clause: &&Clause| match clause {
            Clause::If(condition) => shows_a_member(condition, all),
            _ => false,
        };
        match (&all.kind, self.binder(all)) {
            _ if self.clauses.iter().any(shows_it) => true,
            (Kind::Apply(Op::List, members), _) => !members.is_empty(),
            (Kind::Apply(Op::Builtin(Builtin::Set), inner), _) => self.is_not_empty(&inner[0]),
            (Kind::Each(clauses, _), _) if let [Clause::For(_, source)] = &clauses[..] => {
                self.is_not_empty(source)
            }
            (_, Some(Clause::Let(Pattern::Name(_), value))) => self.is_not_empty(value),
            _ => false,
        }
    }

    /// Whether a picture move, which stamps the picture `after` on the board, surely fills an empty
    /// cell. `None` if it may empty a cell.
    fn stamp_fills_a_cell(&self, after: &Grid) -> Option<bool> {
        let before = replaced_picture(self.clauses.iter().copied())?;
        let mut changed =
            after.named_cells().into_iter().filter(|&(cell, symbol)| before.get(cell) != symbol);
        changed.try_fold(false, |fills, (cell, symbol)| {
            (symbol != EMPTY).then_some(fills || before.get(cell) == EMPTY)
        })
    }

    /// Whether `places`, which is one place or a collection of them, surely includes a place that
    /// the field has. If `unmarked` is set, that place must also be empty.
    fn includes_own_place(&self, places: &'a Expr, unmarked: bool) -> bool {
        let shows_it = |clause: &&Clause| match clause {
            Clause::If(condition) => self.shows_unmarked(condition, places),
            // A loop over the neighbours of a vertex shows that the vertex is there, since it would
            // otherwise be an error.
            Clause::For(_, source)
                if let Some((
                    Op::Builtin(Builtin::Neighbours | Builtin::Successors | Builtin::Predecessors),
                    [graph, vertex],
                )) = source.as_applied() =>
            {
                !unmarked && self.is_field(graph) && vertex.is_like(places)
            }
            _ => false,
        };
        // In a set of sets, `a + b` may be a single place and not a collection of places. That `a`
        // is a member does not then show that `a + b` is one.
        let is_one_member = self.field.ty.member().is_some_and(|member| member == places.ty);
        let any_includes_one = |all: &'a [Expr]| {
            !is_one_member && all.iter().any(|some| self.includes_own_place(some, unmarked))
        };
        match (&places.kind, self.binder(places)) {
            _ if self.clauses.iter().any(shows_it) => true,
            (Kind::Apply(Op::List | Op::Widen | Op::Builtin(Builtin::Set), all), _) => {
                any_includes_one(all)
            }
            (Kind::Apply(Op::Add, all), _) if places.ty.member().is_some() => any_includes_one(all),
            (_, Some(Clause::Let(Pattern::Name(_), value))) => {
                self.includes_own_place(value, unmarked)
            }
            (_, Some(Clause::For(Pattern::Name(_), source))) => {
                self.lists_own_places(source, unmarked)
            }
            // An int that is bound by a loop over the edges is an end of one, and so is a vertex.
            (_, Some(Clause::For(Pattern::Tuple(_), source))) => match source.as_applied() {
                Some((Op::Builtin(Builtin::Edges), [graph])) => {
                    self.is_field(graph) && places.ty == Type::Int && !unmarked
                }
                _ => false,
            },
            _ => false,
        }
    }

    /// Whether every member of a loop's source is a place that the field has, and is empty if
    /// `unmarked` is set.
    fn lists_own_places(&self, source: &Expr, unmarked: bool) -> bool {
        use Builtin::{Find, Neighbours, Predecessors, Successors, Vertices};
        match source.as_applied() {
            Some((Op::Builtin(Find), [board, symbol])) => {
                self.is_field(board) && (!unmarked || is_empty(symbol))
            }
            Some((Op::Builtin(Vertices | Neighbours | Successors | Predecessors), [graph, ..])) => {
                self.is_field(graph) && !unmarked
            }
            _ => self.is_field(source),
        }
    }

    /// Whether a condition can hold only if the field is empty at this place.
    fn shows_unmarked(&self, condition: &Expr, place: &Expr) -> bool {
        match condition.as_applied() {
            Some((Op::And, parts)) => parts.iter().any(|part| self.shows_unmarked(part, place)),
            Some((Op::Compare(Comparison::Equal), [read, symbol])) => match read.as_applied() {
                Some((Op::Index, [board, at])) => {
                    is_empty(symbol) && self.is_field(board) && at.is_like(place)
                }
                _ => false,
            },
            _ => false,
        }
    }
}
