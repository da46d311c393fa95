//! The index of the built-in games, which are the files of `examples/` that `build.rs` embeds.
//!
//! To parse them all would slow every start. So this index reads only each file's opening comments
//! and the starts of its lines. `scopes` parses a file when a program first names something in it.

use std::sync::LazyLock;

/// The name and the text of each file.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));

/// A file of `examples/`.
#[derive(Debug)]
pub struct Example {
    /// The name of the file, without `.cgt`.
    pub file: &'static str,
    /// The first line of the opening comments.
    pub title: &'static str,
    /// The `# Kind:` line, by which help groups the games.
    pub kind: &'static str,
    /// The `# Play:` line, which is a position that is good to play.
    pub start: &'static str,
    /// The sample questions of the `# Try:` lines.
    pub tries: Vec<&'static str>,
    /// The names that the file makes built in: its games, its capitalised functions, and the
    /// functions that its samples call. Its other names are private.
    pub exports: Vec<&'static str>,
    pub text: &'static str,
}

/// Every file of the library.
pub fn library() -> &'static [Example] {
    static LIBRARY: LazyLock<Vec<Example>> =
        LazyLock::new(|| FILES.iter().map(|&(file, text)| Example::new(file, text)).collect());
    &LIBRARY
}

impl Example {
    fn new(file: &'static str, text: &'static str) -> Self {
        let header = |label: &'static str| {
            let comments = text.lines().map_while(|line| line.strip_prefix('#'));
            comments.filter_map(move |line| line.strip_prefix(label)).map(str::trim)
        };
        let tries: Vec<&str> = header(" Try:").collect();
        let is_tried = |name: &str| {
            let is_letter = |c: char| c.is_alphanumeric() || c == '_';
            tries.iter().any(|sample| sample.split(|c| !is_letter(c)).any(|word| word == name))
        };
        let exported = |line: &'static str| {
            let (word, name) = line.split_once('(')?.0.split_once(' ')?;
            let public = name.starts_with(char::is_uppercase) || is_tried(name);
            (word == "game" || word == "def" && public).then_some(name)
        };
        Self {
            file,
            title: header("").next().unwrap_or(file),
            kind: header(" Kind:").next().unwrap_or_default(),
            start: header(" Play:").next().unwrap_or_default(),
            exports: text.lines().filter_map(exported).collect(),
            tries,
            text,
        }
    }
}
