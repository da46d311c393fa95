//! A session together with its printer. The prompt, scripts and files all run in one.
//!
//! A *script* is text from `-e`, a pipe or the prompt. Unlike a file, it may have commands such as
//! `:load` on lines of their own, between *stretches* of statements.

use super::Result;
use super::arguments::Arguments;
use super::commands;
use super::host::ProcessHost;
use super::output;
use super::printer::Printer;
use super::signals;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use upstar::editing::{TokenKind, tokens};
use upstar::shards::{Inputs, Run};
use upstar::{Error, Match, Mode, Session, Settings, Source};

pub struct Shell {
    pub session: Session,
    pub printer: Printer,
    /// The files that have been loaded, oldest first.
    pub files: Vec<PathBuf>,
    /// Whether `:quit` has been typed.
    pub is_done: bool,
    /// The engine's time for a move in `:play`.
    pub thinking_time: Duration,
}

/// Where a command that reads further lines, such as `:play`, gets them.
pub trait LineReader {
    /// Reads a line, or returns `None` at the end of the input.
    fn read(&mut self, prompt: &str) -> Option<String>;

    /// Whether a person is typing the lines, and so can be asked to confirm something.
    fn are_typed(&self) -> bool {
        false
    }
}

/// The part of a script that has not been run yet.
struct Script<'a> {
    rest: &'a str,
}

impl<'a> Script<'a> {
    /// Takes the statements up to the next command, or to the end.
    fn next_stretch(&mut self) -> &'a str {
        let length = first_command(self.rest).unwrap_or(self.rest.len());
        let (stretch, rest) = self.rest.split_at(length);
        self.rest = rest;
        stretch
    }

    fn next_line(&mut self) -> Option<String> {
        let line = self.rest.split_inclusive('\n').next()?;
        self.rest = &self.rest[line.len()..];
        Some(line.trim().into())
    }
}

impl LineReader for Script<'_> {
    /// If the script runs out in the middle of a `:play`, the moves come from standard input.
    fn read(&mut self, prompt: &str) -> Option<String> {
        self.next_line().or_else(|| {
            output::tell(if io::stdin().is_terminal() { prompt } else { "" });
            io::stdin().lines().next()?.ok()
        })
    }
}

/// The offset of the first command in a text. This works on tokens, so that a line of a quoted
/// board that starts with a colon is not taken for one.
fn first_command(text: &str) -> Option<usize> {
    let mut starts_line = true;
    for token in tokens(text).filter(|token| token.kind != TokenKind::Space) {
        if starts_line && token.text == ":" && text[token.end()..].starts_with(char::is_alphabetic)
        {
            return Some(token.start);
        }
        starts_line = token.kind == TokenKind::LineEnd;
    }
    None
}

/// Adds what a script will ask and load to the inputs of a journalled run. Returns `false` if it
/// meets a command, such as `:quit`, after which that cannot be known in advance.
pub fn list_inputs(session: &Session, source: &Source, inputs: &mut Inputs) -> Result<bool> {
    let mut script = Script { rest: source.text() };
    while !script.rest.is_empty() {
        inputs.asking.push(Source::new(source.name(), script.next_stretch()));
        if let Some(command) = script.next_line()
            && !commands::list_inputs(session, &command, inputs)?
        {
            return Ok(false);
        }
    }
    Ok(true)
}

impl Shell {
    pub fn new(arguments: &Arguments, settings: Settings) -> Self {
        let session = Session::with_host(Arc::new(ProcessHost::Command), settings);
        Self {
            session,
            printer: Printer::new(arguments),
            files: Vec::new(),
            is_done: false,
            thinking_time: arguments.thinking_time.unwrap_or(Match::THINKING_TIME),
        }
    }

    /// Makes all later questions part of a shard, or of a run with a journal.
    pub fn join(&mut self, run: Arc<Run>) {
        self.session.join(run.clone());
        self.printer.run = Some(run);
    }

    /// Runs an input that has no commands, and prints its answers. A signal interrupts it.
    pub fn execute(&mut self, source: &Arc<Source>, mode: Mode) -> Result<()> {
        signals::install_handler();
        let result = signals::working(|| self.session.execute(source, mode, &mut self.printer));
        self.printer.finish(result)?;
        if signals::is_terminated() { Err(Error::interrupted()) } else { Ok(()) }
    }

    /// Runs a script in a mode. If it has commands, it is instead run as if typed at the prompt, a
    /// stretch at a time. Either way it stops at the first error.
    pub fn run_script(&mut self, source: &Arc<Source>, mode: Mode) -> Result<()> {
        // After a `:quit` in an earlier script, this test fails and the loop below runs nothing.
        if !self.is_done && first_command(source.text()).is_none() {
            return self.execute(source, mode);
        }
        let mut script = Script { rest: source.text() };
        while !script.rest.is_empty() && !self.is_done {
            // The stretch gets a blank line in front for each line before it, so that errors name
            // the right line.
            let done = &source.text()[..source.text().len() - script.rest.len()];
            let stretch = "\n".repeat(done.matches('\n').count()) + script.next_stretch();
            self.execute(&Source::new(source.name(), &stretch), Mode::Prompt)?;
            if let Some(command) = script.next_line() {
                commands::run(self, &command, &mut script)?;
            }
        }
        Ok(())
    }
}

/// Text that was typed at the prompt.
pub fn typed(text: &str) -> Arc<Source> {
    Source::new("prompt", text)
}
