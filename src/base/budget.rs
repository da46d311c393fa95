//! The budget: the one object that a long computation polls for interruption, time and memory.
//!
//! Every loop that can run long spends *ticks* on a [`Budget`]. A tick is roughly one move
//! generated or one comparison made. Spending only lowers a counter; the host is consulted once in
//! a few thousand ticks.
//!
//! Ticks also measure work in a way that does not depend on the speed of the machine.
//! [`Budget::within`] gives a computation an *allowance* of ticks, which is how solvers take turns
//! and still give repeatable answers.

use super::host::Host;
use super::limits::Limit;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// The ticks between two checks of the limits. This many make the cost of a check negligible, and
/// still pass in well under a millisecond.
const TICKS_BETWEEN_CHECKS: i64 = 2048;

/// Why work stopped before it had an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The host interrupted the work, or another thread cancelled it.
    Interrupted,
    Time,
    Memory,
    /// The ticks given to [`Budget::within`] ran out. It never reaches the user.
    Allowance,
    /// Some size passed one of the fixed limits.
    TooLarge(Limit),
}

impl From<Limit> for Stop {
    fn from(limit: Limit) -> Self {
        Self::TooLarge(limit)
    }
}

/// The limits on a session's work, and the host that measures it.
#[derive(Clone)]
pub struct Quota {
    pub host: Arc<dyn Host>,
    /// The most memory that the session may use, in bytes.
    pub memory: Option<usize>,
    /// The most time that one question may take.
    pub time: Option<Duration>,
}

impl std::fmt::Debug for Quota {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Quota({:?}, {:?})", self.memory, self.time)
    }
}

/// The statistics that all the threads of a session add to.
#[derive(Default)]
struct SessionTotals {
    positions: AtomicU64,
    /// The number of positions on which the user's `assume` lines have been tested.
    hint_test_positions: AtomicU64,
    /// The time that those tests took, in nanoseconds.
    hint_test_nanos: AtomicU64,
}

/// One thread's account of its work. Clones share the account.
#[derive(Clone)]
pub struct Budget(Arc<ThreadAccount>);

#[cfg(test)]
impl Default for Budget {
    fn default() -> Self {
        Self::new(Arc::new(super::host::Timeless), None)
    }
}

/// The state behind a [`Budget`].
///
/// Only the owning thread writes the counters, so plain loads and stores are enough. The alignment
/// keeps the accounts of two threads off one cache line.
#[repr(align(128))]
struct ThreadAccount {
    /// Counts down as ticks are spent. It starts at 0, so the first tick checks the limits.
    ticks_until_check: AtomicI64,
    /// The positions that this thread has counted, and has yet to add to the totals.
    positions: AtomicU64,
    /// The positions that this thread has added to the totals.
    reported: AtomicU64,
    /// Set by another thread, to stop this one.
    cancelled: AtomicBool,
    meter: Mutex<Meter>,
    memory: Option<usize>,
    host: Arc<dyn Host>,
    totals: Arc<SessionTotals>,
}

/// The part of an account that is not needed on every tick.
#[derive(Debug, Default)]
struct Meter {
    /// The ticks that had been spent at the last check.
    spent: u64,
    /// The value of `spent` at which the tightest allowance runs out.
    allowed_until: Option<u64>,
    /// The time on the host's clock at which the work must stop.
    deadline: Option<Duration>,
    /// Whether the work is within [`Budget::for_at_most`].
    is_timeout_expected: bool,
    /// The ticks that have been spent within [`Budget::once`].
    spent_once: u64,
}

impl Budget {
    /// A budget with no deadline, and a limit of `memory` bytes.
    pub fn new(host: Arc<dyn Host>, memory: Option<usize>) -> Self {
        Self::with_totals(Arc::default(), host, memory)
    }

    fn with_totals(totals: Arc<SessionTotals>, host: Arc<dyn Host>, memory: Option<usize>) -> Self {
        Self(Arc::new(ThreadAccount {
            ticks_until_check: AtomicI64::default(),
            positions: AtomicU64::default(),
            reported: AtomicU64::default(),
            cancelled: AtomicBool::default(),
            meter: Mutex::default(),
            memory,
            host,
            totals,
        }))
    }

    pub fn host(&self) -> &dyn Host {
        &*self.0.host
    }

    /// A budget for another thread. It has the same deadline and memory limit, and adds to the same
    /// statistics, but it counts its own ticks and has no allowance.
    pub fn fork(&self) -> Self {
        let fork = Self::with_totals(self.0.totals.clone(), self.0.host.clone(), self.0.memory);
        fork.set_deadline(self.deadline());
        fork
    }

