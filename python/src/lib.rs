//! `upstar._native`: a thin binding of the library's public API. The Python package around it, in
//! `python/package/`, makes that API natural to use. `_native.pyi` states this module's types.

#![allow(clippy::needless_pass_by_value, reason = "PyO3 gives arguments by value")]

mod answers;
mod data;
mod host;
mod outline;
mod play;
mod session;

use pyo3::prelude::*;

/// It sets no cap, and only counts the bytes in use, for the sessions' limits on memory.
#[global_allocator]
static ALLOCATOR: cap::Cap<std::alloc::System> = cap::Cap::new(std::alloc::System, usize::MAX);

/// The Python exception for an error: `KeyboardInterrupt`, or one of the classes of `_errors.py`.
fn raised(error: upstar::Error) -> PyErr {
    let kind = match error.kind() {
        upstar::ErrorKind::Interrupted => return pyo3::exceptions::PyKeyboardInterrupt::new_err(()),
        upstar::ErrorKind::Limit => "LimitError",
        _ => "Error",
    };
    let details = (error.render(upstar::Style::PLAIN), error.to_json());
    let exception = Python::attach(|py| {
        let class = py.import("upstar._errors")?.getattr(kind)?;
        class.call1(details).map(PyErr::from_value)
    });
    exception.unwrap_or_else(|failure| failure)
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        answers::Answer, data::Datum, outline::example, outline::outline, play::Match, play::Move,
        session::Session,
    };
}
