//! Lists that are gathered from a board, such as the stones that a move turns over, without
//! building them.
//!
//! Such a list depends on a cell and on the position. It is held as a sequence of [`Segment`]s,
//! which are found as [alternatives](super::alternatives) are, for all the members of a bit-parallel
//! loop at once. Its length and the mask of its members then follow from a few operations for each
//! segment. Outside such a loop the same is done with one active member, the cell itself.
//!
//! Only a local holds segments. Reading it for any other purpose builds the list.

use super::alternatives::joined;
use crate::compiler::code::Operation::{Add, Less};
use crate::compiler::code::{Bits, Word};
use crate::compiler::stage::bit_parallel_conditions::entries_where;
use crate::compiler::stage::domain::{Domain, MOST_BITS};
use crate::compiler::stage::lists::LONGEST_LIST;
use crate::compiler::stage::staged::{Staged, ValueTable};
use crate::compiler::stage::stager::Segment;
use crate::compiler::stage::stager::{ParallelLoop, Stager};
use crate::compiler::stage::unsupported::{Staging, Unsupported};
use crate::language::ir::{Builtin, Clause, Expr, Kind, Local, Op, Pattern};
use crate::language::syntax::ast::Comparison;
use crate::language::value::{Type, Value};

/// The largest constant that the length of a list is compared with for all members at once. There
/// is a mask for each length up to it.
const LONGEST_COUNTED: i64 = 4;

impl Segment {
    fn longest(&self) -> usize {
        self.lists.possible().map(|list| list.items().len()).max().unwrap_or(0)
    }
}

// Finding segments.
impl Stager<'_> {
    /// Whether an expression is a list that is worth holding as segments.
    pub fn has_segments(&self, list: &Expr) -> bool {
        matches!(&list.ty, Type::List(member) if member.is_cell()) && self.has_ways(list)
    }

    pub fn bind_segments(&mut self, local: Local, segments: Vec<Segment>) {
        self.locals.remove(&local);
        self.segmented.insert(local, segments.into());
    }

    /// The table that a local holds, or else one of those of its segments.
    pub fn table_of_local(&self, local: Local) -> Option<&ValueTable> {
        match self.locals.get(&local) {
            Some(Staged::Table(table)) => Some(table),
            Some(_) => None,
            None => Some(&self.segmented.get(&local)?.first()?.lists),
        }
    }

    /// The segments of a collection, for the active members of the innermost bit-parallel loop.
    pub fn segments(&mut self, list: &Expr, active: &Bits) -> Staging<Vec<Segment>> {
        if active.is_none() {
            return Ok(Vec::new());
        } else if !matches!(list.ty, Type::List(_) | Type::Set(_)) {
            return Err(Unsupported::NOT_BIT_PARALLEL.into());
        } else if self.has_one_index(list) {
            return self.one_segment(list, active);
        }
        self.deeper(|stager| match &list.kind {
            Kind::Local(local) if let Some(all) = stager.segmented.get(local) => {
                let all = all.clone();
                if all.iter().any(|segment| segment.lists.index != stager.parallel_index()) {
                    return Err(Unsupported::NOT_BIT_PARALLEL.into());
                }
                let narrowed = |Segment { members, lists }: &Segment| Segment {
                    members: stager.code.intersection(members, active),
                    lists: lists.clone(),
                };
                Ok(all.iter().map(narrowed).collect())
            }
            Kind::Apply(Op::Add, lists) if matches!(list.ty, Type::List(_)) => {
                joined(lists, |list| stager.segments(list, active))
            }
            Kind::Each(clauses, member) => stager.segments_of_cases(list, clauses, member, active),
            _ => match stager.each_way(list, active, &mut Self::segments)? {
                Some(segments) => Ok(segments),
                None => stager.with_split_operands(list, active, &mut Self::one_segment),
            },
        })
    }

    /// The segment of a collection that a table can hold, unless it is always empty.
    fn one_segment(&mut self, list: &Expr, active: &Bits) -> Staging<Vec<Segment>> {
        let segment = Segment { members: active.clone(), lists: self.table_for(list, active)? };
        Ok(if segment.longest() == 0 { Vec::new() } else { vec![segment] })
    }

    /// The segments of the comprehension `list`, by its first clause.
    fn segments_of_cases(
        &mut self,
        list: &Expr,
        clauses: &[Clause],
        member: &Expr,
        active: &Bits,
    ) -> Staging<Vec<Segment>> {
        let like_list = |kind: Kind| Expr { kind, ty: list.ty.clone(), span: list.span.clone() };
        let [first, rest @ ..] = clauses else {
            return self.segments(&like_list(Kind::Apply(Op::List, vec![member.clone()])), active);
        };
        let later = like_list(match rest {
            [] => Kind::Apply(Op::List, vec![member.clone()]),
            _ => Kind::Each(rest.to_vec(), member.clone().into()),
        });
        match first {
            Clause::If(condition) => {
                let passed = self.members_where(condition, active)?;
                self.segments(&later, &passed)
            }
            Clause::For(Pattern::Name(local), all)
                if rest.is_empty() && member.is_local(*local) =>
            {
                self.segments(all, active)
            }
            Clause::For(pattern, all) => {
                let segments = self.segments(all, active)?;
                let items = joined(&segments, |segment| Ok(self.items_of(segment)))?;
                joined(items, |(members, item)| {
                    self.bind(pattern, item)?;
                    self.segments(&later, &members)
                })
            }
            Clause::Let(pattern, expr) => {
                self.each_binding(pattern, expr, active, &mut |stager, members| {
                    stager.segments(&later, members)
                })
            }
        }
    }

    /// For each index in the lists of a segment, the members whose list is that long, and its item.
    fn items_of(&mut self, segment: &Segment) -> Vec<(Bits, Staged)> {
        let item = |at: usize| {
            let item = segment.lists.map(|list| list.items().get(at).cloned());
            (self.members_longer_than(segment, at), item)
        };
        (0..segment.longest()).map(item).collect()
    }

    fn members_longer_than(&mut self, segment: &Segment, length: usize) -> Bits {
        let is_longer = |list: &Value| list.items().len() > length;
        if segment.lists.possible().all(is_longer) {
            return segment.members.clone();
        }
        self.code.intersection(&segment.members, &entries_where(&segment.lists, is_longer))
    }

    /// The segments of a list of cells outside any bit-parallel loop, if it depends on one table and
    /// is worth following way by way.
    pub fn own_segments(&mut self, list: &Expr) -> Staging<Option<Vec<Segment>>> {
        let may_try = self.allows_bit_parallel && self.parallel_loops.is_empty();
        if !(may_try && self.has_segments(list)) {
            return Ok(None);
        }
        let table = list.free_locals().iter().find_map(|&(local, _)| self.table_of_local(local));
        let table = table.filter(|table| table.values.len() <= MOST_BITS).cloned();
        let Some(ValueTable { index, values }) = table else { return Ok(None) };
        self.attempt(|stager| {
            let active = stager.code.single(index, values.len());
            stager.parallel_loops.push(ParallelLoop { index, active: active.clone() });
            let segments = stager.segments(list, &active);
            stager.parallel_loops.pop();
            segments
        })
    }
}

