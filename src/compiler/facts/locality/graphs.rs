//! The typing rules of locality (see `types`) on a graph. A part is a component, whose vertices
//! keep their numbers, or one of the branches that meet at a root.
//!
//! Branches share their root, as the pieces of a Hackenbush picture share the ground. Few
//! operations are local there: a move may cut or mark the edge that it chose, and then drop what no
//! longer hangs from the root.

use super::prover::{Decomposition, LocalityProver};
use super::types::{Changes, Locality};
use crate::compiler::facts::idioms::is_int;
use crate::language::ir::{Builtin, Expr, Op};
use crate::language::syntax::ast::Comparison;
use crate::language::value::{Type, Value};

/// The graph after a move has added or removed something within the part.
const CHANGED: Locality = Locality::Field(Changes { is_reshaped: true, is_changed: true });

/// If an expression is a `reach` from one constant vertex, that vertex.
pub fn root_of_reach(expr: &Expr) -> Option<i64> {
    let (Op::Builtin(Builtin::Reach), [_, seeds]) = expr.as_applied()? else { return None };
    match seeds.as_constant()? {
        Value::Int(root) => Some(*root),
        seeds if let [root] = &seeds.items()[..] => Some(root.int()),
        _ => None,
    }
}

impl LocalityProver<'_> {
    /// Whether a vertex, an edge or a collection of vertices is in the part.
    fn is_within(&self, places: &Locality, ty: &Type) -> bool {
        match places {
            Locality::Collection(member) => **member == Locality::Inside,
            Locality::Tuple(parts) => {
                parts[..2].iter().all(|end| self.is_inside(end))
                    && parts[2..].iter().all(|symbol| self.is_same(symbol))
            }
            Locality::Constant(none) => ty.member().is_some() && none.items().is_empty(),
            _ => self.is_inside(places),
        }
    }

    /// The type of an operation whose first operand is the graph. `None` if no rule here covers it.
    pub fn on_graph(
        &mut self,
        root: Option<i64>,
        op: Op,
        relations: &[Locality],
        expr: &Expr,
    ) -> Option<Locality> {
        use Builtin as B;
        use Locality::{At, Collection, Constant, Distributed, Field, Inside, Same};
        let [Field(changes), rest @ ..] = relations else { return None };
        let operands = expr.as_applied()?.1;
        self.makes_parts |= matches!(op, Op::Builtin(B::Cut | B::Without));
        let is_within = |at: usize| self.is_within(&relations[at], &operands[at].ty);
        let is_on_an_edge =
            operands.get(1).is_some_and(|target| matches!(target.ty, Type::Tuple(_)));
        Some(match (op, rest) {
            (Op::Builtin(B::Edges), []) => {
                Distributed(Locality::Tuple(vec![Inside, Inside, Same]).into())
            }
            // The edge must be in the part. With a root, that is known only of the edge that the
            // move's own loop chose, since another could join the root to itself and so be in no
            // branch.
            (Op::Builtin(B::Cut), [_]) if is_on_an_edge && is_within(1) => CHANGED,
            (Op::Builtin(B::Cut), [Collection(edge)])
                if root.is_none() && self.is_within(edge, &operands[1].ty) =>
            {
                CHANGED
            }
            (Op::Builtin(B::Put), [_, symbol])
                if is_on_an_edge && is_within(1) && self.is_same(symbol) =>
            {
                CHANGED
            }
            // Every other branch is required to hang from the root already, so `reach` leaves it
            // alone.
            (Op::Builtin(B::Reach), [Constant(_)])
                if root.is_some() && root_of_reach(expr) == root =>
            {
                self.requires_reach(root?).then_some(CHANGED)?
            }
            // An end of an edge may be the root, which has edges in every branch, so the rules
            // below do not hold of branches.
            _ if root.is_some() => return None,

            // Each vertex is in exactly one component.
            (Op::Builtin(B::Vertices), []) => Distributed(Inside.into()),
            (Op::Builtin(B::Find), [symbol])
                if matches!(symbol, Constant(_)) || self.is_anchored && self.is_same(symbol) =>
            {
                Distributed(Inside.into())
            }
            // For a vertex of another part these may differ, but the case of such a vertex is
            // dropped before it has any effect.
            (Op::Index | Op::Builtin(B::Degree), [At(_) | Inside]) => Same,
            // No edge leaves a component.
            (Op::Builtin(B::Neighbours | B::Successors | B::Predecessors), [_]) if is_within(1) => {
                Collection(Inside.into())
            }
            (Op::Builtin(B::Distance), [_, _]) if is_within(1) && is_within(2) => Same,
            (Op::Builtin(B::Only | B::Reach), [_]) if is_within(1) => Same,
            (Op::Builtin(B::Without | B::Join), [_]) if is_within(1) => CHANGED,
            (Op::Builtin(B::Put), [_, symbol]) if is_within(1) && self.is_same(symbol) => {
                Field(Changes { is_changed: true, ..*changes })
            }
            _ => return None,
        })
    }

    /// The type of the member of a second loop over all the vertices or all the edges, once the
    /// part has been chosen. The member may be in any component.
    pub fn second_loop_member(&self, member: &Locality) -> Option<Locality> {
        match member {
            _ if *self.decomposition != (Decomposition::Graph { root: None }) => None,
            Locality::Inside => Some(Locality::MaybeInside),
            Locality::Tuple(edge)
                if edge[..] == [Locality::Inside, Locality::Inside, Locality::Same] =>
            {
                Some(Locality::Tuple(vec![
                    Locality::MaybeInside,
                    Locality::MaybeInside,
                    Locality::Same,
                ]))
            }
            _ => None,
        }
    }

    fn is_field(&self, expr: &Expr) -> bool {
        expr.is_local(self.setting.rules.varying[0].local)
    }

    /// Whether a condition is `g.reach(root) == g`.
    fn says_all_is_reached(&self, root: i64, condition: &Expr) -> bool {
        let Some((Op::Compare(Comparison::Equal), [a, b])) = condition.as_applied() else {
            return false;
        };
        [(a, b), (b, a)].into_iter().any(|(reach, whole)| {
            root_of_reach(reach) == Some(root)
                && reach.as_applied().is_some_and(|(_, operands)| self.is_field(&operands[0]))
                && self.is_field(whole)
        })
    }

    /// Whether the rules require that every vertex is reached from the root.
    fn requires_reach(&self, root: i64) -> bool {
        self.setting
            .rules
            .requirements
            .iter()
            .any(|condition| self.says_all_is_reached(root, condition))
    }

    /// The type of the requirements `root in g.vertices` and `g.reach(root) == g`. Each holds of
    /// the whole just if it holds of every branch: every branch has the root, and a vertex is
    /// reached from the root within its own branch if at all.
    pub fn about_the_root(&self, root: i64, expr: &Expr) -> Option<Locality> {
        let has_root = match expr.as_applied()? {
            (Op::In, [vertex, all])
                if let Some((Op::Builtin(Builtin::Vertices), [graph])) = all.as_applied() =>
            {
                is_int(vertex, root) && self.is_field(graph)
            }
            _ => false,
        };
        let is_required =
            self.setting.rules.requirements.iter().any(|required| std::ptr::eq(required, expr));
        (is_required && (has_root || self.says_all_is_reached(root, expr)))
            .then_some(Locality::Conjunctive)
    }
}
