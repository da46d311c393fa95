//! Trial edits of a graph that is not a stopper: fusing nodes, cutting options and bypassing them.
//! Any of these can change a value, so an edit is kept only if it is shown to change none.
//!
//! That takes two steps. A *side* of a graph, in which endless play wins for one player, is the
//! solution of the graph's equations that is best for that player (the Sidling Theorem; *Winning
//! Ways*, chapter 11). So if the old values still solve the edited equations, which is cheap to
//! test, the edit has done that player no harm. To show that it has done no good either, the two
//! graphs are played against each other. That is costly, so a large graph has many edits tried at
//! once.

use super::compare::WorkingGraph;
use super::store::{
    Loopy, LoopyGraph, Node, NodeOptions, nodes_and_players, open, redirected, substituted,
};
use crate::base::budget::Stop;
use crate::theory::Player;

/// The fewest nodes in a component whose edits are first tried all at once.
const FEWEST_TO_EDIT_AT_ONCE: usize = 8;

impl Loopy<'_> {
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

    /// For each node, the first node that equals it.
    fn first_equals(&mut self, work: &mut WorkingGraph) -> Result<Vec<usize>, Stop> {
        let mut first_of: Vec<usize> = Vec::new();
        'nodes: for at in 0..work.nodes.len() {
            for first in (0..at).filter(|&other| first_of[other] == other) {
                if self.are_equal(work, open(at), open(first))? {
                    first_of.push(first);
                    continue 'nodes;
                }
            }
            first_of.push(at);
        }
        Ok(first_of)
    }

    /// Tries to fuse all equal nodes and to cut many options, in one edit. Returns whether that was
    /// kept, and made the graph smaller.
    ///
    /// Each class of equal nodes is replaced by its first member, which gets the options of the
    /// whole class. That makes new cycles. So the winner of endless play keeps as few options as
    /// will do, and those that leave the graph are the last to be cut.
    pub(super) fn try_quotient(&mut self, work: &mut WorkingGraph) -> Result<bool, Stop> {
        let count = work.nodes.len();
        if count < FEWEST_TO_EDIT_AT_ONCE {
            return Ok(false);
        }
        let first_of = self.first_equals(work)?;
        let firsts: Vec<usize> = (0..count).filter(|&at| first_of[at] == at).collect();
        let mut pooled = work.nodes.clone();
        for (at, player) in nodes_and_players(count) {
            pooled[first_of[at]][player].extend(&work.nodes[at][player]);
        }
        let mut edited: LoopyGraph =
            pooled.iter().map(|options| substituted(options, |at| open(first_of[at]))).collect();
        // Cutting the loser's options is the likelier to fail, so it is left out of a second try.
        let mut tries = Vec::new();
        for player in [work.side, work.side.other()] {
            for &at in &firsts {
                if !self.cut_while_equal(work, at, player, &mut edited[at])? {
                    return Ok(false);
                }
            }
            tries.push(edited.clone());
        }
        let size = |graph: &LoopyGraph| graph.iter().flatten().map(Vec::len).sum::<usize>();
        for edited in tries.into_iter().rev() {
            let is_smaller = firsts.len() < count || size(&edited) < size(&work.nodes);
            if is_smaller && self.adopt_if_equal(work, edited, &firsts)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Cuts each of a player's options from a form, if the form then still equals a node. The node
    /// itself is tried first, and stored options last. Returns whether the result equals the node.
    fn cut_while_equal(
        &mut self,
        work: &mut WorkingGraph,
        at: usize,
        player: Player,
        form: &mut NodeOptions,
    ) -> Result<bool, Stop> {
        let mut options = form[player].clone();
        options.sort_by_key(|&option| option == open(at));
        for option in options.into_iter().rev() {
            let mut fewer = form.clone();
            fewer[player].retain(|&other| other != option);
            if self.equals_form(work, at, &fewer)? {
                *form = fewer;
            }
        }
        self.equals_form(work, at, form)
    }

    /// Tries to fuse each pair of equal nodes. Returns whether any fusion was kept.
    pub(super) fn try_fusions(&mut self, work: &mut WorkingGraph) -> Result<bool, Stop> {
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
    pub(super) fn try_cuts(&mut self, work: &mut WorkingGraph) -> Result<bool, Stop> {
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
    pub(super) fn try_bypasses(
        &mut self,
        work: &mut WorkingGraph,
        round: usize,
    ) -> Result<bool, Stop> {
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
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::budget::Budget;
    use crate::base::stack::on_large_stack;
    use crate::theory::{LoopyStore, Nus, Store};
    use fastrand::Rng;

    #[test]
    fn simplifying_a_large_graph_keeps_the_side_of_every_node() {
        on_large_stack(compare_random_graphs);
    }

    /// Each graph is also stored as it was given, and the two are compared by play.
    fn compare_random_graphs() {
        let mut rng = Rng::with_seed(1);
        let mut quotients = 0;
        for round in 0..300 {
            let mut store = Store::new(Budget::default());
            let star = Node::Short(store.leaf(Nus::nimber(1)));
            let mut loopy = Loopy { store: &mut store, graphs: &mut LoopyStore::default() };
            let count = rng.usize(FEWEST_TO_EDIT_AT_ONCE..16);
            let mut options = || -> Vec<Node> {
                let option = |_| match rng.u8(..8) {
                    0 => Node::ZERO,
                    1 => star,
                    _ => open(rng.usize(..count)),
                };
                (0..2 + round % 2).map(option).skip(1).collect()
            };
            let graph: LoopyGraph = (0..count).map(|_| [options(), options()]).collect();
            let given = loopy.graphs.add(graph.clone(), false);
            for side in Player::BOTH {
                let mut work = WorkingGraph::new(graph.clone(), side);
                quotients += usize::from(loopy.try_quotient(&mut work).unwrap());
                for edited in [&graph, &work.nodes] {
                    for (&old, new) in given.iter().zip(loopy.resolve(edited, side).unwrap()) {
                        assert!(loopy.at_least(old, new, side).unwrap(), "{graph:?}");
                        assert!(loopy.at_least(new, old, side).unwrap(), "{graph:?}");
                    }
                }
            }
        }
        assert!(quotients > 300, "{quotients}");
    }
}
