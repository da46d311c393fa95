//! Bit masks of any fixed size, with their operations written as word code.
//!
//! A mask is a set of *places*, which are the numbers from 0 up to its size. Bitboards, sets of
//! small ints and sets of vertices are all masks. The size is known while the code is written, so
//! each operation is unrolled over the words of the mask.

use super::builder::{CodeBuilder, WordVariable};
use super::instructions::Operation::{
    Add, Equal, PopCount, ShiftLeft, ShiftRight, Subtract, TrailingZeros, UnsignedLess, Xor,
};
use super::word::Word;
use std::collections::BTreeMap;

/// A mask of `size` bits, with the lowest places in the first word. No bit from `size` on is set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bits {
    pub size: usize,
    pub words: Vec<Word>,
}

/// A mask variable, which the generated code may assign many times.
pub struct BitsVariable {
    size: usize,
    words: Vec<WordVariable>,
}

/// Pairs of a place in one mask and a place in another.
type Relation = [(usize, usize)];

/// The words of the mask that has these places.
fn constant_words(size: usize, places: impl IntoIterator<Item = usize>) -> Vec<i64> {
    let mut words = vec![0; size.div_ceil(64)];
    places.into_iter().for_each(|place| words[place / 64] |= 1 << (place % 64));
    words
}

/// The bits of the word with this index that lie within a mask of `size` bits.
fn used_bits(size: usize, word: usize) -> i64 {
    (u64::MAX >> (64 - (size - 64 * word).min(64))) as i64
}

impl Bits {
    /// The constant mask that has these places.
    pub fn of(size: usize, places: impl IntoIterator<Item = usize>) -> Self {
        Self { size, words: constant_words(size, places).into_iter().map(Word::of).collect() }
    }

    pub fn none(size: usize) -> Self {
        Self::of(size, [])
    }

    pub fn all(size: usize) -> Self {
        Self::of(size, 0..size)
    }

    /// The mask whose words are given by a function of their index.
    fn from_fn(size: usize, word: impl FnMut(usize) -> Word) -> Self {
        Self { size, words: (0..size.div_ceil(64)).map(word).collect() }
    }

    /// Whether the mask is known to be empty while the code is being written.
    pub fn is_none(&self) -> bool {
        self.words.iter().all(|&word| word == Word::ZERO)
    }
}

impl CodeBuilder {
    /// Combines two masks of one size, word by word.
    fn zip(
        &mut self,
        a: &Bits,
        b: &Bits,
        mut combine: impl FnMut(&mut Self, Word, Word) -> Word,
    ) -> Bits {
        debug_assert_eq!(a.size, b.size, "the masks are over one domain");
        Bits::from_fn(a.size, |at| combine(self, a.words[at], b.words[at]))
    }

    pub fn intersection(&mut self, a: &Bits, b: &Bits) -> Bits {
        self.zip(a, b, Self::and)
    }

    pub fn union(&mut self, a: &Bits, b: &Bits) -> Bits {
        self.zip(a, b, Self::or)
    }

    /// The places of `a` that `b` lacks.
    pub fn difference(&mut self, a: &Bits, b: &Bits) -> Bits {
        self.zip(a, b, |code, a, b| {
            if a == b {
                return Word::ZERO;
            }
            let others = code.compute(Xor, b, -1i64);
            code.and(a, others)
        })
    }

    /// `yes` if `truth` is 1, and `no` if it is 0.
    pub fn select_bits(&mut self, truth: Word, yes: &Bits, no: &Bits) -> Bits {
        self.zip(yes, no, |code, yes, no| code.select(truth, yes, no))
    }

    /// The mask if `truth` is 1, and the empty mask if it is 0.
    pub fn only_if(&mut self, truth: Word, bits: &Bits) -> Bits {
        self.select_bits(truth, bits, &Bits::none(bits.size))
    }

    /// Whether a mask has any place.
    pub fn any(&mut self, bits: &Bits) -> Word {
        if bits.words.iter().any(|word| word.least > 0 || word.most < 0) {
            return Word::TRUE;
        }
        let all = bits.words.iter().fold(Word::ZERO, |all, &word| self.or(all, word));
        self.is_nonzero(all)
    }

    pub fn is_empty(&mut self, bits: &Bits) -> Word {
        let any = self.any(bits);
        self.not(any)
    }

    pub fn intersects(&mut self, a: &Bits, b: &Bits) -> Word {
        let both = self.intersection(a, b);
        self.any(&both)
    }

    pub fn is_subset(&mut self, a: &Bits, b: &Bits) -> Word {
        let rest = self.difference(a, b);
        self.is_empty(&rest)
    }

