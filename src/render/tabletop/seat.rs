//! A part of the present position as it lies on the table, and the places at which it can be
//! clicked.

use super::ask_rules;
use super::change::{Change, ItemSpot};
use super::frame::Berth;
use super::items::{Item, Kind, Spot};
use super::parts::Part;
use crate::engine::game::Choice;
use crate::theory::Player;
use std::fmt;

/// An item with more spots than this is too large to play on by clicks.
const MOST_SPOTS: usize = 2_500;

/// A part of the present position, with its items and where they lie.
pub struct Seat {
    pub part: Part,
    pub items: Vec<Item>,
    pub berths: Vec<Berth>,
    pub caption: String,
}

/// Something to click within a whole game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// The index of a frame.
    pub frame: usize,
    pub spot: Spot,
}

/// The name by which a front end knows the place, such as `0.c1,2`. It has no spaces.
impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.", self.frame)?;
        match self.spot {
            Spot::Cell((row, col)) => write!(f, "c{row},{col}"),
            Spot::Vertex(vertex) => write!(f, "v{vertex}"),
            Spot::Edge(index) => write!(f, "e{index}"),
            Spot::Cut { corner: (row, col), is_upright: true } => write!(f, "x{row},{col}"),
            Spot::Cut { corner: (row, col), is_upright: false } => write!(f, "y{row},{col}"),
        }
    }
}

impl Seat {
    pub fn place(&self, (item, spot): ItemSpot) -> Place {
        Place { frame: self.berths[item].frame, spot: self.berths[item].spot(spot) }
    }

    /// The change that a move makes here. `None` if the rules are not written in the language.
    pub fn change(&self, choice: &Choice) -> Option<Change> {
        Some(Change::by_move(self.part.position()?, &self.items, choice))
    }

    /// The cells, vertices and edges that can be clicked.
    pub fn spots(&self) -> Vec<ItemSpot> {
        let mut spots = Vec::new();
        for (index, (item, berth)) in self.items.iter().zip(&self.berths).enumerate() {
            let own: Vec<Spot> = match item {
                Item::Sheet(sheet) if sheet.kind == Kind::Counters && sheet.cells.is_empty() => {
                    Vec::from_iter((berth.corner == (0, 0)).then_some(Spot::Cell((0, 0))))
                }
                _ => item.contents().map(|own| own.0).take(MOST_SPOTS + 1).collect(),
            };
            if own.len() <= MOST_SPOTS {
                spots.extend(own.into_iter().map(|spot| (index, spot)));
            }
        }
        spots
    }

    /// The lines along which either player can cut.
    pub(super) fn cuts(&self) -> Vec<ItemSpot> {
        let mut sheets = self.items.iter().filter_map(Item::as_sheet);
        let may_split = self.part.may_split();
        let may_be_cut = sheets.any(|sheet| {
            sheet.cells.len() <= MOST_SPOTS
                && (may_split || matches!(sheet.kind, Kind::Slab | Kind::Counters))
        });
        let players = match (may_be_cut, self.part.game.traits().impartial) {
            (false, _) => &[][..],
            (true, true) => &[Player::Left],
            (true, false) => &Player::BOTH,
        };
        let moves = |&player: &Player| ask_rules(|budget| self.part.game.moves(player, budget));
        let moves = players.iter().filter_map(moves).flatten().take(MOST_SPOTS);
        moves.filter_map(|step| self.change(step.choices.first()?)?.cut).collect()
    }
}
