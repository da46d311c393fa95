//! Writes word code, and optimises it on the way.
//!
//! The builder folds constants, applies the identities and the bounds of [`word`](super::word), and
//! eliminates common subexpressions: a computation that has surely run on the way to the current
//! point is not repeated. Its callers write structured code, so a stack is enough to tell which
//! computations those are. Placing a label forgets all that were written since its [`JumpTarget`]
//! was made.
//!
//! It also remembers the inequalities that the jumps on the way have established. In a loop over
//! `k` up to `n`, or under `if k <= n`, it knows that `n - k` is not negative, and so needs no test
//! that the difference fits its slot in a key.
//!
//! Code can be taken back to a [`Checkpoint`], so a caller can try one translation, and fall back
//! to another.

use super::dead_code::without_dead_code;
use super::instructions::{
    Action, Instruction, Label, Operand, Operands, Operation, Register, WordBounds, WordCode,
};
use super::word::{Word, by_identity, result_bounds};
use crate::engine::game::packing::{BAILED_OUT, Status};
use rustc_hash::FxHashMap;

/// The most instructions that if-conversion makes unconditional. Running a few needlessly costs
/// less than a branch, which may be mispredicted.
const LONGEST_IF_CONVERTED: usize = 12;

/// How many instructions back the builder looks for the one that computed a word.
const LONGEST_LOOK_BACK: usize = 32;

/// A register that may be written many times.
#[derive(Clone, Copy)]
pub struct WordVariable(Register);

/// A label to jump to. A forward jump may skip the code that is written between making the target
/// and placing it. The words that this code computes then hold garbage. So after the label, such a
/// word may be used only in a `select` that discards it whenever the jump was taken.
#[derive(Clone, Copy)]
pub struct JumpTarget {
    label: Label,
    /// How many computations were available when the target was made.
    available: usize,
    /// How many inequalities had ever been learnt by then.
    inequalities: usize,
}

/// The two labels of a loop that is being written.
#[derive(Clone, Copy)]
pub struct LoopLabels {
    head: JumpTarget,
    /// A jump to this target leaves the loop.
    pub exit: JumpTarget,
}

/// A point in the writing, to look back on or to roll back to.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    instructions: usize,
    available: usize,
    inequalities: usize,
    next_register: Register,
    early_exits: usize,
}

/// What a jump that was not taken has shown: `greater - lesser` is at least `gap`.
struct Inequality {
    lesser: Operand,
    greater: Operand,
    gap: i64,
    /// How many had been learnt before it.
    serial: usize,
}

/// An instruction whose result depends only on its operands.
type Computation = (Action, Operands);

/// Where a computation was written.
#[derive(Clone, Copy)]
struct WrittenAt {
    register: Register,
    /// The index of its instruction. If-conversion may since have moved it a little earlier.
    index: usize,
}

/// A program that is being written.
#[derive(Default)]
pub struct CodeBuilder {
    /// Whether [`Self::comment`] does anything. Only a listing needs comments.
    pub keeps_comments: bool,
    /// Set while writing code that may branch on garbage words, in which case a later `select`
    /// discards its result. The interpreter does not check the bounds in such code.
    pub is_speculative: bool,
    /// If set, [`Self::require`] ends a run with this status, so that its place can be told.
    pub bail_out_status: Option<Status>,
    instructions: Vec<Instruction>,
    memory: Vec<i64>,
    /// The address of each constant table, so that equal tables share their memory.
    tables: FxHashMap<Vec<i64>, u32>,
    /// The computations that have surely run on the way to the current point.
    available: FxHashMap<Computation, WrittenAt>,
    /// The same computations, in the order in which they were written.
    available_stack: Vec<Computation>,
    /// The inequalities that hold at the current point, and how many have ever been learnt.
    inequalities: Vec<Inequality>,
    inequalities_learnt: usize,
    last_register: Register,
    last_label: Label,
    /// How many requirements and checked operations have been written.
    early_exits: usize,
}

