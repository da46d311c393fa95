//! Whole games in which the engine plays both sides, for `playtest`.
//!
//! A game depends only on the rules, its seed and each side's ticks for a move. So the exact
//! solvers take no part, since how far they get depends on machine code, on threads, and on what the
//! session has solved before.

use super::Simulator;
use super::summands::Setback;
use crate::base::budget::Budget;
use crate::engine::algorithms::monte_carlo::{Dice, Proofs, RootMove, Situation, Tree};
use crate::engine::game::{Failure, Points, Shortcuts, Term};
use crate::engine::space::{Offer, PlayoutSpace};
use crate::theory::Player;

/// A player weighs at most this many moves. If there are more, it takes a random sample.
const MOST_WEIGHED: usize = 4_096;

/// What happened in one game.
#[derive(Clone, Copy, Debug, Default)]
pub struct GameRecord {
    /// Left's final lead, whose sign says who won. It is `None` if the game was cut off.
    pub lead: Option<Points>,
    /// The number of moves that were made.
    pub length: u64,
    /// The sum, over its turns, of the number of moves on offer, and the range of that number.
    pub offered: u64,
    pub fewest_offered: Option<u64>,
    pub most_offered: u64,
    /// The turns at which a player searched without proving the result, and the games that those
    /// searches simulated.
    pub searches: u64,
    pub simulated: u64,
}

/// A game to be played many times.
pub struct SelfPlay {
    simulator: Simulator,
    term: Term,
}

impl SelfPlay {
    pub fn new(term: Term, budget: Budget, shortcuts: Shortcuts) -> Self {
        Self { simulator: Simulator::new(budget, shortcuts), term }
    }

    /// Plays one game of at most `longest` moves. `ticks` has each player's ticks for a move. A
    /// player with none moves at random.
    pub fn play(
        &mut self,
        first: Player,
        ticks: [u64; 2],
        longest: u64,
        seed: u64,
    ) -> Result<GameRecord, Failure> {
        if self.simulator.is_worn() {
            self.simulator.renew();
        }
        loop {
            self.simulator.admit(&self.term, self.term.convention().1, true)?;
            self.simulator.compiled.compile(&self.simulator.budget)?;
            match self.play_with_present_keys(first, ticks, longest, seed) {
                Err(Setback::Misfit(entry, halt)) => {
                    self.simulator.compiled.refit(entry, &halt, &self.simulator.budget)?;
                }
                Err(Setback::Failure(failure)) => return Err(failure),
                Ok(record) => return Ok(record),
            }
        }
    }

    fn play_with_present_keys(
        &mut self,
        first: Player,
        ticks: [u64; 2],
        longest: u64,
        seed: u64,
    ) -> Result<GameRecord, Setback> {
        let mut space = self.simulator.space(self.term.convention().1);
        let mut situation =
            Situation { key: space.key_of(&self.term, first)?, mover: first, lead: 0 };
        let mut dice = Dice::new(seed);
        // Neither player may see what the other has proved.
        let mut proofs: [Proofs; 2] = Default::default();
        let mut record = GameRecord::default();
        loop {
            let count = match space.list(&situation.key)? {
                Offer::Moves(count) if record.length < longest => count,
                Offer::Over(points) => {
                    return Ok(GameRecord { lead: Some(situation.final_lead(points)), ..record });
                }
                Offer::Moves(_) | Offer::Unknown => return Ok(record),
            };
            record.length += 1;
            record.offered += count as u64;
            record.fewest_offered =
                Some(record.fewest_offered.unwrap_or(u64::MAX).min(count as u64));
            record.most_offered = record.most_offered.max(count as u64);
            let mover = situation.mover;
            if ticks[mover] == 0 || count == 1 {
                situation.make(&mut space, dice.below(count))?;
                continue;
            }
            let mut tree = plant(&mut space, situation, count, &mut dice)?;
            tree.search(&mut space, &mut proofs[mover], ticks[mover])?;
            if tree.proof().is_none() {
                record.searches += 1;
                record.simulated += u64::from(tree.games());
            }
            situation = tree.option(tree.ranking()[0]).clone();
        }
    }
}

/// A tree for a situation whose `count` moves have just been listed.
fn plant<S: PlayoutSpace>(
    space: &mut S,
    root: Situation,
    count: usize,
    dice: &mut Dice,
) -> Result<Tree, S::Halt> {
    let mut weighed: Vec<usize> = (0..count).collect();
    dice.shuffle(&mut weighed);
    let mut moves = Vec::new();
    for &index in weighed.iter().take(MOST_WEIGHED) {
        let mut after = root.clone();
        after.make(space, index)?;
        moves.push(RootMove { after, tag: space.tag(index) });
    }
    Ok(Tree::new(root, moves, count <= MOST_WEIGHED, dice.word()))
}
