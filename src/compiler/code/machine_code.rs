//! A program of word code as machine code, and the checks that make it safe to call.
//!
//! The machine code comes from Cranelift (see `native`), or in a web page from the browser (see
//! `browser`). A build with neither has none.

#[cfg(all(feature = "browser", target_family = "wasm"))]
use super::browser::{Loaded, load};
use super::entry::Entry;
use super::instructions::{Action, WordCode};
#[cfg(feature = "native")]
use super::native::{Loaded, load};
use crate::engine::game::packing::{MARKED_WORDS, RunReport};
use std::sync::atomic::AtomicU16;

/// Whether this build can make machine code.
pub const HAS_MACHINE_CODE: bool =
    cfg!(any(feature = "native", all(feature = "browser", target_family = "wasm")));

#[cfg(not(any(feature = "native", all(feature = "browser", target_family = "wasm"))))]
use none::{Loaded, load};
#[cfg(not(any(feature = "native", all(feature = "browser", target_family = "wasm"))))]
mod none {
    pub enum Loaded {}

    pub fn load(_: &super::WordCode) -> Option<(super::Entry, Loaded)> {
        None
    }
}

/// A compiled program, with what it assumes of the buffers that it is given.
pub struct MachineCode {
    entry: Entry,
    /// How many input words it reads.
    input_words: usize,
    /// The length of the memory that it wraps its addresses round.
    memory_words: usize,
    /// How many words of output it may write without a test.
    output_words: usize,
    /// It frees the machine code when it is dropped.
    _owner: Loaded,
}

impl MachineCode {
    /// Compiles a program, if this build and this machine can.
    #[cold]
    pub fn compile(code: &WordCode) -> Option<Self> {
        let memory_words = code.memory.len();
        assert!(memory_words.is_power_of_two(), "addresses are wrapped with a mask");
        let (entry, owner) = load(code)?;
        let mut input_words = 0;
        let mut output_words = 0;
        for instruction in &code.instructions {
            match instruction.action {
                Action::Input(index) => input_words = input_words.max(index as usize + 1),
                Action::StoreOutput => output_words = MARKED_WORDS,
                _ => {}
            }
        }
        Some(Self { entry, input_words, memory_words, output_words, _owner: owner })
    }

    /// Runs the program once. `memory` is the caller's own copy of `WordCode::memory`, which the
    /// run may change.
    #[inline(always)]
    pub fn run(
        &self,
        input: &[u64],
        table: &[AtomicU16],
        out: &mut [u64],
        memory: &mut [i64],
    ) -> RunReport {
        assert!(input.len() >= self.input_words, "the input has each word that the code reads");
        assert!(memory.len() == self.memory_words, "the memory is as long as the code expects");
        assert!(out.len() >= self.output_words, "the output has each word that the code indexes");
        let out = out.as_mut_ptr_range();
        let mut report = RunReport::default();
        // SAFETY: the code reads `input_words` words of input, indexes `output_words` words of
        // output, otherwise keeps within the ends of the output and of the table, and wraps each
        // address round `memory_words`. The assertions above show that the buffers are long enough
        // for that.
        unsafe {
            (self.entry)(
                input.as_ptr(),
                out.start,
                out.end,
                memory.as_mut_ptr(),
                &raw mut report,
                table.as_ptr(),
                table.len(),
            );
        }
        // Copying the report whole would read two fields at once, just after they were written one
        // by one. The processor stalls on that, for about as long as a short run takes.
        let written = std::hint::black_box(report.written);
        RunReport { status: report.status, written, iterations: report.iterations, interpreted: 0 }
    }
}
