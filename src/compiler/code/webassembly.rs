//! Translates word code to a WebAssembly module, which a browser compiles to machine code.
//!
//! The module imports the memory of the running program as `page.memory`, and exports one function,
//! `run`, with the parameters of an [`Entry`](super::entry::Entry). Each register becomes a
//! local. As in `native`, every address is wrapped round its buffer or tested, and no instruction can
//! trap.
//!
//! WebAssembly has no jumps, but only branches out of nested blocks and back to the start of a
//! loop. Word code is written in a structured way, so each label can be given such a block.

use super::instructions::{
    Action, Instruction, Label, MOST_ITERATIONS, Operand, Operation, Register, WordCode,
};
use crate::engine::game::packing::{BAILED_OUT, FULL, RunReport, Status};
use rustc_hash::FxHashMap;
use std::mem::offset_of;
use wasm_encoder::{
    BlockType, CodeSection, ExportKind, ExportSection, Function, FunctionSection, ImportSection,
    InstructionSink, MemArg, MemArgTarget, MemoryType, Module, TypeSection, ValType,
};

// The locals: first the parameters, then the address of the next word of output, and then the words.
const INPUT: u32 = 0;
const OUTPUT_START: u32 = 1;
const OUTPUT_END: u32 = 2;
const MEMORY: u32 = 3;
const REPORT: u32 = 4;
const TABLE: u32 = 5;
const TABLE_LENGTH: u32 = 6;
const NEXT_OUTPUT: u32 = 7;
const ITERATIONS: u32 = 8;
const FIRST_REGISTER: u32 = 9;

/// Browsers refuse a function with more locals than this.
const MOST_LOCALS: u32 = 50_000;

/// The instructions from `start` up to `end`, which a block or a loop must enclose so that they can
/// branch to a label.
#[derive(Clone, Copy)]
struct Scope {
    label: Label,
    start: usize,
    end: usize,
    is_loop: bool,
}

/// The scope of each label that is jumped to, in the order in which they open. The result is `None`
/// if a jump enters a loop in the middle.
///
/// A loop runs from its label to the last jump back. A block runs from the first jump to its label,
/// and starts earlier if it must, to enclose each scope that it overlaps.
fn scopes(instructions: &[Instruction]) -> Option<Vec<Scope>> {
    let mut places = FxHashMap::default();
    let mut jumps = FxHashMap::<Label, [usize; 2]>::default();
    for (at, instruction) in instructions.iter().enumerate() {
        match instruction.action {
            Action::Label(label) => drop(places.insert(label, at)),
            Action::Jump(label) | Action::JumpIf(label) | Action::JumpUnless(label) => {
                jumps.entry(label).or_insert([at; 2])[1] = at;
            }
            _ => {}
        }
    }
    let mut scopes = Vec::new();
    for (label, [first, last]) in jumps {
        let place = places[&label];
        scopes.push(match (first < place, last < place) {
            (true, true) => Scope { label, start: first, end: place, is_loop: false },
            (false, false) => Scope { label, start: place, end: last + 1, is_loop: true },
            _ => return None,
        });
    }
    // Where a loop and a block end together, the block is the loop's exit, and lies outside it.
    scopes.sort_by_key(|scope| (scope.end, !scope.is_loop));
    let mut outermost = Vec::<Scope>::new();
    for scope in &mut scopes {
        while let Some(inner) = outermost.pop_if(|other| other.end > scope.start) {
            if scope.is_loop && inner.start < scope.start {
                return None;
            }
            scope.start = scope.start.min(inner.start);
        }
        outermost.push(*scope);
    }
    scopes.reverse();
    scopes.sort_by_key(|scope| scope.start);
    Some(scopes)
}

/// The bytes of the module for a program, or `None` if it cannot have one.
pub fn module(code: &WordCode) -> Option<Vec<u8>> {
    let mut writer = Writer {
        bytes: Vec::new(),
        locals: FxHashMap::default(),
        open: Vec::new(),
        memory_words: code.memory.len(),
    };
    writer.write_function(&code.instructions)?;
    let words = writer.locals.len() as u32 + 1;
    if FIRST_REGISTER + words > MOST_LOCALS {
        return None;
    }
    let mut function = Function::new([(1, ValType::I32), (words, ValType::I64)]);
    function.raw(writer.bytes);

    let mut types = TypeSection::new();
    types.ty().function([ValType::I32; NEXT_OUTPUT as usize], []);
    let memory = MemoryType {
        minimum: 0,
        maximum: None,
        memory64: false,
        shared: false,
        page_size_log2: None,
    };
    let mut module = Module::new();
    module
        .section(&types)
        .section(ImportSection::new().import("page", "memory", memory))
        .section(FunctionSection::new().function(0))
        .section(ExportSection::new().export("run", ExportKind::Func, 0))
        .section(CodeSection::new().function(&function));
    Some(module.finish())
}

