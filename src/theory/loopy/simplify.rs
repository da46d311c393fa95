//! Simplifies one side of a loopy graph, one strongly connected component at a time, from the
//! bottom up.
//!
//! A *side* counts endless play as a win for one player, and a *stopper* is a game in which
//! alternating play always ends (see `mod.rs`). An *open* node is one of the graph that is being
//! simplified, and an *exit* is an option that is already stored.
//!
//! In a stopper, dominated options may be removed and reversible ones bypassed, as in a short game.
//! Equal nodes are then *fused* into one, which gives the simplest form (Siegel, *Combinatorial
//! Game Theory*, VI.3). `reduction` does the first of those.
//!
//! In any other graph those edits can change the value. So the aim there is to reach an equal
//! stopper, first by *sidling* (*Winning Ways*, chapter 11), and then by the trial `edits`. If no
//! stopper is reached, the graph is stored as it stands.

use super::compare::WorkingGraph;
use super::components::strong_components;
use super::store::{
    Loopy, LoopyStore, Node, NodeOptions, open, redirected, short_options, substituted,
};
use crate::base::budget::Stop;
use crate::base::stack::admit_recursion;
use crate::theory::Player;

/// The most rounds of trial bypasses for one component. There must be a limit, because bypasses can
/// go round in a circle for ever, as they do in Bach's Carousel.
const MOST_BYPASSES: usize = 24;

/// The fewest nodes in a component that is sidled. Sidling spares a large component many trial
/// edits, but a small one needs few.
const FEWEST_TO_SIDLE: usize = 5;
/// Sidling may never converge, so it stops after this many rounds that settle no more nodes.
const IDLE_ROUNDS: usize = 8;

/// How far the simplification of a graph has got.
#[derive(Clone, Copy, PartialEq, Eq)]
enum SimplifyPhase {
    /// No trial edit has been made, so sidling may help.
    Fresh,
    /// Trial edits have been made, and this many rounds of bypasses remain.
    Edited(usize),
    /// The graph is a stopper with no dominated or reversible options.
    Reduced,
}

/// The moves between open nodes, each as its source, its player and its target.
fn edges(graph: &[NodeOptions]) -> impl Iterator<Item = (usize, Player, usize)> {
    graph.iter().enumerate().flat_map(|(from, options)| {
        Player::BOTH.into_iter().flat_map(move |player| {
            options[player].iter().filter_map(move |node| Some((from, player, node.open()?)))
        })
    })
}

