//! `guess`: the rules that it must find, and those that it must not invent.

use crate::support::{answers, answers_with, assert_mentions};

/// The answer to a guess, whose `check` must pass again with the range widened as given.
#[track_caller]
fn confirmed(question: &str, (narrow, wide): (&str, &str)) -> String {
    let answer = answers(&format!("guess {question}"));
    let check = answer.lines().last().unwrap();
    assert!(check.starts_with("check ") && check.contains(narrow), "{answer}");
    assert!(answers(&check.replace(narrow, wide)).starts_with("ok"), "{answer}");
    answer
}

#[test]
fn the_rules_of_the_papers_are_found_and_those_of_ints_are_proved() {
    for (question, widening, rule) in [
        (
            "grundy(Beads(n)) for n in 0..40",
            ("..40", "..400"),
            "== (n + 1) % 4 for n in 0..40 if n >= 3",
        ),
        ("outcome(Beads(n)) for n in 1..40", ("..40", "..400"), "== P) == (n % 4 == 3)"),
        ("Beads(n) for n in 3..20", ("..20", "..99"), "== *((n + 1) % 4)"),
        ("grundy(Shade(m, n)) for m in 1..3 for n in 1..4", ("..3", "..4"), "2 - (m % 2 + n % 2)"),
        ("grundy(Chop(r, c)) for r in 1..6 for c in 1..6", ("..6", "..20"), "(r - 1) xor (c - 1)"),
        ("outcome(Chop(r, c)) for r in 1..6 for c in 1..6", ("..6", "..20"), "(r == c)"),
        (
            "grundy(LaskersNim(n)) for n in 0..40",
            ("..40", "..400"),
            "period 4 from n = 1, each period adding 4",
        ),
    ] {
        let answer = confirmed(question, widening);
        let status = if question.contains("Shade") { "observed" } else { "proved" };
        assert!(answer.starts_with(status) && answer.contains(rule), "{answer}");
    }
}

#[test]
fn closed_forms_and_rules_in_several_variables_are_found() {
    for (question, rule) in [
        ("max(a, b) - min(a, b) < 2 for a in 1..9 for b in 1..9", "(-1 <= a - b <= 1)"),
        (
            "(if a > b then L else if a == b then P else R) for a in 1..9 for b in 1..9",
            "if a < b then R",
        ),
        ("outcome(*a + *b + *c) for a in 0..9 for b in 0..9 for c in 0..9", "(a xor b xor c) == 0"),
        (
            "(a + b - abs(a - b)) // 2 for (a, b) in [(x, y) for x in 0..9 for y in 0..9]",
            "== min(a, b)",
        ),
        ("a + a - 3 * b + 1 for a in 0..9 for b in 0..9", "== 2 * a - 3 * b + 1"),
        ("(a % 3 + 2) * (a % 3 + 5 * (b % 2)) % 7 for a in 0..9 for b in 0..9", "[a % 3][b % 2]"),
        ("sum(1..n) for n in 0..9", "== (n * n + n) // 2"),
        ("sum(3 - 4 * k for k in 1..n) for n in 0..9", "== -2 * n * n + n"),
        ("ordinal_sum(1, -n) for n in 0..9", "== 1 / pow(2, n)"),
        ("n * ordinal_sum(1, -1) for n in 0..9", "== n / 2"),
        ("outcome(CutCake(m, n)) for m in 1..9 for n in 1..9", "len(digits(m, 2))"),
    ] {
        assert_mentions(&confirmed(question, ("..9", "..18")), &[rule]);
    }
}

const PUBLISHED: &str = "
    game Delete(x, y) { move for heap in [x, y] for k in 0..heap - 1 -> Delete(k, heap - 1 - k) }
    game Roses(h: list<int>) {
      move for count in 1..2 for taken in subsets(indices(h), count) if all(h[i] > 0 for i in taken)
           -> Roses(sort([h[i] - (if i in taken then 1 else 0) for i in indices(h)]))
    }
