//! Operations on lists and sets, and those on text that treat it as a list. The built-in `grid`,
//! which repeats a tile, is here too.

use super::numbers::{natural, overflow};
use crate::base::budget::{Budget, Stop};
use crate::base::error::{Error, Result};
use crate::base::limits::Limit;
use crate::base::wording::counted;
use crate::board::{Cell, EMPTY, Grid, Shape};
use crate::language::ir::Op;
use crate::language::value::Value;
use std::sync::Arc;

/// Checks that a collection of `count` members is within the limits, and spends a tick (the
/// budget's unit of work) for each member. Call it before the collection is made. It returns the
/// count.
#[inline]
pub fn admit_members(count: impl TryInto<usize>, budget: &Budget) -> Result<usize, Stop> {
    /// Memory is reserved only for more members than this. The budget's regular checks cover
    /// smaller collections.
    const LARGE: usize = 1 << 10;
    let count = Limit::Collection.admit(count)?;
    if count > LARGE {
        budget.reserve(count * size_of::<Value>())?;
    }
    budget.spend(count).map(|()| count)
}

/// Converts an int to an index of this list, or says why it is not one.
#[inline]
pub fn index(members: &[Value], index: i64) -> Result<usize> {
    index_below(members.len(), index)
}

/// Converts an int to an index of a list of this length, or says why it is not one.
#[inline]
pub fn index_below(length: usize, index: i64) -> Result<usize> {
    let found = usize::try_from(index).ok().filter(|&index| index < length);
    found.ok_or_else(|| no_such_index(index, length))
}

#[cold]
fn no_such_index(index: i64, length: usize) -> Error {
    let message = format!("there is no index {index} in a list of {}", counted(length, "member"));
    let help = if index < 0 {
        Some("the last member is `xs[len(xs) - 1]`".into())
    } else {
        (length > 0).then(|| format!("its indices run from 0 to {}", length - 1))
    };
    Error::new(message).with_any_help(help)
}

/// The error of `min` or `max` on a collection with no members.
#[cold]
pub fn empty_collection(builtin: &str) -> Error {
    Error::new(format!("an empty collection has no `{builtin}`"))
}

/// Joins collections, or subtracts one set from another.
pub fn apply(op: Op, arguments: &[Value], budget: &Budget) -> Result<Value> {
    let size = |value: &Value| match value {
        Value::List(members) | Value::Set(members) => members.len(),
        Value::Text(text) => text.len(),
        _ => 0,
    };
    let sizes = arguments.iter().map(size);
    admit_members(if op == Op::Add { sizes.sum() } else { sizes.max().unwrap_or(0) }, budget)?;
    let all = || arguments.iter().flat_map(|list| list.items().iter().cloned());
    Ok(match (op, arguments) {
        (Op::Add, [Value::Text(a), Value::Text(b)]) => [&**a, b].concat().as_str().into(),
        (Op::Add, [Value::Set(_), _]) => Value::set(all().collect()),
        // A chain knows its length, so the list is allocated only once.
        (Op::Add, [a, b]) => Value::List(a.items().iter().chain(&**b.items()).cloned().collect()),
        (Op::Add, _) => Value::list(all()),
        (Op::Subtract, [a, b]) => {
            let stays = |member: &&Value| b.items().binary_search(member).is_err();
            Value::Set(a.items().iter().filter(stays).cloned().collect())
        }
        _ => unreachable!("{op:?} has an implementation for each type that the checker allows"),
    })
}

/// The members of a collection, after spending the ticks for one pass over them.
#[inline]
pub fn paid_for<'a>(collection: &'a Value, budget: &Budget) -> Result<&'a [Value]> {
    admit_members(collection.items().len(), budget)?;
    Ok(collection.items())
}

/// Checks that a list has as many members as the pattern that it is matched with.
pub fn of_length(list: &Value, length: usize) -> Result<Value> {
    if list.items().len() == length {
        return Ok(list.clone());
    }
    Err(Error::new(format!(
        "this pattern has {}, but it is matched with {}",
        counted(length, "member"),
        list.brief()
    )))
}

/// Each distinct member with its count, in order of first appearance.
pub fn tally(members: &[Value]) -> Vec<(Value, usize)> {
    let mut counts = Vec::<(Value, usize)>::new();
    let mut places = rustc_hash::FxHashMap::default();
    for member in members {
        let place = *places.entry(member).or_insert(counts.len());
        counts.extend((place == counts.len()).then(|| (member.clone(), 0)));
        counts[place].1 += 1;
    }
    counts
}

/// A list that is made by changing a copy of some members.
pub fn changed(members: &[Value], change: impl FnOnce(&mut [Value])) -> Value {
    let mut copy: Arc<[Value]> = members.into();
    change(Arc::make_mut(&mut copy));
    Value::List(copy)
}

/// A list without the member at this index.
pub fn without(members: &[Value], index: usize) -> Value {
    Value::List(members[..index].iter().chain(&members[index + 1..]).cloned().collect())
}

pub fn total_of_cells(cells: &[Value]) -> Result<Cell> {
    let add = |(row, col): Cell, next: &Value| {
        row.checked_add(next.cell().0).zip(col.checked_add(next.cell().1))
    };
    cells.iter().try_fold((0, 0), add).ok_or_else(overflow)
}

/// The shape of a flat board, from the arguments that give its size.
pub fn shape(rows: &Value, cols: &Value) -> Result<Shape> {
    Ok(Shape::new(natural(rows, "the number of rows")?, natural(cols, "the number of columns")?)?)
}

/// A board that is covered with copies of a tile. With no tile, the board is empty.
pub fn tiled(rows: &Value, cols: &Value, tile: Option<&Grid>, budget: &Budget) -> Result<Grid> {
    let shape = shape(rows, cols)?;
    budget.spend(shape.area() as usize)?;
    let Some(tile) = tile else { return Ok(Grid::from_fn(shape, |_| EMPTY)) };
    let Shape { rows, cols, .. } = tile.shape();
    if tile.shape().area() == 0 {
        return Err(Error::new("a tile needs at least one cell"));
    }
    Ok(Grid::from_fn(shape, |(row, col)| tile.get((row % i64::from(rows), col % i64::from(cols)))))
}