    pub fn are_equal(&mut self, a: &Bits, b: &Bits) -> Word {
        let differences = self.zip(a, b, |code, a, b| code.compute(Xor, a, b));
        self.is_empty(&differences)
    }

    /// How many places a mask has.
    pub fn count(&mut self, bits: &Bits) -> Word {
        let total = bits.words.iter().fold(Word::ZERO, |total, &word| {
            let ones = self.unary(PopCount, word);
            self.compute(Add, total, ones)
        });
        total.within(0, bits.size as i64)
    }

    /// The mask of one place. It is empty if the place is out of range.
    pub fn single(&mut self, place: Word, size: usize) -> Bits {
        Bits::from_fn(size, |at| {
            let first = 64 * at as i64;
            let last = (64 * at + 64).min(size) as i64 - 1;
            let inside = self.lies_within(place, first, last);
            let bit = self.compute(ShiftLeft, inside, place);
            if size < 64 { bit.within(0, used_bits(size, 0)) } else { bit }
        })
    }

    /// The mask of all the places below `end`.
    pub fn prefix(&mut self, end: Word, size: usize) -> Bits {
        let end = self.clamp(end, 0, size as i64);
        Bits::from_fn(size, |at| {
            let rest = self.compute(Subtract, end, 64 * at);
            let count = self.clamp(rest, 0, 64);
            // This is 2^count - 1. For a full word, 0 is shifted in place of 1, which gives -1.
            let is_partial = self.compute(UnsignedLess, count, 64i64);
            let next = self.compute(ShiftLeft, is_partial, count);
            self.compute(Subtract, next, 1i64)
        })
    }

    /// The lowest place of a mask, and the mask without that place. If the mask is empty, the place
    /// means nothing.
    pub fn take_first(&mut self, bits: &Bits) -> (Word, Bits) {
        let mut is_in_earlier_word = Word::FALSE;
        // For each word, whether it has a place, and the lowest one.
        let mut candidates = Vec::new();
        let rest = Bits::from_fn(bits.size, |at| {
            let word = bits.words[at];
            let zeros = self.unary(TrailingZeros, word);
            let has_one = self.is_nonzero(word);
            candidates.push((has_one, self.compute(Add, zeros, 64 * at)));
            let less = self.compute(Subtract, word, 1i64);
            let cleared = self.and(word, less);
            let kept = self.select(is_in_earlier_word, word, cleared);
            is_in_earlier_word = self.or(is_in_earlier_word, has_one);
            kept
        });
        let mut first = candidates.pop().map_or(Word::ZERO, |(_, place)| place);
        for &(has_one, place) in candidates.iter().rev() {
            first = self.select(has_one, place, first);
        }
        (first.within(0, bits.size as i64 - 1), rest)
    }

    /// A mask of `size` bits, in which each place has had `distance` added to it. The distance may
    /// be negative, and places that leave the range are dropped.
    pub fn shifted(&mut self, bits: &Bits, distance: Word, size: usize) -> Bits {
        let padding = size.div_ceil(64);
        let distance = self.clamp(distance, -(bits.size as i64), size as i64);
        // Imagine `padding` empty words below the mask. The result is then a window on those words,
        // which starts at a bit whose index is never negative.
        let start = self.compute(Subtract, 64 * padding, distance);
        let first = self.compute(ShiftRight, start, 6i64);
        let offset = self.and(start, 63i64);
        // The word with index `at` among those that the window overlaps.
        let source = |code: &mut Self, at: usize| {
            (0..).zip(&bits.words).fold(Word::ZERO, |other, (index, &word)| {
                let is_it = code.compute(Equal, first, index + padding as i64 - at as i64);
                code.select(is_it, word, other)
            })
        };
        Bits::from_fn(size, |at| {
            let low = source(self, at);
            let high = source(self, at + 1);
            let high = match offset.constant() {
                Some(0) => Word::ZERO,
                Some(offset) => self.compute(ShiftLeft, high, 64 - offset),
                None => {
                    // A shift by 64 - offset, in two steps, so that an offset of 0 leaves nothing.
                    let doubled = self.compute(ShiftLeft, high, 1i64);
                    let rest = self.compute(Xor, offset, 63i64);
                    self.compute(ShiftLeft, doubled, rest)
                }
            };
            let low = self.compute(ShiftRight, low, offset);
            let whole = self.or(low, high);
            self.and(whole, used_bits(size, at))
        })
    }

    /// `masks[index]`, where each constant mask is given by its places. The result means nothing
    /// where the entry is `None`.
    pub fn lookup_bits(&mut self, index: Word, masks: &[Option<Vec<usize>>], size: usize) -> Bits {
        let words_of = |places: &Vec<usize>| constant_words(size, places.iter().copied());
        let masks: Vec<_> = masks.iter().map(|mask| mask.as_ref().map(words_of)).collect();
        Bits::from_fn(size, |at| {
            let entries: Vec<_> = masks.iter().map(|mask| Some(mask.as_ref()?[at])).collect();
            self.lookup(index, &entries)
        })
    }