fn operands_of(words: &[Word]) -> Operands {
    words.iter().map(|word| word.operand()).collect()
}

// Writing instructions.
impl CodeBuilder {
    pub fn instruction_count(&self) -> usize {
        self.instructions.len()
    }

    pub fn memory_words(&self) -> usize {
        self.memory.len()
    }

    /// The finished program, without its dead code.
    pub fn finish(mut self) -> WordCode {
        self.memory.resize(self.memory.len().next_power_of_two(), 0);
        WordCode { instructions: without_dead_code(&self.instructions, 0), memory: self.memory }
    }

    fn instruction(&self, action: Action, result: Option<Register>, words: &[Word]) -> Instruction {
        let is_checked = cfg!(debug_assertions) && !self.is_speculative;
        let claimed = if is_checked { words } else { &[] };
        let claimed_bounds = claimed.iter().map(|word| word.bounds()).collect();
        Instruction { action, result, operands: operands_of(words), claimed_bounds, comment: None }
    }

    /// Writes an instruction that has no result.
    fn act(&mut self, action: Action, operands: &[Word]) {
        self.instructions.push(self.instruction(action, None, operands));
    }

    /// A word in a new register that no instruction writes. It stands for an unknown, in code that
    /// is written only to be examined.
    pub fn placeholder(&mut self, bounds: WordBounds) -> Word {
        self.last_register += 1;
        Word::in_register(self.last_register, bounds)
    }

    /// Writes an instruction whose result goes to a new register.
    fn define(&mut self, action: Action, operands: &[Word], bounds: WordBounds) -> Word {
        let word = self.placeholder(bounds);
        self.instructions.push(self.instruction(action, Some(word.register), operands));
        word
    }

    /// The result of a computation, which is written only if it is neither constant nor available.
    fn define_once(&mut self, action: Action, operands: &[Word], bounds: WordBounds) -> Word {
        if bounds.least == bounds.most {
            return Word::of(bounds.least);
        }
        let computation = (action, operands_of(operands));
        if let Some(&definition) = self.available.get(&computation) {
            if cfg!(debug_assertions) {
                self.widen_claims(definition, operands);
            }
            return Word::in_register(definition.register, bounds);
        }
        let index = self.instructions.len();
        let word = self.define(action, operands, bounds);
        self.available.insert(computation.clone(), WrittenAt { register: word.register, index });
        self.available_stack.push(computation);
        word
    }

    /// When an instruction's result is reused, widens the bounds that it claims for its operands to
    /// cover the new use. It may have been written under a condition that narrowed those bounds,
    /// and if-conversion may since have removed the condition's jump.
    fn widen_claims(&mut self, definition: WrittenAt, operands: &[Word]) {
        let end = self.instructions.len().min(definition.index + 1);
        let mut earlier = self.instructions[..end].iter_mut();
        let writer = earlier.rfind(|other| other.result == Some(definition.register));
        let claims = writer.into_iter().flat_map(|writer| &mut writer.claimed_bounds);
        for (claim, operand) in claims.zip(operands) {
            *claim = claim.union(operand.bounds());
        }
    }

    /// Puts a remark for the listing on the first instruction since `start` that has an effect. Any
    /// other instruction might be removed as dead code.
    pub fn comment(&mut self, start: Checkpoint, text: impl FnOnce() -> String) {
        let mut written = self.instructions[start.instructions..].iter_mut();
        if self.keeps_comments
            && let Some(first) = written.find(|instruction| instruction.has_effect())
        {
            let comment = match first.comment.take() {
                Some(inner) => format!("{}; {inner}", text()),
                None => text(),
            };
            first.comment = Some(comment.into());
        }
    }
}

// Arithmetic and logic. A *truth* is a word that is 0 or 1.
impl CodeBuilder {
    /// One of the words that the program is given.
    pub fn input(&mut self, index: usize) -> Word {
        self.define_once(Action::Input(index as u32), &[], WordBounds::ANY)
    }

