//! The state of the partial evaluator, and its walk over an expression.
//!
//! Most expressions have two translations. One follows their structure, and writes code for each
//! operation. The other [tabulates](super::tabulation) them. The stager tries the more promising
//! one, and if that is unsupported it rolls the code back and tries the other.
//!
//! To *stage* an expression is to work out what is known of it now, and write word code for the
//! rest. The parent module explains that, and the terms *bail out*, *mask* and *table*.

use super::skeleton::EdgeChanges;
use super::staged::{Staged, ValueTable};
use super::unsupported::{Rejection, StageError, Staging, Unsupported};
use crate::base::budget::Budget;
use crate::base::source::Span;
use crate::compiler::code::{Bits, CodeBuilder, Word};
use crate::engine::game::packing::Status;
use crate::language::eval::Program;
use crate::language::ir::{Body, Builtin, Clause, Expr, ItemId, Kind, Local, Op, Pattern};
use crate::language::value::Type;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

/// The most instructions, and the most words of memory, in one program. Compiling a larger one
/// would take longer than it is likely to save.
const MOST_INSTRUCTIONS: usize = 40_000;
const MOST_MEMORY: usize = 1 << 18;

/// Every call is inlined, so recursion is unrolled. A call deeper than this is a bail-out.
const DEEPEST_CALL: usize = 16;

/// How deep the stager itself may recurse, which bounds its use of the stack.
const DEEPEST_EXPRESSION: usize = 200;

/// What staging one expression costs, in ticks.
const TICKS_FOR_AN_EXPRESSION: usize = 8;

/// The most expressions that are staged for one program, counting those that are rolled back.
/// Nested attempts could otherwise take exponential time.
const MOST_EXPRESSIONS: usize = 200_000;

/// The statuses from this one on stand for the [`Stager::bail_outs`].
const FIRST_PLACED_STATUS: Status = 1 << 8;

/// The index among the [`Stager::bail_outs`] of the one that has ended a run.
pub fn place_of_status(status: Status) -> Option<usize> {
    status.checked_sub(FIRST_PLACED_STATUS).map(|place| place as usize)
}

/// Stages expressions into one program of word code.
pub struct Stager<'a> {
    pub code: CodeBuilder,
    pub program: &'a Arc<Program>,
    pub budget: &'a Budget,
    /// The value of each name in scope.
    pub locals: FxHashMap<Local, Staged>,
    /// The other names in scope, whose lists are held as segments.
    pub(super) segmented: FxHashMap<Local, Rc<[Segment]>>,
    /// How many locals the stager has made for itself.
    pub(super) locals_made: usize,
    pub nesting: Nesting,
    /// The parts that were not compiled, and where the code bails out if play reaches them.
    pub uncompiled: Vec<Rejection>,
    /// If set, each bail-out has a status of its own, and this lists their places and reasons. See
    /// [`place_of_status`].
    pub bail_outs: Option<Vec<Rejection>>,
    /// Whether filters may be [bit-parallel](super::bit_parallel).
    pub allows_bit_parallel: bool,
    pub(super) edge_changes: &'a EdgeChanges,
    /// The bit-parallel loops around the current code, from the outermost to the innermost.
    pub(super) parallel_loops: Vec<ParallelLoop>,
    /// Every symbol that has been turned into a word. A word that holds a symbol is one of these.
    pub(super) alphabet: BTreeSet<char>,
    expressions_staged: usize,
}

/// A loop that is being run for all the members of a mask at once.
pub struct ParallelLoop {
    /// Stands for the place of the loop's member. No register holds it, so no code may read it.
    pub index: Word,
    /// The members for which the language would evaluate the current expression.
    pub active: Bits,
}

/// A stretch of the lists that a bit-parallel loop has, one for each of its members. The list of a member has that member's entry of each segment that has the
/// member, in order.
#[derive(Clone, Debug)]
pub struct Segment {
    pub members: Bits,
    pub lists: ValueTable,
}

