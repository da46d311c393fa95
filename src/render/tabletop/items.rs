//! What is drawn of a position, in one form for all the ways to draw it.
//!
//! A board, a heap of counters, a row of coins and the pits of a sowing game are all *sheets* of
//! cells. So one piece of code can say what a move changes in any of them.

use crate::board::{Cell, EMPTY, Edge, Graph, Grid, Shape};
use crate::compiler::kernels::Field;
use crate::language::value::{Detail, Drawing, Glyph, Subject, Surface, Value};
use crate::render::meter;
use crate::theory::Player;

/// A heap with more counters than this is shown by its count, and so is a longer numbered strip.
pub(super) const LONGEST_ROW: u64 = 100;

/// The symbol of a counter, and of a member of a set that is drawn on a board.
pub(super) const COUNTER: char = 'o';

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Sheet(Sheet),
    Graph(Network),
    Text(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sheet {
    pub kind: Kind,
    pub shape: Shape,
    /// In reading order.
    pub cells: Vec<Content>,
    pub tokens: Vec<Token>,
    pub details: Vec<Detail>,
    /// The index of the field that the sheet shows cell for cell, if there is one.
    pub field: Option<usize>,
    /// Whether its cells keep their coordinates when it shrinks.
    pub is_anchored: bool,
    /// Whether it is a text or a list, so that an index names one of its cells.
    pub is_indexed: bool,
    /// Whether moves may speak of its rows and columns as they are drawn.
    pub has_coordinates: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Board(Surface),
    /// An empty grid that stands only for its size, such as a cake that is to be cut.
    Slab,
    /// One heap, as a row.
    Counters,
    Coins,
    /// Right's pits from right to left, over Left's pits from left to right.
    Pits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Symbol(char),
    Number(i64),
}

/// A marker on the cell that is the value of a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub cell: Cell,
    pub owner: Option<Player>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    pub graph: Graph,
    /// The vertex that is the ground, if the graph stands on it.
    pub ground: Option<i64>,
    pub details: Vec<Detail>,
}

/// Something to click within one item or one frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Spot {
    Cell(Cell),
    Vertex(i64),
    /// An edge, by its index.
    Edge(usize),
    /// The line along which a sheet is cut. It starts at the top left corner of a cell, and runs
    /// down if it `is_upright`, and otherwise to the right.
    Cut {
        corner: Cell,
        is_upright: bool,
    },
}

impl Content {
    pub const BLANK: Self = Self::Symbol(EMPTY);
    pub const BLOCKED: Self = Self::Symbol('#');

    pub fn symbol(self) -> Option<char> {
        let Self::Symbol(symbol) = self else { return None };
        Some(symbol)
    }
}

impl Sheet {
    fn new(kind: Kind, shape: Shape, cells: Vec<Content>, details: &[Detail]) -> Self {
        let is_anchored = matches!(kind, Kind::Board(Surface::Numbered(_)));
        Self {
            kind,
            shape,
            cells,
            tokens: Vec::new(),
            details: details.to_vec(),
            field: None,
            is_anchored,
            is_indexed: kind == Kind::Coins,
            has_coordinates: false,
        }
    }

    pub(super) fn of_grid(grid: &Grid, surface: Surface, details: &[Detail]) -> Self {
        // If the budget for writing has run out, the picture is thrown away.
        let shape = grid.shape();
        let shape = if meter::spend(shape.area() as usize) { shape } else { Shape::flat(0, 0) };
        let cells = (0..shape.area()).map(|index| Content::Symbol(grid.get(shape.cell(index))));
        Self::new(Kind::Board(surface), shape, cells.collect(), details)
    }

    /// The numbers of rows and of columns.
    pub fn size(&self) -> Cell {
        (self.shape.rows.into(), self.shape.cols.into())
    }

    pub fn get(&self, cell: Cell) -> Option<Content> {
        Some(self.cells[self.shape.index(cell)? as usize])
    }

    pub fn contents(&self) -> impl Iterator<Item = (Cell, Content)> {
        (0..).zip(&self.cells).map(|(index, &content)| (self.shape.cell(index), content))
    }

    /// The number of the first cell, if the cells are numbered.
    pub fn first_number(&self) -> Option<i64> {
        let Kind::Board(Surface::Numbered(first)) = self.kind else { return None };
        Some(first)
    }
}

impl Item {
    pub fn as_sheet(&self) -> Option<&Sheet> {
        let Self::Sheet(sheet) = self else { return None };
        Some(sheet)
    }

    pub fn as_graph(&self) -> Option<&Graph> {
        let Self::Graph(network) = self else { return None };
        Some(&network.graph)
    }

