//! The move generators for minimax, in a game whose moves gain points or extra turns.
//!
//! A generator writes a *record* for each move: a header word, and then the key of the option (see
//! `engine::game::packing`). The header holds what the move gains for the mover. Where play is
//! over, the position has one record with the flag [`header::OVER`], which holds the final gain. In
//! a game without scores, a win counts as a gain of 1 and a loss as -1.

use super::summands::StagedSummand;
use super::writer::{GeneratorKind, GeneratorWriter, emit_record};
use crate::compiler::code::Operation::{Multiply, ShiftLeft};
use crate::compiler::code::{CodeBuilder, Word};
use crate::compiler::stage::{Stager, Staging, Unsupported};
use crate::engine::game::Play;
use crate::engine::game::packing::{DONE, header};
use crate::language::ir::{Expr, LoweredMove};
use crate::language::value::Type;
use crate::theory::Player;

/// The largest gain or score, by magnitude. It fits the bits that a header has for it. At a larger
/// one the generator bails out, and a slower solver takes over.
const MOST_POINTS: i64 = 1 << 20;

/// Stages a gain or a score, which is 0 if the rules give none.
fn points(stager: &mut Stager<'_>, amount: Option<&Expr>) -> Staging<Word> {
    let Some(amount) = amount else { return Ok(Word::ZERO) };
    stager.at(&amount.span, |stager| {
        if amount.ty != Type::Int {
            return Err(Unsupported::FRACTIONAL_POINTS.into());
        }
        let points = stager.word(amount)?;
        Ok(stager.code.require_within(points, -MOST_POINTS, MOST_POINTS))
    })
}

/// A header with these flags and this gain.
fn with_gain(flags: Word, gain: Word, code: &mut CodeBuilder) -> Word {
    let gain = code.compute(ShiftLeft, gain, header::GAIN as usize);
    code.or(flags, gain)
}

/// What having no move is worth to the player, in a game without scores.
fn worth_of_being_stuck(play: Play) -> i64 {
    if play.is_misere() { 1 } else { -1 }
}

impl GeneratorWriter<'_> {
    pub fn write_for_minimax(self, stager: &mut Stager<'_>, play: Play) -> Staging<()> {
        self.write(stager, |stager, digits| match self.kind {
            GeneratorKind::Enter => self.emit_turn(stager, Word::ZERO, &digits, self.player),
            GeneratorKind::Expand => self.expand_with_effects(stager, play, &digits),
            GeneratorKind::Count | GeneratorKind::Scan => {
                unreachable!("minimax has no such generator")
            }
        })
    }

    /// Writes the record of a position with `mover` to move.
    fn emit_turn(
        self,
        stager: &mut Stager<'_>,
        header: Word,
        digits: &[Word],
        mover: Player,
    ) -> Staging<()> {
        let key = self.game.key_of_turn(stager, digits, mover)?;
        emit_record(header, &key, self.game.width, &mut stager.code);
        Ok(())
    }

    /// Writes the record of the position after a move, in which the player may move `again`.
    fn emit_next_turn(
        self,
        stager: &mut Stager<'_>,
        header: Word,
        digits: &[Word],
        again: Word,
    ) -> Staging<()> {
        if !self.game.layout.has_turn() {
            return self.emit_turn(stager, header, digits, self.player);
        }
        let passes_on = stager.code.not(again);
        for (is_next, mover) in [(again, self.player), (passes_on, self.player.other())] {
            stager.when(is_next, |stager| self.emit_turn(stager, header, digits, mover))?;
        }
        Ok(())
    }

    /// Writes a record that ends play, with a last gain for the player. The `flag` says whether
    /// play is over already, or whether this is a move that ends it.
    fn emit_end(self, flag: u64, gain: Word, code: &mut CodeBuilder) {
        let header = with_gain(Word::of(flag as i64), gain, code);
        emit_record(header, &[], self.game.width, code);
    }

    /// Tests the endings, and then writes the record of each move. Unlike in a plain search, the
    /// endings are tested when a position is expanded, and not when it is reached.
    fn expand_with_effects(
        self,
        stager: &mut Stager<'_>,
        play: Play,
        digits: &[Word],
    ) -> Staging<()> {
        self.game.test_requirements_unless_split(stager, digits)?;
        let side = &self.game.rules.sides[self.player];
        let mut stuck = None;
        for ending in &side.endings {
            let holds = self.game.ending_holds(
                stager,
                &ending.condition,
                digits,
                self.player,
                &mut stuck,
            )?;
            let worth =
                ending.winner.player().map_or(0, |winner| winner.sign() * self.player.sign());
            let worth = if play.is_misere() { -worth } else { worth };
            stager.when(holds, |stager| {
                self.emit_end(header::OVER, Word::of(worth), &mut stager.code);
                stager.code.exit(DONE);
                Ok(())
            })?;
        }
        self.game.in_position(stager, digits, |stager| {
            let is_stuck =
                self.each_move(stager, |stager, line| self.emit_with_effects(stager, play, line))?;
            let is_stuck = stager.code.get_truth(is_stuck);
            stager.when(is_stuck, |stager| {
                let worth = if play == Play::Scoring {
                    let score = points(stager, side.score.as_ref())?;
                    stager.code.compute(Multiply, score, self.player.sign())
                } else {
                    Word::of(worth_of_being_stuck(play))
                };
                self.emit_end(header::OVER, worth, &mut stager.code);
                Ok(())
            })?;
            Ok(())
        })
    }

    /// Writes the record of one move of a move line, whose variables are already bound.
    fn emit_with_effects(
        self,
        stager: &mut Stager<'_>,
        play: Play,
        line: &LoweredMove,
    ) -> Staging<()> {
        let tag = self.tag(stager, line)?;
        // The tag lies below the gain, and must not spill into it.
        let tag = stager.code.and(tag, i64::from(u32::MAX));
        let tag = stager.code.compute(ShiftLeft, tag, header::TAG as usize);
        let gain = points(stager, line.effects.gain.as_ref())?;
        let again =
            line.effects.again.as_ref().map_or(Ok(Word::FALSE), |again| stager.word(again))?;
        let flag = stager.code.compute(Multiply, again, header::AGAIN as i64);
        let flags = stager.code.or(tag, flag);
        let header = with_gain(flags, gain, &mut stager.code);
        self.game.each_summand(stager, &line.yields, false, &mut |stager, summand, _| match summand
        {
            StagedSummand::Position(digits) => self.emit_next_turn(stager, header, &digits, again),
            StagedSummand::Linked(member, digits) => {
                self.for_member(member).emit_next_turn(stager, header, &digits, again)
            }
            // The game 0 leaves whoever is next without a move.
            StagedSummand::Nimber(Word::ZERO) | StagedSummand::Integer(Word::ZERO) => {
                let stuck = worth_of_being_stuck(play);
                let worth = if play == Play::Scoring {
                    gain
                } else {
                    stager.code.select(again, Word::of(stuck), Word::of(-stuck))
                };
                self.emit_end(header::ENDS, worth, &mut stager.code);
                Ok(())
            }
            _ => Err(Unsupported::SUM_IN_SEARCH.into()),
        })
    }
}
