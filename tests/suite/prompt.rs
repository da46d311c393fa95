//! The prompt, on a real pseudo-terminal.
#![cfg(unix)]

use crate::command::ENDLESS;
use rexpect::process::WaitStatus;
use rexpect::session::{PtySession, spawn_command};
use std::path::Path;
use std::process::Command;

struct Terminal(PtySession);

impl Terminal {
    fn start(folder: &Path, arguments: &[&str], variables: &[(&str, &str)]) -> Self {
        let mut command = Command::new(crate::support::BINARY);
        command.args(arguments).current_dir(folder).env_remove("UPSTAR_HISTORY");
        command.env("XDG_STATE_HOME", folder).env("TERM", "xterm").env("NO_COLOR", "1");
        command.envs(variables.iter().copied());
        let heed_ctrl_c = || {
            // SAFETY: `signal` may be called between fork and exec. A job in the background of a
            // script starts with this signal ignored, and would pass that on.
            unsafe { libc::signal(libc::SIGINT, libc::SIG_DFL) };
            Ok(())
        };
        // SAFETY: the closure allocates nothing and takes no lock.
        unsafe { std::os::unix::process::CommandExt::pre_exec(&mut command, heed_ctrl_c) };
        Self(spawn_command(command, Some(30_000)).unwrap())
    }

    fn keys(&mut self, keys: &str) {
        self.0.send(keys).unwrap();
        self.0.flush().unwrap();
    }

    /// What comes before the text.
    fn wait_for(&mut self, text: &str) -> String {
        self.0.exp_string(text).unwrap()
    }

    /// Waits until a line is being read, which switches on bracketed paste, then types one.
    fn enter(&mut self, line: &str) {
        self.wait_for("\x1b[?2004h");
        self.keys(&format!("{line}\r"));
        self.wait_for("\x1b[?2004l");
    }

    fn ask(&mut self, line: &str, answer: &str) {
        self.enter(line);
        self.wait_for(answer);
    }

    fn status(mut self) -> i32 {
        self.0.exp_eof().unwrap();
        match self.0.process().wait().unwrap() {
            WaitStatus::Exited(_, status) => status,
            other => panic!("{other:?}"),
        }
    }
}

#[test]
fn a_session_survives_mistakes_and_redefinitions() {
    let folder = tempfile::tempdir().unwrap();
    let mut terminal = Terminal::start(folder.path(), &[], &[]);
    terminal.enter("game G(n) {\r  move for k in 1..2 if k <= n -> G(n - k)\r}");
    terminal.ask("grundy(G(8))", "\n2\r\n");
    terminal.ask("_ * 100", "\n200\r\n");
    terminal.ask("let kept = 1; 1 // 0", "error");
    terminal.ask("kept", "error");
    terminal.enter("game G(n) { move for k in 1..3 if k <= n -> G(n - k) }");
    terminal.ask("grundy(G(8))", "\n0\r\n");
    terminal.ask("(1 +\r\r", "error");
    terminal.ask(":type [G(1)]", "list<game>");
    terminal.ask(":time outcome(G(9))", "positions");
    terminal.ask(":nonsense", "no command");
    terminal.enter(":quit");
    assert_eq!(terminal.status(), 0);
}

#[test]
fn ctrl_c_stops_the_question_and_keeps_the_session() {
    let folder = tempfile::tempdir().unwrap();
    let mut terminal = Terminal::start(folder.path(), &[], &[]);
    terminal.enter("let a = 77");
    terminal.ask(ENDLESS, " positions, ");
    terminal.keys("\x03");
    terminal.wait_for("interrupted");
    terminal.ask("a + grundy(Nim(3))", "\n80\r\n");
    let mut script = Terminal::start(folder.path(), &["-e", ENDLESS], &[]);
    script.wait_for(" positions, ");
    script.keys("\x03");
    assert_eq!(script.status(), 130);
}

#[test]
fn the_session_goes_on_after_the_memory_limit() {
    let folder = tempfile::tempdir().unwrap();
    let mut terminal = Terminal::start(folder.path(), &["--max-memory", "4M"], &[]);
    terminal.ask(ENDLESS, "memory limit");
    terminal.ask("value(Domineering(grid(2, 3)))", "{2|-1/2}");
}

#[test]
fn history_lasts_and_tab_completes() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("my rules.cgt"), "let loaded_number = 41\n1 // 0").unwrap();
    let mut first = Terminal::start(folder.path(), &[], &[]);
    first.ask(":lo\t my\t", "Loaded my rules.cgt");
    first.ask("loaded_n\t + 1", "\n42\r\n");
    first.ask("grun\t(Kayl\t(5)) * 111", "\n444\r\n");
    first.enter(":q");
    assert_eq!(first.status(), 0);
    Terminal::start(folder.path(), &[], &[]).ask("\x1b[A\x1b[A", "\n444\r\n");
}

#[test]
fn files_are_edited_reloaded_and_saved() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str| folder.path().join(name);
    std::fs::write(file("a.cgt"), "let a = 1").unwrap();
    std::fs::write(file("edited"), "let a = 300").unwrap();
    let mut terminal = Terminal::start(folder.path(), &["-i", "a.cgt"], &[("VISUAL", "cp edited")]);
    terminal.ask("a + 10", "\n11\r\n");
    std::fs::write(file("a.cgt"), "let a = 20").unwrap();
    terminal.ask(":reload", "Loaded");
    terminal.ask("a + 10", "\n30\r\n");
    terminal.ask(":edit a", "Loaded a.cgt");
    terminal.ask("table a + n for n in 1..2", "302");
    terminal.ask(":save out.csv", "Saved");
    assert_eq!(std::fs::read_to_string(file("out.csv")).unwrap(), "n,a + n\n1,301\n2,302\n");
    terminal.ask(
        ":save out.dot",
        "it can be written as text, json, csv, markdown, latex, svg, tikz, bfile or html",
    );
    terminal.ask(":save a.cgt", "exists already");
    terminal.ask(":save new.cgt", "Saved");
    assert_eq!(std::fs::read_to_string(file("new.cgt")).unwrap(), "let a = 300\n");
    assert!(!file("out.dot").exists());
}

