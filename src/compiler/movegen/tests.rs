//! What the compiler says of particular rules: its refusals, its listings, and where its loops
//! stop.
//!
//! The fuzzers in `fuzzing::words` compare the generated code with the plain rules.

use crate::Session;
use crate::base::budget::Budget;
use crate::base::stack::on_large_stack;
use crate::engine::game::packing::{BAILED_OUT, DONE, Packing, Purpose, Refusal, RunReport};
use crate::engine::game::{Play, Shortcut, Shortcuts, Term};
use crate::study::Finding;
use crate::theory::Player;

const SHORTCUTS: Shortcuts = Shortcuts::ALL
    .without(Shortcut::Native)
    .without(Shortcut::TakeAndBreak)
    .without(Shortcut::DenseTable);

/// The position that a script ends with.
fn position_of(script: &str) -> Term {
    let answers = on_large_stack(|| Session::new().run(script)).unwrap();
    let Finding::Value(value) = &answers[0].finding else { panic!("a position is a value") };
    value.game().clone()
}

/// A packing for the position that a script ends with.
fn packing_of(script: &str, purpose: Purpose) -> Box<dyn Packing> {
    packing_for(&position_of(script), purpose)
}

fn packing_for(game: &Term, purpose: Purpose) -> Box<dyn Packing> {
    let position = &**game.as_position().unwrap();
    let budget = Budget::default();
    position.kernel(SHORTCUTS, &budget).unwrap().packing(position, purpose, &budget).unwrap()
}

fn told(refusal: &Refusal) -> String {
    format!("{}: {}", refusal.span.as_ref().unwrap().text(), refusal.reason)
}

/// The place and the reason of each part of the rules that is left to a bail-out.
fn uncompiled(script: &str, purpose: Purpose) -> Vec<String> {
    let compiled = packing_of(script, purpose).compile(1, &Budget::default());
    compiled.unwrap().unwrap().uncompiled.iter().map(told).collect()
}

#[test]
fn a_part_that_is_not_compiled_has_a_place_and_a_reason() {
    let search = Purpose::Search(Play::Normal);
    let cases = [
        ("move if n > 0 -> G(n - 1)", search, None),
        (
            "move if n > 0 -> G(n - 1 - binomial(n, 2) % 2)",
            search,
            Some(
                "binomial(n, 2): this operation is compiled only where its operands \
                have few possible values",
            ),
        ),
        (
            "move if n > 0 -> G(pow(n, n % 2) - 1)",
            search,
            Some("pow(n, n % 2): a power needs a constant base or a small constant exponent"),
        ),
        (
            "move if n > 1 -> G(n - 1) + G(n - 2)",
            search,
            Some(
                "G(n - 1) + G(n - 2): a search needs each move to lead to \
                a single position, or to 0",
            ),
        ),
        ("move if n > 1 -> G(n - 1) + G(n - 2)", Purpose::Parts, None),
        ("move if n > 1 -> G(n - 1) + Nim(n)", Purpose::Parts, None),
        (
            "move if n > 1 -> G(n - 1) + tiny(n)",
            Purpose::Parts,
            Some("tiny(n): this is not a position, a nimber or an int, or a sum of those"),
        ),
    ];
    for (line, purpose, wanted) in cases {
        let found = uncompiled(&format!("game G(n) {{ {line} }}\nG(100000)"), purpose);
        assert_eq!(found, Vec::from_iter(wanted), "{line}");
    }
    let script = "game G(b: grid) { move for c in b.find('.') -> G(b.put(c, 'x').transpose) }
        G(grid(2, 3))";
    assert_eq!(uncompiled(script, search), ["b.put(c, 'x').transpose: a grid must keep one shape"]);
}

#[test]
fn rules_that_every_run_needs_are_refused_with_a_place_and_a_reason() {
    let script = "game G(n) {\n  move for k in 1..pow(n, n % 2) -> G(n - k)\n}\nG(100000)";
    let packing = packing_of(script, Purpose::Parts);
    let budget = Budget::default();
    let refusal = packing.compile(1, &budget).unwrap().err().unwrap();
    let wanted =
        ":2:20: `pow(n, n % 2)`: a power needs a constant base or a small constant exponent";
    assert!(refusal.to_string().ends_with(wanted), "{refusal}");
    assert_eq!(packing.listing(&budget).unwrap(), Err(refusal));
}

#[test]
fn a_listing_shows_each_generator_and_what_was_not_compiled() {
    let script = "game G(n) {\n left if n > 2 -> G(n - 3)\n right if n > 0 -> tiny(n)\n}\nG(9000)";
    let listing = packing_of(script, Purpose::Parts).listing(&Budget::default()).unwrap().unwrap();
    let (notes, code) = listing.split_once('\n').unwrap();
    assert!(notes.starts_with("; not compiled: "), "{listing}");
    let reason = "this is not a position, a nimber or an int, or a sum of those";
    assert!(notes.ends_with(&format!(":3:20: `tiny(n)`: {reason}")), "{listing}");
    let sections: Vec<&str> = code.split("\n\n").collect();
    let titles: Vec<_> = sections.iter().map(|section| section.lines().next().unwrap()).collect();
    assert_eq!(
        titles,
        ["enter, for Left:", "enter, for Right:", "expand, for Left:", "expand, for Right:"]
    );
    assert!(sections.iter().all(|section| section.trim_end().ends_with("exit done")), "{listing}");
    for part in ["= less 2, r", "; moves to `G(n - 3)`", "    emit "] {
        assert!(sections[2].contains(part), "{part} is not in {listing}");
    }
    for part in ["require 0 else bail_out", &format!("; {reason}")] {
        assert!(sections[3].contains(part), "{part} is not in {listing}");
    }
}

