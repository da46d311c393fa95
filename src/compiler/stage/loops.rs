//! Writes the loops, in word code, for `for` clauses and for running through collections.
//!
//! A loop over a comprehension never builds it: the caller passes a visitor, which writes the code
//! of the loop's body for the member that it is given. A short loop is unrolled, by calling the
//! visitor once for each member. Any other loop calls it once, on a member whose value is known
//! only at run time.
//!
//! A *case* of some `for`, `if` and `let` clauses is one way through all of their loops that passes
//! all of their conditions. The parent module explains *staging*, *masks* and *tables*.

use super::domain::Domain;
use super::staged::{Mask, Staged, StagedList, ValueTable};
use super::stager::{Nesting, Stager};
use super::unsupported::{Staging, Unsupported, member_type};
use crate::compiler::code::Operation::{Add, Less, Subtract};
use crate::compiler::code::{Bits, CodeBuilder, Word, WordBounds};
use crate::language::ir::{Builtin, Clause, Expr, Kind, Op, Pattern};
use crate::language::value::{Type, Value};

/// Stages what is done in each case of some clauses. Their names are bound when it is called.
pub type CaseVisitor<'w, 'a> = dyn FnMut(&mut Stager<'a>) -> Staging<()> + 'w;

/// Stages what is done with each member of a collection.
pub type MemberVisitor<'w, 'a> = dyn FnMut(&mut Stager<'a>, Staged) -> Staging<()> + 'w;

/// The longest loop that is unrolled within an expression such as a sum. It covers the directions
/// on a board, and the lists of most games.
pub const LONGEST_UNROLLED: usize = 16;

/// The most copies of any code that nested unrolling may make.
const MOST_COPIES: usize = 64;

/// Where a loop runs over one of several known collections, the most members that those may have
/// between them.
const MOST_TABLED_MEMBERS: usize = 1 << 16;

/// The words of some list items, kept in memory so that a loop can index them. Each word of an item
/// has an array of its own, given here by its address and the bounds of its entries.
pub struct SpilledRows(pub Vec<(u32, WordBounds)>);

impl SpilledRows {
    /// Stores some rows, of which there must be at least one.
    pub fn new(rows: &[Vec<Word>], code: &mut CodeBuilder) -> Self {
        let spill = |column: usize| {
            let address = code.reserve(rows.len());
            let mut bounds = WordBounds::EMPTY;
            for (at, row) in rows.iter().enumerate() {
                code.store(address, at.into(), row[column]);
                bounds = bounds.union(row[column].bounds());
            }
            (address, bounds)
        };
        Self((0..rows[0].len()).map(spill).collect())
    }

    pub(super) fn load(&self, index: Word, code: &mut CodeBuilder) -> Vec<Word> {
        self.0.iter().map(|&(address, bounds)| code.load(address, index, bounds)).collect()
    }

    /// Overwrites a row. Its words must lie within the bounds of their arrays.
    pub(super) fn store(&self, index: Word, row: &[Word], code: &mut CodeBuilder) {
        for (&(address, _), &word) in self.0.iter().zip(row) {
            code.store(address, index, word);
        }
    }
}

impl<'a> Stager<'a> {
    /// Visits each case of some `for`, `if` and `let` clauses.
    pub fn each_case(
        &mut self,
        clauses: &[Clause],
        visit: &mut CaseVisitor<'_, 'a>,
    ) -> Staging<()> {
        let [first, rest @ ..] = clauses else { return visit(self) };
        let stage = |stager: &mut Self| match first {
            Clause::If(condition) => {
                let condition = stager.word(condition)?;
                stager.when(condition, |stager| stager.each_case(rest, visit)).map(drop)
            }
            Clause::Let(..) => {
                stager.bind_all(std::slice::from_ref(first))?;
                stager.each_case(rest, visit)
            }
            Clause::For(pattern, source) => stager.for_clause(pattern, source, rest, visit),
        };
        self.at(&first.expr().span, |stager| stager.deeper(stage))
    }

    /// Stages `for pattern in source`, with the clauses after it. The filters among those run on
    /// all members at once if they can. If not, they may still end a loop over a range early.
    fn for_clause(
        &mut self,
        pattern: &Pattern,
        source: &Expr,
        rest: &[Clause],
        visit: &mut CaseVisitor<'_, 'a>,
    ) -> Staging<()> {
        let filtered = self.attempt(|stager| stager.filter_in_parallel(pattern, source, rest))?;
        if filtered.is_none()
            && let Pattern::Name(counter) = pattern
            && let Some((Op::Range, ends)) = source.as_applied()
        {
            let ends = self.range_ends(ends)?;
            return self.each_case_of_range(*counter, ends, rest, visit);
        }
        let rest = filtered.as_ref().map_or(rest, |filtered| &filtered.remaining);
        let mut body = |stager: &mut Self, member: Staged| {
            stager.bind(pattern, member)?;
            stager.each_case(rest, visit)
        };
        match &filtered {
            Some(filtered) => self.each_in_mask(&filtered.mask, &mut body),
            None => self.each_member(source, &mut body),
        }
    }

    /// The first and the last int of a range, from its two operands.
    pub(super) fn range_ends(&mut self, ends: &[Expr]) -> Staging<[Word; 2]> {
        Ok([self.word(&ends[0])?, self.word(&ends[1])?])
    }

    /// Visits each member of a collection, without building the collection if that can be avoided.
    pub(super) fn each_member(
        &mut self,
        source: &Expr,
        visit: &mut MemberVisitor<'_, 'a>,
    ) -> Staging<()> {
        self.at(&source.span, |stager| stager.loop_over(source, visit))
    }

    /// Chooses the kind of loop for [`Self::each_member`].
    fn loop_over(&mut self, source: &Expr, visit: &mut MemberVisitor<'_, 'a>) -> Staging<()> {
        let mut visit_int = |stager: &mut Self, int: Word| visit(stager, Staged::int(int));
        match &source.kind {
            Kind::Apply(Op::Range, ends) => {
                let [first, last] = self.range_ends(ends)?;
                return self.each_int(first, last, &mut visit_int);
            }
            Kind::Apply(Op::Builtin(Builtin::Indices), list) => {
                let len = self.length(&list[0])?;
                return self.each_index(len, &mut visit_int);
            }
            // If the collection can be tabulated, it is: looking it up is quicker than any of the
            // loops that follow.
            _ if self.has_one_index(source)
                && self.is_supported(|stager| stager.tabulate_whole(source))? => {}
            Kind::Each(clauses, member) => {
                return self.each_case(clauses, &mut |stager| {
                    let member = stager.value(member)?;
                    visit(stager, member)
                });
            }
            Kind::Apply(Op::Occurrences, operands) => return self.each_occurrence(operands, visit),
            Kind::Apply(Op::Builtin(Builtin::Components), graph) => {
                let graph = self.value(&graph[0])?;
                return self.each_component(&graph, visit);
            }
            Kind::Apply(Op::Builtin(builtin), operands)
                if self.can_enumerate(*builtin, operands)? =>
            {
                return self.enumerate(*builtin, operands, visit);
            }
            Kind::Let(bindings, body) => {
                self.bind_all(bindings)?;
                return self.each_member(body, visit);
            }
            Kind::Apply(Op::Add, lists)
                if matches!(source.ty, Type::List(_)) && self.nesting.copies * 2 <= MOST_COPIES =>
            {
                return self
                    .unroll(lists.len(), |stager, at| stager.each_member(&lists[at], visit));
            }
            _ => {}
        }
        let members = self.value(source)?;
        self.each_member_of(&members, &member_type(&source.ty)?, visit)
    }

    fn may_unroll(&self, count: usize) -> bool {
        count <= 1
            || count <= self.nesting.longest_unrolled && count * self.nesting.copies <= MOST_COPIES
    }

    /// Stages `count` copies of a loop's body, one after another.
    fn unroll(
        &mut self,
        count: usize,
        mut visit: impl FnMut(&mut Self, usize) -> Staging<()>,
    ) -> Staging<()> {
        let copy_all = |stager: &mut Self| {
            (0..count).try_for_each(|at| {
                stager.count_step()?;
                visit(stager, at)
            })
        };
        self.nested(|nesting| nesting.copies = nesting.copies.saturating_mul(count), copy_all)
    }

    /// Stages the body of a loop that runs at most `most` times.
    pub(super) fn loop_body(
        &mut self,
        most: usize,
        body: impl FnOnce(&mut Self) -> Staging<()>,
    ) -> Staging<()> {
        let enter = |nesting: &mut Nesting| {
            nesting.guards += 1;
            nesting.iterations = nesting.iterations.saturating_mul(most);
        };
        self.nested(enter, body)
    }

    /// Visits each int from `first` to `last`, inclusive.
    pub fn each_int(
        &mut self,
        first: Word,
        last: Word,
        visit: &mut dyn FnMut(&mut Self, Word) -> Staging<()>,
    ) -> Staging<()> {
        // The counter goes one past the last int, and must not overflow.
        let last = if last.most == i64::MAX {
            self.code.require_within(last, i64::MIN, i64::MAX - 1)
        } else {
            last
        };
        if first.least > last.most {
            return Ok(());
        }
        let gap = usize::try_from(last.most.abs_diff(first.least)).unwrap_or(usize::MAX);
        let most = gap.saturating_add(1);
        if first.constant().and(last.constant()).is_some() && self.may_unroll(most) {
            let int = |at: usize| Word::of(first.least + at as i64);
            return self.unroll(most, |stager, at| visit(stager, int(at)));
        }
        let counter = self.code.variable(first);
        let labels = self.code.begin_loop();
        let int = self.code.get(counter);
        let is_past = self.code.compute(Less, last, int);
        self.code.jump_if(is_past, labels.exit);
        let next = self.code.compute(Add, int, 1i64);
        self.code.set(counter, next);
        self.loop_body(most, |stager| visit(stager, int.within(first.least, last.most)))?;
        self.code.end_loop(labels);
        Ok(())
    }

    /// Visits each int from 0 up to `len`, exclusive.
    fn each_index(
        &mut self,
        len: Word,
        visit: &mut dyn FnMut(&mut Self, Word) -> Staging<()>,
    ) -> Staging<()> {
        let last = self.code.compute(Subtract, len, 1i64);
        self.each_int(Word::ZERO, last, visit)
    }

    /// The member of a domain that has this place.
    pub(super) fn member_at(&mut self, domain: &Domain, place: Word) -> Staged {
        match domain {
            Domain::Ints { least, .. } => Staged::int(self.code.compute(Add, place, *least)),
            _ => Staged::table(place, domain.members().map(Some)),
        }
    }

    /// Visits each member of a mask, in the order of their bits.
    pub(super) fn each_in_mask(
        &mut self,
        mask: &Mask,
        visit: &mut MemberVisitor<'_, 'a>,
    ) -> Staging<()> {
        let mut visit_place = |stager: &mut Self, place: Word, _: &Bits| {
            let member = stager.member_at(&mask.domain, place);
            visit(stager, member)
        };
        self.nested(
            |nesting| nesting.is_out_of_order |= !mask.is_in_order,
            |stager| stager.each_set_bit(&mask.bits, &mut visit_place),
        )
    }

    /// Visits each place of a mask in increasing order, with the mask of the places after it.
    pub(super) fn each_set_bit(
        &mut self,
        places: &Bits,
        visit: &mut dyn FnMut(&mut Self, Word, &Bits) -> Staging<()>,
    ) -> Staging<()> {
        if places.is_none() {
            return Ok(());
        }
        let waiting = self.code.bits_variable(places);
        let labels = self.code.begin_loop();
        let bits = self.code.get_bits(&waiting);
        let any = self.code.any(&bits);
        self.code.jump_unless(any, labels.exit);
        let (place, rest) = self.code.take_first(&bits);
        self.code.set_bits(&waiting, &rest);
        self.loop_body(bits.size, |stager| visit(stager, place, &rest))?;
        self.code.end_loop(labels);
        Ok(())
    }

    /// Visits each connected part of a mask. `reach` gives the part that contains a seed, which is
    /// a mask of one place.
    pub fn each_connected_part(
        &mut self,
        all: &Bits,
        mut reach: impl FnMut(&mut Self, &Bits) -> Bits,
        visit: impl FnOnce(&mut Self, &Bits) -> Staging<()>,
    ) -> Staging<()> {
        let waiting = self.code.bits_variable(all);
        let labels = self.code.begin_loop();
        let rest = self.code.get_bits(&waiting);
        let any = self.code.any(&rest);
        self.code.jump_unless(any, labels.exit);
        let others = self.code.take_first(&rest).1;
        let seed = self.code.difference(&rest, &others);
        let part = reach(self, &seed);
        let later = self.code.difference(&rest, &part);
        self.code.set_bits(&waiting, &later);
        self.loop_body(rest.size, |stager| visit(stager, &part))?;
        self.code.end_loop(labels);
        Ok(())
    }

    /// Visits each member of a collection that has been staged. `ty` is the type of a member.
    pub fn each_member_of(
        &mut self,
        members: &Staged,
        ty: &Type,
        visit: &mut MemberVisitor<'_, 'a>,
    ) -> Staging<()> {
        match members {
            Staged::Mask(mask) => self.each_in_mask(mask, visit),
            Staged::List(list) => self.each_in_list(list, ty, visit),
            Staged::Packed(list) if self.may_unroll(list.capacity()) => {
                let list = self.unpack(list);
                self.each_in_list(&list, ty, visit)
            }
            Staged::Packed(list) => self.each_index(list.len, &mut |stager, at| {
                let item = list.item(at, &mut stager.code);
                visit(stager, item)
            }),
            Staged::Known(all) if self.may_unroll(all.items().len()) => {
                let member = |at: usize| Staged::Known(all.items()[at].clone());
                self.unroll(all.items().len(), |stager, at| visit(stager, member(at)))
            }
            Staged::Known(_) | Staged::Table(_) => {
                let table = self.as_table(members, ty)?;
                self.each_in_table(&table, visit)
            }
            _ => Err(Unsupported::TYPE.into()),
        }
    }

    /// A long list is spilled to memory and looped over. A short one is unrolled, and so is one
    /// whose items cannot be kept in memory.
    fn each_in_list(
        &mut self,
        list: &StagedList,
        ty: &Type,
        visit: &mut MemberVisitor<'_, 'a>,
    ) -> Staging<()> {
        let capacity = list.items.len();
        if !self.may_unroll(capacity)
            && let Some(rows) = self.attempt(|stager| stager.rows_of(&list.items, ty))?
        {
            let rows = SpilledRows::new(&rows, &mut self.code);
            return self.each_index(list.len, &mut |stager, at| {
                let words = rows.load(at, &mut stager.code);
                let member = stager.value_of_words(&mut words.into_iter(), ty);
                visit(stager, member)
            });
        }
        self.unroll(capacity, |stager, at| {
            let is_there = stager.code.compute(Less, at, list.len);
            stager.when(is_there, |stager| visit(stager, list.items[at].clone())).map(drop)
        })
    }

    /// The words of each of some items of the type `ty`.
    pub(super) fn rows_of(&mut self, items: &[Staged], ty: &Type) -> Staging<Vec<Vec<Word>>> {
        items.iter().map(|item| self.words_of(item, ty)).collect()
    }

    /// Visits the members of one of several known collections. They are laid end to end in one
    /// table, and the loop runs over the stretch that belongs to the chosen one.
    fn each_in_table(
        &mut self,
        table: &ValueTable,
        visit: &mut MemberVisitor<'_, 'a>,
    ) -> Staging<()> {
        let mut all = Vec::new();
        let mut firsts = Vec::new();
        let mut lasts = Vec::new();
        let mut longest = 0;
        for collection in table.values.iter() {
            let members = match collection {
                Some(Value::List(members) | Value::Set(members))
                    if all.len() + members.len() <= MOST_TABLED_MEMBERS =>
                {
                    &members[..]
                }
                Some(_) => return Err(Unsupported::MANY_MEMBERS.into()),
                None => &[],
            };
            firsts.push(Some(all.len() as i64));
            all.extend(members.iter().cloned().map(Some));
            lasts.push(Some(all.len() as i64 - 1));
            longest = longest.max(members.len());
        }
        let first = self.code.lookup(table.index, &firsts);
        let last = self.code.lookup(table.index, &lasts);
        let iterations = self.nesting.iterations.saturating_mul(longest);
        self.each_int(first, last, &mut |stager, at| {
            stager.nested(
                |nesting| nesting.iterations = nesting.iterations.min(iterations),
                |stager| visit(stager, Staged::table(at, all.iter().cloned())),
            )
        })
    }
}
