//! Differential tests. The answers with the *shortcuts* (the optimisations that can be switched
//! off) are compared with those of the plain rules, and with brute forces that share no code with
//! them.
//!
//! Each test counts what it compared, so that none can pass by running out of ticks.

use super::programs;
use super::{TICKS, budget_of, fuzz, run_for, session_with};
use crate::base::error::{Error, ErrorKind};
use crate::base::stack::on_large_stack;
use crate::engine::game::{Shortcut, Shortcuts};
use crate::study::Answer;
use fastrand::Rng;
use std::cell::Cell;
use std::fmt::Write;

/// A count of the inputs that had some outcome, such as getting an answer.
#[derive(Default)]
pub struct Tally(Cell<u64>);

impl Tally {
    pub fn total(&self) -> u64 {
        self.0.get()
    }

    pub fn count(&self) {
        self.0.set(self.0.get() + 1);
    }

    /// The count as a percentage of all the inputs. It is also printed, for choosing thresholds.
    pub fn percent_of(&self, inputs: u64) -> u64 {
        println!("{} of {inputs}", self.0.get());
        100 * self.0.get() / inputs
    }
}

pub fn texts(answers: &[Answer]) -> Vec<String> {
    answers.iter().map(Answer::to_string).collect()
}

/// Whether an error is in the rules of a game: the script's own, or a built-in one. Two solvers may
/// differ on such an error, because a search may be decided before it meets the faulty move.
fn is_in_the_rules(error: &Error, script: &str) -> bool {
    let Some((file, line, _)) = error.place() else { return false };
    let end_of_game =
        script.lines().position(|line| line == "}").filter(|_| script.starts_with("game"));
    file != "fuzz" || end_of_game.is_some_and(|end| line <= end)
}

/// Asserts that two runs agree. Only a `guess` may differ, since only the shortcuts know the
/// periodicity theorems. The `check` that it then claims must hold under the plain rules.
fn assert_same_or_proved(script: &str, fast: &[String], plain: &[String]) {
    if fast == plain {
        return;
    }
    let printed = fast.concat();
    let claim = printed.lines().map(str::trim).find(|line| line.starts_with("check"));
    let (Some((definitions, _)), Some(claim)) = (script.rsplit_once("\nguess"), claim) else {
        panic!("{fast:?}\n{plain:?}");
    };
    let verdict =
        run_for(100 * TICKS, &format!("{definitions}\n{claim}"), Shortcuts::NONE).unwrap();
    assert_eq!(verdict[0].holds(), Some(true), "{fast:?}\n{plain:?}");
}

#[test]
fn well_typed_programs() {
    on_large_stack(|| {
        let answered = Tally::default();
        let refused = Tally::default();
        let stopped_early = Tally::default();
        let inputs = fuzz(1000, programs::program, |script| {
            // The warm-up puts off compiling until a game has proved costly. Half the scripts go
            // without it, so that even these small games reach the solvers that run compiled rules.
            let all = if script.len() % 2 == 0 {
                Shortcuts::ALL
            } else {
                Shortcuts::ALL.without(Shortcut::WarmUp)
            };
            match [all, Shortcuts::NONE].map(|shortcuts| run_for(TICKS, script, shortcuts)) {
                [Ok(fast), Ok(plain)] => {
                    assert_same_or_proved(script, &texts(&fast), &texts(&plain));
                    answered.count();
                }
                [Err(error), _] | [_, Err(error)] if error.kind() == ErrorKind::Limit => {}
                [Ok(_), Err(error)] | [Err(error), Ok(_)] => {
                    assert!(is_in_the_rules(&error, script), "{error}");
                    stopped_early.count();
                }
                [Err(fast), Err(plain)] => {
                    let is_either =
                        is_in_the_rules(&fast, script) || is_in_the_rules(&plain, script);
                    assert!(fast.message() == plain.message() || is_either, "{fast}\n{plain}");
                    refused.count();
                }
            }
        });
        assert!(answered.percent_of(inputs) >= 55);
        assert!(answered.percent_of(inputs) + refused.percent_of(inputs) >= 85);
        assert!(stopped_early.percent_of(inputs) <= 1);
    });
}

