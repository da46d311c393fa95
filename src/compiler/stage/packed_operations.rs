//! The language's operations on [packed lists](super::packed_lists), and the conversions between
//! those and other lists.
//!
//! The codings of ints come from the keys. If an edit makes an int that its list has no room for,
//! the run ends as [`OUTGROWN`], and the keys are widened. A coding of symbols grows instead, while
//! the rules are compiled. Whatever is not translated here is done on the unpacked list, by `lists`.

use super::domain::MOST_BITS;
use super::item_codes::{ItemCoding, with_starts};
use super::lists::LONGEST_LIST;
use super::loops::MemberVisitor;
use super::packed_lists::PackedList;
use super::staged::{Staged, StagedList};
use super::stager::Stager;
use super::unsupported::{Staging, Unsupported};
use crate::compiler::code::Operation::{Add, Equal, Less, Min, ShiftLeft, Subtract};
use crate::compiler::code::{Bits, Word};
use crate::engine::game::packing::OUTGROWN;
use crate::language::ir::{Builtin, Op};
use crate::language::value::{Type, Value};
use std::rc::Rc;

impl<'a> Stager<'a> {
    /// The code of an item of the type `ty`, and whether the coding has room for the item. If it
    /// has not, the code means nothing.
    fn code_of(&mut self, item: &Staged, ty: &Type, coding: &ItemCoding) -> Staging<(Word, Word)> {
        Ok(match (coding, ty) {
            (ItemCoding::Tuple(parts), Type::Tuple(types)) => {
                let mut whole = Word::ZERO;
                let mut all_fit = Word::TRUE;
                for (at, (coding, start)) in with_starts(parts).enumerate() {
                    let part = self.part(item, at)?;
                    let (own, fits) = self.code_of(&part, &types[at], coding)?;
                    let own = self.code.compute(ShiftLeft, own, start);
                    whole = self.code.or(whole, own);
                    all_fit = self.code.and(all_fit, fits);
                }
                (whole, all_fit)
            }
            (ItemCoding::Tuple(_), _) => unreachable!("only a tuple has the coding of a tuple"),
            (&ItemCoding::Ints { least, most }, _) => {
                let int = self.as_word(item)?;
                (self.code.compute(Subtract, int, least), self.code.lies_within(int, least, most))
            }
            (ItemCoding::Listed(values), _) => {
                let table = self.as_table(item, ty)?;
                let place = |value: &Value| values.binary_search(value);
                let index = self.lookup_word(&table, |value| place(value).unwrap_or(0) as i64);
                (index, self.lookup_word(&table, |value| place(value).is_ok().into()))
            }
        })
    }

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
        // The items past the length may be garbage. That can spill only into later lanes, and all
        // of those are cleared.
        let outer = std::mem::replace(&mut self.code.is_speculative, true);
        let filled = items.items.iter().enumerate().try_for_each(|(at, item)| {
            self.count_step()?;
            let is_used = self.code.compute(Less, at, len);
            let number = self.fitted_code(item, &packed, is_used)?;
            let lane = Bits { size: width, words: vec![number] };
            let lane = self.code.raised(&lane, (at * width).into(), size);
            packed.bits = self.code.union(&packed.bits, &lane);
            Ok(())
        });
        let used = packed.lanes_before(len, &mut self.code);
        packed.bits = self.code.intersection(&packed.bits, &used);
        self.code.is_speculative = outer;
        filled.map(|()| packed)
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

    /// Whether one list comes before another lexicographically.
    pub(super) fn precedes_packed(&mut self, lists: [&Staged; 2], ty: &Type) -> Staging<Word> {
        let [a, b] = self.pack_surely_alike(lists, ty)?;
        let code = &mut self.code;
        let shared = code.compute(Min, a.len, b.len);
        let shared = a.lanes_before(shared, code);
        let [less, greater] = [(&a, &b), (&b, &a)].map(|(a, b)| {
            let flags = code.lanes_less(&a.bits, &b.bits, a.width());
            code.intersection(&flags, &shared)
        });
        let unequal = code.union(&less, &greater);
        let differs = code.any(&unequal);
        let later = code.take_first(&unequal).1;
        let first_is_less = code.difference(&less, &later);
        let first_is_less = code.any(&first_is_less);
        let is_shorter = code.compute(Less, a.len, b.len);
        Ok(code.select(differs, first_is_less, is_shorter))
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
