//! The clicks that a player would expect to make each move in one part of a game.
//!
//! A *gesture* is a list of spots to click in order, and a move may have several. The first of
//! these rules that gives a move any is used.
//!
//! | The move | Its gestures |
//! |---|---|
//! | Drops a piece down a column | Any cell of the column |
//! | Covers two neighbouring cells | Both, in either order |
//! | Names spots in its `for` variables | Those in order, and then where a named piece lands |
//! | Cuts a heap or a slab | The line of the cut |
//! | Changes heaps | The first counter taken from each, or the ends of a run |
//! | Moves a token, or a piece | Where the token goes; where the piece leaves and lands |
//! | Takes all beyond some spot, as a bite of chocolate does | That spot |
//! | Names a column or a row by an int | Any cell of it that changes |
//! | Anything else | The spots that change, in any order |

use super::readings::Reading;
use crate::board::Cell;
use crate::language::value::Surface;
use crate::render::tabletop::{
    Change, Content, Flight, Item, ItemSpot, Kind, Named, Seat, Sheet, Spot, content_at, distance,
};
use crate::theory::Player;
use rustc_hash::FxHashMap;
use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;

/// Up to this many spots may be clicked in any order.
const MOST_IN_ANY_ORDER: usize = 3;

/// The most gestures that one move gets from combining choices.
pub const MOST_COMBINATIONS: usize = 200;

pub type Gesture = Vec<ItemSpot>;

/// A move in one part.
pub struct Candidate {
    /// The index of its line among those of its game.
    pub line: usize,
    pub is_picture: bool,
    pub change: Change,
}

/// The gestures of each of a seat's moves. `mover` is the player who moves, as its rules see it.
pub fn gestures(
    seat: &Seat,
    is_movers: &dyn Fn(char) -> bool,
    mover: Player,
    moves: &[Candidate],
) -> Vec<Vec<Gesture>> {
    let items = &seat.items[..];
    if let Some(columns) = drops(items, moves) {
        return columns;
    }
    let mut lines = BTreeMap::<usize, Vec<usize>>::new();
    for (index, candidate) in moves.iter().enumerate() {
        lines.entry(candidate.line).or_default().push(index);
    }
    let changes_of =
        |line: &[usize]| -> Vec<&Change> { line.iter().map(|&at| &moves[at].change).collect() };

    let mut found: Vec<Vec<Gesture>> = vec![Vec::new(); moves.len()];
    for line in lines.values() {
        let changes = changes_of(line);
        let are_dominoes = changes.iter().all(|change| is_domino(items, change));
        let readings = agreed_readings(items, &changes, &Reading::of_spots(items, mover));
        for (&index, change) in line.iter().zip(changes) {
            let rules: [&dyn Fn() -> Vec<Gesture>; 5] = [
                &|| if are_dominoes { by_changes(change) } else { Vec::new() },
                &|| by_names(items, change, &readings),
                &|| Vec::from_iter(change.cut.map(|cut| vec![cut])),
                &|| by_heaps(items, change),
                &|| by_flights(items, change, is_movers),
            ];
            found[index] =
                rules.iter().map(|rule| rule()).find(|own| !own.is_empty()).unwrap_or_default();
        }
    }

    let open: Vec<usize> =
        (0..moves.len()).filter(|&at| found[at].is_empty() && !moves[at].is_picture).collect();
    for (index, gestures) in open.iter().zip(by_own_spots(&changes_of(&open))) {
        found[*index] = gestures;
    }
    for line in lines.values() {
        let changes = changes_of(line);
        let readings = agreed_readings(items, &changes, &Reading::of_lines(items));
        for (&index, change) in line.iter().zip(changes) {
            if found[index].is_empty() {
                found[index] = by_line(items, change, &readings, is_movers);
            }
            if found[index].is_empty() {
                found[index] = by_changes(change);
            }
        }
    }
    found
}

/// Each way to follow one of the `starts` by one of the `ends`, up to a limit.
pub fn combined<T: Clone>(starts: &[Vec<T>], ends: &[Vec<T>]) -> Vec<Vec<T>> {
    let all =
        starts.iter().flat_map(|start| ends.iter().map(move |end| [&start[..], end].concat()));
    all.take(MOST_COMBINATIONS).collect()
}

