//! The room that an item had at the start of a match, and the pieces that lie in it.
//!
//! A frame never shrinks, so whatever is left of its item stays where it was. It also remembers
//! what a position forgets: which piece is which, and who put it there.

use super::ask_rules;
use super::change::{Change, ItemSpot, content_at, distance};
use super::items::{Content, Item, Kind, Spot};
use crate::board::{Cell, EMPTY, Edge, Graph};
use crate::compiler::kernels::{Literal, Owners};
use crate::engine::game::{Failure, Term};
use crate::language::value::{Glyph, Surface};
use crate::theory::Player;
use std::collections::{BTreeMap, BTreeSet};

/// A move that names a cell and covers more cells than this is taken to put a piece on that one
/// cell, and to rule out the others. A smaller set of cells is one tile, such as a domino.
const LARGEST_TILE: usize = 6;

pub struct Frame {
    /// The first item that lay here, with the details of the latest. It says how the frame is
    /// drawn, and a graph is laid out by it.
    pub model: Item,
    /// The most rows and columns that a sheet has needed here.
    pub size: Cell,
    /// Every edge that has been here. An edge's index in this list is its spot.
    pub edges: Vec<Edge>,
    pub pieces: BTreeMap<Spot, Piece>,
    /// The spots of the last move.
    pub last_move: BTreeSet<Spot>,
    /// The spots that have ended the game, such as three in a row.
    pub winning: BTreeSet<Spot>,
    /// Whether room is kept for a caption.
    pub has_caption: bool,
    /// Whether its item may fall into several.
    pub may_split: bool,
    owners: Owners,
    /// Whether the players have exchanged sides.
    is_negative: bool,
    pieces_made: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Piece {
    /// It stays the same when the piece moves. The cells of one tile share it.
    pub id: usize,
    /// Who put it here. `None` if it was here at the start.
    pub maker: Option<Player>,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It is drawn as the symbol at its spot.
    Symbol,
    /// It is a cell of a tile that one move placed.
    Tile,
    /// It stands on a spot that a move chose, and that the rules only covered or removed.
    Claim,
}

/// Where an item lies.
#[derive(Clone, Debug)]
pub struct Berth {
    /// The index of the frame.
    pub frame: usize,
    /// The cell of the frame at which the top left cell of a sheet lies.
    pub corner: Cell,
    /// For each edge of a graph, its index in the frame.
    pub edges: Vec<usize>,
}

impl Berth {
    /// The spot of the frame at which a spot of the item lies.
    pub fn spot(&self, spot: Spot) -> Spot {
        let moved = |(row, col): Cell| (row + self.corner.0, col + self.corner.1);
        match spot {
            Spot::Cell(cell) => Spot::Cell(moved(cell)),
            Spot::Cut { corner, is_upright } => Spot::Cut { corner: moved(corner), is_upright },
            Spot::Edge(index) => Spot::Edge(self.edges[index]),
            Spot::Vertex(_) => spot,
        }
    }
}

impl Frame {
    /// An empty frame for an item of a game, which may be subtracted.
    pub fn new(model: Item, game: Option<&Term>, is_negative: bool) -> Self {
        let owners = game.and_then(Literal::of_term).and_then(|position| {
            ask_rules(|budget| Ok::<_, Failure>(position.owners(budget).clone()))
        });
        let symbols = model.contents().filter_map(|(_, content)| content.symbol());
        let owners = owners.unwrap_or_default().among(symbols);
        Self {
            model,
            size: (0, 0),
            edges: Vec::new(),
            pieces: BTreeMap::new(),
            last_move: BTreeSet::new(),
            winning: BTreeSet::new(),
            has_caption: false,
            may_split: false,
            owners,
            is_negative,
            pieces_made: 0,
        }
    }

    /// A frame for another item, which keeps the room that this one had.
    pub(super) fn reused_as(&self, fresh: Self) -> Self {
        Self {
            size: self.size,
            has_caption: self.has_caption,
            pieces_made: self.pieces_made,
            ..fresh
        }
    }

    /// The player whose colour a symbol has here.
    pub fn owner(&self, symbol: char) -> Option<Player> {
        self.owners.owner(symbol).map(|owner| self.side(owner))
    }

    /// Who takes the side that the rules give to a player.
    pub fn side(&self, player: Player) -> Player {
        player.swapped_if(self.is_negative)
    }

