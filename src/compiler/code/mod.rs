//! Word code: a small register language over 64-bit machine words, and the means to write, print
//! and run it.
//!
//! A program is one function. It reads a few input words, may look entries up in its caller's
//! table, appends words to an output buffer, and ends with a status. It has no calls and allocates
//! nothing. [`instructions`] defines the language.
//!
//! A run may *bail out*: it ends with the status `BAILED_OUT`, and the caller must get the answer
//! in some slower way.
//!
//! - A [`CodeBuilder`] writes a program. Each [`Word`] that it hands out carries bounds, which let
//!   it fold constants and leave out overflow checks. [`Bits`] adds masks of more than one word,
//!   and [`lanes`] reads a mask as a row of small numbers.
//! - The [`Interpreter`] runs a program anywhere, WebAssembly included.
//! - [`Tiered`] interprets a program until it is hot, and then compiles it to machine code: with
//!   Cranelift under the feature `native`, and through the browser under the feature `browser`.
//! - [`WordCode`] prints as a listing, with one instruction on each line.
//!
//! This module knows no game. All that it takes from the engine is how a run ends: the `Status` and
//! the `RunReport`. The engine defines those because it reads them, and may not import from the
//! compiler.

mod bits;
mod bounds_check;
#[cfg(all(feature = "browser", target_family = "wasm"))]
mod browser;
mod builder;
mod dead_code;
mod entry;
mod instructions;
mod interpreter;
mod lanes;
mod listing;
mod machine_code;
#[cfg(feature = "native")]
mod native;
#[cfg(test)]
mod tests;
mod tiered;
#[cfg(any(test, all(feature = "browser", target_family = "wasm")))]
mod webassembly;
mod word;

pub use bits::Bits;
pub use builder::{CodeBuilder, JumpTarget, WordVariable};
pub use instructions::{EXACT_ROOTS, Operation, WordBounds, WordCode};
pub use interpreter::Interpreter;
pub use lanes::{WIDEST_LANE, bit_of_each_lane};
pub use machine_code::HAS_MACHINE_CODE;
pub use tiered::Tiered;
pub use word::Word;