";

#[test]
fn the_theorems_of_papers_are_found() {
    for (question, rule) in [
        (
            "outcome(Wythoff(a, b)) for a in 0..40 for b in a..40",
            "(a == (b - a + isqrt(5 * (b - a) * (b - a))) // 2)",
        ),
        (
            "outcome(Wythoff(a, b)) for a in 0..12 for b in 0..12",
            "min(a, b) == (abs(a - b) + isqrt(",
        ),
        (
            "min(a for a in 0..200 if outcome(Wythoff(a, a + d)) == P) for d in 0..80",
            "== (d + isqrt(5 * d * d)) // 2",
        ),
        ("max(k for k in 0..9 * n if k * k <= 7 * n * n) for n in 0..60", "== isqrt(7 * n * n)"),
        (
            "outcome(Euclid(a, b)) for a in 1..20 for b in a..20",
            "(b <= (a + isqrt(5 * a * a)) // 2)",
        ),
        ("grundy(Delete(x, y)) for x in 0..15 for y in 0..15", "== valuation(bit_or(x, y) + 1, 2)"),
        ("grundy(MockTurtles({n})) for n in 1..12", "ones(n - 1) % 2"),
        (
            "outcome(Roses([a, b, c, d])) for a in 0..4 for b in 0..4 for c in 0..4 for d in 0..4",
            "[h % 2 for h in sort([a, b, c, d])] in {[0, 0, 0, 0], [0, 1, 1, 1]}",
        ),
        (
            "outcome(Roses([a, b, c, d, e])) for a in 0..6 for b in 0..a for c in 0..b for d in 0..c for e in 0..d",
            "in {(0, 0, 0, 0, 0), (0, 1, 1, 1, 1), (1, 0, 0, 1, 1), (1, 1, 1, 0, 0)}",
        ),
        ("Clobber(\"x\" * n + \"o\") for n in 1..12", "== (n - 1) * ^ + *(n % 2)"),
        (
            "stalk(repeat('l', a) + repeat('r', b)) for a in 1..6 for b in 0..6",
            "== a - 1 + 1 / pow(2, b)",
        ),
        ("a + {b | -b} for a in 0..6 for b in 0..6", "== {a + b | a - b}"),
        ("tiny(n) for n in 1..12", "== {0 | {0 | -n}}"),
        (
            "[b % 3, 7, a][1 + min(max(b - a, -1), 1)] for a in 0..12 for b in 0..12",
            "(if a < b then a else if a <= b then 7 else b % 3)",
        ),
        ("[n % 3, n // 2][min(n // 50, 1)] for n in 0..100", "(if n <= 49 then n % 3 else n // 2)"),
    ] {
        let answer = answers(&format!("{PUBLISHED}guess {question}"));
        assert_mentions(&answer, &[rule]);
        assert!(
            answers(&format!("{PUBLISHED}{}", answer.lines().last().unwrap())).starts_with("ok")
        );
    }
}

#[test]
fn a_rule_that_stops_is_offered_only_for_its_range() {
    for (question, failure) in [
        ("n % 3 + n // 50 for n in 0..30", "n = 50"),
        ("min(a xor b, 7) for a in 0..7 for b in 0..7", "(a, b) = (0, 8)"),
        ("a + b + a * b // 100 for a in 0..7 for b in 0..7", "(a, b) = (10, 10)"),
        ("grundy(SubtractASquare(n)) for n in 0..24", "n = 25"),
        ("grundy(Subtraction({1, 100}, n)) for n in 0..99", "n = 100"),
        // Only the prover looks this far.
        ("grundy(Subtraction({1, 5000}, n)) for n in 0..99", "n = 5000"),
        ("n % 2 + max(0, n - 999999) for n in 0..99", "n = 1000000"),
    ] {
        let answer = confirmed(question, ("0..", "0.."));
        assert!(answer.starts_with("observed"), "{answer}");
        assert_mentions(&answer, &[&format!("it stops beyond this range: it fails at {failure}")]);
        assert!(!answer.contains("period") && !answer.contains("also holds"), "{answer}");
    }
    let json = answers_with(&["--format", "json"], "guess n % 3 + n // 50 for n in 0..30");
    assert_mentions(&json, &["\"refuted_at\":[50]", "\"period\":null", "\"proof\":null"]);
}

