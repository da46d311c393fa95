//! `:help` and `:games`: finding what is built in, by its name or by any word about it.
//!
//! There are four things to search: the table of built-in functions, the constructs of the
//! language, the front end's own commands, and the library of games.

mod constructs;

pub use constructs::keywords;

use super::Session;
use crate::base::error::{Error, Result};
use crate::base::source::Source;
use crate::base::wording::did_you_mean;
use crate::language::check::{Example, library};
use crate::language::ir::{Entry, entries};
use crate::language::value::Piece;
use crate::render::{Style, columns};
use constructs::{CONSTRUCTS, Construct};

/// A command of the front end's own, for help to describe.
#[derive(Clone, Copy, Debug)]
pub struct Command {
    /// The name, with its colon.
    pub name: &'static str,
    /// What follows the name, such as `FILE`. It is in brackets if it may be left out.
    pub argument: &'static str,
    /// What it does, in a sentence.
    pub help: &'static str,
}

const OVERVIEW: &str = "\
Type a question, or define a game and then ask about it. `_` is the last answer.

  game Heap(n) { move take for k in 1..3 if k <= n -> Heap(n - k) }
  outcome(Heap(8))
  table grundy(Heap(n)) for n in 0..12
  guess grundy(Heap(n)) for n in 0..60
  prove grundy(Heap(n)) == n % 4 for n in 0..
  why(Heap(6) + Heap(3))
  playtest(Hex(grid(7, 7)))
";

/// A line in bold.
fn bold(style: Style, text: &str) -> String {
    style.paint("1", text) + "\n"
}

/// The distinct labels, in the order in which they first come.
pub(super) fn distinct<'a>(labels: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = std::collections::BTreeSet::new();
    labels.filter(|label| seen.insert(*label)).collect()
}

/// What `:help` alone prints.
fn overview(commands: &[Command], style: Style) -> String {
    let commands = commands.iter().map(|command| {
        let usage =
            format!("{} {}", command.name, command.argument.split(' ').next().unwrap_or(""));
        style.wrapped(&format!("  {usage:20}"), command.help)
    });
    let words: Vec<&str> = CONSTRUCTS.iter().map(|construct| construct.words[0]).collect();
    let topics = distinct(entries().iter().map(|entry| entry.topic)).join(", ").to_lowercase();
    format!("{OVERVIEW}\n{}\n", commands.collect::<String>())
        + &style.wrapped("The language:  :help ", &words.join(", "))
        + &style.wrapped("Built-ins:     :help ", &topics)
}

/// The built-in games by their kinds, each with a sample question.
pub fn games(style: Style) -> String {
    let mut text = String::new();
    let mut kinds = distinct(library().iter().map(|example| example.kind));
    kinds.sort_unstable();
    for kind in kinds {
        let row = |example: &Example| {
            let sample = example.tries.iter().min_by_key(|sample| sample.len());
            vec![Piece::code(example.title), Piece::code(sample.unwrap_or(&""))]
        };
        let rows: Vec<_> = library().iter().filter(|game| game.kind == kind).map(row).collect();
        text += &format!("{}{}\n", bold(style, kind), columns(&rows, "  ", style));
    }
    text + "`:help NAME` shows a game's rules, a sample call and its source.\n"
}

/// A name without its case and punctuation, so that `toads-and-frogs` finds `ToadsAndFrogs`.
fn folded(name: &str) -> String {
    let plain = name.to_lowercase().replace('è', "e");
    plain.chars().filter(|character| character.is_alphanumeric()).collect()
}

/// All the names that find a file of the library: its own name, its title, and what it defines.
fn names_of(example: &Example) -> impl Iterator<Item = &'static str> {
    [example.file, example.title].into_iter().chain(example.exports.iter().copied())
}

/// The file of the built-in game with this name, title or file name.
///
/// # Errors
///
/// If there is none.
pub fn example(name: &str) -> Result<&'static str> {
    Ok(game_named(name)?.text)
}

