//! Compiles word code to machine code, through Cranelift.
//!
//! Each register becomes a Cranelift variable, and Cranelift builds the SSA form. The machine code
//! is memory-safe whatever the word code says: every address is wrapped round its buffer or tested,
//! and no instruction can trap. So a mistake in the word code can give a wrong result, but cannot
//! corrupt the process.

use super::entry::Entry;
use super::instructions::{
    Action, Instruction, Label, MOST_ITERATIONS, Operand, Operation, Register, WordCode,
};
use crate::engine::game::packing::{BAILED_OUT, FULL, RunReport, Status};
use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::types::{F64, I16, I32, I64};
use cranelift_codegen::ir::{AbiParam, Block, InstBuilder, MemFlagsData, Value};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};
use rustc_hash::{FxHashMap, FxHashSet};
use std::mem::offset_of;
use std::sync::Mutex;

/// How many parameters an [`Entry`] has.
const PARAMETERS: usize = 7;

/// The owner of the executable memory. The mutex only makes this type `Sync`.
pub struct Loaded(Mutex<Option<JITModule>>);

impl Drop for Loaded {
    fn drop(&mut self) {
        if let Ok(module) = self.0.get_mut()
            && let Some(module) = module.take()
        {
            // SAFETY: the entry is called only through the `MachineCode` that holds this.
            unsafe { module.free_memory() };
        }
    }
}

/// Compiles a program. The result is `None` if Cranelift does not support this machine, or if the
/// process may not make memory executable.
pub fn load(code: &WordCode) -> Option<(Entry, Loaded)> {
    let mut flags = settings::builder();
    flags.set("opt_level", "speed").ok()?;
    // This flag would verify the function again after each of Cranelift's own passes. Only our
    // translation needs verifying, which is done once, below.
    flags.set("enable_verifier", "false").ok()?;
    let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
    if isa.pointer_type() != I64 {
        return None;
    }
    let mut module = JITModule::new(JITBuilder::with_isa(isa, default_libcall_names()));
    let mut context = module.make_context();
    context.func.signature.params.extend([AbiParam::new(I64); PARAMETERS]);
    let id = module.declare_anonymous_function(&context.func.signature).ok()?;

    let mut scratch = FunctionBuilderContext::new();
    let function = FunctionBuilder::new(&mut context.func, &mut scratch);
    let reads_table = code.instructions.iter().any(|one| one.action == Action::LoadTable);
    let mut translator = CraneliftWriter::new(function, code.memory.len(), reads_table);
    code.instructions.iter().for_each(|instruction| translator.translate(instruction));
    translator.finish().finalize(module.target_config());
    if cfg!(debug_assertions)
        && let Err(errors) = cranelift_codegen::verify_function(&context.func, module.isa())
    {
        panic!("Cranelift's verifier rejects the translation: {errors}\n{code}");
    }

    module.define_function(id, &mut context).ok()?;
    module.finalize_definitions().ok()?;
    let address = module.get_finalized_function(id);
    // SAFETY: the function was built with as many 64-bit parameters as an `Entry` has, in the
    // machine's own calling convention.
    let entry = unsafe { std::mem::transmute::<*const u8, Entry>(address) };
    Some((entry, Loaded(Mutex::new(Some(module)))))
}

/// The parameters of an [`Entry`], as Cranelift's values.
#[derive(Clone, Copy)]
struct Parameters {
    input: Value,
    output_start: Value,
    output_end: Value,
    memory: Value,
    report: Value,
    table: Value,
    table_length: Value,
}

/// Translates word code to Cranelift's IR, one instruction at a time.
struct CraneliftWriter<'f> {
    function: FunctionBuilder<'f>,
    parameters: Parameters,
    memory_words: usize,
    /// The address at which the next word of output goes.
    next_output: Variable,
    iterations: Variable,
    registers: FxHashMap<Register, Variable>,
    labels: FxHashMap<Label, Block>,
    /// For each status, the block that ends the run with it. [`Self::finish`] fills these in.
    exits: Vec<(Status, Block)>,
    /// The comparison behind each truth that has one, so that negating it costs nothing.
    comparisons: FxHashMap<Value, (IntCC, Value, Value)>,
    /// In a program that reads the table: the two conditions of each `and`.
    conjunctions: Option<FxHashMap<Value, [Value; 2]>>,
    /// The entries of the table, and the flags that are taken from them.
    entries: FxHashSet<Value>,
    /// Whether the code up to the next label seldom runs. Most options are in the table, so that
    /// holds of the code which a jump on an entry's flags skips.
    is_cold: bool,
}

