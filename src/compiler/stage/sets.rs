//! Sets as bit masks.
//!
//! In compiled rules a set is a [`Mask`], with one bit for each value that it might hold. Those
//! values are its [`Domain`], which is chosen at compile time. Union and membership are then a few
//! operations on words. A list that cannot repeat a member, such as the empty cells of a grid, is
//! also a mask.
//!
//! A *staged* value is one that may be only partly known at compile time, and a *table* is one of a
//! few known values (see `staged`).

use super::domain::{Domain, MOST_BITS};
use super::loops::LONGEST_UNROLLED;
use super::staged::{Mask, Staged, ValueTable};
use super::stager::Stager;
use super::unsupported::{Staging, Unsupported, member_type};
use crate::board::Shape;
use crate::compiler::code::Operation::{Add, Less, Multiply, ShiftLeft, Subtract};
use crate::compiler::code::{Bits, Word};
use crate::language::ir::{Builtin, Clause, Expr, Kind, Op, Pattern};
use crate::language::value::{Type, Value};

/// Where a set is built from ints whose bounds are too wide for a mask, its domain is the natural
/// numbers up to this one. For cells, the domain is a square with the same number of members. The
/// compiled code bails out if it meets a member outside the domain.
const LARGEST_LIKELY_MEMBER: i64 = 255;

/// A mask is indexed by dropping its first members, if the index is a constant up to this.
const LAST_TAKEN: i64 = 16;

/// A domain that has the members of every collection in a table.
pub fn domain_of_members(collections: &ValueTable) -> Staging<Domain> {
    let members = collections.possible().flat_map(|all| all.items().iter().cloned());
    Ok(Domain::of(members).ok_or(Unsupported::MANY_MEMBERS)?)
}

/// Whether a value is a collection that a mask can hold: a short one, without repeats. Games are
/// left out, as only the engine can tell whether two of them are equal.
fn fits_a_mask(collection: &Value) -> bool {
    let (Value::List(members) | Value::Set(members)) = collection else { return false };
    members.len() <= MOST_BITS
        && !matches!(members.first(), Some(Value::Game(_)))
        && Value::set(members.to_vec()).items().len() == members.len()
}

