//! Sending a table's rows while its later cases are still being solved.
//!
//! Stop ends the worker, so the page keeps only the rows that it has been sent. But sending them
//! writes the whole table, which is too costly to do after every quick case. So a copy of the table
//! is kept here, and is sent from time to time. That happens between cases, and also in the middle
//! of one, since a case may never finish.

use crate::answers::for_page;
use crate::protocol::EngineEvent;
use crate::{emit, now};
use std::cell::RefCell;
use upstar::{Answer, Progress};

/// Rows are sent at most this often, and sending them takes at most this share of the time.
const MILLISECONDS_BETWEEN_SENDINGS: f64 = 100.0;
const SHARE_OF_THE_TIME: f64 = 0.1;

#[derive(Default)]
struct Pending {
    table: Option<Answer>,
    /// How many cases are done, and how many there are, if some have not been sent.
    unsent: Option<(u64, Option<u64>)>,
    /// The earliest time for the next sending, in milliseconds.
    due: f64,
}

thread_local! {
    static PENDING: RefCell<Pending> = RefCell::default();
}

/// Takes note of a question's progress.
pub fn note(progress: &Progress<'_>) {
    PENDING.with_borrow_mut(|pending| {
        if pending.due == 0.0 {
            pending.due = now() + MILLISECONDS_BETWEEN_SENDINGS;
        }
        progress.copy_table_to(&mut pending.table);
        pending.unsent = Some((progress.done(), progress.total()));
    });
    send_if_due();
}

/// Sends the new rows and the count of cases, if there are any and it is time.
pub fn send_if_due() {
    if PENDING.with_borrow(|pending| pending.unsent.is_none() || now() < pending.due) {
        return;
    }
    // Writing the table polls the host, which calls this function. It then finds nothing to send.
    let mut pending = PENDING.take();
    let started = now();
    if let Some((done, total)) = pending.unsent.take() {
        if let Some(table) = pending.table.as_ref().filter(|_| done > 0) {
            emit(&EngineEvent::Rows(for_page(table)));
        }
        emit(&EngineEvent::Cases(done, total));
    }
    let pause = (now() - started) / SHARE_OF_THE_TIME;
    pending.due = now() + pause.max(MILLISECONDS_BETWEEN_SENDINGS);
    PENDING.set(pending);
}

/// Drops the copy, once its question has ended.
pub fn forget() {
    PENDING.take();
}
