//! Replays a match, and keeps track of where each of its parts lies.

use super::change::{Change, Origin, shifted};
use super::frame::{Berth, Frame};
use super::items::{Content, Item, Spot};
use super::look::Look;
use super::parts::Part;
use super::seat::{Place, Seat};
use super::winning;
use crate::board::Cell;
use crate::engine::game::{Move, Points, Term};
use crate::theory::Player;
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Tabletop {
    pub frames: Vec<Frame>,
    /// The parts of the present position, in order.
    pub seats: Vec<Seat>,
    /// The points that each player has gained.
    pub points: [Points; 2],
}

/// A part whose items do not all have a berth yet.
struct Arrival {
    part: Part,
    look: Look,
    berths: Vec<Option<Berth>>,
}

impl Tabletop {
    /// The table at the start of a match.
    pub fn new(position: &Term) -> Self {
        let mut table = Self::default();
        table.seat(position, Vec::new());
        table
    }

    /// Makes a move. `next` is its result, with its parts as the next turn's moves count them.
    pub fn play(&mut self, mover: Player, step: &Move, next: &Term) {
        self.points[mover] += step.effect.gain;
        self.frames.iter_mut().for_each(|frame| frame.last_move.clear());
        let mut arrivals = Vec::new();
        for seat in std::mem::take(&mut self.seats) {
            let choice = step.choices.iter().find(|choice| choice.path == seat.part.path);
            let change = choice.and_then(|choice| seat.change(choice));
            match change.filter(|_| seat.part.copies.abs() == 1) {
                Some(change) => arrivals.extend(self.follow(&seat, mover, change)),
                None => arrivals.push(Arrival {
                    part: seat.part,
                    look: Look { items: seat.items, caption: seat.caption },
                    berths: seat.berths.into_iter().map(Some).collect(),
                }),
            }
        }
        self.seat(next, arrivals);
    }

    /// Marks what has ended the game, if one of its endings holds with `mover` to move.
    pub fn mark_ending(&mut self, mover: Player) {
        let [seat] = &self.seats[..] else { return };
        for spot in winning::spots(seat, mover) {
            let place = seat.place(spot);
            self.frames[place.frame].winning.insert(place.spot);
        }
    }

    /// Every place that can be clicked.
    pub fn places(&self) -> BTreeSet<Place> {
        let of_seat = |seat: &Seat| {
            let spots = seat.spots().into_iter().chain(seat.cuts());
            spots.map(|spot| seat.place(spot)).collect::<Vec<_>>()
        };
        self.seats.iter().flat_map(of_seat).collect()
    }

    /// The items that lie in a frame, each with its berth.
    pub fn occupants(&self, frame: usize) -> Vec<(&Item, &Berth)> {
        let all = self.seats.iter().flat_map(|seat| seat.items.iter().zip(&seat.berths));
        all.filter(|(_, berth)| berth.frame == frame).collect()
    }

    /// Records a change in the frames, and lays its results where they came from.
    fn follow(&mut self, seat: &Seat, mover: Player, change: Change) -> Vec<Arrival> {
        for (index, berth) in seat.berths.iter().enumerate() {
            self.frames[berth.frame].record(mover, &change, &seat.items, index, berth);
        }
        let mut origins = change.origins.into_iter();
        let mut berth_of = |item: &Item| {
            let Origin { item: parent, corner, edges } = origins.next()??;
            let old = &seat.berths[parent];
            let corner = shifted(old.corner, corner);
            let known: Vec<_> = edges.iter().map(|&edge| Some(old.edges[edge?])).collect();
            let edges = self.frames[old.frame].admit(item, corner, &known);
            Some(Berth { frame: old.frame, corner, edges })
        };
        let arrival = |(part, look): (Part, Look)| Arrival {
            part: Part { copies: part.copies * seat.part.copies, ..part },
            berths: look.items.iter().map(&mut berth_of).collect(),
            look,
        };
        change.results.into_iter().map(arrival).collect()
    }

