//! The kinds of measurement. Each checks its answer, and gives the cells of one row.

use crate::duels::{Duel, Rival};
use crate::lab::{Lab, PEER, Result, Run};

/// Ten times the work may cost this many times as much. Caches account for the slack.
const ABOUT_TEN: f64 = 15.0;

/// The yardstick whose time is the unit for searches.
const UNIT: &str = "peer-cgt domineering 5 5";

/// What follows a target in its cell if it was missed.
pub const MISSED: &str = " missed";

pub const RULES: &[&str] = &["speed.cgt", "graphs.cgt"];

type Text = &'static str;

pub enum Trial {
    /// The same answer as a yardstick, so many times faster; against the peer, in no more memory.
    Race { question: Text, yardstick: Text, faster: f64 },
    /// A game of `benches/games`, in at most so many times the time of its solver, and twice its
    /// memory plus 20 MB.
    Game { name: Text, question: Text, arguments: Text, answer: Text, times: f64 },
    /// The geometric mean of the games before it.
    Mean { times: f64 },
    /// The slowest of the games before it, over the quickest.
    Spread { times: f64 },
    /// A known answer, in at most a share of the time of [`UNIT`]. Without `rules`, of the built-in
    /// games.
    Search { rules: &'static [Text], question: Text, answer: Text, share: f64 },
    /// A known answer about the built-in games, with no target.
    Known { question: Text, answer: Text },
    /// The same, from start to finish within so many milliseconds.
    Start { question: Text, answer: Text, milliseconds: f64 },
    /// A question about the built-in games, in at most so many times the time of one that it rests
    /// on.
    Surcharge { question: Text, base: Text, times: f64 },
    /// The same output from some rules with a `require` in their first game, within so many times
    /// the cost.
    Requirement { rules: Text, requirement: Text, question: Text, times: f64 },
    /// The same output on two threads as on one, so many times sooner.
    Threads { question: Text, faster: f64 },
    /// Each `prove` of `tests/cases/prove`, alone: the median, and the slowest that is proved, in
    /// so many seconds.
    Proofs { median: f64, slowest: f64 },
    /// Ten times the size, at about ten times the cost. `case` gives a program and its last word.
    Growth { case: fn(usize) -> (String, String), size: usize },
    /// A question at two sizes, each put in place of `SIZE` and given with some words of its answer.
    /// The first takes at most so many seconds.
    Width { question: Text, sizes: [(Text, Text); 2], seconds: f64 },
    /// The opponent wins at least this share of its games against a rival.
    Duel { game: Text, rival: Rival, share: f64 },
}

impl Trial {
    pub fn headings(&self) -> &'static [&'static str] {
        match self {
            Self::Race { .. } => &["upstar", "Yardstick", "Times faster", "Target"],
            Self::Game { .. } | Self::Mean { .. } | Self::Spread { .. } => {
                &["upstar", "Rust", "Times as long", "Target"]
            }
            Self::Search { .. } => &["Answer", "upstar", "Share", "Target"],
            Self::Known { .. } => &["Answer", "upstar"],
            Self::Start { .. } => &["Elapsed", "Target"],
            Self::Surcharge { .. } => &["Answer", "upstar", "Its value", "Times", "Target"],
            Self::Requirement { .. } => &["With it", "Without", "Times", "Target"],
            Self::Threads { .. } => &["One thread", "Two", "Times faster", "Target"],
            Self::Proofs { .. } => &["Claims", "Median", "Target", "Slowest proof", "Target"],
            Self::Growth { .. } => &["Once", "Ten times", "Time", "Memory", "Target"],
            Self::Width { .. } => &["Size", "upstar", "Target", "Larger size", "upstar"],
            Self::Duel { .. } => &["Won", "Drawn", "Lost", "Target", "Longest reply"],
        }
    }