    /// The image of a mask under a relation: each `to` of a pair `(from, to)` whose `from` is in
    /// the mask. The result has `size` bits.
    ///
    /// A regular relation, such as a step on a grid, takes one masked shift for each distance that
    /// it moves a place. An irregular one takes a table lookup for each byte of the mask. The way
    /// with fewer steps is chosen.
    pub fn image(&mut self, bits: &Bits, relation: &Relation, size: usize) -> Bits {
        let mut by_distance = BTreeMap::<i64, Vec<usize>>::new();
        let mut by_byte = BTreeMap::<usize, Vec<_>>::new();
        for &(from, to) in relation {
            by_distance.entry(to as i64 - from as i64).or_default().push(to);
            by_byte.entry(from / 8).or_default().push((from % 8, to));
        }
        let mut image = Bits::none(size);
        let is_constant = bits.words.iter().all(|word| word.constant().is_some());
        if is_constant || by_distance.len() <= 2 * by_byte.len() {
            for (distance, places) in by_distance {
                // The mask of the places also drops all that leaves the range.
                let moved = match bits.words[..] {
                    [word] if size <= 64 => {
                        let shift = if distance < 0 { ShiftRight } else { ShiftLeft };
                        Bits { size, words: vec![self.compute(shift, word, distance.abs())] }
                    }
                    _ => self.shifted(bits, Word::of(distance), size),
                };
                let part = self.intersection(&moved, &Bits::of(size, places));
                image = self.union(&image, &part);
            }
        } else {
            for (byte, pairs) in by_byte {
                let lowered = self.compute(ShiftRight, bits.words[byte / 8], 8 * (byte % 8));
                let byte = self.and(lowered, 255i64);
                let part = self.image_of_byte(byte, &pairs, size);
                image = self.union(&image, &part);
            }
        }
        image
    }

    /// The image of a mask of eight bits, from a table of all 256 such masks.
    fn image_of_byte(&mut self, byte: Word, relation: &Relation, size: usize) -> Bits {
        Bits::from_fn(size, |word| {
            let mut entries = [0; 256];
            for &(from, to) in relation.iter().filter(|(_, to)| to / 64 == word) {
                for set in (0..256).filter(|set| set >> from & 1 == 1) {
                    entries[set] |= 1 << (to % 64);
                }
            }
            self.lookup(byte, &entries.map(Some))
        })
    }

    /// The preimage of a mask under a relation: each `from` of a pair `(from, to)` whose `to` is in
    /// the mask. The result has `size` bits.
    pub fn preimage(&mut self, bits: &Bits, relation: &Relation, size: usize) -> Bits {
        let converse: Vec<_> = relation.iter().map(|&(from, to)| (to, from)).collect();
        self.image(bits, &converse, size)
    }

    /// A flood fill: the seed, and all that is reached by applying `step` until nothing is added.
    pub fn flood(&mut self, seed: &Bits, mut step: impl FnMut(&mut Self, &Bits) -> Bits) -> Bits {
        let reached = self.bits_variable(seed);
        let labels = self.begin_loop();
        let before = self.get_bits(&reached);
        let further = step(self, &before);
        let after = self.union(&before, &further);
        self.set_bits(&reached, &after);
        let is_unchanged = self.are_equal(&before, &after);
        self.jump_if(is_unchanged, labels.exit);
        self.end_loop(labels);
        self.get_bits(&reached)
    }

    pub fn bits_variable(&mut self, initial: &Bits) -> BitsVariable {
        let words = initial.words.iter().map(|&word| self.variable(word)).collect();
        BitsVariable { size: initial.size, words }
    }

    pub fn get_bits(&mut self, variable: &BitsVariable) -> Bits {
        Bits::from_fn(variable.size, |at| match used_bits(variable.size, at) {
            -1 => self.get(variable.words[at]),
            used => self.get(variable.words[at]).within(0, used),
        })
    }

    pub fn set_bits(&mut self, variable: &BitsVariable, bits: &Bits) {
        debug_assert_eq!(variable.size, bits.size, "the masks are over one domain");
        for (&variable, &word) in variable.words.iter().zip(&bits.words) {
            self.set(variable, word);
        }
    }

    /// Adds some places to a variable.
    pub fn add_bits(&mut self, variable: &BitsVariable, more: &Bits) {
        let before = self.get_bits(variable);
        let after = self.union(&before, more);
        self.set_bits(variable, &after);
    }
}
