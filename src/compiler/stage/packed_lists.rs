//! Lists of small items, and texts, packed side by side into a few words.
//!
//! Each item is a code of a few bits (see `item_codes`), in a *lane* of a mask (see `code::lanes`).
//! An edit, a slice or a join is then a few shifts, however long the list is. A key holds the same
//! words, so a position need not be taken apart and put together again.
//!
//! The codings of ints come from the keys. If an edit makes an int that its list has no room for,
//! the run ends as [`OUTGROWN`], and the keys are widened. A coding of symbols grows instead, while
//! the rules are compiled. Whatever is not translated here is done on the unpacked list, by `lists`.

use super::domain::MOST_BITS;
use super::item_codes::ItemCoding;
use super::lists::LONGEST_LIST;
use super::loops::MemberVisitor;
use super::staged::{Staged, StagedList};
use super::stager::Stager;
use super::unsupported::{Staging, Unsupported};
use crate::compiler::code::Operation::{Add, Equal, Less, Multiply, ShiftLeft, Subtract};
use crate::compiler::code::{Bits, CodeBuilder, Word, bit_of_each_lane};
use crate::engine::game::packing::OUTGROWN;
use crate::language::ir::{Builtin, Op};
use crate::language::value::{Type, Value};
use std::rc::Rc;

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
    fn unpacked(&self, most: usize, code: &mut CodeBuilder) -> StagedList {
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
    fn mapped(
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

    fn without(&self, index: Word, code: &mut CodeBuilder) -> Self {
        let size = self.bits.size - self.width();
        let before = self.lanes_before(index, code);
        let moved = code.lowered(&self.bits, self.width().into(), self.bits.size);
        let bits = code.blend(&before, &self.bits, &moved);
        let len = code.compute(Subtract, self.len, 1i64).within(0, i64::MAX);
        self.with(code.resized(&bits, size), len)
    }

    /// The list with the item of this code at an index.
    fn with_code(&self, index: Word, number: Word, code: &mut CodeBuilder) -> Self {
        let width = self.width();
        let start = self.start_of(index, code);
        let lane = code.raised(&Bits::all(width), start, self.bits.size);
        let new = code.raised(&Bits { size: width, words: vec![number] }, start, self.bits.size);
        let others = code.difference(&self.bits, &lane);
        self.with(code.union(&others, &new), self.len)
    }

    fn sliced(&self, first: Word, len: Word, code: &mut CodeBuilder) -> Self {
        let start = self.start_of(first, code);
        let rest =
            self.with(code.lowered(&self.bits, start, len.most as usize * self.width()), len);
        let used = rest.lanes_before(len, code);
        self.with(code.intersection(&rest.bits, &used), len)
    }

    fn reversed(&self, code: &mut CodeBuilder) -> Self {
        let size = self.bits.size;
        let width = self.width();
        let mirror = |place: usize| (place, size - width - place / width * width + place % width);
        let mirrored = code.image(&self.bits, &(0..size).map(mirror).collect::<Vec<_>>(), size);
        let unused = code.compute(Subtract, self.capacity(), self.len);
        let distance = self.start_of(unused, code);
        self.with(code.lowered(&mirrored, distance, size), self.len)
    }

    /// This list followed by another of the same coding.
    fn joined(&self, other: &Self, code: &mut CodeBuilder) -> Self {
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

impl<'a> Stager<'a> {
    /// A packed list with an item in each register. One that is too long for that is a bail-out.
    pub(super) fn unpack(&mut self, list: &PackedList) -> Rc<StagedList> {
        self.code.require_within(list.len, 0, LONGEST_LIST as i64);
        list.unpacked(LONGEST_LIST, &mut self.code).into()
    }

    /// Like [`Self::unpack`], for a list that is garbage unless it `is_used`, because it comes from
    /// one branch of a condition.
    pub(super) fn unpack_if(&mut self, is_used: Word, list: &PackedList) -> Rc<StagedList> {
        let outer = std::mem::replace(&mut self.code.is_speculative, true);
        let bits = self.code.only_if(is_used, &list.bits);
        let len = self.code.select(is_used, list.len, list.len.least.into());
        self.code.is_speculative = outer;
        self.unpack(&list.with(bits, len))
    }

    /// The code of an item. If the coding has no room for it although it `is_needed`, the run ends
    /// as [`OUTGROWN`].
    fn fitted_code(&mut self, item: &Staged, list: &PackedList, is_needed: Word) -> Staging<Word> {
        let (number, fits) = self.code_of(item, &list.member, &list.coding)?;
        let is_fine = self.code.select(is_needed, fits, Word::TRUE);
        self.code.require_else(is_fine, OUTGROWN);
        let is_sure = fits == Word::TRUE || is_needed == Word::TRUE;
        let kept = if is_sure { number } else { self.code.select(fits, number, Word::ZERO) };
        Ok(kept.within(0, (1 << list.width()) - 1))
    }

    /// A list or a text in some coding. The run ends as [`OUTGROWN`] if an item does not fit.
    pub fn pack(&mut self, list: &Staged, ty: &Type, coding: &ItemCoding) -> Staging<PackedList> {
        let items = match list {
            Staged::Packed(list) if list.coding == *coding => return Ok(PackedList::clone(list)),
            Staged::Packed(list) => {
                if let Some((own, all)) = list.coding.listed().zip(coding.listed())
                    && own.iter().all(|item| all.contains(item))
                    && list.width() == coding.width()
                {
                    return Ok(list.mapped(Value::clone, coding.clone(), &mut self.code));
                }
                list.unpacked(usize::MAX, &mut self.code).into()
            }
            _ => self.as_list(list, ty)?,
        };
        let width = coding.width();
        let size = items.items.len() * width;
        let len = items.len.within(0, items.items.len() as i64);
        let mut packed =
            PackedList { member: ty.clone(), coding: coding.clone(), bits: Bits::none(size), len };
        for (at, item) in items.items.iter().enumerate() {
            self.count_step()?;
            let is_used = self.code.compute(Less, at, len);
            let number = self.fitted_code(item, &packed, is_used)?;
            let lane = Bits { size: width, words: vec![number] };
            let lane = self.code.raised(&lane, (at * width).into(), size);
            packed.bits = self.code.union(&packed.bits, &lane);
        }
        let used = packed.lanes_before(len, &mut self.code);
        packed.bits = self.code.intersection(&packed.bits, &used);
        Ok(packed)
    }

    /// One coding for all of some lists or texts. For symbols and other listed values, it has all
    /// that they may hold. For ints it is that of the first packed list, provided that no item is
    /// sure to lie outside it.
    fn common_coding(&mut self, lists: &[Staged], ty: &Type) -> Staging<ItemCoding> {
        let own = lists.iter().find_map(|list| match list {
            Staged::Packed(list) => Some(&list.coding),
            _ => None,
        });
        let is_listed = own.map_or(*ty == Type::Symbol, |coding| coding.listed().is_some());
        let mut values = Vec::new();
        for list in lists {
            if let Staged::Packed(list) = list {
                values.extend(list.coding.listed().into_iter().flatten().cloned());
                continue;
            }
            for item in &self.as_list(list, ty)?.items {
                if is_listed {
                    values.extend(self.as_table(item, ty)?.possible().cloned());
                } else if self.code_of(item, ty, own.ok_or(Unsupported::TYPE)?)?.1 == Word::FALSE {
                    return Err(Unsupported::TYPE.into());
                }
            }
        }
        Ok(if is_listed {
            ItemCoding::listing(values)
        } else {
            own.ok_or(Unsupported::TYPE)?.clone()
        })
    }

    /// Some lists or texts, whose items have the type `ty`, all in one coding.
    pub(super) fn pack_alike(&mut self, lists: &[Staged], ty: &Type) -> Staging<Vec<PackedList>> {
        let coding = self.dry_run(|stager| stager.common_coding(lists, ty))?;
        lists.iter().map(|list| self.pack(list, ty, &coding)).collect()
    }

    /// Like [`Self::pack_alike`], for two lists that may be garbage, because each comes from one
    /// branch of a condition. So it is unsupported unless every item is sure to fit.
    fn pack_surely_alike(&mut self, lists: [&Staged; 2], ty: &Type) -> Staging<[PackedList; 2]> {
        let start = self.code.checkpoint();
        let outer = std::mem::replace(&mut self.code.is_speculative, true);
        let packed = self.pack_alike(&lists.map(Staged::clone), ty);
        self.code.is_speculative = outer;
        let packed = packed?;
        if self.code.may_exit_since(start) {
            return Err(Unsupported::TYPE.into());
        }
        let size = packed[0].bits.size.max(packed[1].bits.size);
        Ok([&packed[0], &packed[1]].map(|list| {
            let mut words = list.bits.words.clone();
            words.resize(size.div_ceil(64), Word::ZERO);
            list.with(Bits { size, words }, list.len)
        }))
    }

    /// `yes` if `truth` is 1, and `no` if it is 0.
    pub(super) fn merge_packed(
        &mut self,
        truth: Word,
        choices: [&Staged; 2],
        ty: &Type,
    ) -> Staging<Staged> {
        let [yes, no] = self.pack_surely_alike(choices, ty)?;
        let bits = self.code.select_bits(truth, &yes.bits, &no.bits);
        Ok(yes.with(bits, self.code.select(truth, yes.len, no.len)).into())
    }

    pub(super) fn are_equal_packed(&mut self, lists: [&Staged; 2], ty: &Type) -> Staging<Word> {
        let [a, b] = self.pack_surely_alike(lists, ty)?;
        let same_items = self.code.are_equal(&a.bits, &b.bits);
        let same_length = self.code.compute(Equal, a.len, b.len);
        Ok(self.code.and(same_items, same_length))
    }

    /// How many items of a list equal one item.
    pub(super) fn count_in_packed(&mut self, list: &PackedList, item: &Staged) -> Staging<Word> {
        let (number, fits) = self.code_of(item, &list.member, &list.coding)?;
        let width = list.width();
        let code = &mut self.code;
        let copies = code.broadcast(number, width, list.bits.size);
        let extra = code.difference(&list.bits, &copies);
        let missing = code.difference(&copies, &list.bits);
        let differences = code.union(&extra, &missing);
        let unequal = code.lanes_less(&Bits::none(list.bits.size), &differences, width);
        let used = list.lanes_before(list.len, code);
        let unequal = code.intersection(&unequal, &used);
        let others = code.count(&unequal);
        let count = code.compute(Subtract, list.len, others);
        Ok(code.select(fits, count, Word::ZERO).within(0, list.len.most))
    }

    /// Applies an operation whose first operand is a list or a text, with items of the type `ty`.
    pub(super) fn apply_to_packed(
        &mut self,
        op: Op,
        values: &[Staged],
        ty: &Type,
    ) -> Staging<Staged> {
        let lists = match (op, values) {
            (Op::Add, _) => values.to_vec(),
            (Op::Builtin(Builtin::Put), [list, _, new]) => {
                vec![list.clone(), Staged::list(vec![new.clone()])]
            }
            _ => values[..1].to_vec(),
        };
        let lists = self.pack_alike(&lists, ty)?;
        let list = &lists[0];
        let result = match (op, &values[1..]) {
            (Op::Index, [index]) => {
                let index = self.checked_index(list.capacity(), list.len, index)?;
                return Ok(list.item(index, &mut self.code));
            }
            (Op::Builtin(Builtin::Put), [index, _]) => {
                let index = self.checked_index(list.capacity(), list.len, index)?;
                list.with_code(index, lists[1].bits.words[0], &mut self.code)
            }
            (Op::Builtin(Builtin::Remove), [index]) => {
                let index = self.checked_index(list.capacity(), list.len, index)?;
                list.without(index, &mut self.code)
            }
            (Op::Slice, [first, last @ ..]) => {
                let (first, len) =
                    self.checked_slice(list.capacity(), list.len, first, last.first())?;
                list.sliced(first, len, &mut self.code)
            }
            (Op::Builtin(Builtin::Reverse), []) => list.reversed(&mut self.code),
            (Op::Builtin(Builtin::Sort), []) => list.sorted(&mut self.code),
            (Op::Add, _) => {
                lists[1..].iter().fold(list.clone(), |head, tail| head.joined(tail, &mut self.code))
            }
            _ => return Err(Unsupported::OPERATION.into()),
        };
        Ok(result.into())
    }

    /// A packed list in scope whose coding is sure to have room for some items, if there is one.
    pub(super) fn model_for(&mut self, items: &[Staged], ty: &Type) -> Staging<Option<PackedList>> {
        let models = self.locals.values().filter_map(|local| match local {
            Staged::Packed(list) if list.member == *ty => Some(PackedList::clone(list)),
            _ => None,
        });
        for model in models.collect::<Vec<_>>() {
            let fit = |item: &Staged| Ok(self.code_of(item, ty, &model.coding)?.1);
            let fits: Vec<Word> = items.iter().map(fit).collect::<Staging<_>>()?;
            if fits.iter().all(|&fits| fits == Word::TRUE) {
                return Ok(Some(model));
            }
        }
        Ok(None)
    }

    /// The list of the items that `fill` pushes, in the coding of `model`. There are at most `most`.
    pub(super) fn collect_packed(
        &mut self,
        model: &PackedList,
        most: usize,
        fill: impl FnOnce(&mut Self, &mut MemberVisitor<'_, 'a>) -> Staging<()>,
    ) -> Staging<Staged> {
        let width = model.width();
        let capacity = most.min(MOST_BITS / width);
        let size = capacity * width;
        let bits = self.code.bits_variable(&Bits::none(size));
        let len = self.code.variable(Word::ZERO);
        fill(self, &mut |stager, item| {
            let number = stager.fitted_code(&item, model, Word::TRUE)?;
            let code = &mut stager.code;
            let at = code.get(len);
            let at = code.require_within(at, 0, capacity as i64 - 1);
            let start = model.start_of(at, code);
            let lane = code.raised(&Bits { size: width, words: vec![number] }, start, size);
            code.add_bits(&bits, &lane);
            let next = code.compute(Add, at, 1i64);
            code.set(len, next);
            Ok(())
        })?;
        let len = self.code.get(len).within(0, capacity as i64);
        Ok(model.with(self.code.get_bits(&bits), len).into())
    }
}
