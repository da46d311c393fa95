//! Games on text, and games that lead to others: they run compiled, and agree with brute forces.
//! Where rules are not compiled, `--stats` and `:facts` say where and why.

use crate::packed::grundy;
use crate::support::{answers, answers_with, assert_mentions, refusal, upstar};
use std::collections::HashMap;

/// The answer, and then the statistics.
#[track_caller]
fn with_statistics(script: &str) -> (String, String) {
    let run = upstar(&["--stats", "-e", script]);
    assert_eq!(run.status, 0, "{}", run.stderr);
    (run.stdout.lines().next().unwrap().to_owned(), run.stdout + &run.stderr)
}

/// The answer must be this one, and must have come from compiled rules.
#[track_caller]
fn assert_compiled(script: &str, wanted: &str, marks: &[&str]) {
    let (answer, statistics) = with_statistics(script);
    assert_eq!(answer, wanted);
    assert_mentions(&statistics, &[&["packed into"], marks].concat());
}

#[test]
fn a_text_of_many_words_gives_the_values_of_a_brute_force() {
    let rules = r#"game Trim(w: text) {
      move for k in 1..3 if k <= len(w) and w[0] == w[k - 1] -> Trim(w[k..])
      move for k in 1..4 if k <= len(w) and w[len(w) - k] != 'c' -> Trim(w[..len(w) - k - 1])
      move if len(w) > 1 and w[..1] == "ab" -> Trim("c" + w[2..])
    }"#;
    let options = |word: &String| {
        let letters = word.as_bytes();
        let len = word.len();
        let fronts = (1..=len.min(3)).filter(|k| letters[0] == letters[k - 1]);
        let backs = (1..=len.min(4)).filter(|k| letters[len - k] != b'c');
        let merged = word.strip_prefix("ab").map(|rest| format!("c{rest}"));
        let trimmed = fronts.map(|k| &word[k..]).chain(backs.map(|k| &word[..len - k]));
        trimmed.map(String::from).chain(merged).collect()
    };
    let rng = &mut fastrand::Rng::with_seed(1);
    let word: String = (0..200).map(|_| ['a', 'b', 'c'][rng.usize(..3)]).collect();
    let known = &mut HashMap::new();
    let total: usize = (0..=200).map(|len| grundy(&word[..len].to_owned(), &options, known)).sum();
    let question = format!("sum(grundy(Trim(\"{word}\"[..199 - k])) for k in 0..200)");
    assert_compiled(&format!("{rules}\n{question}"), &total.to_string(), &[]);
}

#[test]
fn games_that_lead_to_each_other_are_compiled_together() {
    let rules = "game Gather(n, m) {
      move for k in 1..3 if k <= n -> Gather(n - k, m + k % 2)
      move if n % 7 == 0 and n > 0 -> Spend(m, n % 6 + 2)
    }
    game Spend(n, most) { move for k in 1..most if k <= n -> Spend(n - k, most) }";
    // `Spend` is a subtraction game, so it is worth a heap of its remainder, here marked by -1.
    let options = |&(n, m): &(i64, i64)| match n {
        -1 => (0..m).map(|less| (-1, less)).collect(),
        _ => {
            let spent = (n % 7 == 0 && n > 0).then(|| (-1, m % (n % 6 + 3)));
            (1..=n.min(3)).map(|k| (n - k, m + k % 2)).chain(spent).collect()
        }
    };
    let known = &mut HashMap::new();
    let total: usize = (0..=400).map(|n| grundy(&(n, 0), &options, known)).sum();
    let question = "sum(grundy(Gather(400 - k, 0)) for k in 0..400)";
    assert_compiled(&format!("{rules}\n{question}"), &total.to_string(), &["those of Spend"]);
}

