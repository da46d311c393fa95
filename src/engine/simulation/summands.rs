//! The space in which games are simulated. It runs compiled rules on each summand that has them,
//! and kernels on the rest. So a sum of large boards is played nearly as quickly as one board is.
//!
//! A key has three sections:
//!
//! 1. A header, with the convention of play and the number of compiled summands.
//! 2. For each compiled summand, the index of its entry in `compiled`, and then its packed key.
//!    That key says who is to move in the summand, which in a negative is the other player.
//! 3. The *remainder*: the sum of all the other summands, as a boxed state. It may be absent.

use super::compiled::CompiledRules;
use crate::base::budget::{Budget, Stop};
use crate::engine::boxed::Sums;
use crate::engine::game::{Effect, Failure, Fidelity, POINT, Play, Points, Term, Verdict};
use crate::engine::packed::{Header, Meter, PackedHalt};
use crate::engine::space::{Offer, PlayoutSpace, ScoreSpace, Space};
use crate::engine::tables::scatter;
use crate::theory::Player;

/// The most summands of one position that run compiled rules. Any others join the remainder, where
/// equal summands are listed only once.
const MOST_COMPILED_SUMMANDS: u64 = 16;

/// A header has the number of compiled summands in this many low bits.
const COUNT_BITS: u32 = 8;

/// Why a simulation stopped.
#[derive(Debug)]
pub enum Setback {
    /// The generator of the entry with this index could not list some moves. The entry must be
    /// refitted, and every key made afresh.
    Misfit(usize, PackedHalt),
    Failure(Failure),
}

impl From<Stop> for Setback {
    fn from(stop: Stop) -> Self {
        Self::Failure(stop.into())
    }
}

impl From<Failure> for Setback {
    fn from(failure: Failure) -> Self {
        Self::Failure(failure)
    }
}

/// The moves that one compiled summand has in the key that was last listed.
#[derive(Clone, Copy)]
struct Listed {
    /// Where the summand starts in the key, and the number of words in its packed key.
    place: usize,
    width: usize,
    /// Where its records start.
    records: usize,
    /// The indices of its moves run from `first` up to `end`.
    first: usize,
    end: usize,
}

/// The buffers and the counts of work that outlast one space.
#[derive(Default)]
pub struct Workspace {
    records: Vec<u64>,
    listed: Vec<Listed>,
    meter: Meter,
    /// The ticks that the kernels have taken.
    pub boxed_ticks: u64,
}

pub struct Summands<'a> {
    compiled: &'a mut CompiledRules,
    remainder: Sums<'a>,
    workspace: &'a mut Workspace,
    play: Play,
    /// In the key that was last listed: the number of moves of the compiled summands, which come
    /// before those of the remainder, and where the remainder starts.
    compiled_moves: usize,
    start_of_remainder: usize,
}

/// The game that is played out for a term. A misère game is played without its `misere_play`.
pub fn played(term: &Term, play: Play) -> &Term {
    if play.is_misere() { term.convention().0 } else { term }
}

fn points_of(verdict: Verdict) -> Points {
    match verdict {
        Verdict::Loss => -POINT,
        Verdict::Draw => 0,
        Verdict::Win => POINT,
    }
}

impl<'a> Summands<'a> {
    pub fn new(
        compiled: &'a mut CompiledRules,
        remainder: Sums<'a>,
        workspace: &'a mut Workspace,
        play: Play,
    ) -> Self {
        let remainder = remainder.with_effects();
        Self { compiled, remainder, workspace, play, compiled_moves: 0, start_of_remainder: 0 }
    }

    /// The key of a game with `mover` to move.
    pub fn key_of(&mut self, term: &Term, mover: Player) -> Result<Vec<u64>, Failure> {
        let boxed = &mut self.remainder.boxed;
        let mut compiled = Vec::new();
        let mut others = Vec::new();
        for (count, summand) in played(term, self.play).summands() {
            let copies = count.unsigned_abs();
            if compiled.len() as u64 + copies <= MOST_COMPILED_SUMMANDS
                && let Some(position) = summand.as_position()
                && let Some(found) =
                    self.compiled.key(&**position, mover.swapped_if(count < 0), self.play, boxed)?
            {
                compiled.extend(std::iter::repeat_n(found, copies as usize));
            } else {
                others.push((count, summand.clone()));
            }
        }
        let mut key = vec![(self.play as u64) << COUNT_BITS | compiled.len() as u64];
        for (entry, packed) in compiled {
            key.push(entry as u64);
            key.extend(packed);
        }
        if !others.is_empty() {
            key.extend(boxed.state_of(&Term::sum(others)?, mover, Fidelity::Exact)?);
        }
        Ok(key)
    }

    /// The compiled summand in which a move is made, and where the move's record starts.
    #[inline(always)]
    fn record_of(&self, index: usize) -> Option<(Listed, usize)> {
        let listed = *self.workspace.listed.iter().find(|listed| index < listed.end)?;
        Some((listed, listed.records + (index - listed.first) * (listed.width + 1)))
    }

    fn list_remainder(&mut self, state: &[u64]) -> Result<Remainder, Failure> {
        self.remainder.release(0);
        let key = self.remainder.load(state)?;
        if let Some(verdict) = self.remainder.ending(&key)? {
            return Ok(Remainder::Ended(verdict));
        }
        self.remainder.expand(&key)?;
        Ok(match self.remainder.edge_count() {
            0 if self.has_scores() => Remainder::Stuck(self.remainder.score_when_stuck(&key)?),
            0 => Remainder::Stuck(0),
            count => Remainder::Moves(count),
        })
    }

