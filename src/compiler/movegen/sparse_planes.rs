//! Keeps a few pieces on a large board as a list of their places, which makes a key narrower.
//!
//! A grid's slot has a *plane* for each symbol, with one bit for each cell (see `slots`). But if the
//! slot has room for only a few of some symbol, then the digits of that plane are *contracted* to
//! one. It has a bit field for each piece, which holds its place plus one, or 0 for a piece that is
//! missing. The places increase from the lowest field, so equal positions still have equal keys.
//!
//! Each conversion is here twice, for plain numbers and as word code. The two must agree.

use super::slots::bits_for;
use crate::board::{EMPTY, Grid, Shape};
use crate::compiler::code::Operation::{Add, ShiftLeft, ShiftRight, Subtract};
use crate::compiler::code::{Bits, CodeBuilder, Word};

/// Planes that take no more bits than this together fit a key of one word as they are.
const BITS_THAT_FIT: usize = 55;

/// A list must be this many times shorter than its plane, to repay the conversions.
const LEAST_SAVING: usize = 3;

/// The most bits in a list, which is one digit.
const LONGEST_LIST: usize = 63;

fn bits_of_a_place(size: usize) -> usize {
    bits_for(size as u128 + 1)
}

/// How many cells of a grid hold a symbol.
pub fn pieces(grid: &Grid, symbol: char) -> usize {
    let shape = grid.shape();
    (0..shape.area()).filter(|&at| grid.get(shape.cell(at)) == symbol).count()
}

/// The symbols of a grid that are worth listing, each with its number of pieces.
pub fn scarce_symbols(grid: &Grid) -> Vec<(char, usize)> {
    let shape = grid.shape();
    let size = shape.area() as usize;
    let mut symbols: Vec<char> = (0..shape.area()).map(|at| grid.get(shape.cell(at))).collect();
    symbols.retain(|&symbol| symbol != EMPTY);
    symbols.sort_unstable();
    let runs = || symbols.chunk_by(PartialEq::eq).map(|run| (run[0], run.len()));
    if runs().count() * size <= BITS_THAT_FIT {
        return Vec::new();
    }
    let most_bits = (size / LEAST_SAVING).min(LONGEST_LIST);
    runs().filter(|(_, count)| count * bits_of_a_place(size) <= most_bits).collect()
}

/// One plane that is kept as a list.
#[derive(Clone, Copy)]
struct SparsePlane {
    /// The index of its first digit among those of the planes.
    first: usize,
    size: usize,
    most_pieces: usize,
}

impl SparsePlane {
    /// The lowest bit of each field of the list.
    fn fields(self) -> impl Iterator<Item = usize> {
        (0..self.most_pieces).map(move |piece| piece * bits_of_a_place(self.size))
    }

    fn field_mask(self) -> u64 {
        (1 << bits_of_a_place(self.size)) - 1
    }
}

/// The planes of a grid that are kept as lists, in the order of their digits.
pub struct SparsePlanes(Vec<SparsePlane>);

impl SparsePlanes {
    /// Those of a slot with a plane for each of `symbols`, which has room for only so many of each
    /// `scarce` one.
    pub fn new(shape: Shape, symbols: &[char], scarce: &[(char, usize)]) -> Self {
        let size = shape.area() as usize;
        let plane = |(at, symbol): (usize, &char)| {
            let &(_, most_pieces) = scarce.iter().find(|bound| bound.0 == *symbol)?;
            Some(SparsePlane { first: at * size.div_ceil(64), size, most_pieces })
        };
        Self(symbols.iter().enumerate().filter_map(plane).collect())
    }

    /// Replaces the digits of each plane by one.
    fn contract<T>(&self, digits: &mut Vec<T>, mut list: impl FnMut(SparsePlane, &[T]) -> T) {
        for &plane in self.0.iter().rev() {
            let own = plane.first..plane.first + plane.size.div_ceil(64);
            let list = list(plane, &digits[own.clone()]);
            digits.splice(own, [list]);
        }
    }

    /// The inverse of [`Self::contract`].
    fn expand<T: Copy>(
        &self,
        digits: &mut Vec<T>,
        mut words: impl FnMut(SparsePlane, T) -> Vec<T>,
    ) {
        for &plane in &self.0 {
            let words = words(plane, digits[plane.first]);
            digits.splice(plane.first..=plane.first, words);
        }
    }

    /// Turns the radices of the planes' digits into those of the slot's.
    pub fn contract_radices(&self, radices: &mut Vec<u128>) {
        self.contract(radices, |plane, _| 1 << (plane.most_pieces * bits_of_a_place(plane.size)));
    }

    pub fn contract_digits(&self, digits: &mut Vec<u64>) {
        self.contract(digits, |plane, words| {
            let places = (0..plane.size).filter(|place| words[place / 64] >> (place % 64) & 1 == 1);
            places.zip(plane.fields()).map(|(place, field)| (place as u64 + 1) << field).sum()
        });
    }

    pub fn expand_digits(&self, digits: &mut Vec<u64>) {
        self.expand(digits, |plane, list| {
            let mut words = vec![0; plane.size.div_ceil(64)];
            let place = |field: usize| (list >> field & plane.field_mask()).checked_sub(1);
            for place in plane.fields().filter_map(place) {
                words[place as usize / 64] |= 1 << (place % 64);
            }
            words
        });
    }

    /// The planes must have no more pieces than their slots have room for.
    pub fn contract_words(&self, digits: &mut Vec<Word>, code: &mut CodeBuilder) {
        self.contract(digits, |plane, words| {
            let mut waiting = Bits { size: plane.size, words: words.to_vec() };
            plane.fields().fold(Word::ZERO, |list, field| {
                let has_piece = code.any(&waiting);
                let (place, rest) = code.take_first(&waiting);
                waiting = rest;
                let place = code.select(has_piece, place, Word::of(-1));
                let entry = code.compute(Add, place, 1i64);
                let entry = code.compute(ShiftLeft, entry, field);
                code.or(list, entry)
            })
        });
    }

    pub fn expand_words(&self, digits: &mut Vec<Word>, code: &mut CodeBuilder) {
        self.expand(digits, |plane, list| {
            let add_piece = |pieces: Bits, field: usize| {
                let lowered = code.compute(ShiftRight, list, field);
                let entry = code.and(lowered, plane.field_mask() as i64);
                let place = code.compute(Subtract, entry, 1i64);
                let piece = code.single(place, plane.size);
                code.union(&pieces, &piece)
            };
            plane.fields().fold(Bits::none(plane.size), add_piece).words
        });
    }
}
