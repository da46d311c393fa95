//! What a move does to the items of one part: which new item comes from which old one, which spots
//! differ, and which pieces go from one cell to another. It is found by comparing the pictures.

use super::fitting::fit;
use super::graph_comparison::{GraphComparison, named_edge};
use super::items::{Content, Item, Kind, Sheet, Spot};
use super::look::Look;
use super::named::{Named, sorts};
use super::parts::{Part, with_copies_apart};
use crate::board::Cell;
use crate::compiler::kernels::{Bindings, Literal};
use crate::engine::game::{Choice, Term};
use std::collections::BTreeMap;

/// The index of an item of a part, and a spot of that item.
pub type ItemSpot = (usize, Spot);

/// Pieces are not followed in a move that changes more cells than this.
const MOST_FOLLOWED: usize = 200;

pub struct Change {
    /// What the move's variables name.
    pub named: Vec<Named>,
    /// The parts that the move leaves.
    pub results: Vec<(Part, Look)>,
    /// Where each item of the results comes from, if that is known.
    pub origins: Vec<Option<Origin>>,
    /// The spots of the old items that differ, in order, each with what it then holds. `None` means
    /// that the spot has gone.
    pub changed: BTreeMap<ItemSpot, Option<Content>>,
    /// The first line along which a heap or a slab is cut, if the move takes nothing else from it.
    pub cut: Option<ItemSpot>,
}

#[derive(Clone)]
pub struct Origin {
    /// The index of an old item.
    pub item: usize,
    /// The cell of the old sheet at which the top left cell of the new one lies.
    pub corner: Cell,
    /// For each edge of the new graph, its index in the old one.
    pub edges: Vec<Option<usize>>,
}

/// A piece's way from one spot to another, within one item.
#[derive(Clone, Copy)]
pub struct Flight {
    pub item: usize,
    pub from: Spot,
    pub to: Spot,
    pub content: Content,
}

impl Change {
    /// The change that a move makes in a position whose items these are.
    pub fn by_move(position: &Literal, items: &[Item], choice: &Choice) -> Self {
        let Some(bindings) = Bindings::of(choice) else { return Self::to(items, &choice.result) };
        let named = Named::by(position, bindings);
        Self::new(items, &choice.result, named, sorts(position, bindings))
    }

    /// The change from some items to those of any game.
    pub fn to(items: &[Item], result: &Term) -> Self {
        Self::new(items, result, Vec::new(), false)
    }

    fn new(items: &[Item], result: &Term, named: Vec<Named>, is_sorted: bool) -> Self {
        let with_look = |part: Part| {
            let look = Look::of(&part);
            (part, look)
        };
        let parts = Part::all_of(&with_copies_apart(result));
        let results: Vec<(Part, Look)> = parts.into_iter().map(with_look).collect();
        let new: Vec<&Item> = results.iter().flat_map(|(_, look)| &look.items).collect();
        let mut origins = vec![None; new.len()];
        let mut changed = BTreeMap::new();
        let mut cut = None;
        for (item, heirs) in heirs(items, &new, &named, is_sorted).into_iter().enumerate() {
            let sheets: Vec<&Sheet> =
                heirs.iter().filter_map(|&heir| new[heir].as_sheet()).collect();
            let origin = |corner: Cell, edges| Some(Origin { item, corner, edges });
            let differences = match &items[item] {
                Item::Sheet(old) => {
                    let corners = fit(old, &sheets, &taken_cells(old, &named)).unwrap_or_default();
                    for (&heir, &corner) in heirs.iter().zip(&corners) {
                        origins[heir] = origin(corner, Vec::new());
                    }
                    let pieces: Vec<(&Sheet, Cell)> = sheets.into_iter().zip(corners).collect();
                    cut = cut.or(first_cut(old, &pieces).map(|spot| (item, spot)));
                    changed_cells(old, &pieces)
                }
                Item::Graph(old) => {
                    let graphs = heirs.iter().filter_map(|&heir| new[heir].as_graph());
                    let mut comparison = GraphComparison::new(&old.graph, &named);
                    for (&heir, graph) in heirs.iter().zip(graphs) {
                        origins[heir] = origin((0, 0), comparison.add(graph));
                    }
                    comparison.differences()
                }
                Item::Text(_) => {
                    heirs.iter().for_each(|&heir| origins[heir] = origin((0, 0), Vec::new()));
                    Vec::new()
                }
            };
            changed.extend(differences.into_iter().map(|(spot, now)| ((item, spot), now)));
        }
        Self { named, results, origins, changed, cut }
    }