#[test]
fn a_rule_is_proved_for_the_bound_that_it_needs() {
    for ranges in ["for n in 0..30 for b in 0..2", "for b in 0..2 for n in 0.."] {
        let answer = confirmed(
            &format!("grundy(Nim(n) + Nim([0, 1, 2, 7][min(b, 3)])) {ranges}"),
            ("n in 0..", "n in 0..1"),
        );
        assert!(answer.starts_with("proved for all"), "{answer}");
        assert_mentions(&answer, &["n >= 0", "b in 0..2", "it stops beyond this range"]);
    }
}

#[test]
fn a_proved_rule_comes_with_a_line_that_proves_it_and_an_observed_one_does_not() {
    let prove_line = |question: &str| {
        answers(question).lines().find(|line| line.starts_with("prove ")).map(String::from)
    };
    for game in ["Beads(n)", "Kayles(n)", "Subtraction({2, 4, 7}, n)"] {
        let line = prove_line(&format!("guess grundy({game}) for n in 0..200")).unwrap();
        assert!(answers(&line).starts_with("proved for all n >= "), "{line}");
    }
    assert_eq!(prove_line("guess grundy(Shade(a, b)) for a in 1..3 for b in 1..4"), None);
}

#[test]
fn a_rule_that_fails_within_an_open_range_is_not_offered() {
    let answer = answers("guess n % 2 + max(0, n - 999999) for n in 0..");
    assert_mentions(&answer, &["no rule found", "fails at n = 1000000"]);
    assert!(!answer.contains("check"), "{answer}");
}

#[test]
fn a_dichotomy_does_not_stop_at_a_third_result() {
    let answer = answers("guess if n % 3 == 0 then P else if n < 50 then N else L for n in 0..30");
    assert!(answer.starts_with("proved") && !answer.contains("stops"), "{answer}");
}

#[test]
fn open_ranges_find_what_bounded_ones_do() {
    for (question, rule) in [
        // These need more cases than usual.
        ("grundy(Subtraction({1, 1000}, n)) for n in 0..", "period 1001 from n = 0"),
        ("grundy(octal(\"0.156\", n)) for n in 0..", "period 349 from n = 3479"),
        // These overflow, pass 64 bits, or are too hard, at the usual size.
        ("pow(2, n) for n in 0..", "== pow(2, n)"),
        ("ordinal_sum(1, -n) for n in 0..", "== 1 / pow(2.0, n)"),
        ("outcome(Cram(grid(2, 2 * n))) for n in 1..", "== P"),
        ("outcome(Wythoff(a, b)) for a in 0.. for b in a..", "isqrt(5 * (b - a) * (b - a))"),
    ] {
        assert_mentions(&confirmed(question, ("..", "..")), &[rule]);
    }
}

#[test]
fn two_conditions_are_joined() {
    // Dufour and Heubach's theorem on Circular Nim with four heaps, of which a move may take from
    // two.
    let circle = "game C(h: list<int>) {
        move for i in h.indices let j = (i + 1) % 4 for x in 0..h[i] for y in 0..h[j]
             if x + y < h[i] + h[j] -> C(h.put(i, x).put(j, y)) }";
    let ranges = "for a in 0..3 for b in 0..3 for c in 0..3 for d in 0..3";
    let answer = answers(&format!("{circle}\nguess outcome(C([a, b, c, d])) {ranges}"));
    assert_mentions(&answer, &["== P) == (a == c and b == d)"]);
    for (subject, rule) in [
        ("if c == a or d == b then P else N", "== P) == (a == c or b == d)"),
        ("b < a and not c < d", "== (a > b and c >= d)"),
        (
            "if a + b == c + d and b != 0 then 7 else 4",
            "(if b != 0 and a + b == c + d then 7 else 4)",
        ),
        ("(a + 1) % 2 == 1 or d > c", "== (c < d or a % 2 "),
    ] {
        assert_mentions(&confirmed(&format!("{subject} {ranges}"), ("..3", "..6")), &[rule]);
    }
}

