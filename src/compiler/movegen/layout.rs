//! Where the digits of a position lie in a key.
//!
//! Each field that moves can change has a *slot*, which encodes its value as *digits*: natural
//! numbers, each below a radix of its own (see `slots`).
//!
//! There are two arrangements. A position of a few small ints is one number in *mixed radix*, so
//! that the keys are dense and a table can be indexed by them directly. Any other position has a
//! *bit field* for each digit, which is quicker to take apart. Either way the first field is the
//! most significant, and the player to move is the least.

use super::slots::{KeySlot, bits_for};
use crate::compiler::code::Operation::{Add, Divide, Multiply, ShiftLeft, ShiftRight, Subtract};
use crate::compiler::code::{CodeBuilder, Word, WordBounds};
use crate::engine::game::axes::{Axes, Axis};
use crate::engine::game::packing::{KeySpace, WIDEST_KEY, WideKey};
use crate::language::value::Value;

/// The most keys in a layout in mixed radix. With more, no table could be indexed by them.
const MOST_MIXED_RADIX_KEYS: u128 = 1 << 34;

/// A solver's table keeps a result of up to this many bits in the same words as the key, so the
/// widest key must leave room for it.
const PAYLOAD_BITS: usize = 32;

/// The slots of a game's varying fields, and the arrangement of their digits in a key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    pub slots: Vec<KeySlot>,
    /// The radix of each digit, from the most significant. The last digit is the turn, whose radix
    /// is 1 if keys do not say who is to move.
    radices: Vec<u128>,
    is_mixed_radix: bool,
}

/// A word that is known to be a digit. One that may fill all 64 bits has no bounds.
fn as_digit(word: Word, radix: u128) -> Word {
    i64::try_from(radix - 1).map_or(word, |most| word.within(0, most))
}

/// Adds the least value and the size of each digit of a slot. It fails unless they are all ints or
/// bools.
fn add_ranges(slot: &KeySlot, ranges: &mut Vec<(i64, u64)>) -> Option<()> {
    match slot {
        KeySlot::Int { least, most } => ranges.push((*least, most.abs_diff(*least) + 1)),
        KeySlot::Choice(values) if values[..] == [false.into(), true.into()] => ranges.push((0, 2)),
        KeySlot::Tuple(parts) => parts.iter().try_for_each(|part| add_ranges(part, ranges))?,
        _ => return None,
    }
    Some(())
}

impl Layout {
    /// The layout for some slots, or `None` if its keys would be too wide.
    pub fn new(slots: Vec<KeySlot>, has_turn: bool) -> Option<Self> {
        let mut radices: Vec<u128> = slots.iter().flat_map(KeySlot::radices).collect();
        let turn_radix = 1 + u128::from(has_turn);
        let key_count =
            radices.iter().fold(turn_radix, |count, &radix| count.saturating_mul(radix));
        let is_mixed_radix =
            slots.iter().all(KeySlot::is_numeric) && key_count <= MOST_MIXED_RADIX_KEYS;
        if is_mixed_radix {
            // Walking down a column of a table with a stride of a power of two defeats the
            // processor's cache. So each long row is padded to an odd number of cache lines, each
            // of which holds 32 entries. That would waste too much on a shorter row, which is only
            // made odd. The first digit counts the rows themselves, and needs no padding.
            for radix in radices.iter_mut().skip(1) {
                match *radix {
                    ..64 => {}
                    64..=256 => *radix |= 1,
                    _ => *radix = (*radix + 32).next_multiple_of(64) - 32,
                }
            }
        }
        radices.push(turn_radix);
        let layout = Self { slots, radices, is_mixed_radix };
        (layout.key_space().bits + PAYLOAD_BITS <= 64 * WIDEST_KEY).then_some(layout)
    }

    /// Whether a key says who is to move.
    pub fn has_turn(&self) -> bool {
        self.radices.last() == Some(&2)
    }

    /// Whether a position holds no collection and no board.
    pub fn is_numeric(&self) -> bool {
        self.slots.iter().all(KeySlot::is_numeric)
    }

    pub fn key_space(&self) -> KeySpace {
        let (bits, count) = if self.is_mixed_radix {
            let count: u128 = self.radices.iter().product();
            (bits_for(count), Some(count as u64))
        } else {
            let bits: usize = self.radices.iter().map(|&radix| bits_for(radix)).sum();
            (bits, 1u64.checked_shl(bits as u32))
        };
        let axes = if self.is_mixed_radix { self.axes() } else { None };
        KeySpace { bits, count, is_numeric: self.is_numeric(), has_turn: self.has_turn(), axes }
    }

    /// The axes of a layout in mixed radix, if its digits are all ints or bools.
    fn axes(&self) -> Option<Axes> {
        let mut ranges = Vec::new();
        self.slots.iter().try_for_each(|slot| add_ranges(slot, &mut ranges))?;
        let axis = |((least, size), (stride, _))| Axis { least, size, stride };
        Axes::new(&ranges.into_iter().zip(self.weights()).map(axis).collect::<Vec<_>>())
    }

    /// The lowest bit and the width of each digit, in a layout of bit fields.
    fn bit_fields(&self) -> impl Iterator<Item = (usize, usize)> {
        self.radices.iter().scan(self.key_space().bits, |start, &radix| {
            *start -= bits_for(radix);
            Some((*start, bits_for(radix)))
        })
    }

    /// The weight and the radix of each digit, in a layout in mixed radix.
    fn weights(&self) -> impl Iterator<Item = (u64, u64)> {
        self.radices.iter().scan(self.radices.iter().product(), |weight: &mut u128, &radix| {
            *weight /= radix;
            Some((*weight as u64, radix as u64))
        })
    }

