//! Converts a value to a more general type: an int to a number or a game, or text to a grid or a
//! list of symbols.
//!
//! `Type::join` says which conversions exist. The checker applies them to constants, and the
//! evaluator applies them to everything else.

use super::types::Type;
use super::{Text, Value};
use crate::base::error::{Error, Result};
use crate::base::wording::counted;
use crate::board::{Grid, GridError};
use crate::engine::game::Term;
use crate::theory::Dyadic;

/// Converts a value to the type `wanted`, which the checker has found that it widens to. This can
/// still fail for text, which may be ragged or may hold a character that is not a symbol.
pub fn widen(value: &Value, wanted: &Type) -> Result<Value> {
    let all = |members: &[Value], member: &Type| -> Result<Vec<Value>> {
        members.iter().map(|item| widen(item, member)).collect()
    };
    Ok(match (value, wanted) {
        (Value::Int(n), Type::Number) => Dyadic::integer(*n).into(),
        (Value::Int(n), Type::Game) => Term::from(Dyadic::integer(*n)).into(),
        (Value::Number(number), Type::Game) => Term::from(number.clone()).into(),
        (Value::Text(text), Type::Grid) => parse_grid(text)?.into(),
        (Value::Text(text), Type::List(_)) => {
            require_symbols(text)?;
            Value::list((0..text.length()).map(|index| text.symbol(index)))
        }
        (Value::List(members) | Value::Set(members), Type::List(member)) => {
            Value::list(all(members, member)?)
        }
        (Value::Set(members), Type::Set(member)) => Value::set(all(members, member)?),
        (Value::Cell(_) | Value::Tuple(_), Type::Tuple(types)) => {
            let parts = (0..types.len()).map(|index| widen(&value.part(index), &types[index]));
            Value::tuple(parts.collect::<Result<_>>()?)
        }
        _ => value.clone(),
    })
}

/// Fails unless a text can stand for a list of symbols.
#[inline]
pub fn require_symbols(text: &Text) -> Result<()> {
    text.first_non_symbol().map_or(Ok(()), |odd| Err(not_a_symbol(odd)))
}

/// Reads text as a grid, and words any failure as an error for the user.
pub fn parse_grid(text: &str) -> Result<Grid> {
    Grid::parse(text).map_err(|error| match error {
        GridError::Ragged { row, length, expected } => {
            let cells = counted(length, "cell");
            let message = format!("row {row} of this grid has {cells}, but row 1 has {expected}");
            Error::new(message).with_help(
                "a grid is a rectangle; fill the missing cells with a symbol such as '#'",
            )
        }
        GridError::NotASymbol(odd) => not_a_symbol(odd),
        GridError::TooLarge(limit) => limit.into(),
    })
}

#[cold]
fn not_a_symbol(odd: char) -> Error {
    if odd.is_whitespace() {
        return Error::new("a space is not a symbol")
            .with_help("write the cells side by side, with '.' for an empty one");
    }
    Error::new(format!("`{}` is not a symbol", odd.escape_debug()))
}
