//! Has the browser compile word code to machine code, in a program that runs as WebAssembly.
//!
//! The page supplies the two functions that are imported here. It instantiates the module from
//! `webassembly`, and puts its function into the program's own table of functions. In WebAssembly
//! a pointer to a function is an index into that table.

use super::entry::Entry;
use super::instructions::WordCode;
use super::webassembly::module;

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// The function `run` of the module that has these bytes, or none if the browser refuses it.
    safe fn load_code(bytes: *const u8, length: usize) -> Option<Entry>;
    /// Frees the function's place in the table.
    fn drop_code(entry: Entry);
}

/// The owner of a function that the page has loaded.
pub struct Loaded(Entry);

impl Drop for Loaded {
    fn drop(&mut self) {
        // SAFETY: the entry is called only through the `MachineCode` that holds this.
        unsafe { drop_code(self.0) };
    }
}

pub fn load(code: &WordCode) -> Option<(Entry, Loaded)> {
    let bytes = module(code)?;
    load_code(bytes.as_ptr(), bytes.len()).map(|entry| (entry, Loaded(entry)))
}