/// Every order of some things, starting with the given one. Of many things, only the given order.
fn orders<T: Clone>(things: &[T]) -> Vec<Vec<T>> {
    if things.len() <= 1 || things.len() > MOST_IN_ANY_ORDER {
        return vec![things.to_vec()];
    }
    let starting_with = |first: usize| {
        let mut rest = things.to_vec();
        combined(&[vec![rest.remove(first)]], &orders(&rest))
    };
    (0..things.len()).flat_map(starting_with).collect()
}

/// If pieces fall, the cells of the column of each move, starting with the one where it lands.
/// They fall if none hangs in the air, and the moves fill the lowest empty cells of the columns.
fn drops(items: &[Item], moves: &[Candidate]) -> Option<Vec<Vec<Gesture>>> {
    let landing = |candidate: &Candidate| {
        let mut changed = candidate.change.changed.keys();
        let (Some(&(item, Spot::Cell(cell))), None) = (changed.next(), changed.next()) else {
            return None;
        };
        Some((item, cell))
    };
    let landings: Vec<(usize, Cell)> = moves.iter().map(landing).collect::<Option<_>>()?;
    let item = landings.first()?.0;
    let sheet = items[item].as_sheet()?;
    let is_empty = |cell: Cell| sheet.get(cell) == Some(Content::BLANK);
    let cells = || sheet.contents().map(|own| own.0);
    let resting: Vec<Cell> =
        cells().filter(|&(row, col)| is_empty((row, col)) && !is_empty((row + 1, col))).collect();
    let hangs = |(row, col): Cell| !is_empty((row, col)) && is_empty((row + 1, col));
    let has_fallen =
        sheet.kind == Kind::Board(Surface::Holes) || resting.iter().any(|cell| cell.0 > 0);
    let falls = has_fallen
        && !cells().any(hangs)
        && landings.iter().all(|(own, cell)| *own == item && resting.contains(cell))
        && resting.iter().all(|&cell| landings.contains(&(item, cell)));
    let column = |&(_, (row, col)): &(usize, Cell)| {
        let rows = [row].into_iter().chain((0..sheet.size().0).filter(|&other| other != row));
        rows.map(|row| vec![(item, Spot::Cell((row, col)))]).collect()
    };
    falls.then(|| landings.iter().map(column).collect())
}

/// Whether a move only fills two neighbouring empty cells alike, and names no others.
fn is_domino(items: &[Item], change: &Change) -> bool {
    let changed: Vec<_> = change.changed.iter().take(3).collect();
    let [(a, first), (b, second)] = changed[..] else { return false };
    let item = &items[a.0];
    let is_covered = |now: &Option<Content>| now.is_none_or(|now| now == Content::BLOCKED);
    a.0 == b.0
        && (first == second || is_covered(first) && is_covered(second))
        && distance(a.1, b.1) == 1
        && item.as_sheet().is_some_and(|sheet| matches!(sheet.kind, Kind::Board(_)))
        && item.glyph(None).is_none()
        && [a, b].iter().all(|at| content_at(item, at.1) == Some(Content::BLANK))
        && change.spots_named(items).iter().all(|named| named == a || named == b)
}

/// For each thing that the moves of a line name, the reading that suits them all and accounts for
/// the most changes. A row that is filled changes a cell of every column, but is no column.
fn agreed_readings(
    items: &[Item],
    changes: &[&Change],
    readings: &[Reading],
) -> Vec<Option<Reading>> {
    let count = changes.iter().map(|change| change.named.len()).min().unwrap_or(0);
    let merit = |reading: Reading, at: usize| {
        let mut total = 0;
        for change in changes {
            for named in change.named[at].members() {
                total += Some(reading.spots(items, change, named).len()).filter(|&own| own > 0)?;
            }
        }
        Some((Reverse(total), reading))
    };
    let best = |at: usize| {
        let suitable = readings.iter().filter_map(|&reading| merit(reading, at));
        suitable.min_by_key(|own| own.0).map(|own| own.1)
    };
    (0..count).map(best).collect()
}

