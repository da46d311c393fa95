//! The built-ins that make drawings, for a game's `show` line.

use super::numbers::natural;
use crate::base::error::{Error, Result};
use crate::base::wording::did_you_mean;
use crate::language::value::{Detail, Drawing, Exhibit, Glyph, Subject, Surface, Value};

/// The most details of one drawing. Each new detail copies the others.
const MOST_DETAILS: usize = 100;

pub fn of_subject(subject: Subject) -> Value {
    Exhibit::Drawing(subject.into()).into()
}

pub fn board(grid: &Value, surface: Surface) -> Value {
    of_subject(Subject::Board(grid.grid().clone(), surface))
}

pub fn counters(rows: &[Value]) -> Result<Value> {
    let rows = rows.iter().map(|row| natural(row, "a number of counters"));
    Ok(of_subject(Subject::Counters(rows.collect::<Result<_>>()?)))
}

pub fn coins(values: &[Value]) -> Value {
    of_subject(Subject::Coins(values.iter().map(Value::int).collect()))
}

pub fn pits(left: &[Value], right: &[Value]) -> Result<Value> {
    if left.len() != right.len() {
        return Err(Error::new(format!(
            "the players need equally many pits, but Left has {} and Right has {}",
            left.len(),
            right.len()
        )));
    }
    let seeds = |pits: &[Value]| -> Result<Vec<i64>> {
        pits.iter().map(|pit| Ok(natural(pit, "a number of seeds")? as i64)).collect()
    };
    Ok(of_subject(Subject::Pits([seeds(left)?, seeds(right)?])))
}

/// `glyph(drawing, name)` or `glyph(drawing, symbols, name)`. `rest` has the arguments after the
/// drawing.
pub fn with_glyph(drawing: &Value, rest: &[Value]) -> Result<Value> {
    let glyph = glyph_named(rest[rest.len() - 1].text())?;
    let detail = match rest {
        [Value::Symbol(symbol), _] => Detail::Symbols(symbol.to_string(), glyph),
        [symbols, _] => Detail::Symbols(symbols.text().into(), glyph),
        _ => Detail::Pieces(glyph),
    };
    with_detail(drawing, detail)
}

pub fn with_sides(drawing: &Value, player: &Value) -> Result<Value> {
    let Some(player) = player.winner().player() else {
        return Err(Error::new("the sides of a board belong to Left or to Right, and not to Draw"));
    };
    with_detail(drawing, Detail::Sides(player))
}

pub fn with_detail(drawing: &Value, detail: Detail) -> Result<Value> {
    let mut drawing = Drawing::of(drawing).expect("the signatures take only what can be drawn");
    match (&detail, &drawing.subject) {
        (Detail::Goal(cell), Subject::Board(grid, _)) if grid.shape().index(*cell).is_none() => {
            return Err(Error::new(format!("the goal {} is off the board", Value::from(*cell))));
        }
        (Detail::Symbols(..) | Detail::Pieces(_), _) | (_, Subject::Board(..)) => {}
        _ => return Err(Error::new("only the drawing of a grid can have sides or a goal")),
    }
    if drawing.details.len() == MOST_DETAILS {
        return Err(Error::new(format!("a drawing can have at most {MOST_DETAILS} details")));
    }
    drawing.details.push(detail);
    Ok(Exhibit::Drawing(drawing).into())
}

fn glyph_named(name: &str) -> Result<Glyph> {
    Glyph::ALL.iter().copied().find(|glyph| glyph.name() == name).ok_or_else(|| {
        let names = || Glyph::ALL.iter().map(|glyph| glyph.name());
        let all = || format!("the glyphs are {}", names().collect::<Vec<_>>().join(", "));
        Error::new(format!("there is no glyph called \"{name}\""))
            .with_help(did_you_mean(name, names()).unwrap_or_else(all))
    })
}
