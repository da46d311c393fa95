//! Infers the equivariance type of two expressions, by walking over both at once. The first belongs
//! to a run of the rules on a position, and the second to a run on its image. The type says how
//! their values are related (see `types`).
//!
//! The operands of two operations are first paired in order, and typed by the rules of `table`. If
//! that fails, the laws of `algebra` may pair them in another order. The search backtracks, so it
//! has a limit on its steps. Bailing out is always safe, as it only leaves the symmetry unproved.
//!
//! Every rule assumes that neither run has an error. The rules of `algebra` and `loops` may reorder
//! conditions, which changes only which errors are met.

use super::bindings::{Bindings, LoopId, Origin};
use super::hypothesis::{Generality, Hypothesis};
use super::operations::TypedOperation;
use super::types::Equivariance::{Constants, Game, Same};
use super::types::{Equivariance, bag, sequence};
use crate::compiler::facts::idioms::indices_of;
use crate::compiler::facts::warrant::IS_TOO_LONG;
use crate::language::eval::Program;
use crate::language::ir::{Builtin, Expr, ItemId, Kind, Local, Lowered, Op};
use crate::language::syntax::ast::{Comparison, HintKind};
use crate::language::value::{Type, Value};
use crate::theory::Winner;

/// The most pairs of expressions that one proof looks at. This bounds the backtracking.
const MOST_STEPS: usize = 20_000;

/// How deep expressions, with their names unfolded, are followed. This bounds the use of the stack.
const DEEPEST_EXPRESSION: usize = 200;

/// The prover has given up, at this expression of the first run.
#[derive(Clone, Copy)]
pub struct BailOut<'a>(pub &'a Expr);

/// What the prover has inferred, unless it has bailed out.
pub type Inferred<'a, T> = Result<T, BailOut<'a>>;

/// Two bindings, one from each run, whose equivariance type the prover remembers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BindingPair {
    /// The members of two loops that have been paired.
    Loops([LoopId; 2]),
    /// Two names whose `let`s have been typed already.
    Names([Local; 2]),
    /// The arguments of the innermost two calls, as tuples.
    Arguments,
}

/// Two calls, one from each run, whose bodies are being typed.
pub struct CallPair {
    pub functions: [ItemId; 2],
    pub arguments: Vec<Equivariance>,
    /// The type that a recursive call with these arguments is supposed to have.
    pub supposed: Equivariance,
    /// Whether the proof has met such a call, and so rests on that supposition.
    pub has_recurred: bool,
}

/// The state of one proof. Each array of two holds the first run and then the second.
pub struct EquivarianceProver<'a> {
    pub program: &'a Program,
    rules: &'a Lowered,
    pub hypothesis: &'a Hypothesis,
    pub bindings: [Bindings<'a>; 2],
    /// The types of the bindings that are in scope, the innermost last.
    pub pairs: Vec<(BindingPair, Equivariance)>,
    /// A loop over pairs of places that may be swapped, such as edges, is proved twice: unswapped,
    /// and swapped. These are the loops of the second run that are now in the swapped case. Their
    /// two places can be taken to differ, since the unswapped case covers a pair of equal places.
    pub swapped_loops: Vec<LoopId>,
    /// The calls that are being followed, the innermost last.
    pub calls: Vec<CallPair>,
    depth: usize,
    /// Whether the requirements have been shown to hold of the image, so that the rest of the proof
    /// may rest on them.
    pub trusts_requirements: bool,
    /// The number of pairs of expressions that have been looked at.
    pub steps: usize,
    /// The number of those pairs that were given a type, on the present branch of the search. Of
    /// several failures, the one with the most successes is reported.
    pub successes: usize,
    pub rules_used: Vec<&'static str>,
}

impl<'a> EquivarianceProver<'a> {
    pub fn new(program: &'a Program, rules: &'a Lowered, hypothesis: &'a Hypothesis) -> Self {
        let fields =
            rules.varying.iter().enumerate().map(|(at, field)| (field.local, Origin::Field(at)));
        let bindings = Bindings::of(fields.chain([(rules.stuck.local, Origin::Stuck)]));
        Self {
            program,
            rules,
            hypothesis,
            bindings: [bindings.clone(), bindings],
            pairs: Vec::new(),
            swapped_loops: Vec::new(),
            calls: Vec::new(),
            depth: 0,
            trusts_requirements: false,
            steps: 0,
            successes: 0,
            rules_used: Vec::new(),
        }
    }

