//! The worker's one session. It is kept for as long as requests come with the same rules, so that
//! each can use what the earlier ones have solved.

use crate::WorkerHost;
use std::cell::RefCell;
use std::sync::Arc;
use upstar::editing::Draft;
use upstar::{Error, Session, Settings, Source};

/// What errors call the text of the editor, and a question or a position.
pub const RULES: &str = "rules";
pub const INPUT: &str = "input";

/// A session's limit on memory, in bytes. It is low because a table that doubles may pass it by as
/// much again, and a phone has little to spare.
const MEMORY: usize = 512 << 20;

thread_local! {
    /// The text of the latest rules, and the session that has their definitions.
    static LOADED: RefCell<Option<(String, Session)>> = const { RefCell::new(None) };
}

pub fn new_session() -> Session {
    let mut settings = Settings::default();
    settings.memory = Some(MEMORY);
    Session::with_host(Arc::new(WorkerHost), settings)
}

/// Runs work in a session that has the sound definitions of a program.
pub fn under<T>(
    rules: &str,
    work: impl FnOnce(&mut Session) -> Result<T, Error>,
) -> Result<T, Error> {
    let mut session = match LOADED.take().filter(|(text, _)| text == rules) {
        Some((_, session)) => session,
        None => {
            let mut session = new_session();
            session.load_draft(&Draft::new(Arc::new(WorkerHost), &Source::new(RULES, rules)))?;
            session
        }
    };
    let result = work(&mut session);
    LOADED.set(Some((rules.into(), session)));
    result
}