/// Expands `G(n, m)` in a game with one move for each case of `for k in 1..n` and some clauses.
/// Returns the report, and how many moves the plain rules give, unless they raise an error.
fn expand_range(clauses: &str, n: i64, m: i64) -> (RunReport, Option<usize>) {
    let script = format!("game G(n, m) {{ left for k in 1..n {clauses} -> G(k, 0) }}\nG({n}, {m})");
    let game = position_of(&script);
    let position = &**game.as_position().unwrap();
    let budget = Budget::default();
    let mut packing = packing_for(&game, Purpose::Parts);
    let key = packing.key(position, Player::Left).unwrap();
    let mut generators = packing.compile(1, &budget).unwrap().unwrap();
    let report = generators.expand[0].run(&key, &[], &mut vec![0; 1 << 15]);
    (report, position.moves(Player::Left, &budget).ok().map(|moves| moves.len()))
}

#[test]
fn a_loop_stops_at_the_first_failure_of_a_monotone_guard() {
    // The clauses, how many moves they allow from `G(10000, 7)`, and the first `k` that fails.
    let cases = [
        ("if k * k <= n", 100, 101),
        ("let s = k * k if k % 2 == 1 and not s > n", 50, 101),
        ("if n - k * m > 0", 1428, 1429),
        ("if k * (k + 1) // 2 < n", 140, 141),
        ("if n // k >= 10 * k", 31, 32),
        ("if k <= n // m", 1428, 1429),
        ("if pow(k, 3) <= n or k < m", 21, 22),
        ("if k > 5 if max(k, m) <= isqrt(n)", 95, 101),
    ];
    for (clauses, moves, first_failure) in cases {
        let (report, plain) = expand_range(clauses, 10_000, 7);
        assert_eq!(plain, Some(moves), "{clauses}");
        assert_eq!((report.status, report.written), (DONE, 2 * moves as u64), "{clauses}");
        assert_eq!(report.iterations, first_failure, "{clauses}");
    }
}

#[test]
fn a_loop_runs_on_past_a_guard_that_may_hold_again() {
    let guards = [
        "(k - 9) * (k - 400) > 0",
        "k * k <= n or k == n",
        "k % 300 < 2",
        "k * k >= n",
        "abs(k - 50) < m",
        "k * m < 0 - n",
        "-n // k >= 0 - m",
    ];
    for guard in guards {
        let m = if guard == "k * m < 0 - n" { -7 } else { 7 };
        let (report, plain) = expand_range(&format!("if {guard}"), 10_000, m);
        assert_eq!((report.status, report.written), (DONE, 2 * plain.unwrap() as u64), "{guard}");
        assert_eq!(report.iterations, 10_001, "{guard}");
    }
}

#[test]
fn a_loop_runs_on_to_an_error_that_comes_after_its_guard_has_failed() {
    let cases = [
        "if pow(2, k) <= n",
        "if k * k * k * k * k <= n",
        "let q = n // (5000 - k) if k < 10 and q >= 0",
        "if n // (5000 - k) >= 0 and k < 10",
        "if k < 5000 or n // (m - 7) > 0 if k < 10",
    ];
    for clauses in cases {
        let (report, plain) = expand_range(clauses, 10_000, 7);
        assert_eq!((report.status, plain), (BAILED_OUT, None), "{clauses}");
    }
}

/// The report of Left's generator on the position that a script ends with, and the bits of a key.
fn expand(script: &str) -> (RunReport, usize) {
    let game = position_of(script);
    let mut packing = packing_for(&game, Purpose::Search(Play::Endings));
    let key = packing.key(&**game.as_position().unwrap(), Player::Left).unwrap();
    let mut generators = packing.compile(1, &Budget::default()).unwrap().unwrap();
    assert_eq!(generators.uncompiled, []);
    (generators.expand[0].run(&key, &[], &mut [0; 64]), packing.key_space().bits)
}

#[test]
fn a_walk_along_a_line_takes_no_loop() {
    let rules = include_str!("../../../benches/games/othello.cgt");
    let (report, _) = on_large_stack(|| expand(&format!("{rules}\nOpening(4, 4)")));
    // The one loop runs once for each of the four moves, and once more to find that it is over.
    assert_eq!((report.status, report.written, report.iterations), (DONE, 2 * 4, 5));
}

#[test]
fn a_few_pieces_on_a_large_board_take_few_bits() {
    let rules = include_str!("../../../benches/games/hounds.cgt");
    let (report, bits) = expand(&format!("{rules}\nMeet(12, 8)"));
    // There are five pieces with 96 places each, and the turn. The fox starts in a corner.
    assert_eq!((report.status, report.written, bits), (DONE, 2, 5 * 7 + 1));
}