/// What surrounds the code that is being written.
#[derive(Clone, Copy)]
pub struct Nesting {
    /// How many conditions and loops around it can be decided only by a run.
    pub guards: usize,
    /// The longest loop that may be unrolled here.
    pub longest_unrolled: usize,
    /// The most times that the loops around it can run it.
    pub(super) iterations: usize,
    /// Whether one of those loops takes its members in another order than the language does.
    pub(super) is_out_of_order: bool,
    /// How many copies of it the unrolled loops around it make.
    pub(super) copies: usize,
    /// How many inlined calls it lies in.
    calls: usize,
    /// How deep the stager has recursed to reach it.
    depth: usize,
}

impl<'a> Stager<'a> {
    pub fn new(
        program: &'a Arc<Program>,
        edge_changes: &'a EdgeChanges,
        budget: &'a Budget,
    ) -> Self {
        Self {
            code: CodeBuilder::default(),
            program,
            budget,
            edge_changes,
            locals: FxHashMap::default(),
            segmented: FxHashMap::default(),
            locals_made: 0,
            nesting: Nesting {
                guards: 0,
                iterations: 1,
                is_out_of_order: false,
                copies: 1,
                longest_unrolled: 0,
                calls: 0,
                depth: 0,
            },
            parallel_loops: Vec::new(),
            alphabet: BTreeSet::new(),
            uncompiled: Vec::new(),
            bail_outs: None,
            allows_bit_parallel: true,
            expressions_staged: 0,
        }
    }

    /// Does some work with a changed [`Nesting`], and then restores it.
    pub(super) fn nested<T>(
        &mut self,
        change: impl FnOnce(&mut Nesting),
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.nesting;
        change(&mut self.nesting);
        let result = work(self);
        self.nesting = outer;
        result
    }

