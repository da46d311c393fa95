//! Answering one question or command, with events for its progress, its rows and its warnings.

use crate::answers::for_page;
use crate::faults::fault;
use crate::protocol::{EngineEvent, Role};
use crate::sessions::{INPUT, new_session};
use crate::{emit, rows};
use std::ops::ControlFlow;
use upstar::help::{self, Command};
use upstar::wording::did_you_mean;
use upstar::{Answer, Error, Format, Listener, Mode, Progress, Session, Source, Style, Warning};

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

/// The listener that passes everything on to the page.
struct Emitter;

impl Listener for Emitter {
    fn advance(&mut self, progress: &Progress<'_>) -> ControlFlow<()> {
        rows::note(progress);
        ControlFlow::Continue(())
    }

    fn warn(&mut self, warning: &Warning) {
        // An answer states its own assumptions.
        if !warning.is_assumption() {
            emit(&EngineEvent::Warning(fault(&warning.to_error())));
        }
    }

    fn unfinished(&mut self, table: Answer) {
        rows::forget();
        emit(&EngineEvent::Rows(for_page(&table)));
    }

    fn answer(&mut self, answer: Answer) -> ControlFlow<()> {
        rows::forget();
        emit(&EngineEvent::Answer(for_page(&answer)));
        ControlFlow::Continue(())
    }
}

pub fn ask(session: &mut Session, input: &str, role: &Role) -> Result<(), Error> {
    let source = Source::new(INPUT, input);
    let result = match role {
        Role::Statement => session.execute(&source, Mode::File, &mut Emitter),
        Role::Prompt => session.execute(&source, Mode::Prompt, &mut Emitter),
        Role::Constant => session.evaluate(&source, &[], &mut Emitter).map(drop),
    };
    rows::forget();
    result
}

pub fn command(session: &mut Session, name: &str, argument: &str) -> Result<String, Error> {
    let source = Source::new(INPUT, argument);
    match name {
        ":help" => help::about(argument, session, &COMMANDS, Style::PLAIN),
        ":type" => session.type_of(&source),
        ":facts" => session.facts(&source, Style::PLAIN, &mut Emitter),
        ":code" => session.word_code(&source, &mut Emitter),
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
