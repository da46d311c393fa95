//! Infers the locality type of an expression, by a walk that keeps track of the places that are
//! known to be in the part.
//!
//! The type relates two *runs* of the rules, the first on a whole position and the second on the
//! part in which the move is made (see `types`).
//!
//! The typing is flow-sensitive: what a condition shows is known in the code that the condition
//! guards, and is forgotten outside it. Failing is always safe, as it only leaves the split
//! unproved.

use super::rebuilding::Rebuilding;
use super::types::{Changes, Locality, PlaceName, collection};
use crate::base::source::Span;
use crate::board::Cell;
use crate::compiler::facts::idioms::is_int;
use crate::compiler::facts::warrant::{IS_TOO_LONG, Obstacle, Proof};
use crate::language::eval::Setting;
use crate::language::ir::{Body, Builtin, Clause, Expr, ItemId, Kind, Local, Op};
use rustc_hash::FxHashMap;

/// The most steps of one proof. Unrolled loops and followed calls multiply, so a short line can
/// take many.
const MOST_WORK: usize = 20_000;

/// How deep calls are followed. There is no induction here, so a recursion that reads the board
/// reaches this limit.
const DEEPEST_CALL: usize = 6;

/// How deep expressions are followed. This bounds the use of the stack.
const DEEPEST_EXPRESSION: usize = 200;

const LOOKS_BEYOND: &str = "may look at, or change, more than one part";

/// The claim to prove: what the parts of the varying field are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Decomposition {
    /// The regions between these walls.
    Grid { walls: Vec<char> },
    /// The components of a graph, or with a root, the branches that meet there.
    Graph { root: Option<i64> },
    /// The members of a list.
    Heaps,
}

/// The state of one proof.
pub struct LocalityProver<'a> {
    pub setting: Setting<'a>,
    pub decomposition: &'a Decomposition,
    pub locals: FxHashMap<Local, Locality>,
    /// Whether one of the enclosing loops has chosen the part.
    pub is_anchored: bool,
    /// The places that are known to be in the part.
    pub inside: Vec<PlaceName>,
    /// The members of the enclosing loops that the second run may lack, each with the source of its
    /// loop. A condition must show each to be in the part before its case has any effect.
    pub doubtful: Vec<(PlaceName, &'a Expr)>,
    /// The places that are on the board in the first run. On a grid, each is in the part or is a
    /// wall.
    pub on_board: Vec<PlaceName>,
    /// The number of base places that have been named so far (see `PlaceName`).
    bases: usize,
    /// The steps that must join cells, each with an expression that takes it.
    pub steps: Vec<(Cell, Span)>,
    /// Whether some move may make a wall, or take something from a graph.
    pub makes_parts: bool,
    /// The expressions that build the graph afresh. They are local only under further premises.
    pub rebuildings: Vec<Rebuilding<'a>>,
    /// The present depth of calls.
    calls: usize,
    /// The present depth of expressions.
    depth: usize,
    /// The number of steps of the proof so far.
    pub work: usize,
}

impl<'a> LocalityProver<'a> {
    pub fn new(setting: Setting<'a>, decomposition: &'a Decomposition) -> Self {
        let whole = (setting.rules.varying[0].local, Locality::Field(Changes::default()));
        Self {
            setting,
            decomposition,
            locals: [whole].into_iter().collect(),
            is_anchored: false,
            inside: Vec::new(),
            doubtful: Vec::new(),
            on_board: Vec::new(),
            bases: 0,
            steps: Vec::new(),
            makes_parts: false,
            rebuildings: Vec::new(),
            calls: 0,
            depth: 0,
            work: 0,
        }
    }

    /// The usual obstacle: an expression has no type that the proof can use.
    pub fn obstacle(&self, expr: &Expr) -> Obstacle {
        Obstacle::at(&expr.span, if self.work > MOST_WORK { IS_TOO_LONG } else { LOOKS_BEYOND })
    }

    /// Whether a type says that the two values are equal. A vertex keeps its number in its part,
    /// unlike a cell or an index.
    pub fn is_same(&self, relation: &Locality) -> bool {
        match relation {
            Locality::Same | Locality::Constant(_) | Locality::NotWall | Locality::Guard { .. } => {
                true
            }
            Locality::BorderSymbol { name, .. } => self.inside.contains(name),
            Locality::Inside | Locality::At(_) => {
                matches!(self.decomposition, Decomposition::Graph { .. })
            }
            Locality::Tuple(parts) => parts.iter().all(|part| self.is_same(part)),
            Locality::Collection(member) => self.is_same(member),
            _ => false,
        }
    }

    /// The type of an expression, which must have equal values in the two runs.
    pub fn infer_same(&mut self, expr: &'a Expr) -> Proof<Locality> {
        let relation = self.infer(expr)?;
        if self.is_same(&relation) { Ok(relation) } else { Err(self.obstacle(expr)) }
    }

