//! upstar as WebAssembly, for the page's Web Workers.
//!
//! The interface is three exported functions and three imported ones, with no binding generator.
//! The library imports two more, by which it loads compiled rules. The
//! page calls `upstar_start` once. Then it writes a request as JSON into the memory that `upstar_reserve` gives, and calls
//! `upstar_serve`. Events come back as JSON through `hear`. `protocol.rs` has their types, and
//! `web/src/engine/instance.ts` is the other side.

mod answers;
mod editor;
mod faults;
mod gallery;
mod play;
mod positions;
mod protocol;
mod questions;
mod rows;
mod sessions;

use cap::Cap;
use protocol::{EngineEvent, Request};
use serde::Serialize;
use serde_json::Value as Json;
use sessions::under;
use std::alloc::System;
use std::cell::RefCell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;
use upstar::{Error, Host};

/// It sets no cap, and only counts the bytes in use.
#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

/// How many positions the present request has looked at.
static POSITIONS: AtomicU64 = AtomicU64::new(0);

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// The time in milliseconds.
    safe fn now() -> f64;
    /// Gives the page an event. The page has read the text by the time that this returns.
    safe fn hear(text: *const u8, length: usize);
    /// Tells the page how many positions have been looked at. This is called too often for JSON.
    safe fn count(positions: f64);
}

fn emit(event: &EngineEvent) {
    let text = serde_json::to_string(event).expect("the protocol has only text for keys");
    hear(text.as_ptr(), text.len());
}

/// The result of a request, whose type depends on the request.
fn to_json(result: impl Serialize) -> Json {
    serde_json::to_value(result).expect("the protocol has only text for keys")
}

/// A worker has no files and no threads. It is never interrupted, since Stop ends the whole worker.
struct WorkerHost;

impl Host for WorkerHost {
    fn now(&self) -> Duration {
        Duration::from_secs_f64(now() / 1000.0)
    }

    fn memory_in_use(&self) -> usize {
        ALLOCATOR.allocated()
    }

    /// All long work asks this often, so it is the chance to send the rows that are waiting.
    fn is_interrupted(&self) -> bool {
        rows::send_if_due();
        false
    }

    fn count_positions(&self, more: u64) {
        count((POSITIONS.fetch_add(more, Relaxed) + more) as f64);
    }
}

thread_local! {
    /// The bytes of the next request, which the page writes.
    static REQUEST: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

fn serve(request: Request) -> Result<Json, Error> {
    match request {
        Request::Survey { program } => Ok(to_json(editor::survey(&program))),
        Request::Complete { program, place } => Ok(to_json(editor::completions(&program, place))),
        Request::Hover { program, place } => Ok(to_json(editor::hover(&program, place))),
        Request::Ask { rules, input, role } => {
            under(&rules, |session| questions::ask(session, &input, &role).map(to_json))
        }
        Request::Command { rules, name, argument } => {
            under(&rules, |session| questions::command(session, &name, &argument).map(to_json))
        }
        Request::Pick { rules, question, case, column } => {
            under(&rules, |session| Ok(positions::of_cell(session, &question, case, column).into()))
        }
        Request::Opening { rules, questions } => {
            under(&rules, |session| Ok(positions::opening(session, &questions).into()))
        }
        Request::Play { rules, game, want } => {
            under(&rules, |session| play::serve(session, &game, &want))
        }
        Request::Gallery => gallery::games().map(to_json),
        Request::Json { name, program } => Ok(questions::json_lines(&name, &program).into()),
    }
}

/// Makes a panic send its message. A panic and a failed allocation both end in a trap, and this is
/// how the page tells them apart.
// SAFETY: no other symbol has the name.
#[unsafe(no_mangle)]
extern "C" fn upstar_start() {
    std::panic::set_hook(Box::new(|panic| emit(&EngineEvent::Panic(panic.to_string()))));
}

/// The address at which to write a request of this many bytes.
// SAFETY: no other symbol has the name.
#[unsafe(no_mangle)]
extern "C" fn upstar_reserve(length: usize) -> *mut u8 {
    REQUEST.with_borrow_mut(|bytes| {
        bytes.resize(length, 0);
        bytes.as_mut_ptr()
    })
}

/// Serves the request that the page has written. The last event is its result or its error.
// SAFETY: no other symbol has the name.
#[unsafe(no_mangle)]
extern "C" fn upstar_serve() {
    POSITIONS.store(0, Relaxed);
    let request = serde_json::from_slice(&REQUEST.take())
        .map_err(|error| Error::new(format!("the text cannot be read: {error}")));
    emit(&match request.and_then(serve) {
        Ok(result) => EngineEvent::Result(result),
        Err(error) => EngineEvent::Error(faults::fault(&error)),
    });
}
