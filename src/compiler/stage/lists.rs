//! The operations on lists, in word code. A list has room for a fixed number of items, and a word
//! that holds its length. Each item is a *staged* value, made of words (see `staged`).
//!
//! The items stay in registers, so indexing by an unknown int is a chain of `select`s, and an edit
//! rewrites every item. For the short lists of games that is quicker than memory. A list goes
//! through memory only when a loop builds it. Lists of small items are quicker still when they are
//! packed (see `packed_lists`).

use super::domain::MOST_BITS;
use super::loops::{MemberVisitor, SpilledRows};
use super::staged::{Staged, StagedList};
use super::stager::{Nesting, Stager};
use super::unsupported::{Staging, Unsupported, member_type};
use crate::compiler::code::Operation::{Add, Equal, Less, Min, Subtract};
use crate::compiler::code::{Word, WordBounds};
use crate::language::ir::{Builtin, Expr, Kind, Op};
use crate::language::value::{Type, Value};
use std::rc::Rc;

/// The most items in a staged list. A list that grows longer is a bail-out.
pub const LONGEST_LIST: usize = 64;

/// An int as an expression and a constant that is added to it.
fn without_offset(int: &Expr) -> (&Expr, i128) {
    match int.as_applied() {
        Some((op @ (Op::Add | Op::Subtract), [rest, offset]))
            if let Some(offset) = offset.as_constant() =>
        {
            let (base, inner) = without_offset(rest);
            let offset = i128::from(offset.int());
            (base, if op == Op::Add { inner + offset } else { inner - offset })
        }
        _ => (int, 0),
    }
}

impl<'a> Stager<'a> {
    /// Builds the list that a comprehension, a range or a built-in enumeration stands for.
    pub(super) fn list_of(&mut self, source: &Expr) -> Staging<Staged> {
        if matches!(source.kind, Kind::Each(..))
            && !self.has_one_index(source)
            && let Some(mask) = self.attempt(|stager| stager.mask(source))?
        {
            return Ok(Staged::Mask(mask));
        }
        // A range that is known, or depends only on the index of one table, is left to tabulation,
        // which has no limit on its length.
        if self.has_one_index(source) && matches!(source.kind, Kind::Apply(Op::Range, _)) {
            return Err(Unsupported::LONG_LIST.into());
        }
        let ty = member_type(&source.ty)?;
        self.collect(&ty, true, |stager, push| stager.each_member(source, push))
    }

    /// The list of the items that `fill` pushes.
    ///
    /// `fill` is staged once to see what it does. If every push is unconditional, then the items
    /// are the list. If not, that code is rolled back, and `fill` is staged again to append to
    /// memory, or, if it `may_pack`, to a packed list like one that is in scope.
    pub(super) fn collect(
        &mut self,
        ty: &Type,
        may_pack: bool,
        mut fill: impl FnMut(&mut Self, &mut MemberVisitor<'_, 'a>) -> Staging<()>,
    ) -> Staging<Staged> {
        // Only the loops and guards within `fill` bear on the list, so they are counted afresh.
        let afresh = |nesting: &mut Nesting| {
            nesting.longest_unrolled = LONGEST_LIST;
            nesting.copies = nesting.copies.min(2);
            nesting.iterations = 1;
            nesting.guards = 0;
            nesting.is_out_of_order = false;
        };
        let mut run = |stager: &mut Self, push: &mut MemberVisitor<'_, 'a>| {
            stager.nested(afresh, |stager| fill(stager, push))
        };

        let start = self.code.checkpoint();
        let mut items = Vec::new();
        let mut capacity = 0usize;
        let mut is_unconditional = true;
        let mut is_in_order = true;
        run(self, &mut |stager, item| {
            is_unconditional &= stager.nesting.guards == 0;
            is_in_order &= !stager.nesting.is_out_of_order;
            capacity = capacity.saturating_add(stager.nesting.iterations);
            items.push(item);
            Ok(())
        })?;
        if is_unconditional {
            return Ok(Staged::list(items));
        }
        let mut column_bounds = Vec::new();
        for row in self.rows_of(&items, ty)? {
            column_bounds.resize(row.len(), WordBounds::EMPTY);
            for (bounds, word) in column_bounds.iter_mut().zip(row) {
                *bounds = bounds.union(word.bounds());
            }
        }
        if !is_in_order {
            return Err(Unsupported::UNORDERED.into());
        }
        let model = if may_pack { self.model_for(&items, ty)? } else { None };
        self.code.roll_back(start);
        if let Some(model) = model {
            return self.collect_packed(&model, capacity, run);
        }

        let capacity = capacity.min(LONGEST_LIST);
        let reserve = |bounds: WordBounds| (self.code.reserve(capacity), bounds);
        let rows = SpilledRows(column_bounds.into_iter().map(reserve).collect());
        let len = self.code.variable(Word::ZERO);
        run(self, &mut |stager, item| {
            let at = stager.code.get(len);
            let at = stager.code.require_within(at, 0, capacity as i64 - 1);
            for (word, &(address, bounds)) in stager.words_of(&item, ty)?.into_iter().zip(&rows.0) {
                let word = stager.code.require_within(word, bounds.least, bounds.most);
                stager.code.store(address, at, word);
            }
            let next = stager.code.compute(Add, at, 1i64);
            stager.code.set(len, next);
            Ok(())
        })?;
        let item = |at: usize| {
            let words = rows.load(at.into(), &mut self.code);
            self.value_of_words(&mut words.into_iter(), ty)
        };
        let items = (0..capacity).map(item).collect();
        Ok(Staged::list_of_length(items, self.code.get(len).within(0, capacity as i64)))
    }