    /// A separate budget on the same host, with no limit on time or memory.
    pub fn unlimited(&self) -> Self {
        Self::new(self.0.host.clone(), None)
    }

    fn meter(&self) -> MutexGuard<'_, Meter> {
        self.0.meter.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn has_time_left(&self) -> bool {
        self.deadline().is_none_or(|deadline| self.host().now() < deadline)
    }

    fn deadline(&self) -> Option<Duration> {
        self.meter().deadline
    }

    fn set_deadline(&self, deadline: Option<Duration>) {
        self.meter().deadline = deadline;
    }

    /// Runs `work` for at most `time`. An earlier deadline that is already set still applies.
    pub fn timed<T>(&self, time: Option<Duration>, work: impl FnOnce() -> T) -> T {
        let Some(end) = time.and_then(|time| self.host().now().checked_add(time)) else {
            return work();
        };
        let outer = self.deadline();
        self.set_deadline(Some(outer.map_or(end, |outer| outer.min(end))));
        let result = work();
        self.set_deadline(outer);
        result
    }

    /// The time until the deadline, if there is one.
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline().map(|deadline| deadline.saturating_sub(self.host().now()))
    }

    /// Runs `work` for at most `time`, and returns `None` if that runs out. If an earlier deadline
    /// comes first, that is an error here.
    pub fn for_at_most<T, E: Stoppable>(
        &self,
        time: Duration,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<Option<T>, E> {
        let outer = std::mem::replace(&mut self.meter().is_timeout_expected, true);
        let result = self.timed(Some(time), work);
        self.meter().is_timeout_expected = outer;
        match result {
            Err(error) if error.stop() == Some(Stop::Time) && self.has_time_left() => Ok(None),
            other => other.map(Some),
        }
    }

    /// Whether running out of time is part of the plan, so that no error need be prepared for it.
    pub fn expects_timeout(&self) -> bool {
        self.meter().is_timeout_expected
    }

    /// Tells the thread that owns this budget to stop at its next check, or withdraws that request.
    pub fn set_cancelled(&self, cancelled: bool) {
        self.0.cancelled.store(cancelled, Relaxed);
    }

    /// Spends one tick.
    #[inline(always)]
    pub fn tick(&self) -> Result<(), Stop> {
        self.spend(1)
    }

    /// Spends some ticks, and checks the limits if a check is due.
    #[inline(always)]
    pub fn spend(&self, ticks: usize) -> Result<(), Stop> {
        let ticks_until_check = self.0.ticks_until_check.load(Relaxed) - ticks as i64;
        self.0.ticks_until_check.store(ticks_until_check, Relaxed);
        if ticks_until_check < 0 { self.check() } else { Ok(()) }
    }

    /// Checks every limit now.
    #[cold]
    pub fn check(&self) -> Result<(), Stop> {
        let account = &*self.0;
        let mut meter = self.meter();
        meter.spent += (TICKS_BETWEEN_CHECKS - account.ticks_until_check.load(Relaxed)) as u64;
        account.ticks_until_check.store(TICKS_BETWEEN_CHECKS, Relaxed);
        self.report_positions();
        if account.host.is_interrupted() || account.cancelled.load(Relaxed) {
            Err(Stop::Interrupted)
        } else if meter.deadline.is_some_and(|deadline| account.host.now() >= deadline) {
            Err(Stop::Time)
        } else if meter.allowed_until.is_some_and(|until| meter.spent > until) {
            Err(Stop::Allowance)
        } else {
            // Asking for no more bytes tests the memory that is in use already.
            self.reserve(0)
        }
    }

    /// A running count of the ticks spent. Only the difference between two readings has a meaning.
    pub fn spent(&self) -> u64 {
        self.meter().spent + (TICKS_BETWEEN_CHECKS - self.0.ticks_until_check.load(Relaxed)) as u64
    }

    /// Runs work whose result a session keeps, such as compiling a function on its first call.
    pub fn once<T>(&self, work: impl FnOnce() -> T) -> T {
        let before = self.spent();
        let once_before = self.meter().spent_once;
        let result = work();
        let spent = self.spent() - before;
        self.meter().spent_once = once_before + spent;
        result
    }

    /// Like [`Self::spent`], without the ticks of [`Self::once`]. So the same work adds the same
    /// count, whatever the session has done before.
    pub fn spent_each_time(&self) -> u64 {
        let spent = self.spent();
        spent - self.meter().spent_once
    }

    /// Runs `work` with an allowance of about `ticks`, and returns `None` if it runs out.
    ///
    /// Allowances nest. If an outer one runs out first, that is an error here, which passes up to
    /// the call that set it.
    pub fn within<T, E: Stoppable>(
        &self,
        ticks: u64,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<Option<T>, E> {
        let end = self.spent().saturating_add(ticks);
        let outer = self.meter().allowed_until;
        // This allowance binds only if it runs out before the outer one.
        let is_binding = outer.is_none_or(|outer| end < outer);
        if is_binding {
            self.meter().allowed_until = Some(end);
        }
        let result = work();
        self.meter().allowed_until = outer;
        match result {
            Err(error) if is_binding && error.stop() == Some(Stop::Allowance) => Ok(None),
            other => other.map(Some),
        }
    }

    /// Runs `work` with every allowance suspended. This is for work whose progress would be lost if
    /// it were cut short. Its ticks still count.
    pub fn beyond_allowance<T>(&self, work: impl FnOnce() -> T) -> T {
        let outer = self.meter().allowed_until.take();
        let result = work();
        self.meter().allowed_until = outer;
        result
    }

    /// Counts positions for the progress display and the statistics.
    #[inline]
    pub fn count_positions(&self, count: u64) {
        self.0.positions.store(self.0.positions.load(Relaxed) + count, Relaxed);
    }

    /// Adds this thread's new positions to the session's total, and tells the host.
    pub fn report_positions(&self) {
        if let more @ 1.. = self.0.positions.swap(0, Relaxed) {
            self.0.reported.store(self.0.reported.load(Relaxed) + more, Relaxed);
            self.0.totals.positions.fetch_add(more, Relaxed);
            self.host().count_positions(more);
        }
    }

    /// The positions counted on this thread, plus those that other threads have reported.
    pub fn positions(&self) -> u64 {
        self.0.totals.positions.load(Relaxed) + self.0.positions.load(Relaxed)
    }

    /// Positions counted on this thread alone.
    pub fn own_positions(&self) -> u64 {
        self.0.reported.load(Relaxed) + self.0.positions.load(Relaxed)
    }

    /// Records that `assume` lines were tested on some positions, and how long that took.
    pub fn count_assumption_tests(&self, positions: u64, time: Duration) {
        self.0.totals.hint_test_positions.fetch_add(positions, Relaxed);
        self.0.totals.hint_test_nanos.fetch_add(time.as_nanos().max(1) as u64, Relaxed);
    }

    /// Returns and resets the totals of [`Self::count_assumption_tests`] over all threads. `None`
    /// if no such line has been tested since the last call.
    pub fn take_assumption_tests(&self) -> Option<(u64, Duration)> {
        let positions = self.0.totals.hint_test_positions.swap(0, Relaxed);
        let time = self.0.totals.hint_test_nanos.swap(0, Relaxed);
        (time > 0).then(|| (positions, Duration::from_nanos(time)))
    }

    /// Refuses an allocation of `bytes` if it would pass the memory limit. Nothing is set aside.
    pub fn reserve(&self, bytes: usize) -> Result<(), Stop> {
        if self.fits(bytes, 1.0) { Ok(()) } else { Err(Stop::Memory) }
    }

    /// Whether `bytes` more would leave the memory in use within `share` of the limit.
    pub fn fits(&self, bytes: usize, share: f64) -> bool {
        self.0.memory.is_none_or(|limit| {
            self.host().memory_in_use().saturating_add(bytes) as f64 <= limit as f64 * share
        })
    }

    /// Makes room for `more` items, within the memory limit. The vector grows by a quarter instead
    /// of doubling, so that work can come close to the limit.
    #[inline]
    pub fn grow<T>(&self, items: &mut Vec<T>, more: usize) -> Result<(), Stop> {
        if items.capacity() - items.len() < more {
            let more = more.max(items.len() / 4).max(8);
            self.reserve(more.saturating_mul(size_of::<T>()))?;
            items.try_reserve_exact(more).map_err(|_| Stop::Memory)?;
        }
        Ok(())
    }

    /// Checks that a hash table of `T`s, with this length and capacity, may take one more entry.
    ///
    /// A full table doubles. Each slot then takes one control byte beside its entry, and there are
    /// 8 slots for every 7 entries of capacity.
    #[inline]
    pub fn admit_entry<T>(&self, len: usize, capacity: usize) -> Result<(), Stop> {
        if len < capacity { Ok(()) } else { self.reserve(capacity * (size_of::<T>() + 1) * 16 / 7) }
    }
}

/// An error type that can carry a [`Stop`].
pub trait Stoppable {
    /// The reason for stopping, or `None` if this is some other error.
    fn stop(&self) -> Option<Stop>;
}

impl Stoppable for Stop {
    fn stop(&self) -> Option<Stop> {
        Some(*self)
    }
}
