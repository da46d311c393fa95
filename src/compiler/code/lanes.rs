//! A mask read as a row of small numbers, with operations on all of them at once.
//!
//! Each number has a *lane* of `width` bits, and lane 0 is the lowest. A lane may straddle two
//! words. The technique is known as SWAR, for "SIMD within a register" (Lamport, *Multiple byte
//! processing with full-word instructions*, 1975). A test of every lane gives a mask of *flags*,
//! which has the top bit of each lane that passes.

use super::bits::Bits;
use super::builder::CodeBuilder;
use super::instructions::Operation::{
    Equal, Multiply, ShiftLeft, ShiftRight, Subtract, UnsignedLess, Xor,
};
use super::word::Word;

/// The widest lane.
pub const WIDEST_LANE: usize = 32;

/// The mask that has one bit of each lane. `bit` counts from the bottom of the lane.
pub fn bit_of_each_lane(size: usize, width: usize, bit: usize) -> Bits {
    Bits::of(size, (bit..size).step_by(width))
}

impl CodeBuilder {
    /// A mask of `size` bits, in which each place has moved up by `distance`, a natural number.
    pub fn raised(&mut self, bits: &Bits, distance: Word, size: usize) -> Bits {
        self.moved(bits, distance, size, true)
    }

    /// Like [`Self::raised`], but the places move down.
    pub fn lowered(&mut self, bits: &Bits, distance: Word, size: usize) -> Bits {
        self.moved(bits, distance, size, false)
    }

    /// The same places in a mask of another size. Those that it has no room for are dropped.
    pub fn resized(&mut self, bits: &Bits, size: usize) -> Bits {
        self.raised(bits, Word::ZERO, size)
    }

    /// Unlike [`Self::shifted`], this knows the direction, so one word takes one instruction.
    fn moved(&mut self, bits: &Bits, distance: Word, size: usize, is_upwards: bool) -> Bits {
        let whole_words = self.compute(ShiftRight, distance, 6i64);
        let offset = self.and(distance, 63i64);
        // The word that moves to the index `to`, if the distance is rounded down to whole words.
        let source = |code: &mut Self, to: i64| {
            (0..).zip(&bits.words).fold(Word::ZERO, |other, (from, &word)| {
                let needed = if is_upwards { to - from } else { from - to };
                let is_it = code.compute(Equal, whole_words, needed);
                code.select(is_it, word, other)
            })
        };
        let (along, against, behind) =
            if is_upwards { (ShiftLeft, ShiftRight, -1) } else { (ShiftRight, ShiftLeft, 1) };
        let word = |(to, &used): (i64, &Word)| {
            let own = source(self, to);
            let own = self.compute(along, own, offset);
            let next = source(self, to + behind);
            let carried = match offset.constant() {
                Some(0) => Word::ZERO,
                Some(offset) => self.compute(against, next, 64 - offset),
                None => {
                    // A shift by 64 - offset, in two steps, so that an offset of 0 leaves nothing.
                    let first = self.compute(against, next, 1i64);
                    let rest = self.compute(Xor, offset, 63i64);
                    self.compute(against, first, rest)
                }
            };
            let whole = self.or(own, carried);
            self.and(whole, used)
        };
        Bits { size, words: (0..).zip(&Bits::all(size).words).map(word).collect() }
    }

    /// The number in the `width` bits from the place `start` on.
    pub fn lane(&mut self, bits: &Bits, start: Word, width: usize) -> Word {
        self.lowered(bits, start, width).words[0]
    }

    /// A mask with the same number in every lane.
    pub fn broadcast(&mut self, number: Word, width: usize, size: usize) -> Bits {
        let bottoms = bit_of_each_lane(size, width, 0);
        let word = |(at, &bottom): (usize, &Word)| {
            let starting_here = self.compute(Multiply, number, bottom);
            match 64 * at % width {
                0 => starting_here,
                below => {
                    let straddling = self.compute(ShiftRight, number, below);
                    self.or(starting_here, straddling)
                }
            }
        };
        Bits { size, words: bottoms.words.iter().enumerate().map(word).collect() }
    }

    /// The places of `yes` that lie in `choice`, and the places of `no` that lie outside it.
    pub fn blend(&mut self, choice: &Bits, yes: &Bits, no: &Bits) -> Bits {
        let chosen = self.intersection(yes, choice);
        let others = self.difference(no, choice);
        self.union(&chosen, &others)
    }

    /// The flags of the lanes that hold a known number.
    pub fn lanes_holding(&mut self, bits: &Bits, number: u64, width: usize) -> Bits {
        (0..width).fold(bit_of_each_lane(bits.size, width, width - 1), |flags, bit| {
            let at_top = self.raised(bits, (width - 1 - bit).into(), bits.size);
            if number >> bit & 1 == 1 {
                self.intersection(&flags, &at_top)
            } else {
                self.difference(&flags, &at_top)
            }
        })
    }

    /// The flags of the lanes in which `a` has a smaller number than `b`.
    pub fn lanes_less(&mut self, a: &Bits, b: &Bits, width: usize) -> Bits {
        let tops = bit_of_each_lane(a.size, width, width - 1);
        // With the top bit set in each lane of one and clear in the other, a subtraction borrows
        // from no other lane. The top bit survives if the lower bits of `a` are at least those of
        // `b`.
        let minuend = self.union(a, &tops);
        let subtrahend = self.difference(b, &tops);
        let mut borrow = Word::ZERO;
        let mut flags = Vec::new();
        for at in 0..a.words.len() {
            let difference = self.compute(Subtract, minuend.words[at], subtrahend.words[at]);
            let difference = self.compute(Subtract, difference, borrow);
            borrow = self.compute(UnsignedLess, minuend.words[at], subtrahend.words[at]);
            // Where the top bits differ they decide, and elsewhere the lower bits do.
            let is_lower = self.compute(Xor, difference, -1i64);
            let tops_differ = self.compute(Xor, a.words[at], b.words[at]);
            let change = self.compute(Xor, is_lower, b.words[at]);
            let change = self.and(change, tops_differ);
            let is_less = self.compute(Xor, is_lower, change);
            flags.push(self.and(is_less, tops.words[at]));
        }
        Bits { size: a.size, words: flags }
    }
}