fn by_names(items: &[Item], change: &Change, readings: &[Option<Reading>]) -> Vec<Gesture> {
    let mut gestures = vec![Vec::new()];
    let mut clicked = Vec::new();
    for (at, named) in change.named.iter().enumerate() {
        let read = |named: &Named| readings.get(at)?.as_ref()?.spots(items, change, named).pop();
        let spot = |named: &Named| change.spot_named(items, named).or_else(|| read(named));
        let mut spots: Vec<ItemSpot> = named.members().iter().filter_map(spot).collect();
        // An amount can look like a spot. A cell or a vertex may truly be named again, later.
        let is_guessed = named.members().iter().all(|own| change.spot_named(items, own).is_none());
        spots.retain(|spot| {
            if is_guessed { !clicked.contains(spot) } else { clicked.last() != Some(spot) }
        });
        gestures = combined(&gestures, &orders(&spots));
        clicked.extend(spots);
    }
    let flights = change.flights(items);
    match clicked[..] {
        [] => return Vec::new(),
        // Where a number says only how far a piece's effect reaches, the piece is picked up first.
        [(item, to)]
            if items[item].as_sheet().is_some_and(|sheet| sheet.first_number().is_some())
                && let Some(flight) = flights.iter().find(|flight| flight.to == to) =>
        {
            gestures = combined(&[vec![(item, flight.from)]], &gestures);
        }
        // The piece that was picked up is put down. In a row that is shoved, all the pieces move.
        [(item, from)] if !matches!(change.named[..], [Named::Index(_)]) => {
            let own = flights.iter().filter(|flight| (flight.item, flight.from) == (item, from));
            let mut landings: Vec<Gesture> = own.map(|flight| vec![(item, flight.to)]).collect();
            if let (Spot::Edge(_), [flight]) = (from, &flights[..]) {
                gestures.insert(0, vec![(item, flight.to)]);
                landings.clear();
            }
            if !landings.is_empty() {
                gestures = combined(&gestures, &landings);
            }
        }
        // Two vertices may be a way to name the edge between them.
        [(item, Spot::Vertex(u)), (_, Spot::Vertex(v))] if flights.is_empty() => {
            let edge = change.spot_named(items, &Named::Pair((u, v)));
            let changed = edge.filter(|edge| edge.0 == item && change.changed.contains_key(edge));
            gestures.splice(0..0, changed.map(|edge| vec![edge]));
        }
        _ => {}
    }
    gestures
}

fn by_heaps(items: &[Item], change: &Change) -> Vec<Gesture> {
    let mut heaps = BTreeMap::<usize, Vec<ItemSpot>>::new();
    for &at in change.changed.keys() {
        heaps.entry(at.0).or_default().push(at);
    }
    let is_heap = |sheet: &Sheet| sheet.kind == Kind::Counters;
    if heaps.is_empty() || !heaps.keys().all(|&item| items[item].as_sheet().is_some_and(is_heap)) {
        return Vec::new();
    }
    let is_merger = heaps.len() > 1 && heaps.keys().all(|&item| change.heirs_of(item) == 0);
    let clicks_in = |taken: &Vec<ItemSpot>| match taken[..] {
        _ if is_merger => taken.iter().map(|&counter| vec![counter]).collect(),
        [first, .., last] if change.heirs_of(first.0) > 1 => orders(&[first, last]),
        _ => vec![vec![taken[0]]],
    };
    // Counters are picked up before they are put down.
    let (growing, shrinking): (Vec<_>, Vec<_>) =
        heaps.values().partition(|taken| change.changed[&taken[0]].is_some());
    let in_order = |order: Vec<&Vec<ItemSpot>>| {
        let heaps = order.into_iter().chain(growing.iter().copied());
        heaps.fold(vec![Vec::new()], |gestures, taken| combined(&gestures, &clicks_in(taken)))
    };
    orders(&shrinking).into_iter().flat_map(in_order).collect()
}

