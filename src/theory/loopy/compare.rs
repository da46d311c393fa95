//! Compares loopy games by playing their difference.
//!
//! By Conway's Swivel Chair theorem (*Winning Ways*, chapter 11), `g >= h` on a side exactly when
//! Left, playing second in `g - h`, can meet two demands. She must never be left without a move.
//! And if play is endless, infinitely many of its moves must be in `g` for the onside, or in `h`
//! for the offside.
//!
//! That is a Büchi game, whose accepting moves are those in `g` for the onside, and in `h` for the
//! offside. Its graph of pairs of nodes is built in full, and then solved by the classical
//! algorithm of repeated attractors.

use super::store::{DifferenceTurn, Loopy, LoopyGraph, Node, TurnTable};
use crate::base::budget::{Budget, Stop};
use crate::theory::{Outcome, Player, Winner};
use rustc_hash::FxHashMap;

/// A graph that is being simplified, with the comparisons that have been made of its nodes. No edit
/// may change the value of a node, because those comparisons must stay true.
pub struct WorkingGraph {
    pub nodes: LoopyGraph,
    /// The player who wins endless play.
    pub side: Player,
    /// The number of nodes that belong to the graph. A later node is a form on trial, and its
    /// comparisons are not cached.
    permanent: usize,
    /// Whether Left wins from each turn in which at least one node is of this graph (`Node::Open`).
    /// Other turns are cached in the `LoopyStore`.
    order: TurnTable,
}

impl WorkingGraph {
    pub fn new(nodes: LoopyGraph, side: Player) -> Self {
        Self { permanent: nodes.len(), nodes, side, order: TurnTable::default() }
    }
}

/// A move between two turns, which are given by their indices.
#[derive(Clone, Copy, Default)]
struct TurnEdge {
    from: u32,
    to: u32,
    /// Left wins endless play if it has infinitely many accepting moves.
    is_accepting: bool,
}

impl Loopy<'_> {
    /// Whether `g >= h`, if endless play wins for `side`.
    pub fn at_least(&mut self, g: Node, h: Node, side: Player) -> Result<bool, Stop> {
        self.is_at_least(&mut WorkingGraph::new(Vec::new(), side), g, h)
    }

    /// The outcome of the game that has this onside and this offside.
    pub fn outcome(&mut self, sides: [Node; 2]) -> Result<Outcome, Stop> {
        let mut winners = [Winner::Draw; 2];
        for (side, game) in Player::BOTH.into_iter().zip(sides) {
            // Here endless play counts as a win for `side`. If that player loses even so, the loss
            // is real. A start that neither player really loses stays a draw.
            let [good, bad] = side.sides(game, Node::ZERO);
            if self.at_least(bad, good, side)? {
                winners[side] = side.other().into();
            }
            if !self.at_least(good, bad, side)? {
                winners[side.other()] = side.other().into();
            }
        }
        Ok(Outcome(winners))
    }

    /// Whether `a` is no better than `b` for a player.
    pub(super) fn no_better(
        &mut self,
        work: &mut WorkingGraph,
        player: Player,
        a: Node,
        b: Node,
    ) -> Result<bool, Stop> {
        let [g, h] = player.sides(b, a);
        self.is_at_least(work, g, h)
    }

    pub(super) fn are_equal(
        &mut self,
        work: &mut WorkingGraph,
        a: Node,
        b: Node,
    ) -> Result<bool, Stop> {
        Ok(self.is_at_least(work, a, b)? && self.is_at_least(work, b, a)?)
    }

    /// The side under which two stored nodes are cached. Stoppers compare alike on both sides.
    fn side_in_cache(&self, g: Node, h: Node, side: Player) -> Player {
        if self.graphs.is_stopper(g) && self.graphs.is_stopper(h) { Player::Left } else { side }
    }

    /// Whether Left wins from a turn, if that is known without playing it out.
    #[inline(always)]
    fn left_wins_if_known(
        &mut self,
        work: &WorkingGraph,
        (g, h, mover): DifferenceTurn,
    ) -> Result<Option<bool>, Stop> {
        Ok(match (g, h) {
            (Node::Short(g), Node::Short(h)) if mover == Player::Left => {
                Some(!self.store.at_most(g, h)?)
            }
            (Node::Short(g), Node::Short(h)) => Some(self.store.at_most(h, g)?),
            _ if mover == Player::Right && (g == h || g == Node::ON || h == Node::OFF) => {
                Some(true)
            }
            (Node::OFF, Node::Short(_)) | (Node::Short(_), Node::ON) if mover == Player::Right => {
                Some(false)
            }
            (Node::Open(_), _) | (_, Node::Open(_)) => work.order.get((g, h, mover)),
            _ => self.graphs.order[self.side_in_cache(g, h, work.side)].get((g, h, mover)),
        })
    }

    /// Whether `g >= h` on the side of the working graph. It also caches every other comparison
    /// that the same play decides.
    fn is_at_least(&mut self, work: &mut WorkingGraph, g: Node, h: Node) -> Result<bool, Stop> {
        let root = (g, h, Player::Right);
        self.store.budget.tick()?;
        if let Some(known) = self.left_wins_if_known(work, root)? {
            return Ok(known);
        }
        let budget = self.store.budget.clone();
        let mut turns = vec![root];
        let mut indices = FxHashMap::from_iter([(root, 0)]);
        // The player to move in each turn that has been expanded. A turn in which the mover wins at
        // once is recorded as one in which the opponent is to move, and has no move.
        let mut movers = Vec::new();
        let mut edges = Vec::new();
        let mut undecided = Vec::new();
        let mut options = Vec::new();
        'turns: while let Some(&(g, h, mover)) = turns.get(movers.len()) {
            undecided.clear();
            // `component` is Left for a move in `g`, and Right for a move in `h`.
            for (component, [moved, kept]) in Player::BOTH.into_iter().zip([[g, h], [h, g]]) {
                if self.is_avoided(moved, kept) {
                    continue;
                }
                // A move in `-h` is a move of the opponent in `h`.
                let player = mover.swapped_if(component == Player::Right);
                self.list_options(&work.nodes, moved, player, &mut options)?;
                for &option in &options {
                    budget.tick()?;
                    let [g, h] = component.sides(option, kept);
                    match self.left_wins_if_known(work, (g, h, mover.other()))? {
                        None => undecided.push(((g, h, mover.other()), component == work.side)),
                        Some(left_wins) if left_wins == (mover == Player::Left) => {
                            movers.push(mover.other());
                            continue 'turns;
                        }
                        Some(_) => {}
                    }
                }
            }
            budget.grow(&mut edges, undecided.len())?;
            budget.admit_entry::<(DifferenceTurn, u32)>(indices.len(), indices.capacity())?;
            for &(turn, is_accepting) in &undecided {
                let to = *indices.entry(turn).or_insert_with(|| {
                    turns.push(turn);
                    turns.len() as u32 - 1
                });
                edges.push(TurnEdge { from: movers.len() as u32, to, is_accepting });
            }
            movers.push(mover);
        }
        let lost = lost_turns(&movers, &edges, &budget)?;
        for (&turn @ (g, h, _), &is_lost) in turns.iter().zip(&lost) {
            match g.open().max(h.open()) {
                None => {
                    let side = self.side_in_cache(g, h, work.side);
                    self.graphs.order[side].insert(turn, !is_lost);
                }
                Some(at) if at < work.permanent => work.order.insert(turn, !is_lost),
                Some(_) => {}
            }
        }
        Ok(!lost[0])
    }
}

