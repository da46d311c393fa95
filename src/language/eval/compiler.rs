//! Compiles typed expressions to closures. This file has the entry point, and the operations on
//! *boxed* values. Those are held in the general enum `Value`, and not in a faster representation
//! such as a bare `i64`.
//!
//! Each operation has one implementation, in the representation that suits it (see the table in
//! [`super`]). An operation that has no special implementation boxes its operands and calls
//! [`pure::apply`].

use super::clauses::Steps;
use super::code::{Banked, Code};
use super::frame::{FrameSize, Place, is_scalar};
use super::machine::{Frames, Machine};
use super::{pure, streams};
use crate::base::error::{Locate, Result};
use crate::language::ir::{Builtin, Expr, Kind, Local, Op, Variable};
use crate::language::value::{Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A list literal, such as `[xs, xs]`, is charged to the budget for its members at all depths
/// (`Value::weight`) only if its type has more nodes than this. With a smaller type, lists cannot
/// nest deeply enough to matter.
const LARGEST_UNCHARGED_TYPE: usize = 12;

/// Compiles any number of expressions to run in one frame.
#[derive(Default)]
pub struct Compiler {
    pub(super) frame_size: FrameSize,
    /// The slot of each local that has been bound so far.
    pub(super) places: FxHashMap<Local, Place>,
}

pub(super) type Arguments = SmallVec<[Value; 3]>;

/// Evaluates operands from left to right.
#[inline(always)]
pub(super) fn run_all(codes: &[Code<Value>], machine: &mut Machine<'_>) -> Result<Arguments> {
    let mut values = Arguments::new();
    for code in codes {
        values.push(code.run(machine)?);
    }
    Ok(values)
}

impl Compiler {
    /// Gives a variable a slot, which the caller will fill.
    pub fn declare(&mut self, variable: &Variable) -> Place {
        let place = self.frame_size.add(&variable.ty);
        self.places.insert(variable.local, place);
        place
    }

    /// The slot of a local, which must have been declared or bound.
    pub fn place_of(&self, local: Local) -> Place {
        self.places[&local]
    }

    /// Frames that are large enough for all the code that has been compiled so far.
    pub fn frames(&self) -> Frames {
        Frames::new(self.frame_size)
    }

    /// Compiles an expression of any type to code that returns a boxed value.
    pub fn value(&mut self, expr: &Expr) -> Code<Value> {
        match &expr.kind {
            Kind::Constant(value) => Code::Constant(value.clone()),
            Kind::Apply(Op::Call(_) | Op::Question(_), _) => self.boxed(expr),
            _ if is_scalar(&expr.ty) => {
                let scalar = self.scalar(expr);
                let ty = expr.ty.clone();
                Code::new(move |m| Ok(Value::from_scalar(&ty, scalar.run(m)?)))
            }
            _ if expr.ty.is_cell() => {
                let cell = self.cell(expr);
                Code::new(move |m| Ok(cell.run(m)?.into()))
            }
            _ if expr.ty == Type::Grid => {
                let grid = self.grid(expr);
                Code::new(move |m| grid.run(m).map(|slot| m.frame.grids[slot].clone().into()))
            }
            _ => self.control(expr, Self::value).unwrap_or_else(|| self.boxed(expr)),
        }
    }

    /// Compiles a local, an `if` or a `let`, which work alike in every representation. `compile`
    /// compiles the parts. Returns `None` for any other expression.
    pub(super) fn control<T: Banked>(
        &mut self,
        expr: &Expr,
        compile: fn(&mut Self, &Expr) -> Code<T>,
    ) -> Option<Code<T>> {
        Some(match &expr.kind {
            Kind::Local(local) => {
                let (Place::Scalar(slot)
                | Place::Cell(slot)
                | Place::Grid(slot)
                | Place::Value(slot)) = self.place_of(*local);
                Code::Slot(slot)
            }
            Kind::Apply(Op::If, operands) => {
                let condition = self.scalar(&operands[0]);
                let yes = compile(self, &operands[1]);
                let no = compile(self, &operands[2]);
                Code::new(move |m| if condition.run(m)? != 0 { yes.run(m) } else { no.run(m) })
            }
            Kind::Let(bindings, body) => {
                let steps: Steps = self.clauses(bindings);
                let body = compile(self, body);
                Code::new(move |m| steps.bind(m).and_then(|()| body.run(m)))
            }
            _ => return None,
        })
    }

    pub(super) fn values(&mut self, exprs: &[Expr]) -> Vec<Code<Value>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    /// Compiles an operation on boxed operands, or a loop whose members are to be collected.
    pub(super) fn boxed(&mut self, expr: &Expr) -> Code<Value> {
        let Some((op, operands)) = expr.as_applied().filter(|_| !streams::is_stream(expr)) else {
            return self.collected(expr);
        };
        let span = expr.span.clone();
        let ty = expr.ty.clone();
        if op == Op::Index && matches!(operands[0].ty, Type::List(_)) {
            return self.member(&operands[0], &operands[1], &span);
        } else if op == Op::Slice {
            return self.slice(expr, operands);
        }
        let operands = self.values(operands);
        match op {
            Op::Call(id) => Code::new(move |m| {
                let arguments = run_all(&operands, m)?;
                m.call_item(id, arguments).at(&span)
            }),
            Op::Position(id) => Code::new(move |m| {
                let position =
                    m.program.games.position(m.program, id, run_all(&operands, m)?.into_vec());
                // There is an oracle only outside the rules of a game. So this tests the `require`
                // lines only for positions that the user writes. Those that rules make are tested
                // as the results of their moves.
                if m.oracle.is_some() {
                    m.program.admit(&position, m.budget).at(&span)?;
                }
                Ok(position.into())
            }),
            Op::Question(question) => Code::new(move |m| {
                let arguments = run_all(&operands, m)?;
                m.oracle().and_then(|oracle| oracle.ask(question, &arguments)).at(&span)
            }),
            // Lists share their members, so a few lines can build a nested list that is too large
            // ever to traverse. Charging for its full size stops that early.
            Op::List if ty.size().is_ok_and(|size| size > LARGEST_UNCHARGED_TYPE) => {
                Code::new(move |m| {
                    let list = Value::List(run_all(&operands, m)?[..].into());
                    m.budget.spend(list.weight().at(&span)?).at(&span)?;
                    Ok(list)
                })
            }
            Op::Builtin(Builtin::Read) => Code::new(move |m| {
                let written = &run_all(&operands, m)?[0];
                m.budget.spend(written.text().len()).at(&span)?;
                Ok(crate::language::syntax::read_game(written.text(), &span)?.into())
            }),
            // Most operations have one or two operands, which need no vector.
            _ if operands.len() == 1 => {
                Code::new(move |m| pure::apply(op, &[operands[0].run(m)?], &ty, m).at(&span))
            }
            _ if operands.len() == 2 => Code::new(move |m| {
                pure::apply(op, &[operands[0].run(m)?, operands[1].run(m)?], &ty, m).at(&span)
            }),
            _ => Code::new(move |m| {
                let arguments = run_all(&operands, m)?;
                pure::apply(op, &arguments, &ty, m).at(&span)
            }),
        }
    }
}
