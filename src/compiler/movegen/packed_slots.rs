//! The *slot* of a text, or of a list of small items: the room that a key has for it.
//!
//! The items lie side by side in one mask, as `stage::packed_lists` holds them, so the word code
//! has nothing to decode. The *digits* of the slot are the length minus the shortest, and then the
//! words of that mask (see `slots`).

use super::slots::{KeySlot, bits_for, widen_lengths};
use crate::compiler::code::Operation::Add;
use crate::compiler::code::{Bits, CodeBuilder, WIDEST_LANE, Word};
use crate::compiler::stage::{
    ItemCoding, LONGEST_LIST, MOST_BITS, PackedList, Staged, Unsupported,
};
use crate::language::value::{Type, Value};
use std::borrow::Cow;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PackedSlot {
    /// The type of an item, and a slot whose digits make up its code.
    pub member: Type,
    pub item: KeySlot,
    pub shortest: usize,
    pub longest: usize,
    pub is_text: bool,
}

/// Whether a list of items of this type can be packed, if they are small enough.
pub fn can_be_packed(member: &Type) -> bool {
    match member {
        Type::Tuple(parts) => parts.iter().all(can_be_packed),
        _ => matches!(member, Type::Int | Type::Bool | Type::Symbol | Type::Player),
    }
}

/// The items of a list, or the symbols of a text.
fn items_of(value: &Value) -> Cow<'_, [Value]> {
    match value {
        Value::Text(text) => text.chars().map(Value::from).collect(),
        _ => value.items()[..].into(),
    }
}

fn coding_of(slot: &KeySlot) -> ItemCoding {
    match slot {
        &KeySlot::Int { least, most } => ItemCoding::Ints { least, most },
        KeySlot::Choice(values) => ItemCoding::Listed(values[..].into()),
        KeySlot::Tuple(parts) => ItemCoding::Tuple(parts.iter().map(coding_of).collect()),
        _ => unreachable!("a packed list has only simple items"),
    }
}

impl PackedSlot {
    pub fn coding(&self) -> ItemCoding {
        coding_of(&self.item)
    }

    /// The bits in the mask.
    pub fn size(&self) -> usize {
        self.longest * self.coding().width()
    }

    /// The slot for the same lists with a digit for each item, if they are short enough for one and
    /// hold ints. Other lists lose nothing by being packed.
    pub fn unpacked(&self) -> Option<KeySlot> {
        let Self { shortest, longest, .. } = *self;
        (longest <= LONGEST_LIST && self.member.holds(&|ty| *ty == Type::Int))
            .then(|| KeySlot::List { item: self.item.clone().into(), shortest, longest })
    }

    /// Whether its items have become too wide for the lanes of a mask.
    pub fn has_wide_items(&self) -> bool {
        self.coding().width() > WIDEST_LANE
    }

    /// See [`KeySlot::make_room`].
    pub fn make_room(&mut self, value: &Value, margin: bool) -> Result<(), Unsupported> {
        let items = items_of(value);
        let lengths = [&mut self.shortest, &mut self.longest];
        widen_lengths(lengths, items.len(), MOST_BITS, margin)?;
        items.iter().try_for_each(|item| self.item.make_room(item, margin))
    }

    /// See [`KeySlot::write`].
    pub fn write(&self, value: &Value, digits: &mut Vec<u64>) -> Option<()> {
        let items = items_of(value);
        self.longest.checked_sub(items.len())?;
        digits.push(items.len().checked_sub(self.shortest)? as u64);
        let radices = self.item.radices();
        let width = self.coding().width();
        let first = digits.len();
        let end = first + (self.longest * width).div_ceil(64);
        digits.resize(end, 0);
        for (at, item) in items.iter().enumerate() {
            self.item.write(item, digits)?;
            let own = digits.drain(end..).zip(&radices);
            let number = own.fold(0, |high, (digit, &radix)| high << bits_for(radix) | digit);
            let word = first + at * width / 64;
            let shifted = u128::from(number) << (at * width % 64);
            digits[word] |= shifted as u64;
            if let Some(next) = digits.get_mut(word + 1) {
                *next |= (shifted >> 64) as u64;
            }
        }
        Some(())
    }

    /// See [`KeySlot::read`]. A lane that holds no code is read as if it held some other.
    pub fn read(&self, digits: &mut dyn Iterator<Item = u64>) -> Value {
        let len = self.shortest + digits.next().expect("a key has each digit") as usize;
        let words: Vec<u64> = digits.take(self.size().div_ceil(64)).chain([0]).collect();
        let radices = self.item.radices();
        let width = self.coding().width();
        let item = |at: usize| {
            let word = at * width / 64;
            let two_words = u128::from(words[word + 1]) << 64 | u128::from(words[word]);
            let mut start = at * width % 64 + radices.iter().copied().map(bits_for).sum::<usize>();
            self.item.read(&mut radices.iter().map(|&radix| {
                start -= bits_for(radix);
                (two_words >> start & ((1 << bits_for(radix)) - 1)).min(radix - 1) as u64
            }))
        };
        if self.is_text {
            (0..len).map(|at| item(at).symbol()).collect::<String>().as_str().into()
        } else {
            Value::list((0..len).map(item))
        }
    }

    /// The staged list that has this digit for its length, and this mask.
    pub fn decode(&self, length: Word, bits: Bits, code: &mut CodeBuilder) -> Staged {
        let len = code.compute(Add, length, self.shortest);
        PackedList { member: self.member.clone(), coding: self.coding(), bits, len }.into()
    }
}