    /// Whether a type is of one place that is known to be in the part.
    pub fn is_inside(&self, place: &Locality) -> bool {
        match place {
            Locality::At(name) => self.inside.contains(name),
            _ => *place == Locality::Inside,
        }
    }

    /// The places that are known to be in the part, and that are a known step from this one.
    pub fn inside_near(&self, name: PlaceName) -> impl Iterator<Item = PlaceName> {
        self.inside.iter().copied().filter(move |other| other.base == name.base)
    }

    fn fresh_name(&mut self) -> PlaceName {
        self.bases += 1;
        PlaceName { base: self.bases, offset: (0, 0) }
    }

    /// Does some work with the places `shown` known to be in the part. Afterwards, forgets all that
    /// the work learnt about places, and any anchor that it chose.
    pub fn scoped<T>(&mut self, shown: &[PlaceName], work: impl FnOnce(&mut Self) -> T) -> T {
        let inside = self.inside.len();
        let doubtful = self.doubtful.len();
        let on_board = self.on_board.len();
        let is_anchored = self.is_anchored;
        self.inside.extend(shown);
        let result = work(self);
        self.inside.truncate(inside);
        self.doubtful.truncate(doubtful);
        self.on_board.truncate(on_board);
        self.is_anchored = is_anchored;
        result
    }

    /// A supertype that names no places and no constants, and so stays true outside the present
    /// scope. `None` if there is no such type.
    pub fn generalised(&self, relation: &Locality) -> Option<Locality> {
        Some(match relation {
            _ if self.is_inside(relation) => Locality::Inside,
            Locality::At(name) => self.on_board.contains(name).then_some(Locality::MaybeInside)?,
            Locality::Constant(_) | Locality::NotWall | Locality::Guard { .. } => Locality::Same,
            Locality::BorderSymbol { .. } => self.is_same(relation).then_some(Locality::Same)?,
            Locality::Tuple(parts) => Locality::Tuple(
                parts.iter().map(|part| self.generalised(part)).collect::<Option<_>>()?,
            ),
            _ => relation.clone(),
        })
    }

    /// One supertype of two generalised types.
    pub fn common_supertype(&self, a: &Locality, b: &Locality) -> Option<Locality> {
        Some(match (a, b) {
            _ if a == b => a.clone(),
            (Locality::Field(a), Locality::Field(b)) => Locality::Field(Changes {
                is_reshaped: a.is_reshaped || b.is_reshaped,
                is_changed: a.is_changed || b.is_changed,
            }),
            (Locality::Inside, Locality::MaybeInside)
            | (Locality::MaybeInside, Locality::Inside) => Locality::MaybeInside,
            (Locality::Collection(a), Locality::Collection(b)) => {
                collection(self.common_supertype(a, b)?)
            }
            _ => (self.is_same(a) && self.is_same(b)).then_some(Locality::Same)?,
        })
    }

    /// Gives a name to each place in a type. The `MaybeInside` places of one tuple are the ends of
    /// an edge, which are in the part or out of it together, so they share the one name in `doubt`.
    pub fn named(&mut self, relation: Locality, doubt: &mut Option<PlaceName>) -> Locality {
        match relation {
            Locality::Inside => {
                let name = self.fresh_name();
                self.inside.push(name);
                Locality::At(name)
            }
            Locality::MaybeInside => Locality::At(match doubt {
                Some(name) => *name,
                None => *doubt.insert(self.fresh_name()),
            }),
            Locality::Tuple(parts) => {
                Locality::Tuple(parts.into_iter().map(|part| self.named(part, doubt)).collect())
            }
            other => other,
        }
    }

    /// Gives a name to a single place of the part, so that steps from it can be followed.
    pub fn named_if_inside(&mut self, relation: Locality) -> Locality {
        if relation == Locality::Inside { self.named(relation, &mut None) } else { relation }
    }

    /// The type of one part of a tuple.
    pub fn part(whole: &Locality, at: usize) -> Option<Locality> {
        match whole {
            Locality::Same => Some(Locality::Same),
            Locality::Constant(tuple) => Some(Locality::Constant(tuple.part(at))),
            Locality::Tuple(parts) => Some(parts[at].clone()),
            _ => None,
        }
    }

    /// Infers the type of an expression.
    pub fn infer(&mut self, expr: &'a Expr) -> Proof<Locality> {
        self.work += 1;
        if self.work > MOST_WORK || self.depth > DEEPEST_EXPRESSION {
            return Err(Obstacle::at(&expr.span, IS_TOO_LONG));
        }
        self.depth += 1;
        let relation = match &expr.kind {
            Kind::Constant(value) => Ok(Locality::Constant(value.clone())),
            Kind::Local(local) => {
                self.locals.get(local).cloned().ok_or_else(|| self.obstacle(expr))
            }
            Kind::Let(bindings, body) => self.after_lets(bindings, body),
            Kind::Each(clauses, member) => self.comprehension(clauses, member),
            Kind::Apply(op, operands) => self.application(*op, operands, expr),
        };
        self.depth -= 1;
        relation
    }

