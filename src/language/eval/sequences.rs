//! Compiles the operations that read a list in place: its length, one member, a slice, and a loop
//! over it.
//!
//! The checker lets these take a text by converting it to a list of symbols. That would make `s[i]`
//! cost as much as the whole text, so the conversion is left out here, and the text is read as it is.
//! A *sequence* is a list, a set, or a text that stands for the list of its symbols.

use super::code::{Code, Stream, stream};
use super::compiler::Compiler;
use super::frame::Place;
use super::machine::Machine;
use super::pure::{admit_members, index_below};
use crate::base::error::{Locate, Result};
use crate::base::source::Span;
use crate::language::ir::{Expr, Op};
use crate::language::value::{Type, Value, require_symbols};

/// Copying this many symbols of a text takes about as long as one tick.
const SYMBOLS_PER_TICK: usize = 8;

/// Code that gives a sequence.
struct SequenceCode {
    code: Code<Value>,
    /// The place to blame if a text holds a character that is no symbol.
    span: Span,
}

impl SequenceCode {
    /// Passes the sequence and its length to `look`.
    #[inline(always)]
    fn peek<T>(
        &self,
        machine: &mut Machine<'_>,
        look: impl FnOnce(&Value, usize) -> Result<T>,
    ) -> Result<T> {
        self.code.peek(machine, |sequence| look(sequence, self.length(sequence)?))
    }

    #[inline(always)]
    fn length(&self, sequence: &Value) -> Result<usize> {
        match sequence {
            Value::Text(text) => require_symbols(text).at(&self.span).map(|()| text.length()),
            _ => Ok(sequence.items().len()),
        }
    }
}

/// A member of a sequence of scalars, as its machine word.
#[inline(always)]
fn scalar_at(sequence: &Value, index: usize) -> i64 {
    match sequence {
        Value::Text(text) => u32::from(text.symbol(index)).into(),
        _ => sequence.items()[index].scalar(),
    }
}

impl Compiler {
    fn sequence(&mut self, list: &Expr) -> SequenceCode {
        let source = match list.as_applied() {
            Some((Op::Widen, [text])) if text.ty == Type::Text => text,
            _ => list,
        };
        SequenceCode { code: self.value(source), span: list.span.clone() }
    }

    /// The number of members of a collection, or of characters in a text, plus `offset`.
    pub(super) fn length_of_sequence(&mut self, source: &Expr, offset: i64) -> Code<i64> {
        if source.ty == Type::Text {
            let text = self.value(source);
            return Code::new(move |m| {
                text.peek(m, |text| Ok(text.as_text().length() as i64 + offset))
            });
        }
        let sequence = self.sequence(source);
        Code::new(move |m| sequence.peek(m, |_, length| Ok(length as i64 + offset)))
    }

    /// `list[index]`, where the members are scalars.
    pub(super) fn scalar_member(&mut self, list: &Expr, index: &Expr, span: &Span) -> Code<i64> {
        let sequence = self.sequence(list);
        let index = self.scalar(index);
        let span = span.clone();
        Code::new(move |m| {
            let index = index.run(m)?;
            sequence
                .peek(m, |all, length| Ok(scalar_at(all, index_below(length, index).at(&span)?)))
        })
    }

    /// `list[index]`, where the members are not scalars.
    pub(super) fn member(&mut self, list: &Expr, index: &Expr, span: &Span) -> Code<Value> {
        let sequence = self.sequence(list);
        let index = self.scalar(index);
        let span = span.clone();
        Code::new(move |m| {
            let index = index.run(m)?;
            sequence.peek(m, |all, length| {
                Ok(all.items()[index_below(length, index).at(&span)?].clone())
            })
        })
    }

    /// The slice `expr`, whose operands are a list, its first index, and perhaps its last.
    pub(super) fn slice(&mut self, expr: &Expr, operands: &[Expr]) -> Code<Value> {
        let sequence = self.sequence(&operands[0]);
        let first = self.scalar(&operands[1]);
        let last = operands.get(2).map(|last| self.scalar(last));
        let span = expr.span.clone();
        let gives_text = expr.ty == Type::Text;
        Code::new(move |m| {
            let all = sequence.code.run(m)?;
            let length = sequence.length(&all)?;
            let first = first.run(m)?;
            let last = last.as_ref().map_or(Ok(length as i64 - 1), |last| last.run(m))?;
            let indices = if first > last {
                0..0
            } else {
                index_below(length, first).at(&span)?..index_below(length, last).at(&span)? + 1
            };
            if let (Value::Text(text), true) = (&all, gives_text) {
                m.budget.spend(1 + indices.len() / SYMBOLS_PER_TICK).at(&span)?;
                return Ok(Value::Text(text.slice(indices)));
            }
            admit_members(indices.len(), m.budget).at(&span)?;
            Ok(match &all {
                Value::Text(text) => Value::list(indices.map(|index| text.symbol(index))),
                _ if gives_text => {
                    let symbols = all.items()[indices].iter().map(Value::symbol);
                    symbols.collect::<String>().as_str().into()
                }
                _ => Value::List(all.items()[indices].into()),
            })
        })
    }

    /// The loop over a sequence, which leaves each member in `place`.
    pub(super) fn members(&mut self, source: &Expr, place: Place) -> Stream {
        let sequence = self.sequence(source);
        stream(move |m, next| {
            let all = match &sequence.code {
                Code::Constant(all) => all,
                code => &code.run(m)?,
            };
            for index in 0..sequence.length(all)? {
                m.budget.tick()?;
                match place {
                    Place::Scalar(slot) => m.frame.scalars[slot] = scalar_at(all, index),
                    _ => m.frame.store(place, all.items()[index].clone()),
                }
                if !next(m)? {
                    return Ok(false);
                }
            }
            Ok(true)
        })
    }
}