#[test]
fn games_may_have_a_period_with_a_step() {
    let kayles = "game K(n) { left for a in 0..n - 1 -> K(a) + K(n - 1 - a)
                             right for a in 0..n - 2 -> K(a) + K(n - 2 - a) }";
    let switches = "[{2 | 0}, *, {3 | {1 | 0}}][n % 3]";
    let long = "[+-1 + +-2 + +-3 + +-4 + +-5 + +-6 + +-7, 0][n % 2]";
    for (subject, words) in [
        ("value(K(n))".to_owned(), "period 4 from n = 0, each period adding 1"),
        (format!("{switches} - n // 3 / 2"), "period 3 from n = 0, each period adding -1/2"),
        (format!("{switches} + n // 3 * ^"), "period 3 from n = 0, each period adding ^"),
        (
            format!("if n < 2 then *5 else {switches} + n"),
            "period 3 from n = 2, each period adding 3",
        ),
        (format!("{long} + n // 2"), "period 2 from n = 0, each period adding 1"),
    ] {
        let answer = answers(&format!("{kayles}\nguess {subject} for n in 0..24"));
        assert_mentions(&answer, &[words]);
        let wider = answer.lines().last().unwrap().replace("0..24", "0..60");
        assert!(answers(&format!("{kayles}\n{wider}")).starts_with("ok"), "{answer}");
    }
}

#[test]
fn the_periodicity_theorem_is_used_only_with_enough_heaps() {
    let kayles = confirmed("grundy(Kayles(n)) for n in 0..200", ("..200", "..5000"));
    let exceptions = "n = 0, 3, 6, 9, 11, 15, 18, 21, 22, 28, 34, 39, 57, 70";
    assert_mentions(&kayles, &["proved", "Guy-Smith", "period 12 from n = 71", exceptions]);
    for (question, period) in [
        ("grundy(octal(\"0.07\", n)) for n in 0..300", "period 34 from n = 53"),
        ("grundy(Subtraction({2, 4, 7}, n)) for n in 0..300", "period 3 from n = 8"),
        ("grundy(Subtraction({1, 100}, n)) for n in 0..300", "period 101 from n = 0"),
    ] {
        assert_mentions(&confirmed(question, ("..300", "..3000")), &["proved", period]);
    }
    // What an earlier question has computed makes no difference.
    let short = answers("grundy(Kayles(1000))\nguess grundy(Kayles(n)) for n in 0..120");
    assert!(short.contains("by induction") && !short.contains("Guy-Smith"), "{short}");
}

#[test]
fn a_rule_that_fails_beyond_its_range_is_only_observed() {
    for question in [
        "grundy(Subtraction({1, 2}, min(n, 500))) for n in 0..99",
        "grundy(Subtraction({1, 2}, n)) + n // 500 for n in 0..99",
        "grundy(Subtraction({n % 500 + 1}, 5)) for n in 0..99",
        "misere(Subtraction({1, 2}, min(n, 500))) for n in 0..99",
        "grundy(Subtraction({1, 2}, n)) for n in 0..99 if n % 3 == n // 5000",
    ] {
        let answer = answers(&format!("guess {question}"));
        assert!(answer.starts_with("observed"), "{question}\n{answer}");
    }
}