    /// Seats the parts of a position. Each keeps the berths of an equal part among the `arrivals`,
    /// and its other items are given berths after all those.
    fn seat(&mut self, position: &Term, mut arrivals: Vec<Arrival>) {
        let arrival_for = |part: Part| {
            let is_same =
                |own: &Arrival| own.part.game == part.game && own.part.copies == part.copies;
            let known = arrivals.iter().position(is_same).map(|at| arrivals.remove(at));
            let (look, berths) = match known {
                Some(known) if part.copies == 1 => (known.look, known.berths),
                _ => (Look::of(&part), known.map(|known| known.berths).unwrap_or_default()),
            };
            Arrival { part, look, berths }
        };
        let mut arrivals: Vec<Arrival> =
            Part::all_of(position).into_iter().map(arrival_for).collect();

        let mut taken = Taken::default();
        for Arrival { look, berths, .. } in &mut arrivals {
            berths.resize(look.items.len(), None);
            for (item, berth) in look.items.iter().zip(berths) {
                *berth = berth.take().filter(|berth| taken.claim(item, berth.frame, berth.corner));
            }
        }
        for Arrival { part, look, berths } in arrivals {
            let berth = |(item, known): (&Item, Option<Berth>)| {
                let berth = known.unwrap_or_else(|| self.new_berth(&part, item, &mut taken));
                self.frames[berth.frame].adopt_pieces(item, &berth);
                berth
            };
            let berths: Vec<Berth> = look.items.iter().zip(berths).map(berth).collect();
            if let Some(last) = berths.last() {
                self.frames[last.frame].has_caption |= !look.caption.is_empty();
            }
            self.seats.push(Seat { part, items: look.items, berths, caption: look.caption });
        }
    }

    /// Finds a berth for an item that comes from no other. A frame that has been left empty is used
    /// again, so that the table grows only if it must.
    fn new_berth(&mut self, part: &Part, item: &Item, taken: &mut Taken) -> Berth {
        let mut fresh = Frame::new(item.clone(), Some(&part.game), part.copies < 0);
        fresh.may_split = part.may_split();
        let is_text = matches!(item, Item::Text(_));
        let is_empty = |index: &usize| !taken.frames.contains(index);
        let mut suitable =
            (0..self.frames.len()).filter(|&at| is_text || self.frames[at].model.is_like(item));
        let frame = match suitable.find(is_empty) {
            Some(index) if is_text => index,
            Some(index) => {
                self.frames[index] = self.frames[index].reused_as(fresh);
                index
            }
            None => {
                self.frames.push(fresh);
                self.frames.len() - 1
            }
        };
        taken.claim(item, frame, (0, 0));
        Berth { frame, corner: (0, 0), edges: self.frames[frame].admit(item, (0, 0), &[]) }
    }
}

/// The frames that are in use, and the places that hold pieces.
#[derive(Default)]
struct Taken {
    frames: BTreeSet<usize>,
    places: BTreeSet<Place>,
}

impl Taken {
    /// Takes the places that an item needs, unless another item has one of them. Pieces on numbered
    /// squares need none, because they can be stacked.
    fn claim(&mut self, item: &Item, frame: usize, corner: Cell) -> bool {
        let needed = |(spot, content): (Spot, Content)| match spot {
            Spot::Cell(cell) if ![Content::BLANK, Content::BLOCKED].contains(&content) => {
                Some(Place { frame, spot: Spot::Cell(shifted(cell, corner)) })
            }
            Spot::Vertex(_) => Some(Place { frame, spot }),
            _ => None,
        };
        let can_stack = item.as_sheet().is_some_and(|sheet| sheet.first_number().is_some());
        let needed: Vec<Place> =
            item.contents().filter(|_| !can_stack).filter_map(needed).collect();
        let is_free = needed.iter().all(|place| !self.places.contains(place));
        if is_free {
            self.frames.insert(frame);
            self.places.extend(needed);
        }
        is_free
    }
}
