//! Turns the engine's failures into errors for the user, and its doubts about hints into warnings.
//!
//! The engine knows no source text. It reports a cause and the line of play that led there, and
//! this file adds the message, the help and any place in the rules.
//!
//! A *hint* is a line of a game that claims a symmetry or a way to split positions. With `assume`,
//! the engine uses it without proof, but first tests it on small positions.

use crate::base::budget::Stop;
use crate::base::error::Error;
use crate::base::limits::Limit;
use crate::base::source::Span;
use crate::base::warning::Warning;
use crate::base::wording::grouped;
use crate::compiler::kernels::hint_line;
use crate::engine::game::{Cause, Failure, Step};
use crate::engine::{Engine, LONG_LINE};

/// A position or a label in a line of play is shown in about this many characters.
const LONGEST_SHOWN: usize = 100;

impl From<Failure> for Error {
    #[cold]
    fn from(failure: Failure) -> Self {
        let cause = failure.0.cause;
        let line = failure.0.line;
        let is_long =
            line.iter().any(|step| matches!(step, Step::Gap(moves) if *moves >= LONG_LINE));
        let repeats = "These moves come back to a position that was met before:";
        let grows = "The line of play kept growing:";
        let guard =
            "if play should not last this long, see whether a move needs an `if` to stop it";
        let (error, heading) = match cause {
            Cause::Stop(stop) if is_long || stop == Stop::TooLarge(Limit::LineOfPlay) => {
                (Self::from(stop).with_help(guard), grows)
            }
            Cause::Unguarded(span) => {
                let mut error = Self::from(Limit::LineOfPlay).at(&span).with_help(guard);
                error.0.message = "play can go on for ever, because nothing stops this move".into();
                (error, grows)
            }
            Cause::Stop(stop) => return stop.into(),
            Cause::Rule(error) => (error, "These moves lead there:"),
            Cause::Cycle => {
                let message =
                    "play can go on for ever here, and this question needs play that ends";
                let help = "`outcome`, `winner` and `winning` count endless play as a draw";
                (Self::new(message).with_help(help), repeats)
            }
            Cause::EndlessScore => {
                let message = "play can go on for ever, so this game has no score";
                let help = "let a player pass only if the other can then move, or count the passes \
                            in a field";
                (Self::new(message).with_help(help), repeats)
            }
            Cause::FalseClaim(position, claim) => {
                let culprit = position.outline(LONGEST_SHOWN);
                let other = claim.equal.outline(LONGEST_SHOWN);
                let note = format!("That position does not have the same game tree as {other}.");
                let help =
                    "mend the hint, or take out `assume` so that it is used only if it is proved";
                let message = format!("this hint is false at {culprit}");
                let error = Self::new(message).with_note(note).with_help(help);
                return match hint_line(&position, claim.hint) {
                    Some(span) => error.at(&span),
                    None => error,
                };
            }
        };
        // A line of one step is only the position that was asked about.
        if line.len() < 2 {
            return error;
        }
        let steps: String = line.iter().map(|step| format!("\n  {}", described(step))).collect();
        error.with_note(format!("{heading}{steps}"))
    }
}

/// One step of a line of play, as a line of a note.
fn described(step: &Step) -> String {
    match step {
        Step::Gap(moves) => format!("... {} more moves ...", grouped(*moves as u64)),
        Step::To(position, None) => position.outline(LONGEST_SHOWN),
        Step::To(position, Some((player, label))) => {
            let label: String = label.chars().take(LONGEST_SHOWN).collect();
            format!("{player} plays {label}: {}", position.outline(LONGEST_SHOWN))
        }
    }
}

/// The warnings about the hints of the games that the engine has used since the last call. An
/// assumption that could not be tested on any position gets a second warning, which says so.
pub(super) fn hint_warnings(engine: &mut Engine) -> Vec<Warning> {
    let mut warnings = engine.take_hint_warnings();
    let is_assumed = |line: &Span| {
        let is_here =
            |warning: &Warning| warning.span.as_ref().is_some_and(|span| span.contains(line));
        warnings.iter().any(|warning| warning.is_assumption() && is_here(warning))
    };
    let untested = engine.take_untested_hints();
    let lines = untested.iter().filter_map(|(position, hint)| hint_line(position, *hint));
    let mut lines: Vec<Span> = lines.filter(is_assumed).collect();
    lines.sort_by_key(|line| line.start);
    let message =
        "this hint is untested: no position that it applies to was small enough to compare";
    let help = "the answer is right only if the hint is; ask about a small position first, or \
                cross-check with `--plain`";
    let warning = |line: &Span| Warning::new("untested-hint", line, message).with_help(help);
    warnings.extend(lines.iter().map(warning));
    warnings
}