#[test]
fn nothing_is_invented() {
    let script = "
        guess grundy(SubtractASquare(n)) for n in 0..40
        guess outcome(SubtractASquare(n)) for n in 0..300
        guess grundy(Subtraction({1, 100}, n)) for n in 0..150
        guess grundy(GrundysGame(n)) for n in 0..1000
        guess grundy(Octal([0, 0, 7], n)) for n in 0..500
        guess n in [1, 2, 3, 5, 8, 13, 21, 34, 55] for n in 1..88
        guess grundy(Wythoff(a, b)) for a in 0..12 for b in 0..12
        guess outcome(Domineering(grid(r, c))) for r in 1..4 for c in 1..5
        guess n for n in 1..3";
    let output = answers(script);
    assert_eq!(
        output.lines().filter(|line| line.starts_with("no rule found")).count(),
        9,
        "{output}"
    );
}

#[test]
fn random_tables_seldom_get_a_rule_and_never_a_false_one() {
    let mut rng = fastrand::Rng::with_seed(1);
    let table = |round: usize| {
        let results: Vec<u8> = (0..25).map(|_| rng.u8(..2 + round as u8 % 3)).collect();
        let cases = ["[n] for n in 0..24", "[5 * a + b] for a in 0..4 for b in 0..4"][round % 2];
        format!("guess {results:?}{cases}\n")
    };
    let output = answers(&(0..200).map(table).collect::<String>());
    let checks: Vec<&str> = output.lines().filter(|line| line.starts_with("check")).collect();
    assert!(checks.len() <= 4, "{checks:#?}");
    answers(&checks.join("\n"));
}

#[test]
fn a_shard_does_not_guess_from_its_own_cases() {
    let run = crate::support::script_with(&["--shard", "1/5"], "guess n % 5 for n in 0..30");
    assert_eq!(run.status, 2, "{run:?}");
    let kinds: Vec<_> =
        crate::support::objects(&run.stdout).iter().map(|line| line["kind"].clone()).collect();
    assert_eq!(kinds, ["journal", "stopped"]);
}

#[test]
fn the_check_that_is_printed_parses_and_passes() {
    for question in [
        "(grundy(Nim(n)) % 2) for n in 0..20",
        "(n % 2) + (n % 3) for n in 0..40",
        "grundy(Nim(n)) for n in 0..20 let n = 2 * n",
        "n % 4 for n in 0..40 let n = n + 1 if n > 3",
        "outcome(Subtraction({1, 2}, P)) for P in 0..30",
        "outcome(Nim(N) + Nim(L)) for N in 0..8 for L in 0..8",
        "if n % 2 == 0 then 1 else 5 for n in 0..20",
        "n % 3 == 0 or n % 3 == 1 for n in 0..30",
    ] {
        confirmed(question, ("0..", "0.."));
    }
}

#[test]
fn random_tables_of_any_size_and_bias_get_no_rule() {
    let mut rng = fastrand::Rng::with_seed(2);
    let table = |round: usize| {
        let mut result = || match round % 4 {
            0 => u8::from(rng.u8(..6) == 0).to_string() + " == 1",
            1 => rng.u8(..5).to_string(),
            2 => format!("{} / {}", rng.u8(..4), 1 << rng.u8(..3)),
            _ => format!("{} * ^ + *{}", rng.u8(..3), rng.u8(..2)),
        };
        let results: Vec<String> = (0..64).map(|_| result()).collect();
        let cases = [
            "[n] for n in 0..63",
            "[8 * a + (0..7)[b]] for a in 0..7 for b in 0..7",
            "[16 * a + 4 * (0..3)[b] + (0..3)[c]] for a in 0..3 for b in 0..3 for c in 0..3",
        ];
        format!("guess [{}]{}\n", results.join(", "), cases[round % 3])
    };
    let output = answers(&(0..crate::support::rounds(48)).map(table).collect::<String>());
    assert!(!output.contains("check") && !output.contains("fails"), "{output}");
}
