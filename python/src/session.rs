//! A session for Python.
//!
//! Python handles signals only on its main thread, and only when asked to. So each call does its
//! work on a new thread, while the caller's thread polls for Ctrl-C and reports progress. The
//! working thread never touches Python: it collects what it finds, to be handed over at the end.

#![allow(clippy::disallowed_methods, reason = "this is the host, which has the threads")]

use crate::answers::Answer;
use crate::data::Datum;
use crate::host::{PythonHost, locked};
use crate::{ALLOCATOR, raised};
use pyo3::exceptions::{PyBaseException, PyValueError};
use pyo3::prelude::*;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use upstar::editing::{Part, PartKind};
use upstar::shards::{Inputs, Run};
use upstar::{Error, Host, Listener, Mode, Progress, Settings, Source, Style, System, Warning};

/// The time between two polls for Ctrl-C. It is short enough for a stop to seem immediate.
const BETWEEN_POLLS: Duration = Duration::from_millis(40);

/// The listener on the working thread, with all that it has collected in one call.
pub struct Collector<'a> {
    host: &'a PythonHost,
    answers: Vec<Answer>,
    /// The finished rows of a table that an error ended.
    unfinished: Option<Answer>,
    warnings: Vec<String>,
    /// Whether the input has a definition or a `use`, so that the session's names may have changed.
    may_define: bool,
}

impl<'a> Collector<'a> {
    fn new(host: &'a PythonHost) -> Self {
        host.positions.store(0, Relaxed);
        *locked(&host.cases) = (0, None);
        Self {
            host,
            answers: Vec::new(),
            unfinished: None,
            warnings: Vec::new(),
            may_define: false,
        }
    }
}

impl Listener for Collector<'_> {
    fn parsed(&mut self, statements: &[Part]) {
        self.may_define |= statements.iter().any(|part| part.kind != PartKind::Question);
    }

    fn advance(&mut self, progress: &Progress<'_>) -> ControlFlow<()> {
        *locked(&self.host.cases) = (progress.done(), progress.total());
        ControlFlow::Continue(())
    }

    fn warn(&mut self, warning: &Warning) {
        self.warnings.push(warning.render(Style::PLAIN));
    }

    fn unfinished(&mut self, table: upstar::Answer) {
        self.unfinished = Some(Answer(table));
    }

    fn answer(&mut self, answer: upstar::Answer) -> ControlFlow<()> {
        self.answers.push(Answer(answer));
        ControlFlow::Continue(())
    }
}

/// A shard's journal, in memory.
#[derive(Clone, Default)]
struct Journal(Arc<Mutex<Vec<u8>>>);

impl Write for Journal {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        locked(&self.0).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[pyclass(frozen, module = "upstar._native")]
pub struct Session {
    session: Mutex<upstar::Session>,
    host: Arc<PythonHost>,
}

/// Values from Python that the questions can read, each with its name.
type Given = Vec<(String, Datum)>;

fn borrowed(given: &Given) -> Vec<(&str, upstar::Datum)> {
    given.iter().map(|(name, value)| (name.as_str(), value.0.clone())).collect()
}

/// Reads a time limit in seconds. `None` is no limit.
fn seconds(time: Option<f64>) -> PyResult<Option<Duration>> {
    let Some(time) = time else { return Ok(None) };
    let time = Duration::try_from_secs_f64(time).ok().filter(|time| !time.is_zero());
    time.map(Some)
        .ok_or_else(|| PyValueError::new_err("a time limit is a positive number of seconds"))
}

impl Session {
    /// Runs work on a new thread, and waits for it. The package lets one caller in at a time.
    ///
    /// The `observer` is the `Observer` of `_progress.py`. Its `progress` is called at each poll.
    /// Its `keep` is given the answers however the work ends, and then its `warn` each warning.
    pub fn work<T: Send>(
        &self,
        observer: &Bound<'_, PyAny>,
        work: impl FnOnce(&mut upstar::Session, &mut Collector<'_>) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let py = observer.py();
        let host = &*self.host;
        // This takes the exception of a signal's handler, or of `progress`, that stops the work.
        let mut stopped = Ok(());
        let mut collector = Collector::new(host);
        let result = std::thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            let collector = &mut collector;
            scope.spawn(move || sender.send(work(&mut locked(&self.session), collector)).is_ok());
            // `detach` needs a closure that is `Send`, and a bare reference to a receiver is not.
            let receiver = Mutex::new(receiver);
            loop {
                match py.detach(|| locked(&receiver).recv_timeout(BETWEEN_POLLS)) {
                    Ok(result) => return result,
                    // The working thread has panicked, and the scope will pass that panic on.
                    Err(RecvTimeoutError::Disconnected) => return Err(Error::interrupted()),
                    Err(RecvTimeoutError::Timeout) if stopped.is_err() => {}
                    Err(RecvTimeoutError::Timeout) => {
                        let (done, total) = *locked(&host.cases);
                        let progress = (done, total, host.positions.load(Relaxed));
                        let report = || observer.call_method1("progress", progress).map(drop);
                        stopped = py.check_signals().and_then(|()| report());
                        host.is_interrupted.store(stopped.is_err(), Relaxed);
                    }
                }
            }
        });
        host.is_interrupted.store(false, Relaxed);
        observer.call_method1(
            "keep",
            (collector.answers, collector.unfinished, collector.may_define),
        )?;
        stopped?;
        for warning in collector.warnings {
            observer.call_method1("warn", (warning,))?;
        }
        result.map_err(raised)
    }

