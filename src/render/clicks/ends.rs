//! Choosing a line by its two ends.
//!
//! A move that is one click on an edge, or on a line between dots, can also be made as it would be
//! on paper: from one end to the other.

use super::gestures::Gesture;
use crate::language::value::Surface;
use crate::render::tabletop::{Item, ItemSpot, Kind, Spot};
use rustc_hash::FxHashSet;

/// The two ends of a spot, if it is a line. A plant's edges are cut and not drawn, so they have
/// none here.
fn ends_of(items: &[Item], (item, spot): ItemSpot) -> Option<[ItemSpot; 2]> {
    let ends = match (&items[item], spot) {
        (Item::Graph(network), Spot::Edge(index)) if network.ground.is_none() => {
            let (u, v, _) = network.graph.edges().nth(index)?;
            [Spot::Vertex(u), Spot::Vertex(v)]
        }
        (own, Spot::Cell((row, col))) if own.as_sheet()?.kind == Kind::Board(Surface::Dots) => {
            let (down, across) = (row % 2, col % 2);
            if down == across {
                return None;
            }
            [Spot::Cell((row - down, col - across)), Spot::Cell((row + down, col + across))]
        }
        _ => return None,
    };
    (ends[0] != ends[1]).then(|| ends.map(|end| (item, end)))
}

/// Adds the gestures from end to end. A line gets none if one of its ends is a whole gesture of
/// some move, since a click there would then have to ask what was meant.
pub fn add_gestures_by_ends(items: &[Item], moves: &mut [Vec<Gesture>]) {
    let lone_click = |gesture: &Gesture| if let [only] = gesture[..] { Some(only) } else { None };
    let lone_clicks: FxHashSet<ItemSpot> = moves.iter().flatten().filter_map(lone_click).collect();
    for gestures in moves {
        let lines = gestures.iter().filter_map(lone_click).filter_map(|at| ends_of(items, at));
        let free = lines.filter(|ends| !ends.iter().any(|end| lone_clicks.contains(end)));
        let mut added: Vec<Gesture> = free.flat_map(|[u, v]| [vec![u, v], vec![v, u]]).collect();
        added.retain(|gesture| !gestures.contains(gesture));
        gestures.append(&mut added);
    }
}