    /// The pieces that leave one cell or vertex and appear on another. Where several alike have
    /// left, the one that the move names is preferred. Otherwise a lone piece that lands has come
    /// furthest, as it has jumped over the others, and each of several has come the shortest way.
    pub fn flights(&self, items: &[Item]) -> Vec<Flight> {
        if self.changed.len() > MOST_FOLLOWED {
            return Vec::new();
        }
        let is_piece =
            |content: &Content| matches!(content, Content::Symbol(_)) && *content != Content::BLANK;
        let mut flights = Vec::new();
        for (&(item, to), &now) in &self.changed {
            let Some(content) = now.filter(is_piece) else { continue };
            let others = || self.changed.iter().filter(|(at, _)| at.0 == item && at.1 != to);
            let is_lone = others().all(|(_, other)| *other != now);
            let had = |spot: Spot| content_at(&items[item], spot);
            let rank = |&from: &Spot| {
                let is_named = self.named.iter().any(|named| names(named, from));
                (!is_named, if is_lone { -distance(from, to) } else { distance(from, to) })
            };
            let sources = others().map(|(at, _)| at.1).filter(|&from| had(from) == now);
            let from = sources.min_by_key(rank).or_else(|| {
                // A piece may be promoted as it lands.
                let emptied = others().filter(|(_, other)| **other == Some(Content::BLANK));
                let mut emptied = emptied.map(|(at, _)| at.1);
                let is_only_arrival =
                    others().all(|(_, other)| !other.is_some_and(|own| is_piece(&own)));
                let first = self.named.first();
                let named = emptied.clone().find(|&from| first.is_some_and(|own| names(own, from)));
                let from = named.or_else(|| emptied.next().filter(|_| emptied.next().is_none()))?;
                (is_only_arrival && content != Content::BLOCKED).then_some(from)
            });
            flights.extend(from.map(|from| Flight { item, from, to, content }));
        }
        flights.retain(|flight| !matches!(flight.to, Spot::Edge(_)));
        flights
    }

    /// The cell, vertex or edge that one of the move's variables names, where its type or its use
    /// says so. If several items have that spot, one in which it changes is preferred.
    pub fn spot_named(&self, items: &[Item], named: &Named) -> Option<ItemSpot> {
        let in_item = |(index, item): (usize, &Item)| {
            let spot = match (item, named) {
                (Item::Sheet(sheet), &Named::Pair(cell))
                    if matches!(sheet.kind, Kind::Board(_)) =>
                {
                    // A `show` may have turned the board over, so that the cell is drawn elsewhere.
                    let is_faithful = sheet.field.is_some() || sheet.is_anchored;
                    let spot = Spot::Cell(sheet.shape.reduced(cell));
                    (is_faithful || self.changed.contains_key(&(index, spot))).then_some(spot)?
                }
                (Item::Sheet(sheet), &Named::Index(at)) if sheet.is_indexed => Spot::Cell((0, at)),
                (Item::Graph(_), &Named::Vertex(vertex)) => Spot::Vertex(vertex),
                (Item::Graph(own), _) => Spot::Edge(named_edge(&own.graph, named)?),
                _ => return None,
            };
            content_at(item, spot).map(|_| (index, spot))
        };
        let spots = items.iter().enumerate().filter_map(in_item);
        spots.min_by_key(|spot| !self.changed.contains_key(spot))
    }

    /// Every spot that the move's variables name in that way.
    pub fn spots_named(&self, items: &[Item]) -> Vec<ItemSpot> {
        let each = self.named.iter().flat_map(Named::members);
        each.filter_map(|named| self.spot_named(items, named)).collect()
    }

    /// The rows and columns of the new item that has this index, if it is a sheet.
    pub fn size_of(&self, item: usize) -> Option<Cell> {
        Some(self.results.iter().flat_map(|(_, look)| &look.items).nth(item)?.as_sheet()?.size())
    }

    /// How many items are left of an old one.
    pub fn heirs_of(&self, item: usize) -> usize {
        self.origins.iter().flatten().filter(|origin| origin.item == item).count()
    }

    /// The cells to which tokens have moved, with the index of the item of each.
    pub fn token_arrivals(&self, items: &[Item]) -> Vec<ItemSpot> {
        let new = self.results.iter().flat_map(|(_, look)| &look.items);
        let mut arrivals = Vec::new();
        for (item, origin) in new.zip(&self.origins) {
            let (Some(sheet), Some(origin)) = (item.as_sheet(), origin) else { continue };
            let Some(old) = items[origin.item].as_sheet() else { continue };
            for (token, was) in sheet.tokens.iter().zip(&old.tokens) {
                let cell = shifted(token.cell, origin.corner);
                arrivals.extend((cell != was.cell).then_some((origin.item, Spot::Cell(cell))));
            }
        }
        arrivals
    }
}

pub fn shifted(cell: Cell, by: Cell) -> Cell {
    (cell.0 + by.0, cell.1 + by.1)
}

/// What a cell, a vertex or an edge of an item holds. `None` if the item has no such spot.
pub fn content_at(item: &Item, spot: Spot) -> Option<Content> {
    match (item, spot) {
        (Item::Sheet(sheet), Spot::Cell(cell)) => sheet.get(cell),
        (Item::Graph(own), Spot::Vertex(vertex)) => {
            Some(Content::Symbol(own.graph.vertices()[own.graph.place(vertex)? as usize].1))
        }
        (Item::Graph(own), Spot::Edge(index)) => {
            Some(Content::Symbol(own.graph.edges().nth(index)?.2))
        }
        _ => None,
    }
}

