//! Finds what has ended a game, such as three in a row or a chain from side to side.
//!
//! An ending is any condition at all, so it cannot be read for its line. Instead the pieces are
//! lifted one at a time, and a piece is put back only if the ending no longer holds without it.
//! Those that stay are a least set of pieces that wins.

use super::ask_rules;
use super::change::ItemSpot;
use super::items::{Content, Item, Spot};
use super::seat::Seat;
use crate::board::{EMPTY, Grid};
use crate::engine::game::{Failure, Position};
use crate::language::value::Value;
use crate::theory::{Player, Winner};
use std::collections::BTreeSet;

/// The spots that win, if an ending holds with `mover` to move.
pub fn spots(seat: &Seat, mover: Player) -> Vec<ItemSpot> {
    let Some(position) = seat.part.position() else { return Vec::new() };
    let found = ask_rules(|budget| {
        let mut spots = Vec::new();
        let winner = position.ending(mover, budget)?;
        if matches!(winner, None | Some(Winner::Draw)) {
            return Ok::<_, Failure>(spots);
        }
        for (index, item) in seat.items.iter().enumerate() {
            let Some(field) = item.field_among(&position.fields) else { continue };
            let mut lifted = BTreeSet::new();
            for (spot, _) in item.contents().filter(|own| own.1 != Content::BLANK) {
                budget.spend(item.contents().size_hint().0)?;
                lifted.insert(spot);
                let board = without(item, &lifted, &position.fields[field]);
                // The rules may fail on a board that play could not reach.
                if position.with_field(field, board).ending(mover, budget).ok() != Some(winner) {
                    lifted.remove(&spot);
                    spots.push((index, spot));
                }
            }
        }
        budget.tick()?;
        Ok(spots)
    });
    found.unwrap_or_default()
}

/// The field that an item shows, with some of its spots emptied.
fn without(item: &Item, lifted: &BTreeSet<Spot>, field: &Value) -> Value {
    let kept = |spot: Spot, symbol: char| if lifted.contains(&spot) { EMPTY } else { symbol };
    match field {
        Value::Grid(grid) => {
            Grid::from_fn(grid.shape(), |cell| kept(Spot::Cell(cell), grid.get(cell))).into()
        }
        Value::Graph(graph) => {
            let vertices = graph.vertices().iter();
            let vertices = vertices.map(|&(name, own)| (name, kept(Spot::Vertex(name), own)));
            let edges = item.edges().into_iter().enumerate();
            let edges = edges.map(|(index, (u, v, own))| (u, v, kept(Spot::Edge(index), own)));
            graph.rebuilt(vertices.collect(), &edges.collect::<Vec<_>>()).into()
        }
        _ => {
            let symbols = (0..).zip(field.text().chars());
            let text: String = symbols.map(|(at, own)| kept(Spot::Cell((0, at)), own)).collect();
            text.as_str().into()
        }
    }
}
