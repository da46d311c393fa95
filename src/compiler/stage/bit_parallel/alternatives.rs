//! Bit-parallel evaluation of values that depend both on the member and on the position.
//!
//! In a [bit-parallel loop](super), a value that depends only on the member is a
//! table. The length of the line of stones that starts at the member is not, since it also depends
//! on the board. But each way through the `if`s and the calls that compute it gives a table. So
//! such a value is held as some *alternatives*: a partition of the active members into masks, with
//! a table for each. This is symbolic execution, with masks for its path conditions.
//!
//! A way that no member can take is not followed. So a recursive function that walks along a line
//! is unrolled only as far as the edge of the board, and each step becomes a shift and an `and`.
//!
//! Lists that are built in this way have [segments](super::segments) instead.

use crate::compiler::code::Bits;
use crate::compiler::stage::staged::Staged;
use crate::compiler::stage::stager::Stager;
use crate::compiler::stage::unsupported::{Staging, Unsupported};
use crate::language::ir::{Clause, Expr, Kind, Local, Op, Pattern};
use crate::language::value::Type;

/// The most alternatives of one value, or segments of one list. Each has its own code.
const MOST_PIECES: usize = 256;

/// Stages something for some of the members, and gives the pieces of its result.
pub type Continuation<'w, 'a, T> = dyn FnMut(&mut Stager<'a>, &Expr, &Bits) -> Staging<Vec<T>> + 'w;

/// The pieces that some work gives for each of some items, one after another.
pub fn joined<I, T>(
    items: impl IntoIterator<Item = I>,
    mut work: impl FnMut(I) -> Staging<Vec<T>>,
) -> Staging<Vec<T>> {
    let mut pieces = Vec::new();
    for item in items {
        pieces.extend(work(item)?);
        if pieces.len() > MOST_PIECES {
            return Err(Unsupported::NOT_BIT_PARALLEL.into());
        }
    }
    Ok(pieces)
}

/// Whether a comprehension only keeps some members of one collection, which a mask can do.
fn is_a_filter(clauses: &[Clause], member: &Expr) -> bool {
    matches!(clauses, [Clause::For(Pattern::Name(local), _), rest @ ..]
        if member.is_local(*local) && !rest.iter().any(|clause| matches!(clause, Clause::For(..))))
}

impl<'a> Stager<'a> {
    /// Whether an expression is worth following way by way: it calls a function that was not
    /// inlined, builds a list that no mask can hold, or reads a list that has segments.
    pub fn has_ways(&self, expr: &Expr) -> bool {
        let mut found = false;
        expr.walk(&mut |inner| {
            found |= match &inner.kind {
                Kind::Apply(Op::Call(_), _) => {
                    inner.free_locals().iter().any(|own| own.1.is_board())
                }
                Kind::Each(clauses, member) => !is_a_filter(clauses, member),
                Kind::Local(local) => self.segmented.contains_key(local),
                _ => false,
            }
        });
        found && !self.has_one_index(expr)
    }

    /// The values that an expression has for the active members, each with the members that have it.
    pub fn alternatives(&mut self, expr: &Expr, active: &Bits) -> Staging<Vec<(Bits, Staged)>> {
        if active.is_none() {
            return Ok(Vec::new());
        } else if !self.varies(expr) {
            return Ok(vec![(active.clone(), self.value_for(expr, active)?)]);
        } else if self.has_one_index(expr) {
            return self.plain_alternatives(expr, active);
        }
        self.deeper(|stager| {
            if expr.ty != Type::Bool
                && let Some(found) = stager.each_way(expr, active, &mut Self::alternatives)?
            {
                return Ok(found);
            } else if expr.ty == Type::Bool || !stager.has_ways(expr) {
                return stager.plain_alternatives(expr, active);
            }
            stager.with_split_operands(expr, active, &mut Self::plain_alternatives)
        })
    }

    /// The alternatives of a condition, of a symbol on a board, or of what a table can hold.
    fn plain_alternatives(&mut self, expr: &Expr, active: &Bits) -> Staging<Vec<(Bits, Staged)>> {
        let is_table = self.has_one_index(expr);
        let mut found = match expr.ty {
            Type::Bool if !is_table => {
                let passed = self.members_where(expr, active)?;
                let failed = self.code.difference(active, &passed);
                vec![(passed, Staged::Known(true.into())), (failed, Staged::Known(false.into()))]
            }
            Type::Symbol if !is_table => {
                let by_symbol = self.members_by_symbol(expr, active, None)?.into_iter();
                let known = |(symbol, members): (char, Bits)| {
                    (self.code.intersection(&members, active), Staged::Known(symbol.into()))
                };
                by_symbol.map(known).collect()
            }
            _ => {
                let table = self.table_for(expr, active)?;
                vec![(active.clone(), Staged::table(table.index, table.values.iter().cloned()))]
            }
        };
        found.retain(|(members, _)| !members.is_none());
        Ok(found)
    }

    /// If an expression is an `if`, a `let` or a call, goes on with each expression that may give
    /// its value, and with the members for which it does.
    pub fn each_way<T>(
        &mut self,
        expr: &Expr,
        active: &Bits,
        go_on: &mut Continuation<'_, 'a, T>,
    ) -> Staging<Option<Vec<T>>> {
        let pieces = match &expr.kind {
            Kind::Apply(Op::If, operands) => {
                let chosen = self.members_where(&operands[0], active)?;
                let others = self.code.difference(active, &chosen);
                let branches = operands[1..].iter().zip([chosen, others]);
                joined(branches, |(branch, members)| go_on(self, branch, &members))
            }
            Kind::Let(bindings, body) => self.after_bindings(bindings, body, active, go_on),
            Kind::Apply(Op::Call(function), _) => {
                self.with_split_operands(expr, active, &mut |stager, call, members| {
                    let (_, arguments) = call.as_applied().expect("it is still a call");
                    stager.activate(members);
                    stager.call(*function, arguments, |stager, body| go_on(stager, body, members))
                })
            }
            _ => return Ok(None),
        };
        pieces.map(Some)
    }

    fn after_bindings<T>(
        &mut self,
        bindings: &[Clause],
        body: &Expr,
        active: &Bits,
        go_on: &mut Continuation<'_, 'a, T>,
    ) -> Staging<Vec<T>> {
        let [Clause::Let(pattern, expr), rest @ ..] = bindings else {
            return go_on(self, body, active);
        };
        self.each_binding(pattern, expr, active, &mut |stager, members| {
            stager.after_bindings(rest, body, members, go_on)
        })
    }

    /// Binds each alternative of the value of a `let`, and goes on with the members that have it. A
    /// list with segments is bound once for all members.
    pub fn each_binding<T>(
        &mut self,
        pattern: &Pattern,
        expr: &Expr,
        active: &Bits,
        go_on: &mut dyn FnMut(&mut Self, &Bits) -> Staging<Vec<T>>,
    ) -> Staging<Vec<T>> {
        if let Pattern::Name(local) = pattern
            && self.varies(expr)
            && self.has_segments(expr)
        {
            let segments = self.segments(expr, active)?;
            self.bind_segments(*local, segments);
            return go_on(self, active);
        }
        joined(self.alternatives(expr, active)?, |(members, value)| {
            self.bind(pattern, value)?;
            go_on(self, &members)
        })
    }

    /// Goes on with an operation for each combination of the alternatives of its operands. Each
    /// operand that depends on the member is replaced by a new local, which holds a table.
    pub fn with_split_operands<T>(
        &mut self,
        expr: &Expr,
        active: &Bits,
        go_on: &mut Continuation<'_, 'a, T>,
    ) -> Staging<Vec<T>> {
        let (op, operands) = expr.as_applied().ok_or(Unsupported::NOT_BIT_PARALLEL)?;
        let mut combinations = vec![(active.clone(), Vec::new())];
        for operand in operands {
            combinations = joined(combinations, |(members, earlier): (Bits, Vec<Expr>)| {
                let extended = |last: Expr| [&earlier[..], &[last]].concat();
                if !self.varies(operand) {
                    return Ok(vec![(members, extended(operand.clone()))]);
                }
                let alternatives = self.alternatives(operand, &members)?.into_iter();
                let named = |(members, value)| (members, extended(self.named(value, operand)));
                Ok(alternatives.map(named).collect())
            })?;
        }
        joined(combinations, |(members, operands)| {
            go_on(self, &Expr::apply(op, operands, expr.ty.clone(), &expr.span), &members)
        })
    }

    /// A new local that holds a value of `expr`. Its number is one that no rules use.
    fn named(&mut self, value: Staged, expr: &Expr) -> Expr {
        let local = Local::MAX - self.locals_made;
        self.locals_made += 1;
        self.locals.insert(local, value);
        Expr::local(local, expr.ty.clone(), &expr.span)
    }
}