    /// The result of an operation. A checked operation loses its check if the bounds of its
    /// operands show that it cannot overflow.
    pub fn compute(&mut self, op: Operation, a: impl Into<Word>, b: impl Into<Word>) -> Word {
        use Operation as O;
        let mut a: Word = a.into();
        let mut b: Word = b.into();
        if let Some(result) = a.constant().zip(b.constant()).and_then(|(a, b)| op.apply(a, b)) {
            return Word::of(result);
        }
        let bounds = result_bounds(op, a, b);
        let op = match (op, bounds) {
            (O::CheckedAdd, Some(_)) => O::Add,
            (O::CheckedSubtract, Some(_)) => O::Subtract,
            (O::CheckedMultiply, Some(_)) => O::Multiply,
            _ => op,
        };
        let commutes = matches!(op, O::Add | O::Multiply | O::And | O::Or | O::Xor | O::Equal);
        if commutes && a.constant().is_some() {
            std::mem::swap(&mut a, &mut b);
        }
        self.early_exits += usize::from(op.is_checked());
        let bounds = match bounds {
            Some(WordBounds { least, most }) if op == O::Subtract => {
                WordBounds::new(self.least_difference(a, b).clamp(least, most), most)
            }
            bounds => bounds.unwrap_or(WordBounds::ANY),
        };
        by_identity(op, a, b)
            .unwrap_or_else(|| self.define_once(Action::Compute(op), &[a, b], bounds))
    }

    /// The result of an operation that has one operand.
    pub fn unary(&mut self, op: Operation, a: Word) -> Word {
        self.compute(op, a, Word::ZERO)
    }

    pub fn and(&mut self, a: Word, b: impl Into<Word>) -> Word {
        self.compute(Operation::And, a, b)
    }

    pub fn or(&mut self, a: Word, b: Word) -> Word {
        self.compute(Operation::Or, a, b)
    }

    pub fn not(&mut self, truth: Word) -> Word {
        self.compute(Operation::Xor, truth, Word::TRUE)
    }

    /// 1 if the word is not zero, and else 0.
    pub fn is_nonzero(&mut self, word: Word) -> Word {
        if word.least >= 0 && word.most <= 1 {
            word
        } else {
            self.compute(Operation::UnsignedLess, Word::ZERO, word)
        }
    }

    /// The nearest value to `word` that lies from `least` to `most`.
    pub fn clamp(&mut self, word: Word, least: i64, most: i64) -> Word {
        let raised = self.compute(Operation::Max, word, least);
        self.compute(Operation::Min, raised, most)
    }

    /// The truth of `least <= word <= most`, by one unsigned comparison.
    pub fn lies_within(&mut self, word: Word, least: i64, most: i64) -> Word {
        if least > most || word.most < least || word.least > most {
            return Word::FALSE;
        } else if word.least >= least && word.most <= most {
            return Word::TRUE;
        }
        let offset = self.compute(Operation::Subtract, word, least);
        self.compute(Operation::UnsignedLess, offset, most.wrapping_sub(least).wrapping_add(1))
    }

    /// `yes` if `truth` is 1, and `no` if it is 0, without a branch.
    pub fn select(&mut self, truth: Word, yes: Word, no: Word) -> Word {
        match truth.constant() {
            Some(0) => no,
            Some(_) => yes,
            None if yes == no => yes,
            None if yes == Word::TRUE && no == Word::FALSE => truth,
            None => {
                self.define_once(Action::Select, &[truth, yes, no], yes.bounds().union(no.bounds()))
            }
        }
    }
}

