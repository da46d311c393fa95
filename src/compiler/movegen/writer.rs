//! What the move generators for every purpose have in common: reading the key, looping over the
//! move lines, testing endings, and writing records.
//!
//! The generators themselves are in [`search`](super::search), [`minimax`](super::minimax) and
//! [`parts`](super::parts).
//!
//! A *record* is a header word and then a key, and `engine::game::packing` says what each generator
//! must write. A position is passed around as its *digits*, the numbers that encode its fields (see
//! `slots`).

use super::key_variable::KeyVariable;
use super::packed_rules::PackedRules;
use crate::compiler::code::Operation::{Add, Equal, Multiply};
use crate::compiler::code::{CodeBuilder, Word, WordVariable};
use crate::compiler::stage::{Staged, Stager, Staging, Unsupported};
use crate::engine::game::packing::DONE;
use crate::language::ir::{Expr, LoweredMove};
use crate::language::value::Value;
use crate::theory::Player;

/// The longest loop of a move line that is unrolled. It covers a loop over the eight directions,
/// each copy of which then has constant shifts.
const LONGEST_UNROLLED_IN_A_MOVE: usize = 8;

/// The most input words that the `scan` generator takes after its key.
const SCAN_ARGUMENTS: usize = 3;

/// Which of a game's [`MoveGenerators`](crate::engine::game::packing::MoveGenerators) is meant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GeneratorKind {
    Enter,
    Expand,
    Count,
    Scan,
}

/// Writes one move generator.
#[derive(Clone, Copy)]
pub struct GeneratorWriter<'s> {
    pub game: PackedRules<'s>,
    /// Who is to move in the position of the key.
    pub player: Player,
    pub kind: GeneratorKind,
}

/// Writes a record. The key is padded with zeros to `width` words.
pub fn emit_record(header: Word, key: &[Word], width: usize, code: &mut CodeBuilder) {
    assert!(key.len() <= width, "the key fits in a record");
    let mut record = vec![Word::ZERO; 1 + width];
    record[0] = header;
    record[1..=key.len()].copy_from_slice(key);
    code.emit(&record);
}

/// Mixes the value of one of a move's variables into a hash. A value that is looked up in a table
/// counts by its index. Values such as lists, sets and boards are left out, unless they are looked
/// up in that way.
fn mix_into_tag(tag: Word, value: &Staged, code: &mut CodeBuilder) -> Word {
    let word = match value {
        Staged::Word(word) => *word,
        Staged::Table(table) => table.index,
        Staged::Known(Value::Int(int)) => Word::of(*int),
        Staged::Known(Value::Cell((row, col))) => Word::of(row.wrapping_mul(31).wrapping_add(*col)),
        Staged::Tuple(parts) => {
            return parts.iter().fold(tag, |tag, part| mix_into_tag(tag, part, code));
        }
        _ => return tag,
    };
    let scaled = code.compute(Multiply, tag, 257i64);
    code.compute(Add, scaled, word)
}

