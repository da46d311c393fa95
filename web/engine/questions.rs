//! Answering one question or command, with events for its progress, its rows and its warnings.

use crate::answers::for_page;
use crate::faults::fault;
use crate::protocol::{EngineEvent, Role};
use crate::sessions::{INPUT, new_session};
use crate::{emit, now};
use std::ops::ControlFlow;
use upstar::help::{self, Command};
use upstar::wording::did_you_mean;
use upstar::{Answer, Error, Format, Listener, Mode, Progress, Session, Source, Style, Warning};

/// A count of cases is reported no more often than this, since each is a message to the page.
const MILLISECONDS_BETWEEN_COUNTS: f64 = 100.0;

/// A table's rows are sent after each case, because the next case may never finish. But the whole
/// table is written each time. So that may take only this many milliseconds, plus this share of the
/// time so far. The rows that are held back are then those that were quick to find.
const MILLISECONDS_FOR_ROWS: f64 = 30.0;
const SHARE_FOR_ROWS: f64 = 0.1;

/// The commands that the page's prompt has. The page itself runs `:games`, `:play` and `:clear`.
const COMMANDS: [Command; 7] = [
    Command {
        name: ":help",
        argument: "[WORD]",
        help: "Describe a function or a game, or search all descriptions.",
    },
    Command { name: ":games", argument: "", help: "Open the gallery of built-in games." },
    Command { name: ":play", argument: "GAME", help: "Put a position on the board." },
    Command { name: ":type", argument: "EXPRESSION", help: "Show a type, without solving." },
    Command { name: ":facts", argument: "GAME", help: "Show what is proved of a game's rules." },
    Command { name: ":code", argument: "GAME", help: "Show what a game's rules compile to." },
    Command { name: ":clear", argument: "", help: "Remove the answers that were asked for here." },
];

/// The listener that passes everything on to the page. Its times are in milliseconds.
struct Emitter {
    started: f64,
    /// When a count of cases was last reported.
    counted: f64,
    spent_on_rows: f64,
}

impl Emitter {
    fn new() -> Self {
        Self { started: now(), counted: 0.0, spent_on_rows: 0.0 }
    }
}

impl Listener for Emitter {
    fn advance(&mut self, progress: &Progress<'_>) -> ControlFlow<()> {
        let time = now();
        let allowance = MILLISECONDS_FOR_ROWS + SHARE_FOR_ROWS * (time - self.started);
        let is_part_way =
            progress.total().is_some_and(|total| (1..total).contains(&progress.done()));
        let sends_rows = is_part_way && self.spent_on_rows < allowance;
        if sends_rows && let Some(table) = progress.table_so_far() {
            emit(&EngineEvent::Rows(for_page(&table)));
            self.spent_on_rows += now() - time;
        }
        if sends_rows || time - self.counted > MILLISECONDS_BETWEEN_COUNTS {
            self.counted = time;
            emit(&EngineEvent::Cases(progress.done(), progress.total()));
        }
        ControlFlow::Continue(())
    }

    fn warn(&mut self, warning: &Warning) {
        // An answer states its own assumptions.
        if !warning.is_assumption() {
            emit(&EngineEvent::Warning(fault(&warning.to_error())));
        }
    }

    fn unfinished(&mut self, table: Answer) {
        emit(&EngineEvent::Rows(for_page(&table)));
    }

    fn answer(&mut self, answer: Answer) -> ControlFlow<()> {
        emit(&EngineEvent::Answer(for_page(&answer)));
        ControlFlow::Continue(())
    }
}

pub fn ask(session: &mut Session, input: &str, role: &Role) -> Result<(), Error> {
    let source = Source::new(INPUT, input);
    let emitter = &mut Emitter::new();
    match role {
        Role::Statement => session.execute(&source, Mode::File, emitter),
        Role::Prompt => session.execute(&source, Mode::Prompt, emitter),
        Role::Constant => session.evaluate(&source, &[], emitter).map(drop),
    }
}

pub fn command(session: &mut Session, name: &str, argument: &str) -> Result<String, Error> {
    let source = Source::new(INPUT, argument);
    match name {
        ":help" => help::about(argument, session, &COMMANDS, Style::PLAIN),
        ":type" => session.type_of(&source),
        ":facts" => session.facts(&source, Style::PLAIN, &mut Emitter::new()),
        ":code" => session.word_code(&source, &mut Emitter::new()),
        _ => {
            let near = did_you_mean(name, COMMANDS.iter().map(|command| command.name));
            Err(Error::new(format!("the page has no command `{name}`"))
                .with_help(near.unwrap_or("`:help` lists the commands".into())))
        }
    }
}

/// What `upstar NAME --format json` prints, so that tests can compare the two builds.
pub fn json_lines(name: &str, program: &str) -> String {
    let mut answers: Vec<Answer> = Vec::new();
    let ended = new_session().execute(&Source::new(name, program), Mode::File, &mut answers);
    let lines = answers.iter().map(|answer| {
        answer.render(Format::Json, Style::PLAIN).unwrap_or_else(|error| error.to_json())
    });
    lines.chain(ended.err().map(|error| error.to_json())).collect()
}