impl Loopy<'_> {
    /// Simplifies and stores one side of each node of a graph. Each option that leaves the graph
    /// must already be that side of its game.
    pub fn resolve(&mut self, graph: &[NodeOptions], side: Player) -> Result<Vec<Node>, Stop> {
        self.resolve_from(SimplifyPhase::Fresh, graph, side)
    }

    fn resolve_from(
        &mut self,
        phase: SimplifyPhase,
        graph: &[NodeOptions],
        side: Player,
    ) -> Result<Vec<Node>, Stop> {
        admit_recursion()?;
        let mut values = vec![Node::ZERO; graph.len()];
        let moves = edges(graph).map(|(from, _, to)| (from, to));
        for members in strong_components(graph.len(), moves) {
            self.store.budget.spend(members.len())?;
            // Renumber the component from 0. All that it leads to has been resolved.
            members.iter().enumerate().for_each(|(at, &member)| values[member] = open(at));
            let renumbered = |&member: &usize| substituted(&graph[member], |at| values[at]);
            let nodes = members.iter().map(renumbered).collect();
            let resolved = self.resolve_component(phase, WorkingGraph::new(nodes, side))?;
            members.into_iter().zip(resolved).for_each(|(member, value)| values[member] = value);
        }
        Ok(values)
    }

    /// Takes one step with a strongly connected component. An edit may break the component up, so
    /// the edited graph is resolved afresh.
    fn resolve_component(
        &mut self,
        phase: SimplifyPhase,
        mut work: WorkingGraph,
    ) -> Result<Vec<Node>, Stop> {
        // A component without a cycle is a single form, which may be short or known.
        let is_form = edges(&work.nodes).next().is_none();
        if is_form {
            let form = &work.nodes[0];
            let short = |player: Player| form[player].iter().map(|node| node.short()).collect();
            if let [Some(left), Some(right)] = Player::BOTH.map(short) {
                return Ok(vec![Node::Short(self.store.form([left, right])?)]);
            } else if let Some(&known) = self.graphs.forms.get(form) {
                return Ok(vec![known]);
            }
        }
        if phase == SimplifyPhase::Reduced {
            return self.intern(work);
        }
        if self.graphs.is_graph_of_stoppers(&work.nodes) {
            let form = is_form.then(|| work.nodes[0].clone());
            self.reduce_stopper(&mut work)?;
            let values = self.resolve_from(SimplifyPhase::Reduced, &work.nodes, work.side)?;
            self.graphs.forms.extend(form.map(|form| (form, values[0])));
            return Ok(values);
        }
        let bypasses = if let SimplifyPhase::Edited(left) = phase { left } else { MOST_BYPASSES };
        let may_sidle = phase == SimplifyPhase::Fresh
            && self.graphs.are_exits_stoppers(&work.nodes)
            && work.nodes.len() >= FEWEST_TO_SIDLE;
        let next = if may_sidle && self.sidle(&mut work)? {
            SimplifyPhase::Fresh
        } else if self.try_quotient(&mut work)?
            || self.try_fusions(&mut work)?
            || self.try_cuts(&mut work)?
        {
            SimplifyPhase::Edited(bypasses)
        } else if bypasses > 0 && self.try_bypasses(&mut work, bypasses)? {
            SimplifyPhase::Edited(bypasses - 1)
        } else {
            return Ok(self.graphs.add(work.nodes, false));
        };
        self.resolve_from(next, &work.nodes, work.side)
    }

    /// Stores a component of a reduced stopper, after fusing its nodes with any that they equal.
    fn intern(&mut self, mut work: WorkingGraph) -> Result<Vec<Node>, Stop> {
        if edges(&work.nodes).next().is_none() {
            return Ok(self.graphs.add(work.nodes, true));
        }
        let shorts: Vec<NodeOptions> = work.nodes.iter().map(short_options).collect();
        for at in 0..shorts.len() {
            // If one node of a cycle has been stored then all have, so only the first is looked up.
            let mut rivals = match at {
                0 => self.graphs.cyclic.get(&shorts[0]).cloned().unwrap_or_default(),
                _ => Vec::new(),
            };
            rivals.extend((0..at).filter(|&other| shorts[other] == shorts[at]).map(open));
            for rival in rivals {
                if self.are_equal(&mut work, open(at), rival)? {
                    let fused = redirected(&work.nodes, at, rival);
                    return self.resolve_from(SimplifyPhase::Reduced, &fused, work.side);
                }
            }
        }
        Ok(self.graphs.add(work.nodes, true))
    }

    /// Sidling: approximates every node by `on` for the onside, or by `off` for the offside, and
    /// then repeatedly puts the approximations into the options to get better ones.
    ///
    /// A node whose approximation stops changing, and is proved equal to the node, is replaced by
    /// it. Returns whether any node was replaced.
    fn sidle(&mut self, work: &mut WorkingGraph) -> Result<bool, Stop> {
        let count = work.nodes.len();
        let mut values = vec![work.side.pick(Node::ON, Node::OFF); count];
        let mut settled = Vec::new();
        let mut is_settled = vec![false; count];
        let mut most_settled = 0;
        let mut idle_rounds = 0;
        while idle_rounds < IDLE_ROUNDS && settled.len() < count {
            let mut next = values.clone();
            for (at, options) in work.nodes.iter().enumerate() {
                self.store.budget.tick()?;
                let mut targets = options.iter().flatten().filter_map(|node| node.open());
                if targets.any(|to| !is_settled[to]) {
                    let form = substituted(options, |to| values[to]);
                    let form = WorkingGraph::new(vec![form], work.side);
                    next[at] = self.resolve_component(SimplifyPhase::Fresh, form)?[0];
                }
            }
            is_settled = next.iter().zip(&values).map(|(new, old)| new == old).collect();
            settled = (0..count).filter(|&at| is_settled[at]).collect();
            idle_rounds = if settled.len() > most_settled { 0 } else { idle_rounds + 1 };
            most_settled = most_settled.max(settled.len());
            values = next;
        }
        let mut known: Vec<Node> = (0..count).map(open).collect();
        // If nothing changes any more, the approximations are the best solution of the equations.
        let has_converged = settled.len() == count;
        for at in settled {
            if has_converged || self.are_equal(work, open(at), values[at])? {
                known[at] = values[at];
            }
        }
        for (at, &value) in known.iter().enumerate() {
            let options = [
                self.options(&work.nodes, value, Player::Left)?,
                self.options(&work.nodes, value, Player::Right)?,
            ];
            work.nodes[at] = substituted(&options, |at| known[at]);
        }
        Ok(known.iter().any(|node| node.open().is_none()))
    }
}

impl LoopyStore {
    /// Whether every option that leaves the graph is a stopper.
    fn are_exits_stoppers(&self, graph: &[NodeOptions]) -> bool {
        graph.iter().flatten().flatten().all(|&node| node.open().is_some() || self.is_stopper(node))
    }

    /// Whether alternating play ends from every node of a graph. That is so if its exits are
    /// stoppers, and there is no cycle among the pairs of a node and a player to move.
    pub fn is_graph_of_stoppers(&self, graph: &[NodeOptions]) -> bool {
        let turn = |at: usize, mover: Player| 2 * at + mover as usize;
        let moves =
            edges(graph).map(|(from, player, to)| (turn(from, player), turn(to, player.other())));
        self.are_exits_stoppers(graph)
            && (edges(graph).next().is_none()
                || strong_components(2 * graph.len(), moves).len() == 2 * graph.len())
    }
}
