//! The portable interpreter of word code.
//!
//! Where there is no native compiler, as in WebAssembly, this is all that runs. Elsewhere it runs a
//! program until compiling the program would have paid.

use super::bounds_check::BoundsChecker;
use super::instructions::{Action, MOST_ITERATIONS, Operand, WordCode};
use crate::engine::game::packing::{BAILED_OUT, FULL, RunReport};
use rustc_hash::FxHashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

/// In debug builds, bounds are checked until a program has taken this many steps. That covers its
/// first few hundred runs, without slowing the tests that solve large games.
const CHECKED_STEPS: u64 = 1 << 17;

/// An instruction in the form that is quickest to interpret. Each operand is the index of a
/// register, and the label of a jump is the index of a step.
#[derive(Clone, Copy)]
struct InterpreterStep {
    action: Action,
    /// The register that it writes. An `Emit` has one step for each word, and there this is the
    /// number of words that are still to come, including this one.
    result: u32,
    operands: [u32; 3],
}

/// A program that is ready to be interpreted, with its own registers and memory.
#[derive(Clone)]
pub struct Interpreter {
    steps: Arc<[InterpreterStep]>,
    /// The program's registers, and after them one register for each of its constants.
    registers: Vec<i64>,
    pub(super) memory: Vec<i64>,
    /// How many steps it has taken, over all its runs.
    pub(super) steps_taken: u64,
    /// Present only in debug builds.
    checker: Option<Box<BoundsChecker>>,
}

impl Interpreter {
    pub fn new(code: &WordCode) -> Self {
        assert!(code.memory.len().is_power_of_two(), "addresses are wrapped with a mask");
        let used = code.instructions.iter().flat_map(|one| one.reads().chain(one.result));
        let mut registers = vec![0; used.max().map_or(1, |last| last as usize + 1)];
        let mut constants = FxHashMap::default();
        let mut register_of = |operand: &Operand| match *operand {
            Operand::Register(register) => register,
            Operand::Constant(constant) => *constants.entry(constant).or_insert_with(|| {
                registers.push(constant);
                registers.len() as u32 - 1
            }),
        };
        let mut destinations = FxHashMap::default();
        let mut steps = Vec::new();
        let mut claims = Vec::new();
        for instruction in &code.instructions {
            let action = instruction.action;
            let operands = &instruction.operands;
            match action {
                Action::Label(label) => drop(destinations.insert(label, steps.len() as u32)),
                Action::Emit => {
                    for (at, word) in operands.iter().enumerate() {
                        let to_come = (operands.len() - at) as u32;
                        let operands = [register_of(word); 3];
                        steps.push(InterpreterStep { action, result: to_come, operands });
                        claims.push(instruction.claimed_bounds.get(at..=at).unwrap_or(&[]));
                    }
                }
                _ => {
                    let operands = [0, 1, 2].map(|at| operands.get(at).map_or(0, &mut register_of));
                    steps.push(InterpreterStep {
                        action,
                        result: instruction.result.unwrap_or(0),
                        operands,
                    });
                    claims.push(&instruction.claimed_bounds[..]);
                }
            }
        }
        for step in &mut steps {
            if let Action::Jump(label) | Action::JumpIf(label) | Action::JumpUnless(label) =
                &mut step.action
            {
                *label = destinations[label];
            }
        }
        let memory = code.memory.clone();
        let checker = cfg!(debug_assertions)
            .then(|| Box::new(BoundsChecker::new(&claims, registers.len(), memory.len())));
        Self { steps: steps.into(), registers, memory, steps_taken: 0, checker }
    }

    /// Runs the program once. The report leaves `interpreted` at zero.
    pub fn run(&mut self, input: &[u64], table: &[AtomicU16], out: &mut [u64]) -> RunReport {
        if cfg!(debug_assertions)
            && self.steps_taken < CHECKED_STEPS
            && let Some(mut checker) = self.checker.take()
        {
            let report = self.run_observed(input, table, out, |index, step, registers| {
                checker.check(index, step.action, step.result, step.operands, registers);
            });
            self.checker = Some(checker);
            return report;
        }
        self.run_observed(input, table, out, |_, _, _| {})
    }

    /// Runs the program, and shows `observe` each step and the registers before the step is taken.
    #[inline(always)]
    fn run_observed(
        &mut self,
        input: &[u64],
        table: &[AtomicU16],
        out: &mut [u64],
        mut observe: impl FnMut(usize, &InterpreterStep, &[i64]),
    ) -> RunReport {
        let steps = &self.steps[..];
        let registers = &mut self.registers[..];
        let memory = &mut self.memory[..];
        let address_mask = memory.len() - 1;
        let mut next = 0;
        let mut written = 0;
        let mut iterations = 0;
        let mut taken = 0;
        let status = loop {
            observe(next, &steps[next], registers);
            let InterpreterStep { action, result, operands } = &steps[next];
            let a = registers[operands[0] as usize];
            let b = registers[operands[1] as usize];
            let address = |base: u32| (base as usize).wrapping_add(a as usize) & address_mask;
            next += 1;
            taken += 1;
            match *action {
                Action::Compute(operation) => match operation.apply(a, b) {
                    Some(value) => registers[*result as usize] = value,
                    None => break BAILED_OUT,
                },
                Action::Select => {
                    let c = registers[operands[2] as usize];
                    registers[*result as usize] = std::hint::select_unpredictable(a != 0, b, c);
                }
                Action::Copy => registers[*result as usize] = a,
                Action::Input(at) => registers[*result as usize] = input[at as usize] as i64,
                Action::Load(base) => registers[*result as usize] = memory[address(base)],
                Action::Store(base) => memory[address(base)] = b,
                Action::LoadTable => match usize::try_from(a).ok().and_then(|at| table.get(at)) {
                    Some(entry) => registers[*result as usize] = entry.load(Relaxed).into(),
                    None => break BAILED_OUT,
                },
                Action::StoreOutput => out[usize::from(a as u16)] = b as u64,
                Action::Jump(step) => next = step as usize,
                Action::JumpIf(step) if a != 0 => next = step as usize,
                Action::JumpUnless(step) if a == 0 => next = step as usize,
                Action::Require(status) if a == 0 => break status,
                Action::Exit(status) => break status,
                Action::Emit if written + *result as usize > out.len() => break FULL,
                Action::Emit => {
                    out[written] = a as u64;
                    written += 1;
                }
                Action::CountIteration if iterations == MOST_ITERATIONS => break BAILED_OUT,
                Action::CountIteration => iterations += 1,
                Action::Label(_)
                | Action::JumpIf(_)
                | Action::JumpUnless(_)
                | Action::Require(_) => {}
            }
        };
        self.steps_taken += taken;
        RunReport { status, written: written as u64, iterations, interpreted: 0 }
    }
}
