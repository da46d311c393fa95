//! The items of a part that is being played. Every game must be playable by clicks, so a game that
//! has no board and no `show` line is given the items that the types of its fields suggest.

use super::items::{
    COUNTER, Content, Item, Kind, LONGEST_ROW, Sheet, heap, items_of_visual, tokens_of,
};
use super::parts::Part;
use crate::board::{Cell, EMPTY, Grid, Shape};
use crate::compiler::kernels::{Field, fields};
use crate::language::ir::{Builtin, Expr, Op};
use crate::language::value::{Drawing, Surface, Value};
use crate::render::scene::run_show;

/// A position that is only some cells gets a board if they lie within this many rows and columns.
const WIDEST_IMPLIED_BOARD: i64 = 30;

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
