//! What a move is called.
//!
//! A move has a *label*, such as `slide(c = (0, 1), d = (0, 1))`, which is exact and which programs
//! rely on. It also has a *phrase* for a person, such as `slide (0, 1) east`.

use crate::board::{Cell, EMPTY, Grid, WILDCARD};
use crate::engine::game::Move;
use crate::language::ir::{Clause, MoveLine, Pattern, Variable};
use crate::language::value::{Type, Value};

/// A variable with one of these names is written in a phrase as `to (0, 1)`, without an equals
/// sign.
const PREPOSITIONS: [&str; 8] = ["to", "from", "at", "on", "onto", "into", "over", "by"];

/// A line that is given no name is called by its keyword, which says nothing about the move.
const KEYWORDS: [&str; 3] = ["move", "left", "right"];

/// The compass name of a step, such as `northeast`, if it leads to one of the eight neighbouring
/// cells.
fn compass((down, across): Cell) -> Option<String> {
    let word = |step: i64, words: [&'static str; 3]| {
        words.get(usize::try_from(step.checked_add(1)?).ok()?).copied()
    };
    let vertical = word(down, ["north", "", "south"])?;
    let horizontal = word(across, ["west", "", "east"])?;
    Some([vertical, horizontal].concat()).filter(|name| !name.is_empty())
}

/// A cell that a picture move changes.
struct Rewritten {
    cell: Cell,
    old: char,
    new: char,
}

impl MoveLine {
    /// The label of the move whose variables have these `values`. A picture move is labelled by the
    /// cells that it changes on the board.
    pub(super) fn label(&self, values: &[Value], board: Option<&Grid>) -> String {
        let details: Vec<String> = match self.rewritten(values, board) {
            Some(cells) => cells.iter().map(|own| Value::from(own.cell).to_string()).collect(),
            None => self.variables.iter().zip(values).map(assignment).collect(),
        };
        Move::label(&self.name, &details)
    }

    /// The phrase of the move whose variables have these `values`, or `None` if it would be only
    /// the name of the line.
    pub(super) fn phrase(&self, values: &[Value], board: Option<&Grid>) -> Option<String> {
        let details = match self.rewritten(values, board) {
            Some(cells) => picture_in_words(&cells),
            None => self.variables_in_words(values),
        };
        if details.is_empty() {
            (!values.is_empty()).then(|| self.name.clone())
        } else if KEYWORDS.contains(&self.name.as_str()) {
            Some(details)
        } else {
            Some(format!("{} {details}", self.name))
        }
    }

    /// The cells that the move changes, if it is a picture move on a grid.
    fn rewritten(&self, values: &[Value], board: Option<&Grid>) -> Option<Vec<Rewritten>> {
        let [_, after] = self.picture.as_ref()?;
        let board = board?;
        let (top, left) = values[0].cell();
        let drawn = after.named_cells().into_iter().map(|((row, col), new)| {
            let cell = board.shape().reduced((top + row, left + col));
            Rewritten { cell, old: board.get(cell), new }
        });
        Some(drawn.filter(|own| own.new != WILDCARD && own.new != own.old).collect())
    }

    /// The variables and their values, such as `from (0, 0) east, jumps = 2`. Any variable named
    /// `_` is left out, and so is a whole board that follows another variable.
    fn variables_in_words(&self, values: &[Value]) -> String {
        let mut named: Vec<(&Variable, &Value)> =
            self.variables.iter().zip(values).filter(|bound| bound.0.name != "_").collect();
        if named.first().is_some_and(|first| !first.0.ty.is_board()) {
            named.retain(|bound| !bound.0.ty.is_board());
        }
        if self.loops_over_edges() {
            let parts = values.iter().filter(|&part| *part != Value::Symbol(EMPTY));
            return Value::tuple(parts.cloned().collect()).to_string();
        }
        let mut words = String::new();
        for (index, &(variable, value)) in named.iter().enumerate() {
            let is_direction = self.directions.contains(&variable.local);
            // `take 2` is clear, but `take root = 2` needs its name.
            let is_clear = match value {
                Value::Int(_) => {
                    named.len() == 1
                        && variable.name.len() <= 2
                        && !KEYWORDS.contains(&self.name.as_str())
                }
                _ => named.len() == 1 || index == 0 && matches!(value, Value::Cell(_)),
            };
            let (gap, word) = match is_direction.then(|| compass(value.cell())).flatten() {
                Some(name) => (" ", name),
                None if PREPOSITIONS.contains(&variable.name.as_str()) => {
                    (" ", format!("{} {value}", variable.name))
                }
                None if is_clear => (" ", value.to_string()),
                None => (", ", assignment((variable, value))),
            };
            words += if index == 0 { "" } else { gap };
            words += &word;
        }
        words
    }

    /// Whether the line's only loop takes apart the edges of a graph, as `for (u, v, mark) in
    /// g.edges` does.
    fn loops_over_edges(&self) -> bool {
        let has_three_parts = |clause: &Clause| match clause {
            Clause::For(Pattern::Tuple(parts), _) => parts.len() == 3,
            _ => false,
        };
        let types = self.variables.iter().map(|variable| &variable.ty);
        types.eq(&[Type::Int, Type::Int, Type::Symbol]) && self.clauses.iter().any(has_three_parts)
    }
}

/// `(0, 0) to (0, 2)` if a symbol leaves one cell and appears on others. Otherwise the cells that
/// change, as in `(0, 0) and (1, 0)`.
fn picture_in_words(cells: &[Rewritten]) -> String {
    let listed = |cells: Vec<&Rewritten>| {
        let written = cells.iter().map(|own| Value::from(own.cell).to_string());
        written.collect::<Vec<_>>().join(" and ")
    };
    let landings = |from: &Rewritten| -> Vec<&Rewritten> {
        cells.iter().filter(|to| from.old != EMPTY && to.new == from.old).collect()
    };
    let mut leaving = cells.iter().filter(|from| !landings(from).is_empty());
    match (leaving.next(), leaving.next()) {
        (Some(from), None) => format!("{} to {}", Value::from(from.cell), listed(landings(from))),
        _ => listed(cells.iter().collect()),
    }
}

fn assignment((variable, value): (&Variable, &Value)) -> String {
    format!("{} = {value}", variable.name)
}
