//! The commands of the prompt, which start with a colon, such as `:load`. They work in scripts too.
//! One table has each command's name, help and code; `:help` and completion both read it.

use super::files;
use super::output::{answer_style, print};
use super::play;
use super::shell::{LineReader, Shell, typed};
use super::{Result, open};
use std::path::{Path, PathBuf};
use std::{env, process};
use upstar::shards::Inputs;
use upstar::wording::did_you_mean;
use upstar::{Error, ErrorKind, Format, Mode, Session, Style, help};

#[derive(Clone, Copy)]
pub struct Command {
    /// The name, with its colon.
    pub name: &'static str,
    /// What follows the name, such as `FILE`. It is in brackets if it may be left out, and empty if
    /// the command takes nothing.
    pub argument: &'static str,
    pub help: &'static str,
    /// Runs the command on the rest of its line. It may read further lines, as `:play` does.
    run: fn(&mut Shell, &str, &mut dyn LineReader) -> Result<()>,
}

/// An abbreviation means the first command that starts with it, so the order matters: `:t` is
/// `:type`, not `:time`.
pub static COMMANDS: [Command; 12] = [
    Command {
        name: ":help",
        argument: "[WORD]",
        help: "Describe a function or a game, or search all descriptions.",
        run: |shell, word, _| {
            let commands = COMMANDS.map(|Command { name, argument, help, .. }| help::Command {
                name,
                argument,
                help,
            });
            print(&help::about(word, &shell.session, &commands, answer_style())?)
        },
    },
    Command {
        name: ":games",
        argument: "",
        help: "List the built-in games.",
        run: |_, _, _| print(&help::games(answer_style())),
    },
    Command {
        name: ":play",
        argument: "GAME [as left|right|both] [first|second]",
        help: "Play against the engine, or play both sides.",
        run: play::run,
    },
    Command {
        name: ":load",
        argument: "FILE",
        help: "Load a file's definitions.",
        run: |shell, file, _| load(shell, &path_of(file)),
    },
    Command {
        name: ":reload",
        argument: "",
        help: "Load the files again.",
        run: |shell, _, _| reload(shell),
    },
    Command {
        name: ":edit",
        argument: "[FILE|NAME]",
        help: "Edit a file or a definition in $EDITOR, then load it.",
        run: |shell, target, _| edit(shell, target),
    },
    Command {
        name: ":save",
        argument: "FILE",
        help: "Save the last answer (.txt .json .csv .md .tex .svg .tikz .dot .bfile .html) \
               or your definitions (.cgt).",
        run: |shell, file, lines| save(shell, &path_of(file), lines),
    },
    Command {
        name: ":type",
        argument: "EXPRESSION",
        help: "Show a type, without solving anything.",
        run: |shell, text, _| print(&format!("{}\n", shell.session.type_of(&typed(text))?)),
    },
    Command {
        name: ":facts",
        argument: "GAME",
        help: "Show what is proved of a position's game: \
               its symmetries, how it splits, and why play ends.",
        run: |shell, text, _| {
            print(&shell.session.facts(&typed(text), answer_style(), &mut shell.printer)?)
        },
    },
    Command {
        name: ":code",
        argument: "GAME",
        help: "Show the word code that a position's rules compile to, or why they do not.",
        run: |shell, text, _| print(&shell.session.word_code(&typed(text), &mut shell.printer)?),
    },
    Command {
        name: ":time",
        argument: "QUESTION",
        help: "Answer, and show what it cost and which shortcuts were found.",
        run: |shell, text, _| {
            let before = std::mem::replace(&mut shell.printer.shows_statistics, true);
            let result = shell.execute(&typed(text), Mode::Prompt);
            shell.printer.shows_statistics = before;
            result
        },
    },
    Command {
        name: ":quit",
        argument: "",
        help: "Leave. Ctrl-D does too.",
        run: |shell, _, _| {
            shell.is_done = true;
            Ok(())
        },
    },
];

/// The command that a line names, and the rest of the line. A name may be cut short.
pub fn parse(line: &str) -> Result<(&'static Command, &str)> {
    let line = line.trim();
    let (name, argument) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let name = match name {
        ":?" => ":help",
        ":exit" => ":quit",
        name => name,
    };
    let Some(command) = COMMANDS.iter().find(|command| command.name.starts_with(name)) else {
        let near = did_you_mean(name, COMMANDS.iter().map(|command| command.name));
        return Err(Error::new(format!("there is no command `{name}`"))
            .with_help(near.unwrap_or("`:help` lists the commands".into())));
    };
    Ok((command, argument.trim()))
}

/// Runs the command on a line. It is an error to leave out an argument that the command needs, or
/// to give one to a command that takes none.
pub fn run(shell: &mut Shell, line: &str, lines: &mut dyn LineReader) -> Result<()> {
    let (Command { name, argument: form, run, .. }, argument) = parse(line)?;
    match (form.chars().next(), argument) {
        (None, "") | (Some('['), _) => {}
        (None, _) => return Err(Error::new(format!("`{name}` takes nothing after it"))),
        (_, "") => return Err(Error::new(format!("`{name}` needs more: `{name} {form}`"))),
        _ => {}
    }
    run(shell, argument, lines)
}