/// A few numbered positions with any moves among them, so that play can cycle. A move may also lead
/// to one of the next two numbers, which stand for large games without cycles. The player to move
/// loses the first of those, and wins the second.
#[derive(Debug)]
struct Loopy {
    /// For Left and for Right, where the moves from each position lead.
    moves: [Vec<Vec<usize>>; 2],
    /// The size of the Kayles heaps of which the two large games are made.
    heap: usize,
}

impl Loopy {
    fn random(rng: &mut Rng) -> Self {
        let count = rng.usize(2..6);
        let mut moves =
            || (0..count).map(|_| (0..count + 2).filter(|_| rng.u8(..10) < 3).collect()).collect();
        Self { moves: [moves(), moves()], heap: rng.usize(13..17) }
    }

    fn count(&self) -> usize {
        self.moves[0].len()
    }

    /// The game's rules, and a question for the winning moves of each player in each position.
    fn script(&self) -> String {
        let mut script = String::from("game G(at, n) {\n  left if at < 0 -> 0\n");
        for (side, moves) in ["left", "right"].into_iter().zip(&self.moves) {
            let from_each = moves.iter().enumerate();
            for (from, to) in from_each.flat_map(|(from, all)| all.iter().map(move |to| (from, to)))
            {
                let result = match to.checked_sub(self.count()) {
                    None => format!("G({to}, n)"),
                    Some(extra) => format!("Kayles(n) + Kayles(n) + Kayles({extra})"),
                };
                writeln!(script, "  {side} to{to} if at == {from} -> {result}").unwrap();
            }
        }
        script.push('}');
        for side in ["Left", "Right"] {
            for at in 0..self.count() {
                let moves = format!("winning(G({at}, {}), {side})", self.heap);
                write!(script, "\n[label for (label, to) in {moves}]").unwrap();
            }
        }
        script
    }

    /// Whether each player, moving first in each position, can force a win with the moves in
    /// `choices`. With `by_every_choice`, the win must come whichever of those moves is made. This
    /// is a least fixed point, so endless play is no win.
    fn wins(&self, choices: &[Vec<Vec<usize>>; 2], by_every_choice: bool) -> [Vec<bool>; 2] {
        let count = self.count();
        let mut wins = [0; 2].map(|_| (0..count + 2).map(|at| at == count + 1).collect::<Vec<_>>());
        for _ in 0..=2 * count {
            for (side, at) in (0..2).flat_map(|side| (0..count).map(move |at| (side, at))) {
                let is_lost = |&to: &usize| match self.moves[1 - side].get(to) {
                    Some(replies) => replies.iter().all(|&reply| wins[side][reply]),
                    None => to == count,
                };
                let moves = &choices[side][at];
                wins[side][at] =
                    moves.iter().any(is_lost) && (!by_every_choice || moves.iter().all(is_lost));
            }
        }
        wins
    }
}

#[test]
fn cycles_beside_large_acyclic_branches() {
    on_large_stack(|| {
        let won = Tally::default();
        let inputs = fuzz(40, Loopy::random, |game| {
            let answers = texts(&run_for(1000 * TICKS, &game.script(), Shortcuts::ALL).unwrap());
            let targets = |answer: &String| {
                let numbers = answer.split(|letter: char| !letter.is_ascii_digit());
                numbers.filter_map(|digits| digits.parse().ok()).collect()
            };
            let (left, right) = answers.split_at(game.count());
            let advised = [left, right]
                .map(|answers| answers.iter().map(targets).collect::<Vec<Vec<usize>>>());
            // Wherever a win can be forced, play ends in one whichever advised moves are taken.
            let wins = game.wins(&game.moves, false);
            assert_eq!(game.wins(&advised, true), wins, "{answers:?}");
            for (advice, wins) in advised.iter().zip(&wins) {
                assert!(
                    advice.iter().zip(wins).all(|(moves, &wins)| moves.is_empty() != wins),
                    "{answers:?}"
                );
            }
            if advised.iter().flatten().any(|moves| !moves.is_empty()) {
                won.count();
            }
        });
        assert!(won.percent_of(inputs) >= 50);
    });
}