    fn after_lets(&mut self, bindings: &'a [Clause], body: &'a Expr) -> Proof<Locality> {
        for binding in bindings {
            if let Clause::Let(pattern, value) = binding {
                self.bind_let(pattern, value)?;
            }
        }
        self.infer(body)
    }

    /// The type of an operation. The cases here look at how the operands are written, or choose
    /// which of them to follow. The others go to `operation` with the types of their operands.
    fn application(&mut self, op: Op, operands: &'a [Expr], expr: &'a Expr) -> Proof<Locality> {
        match (op, operands) {
            (Op::And | Op::Or, _) => self.short_circuit(op == Op::And, operands),
            (Op::If, [condition, yes, no]) => self.conditional(condition, [yes, no], expr),
            (Op::Builtin(quantifier @ (Builtin::Any | Builtin::All)), [each])
                if let Kind::Each(clauses, member) = &each.kind =>
            {
                self.quantifier(quantifier == Builtin::Any, clauses, member, expr)
            }
            (Op::Position(game), _) if game == self.setting.rules.game => {
                let field = &operands[self.setting.rules.varying[0].local];
                match self.infer(field)? {
                    Locality::Field(_) => Ok(Locality::Position),
                    relation if self.is_same(&relation) => Ok(Locality::Same),
                    _ => Err(self.obstacle(field)),
                }
            }
            (Op::Range, [first, _])
                if is_int(first, 0)
                    && let Some(indices) = self.indices(expr) =>
            {
                Ok(indices)
            }
            _ if let Some(relation) = self.by_idiom(expr) => Ok(relation),
            _ => {
                let relations: Vec<Locality> =
                    operands.iter().map(|operand| self.infer(operand)).collect::<Proof<_>>()?;
                let is_plain =
                    |operand: &Locality| matches!(operand, Locality::Same | Locality::Constant(_));
                match op {
                    Op::Call(function) if !relations.iter().all(is_plain) => {
                        self.call(function, relations, expr)
                    }
                    _ => self.operation(op, &relations, expr).ok_or_else(|| self.obstacle(expr)),
                }
            }
        }
    }

    fn conditional(
        &mut self,
        condition: &'a Expr,
        [yes, no]: [&'a Expr; 2],
        expr: &Expr,
    ) -> Proof<Locality> {
        let truth = self.infer_same(condition)?;
        if let Locality::Constant(truth) = truth {
            return self.infer(if truth.truth() { yes } else { no });
        }
        let mut arm = |arm: &'a Expr, value: bool| {
            self.scoped(truth.shows(value), |prover| {
                let relation = prover.infer(arm)?;
                prover.generalised(&relation).ok_or_else(|| prover.obstacle(arm))
            })
        };
        let if_true = arm(yes, true)?;
        let if_false = arm(no, false)?;
        // Different parts may take different arms, so the result cannot speak of all the parts.
        match self.common_supertype(&if_true, &if_false) {
            None
            | Some(
                Locality::Distributed(_)
                | Locality::Additive
                | Locality::Conjunctive
                | Locality::MaybeInside,
            ) => Err(self.obstacle(expr)),
            Some(common) => Ok(common),
        }
    }

    /// The type of an `and`, for which `goes_on` is true, or of an `or`. Each operand is reached
    /// only if those before it had the value `goes_on`, and so may rely on what they show.
    fn short_circuit(&mut self, goes_on: bool, operands: &'a [Expr]) -> Proof<Locality> {
        let mut if_all_go_on = Vec::new();
        let mut if_one_stops: Option<Vec<PlaceName>> = None;
        for operand in operands {
            let truth = self.scoped(&if_all_go_on, |prover| prover.infer_same(operand))?;
            let here = [&if_all_go_on[..], truth.shows(!goes_on)].concat();
            // Any operand may be the one that stops, so only what all of them would show is known.
            let shared = if_one_stops
                .map(|earlier| earlier.into_iter().filter(|name| here.contains(name)).collect());
            if_one_stops = shared.or(Some(here));
            if_all_go_on.extend(truth.shows(goes_on));
        }
        let conjunction =
            Locality::Guard { if_true: if_all_go_on, if_false: if_one_stops.unwrap_or_default() };
        Ok(if goes_on { conjunction } else { conjunction.negation() })
    }

    /// The type of a call, from the body of its function.
    fn call(&mut self, function: ItemId, arguments: Vec<Locality>, expr: &Expr) -> Proof<Locality> {
        let Body::Function(body) = &self.setting.program.item(function).body else {
            return Err(self.obstacle(expr));
        };
        if self.calls == DEEPEST_CALL {
            return Err(self.obstacle(expr));
        }
        let named = arguments.into_iter().map(|argument| self.named_if_inside(argument));
        let parameters = named.enumerate().collect();
        let outer = std::mem::replace(&mut self.locals, parameters);
        self.calls += 1;
        let relation = self.infer(body);
        self.calls -= 1;
        self.locals = outer;
        relation
    }
}
