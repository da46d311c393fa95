//! What is drawn of a position, in one form for all the ways to draw it.
//!
//! A board, a heap of counters, a row of coins and the pits of a sowing game are all *sheets* of
//! cells. So one piece of code can say what a move changes in any of them.

use super::parts::Part;
use crate::board::{Cell, EMPTY, Edge, Graph, Grid, Shape};
use crate::compiler::kernels::{Field, fields};
use crate::language::ir::{Builtin, Expr, Op};
use crate::language::value::{Detail, Drawing, Glyph, Subject, Surface, Value};
use crate::render::meter;
use crate::render::scene::run_show;
use crate::theory::Player;

/// A heap with more counters than this is shown by its count, and so is a longer numbered strip.
const LONGEST_ROW: u64 = 100;

/// A position that is only some cells gets a board if they lie within this many rows and columns.
const WIDEST_IMPLIED_BOARD: i64 = 30;

/// The symbol of a counter, and of a member of a set that is drawn on a board.
const COUNTER: char = 'o';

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

    fn of_grid(grid: &Grid, surface: Surface, details: &[Detail]) -> Self {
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

fn heap(count: u64, details: &[Detail]) -> Item {
    if count > LONGEST_ROW {
        return Item::Text(format!("a heap of {count}"));
    }
    let counters = vec![Content::Symbol(COUNTER); count as usize];
    Item::Sheet(Sheet::new(Kind::Counters, Shape::flat(1, count as u32), counters, details))
}

/// What is drawn of a part that is being played.
#[derive(Clone, Default)]
pub struct Look {
    pub items: Vec<Item>,
    /// The text that stands under the items, such as `most = 4`.
    pub caption: String,
}

impl Look {
    /// The items come from the game's `show`, or else from the fields that are boards or graphs.
    /// If that leaves nothing to click, the fields that moves change are drawn in the way that
    /// their types suggest.
    pub fn of(part: &Part) -> Self {
        /// A form is written in about this many characters.
        const LONGEST_FORM: usize = 60;
        let Some((_, fields)) = fields(&part.game) else {
            return Self::of_text(part, part.game.outline(LONGEST_FORM));
        };
        let shown = run_show(&part.game);
        let visual = shown.as_ref().ok().and_then(Option::as_ref);
        let mut is_drawn: Vec<bool> = match visual {
            Some(_) => fields.iter().map(|field| field.is_shown).collect(),
            None => fields.iter().map(|field| Drawing::of(&field.value).is_some()).collect(),
        };
        let those = |drawn: bool| {
            fields.iter().zip(&is_drawn).filter(move |own| *own.1 == drawn).map(|own| own.0)
        };
        let tokens = tokens_of(those(false));
        let mut items: Vec<Item> = match visual {
            // Text that is only a field is drawn below as a strip, which can be clicked.
            Some(text @ Value::Text(_)) if fields.iter().any(|field| field.value == *text) => {
                Vec::new()
            }
            Some(visual) => items_of_visual(visual, &tokens),
            None => those(true).flat_map(|field| items_of_visual(&field.value, &tokens)).collect(),
        };
        // Heaps that are too large to draw are text too.
        let is_heaps = visual.and_then(Value::as_drawing).is_some_and(Drawing::is_counters);
        if items.iter().all(|item| matches!(item, Item::Text(_))) && !is_heaps {
            for (field, is_drawn) in fields.iter().zip(&mut is_drawn) {
                let implied = if field.is_fixed { Vec::new() } else { implied_items(field) };
                *is_drawn = !implied.is_empty();
                items.extend(implied);
            }
        }
        if items.is_empty() {
            return Self::of_text(part, part.game.outline(LONGEST_FORM));
        }
        note_origins(&mut items, &fields, shows_only_a_size(part));
        let is_token = |field: &Field| {
            let tokens = items.iter().filter_map(Item::as_sheet).flat_map(|sheet| &sheet.tokens);
            tokens.into_iter().any(|token| field.value == token.cell.into())
        };
        let written = fields.iter().zip(is_drawn).filter(|own| !own.1 && !is_token(own.0));
        let written = written.map(|(field, _)| format!("{} = {}", field.name, field.value.brief()));
        let notes = copies_in_words(part.copies).into_iter().chain(written).chain(shown.err());
        Self { caption: notes.collect::<Vec<_>>().join(", "), items }
    }

    fn of_text(part: &Part, text: String) -> Self {
        Self {
            items: vec![Item::Text(text)],
            caption: copies_in_words(part.copies).unwrap_or_default(),
        }
    }
}

fn copies_in_words(copies: i64) -> Option<String> {
    match copies {
        1 => None,
        -1 => Some("negative".into()),
        _ if copies < 0 => Some(format!("{} negative copies", copies.unsigned_abs())),
        _ => Some(format!("{copies} copies")),
    }
}

/// Whether a part's `show` line is just `grid(rows, cols)`.
fn shows_only_a_size(part: &Part) -> bool {
    let show = part.position().and_then(|position| position.lines().show.as_ref());
    matches!(show.and_then(Expr::as_applied), Some((Op::Builtin(Builtin::Grid), [_, _])))
}

/// Notes which field each board shows, or that it is a slab.
fn note_origins(items: &mut [Item], fields: &[Field], is_slab: bool) {
    let has_cells = fields.iter().any(|field| match &field.value {
        Value::List(members) | Value::Set(members) => {
            matches!(members.first(), Some(Value::Cell(_)))
        }
        value => matches!(value, Value::Grid(_) | Value::Cell(_)),
    });
    let mut taken = Vec::new();
    for item in items {
        let Item::Sheet(sheet @ Sheet { kind: Kind::Board(_), .. }) = item else { continue };
        let is_shown = |index: &usize| match &fields[*index].value {
            _ if taken.contains(index) => false,
            Value::Grid(grid) => {
                grid.shape() == sheet.shape
                    && sheet.contents().all(|(cell, own)| own == Content::Symbol(grid.get(cell)))
            }
            Value::Text(text) => text.chars().map(Content::Symbol).eq(sheet.cells.iter().copied()),
            _ => false,
        };
        sheet.field = (0..fields.len()).find(is_shown);
        sheet.is_indexed = sheet.field.is_some_and(|at| matches!(fields[at].value, Value::Text(_)));
        sheet.has_coordinates = sheet.field.is_some() || has_cells;
        taken.extend(sheet.field);
        if is_slab && sheet.tokens.is_empty() {
            sheet.kind = Kind::Slab;
        }
    }
}

/// The items that a field's type suggests. Ints are heaps, text is a strip of its symbols, a set of
/// ints is coins on a numbered strip, and a cell or some cells are pieces on a board.
fn implied_items(field: &Field) -> Vec<Item> {
    let count = |value: &Value| match value {
        Value::Int(n) => u64::try_from(*n).ok(),
        _ => None,
    };
    let implied = || match &field.value {
        Value::Int(_) => Some(vec![heap(count(&field.value)?, &[])]),
        Value::Text(text) => {
            Some(vec![Item::Sheet(Sheet::of_grid(&Grid::parse(text).ok()?, Surface::Squares, &[]))])
        }
        Value::Cell(cell) => {
            let sheet = board_with(&[*cell], EMPTY, Surface::Squares)?;
            Some(vec![Item::Sheet(Sheet { tokens: tokens_of([field]), ..sheet })])
        }
        Value::List(members) | Value::Set(members)
            if let Some(Value::Cell(_)) = members.first() =>
        {
            let cells: Vec<Cell> = members.iter().map(Value::cell).collect();
            Some(vec![Item::Sheet(board_with(&cells, COUNTER, Surface::Squares)?)])
        }
        Value::List(members) if members.len() as u64 <= LONGEST_ROW => {
            members.iter().map(|member| Some(heap(count(member)?, &[]))).collect()
        }
        Value::Set(members) => {
            let cell = |member: &Value| Some((0, count(member)? as i64));
            let cells: Vec<Cell> = members.iter().map(cell).collect::<Option<_>>()?;
            Some(vec![Item::Sheet(board_with(&cells, COUNTER, Surface::Numbered(0))?)])
        }
        _ => None,
    };
    implied().unwrap_or_default()
}

/// The least board from `(0, 0)` that holds some cells, with a symbol on each. `None` if one of
/// them is negative or far away.
fn board_with(cells: &[Cell], symbol: char, surface: Surface) -> Option<Sheet> {
    let widest =
        if surface == Surface::Squares { WIDEST_IMPLIED_BOARD } else { LONGEST_ROW as i64 };
    let is_near = |at: i64| (0..widest).contains(&at);
    if !cells.iter().all(|&(row, col)| is_near(row) && is_near(col)) {
        return None;
    }
    let last = cells.iter().fold((0, 0), |last, cell| (cell.0.max(last.0), cell.1.max(last.1)));
    let shape = Shape::flat(last.0 as u32 + 1, last.1 as u32 + 1);
    let grid = Grid::from_fn(shape, |cell| if cells.contains(&cell) { symbol } else { EMPTY });
    Some(Sheet { is_anchored: true, ..Sheet::of_grid(&grid, surface, &[]) })
}