/// An access of 2^`log` bytes, at an offset from the address on the stack.
fn access(log: u32, offset: usize) -> MemArg {
    MemArg { offset: offset as u64, align: log, target: MemArgTarget::Memory(0), ordering: None }
}

struct Writer {
    bytes: Vec<u8>,
    locals: FxHashMap<Register, u32>,
    /// The blocks around the current point, with the innermost last. Around them all is one more,
    /// whose result is the status of the run.
    open: Vec<Scope>,
    memory_words: usize,
}

impl Writer {
    fn then(&mut self) -> InstructionSink<'_> {
        InstructionSink::new(&mut self.bytes)
    }

    fn local(&mut self, register: Register) -> u32 {
        let next = FIRST_REGISTER + self.locals.len() as u32;
        *self.locals.entry(register).or_insert(next)
    }

    fn push(&mut self, operands: &[Operand]) -> InstructionSink<'_> {
        for operand in operands {
            match *operand {
                Operand::Constant(constant) => _ = self.then().i64_const(constant),
                Operand::Register(register) => {
                    let local = self.local(register);
                    self.then().local_get(local);
                }
            }
        }
        self.then()
    }

    fn write_function(&mut self, instructions: &[Instruction]) -> Option<()> {
        self.then().local_get(OUTPUT_START).local_set(NEXT_OUTPUT);
        self.then().local_get(REPORT).block(BlockType::Result(ValType::I32));
        let mut scopes = scopes(instructions)?.into_iter().peekable();
        for (at, instruction) in instructions.iter().enumerate() {
            while let Some(scope) = scopes.next_if(|scope| scope.start == at) {
                self.open.push(scope);
                if scope.is_loop {
                    self.then().loop_(BlockType::Empty);
                } else {
                    self.then().block(BlockType::Empty);
                }
            }
            self.translate(instruction);
            while self.open.pop_if(|scope| scope.end == at + 1).is_some() {
                self.then().end();
            }
        }
        self.then().i32_const(BAILED_OUT as i32).end();
        self.then().i32_store(access(2, offset_of!(RunReport, status)));
        self.then().local_get(REPORT).local_get(NEXT_OUTPUT).local_get(OUTPUT_START).i32_sub();
        self.then().i32_const(3).i32_shr_u().i64_extend_i32_u();
        self.then().i64_store(access(3, offset_of!(RunReport, written)));
        self.then().local_get(REPORT).local_get(ITERATIONS);
        self.then().i64_store(access(3, offset_of!(RunReport, iterations))).end();
        Some(())
    }

    /// Ends the run with a status, if the 32-bit condition that `write` pushes is not zero.
    fn exit_if(&mut self, status: Status, write: impl FnOnce(&mut Self)) {
        self.then().i32_const(status as i32);
        write(self);
        let depth = self.open.len() as u32;
        self.then().br_if(depth).drop();
    }

    fn depth_of(&self, label: Label) -> u32 {
        let depth = self.open.iter().rev().position(|scope| scope.label == label);
        depth.expect("a jump lies in the scope of its label") as u32
    }

    /// Pushes the address of a word of the program's own memory.
    fn push_address(&mut self, base: u32, index: Operand) -> InstructionSink<'_> {
        let mask = self.memory_words as i32 - 1;
        self.push(&[index])
            .i32_wrap_i64()
            .i32_const(base as i32)
            .i32_add()
            .i32_const(mask)
            .i32_and();
        self.then().i32_const(3).i32_shl().local_get(MEMORY).i32_add();
        self.then()
    }

    fn translate(&mut self, instruction: &Instruction) {
        let operands = &instruction.operands[..];
        match instruction.action {
            Action::Compute(operation) => self.compute(operation, operands[0], operands[1]),
            Action::Select => {
                _ = self.push(&[operands[2], operands[1], operands[0]]).i64_eqz().select();
            }
            Action::Copy => _ = self.push(operands),
            Action::Input(index) => {
                _ = self.then().local_get(INPUT).i64_load(access(3, 8 * index as usize));
            }
            Action::Load(base) => _ = self.push_address(base, operands[0]).i64_load(access(3, 0)),
            Action::Store(base) => {
                self.push_address(base, operands[0]);
                self.push(&operands[1..]).i64_store(access(3, 0));
            }
            Action::LoadTable => {
                self.exit_if(BAILED_OUT, |own| {
                    own.push(operands).local_get(TABLE_LENGTH).i64_extend_i32_u().i64_ge_u();
                });
                self.push(operands).i32_wrap_i64();
                self.then().i32_const(1).i32_shl().local_get(TABLE).i32_add();
                self.then().i64_load16_u(access(1, 0));
            }
            Action::StoreOutput => {
                self.push(&operands[..1]).i32_wrap_i64().i32_const(u16::MAX.into()).i32_and();
                self.then().i32_const(3).i32_shl().local_get(OUTPUT_START).i32_add();
                self.push(&operands[1..]).i64_store(access(3, 0));
            }
            Action::Label(_) => {}
            Action::Jump(label) => {
                let depth = self.depth_of(label);
                self.then().br(depth);
            }
            Action::JumpIf(label) => {
                let depth = self.depth_of(label);
                self.push(operands).i64_eqz().i32_eqz().br_if(depth);
            }
            Action::JumpUnless(label) => {
                let depth = self.depth_of(label);
                self.push(operands).i64_eqz().br_if(depth);
            }
            Action::Require(status) => self.exit_if(status, |own| _ = own.push(operands).i64_eqz()),
            Action::Exit(status) => self.exit_if(status, |own| _ = own.then().i32_const(1)),
            Action::Emit => self.emit(operands),
            Action::CountIteration => {
                self.exit_if(BAILED_OUT, |own| {
                    own.then().local_get(ITERATIONS).i64_const(MOST_ITERATIONS as i64).i64_eq();
                });
                self.then().local_get(ITERATIONS).i64_const(1).i64_add().local_set(ITERATIONS);
            }
        }
        if let Some(result) = instruction.result {
            let local = self.local(result);
            self.then().local_set(local);
            if let Action::Compute(operation) = instruction.action
                && operation.is_checked()
            {
                let words = [operands[0], operands[1], Operand::Register(result)];
                self.exit_if(BAILED_OUT, |own| own.push_overflow(operation, words));
            }
        }
    }

    fn emit(&mut self, words: &[Operand]) {
        let bytes = 8 * words.len() as i32;
        self.exit_if(FULL, |own| {
            own.then()
                .local_get(OUTPUT_END)
                .local_get(NEXT_OUTPUT)
                .i32_sub()
                .i32_const(bytes)
                .i32_lt_u();
        });
        for (at, &word) in words.iter().enumerate() {
            self.then().local_get(NEXT_OUTPUT);
            self.push(&[word]).i64_store(access(3, 8 * at));
        }
        self.then().local_get(NEXT_OUTPUT).i32_const(bytes).i32_add().local_set(NEXT_OUTPUT);
    }

    /// Pushes the result of an operation. One that overflows wraps round.
    fn compute(&mut self, operation: Operation, a: Operand, b: Operand) {
        use Operation as O;
        if operation == O::Divide {
            self.exit_if(BAILED_OUT, |own| _ = own.push(&[b]).i64_const(1).i64_lt_s());
        }
        let operands = match operation {
            O::TrailingZeros | O::PopCount | O::Isqrt => &[a][..],
            O::Min | O::Max => &[a, b, a, b],
            _ => &[a, b],
        };
        let mut code = self.push(operands);
        match operation {
            O::Add | O::CheckedAdd => code.i64_add(),
            O::Subtract | O::CheckedSubtract => code.i64_sub(),
            O::Multiply | O::CheckedMultiply => code.i64_mul(),
            O::Divide => code.i64_div_s(),
            O::And => code.i64_and(),
            O::Or => code.i64_or(),
            O::Xor => code.i64_xor(),
            O::ShiftLeft => code.i64_shl(),
            O::ShiftRight => code.i64_shr_u(),
            O::Equal => code.i64_eq().i64_extend_i32_u(),
            O::Less => code.i64_lt_s().i64_extend_i32_u(),
            O::UnsignedLess => code.i64_lt_u().i64_extend_i32_u(),
            O::Min => code.i64_lt_s().select(),
            O::Max => code.i64_gt_s().select(),
            O::TrailingZeros => code.i64_ctz(),
            O::PopCount => code.i64_popcnt(),
            O::Isqrt => code.f64_convert_i64_s().f64_sqrt().i64_trunc_sat_f64_s(),
        };
    }

    /// Pushes whether a checked operation on `a` and `b` has wrapped round, to give `result`.
    fn push_overflow(&mut self, operation: Operation, [a, b, result]: [Operand; 3]) {
        // A sum overflows if its sign differs from that of both terms, and `a = result + b`.
        let mut differs_from_both = |sum: Operand, terms: [Operand; 2]| {
            terms.into_iter().for_each(|term| _ = self.push(&[sum, term]).i64_xor());
            self.then().i64_and().i64_const(0).i64_lt_s();
        };
        match operation {
            Operation::CheckedAdd => differs_from_both(result, [a, b]),
            Operation::CheckedSubtract => differs_from_both(a, [result, b]),
            _ => {
                // Factors of 32 bits cannot overflow. Any others are tested by a division, unless
                // `a` is 0 or -1, by which it could trap.
                let truth = BlockType::Result(ValType::I32);
                for factor in [a, b] {
                    self.push(&[factor]).i64_const(1 << 31).i64_add();
                }
                self.then().i64_or().i64_const(1 << 32).i64_ge_u();
                self.push(&[a]).i64_const(1).i64_add().i64_const(1).i64_gt_u().i32_and().if_(truth);
                self.push(&[result, a]).i64_div_s();
                self.push(&[b]).i64_ne().else_();
                self.push(&[a]).i64_const(-1).i64_eq();
                self.push(&[b]).i64_const(i64::MIN).i64_eq().i32_and().end();
            }
        }
    }
}