impl GeneratorWriter<'_> {
    /// The writer for another game of the packing.
    pub fn for_member(self, index: usize) -> Self {
        Self { game: self.game.member(index), ..self }
    }

    /// Writes a whole generator. `body` is given the digits of the position in the key.
    pub fn write<'a>(
        self,
        stager: &mut Stager<'a>,
        body: impl FnOnce(&mut Stager<'a>, Vec<Word>) -> Staging<()>,
    ) -> Staging<()> {
        let key: Vec<Word> = (0..self.game.width).map(|at| stager.code.input(at)).collect();
        let digits = self.game.digits(stager, &key);
        if self.kind == GeneratorKind::Scan {
            // The builder reuses these reads, so they are made once, outside any loop.
            for at in 1..=SCAN_ARGUMENTS {
                stager.code.input(at);
            }
        }
        stager.nesting.longest_unrolled = LONGEST_UNROLLED_IN_A_MOVE;
        body(stager, digits)?;
        stager.code.exit(DONE);
        Ok(())
    }

    /// Visits each of the player's moves in the current position, with the move's variables bound.
    /// A move that cannot be compiled becomes a bail-out. Returns a variable that says whether
    /// there was no move.
    pub fn each_move<'a>(
        self,
        stager: &mut Stager<'a>,
        mut visit: impl FnMut(&mut Stager<'a>, &LoweredMove) -> Staging<()>,
    ) -> Staging<WordVariable> {
        let is_stuck = stager.code.variable(Word::TRUE);
        for line in &self.game.rules.sides[self.player].moves {
            let span = &line.result.span;
            let start = stager.code.checkpoint();
            stager.each_case(&line.clauses, &mut |stager| {
                stager.code.set(is_stuck, Word::FALSE);
                stager.or_bail_out(|stager| stager.at(span, |stager| visit(stager, line))).map(drop)
            })?;
            stager.code.comment(start, || format!("moves to `{}`", span.excerpt()));
        }
        Ok(is_stuck)
    }

    /// The tag of the current move, for a search: a hash of its line and its variables, which is
    /// the same for like moves in different positions. The search orders moves by it. The move must
    /// lead to one summand.
    pub fn tag(self, stager: &mut Stager<'_>, line: &LoweredMove) -> Staging<Word> {
        if !self.game.is_one_summand(&line.yields, stager.program) {
            return Err(Unsupported::SUM_IN_SEARCH.into());
        }
        let variables = line.variables.iter().filter_map(|local| stager.locals.get(local));
        let code = &mut stager.code;
        Ok(variables.fold(Word::from(line.index), |tag, value| mix_into_tag(tag, value, code)))
    }

    /// Writes the body of a generator that counts the moves of both players.
    pub fn count_moves(self, stager: &mut Stager<'_>, digits: &[Word]) -> Staging<()> {
        self.game.in_position(stager, digits, |stager| {
            let own = self.move_count(stager, self.player)?;
            // A search takes a position without moves as settled, and never expands it. So this is
            // the only place where its requirements can be tested.
            let is_stuck = stager.code.compute(Equal, own, Word::ZERO);
            stager.when(is_stuck, |stager| {
                self.game.test_requirements_unless_split(stager, digits)
            })?;
            let is_impartial = self.game.rules.traits.impartial;
            let other =
                if is_impartial { own } else { self.move_count(stager, self.player.other())? };
            stager.code.emit(&[own, other]);
            Ok(())
        })
    }

    fn move_count(self, stager: &mut Stager<'_>, player: Player) -> Staging<Word> {
        let mut total = Word::ZERO;
        for line in &self.game.rules.sides[player].moves {
            let count = stager.count_cases(&line.clauses)?;
            total = stager.code.compute(Add, total, count);
        }
        Ok(total)
    }
}

impl PackedRules<'_> {
    /// Whether the condition of an ending holds in a position with `mover` to move. `known_stuck`
    /// keeps whether the mover is stuck, for the later endings of the same position. The code that
    /// finds that out must run before theirs in every run.
    pub fn ending_holds(
        self,
        stager: &mut Stager<'_>,
        condition: &Expr,
        digits: &[Word],
        mover: Player,
        known_stuck: &mut Option<Word>,
    ) -> Staging<Word> {
        let stuck = self.rules.stuck.local;
        self.in_position(stager, digits, |stager| {
            if condition.uses(stuck) {
                let is_stuck = known_stuck.map_or_else(|| self.is_stuck(stager, mover), Ok)?;
                stager.locals.insert(stuck, Staged::truth(*known_stuck.insert(is_stuck)));
            }
            stager.word(condition)
        })
    }

    /// Whether a player has no move in the current position.
    fn is_stuck(self, stager: &mut Stager<'_>, player: Player) -> Staging<Word> {
        let mut is_stuck = Word::TRUE;
        for line in &self.rules.sides[player].moves {
            let can_move = stager.when(is_stuck, |stager| stager.some_case(&line.clauses, None))?;
            is_stuck = stager.code.select(can_move.unwrap_or(Word::TRUE), Word::FALSE, is_stuck);
        }
        Ok(is_stuck)
    }

    /// The canonical key of a position with `mover` to move.
    ///
    /// A position with Right to move is the same as its negative with Left to move. So if the
    /// negative is known as a position, its key is used. Only otherwise is the bit of the turn set.
    pub fn key_of_turn(
        self,
        stager: &mut Stager<'_>,
        digits: &[Word],
        mover: Player,
    ) -> Staging<Vec<Word>> {
        if mover == Player::Left || !self.layout.has_turn() {
            return self.canonical_key(stager, digits);
        }
        let (negative, has_one) = self.canonical_negative(stager, digits)?;
        let key = KeyVariable::new(&negative, &mut stager.code);
        let lacks_one = stager.code.not(has_one);
        stager.when(lacks_one, |stager| {
            let mut own = self.canonical_key(stager, digits)?;
            own[0] = stager.code.or(own[0], Word::ONE);
            key.set_if(Word::TRUE, &own, &mut stager.code);
            Ok(())
        })?;
        Ok(key.get(&mut stager.code))
    }
}
