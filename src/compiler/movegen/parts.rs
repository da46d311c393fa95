//! The move generators for the solvers that compute values.
//!
//! An option is a sum. For each summand, a generator writes a *record*: a header word, and then a
//! key (see `engine::game::packing`). A position is first split into its independent *parts*. Each
//! part is then replaced by the least key among its symmetric images and those of its negative.
//!
//! A *scan* is a generator for impartial games that looks each part up in the table of nimbers. It
//! marks the nimber of each option, so that the solver can take the mex.

use super::key_variable::KeyVariable;
use super::summands::StagedSummand;
use super::writer::{GeneratorKind, GeneratorWriter, emit_record};
use crate::board::EMPTY;
use crate::compiler::code::Operation::{Add, Less, Multiply, ShiftLeft, Subtract, Xor};
use crate::compiler::code::{CodeBuilder, Word, WordVariable};
use crate::compiler::stage::{Staged, Stager, Staging};
use crate::engine::game::packing::{FULL, MARKS, SOLVED, header};
use crate::language::ir::{Clause, Expr, LoweredMove, Op, Yield};
use crate::language::value::Value;

/// The index of the input that follows a scan's key. It is the *stamp*: the word that the scan
/// writes to mark a nimber as that of some option.
const STAMP: usize = 1;

/// About how much play is left in a value: the sum of its ints, the lengths of its lists, and the
/// counts of its members, empty cells, vertices and edges. It only orders a search.
fn size_estimate(value: &Staged, code: &mut CodeBuilder) -> Word {
    let terms = match value {
        Staged::Word(word) => vec![*word],
        Staged::Tuple(parts) => parts.iter().map(|part| size_estimate(part, code)).collect(),
        Staged::List(list) => {
            list.items.iter().map(|item| size_estimate(item, code)).chain([list.len]).collect()
        }
        Staged::Packed(list) => vec![list.weight(code), list.len],
        Staged::Mask(mask) => vec![code.count(&mask.bits)],
        Staged::Grid(grid) => {
            let empty = grid.cells.plane(EMPTY, code);
            vec![code.count(&empty)]
        }
        Staged::Graph(graph) => {
            let masks = graph.edges.iter().chain([&graph.vertices.all]);
            masks.map(|bits| code.count(bits)).collect()
        }
        Staged::Known(_) | Staged::Table(_) | Staged::Symbol(_) => Vec::new(),
    };
    terms.into_iter().fold(Word::ZERO, |total, term| code.compute(Add, total, term))
}

/// The number of members of a collection, if it is constant.
fn constant_length(source: &Expr) -> Option<usize> {
    if let Some((Op::Range, [first, last])) = source.as_applied() {
        let gap = last.as_constant()?.int().checked_sub(first.as_constant()?.int())?;
        return usize::try_from(gap).ok()?.checked_add(1);
    }
    match source.as_constant()? {
        Value::List(members) | Value::Set(members) => Some(members.len()),
        _ => None,
    }
}

/// Whether every loop of some move lines is constant, and has at most `most` members.
fn has_only_short_loops(lines: &[LoweredMove], most: usize) -> bool {
    lines.iter().flat_map(|line| &line.clauses).all(|clause| match clause {
        Clause::For(_, source) => constant_length(source).is_some_and(|length| length <= most),
        _ => true,
    })
}