// Using segments.
impl Stager<'_> {
    /// The active members for which a comparison holds, if it compares the length of a list with a
    /// small constant, or a list with `[]`.
    pub fn members_by_length(
        &mut self,
        how: Comparison,
        [a, b]: [&Expr; 2],
        active: &Bits,
    ) -> Staging<Option<Bits>> {
        let (list, bound) = match (a.as_applied(), b.as_constant()) {
            (Some((Op::Builtin(Builtin::Len), [list])), Some(&Value::Int(bound))) => (list, bound),
            (_, Some(Value::List(none)))
                if none.is_empty() && matches!(how, Comparison::Equal | Comparison::NotEqual) =>
            {
                (a, 0)
            }
            _ => return Ok(None),
        };
        if !(0..=LONGEST_COUNTED).contains(&bound) {
            return Ok(None);
        }
        // For each length, the members whose list is at least that long so far.
        let bound = bound as usize;
        let mut at_least = vec![Bits::none(active.size); bound + 2];
        at_least[0] = active.clone();
        for segment in self.segments(list, active)? {
            for total in (1..at_least.len()).rev() {
                for added in 1..=total.min(segment.longest()) {
                    let mut more = self.members_longer_than(&segment, added - 1);
                    if added < total {
                        more = self.code.intersection(&more, &at_least[total - added]);
                    }
                    at_least[total] = self.code.union(&at_least[total], &more);
                }
            }
        }
        let longer = at_least[bound + 1].clone();
        let equal = self.code.difference(&at_least[bound], &longer);
        let shorter = self.code.difference(active, &at_least[bound]);
        let mut passed = Bits::none(active.size);
        for (order, members) in [(0, shorter), (1, equal), (2, longer)] {
            if how.holds(Some(order.cmp(&1))) {
                passed = self.code.union(&passed, &members);
            }
        }
        Ok(Some(passed))
    }

    /// Whether a segment is part of the list of the member that its index names.
    fn is_present(&mut self, segment: &Segment) -> Word {
        let member = self.code.single(segment.lists.index, segment.members.size);
        self.code.intersects(&segment.members, &member)
    }

    pub fn length_of_segments(&mut self, segments: &[Segment]) -> Word {
        segments.iter().fold(Word::ZERO, |total, segment| {
            let is_present = self.is_present(segment);
            let length = self.lookup_word(&segment.lists, |list| list.items().len() as i64);
            let length = self.code.select(is_present, length, Word::ZERO);
            self.code.compute(Add, total, length)
        })
    }

    /// The items that a domain has. If `all_must_fit`, then any other item is a bail-out.
    pub fn mask_of_segments(
        &mut self,
        segments: &[Segment],
        domain: &Domain,
        all_must_fit: bool,
    ) -> Bits {
        // One more place stands for all the items that the domain lacks.
        let size = domain.size();
        let places = |list: &Value| {
            list.items().iter().map(|item| domain.place(item).unwrap_or(size)).collect()
        };
        let found = segments.iter().fold(Bits::none(size + 1), |found, segment| {
            let is_present = self.is_present(segment);
            let items = self.lookup_mask(&segment.lists, size + 1, places);
            let items = self.code.only_if(is_present, &items);
            self.code.union(&found, &items)
        });
        if all_must_fit {
            let fits = self.code.is_subset(&found, &Bits::of(size + 1, 0..size));
            self.code.require(fits);
        }
        self.code.shifted(&found, Word::ZERO, size)
    }

    /// Builds the list.
    pub fn list_of_segments(&mut self, segments: &[Segment]) -> Staging<Staged> {
        let ty = Type::cell();
        if segments.iter().any(|segment| segment.longest() > LONGEST_LIST) {
            return Err(Unsupported::LONG_LIST.into());
        }
        self.collect(&ty, false, |stager, push| {
            for segment in segments {
                let is_present = stager.is_present(segment);
                let items = stager.as_list(&Staged::Table(segment.lists.clone()), &ty)?;
                for (at, item) in items.items.iter().enumerate() {
                    let has_it = stager.code.compute(Less, at, items.len);
                    let is_there = stager.code.and(is_present, has_it);
                    stager.when(is_there, |stager| push(stager, item.clone()))?;
                }
            }
            Ok(())
        })
    }
}
