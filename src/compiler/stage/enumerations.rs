//! Loops for the built-in collections that are made one member at a time: divisors, digits,
//! partitions, subsets and products.
//!
//! None of these collections is built. Each function writes a loop in word code, and calls its
//! `visit` to write the loop's body, as `loops` describes.

use super::domain::Domain;
use super::loops::MemberVisitor;
use super::staged::{Mask, Staged};
use super::stager::Stager;
use super::unsupported::{Staging, Unsupported, member_type};
use crate::compiler::code::Operation::{Add, Equal, Isqrt, Less, Multiply, Subtract};
use crate::compiler::code::{Bits, EXACT_ROOTS, Word, WordBounds};
use crate::language::ir::{Builtin, Expr};
use crate::language::value::Type;

/// The most parts in a partition, or members in a subset of a given size. Each takes one nested
/// loop.
const MOST_CHOSEN: i64 = 6;

/// The room for the divisors of a number up to its square root. A number with more is a bail-out.
const MOST_SMALL_DIVISORS: usize = 1 << 10;

/// The divisors of numbers up to this one are looked up. Their table has about 80,000 entries.
const LARGEST_WITH_TABLED_DIVISORS: i64 = 1 << 13;

/// The divisors of 1, then those of 2, and so on up to `most`, by a sieve. The first list has the
/// index in the second at which each number's divisors end, with an entry for 0.
fn divisor_table(most: usize) -> [Vec<Option<i64>>; 2] {
    let multiples = |divisor: usize| (divisor..=most).step_by(divisor);
    let mut next = vec![0; most + 2];
    (1..=most).flat_map(multiples).for_each(|multiple| next[multiple + 1] += 1);
    (1..next.len()).for_each(|number| next[number] += next[number - 1]);
    let mut divisors = vec![None; next[most + 1]];
    for divisor in 1..=most {
        for multiple in multiples(divisor) {
            divisors[next[multiple]] = Some(divisor as i64);
            next[multiple] += 1;
        }
    }
    [next[..=most].iter().map(|&end| Some(end as i64)).collect(), divisors]
}

impl<'a> Stager<'a> {
    /// Whether [`Self::enumerate`] has a loop for a built-in on these operands. If not, the
    /// collection may still be tabulated.
    pub(super) fn can_enumerate(&mut self, builtin: Builtin, operands: &[Expr]) -> Staging<bool> {
        use Builtin::{Digits, Divisors, Partitions, Product, Subsets};
        Ok(matches!(builtin, Divisors | Digits | Partitions | Product | Subsets)
            && self
                .is_supported(|stager| stager.enumerate(builtin, operands, &mut |_, _| Ok(())))?)
    }

    /// Visits each member of `divisors`, `digits`, `partitions`, `product` or `subsets`.
    pub fn enumerate(
        &mut self,
        builtin: Builtin,
        operands: &[Expr],
        visit: &mut MemberVisitor<'_, 'a>,
    ) -> Staging<()> {
        let second = operands.get(1).map(|second| self.word(second)).transpose()?;
        let count = second.and_then(Word::constant);
        let few = count.filter(|count| (0..=MOST_CHOSEN).contains(count));
        let few = few.ok_or(Unsupported::MANY_CHOSEN);
        match builtin {
            Builtin::Divisors => {
                let n = self.word(&operands[0])?;
                self.each_divisor(n, visit)
            }
            Builtin::Digits => {
                let n = self.word(&operands[0])?;
                self.each_digit(n, second.unwrap_or(Word::of(10)), visit)
            }
            Builtin::Partitions => {
                let total = self.word(&operands[0])?;
                let total = self.code.require_within(total, -EXACT_ROOTS, EXACT_ROOTS);
                self.each_partition(total, few?, &[], visit)
            }
            Builtin::Product => {
                let factor = member_type(&operands[0].ty)?;
                let factors = self.value(&operands[0])?;
                let factors = self.as_list(&factors, &factor)?;
                let count = factors.len.constant().filter(|&count| count <= MOST_CHOSEN);
                let factors = &factors.items[..count.ok_or(Unsupported::MANY_CHOSEN)? as usize];
                self.each_combination(factors, &member_type(&factor)?, &[], visit)
            }
            _ if matches!(operands[0].ty, Type::Set(_)) => {
                let all = self.mask(&operands[0])?;
                let none = Bits::none(all.bits.size);
                if second.is_some() {
                    self.each_subset(&all, few?, &none, visit)
                } else {
                    self.each_submask(&all, visit)
                }
            }
            _ => {
                let all = self.value(&operands[0])?;
                let ty = member_type(&operands[0].ty)?;
                if second.is_none() {
                    return self.each_sublist(&all, &ty, visit);
                }
                let list = self.as_list(&all, &ty)?;
                self.each_choice(list.len, few?, &[], &mut |stager, indices| {
                    let items = indices.iter().map(|&index| stager.item(&list, index, &ty));
                    let choice = Staged::list(items.collect::<Staging<_>>()?);
                    visit(stager, choice)
                })
            }
        }
    }