// Memory, variables and output.
impl CodeBuilder {
    /// `entries[index]`, from a constant table. The result means nothing where the entry is `None`
    /// or the index is out of range.
    pub fn lookup(&mut self, index: Word, entries: &[Option<i64>]) -> Word {
        let values = || entries.iter().flatten().copied();
        let Some((least, most)) = values().min().zip(values().max()) else { return Word::ZERO };
        if let Some(index) = index.constant() {
            return Word::of(entries.get(index as usize).copied().flatten().unwrap_or(least));
        }
        // A table that only adds a constant to its index needs no memory.
        let present = || (0i64..).zip(entries).filter_map(|(at, entry)| Some((at, (*entry)?)));
        if let Some((first_at, first)) = present().next()
            && present().all(|(at, entry)| entry.checked_sub(first) == Some(at - first_at))
        {
            let offset = first.wrapping_sub(first_at);
            return self.compute(Operation::Add, index, offset).within(least, most);
        }
        let table: Vec<i64> = entries.iter().map(|entry| entry.unwrap_or(least)).collect();
        let address = *self.tables.entry(table).or_insert_with_key(|table| {
            self.memory.extend(table);
            (self.memory.len() - table.len()) as u32
        });
        self.define_once(Action::Load(address), &[index], WordBounds::new(least, most))
    }

    /// The address of some new scratch memory. It is not cleared between runs.
    pub fn reserve(&mut self, words: usize) -> u32 {
        self.memory.resize(self.memory.len() + words, 0);
        (self.memory.len() - words) as u32
    }

    /// Reads scratch memory. The caller promises that what it stored there is within `bounds`.
    pub fn load(&mut self, address: u32, index: Word, bounds: WordBounds) -> Word {
        self.define(Action::Load(address), &[index], bounds)
    }

    pub fn store(&mut self, address: u32, index: Word, word: Word) {
        self.act(Action::Store(address), &[index, word]);
    }

    /// Reads an entry of the table that the program's caller gives it.
    pub fn load_table(&mut self, index: Word) -> Word {
        self.define(Action::LoadTable, &[index], WordBounds::new(0, u16::MAX.into()))
    }

    /// Appends some words to the output.
    pub fn emit(&mut self, words: &[Word]) {
        self.act(Action::Emit, words);
    }

    /// Writes one of the first 2^16 words of the output. It does not count as appended.
    pub fn store_output(&mut self, index: Word, word: Word) {
        self.act(Action::StoreOutput, &[index, word]);
    }

    pub fn variable(&mut self, initial: Word) -> WordVariable {
        let variable = WordVariable(self.placeholder(WordBounds::ANY).register);
        self.set(variable, initial);
        variable
    }

    pub fn set(&mut self, variable: WordVariable, word: Word) {
        self.instructions.push(self.instruction(Action::Copy, Some(variable.0), &[word]));
    }

    /// The current value of a variable. The builder knows no bounds for it.
    pub fn get(&mut self, variable: WordVariable) -> Word {
        self.define(
            Action::Copy,
            &[Word::in_register(variable.0, WordBounds::ANY)],
            WordBounds::ANY,
        )
    }

    /// The current value of a variable that is only ever set to truths.
    pub fn get_truth(&mut self, variable: WordVariable) -> Word {
        self.get(variable).within(0, 1)
    }
}

// Control flow.
impl CodeBuilder {
    pub fn exit(&mut self, status: Status) {
        self.act(Action::Exit(status), &[]);
    }

    /// Ends the run with `status` unless the condition holds.
    pub fn require_else(&mut self, condition: Word, status: Status) {
        if condition != Word::TRUE {
            self.early_exits += 1;
            self.act(Action::Require(status), &[condition]);
        }
    }

    /// Bails out unless the condition holds.
    pub fn require(&mut self, condition: Word) {
        self.require_else(condition, self.bail_out_status.unwrap_or(BAILED_OUT));
    }

    /// Bails out unless a word lies from `least` to `most`, and returns it with those bounds.
    pub fn require_within(&mut self, word: Word, least: i64, most: i64) -> Word {
        let fits = self.lies_within(word, least, most);
        self.require(fits);
        word.within(least, most)
    }

    /// A new target, to be given to [`Self::place`] after the jumps to it.
    pub fn jump_target(&mut self) -> JumpTarget {
        self.last_label += 1;
        JumpTarget {
            label: self.last_label,
            available: self.available_stack.len(),
            inequalities: self.inequalities_learnt,
        }
    }

