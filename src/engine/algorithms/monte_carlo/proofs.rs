//! The results that tree searches have proved, kept from one move of a game to the next.
//!
//! A proof is a finite strategy, so it holds even in a game with cycles. Each has a *length*, which
//! is the most moves that its strategy needs. If a won situation is in the table, so is a winning
//! option with a shorter proof. If a lost one is, so is each of its options. So a winner who always
//! moves to the option with the shortest proof makes progress, and cannot go round for ever.

use super::playout::Situation;
use crate::base::budget::Budget;
use crate::engine::tables::KeyTable;
use crate::theory::{Player, Winner};

/// Who wins with best play, and within how many moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Proof {
    pub winner: Winner,
    pub length: u16,
}

impl Proof {
    /// The proof of a situation in which play is over.
    pub fn at_once(winner: Winner) -> Self {
        Self { winner, length: 0 }
    }

    /// The proof of the situation one move earlier.
    pub fn before(self) -> Self {
        Self { length: self.length.saturating_add(1), ..self }
    }
}

/// A payload has the index of its winner in this list, above the 16 bits of its length.
const WINNERS: [Winner; 3] = [Winner::Left, Winner::Right, Winner::Draw];

#[derive(Default)]
pub struct Proofs {
    table: KeyTable,
    /// An entry did not fit in memory. No more are added, since they might rest on that one.
    is_full: bool,
    /// The words of the situation that was last looked up.
    words: Vec<u64>,
}

impl Proofs {
    pub fn len(&self) -> usize {
        self.table.len()
    }

    pub fn is_full(&self) -> bool {
        self.is_full
    }

    pub fn find(&mut self, situation: &Situation) -> Option<Proof> {
        let Situation { key, mover, lead } = situation;
        self.words.clone_from(key);
        // A lead is far from the ends of its range, so its top bit is free to name the mover.
        let high = ((lead >> 64) as u64) << 1 | u64::from(*mover == Player::Right);
        self.words.extend([*lead as u64, high]);
        let payload = self.table.payload(self.table.find(&self.words)?);
        Some(Proof { winner: WINNERS[payload as usize >> 16], length: payload as u16 })
    }

    /// Keeps a proof, unless one that is as short is known. Returns the shorter.
    pub fn keep(&mut self, situation: &Situation, proof: Proof, budget: &Budget) -> Proof {
        if let Some(known) = self.find(situation) {
            debug_assert_eq!(known.winner, proof.winner, "two proofs agree");
            if known.length <= proof.length {
                return known;
            }
        }
        if !self.is_full {
            let winner = WINNERS.iter().position(|&winner| winner == proof.winner).unwrap_or(0);
            match self.table.entry(&self.words, 0, budget) {
                Ok(entry) => {
                    self.table.set_payload(entry, (winner as u32) << 16 | u32::from(proof.length));
                }
                Err(_) => self.is_full = true,
            }
        }
        proof
    }
}