    /// Visits the divisors of `n` in increasing order, from a table.
    fn each_tabled_divisor(&mut self, n: Word, visit: &mut MemberVisitor<'_, 'a>) -> Staging<()> {
        let [ends, divisors] = divisor_table(n.most as usize);
        self.budget.spend(divisors.len() / 32)?;
        let previous = self.code.compute(Subtract, n, 1i64);
        let first = self.code.lookup(previous, &ends);
        let end = self.code.lookup(n, &ends);
        let last = self.code.compute(Subtract, end, 1i64);
        // A number has at most twice as many divisors as its square root.
        let iterations = self.nesting.iterations.saturating_mul(2 * n.most.isqrt() as usize);
        self.each_int(first, last, &mut |stager, at| {
            let divisor = stager.code.lookup(at, &divisors);
            stager.nested(
                |nesting| nesting.iterations = nesting.iterations.min(iterations),
                |stager| visit(stager, Staged::int(divisor)),
            )
        })
    }

    /// Visits the divisors of `n` in increasing order. Unless it is small, trial division finds
    /// those up to the square root, and each of the others is `n` divided by one of them.
    fn each_divisor(&mut self, n: Word, visit: &mut MemberVisitor<'_, 'a>) -> Staging<()> {
        let n = self.code.require_within(n, 1, EXACT_ROOTS - 1);
        if n.most <= LARGEST_WITH_TABLED_DIVISORS {
            return self.each_tabled_divisor(n, visit);
        }
        let root = self.code.unary(Isqrt, n);
        let address = self.code.reserve(MOST_SMALL_DIVISORS);
        let count = self.code.variable(Word::ZERO);
        self.each_int(Word::ONE, root, &mut |stager, small| {
            let rest = stager.divide(n, small)[1];
            let divides = stager.code.compute(Equal, rest, Word::ZERO);
            let keep = |stager: &mut Self| {
                let at = stager.code.get(count);
                let at = stager.code.require_within(at, 0, MOST_SMALL_DIVISORS as i64 - 1);
                stager.code.store(address, at, small);
                let next = stager.code.compute(Add, at, 1i64);
                stager.code.set(count, next);
                Ok(())
            };
            stager.when(divides, keep).map(drop)
        })?;
        // Go up through the small divisors, and then down again for their partners. An exact square
        // root is its own partner, and is visited once.
        let count = self.code.get(count).within(1, MOST_SMALL_DIVISORS as i64);
        let square = self.code.compute(Multiply, root, root);
        let is_square = self.code.compute(Equal, square, n);
        let twice = self.code.compute(Add, count, count);
        let total = self.code.compute(Subtract, twice, is_square);
        let last = self.code.compute(Subtract, total, 1i64);
        self.each_int(Word::ZERO, last, &mut |stager, at| {
            let is_small = stager.code.compute(Less, at, count);
            let mirrored = stager.code.compute(Subtract, last, at);
            let index = stager.code.select(is_small, at, mirrored);
            let small = stager.code.load(address, index, WordBounds::new(1, root.most));
            let large = stager.divide(n, small)[0];
            let divisor = stager.code.select(is_small, small, large).within(1, n.most);
            visit(stager, Staged::int(divisor))
        })
    }

    /// Visits the digits of `n`, from the most significant. They are found from the least
    /// significant, so they pass through memory.
    fn each_digit(
        &mut self,
        n: Word,
        base: Word,
        visit: &mut MemberVisitor<'_, 'a>,
    ) -> Staging<()> {
        let n = self.code.require_within(n, 0, i64::MAX);
        let base = self.code.require_within(base, 2, i64::MAX);
        let most = i64::from(n.most.max(1).ilog(base.least));
        let address = self.code.reserve(most as usize + 1);
        let rest = self.code.variable(n);
        let last = self.code.variable(Word::ZERO);
        let done = self.code.jump_target();
        self.each_int(Word::ZERO, Word::of(most), &mut |stager, at| {
            let before = stager.code.get(rest).within(0, n.most);
            let [after, digit] = stager.divide(before, base);
            stager.code.store(address, at, digit);
            stager.code.set(rest, after);
            stager.code.set(last, at);
            stager.code.jump_unless(after, done);
            Ok(())
        })?;
        self.code.place(done);
        let last = self.code.get(last).within(0, most);
        self.each_int(Word::ZERO, last, &mut |stager, at| {
            let index = stager.code.compute(Subtract, last, at);
            let digit = stager.code.load(address, index, WordBounds::new(0, base.most - 1));
            visit(stager, Staged::int(digit))
        })
    }

