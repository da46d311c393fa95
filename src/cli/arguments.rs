//! The command line's arguments. Clap makes the help, the man page and the shells' completions from
//! the doc comments of [`Arguments`], so those comments are text that users read.

use super::memory;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Parser, ValueHint};
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;
use upstar::{Format, Settings, Shortcut, System};

const EXAMPLES: &str = "\
Examples:
  upstar
      Start the prompt. Type :help there.
  upstar -e 'value(Domineering(grid(2, 3)))'
      Ask about a built-in game.
  upstar --example beads > mine.cgt; upstar --watch mine.cgt
      Start a game of your own, and run it on each save.
  upstar mine.cgt -e 'table grundy(Beads(n)) for n in 0..40' --format csv
      Load a file's games, and export a table.
  upstar -e 'tree(Tic(), Left)' --format svg > tree.svg
      Draw a game tree.

Exit status:
  0 done; 1 a check failed; 2 a mistake in the input or the command line;
  3 a limit was reached; 130 interrupted; 143 stopped by SIGTERM.";

/// Each thread reserves a large stack, so a slip such as `--threads 100000` is refused.
const MOST_THREADS: usize = 1024;

/// A rules language and solver for combinatorial games.
///
/// Write a game's rules in a few lines, then ask who wins, what a position is worth, and why.
/// With no FILE and no -e it starts the prompt, or runs what is piped in.
#[derive(Debug, Parser)]
#[command(name = "upstar", version, after_help = EXAMPLES)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
pub struct Arguments {
    /// Files to run, in order. Each sees the definitions of those before it; - is standard input
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub files: Vec<PathBuf>,

    /// Load the files' definitions, then run only these statements. It may be repeated
    #[arg(short = 'e', long = "eval", value_name = "STATEMENTS", allow_hyphen_values = true)]
    pub statements: Vec<String>,

    /// Load the files' definitions, then start the prompt
    #[arg(short, long)]
    pub interactive: bool,

    /// Run the files again whenever one of them is saved
    #[arg(long, requires = "files", conflicts_with = "interactive")]
    pub watch: bool,

    /// How to write answers; by default, as text
    #[arg(long, value_parser = format(), ignore_case = true)]
    pub format: Option<Format>,

    /// After each answer, say what it cost and which shortcuts were found
    #[arg(long)]
    pub stats: bool,

    /// Use no symmetry, split or other shortcut, to cross-check an answer
    #[arg(long)]
    pub plain: bool,

    /// Switch off one shortcut, to measure or cross-check it. Repeat it, or use commas, for several
    #[arg(long, value_name = "NAME", value_parser = shortcut(), value_delimiter = ',')]
    pub without: Vec<Shortcut>,

    /// Threads for the cases of a table or a check, or for one long search; by default, all cores
    #[arg(long, value_name = "N", value_parser = threads, help_heading = "Limits")]
    pub threads: Option<usize>,

    /// Stop when a question takes longer than this
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "Limits")]
    pub timeout: Option<Duration>,

    /// Show ? for a case that takes longer than this or runs out of memory, and go on
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "Limits")]
    pub case_timeout: Option<Duration>,

    /// The engine's time for each move of :play; by default, 1
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "Limits")]
    pub thinking_time: Option<Duration>,

    /// The most memory to use, such as 500M or 8G; by default, 70% of what is available
    #[arg(long, value_name = "SIZE", value_parser = size, help_heading = "Limits")]
    pub max_memory: Option<usize>,

    /// Run only every Nth case of each table and check, from the Ith, and write their journal
    #[arg(long, value_name = "I/N", value_parser = shard, help_heading = "Clusters")]
    #[arg(conflicts_with_all = ["interactive", "watch"])]
    pub shard: Option<(usize, usize)>,

    /// Keep each finished case in this journal, and solve none that is there already
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Clusters")]
    #[arg(conflicts_with_all = ["interactive", "watch", "merge"])]
    pub resume: Option<PathBuf>,

    /// Join the shards or journals in the files, and name whatever is missing
    #[arg(long, help_heading = "Clusters")]
    #[arg(conflicts_with_all = ["statements", "interactive", "watch", "shard", "stats"])]
    pub merge: bool,

    /// Be a language server for an editor, on standard input and output
    #[arg(long, conflicts_with_all = ["files", "statements", "interactive", "watch"])]
    #[arg(conflicts_with_all = ["merge", "shard", "resume"])]
    pub lsp: bool,

    /// Editors add this to --lsp
    #[arg(long, hide = true, requires = "lsp")]
    pub stdio: bool,

    /// Print the file of a built-in game, to start your own from
    #[arg(long, value_name = "GAME", exclusive = true, help_heading = "Generated files")]
    pub example: Option<String>,

    /// Print a shell's completions for upstar
    #[arg(long, value_name = "SHELL", exclusive = true, help_heading = "Generated files")]
    pub completions: Option<clap_complete::Shell>,

    /// Print the man page
    #[arg(long, exclusive = true, help_heading = "Generated files")]
    pub man: bool,
}