    /// The key of a position's varying fields, or `None` if they do not fit. `digits` is scratch
    /// space.
    pub fn key<'v>(
        &self,
        fields: impl Iterator<Item = &'v Value>,
        is_rights_turn: bool,
        digits: &mut Vec<u64>,
    ) -> Option<WideKey> {
        digits.clear();
        self.slots.iter().zip(fields).try_for_each(|(slot, field)| slot.write(field, digits))?;
        digits.push(u64::from(is_rights_turn && self.has_turn()));
        debug_assert_eq!(digits.len(), self.radices.len(), "each slot writes all its digits");
        let mut key = WideKey::default();
        if self.is_mixed_radix {
            for (digit, &radix) in digits.iter().zip(&self.radices) {
                key[0] = key[0] * radix as u64 + digit;
            }
            return Some(key);
        }
        for (&digit, (start, _)) in digits.iter().zip(self.bit_fields()) {
            // A field may straddle two words.
            let shifted = u128::from(digit) << (start % 64);
            key[start / 64] |= shifted as u64;
            if let Some(next) = key.get_mut(start / 64 + 1) {
                *next |= (shifted >> 64) as u64;
            }
        }
        Some(key)
    }

    /// The varying fields of a key, and whether Right is to move.
    pub fn read(&self, key: &[u64]) -> (Vec<Value>, bool) {
        let word = |at: usize| u128::from(key.get(at).copied().unwrap_or(0));
        let bit_field = |(start, width): (usize, usize)| {
            let two_words = word(start / 64 + 1) << 64 | word(start / 64);
            (two_words >> (start % 64) & ((1 << width) - 1)) as u64
        };
        let digits: &mut dyn Iterator<Item = u64> = if self.is_mixed_radix {
            &mut self.weights().map(|(weight, radix)| key[0] / weight % radix)
        } else {
            &mut self.bit_fields().map(bit_field)
        };
        let fields = self.slots.iter().map(|slot| slot.read(digits)).collect();
        (fields, digits.next() == Some(1))
    }

    /// The digits of an unknown position, without the turn, for code that is written only to be
    /// examined.
    pub fn placeholders(&self, code: &mut CodeBuilder) -> Vec<Word> {
        let radices = &self.radices[..self.radices.len() - 1];
        radices.iter().map(|&radix| as_digit(code.placeholder(WordBounds::ANY), radix)).collect()
    }

    /// Writes the code that takes a key apart. Returns its digits, without the turn.
    pub fn split(&self, key: &[Word], code: &mut CodeBuilder) -> Vec<Word> {
        let mut digits = Vec::new();
        if self.is_mixed_radix {
            let mut rest = key[0];
            // No key has a digit in the padding of its radix.
            let unpadded = self.slots.iter().flat_map(KeySlot::radices).chain([2]);
            for ((weight, radix), unpadded) in self.weights().zip(unpadded) {
                rest = as_digit(rest, (weight * radix).into());
                let digit = if weight.is_power_of_two() {
                    code.compute(ShiftRight, rest, weight.ilog2() as usize)
                } else {
                    code.compute(Divide, rest, weight as i64)
                };
                let used = code.compute(Multiply, digit, weight as i64);
                rest = code.compute(Subtract, rest, used);
                digits.push(as_digit(digit, unpadded));
            }
        } else {
            for ((start, width), &radix) in self.bit_fields().zip(&self.radices) {
                let mut digit = Word::ZERO;
                if width > 0 {
                    digit = code.compute(ShiftRight, key[start / 64], start % 64);
                }
                if start % 64 + width > 64 {
                    let high = code.compute(ShiftLeft, key[start / 64 + 1], 64 - start % 64);
                    digit = code.or(digit, high);
                }
                let field_mask = ((1u128 << width) - 1) as i64;
                digits.push(as_digit(code.and(digit, field_mask), radix));
            }
        }
        digits.pop();
        if self.is_mixed_radix {
            // The keys of the options can then reuse these sums. Any that they do not is dead code.
            self.join(&digits, 1, code);
        }
        digits
    }

    /// Writes the code that puts digits together as a key of `width` words, with Left to move.
    pub fn join(&self, digits: &[Word], width: usize, code: &mut CodeBuilder) -> Vec<Word> {
        assert_eq!(digits.len() + 1, self.radices.len(), "there is each digit but the turn");
        let mut key = vec![Word::ZERO; width];
        if self.is_mixed_radix {
            // The constant parts of the digits are added last, and all at once.
            let mut offset = 0i64;
            let mut count = 1;
            for (&digit, (weight, radix)) in digits.iter().zip(self.weights()) {
                let (variable, constant) = code.without_constant(digit);
                let term = code.compute(Multiply, variable, weight as i64);
                key[0] = code.compute(Add, key[0], term);
                offset = offset.wrapping_add(constant.wrapping_mul(weight as i64));
                count = count.max(weight * radix);
            }
            key[0] = as_digit(code.compute(Add, key[0], offset), count.into());
            return key;
        }
        for (&digit, (start, bits)) in digits.iter().zip(self.bit_fields()) {
            if bits > 0 {
                let low = code.compute(ShiftLeft, digit, start % 64);
                key[start / 64] = code.or(key[start / 64], low);
            }
            if start % 64 + bits > 64 {
                let high = code.compute(ShiftRight, digit, 64 - start % 64);
                key[start / 64 + 1] = code.or(key[start / 64 + 1], high);
            }
        }
        key
    }
}
