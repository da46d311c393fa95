//! The changes of size that the board's editor offers, such as one more row or one more heap.
//!
//! Each field is made larger and smaller in the way that its type suggests. The change is then
//! named by what it does to the picture, so that one more member of a list may be a heap, a pit or
//! a row.

use super::proposals::{Edit, Number, Proposal, accepted};
use crate::board::{Cell, EMPTY, Grid, Shape};
use crate::compiler::kernels::Literal;
use crate::engine::game::Term;
use crate::language::value::{Surface, Type, Value};
use crate::render::tabletop::{Change, Item, Kind, Seat, Tabletop, with_part};

/// A board is not made wider or taller than this.
const WIDEST_BOARD: i64 = 50;

/// The changes of size of `game`, which lies on the table.
pub fn resizings(table: &Tabletop, game: &Term) -> Vec<Edit> {
    let mut edits = more_or_fewer_heaps(table, game).unwrap_or_default();
    for (index, seat) in table.seats.iter().enumerate() {
        let Some(position) = seat.part.position() else { continue };
        let proposals =
            (0..position.fields.len()).flat_map(|field| of_field(seat, position, field));
        let mut own = accepted(game, seat, position, proposals.collect());
        if table.seats.len() > 1 {
            own.iter_mut().for_each(|edit| edit.words += &format!(" in part {}", index + 1));
        }
        edits.extend(own);
    }
    edits
}

/// A sum whose last part is one heap can have another like it, or lose that one.
fn more_or_fewer_heaps(table: &Tabletop, game: &Term) -> Option<Vec<Edit>> {
    let Seat { part, items, .. } = table.seats.last()?;
    let is_summand = game.convention().0.summands().any(|(_, own)| *own == part.game);
    let is_heap = matches!(&items[..], [Item::Sheet(sheet)] if sheet.kind == Kind::Counters);
    if !(is_summand && is_heap && part.game.play().has_values()) {
        return None;
    }
    let edit = |words: &str, replacement: Term| {
        let position = with_part(game, &part.path, replacement)?.to_string();
        Some(Edit { words: words.into(), position })
    };
    let more = edit("Add a heap", part.game.plus(&part.game).ok()?);
    let fewer = edit("Remove a heap", Term::zero()).filter(|_| table.seats.len() > 1);
    Some(more.into_iter().chain(fewer).collect())
}

fn of_field(seat: &Seat, position: &Literal, field: usize) -> Vec<Proposal> {
    let parameter = &position.item().parameters[field];
    let name = &parameter.name;
    let kind = seat.items.iter().find_map(Item::as_sheet).map(|sheet| sheet.kind);
    let with = |value: Value| position.with_field(field, value);
    // The words are those for the change to a board's size if there is one, and otherwise these.
    let named = |words: String, edited: Literal| {
        Proposal::new(change_of_size(seat, &edited).unwrap_or(words), [edited])
    };
    match &position.fields[field] {
        Value::Grid(grid) => of_grid(grid, kind, with),
        // An int that moves change, beside a graph, is a vertex and not a size.
        Value::Int(_)
            if seat.items.iter().any(|item| item.as_graph().is_some())
                && !position.program.game_traits(position.game).fixed[field] =>
        {
            Vec::new()
        }
        &Value::Int(value) => {
            let number = Number { field, member: None, value };
            let by = |(amount, word)| {
                named(format!("Make {name} {word}"), number.plus(position, amount))
            };
            [(1, "larger"), (-1, "smaller")].map(by).into()
        }
        Value::List(members) if parameter.ty == Type::list(Type::Int) => {
            let noun = match kind {
                Some(Kind::Counters) => "heap".into(),
                Some(Kind::Pits) => "pit".into(),
                Some(Kind::Coins) => "coin".into(),
                _ => format!("member of {name}"),
            };
            // Lists of one length, such as the two sides of a board, change together.
            let each_list = |change: &dyn Fn(&mut Vec<i64>)| {
                let mut edited = position.clone();
                for (own, value) in position.item().parameters.iter().zip(&mut edited.fields) {
                    if own.ty == parameter.ty && value.items().len() == members.len() {
                        let mut ints: Vec<i64> = value.items().iter().map(Value::int).collect();
                        change(&mut ints);
                        *value = Value::list(ints);
                    }
                }
                edited
            };
            let by = |amount: i64| {
                each_list(&|ints| {
                    ints.iter_mut().for_each(|own| *own = own.saturating_add(amount).max(0));
                })
            };
            vec![
                named(
                    format!("Add a {noun}"),
                    each_list(&|ints| ints.push(ints.last().copied().unwrap_or(1))),
                ),
                named(
                    format!("Remove a {noun}"),
                    each_list(&|ints| ints.truncate(ints.len().max(2) - 1)),
                ),
                named(format!("Make every {noun} larger"), by(1)),
                named(format!("Make every {noun} smaller"), by(-1)),
            ]
        }
        Value::Set(members) if let [rest @ .., Value::Int(last)] = &members[..] => {
            let next = last.saturating_add(1);
            let larger = Value::set([&members[..], &[next.into()]].concat());
            vec![
                Proposal::new(format!("Add {next} to {name}"), [with(larger)]),
                Proposal::new(
                    format!("Remove {last} from {name}"),
                    [with(Value::set(rest.into()))],
                ),
            ]
        }
        Value::Text(text) if let Some((end, last)) = text.char_indices().last() => {
            let longer =
                [EMPTY, last].map(|symbol| with(format!("{text}{symbol}").as_str().into()));
            vec![
                Proposal::new(format!("Make {name} longer"), longer),
                Proposal::new(
                    format!("Make {name} shorter"),
                    (end > 0).then(|| with(text[..end].into())),
                ),
            ]
        }
        Value::Graph(graph) if let Some(&(last, symbol)) = graph.vertices().last() => {
            let edges: Vec<_> = graph.edges().collect();
            let with_vertex = |symbol: char| {
                let vertices = [graph.vertices(), &[(last.checked_add(1)?, symbol)]].concat();
                Some(with(graph.rebuilt(vertices, &edges).into()))
            };
            let smaller = graph.induced(|index| index as usize + 1 < graph.order());
            vec![
                Proposal::new("Add a vertex", [EMPTY, symbol].into_iter().filter_map(with_vertex)),
                Proposal::new("Remove a vertex", (graph.order() > 1).then(|| with(smaller.into()))),
            ]
        }
        _ => Vec::new(),
    }
}