/// Solves the Büchi game. Returns, for each turn, whether Right can leave Left without a move, or
/// keep play away from the accepting moves for ever.
fn lost_turns(movers: &[Player], edges: &[TurnEdge], budget: &Budget) -> Result<Vec<bool>, Stop> {
    let count = movers.len();
    let left_moves = |turn: usize| movers[turn] == Player::Left;
    let mut starts = vec![0; count + 1];
    // For each turn, how many of its moves lead to turns that are not known to be lost.
    let mut choices = vec![0; count];
    for edge in edges {
        starts[edge.to as usize] += 1;
        choices[edge.from as usize] += 1;
    }
    (0..count).for_each(|turn| starts[turn + 1] += starts[turn]);
    // Each turn's incoming edges are filled in from the end, so `starts` counts down to the start.
    let mut by_target = vec![TurnEdge::default(); edges.len()];
    for &edge in edges {
        starts[edge.to as usize] -= 1;
        by_target[starts[edge.to as usize]] = edge;
    }
    let edges_into = |turn: usize| &by_target[starts[turn]..starts[turn + 1]];
    let mut lost = vec![false; count];
    let mut waiting: Vec<usize> =
        (0..count).filter(|&turn| left_moves(turn) && choices[turn] == 0).collect();
    loop {
        budget.spend(1 + edges.len() / 8)?;

        // Right's attractor: every turn from which he can force play into a lost turn is lost.
        waiting.iter().for_each(|&turn| lost[turn] = true);
        while let Some(turn) = waiting.pop() {
            for from in edges_into(turn).iter().map(|edge| edge.from as usize) {
                choices[from] -= 1;
                if !lost[from] && (!left_moves(from) || choices[from] == 0) {
                    lost[from] = true;
                    waiting.push(from);
                }
            }
        }

        // Left's attractor: the remaining turns from which she can force an accepting move, or
        // leave Right without a move. `needs` counts the moves that must still be shown to lead
        // there: one of Left's, or all of Right's.
        let mut needs: Vec<u32> = (0..count).map(|turn| left_moves(turn).into()).collect();
        for edge in edges.iter().filter(|edge| !lost[edge.to as usize]) {
            match (left_moves(edge.from as usize), edge.is_accepting) {
                (true, true) => needs[edge.from as usize] = 0,
                (false, false) => needs[edge.from as usize] += 1,
                _ => {}
            }
        }
        waiting.extend((0..count).filter(|&turn| !lost[turn] && needs[turn] == 0));
        while let Some(turn) = waiting.pop() {
            for edge in edges_into(turn).iter().filter(|edge| !edge.is_accepting) {
                let from = edge.from as usize;
                if !lost[from] && needs[from] > 0 {
                    needs[from] -= 1;
                    waiting.extend((needs[from] == 0).then_some(from));
                }
            }
        }

        // The turns outside Left's attractor are lost too.
        waiting.extend((0..count).filter(|&turn| !lost[turn] && needs[turn] > 0));
        if waiting.is_empty() {
            return Ok(lost);
        }
    }
}