    pub fn jump(&mut self, target: JumpTarget) {
        self.act(Action::Jump(target.label), &[]);
    }

    pub fn jump_if(&mut self, condition: Word, target: JumpTarget) {
        match condition.constant() {
            Some(0) => {}
            Some(_) => self.jump(target),
            None => {
                self.act(Action::JumpIf(target.label), &[condition]);
                self.learn(condition.operand(), false);
            }
        }
    }

    pub fn jump_unless(&mut self, condition: Word, target: JumpTarget) {
        match condition.constant() {
            Some(0) => self.jump(target),
            Some(_) => {}
            None => {
                self.act(Action::JumpUnless(target.label), &[condition]);
                self.learn(condition.operand(), true);
            }
        }
    }

    /// Makes the current point the one where jumps to `target` arrive.
    pub fn place(&mut self, target: JumpTarget) {
        self.forget_since(target.available);
        self.forget_inequalities_since(target.inequalities);
        self.act(Action::Label(target.label), &[]);
    }

    /// Begins a loop, which runs until something jumps to its exit.
    pub fn begin_loop(&mut self) -> LoopLabels {
        let labels = LoopLabels { head: self.jump_target(), exit: self.jump_target() };
        self.place(labels.head);
        self.act(Action::CountIteration, &[]);
        labels
    }

    pub fn end_loop(&mut self, labels: LoopLabels) {
        self.jump(labels.head);
        self.place(labels.exit);
    }

    /// Forgets all but the first `kept` of the available computations.
    fn forget_since(&mut self, kept: usize) {
        let kept = kept.min(self.available_stack.len());
        for computation in self.available_stack.drain(kept..) {
            self.available.remove(&computation);
        }
    }
}

// What earlier instructions show of a word.
impl CodeBuilder {
    /// A word and a constant whose sum, wrapping round, is this word. The constant is 0 unless the
    /// word is one, or has lately been made by adding or subtracting one.
    pub fn without_constant(&self, word: Word) -> (Word, i64) {
        if let Some(constant) = word.constant() {
            return (Word::ZERO, constant);
        }
        let Some((Action::Compute(op), operands)) = self.source_of(word.operand()) else {
            return (word, 0);
        };
        let [Operand::Register(register), Operand::Constant(constant)] = operands[..] else {
            return (word, 0);
        };
        let rest = Word::in_register(register, WordBounds::ANY);
        match op {
            Operation::Add => (rest, constant),
            Operation::Subtract => (rest, constant.wrapping_neg()),
            _ => (word, 0),
        }
    }

    /// The instruction that computed an operand, if that was lately.
    fn source_of(&self, operand: Operand) -> Option<Computation> {
        let Operand::Register(register) = operand else { return None };
        let mut recent = self.instructions.iter().rev().take(LONGEST_LOOK_BACK);
        let source = recent.find(|instruction| instruction.result == Some(register))?;
        Some((source.action, source.operands.clone()))
    }

    /// Learns what follows from the truth of a condition, or from its falsity.
    fn learn(&mut self, condition: Operand, holds: bool) {
        const LESS: Action = Action::Compute(Operation::Less);
        let Some((action, operands)) = self.source_of(condition).filter(|_| !self.is_speculative)
        else {
            return;
        };
        match (action, &operands[..]) {
            (LESS, &[a, b]) if holds => self.learn_inequality(a, b, 1),
            (LESS, &[a, b]) => self.learn_inequality(b, a, 0),
            (Action::Compute(Operation::Xor), &[negated, Operand::Constant(1)])
                if matches!(self.source_of(negated), Some((LESS, _))) =>
            {
                self.learn(negated, !holds);
            }
            // This is how `and` is written.
            (Action::Select, &[first, second, Operand::Constant(0)]) if holds => {
                self.learn(first, true);
                self.learn(second, true);
            }
            _ => {}
        }
    }

