//! Monte Carlo tree search, which chooses a move in a game that is too large to solve.
//!
//! Each *simulated game* walks down a tree from the root by the most promising moves (`branches`),
//! goes on at random (`playout`), and credits its result to the moves that it took. The tree grows
//! where the games go. This is the MCTS-Solver of Winands, Björnsson and Saito (2008): a move that
//! ends the game is proved, and proofs are backed up as in minimax. A playout proves nothing, so
//! neither a cycle nor a playout that is cut off can lead to a false proof.
//!
//! A search depends only on its seed and on how many games it is given. It does no arithmetic whose
//! result may differ between machines.

mod branches;
mod dice;
mod playout;
mod proofs;

pub use dice::Dice;
pub use playout::Situation;
pub use proofs::{Proof, Proofs};

use crate::engine::game::{POINT, Points};
use crate::engine::space::{Offer, PlayoutSpace};
use crate::theory::{Player, Winner};
use branches::{Branch, PlayedMoves, most_urgent, proof_of};
use playout::{Playout, play_out};
use std::ops::Range;

/// The tree stops growing at this many moves, which take about 100 MB.
const MOST_BRANCHES: usize = 4_000_000;

/// The counts of games are floats, which count exactly only up to 2^24.
const MOST_GAMES: u32 = 16_000_000;

/// A move gets a node of its own on its second visit, and later by one visit for this many moves in
/// that node. Wide nodes are costly, and say little until they have had many visits.
const MOVES_PER_VISIT_TO_GROW: usize = 16;

/// Weighing this many moves of a node costs a tick.
const BRANCHES_PER_TICK: usize = 8;

/// The look at whether some move of a node ends the game may take this many ticks.
const TICKS_TO_SWEEP: u64 = 100_000;

/// The reward of a game with this many moves is halfway to that of a draw. So the side that is
/// ahead hurries, and the other side holds out.
const MOVES_TO_HALVE_A_REWARD: f32 = 1_000.0;

/// In a scoring game this much of a reward depends on the margin, and the rest on who wins.
const WEIGHT_OF_MARGIN: f32 = 0.3;

/// An estimate rests on at least this many games, if that many have been played.
const ENOUGH_GAMES_TO_ESTIMATE: u32 = 50;

/// A move of the root.
pub struct RootMove {
    pub after: Situation,
    pub tag: u32,
}

/// The results of some simulated games.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub games: u32,
    pub left_wins: u32,
    /// These include the games that were cut off with the points level.
    pub draws: u32,
    /// The sum of Left's final leads, in points.
    pub leads: f64,
}

struct Node {
    /// Where its key lies in `Tree::keys`.
    key: Range<u32>,
    mover: Player,
    lead: Points,
    /// Where its moves lie in `Tree::branches`. They are in the order in which the space lists them.
    branches: Range<u32>,
    visits: u32,
}