    /// Does some work with only these locals in scope.
    pub fn scoped<T>(
        &mut self,
        locals: impl IntoIterator<Item = (Local, Staged)>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.locals, locals.into_iter().collect());
        let segmented = std::mem::take(&mut self.segmented);
        let result = work(self);
        self.locals = outer;
        self.segmented = segmented;
        result
    }

    /// Does some work for the text at `span`. Whatever the work rejects or leaves uncompiled is
    /// given that span, unless it already has a narrower one.
    pub fn at<T>(&mut self, span: &Span, work: impl FnOnce(&mut Self) -> Staging<T>) -> Staging<T> {
        let earlier = self.uncompiled.len();
        let place = || Rejection { span: Some(span.clone()), reason: Unsupported::AT_RUN_TIME };
        let mut result = self.bailing_out_as(place, work);
        self.uncompiled[earlier..].iter_mut().for_each(|part| part.locate(span));
        if let Err(StageError::Rejected(rejection)) = &mut result {
            rejection.locate(span);
        }
        result
    }

    /// Does some work whose bail-outs have this place and reason, if those are being listed.
    fn bailing_out_as<T>(
        &mut self,
        rejection: impl FnOnce() -> Rejection,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let Some(all) = &mut self.bail_outs else { return work(self) };
        let outer = self.code.bail_out_status.replace(FIRST_PLACED_STATUS + all.len() as Status);
        let mut rejection = rejection();
        if rejection.span.is_none() {
            rejection.span = outer.and_then(place_of_status).and_then(|at| all[at].span.clone());
        }
        all.push(rejection);
        let result = work(self);
        self.code.bail_out_status = outer;
        result
    }

    /// Does some work. If the work is unsupported, takes its code back and says why. `TOO_LARGE` is
    /// passed on as an error, as it ends the whole program's translation.
    fn try_work<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Staging<T>,
    ) -> Staging<Result<T, Rejection>> {
        let start = self.code.checkpoint();
        let uncompiled = self.uncompiled.len();
        match work(self) {
            Err(StageError::Rejected(rejection)) if rejection.reason != Unsupported::TOO_LARGE => {
                self.code.roll_back(start);
                self.uncompiled.truncate(uncompiled);
                Ok(Err(rejection))
            }
            result => result.map(Ok),
        }
    }

    /// Tries one translation. If it is unsupported, the result is `None` and nothing is written.
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Staging<T>) -> Staging<Option<T>> {
        Ok(self.try_work(work)?.ok())
    }

    /// Tries to translate an expression directly, and else tabulates it. If both fail, the more
    /// telling rejection is kept.
    fn or_tabulated(
        &mut self,
        directly: impl FnOnce(&mut Self) -> Staging<Staged>,
        tabulate: impl FnOnce(&mut Self) -> Staging<Staged>,
    ) -> Staging<Staged> {
        let first = match self.try_work(directly)? {
            Ok(staged) => return Ok(staged),
            Err(rejection) => rejection,
        };
        match tabulate(self) {
            // The first is more telling if it points at a smaller expression, or if the second only
            // says that no table is possible.
            Err(StageError::Rejected(second))
                if first.span.is_some() || second.reason == Unsupported::MANY_VALUES =>
            {
                Err(StageError::Rejected(first))
            }
            result => result,
        }
    }

    /// Does some work only for its result, and takes back all the code that it writes.
    pub fn dry_run<T>(&mut self, work: impl FnOnce(&mut Self) -> Staging<T>) -> Staging<T> {
        let start = self.code.checkpoint();
        let uncompiled = self.uncompiled.len();
        let result = work(self);
        self.code.roll_back(start);
        self.uncompiled.truncate(uncompiled);
        result
    }

    /// Whether some work can be compiled. None of its code is kept.
    pub(super) fn is_supported<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Staging<T>,
    ) -> Staging<bool> {
        Ok(self.dry_run(|stager| stager.attempt(work))?.is_some())
    }

    /// Writes code that runs only if a condition holds. The result is `None` if no run gets to the
    /// end of that code: either the condition is never true, or the work became a bail-out.
    pub fn when<T>(
        &mut self,
        condition: Word,
        work: impl FnOnce(&mut Self) -> Staging<T>,
    ) -> Staging<Option<T>> {
        match condition.constant() {
            Some(0) => return Ok(None),
            Some(_) => return work(self).map(Some),
            None => {}
        }
        let skip = self.code.jump_target();
        let jump = self.code.checkpoint();
        self.code.jump_unless(condition, skip);
        let result = self.guarded(work)?;
        if !self.code.if_convert(jump) {
            self.code.place(skip);
        }
        Ok(result)
    }

    /// Does some work that a jump may skip. If it is unsupported, it becomes a bail-out.
    pub(super) fn guarded<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Staging<T>,
    ) -> Staging<Option<T>> {
        self.nested(|nesting| nesting.guards += 1, |stager| stager.or_bail_out(work))
    }

    /// Does some work. If it is unsupported, writes a bail-out in its place, and returns `None`.
    pub fn or_bail_out<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Staging<T>,
    ) -> Staging<Option<T>> {
        match self.try_work(work)? {
            Ok(result) => Ok(Some(result)),
            Err(rejection) => {
                let start = self.code.checkpoint();
                self.bailing_out_as(|| rejection.clone(), |own| own.code.require(Word::FALSE));
                self.code.comment(start, || rejection.reason.0.into());
                self.uncompiled.push(rejection);
                Ok(None)
            }
        }
    }

    /// Pays for staging one expression, and tests the limits on the size of the program.
    pub fn count_step(&mut self) -> Staging<()> {
        self.expressions_staged += 1;
        if self.code.instruction_count() > MOST_INSTRUCTIONS
            || self.code.memory_words() > MOST_MEMORY
            || self.expressions_staged > MOST_EXPRESSIONS
            || self.nesting.depth > DEEPEST_EXPRESSION
        {
            return Err(Unsupported::TOO_LARGE.into());
        }
        Ok(self.budget.spend(TICKS_FOR_AN_EXPRESSION)?)
    }

    /// Does some work one level deeper in the recursion, and counts it as a step.
    pub fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Staging<T>) -> Staging<T> {
        self.count_step()?;
        self.nested(|nesting| nesting.depth += 1, work)
    }

    /// Stages an expression.
    pub fn value(&mut self, expr: &Expr) -> Staging<Staged> {
        self.at(&expr.span, |stager| stager.deeper(|stager| stager.translate(expr)))
    }

    /// Stages an int or a bool.
    pub fn word(&mut self, expr: &Expr) -> Staging<Word> {
        let staged = self.value(expr)?;
        self.as_word(&staged)
    }

    /// Chooses between the two translations of an expression.
    fn translate(&mut self, expr: &Expr) -> Staging<Staged> {
        match &expr.kind {
            Kind::Constant(value) => return Ok(Staged::Known(value.clone())),
            Kind::Local(local) if let Some(segments) = self.segmented.get(local) => {
                return self.list_of_segments(&segments.clone());
            }
            Kind::Local(local) => {
                return Ok(self.locals.get(local).ok_or(Unsupported::UNKNOWN_NAME)?.clone());
            }
            _ => {}
        }
        // If all that is unknown in the expression is the index of one table, then tabulating it
        // costs a single lookup, however large the expression is.
        if self.has_one_index(expr)
            && let Some(table) = self.attempt(|stager| stager.tabulate_whole(expr))?
        {
            return Ok(table);
        }
        self.or_tabulated(|stager| stager.by_structure(expr), |stager| stager.tabulate_whole(expr))
    }

    /// Translates the outermost construct of an expression, and stages what lies within it.
    fn by_structure(&mut self, expr: &Expr) -> Staging<Staged> {
        use Builtin::{Components, Digits, Divisors, Indices};
        match &expr.kind {
            Kind::Let(bindings, body) => {
                self.bind_all(bindings)?;
                self.value(body)
            }
            Kind::Apply(Op::If, operands) => {
                let condition = self.word(&operands[0])?;
                self.choose(condition, &operands[1], &operands[2], &expr.ty)
            }
            Kind::Apply(op @ (Op::And | Op::Or), operands) => {
                self.short_circuit(*op == Op::Or, operands)
            }
            Kind::Apply(Op::Call(function), arguments) => {
                self.call(*function, arguments, Self::value)
            }
            Kind::Each(..)
            | Kind::Apply(Op::Range | Op::Builtin(Indices | Components | Digits | Divisors), _) => {
                self.list_of(expr)
            }
            Kind::Apply(op, operands) => self.apply(*op, operands, expr),
            Kind::Constant(_) | Kind::Local(_) => self.value(expr),
        }
    }

    /// Stages an operation that evaluates all of its operands.
    fn apply(&mut self, op: Op, operands: &[Expr], expr: &Expr) -> Staging<Staged> {
        // These operations loop over a collection among their operands, and never build it.
        if let Some(result) = self.fold(op, operands, expr)? {
            return Ok(result);
        }
        if op == Op::Builtin(Builtin::Graph) {
            return self.graph_of(operands, expr.ty == Type::Digraph);
        }
        if let Some(result) = self.edit_board(op, operands)? {
            return Ok(result);
        }
        let values = self.values(operands)?;
        let tabulate = |stager: &mut Self| stager.tabulate_operation(expr, &values);
        if Self::share_an_index(&values)
            && let Some(table) = self.attempt(tabulate)?
        {
            return Ok(table);
        }
        let directly = |stager: &mut Self| stager.apply_to_values(op, operands, &values, expr);
        let result = self.or_tabulated(directly, tabulate)?;
        Ok(if op == Op::Slice { self.with_written_length(result, &operands[1..]) } else { result })
    }

    fn values(&mut self, exprs: &[Expr]) -> Staging<Vec<Staged>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    /// Writes the code for an operation on staged values, by the type of its first operand.
    fn apply_to_values(
        &mut self,
        op: Op,
        operands: &[Expr],
        values: &[Staged],
        expr: &Expr,
    ) -> Staging<Staged> {
        match (op, operands.first().map(|first| &first.ty)) {
            (Op::Tuple, _) => Ok(Staged::Tuple(values.into())),
            (Op::List, _) => Ok(Staged::list(values.to_vec())),
            (Op::Part(index), _) => self.part(&values[0], index),
            (Op::Compare(how), Some(ty)) => {
                self.compare(how, &values[0], &values[1], ty).map(Staged::truth)
            }
            (Op::Builtin(Builtin::Text), _) => self.apply_to_text(op, values, &expr.ty),
            (Op::Slice, _) if expr.ty == Type::Text => self.apply_to_text(op, values, &expr.ty),
            (Op::In | Op::Builtin(Builtin::Repeat), _)
            | (_, Some(Type::List(_) | Type::Set(_))) => {
                self.apply_to_collection(op, values, operands, &expr.ty)
            }
            (_, Some(Type::Text)) => self.apply_to_text(op, values, &expr.ty),
            (_, Some(Type::Grid)) => self.apply_to_grid(op, values, expr),
            (_, Some(Type::Graph | Type::Digraph)) => self.apply_to_graph(op, values, operands),
            _ => self.arithmetic(op, values, &expr.ty),
        }
    }

    /// Stages `if condition then yes else no`.
    fn choose(&mut self, condition: Word, yes: &Expr, no: &Expr, ty: &Type) -> Staging<Staged> {
        let opposite = self.code.not(condition);
        let yes = self.when(condition, |stager| stager.value(yes))?;
        let no = self.when(opposite, |stager| stager.value(no))?;
        match (yes, no) {
            (Some(yes), Some(no)) => self.merge(condition, &yes, &no, ty),
            (Some(only), None) | (None, Some(only)) => Ok(only),
            (None, None) => {
                let last = self.uncompiled.last().expect("both branches became bail-outs");
                Err(StageError::Rejected(last.clone()))
            }
        }
    }

    /// Stages `and` or `or`. The `decisive` value is the one that ends the evaluation early: false
    /// for `and`, and true for `or`.
    fn short_circuit(&mut self, decisive: bool, operands: &[Expr]) -> Staging<Staged> {
        let mut result = Word::of((!decisive).into());
        for operand in operands {
            let is_undecided = if decisive { self.code.not(result) } else { result };
            if let Some(next) = self.when(is_undecided, |stager| stager.word(operand))? {
                result = self.code.select(is_undecided, next, Word::of(decisive.into()));
            } else {
                // A run that needs this operand bails out, so every other run has the decisive
                // value.
                return Ok(Staged::Known(decisive.into()));
            }
        }
        Ok(Staged::truth(result))
    }

    /// Inlines a call: does some work on the body of a function, with its parameters bound.
    pub fn call<T>(
        &mut self,
        function: ItemId,
        arguments: &[Expr],
        work: impl FnOnce(&mut Self, &Expr) -> Staging<T>,
    ) -> Staging<T> {
        let program = self.program;
        let Body::Function(body) = &program.item(function).body else {
            return Err(Unsupported::OPERATION.into());
        };
        if self.nesting.calls >= DEEPEST_CALL {
            return Err(Unsupported::DEEP_CALLS.into());
        }
        let parameters = self.values(arguments)?.into_iter().enumerate();
        let inline = |stager: &mut Self| stager.scoped(parameters, |stager| work(stager, body));
        self.nested(|nesting| nesting.calls += 1, inline)
    }

    /// Stages the clauses of a `let`, and binds their names.
    pub fn bind_all(&mut self, bindings: &[Clause]) -> Staging<()> {
        bindings.iter().try_for_each(|binding| {
            let Clause::Let(pattern, expr) = binding else {
                unreachable!("a `let` has only bindings")
            };
            if let Pattern::Name(local) = pattern
                && let Some(segments) = self.own_segments(expr)?
            {
                self.bind_segments(*local, segments);
                return Ok(());
            }
            let value = self.value(expr)?;
            self.bind(pattern, value)
        })
    }

    pub(super) fn bind(&mut self, pattern: &Pattern, value: Staged) -> Staging<()> {
        match pattern {
            Pattern::Name(local) => {
                self.segmented.remove(local);
                self.locals.insert(*local, value);
            }
            Pattern::Tuple(parts) => {
                for (index, pattern) in parts.iter().enumerate() {
                    let part = self.part(&value, index)?;
                    self.bind(pattern, part)?;
                }
            }
        }
        Ok(())
    }
}