impl Arguments {
    pub fn format(&self) -> Format {
        self.format.unwrap_or(Format::Text)
    }

    /// The session's settings. Threads and memory default to what the machine has room for.
    pub fn settings(&self) -> Settings {
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        let threads = System.threads_that_fit(self.threads.unwrap_or_else(cores));
        let bytes = self.max_memory.or_else(|| System.memory_that_fits(threads));
        let base = if self.plain { Settings::plain() } else { Settings::default() };
        let mut settings = self.without.iter().copied().fold(base, Settings::without);
        settings.threads = threads;
        settings.timeout = self.timeout;
        settings.case_timeout = self.case_timeout;
        settings.memory = bytes.map(memory::allocatable);
        settings
    }
}

/// Reads the name of a format, in either case.
fn format() -> impl TypedValueParser<Value = Format> {
    let all = || Format::ALL.iter().copied();
    PossibleValuesParser::new(all().map(Format::name)).map(move |name| {
        let format = all().find(|format| name.eq_ignore_ascii_case(format.name()));
        format.expect("clap accepts only the listed names")
    })
}

/// Reads the name of a shortcut. Clap lists the names in the help and in the completions, and
/// suggests the nearest one after a slip.
fn shortcut() -> impl TypedValueParser<Value = Shortcut> {
    let all = || Shortcut::ALL.iter().copied();
    let names = all().map(|each| PossibleValue::new(each.name()).help(each.description()));
    PossibleValuesParser::new(names).map(move |name| {
        all().find(|each| each.name() == name).expect("clap accepts only the listed names")
    })
}

fn threads(text: &str) -> Result<usize, String> {
    let count = text.parse().ok().filter(|count| (1..=MOST_THREADS).contains(count));
    count.ok_or(format!("give a whole number from 1 to {MOST_THREADS}"))
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero())
        .ok_or("give a positive number of seconds, such as 30 or 0.5")
}

/// Reads a size in bytes, or a number and a unit such as `M`, `MB` or `MiB`. All units are powers
/// of 1024.
fn size(text: &str) -> Result<usize, &'static str> {
    /// A size under 1 MiB is too small to run in, and most likely lacks its unit.
    const LEAST: f64 = (1 << 20) as f64;
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.to_ascii_lowercase();
    let prefix = unit.strip_suffix("ib").or(unit.strip_suffix('b')).unwrap_or(&unit);
    let power = ["", "k", "m", "g", "t"].into_iter().position(|known| known == prefix);
    let (number, power) =
        number.trim().parse::<f64>().ok().zip(power).ok_or("give a size such as 500M or 1.5G")?;
    let bytes = number * 1024f64.powi(power as i32);
    if bytes < LEAST { Err("give at least 1M; a bare number is bytes") } else { Ok(bytes as usize) }
}

/// Reads `I/N`, the number of a shard and the count of shards.
fn shard(text: &str) -> Result<(usize, usize), &'static str> {
    let parts = text.split_once('/');
    let parts = parts.and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    parts
        .filter(|&(index, count)| (1..=count).contains(&index))
        .ok_or("give I/N with I from 1 to N, such as 1/4")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_with_their_units() {
        assert_eq!(size("200M"), Ok(200 << 20));
        assert_eq!(size("1.5GiB"), Ok(3 << 29));
        assert_eq!(size("4096 kb"), Ok(4 << 20));
        for wrong in ["", "M", "200", "-1G", "2X", "nan", "1e9"] {
            assert!(size(wrong).is_err(), "{wrong}");
        }
    }
}
