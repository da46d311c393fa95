//! The report of `--stats`: what a question cost, which solvers ran, and which facts they used.

use super::facts::heading;
use crate::base::wording::{bytes_in_words, grouped};
use crate::study::Statistics;

/// Only the facts of this many families are listed, because a table may meet thousands. A *family*
/// is the positions of one game that agree in the fields that no move changes.
const MOST_FAMILIES: usize = 16;

/// The names of the solvers that were used.
fn solvers(statistics: &Statistics) -> Vec<&'static str> {
    let used = statistics.activity.solvers;
    let all = [
        (used.values, "canonical forms"),
        (used.compounds, "compounds by their parts"),
        (used.heaps, "table of heaps"),
        (used.search, "search for a win"),
        (used.retrograde, "retrograde analysis"),
        (used.loopy, "loopy values"),
        (used.minimax, "alpha-beta"),
        (used.quotient, "misère quotient"),
        (used.theorem, "what has been proved"),
    ];
    all.into_iter().filter_map(|(is_used, name)| is_used.then_some(name)).collect()
}

/// The facts of each game that was used, each with its heading. The families of one game mostly
/// have the same facts, and a fact that repeats is listed once.
fn facts_used(statistics: &Statistics) -> Vec<(&'static str, String)> {
    let mut lines = Vec::new();
    let families = &statistics.activity.facts;
    let has_one_game = families.iter().all(|facts| facts.game() == families[0].game());
    for facts in families.iter().take(MOST_FAMILIES) {
        let game = if has_one_game { String::new() } else { format!("{}: ", facts.game()) };
        for statement in facts.statements() {
            let line = (heading(statement.topic), format!("{game}{}", statement.words));
            if !lines.contains(&line) {
                lines.push(line);
            }
        }
    }
    lines
}

/// The report, with a name and a value on each line. `memory` is the most bytes that were in use
/// while the question ran.
pub fn describe_statistics(statistics: &Statistics, memory: usize) -> String {
    let solvers = solvers(statistics);
    let mut lines = vec![
        ("time", format!("{:.3} s", statistics.time.as_secs_f64())),
        ("positions", grouped(statistics.positions)),
        ("values", grouped(statistics.activity.values as u64)),
        ("memory", bytes_in_words(memory)),
        ("solver", if solvers.is_empty() { "none".into() } else { solvers.join(", ") }),
    ];
    if let Some((positions, time)) = statistics.comparisons {
        let noun = if positions == 1 { "position" } else { "positions" };
        let seconds = time.as_secs_f64();
        let effort = format!("{} {noun} compared, in {seconds:.3} s", grouped(positions));
        lines.push(("assumed", effort));
    }
    // A kernel is the engine's move generator for one family. Each says how it found the moves.
    let mut kernels: Vec<&String> = statistics.activity.kernels.iter().collect();
    kernels.retain(|description| !description.is_empty());
    kernels.sort();
    kernels.dedup();
    lines.extend(kernels.into_iter().map(|description| ("rules", description.clone())));
    lines.extend(facts_used(statistics));
    lines.iter().map(|(name, value)| format!("  {name:<9}  {value}\n")).collect()
}