#[test]
fn outcomes_are_coloured_unless_that_is_declined() {
    let folder = tempfile::tempdir().unwrap();
    let table = ["-e", "table outcome(Nim(n)) for n in 0..1"];
    let shown =
        |declined| Terminal::start(folder.path(), &table, &[("NO_COLOR", declined)]).0.exp_eof();
    assert!(shown("").unwrap().contains("mP\x1b[0m"));
    assert!(shown("1").unwrap().contains("  P  N\r\n"));
}

#[test]
fn a_game_is_played_with_hints_and_undo() {
    let folder = tempfile::tempdir().unwrap();
    let mut terminal = Terminal::start(folder.path(), &[], &[]);
    terminal.ask(":play Nim(3)", "You play Left");
    terminal.ask("undo", "no move of yours");
    terminal.ask("9", "from 1 to 3");
    terminal.ask("hint", "Left wins by:\r\n  3  take 3");
    terminal.ask("take 1", "Right plays take 2");
    terminal.wait_for("Left cannot move, so Right wins.");
    terminal.ask(":play Domineering(grid(2, 2)) as both", "   0  1\r\n  0  .  .\r\n");
    terminal.ask("1", "Right cannot move");
    terminal.ask(":play Nim(2) + Nim(2) as right second", "Left plays");
    terminal.enter("quit");
    terminal.ask(":play Nim(2) + Nim(2)", "take");
    terminal.ask("1", "Right plays take 1");
    terminal.ask("undo", "\nNim(2) + Nim(2)\r\n");
    terminal.enter("quit");
    terminal.ask("6 * 7", "\n42\r\n");
}

#[test]
fn saving_asks_before_it_replaces_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let notes = folder.path().join("notes.md");
    std::fs::write(&notes, "mine").unwrap();
    let mut terminal = Terminal::start(folder.path(), &[], &[]);
    terminal.ask("6 * 7", "42");
    for (reply, said, text) in [("", "Nothing was saved", "mine"), ("y", "Saved", "42\n")] {
        terminal.enter(":save notes.md");
        terminal.ask(reply, said);
        assert_eq!(std::fs::read_to_string(&notes).unwrap(), text);
    }
}

#[test]
fn what_was_typed_at_the_prompt_is_saved_with_its_meaning() {
    let folder = tempfile::tempdir().unwrap();
    let mut terminal = Terminal::start(folder.path(), &[], &[]);
    for line in
        ["let n = 1", "let n = n + 1", "*2 + *3", "let x = _", "def f(k) = k + n", "let f = 5"]
    {
        terminal.enter(line);
    }
    terminal.ask(":save x.cgt", "Saved");
    let saved = crate::support::run_in(folder.path(), &["x.cgt", "-e", "(n, x, f(f))"], "");
    assert_eq!(saved.stdout, "(2, *, 7)\n", "{}", saved.stderr);
    terminal.enter("why(*)");
    terminal.enter("let y = _");
    terminal.ask(":save y.cgt", "cannot be saved");
    assert!(!folder.path().join("y.cgt").exists());
}

#[test]
fn history_is_private_and_outlives_a_bad_byte() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("upstar/history");
    let session = |line: &str| {
        let mut terminal = Terminal::start(folder.path(), &[], &[]);
        terminal.enter(line);
        terminal.enter(":q");
        assert_eq!(terminal.status(), 0);
    };
    session("111");
    assert_eq!(file.parent().unwrap().metadata().unwrap().permissions().mode() & 0o777, 0o700);
    std::fs::write(&file, [&std::fs::read(&file).unwrap()[..], b"\xff\n222\n"].concat()).unwrap();
    session("333");
    crate::support::assert_mentions(
        &std::fs::read_to_string(&file).unwrap(),
        &["111", "222", "333"],
    );
}

#[test]
fn the_editor_is_split_into_words_as_a_shell_would() {
    let folder = tempfile::tempdir().unwrap();
    let editor = r#"sh -c 'echo "let words = $#" > "$3"' editor -a ''"#;
    let mut terminal = Terminal::start(folder.path(), &[], &[("VISUAL", editor)]);
    terminal.ask(":edit new.cgt", "Loaded");
    terminal.ask("words * 111", "\n333\r\n");
}

#[test]
fn a_log_of_the_prompt_has_no_escape_codes() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new("sh");
    command.args(["-c", "\"$0\" | tee log", crate::support::BINARY]).current_dir(&folder);
    command.env("UPSTAR_HISTORY", "").env("TERM", "xterm");
    let mut terminal = Terminal(spawn_command(command, Some(30_000)).unwrap());
    terminal.enter("table outcome(Nim(n)) for n in 0..1");
    terminal.enter(":q");
    assert_eq!(terminal.status(), 0);
    let log = std::fs::read_to_string(folder.path().join("log")).unwrap();
    assert!(log.contains("  P  N\n") && !log.contains('\x1b'), "{log:?}");
}
