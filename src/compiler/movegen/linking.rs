//! Writes the word code for a move to a position of another game.
//!
//! A packing compiles several games together, as its *members* (see `members`). The position
//! belongs to the first member of its game whose fixed fields it agrees with. If there is none yet,
//! the run ends as [`OUTGROWN`], and widening adds one. Where that cannot be done, the code calls
//! out (see `call_outs`).

use super::call_outs::{CallOuts, MOST_GAMES};
use super::members::KeyRange;
use super::packed_rules::PackedRules;
use super::summands::{StagedSummand, SummandVisitor};
use crate::compiler::code::Operation::Add;
use crate::compiler::code::{CodeBuilder, Word};
use crate::compiler::stage::{Staged, Stager, Staging, Unsupported};
use crate::engine::game::packing::OUTGROWN;
use crate::language::ir::{Expr, Op};

impl PackedRules<'_> {
    /// Visits a position, which is given as the name of a game with its fields.
    pub fn linked_position<'a>(
        self,
        stager: &mut Stager<'a>,
        position: &Expr,
        negated: bool,
        visit: &mut SummandVisitor<'_, 'a>,
    ) -> Staging<()> {
        let Some((Op::Position(game), fields)) = position.as_applied() else {
            unreachable!("the expression makes a position")
        };
        if self.members.is_empty() {
            return Err(Unsupported::OTHER_GAME.into());
        }
        let values: Vec<Staged> =
            fields.iter().map(|field| stager.value(field)).collect::<Staging<_>>()?;
        let mut is_new = Word::TRUE;
        for index in (0..self.members.len()).filter(|&at| self.member(at).rules.game == game) {
            let member = self.member(index);
            let mut belongs = is_new;
            for (field, known) in &member.rules.known {
                let known = Staged::Known(known.clone());
                let agrees = stager.equal(&values[*field], &known, &fields[*field].ty)?;
                belongs = stager.code.and(belongs, agrees);
            }
            stager.when(belongs, |stager| {
                let enter = |stager: &mut Stager<'a>| member.entered(stager, fields, &values);
                let digits = match stager.attempt(enter)? {
                    Some(digits) => digits,
                    None if self.call_out(stager, position, negated, visit)? => return Ok(()),
                    None => enter(stager)?,
                };
                visit(stager, StagedSummand::Linked(index, digits), negated)
            })?;
            is_new = stager.code.select(belongs, Word::FALSE, is_new);
        }
        let write = |stager: &mut Stager<'a>| {
            let calls_out = matches!(self.call_outs, CallOuts::To(..));
            if !(calls_out && self.call_out(stager, position, negated, visit)?) {
                stager.code.require_else(Word::FALSE, OUTGROWN);
            }
            Ok(())
        };
        stager.when(is_new, write).map(drop)
    }

    /// The digits of a position of this member that another game has moved to, from the values of
    /// all its fields. Every `require` line is tested, even one that the game's own moves keep.
    fn entered(
        self,
        stager: &mut Stager<'_>,
        fields: &[Expr],
        values: &[Staged],
    ) -> Staging<Vec<Word>> {
        let lines = stager.program.item(self.rules.game).game().expect("a member is a game");
        for condition in &lines.requirements {
            let locals = values.iter().cloned().enumerate();
            let holds = stager.scoped(locals, |stager| stager.word(condition))?;
            stager.code.require(holds);
        }
        let mut digits = Vec::new();
        for (field, slot) in self.rules.varying.iter().zip(&self.layout.slots) {
            stager.at(&fields[field.local].span, |stager| {
                slot.encode(stager, &values[field.local], &field.ty, &mut digits)
            })?;
        }
        Ok(digits)
    }

    /// Visits the game of an expression as one summand. The result is false, and nothing is written,
    /// if the generators cannot call out for it.
    pub fn call_out<'a>(
        self,
        stager: &mut Stager<'a>,
        game: &Expr,
        negated: bool,
        visit: &mut SummandVisitor<'_, 'a>,
    ) -> Staging<bool> {
        if matches!(self.call_outs, CallOuts::Never) {
            return Ok(false);
        }
        let write = |stager: &mut Stager<'a>| {
            let value = stager.value(game)?;
            let table = stager.as_table(&value, &game.ty)?;
            let CallOuts::To(games, range) = self.call_outs else {
                stager.code.require_else(Word::FALSE, OUTGROWN);
                return Ok(());
            };
            let number = stager.lookup_word(&table, |game| games.number(game.game()) as i64);
            if number.most >= MOST_GAMES as i64 {
                return Err(Unsupported::MANY_VALUES.into());
            }
            let key = self.key_of_number(number, range, &mut stager.code);
            visit(stager, StagedSummand::CalledOut(key), negated)
        };
        Ok(stager.attempt(write)?.is_some())
    }

    fn key_of_number(self, number: Word, range: KeyRange, code: &mut CodeBuilder) -> Vec<Word> {
        let mut key = vec![Word::ZERO; self.width];
        key[0] = number;
        key[range.word] = code.compute(Add, key[range.word], range.offset as i64);
        key
    }
}