/// A game on two heaps, with an `assume` line that may be false. The solver must either give the
/// right answer or report the false hint.
#[derive(Debug)]
struct Hinted {
    /// How much each move takes from the two heaps.
    takes: Vec<(usize, usize)>,
    /// Whether the game is assumed to be the sum of its heaps, or else to be symmetric in them.
    splits: bool,
    heaps: (usize, usize),
}

impl Hinted {
    fn random(rng: &mut Rng) -> Self {
        let splits = rng.bool();
        let mut takes = Vec::new();
        for _ in 0..rng.u8(1..4) {
            let amount = rng.usize(1..4);
            let other = if splits { 0 } else { rng.usize(0..3) };
            takes.extend([(amount, other), (other, amount)]);
        }
        // The moves so far make the assumption true, and this one mostly makes it false.
        if rng.u8(..4) > 0 {
            takes.push((rng.usize(1..4), rng.usize(1..5)));
        }
        Self { takes, splits, heaps: (rng.usize(100..300), rng.usize(100..300)) }
    }

    fn is_true(&self) -> bool {
        self.takes
            .iter()
            .all(|&(a, b)| if self.splits { a * b == 0 } else { self.takes.contains(&(b, a)) })
    }

    fn script(&self) -> String {
        let hint = if self.splits { "split W(a, 0) + W(0, b)" } else { "same W(b, a)" };
        let Self { takes, heaps, .. } = self;
        let moves = format!("move for (i, j) in {takes:?} if i <= a and j <= b -> W(a - i, b - j)");
        format!("game W(a, b) {{\n {moves}\n assume {hint}\n}}\ngrundy(W{heaps:?})")
    }

    /// The Grundy value by brute force, with no assumption.
    fn grundy(&self) -> i64 {
        let mut values = vec![vec![0; self.heaps.1 + 1]; self.heaps.0 + 1];
        for (a, b) in (0..=self.heaps.0).flat_map(|a| (0..=self.heaps.1).map(move |b| (a, b))) {
            let possible = self.takes.iter().filter(|&&(i, j)| i <= a && j <= b);
            let options: Vec<i64> = possible.map(|&(i, j)| values[a - i][b - j]).collect();
            values[a][b] = (0..=9).find(|value| !options.contains(value)).unwrap();
        }
        values[self.heaps.0][self.heaps.1]
    }
}

#[test]
fn false_assumptions_on_large_positions() {
    on_large_stack(|| {
        let answered = Tally::default();
        let caught = Tally::default();
        let inputs = fuzz(60, Hinted::random, |game| {
            match run_for(1000 * TICKS, &game.script(), Shortcuts::ALL) {
                Ok(answers) => {
                    assert_eq!(answers[0].as_int(), Some(game.grundy()));
                    answered.count();
                }
                Err(error) => {
                    assert!(!game.is_true() && error.message().contains("hint"), "{error}");
                    caught.count();
                }
            }
        });
        assert!(answered.percent_of(inputs) >= 15 && caught.percent_of(inputs) >= 30);
    });
}

