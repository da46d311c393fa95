//! The instructions of word code, which the builder writes, and the interpreter and the native
//! compiler read.
//!
//! The machine has any number of 64-bit registers, one array of memory, and labels to jump to. Most
//! registers are written by one instruction, as in SSA form. Where SSA would have a phi node,
//! several [`Action::Copy`] instructions write the same register.
//!
//! A run ends with a status. To *bail out* is to end with `BAILED_OUT`, which tells the caller to
//! get the answer in some slower way.

use crate::engine::game::packing::Status;
use smallvec::SmallVec;

pub type Register = u32;
pub type Label = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Constant(i64),
    Register(Register),
}

/// The operands of one instruction. Only [`Action::Emit`] has more than three.
pub type Operands = SmallVec<[Operand; 3]>;

/// An inclusive range in which a word lies, when it is read as a signed number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WordBounds {
    pub least: i64,
    pub most: i64,
}

impl WordBounds {
    pub const ANY: Self = Self::new(i64::MIN, i64::MAX);
    /// The bounds that hold no value, from which to start taking [unions](Self::union).
    pub const EMPTY: Self = Self::new(i64::MAX, i64::MIN);

    pub const fn new(least: i64, most: i64) -> Self {
        Self { least, most }
    }

    /// The narrowest bounds that hold both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self::new(self.least.min(other.least), self.most.max(other.most))
    }

    pub fn contains(self, value: i64) -> bool {
        (self.least..=self.most).contains(&value)
    }
}

/// A function of two words. A comparison gives 0 or 1. A unary operation ignores its second
/// operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    // These three wrap round on overflow.
    Add,
    Subtract,
    Multiply,
    // These three bail out on overflow.
    CheckedAdd,
    CheckedSubtract,
    CheckedMultiply,
    /// Division, rounding towards zero. The divisor must be positive.
    Divide,
    And,
    Or,
    Xor,
    // Both shifts take their distance modulo 64, and shift in zeros.
    ShiftLeft,
    ShiftRight,
    Equal,
    Less,
    UnsignedLess,
    Min,
    Max,
    /// The index of the lowest set bit, or 64 if there is none.
    TrailingZeros,
    /// The number of set bits.
    PopCount,
    /// The square root, rounded down, of a natural number below [`EXACT_ROOTS`].
    Isqrt,
}

/// Below this number, a square root in double precision rounds down to the right integer. Native
/// code takes its roots that way.
pub const EXACT_ROOTS: i64 = 1 << 50;

impl Operation {
    /// The result, or `None` if a checked operation overflows or the operation is undefined.
    #[inline(always)]
    pub fn apply(self, a: i64, b: i64) -> Option<i64> {
        Some(match self {
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Multiply => a.wrapping_mul(b),
            Self::CheckedAdd => a.checked_add(b)?,
            Self::CheckedSubtract => a.checked_sub(b)?,
            Self::CheckedMultiply => a.checked_mul(b)?,
            Self::Divide => a.checked_div(b)?,
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::ShiftLeft => a.wrapping_shl(b as u32),
            Self::ShiftRight => (a as u64).wrapping_shr(b as u32) as i64,
            Self::Equal => (a == b).into(),
            Self::Less => (a < b).into(),
            Self::UnsignedLess => ((a as u64) < b as u64).into(),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::TrailingZeros => a.trailing_zeros().into(),
            Self::PopCount => a.count_ones().into(),
            Self::Isqrt => a.checked_isqrt()?,
        })
    }

    /// Whether the operation bails out on overflow.
    pub fn is_checked(self) -> bool {
        matches!(self, Self::CheckedAdd | Self::CheckedSubtract | Self::CheckedMultiply)
    }
}

/// The most loop iterations in one run. Word code cannot be interrupted, so a longer run bails out
/// and leaves the work to code that can be.
pub const MOST_ITERATIONS: u64 = 1 << 22;

/// What an instruction does with its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    Compute(Operation),
    /// Gives the second operand if the first is not zero, and else the third.
    Select,
    /// Gives the operand.
    Copy,
    /// Gives the input word with this index.
    Input(u32),
    /// Gives the word of memory at this address plus the operand. Addresses wrap round, so none is
    /// out of bounds.
    Load(u32),
    /// Writes the second operand to memory, at this address plus the first operand.
    Store(u32),
    /// Gives the entry of the caller's table that the operand indexes. An index past the end bails
    /// out.
    LoadTable,
    /// Writes the second operand to the word of the output that the low 16 bits of the first
    /// operand index. The output must have `MARKED_WORDS` words.
    StoreOutput,
    /// Marks the place where jumps to this label arrive.
    Label(Label),
    Jump(Label),
    /// Jumps if the operand is not zero.
    JumpIf(Label),
    /// Jumps if the operand is zero.
    JumpUnless(Label),
    /// Ends the run with this status if the operand is zero.
    Require(Status),
    /// Ends the run with this status.
    Exit(Status),
    /// Appends the operands to the output. If they do not all fit, the run ends as `FULL`.
    Emit,
    /// Counts one iteration of a loop, and bails out after [`MOST_ITERATIONS`].
    CountIteration,
}

#[derive(Clone, Debug)]
pub struct Instruction {
    pub action: Action,
    /// The register that it writes, if the action gives a value.
    pub result: Option<Register>,
    pub operands: Operands,
    /// The bounds that the builder assumed for each operand, for the interpreter to check. It is
    /// empty in release builds, and for an instruction that is not to be checked.
    pub claimed_bounds: Vec<WordBounds>,
    /// A remark for the listing.
    pub comment: Option<Box<str>>,
}

impl Instruction {
    /// The registers among its operands.
    pub fn reads(&self) -> impl Iterator<Item = Register> {
        self.operands.iter().filter_map(|operand| match operand {
            Operand::Register(register) => Some(*register),
            Operand::Constant(_) => None,
        })
    }

    /// Whether it must run even if nothing reads its result.
    pub fn has_effect(&self) -> bool {
        self.result.is_none() || matches!(self.action, Action::Compute(op) if op.is_checked())
    }
}

/// A whole program. Every path through it ends in an exit.
pub struct WordCode {
    pub instructions: Vec<Instruction>,
    /// The initial memory: constant tables, and scratch space. Its length is a power of two, so
    /// that an address can be wrapped round with a mask.
    pub memory: Vec<i64>,
}
