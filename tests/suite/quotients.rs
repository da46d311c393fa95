//! Misère quotients, and misère play as a convention.

use crate::support::rounds;
use crate::support::{
    answers, answers_with, assert_mentions, objects, read_by, refusal, script_with,
};
use crate::tokens::{assert_answers, case};
use fastrand::Rng;
use std::collections::HashMap;

/// Whether the first player wins some sorted heaps of an octal game, under misère play.
fn wins(digits: &[u8], heaps: &[usize], known: &mut HashMap<Vec<usize>, bool>) -> bool {
    if let Some(&result) = known.get(heaps) {
        return result;
    }
    let mut options = Vec::new();
    for (at, &heap) in heaps.iter().enumerate() {
        for (rest, digit) in (0..heap).rev().zip(digits) {
            let splits = (1..=rest / 2).map(|smaller| vec![smaller, rest - smaller]);
            for left in [if rest == 0 { vec![] } else { vec![rest] }].into_iter().chain(splits) {
                let mut after = [&heaps[..at], &left, &heaps[at + 1..]].concat();
                after.sort_unstable();
                options.extend((digit >> left.len() & 1 == 1).then_some(after));
            }
        }
    }
    let result = options.is_empty() || options.iter().any(|option| !wins(digits, option, known));
    *known.entry(heaps.to_vec()).or_insert(result)
}

fn assert_sums_agree(code: &str, top: usize, largest: usize, rng: &mut Rng) {
    let digits = code.bytes().map(|digit| digit - b'0').collect::<Vec<_>>();
    let mut known = HashMap::new();
    let mut cases = Vec::new();
    for _ in 0..25 {
        let mut heaps: Vec<usize> = (0..rng.usize(0..6))
            .map(|at| rng.usize(1..=if at == 0 { largest } else { 6 }))
            .collect();
        heaps.sort_unstable();
        let sum = format!("sum(octal(\"0.{code}\", n) for n in {heaps:?})");
        let is_won = wins(&digits, &heaps, &mut known);
        cases.push(case(format!("q.pretend({sum}) in q.p_portion"), !is_won));
        cases.extend(
            (heaps.iter().sum::<usize>() < 20)
                .then(|| case(format!("misere({sum})"), if is_won { "N" } else { "P" })),
        );
    }
    assert_answers(
        &format!("let q = misere_quotient(octal(\"0.{code}\", n) for n in 0..{top})"),
        &cases,
    );
}

#[test]
fn the_quotients_of_random_octal_games_give_the_outcomes_of_sums() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..rounds(25) {
        assert_sums_agree(
            &format!("{}{}{}", rng.u8(..8), rng.u8(..8), rng.u8(..8)),
            6,
            6,
            &mut rng,
        );
    }
}

#[test]
fn a_proved_period_gives_the_heaps_beyond_it() {
    for (code, top) in [("75", 22), ("123", 23), ("71", 20), ("33", 10)] {
        assert_sums_agree(code, top, top + 10, &mut Rng::with_seed(2));
    }
}

#[test]
fn a_large_sum_of_heaps_is_decided_by_its_quotient() {
    // Sibert and Conway: two equal heaps of Kayles are P, but for a few small ones.
    let run = script_with(
        &["--stats"],
        "misere(2 * Kayles(1000000))\nmisere(Kayles(1000) + Kayles(25) + Kayles(4))",
    );
    assert_eq!(run.stdout, "P\nN\n");
    assert_mentions(&run.stderr, &["misère quotient"]);
}

#[test]
fn a_quotient_is_shown_with_its_presentation() {
    // Plambeck and Siegel's T2, and the order and the period of theirs for 0.123.
    let tame = "misere_quotient([Nim(2)])";
    assert_mentions(
        &answers(tame),
        &["order 6", "a^2 = 1, b^3 = b.", "P-portion: a, b^2.", "Nim(2) b"],
    );
    let script = "misere_quotient(octal(\"0.123\", n) for n in 0..30)";
    assert_mentions(&answers(script), &["order 20", "proved for every heap", "period 5"]);
    let json = &objects(&answers_with(&["--format", "json"], tame))[0];
    assert_eq!(
        (&json["type"], &json["value"]["order"], &json["value"]["relations"][1][0]),
        (&"quotient".into(), &6.into(), &"b^3".into())
    );
    assert_eq!(answers_with(&["--format", "csv"], tame), "part,element\nNim(1),a\nNim(2),b");
    let latex = answers_with(&["--format", "latex"], script);
    assert!(latex.contains("$a^{2} = 1$"), "{latex}");
    read_by(
        "pdflatex",
        &["-halt-on-error"],
        &format!("\\documentclass{{article}}\\begin{{document}}\n{latex}\n\\end{{document}}"),
    );
}

#[test]
fn a_game_is_found_in_a_quotient_by_its_tree_or_refused() {
    assert_eq!(answers("pretend(misere_quotient([Nim(2)]), *2 + 1001 * Kayles(1))"), "ab");
    for (script, words) in [
        ("pretend(misere_quotient([Nim(2)]), Nim(3))", "was not found"),
        ("pretend(misere_quotient(Kayles(n) for n in 0..20), Kayles(1000))", "was not found"),
        ("misere_quotient([1])", "impartial"),
        ("misere_quotient([dud])", "for ever"),
    ] {
        assert_mentions(&refusal(2, script), &[words]);
    }
}

#[test]
fn misere_play_is_explained_and_played() {
    let cases = [
        (
            "all(outcome(misere_play(g)) == misere(g) for g in born_by(2) + [Kayles(7) + 1/2, ToadsAndFrogs(\"TT..F\")])",
            "true",
        ),
        ("[label for (label, _) in winning(misere_play(Nim(3) + Nim(1)))]", "[\"take(k = 3)\"]"),
        ("remoteness(misere_play(Nim(2)))", "2"),
        ("sum(misere_value(Nim(n)) for n in [2, 2]) == misere_value(*2 + *2)", "true"),
    ];
    assert_answers("", &cases.map(|(question, answer)| case(question, answer)));
    assert_mentions(&answers("why(misere_play(Nim(1) + Nim(2)))"), &["wins by take 2"]);
    assert_mentions(
        &answers(":play misere_play(Nim(3)) second\n1"),
        &["Right plays take 2", "Right cannot move, and so wins"],
    );
    for script in ["value(misere_play(*))", "misere_play(*) + *", "misere_play(Tic())"] {
        assert_mentions(&refusal(2, script), &["not a normal-play game"]);
    }
}
