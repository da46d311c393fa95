//! The moves of one node of the tree: their statistics, and the choice of which to try next.
//!
//! The choice is by UCT (Kocsis and Szepesvári, 2006), which adds to each move's mean reward a
//! bonus for having been tried seldom. Two additions make it work where there are many moves.
//!
//! - *RAVE* (Gelly and Silver, 2011) also credits a move with each game in which its player made it
//!   at any later turn. That evidence comes quickly but is biased, so its weight has a limit.
//! - *Progressive widening* (Coulom, 2007) tries a new move only as the node's visits grow.

use super::playout::rough_log2;
use super::proofs::Proof;
use crate::engine::tables::scatter;
use crate::theory::{Player, Winner};

/// The weight of the bonus for a move that has been tried seldom.
const EXPLORATION: f32 = 0.3;

/// All the later uses of a move together count for no more than this many of its own visits.
const MOST_WEIGHT_OF_LATER_USES: f32 = 100.0;

/// A node keeps this many moves in play, plus a multiple of the square root of its visits.
const FIRST_WIDTH: f32 = 8.0;
const WIDENING: f32 = 2.0;

/// Log2 of the number of slots in which the moves of one game are noted.
const SLOT_BITS: u32 = 14;

/// A count of games, and the sum of their rewards for one player. A reward is between 0 and 1.
#[derive(Clone, Copy, Default)]
pub struct Rewards {
    pub games: f32,
    pub sum: f32,
}

impl Rewards {
    #[inline]
    pub fn add(&mut self, reward: f32) {
        self.games += 1.0;
        self.sum += reward;
    }

    /// The mean, drawn towards a half by one imagined even game.
    pub fn mean(self) -> f32 {
        (self.sum + 0.5) / (self.games + 1.0)
    }
}

/// One move of a node. Its rewards are those of the player who makes it.
#[derive(Clone, Copy)]
pub struct Branch {
    /// The node that it leads to, or 0 if that has not been made. No move leads to node 0, the root.
    pub node: u32,
    /// Its slot in [`PlayedMoves`].
    pub slot: u16,
    /// The proof of the situation after it.
    pub proof: Option<Proof>,
    /// The games that went through it, and those in which it was made at this turn or a later one.
    pub own: Rewards,
    pub later: Rewards,
}

impl Branch {
    pub fn new(player: Player, tag: u32) -> Self {
        let rewards = Rewards::default();
        Self { node: 0, slot: slot_of(player, tag), proof: None, own: rewards, later: rewards }
    }

    pub fn is_won_by(&self, player: Player) -> bool {
        self.proof.is_some_and(|proof| proof.winner == player.into())
    }

    /// How much the move deserves the next visit.
    #[inline]
    fn urgency(&self, exploration: f32) -> f32 {
        let weight = match self.proof {
            // The reward of a proved draw is known, and later uses of the move add nothing to that.
            Some(_) => return 0.5,
            None => MOST_WEIGHT_OF_LATER_USES / (MOST_WEIGHT_OF_LATER_USES + self.later.games),
        };
        let games = self.own.games + 1.0;
        let mean =
            (self.own.sum + 0.5 + weight * self.later.sum) / (games + weight * self.later.games);
        mean + exploration / games.sqrt()
    }
}

/// The index of the move to try next, in a node that is not proved. Ties go to the first move from
/// `start` on, so a random `start` breaks them at random.
pub fn most_urgent(branches: &[Branch], mover: Player, visits: u32, start: usize) -> usize {
    let exploration = EXPLORATION * rough_log2(visits + 1).sqrt();
    // The best of the moves that have not been tried, and the best of those that have.
    let mut best = [(f32::MIN, start); 2];
    let mut width = 0.0;
    for index in (start..branches.len()).chain(0..start) {
        let branch = &branches[index];
        if branch.is_won_by(mover.other()) {
            continue;
        }
        let is_tried = branch.own.games > 0.0;
        width += f32::from(is_tried);
        let urgency = branch.urgency(exploration);
        if urgency > best[usize::from(is_tried)].0 {
            best[usize::from(is_tried)] = (urgency, index);
        }
    }
    let [new, tried] = best;
    let may_widen = width < FIRST_WIDTH + WIDENING * (visits as f32).sqrt();
    if may_widen && new.0 > tried.0 { new.1 } else { tried.1 }
}

/// The proof of a node, if those of its moves settle it. One winning move is enough. A draw or a
/// loss needs a proof for every move, and so `has_every_move`.
pub fn proof_of(branches: &[Branch], mover: Player, has_every_move: bool) -> Option<Proof> {
    let wins = branches.iter().filter(|branch| branch.is_won_by(mover));
    if let Some(win) = wins.filter_map(|branch| branch.proof).min_by_key(|proof| proof.length) {
        return Some(win.before());
    }
    let mut result = Proof::at_once(mover.other().into());
    for branch in branches {
        let proof = branch.proof?;
        result.length = result.length.max(proof.length);
        if proof.winner == Winner::Draw {
            result.winner = Winner::Draw;
        }
    }
    has_every_move.then(|| result.before())
}

fn slot_of(player: Player, tag: u32) -> u16 {
    let word = u64::from(tag) << 1 | u64::from(player == Player::Right);
    (scatter(word) >> (64 - SLOT_BITS)) as u16
}

/// The moves of the present game, for RAVE. Each slot holds the number of the last game in which
/// its move was made. Two moves seldom share a slot, and if they do it only blurs an estimate.
pub struct PlayedMoves {
    games: Vec<u32>,
    game: u32,
}

impl PlayedMoves {
    pub fn new() -> Self {
        Self { games: vec![0; 1 << SLOT_BITS], game: 0 }
    }

    pub fn start_game(&mut self) {
        self.game = self.game.wrapping_add(1);
    }

    #[inline]
    pub fn note(&mut self, player: Player, tag: u32) {
        self.games[usize::from(slot_of(player, tag))] = self.game;
    }

    /// Notes the move that was taken at a node, and credits each of the node's moves that has been
    /// noted. The nodes of a game must come from the last to the first.
    pub fn credit(&mut self, branches: &mut [Branch], taken: usize, reward: f32) {
        self.games[usize::from(branches[taken].slot)] = self.game;
        for branch in branches {
            let was_played = f32::from(self.games[usize::from(branch.slot)] == self.game);
            branch.later.games += was_played;
            branch.later.sum += was_played * reward;
        }
    }
}