    /// Visits each way to extend `parts` by `count` more parts that add up to `rest`. The parts are
    /// positive, and none is less than the one before.
    fn each_partition(
        &mut self,
        rest: Word,
        count: i64,
        parts: &[Word],
        visit: &mut MemberVisitor<'_, 'a>,
    ) -> Staging<()> {
        let least = parts.last().copied().unwrap_or(Word::ONE);
        if count > 1 {
            let most = self.divide(rest, Word::of(count))[0];
            return self.each_int(least, most, &mut |stager, part| {
                let rest = stager.code.compute(Subtract, rest, part);
                stager.each_partition(rest, count - 1, &[parts, &[part]].concat(), visit)
            });
        }
        let works = if count == 0 {
            self.code.compute(Equal, rest, Word::ZERO)
        } else {
            self.code.compute(Less, Word::ZERO, rest)
        };
        let last = (count == 1).then(|| rest.within(1, i64::MAX));
        let all = parts.iter().copied().chain(last).map(Staged::int).collect();
        self.when(works, |stager| visit(stager, Staged::list(all))).map(drop)
    }

    /// Visits each way to extend `chosen` by `count` more indices. The indices increase, and are
    /// all below `len`.
    fn each_choice(
        &mut self,
        len: Word,
        count: i64,
        chosen: &[Word],
        visit: &mut dyn FnMut(&mut Self, &[Word]) -> Staging<()>,
    ) -> Staging<()> {
        if count == 0 {
            return visit(self, chosen);
        }
        let first = self.code.compute(Add, chosen.last().copied().unwrap_or(Word::of(-1)), 1i64);
        let last = self.code.compute(Subtract, len, count);
        self.each_int(first, last, &mut |stager, index| {
            stager.each_choice(len, count - 1, &[chosen, &[index]].concat(), visit)
        })
    }

    /// Visits each way to extend `chosen` by one member of each of some collections. `ty` is the
    /// type of a member.
    fn each_combination(
        &mut self,
        factors: &[Staged],
        ty: &Type,
        chosen: &[Staged],
        visit: &mut MemberVisitor<'_, 'a>,
    ) -> Staging<()> {
        let [first, rest @ ..] = factors else { return visit(self, Staged::list(chosen.to_vec())) };
        self.each_member_of(first, ty, &mut |stager, member| {
            stager.each_combination(rest, ty, &[chosen, &[member]].concat(), visit)
        })
    }

    /// Visits each list that keeps some of a list's items, in their order.
    fn each_sublist(
        &mut self,
        all: &Staged,
        ty: &Type,
        visit: &mut MemberVisitor<'_, 'a>,
    ) -> Staging<()> {
        if let Some(mask) = self.attempt(|stager| stager.as_mask(all))?
            && (1..64).contains(&mask.bits.size)
        {
            return self.each_submask(&mask, visit);
        }
        let list = self.as_list(all, ty)?;
        let size = list.items.len().max(1);
        let indices = Mask::new(Domain::Ints { least: 0, size }, self.code.prefix(list.len, size));
        self.each_submask(&indices, &mut |stager, kept| {
            let kept = stager.as_mask(&kept)?.bits;
            let sublist = stager.collect(ty, true, |stager, push| {
                list.items.iter().enumerate().try_for_each(|(at, item)| {
                    let is_kept = stager.code.intersects(&kept, &Bits::of(size, [at]));
                    stager.when(is_kept, |stager| push(stager, item.clone())).map(drop)
                })
            })?;
            visit(stager, sublist)
        })
    }

    /// Visits each way to extend `chosen` by `count` more members of `all`.
    fn each_subset(
        &mut self,
        all: &Mask,
        count: i64,
        chosen: &Bits,
        visit: &mut MemberVisitor<'_, 'a>,
    ) -> Staging<()> {
        if count == 0 {
            return visit(self, Staged::mask(all.domain.clone(), chosen.clone()));
        }
        self.each_set_bit(&all.bits, &mut |stager, place, later| {
            let member = stager.code.single(place, chosen.size);
            let chosen = stager.code.union(chosen, &member);
            let later = Mask::new(all.domain.clone(), later.clone());
            stager.each_subset(&later, count - 1, &chosen, visit)
        })
    }

    /// Visits every subset of a mask of one word, by the step `subset = (subset - 1) & whole`. That
    /// is not the order in which the language lists them.
    fn each_submask(&mut self, all: &Mask, visit: &mut MemberVisitor<'_, 'a>) -> Staging<()> {
        let ([whole], 1..64) = (&all.bits.words[..], all.bits.size) else {
            return Err(Unsupported::MANY_MEMBERS.into());
        };
        let next = self.code.variable(*whole);
        let labels = self.code.begin_loop();
        let subset = self.code.get(next).within(0, i64::MAX >> (63 - all.bits.size));
        let bits = Bits { size: all.bits.size, words: vec![subset] };
        let mask = Staged::Mask(Mask { bits, ..all.clone() });
        self.nested(
            |nesting| nesting.is_out_of_order = true,
            |stager| stager.loop_body(usize::MAX, |stager| visit(stager, mask)),
        )?;
        self.code.jump_unless(subset, labels.exit);
        let less = self.code.compute(Subtract, subset, 1i64);
        let smaller = self.code.and(less, *whole);
        self.code.set(next, smaller);
        self.code.end_loop(labels);
        Ok(())
    }
}
