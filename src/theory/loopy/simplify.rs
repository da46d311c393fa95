//! Simplifies one side of a loopy graph, one strongly connected component at a time, from the
//! bottom up.
//!
//! A *side* counts endless play as a win for one player, and a *stopper* is a game in which
//! alternating play always ends (see `mod.rs`). An *open* node is one of the graph that is being
//! simplified, and an *exit* is an option that is already stored.
//!
//! In a stopper, dominated options may be removed and reversible ones bypassed, as in a short game.
//! Equal nodes are then *fused* into one, which gives the simplest form (Siegel, *Combinatorial
//! Game Theory*, VI.3).
//!
//! In any other graph those edits can change the value. So the aim there is to reach an equal
//! stopper, first by *sidling* (*Winning Ways*, chapter 11), and then by trial edits: fusing nodes,
//! cutting options and bypassing them. Each edit is kept only if a comparison shows that the side
//! is unchanged. If no stopper is reached, the graph is stored as it stands.
//!
//! Such a comparison plays every node against every other, so it is avoided where it can be. A
//! large component has its edits tried all at once. And by the Sidling Theorem, a side is the
//! solution of the graph's equations that is best for the player who wins endless play. So if the
//! old values still solve the edited equations, the edit has done that player no harm.

use super::compare::WorkingGraph;
use super::components::strong_components;
use super::store::{Loopy, LoopyGraph, LoopyStore, Node, NodeOptions, short_options, substituted};
use crate::base::budget::Stop;
use crate::base::stack::admit_recursion;
use crate::theory::Player;
use rustc_hash::FxHashSet;

/// The most rounds of trial bypasses for one component. There must be a limit, because bypasses can
/// go round in a circle for ever, as they do in Bach's Carousel.
const MOST_BYPASSES: usize = 24;

/// The fewest nodes in a component that is sidled. Sidling spares a large component many trial
/// edits, but a small one needs few.
const FEWEST_TO_SIDLE: usize = 5;
/// Sidling may never converge, so it stops after this many rounds that settle no more nodes.
const IDLE_ROUNDS: usize = 8;

/// The fewest nodes in a component whose edits are first tried all at once.
const FEWEST_TO_EDIT_AT_ONCE: usize = 8;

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

/// Each node of a graph of `count` nodes, paired with each player.
fn nodes_and_players(count: usize) -> impl Iterator<Item = (usize, Player)> {
    (0..count).flat_map(|at| Player::BOTH.map(|player| (at, player)))
}

/// The graph with every move to the open node `from` leading to `to` instead.
fn redirected(graph: &[NodeOptions], from: usize, to: Node) -> LoopyGraph {
    let target = |at: usize| if at == from { to } else { open(at) };
    graph.iter().map(|options| substituted(options, target)).collect()
}

