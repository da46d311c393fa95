//! The cases of a table, each with the same number of values, stored end to end. A table may have
//! millions of cases, and a vector for each would take several times the memory.

use crate::base::budget::{Budget, Stop};
use crate::language::value::Value;
use std::ops::Index;

#[derive(Clone, Debug, Default)]
pub struct CaseList {
    values: Vec<Value>,
    /// The number of values in each case.
    width: usize,
    len: usize,
}

impl CaseList {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Adds a case, within the memory limit.
    pub fn push(&mut self, case: &[Value], budget: &Budget) -> Result<(), Stop> {
        budget.grow(&mut self.values, case.len())?;
        self.append(case);
        Ok(())
    }

    fn append(&mut self, case: &[Value]) {
        debug_assert!(self.is_empty() || case.len() == self.width);
        self.values.extend_from_slice(case);
        self.width = case.len();
        self.len += 1;
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[Value]> + Clone {
        (0..self.len).map(|index| &self[index])
    }
}

impl Index<usize> for CaseList {
    type Output = [Value];

    fn index(&self, index: usize) -> &[Value] {
        &self.values[index * self.width..][..self.width]
    }
}

impl Extend<Vec<Value>> for CaseList {
    fn extend<I: IntoIterator<Item = Vec<Value>>>(&mut self, cases: I) {
        cases.into_iter().for_each(|case| self.append(&case));
    }
}