    /// Gives the turn to the other player in each compiled summand but the one at `place`.
    #[inline(always)]
    fn pass_turn(&self, key: &mut [u64], place: usize) {
        let mut at = 1;
        while at < self.start_of_remainder {
            let rules = &self.compiled.entries[key[at] as usize].rules;
            if at != place {
                key[at + 1] ^= rules.turn_bit;
            }
            at += 1 + rules.width;
        }
    }
}

/// What the remainder of a position offers the player to move.
enum Remainder {
    Moves(usize),
    /// It has no move, and its `score` lines give the mover these points.
    Stuck(Points),
    /// An ending holds. A game with endings is never part of a sum.
    Ended(Verdict),
}

impl PlayoutSpace for Summands<'_> {
    type Halt = Setback;

    #[inline(always)]
    fn budget(&self) -> &Budget {
        self.remainder.budget()
    }

    fn ticks(&self) -> u64 {
        self.workspace.meter.ticks() + self.workspace.boxed_ticks
    }

    #[inline(always)]
    fn has_scores(&self) -> bool {
        self.play == Play::Scoring
    }

    fn list(&mut self, key: &[u64]) -> Result<Offer, Setback> {
        let budget = self.remainder.boxed.budget;
        let Workspace { records, listed, meter, .. } = &mut *self.workspace;
        listed.clear();
        let mut place = 1;
        let mut written = 0;
        let mut moves = 0;
        let mut last_points = 0;
        for _ in 0..key[0] % (1 << COUNT_BITS) {
            let at = key[place] as usize;
            let entry = &mut self.compiled.entries[at];
            let width = entry.rules.width;
            let packed = &key[place + 1..][..width];
            let words = match entry.rules.list(packed, records, written, meter, budget) {
                Ok(words) => words,
                Err(PackedHalt::Stop(stop)) => return Err(stop.into()),
                Err(halt) => return Err(Setback::Misfit(at, halt)),
            };
            let header = Header(records[written]);
            if !header.is_over() {
                let end = moves + words / (width + 1);
                listed.push(Listed { place, width, records: written, first: moves, end });
                moves = end;
                written += words;
            } else if entry.play.has_endings() {
                return Ok(Offer::Over(header.effect().gain));
            } else {
                last_points += header.effect().gain;
            }
            place += 1 + width;
        }
        self.compiled_moves = moves;
        self.start_of_remainder = place;

        if place < key.len() {
            let before = budget.spent_each_time();
            let remainder = self.list_remainder(&key[place..]);
            self.workspace.boxed_ticks += budget.spent_each_time() - before;
            match remainder {
                Ok(Remainder::Moves(more)) => moves += more,
                Ok(Remainder::Stuck(points)) => last_points += points,
                Ok(Remainder::Ended(verdict)) => return Ok(Offer::Over(points_of(verdict))),
                Err(failure) if failure.is_cycle_or_too_large() => return Ok(Offer::Unknown),
                Err(failure) => return Err(failure.into()),
            }
        }
        Ok(match moves {
            0 if self.has_scores() => Offer::Over(last_points),
            0 => Offer::Over(points_of(Verdict::win_if(self.play.is_misere()))),
            _ => Offer::Moves(moves),
        })
    }

    #[inline(always)]
    fn effect(&self, index: usize) -> Effect {
        let Some((_, record)) = self.record_of(index) else {
            return self.remainder.edge(index - self.compiled_moves).effect;
        };
        let header = Header(self.workspace.records[record]);
        match header.effect() {
            effect if self.has_scores() || !header.ends() => effect,
            // Without scores, the record of a move to the game 0 tells only who would win if that
            // were the whole game. The mover does so by leaving the opponent stuck in normal play,
            // and by being stuck after an extra turn in misère play.
            Effect { gain, .. } => Effect { gain: 0, again: (gain > 0) == self.play.is_misere() },
        }
    }

    #[inline(always)]
    fn tag(&self, index: usize) -> u32 {
        match self.record_of(index) {
            // Like moves in two summands are different moves.
            Some((listed, record)) => {
                let salt = (scatter(listed.place as u64) >> 32) as u32;
                Header(self.workspace.records[record]).tag() ^ salt
            }
            None => self.remainder.edge(index - self.compiled_moves).tag,
        }
    }

    #[inline]
    fn make(&mut self, key: &mut Vec<u64>, index: usize) -> Result<(), Setback> {
        let passes_the_turn = !self.effect(index).again;
        let found = self.record_of(index);
        if passes_the_turn {
            self.pass_turn(key, found.map_or(0, |(listed, _)| listed.place));
        }
        let Some((Listed { place, width, .. }, record)) = found else {
            let edge = self.remainder.edge(index - self.compiled_moves);
            let option = edge.to.expect("every boxed move leads to a state");
            key.truncate(self.start_of_remainder);
            // A state of one word is only a header, and so has no parts.
            key.extend(
                Some(self.remainder.words(&option)).filter(|words| words.len() > 1).unwrap_or(&[]),
            );
            return Ok(());
        };
        if passes_the_turn && self.start_of_remainder < key.len() {
            let negated = self.remainder.boxed.negated_state(&key[self.start_of_remainder..])?;
            key.truncate(self.start_of_remainder);
            key.extend(negated);
        }
        let record = &self.workspace.records[record..][..=width];
        if Header(record[0]).ends() {
            key.drain(place..=place + width);
            key[0] -= 1;
        } else {
            key[place + 1..][..width].copy_from_slice(&record[1..]);
        }
        Ok(())
    }
}