fn open(at: usize) -> Node {
    Node::Open(at as u32)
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
        let form = edges(&work.nodes).next().is_none().then(|| work.nodes[0].clone());
        if let Some(form) = &form {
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

    /// Removes all the dominated and reversible options of a stopper.
    fn reduce_stopper(&mut self, work: &mut WorkingGraph) -> Result<(), Stop> {
        loop {
            let mut has_changed = false;
            for (at, player) in nodes_and_players(work.nodes.len()) {
                has_changed |= self.reduce_options(work, at, player)?;
            }
            if !has_changed {
                return Ok(());
            }
        }
    }

    /// Removes the player's dominated and reversible options at one node of a stopper. Returns
    /// whether any was bypassed.
    fn reduce_options(
        &mut self,
        work: &mut WorkingGraph,
        at: usize,
        player: Player,
    ) -> Result<bool, Stop> {
        let mut waiting = work.nodes[at][player].clone();
        let mut seen: FxHashSet<Node> = waiting.iter().copied().collect();
        let mut kept = Vec::new();
        let mut has_bypassed = false;
        // The options are sorted, so a pass comes early. It often dominates many others.
        while let Some(option) = waiting.pop() {
            if self.is_dominated(work, player, option, &kept)? {
                continue;
            }
            match self.reversing_replies(work, at, player, option, 1)?.pop() {
                Some(reply) => {
                    has_bypassed = true;
                    let new = self.options(&work.nodes, reply, player)?;
                    self.store.budget.spend(new.len() / 8)?;
                    waiting.extend(new.into_iter().filter(|&node| seen.insert(node)));
                }
                None => self.keep_option(work, player, option, &mut kept)?,
            }
        }
        kept.sort_unstable();
        work.nodes[at][player] = kept;
        Ok(has_bypassed)
    }

    /// Whether an option is no better than one of some others. Of two equal options, a stored one
    /// is preferred to an open one, since it lies on no cycle of the graph.
    fn is_dominated(
        &mut self,
        work: &mut WorkingGraph,
        player: Player,
        option: Node,
        others: &[Node],
    ) -> Result<bool, Stop> {
        for &other in others {
            let is_preferred = option.open().is_none() && other.open().is_some();
            if self.no_better(work, player, option, other)?
                && !(is_preferred && self.no_better(work, player, other, option)?)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Adds an option to `kept`, and removes the members that it dominates.
    fn keep_option(
        &mut self,
        work: &mut WorkingGraph,
        player: Player,
        option: Node,
        kept: &mut Vec<Node>,
    ) -> Result<(), Stop> {
        for index in (0..kept.len()).rev() {
            if self.no_better(work, player, kept[index], option)? {
                kept.remove(index);
            }
        }
        kept.push(option);
        Ok(())
    }

    /// The replies that reverse an option of a player at a node, up to `most` of them.
    fn reversing_replies(
        &mut self,
        work: &mut WorkingGraph,
        at: usize,
        player: Player,
        option: Node,
        most: usize,
    ) -> Result<Vec<Node>, Stop> {
        let mut replies = Vec::new();
        for reply in self.options(&work.nodes, option, player.other())? {
            if replies.len() < most && self.no_better(work, player, reply, open(at))? {
                replies.push(reply);
            }
        }
        Ok(replies)
    }

    /// The ways to bypass one reversible option of a player at a node. Each way is the player's new
    /// list of options.
    fn bypasses(
        &mut self,
        work: &mut WorkingGraph,
        at: usize,
        player: Player,
    ) -> Result<Vec<Vec<Node>>, Stop> {
        let options = work.nodes[at][player].clone();
        let mut ways = Vec::new();
        for &option in &options {
            for reply in self.reversing_replies(work, at, player, option, usize::MAX)? {
                let mut new = self.options(&work.nodes, reply, player)?;
                new.extend(options.iter().filter(|&&other| other != option));
                new.sort_unstable();
                new.dedup();
                ways.extend((new != options).then_some(new));
            }
        }
        Ok(ways)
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
        let mut most_settled = 0;
        let mut idle_rounds = 0;
        while idle_rounds < IDLE_ROUNDS && settled.len() < count {
            let approximated = |options| substituted(options, |at| values[at]);
            let forms: LoopyGraph = work.nodes.iter().map(approximated).collect();
            let next = self.resolve(&forms, work.side)?;
            settled = (0..count).filter(|&at| next[at] == values[at]).collect();
            idle_rounds = if settled.len() > most_settled { 0 } else { idle_rounds + 1 };
            most_settled = most_settled.max(settled.len());
            values = next;
        }
        let mut known: Vec<Node> = (0..count).map(open).collect();
        for at in settled {
            if self.are_equal(work, open(at), values[at])? {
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

    /// Replaces the graph by an edited copy if that changes no value, and returns whether it did.
    /// The old values must solve the copy's equations, and the edit must alter only the
    /// `witnesses` or moves that lead to them. Then it is enough that no witness has become better for the winner of
    /// endless play.
    fn adopt_if_equal(
        &mut self,
        work: &mut WorkingGraph,
        edited: LoopyGraph,
        witnesses: &[usize],
    ) -> Result<bool, Stop> {
        let count = work.nodes.len();
        self.store.budget.spend(count)?;
        // The copy follows the graph, so that one comparison can play in both.
        let copy = edited.iter().map(|options| substituted(options, |at| open(at + count)));
        let mut both =
            WorkingGraph::new(work.nodes.iter().cloned().chain(copy).collect(), work.side);
        for &at in witnesses {
            if !self.no_better(&mut both, work.side, open(at + count), open(at))? {
                return Ok(false);
            }
        }
        work.nodes = edited;
        Ok(true)
    }

    /// Whether a node equals the form that has these options.
    fn equals_form(
        &mut self,
        work: &mut WorkingGraph,
        at: usize,
        form: &NodeOptions,
    ) -> Result<bool, Stop> {
        work.nodes.push(form.clone());
        let is_equal = self.are_equal(work, open(at), open(work.nodes.len() - 1));
        work.nodes.pop();
        is_equal
    }

    /// Tries to give a player new options at one node. Returns whether the edit was kept.
    fn try_options(
        &mut self,
        work: &mut WorkingGraph,
        at: usize,
        player: Player,
        options: Vec<Node>,
    ) -> Result<bool, Stop> {
        let is_cut = options.iter().all(|option| work.nodes[at][player].contains(option));
        let mut form = work.nodes[at].clone();
        form[player] = options;
        if !self.equals_form(work, at, &form)? {
            return Ok(false);
        } else if is_cut && player == work.side {
            // The winner of endless play cannot gain by losing an option.
            work.nodes[at] = form;
            return Ok(true);
        }
        let mut edited = work.nodes.clone();
        edited[at] = form;
        self.adopt_if_equal(work, edited, &[at])
    }

    /// Tries to fuse all equal nodes and to cut all dominated options, in one edit. Returns whether
    /// that was kept, and made the graph smaller.
    ///
    /// Each class of equal nodes is replaced by its first member. The loser of endless play must be
    /// able to leave the cycles that this makes, and so gets the options of the whole class.
    fn try_quotient(&mut self, work: &mut WorkingGraph) -> Result<bool, Stop> {
        let count = work.nodes.len();
        if count < FEWEST_TO_EDIT_AT_ONCE {
            return Ok(false);
        }
        let mut firsts: Vec<usize> = Vec::new();
        let mut first_of = Vec::new();
        'nodes: for at in 0..count {
            for &first in &firsts {
                if self.are_equal(work, open(at), open(first))? {
                    first_of.push(first);
                    continue 'nodes;
                }
            }
            firsts.push(at);
            first_of.push(at);
        }
        let loser = work.side.other();
        let mut pooled = work.nodes.clone();
        for at in (0..count).filter(|&at| first_of[at] != at) {
            pooled[first_of[at]][loser].extend(&work.nodes[at][loser]);
        }
        let mut edited: LoopyGraph =
            pooled.iter().map(|options| substituted(options, |at| open(first_of[at]))).collect();
        let size = |graph: &LoopyGraph| graph.iter().flatten().map(Vec::len).sum::<usize>();
        // Cutting the loser's options is the likelier to fail, so it is left out of a second try.
        let mut tries = Vec::new();
        for player in [work.side, loser] {
            for &at in &firsts {
                let mut kept = Vec::new();
                for &option in &edited[at][player] {
                    if !self.is_dominated(work, player, option, &kept)? {
                        self.keep_option(work, player, option, &mut kept)?;
                    }
                }
                edited[at][player] = kept;
            }
            tries.push(edited.clone());
        }
        'tries: for edited in tries.into_iter().rev() {
            if firsts.len() == count && size(&edited) == size(&work.nodes) {
                break;
            }
            for &at in &firsts {
                if !self.equals_form(work, at, &edited[at])? {
                    continue 'tries;
                }
            }
            if self.adopt_if_equal(work, edited, &firsts)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Tries to fuse each pair of equal nodes. Returns whether any fusion was kept.
    fn try_fusions(&mut self, work: &mut WorkingGraph) -> Result<bool, Stop> {
        let count = work.nodes.len();
        let mut is_fused = vec![false; count];
        for (from, to) in (0..count).rev().flat_map(|from| (0..count).map(move |to| (from, to))) {
            if from != to
                && !is_fused[from]
                && !is_fused[to]
                && self.are_equal(work, open(from), open(to))?
            {
                is_fused[from] =
                    self.adopt_if_equal(work, redirected(&work.nodes, from, open(to)), &[to])?;
            }
        }
        Ok(is_fused.contains(&true))
    }

    /// Tries to remove each option in turn. Returns whether any removal was kept.
    fn try_cuts(&mut self, work: &mut WorkingGraph) -> Result<bool, Stop> {
        let mut has_changed = false;
        for (at, player) in nodes_and_players(work.nodes.len()) {
            for index in (0..work.nodes[at][player].len()).rev() {
                let mut options = work.nodes[at][player].clone();
                options.remove(index);
                has_changed |= self.try_options(work, at, player, options)?;
            }
        }
        Ok(has_changed)
    }

    /// Tries to bypass one reversible option for each node and player. Returns whether any bypass
    /// was kept. Each `round` starts from a different bypass, so that one which leads nowhere does
    /// not hide the others.
    fn try_bypasses(&mut self, work: &mut WorkingGraph, round: usize) -> Result<bool, Stop> {
        let mut has_changed = false;
        for (at, player) in nodes_and_players(work.nodes.len()) {
            let mut ways = self.bypasses(work, at, player)?;
            let first = round % ways.len().max(1);
            ways.rotate_left(first);
            for options in ways {
                if self.try_options(work, at, player, options)? {
                    has_changed = true;
                    break;
                }
            }
        }
        Ok(has_changed)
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
