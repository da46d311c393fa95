//! Compiles loops over collections that need never be built, such as ranges and comprehensions.
//!
//! Such a loop is called a *stream*. It puts each member in a slot of the frame (see `frame`), and
//! then runs the loop's body. The stream is the only implementation of such a collection: where the
//! whole value is wanted, the stream runs and its members are collected.

use super::clauses::Steps;
use super::code::{Code, Stream, stream};
use super::compiler::{Compiler, run_all};
use super::frame::{Place, next_slot};
use super::graph_files::each_graph;
use super::machine::Machine;
use super::pure;
use crate::base::error::{Locate, Result};
use crate::base::limits::Limit;
use crate::language::ir::{Builtin, Expr, Kind, Op};
use crate::language::value::{Type, Value};

/// Whether a collection is implemented only as a loop.
pub(super) fn is_stream(expr: &Expr) -> bool {
    use Builtin::{Around, Cells, Find, Flips, Group, Images, Ray, Regions, Slide};
    match &expr.kind {
        Kind::Each(..) | Kind::Apply(Op::Range | Op::Placements, _) => true,
        Kind::Apply(
            Op::Builtin(Around | Cells | Find | Flips | Group | Images | Ray | Regions | Slide),
            operands,
        ) => operands[0].ty == Type::Grid,
        Kind::Apply(op, _) => pure::enumerates(*op),
        _ => false,
    }
}

/// The length of the range from `low` to `high`, including both. The length may not fit in an
/// `i64`.
pub(super) fn range_length(low: i64, high: i64) -> i128 {
    (i128::from(high) - i128::from(low) + 1).max(0)
}

impl Compiler {
    /// Compiles the loop over any collection. Returns the loop and the slot in which it leaves each
    /// member.
    pub(super) fn stream(&mut self, source: &Expr) -> (Stream, Place) {
        let member = source.ty.member().unwrap_or(Type::Unknown);
        match &source.kind {
            Kind::Each(clauses, body) => {
                let mut steps = self.clauses(clauses);
                let place = self.place(body, &mut steps);
                (stream(move |m, next| steps.run(m, next)), place)
            }
            Kind::Apply(Op::Range, ends) => {
                let low = self.scalar(&ends[0]);
                let high = self.scalar(&ends[1]);
                self.counting(low, high)
            }
            Kind::Apply(Op::Builtin(Builtin::Indices), list) => {
                let last = self.length_of_sequence(&list[0], -1);
                self.counting(Code::Constant(0), last)
            }
            Kind::Apply(Op::List, members) => self.listed(members, &member),
            Kind::Apply(op, _) if pure::enumerates(*op) => self.enumerated(source, false),
            Kind::Apply(
                Op::Builtin(builtin @ (Builtin::Flips | Builtin::Images | Builtin::Regions)),
                operands,
            ) => self.grids_of_grid(*builtin, operands),
            Kind::Apply(op, operands) if is_stream(source) => {
                self.cells_of_grid(*op, operands, &source.span)
            }
            _ => {
                let place = self.frame_size.add(&member);
                (self.members(source, place), place)
            }
        }
    }

    /// The loop from `low` to `high`, including both.
    fn counting(&mut self, low: Code<i64>, high: Code<i64>) -> (Stream, Place) {
        let slot = next_slot(&mut self.frame_size.scalars);
        let code = stream(move |m, next| {
            for member in low.run(m)?..=high.run(m)? {
                m.budget.tick()?;
                m.frame.scalars[slot] = member;
                if !next(m)? {
                    return Ok(false);
                }
            }
            Ok(true)
        });
        (code, Place::Scalar(slot))
    }

    /// The loop over a list that is written out. All of its members are evaluated before the first
    /// is visited.
    fn listed(&mut self, members: &[Expr], ty: &Type) -> (Stream, Place) {
        let mut steps = Steps::default();
        let places: Vec<Place> =
            members.iter().map(|member| self.place(member, &mut steps)).collect();
        let place = self.frame_size.add(ty);
        let code = stream(move |m, next| {
            steps.bind(m)?;
            m.budget.spend(places.len())?;
            for &member in &places {
                m.frame.copy(member, place);
                if !next(m)? {
                    return Ok(false);
                }
            }
            Ok(true)
        });
        (code, place)
    }

    /// The loop over an enumeration such as `subsets`, or over a file of graphs. If all the members
    /// are to be `kept`, an enumeration that is too large is refused before it starts.
    pub(super) fn enumerated(&mut self, source: &Expr, kept: bool) -> (Stream, Place) {
        let Some((Op::Builtin(builtin), operands)) = source.as_applied() else {
            unreachable!("only built-ins enumerate")
        };
        let operands = self.values(operands);
        let span = source.span.clone();
        let reads_file = source.reads_file();
        let place = self.frame_size.add(&source.ty.member().unwrap_or(Type::Unknown));
        let code = stream(move |m, next| {
            let arguments = run_all(&operands, m)?;
            let budget = m.budget;
            let mut visit = |member: Value| {
                m.frame.store(place, member);
                next(m)
            };
            if reads_file {
                let path = arguments[0].text();
                let is_directed = builtin == Builtin::Digraphs;
                return each_graph(path, is_directed, &span, budget, &mut visit).at(&span);
            }
            pure::Enumeration { budget, kept, visit: &mut visit }.run(builtin, &arguments).at(&span)
        });
        (code, place)
    }

    /// Compiles code that collects the members of a loop into a list or a set.
    pub(super) fn collected(&mut self, source: &Expr) -> Code<Value> {
        let span = source.span.clone();
        let member = source.ty.member().unwrap_or(Type::Unknown);
        let (stream, place) = match source.as_applied() {
            Some((Op::Range, ends)) => {
                let low = self.scalar(&ends[0]);
                let high = self.scalar(&ends[1]);
                return Code::new(move |m| {
                    let low = low.run(m)?;
                    let high = high.run(m)?;
                    pure::admit_members(range_length(low, high), m.budget).at(&span)?;
                    Ok(Value::list(low..=high))
                });
            }
            Some((op, _)) if pure::enumerates(op) => self.enumerated(source, true),
            _ => self.stream(source),
        };
        // A loop whose type is a set gives its members in order, so they need no sorting.
        let whole = if matches!(source.ty, Type::Set(_)) { Value::Set } else { Value::List };
        Code::new(move |m| {
            let mut members: Vec<Value> = Vec::new();
            let mut keep = |m: &mut Machine<'_>| -> Result<bool> {
                Limit::Collection.admit(members.len() + 1)?;
                m.budget.grow(&mut members, 1)?;
                members.push(m.frame.load(place, &member));
                Ok(true)
            };
            stream(m, &mut keep).at(&span)?;
            pure::admit_members(members.len(), m.budget).at(&span)?;
            Ok(whole(members.into()))
        })
    }
}
