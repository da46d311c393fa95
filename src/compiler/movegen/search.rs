//! The move generators for a search for the winner.
//!
//! A generator writes a *record* for each move: a header word, and then the key of the whole
//! option, with the opponent to move (see `engine::game::packing`). A *scan* is a generator that
//! also looks each option up in the solver's table, and writes only those that are not solved.
//!
//! The *endings*, which are the rules that stop play with a winner or a draw, are tested on each
//! option as it is made, so a position in which play is over never becomes a key. A move that wins
//! ends the run, and a move that loses has no record.

use super::summands::StagedSummand;
use super::writer::{GeneratorKind, GeneratorWriter, emit_record};
use crate::compiler::code::Operation::{Equal, Less, ShiftLeft};
use crate::compiler::code::Word;
use crate::compiler::stage::{Stager, Staging, Unsupported};
use crate::engine::game::Play;
use crate::engine::game::packing::{WON, header};
use crate::language::ir::LoweredMove;
use crate::theory::{Player, Winner};

/// An ending that takes at least this many instructions is tested only if a digit that it reads has
/// changed. For a cheaper one, finding that out would cost about as much as the test.
const COSTLY_ENDING: usize = 16;

// The indices of the inputs that follow a scan's key: the flags of a table's entry that make a move
// win, those that make it lose, and whether a draw counts as a win.
const WINNING_FLAGS: usize = 1;
const LOSING_FLAGS: usize = 2;
const DRAW_IS_ENOUGH: usize = 3;