fn game_named(name: &str) -> Result<&'static Example> {
    let wanted = folded(name.trim_end_matches(".cgt"));
    let found = library().iter().find(|game| names_of(game).any(|name| folded(name) == wanted));
    found.ok_or_else(|| {
        let near = did_you_mean(name, library().iter().flat_map(names_of));
        Error::new(format!("there is no built-in game `{name}`"))
            .with_help(near.unwrap_or("`upstar -e :games` lists them".into()))
    })
}

fn constructs_named(word: &str) -> impl Iterator<Item = &'static Construct> {
    CONSTRUCTS.iter().filter(move |construct| construct.words.contains(&word))
}

/// The help on a built-in function, for a terminal.
fn describe(entry: &Entry, style: Style) -> String {
    let signatures: String =
        entry.signatures.iter().map(|signature| bold(style, signature)).collect();
    let result = entry.result.replace('\n', "\n    ");
    format!("{signatures}{}  > {}\n    {result}\n", style.wrapped("  ", entry.help), entry.example)
}

/// What an editor shows for a built-in function or a keyword: its signatures or its words, and
/// after a blank line its help and an example.
pub(super) fn hover_text(word: &str) -> Option<String> {
    let mut all = Vec::new();
    for entry in entries().iter().filter(|entry| entry.name == word) {
        let Entry { signatures, help, example, result, .. } = entry;
        all.push(format!("{}\n\n{help}\n> {example}\n{result}", signatures.join("\n")));
    }
    for Construct { words, help, sample } in constructs_named(word) {
        all.push(format!("{}\n\n{help}\n{sample}", words.join(", ")));
    }
    (!all.is_empty()).then(|| all.join("\n\n"))
}

/// A file of the library of games.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BuiltInGame {
    /// The game's name for people, such as `Toads and Frogs`.
    pub title: &'static str,
    /// The group that it is listed in, such as `heaps` or `boards`.
    pub kind: &'static str,
    /// The rules in words: the first paragraph of the comment after the file's header.
    pub rules: String,
    /// A position that is good to play, as an expression.
    pub start: &'static str,
    /// Questions to try.
    pub samples: &'static [&'static str],
    /// The whole file.
    pub text: &'static str,
}

/// Every file of built-in games.
pub fn built_in_games() -> impl Iterator<Item = BuiltInGame> {
    library().iter().map(|Example { title, kind, start, tries, text, .. }| {
        let comments = text.lines().map_while(|line| line.strip_prefix('#')).map(str::trim);
        let after_header = comments.skip_while(|line| !line.is_empty()).skip(1);
        let rules: Vec<_> = after_header.take_while(|line| !line.is_empty()).collect();
        BuiltInGame { title, kind, rules: rules.join(" "), start, samples: tries, text }
    })
}

/// The rules in words, if the source is a file of the library. A user's copy of such a file gives
/// `None`.
pub(super) fn rules_in(source: &Source) -> Option<String> {
    let is_built_in = source.path.is_none() && source.name.starts_with("built-in ");
    built_in_games().find(|game| is_built_in && game.text == source.text).map(|game| game.rules)
}

/// The full help on each thing that has exactly this name.
fn named(word: &str, session: &Session, commands: &[Command], style: Style) -> Vec<String> {
    let mut found = Vec::new();
    if let Some(span) = session.definition(word) {
        let heading = bold(style, &format!("Yours, from {span:?}:"));
        found.push(format!("{heading}{}\n", span.text().trim()));
    }
    for entry in entries().iter().filter(|entry| entry.name == word) {
        found.push(describe(entry, style));
    }
    for Construct { words, help, sample } in constructs_named(word) {
        let heading = bold(style, &words.join(", "));
        found.push(format!("{heading}{}    {sample}\n", style.wrapped("  ", help)));
    }
    let without_colon = word.trim_start_matches(':');
    for command in commands.iter().filter(|command| command.name[1..] == *without_colon) {
        let usage = bold(style, &format!("{} {}", command.name, command.argument));
        found.push(usage + &style.wrapped("  ", command.help));
    }
    if let Ok(game) = game_named(word) {
        let copy = format!("To start from it: upstar --example {} > mine.cgt", game.file);
        found.push(format!("{}\n{copy}\n", game.text));
    }
    found
}