    /// A staged collection or text as a list, whose members have the type `ty`.
    pub fn as_list(&mut self, members: &Staged, ty: &Type) -> Staging<Rc<StagedList>> {
        match members {
            Staged::List(list) => Ok(list.clone()),
            Staged::Packed(list) => Ok(self.unpack(list)),
            Staged::Mask(mask) => {
                // The mask may come from the branch of an `if` that was not taken. It is then
                // garbage, and the loop over it must not be held to its bounds.
                let outer = std::mem::replace(&mut self.code.is_speculative, true);
                let list = self.collect(ty, false, |stager, push| stager.each_in_mask(mask, push));
                self.code.is_speculative = outer;
                self.as_list(&list?, ty)
            }
            Staged::Known(_) | Staged::Table(_) => {
                let mut table = self.as_table(members, ty)?;
                let as_symbols = |all: &Value| match all {
                    Value::Text(text) => Value::list(text.chars()),
                    _ => all.clone(),
                };
                table.values =
                    table.values.iter().map(|all| all.as_ref().map(as_symbols)).collect();
                for collection in table.possible() {
                    let (Value::List(all) | Value::Set(all)) = collection else {
                        return Err(Unsupported::TYPE.into());
                    };
                    if all.len() > LONGEST_LIST {
                        return Err(Unsupported::LONG_LIST.into());
                    }
                }
                let len = self.lookup_word(&table, |all| all.items().len() as i64);
                let item = |at: usize| table.map(|all| all.items().get(at).cloned());
                Ok(StagedList { items: (0..len.most as usize).map(item).collect(), len }.into())
            }
            _ => Err(Unsupported::TYPE.into()),
        }
    }

    /// An index into a list of this capacity and length. The code bails out if the list has no such
    /// item.
    pub(super) fn checked_index(
        &mut self,
        capacity: usize,
        len: Word,
        index: &Staged,
    ) -> Staging<Word> {
        let index = self.as_word(index)?;
        let index = self.code.require_within(index, 0, capacity as i64 - 1);
        let is_there = self.code.compute(Less, index, len);
        self.code.require(is_there);
        if index.most < capacity as i64 { Ok(index) } else { Err(Unsupported::ALWAYS_FAILS.into()) }
    }

    /// The item at an index. The result means nothing if the list has no such item.
    pub fn item(&mut self, list: &StagedList, index: Word, ty: &Type) -> Staging<Staged> {
        let mut possible =
            (0..list.items.len()).filter(|&at| (index.least..=index.most).contains(&(at as i64)));
        let first =
            list.items.get(possible.next().unwrap_or(0)).ok_or(Unsupported::ALWAYS_FAILS)?.clone();
        possible.try_fold(first, |other, at| {
            let is_it = self.code.compute(Equal, index, at);
            self.merge(is_it, &list.items[at], &other, ty)
        })
    }

    /// Stages `repeat(item, count)`.
    pub(super) fn repeated(&mut self, item: &Staged, count: &Staged) -> Staging<Staged> {
        let count = self.as_word(count)?;
        let len = self.code.require_within(count, 0, LONGEST_LIST as i64);
        let capacity = len.most.min(LONGEST_LIST as i64) as usize;
        Ok(Staged::list_of_length(vec![item.clone(); capacity], len))
    }

    /// Indexes a list that is known, or is one of a few known lists.
    pub(super) fn index_known_list(
        &mut self,
        list: &Staged,
        index: &Staged,
        operands: &[Expr],
    ) -> Staging<Staged> {
        // An index with few values is left to tabulation, which is the next thing to be tried.
        if !matches!(index, Staged::Word(word) if word.value_count(MOST_BITS).is_none()) {
            return Err(Unsupported::OPERATION.into());
        }
        let Staged::Known(all) = list else {
            return self.apply_to_list(Op::Index, &[list.clone(), index.clone()], operands);
        };
        let index = self.as_word(index)?;
        let index = self.code.require_within(index, 0, all.items().len() as i64 - 1);
        Ok(Staged::table(index, all.items().iter().cloned().map(Some)))
    }

