//! Wide sums, compounds, long texts and long tables, against the plain ways of finding the answers.

use crate::support::{answers, answers_with, assert_mentions, refusal, rounds};
use crate::support::{script_with, statistic};
use crate::tokens::{Graph, RULES};
use fastrand::Rng;

/// Asserts that a script gives the same lines with a shortcut as without it.
#[track_caller]
fn assert_same_without(shortcut: &str, rules: &str, questions: &[String]) {
    let script = format!("{rules}\n{}", questions.join("\n"));
    let quick = answers(&script);
    let plain = answers_with(&["--without", shortcut], &script);
    assert_eq!(quick.lines().count(), questions.len());
    for (question, (quick, plain)) in questions.iter().zip(quick.lines().zip(plain.lines())) {
        assert_eq!(quick, plain, "{question}");
    }
}

/// A game of one of the first `kinds` kinds, from switches to positions. The numbers are few, so
/// that temperatures are often tied and stops are often 0.
fn summand(kinds: u8, rng: &mut Rng) -> String {
    let [a, b, c] = [(); 3].map(|()| rng.i32(0..4));
    let small = rng.choice(["*", "^", "v*", "*2", "{0 | v}"]).unwrap();
    let game = match rng.u8(..kinds) {
        0 => format!("+-{}", a + 1),
        1 => format!("{{{a}/2 | -{b}}}"),
        2 => small.into(),
        3 => format!("{{{a} + ({small}) | -{b}}}"),
        4 => format!("tiny({a})"),
        5 => format!("{{{a} | {{0 | -{b}}}}}"),
        6 => format!("{{{a}, {{{} | {b}}} | {{-{c} | -4}}}}", b + 2),
        7 => format!("Domineering(grid(2, {}))", a + 1),
        _ => format!("Kayles({a})"),
    };
    format!("({}) * ({game})", rng.choice([1, 1, 1, -1, -1, 2]).unwrap())
}

#[test]
fn a_wide_sum_has_the_answers_of_its_canonical_form() {
    let mut rng = Rng::with_seed(1);
    let mut questions = Vec::new();
    for round in 0..rounds(160) {
        let kinds = [3, 5, 7, 9][round % 4];
        let summands: Vec<_> = (0..rng.usize(7..10)).map(|_| summand(kinds, &mut rng)).collect();
        let sum = format!("sum([{}])", summands.join(", "));
        let of_sum = ["outcome", "left_stop", "right_stop", "mean", "temperature", "thermograph"];
        questions.extend(of_sum.map(|question| format!("{question}({sum})")));
        // Moving a stop to 0 leaves the winner to the infinitesimals.
        for (stop, player) in [("left_stop", "Left"), ("right_stop", "Right")] {
            let level = format!("{sum} - {stop}(value({sum}))");
            questions.push(format!("winner({level}, {player})"));
            questions.push(format!("winning({level}, {player})"));
        }
        questions.push(format!("compare({sum}, {})", summand(kinds, &mut rng)));
        questions.push(format!("{sum} == value({sum})"));
    }
    assert_same_without("wide-sums", "", &questions);
}

#[test]
fn a_hundred_switches_are_played_without_adding_them() {
    let switches = "let g = sum(+-n for n in 1..100)\n";
    let questions = "(outcome(g), left_stop(g), temperature(g), outcome(g - 50), \
                     outcome(g - 50 + ^), g < 51, len(winning(g - 49, Left)))";
    let run = script_with(&["--stats"], &format!("{switches}{questions}"));
    assert_eq!(run.stdout.trim(), "(N, 50, 100, R, N, true, 1)");
    assert!(statistic(&run, "values") < 20_000, "{run:?}");
}

