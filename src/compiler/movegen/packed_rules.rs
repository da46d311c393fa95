//! A game's rules together with a layout of its keys, and the word code that reads and changes the
//! fields of a position.
//!
//! Within a move generator, a position is passed around as its *digits*: the numbers that encode
//! its fields (see `slots`), without the one that says who is to move. Only the *varying* fields
//! have digits. Those are the ones that some move changes.

use super::applied::AppliedFacts;
use super::call_outs::CallOuts;
use super::layout::Layout;
use super::members::KeyRange;
use super::slots::KeySlot;
use crate::compiler::code::Operation::{Add, Subtract};
use crate::compiler::code::Word;
use crate::compiler::stage::{Staged, Stager, Staging};
use crate::language::ir::Lowered;
use std::ops::Range;

/// What every move generator of one packing is written from.
#[derive(Clone, Copy)]
pub struct PackedRules<'s> {
    pub rules: &'s Lowered,
    pub layout: &'s Layout,
    /// The number of words in a key.
    pub width: usize,
    pub applied: &'s AppliedFacts,
    pub range: KeyRange,
    /// Every game of the packing, with this one among them, but without lists of their own. It is
    /// empty where a move to another game is not to be compiled.
    pub members: &'s [Self],
    pub call_outs: CallOuts<'s>,
}

impl PackedRules<'_> {
    pub fn member(self, index: usize) -> Self {
        Self { members: self.members, call_outs: self.call_outs, ..self.members[index] }
    }

    /// Whether some game of the packing splits its positions.
    pub fn any_splits(self) -> bool {
        self.members.iter().chain([&self]).any(|member| !member.applied.splits.is_empty())
    }

    /// The varying fields of a position.
    pub fn fields(self, stager: &mut Stager<'_>, digits: &[Word]) -> Vec<Staged> {
        let mut digits = digits.iter().copied();
        self.layout.slots.iter().map(|slot| slot.decode(&mut digits, &mut stager.code)).collect()
    }

    /// Where the digits of one varying field lie among those of a position.
    fn digits_of(self, field: usize) -> Range<usize> {
        let start: usize = self.layout.slots[..field].iter().map(KeySlot::digit_count).sum();
        start..start + self.layout.slots[field].digit_count()
    }

    /// One varying field of a position. `field` is its index among the varying fields.
    pub fn field(self, stager: &mut Stager<'_>, digits: &[Word], field: usize) -> Staged {
        let mut own = digits[self.digits_of(field)].iter().copied();
        self.layout.slots[field].decode(&mut own, &mut stager.code)
    }

    /// The digits of a position with another value in one field.
    pub fn with_field(
        self,
        stager: &mut Stager<'_>,
        digits: &[Word],
        field: usize,
        value: &Staged,
    ) -> Staging<Vec<Word>> {
        let own = self.digits_of(field);
        let mut changed = digits[..own.start].to_vec();
        let ty = &self.rules.varying[field].ty;
        self.layout.slots[field].encode(stager, value, ty, &mut changed)?;
        changed.extend(&digits[own.end..]);
        Ok(changed)
    }

    /// The key of a position with Left to move. No symmetry is applied.
    pub fn key(self, stager: &mut Stager<'_>, digits: &[Word]) -> Vec<Word> {
        let mut key = self.layout.join(digits, self.width, &mut stager.code);
        let KeyRange { word, offset } = self.range;
        key[word] = stager.code.compute(Add, key[word], offset as i64);
        key
    }

    /// The digits of the position that has a key.
    pub fn digits(self, stager: &mut Stager<'_>, key: &[Word]) -> Vec<Word> {
        let mut key = key.to_vec();
        let KeyRange { word, offset } = self.range;
        key[word] = stager.code.compute(Subtract, key[word], offset as i64);
        self.layout.split(&key, &mut stager.code)
    }

    /// Does some work with the fields of a position as the only locals.
    pub fn in_position<'a, T>(
        self,
        stager: &mut Stager<'a>,
        digits: &[Word],
        work: impl FnOnce(&mut Stager<'a>) -> T,
    ) -> T {
        let fields = self.fields(stager, digits);
        stager.scoped(self.rules.varying.iter().map(|field| field.local).zip(fields), work)
    }

    /// Bails out unless a position meets the game's `require` lines. The slower code that then
    /// takes over reports which one it breaks.
    pub fn test_requirements(self, stager: &mut Stager<'_>, digits: &[Word]) -> Staging<()> {
        self.rules.requirements.iter().try_for_each(|condition| {
            let holds = self.in_position(stager, digits, |stager| stager.word(condition))?;
            stager.code.require(holds);
            Ok(())
        })
    }

    /// Tests the `require` lines on a position that is being expanded, or in which play is over.
    /// Testing here costs one test for each position, where testing every option would cost one for
    /// each move.
    ///
    /// The parts of a split that the user has assumed need not meet the requirements. So where
    /// there are splits, this does nothing, and [`Self::each_part`] tests the whole position before
    /// it is split.
    pub fn test_requirements_unless_split(
        self,
        stager: &mut Stager<'_>,
        digits: &[Word],
    ) -> Staging<()> {
        if self.applied.splits.is_empty() { self.test_requirements(stager, digits) } else { Ok(()) }
    }
}