    /// Applies an operation whose first operand is a list.
    pub(super) fn apply_to_list(
        &mut self,
        op: Op,
        values: &[Staged],
        operands: &[Expr],
    ) -> Staging<Staged> {
        let ty = &member_type(&operands[0].ty)?;
        if (values[0].is_packed() || op == Op::Add && values.iter().any(Staged::is_packed))
            && let Some(result) = self.attempt(|stager| stager.apply_to_packed(op, values, ty))?
        {
            return Ok(result);
        }
        let list = self.as_list(&values[0], ty)?;
        let capacity = list.items.len();
        let (items, len): (Staging<Vec<Staged>>, Word) = match (op, &values[1..]) {
            (Op::Index, [index]) => {
                let index = self.checked_index(capacity, list.len, index)?;
                return self.item(&list, index, ty);
            }
            (Op::OfLength(length), []) => {
                let fits = self.code.compute(Equal, list.len, length);
                self.code.require(fits);
                let items = list.items.get(..length).ok_or(Unsupported::ALWAYS_FAILS)?;
                (Ok(items.to_vec()), length.into())
            }
            (Op::Builtin(Builtin::Put), [index, new]) => {
                let index = self.checked_index(capacity, list.len, index)?;
                let item = |at: usize| {
                    let is_it = self.code.compute(Equal, index, at);
                    self.merge(is_it, new, &list.items[at], ty)
                };
                ((0..capacity).map(item).collect(), list.len)
            }
            (Op::Builtin(Builtin::Remove), [index]) => {
                let index = self.checked_index(capacity, list.len, index)?;
                let item = |at: usize| {
                    let stays = self.code.compute(Less, at, index);
                    self.merge(stays, &list.items[at], &list.items[at + 1], ty)
                };
                let items = (0..capacity - 1).map(item).collect();
                (items, self.code.compute(Subtract, list.len, 1i64).within(0, i64::MAX))
            }
            (Op::Builtin(Builtin::Reverse), []) => {
                let item = |at: usize| {
                    let index = self.code.compute(Subtract, list.len, at + 1);
                    self.item(&list, index, ty)
                };
                ((0..capacity).map(item).collect(), list.len)
            }
            (Op::Builtin(Builtin::Zip), [other]) => {
                let other = self.as_list(other, &member_type(&operands[1].ty)?)?;
                let pairs = list.items.iter().zip(&other.items);
                let tuples = pairs.map(|(a, b)| Staged::Tuple([a.clone(), b.clone()].into()));
                (Ok(tuples.collect()), self.code.compute(Min, list.len, other.len))
            }
            (Op::Builtin(Builtin::Sort), []) => (self.sorted(&list, ty), list.len),
            (Op::Add, [other]) => {
                let lists = [Staged::List(list), Staged::List(self.as_list(other, ty)?)];
                return self.collect(ty, true, |stager, push| {
                    lists.iter().try_for_each(|list| stager.each_member_of(list, ty, push))
                });
            }
            (Op::Slice, [first, last @ ..]) => {
                let (first, len) = self.checked_slice(capacity, list.len, first, last.first())?;
                let item = |at: usize| {
                    let index = self.code.compute(Add, first, at);
                    self.item(&list, index, ty)
                };
                ((0..len.most as usize).map(item).collect(), len)
            }
            _ => return Err(Unsupported::OPERATION.into()),
        };
        Ok(Staged::list_of_length(items?, len))
    }

    /// Gives a slice its known length, if its `ends` are written as in `xs[i..i + 2]`. Bounds alone
    /// cannot show that the two move together.
    pub(super) fn with_written_length(&mut self, slice: Staged, ends: &[Expr]) -> Staged {
        let [first, last] = ends else { return slice };
        let [(first, before), (last, after)] = [first, last].map(without_offset);
        let Some(len) = usize::try_from(after - before + 1).ok().filter(|_| first.is_like(last))
        else {
            return slice;
        };
        match &slice {
            Staged::List(list) if len <= list.items.len() => Staged::list(list.items[..len].into()),
            Staged::Packed(list) if len <= list.capacity() => {
                list.with(self.code.resized(&list.bits, len * list.width()), len.into()).into()
            }
            _ => slice,
        }
    }

    /// The first index and the length of a slice, in a list of this capacity and length. It runs to
    /// the end if there is no `last`. An empty slice may lie anywhere. The code bails out at any
    /// other that does not lie within the list.
    pub(super) fn checked_slice(
        &mut self,
        capacity: usize,
        len: Word,
        first: &Staged,
        last: Option<&Staged>,
    ) -> Staging<(Word, Word)> {
        let capacity = capacity as i64;
        let first = self.as_word(first)?;
        let end = self.code.compute(Subtract, len, 1i64);
        let last = last.map_or(Ok(end), |last| self.as_word(last))?;
        let is_empty = self.code.compute(Less, last, first);
        let is_inside = self.is_inside([first, last], [Word::ZERO, end]);
        let is_valid = self.code.or(is_empty, is_inside);
        self.code.require(is_valid);
        let first = self.code.clamp(first, 0, capacity);
        let last = self.code.clamp(last, -1, capacity - 1);
        let gap = self.code.compute(Subtract, last, first);
        let count = self.code.compute(Add, gap, 1i64);
        Ok((first, self.code.select(is_empty, Word::ZERO, count).within(0, capacity)))
    }
}