#[test]
fn compiled_rules_call_out_for_a_game_that_has_no_compiled_form() {
    let partizan = "game G(a, b) {
      left for k in 1..3 if k <= a -> G(a - k, b)
      right for k in 1..2 if k <= b -> G(a, b - k)
      move if a == b and a > 0 let k = a % 3 -> {k | -1/2} + Domineering(grid(2, k + 1))
    }
    text([if G(a, 120) > 0 then 'x' else 'o' for a in 120..240])";
    let impartial = "game G(a, b) {
      move for k in 1..3 if k <= a -> G(a - k, b)
      move if b > 0 -> G(a, b - 1)
      move if a % 5 == 0 let k = b % 4 -> Cram(grid(3, k + 1))
    }
    sum(grundy(G(200 - a, 200)) for a in 0..200)";
    for script in [partizan, impartial] {
        assert_compiled(script, &answers_with(&["--plain"], script), &[]);
    }
}

#[test]
fn a_move_into_another_game_must_meet_its_requirements() {
    let rules = "game A(n, m) {
      move if n > 0 -> A(n - 1, m)
      move if m > 0 -> A(n, m - 1)
      move if n > 0 -> B(if n == 290 and m == 290 then -1 else n % 5)
    }
    game B(k) {
      require k >= 0
      move if k > 0 -> B(k - 1)
    }";
    assert_mentions(&refusal(2, &format!("{rules}\ngrundy(A(300, 300))")), &["k >= 0"]);
}

#[test]
fn rules_that_are_not_compiled_have_a_place_and_a_reason() {
    let cases = [
        (
            "game G(n, m) {\n move if n > 0 -> G(n - 1, m)\n\
             move if m > 0 -> G(n, m - 1 - binomial(n * m, 2) % 1)\n}",
            "G(300, 300)",
            &[":3:", "`binomial(n * m, 2)`", "few possible values"][..],
        ),
        (
            "game G(n, m) {\n move if n > 0 -> G(n - 1, m)\n\
             move if m > 0 and n // (0 - m) < 1 -> G(n, m - 1)\n}",
            "G(300, 300)",
            &[":3:", "`n // (0 - m)`", "in some position"],
        ),
        (
            "game G(n, xs: list<int>) {\n move if n > 0 -> G(n - 1, reverse(xs))\n}",
            "G(3000, 1..600)",
            &[":1:", "in the field `xs`", "too many items"],
        ),
    ];
    for (rules, position, words) in cases {
        let (_, statistics) = with_statistics(&format!("{rules}\ngrundy({position})"));
        for report in [statistics, answers(&format!("{rules}\n:facts {position}"))] {
            let report = report.split_whitespace().collect::<Vec<_>>().join(" ");
            assert_mentions(&report, &[&["not compiled: "], words].concat());
        }
    }
}

#[test]
fn play_is_proved_to_end_only_where_every_move_shortens_a_field() {
    let ends = |field: &str, line: &str, start: &str| {
        let script = format!("game G({field}) {{\n move {line}\n}}\n:facts G({start})");
        answers(&script).contains("play ends, as each move uses up")
    };
    for (line, is_shorter) in [
        (r#""ab" -> "c""#, true),
        (r#""ab" -> "ba""#, false),
        ("for i in indices(w) -> G(w[..i - 1] + w[i + 1..])", true),
        ("for i in 0..len(w) -> G(w[..i - 1] + w[i + 1..])", false),
        ("for i in indices(w) for j in i + 1..len(w) - 1 -> G(w[..i] + w[j + 1..])", true),
        ("for i in indices(w) for j in i..len(w) - 1 -> G(w[..i] + w[j + 1..])", false),
        ("if len(w) > 0 -> G(w[1..]) + G(w[..len(w) - 2])", true),
        ("-> G(w[1..])", false),
    ] {
        assert_eq!(ends("w: text", line, r#""abab""#), is_shorter, "{line}");
    }
    let pairs = "for i in indices(xs) for j in indices(xs)";
    let merge = "-> G([xs[k] for k in indices(xs) if k != i and k != j] + [xs[i] + xs[j]])";
    assert!(ends("xs: list<int>", &format!("{pairs} if i != j {merge}"), "[1, 2, 3]"));
    assert!(!ends("xs: list<int>", &format!("{pairs} {merge}"), "[1, 2, 3]"));
}
