//! How an item of a packed list is written as a small number, its *code*.
//!
//! Codes are in the same order as the items, so a list can be sorted by its codes. The parent
//! module explains *staged* values and *tables*.

use super::staged::Staged;
use crate::compiler::code::Operation::{Add, ShiftRight};
use crate::compiler::code::{CodeBuilder, Word};
use crate::language::value::Value;
use std::collections::BTreeSet;
use std::rc::Rc;

/// The items that a packed list has room for, and their codes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ItemCoding {
    /// The code is the int minus `least`.
    Ints { least: i64, most: i64 },
    /// The code is the index among these values, which are in increasing order.
    Listed(Rc<[Value]>),
    /// The codes of the parts lie side by side, with the first part in the highest bits.
    Tuple(Rc<[ItemCoding]>),
}

impl ItemCoding {
    /// The coding that has room for just these values.
    pub fn listing(values: impl IntoIterator<Item = Value>) -> Self {
        Self::Listed(BTreeSet::from_iter(values).into_iter().collect())
    }

    /// The bits that a code needs. They are none if there is only one item.
    fn bits(&self) -> usize {
        let largest = match self {
            Self::Ints { least, most } => most.abs_diff(*least),
            Self::Listed(values) => values.len().saturating_sub(1) as u64,
            Self::Tuple(parts) => return parts.iter().map(Self::bits).sum(),
        };
        (u64::BITS - largest.leading_zeros()) as usize
    }

    /// The bits that a list gives to each item.
    pub fn width(&self) -> usize {
        self.bits().max(1)
    }

    /// The values of a [`Self::Listed`] coding.
    pub fn listed(&self) -> Option<&[Value]> {
        if let Self::Listed(values) = self { Some(values) } else { None }
    }

    /// For each bit of a code that belongs to an int: its place in the code, and in that int.
    pub fn bits_of_ints(&self) -> Vec<(usize, usize)> {
        match self {
            Self::Ints { .. } => (0..self.bits()).map(|bit| (bit, bit)).collect(),
            Self::Listed(_) => Vec::new(),
            Self::Tuple(parts) => {
                let moved = |(part, start): (&Self, usize)| {
                    part.bits_of_ints().into_iter().map(move |(place, bit)| (start + place, bit))
                };
                with_starts(parts).flat_map(moved).collect()
            }
        }
    }

    /// The item that has a code.
    pub fn decode(&self, word: Word, code: &mut CodeBuilder) -> Staged {
        match self {
            Self::Ints { least, most } => {
                Staged::int(code.compute(Add, word.within(0, most - least), *least))
            }
            Self::Listed(values) => {
                let index = word.within(0, values.len() as i64 - 1);
                Staged::table(index, values.iter().cloned().map(Some))
            }
            Self::Tuple(parts) => {
                let part = |(part, start): (&Self, usize)| {
                    let lowered = code.compute(ShiftRight, word, start);
                    let own = code.and(lowered, (1i64 << part.bits()) - 1);
                    part.decode(own, code)
                };
                Staged::Tuple(with_starts(parts).map(part).collect())
            }
        }
    }
}

/// Each part of a tuple, with the place of its lowest bit in the tuple's code.
pub(super) fn with_starts(parts: &[ItemCoding]) -> impl Iterator<Item = (&ItemCoding, usize)> {
    let start = |at: usize| parts[at + 1..].iter().map(ItemCoding::bits).sum();
    parts.iter().enumerate().map(move |(at, part)| (part, start(at)))
}
