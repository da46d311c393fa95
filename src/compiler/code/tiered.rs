//! Tiered execution: a program is interpreted at first, and compiled to machine code once it is
//! hot.
//!
//! Most programs run too briefly to repay compiling. So a program is compiled when interpreting it
//! has cost nearly as much as compiling would, which is never much worse than the better choice.

use super::instructions::WordCode;
use super::interpreter::Interpreter;
use super::machine_code::MachineCode;
use crate::base::budget::Budget;
use crate::engine::game::packing::RunReport;
use std::sync::atomic::AtomicU16;
use std::sync::{Arc, OnceLock};

/// The memory that Cranelift needs for each instruction, estimated from the largest programs seen.
const BYTES_TO_COMPILE_AN_INSTRUCTION: usize = 16 << 10;

/// A program that is interpreted until it is hot. Its clones share the machine code.
#[derive(Clone)]
pub struct Tiered {
    /// Machine code uses the interpreter's memory too.
    interpreter: Interpreter,
    /// The program is compiled once the interpreter has taken this many steps.
    threshold: u64,
    shared: Arc<SharedCode>,
}

struct SharedCode {
    code: WordCode,
    /// Set on the first attempt to compile. It holds `None` if this machine cannot run compiled
    /// code.
    compiled: OnceLock<Option<MachineCode>>,
}

impl Tiered {
    /// Whether there is enough memory to compile a program.
    pub fn fits(code: &WordCode, budget: &Budget) -> bool {
        budget.fits(BYTES_TO_COMPILE_AN_INSTRUCTION * code.instructions.len(), 1.0)
    }

    /// If `warms_up` is false, the program is never interpreted first, but is compiled on its first
    /// run.
    pub fn new(code: WordCode, warms_up: bool) -> Self {
        // About what compiling costs, in steps of the interpreter. The square is the cost of
        // register allocation.
        let size = code.instructions.len() as u64;
        let threshold = if warms_up { 80_000 + 700 * size + size * size / 4 } else { 0 };
        let interpreter = Interpreter::new(&code);
        let shared = Arc::new(SharedCode { code, compiled: OnceLock::new() });
        Self { interpreter, threshold, shared }
    }

    /// Runs the program once.
    #[inline]
    pub fn run(&mut self, input: &[u64], table: &[AtomicU16], out: &mut [u64]) -> RunReport {
        let SharedCode { code, compiled } = &*self.shared;
        let before = self.interpreter.steps_taken;
        if before >= self.threshold
            && let Some(compiled) = compiled.get_or_init(|| MachineCode::compile(code))
        {
            return compiled.run(input, table, out, &mut self.interpreter.memory);
        }
        let report = self.interpreter.run(input, table, out);
        RunReport { interpreted: self.interpreter.steps_taken - before, ..report }
    }
}
