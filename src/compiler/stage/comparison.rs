//! Writes the word code for `==`, `<` and the other comparisons.
//!
//! The operands are *staged* values, whose structure is known and whose contents are words of the
//! generated code (see `staged`). Each result is a *truth*: a word that is 0 or 1.

use super::planes::is_chosen;
use super::staged::Staged;
use super::stager::Stager;
use super::unsupported::{Staging, member_type};
use crate::compiler::code::Operation::{Equal, Less, Xor};
use crate::compiler::code::{Operation, Word};
use crate::language::syntax::ast::Comparison;
use crate::language::value::Type;

impl Stager<'_> {
    /// The truth of a comparison of two values of the type `ty`. Sets are ordered by inclusion, and
    /// tuples, lists and texts lexicographically.
    pub(super) fn compare(
        &mut self,
        how: Comparison,
        a: &Staged,
        b: &Staged,
        ty: &Type,
    ) -> Staging<Word> {
        match (how, ty) {
            (Comparison::Equal, _) => self.equal(a, b, ty),
            (Comparison::NotEqual, _) => {
                let are_equal = self.equal(a, b, ty)?;
                Ok(self.code.not(are_equal))
            }
            (Comparison::Greater | Comparison::AtLeast, _) => {
                self.compare(how.mirrored(), b, a, ty)
            }
            (_, Type::Set(_)) => {
                let (_, [a, b]) = self.on_one_domain(a, b)?;
                let is_subset = self.code.is_subset(&a, &b);
                let is_same = self.code.are_equal(&a, &b);
                let is_strict = how == Comparison::Less;
                Ok(if is_strict { self.code.compute(Xor, is_subset, is_same) } else { is_subset })
            }
            (Comparison::Less, Type::Text | Type::List(_)) => {
                self.precedes_packed([a, b], &member_type(ty)?)
            }
            (Comparison::AtMost, Type::Text | Type::List(_)) => {
                let is_greater = self.compare(Comparison::Less, b, a, ty)?;
                Ok(self.code.not(is_greater))
            }
            (Comparison::Less | Comparison::AtMost, _) => {
                let a = self.words_of(a, ty)?;
                let b = self.words_of(b, ty)?;
                if how == Comparison::Less {
                    return Ok(self.precedes(&a, &b, Less));
                }
                let is_greater = self.precedes(&b, &a, Less);
                Ok(self.code.not(is_greater))
            }
        }
    }

    /// Whether `a` comes before `b` lexicographically, where `less` compares two words.
    pub fn precedes(&mut self, a: &[Word], b: &[Word], less: Operation) -> Word {
        let mut pairs = a.iter().zip(b).rev();
        let last = pairs.next().map_or(Word::FALSE, |(&a, &b)| self.code.compute(less, a, b));
        pairs.fold(last, |later, (&a, &b)| {
            let is_tied = self.code.compute(Equal, a, b);
            let is_less = self.code.compute(less, a, b);
            self.code.select(is_tied, later, is_less)
        })
    }

    /// Whether two sequences of words are equal.
    pub fn are_same(&mut self, a: &[Word], b: &[Word]) -> Word {
        let differences = a.iter().zip(b).fold(Word::ZERO, |all, (&a, &b)| {
            let difference = self.code.compute(Xor, a, b);
            self.code.or(all, difference)
        });
        self.code.compute(Equal, differences, Word::ZERO)
    }

    /// Whether two values of the type `ty` are equal.
    pub fn equal(&mut self, a: &Staged, b: &Staged, ty: &Type) -> Staging<Word> {
        let mut tests = Vec::new();
        match ty {
            Type::Symbol => {
                let a = self.as_symbol(a)?;
                let b = self.as_symbol(b)?;
                let mut either = Word::FALSE;
                for (symbol, is_a) in a {
                    let both = self.code.and(is_a, is_chosen(&b, symbol));
                    either = self.code.or(either, both);
                }
                tests.push(either);
            }
            Type::Set(_) => {
                let (_, [a, b]) = self.on_one_domain(a, b)?;
                tests.push(self.code.are_equal(&a, &b));
            }
            Type::Text => return self.are_equal_packed([a, b], &Type::Symbol),
            Type::List(member) => {
                if (a.is_packed() || b.is_packed())
                    && let Some(truth) =
                        self.attempt(|stager| stager.are_equal_packed([a, b], member))?
                {
                    return Ok(truth);
                }
                let a = self.as_list(a, member)?;
                let b = self.as_list(b, member)?;
                tests.push(self.code.compute(Equal, a.len, b.len));
                for (at, (first, second)) in a.items.iter().zip(&b.items).enumerate() {
                    let is_used = self.code.compute(Less, at, a.len);
                    let is_same = self.equal(first, second, member)?;
                    tests.push(self.code.select(is_used, is_same, Word::TRUE));
                }
            }
            Type::Grid => {
                let a = self.as_grid(a)?;
                let b = self.as_grid(b)?;
                if a.shape != b.shape {
                    return Ok(Word::FALSE);
                }
                for (_, [a, b]) in a.cells.paired(&b.cells, &mut self.code) {
                    tests.push(self.code.are_equal(&a, &b));
                }
            }
            Type::Graph | Type::Digraph => tests = self.tests_of_equal_graphs(a, b)?,
            _ => {
                let a = self.words_of(a, ty)?;
                let b = self.words_of(b, ty)?;
                tests.extend(a.into_iter().zip(b).map(|(a, b)| self.code.compute(Equal, a, b)));
            }
        }
        Ok(tests.into_iter().fold(Word::TRUE, |all, test| self.code.and(all, test)))
    }
}
