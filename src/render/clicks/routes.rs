//! The *routes* of the moves of a turn: the lists of places to click that make each of them.
//!
//! `gestures` gives the clicks for a move within each part that it is made in. Here they are joined
//! and named as places of the whole table. Where moves with different results then share a route,
//! it is lengthened by a place that tells them apart, such as a domino on the side that falls.

use super::ends::add_gestures_by_ends;
use super::gestures::{Candidate, combined, gestures};
use crate::compiler::kernels::Bindings;
use crate::engine::game::Move;
use crate::render::tabletop::{Place, Seat, Tabletop, distance};
use crate::theory::Player;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// The most places that are added to a route to tell it from others.
const MOST_ADDED: usize = 2;

pub type Route = Vec<Place>;

/// A move, with its routes so far.
struct Routed {
    routes: Vec<Route>,
    /// The places that it changes.
    changed: BTreeSet<Place>,
    /// A number that moves with the same result share.
    result: usize,
}

/// The routes of each move, with its most natural one first. They should be all the moves that
/// `mover` has, since a route is chosen to differ from those of the others.
pub fn routes(table: &Tabletop, mover: Player, moves: &[&Move]) -> Vec<Vec<Route>> {
    let mut results = FxHashMap::default();
    let unrouted = |step: &&Move| {
        let unused = results.len();
        let result = *results.entry(step.upshot()).or_insert(unused);
        Routed { routes: vec![Vec::new()], changed: BTreeSet::new(), result }
    };
    let mut routed: Vec<Routed> = moves.iter().map(unrouted).collect();
    for seat in &table.seats {
        add_clicks_in(table, seat, mover, moves, &mut routed);
    }
    let places = table.places();
    for own in &mut routed {
        own.routes.retain(|route| !route.is_empty() && route.iter().all(|at| places.contains(at)));
        own.changed.retain(|place| places.contains(place));
    }
    for _ in 0..MOST_ADDED {
        tell_apart(&mut routed);
    }
    routed.into_iter().map(|own| own.routes).collect()
}

/// Adds to the routes of each move the clicks for what it does in one part.
fn add_clicks_in(
    table: &Tabletop,
    seat: &Seat,
    mover: Player,
    moves: &[&Move],
    routed: &mut [Routed],
) {
    let Some(position) = seat.part.position() else { return };
    let candidate = |(index, step): (usize, &&Move)| {
        let choice = step.choices.iter().find(|choice| choice.path == seat.part.path)?;
        let line = Bindings::of(choice)?.line;
        let is_picture = position.lines().moves[line].picture.is_some();
        Some((index, Candidate { line, is_picture, change: seat.change(choice)? }))
    };
    let (indices, candidates): (Vec<usize>, Vec<Candidate>) =
        moves.iter().enumerate().filter_map(candidate).unzip();
    let is_movers = |symbol: char| {
        seat.berths.iter().any(|berth| table.frames[berth.frame].owner(symbol) == Some(mover))
    };
    let mut found = gestures(seat, &is_movers, mover.swapped_if(seat.part.copies < 0), &candidates);
    add_gestures_by_ends(&seat.items, &mut found);
    for ((index, candidate), gestures) in indices.into_iter().zip(&candidates).zip(found) {
        let as_route = |gesture: Vec<_>| gesture.into_iter().map(|at| seat.place(at)).collect();
        let own = &mut routed[index];
        own.routes = combined(&own.routes, &gestures.into_iter().map(as_route).collect::<Vec<_>>());
        own.changed.extend(candidate.change.changed.keys().map(|&at| seat.place(at)));
    }
}

/// Lengthens each route that moves with different results share, by one place.
fn tell_apart(routed: &mut [Routed]) {
    let mut sharers = FxHashMap::<&Route, Vec<&Routed>>::default();
    for own in &*routed {
        own.routes.iter().for_each(|route| sharers.entry(route).or_default().push(own));
    }
    // For each shared route, the results of the moves that change each place.
    let mut changers = FxHashMap::<&Route, FxHashMap<Place, FxHashSet<usize>>>::default();
    for (route, moves) in sharers {
        if moves.iter().any(|own| own.result != moves[0].result && own.changed != moves[0].changed)
        {
            let of_place = changers.entry(route).or_default();
            for own in moves {
                for &at in &own.changed {
                    of_place.entry(at).or_default().insert(own.result);
                }
            }
        }
    }
    let lengthened = |own: &Routed, route: &Route| {
        let Some(changers) = changers.get(route) else { return vec![route.clone()] };
        let last = route[route.len() - 1];
        let mut others: Vec<Place> =
            own.changed.iter().copied().filter(|at| !route.contains(at)).collect();
        // The places that the fewest rivals change tell most. Of those, the nearest comes first.
        let fewest = others.iter().map(|at| changers[at].len()).min();
        others.retain(|at| Some(changers[at].len()) == fewest);
        others.sort_by_key(|at| distance(last.spot, at.spot));
        let endings: Vec<Route> = others.into_iter().map(|at| vec![at]).collect();
        if endings.is_empty() {
            vec![route.clone()]
        } else {
            combined(std::slice::from_ref(route), &endings)
        }
    };
    let all = |own: &Routed| own.routes.iter().flat_map(|route| lengthened(own, route)).collect();
    let longer: Vec<Vec<Route>> = routed.iter().map(all).collect();
    routed.iter_mut().zip(longer).for_each(|(own, routes)| own.routes = routes);
}
