//! Seeded fuzzing of everything that reads users' text, and of the *shortcuts* (the optimisations
//! that can be switched off) against the plain rules. No input may panic, overflow the stack or run
//! on past its allowance of *ticks*, the units of work of `base::budget`.
//!
//! This file is the harness, and each test of the other files is a *target*. An input is made from
//! a seed, so a failure can be repeated. By default a target tries a fixed number of seeds.
//! `FUZZ_SECONDS=600 cargo test --lib fuzzing` runs each target for that long instead, from the
//! seed `FUZZ_SEED` on.

#![expect(clippy::disallowed_methods, reason = "a long run is timed by the clock")]

mod costs;
mod differential;
mod facts;
mod front_ends;
mod line_games;
mod linked_games;
mod mutation;
mod parsers;
mod programs;
mod runs;
mod sequence_games;
mod word_games;
mod words;

use crate::base::budget::{Budget, Stop};
use crate::base::error::Error;
use crate::base::source::Source;
use crate::engine::game::Shortcuts;
use crate::render::{self, Format, Style};
use crate::session::{Mode, Session, Settings};
use crate::study::Answer;
use fastrand::Rng;
use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

/// The usual allowance for one script. Ticks, unlike time, give the same results on a busy machine.
const TICKS: u64 = 300_000;
/// In a long run, an input that takes this long has escaped its budget.
const HANG: Duration = Duration::from_secs(15);

/// A target stops after this many failures, which is enough to show what they have in common.
const MOST_FAILURES: usize = 10;

/// Runs `test` on `count` generated inputs, or in a long run on as many as the time allows. Returns
/// how many inputs there were, and panics with the seed of each one that failed.
fn fuzz<T: Debug>(count: u64, generate: impl Fn(&mut Rng) -> T, test: impl Fn(&T)) -> u64 {
    let setting = |name| std::env::var(name).ok().map(|text| text.parse::<u64>().unwrap());
    let end = setting("FUZZ_SECONDS").map(|seconds| Instant::now() + Duration::from_secs(seconds));
    let first = setting("FUZZ_SEED").unwrap_or(0);
    let goes_on = |seed| end.map_or(seed < first + count, |end| Instant::now() < end);
    let mut failures = Vec::new();
    let mut seed = first;
    while failures.len() < MOST_FAILURES && goes_on(seed) {
        let input = generate(&mut Rng::with_seed(seed));
        let start = Instant::now();
        let panicked = catch_unwind(AssertUnwindSafe(|| test(&input))).is_err();
        if panicked || end.is_some() && start.elapsed() > HANG {
            let input = format!("{input:?}");
            failures.push(format!("seed {seed}, {:?}:\n{input:.2000}", start.elapsed()));
        }
        seed += 1;
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
    println!("{} inputs", seed - first);
    seed - first
}

/// Writes answers and an error out in every format, as far as the ticks allow, to find any panic.
fn show(answers: &[Answer], error: Option<&Error>) {
    let budget = Budget::default();
    for answer in answers {
        let is_light = render::printed_size(&answer.finding).is_ok_and(|size| size < 100_000);
        for format in Format::ALL.iter().copied().filter(|_| is_light) {
            let write = || render::render(answer, format, Style::PLAIN);
            drop(budget.within(TICKS, || render::metered(&budget, write)));
        }
        for warning in &answer.warnings {
            assert!(!warning.render(Style::PLAIN).is_empty());
        }
    }
    if let Some(error) = error {
        assert!(!error.render(Style::PLAIN).is_empty());
        assert!(serde_json::from_str::<serde_json::Value>(&error.to_json()).unwrap().is_object());
    }
}

fn session_with(shortcuts: Shortcuts) -> Session {
    let settings = Settings { shortcuts, ..Settings::default() };
    Session::with_host(std::sync::Arc::new(crate::System), settings)
}

/// The budget on which a session spends its ticks.
fn budget_of(session: &mut Session) -> Budget {
    session.with_engine(|engine| Ok(engine.budget.clone())).unwrap()
}

/// Runs a script for at most about `ticks`, and writes out its answers and its error. Any error
/// must have a place. If the ticks run out, the error is of the kind `Limit`.
fn run_for(ticks: u64, script: &str, shortcuts: Shortcuts) -> Result<Vec<Answer>, Error> {
    let mut session = session_with(shortcuts);
    let budget = budget_of(&mut session);
    let mut answers: Vec<Answer> = Vec::new();
    let source = Source::new("fuzz", script);
    let result = budget.within(ticks, || session.execute(&source, Mode::File, &mut answers));
    let error = result.as_ref().err();
    assert!(error.is_none_or(|error| error.place().is_some()), "{error:?} has no place");
    show(&answers, error);
    result?.ok_or(Stop::Allowance)?;
    Ok(answers)
}

/// Runs a script with every shortcut and the usual allowance.
fn run(script: &str) -> Result<Vec<Answer>, Error> {
    run_for(TICKS, script, Shortcuts::ALL)
}
