//! Word code as a [`MoveGenerator`], and the choice of what runs it.

use crate::base::budget::Budget;
use crate::compiler::code::{HAS_MACHINE_CODE, Interpreter, Tiered, WordCode};
use crate::engine::game::packing::{MoveGenerator, RunReport};
use crate::engine::game::{Shortcut, Shortcuts};
use std::sync::atomic::AtomicU16;

/// A generator that runs some word code. It is compiled to machine code once it is hot, provided
/// that the build and the shortcuts allow native code and there is enough memory to compile it.
/// Otherwise it is always interpreted.
pub fn runner(code: WordCode, shortcuts: Shortcuts, budget: &Budget) -> Box<dyn MoveGenerator> {
    if HAS_MACHINE_CODE && shortcuts.has(Shortcut::Native) && Tiered::fits(&code, budget) {
        return Box::new(Tiered::new(code, shortcuts.has(Shortcut::WarmUp)));
    }
    Box::new(Interpreter::new(&code))
}

impl MoveGenerator for Interpreter {
    fn run(&mut self, key: &[u64], table: &[AtomicU16], out: &mut [u64]) -> RunReport {
        Self::run(self, key, table, out)
    }

    fn duplicate(&self) -> Box<dyn MoveGenerator> {
        Box::new(self.clone())
    }
}

impl MoveGenerator for Tiered {
    fn run(&mut self, key: &[u64], table: &[AtomicU16], out: &mut [u64]) -> RunReport {
        Self::run(self, key, table, out)
    }

    fn duplicate(&self) -> Box<dyn MoveGenerator> {
        Box::new(self.clone())
    }
}