#[test]
fn the_options_of_a_wide_sum_are_the_sums_that_they_seem() {
    let script = "def heaps(sizes: list<int>) = sum(Nim(n) for n in sizes)
        let sizes = [3, 1, 4, 1, 5, 2, 6]
        let found = [result for (_, result) in moves(heaps(sizes))]
        let made = [heaps(put(sizes, i, sizes[i] - k)) for i in indices(sizes) for k in 1..sizes[i]]
        len(found) == len(made)
        all(any(identical(g, h) for h in found) for g in made)
        len(options(heaps(sizes)))";
    assert_eq!(answers(script), "true\ntrue\n21");
}

#[test]
fn a_compound_has_the_value_that_listing_its_moves_gives() {
    let mut rng = Rng::with_seed(2);
    let mut questions = Vec::new();
    for round in 0..rounds(150) {
        let kind = ["conjunctive", "continued", "selective", "impartial", "dicotic"][round % 5];
        let is_impartial = round % 5 < 3 && rng.bool();
        let has_cycles = round % 7 == 0;
        let part = |_| {
            let graph = Graph::random(rng.usize(2..6), has_cycles && rng.bool(), &mut rng);
            match (is_impartial, rng.u8(..5)) {
                (true, 0) => format!("Kayles({}) + *", rng.u8(..5)),
                (true, _) => graph.roam(),
                (false, 0) => format!("-Domineering(grid(2, {}))", rng.u8(1..4)),
                (false, 1) => format!("{{{} | *}}", rng.u8(..3)),
                (false, _) => graph.token(),
            }
        };
        let count = if has_cycles { 2 } else { 2 + round % 2 };
        let parts: Vec<_> = (0..count).map(part).collect();
        let separator = if round % 5 < 3 { ", " } else { " + " };
        let question = if has_cycles { "outcome" } else { "value" };
        questions.push(format!("{question}({kind}({}))", parts.join(separator)));
    }
    assert_same_without("joint-moves", RULES, &questions);
    // A selective compound of heaps is a single heap.
    let run = script_with(&["--stats"], "grundy(selective(Nim(20), Nim(21), Nim(22)))");
    assert_eq!(run.stdout.trim(), "63");
    assert_mentions(&run.stderr, &["compounds by their parts"]);
}

#[test]
fn a_text_is_indexed_by_its_symbols() {
    let rules = "def joined(s: text) = text([s[i] for i in indices(s)])
        def middle(s: text) = s[1..len(s) - 2]\n";
    let script = r#"table (joined(s), middle(s), len(s)) == (s, inner, n) for (s, inner, n) in
        [("abcd", "bc", 4), ("é●x○", "●x", 4), ("ab", "", 2), ("", "", 0)]"#;
    assert_eq!(answers(&format!("{rules}{script}")).matches("true").count(), 4);
    assert_mentions(&refusal(2, "table s[0] for s in [\"a b\"]"), &["a space is not a symbol"]);
    assert_mentions(&refusal(2, "table s[2] for s in [\"é●\"]"), &["no index 2", "2 members"]);
}

#[test]
fn a_long_table_keeps_its_order_through_slow_and_failing_cases() {
    let body = "if n % 5000 == 0 then sum(1 for k in 1..30 * n) else grundy(Nim(n % 7))";
    let text = answers_with(&["--format", "csv"], &format!("table {body} for n in 1..20000"));
    let row = |n| format!("{n},{}", if n % 5000 == 0 { 30 * n } else { n % 7 });
    assert!(text.lines().skip(1).eq((1..=20_000).map(row)));

    let run = script_with(&["--format", "csv"], "table 1 // (n - 4321) for n in 1..9000");
    assert_eq!(run.stdout.lines().last(), Some("4320,-1"));
    assert_mentions(&run.stderr, &["The case is n = 4321."]);
}

#[test]
fn misere_play_reaches_the_same_positions() {
    // Each lattice path across the bar gives a position, but for the one that leaves nothing.
    assert_eq!(answers("positions(misere_play(Chomp(6, 7)), Left) - binomial(13, 6)"), "-1");
}
