//! Removes the dominated options of a stopper, and bypasses the reversible ones.
//!
//! In a *stopper* alternating play always ends, and then each such edit keeps the value of every
//! node, as it does in a short game (Siegel, *Combinatorial Game Theory*, VI.3).

use super::compare::WorkingGraph;
use super::store::{Loopy, Node, nodes_and_players, open};
use crate::base::budget::Stop;
use crate::theory::Player;
use rustc_hash::FxHashSet;

impl Loopy<'_> {
    /// Removes all the dominated and reversible options of a stopper.
    pub(super) fn reduce_stopper(&mut self, work: &mut WorkingGraph) -> Result<(), Stop> {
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
    pub(super) fn reversing_replies(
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
}
