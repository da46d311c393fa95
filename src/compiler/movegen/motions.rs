//! The image of a position in word code, when a symmetry moves the places of its board.
//!
//! A *place* is a cell, a vertex or a possible member of a set, and a *motion* is a permutation of
//! the places, such as a reflection. A key holds each field in a *slot*, as some *digits* (see
//! `slots`).
//!
//! This works on the digits themselves, without decoding them. The bits of a mask are permuted, and
//! a field that holds a cell or a vertex is looked up in a table.

use super::slots::KeySlot;
use super::sparse_planes::SparsePlanes;
use crate::board::{Edge, Shape};
use crate::compiler::code::Operation::{Add, Multiply};
use crate::compiler::code::{Bits, CodeBuilder, Word};
use crate::compiler::facts::Mapping;
use crate::compiler::stage::{Domain, Skeleton};
use crate::language::value::Value;

/// The most values that a field may have, if its image is to be looked up in a table.
const MOST_TABLED_VALUES: u128 = 1 << 12;

/// The part of a mapping that moves places, on a board of one shape.
pub struct BoardMotion<'m> {
    pub mapping: &'m Mapping,
    pub shape: Shape,
}

/// Permutes the bits of some masks of one size, whose words lie end to end.
fn permuted(words: &[Word], permutation: &[(usize, usize)], code: &mut CodeBuilder) -> Vec<Word> {
    let size = permutation.len();
    let masks = words.chunks(size.div_ceil(64).max(1));
    let image =
        |words: &[Word]| code.image(&Bits { size, words: words.to_vec() }, permutation, size).words;
    masks.flat_map(image).collect()
}

impl BoardMotion<'_> {
    fn image_of_value(&self, value: &Value) -> Value {
        self.mapping.motion.image(value, self.shape)
    }

    fn permutation(&self, domain: &Domain) -> Option<Vec<(usize, usize)>> {
        domain.permutation(|member| self.image_of_value(member))
    }

    /// The digits of the image of a position, and whether the slots have room for it. The result is
    /// `None` if the image cannot be computed in these slots at all.
    pub fn image(
        &self,
        slots: &[KeySlot],
        mut digits: &[Word],
        code: &mut CodeBuilder,
    ) -> Option<(Vec<Word>, Word)> {
        let mut image = Vec::new();
        let mut fits = Word::TRUE;
        for (field, slot) in slots.iter().enumerate() {
            let own = digits.split_off(..slot.digit_count())?;
            image.extend(match slot {
                _ if self.mapping.indexed[field] => self.image_of_indexed_list(slot, own, code)?,
                _ if !self.mapping.follows[field] => own.to_vec(),
                KeySlot::Grid { shape, symbols, scarce } => {
                    let sparse = SparsePlanes::new(*shape, symbols, scarce);
                    let mut planes = own.to_vec();
                    sparse.expand_words(&mut planes, code);
                    let mut moved =
                        permuted(&planes, &self.permutation(&Domain::Cells(*shape))?, code);
                    sparse.contract_words(&mut moved, code);
                    moved
                }
                KeySlot::Set(domain) => permuted(own, &self.permutation(domain)?, code),
                KeySlot::Graph { skeleton, changes_edges, .. } => {
                    self.image_of_graph(skeleton, *changes_edges, own, code)?
                }
                _ => {
                    let (moved, has_room) = self.image_by_table(slot, own, code)?;
                    fits = code.and(fits, has_room);
                    moved
                }
            });
        }
        Some((image, fits))
    }

    /// The digits of the image of a list that has an item for each vertex. It must keep one length.
    fn image_of_indexed_list(
        &self,
        slot: &KeySlot,
        digits: &[Word],
        code: &mut CodeBuilder,
    ) -> Option<Vec<Word>> {
        // For items of some number of bits or digits, each of those with its image.
        let relation = |length: usize, width: usize| -> Option<Vec<(usize, usize)>> {
            let parts = |(from, to)| (0..width).map(move |at| (from * width + at, to * width + at));
            Some(self.mapping.motion.of_indices(length)?.into_iter().flat_map(parts).collect())
        };
        let (length, items) = digits.split_first()?;
        let moved = match slot {
            KeySlot::Packed(list) if list.shortest == list.longest => {
                permuted(items, &relation(list.longest, list.coding().width())?, code)
            }
            KeySlot::List { item, shortest, longest } if shortest == longest => {
                let mut moved = items.to_vec();
                for (from, to) in relation(*longest, item.digit_count())? {
                    moved[to] = items[from];
                }
                moved
            }
            _ => return None,
        };
        Some([&[*length], &moved[..]].concat())
    }

    /// The digits of the image of a graph. The motion must be an automorphism of the skeleton.
    fn image_of_graph(
        &self,
        skeleton: &Skeleton,
        has_edge_mask: bool,
        digits: &[Word],
        code: &mut CodeBuilder,
    ) -> Option<Vec<Word>> {
        let vertices = self.permutation(&skeleton.vertex_domain())?;
        let edge = |(at, &(u, v, symbol)): (usize, &Edge)| {
            let [u, v] = [u, v].map(|end| vertices[end as usize].1 as i64);
            let (u, v) = skeleton.ends(u, v);
            Some((at, skeleton.edges.binary_search(&(u, v, symbol)).ok()?))
        };
        let edges: Vec<_> = skeleton.edges.iter().enumerate().map(edge).collect::<Option<_>>()?;
        let edge_words = if has_edge_mask { edges.len().div_ceil(64) } else { 0 };
        let (of_vertices, of_edges) = digits.split_at(digits.len() - edge_words);
        Some([permuted(of_vertices, &vertices, code), permuted(of_edges, &edges, code)].concat())
    }

    /// The digits of the image of a small field, such as a cell, and whether its slot has room for
    /// that image. Each is looked up in a table of all the values that the slot can hold.
    fn image_by_table(
        &self,
        slot: &KeySlot,
        digits: &[Word],
        code: &mut CodeBuilder,
    ) -> Option<(Vec<Word>, Word)> {
        let radices = slot.radices();
        let size = radices.iter().try_fold(1, |size: u128, &radix| size.checked_mul(radix));
        let size = size.filter(|&size| size <= MOST_TABLED_VALUES)?;
        // The index reads the digits as one number, with the first as the least significant.
        let mut index = Word::ZERO;
        let mut weights = Vec::new();
        let mut weight = 1;
        for (&digit, &radix) in digits.iter().zip(&radices) {
            let scaled = code.compute(Multiply, digit, weight as i64);
            index = code.compute(Add, index, scaled);
            weights.push(weight);
            weight *= radix;
        }
        let image = |at: u128| {
            let digit = |(weight, radix): (&u128, &u128)| (at / weight % radix) as u64;
            let value = slot.read(&mut weights.iter().zip(&radices).map(digit));
            let mut image = Vec::new();
            slot.write(&self.image_of_value(&value), &mut image).map(|()| image)
        };
        let images: Vec<Option<Vec<u64>>> = (0..size).map(image).collect();
        let mut look_up = |entry: &dyn Fn(&Option<Vec<u64>>) -> Option<i64>| {
            code.lookup(index, &images.iter().map(entry).collect::<Vec<_>>())
        };
        let moved = (0..digits.len())
            .map(|at| look_up(&|image| Some(image.as_ref()?[at] as i64)))
            .collect();
        Some((moved, look_up(&|image| Some(image.is_some().into()))))
    }
}