impl GeneratorWriter<'_> {
    pub fn write_for_parts(self, stager: &mut Stager<'_>) -> Staging<()> {
        self.write(stager, |stager, digits| match self.kind {
            GeneratorKind::Enter => {
                let is_first = stager.code.variable(Word::TRUE);
                self.emit_summand(stager, StagedSummand::Position(digits), false, Some(is_first))
            }
            GeneratorKind::Expand | GeneratorKind::Scan => {
                self.game.in_position(stager, &digits, |stager| self.expand_part(stager, &digits))
            }
            GeneratorKind::Count => self.count_moves(stager, &digits),
        })
    }

    fn expand_part(self, stager: &mut Stager<'_>, digits: &[Word]) -> Staging<()> {
        // In an unrolled loop, each option's key is a constant away from the position's. That is
        // quicker than a loop over the bits of a mask.
        let lines = &self.game.rules.sides[self.player].moves;
        if self.game.layout.is_numeric()
            && has_only_short_loops(lines, stager.nesting.longest_unrolled)
        {
            stager.allows_bit_parallel = false;
        }
        self.game.test_requirements_unless_split(stager, digits)?;
        let has_ended = self.has_ended(stager)?;
        let goes_on = stager.code.not(has_ended);
        let visit = |stager: &mut Stager<'_>, line: &LoweredMove| match self.kind {
            GeneratorKind::Scan => self.mark_option(stager, &line.yields),
            _ => self.emit_option(stager, &line.yields),
        };
        stager.when(goes_on, |stager| self.each_move(stager, visit)).map(drop)
    }

    /// Whether some ending holds in the current position. In a game that has values, an ending does
    /// no more than leave the player without moves.
    fn has_ended(self, stager: &mut Stager<'_>) -> Staging<Word> {
        let mut has_ended = Word::FALSE;
        for ending in &self.game.rules.sides[self.player].endings {
            let goes_on = stager.code.not(has_ended);
            let holds = stager.when(goes_on, |stager| stager.word(&ending.condition))?;
            has_ended = stager.code.select(has_ended, Word::TRUE, holds.unwrap_or(Word::TRUE));
        }
        Ok(has_ended)
    }

    /// For a scan: marks the nimber of an option, which is the nim-sum of those of its parts. At a
    /// part that is not yet solved, the run ends as [`FULL`] with that part's record.
    fn mark_option(self, stager: &mut Stager<'_>, option: &Yield) -> Staging<()> {
        let solved = i64::from(SOLVED);
        let total = stager.code.variable(Word::ZERO);
        let mut add = |stager: &mut Stager<'_>, part: StagedSummand, _: bool| {
            let nimber = match part {
                StagedSummand::Position(_)
                | StagedSummand::Linked(..)
                | StagedSummand::CalledOut(_) => {
                    let (_, key) = self.record_of(stager, part, false)?;
                    let payload = stager.code.load_table(key[0]);
                    let is_unsolved = stager.code.compute(Less, payload, solved);
                    stager.when(is_unsolved, |stager| {
                        emit_record(Word::ZERO, &key, self.game.width, &mut stager.code);
                        stager.code.exit(FULL);
                        Ok(())
                    })?;
                    stager.code.compute(Subtract, payload, solved)
                }
                StagedSummand::Nimber(size) => stager.code.require_within(size, 0, solved - 1),
                // The only integer that is a nimber is 0.
                StagedSummand::Integer(int) => stager.code.require_within(int, 0, 0),
            };
            let before = stager.code.get(total);
            let after = stager.code.compute(Xor, before, nimber);
            stager.code.set(total, after);
            Ok(())
        };
        self.game.each_summand(stager, option, false, &mut |stager, summand, _| {
            self.game.each_part(stager, summand, false, &mut add)
        })?;
        let nimber = stager.code.get(total);
        let stamp = stager.code.input(STAMP);
        let index = stager.code.compute(Add, nimber, MARKS);
        stager.code.store_output(index, stamp);
        Ok(())
    }

    /// Writes the records of an option. An option that has no summands is written as the nimber 0.
    fn emit_option(self, stager: &mut Stager<'_>, option: &Yield) -> Staging<()> {
        let is_one_record =
            self.game.is_one_summand(option, stager.program) && !self.game.any_splits();
        let is_first = (!is_one_record).then(|| stager.code.variable(Word::TRUE));
        self.game.each_summand(stager, option, false, &mut |stager, summand, negated| {
            self.emit_summand(stager, summand, negated, is_first)
        })?;
        let is_empty = is_first.map_or(Word::FALSE, |is_first| stager.code.get_truth(is_first));
        let zero = StagedSummand::Nimber(Word::ZERO);
        stager.when(is_empty, |stager| self.emit_summand(stager, zero, false, None)).map(drop)
    }

    /// Writes a record for each part of a summand. `is_first` says whether the option has had no
    /// record so far. It is `None` if the option is sure to have just this one.
    fn emit_summand(
        self,
        stager: &mut Stager<'_>,
        summand: StagedSummand,
        negated: bool,
        is_first: Option<WordVariable>,
    ) -> Staging<()> {
        const _: () = assert!(header::OPENS == 1, "a truth serves as the flag");
        self.game.each_part(stager, summand, negated, &mut |stager, part, negated| {
            let (flags, key) = self.record_of(stager, part, is_first.is_some())?;
            let code = &mut stager.code;
            let flags = code.compute(Xor, flags, if negated { header::NEGATED as i64 } else { 0 });
            let mut opens = Word::TRUE;
            if let Some(is_first) = is_first {
                opens = code.get(is_first);
                code.set(is_first, Word::FALSE);
            }
            let header = code.or(flags, opens);
            emit_record(header, &key, self.game.width, code);
            Ok(())
        })
    }

    /// The header and the key of a summand's record, but for the flags that its place in an option
    /// adds.
    fn record_of(
        self,
        stager: &mut Stager<'_>,
        summand: StagedSummand,
        may_have_siblings: bool,
    ) -> Staging<(Word, Vec<Word>)> {
        match summand {
            StagedSummand::Position(digits) => {
                self.record_of_part(stager, &digits, may_have_siblings)
            }
            StagedSummand::Linked(member, digits) => {
                self.for_member(member).record_of_part(stager, &digits, may_have_siblings)
            }
            StagedSummand::CalledOut(key) => Ok((Word::ZERO, key)),
            StagedSummand::Nimber(size) => Ok((Word::of(header::NIMBER as i64), vec![size])),
            StagedSummand::Integer(int) => Ok((Word::of(header::INTEGER as i64), vec![int])),
        }
    }

    /// The header and the canonical key of a part. The header says whether the key is that of the
    /// part's negative. It also has an estimate of the part's size, unless the game has no
    /// collection or board and the part is its option's only summand.
    fn record_of_part(
        self,
        stager: &mut Stager<'_>,
        digits: &[Word],
        may_have_siblings: bool,
    ) -> Staging<(Word, Vec<Word>)> {
        let own = self.game.canonical_key(stager, digits)?;
        let key = KeyVariable::new(&own, &mut stager.code);
        let (negative, has_negative) = self.game.canonical_negative(stager, digits)?;
        let is_less = key.is_greater_than(&negative, stager);
        let negates = stager.code.and(is_less, has_negative);
        key.set_if(negates, &negative, &mut stager.code);
        let mut header = stager.code.compute(Multiply, negates, header::NEGATED as i64);
        if may_have_siblings || !self.game.layout.is_numeric() {
            let fields = Staged::Tuple(self.game.fields(stager, digits).into());
            let size = size_estimate(&fields, &mut stager.code);
            let size = stager.code.compute(ShiftLeft, size, header::TAG as usize);
            header = stager.code.or(header, size);
        }
        Ok((header, key.get(&mut stager.code)))
    }
}
