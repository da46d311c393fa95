//! Lists of small items, and texts, packed side by side into a few words.
//!
//! Each item is a code of a few bits (see `item_codes`), in a *lane* of a mask (see `code::lanes`).
//! An edit, a slice or a join is then a few shifts, however long the list is. A key holds the same
//! words, so a position need not be taken apart and put together again.

use super::domain::MOST_BITS;
use super::item_codes::ItemCoding;
use super::staged::{Staged, StagedList};
use crate::compiler::code::Operation::{Add, Multiply, ShiftLeft, Subtract};
use crate::compiler::code::{Bits, CodeBuilder, Word, bit_of_each_lane};
use crate::language::value::{Type, Value};

/// The most bits in a list that is being built. A join has room for both of its operands, although
/// it is seldom longer than one position's list.
const MOST_BITS_OF_A_JOIN: usize = 2 * MOST_BITS;

/// A list, or a text. The lanes from `len` on are zero, so equal lists have equal bits.
#[derive(Clone, Debug)]
pub struct PackedList {
    /// The type of an item.
    pub member: Type,
    pub coding: ItemCoding,
    pub bits: Bits,
    pub len: Word,
}

impl From<PackedList> for Staged {
    fn from(list: PackedList) -> Self {
        Self::Packed(list.into())
    }
}

impl PackedList {
    pub fn width(&self) -> usize {
        self.coding.width()
    }

    /// The most items that it has room for.
    pub fn capacity(&self) -> usize {
        self.bits.size / self.width()
    }

    /// Another list of the same coding.
    pub(super) fn with(&self, bits: Bits, len: Word) -> Self {
        Self { member: self.member.clone(), coding: self.coding.clone(), bits, len }
    }

    /// The lowest bit of the lane with this index.
    pub(super) fn start_of(&self, index: Word, code: &mut CodeBuilder) -> Word {
        let width = self.width();
        if width.is_power_of_two() {
            code.compute(ShiftLeft, index, width.ilog2() as usize)
        } else {
            code.compute(Multiply, index, width)
        }
    }

    /// The mask of all the lanes before this index.
    pub(super) fn lanes_before(&self, index: Word, code: &mut CodeBuilder) -> Bits {
        let end = self.start_of(index, code);
        code.prefix(end, self.bits.size)
    }

    /// The item at an index below the capacity. It means nothing if the list is not that long.
    pub(super) fn item(&self, index: Word, code: &mut CodeBuilder) -> Staged {
        let start = self.start_of(index, code);
        let word = code.lane(&self.bits, start, self.width());
        self.coding.decode(word, code)
    }

    /// The same list with an item in each register. It must not be longer than `most`.
    pub(super) fn unpacked(&self, most: usize, code: &mut CodeBuilder) -> StagedList {
        let count = most.min(self.capacity());
        let items = (0..count).map(|at| self.item(at.into(), code)).collect();
        StagedList { items, len: self.len.within(0, count as i64) }
    }

    /// The flags of the lanes that hold a known item.
    pub(super) fn flags_of(&self, item: &Value, code: &mut CodeBuilder) -> Bits {
        let Some(Ok(number)) = self.coding.listed().map(|all| all.binary_search(item)) else {
            return Bits::none(self.bits.size);
        };
        let flags = code.lanes_holding(&self.bits, number as u64, self.width());
        if number > 0 {
            return flags;
        }
        let used = self.lanes_before(self.len, code);
        code.intersection(&flags, &used)
    }

    /// The list with each item replaced by its image, in a listed coding of the same width that has
    /// all the images.
    pub(super) fn mapped(
        &self,
        image: impl Fn(&Value) -> Value,
        coding: ItemCoding,
        code: &mut CodeBuilder,
    ) -> Self {
        let size = self.bits.size;
        let mut bits = Bits::none(size);
        for item in self.coding.listed().expect("the items are listed") {
            let number = coding.listed().and_then(|all| all.binary_search(&image(item)).ok());
            let number = number.expect("the coding has each image");
            let flags = self.flags_of(item, code);
            for bit in (0..self.width()).filter(|bit| number >> bit & 1 == 1) {
                let set = code.lowered(&flags, (self.width() - 1 - bit).into(), size);
                bits = code.union(&bits, &set);
            }
        }
        Self { coding, ..self.with(bits, self.len) }
    }

    /// The list with each item replaced by its image under a one-to-one function. It is `None`
    /// unless the items are listed.
    pub fn renamed(&self, image: impl Fn(&Value) -> Value, code: &mut CodeBuilder) -> Option<Self> {
        let coding = ItemCoding::listing(self.coding.listed()?.iter().map(&image));
        Some(self.mapped(image, coding, code))
    }