#[test]
fn each_shortcut_alone_saves_ticks_and_changes_no_answer() {
    let squares = "game G(n) { move for k in 1..n if k * k <= n -> G(n - k * k) }; grundy(G(3000))";
    let kings = "game G(b: grid) {
        move for c in b.find('.') let d = c + me.pick(south, east) \
          if b[d] == '.' -> G(b.put([c, d], '#'))
      }
      value(G(grid(4, 5)))";
    let tallied = "game G(n, tally) {
        move for k in 1..min(n, 3) -> G(n - k, (7 * tally + k) % 1000)
        assume same G(n, 0)
      }
      grundy(G(300, 0))";
    for (shortcut, script) in [
        (
            Shortcut::Folding,
            "game G(n) { left if n > len([k for k in 1..200 if k % 70 == 0]) -> G(n - 1) }; \
             value(G(300))",
        ),
        (Shortcut::Pictures, "value(Domineering(grid(4, 4)))"),
        (Shortcut::Symmetries, "value(Domineering(grid(4, 4)))"),
        (Shortcut::Components, "value(Domineering(grid(2, 8)))"),
        (Shortcut::Bands, "winner(Domineering(grid(7, 7)), Left)"),
        (Shortcut::Symmetries, kings),
        (Shortcut::Components, kings),
        (Shortcut::Hints, tallied),
        (Shortcut::Assumptions, tallied),
        (Shortcut::Geometry, kings),
        (Shortcut::TakeAndBreak, "grundy(Kayles(1000))"),
        (Shortcut::DenseTable, squares),
        (Shortcut::Sweep, squares),
        (Shortcut::MisereForms, "misere(Kayles(20) + Kayles(17) + *)"),
        (Shortcut::Quotients, "misere(Kayles(24) + Kayles(21) + Kayles(17))"),
        (Shortcut::Smith, "outcome(conjunctive(Kayles(9), Kayles(8), Kayles(7)))"),
        (
            Shortcut::Smith,
            "outcome(Nimstring(grid(3, 7, \"+.|._\")) + Nimstring(grid(3, 5, \"+.|._\")))",
        ),
    ] {
        assert_saves_ticks(Shortcuts::ALL.without(Shortcut::Packing), shortcut, script);
    }
}

/// `Native`, `SharedSearch` and `RecentResults` save time but no ticks, so neither this test nor the
/// one above lists them. The tests in `words` and in the suite check that they change no answer.
#[test]
fn each_shortcut_of_the_packed_solvers_saves_ticks_and_changes_no_answer() {
    let kayles = "game G(g: graph) {
        move for v in g.vertices -> G(g.without(g.neighbours(v) + {v}))
      }
      grundy(G(lattice(6, 6)))";
    let shifts = "game G(s: set<int>) {
        move for n in s -> G({m for m in s if m != n and (m < n or m - n in s)})
      }
      grundy(G(set(2..20)))";
    let knights = "game G(b: grid, c: cell) {
        move for d in knight if b[c + d] == '.' -> G(b.put(c, '#'), c + d)
      }
      outcome(G(grid(6, 6), (0, 1)))";
    let heaps =
        "game G(a, b) { move for k in 1..a -> G(a - k, b + k % 2 - b // 200) }; grundy(G(300, 0))";
    let neighbours = "game G(s: set<int>) { move for n in s -> G(s - {n - 1, n, n + 1}) }
      grundy(G(set(1..32)))";
    for (shortcut, script) in [
        (Shortcut::Grounding, neighbours),
        (Shortcut::Packing, kayles),
        (Shortcut::RankingFunctions, kayles),
        (Shortcut::NimberSearch, kayles),
        (Shortcut::Automorphisms, kayles),
        (Shortcut::BitParallel, shifts),
        (Shortcut::MoveEvaluation, knights),
        (Shortcut::DirectTable, heaps),
    ] {
        assert_saves_ticks(Shortcuts::ALL, shortcut, script);
    }
}

/// Asserts that switching one of `all` the shortcuts off costs ticks, and changes no answer.
fn assert_saves_ticks(all: Shortcuts, shortcut: Shortcut, script: &str) {
    let solve = |shortcuts| {
        let mut session = session_with(shortcuts);
        // A line after the first may say what the answer assumes.
        let answer = session.run(script).unwrap()[0].to_string().lines().next().map(String::from);
        (answer, budget_of(&mut session).spent())
    };
    let (answer, ticks) = solve(all);
    let (answer_without, ticks_without) = solve(all.without(shortcut));
    println!("{shortcut:?}: {ticks} ticks, and {ticks_without} without");
    assert_eq!(answer, answer_without, "{shortcut:?}");
    assert!(ticks < ticks_without, "{shortcut:?}: {ticks} ticks, and {ticks_without} without");
}