/// The square of the distance between two cells. It is 0 for any other spots.
pub fn distance(a: Spot, b: Spot) -> i64 {
    let (Spot::Cell(a), Spot::Cell(b)) = (a, b) else { return 0 };
    (a.0 - b.0).pow(2) + (a.1 - b.1).pow(2)
}

fn names(named: &Named, spot: Spot) -> bool {
    match *named {
        Named::Pair(cell) => spot == Spot::Cell(cell),
        Named::Vertex(vertex) => spot == Spot::Vertex(vertex),
        _ => false,
    }
}

/// The cells of a sheet that a move's variables name. A step names the cell that it leads to.
fn taken_cells(sheet: &Sheet, named: &[Named]) -> Vec<Cell> {
    let mut cells = Vec::<Cell>::new();
    for named in named.iter().flat_map(Named::members).take(MOST_FOLLOWED) {
        let cell = match *named {
            Named::Index(index) if sheet.is_indexed => Some((0, index)),
            Named::Pair(cell) if sheet.field.is_some() => Some(cell),
            Named::Step((down, across)) => cells
                .last()
                .map(|last| (last.0.saturating_add(down), last.1.saturating_add(across))),
            _ => None,
        };
        cells.extend(cell.filter(|&cell| sheet.get(cell).is_some()));
    }
    cells
}

/// For each old item, the indices of the new items that are left of it.
///
/// Items are paired in order, unless their number changes or the move sorts them. Then those that
/// are unchanged are paired first.
fn heirs(old: &[Item], new: &[&Item], named: &[Named], is_sorted: bool) -> Vec<Vec<usize>> {
    let mut heirs = vec![Vec::new(); old.len()];
    let mut unmatched: Vec<usize> = (0..new.len()).collect();
    let mut altered = Vec::new();
    for (index, item) in old.iter().enumerate() {
        let is_named = old.len() == 1 || named.contains(&Named::Index(index as i64));
        match unmatched.iter().position(|&heir| new[heir] == item).filter(|_| !is_named) {
            Some(at) => heirs[index].push(unmatched.remove(at)),
            None => altered.push(index),
        }
    }
    if old.len() == new.len() && !is_sorted {
        heirs = (0..old.len()).map(|index| vec![index]).collect();
    } else if let [only] = altered[..] {
        heirs[only] = unmatched;
    } else if altered.len() == unmatched.len() {
        altered.into_iter().zip(unmatched).for_each(|(index, heir)| heirs[index].push(heir));
    }
    for (item, heirs) in old.iter().zip(&mut heirs) {
        heirs.retain(|&heir| item.is_like(new[heir]));
    }
    heirs
}

/// What the pieces of a sheet hold at a cell of the whole. A piece's `#` yields to another piece.
pub fn content_among(pieces: &[(&Sheet, Cell)], (row, col): Cell) -> Option<Content> {
    let held = pieces.iter().filter_map(|(piece, (top, left))| piece.get((row - top, col - left)));
    held.min_by_key(|&content| (content == Content::BLOCKED, content == Content::BLANK))
}

fn changed_cells(old: &Sheet, pieces: &[(&Sheet, Cell)]) -> Vec<(Spot, Option<Content>)> {
    // A drawing may leave out its empty cells, or a region its walls, without any change to them.
    let filler = match old.kind {
        Kind::Slab => None,
        _ if old.field.is_some() => Some(Content::BLOCKED),
        _ => Some(Content::BLANK),
    };
    let missing = if old.is_anchored { filler } else { None };
    let now = |cell: Cell| content_among(pieces, cell).or(missing);
    let differing = old.contents().filter(|&(cell, was)| now(cell).or(filler) != Some(was));
    let mut changed: Vec<_> = differing.map(|(cell, _)| (Spot::Cell(cell), now(cell))).collect();
    // A new counter is no spot of the old heap, so the heap's first spot stands for it.
    if let [(heap, _)] = pieces
        && old.kind == Kind::Counters
        && heap.cells.len() > old.cells.len()
    {
        changed.push((Spot::Cell((0, 0)), heap.get((0, 0))));
    }
    changed
}

/// The line at which the first piece ends, if a slab is cut or a heap is parted without loss.
fn first_cut(old: &Sheet, pieces: &[(&Sheet, Cell)]) -> Option<Spot> {
    let kept: usize = pieces.iter().map(|(piece, _)| piece.cells.len()).sum();
    let (first, _) = pieces.iter().find(|(piece, _)| !piece.cells.is_empty())?;
    let (rows, cols) = first.size();
    match (rows == old.size().0, cols == old.size().1) {
        _ if old.kind != Kind::Slab && kept != old.cells.len() || old.is_anchored => None,
        (true, false) => Some(Spot::Cut { corner: (0, cols), is_upright: true }),
        (false, true) => Some(Spot::Cut { corner: (rows, 0), is_upright: false }),
        _ => None,
    }
}
