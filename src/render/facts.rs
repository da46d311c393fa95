//! The report of `:facts`: what has been proved or assumed of a game, as lines under headings.

use super::Style;
use crate::engine::game::{Play, Statement, Topic, Traits};

/// All that has been found out about one game.
pub struct FactReport {
    /// The position from which the facts were found, as text.
    pub position: String,
    pub traits: Traits,
    pub statements: Vec<Statement>,
    /// Whether `--without` or `--plain` has kept symmetries or splits from being looked for.
    pub has_switched_off: bool,
}

/// The heading of a fact. `--stats` uses it too, so it must fit the column of names there.
pub fn heading(topic: Topic) -> &'static str {
    match topic {
        Topic::Symmetry => "symmetry",
        Topic::Split => "split",
        Topic::End => "end",
        Topic::Ground => "unrolled",
        Topic::Unproved => "unproved",
        Topic::Hint => "hint",
        Topic::Uncompiled => "slow",
    }
}

/// Whether the game is impartial, and how it is won.
fn class(traits: Traits) -> String {
    let players = if traits.impartial { "impartial" } else { "partizan" };
    let play = match traits.play {
        Play::Normal => "a player who cannot move loses",
        Play::Misere => "a player who cannot move wins",
        Play::Endings => "it has endings of its own",
        Play::Again => "it has extra turns, and a player who cannot move loses",
        Play::AgainEndings => "it has extra turns, and endings of its own",
        Play::Scoring => "it is played for points",
    };
    format!("{players}; {play}")
}

/// The position, its class, and then a wrapped line for each fact.
pub fn describe_facts(report: &FactReport, style: Style) -> String {
    let line = |name: &str, text: &str| style.wrapped(&format!("  {name:<8}  "), text);
    let mut text = format!("{}\n{}", report.position, line("class", &class(report.traits)));
    for statement in &report.statements {
        text += &line(heading(statement.topic), &statement.words);
    }
    // If no symmetry or split was even looked for, the report says so.
    let is_about_a_shortcut = |statement: &Statement| {
        matches!(statement.topic, Topic::Symmetry | Topic::Split | Topic::Unproved)
    };
    if report.has_switched_off {
        text += &line("off", "the search for symmetries or for splits is switched off");
    } else if !report.statements.iter().any(is_about_a_shortcut) {
        text += &line("none", "upstar knows of no symmetry or split to look for in such fields");
    }
    text
}
