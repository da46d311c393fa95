//! The benchmark: upstar beside its yardsticks, as the Markdown tables of `docs/performance.md`.
//!
//! `cargo bench` runs every row but the slow ones, and `cargo bench -- WORD...` the rows whose name
//! or section holds one of the words. It fails if an answer is wrong; a missed target is only
//! listed, at the end.

#![allow(clippy::disallowed_methods, reason = "it builds and times programs")]

mod duels;
mod lab;
mod rows;
mod trial;
mod width;

use lab::{Lab, Result};
use rows::Section;
use std::process::ExitCode;
use trial::MISSED;

fn main() -> ExitCode {
    let (flags, words): (Vec<String>, Vec<String>) =
        std::env::args().skip(1).partition(|argument| argument.starts_with('-'));
    // `cargo test --all-targets` runs this too, unoptimised and without the flag.
    if !flags.iter().any(|flag| flag == "--bench") {
        return ExitCode::SUCCESS;
    }
    match run(&words) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

/// The cells of a row, less those in the columns of targets.
fn without_targets<T: ToString>(cells: &[T], headings: &[&str]) -> Vec<String> {
    let columns = cells.iter().zip(headings).filter(|(_, heading)| **heading != "Target");
    columns.map(|(cell, _)| cell.to_string()).collect()
}

fn run(words: &[String]) -> Result<()> {
    let mut lab = Lab::new()?;
    let mut chosen = 0;
    let mut failed = 0;
    let mut missed = Vec::new();
    for Section { title, mut rows } in rows::sections() {
        rows.retain(|row| {
            let text = format!("{title} {}", row.name).to_lowercase();
            let named = words.iter().any(|word| text.contains(&word.to_lowercase()));
            named || (words.is_empty() && !row.slow)
        });
        let Some(first) = rows.first() else { continue };
        let headings = first.trial.headings();
        let shown = without_targets(headings, headings);
        println!("### {title}\n\n| | {} |\n|---|{}", shown.join(" | "), "--:|".repeat(shown.len()));
        for row in &rows {
            match row.trial.run(&mut lab) {
                Ok(cells) => {
                    let shown = without_targets(&cells, headings).join(" | ");
                    println!("| {} | {shown} |", row.name.replace('|', "\\|"));
                    let targets = cells.iter().filter_map(|cell| cell.strip_suffix(MISSED));
                    missed
                        .extend(targets.map(|target| format!("{title}: {} ({target})", row.name)));
                }
                Err(error) => {
                    eprintln!("{}: {error}", row.name);
                    failed += 1;
                }
            }
        }
        chosen += rows.len();
        println!();
    }
    missed.iter().for_each(|row| eprintln!("missed its target: {row}"));
    match (chosen, failed) {
        (0, _) => Err("no row has such a name; they are listed in benches/speed/rows.rs".into()),
        (_, 0) => Ok(()),
        _ => Err(format!("{failed} of {chosen} rows failed").into()),
    }
}
