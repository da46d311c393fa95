//! The spot that an int of a move stands for, where the rules do not say.
//!
//! An int may count squares from 0 or from 1, or pits along the mover's side or round the whole
//! board. Each such *reading* is tried on all the moves of a line. It is accepted if it always
//! gives a spot that the move changes.

use crate::render::tabletop::{
    Change, Content, Item, ItemSpot, Kind, Named, Sheet, Spot, content_at,
};
use crate::theory::Player;

/// One way to read an int as some spots of the item with this index.
#[derive(Clone, Copy)]
pub struct Reading {
    item: usize,
    way: Way,
    /// The int that stands for the first spot.
    first: i64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Way {
    Vertex,
    /// Cells are counted in reading order.
    Cell,
    /// Pits are counted in the order of sowing, from a player's first. After that player's last
    /// come this many stores.
    Pit(Player, i64),
    Column,
    Row,
}

impl Reading {
    /// The readings that give one spot. `mover` is the player who moves, as the rules see it.
    pub fn of_spots(items: &[Item], mover: Player) -> Vec<Self> {
        let of_item = |(item, own): (usize, &Item)| {
            let ways = match own {
                Item::Graph(_) => vec![(Way::Vertex, 0)],
                Item::Sheet(sheet) if let Some(first) = sheet.first_number() => {
                    vec![(Way::Cell, first), (Way::Cell, 0)]
                }
                Item::Sheet(sheet) if sheet.kind == Kind::Pits => {
                    let ways =
                        [Way::Pit(mover, 0), Way::Pit(Player::Left, 0), Way::Pit(Player::Left, 1)];
                    [0, 1].into_iter().flat_map(|first| ways.map(|way| (way, first))).collect()
                }
                _ => Vec::new(),
            };
            ways.into_iter().map(move |(way, first)| Self { item, way, first })
        };
        items.iter().enumerate().flat_map(of_item).collect()
    }

    /// The readings that give a whole column or row of a board.
    pub fn of_lines(items: &[Item]) -> Vec<Self> {
        let is_board = |item: &usize| {
            items[*item].as_sheet().is_some_and(|sheet| matches!(sheet.kind, Kind::Board(_)))
        };
        let ways = [(Way::Column, 0), (Way::Column, 1), (Way::Row, 0), (Way::Row, 1)];
        let boards = (0..items.len()).filter(is_board);
        boards.flat_map(|item| ways.map(|(way, first)| Self { item, way, first })).collect()
    }

    /// The spots that a variable stands for and that the move changes. There are none if the
    /// reading does not suit the move.
    pub fn spots(self, items: &[Item], change: &Change, named: &Named) -> Vec<ItemSpot> {
        let (&Named::Int(n) | &Named::Index(n)) = named else { return Vec::new() };
        let item = &items[self.item];
        let spots = match (n.checked_sub(self.first), item.as_sheet()) {
            (Some(index @ 0..), Some(sheet)) => self.cells(sheet, index),
            (_, None) => vec![Spot::Vertex(n)],
            _ => Vec::new(),
        };
        let is_changed = |at: &ItemSpot| match (content_at(item, at.1), change.changed.get(at)) {
            // Sowing changes many pits, and takes from the one that was chosen.
            (Some(Content::Number(was)), Some(Some(Content::Number(now)))) => *now < was,
            (_, now) => now.is_some(),
        };
        spots.into_iter().map(|spot| (self.item, spot)).filter(is_changed).collect()
    }

    fn cells(self, sheet: &Sheet, index: i64) -> Vec<Spot> {
        let (rows, cols) = sheet.size();
        let pit = |player: Player, index: i64| player.pick((1, index), (0, cols - 1 - index));
        let cells = match self.way {
            Way::Cell if cols > 0 => vec![(index / cols, index % cols)],
            Way::Pit(player, _) if index < cols => vec![pit(player, index)],
            Way::Pit(player, stores) => vec![pit(player.other(), index - cols - stores)],
            Way::Column => (0..rows).map(|row| (row, index)).collect(),
            Way::Row => (0..cols).map(|col| (index, col)).collect(),
            Way::Cell | Way::Vertex => Vec::new(),
        };
        cells.into_iter().map(Spot::Cell).collect()
    }
}
