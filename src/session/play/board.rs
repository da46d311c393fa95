//! The picture of a match's position, and what can be done by clicking it.

use super::{Match, Move};
use crate::base::stack::on_large_stack;
use crate::render::{Edit, Tabletop, edits, playing_board, resizings, routes};

/// In a turn with more moves than this, a route is chosen to differ only from those of the moves
/// that are asked about.
const MOST_MOVES_COMPARED: usize = 5_000;

impl Match<'_> {
    /// The present turn as SVG, for a page to show. Things keep their places from turn to turn,
    /// and the last move is marked.
    ///
    /// - Each colour is a CSS variable, `--board-NAME`, whose fallback suits a light page.
    /// - Each place that can be clicked is one invisible shape. Its `data-place` names it, its
    ///   `data-name` describes it, and `data-x`, `data-y` and `data-r` give a circle within it.
    /// - Each piece is a group, whose `data-piece` stays the same when the piece moves.
    pub fn picture(&self) -> String {
        on_large_stack(|| {
            let mut table = self.tabletop();
            table.mark_ending(self.turn.mover);
            playing_board(&table)
        })
    }

    /// The *routes* of each of some moves. A route is the places of the [picture](Self::picture)
    /// to click, in order, to make the move. A move's first route is its most natural one.
    ///
    /// One route may start another, and a few moves share a route, so a front end must then ask
    /// which is meant. A move such as a pass has no route, and nor has a move of another turn.
    pub fn routes(&mut self, moves: &[Move]) -> Vec<Vec<Vec<String>>> {
        let all = self.moves().ok().filter(|all| all.len() <= MOST_MOVES_COMPARED);
        let mut compared: Vec<&Move> = all.as_deref().unwrap_or(moves).iter().collect();
        compared.retain(|step| step.from == self.turn);
        compared.sort_by_key(|step| step.number);
        let steps: Vec<_> = compared.iter().map(|step| &step.step).collect();
        let found = on_large_stack(|| routes(&self.tabletop(), self.turn.mover, &steps));
        let routes_of = |step: &Move| {
            let at = compared.binary_search_by_key(&step.number, |own| own.number).ok()?;
            let names =
                found[at].iter().map(|route| route.iter().map(ToString::to_string).collect());
            (step.from == self.turn).then(|| names.collect())
        };
        moves.iter().map(|step| routes_of(step).unwrap_or_default()).collect()
    }

    /// For editing the board: what a click on a place of the [picture](Self::picture) can do. Each
    /// edit gives a position that [`Session::play`](crate::Session::play) accepts.
    pub fn edits(&mut self, place: &str) -> Vec<Edit> {
        on_large_stack(|| edits(&self.tabletop(), &self.turn.position, place))
    }

    /// For editing the board: the ways to make the position larger or smaller.
    pub fn resizings(&mut self) -> Vec<Edit> {
        on_large_stack(|| resizings(&self.tabletop(), &self.turn.position))
    }

    /// The match so far, replayed.
    fn tabletop(&self) -> Tabletop {
        let turns = || self.earlier.iter().chain([&self.turn]);
        let mut table = Tabletop::new(&self.earlier.first().unwrap_or(&self.turn).position);
        for ((turn, step), next) in turns().zip(&self.made).zip(turns().skip(1)) {
            table.play(turn.mover, step, &next.position);
        }
        table
    }
}
