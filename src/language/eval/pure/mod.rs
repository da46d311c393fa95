//! The operations that work on the general enum `Value`. That is everything which `scalars`,
//! `cells` and `grids` do not compile to faster code.
//!
//! The checker has already verified the types of the operands. Errors are returned without a place
//! in the source, and the caller adds it.

mod builtins;
mod collections;
mod comparing;
mod drawings;
mod enumerations;
mod games;
mod graph6;
mod graph_builders;
mod graphs;
mod numbers;
mod texts;

pub use collections::{admit_members, empty_collection, index_below};
pub use enumerations::{Enumeration, enumerates};
pub use games::require_scoring;
pub use graph6::decoded_graph;
pub use graphs::canonical_set_system;
pub use numbers::{division_by_zero, overflow};

use super::machine::Machine;
use crate::base::error::Result;
use crate::language::ir::Op;
use crate::language::value::{Type, Value, widen};

/// Applies an operation to its evaluated operands. `ty` is the type of the result.
pub fn apply(op: Op, arguments: &[Value], ty: &Type, machine: &Machine<'_>) -> Result<Value> {
    let budget = machine.budget;
    Ok(match (op, arguments) {
        (Op::Builtin(builtin), _) => builtins::call(builtin, arguments, ty, machine)?,
        (Op::Widen, [value]) => {
            if let Value::List(members) | Value::Set(members) = value {
                admit_members(members.len(), budget)?;
            }
            widen(value, ty)?
        }
        (Op::Tuple, _) => Value::tuple(arguments.to_vec()),
        (Op::List, _) => Value::List(arguments.into()),
        (Op::Part(index), [tuple]) => tuple.part(index),
        (Op::Compare(comparison), [a, b]) => comparing::holds(comparison, a, b, machine)?.into(),
        (Op::In, [member, all]) => comparing::contains(all, member, machine)?.into(),
        (Op::Index, [Value::Graph(graph), vertex]) => {
            graph.vertices()[graphs::index_of(graph, vertex)? as usize].1.into()
        }
        (Op::OfLength(length), [list]) => collections::of_length(list, length)?,
        (Op::Occurrences, [text, picture]) => {
            texts::occurrences(text.text(), picture.text(), budget)?
        }
        (Op::Rewrite, [text, at, before, after]) => {
            texts::rewritten(text.text(), at.int() as usize, [before.text(), after.text()], budget)?
        }
        (Op::Multiply, [times, Value::Text(text)]) => texts::repeated(text, times, budget)?,
        (Op::Add, [Value::Set(a), Value::Set(b)]) if ty.holds_games() => {
            comparing::set_of_values(&[&a[..], b].concat(), machine)?
        }
        (Op::Subtract, [Value::Set(a), Value::Set(b)]) if ty.holds_games() => {
            comparing::difference_of_values(a, b, machine).map(|rest| Value::Set(rest.into()))?
        }
        _ if *ty == Type::Game => games::apply(op, arguments, machine)?.into(),
        _ if *ty == Type::Number => numbers::apply(op, arguments, budget)?.into(),
        _ => collections::apply(op, arguments, budget)?,
    })
}