    /// The sum of the ints in its items, each counted from the least that its coding allows.
    pub fn weight(&self, code: &mut CodeBuilder) -> Word {
        self.coding.bits_of_ints().into_iter().fold(Word::ZERO, |total, (place, bit)| {
            let column = bit_of_each_lane(self.bits.size, self.width(), place);
            let ones = code.intersection(&self.bits, &column);
            let count = code.count(&ones);
            let term = code.compute(ShiftLeft, count, bit);
            code.compute(Add, total, term)
        })
    }

    pub(super) fn without(&self, index: Word, code: &mut CodeBuilder) -> Self {
        let size = self.bits.size - self.width();
        let before = self.lanes_before(index, code);
        let moved = code.lowered(&self.bits, self.width().into(), self.bits.size);
        let bits = code.blend(&before, &self.bits, &moved);
        let len = code.compute(Subtract, self.len, 1i64).within(0, i64::MAX);
        self.with(code.resized(&bits, size), len)
    }

    /// The list with the item of this code at an index.
    pub(super) fn with_code(&self, index: Word, number: Word, code: &mut CodeBuilder) -> Self {
        let width = self.width();
        let start = self.start_of(index, code);
        let lane = code.raised(&Bits::all(width), start, self.bits.size);
        let new = code.raised(&Bits { size: width, words: vec![number] }, start, self.bits.size);
        let others = code.difference(&self.bits, &lane);
        self.with(code.union(&others, &new), self.len)
    }

    pub(super) fn sliced(&self, first: Word, len: Word, code: &mut CodeBuilder) -> Self {
        let start = self.start_of(first, code);
        let rest =
            self.with(code.lowered(&self.bits, start, len.most as usize * self.width()), len);
        let used = rest.lanes_before(len, code);
        self.with(code.intersection(&rest.bits, &used), len)
    }

    pub(super) fn reversed(&self, code: &mut CodeBuilder) -> Self {
        let size = self.bits.size;
        let width = self.width();
        let mirror = |place: usize| (place, size - width - place / width * width + place % width);
        let mirrored = code.image(&self.bits, &(0..size).map(mirror).collect::<Vec<_>>(), size);
        let unused = code.compute(Subtract, self.capacity(), self.len);
        let distance = self.start_of(unused, code);
        self.with(code.lowered(&mirrored, distance, size), self.len)
    }

    /// This list followed by another of the same coding.
    pub(super) fn joined(&self, other: &Self, code: &mut CodeBuilder) -> Self {
        let len = code.compute(Add, self.len, other.len);
        let len = code.require_within(len, 0, (MOST_BITS_OF_A_JOIN / self.width()) as i64);
        let size = len.most as usize * self.width();
        let start = self.start_of(self.len, code);
        let head = code.resized(&self.bits, size);
        let tail = code.raised(&other.bits, start, size);
        self.with(code.union(&head, &tail), len)
    }

    /// Insertion sort, which takes one step for each item that is less than the one before it. A
    /// move leaves most of a list in order, so there are few.
    pub fn sorted(&self, code: &mut CodeBuilder) -> Self {
        let size = self.bits.size;
        let width = self.width();
        if self.capacity() < 2 {
            return self.clone();
        }
        let used = self.lanes_before(self.len, code);
        let list = code.bits_variable(&self.bits);
        let labels = code.begin_loop();
        let bits = code.get_bits(&list);
        let predecessors = code.raised(&bits, width.into(), size);
        let descents = code.lanes_less(&bits, &predecessors, width);
        let descents = code.intersection(&descents, &used);
        let is_unsorted = code.any(&descents);
        code.jump_unless(is_unsorted, labels.exit);

        let first_lane = |flags: &Bits, code: &mut CodeBuilder| {
            let flag = code.take_first(flags).0.within(width as i64 - 1, size as i64 - 1);
            code.compute(Subtract, flag, width - 1)
        };
        let from = first_lane(&descents, code);
        let item = code.lane(&bits, from, width);
        let copies = code.broadcast(item, width, size);
        let greater = code.lanes_less(&copies, &bits, width);
        let to = first_lane(&greater, code);
        let [before, through_new, through_old] = [(to, 0), (to, width), (from, width)].map(|end| {
            let end = code.compute(Add, end.0, end.1);
            code.prefix(end, size)
        });
        let mut next = code.blend(&through_old, &predecessors, &bits);
        next = code.blend(&through_new, &copies, &next);
        next = code.blend(&before, &bits, &next);
        code.set_bits(&list, &next);
        code.end_loop(labels);
        self.with(code.get_bits(&list), self.len)
    }
}
