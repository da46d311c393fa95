//! A *playout*: one game of random moves, from some situation to its end.

use super::dice::Dice;
use crate::engine::game::{Effect, Points};
use crate::engine::space::{Offer, PlayoutSpace};
use crate::theory::Player;

/// A playout is cut off after this many moves, because play may never end.
const LONGEST_PLAYOUT: usize = 400;

/// In a scoring game, all but one move in this many take the most points on offer. A player who
/// leaves points lying at random says little about who is ahead.
const MOVES_PER_CARELESS_MOVE: usize = 4;

/// A position in a game under way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Situation {
    /// The position's key in a [`PlayoutSpace`].
    pub key: Vec<u64>,
    pub mover: Player,
    /// Left's points so far, less Right's.
    pub lead: Points,
}

impl Situation {
    /// Makes one of the moves that the space has just listed for this situation.
    #[inline]
    pub fn make<S: PlayoutSpace>(&mut self, space: &mut S, index: usize) -> Result<(), S::Halt> {
        let Effect { gain, again } = space.effect(index);
        self.lead += self.mover.pick(gain, -gain);
        self.mover = self.mover.swapped_if(!again);
        space.make(&mut self.key, index)
    }

    /// Left's final lead, if play is over here and the mover gets these last points.
    pub fn final_lead(&self, points: Points) -> Points {
        self.lead + self.mover.pick(points, -points)
    }
}

/// How a playout ended.
#[derive(Clone, Copy)]
pub struct Playout {
    /// Left's lead at the end, whose sign says who won. If the playout was cut off, it is the lead
    /// so far, which is 0 in a game without scores.
    pub lead: Points,
    pub length: usize,
    /// The sum, over its turns, of log2 of the number of moves on offer. Its mean over many
    /// playouts measures the size of the game tree (after Knuth, 1975).
    pub bits: f32,
}

/// The logarithm to base 2, within 0.09. The system's logarithm may differ in its last digit from
/// one machine to another, and a seeded search must repeat exactly on all of them.
#[inline]
pub fn rough_log2(count: u32) -> f32 {
    let whole = count.max(1).ilog2();
    whole as f32 + count.max(1) as f32 / (1u32 << whole) as f32 - 1.0
}

/// Plays on from a situation whose `offer` the space has just listed. `played` is told the player
/// and the tag of each move.
pub fn play_out<S: PlayoutSpace>(
    space: &mut S,
    situation: &mut Situation,
    mut offer: Offer,
    dice: &mut Dice,
    mut played: impl FnMut(Player, u32),
) -> Result<Playout, S::Halt> {
    let mut length = 0;
    let mut bits = 0.0;
    while let Offer::Moves(count) = offer
        && length < LONGEST_PLAYOUT
    {
        let mut index = dice.below(count);
        if space.has_scores() && dice.below(MOVES_PER_CARELESS_MOVE) > 0 {
            // The moves are tried from the random one on, so that ties are broken at random.
            let in_turn = (index..count).chain(0..index);
            index = in_turn.max_by_key(|&index| space.effect(index).gain).unwrap_or(index);
        }
        played(situation.mover, space.tag(index));
        situation.make(space, index)?;
        length += 1;
        bits += rough_log2(count as u32);
        offer = space.list(&situation.key)?;
    }
    let lead = match offer {
        Offer::Over(points) => situation.final_lead(points),
        Offer::Moves(_) | Offer::Unknown => situation.lead,
    };
    Ok(Playout { lead, length, bits })
}