impl Stager<'_> {
    /// The mask of one member of the type `ty`. It is empty if the domain lacks that member.
    pub(super) fn singleton(
        &mut self,
        member: &Staged,
        ty: &Type,
        domain: &Domain,
    ) -> Staging<Bits> {
        match (member, domain) {
            (Staged::Word(int), Domain::Ints { least, size }) => {
                let place = self.code.compute(Subtract, *int, *least);
                Ok(self.code.single(place, *size))
            }
            (Staged::Tuple(_), Domain::Cells(shape)) => {
                let cell = self.words_of(member, ty)?;
                Ok(self.single_cell([cell[0], cell[1]], *shape))
            }
            _ => {
                let table = self.as_table(member, ty)?;
                let places = |member: &Value| domain.place(member).into_iter().collect();
                Ok(self.lookup_mask(&table, domain.size(), places))
            }
        }
    }

    /// The mask of the cell at a row and a column. It is empty if the cell is off the board.
    fn single_cell(&mut self, mut cell: [Word; 2], shape: Shape) -> Bits {
        let sides = [shape.rows, shape.cols].map(i64::from);
        let size = shape.area() as usize;
        // `wrap` counts the axes that wrap: the columns on a cylinder, and both on a torus.
        for axis in 2 - shape.wrap as usize..2 {
            cell[axis] = self.divide(cell[axis], Word::of(sides[axis]))[1];
        }
        let code = &mut self.code;
        let in_rows = code.lies_within(cell[0], 0, sides[0] - 1);
        let in_cols = code.lies_within(cell[1], 0, sides[1] - 1);
        let inside = code.and(in_rows, in_cols);
        let row_start = code.compute(Multiply, cell[0], sides[1]);
        let place = code.compute(Add, row_start, cell[1]);
        if (1..=64).contains(&size) {
            return Bits { size, words: vec![code.compute(ShiftLeft, inside, place)] };
        }
        let single = code.single(place, size);
        code.only_if(inside, &single)
    }

    /// As [`Self::singleton`], but if `must_fit`, the code bails out where the domain lacks the
    /// member.
    pub(super) fn gather_one(
        &mut self,
        member: &Staged,
        ty: &Type,
        domain: &Domain,
        must_fit: bool,
    ) -> Staging<Bits> {
        let singleton = self.singleton(member, ty, domain)?;
        if must_fit {
            let fits = self.code.any(&singleton);
            self.code.require(fits);
        }
        Ok(singleton)
    }

    /// A staged collection as a mask. A list that may repeat a member is unsupported.
    pub fn as_mask(&mut self, members: &Staged) -> Staging<Mask> {
        let table = match members {
            Staged::Mask(mask) => return Ok(mask.clone()),
            Staged::Known(_) | Staged::Table(_) => self.as_table(members, &Type::Unknown)?,
            _ => return Err(Unsupported::NOT_A_MASK.into()),
        };
        if !table.possible().all(fits_a_mask) {
            return Err(Unsupported::NOT_A_MASK.into());
        }
        let domain = domain_of_members(&table)?;
        let bits = self.lookup_mask(&table, domain.size(), |all| {
            all.items().iter().filter_map(|member| domain.place(member)).collect()
        });
        Ok(Mask { domain, bits, is_in_order: table.possible().all(|all| all.items().is_sorted()) })
    }

    /// Stages a collection as a mask, if that takes no loop over its members.
    pub fn mask(&mut self, source: &Expr) -> Staging<Mask> {
        match &source.kind {
            Kind::Apply(Op::Range, ends) => {
                let [first, last] = self.range_ends(ends)?;
                let domain =
                    Domain::ints(first.least, last.most).ok_or(Unsupported::MANY_MEMBERS)?;
                // The range is the ints up to `last`, less those before `first`.
                let mut ints_below = |bound: Word, offset: i64| {
                    let bound = self.code.clamp(bound, first.least - 1, last.most + 1);
                    let count = self.code.compute(Add, bound, offset - first.least);
                    self.code.prefix(count, domain.size())
                };
                let before_first = ints_below(first, 0);
                let through_last = ints_below(last, 1);
                Ok(Mask::new(domain, self.code.difference(&through_last, &before_first)))
            }
            Kind::Each(clauses, member)
                if let [Clause::For(pattern @ Pattern::Name(local), source), rest @ ..] =
                    &clauses[..]
                    && member.is_local(*local) =>
            {
                if rest.is_empty() {
                    return self.mask(source);
                }
                self.filter_wholly_in_parallel(pattern, source, rest)
            }
            Kind::Let(bindings, body) => self.bind_all(bindings).and_then(|()| self.mask(body)),
            Kind::Each(..)
            | Kind::Apply(Op::Builtin(Builtin::Indices | Builtin::Components), _)
                if !self.has_one_index(source) =>
            {
                Err(Unsupported::NOT_A_MASK.into())
            }
            _ => {
                let members = self.value(source)?;
                self.as_mask(&members)
            }
        }
    }

    /// The members of a mask that another domain has, as a mask over that domain.
    pub fn reindexed(&mut self, mask: &Mask, domain: &Domain) -> Bits {
        if mask.domain == *domain {
            mask.bits.clone()
        } else {
            self.code.image(&mask.bits, &mask.domain.relation(domain), domain.size())
        }
    }

    /// Whether a domain has every member of a mask.
    pub fn fits_in(&mut self, mask: &Mask, domain: &Domain) -> Word {
        let shared =
            Bits::of(mask.bits.size, mask.domain.relation(domain).into_iter().map(|pair| pair.0));
        if shared == Bits::all(shared.size) {
            Word::TRUE
        } else {
            self.code.is_subset(&mask.bits, &shared)
        }
    }

    /// Two sets as masks over one domain.
    pub(super) fn on_one_domain(&mut self, a: &Staged, b: &Staged) -> Staging<(Domain, [Bits; 2])> {
        let masks = [self.as_mask(a)?, self.as_mask(b)?];
        let domain = masks[0].domain.join(&masks[1].domain).ok_or(Unsupported::MANY_MEMBERS)?;
        let both = masks.map(|mask| self.reindexed(&mask, &domain));
        Ok((domain, both))
    }

    /// The members of a collection that a domain has, gathered by a loop if need be. If
    /// `all_must_fit`, then any other member is a bail-out.
    pub(super) fn gather(
        &mut self,
        source: &Expr,
        domain: &Domain,
        all_must_fit: bool,
    ) -> Staging<Bits> {
        if let Some(segments) = self.own_segments(source)? {
            return Ok(self.mask_of_segments(&segments, domain, all_must_fit));
        }
        if let Some(mask) = self.attempt(|stager| stager.mask(source))? {
            let fits = if all_must_fit { self.fits_in(&mask, domain) } else { Word::TRUE };
            self.code.require(fits);
            return Ok(self.reindexed(&mask, domain));
        }
        if let Some((Op::Add, [a, b])) = source.as_applied() {
            let a = self.gather(a, domain, all_must_fit)?;
            let b = self.gather(b, domain, all_must_fit)?;
            return Ok(self.code.union(&a, &b));
        }
        let found = self.code.bits_variable(&Bits::none(domain.size()));
        let ty = member_type(&source.ty)?;
        let mut add = |stager: &mut Self, member: Staged| {
            let singleton = stager.gather_one(&member, &ty, domain, all_must_fit)?;
            stager.code.add_bits(&found, &singleton);
            Ok(())
        };
        self.nested(
            |nesting| nesting.longest_unrolled = LONGEST_UNROLLED,
            |stager| stager.each_member(source, &mut add),
        )?;
        Ok(self.code.get_bits(&found))
    }

    /// A domain that has the values that a member is likely to take.
    fn likely_domain(&mut self, member: &Staged, ty: &Type) -> Staging<Domain> {
        let domain = match member {
            Staged::Word(int) if *ty == Type::Int => {
                let likely = Domain::ints(0, int.most.min(LARGEST_LIKELY_MEMBER));
                Domain::ints(int.least.min(0), int.most).or(likely)
            }
            Staged::Tuple(_) if ty.is_cell() => {
                let cell = self.words_of(member, ty)?;
                let last = LARGEST_LIKELY_MEMBER.isqrt();
                Domain::cells(cell[0].most.min(last), cell[1].most.min(last))
            }
            _ => Domain::of(self.as_table(member, ty)?.possible().cloned()),
        };
        domain.ok_or(Unsupported::MANY_MEMBERS.into())
    }

    /// Stages `set(source)`. Where that takes a loop, a dry run of the loop first finds the domain.
    pub(super) fn set_of(&mut self, source: &Expr) -> Staging<Mask> {
        if let Some(mask) = self.attempt(|stager| stager.mask(source))? {
            return Ok(Mask::new(mask.domain, mask.bits));
        }
        let mut domain = Domain::Listed([].into());
        let ty = member_type(&source.ty)?;
        self.dry_run(|stager| {
            stager.each_member(source, &mut |stager, member| {
                let likely = stager.likely_domain(&member, &ty)?;
                domain = likely.join(&domain).ok_or(Unsupported::MANY_MEMBERS)?;
                Ok(())
            })
        })?;
        let bits = self.gather(source, &domain, true)?;
        Ok(Mask::new(domain, bits))
    }

    /// Applies an operation on a set or a list, whose result has the type `ty`. What can be done on
    /// masks is done here, and the rest is passed on to [`Self::apply_to_list`].
    pub(super) fn apply_to_collection(
        &mut self,
        op: Op,
        values: &[Staged],
        operands: &[Expr],
        ty: &Type,
    ) -> Staging<Staged> {
        match (op, values) {
            (Op::In, [member, all]) => {
                self.contains(all, member, &operands[0].ty).map(Staged::truth)
            }
            (Op::Widen, [members])
                if operands[0].ty.member() == ty.member()
                    && (matches!(ty, Type::List(_)) || *ty == operands[0].ty) =>
            {
                Ok(members.clone())
            }
            (
                Op::Builtin(Builtin::List),
                [members @ (Staged::Mask(_) | Staged::List(_) | Staged::Packed(_))],
            ) => Ok(members.clone()),
            (Op::Builtin(Builtin::Sort), [Staged::Mask(mask)]) => {
                Ok(Staged::mask(mask.domain.clone(), mask.bits.clone()))
            }
            (Op::Add, [a, b]) if matches!(ty, Type::Set(_)) => {
                let (domain, [a, b]) = self.on_one_domain(a, b)?;
                Ok(Staged::mask(domain, self.code.union(&a, &b)))
            }
            (Op::Subtract, [a, b]) => {
                let a = self.as_mask(a)?;
                let b = self.as_mask(b)?;
                let b = self.reindexed(&b, &a.domain);
                Ok(Staged::mask(a.domain, self.code.difference(&a.bits, &b)))
            }
            (Op::Index, [Staged::Mask(mask), Staged::Known(Value::Int(at @ 0..=LAST_TAKEN))])
                if mask.is_in_order && mask.bits.size > 0 =>
            {
                let rest =
                    (0..*at).fold(mask.bits.clone(), |rest, _| self.code.take_first(&rest).1);
                let has_it = self.code.any(&rest);
                self.code.require(has_it);
                let place = self.code.take_first(&rest).0;
                Ok(self.member_at(&mask.domain, place))
            }
            (Op::Builtin(Builtin::Repeat), [item, count]) => self.repeated(item, count),
            (Op::Index, [list @ (Staged::Known(_) | Staged::Table(_)), index]) => {
                self.index_known_list(list, index, operands)
            }
            _ => self.apply_to_list(op, values, operands),
        }
    }

    /// Whether a collection has a member: by its mask if it has one, and else item by item.
    fn contains(&mut self, all: &Staged, member: &Staged, ty: &Type) -> Staging<Word> {
        if let Staged::Packed(list) = all {
            let count = self.count_in_packed(list, member)?;
            return Ok(self.code.is_nonzero(count));
        }
        let by_mask = self.attempt(|stager| {
            // A staged symbol compares with a list's items more cheaply than it makes a mask.
            if *ty == Type::Symbol {
                return Err(Unsupported::NOT_A_MASK.into());
            }
            let mask = stager.as_mask(all)?;
            let singleton = stager.singleton(member, ty, &mask.domain)?;
            Ok(stager.code.intersects(&mask.bits, &singleton))
        })?;
        if let Some(truth) = by_mask {
            return Ok(truth);
        }
        let list = self.as_list(all, ty)?;
        let mut found = Word::FALSE;
        for (at, item) in list.items.iter().enumerate() {
            let is_used = self.code.compute(Less, at, list.len);
            let is_it = self.equal(item, member, ty)?;
            let is_match = self.code.select(is_used, is_it, Word::FALSE);
            found = self.code.or(found, is_match);
        }
        Ok(found)
    }
}