/// A heading and a summary for each thing that mentions all the words of a query, leaving out what
/// [`named`] finds. Those whose own names mention the words come first.
fn related(query: &str, commands: &[Command]) -> Vec<(String, &'static str)> {
    // Dropping the plural lets `nimbers` find `nimber`.
    let stem = |word: &str| match folded(word) {
        long if long.len() > 4 => long.trim_end_matches('s').into(),
        short => short,
    };
    let words: Vec<String> = query.split_whitespace().map(stem).filter(|w| !w.is_empty()).collect();
    // A word matches the start of a longer one, unless it is so short that it would match too many.
    let fits =
        |known: &String, word: &String| known == word || word.len() > 2 && known.starts_with(word);
    let mentions = |texts: &[&str]| {
        let whole = texts.iter().flat_map(|text| text.split(' '));
        let parts = whole.clone().flat_map(|word| word.split(['_', '-', '(']));
        let all: Vec<String> = whole.chain(parts).map(folded).collect();
        !words.is_empty() && words.iter().all(|word| all.iter().any(|known| fits(known, word)))
    };
    let mut found = Vec::new();
    for entry in entries().iter().filter(|entry| entry.name != query) {
        if mentions(&[entry.name, entry.topic, entry.help]) {
            found.push((entry.signatures[0].to_string(), entry.help));
        }
    }
    for Construct { words: names, help, .. } in CONSTRUCTS {
        if !names.contains(&query) && mentions(&[names, &[*help][..]].concat()) {
            found.push((names.join(", "), *help));
        }
    }
    for command in commands.iter().filter(|command| command.name[1..] != *query) {
        if mentions(&[command.help]) {
            found.push((command.name.into(), command.help));
        }
    }
    let itself = game_named(query).ok().map(|game| game.file);
    for game in library().iter().filter(|game| Some(game.file) != itself) {
        let rules = game.text.lines().take_while(|line| line.starts_with('#'));
        let rules = rules.filter(|line| !line.starts_with("# Try:"));
        if mentions(&rules.chain(names_of(game)).collect::<Vec<_>>()) {
            found.push((game.exports.join(", "), "A built-in game."));
        }
    }
    found.sort_by_key(|(name, _)| !mentions(&[name.split('(').next().unwrap_or_default()]));
    found
}

/// Describes what has this name, or else whatever mentions these words. With no word, it gives an
/// overview.
///
/// # Errors
///
/// If nothing mentions them.
pub fn about(word: &str, session: &Session, commands: &[Command], style: Style) -> Result<String> {
    /// How many names "See also" lists, which keeps it to about two lines.
    const MOST_ALSO: usize = 12;
    if word.is_empty() {
        return Ok(overview(commands, style));
    }
    let mut sections = named(word, session, commands, style);
    let related = related(word, commands);
    if sections.is_empty() {
        let item = |(name, help): &(String, &str)| bold(style, name) + &style.wrapped("  ", help);
        sections.extend((!related.is_empty()).then(|| related.iter().map(item).collect()));
    } else if !related.is_empty() {
        // A heading is like `f(x: int)`, `def, let` or `name: type`. Only its first name is shown.
        let headings = related.iter().take(MOST_ALSO).map(|(heading, _)| heading);
        let names = headings.filter_map(|heading| heading.split(['(', ',']).next());
        let names: Vec<&str> = names.map(|name| name.split(": ").next().unwrap_or(name)).collect();
        sections.push(style.wrapped("See also: ", &names.join(", ")));
    }
    if sections.is_empty() {
        let names =
            entries().iter().map(|entry| entry.name).chain(library().iter().flat_map(names_of));
        return Err(Error::new(format!("nothing built in mentions `{word}`"))
            .with_help(did_you_mean(word, names).unwrap_or("`:help` lists the topics".into())));
    }
    Ok(sections.join("\n"))
}
