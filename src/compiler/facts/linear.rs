//! Linear forms over the integers, and a test that some inequalities between them have no solution.
//!
//! The test is Fourier-Motzkin elimination. It is sound, and is not complete: it looks for a
//! solution in the rationals, and it gives up on a large system.

use std::collections::BTreeMap;

/// Elimination gives up beyond this many inequalities, or this large a coefficient.
const MOST_INEQUALITIES: usize = 200;
const LARGEST_COEFFICIENT: i128 = 1 << 40;

/// A constant plus a multiple of each of some numbered variables. No multiple is zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Linear {
    constant: i128,
    multiples: BTreeMap<usize, i128>,
}

impl Linear {
    pub fn constant(constant: i64) -> Self {
        Self { constant: constant.into(), multiples: BTreeMap::new() }
    }

    pub fn variable(number: usize) -> Self {
        Self { constant: 0, multiples: [(number, 1)].into() }
    }

    pub fn as_constant(&self) -> Option<i128> {
        self.multiples.is_empty().then_some(self.constant)
    }

    /// `self + factor * other`, unless a number in that is too large.
    pub fn plus_times(&self, factor: i128, other: &Self) -> Option<Self> {
        let add = |own: i128, more: i128| {
            let sum = own.checked_add(more.checked_mul(factor)?)?;
            (sum.unsigned_abs() <= LARGEST_COEFFICIENT as u128).then_some(sum)
        };
        let mut sum = Self { constant: add(self.constant, other.constant)?, ..self.clone() };
        for (&variable, &multiple) in &other.multiples {
            let own = sum.multiples.entry(variable).or_default();
            *own = add(*own, multiple)?;
        }
        sum.multiples.retain(|_, multiple| *multiple != 0);
        Some(sum)
    }

    pub fn plus(&self, constant: i64) -> Option<Self> {
        self.plus_times(1, &Self::constant(constant))
    }

    pub fn minus(&self, other: &Self) -> Option<Self> {
        self.plus_times(-1, other)
    }

    fn multiple_of(&self, variable: usize) -> i128 {
        self.multiples.get(&variable).copied().unwrap_or(0)
    }
}

/// Whether it is proved that these forms cannot all be at least 0.
pub fn is_unsatisfiable(mut forms: Vec<Linear>) -> bool {
    loop {
        if forms.iter().any(|form| form.as_constant().is_some_and(|constant| constant < 0)) {
            return true;
        }
        let first = forms.iter().find_map(|form| form.multiples.keys().next());
        let Some(&variable) = first.filter(|_| forms.len() <= MOST_INEQUALITIES) else {
            return false;
        };
        // Each lower bound on the variable must be at most each upper bound. Leaving out a pair that
        // is too large only weakens the system.
        let with_sign = |sign: i128| {
            forms.iter().filter(move |form| form.multiple_of(variable).signum() == sign)
        };
        let combined = |(lower, upper): (&Linear, &Linear)| {
            let scaled = Linear::default().plus_times(-upper.multiple_of(variable), lower)?;
            scaled.plus_times(lower.multiple_of(variable), upper)
        };
        let pairs = with_sign(1).flat_map(|lower| with_sign(-1).map(move |upper| (lower, upper)));
        forms = with_sign(0).cloned().chain(pairs.filter_map(combined)).collect();
    }
}