    /// The vertex that is the ground, if a graph stands on it here.
    pub fn ground(&self) -> Option<i64> {
        let Item::Graph(network) = &self.model else { return None };
        network.ground
    }

    pub fn kind(&self) -> Option<Kind> {
        self.model.as_sheet().map(|sheet| sheet.kind)
    }

    /// Makes room for an item, and returns the indices in this frame of its edges. `known` has
    /// those that are here already.
    pub fn admit(&mut self, item: &Item, corner: Cell, known: &[Option<usize>]) -> Vec<usize> {
        match (item, &mut self.model) {
            (Item::Sheet(sheet), Item::Sheet(model)) => {
                model.details.clone_from(&sheet.details);
                // An empty heap keeps one place, at which counters can be added.
                let least = i64::from(sheet.kind == Kind::Counters && corner == (0, 0));
                let (rows, cols) = sheet.size();
                self.size.0 = self.size.0.max(corner.0 + rows);
                self.size.1 = self.size.1.max(corner.1 + cols.max(least));
            }
            (Item::Graph(new), Item::Graph(model)) => {
                model.details.clone_from(&new.details);
                grow(&mut model.graph, &new.graph);
            }
            _ => {}
        }
        let index = |(at, edge): (usize, Edge)| {
            known.get(at).copied().flatten().unwrap_or_else(|| {
                self.edges.push(edge);
                self.edges.len() - 1
            })
        };
        item.edges().into_iter().enumerate().map(index).collect()
    }

    /// Gives a piece to each symbol of an item that has none yet.
    pub fn adopt_pieces(&mut self, item: &Item, berth: &Berth) {
        for (spot, content) in item.contents() {
            let spot = berth.spot(spot);
            if content != Content::BLANK && !self.pieces.contains_key(&spot) {
                let piece = self.new_piece(None, Role::Symbol);
                self.pieces.insert(spot, piece);
            }
        }
    }

    fn new_piece(&mut self, maker: Option<Player>, role: Role) -> Piece {
        self.pieces_made += 1;
        Piece { id: self.pieces_made, maker, role }
    }

    /// Moves, makes and removes pieces, for the change to the item of this index, which lay at
    /// `berth`.
    pub(super) fn record(
        &mut self,
        mover: Player,
        change: &Change,
        items: &[Item],
        index: usize,
        berth: &Berth,
    ) {
        let item = &items[index];
        let own = |(at, spot): ItemSpot| (at == index).then_some(spot);
        let changed: Vec<(Spot, Option<Content>)> =
            change.changed.iter().filter_map(|(&at, &now)| Some((own(at)?, now))).collect();
        let named: Vec<Spot> = change.spots_named(items).into_iter().filter_map(own).collect();
        let mut flights = change.flights(items);
        flights.retain(|flight| flight.item == index);

        let mut arrivals = BTreeMap::new();
        for flight in &flights {
            let piece = self.pieces.remove(&berth.spot(flight.from));
            arrivals.extend(piece.map(|piece| (flight.to, piece)));
        }
        let placed = placed_spots(item, &changed, &named, &arrivals);
        let is_tile = item.as_sheet().is_some()
            && item.glyph(None).is_none()
            && (named.is_empty() || placed.len() <= LARGEST_TILE);
        let tile = self.new_piece(Some(mover), Role::Tile);
        for &(spot, now) in &changed {
            let is_covered = now.is_none_or(|now| now == Content::BLOCKED);
            let piece = match arrivals.get(&spot) {
                Some(&piece) => Some(piece),
                None if placed.contains(&spot) && is_tile => {
                    let is_joined = |other: &Spot| distance(spot, *other) == 1;
                    let symbol = now.and_then(Content::symbol);
                    let has_glyph = symbol.is_some() && item.glyph(symbol).is_some();
                    (!has_glyph && (is_covered || placed.iter().any(is_joined))).then_some(tile)
                }
                None if is_covered && named.contains(&spot) && is_claimed(item, spot) => {
                    Some(self.new_piece(Some(mover), Role::Claim))
                }
                // A piece that is turned over is still the same piece.
                None => self.pieces.get(&berth.spot(spot)).copied().filter(|piece| {
                    piece.role == Role::Symbol && !is_covered && now != Some(Content::BLANK)
                }),
            };
            match piece {
                Some(piece) => self.pieces.insert(berth.spot(spot), piece),
                None => self.pieces.remove(&berth.spot(spot)),
            };
        }
        if self.kind() == Some(Kind::Board(Surface::Dots)) {
            self.claim_boxes(mover, item, &changed, berth);
        }

        let mut marked = named;
        marked.extend(flights.iter().flat_map(|flight| [flight.from, flight.to]));
        marked.extend(change.token_arrivals(items).into_iter().chain(change.cut).filter_map(own));
        if is_tile {
            marked.extend(placed);
        }
        if marked.is_empty() {
            // Of the pits that change, the last move is the one that was emptied.
            let is_told =
                |&(spot, now): &(Spot, Option<Content>)| match (content_at(item, spot), now) {
                    (Some(Content::Number(was)), Some(Content::Number(now))) => now < was,
                    _ => true,
                };
            marked.extend(changed.iter().filter(|own| is_told(own)).map(|own| own.0));
            if marked.iter().any(|spot| matches!(spot, Spot::Vertex(_))) {
                marked.retain(|spot| matches!(spot, Spot::Vertex(_)));
            }
        }
        self.last_move.extend(marked.into_iter().map(|spot| berth.spot(spot)));
    }