fn indices(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

/// The state of the search from one situation.
pub struct Tree {
    /// The root is the first.
    nodes: Vec<Node>,
    branches: Vec<Branch>,
    keys: Vec<u64>,
    /// The situation after each move of the root, and the results of the games through it.
    options: Vec<Situation>,
    tallies: Vec<Tally>,
    has_every_move: bool,
    proof: Option<Proof>,

    dice: Dice,
    played: PlayedMoves,
    /// The nodes that the present game has gone through, each with the index of the move taken.
    path: Vec<(usize, usize)>,
    /// The room in which the present game is played.
    situation: Situation,
    /// The sums over all playouts of their bits (see [`Playout`]) and of the sizes of their leads.
    bits: f64,
    margins: f64,
    ticks: u64,
}

impl Tree {
    /// A search among some of the moves of a situation. There must be at least one. If they are not
    /// all its moves, only a win can be proved.
    pub fn new(root: Situation, moves: Vec<RootMove>, has_every_move: bool, seed: u64) -> Self {
        assert!(!moves.is_empty(), "there is a move to choose");
        Self {
            nodes: vec![Node {
                key: 0..root.key.len() as u32,
                mover: root.mover,
                lead: root.lead,
                branches: 0..moves.len() as u32,
                visits: 0,
            }],
            branches: moves.iter().map(|step| Branch::new(root.mover, step.tag)).collect(),
            keys: root.key.clone(),
            tallies: vec![Tally::default(); moves.len()],
            options: moves.into_iter().map(|step| step.after).collect(),
            has_every_move,
            proof: None,
            dice: Dice::new(seed),
            played: PlayedMoves::new(),
            path: Vec::new(),
            situation: root,
            bits: 0.0,
            margins: 0.0,
            ticks: 0,
        }
    }

    /// The result of the root with best play, if it has been proved.
    pub fn proof(&self) -> Option<Proof> {
        self.proof
    }

    /// How many games have been simulated.
    pub fn games(&self) -> u32 {
        self.nodes[0].visits
    }

    /// The results of the games through the first move of a ranking. If those are too few to say
    /// much, the games through the next moves are added.
    pub fn tally(&self, ranking: &[usize]) -> Tally {
        let mut sum = Tally::default();
        for &index in ranking {
            if sum.games >= ENOUGH_GAMES_TO_ESTIMATE {
                break;
            }
            let Tally { games, left_wins, draws, leads } = self.tallies[index];
            sum.games += games;
            sum.left_wins += left_wins;
            sum.draws += draws;
            sum.leads += leads;
        }
        sum
    }

    pub fn option(&self, index: usize) -> &Situation {
        &self.options[index]
    }

    /// Log2 of the size of the game tree, as far as the playouts show it.
    pub fn bits(&self) -> f64 {
        self.bits / f64::from(self.games().max(1))
    }

    /// The indices of the root's moves, with the best first. Proved wins come first, from the
    /// shortest, and proved losses last, from the longest. The rest go by their visits.
    pub fn ranking(&self) -> Vec<usize> {
        let mover = self.nodes[0].mover;
        let merit = |index: usize| {
            let Branch { proof, own, .. } = self.branches[index];
            let standing = match proof {
                Some(proof) if proof.winner == mover.into() => (2, -i32::from(proof.length)),
                Some(proof) if proof.winner != Winner::Draw => (0, i32::from(proof.length)),
                _ => (1, 0),
            };
            // Floats that are not negative are in the order of their bits.
            (standing, own.games.to_bits(), own.mean().to_bits())
        };
        let mut ranking: Vec<usize> = (0..self.options.len()).collect();
        ranking.sort_by_key(|&index| std::cmp::Reverse(merit(index)));
        ranking
    }

    /// Simulates games until the root is proved, or they have taken `ticks` by the count of
    /// [`PlayoutSpace::ticks`]. If the budget stops it, it can be taken up again.
    pub fn search<S: PlayoutSpace>(
        &mut self,
        space: &mut S,
        proofs: &mut Proofs,
        ticks: u64,
    ) -> Result<(), S::Halt> {
        let end = (space.ticks() + self.ticks).saturating_add(ticks);
        if self.games() == 0 {
            // Every option is looked up, so that a winner finds the shortest proof that is known.
            for (branch, option) in self.branches.iter_mut().zip(&self.options) {
                branch.proof = proofs.find(option);
            }
            self.sweep(space, proofs, 0)?;
            self.proof = self.try_to_prove(space, proofs, 0);
        }
        while self.proof.is_none() && self.games() < MOST_GAMES {
            self.simulate(space, proofs)?;
            if space.ticks() + self.ticks >= end {
                break;
            }
        }
        Ok(())
    }

    /// Plays one simulated game, and learns from it.
    fn simulate<S: PlayoutSpace>(
        &mut self,
        space: &mut S,
        proofs: &mut Proofs,
    ) -> Result<(), S::Halt> {
        self.played.start_game();
        let (node, index) = self.descend(space, proofs)?;
        let leaf = self.nodes[node].branches.start as usize + index;
        let playout = match self.branches[leaf].proof {
            Some(proof) => self.playout_of(proof),
            None => self.play_from_leaf(space, proofs, node, index)?,
        };
        space.budget().count_positions(playout.length as u64 + 1);
        self.back_up_result(&playout, space.has_scores());
        if self.branches[leaf].proof.is_some() {
            self.back_up_proof(space, proofs);
        }
        Ok(())
    }

    /// Walks down to a move that is proved or has no node, and returns the last step of the path.
    fn descend<S: PlayoutSpace>(
        &mut self,
        space: &mut S,
        proofs: &mut Proofs,
    ) -> Result<(usize, usize), S::Halt> {
        self.path.clear();
        let mut node = 0;
        loop {
            let range = indices(&self.nodes[node].branches);
            let Node { mover, visits, .. } = self.nodes[node];
            let ticks = 1 + range.len() / BRANCHES_PER_TICK;
            self.ticks += ticks as u64;
            space.budget().spend(ticks)?;
            // By now a node's games have cost far more than a sweep does.
            if node > 0 && visits as usize == range.len() {
                self.sweep(space, proofs, node)?;
                if let Some(proof) = self.try_to_prove(space, proofs, node) {
                    let (parent, index) = self.path[self.path.len() - 1];
                    self.branches[self.nodes[parent].branches.start as usize + index].proof =
                        Some(proof);
                    return Ok((parent, index));
                }
            }
            let branches = &self.branches[range];
            let index = most_urgent(branches, mover, visits, self.dice.below(branches.len()));
            self.path.push((node, index));
            if branches[index].proof.is_some() || branches[index].node == 0 {
                return Ok((node, index));
            }
            node = branches[index].node as usize;
        }
    }

    /// Sets the present situation to that of a node.
    fn go_to(&mut self, node: usize) {
        let Node { ref key, mover, lead, .. } = self.nodes[node];
        self.keys[indices(key)].clone_into(&mut self.situation.key);
        self.situation.mover = mover;
        self.situation.lead = lead;
    }

    /// Goes to the situation after a move of a node, and lists its moves. If its result is known,
    /// or play is over there, the move gets that proof.
    fn look_after<S: PlayoutSpace>(
        &mut self,
        space: &mut S,
        proofs: &mut Proofs,
        node: usize,
        index: usize,
    ) -> Result<Offer, S::Halt> {
        if node == 0 {
            self.situation.clone_from(&self.options[index]);
        } else {
            self.go_to(node);
            if space.list(&self.situation.key)? == Offer::Unknown {
                return Ok(Offer::Unknown);
            }
            self.situation.make(space, index)?;
        }
        let offer = space.list(&self.situation.key)?;
        let proof = match offer {
            Offer::Over(points) => {
                let winner = Winner::by_sign(self.situation.final_lead(points));
                Some(proofs.keep(&self.situation, Proof::at_once(winner), space.budget()))
            }
            Offer::Moves(_) | Offer::Unknown => proofs.find(&self.situation),
        };
        self.branches[self.nodes[node].branches.start as usize + index].proof = proof;
        Ok(offer)
    }

    /// Looks at each move of a node that no game has taken, in case it ends play. Otherwise a win
    /// in one move could hide among the many moves that are never tried.
    fn sweep<S: PlayoutSpace>(
        &mut self,
        space: &mut S,
        proofs: &mut Proofs,
        node: usize,
    ) -> Result<(), S::Halt> {
        let end = space.ticks() + TICKS_TO_SWEEP;
        for (index, at) in indices(&self.nodes[node].branches).enumerate() {
            if space.ticks() > end {
                break;
            } else if self.branches[at].own.games == 0.0 && self.branches[at].proof.is_none() {
                self.look_after(space, proofs, node, index)?;
            }
        }
        Ok(())
    }

    /// Plays out from a move that has no node, and gives it one if it has been visited enough.
    fn play_from_leaf<S: PlayoutSpace>(
        &mut self,
        space: &mut S,
        proofs: &mut Proofs,
        node: usize,
        index: usize,
    ) -> Result<Playout, S::Halt> {
        let offer = self.look_after(space, proofs, node, index)?;
        let leaf = self.nodes[node].branches.start as usize + index;
        match (self.branches[leaf].proof, offer) {
            (Some(proof), Offer::Moves(_) | Offer::Unknown) => return Ok(self.playout_of(proof)),
            (None, Offer::Moves(count))
                if self.branches[leaf].own.games as usize > count / MOVES_PER_VISIT_TO_GROW =>
            {
                self.grow(space, leaf, count);
            }
            _ => {}
        }
        let Self { situation, dice, played, .. } = self;
        play_out(space, situation, offer, dice, |player, tag| played.note(player, tag))
    }

    /// Makes a node for the present situation, whose `count` moves have just been listed. If there
    /// is no room, the search goes on with the tree that it has.
    fn grow<S: PlayoutSpace>(&mut self, space: &S, leaf: usize, count: usize) {
        let Situation { ref key, mover, lead } = self.situation;
        let budget = space.budget();
        let has_room = self.branches.len() + count <= MOST_BRANCHES
            && self.keys.len() + key.len() <= MOST_BRANCHES
            && budget.grow(&mut self.branches, count).is_ok()
            && budget.grow(&mut self.keys, key.len()).is_ok()
            && budget.grow(&mut self.nodes, 1).is_ok();
        if !has_room {
            return;
        }
        let next = |start: usize, length: usize| start as u32..(start + length) as u32;
        self.branches[leaf].node = self.nodes.len() as u32;
        self.nodes.push(Node {
            key: next(self.keys.len(), key.len()),
            mover,
            lead,
            branches: next(self.branches.len(), count),
            visits: 0,
        });
        self.keys.extend(key);
        self.branches.extend((0..count).map(|index| Branch::new(mover, space.tag(index))));
    }

    /// The playout that a proof stands for. A proof has no margin, so the usual one is taken.
    fn playout_of(&self, proof: Proof) -> Playout {
        let sign = proof.winner.player().map_or(0, Player::sign);
        let margin = (self.usual_margin() * POINT as f64) as Points;
        Playout { lead: Points::from(sign) * margin.max(1), length: proof.length.into(), bits: 0.0 }
    }

    /// The mean size of the final lead, in points.
    fn usual_margin(&self) -> f64 {
        (self.margins + 1.0) / f64::from(self.games() + 1)
    }

    /// Credits the result of a game to the moves on its path.
    fn back_up_result(&mut self, playout: &Playout, has_scores: bool) {
        let lead = playout.lead as f64 / POINT as f64;
        let mut advantage = playout.lead.signum() as f32;
        if has_scores {
            let by_margin = (lead / (lead.abs() + self.usual_margin())) as f32;
            advantage += WEIGHT_OF_MARGIN * (by_margin - advantage);
        }
        advantage /= 1.0 + (self.path.len() + playout.length) as f32 / MOVES_TO_HALVE_A_REWARD;

        for &(node, index) in self.path.iter().rev() {
            let node = &mut self.nodes[node];
            let reward = 0.5 + 0.5 * node.mover.pick(advantage, -advantage);
            let branches = &mut self.branches[indices(&node.branches)];
            node.visits += 1;
            branches[index].own.add(reward);
            self.played.credit(branches, index, reward);
            self.bits += f64::from(playout::rough_log2(branches.len() as u32));
        }
        self.bits += f64::from(playout.bits);
        self.margins += lead.abs();
        let tally = &mut self.tallies[self.path[0].1];
        tally.games += 1;
        tally.left_wins += u32::from(playout.lead > 0);
        tally.draws += u32::from(playout.lead == 0);
        tally.leads += lead;
    }

    /// Passes the proof of the last move on the path up towards the root, as far as it settles the
    /// nodes there.
    fn back_up_proof<S: PlayoutSpace>(&mut self, space: &S, proofs: &mut Proofs) {
        while let Some((node, _)) = self.path.pop()
            && let Some(proof) = self.try_to_prove(space, proofs, node)
        {
            match self.path.last() {
                Some(&(parent, index)) => {
                    let at = self.nodes[parent].branches.start as usize + index;
                    self.branches[at].proof = Some(proof);
                }
                None => self.proof = Some(proof),
            }
        }
    }

    /// The proof of a node, if its moves settle it. The proof is kept for later searches too.
    fn try_to_prove<S: PlayoutSpace>(
        &mut self,
        space: &S,
        proofs: &mut Proofs,
        node: usize,
    ) -> Option<Proof> {
        let Node { ref branches, mover, .. } = self.nodes[node];
        let has_every_move = node > 0 || self.has_every_move;
        let proof = proof_of(&self.branches[indices(branches)], mover, has_every_move)?;
        self.go_to(node);
        Some(proofs.keep(&self.situation, proof, space.budget()))
    }
}
