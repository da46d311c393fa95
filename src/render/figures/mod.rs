//! Answers as pictures.
//!
//! A picture is a [`Figure`]: a list of shapes with a size, which knows no format. `svg` and `tikz`
//! write a figure out, so the two formats always show the same picture. This file chooses the
//! picture for each kind of answer, and the other files draw one kind each.

mod colour_maps;
mod colours;
mod figure;
mod layers;
mod plots;
mod positions;
mod svg;
mod thermographs;
mod tikz;
mod trees;

pub use colour_maps::Tints;
pub use colours::{player_colour, tint_of};
pub use figure::Figure;
pub use positions::{of_game, playing_board};
pub use svg::escaped;

use crate::language::value::{Exhibit, Value};
use crate::render::meter;
use crate::render::scene::Given;
use crate::render::sheet::GridLayout;
use crate::study::{Finding, ResultTable};

/// The picture of a finding, or `None` if it has none or is too large to draw.
pub fn of_finding(finding: &Finding) -> Option<Figure> {
    match finding {
        Finding::Value(value) => of_value(value),
        Finding::Table(table) => of_table(table),
        Finding::Check(_) | Finding::Proof(_) => None,
    }
}

/// The picture of a value, or `None` if it has none or is too large to draw.
pub fn of_value(value: &Value) -> Option<Figure> {
    match value {
        Value::Exhibit(exhibit) => match &*exhibit.0 {
            Exhibit::Drawing(_) => of_position(value),
            Exhibit::Line(line) => Some(trees::of_line(line)),
            Exhibit::Thermograph(graph) => thermographs::of_thermograph(graph),
            Exhibit::Tree(tree) => trees::of_tree(tree),
            Exhibit::Argument(_)
            | Exhibit::Guess(_)
            | Exhibit::MisereValue(_)
            | Exhibit::Playtest(_)
            | Exhibit::Quotient(_)
            | Exhibit::Stored(_) => None,
        },
        Value::List(members) | Value::Set(members) => plots::of_sequence(members)
            .or_else(|| plots::of_pairs(members))
            .or_else(|| gallery(members)),
        _ => of_position(value),
    }
}

/// Two variables give a colour map. One variable gives a plot if the cases and the results are
/// numbers, and otherwise a row of coloured tiles.
fn of_table(table: &ResultTable) -> Option<Figure> {
    if let Some(grid) = GridLayout::of(table) {
        return Some(colour_maps::of_grid(table, &grid));
    }
    let [variable] = &table.variables[..] else { return None };
    match plots::points_of(table) {
        Some(points) => plots::of_table(table, variable, &points),
        None => Some(colour_maps::tiles(table, variable)),
    }
}

/// The picture of a game, or of a board, a graph or a drawing that stands alone.
fn of_position(value: &Value) -> Option<Figure> {
    match value {
        Value::Game(game) => Some(of_game(&game.0, &Given::default(), 1.0)),
        Value::Text(_) => None,
        _ => positions::of_visual(value),
    }
}

/// The pictures of some positions or moves in rows, if every member has one.
fn gallery(members: &[Value]) -> Option<Figure> {
    let picture = |member: &Value| match member {
        // A move is a pair of its label and its result.
        Value::Tuple(parts) if let [Value::Text(label), result] = &parts[..] => {
            Some(Figure::column([Figure::label(label, 11.0), of_position(result)?], 4.0))
        }
        _ => of_position(member),
    };
    let figures = members.iter().take_while(meter::goes_on).map(picture);
    let figures: Vec<Figure> = figures.collect::<Option<_>>()?;
    (!figures.is_empty()).then(|| Figure::wrapped(figures, 20.0))
}
