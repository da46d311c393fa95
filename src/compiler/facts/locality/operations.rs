//! The locality type of an operation's result, from the types of its operands. Such a type says how
//! a value on a whole position is related to the value on one part (see `types`).
//!
//! The rules for the kind of field are tried first, then constant folding, then the rules here that
//! hold for every kind.

use super::prover::{Decomposition, LocalityProver};
use super::types::Locality;
use crate::language::eval::{Setting, evaluate};
use crate::language::ir::{Builtin, Expr, Op};
use crate::language::value::{Type, Value};

/// The allowance, in ticks, for folding one operation on constants. Arithmetic on steps needs far
/// less.
const MOST_TICKS_FOR_FOLDING: u64 = 200;

impl<'a> LocalityProver<'a> {
    /// The type of an operation whose operands have these types. `None` if no rule covers it.
    pub fn operation(&mut self, op: Op, relations: &[Locality], expr: &Expr) -> Option<Locality> {
        use Locality::{Additive, Position};
        let of_field = match self.decomposition {
            Decomposition::Grid { walls } => self.on_grid(walls, op, relations, expr),
            Decomposition::Graph { root } => self.on_graph(*root, op, relations, expr),
            Decomposition::Heaps => self.on_heaps(op, relations),
        };
        if let Some(relation) = of_field.or_else(|| self.folded(relations, expr)) {
            return Some(relation);
        }
        Some(match (op, relations) {
            (Op::Not, [truth]) if self.is_same(truth) => truth.clone().negation(),
            (Op::Tuple, _) => Locality::Tuple(relations.to_vec()),
            (Op::Part(at), [whole]) => Self::part(whole, at)?,
            // A move may leave other games beside the position, if they come from its own part
            // alone.
            (Op::Add, _) if expr.ty == Type::Game && relations.contains(&Position) => {
                let others = relations.iter().filter(|relation| !self.is_same(relation));
                (others.count() == 1).then_some(Position)?
            }
            // Sums and constant multiples of totals are totals.
            (Op::Add | Op::Subtract, [Additive, Additive])
            | (Op::Negate | Op::Widen, [Additive])
            | (
                Op::Multiply,
                [Additive, Locality::Constant(_)] | [Locality::Constant(_), Additive],
            ) if expr.ty != Type::Game => Additive,
            (Op::Builtin(Builtin::Len), [Locality::Distributed(member)])
                if **member != Locality::MaybeInside =>
            {
                Additive
            }
            (Op::Builtin(Builtin::Sum), [Locality::Distributed(member)])
                if self.is_same(member) && matches!(expr.ty, Type::Int | Type::Number) =>
            {
                Additive
            }
            _ if let Some(relation) = self.on_collections(op, relations, expr) => relation,
            // Every operation is a function, so equal operands give equal results.
            _ => {
                relations.iter().all(|relation| self.is_same(relation)).then_some(Locality::Same)?
            }
        })
    }

    /// The value of an operation on constants. On a grid this works out steps, so that `c + 2 * d`
    /// is a known offset from `c` in each iteration of an unrolled loop over `d`.
    fn folded(&mut self, relations: &[Locality], expr: &Expr) -> Option<Locality> {
        if !matches!(self.decomposition, Decomposition::Grid { .. }) || expr.ty.holds_games() {
            return None;
        }
        let values: Vec<Value> = relations
            .iter()
            .map(|operand| operand.as_constant().cloned())
            .collect::<Option<_>>()?;
        self.work += 4;
        let Setting { program, budget, .. } = self.setting;
        let closed = expr.with_operands(values)?;
        evaluate(program, &closed, MOST_TICKS_FOR_FOLDING, budget).map(Locality::Constant)
    }

    /// The type of an expression that is understood only as a whole, and not from its operands.
    pub fn by_idiom(&mut self, expr: &'a Expr) -> Option<Locality> {
        match *self.decomposition {
            Decomposition::Heaps => self.splice(expr).or_else(|| self.numbered(expr)),
            Decomposition::Graph { root: Some(root) } => self.about_the_root(root, expr),
            Decomposition::Graph { root: None } => self.rebuilt_graph(expr),
            Decomposition::Grid { .. } => None,
        }
    }
}
