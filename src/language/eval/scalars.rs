//! Compiles the operations whose result is a scalar: arithmetic on ints, logic, and folds such as
//! `sum` and `any`.
//!
//! A *scalar* is an int, a bool, a player, an outcome or a symbol, represented as an `i64`. A bool
//! is 0 or 1. An operation that has no code here falls back on `Compiler::boxed`, which works on
//! the general enum `Value`.

use super::code::{Code, Stream};
use super::compiler::Compiler;
use super::frame::{Place, is_scalar};
use super::machine::Machine;
use super::pure::{division_by_zero, empty_collection, overflow};
use super::streams::{is_stream, range_length};
use crate::base::error::{Locate, Result, mistake};
use crate::base::limits::Limit;
use crate::language::ir::{Builtin, Expr, Kind, Op, modulo, quotient};
use crate::language::syntax::ast::Comparison;
use crate::language::value::Type;
use crate::theory::Winner;

impl Compiler {
    /// Compiles an expression whose type is a scalar.
    pub fn scalar(&mut self, expr: &Expr) -> Code<i64> {
        if let Kind::Constant(value) = &expr.kind {
            return Code::Constant(value.scalar());
        }
        let special = self.control(expr, Self::scalar).or_else(|| {
            let (op, operands) = expr.as_applied()?;
            if op == Op::Index && matches!(operands[0].ty, Type::List(_)) {
                return Some(self.scalar_member(&operands[0], &operands[1], &expr.span));
            }
            self.arithmetic(op, operands, expr)
                .or_else(|| self.logic(op, operands, expr))
                .or_else(|| self.fold(op, operands, expr))
                .or_else(|| self.scalar_of_geometry(op, operands))
                .or_else(|| self.int_question(op, operands, expr))
        });
        special.unwrap_or_else(|| {
            let boxed = self.boxed(expr);
            Code::new(move |m| Ok(boxed.run(m)?.scalar()))
        })
    }

    /// Compiles an operation on two scalars. A constant second operand is common, and gets a
    /// closure of its own.
    #[inline(always)]
    fn binary(
        &mut self,
        operands: &[Expr],
        expr: &Expr,
        apply: impl Fn(i64, i64) -> Result<i64> + Send + Sync + 'static,
    ) -> Code<i64> {
        let span = expr.span.clone();
        match (self.scalar(&operands[0]), self.scalar(&operands[1])) {
            (a, Code::Constant(b)) => Code::new(move |m| apply(a.run(m)?, b).at(&span)),
            (a, b) => Code::new(move |m| apply(a.run(m)?, b.run(m)?).at(&span)),
        }
    }

    /// Compiles arithmetic or a comparison on scalars. Returns `None` for any other operation.
    fn arithmetic(&mut self, op: Op, operands: &[Expr], expr: &Expr) -> Option<Code<i64>> {
        if !operands.first().is_some_and(|first| is_scalar(&first.ty)) {
            return None;
        }
        Some(match op {
            Op::Add => self.binary(operands, expr, |a, b| a.checked_add(b).ok_or_else(overflow)),
            Op::Subtract => {
                self.binary(operands, expr, |a, b| a.checked_sub(b).ok_or_else(overflow))
            }
            Op::Multiply => {
                self.binary(operands, expr, |a, b| a.checked_mul(b).ok_or_else(overflow))
            }
            Op::Quotient => self.binary(operands, expr, |a, b| {
                quotient(a, b).ok_or_else(|| if b == 0 { division_by_zero() } else { overflow() })
            }),
            Op::Modulo => {
                self.binary(operands, expr, |a, b| modulo(a, b).ok_or_else(division_by_zero))
            }
            Op::Xor => self.binary(operands, expr, |a, b| Ok(a ^ b)),
            Op::Builtin(Builtin::BitAnd) => self.binary(operands, expr, |a, b| Ok(a & b)),
            Op::Builtin(Builtin::BitOr) => self.binary(operands, expr, |a, b| Ok(a | b)),
            Op::Builtin(Builtin::Min) => self.binary(operands, expr, |a, b| Ok(a.min(b))),
            Op::Builtin(Builtin::Max) => self.binary(operands, expr, |a, b| Ok(a.max(b))),
            Op::Compare(Comparison::Equal) => {
                self.binary(operands, expr, |a, b| Ok((a == b).into()))
            }
            Op::Compare(Comparison::NotEqual) => {
                self.binary(operands, expr, |a, b| Ok((a != b).into()))
            }
            Op::Compare(Comparison::Less) => self.binary(operands, expr, |a, b| Ok((a < b).into())),
            Op::Compare(Comparison::AtMost) => {
                self.binary(operands, expr, |a, b| Ok((a <= b).into()))
            }
            Op::Compare(Comparison::Greater) => {
                self.binary(operands, expr, |a, b| Ok((a > b).into()))
            }
            Op::Compare(Comparison::AtLeast) => {
                self.binary(operands, expr, |a, b| Ok((a >= b).into()))
            }
            Op::Negate | Op::Builtin(Builtin::Abs) => {
                let operand = self.scalar(&operands[0]);
                let span = expr.span.clone();
                let apply = if op == Op::Negate { i64::checked_neg } else { i64::checked_abs };
                Code::new(move |m| apply(operand.run(m)?).ok_or_else(overflow).at(&span))
            }
            _ => return None,
        })
    }