    /// The reason to give the user for a failure of this proof.
    pub fn reason(&self) -> &'static str {
        let Hypothesis { mapping, generality } = self.hypothesis;
        match generality {
            _ if self.steps > MOST_STEPS => IS_TOO_LONG,
            Generality::AnyRelabelling => "may depend on how the vertices are numbered",
            Generality::AnyOrder(_) => "may depend on the order of the list",
            _ if mapping.negates => "has no counterpart for the other player that upstar can see",
            _ if mapping.exchanges_fields() => {
                "has no counterpart with those fields exchanged that upstar can see"
            }
            _ if self.hypothesis.renames() => "may treat those symbols differently",
            _ if self.hypothesis.turn().is_some() => "may depend on which way round the board lies",
            _ => "may depend on how the vertices are numbered",
        }
    }

    /// Records that the proof has used a typing rule.
    pub fn note_rule(&mut self, name: &'static str) {
        if !self.rules_used.contains(&name) {
            self.rules_used.push(name);
        }
    }

    /// Gives the members of two loops a type.
    pub fn pair_loops(&mut self, loops: [LoopId; 2], relation: Equivariance) {
        self.pairs.push((BindingPair::Loops(loops), relation));
    }

    fn relation_of(&self, pair: BindingPair) -> Option<Equivariance> {
        self.pairs.iter().rfind(|known| known.0 == pair).map(|known| known.1.clone())
    }

    /// Does some work, and then forgets the types that it gave to bindings.
    pub fn tentatively<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let count = self.pairs.len();
        let result = work(self);
        self.pairs.truncate(count);
        result
    }

    /// Tries some alternatives in turn, and returns the first success, or else the failure that got
    /// furthest. If there are no alternatives, the failure is at `place`.
    pub fn first_success<A: Copy, T>(
        &mut self,
        place: &'a Expr,
        alternatives: &[A],
        mut attempt: impl FnMut(&mut Self, A) -> Inferred<'a, T>,
    ) -> Inferred<'a, T> {
        let start = self.successes;
        let mut furthest: Option<(usize, BailOut<'a>)> = None;
        for &alternative in alternatives {
            self.successes = start;
            match self.tentatively(|prover| attempt(prover, alternative)) {
                Ok(found) => return Ok(found),
                Err(bail_out) if self.steps > MOST_STEPS => return Err(bail_out),
                Err(bail_out) if furthest.is_none_or(|(most, _)| self.successes > most) => {
                    furthest = Some((self.successes, bail_out));
                }
                Err(_) => {}
            }
        }
        let (successes, bail_out) = furthest.unwrap_or((start, BailOut(place)));
        self.successes = successes;
        Err(bail_out)
    }

    /// Matches each of the `first` expressions with a different one of the `second`, using up all
    /// of those. The matching is greedy, so it may miss one that exists.
    pub fn pair_off<T>(
        &mut self,
        place: &'a Expr,
        first: &[&'a Expr],
        second: &[&'a Expr],
        mut relate: impl FnMut(&mut Self, &'a Expr, &'a Expr) -> Inferred<'a, T>,
    ) -> Inferred<'a, Vec<T>> {
        let mut free = second.to_vec();
        let mut found = Vec::new();
        for &expr in first {
            let indices: Vec<usize> = (0..free.len()).collect();
            let (at, relation) = self.first_success(expr, &indices, |prover, at| {
                Ok((at, relate(prover, expr, free[at])?))
            })?;
            free.remove(at);
            found.push(relation);
        }
        if free.is_empty() { Ok(found) } else { Err(BailOut(place)) }
    }

    /// Proves that the same conditions hold in the two runs, perhaps in another order.
    pub fn conditions(&mut self, first: &[&'a Expr], second: &[&'a Expr]) -> Inferred<'a, ()> {
        let Some(&place) = second.last().or(first.last()) else { return Ok(()) };
        self.pair_off(place, first, second, |prover, a, b| prover.check(a, b, &Same)).map(drop)
    }

    /// Proves that two expressions have the type `wanted`.
    pub fn check(
        &mut self,
        first: &'a Expr,
        second: &'a Expr,
        wanted: &Equivariance,
    ) -> Inferred<'a, ()> {
        let relation = self.infer(first, second)?;
        let fits = self.hypothesis.is_subtype(&relation, wanted)
            || *wanted == Game && relation == Same && self.is_impartial(first);
        if fits { Ok(()) } else { Err(BailOut(first)) }
    }

    /// Whether a game is sure to be its own negative.
    fn is_impartial(&self, game: &Expr) -> bool {
        match game.as_applied() {
            Some((Op::Position(game), _)) => self.program.game_traits(game).traits.impartial,
            Some((op, _)) => op == Op::Nimber,
            None => false,
        }
    }

    /// Infers the type of an expression of the first run and an expression of the second.
    pub fn infer(&mut self, first: &'a Expr, second: &'a Expr) -> Inferred<'a, Equivariance> {
        self.steps += 1;
        if self.steps > MOST_STEPS || self.depth > DEEPEST_EXPRESSION || first.ty != second.ty {
            return Err(BailOut(first));
        }
        self.depth += 1;
        let relation = self
            .infer_unfolded(first, second)
            .or_else(|bail_out| self.by_equation(first, second).ok_or(bail_out));
        self.depth -= 1;
        self.successes += usize::from(relation.is_ok());
        relation
    }

    /// Infers the type of two expressions after replacing names by what they are bound to. The type
    /// of two names is remembered, or a chain of `let`s could take exponential time.
    fn infer_unfolded(&mut self, first: &'a Expr, second: &'a Expr) -> Inferred<'a, Equivariance> {
        let names = match (&first.kind, &second.kind) {
            (Kind::Local(a), Kind::Local(b)) => Some(BindingPair::Names([*a, *b])),
            _ => None,
        };
        if let Some(known) = names.and_then(|names| self.relation_of(names)) {
            return Ok(known);
        }
        let relation = match [self.bindings[0].unfolded(first), self.bindings[1].unfolded(second)] {
            [None, None] => return self.infer_by_kind(first, second),
            [a, b] => self.infer(a.unwrap_or(first), b.unwrap_or(second))?,
        };
        self.pairs.extend(names.map(|names| (names, relation.clone())));
        Ok(relation)
    }

    /// A requirement such as `len(a) == len(b)` lets either side stand for the other in the second
    /// run. That is sound only while every position meets the requirement, and the parts that an
    /// assumed split makes need not.
    fn by_equation(&mut self, first: &'a Expr, second: &'a Expr) -> Option<Equivariance> {
        let rules = self.rules;
        if !self.trusts_requirements
            || !self.hypothesis.mapping.exchanges_fields()
            || !self.calls.is_empty()
            || rules.hints.iter().any(|hint| hint.is_assumed && hint.kind == HintKind::Split)
        {
            return None;
        }
        let other = rules.requirements.iter().find_map(|condition| {
            let (Op::Compare(Comparison::Equal), [a, b]) = condition.as_applied()? else {
                return None;
            };
            let is_of_fields = |side: &Expr| match side.as_applied() {
                Some((Op::Builtin(Builtin::Len | Builtin::Rows | Builtin::Cols), [field])) => {
                    matches!(field.kind, Kind::Local(_))
                }
                _ => false,
            };
            let other = [(a, b), (b, a)].into_iter().find(|(side, _)| side.is_like(second))?.1;
            (is_of_fields(a) && is_of_fields(b)).then_some(other)
        })?;
        let relation = self.infer_by_kind(first, other).ok()?;
        self.note_rule("required equations");
        Some(relation)
    }

    /// Infers the type of two expressions that cannot be unfolded further.
    fn infer_by_kind(&mut self, first: &'a Expr, second: &'a Expr) -> Inferred<'a, Equivariance> {
        match (&first.kind, &second.kind) {
            (Kind::Constant(a), Kind::Constant(b)) => Ok(Constants(a.clone(), b.clone())),
            (Kind::Local(_), Kind::Local(_)) => self.names(first, second),
            (Kind::Each(a, x), Kind::Each(b, y)) => self.comprehensions([a, b], [x, y]),
            (Kind::Apply(..), Kind::Apply(..)) => self
                .infer_in_order(first, second)
                .or_else(|bail_out| self.rearranged(first, second).ok_or(bail_out)),
            _ => self.rearranged(first, second).ok_or(BailOut(first)),
        }
    }

    /// The type of two names that are bound to a field, a parameter, the member of a loop, or a
    /// part of a tuple.
    fn names(&mut self, first: &'a Expr, second: &'a Expr) -> Inferred<'a, Equivariance> {
        let bail_out = BailOut(first);
        let (a, first_path) = self.bindings[0].origin(first).ok_or(bail_out)?.clone();
        let (b, second_path) = self.bindings[1].origin(second).ok_or(bail_out)?.clone();
        let whole = match (a, b) {
            (Origin::Field(a), Origin::Field(b)) if self.hypothesis.mapping.sources[b] == a => {
                self.field(a)
            }
            (Origin::Stuck, Origin::Stuck) => Some(Same),
            (Origin::Parameter(a), Origin::Parameter(b)) => self
                .relation_of(BindingPair::Arguments)
                .and_then(|all| self.hypothesis.part(&all, a, b)),
            (Origin::Loop(a), Origin::Loop(b)) => self.relation_of(BindingPair::Loops([a, b])),
            (Origin::Let(a), Origin::Let(b)) => Some(self.infer(a, b)?),
            _ => None,
        };
        let whole = whole.filter(|_| first_path.len() == second_path.len()).ok_or(bail_out)?;
        let mut path = first_path.into_iter().zip(second_path);
        path.try_fold(whole, |whole, (a, b)| self.hypothesis.part(&whole, a, b)).ok_or(bail_out)
    }

    /// The type of a field of the position, together with the field of the image that it goes to.
    fn field(&self, field: usize) -> Option<Equivariance> {
        let hypothesis = self.hypothesis;
        if hypothesis.generality == Generality::AnyOrder(field) {
            return Some(Equivariance::Permuted(Same.into()));
        }
        if hypothesis.mapping.indexed[field] {
            let member = self.rules.varying[field].ty.member()?;
            return Some(Equivariance::Permuted(
                hypothesis.relation_of_type(&member, &Same)?.into(),
            ));
        }
        let places = if hypothesis.mapping.follows[field] { hypothesis.place() } else { Same };
        hypothesis.relation_of_type(&self.rules.varying[field].ty, &places)
    }

    /// The type of two operations, with their operands paired in order.
    fn infer_in_order(&mut self, first: &'a Expr, second: &'a Expr) -> Inferred<'a, Equivariance> {
        let bail_out = BailOut(first);
        let [Some((op, own)), Some((other_op, others))] = [first.as_applied(), second.as_applied()]
        else {
            return Err(bail_out);
        };
        let transposes = self.hypothesis.turn().is_some_and(|turn| turn.transposes);
        match (op, other_op) {
            _ if own.len() != others.len() => Err(bail_out),
            (Op::Part(a), Op::Part(b)) => {
                let whole = self.infer(&own[0], &others[0])?;
                self.hypothesis.part(&whole, a, b).ok_or(bail_out)
            }
            (
                Op::Builtin(Builtin::Rows | Builtin::Cols),
                Op::Builtin(Builtin::Rows | Builtin::Cols),
            ) => {
                let board = self.infer(&own[0], &others[0])?;
                // A transposition exchanges the numbers of rows and of columns.
                let is_turned = self.hypothesis.is_subtype(&board, &Equivariance::Picture);
                let is_same = self.hypothesis.is_subtype(&board, &Same);
                let fits = is_turned && transposes == (op != other_op) || is_same && op == other_op;
                fits.then_some(Same).ok_or(bail_out)
            }
            (Op::Call(a), Op::Call(b)) => self.calls([a, b], first, [own, others]),
            _ if op != other_op => Err(bail_out),
            (Op::Position(game), _) if game == self.rules.game => self.positions(own, others),
            (Op::If, _) => self.conditionals(first, own, others),
            (Op::Builtin(Builtin::Any), _)
                if let (Kind::Each(a, x), Kind::Each(b, y)) = (&own[0].kind, &others[0].kind) =>
            {
                self.searches([a, b], [x, y])
            }
            // `0..len(xs) - 1` is `indices(xs)`.
            (Op::Range, _)
                if (matches!(self.hypothesis.generality, Generality::AnyOrder(_))
                    || self.hypothesis.mapping.indexed.contains(&true))
                    && let (Some(a), Some(b)) = (indices_of(first), indices_of(second))
                    && let Ok(Equivariance::Permuted(_)) = self.infer(a, b) =>
            {
                Ok(Equivariance::Permuted(Equivariance::Place.into()))
            }
            _ => {
                let relations = self.operands(own, others)?;
                self.operation(first, &relations).ok_or(bail_out)
            }
        }
    }

    /// The types of two lists of operands, paired in order.
    pub fn operands(
        &mut self,
        first: &'a [Expr],
        second: &'a [Expr],
    ) -> Inferred<'a, Vec<Equivariance>> {
        let relation = |(a, b): (&'a Expr, &'a Expr)| {
            let relation = self.infer(a, b)?;
            let is_own_negative = self.hypothesis.mapping.negates && self.is_impartial(a);
            Ok(if relation == Same && is_own_negative { Game } else { relation })
        };
        first.iter().zip(second).map(relation).collect()
    }

    /// The type of the results of the operation of `expr`, when its operands have these types.
    pub fn operation(
        &mut self,
        expr: &'a Expr,
        relations: &[Equivariance],
    ) -> Option<Equivariance> {
        let (op, operands) = expr.as_applied()?;
        let hypothesis = self.hypothesis;
        let is_left = |player: &Value| Value::Bool(player.winner() == Winner::Left);
        let other = |player: &Value| Value::from(player.winner().other());
        Some(match (op, relations) {
            (Op::Tuple, _) => Equivariance::Tuple(relations.to_vec()),
            // `me` is a constant in the lines themselves, but a function may be given it.
            (Op::IsLeft, [Constants(a, b)]) => Constants(is_left(a), is_left(b)),
            (Op::Builtin(Builtin::Other), [Constants(a, b)]) => Constants(other(a), other(b)),
            (
                Op::Compare(comparison @ (Comparison::Equal | Comparison::NotEqual)),
                [Constants(a, b), Constants(c, d)],
            ) if operands[0].ty == Type::Player => {
                let holds = |a: &Value, b: &Value| Value::Bool(comparison.holds(Some(a.cmp(b))));
                Constants(holds(a, c), holds(b, d))
            }
            // Every operation is a function, so equal operands give equal results.
            _ if relations.iter().all(|relation| hypothesis.is_subtype(relation, &Same)) => Same,
            (Op::List, _) => sequence(self.common_relation(relations, &operands[0].ty)?),
            _ => {
                let operation = TypedOperation { op, operands, relations, result: &expr.ty };
                let (relation, rule) = hypothesis.result_of(operation)?;
                self.note_rule(rule);
                relation
            }
        })
    }

    /// One supertype of all these types that names no particular constants.
    pub fn common_relation(&self, relations: &[Equivariance], ty: &Type) -> Option<Equivariance> {
        let hypothesis = self.hypothesis;
        let common =
            relations.iter().try_fold(relations.first()?.clone(), |so_far, relation| {
                hypothesis.common_supertype(&so_far, relation, ty)
            })?;
        hypothesis.generalised(common, ty)
    }

    /// Proves that the second position is the image of the first. The two then have the type
    /// `Game`, by coinduction: that is the very claim being proved, used one move later.
    fn positions(&mut self, first: &'a [Expr], second: &'a [Expr]) -> Inferred<'a, Equivariance> {
        let varying = &self.rules.varying;
        for (field, &source) in self.hypothesis.mapping.sources.iter().enumerate() {
            let own = &first[varying[source].local];
            let other = &second[varying[field].local];
            let wanted = match self.field(source).ok_or(BailOut(own))? {
                // The hypothesis covers every order, so the new lists may differ by any
                // permutation.
                Equivariance::Permuted(member) => bag(*member),
                wanted => wanted,
            };
            // If the hypothesis covers every relabelling, the two new values may also be equal, as
            // the identity is a relabelling too. With a second field that would not do, since all
            // the fields must be relabelled in the same way.
            let may_be_same =
                self.hypothesis.generality == Generality::AnyRelabelling && varying.len() == 1;
            let relation = self.infer(own, other)?;
            let has_type = |wanted: &Equivariance| self.hypothesis.is_subtype(&relation, wanted);
            if !(has_type(&wanted) || may_be_same && has_type(&Same)) {
                return Err(BailOut(own));
            }
        }
        Ok(Game)
    }

    /// The type of two `if`s. Either both runs take the same arm, or the conditions are constants
    /// and each run's arm is known.
    fn conditionals(
        &mut self,
        expr: &'a Expr,
        first: &'a [Expr],
        second: &'a [Expr],
    ) -> Inferred<'a, Equivariance> {
        let arm = |truth: &Value| if truth.truth() { 1 } else { 2 };
        match self.infer(&first[0], &second[0])? {
            Constants(a, b) => self.infer(&first[arm(&a)], &second[arm(&b)]),
            Same => {
                let arms = self.operands(&first[1..], &second[1..])?;
                self.common_relation(&arms, &expr.ty).ok_or(BailOut(expr))
            }
            _ => Err(BailOut(&first[0])),
        }
    }
}