    /// Like `work`, and then forgets what named pipes gave. So the next call from Python opens them
    /// afresh, as Python's own `open` would.
    fn answer<T: Send>(
        &self,
        observer: &Bound<'_, PyAny>,
        work: impl FnOnce(&mut upstar::Session, &mut Collector<'_>) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let result = self.work(observer, work);
        System.forget_named_pipes();
        result
    }
}

#[pymethods]
impl Session {
    #[new]
    fn new(plain: bool) -> Self {
        let settings = if plain { Settings::plain() } else { Settings::default() };
        let host = Arc::new(PythonHost::default());
        Self { session: upstar::Session::with_host(host.clone(), settings).into(), host }
    }

    fn set_timeout(&self, time: Option<f64>) -> PyResult<()> {
        locked(&self.session).set_timeout(seconds(time)?);
        Ok(())
    }

    fn set_case_timeout(&self, time: Option<f64>) -> PyResult<()> {
        locked(&self.session).set_case_timeout(seconds(time)?);
        Ok(())
    }

    fn set_threads(&self, threads: usize, has_default_memory: bool) {
        locked(&self.session).set_threads(System.threads_that_fit(threads));
        // Under `ulimit`, the stacks of threads leave less for their work.
        if has_default_memory && System.address_limit().is_some() {
            self.set_memory(None);
        }
    }

    /// Sets the limit on memory. `None` gives the command's default, plus what is already in use,
    /// because the limit counts all the sessions of the process.
    fn set_memory(&self, bytes: Option<usize>) {
        let mut session = locked(&self.session);
        let room = || System.memory_that_fits(session.settings().threads);
        let bytes = bytes.or_else(|| Some(room()? + ALLOCATOR.allocated()));
        session.set_memory(bytes);
    }

    fn memory(&self) -> Option<usize> {
        locked(&self.session).settings().memory
    }

    fn names(&self) -> Vec<String> {
        locked(&self.session).names()
    }

    fn as_file(&self) -> PyResult<String> {
        locked(&self.session).as_file().map_err(raised)
    }

    fn run(
        &self,
        text: &str,
        given: Given,
        is_a_cell: bool,
        observer: &Bound<'_, PyAny>,
    ) -> PyResult<()> {
        let source = Source::new("input", text);
        let mode = if is_a_cell { Mode::Cell } else { Mode::Prompt };
        self.answer(observer, |session, collector| {
            session.execute_with(&source, mode, &borrowed(&given), collector)
        })
    }

    /// Runs a file as the command does, or without `asks` only loads its definitions.
    fn run_file(&self, path: PathBuf, asks: bool, observer: &Bound<'_, PyAny>) -> PyResult<()> {
        let mode = if asks { Mode::File } else { Mode::Load };
        self.answer(observer, |session, collector| {
            session.execute(&session.open(&path)?, mode, collector)
        })
    }

    /// Takes definitions, and evaluates none of them.
    fn define(&self, text: &str, observer: &Bound<'_, PyAny>) -> PyResult<()> {
        let source = Source::new("input", text);
        self.work(observer, |session, collector| session.execute(&source, Mode::Load, collector))
    }

    fn evaluate(&self, text: &str, given: Given, observer: &Bound<'_, PyAny>) -> PyResult<Datum> {
        let source = Source::new("input", text);
        self.answer(observer, |session, collector| {
            session.evaluate(&source, &borrowed(&given), collector).map(Datum)
        })
    }

    /// Runs one shard of a statement. Returns its journal, and the error that ended it, if one did.
    /// The session stays a shard afterwards, so the package uses a new one for each.
    fn run_shard(
        &self,
        text: &str,
        given: Given,
        shard: (usize, usize),
        observer: &Bound<'_, PyAny>,
    ) -> PyResult<(String, Option<Py<PyBaseException>>)> {
        let source = Source::new("input", text);
        let journal = Journal::default();
        let error = self.work(observer, |session, collector| {
            let mut inputs = Inputs::default();
            inputs.given = vec![Source::new("definitions", &session.as_file()?), source.clone()];
            inputs.asking = vec![source.clone()];
            let mut run = Run::new(session, &inputs, Some(shard))?;
            run.write_to("the journal", Box::new(journal.clone()))?;
            let run = Arc::new(run);
            session.join(run.clone());
            let error =
                session.execute_with(&source, Mode::File, &borrowed(&given), collector).err();
            run.end(error.as_ref())?;
            Ok(error)
        })?;
        let lines = String::from_utf8_lossy(&locked(&journal.0)).into();
        Ok((lines, error.map(|error| raised(error).into_value(observer.py()))))
    }

    /// Joins the journals that `run_shard` gave.
    fn merge(&self, journals: Vec<String>, observer: &Bound<'_, PyAny>) -> PyResult<()> {
        let numbered = (1..).zip(&journals);
        let files = numbered.map(|(index, text)| (format!("shard {index}"), Ok(text.as_bytes())));
        self.answer(observer, |session, collector| session.merge(files, collector))
    }
}