impl<'f> CraneliftWriter<'f> {
    fn new(mut function: FunctionBuilder<'f>, memory_words: usize, reads_table: bool) -> Self {
        let first = function.create_block();
        function.append_block_params_for_function_params(first);
        function.switch_to_block(first);
        let values = function.block_params(first);
        let parameters = Parameters {
            input: values[0],
            output_start: values[1],
            output_end: values[2],
            memory: values[3],
            report: values[4],
            table: values[5],
            table_length: values[6],
        };
        let next_output = function.declare_var(I64);
        let iterations = function.declare_var(I64);
        let zero = function.ins().iconst(I64, 0);
        function.def_var(next_output, parameters.output_start);
        function.def_var(iterations, zero);
        Self {
            function,
            parameters,
            memory_words,
            next_output,
            iterations,
            registers: FxHashMap::default(),
            labels: FxHashMap::default(),
            exits: Vec::new(),
            comparisons: FxHashMap::default(),
            conjunctions: reads_table.then(FxHashMap::default),
            entries: FxHashSet::default(),
            is_cold: false,
        }
    }

    /// Closes the last block, which no run reaches, and writes the blocks that fill in the report.
    fn finish(mut self) -> FunctionBuilder<'f> {
        let bail_out = self.exit(BAILED_OUT);
        let function = &mut self.function;
        let Parameters { output_start, report, .. } = self.parameters;
        function.ins().jump(bail_out, &[]);
        for &(status, block) in &self.exits {
            function.switch_to_block(block);
            let end = function.use_var(self.next_output);
            let iterations = function.use_var(self.iterations);
            let bytes = function.ins().isub(end, output_start);
            let three = function.ins().iconst(I64, 3);
            let written = function.ins().ushr(bytes, three);
            let status = function.ins().iconst(I32, i64::from(status));
            for (value, offset) in [
                (status, offset_of!(RunReport, status)),
                (written, offset_of!(RunReport, written)),
                (iterations, offset_of!(RunReport, iterations)),
            ] {
                function.ins().store(MemFlagsData::trusted(), value, report, offset as i32);
            }
            function.ins().return_(&[]);
        }
        self.function.seal_all_blocks();
        self.function
    }

    /// The block that ends the run with a status.
    fn exit(&mut self, status: Status) -> Block {
        if let Some(&(_, block)) = self.exits.iter().find(|exit| exit.0 == status) {
            return block;
        }
        let block = self.function.create_block();
        self.function.set_cold_block(block);
        self.exits.push((status, block));
        block
    }

    fn label(&mut self, label: Label) -> Block {
        *self.labels.entry(label).or_insert_with(|| self.function.create_block())
    }

    fn register(&mut self, register: Register) -> Variable {
        *self.registers.entry(register).or_insert_with(|| self.function.declare_var(I64))
    }

    fn constant(&mut self, constant: i64) -> Value {
        self.function.ins().iconst(I64, constant)
    }

    /// Jumps to `block` if the condition's truth is `when`, or always if there is no condition.
    /// Translation goes on in a new block.
    fn branch(&mut self, condition: Option<Value>, when: bool, block: Block) {
        // The conditions of a game of ints are easy to predict, so two branches are quicker than
        // working out their conjunction.
        let conjunction = |condition| self.conjunctions.as_ref()?.get(&condition).copied();
        if let Some(both) = condition.and_then(conjunction).filter(|_| !when) {
            return both.into_iter().for_each(|one| self.branch(Some(one), false, block));
        }
        let onward = self.function.create_block();
        if self.is_cold {
            self.function.set_cold_block(onward);
        }
        let [yes, no] = if when { [block, onward] } else { [onward, block] };
        match condition {
            Some(condition) => self.function.ins().brif(condition, yes, &[], no, &[]),
            None => self.function.ins().jump(block, &[]),
        };
        self.function.seal_block(onward);
        self.function.switch_to_block(onward);
    }

    /// Ends the run with `status` if the condition's truth is `when`, or always if there is no
    /// condition.
    fn leave_if(&mut self, condition: Option<Value>, when: bool, status: Status) {
        let exit = self.exit(status);
        self.branch(condition, when, exit);
    }

    /// The machine address of the word of memory at `base + index`, wrapped round.
    fn address(&mut self, base: u32, index: Value) -> Value {
        let base = self.constant(base.into());
        let last = self.constant(self.memory_words as i64 - 1);
        let three = self.constant(3);
        let place = self.function.ins().iadd(index, base);
        let wrapped = self.function.ins().band(place, last);
        let bytes = self.function.ins().ishl(wrapped, three);
        self.function.ins().iadd(self.parameters.memory, bytes)
    }

    fn translate(&mut self, instruction: &Instruction) {
        let value = |operand: &Operand| match *operand {
            Operand::Constant(constant) => self.constant(constant),
            Operand::Register(register) => {
                let variable = self.register(register);
                self.function.use_var(variable)
            }
        };
        let operands: Vec<Value> = instruction.operands.iter().map(value).collect();
        let result = match instruction.action {
            Action::Compute(Operation::Xor)
                if instruction.operands[1] == Operand::Constant(1)
                    && let Some(&(how, a, b)) = self.comparisons.get(&operands[0]) =>
            {
                self.compare(how.complement(), a, b)
            }
            Action::Compute(operation) => {
                let result = self.compute(operation, operands[0], operands[1]);
                if operation == Operation::And && self.entries.contains(&operands[0]) {
                    self.entries.insert(result);
                }
                result
            }
            Action::Select => {
                let chosen = self.function.ins().select(operands[0], operands[1], operands[2]);
                if let Some(conjunctions) = &mut self.conjunctions
                    && instruction.operands[2] == Operand::Constant(0)
                {
                    conjunctions.insert(chosen, [operands[0], operands[1]]);
                }
                chosen
            }
            Action::Copy => operands[0],
            Action::Input(at) => {
                let input = self.parameters.input;
                self.function.ins().load(I64, MemFlagsData::trusted(), input, 8 * at as i32)
            }
            Action::Load(base) => {
                let address = self.address(base, operands[0]);
                self.function.ins().load(I64, MemFlagsData::trusted(), address, 0)
            }
            Action::LoadTable => {
                let Parameters { table, table_length, .. } = self.parameters;
                let index = operands[0];
                let is_inside = self.compare(IntCC::UnsignedLessThan, index, table_length);
                self.leave_if(Some(is_inside), false, BAILED_OUT);
                let one = self.constant(1);
                let function = &mut self.function;
                let bytes = function.ins().ishl(index, one);
                let address = function.ins().iadd(table, bytes);
                // An aligned load cannot be torn by another thread's store.
                let entry = function.ins().uload16(I64, MemFlagsData::trusted(), address, 0);
                self.entries.insert(entry);
                entry
            }
            action => return self.act(action, &operands),
        };
        if let Some(register) = instruction.result {
            let variable = self.register(register);
            self.function.def_var(variable, result);
        }
    }

    /// Translates an action that has no result.
    fn act(&mut self, action: Action, operands: &[Value]) {
        let first = operands.first().copied();
        match action {
            Action::Store(base) => {
                let address = self.address(base, operands[0]);
                self.function.ins().store(MemFlagsData::trusted(), operands[1], address, 0);
            }
            Action::StoreOutput => {
                let start = self.parameters.output_start;
                let three = self.constant(3);
                let function = &mut self.function;
                let low = function.ins().ireduce(I16, operands[0]);
                let index = function.ins().uextend(I64, low);
                let bytes = function.ins().ishl(index, three);
                let address = function.ins().iadd(start, bytes);
                function.ins().store(MemFlagsData::trusted(), operands[1], address, 0);
            }
            Action::Label(label) => {
                let block = self.label(label);
                self.function.ins().jump(block, &[]);
                self.function.switch_to_block(block);
                self.is_cold = false;
            }
            Action::Jump(label) | Action::JumpIf(label) | Action::JumpUnless(label) => {
                let block = self.label(label);
                self.is_cold |= matches!(action, Action::JumpIf(_))
                    && first.is_some_and(|flags| self.entries.contains(&flags));
                self.branch(first, !matches!(action, Action::JumpUnless(_)), block);
            }
            Action::Require(status) | Action::Exit(status) => self.leave_if(first, false, status),
            Action::Emit => {
                let start = self.function.use_var(self.next_output);
                let bytes = self.constant(8 * operands.len() as i64);
                let end = self.function.ins().iadd(start, bytes);
                let limit = self.parameters.output_end;
                let is_full = self.function.ins().icmp(IntCC::UnsignedGreaterThan, end, limit);
                self.leave_if(Some(is_full), true, FULL);
                for (offset, &word) in (0..).step_by(8).zip(operands) {
                    self.function.ins().store(MemFlagsData::trusted(), word, start, offset);
                }
                self.function.def_var(self.next_output, end);
            }
            Action::CountIteration => {
                let iterations = self.function.use_var(self.iterations);
                let most = self.constant(MOST_ITERATIONS as i64);
                let one = self.constant(1);
                let is_last = self.function.ins().icmp(IntCC::Equal, iterations, most);
                self.leave_if(Some(is_last), true, BAILED_OUT);
                let more = self.function.ins().iadd(iterations, one);
                self.function.def_var(self.iterations, more);
            }
            _ => unreachable!("every other action has a result"),
        }
    }

    /// The truth of a comparison, as a word.
    fn compare(&mut self, how: IntCC, a: Value, b: Value) -> Value {
        let holds = self.function.ins().icmp(how, a, b);
        let truth = self.function.ins().uextend(I64, holds);
        self.comparisons.insert(truth, (how, a, b));
        truth
    }

    fn compute(&mut self, operation: Operation, a: Value, b: Value) -> Value {
        use Operation as O;
        let ins = self.function.ins();
        match operation {
            O::Add => ins.iadd(a, b),
            O::Subtract => ins.isub(a, b),
            O::Multiply => ins.imul(a, b),
            O::CheckedAdd | O::CheckedSubtract | O::CheckedMultiply => {
                let (result, overflows) = match operation {
                    O::CheckedAdd => ins.sadd_overflow(a, b),
                    O::CheckedSubtract => ins.ssub_overflow(a, b),
                    _ => ins.smul_overflow(a, b),
                };
                self.leave_if(Some(overflows), true, BAILED_OUT);
                result
            }
            O::Divide => {
                // A trap would end the process, so the divisor is not taken on trust.
                let one = ins.iconst(I64, 1);
                let divisor = self.function.ins().smax(b, one);
                self.function.ins().sdiv(a, divisor)
            }
            O::And => ins.band(a, b),
            O::Or => ins.bor(a, b),
            O::Xor => ins.bxor(a, b),
            O::ShiftLeft => ins.ishl(a, b),
            O::ShiftRight => ins.ushr(a, b),
            O::Equal | O::Less | O::UnsignedLess => {
                let how = match operation {
                    O::Equal => IntCC::Equal,
                    O::Less => IntCC::SignedLessThan,
                    _ => IntCC::UnsignedLessThan,
                };
                self.compare(how, a, b)
            }
            O::Min => ins.smin(a, b),
            O::Max => ins.smax(a, b),
            O::TrailingZeros => ins.ctz(a),
            O::PopCount => ins.popcnt(a),
            O::Isqrt => {
                let real = ins.fcvt_from_sint(F64, a);
                let root = self.function.ins().sqrt(real);
                self.function.ins().fcvt_to_sint_sat(I64, root)
            }
        }
    }
}
