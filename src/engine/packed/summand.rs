//! The compiled rules of one summand of a simulated game.
//!
//! A simulation needs no table, so it has no `Solver`, and its keys take just the words that their
//! bits need. It runs the generators for minimax. Those list every move with its effect, and test
//! the endings once for each position, where the generators for a search test them on every option.

use super::generators::Meter;
use super::{PackedHalt, widen};
use crate::base::budget::{Budget, Stop};
use crate::base::limits::Limit;
use crate::engine::game::packing::header::{AGAIN, ENDS, GAIN, OVER, TAG};
use crate::engine::game::packing::{DONE, FULL, MoveGenerator, OUTGROWN, Packing};
use crate::engine::game::{Effect, POINT, Points, Position};
use crate::theory::Player;

/// The header of a record that a generator has written. `game::packing` says what its bits mean.
#[derive(Clone, Copy)]
pub struct Header(pub u64);

impl Header {
    /// Whether the record is no move, but says that play is over.
    #[inline(always)]
    pub fn is_over(self) -> bool {
        self.0 & OVER != 0
    }

    /// Whether the move leaves nothing of the summand.
    #[inline(always)]
    pub fn ends(self) -> bool {
        self.0 & ENDS != 0
    }

    #[inline(always)]
    pub fn effect(self) -> Effect {
        Effect { gain: Points::from(self.0 as i64 >> GAIN) * POINT, again: self.0 & AGAIN != 0 }
    }

    #[inline(always)]
    pub fn tag(self) -> u32 {
        (self.0 >> TAG) as u32
    }
}

/// A packing for minimax, with its generators once they are compiled.
pub struct PackedSummand {
    packing: Box<dyn Packing>,
    /// The generator of each player's moves.
    generators: Option<[Box<dyn MoveGenerator>; 2]>,
    /// The number of words in a key.
    pub width: usize,
    /// The bit of a key's first word that says who is to move. It is 0 in an impartial game.
    pub turn_bit: u64,
}

impl PackedSummand {
    pub fn new(packing: Box<dyn Packing>) -> Self {
        let keys = packing.key_space();
        Self {
            packing,
            generators: None,
            width: keys.bits.div_ceil(64).max(1),
            turn_bit: keys.has_turn.into(),
        }
    }

    pub fn is_compiled(&self) -> bool {
        self.generators.is_some()
    }

    pub fn holds(&mut self, position: &dyn Position) -> bool {
        self.packing.key(position, Player::Left).is_some()
    }

    /// The words of a position's key, if the position fits.
    pub fn key(&mut self, position: &dyn Position, mover: Player) -> Option<Vec<u64>> {
        Some(self.packing.key(position, mover)?[..self.width].to_vec())
    }

    /// The same rules on keys that also hold a position, if there are such keys.
    pub fn admitting(&self, position: &dyn Position) -> Option<Self> {
        self.packing.admitting(position).map(Self::new)
    }

    /// The same rules on keys that hold the options of a key, if there are such keys.
    pub fn widened(&self, key: &[u64], budget: &Budget) -> Result<Option<Self>, Stop> {
        Ok(self.packing.widened(key, budget)?.map(Self::new))
    }

    /// Compiles the generators, and returns whether the rules have a compiled form.
    pub fn compile(&mut self, budget: &Budget) -> Result<bool, Stop> {
        self.generators = self.packing.compile(self.width, budget)?.ok().map(|all| all.expand);
        Ok(self.is_compiled())
    }

    /// Writes the records of a key's moves into `records` from `start` on, and returns how many
    /// words they take. If there is too little room, `records` grows and the generator runs again.
    #[inline(always)]
    pub fn list(
        &mut self,
        key: &[u64],
        records: &mut Vec<u64>,
        start: usize,
        meter: &mut Meter,
        budget: &Budget,
    ) -> Result<usize, PackedHalt> {
        meter.begin_expansion(budget)?;
        let mover = Player::Left.swapped_if(key[0] & self.turn_bit != 0);
        let generator = &mut self.generators.as_mut().ok_or(PackedHalt::BailedOut)?[mover];
        loop {
            if start < records.len() {
                let report = generator.run(key, &[], &mut records[start..]);
                match report.status {
                    DONE => {
                        meter.add(report);
                        return Ok(report.written as usize);
                    }
                    FULL => {}
                    OUTGROWN => return Err(PackedHalt::Outgrown(widen(key))),
                    _ => return Err(PackedHalt::BailedOut),
                }
            }
            budget.check()?;
            let more = Limit::Collection.admit(records.len().max(1 << 10)).map_err(Stop::from)?;
            budget.grow(records, more)?;
            records.resize(records.len() + more, 0);
        }
    }
}
