//! How machine code is called, whichever compiler has made it.

use crate::engine::game::packing::RunReport;
use std::sync::atomic::AtomicU16;

/// The signature of a compiled program.
pub type Entry = unsafe extern "C" fn(
    input: *const u64,
    output_start: *mut u64,
    output_end: *mut u64,
    memory: *mut i64,
    report: *mut RunReport,
    table: *const AtomicU16,
    table_length: usize,
);