/// Rows and columns come and go at the bottom and the right, or else at the top and the left.
fn of_grid(grid: &Grid, kind: Option<Kind>, with: impl Fn(Value) -> Literal) -> Vec<Proposal> {
    let shape = grid.shape();
    let rows = i64::from(shape.rows);
    let cols = i64::from(shape.cols);
    // A row of boxes is a row of lines and a row of dots.
    let is_dots = kind == Some(Kind::Board(Surface::Dots));
    let step = if is_dots { 2 } else { 1 };
    let fresh = |(row, col): Cell| {
        if is_dots && (row + col) % 2 == 0 { grid.get((row % 2, col % 2)) } else { EMPTY }
    };
    let resized = |(down, across): Cell, (top, left): Cell| {
        let size = [rows + down, cols + across];
        let symbol = |(row, col): Cell| {
            let old = (row - top, col - left);
            if shape.index(old).is_some() { grid.get(old) } else { fresh((row, col)) }
        };
        let new_shape = Shape::flat(size[0] as u32, size[1] as u32).wrapped(shape.wrap);
        let fits = size.iter().all(|length| (step..=WIDEST_BOARD).contains(length));
        fits.then(|| with(Grid::from_fn(new_shape, symbol).into()))
    };
    let proposal = |growth: Cell| {
        let mut shifts = [(0, 0), growth];
        if kind == Some(Kind::Board(Surface::Holes)) && growth.0 != 0 {
            shifts.reverse();
        }
        let words = growth_in_words((growth.0.signum(), growth.1.signum())).unwrap_or_default();
        Proposal::new(words, shifts.into_iter().filter_map(|shift| resized(growth, shift)))
    };
    [(step, 0), (-step, 0), (0, step), (0, -step)].map(proposal).into()
}

fn growth_in_words(growth: Cell) -> Option<&'static str> {
    match growth {
        (1, 0) => Some("Add a row"),
        (-1, 0) => Some("Remove a row"),
        (0, 1) => Some("Add a column"),
        (0, -1) => Some("Remove a column"),
        _ => None,
    }
}

/// The words for an edit that gives the part's board one row or column more or fewer.
fn change_of_size(seat: &Seat, edited: &Literal) -> Option<String> {
    let old = seat.items.first()?.as_sheet()?;
    let new = Change::to(&seat.items, &edited.clone().into_term()).size_of(0)?;
    let words = growth_in_words((new.0 - old.size().0, new.1 - old.size().1))?;
    (matches!(old.kind, Kind::Board(_) | Kind::Slab) && !old.is_anchored).then(|| words.into())
}