    /// Gives the mover each box whose last line has just been drawn.
    fn claim_boxes(
        &mut self,
        mover: Player,
        item: &Item,
        changed: &[(Spot, Option<Content>)],
        berth: &Berth,
    ) {
        let around =
            |(row, col): Cell| [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)];
        let is_new = |cell: Cell| changed.iter().any(|own| own.0 == Spot::Cell(cell));
        let is_drawn = |cell: Cell| {
            is_new(cell)
                || content_at(item, Spot::Cell(cell)).is_some_and(|own| own != Content::BLANK)
        };
        for &(spot, _) in changed {
            let Spot::Cell(line) = spot else { continue };
            for cell in around(line) {
                if cell.0 % 2 == 1 && cell.1 % 2 == 1 && around(cell).into_iter().all(is_drawn) {
                    let piece = self.new_piece(Some(mover), Role::Claim);
                    self.pieces.insert(berth.spot(Spot::Cell(cell)), piece);
                }
            }
        }
    }
}

/// The cells of a board on which a move puts something new. That is an empty cell that it fills or
/// removes, or a cell that it names and blocks.
fn placed_spots(
    item: &Item,
    changed: &[(Spot, Option<Content>)],
    named: &[Spot],
    arrivals: &BTreeMap<Spot, Piece>,
) -> BTreeSet<Spot> {
    let Some(sheet) = item.as_sheet().filter(|sheet| matches!(sheet.kind, Kind::Board(_))) else {
        return BTreeSet::new();
    };
    let is_placed = |&&(spot, now): &&(Spot, Option<Content>)| {
        let was_empty = content_at(item, spot) == Some(Content::BLANK);
        match now {
            _ if arrivals.contains_key(&spot) => false,
            None => was_empty && sheet.field.is_some(),
            Some(Content::BLOCKED) => was_empty || named.contains(&spot),
            Some(_) => was_empty,
        }
    };
    changed.iter().filter(is_placed).map(|own| own.0).collect()
}

/// Whether a spot that a move chose and removed is shown in the mover's colour. What is cut from a
/// graph on the ground falls, and a piece that is taken from a board has simply gone.
fn is_claimed(item: &Item, spot: Spot) -> bool {
    match item {
        Item::Graph(network) => {
            let is_marked = |own: char| own != EMPTY && item.glyph(Some(own)) != Some(Glyph::Dot);
            let had_piece =
                matches!(content_at(item, spot), Some(Content::Symbol(own)) if is_marked(own));
            network.ground.is_none() && !had_piece
        }
        _ => content_at(item, spot) == Some(Content::BLANK),
    }
}

/// Adds any new vertices to the graph that a frame is laid out by, with the edges that join them.
fn grow(plan: &mut Graph, new: &Graph) {
    let is_new = |vertex: i64| plan.place(vertex).is_none();
    let added: Vec<_> = new.vertices().iter().copied().filter(|own| is_new(own.0)).collect();
    if !added.is_empty() {
        let joining = new.edges().filter(|&(u, v, _)| is_new(u) || is_new(v));
        let edges: Vec<Edge> = plan.edges().chain(joining).collect();
        *plan = plan.rebuilt([plan.vertices(), &added].concat(), &edges);
    }
}
