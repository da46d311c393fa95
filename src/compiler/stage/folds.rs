//! Operations that run through a collection without building it: `len`, `count`, `sum`, `min`,
//! `max`, `any`, `all` and the like.
//!
//! Each is written as a loop in word code that updates a variable, or as operations on a whole bit
//! mask where that is possible. A *case* of a comprehension's clauses is one way through all of
//! their loops that passes all of their conditions.

use super::bit_parallel::Sought;
use super::loops::LONGEST_UNROLLED;
use super::staged::Staged;
use super::stager::Stager;
use super::unsupported::{Staging, Unsupported};
use crate::compiler::code::Operation::{
    Add, CheckedAdd, CheckedMultiply, CheckedSubtract, Equal, Less, Max, Min, Xor,
};
use crate::compiler::code::{Word, WordBounds};
use crate::language::ir::{Builtin, Clause, Expr, Kind, Op};
use crate::language::value::{Type, Value};

/// Whether an expression is a name or a constant. It cannot fail, so it need not be evaluated.
fn is_atom(expr: &Expr) -> bool {
    matches!(expr.kind, Kind::Local(_) | Kind::Constant(_))
}

/// What the body of a loop calls to tell `find` whether the current member is a match.
type Reporter<'w, 'a> = dyn FnMut(&mut Stager<'a>, Word) + 'w;

impl<'a> Stager<'a> {
    /// Stages an operation that does not need its operands built as values: a fold, `set(...)`,
    /// `x in a..b`, or a comparison of `longest(...)` with a constant. The result is `None` for any
    /// other operation.
    pub fn fold(&mut self, op: Op, operands: &[Expr], expr: &Expr) -> Staging<Option<Staged>> {
        let stage = |stager: &mut Self| {
            if let (Op::Builtin(Builtin::Set), [source]) = (op, operands) {
                return Ok(Some(Staged::Mask(stager.set_of(source)?)));
            }
            let word = stager.fold_to_word(op, operands, &expr.ty)?;
            Ok(word.map(|word| Staged::word(word, &expr.ty)))
        };
        self.nested(|nesting| nesting.longest_unrolled = LONGEST_UNROLLED, stage)
    }

    /// The operations of [`Self::fold`] whose result is an int or a bool.
    fn fold_to_word(&mut self, op: Op, operands: &[Expr], ty: &Type) -> Staging<Option<Word>> {
        use Builtin as B;
        Ok(Some(match (op, operands) {
            (Op::Builtin(B::Len), [source]) => self.length(source)?,
            (Op::Builtin(B::Any), [source]) => self.has_truth(source, true)?,
            (Op::Builtin(B::All), [source]) => {
                let has_false = self.has_truth(source, false)?;
                self.code.not(has_false)
            }
            (Op::In, [member, range]) if let Some((Op::Range, ends)) = range.as_applied() => {
                let int = self.word(member)?;
                let ends = self.range_ends(ends)?;
                self.is_inside([int, int], ends)
            }
            (Op::Compare(how), [run, bound]) => return self.compare_run(how, run, bound),
            (Op::Builtin(B::Count), [source, wanted]) => {
                let sought = self.value(wanted)?;
                let all_at_once = |stager: &mut Self| match stager.value(source)? {
                    Staged::Packed(list) => stager.count_in_packed(&list, &sought),
                    _ => Err(Unsupported::TYPE.into()),
                };
                if !matches!(source.kind, Kind::Each(..))
                    && let Some(count) = self.attempt(all_at_once)?
                {
                    return Ok(Some(count));
                }
                self.reduce(source, Word::ZERO, |stager, count, member| {
                    let is_it = stager.equal(member, &sought, &wanted.ty)?;
                    Ok(stager.code.compute(Add, count, is_it))
                })?
            }
            (Op::Builtin(builtin @ (B::Sum | B::NimSum | B::Min | B::Max)), [source])
                if *ty == Type::Int =>
            {
                self.total(builtin, source)?
            }
            _ => return Ok(None),
        }))
    }

    /// Whether the range `inner` starts no earlier and ends no later than `outer`.
    pub(super) fn is_inside(&mut self, inner: [Word; 2], outer: [Word; 2]) -> Word {
        let is_early = self.code.compute(Less, inner[0], outer[0]);
        let is_late = self.code.compute(Less, outer[1], inner[1]);
        let is_out = self.code.or(is_early, is_late);
        self.code.not(is_out)
    }

    /// How many cases some clauses have. Where it can, the innermost loop is replaced by a length
    /// or a population count.
    pub fn count_cases(&mut self, clauses: &[Clause]) -> Staging<Word> {
        let last_loop = clauses.iter().rposition(|clause| matches!(clause, Clause::For(..)));
        let (outer, inner) = clauses.split_at(last_loop.unwrap_or(clauses.len()));
        let total = self.code.variable(Word::ZERO);
        // An upper bound on the total. While it is below the largest int, no sum needs a check.
        let mut most = 0i64;
        let mut add = |stager: &mut Self, more: Word| {
            let times = stager.nesting.iterations.try_into().unwrap_or(i64::MAX);
            most = most.saturating_add(more.most.saturating_mul(times));
            let before = stager.code.get(total);
            let after =
                stager.code.compute(if most == i64::MAX { CheckedAdd } else { Add }, before, more);
            stager.code.set(total, after);
            Ok(())
        };
        let mut count_inner =
            |stager: &mut Self| match stager.attempt(|stager| stager.count_without_loop(inner))? {
                Some(count) => add(stager, count),
                None => stager.each_case(inner, &mut |stager| add(stager, Word::ONE)),
            };
        self.nested(
            |nesting| nesting.iterations = 1,
            |stager| stager.each_case(outer, &mut count_inner),
        )?;
        Ok(self.code.get(total).within(0, most))
    }

    /// How many cases one `for` clause and its filters have, if they can be counted all at once.
    fn count_without_loop(&mut self, clauses: &[Clause]) -> Staging<Word> {
        match clauses {
            [Clause::For(_, source)] => self.length(source),
            [Clause::For(pattern, source), rest @ ..] => {
                let mask = self.filter_wholly_in_parallel(pattern, source, rest)?;
                Ok(self.code.count(&mask.bits))
            }
            _ => Err(Unsupported::NOT_BIT_PARALLEL.into()),
        }
    }

    /// The number of members of a collection.
    pub(super) fn length(&mut self, source: &Expr) -> Staging<Word> {
        if let Some(segments) = self.own_segments(source)? {
            return Ok(self.length_of_segments(&segments));
        }
        match &source.kind {
            Kind::Apply(Op::Range, ends) => {
                let [first, last] = self.range_ends(ends)?;
                let gap = self.code.compute(CheckedSubtract, last, first);
                let count = self.code.compute(CheckedAdd, gap, 1i64);
                Ok(self.code.compute(Max, count, Word::ZERO))
            }
            Kind::Each(clauses, member) if is_atom(member) && !self.has_one_index(source) => {
                self.count_cases(clauses)
            }
            Kind::Let(bindings, body) => self.bind_all(bindings).and_then(|()| self.length(body)),
            Kind::Each(..)
            | Kind::Apply(Op::Builtin(Builtin::Components | Builtin::Divisors), _)
                if !self.has_one_index(source) =>
            {
                self.reduce(source, Word::ZERO, |stager, count, _| {
                    Ok(stager.code.compute(Add, count, 1i64))
                })
            }
            Kind::Apply(Op::Occurrences, operands) if !self.has_one_index(source) => {
                self.count_occurrences(operands)
            }
            _ => match self.value(source)? {
                Staged::Mask(mask) => Ok(self.code.count(&mask.bits)),
                Staged::List(list) => Ok(list.len),
                Staged::Packed(list) => Ok(list.len),
                other => {
                    let table = self.as_table(&other, &source.ty)?;
                    Ok(self.lookup_word(&table, |members| match members {
                        Value::Text(text) => text.chars().count() as i64,
                        _ => members.items().len() as i64,
                    }))
                }
            },
        }
    }

    /// Whether a collection of bools has one that equals `wanted`.
    fn has_truth(&mut self, source: &Expr, wanted: bool) -> Staging<Word> {
        if let Kind::Each(clauses, test) = &source.kind {
            return self.some_case(clauses, Some((test, wanted)));
        }
        self.find(|stager, report| {
            stager.each_member(source, &mut |stager, member| {
                let truth = stager.as_word(&member)?;
                let found = stager.code.compute(Equal, truth, i64::from(wanted));
                report(stager, found);
                Ok(())
            })
        })
    }

    /// Whether the clauses have a case in which the `sought` test has the wanted result, or any
    /// case at all if there is no test.
    pub fn some_case(&mut self, clauses: &[Clause], sought: Sought<'_>) -> Staging<Word> {
        if let Some(found) = self.attempt(|stager| stager.some_case_in_parallel(clauses, sought))? {
            return Ok(found);
        }
        self.find(|stager, report| {
            stager.each_case(clauses, &mut |stager| {
                let found = match sought {
                    None => Word::TRUE,
                    Some((test, true)) => stager.word(test)?,
                    Some((test, false)) => {
                        let truth = stager.word(test)?;
                        stager.code.not(truth)
                    }
                };
                report(stager, found);
                Ok(())
            })
        })
    }

    /// Whether a loop ever reports a true word. The loop stops at the first, unless it runs in
    /// another order than the language's. It must then go on, because the language might have met
    /// an error at one of the other members first.
    fn find(
        &mut self,
        search: impl FnOnce(&mut Self, &mut Reporter<'_, 'a>) -> Staging<()>,
    ) -> Staging<Word> {
        let found = self.code.variable(Word::FALSE);
        let exit = self.code.jump_target();
        let mut report = |stager: &mut Self, truth: Word| {
            let before = stager.code.get_truth(found);
            let after = stager.code.or(before, truth);
            stager.code.set(found, after);
            if !stager.nesting.is_out_of_order {
                stager.code.jump_if(truth, exit);
            }
        };
        self.nested(
            |nesting| nesting.is_out_of_order = false,
            |stager| search(stager, &mut report),
        )?;
        self.code.place(exit);
        Ok(self.code.get_truth(found))
    }

    /// Folds a collection into one word, which starts as `initial` and is changed by each member.
    fn reduce(
        &mut self,
        source: &Expr,
        initial: Word,
        mut change: impl FnMut(&mut Self, Word, &Staged) -> Staging<Word>,
    ) -> Staging<Word> {
        let total = self.code.variable(initial);
        self.each_member(source, &mut |stager, member| {
            let before = stager.code.get(total);
            let after = change(stager, before, &member)?;
            stager.code.set(total, after);
            Ok(())
        })?;
        Ok(self.code.get(total))
    }

    /// The `sum`, `nim_sum`, `min` or `max` of a collection of ints.
    fn total(&mut self, builtin: Builtin, source: &Expr) -> Staging<Word> {
        if let (Builtin::Sum, Kind::Each(clauses, member)) = (builtin, &source.kind)
            && let Some(each) = member.as_constant()
        {
            let count = self.count_cases(clauses)?;
            return Ok(self.code.compute(CheckedMultiply, count, each.int()));
        }
        let (op, initial) = match builtin {
            Builtin::Sum => (CheckedAdd, 0),
            Builtin::NimSum => (Xor, 0),
            Builtin::Min => (Min, i64::MAX),
            _ => (Max, i64::MIN),
        };
        let has_any = self.code.variable(Word::FALSE);
        let mut bounds = WordBounds::EMPTY;
        let total = self.reduce(source, Word::of(initial), |stager, total, member| {
            let word = stager.as_word(member)?;
            bounds = bounds.union(word.bounds());
            stager.code.set(has_any, Word::TRUE);
            // Whether a sum overflows may depend on the order of its terms, unless they are small.
            let word = if op == CheckedAdd && stager.nesting.is_out_of_order {
                stager.code.require_within(word, -(1 << 32), 1 << 32)
            } else {
                word
            };
            Ok(stager.code.compute(op, total, word))
        })?;
        if matches!(builtin, Builtin::Sum | Builtin::NimSum) {
            return Ok(total);
        }

        // The least or the greatest of no members is an error.
        let has_any = self.code.get(has_any);
        self.code.require(has_any);
        Ok(total.within(bounds.least, bounds.most))
    }
}