    /// Whether two items are drawn in the same way, so that one can take the other's place.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Sheet(a), Self::Sheet(b)) => a.kind == b.kind,
            (Self::Graph(a), Self::Graph(b)) => {
                a.ground == b.ground && a.graph.is_directed() == b.graph.is_directed()
            }
            (Self::Text(_), Self::Text(_)) => true,
            _ => false,
        }
    }

    pub fn edges(&self) -> Vec<Edge> {
        self.as_graph().map(|graph| graph.edges().collect()).unwrap_or_default()
    }

    /// Each cell, or each vertex and then each edge, with what it holds.
    pub fn contents(&self) -> Box<dyn Iterator<Item = (Spot, Content)> + '_> {
        match self {
            Self::Sheet(sheet) => {
                Box::new(sheet.contents().map(|(cell, own)| (Spot::Cell(cell), own)))
            }
            Self::Graph(Network { graph, .. }) => {
                let vertices =
                    graph.vertices().iter().map(|&(name, own)| (Spot::Vertex(name), own));
                let edges =
                    graph.edges().enumerate().map(|(index, edge)| (Spot::Edge(index), edge.2));
                Box::new(
                    vertices.chain(edges).map(|(spot, symbol)| (spot, Content::Symbol(symbol))),
                )
            }
            Self::Text(_) => Box::new(std::iter::empty()),
        }
    }

    /// The index of the field that the item shows exactly, among those of its position.
    pub fn field_among(&self, fields: &[Value]) -> Option<usize> {
        let is_shown =
            |field: &Value| matches!(field, Value::Graph(own) if Some(&**own) == self.as_graph());
        self.as_sheet().and_then(|sheet| sheet.field).or_else(|| fields.iter().position(is_shown))
    }

    pub fn details(&self) -> &[Detail] {
        match self {
            Self::Sheet(sheet) => &sheet.details,
            Self::Graph(network) => &network.details,
            Self::Text(_) => &[],
        }
    }

    /// The glyph that `show` asks for, for a symbol or for the pieces that have none.
    pub fn glyph(&self, symbol: Option<char>) -> Option<Glyph> {
        self.details().iter().rev().find_map(|detail| match (detail, symbol) {
            (Detail::Symbols(symbols, glyph), Some(own)) if symbols.contains(own) => Some(*glyph),
            (Detail::Pieces(glyph), None) => Some(*glyph),
            _ => None,
        })
    }
}

/// The tokens for those fields that are cells. A field called `left` or `l`, or whose name has the
/// word `left`, is Left's, and likewise for Right.
pub fn tokens_of<'a>(fields: impl IntoIterator<Item = &'a Field>) -> Vec<Token> {
    let token = |field: &Field| {
        let Value::Cell(cell) = field.value else { return None };
        let owner = field.name.split('_').find_map(|word| match word {
            "l" | "left" | "blue" => Some(Player::Left),
            "r" | "right" | "red" => Some(Player::Right),
            _ => None,
        });
        Some(Token { cell, owner })
    };
    fields.into_iter().filter_map(token).collect()
}

/// The items of a *visual*, which is a value that a game's `show` line can give. A board gets
/// those of the `tokens` that are on it.
pub fn items_of_visual(visual: &Value, tokens: &[Token]) -> Vec<Item> {
    let Some(Drawing { subject, details }) = Drawing::of(visual) else {
        let Value::Text(text) = visual else { return Vec::new() };
        return vec![Item::Text(text.to_string())];
    };
    let numbers = |kind: Kind, rows: u32, numbers: Vec<i64>| {
        let shape = Shape::flat(rows, numbers.len() as u32 / rows);
        let cells = numbers.into_iter().map(Content::Number).collect();
        vec![Item::Sheet(Sheet::new(kind, shape, cells, &details))]
    };
    match subject {
        Subject::Board(grid, surface) => {
            let mut sheet = Sheet::of_grid(&grid, surface, &details);
            let on_board = tokens.iter().filter(|token| sheet.get(token.cell).is_some());
            sheet.tokens = on_board.copied().collect();
            vec![Item::Sheet(sheet)]
        }
        Subject::Graph(graph, ground) => vec![Item::Graph(Network { graph, ground, details })],
        Subject::Counters(rows) => {
            rows.iter().take_while(meter::goes_on).map(|&count| heap(count, &details)).collect()
        }
        Subject::Coins(values) => numbers(Kind::Coins, 1, values),
        Subject::Pits([left, right]) => {
            numbers(Kind::Pits, 2, right.into_iter().rev().chain(left).collect())
        }
    }
}

pub(super) fn heap(count: u64, details: &[Detail]) -> Item {
    if count > LONGEST_ROW {
        return Item::Text(format!("a heap of {count}"));
    }
    let counters = vec![Content::Symbol(COUNTER); count as usize];
    Item::Sheet(Sheet::new(Kind::Counters, Shape::flat(1, count as u32), counters, details))
}
