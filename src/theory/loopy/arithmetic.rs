//! Sums and negatives of loopy games, one side at a time. The two *sides* of a game are the games
//! in which endless play wins for Left, and for Right (see `mod.rs`).
//!
//! A sum of stoppers (games in which alternating play always ends) need not be a stopper, and
//! cycles rule out a plain recursion. So the whole graph of the result is built first, and then
//! simplified.

use super::store::{Loopy, LoopyGraph, LoopyOperation, Node};
use crate::base::budget::Stop;
use crate::theory::Player;
use rustc_hash::FxHashMap;

/// The sum with its operands sorted, so that both orders share one memo entry.
fn sum(a: Node, b: Node) -> LoopyOperation {
    LoopyOperation::Sum(a.min(b), a.max(b))
}

impl Loopy<'_> {
    /// One side of a sum, from the same side of each summand.
    pub fn add(&mut self, a: Node, b: Node, side: Player) -> Result<Node, Stop> {
        // A short game plus a stopper is a stopper, so one side serves for both.
        let is_stopper = a.min(b).short().is_some() && self.graphs.is_stopper(a.max(b));
        self.compute(sum(a, b), if is_stopper { Player::Left } else { side })
    }

    /// One side of the negative of a game, from the game's other side.
    pub fn negative(&mut self, game: Node, side: Player) -> Result<Node, Stop> {
        self.compute(LoopyOperation::Negative(game), side)
    }

    /// One side of the sum of `count` copies of a game, by repeated doubling.
    pub fn multiple(&mut self, count: u64, game: Node, side: Player) -> Result<Node, Stop> {
        (0..u64::BITS - count.leading_zeros()).rev().try_fold(Node::ZERO, |half, bit| {
            let even = self.add(half, half, side)?;
            if count >> bit & 1 == 1 { self.add(even, game, side) } else { Ok(even) }
        })
    }

    /// The result of an operation, if it is known without building a graph.
    fn known_result(
        &mut self,
        operation: LoopyOperation,
        side: Player,
    ) -> Result<Option<Node>, Stop> {
        Ok(match operation {
            LoopyOperation::Negative(Node::Short(id)) => {
                Some(Node::Short(self.store.negative(id)?))
            }
            LoopyOperation::Sum(Node::Short(a), Node::Short(b)) => {
                Some(Node::Short(self.store.add(a, b)?))
            }
            LoopyOperation::Sum(Node::ZERO, game)
            | LoopyOperation::Sum(Node::Short(_), game @ (Node::ON | Node::OFF)) => Some(game),
            _ => self.graphs.results.get(&(operation, side)).copied(),
        })
    }

    /// The player's options in a sum or a negative, as operations that are still to be computed.
    fn options_of_operation(
        &mut self,
        operation: LoopyOperation,
        player: Player,
    ) -> Result<Vec<LoopyOperation>, Stop> {
        let mut results = Vec::new();
        match operation {
            LoopyOperation::Negative(game) => {
                let options = self.options(&[], game, player.other())?;
                results.extend(options.into_iter().map(LoopyOperation::Negative));
            }
            LoopyOperation::Sum(a, b) => {
                for (moved, kept) in [(a, b), (b, a)] {
                    if !self.is_avoided(moved, kept) {
                        let options = self.options(&[], moved, player)?;
                        results.extend(options.into_iter().map(|option| sum(option, kept)));
                    }
                }
            }
        }
        Ok(results)
    }

    /// Builds the graph of all the operations that `root` leads to, breadth first. Then simplifies
    /// that graph, and memoises the result of each.
    fn compute(&mut self, root: LoopyOperation, side: Player) -> Result<Node, Stop> {
        if let Some(known) = self.known_result(root, side)? {
            return Ok(known);
        }
        let mut operations = vec![root];
        let mut indices = FxHashMap::from_iter([(root, 0)]);
        let mut graph = LoopyGraph::new();
        while let Some(&operation) = operations.get(graph.len()) {
            let mut options = [Vec::new(), Vec::new()];
            for player in Player::BOTH {
                for option in self.options_of_operation(operation, player)? {
                    self.store.budget.tick()?;
                    let open_node = || {
                        Node::Open(*indices.entry(option).or_insert_with(|| {
                            operations.push(option);
                            operations.len() as u32 - 1
                        }))
                    };
                    options[player]
                        .push(self.known_result(option, side)?.unwrap_or_else(open_node));
                }
            }
            self.store.budget.grow(&mut graph, 1)?;
            graph.push(options);
        }
        let values = self.resolve(&graph, side)?;
        let keys = operations.into_iter().map(|operation| (operation, side));
        self.graphs.results.extend(keys.zip(values.iter().copied()));
        Ok(values[0])
    }
}