    fn learn_inequality(&mut self, lesser: Operand, greater: Operand, gap: i64) {
        let serial = self.inequalities_learnt;
        self.inequalities.push(Inequality { lesser, greater, gap, serial });
        self.inequalities_learnt += 1;
        if let Some((Action::Compute(Operation::Min), operands)) = self.source_of(greater) {
            operands.into_iter().for_each(|operand| self.learn_inequality(lesser, operand, gap));
        }
    }

    fn forget_inequalities_since(&mut self, learnt: usize) {
        self.inequalities.retain(|inequality| inequality.serial < learnt);
    }

    /// The least that `a - b` can be, by the inequalities alone.
    fn least_difference(&self, a: Word, b: Word) -> i64 {
        let bound = |known: &Inequality| match (known.lesser, b.operand()) {
            (Operand::Constant(lesser), Operand::Constant(b)) => {
                lesser.checked_sub(b)?.checked_add(known.gap)
            }
            (lesser, b) => (lesser == b).then_some(known.gap),
        };
        let about_a = self.inequalities.iter().filter(|known| known.greater == a.operand());
        about_a.filter_map(bound).max().unwrap_or(i64::MIN)
    }
}

// Looking back at what has been written.
impl CodeBuilder {
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            instructions: self.instructions.len(),
            available: self.available_stack.len(),
            inequalities: self.inequalities_learnt,
            next_register: self.last_register + 1,
            early_exits: self.early_exits,
        }
    }

    /// Takes back the instructions since `start`. Any memory that they reserved stays reserved.
    pub fn roll_back(&mut self, start: Checkpoint) {
        self.instructions.truncate(start.instructions);
        self.forget_since(start.available);
        self.forget_inequalities_since(start.inequalities);
        self.early_exits = start.early_exits;
    }

    /// Whether the code since `start` has a requirement or a checked operation, which may end the
    /// run.
    pub fn may_exit_since(&self, start: Checkpoint) -> bool {
        self.early_exits > start.early_exits
    }

    /// Whether any instruction since `start` reads the register of a word.
    pub fn has_read_since(&self, start: Checkpoint, word: Word) -> bool {
        let written = &self.instructions[start.instructions..];
        written.iter().flat_map(Instruction::reads).any(|read| read == word.register)
    }

    /// If-conversion: removes the conditional jump that was written at `start`, if the code that it
    /// skips is short, cheap and without effects. Returns whether it did.
    pub fn if_convert(&mut self, start: Checkpoint) -> bool {
        let is_harmless = |instruction: &Instruction| match instruction.action {
            // A copy may set a variable, and reading the table may bail out. Division and roots are
            // slow, and not always defined.
            Action::Copy
            | Action::LoadTable
            | Action::Compute(Operation::Divide | Operation::Isqrt) => false,
            _ => instruction.result.is_some(),
        };
        let jump = self.instructions[start.instructions].action;
        debug_assert!(matches!(jump, Action::JumpIf(_) | Action::JumpUnless(_)));
        let skipped = &self.instructions[start.instructions + 1..];
        let converts = !self.may_exit_since(start)
            && skipped.len() <= LONGEST_IF_CONVERTED
            && skipped.iter().all(is_harmless);
        if converts {
            self.instructions.remove(start.instructions);
            self.forget_inequalities_since(start.inequalities);
        }
        converts
    }

    /// Examines the code since `start` that is needed to compute `result`. Returns how many
    /// instructions it has, and whether it reads each of the `inputs`. The count includes an `Emit`
    /// of the result, which is added to keep that code live.
    pub fn dependence(
        &self,
        start: Checkpoint,
        result: Word,
        inputs: &[Word],
    ) -> (usize, Vec<bool>) {
        let mut written = self.instructions[start.instructions..].to_vec();
        written.push(self.instruction(Action::Emit, None, &[result]));
        let needed = without_dead_code(&written, start.next_register);
        let reads = |operand: Operand| needed.iter().any(|one| one.operands.contains(&operand));
        (needed.len(), inputs.iter().map(|input| reads(input.operand())).collect())
    }
}