fn by_flights(items: &[Item], change: &Change, is_movers: &dyn Fn(char) -> bool) -> Vec<Gesture> {
    if let [arrival] = change.token_arrivals(items)[..] {
        return vec![vec![arrival]];
    }
    let mut flights = change.flights(items);
    let is_own = |content: Content| matches!(content, Content::Symbol(symbol) if is_movers(symbol));
    if flights.iter().any(|flight| is_own(flight.content)) {
        flights.retain(|flight| is_own(flight.content));
    }
    // When many pieces move at once, none of them is the one that is picked up.
    let is_clear =
        flights.len() <= 2 || flights.iter().all(|flight| flight.from == flights[0].from);
    let gesture = |&Flight { item, from, to, content }: &Flight| {
        let skipped = usize::from(content == Content::Symbol('@'));
        [(item, from), (item, to)][skipped..].to_vec()
    };
    flights.iter().filter(|_| is_clear).map(gesture).collect()
}

/// Gives each spot to the move that changes it and least else. If every move then has a spot of
/// its own, one click on it is enough. Otherwise no move gets a gesture.
fn by_own_spots(changes: &[&Change]) -> Vec<Vec<Gesture>> {
    // For each spot, the least size of a change to it, and the move that alone makes it.
    let mut least = FxHashMap::<ItemSpot, (usize, Option<usize>)>::default();
    for (index, change) in changes.iter().enumerate() {
        let size = change.changed.len();
        for &spot in change.changed.keys() {
            let best = least.entry(spot).or_insert((usize::MAX, None));
            match size.cmp(&best.0) {
                Ordering::Less => *best = (size, Some(index)),
                Ordering::Equal => best.1 = None,
                Ordering::Greater => {}
            }
        }
    }
    let own_spots = |(index, change): (usize, &&Change)| -> Vec<Gesture> {
        let own = change.changed.keys().filter(|spot| least[spot].1 == Some(index));
        // A graph's edges go with its vertices, so they are clicked only if no vertex changes.
        let own: Vec<ItemSpot> = own.copied().collect();
        let has_vertex = own.iter().any(|at| matches!(at.1, Spot::Vertex(_)));
        let clicked = own.into_iter().filter(|at| !has_vertex || matches!(at.1, Spot::Vertex(_)));
        clicked.map(|spot| vec![spot]).collect()
    };
    let all: Vec<Vec<Gesture>> = changes.iter().enumerate().map(own_spots).collect();
    let is_served =
        |(own, change): (&Vec<Gesture>, &&Change)| !own.is_empty() || change.changed.is_empty();
    if all.iter().zip(changes).all(is_served) { all } else { Vec::new() }
}

/// The changed cells of the column or row that the move names, with the mover's own piece first.
/// A move that names both gets the cell where they cross.
fn by_line(
    items: &[Item],
    change: &Change,
    readings: &[Option<Reading>],
    is_movers: &dyn Fn(char) -> bool,
) -> Vec<Gesture> {
    let lines = change.named.iter().zip(readings);
    let mut lines =
        lines.filter_map(|(named, reading)| Some((*reading)?.spots(items, change, named)));
    let mut cells = lines.next().unwrap_or_default();
    for other in lines {
        cells.retain(|cell| other.contains(cell));
    }
    cells.sort_by_key(|&(item, spot)| {
        !matches!(content_at(&items[item], spot), Some(Content::Symbol(own)) if is_movers(own))
    });
    cells.into_iter().map(|cell| vec![cell]).collect()
}

/// The spots that change in any order or, if they are many, the first and the last of them.
fn by_changes(change: &Change) -> Vec<Gesture> {
    let mut spots: Vec<ItemSpot> = change.changed.keys().copied().collect();
    if spots.iter().any(|at| matches!(at.1, Spot::Vertex(_))) {
        spots.retain(|at| matches!(at.1, Spot::Vertex(_)));
    }
    match spots[..] {
        [] => Vec::new(),
        [first, .., last] if spots.len() > MOST_IN_ANY_ORDER => orders(&[first, last]),
        _ => orders(&spots),
    }
}