    /// Compiles `not`, `and`, `or`, the test in `pick`, or membership of a range. Returns `None`
    /// for any other operation.
    fn logic(&mut self, op: Op, operands: &[Expr], expr: &Expr) -> Option<Code<i64>> {
        Some(match op {
            Op::Not => {
                let operand = self.scalar(&operands[0]);
                Code::new(move |m| Ok(operand.run(m)? ^ 1))
            }
            Op::And | Op::Or => {
                let all: Vec<Code<i64>> =
                    operands.iter().map(|operand| self.scalar(operand)).collect();
                // The value that settles the result at once: true for `or`, and false for `and`.
                let decisive = i64::from(op == Op::Or);
                Code::new(move |m| {
                    for operand in &all {
                        if operand.run(m)? == decisive {
                            return Ok(decisive);
                        }
                    }
                    Ok(decisive ^ 1)
                })
            }
            Op::IsLeft => {
                let player = self.scalar(&operands[0]);
                let span = expr.span.clone();
                Code::new(move |m| match player.run(m)? {
                    draw if draw == Winner::Draw as i64 => {
                        Err(mistake(&span, "`pick` needs Left or Right, but is given Draw"))
                    }
                    player => Ok((player == Winner::Left as i64).into()),
                })
            }
            Op::In if let Some((Op::Range, ends)) = operands[1].as_applied() => {
                let member = self.scalar(&operands[0]);
                let low = self.scalar(&ends[0]);
                let high = self.scalar(&ends[1]);
                Code::new(move |m| {
                    let member = member.run(m)?;
                    Ok((low.run(m)?..=high.run(m)?).contains(&member).into())
                })
            }
            _ => return None,
        })
    }

    /// Compiles a built-in that reduces a collection to a scalar, without building the collection.
    /// Returns `None` for any other operation.
    fn fold(&mut self, op: Op, operands: &[Expr], expr: &Expr) -> Option<Code<i64>> {
        let (Op::Builtin(builtin), [source, ..]) = (op, operands) else { return None };
        let of_scalars = source.ty.member().is_some_and(|member| is_scalar(&member));

        Some(match builtin {
            Builtin::Len => return self.length(source, expr),
            _ if !of_scalars => return None,
            Builtin::Any | Builtin::All => {
                let (stream, slot) = self.scalar_stream(source);
                let decisive = i64::from(builtin == Builtin::Any);
                Code::new(move |m| {
                    let ran_out = stream(m, &mut |m| Ok(m.frame.scalars[slot] != decisive))?;
                    Ok(decisive ^ i64::from(ran_out))
                })
            }
            Builtin::Sum => {
                self.reduce(source, expr, || Ok(0), |a, b| a.checked_add(b).ok_or_else(overflow))
            }
            Builtin::NimSum => self.reduce(source, expr, || Ok(0), |a, b| Ok(a ^ b)),
            Builtin::Min if operands.len() == 1 => {
                self.reduce(source, expr, || Err(empty_collection("min")), |a, b| Ok(a.min(b)))
            }
            Builtin::Max if operands.len() == 1 => {
                self.reduce(source, expr, || Err(empty_collection("max")), |a, b| Ok(a.max(b)))
            }
            Builtin::Count => {
                let wanted = self.scalar(&operands[1]);
                let (stream, slot) = self.scalar_stream(source);
                Code::new(move |m| {
                    let wanted = wanted.run(m)?;
                    let mut count = 0;
                    stream(m, &mut |m| {
                        count += i64::from(m.frame.scalars[slot] == wanted);
                        Ok(true)
                    })?;
                    Ok(count)
                })
            }
            _ => return None,
        })
    }

    /// The loop over a collection of scalars, and the slot in which it leaves each member.
    fn scalar_stream(&mut self, source: &Expr) -> (Stream, usize) {
        match self.stream(source) {
            (stream, Place::Scalar(slot)) => (stream, slot),
            _ => unreachable!("the members are scalars"),
        }
    }

    /// Compiles a fold from the left, whose result on an empty collection is given by `if_empty`.
    fn reduce(
        &mut self,
        source: &Expr,
        expr: &Expr,
        if_empty: impl Fn() -> Result<i64> + Send + Sync + 'static,
        combine: impl Fn(i64, i64) -> Result<i64> + Send + Sync + 'static,
    ) -> Code<i64> {
        let (stream, slot) = self.scalar_stream(source);
        let span = expr.span.clone();
        Code::new(move |m| {
            let mut total: Option<i64> = None;
            stream(m, &mut |m| {
                let member = m.frame.scalars[slot];
                total = Some(total.map_or(Ok(member), |total| combine(total, member)).at(&span)?);
                Ok(true)
            })?;
            total.map_or_else(|| if_empty().at(&span), Ok)
        })
    }

    /// Compiles `len` of a collection. Returns `None` if the collection must be built as a `Value`
    /// and then measured.
    fn length(&mut self, source: &Expr, expr: &Expr) -> Option<Code<i64>> {
        Some(match source.as_applied() {
            Some((Op::Range, ends)) => self.binary(ends, expr, |low, high| {
                i64::try_from(range_length(low, high)).map_err(|_| overflow())
            }),
            // An enumeration is held to the limits of one that is built, so that an absurdly large
            // one is refused instead of being counted for ever.
            Some((op, _)) if super::pure::enumerates(op) => {
                let stream = self.enumerated(source, true).0;
                let span = source.span.clone();
                Code::new(move |m| {
                    let mut count = 0;
                    let mut add = |_: &mut Machine<'_>| -> Result<bool> {
                        count = Limit::Collection.admit(count + 1)?;
                        Ok(true)
                    };
                    stream(m, &mut add).at(&span)?;
                    Ok(count as i64)
                })
            }
            _ if is_stream(source) => {
                let stream = self.stream(source).0;
                Code::new(move |m| {
                    let mut count = 0;
                    stream(m, &mut |_| {
                        count += 1;
                        Ok(true)
                    })?;
                    Ok(count)
                })
            }
            _ if matches!(source.ty, Type::List(_) | Type::Set(_) | Type::Text) => {
                self.length_of_sequence(source, 0)
            }
            _ => return None,
        })
    }
}