/// Adds what a command will ask or load to the inputs of a journalled run. Returns whether the
/// lines after it will be run as statements. After `:play` they are moves, and after `:quit` or an
/// unknown command they are not run.
pub fn list_inputs(session: &Session, line: &str, inputs: &mut Inputs) -> Result<bool> {
    match parse(line).map(|(command, argument)| (command.name, argument)) {
        Ok((":time", question)) => inputs.asking.push(typed(question)),
        Ok((":load", file)) => match open(session, &path_of(file)) {
            Ok(source) => inputs.loaded.push(source),
            // The command reports it when its turn comes.
            Err(error) if error.kind() == ErrorKind::Mistake => {}
            Err(limit) => return Err(limit),
        },
        Ok((":play" | ":quit", _)) | Err(_) => return Ok(false),
        Ok(_) => {}
    }
    Ok(true)
}

/// Reads a path as it is typed or completed: perhaps in quotes, with escaped spaces, or from `~`.
fn path_of(text: &str) -> PathBuf {
    let text = text.trim_matches(['"', '\'']).replace("\\ ", " ");
    match text.strip_prefix("~/").zip(env::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => text.into(),
    }
}

/// `:load`. The file is remembered even if it has a mistake, so that `:edit` and `:reload` can be
/// used to mend it.
fn load(shell: &mut Shell, path: &Path) -> Result<()> {
    let source = open(&shell.session, path)?;
    shell.files.retain(|file| file != path);
    shell.files.push(path.into());
    shell.session.execute(&source, Mode::Load, &mut shell.printer)?;
    print(&format!("Loaded {}.\n", path.display()))
}

fn reload(shell: &mut Shell) -> Result<()> {
    if shell.files.is_empty() {
        return Err(Error::new("no file has been loaded").with_help("use `:load FILE`"));
    }
    for path in &shell.files {
        let source = open(&shell.session, path)?;
        shell.session.execute(&source, Mode::Load, &mut shell.printer)?;
        print(&format!("Loaded {}.\n", path.display()))?;
    }
    Ok(())
}

/// `:save`: writes the definitions to a `.cgt` file, or the last answer to any other.
fn save(shell: &Shell, path: &Path, lines: &mut dyn LineReader) -> Result<()> {
    let text = if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("cgt")) {
        // An existing file of rules is never replaced. The session writes only definitions, so the
        // file's comments and checks would be lost.
        if path.exists() {
            return Err(Error::new(format!("`{}` exists already", path.display()))
                .with_help("rules are never written over; choose a new name"));
        }
        shell.session.as_file()?
    } else {
        let format = Format::of_file(path)?;
        let answer = shell.printer.last_answer.as_ref();
        let answer = answer.ok_or_else(|| Error::new("there is no answer to save yet"))?;
        shell.printer.rendered(answer, format, Style::PLAIN)?
    };
    if lines.are_typed() && path.is_file() {
        let reply = lines.read(&format!("`{}` exists already. Replace it? [y/N] ", path.display()));
        if !reply.is_some_and(|reply| matches!(&*reply.trim().to_lowercase(), "y" | "yes")) {
            return print("Nothing was saved.\n");
        }
    }
    files::replace(path, &text)?;
    print(&format!("Saved {}.\n", path.display()))
}

/// `:edit`: opens a file, a definition or a built-in game in the user's editor, and then loads it.
/// Text that has no file of its own is edited in a scratch file.
fn edit(shell: &mut Shell, target: &str) -> Result<()> {
    let definition = shell.session.definition(target);
    let own_file = match &definition {
        Some(span) => span.source().path().map(Path::to_path_buf),
        None if target.is_empty() => shell.files.last().cloned(),
        None if target.contains(['.', '/', '\\']) => Some(path_of(target)),
        None => None,
    };
    let path = match (own_file, definition) {
        (Some(path), _) => path,
        (None, Some(span)) => scratch_file(&format!("{}\n", span.text().trim()))?,
        (None, None) if target.is_empty() => scratch_file(&shell.session.as_file()?)?,
        (None, None) => scratch_file(help::example(target)?)?,
    };
    run_editor(&path)?;
    load(shell, &path)
}

/// Runs the user's editor on a file, and waits for it.
fn run_editor(path: &Path) -> Result<()> {
    let named = ["VISUAL", "EDITOR"].into_iter().filter_map(|name| env::var(name).ok());
    let mut editors = named.filter(|editor| !editor.trim().is_empty());
    let editor = editors.next().unwrap_or(if cfg!(windows) { "notepad" } else { "vi" }.into());
    let command = match shlex::split(&editor).filter(|words| !words.is_empty()) {
        // The whole setting may be the path of a program, with spaces in it.
        _ if Path::new(&editor).is_file() => vec![editor.clone()],
        // On Windows a backslash separates folders, and a shell's rules would take it for an
        // escape.
        _ if cfg!(windows) => editor.split_whitespace().map(Into::into).collect(),
        Some(words) => words,
        None => {
            return Err(Error::new(format!("cannot run `{editor}`: a shell could not read it"))
                .with_help("close its quotes"));
        }
    };
    match process::Command::new(&command[0]).args(&command[1..]).arg(path).status() {
        Ok(status) if status.success() => Ok(()),
        Ok(_) => Err(Error::new(format!("`{editor}` failed, so nothing was loaded"))),
        Err(cause) => Err(Error::new(format!("cannot run `{editor}`: {cause}"))
            .with_help("set EDITOR to the command that starts your editor")),
    }
}

/// Writes text to a new temporary file. The file is never deleted, so that no work is lost.
fn scratch_file(text: &str) -> Result<PathBuf> {
    let mut builder = tempfile::Builder::new();
    let made = builder.prefix("upstar-").suffix(".cgt").disable_cleanup(true).tempfile();
    let file = made.map_err(|cause| Error::new(format!("cannot make a file to edit: {cause}")))?;
    files::replace(file.path(), text)?;
    Ok(file.path().into())
}