    pub fn run(&self, lab: &mut Lab) -> Result<Vec<String>> {
        Ok(match *self {
            Self::Race { question, yardstick, faster } => {
                let theirs = lab.yardstick(yardstick)?;
                let ours = lab.upstar(RULES, question, 1)?;
                let peer = yardstick.starts_with(PEER);
                if peer {
                    // The two programs write values differently.
                    let same = format!("read(\"{}\") == ({})", theirs.output, ours.output);
                    agree(&lab.upstar(&[], &same, 1)?.output, "true")
                        .map_err(|_| "the values differ")?;
                } else {
                    agree(&ours.output, &theirs.output)?;
                }
                let ratio = theirs.cpu / ours.cpu;
                let met = ratio >= faster && (!peer || ours.megabytes <= theirs.megabytes);
                vec![cost(&ours), cost(&theirs), figure(ratio), target(faster, met)]
            }
            Self::Game { name, question, arguments, answer, times } => {
                let theirs = lab.yardstick(&format!("{name} {arguments}"))?;
                let ours = lab.upstar(&[&format!("../games/{name}.cgt")], question, 1)?;
                agree(&ours.output, answer).and(agree(&ours.output, &theirs.output))?;
                let ratio = ours.cpu / theirs.cpu;
                lab.ratios.push(ratio);
                let met = ratio <= times && ours.megabytes <= 2.0 * theirs.megabytes + 20.0;
                vec![cost(&ours), cost(&theirs), figure(ratio), target(times, met)]
            }
            Self::Mean { times } => summary(lab, times, |ratios| {
                (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
            }),
            Self::Spread { times } => summary(lab, times, |ratios| {
                let ratios = || ratios.iter().copied();
                ratios().fold(0.0, f64::max) / ratios().fold(f64::INFINITY, f64::min)
            }),
            Self::Search { rules, question, answer, share } => {
                let ours = lab.upstar(rules, question, 1)?;
                agree(&ours.output, answer)?;
                let ratio = ours.cpu / lab.yardstick(UNIT)?.cpu;
                vec![answer.into(), cost(&ours), figure(ratio), target(share, ratio <= share)]
            }
            Self::Known { question, answer } => {
                let ours = lab.upstar(&[], question, 1)?;
                agree(&ours.output, answer)?;
                vec![format!("`{}`", answer.replace('|', "\\|")), cost(&ours)]
            }
            Self::Start { question, answer, milliseconds } => {
                let ours = lab.upstar(&[], question, 1)?;
                agree(&ours.output, answer)?;
                let met = ours.wall * 1e3 <= milliseconds;
                vec![time(ours.wall), target(format!("{milliseconds} ms"), met)]
            }
            Self::Surcharge { question, base, times } => {
                let base = lab.upstar(&[], base, 1)?;
                let ours = lab.upstar(&[], question, 1)?;
                let ratio = ours.cpu / base.cpu;
                let verdict = target(times, ratio <= times);
                vec![ours.output.clone(), cost(&ours), cost(&base), figure(ratio), verdict]
            }
            Self::Requirement { rules, requirement, question, times } => {
                let guarded = rules.replacen("{\n", &format!("{{\n  require {requirement}\n"), 1);
                let without = lab.upstar(&[], &format!("{rules}\n{question}"), 1)?;
                let with = lab.upstar(&[], &format!("{guarded}\n{question}"), 1)?;
                agree(&with.output, &without.output)?;
                let ratio = with.cpu / without.cpu;
                vec![cost(&with), cost(&without), figure(ratio), target(times, ratio <= times)]
            }
            Self::Threads { question, faster } => {
                let one = lab.upstar(RULES, question, 1)?;
                let two = lab.upstar(RULES, question, 2)?;
                agree(&two.output, &one.output)?;
                let ratio = one.wall / two.wall;
                vec![time(one.wall), time(two.wall), figure(ratio), target(faster, ratio >= faster)]
            }
            Self::Proofs { median, slowest } => {
                let runs = proofs(lab)?;
                let middle = &runs[runs.len() / 2];
                let last = runs
                    .iter()
                    .rfind(|run| run.output.starts_with("proved"))
                    .ok_or("nothing was proved")?;
                let [first, second] = [(middle, median), (last, slowest)]
                    .map(|(run, most)| target(time(most), run.cpu <= most));
                vec![runs.len().to_string(), time(middle.cpu), first, cost(last), second]
            }
            Self::Growth { case, size } => {
                let run = |size| -> Result<Run> {
                    let (program, answer) = case(size);
                    let run = lab.upstar(&[], &program, 1)?;
                    agree(run.output.split_whitespace().last().unwrap_or(""), &answer)?;
                    Ok(run)
                };
                let small = run(size)?;
                let large = run(10 * size)?;
                let time = large.cpu / small.cpu;
                let memory = large.megabytes / small.megabytes;
                let verdict = target(ABOUT_TEN, time.max(memory) <= ABOUT_TEN);
                vec![cost(&small), cost(&large), figure(time), figure(memory), verdict]
            }
            Self::Width { question, sizes, seconds } => width(lab, question, sizes, seconds)?,
            Self::Duel { game, rival, share } => duel(game, rival, share)?,
        })
    }
}

fn width(lab: &Lab, question: Text, sizes: [(Text, Text); 2], seconds: f64) -> Result<Vec<String>> {
    let mut cells = Vec::new();
    for (size, words) in sizes {
        let run = lab.upstar(&[], &question.replace("SIZE", size), 1)?;
        let has_words = |line: &str| format!(" {line} ").contains(&format!(" {words} "));
        if !run.output.lines().any(has_words) {
            agree(&run.output, words)?;
        }
        let verdict = cells.is_empty().then(|| target(time(seconds), run.cpu <= seconds));
        // Memory is left out: a child is charged with what this process holds of a long output.
        cells.extend([size.into(), time(run.cpu)].into_iter().chain(verdict));
    }
    Ok(cells)
}

/// The cells of a row that sums up the ratios of the games before it.
fn summary(lab: &mut Lab, most: f64, summarise: impl Fn(&[f64]) -> f64) -> Vec<String> {
    let result = summarise(&std::mem::take(&mut lab.ratios));
    vec![String::new(), String::new(), figure(result), target(most, result <= most)]
}

fn duel(game: Text, rival: Rival, share: f64) -> Result<Vec<String>> {
    let duel = Duel::from_environment(game, rival)?;
    let score = duel.play()?;
    let least = (share * duel.games as f64).round() as usize;
    let mut cells: Vec<_> = [score.won, score.drawn, score.lost].map(|n| n.to_string()).into();
    cells.extend([target(least, score.won >= least), time(score.longest_reply.as_secs_f64())]);
    Ok(cells)
}

/// A run of each claim, the quickest first.
fn proofs(lab: &Lab) -> Result<Vec<Run>> {
    let mut runs = Vec::new();
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/prove"))? {
        let text = std::fs::read_to_string(file?.path())?;
        let expected = text.lines().next().and_then(|line| line.strip_prefix("# expect: "));
        let ((rules, _), expected) =
            text.split_once("\ncheck ").zip(expected).ok_or("a case lacks a part")?;
        for claim in text.split("\nprove ").skip(1) {
            let run = lab.upstar(&[], &format!("{rules}\nprove {claim}"), 1)?;
            agree(run.output.get(..expected.len()).unwrap_or(""), expected)?;
            runs.push(run);
        }
    }
    runs.sort_by(|a, b| a.cpu.total_cmp(&b.cpu));
    Ok(runs)
}

fn agree(found: &str, expected: &str) -> Result<()> {
    if found == expected {
        return Ok(());
    }
    Err(format!("upstar answered `{found:.200}`, not `{expected:.200}`").into())
}

/// Two significant digits, or a whole number.
fn figure(value: f64) -> String {
    let decimals = (1.0 - value.log10().floor()).clamp(0.0, 6.0) as usize;
    format!("{value:.decimals$}")
}

fn time(seconds: f64) -> String {
    if seconds < 1.0 { figure(seconds * 1e3) + " ms" } else { figure(seconds) + " s" }
}

fn cost(run: &Run) -> String {
    format!("{}, {:.0} MB", time(run.cpu), run.megabytes)
}

fn target(target: impl std::fmt::Display, met: bool) -> String {
    if met { target.to_string() } else { format!("{target}{MISSED}") }
}