impl GeneratorWriter<'_> {
    pub fn write_for_search(self, stager: &mut Stager<'_>, play: Play) -> Staging<()> {
        self.write(stager, |stager, digits| match self.kind {
            GeneratorKind::Enter => {
                let previous = Self { player: self.player.other(), ..self };
                previous.arrive(stager, play, None, &digits, Word::ZERO)
            }
            GeneratorKind::Expand | GeneratorKind::Scan => {
                self.game.in_position(stager, &digits, |stager| {
                    self.expand_for_search(stager, play, &digits)
                })
            }
            GeneratorKind::Count => self.count_moves(stager, &digits),
        })
    }

    fn expand_for_search(
        self,
        stager: &mut Stager<'_>,
        play: Play,
        digits: &[Word],
    ) -> Staging<()> {
        self.game.test_requirements_unless_split(stager, digits)?;
        let is_stuck =
            self.each_move(stager, |stager, line| self.emit_move(stager, play, digits, line))?;
        if play == Play::Misere {
            let is_stuck = stager.code.get_truth(is_stuck);
            let can_move = stager.code.not(is_stuck);
            stager.code.require_else(can_move, WON);
        }
        Ok(())
    }

    /// Writes the code for one move of a move line, whose variables are already bound. `parent` is
    /// the digits of the position that the move is made from.
    fn emit_move(
        self,
        stager: &mut Stager<'_>,
        play: Play,
        parent: &[Word],
        line: &LoweredMove,
    ) -> Staging<()> {
        let tag = self.tag(stager, line)?;
        // In a game of ints the search does not reorder moves, so it needs no tags.
        let header = if self.game.layout.is_numeric() {
            Word::ZERO
        } else {
            stager.code.compute(ShiftLeft, tag, header::TAG as usize)
        };
        self.game.each_summand(stager, &line.yields, false, &mut |stager, summand, _| match summand
        {
            StagedSummand::Position(digits) => {
                self.arrive(stager, play, Some(parent), &digits, header)
            }
            StagedSummand::Linked(member, digits) => {
                self.for_member(member).arrive(stager, play, None, &digits, header)
            }
            // The game 0 leaves the opponent without a move.
            StagedSummand::Nimber(Word::ZERO) | StagedSummand::Integer(Word::ZERO) => {
                self.end_game(stager, play, self.player.into());
                Ok(())
            }
            // Whoever moves next wins any other nimber, and the sign of an integer says who wins it.
            StagedSummand::Nimber(size) if play == Play::Normal => {
                let loses = stager.code.is_nonzero(size);
                stager.code.require_else(loses, WON);
                Ok(())
            }
            StagedSummand::Integer(int) if play == Play::Normal => {
                let [own, other] =
                    if self.player == Player::Left { [int, Word::ZERO] } else { [Word::ZERO, int] };
                let loses = stager.code.compute(Less, own, other);
                stager.code.require_else(loses, WON);
                Ok(())
            }
            _ => Err(Unsupported::SUM_IN_SEARCH.into()),
        })
    }

    /// Stages a move that has ended the game. `winner` is who wins in normal play.
    fn end_game(self, stager: &mut Stager<'_>, play: Play, winner: Winner) {
        let code = &mut stager.code;
        let wins = match winner.player() {
            Some(winner) => Word::of((winner.swapped_if(play.is_misere()) == self.player).into()),
            None if self.kind == GeneratorKind::Scan => code.input(DRAW_IS_ENOUGH).within(0, 1),
            None => return emit_record(Word::of(header::DRAWS as i64), &[], self.game.width, code),
        };
        let goes_on = code.not(wins);
        code.require_else(goes_on, WON);
    }

    /// Stages the player's arrival at a position: either play ends there, or the position gets a
    /// record. `parent` is the position that the move was made from, if there is one.
    fn arrive(
        self,
        stager: &mut Stager<'_>,
        play: Play,
        parent: Option<&[Word]>,
        digits: &[Word],
        header: Word,
    ) -> Staging<()> {
        let next = self.player.other();
        let done = stager.code.jump_target();
        // An ending that reads `stuck` is always tested, so the later ones can share its answer.
        let mut stuck = None;
        for (index, ending) in self.game.rules.sides[next].endings.iter().enumerate() {
            let may_hold = match parent {
                Some(parent) => self.may_come_to_hold(stager, index, parent, digits)?,
                None => Word::TRUE,
            };
            stager.when(may_hold, |stager| {
                let holds =
                    self.game.ending_holds(stager, &ending.condition, digits, next, &mut stuck)?;
                stager.when(holds, |stager| {
                    self.game.test_requirements_unless_split(stager, digits)?;
                    self.end_game(stager, play, ending.winner);
                    stager.code.jump(done);
                    Ok(())
                })
            })?;
        }
        let key = self.game.key_of_turn(stager, digits, next)?;
        let code = &mut stager.code;
        if self.kind == GeneratorKind::Scan {
            let payload = code.load_table(key[0]);
            let [wins, loses] = [WINNING_FLAGS, LOSING_FLAGS].map(|at| {
                let flags = code.input(at);
                code.and(payload, flags)
            });
            code.jump_if(loses, done);
            let goes_on = code.compute(Equal, wins, Word::ZERO);
            code.require_else(goes_on, WON);
        }
        emit_record(header, &key, self.game.width, code);
        code.place(done);
        Ok(())
    }

    /// Whether the ending with this index needs testing after a move from `parent`.
    ///
    /// No ending held before the move. So an ending that does not depend on who is to move can hold
    /// now only if some digit that it reads has changed. In Connect Four, for example, a move
    /// leaves the mask of the opponent's pieces as it was, so the opponent cannot have gained a
    /// line of four.
    fn may_come_to_hold(
        self,
        stager: &mut Stager<'_>,
        index: usize,
        parent: &[Word],
        digits: &[Word],
    ) -> Staging<Word> {
        let rules = self.game.rules;
        let next = self.player.other();
        // Lowering has replaced `me`, so only the ending as it was written shows whether it is
        // used.
        let item = stager.program.item(rules.game);
        let written = &item.game().expect("lowered rules are of a game").endings[index].condition;
        let me = item.parameters.len();
        if written.uses(me) || written.uses(rules.stuck.local) {
            return Ok(Word::TRUE);
        }
        let condition = &rules.sides[next].endings[index].condition;
        let unknowns = self.game.layout.placeholders(&mut stager.code);
        let examine = |stager: &mut Stager<'_>| {
            let start = stager.code.checkpoint();
            let holds = self.game.ending_holds(stager, condition, &unknowns, next, &mut None)?;
            Ok(stager.code.dependence(start, holds, &unknowns))
        };
        let dependence = stager.dry_run(|stager| stager.attempt(examine))?;
        let is_worthwhile = |(cost, is_read): &(usize, Vec<bool>)| {
            *cost >= COSTLY_ENDING && is_read.contains(&false)
        };
        let Some((_, is_read)) = dependence.filter(is_worthwhile) else { return Ok(Word::TRUE) };
        let digits_read = |digits: &[Word]| -> Vec<Word> {
            (0..digits.len()).filter(|&at| is_read[at]).map(|at| digits[at]).collect()
        };
        let is_same = stager.are_same(&digits_read(parent), &digits_read(digits));
        Ok(stager.code.not(is_same))
    }
}
