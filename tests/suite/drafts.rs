//! Programs that are being written: a mistake stays in its own statement and in those that need it.

use std::sync::Arc;
use upstar::editing::{Draft, Soundness};
use upstar::{Session, Source, System};

fn draft(text: &str) -> Draft {
    Draft::new(Arc::new(System), &Source::new("rules", text))
}

/// A letter for each statement: `s` if it is sound, `m` if mistaken, and `w` if waiting.
fn letters(text: &str) -> String {
    let letter = |soundness: &Soundness| match soundness {
        Soundness::Sound => 's',
        Soundness::Mistaken(_) => 'm',
        Soundness::Waiting(_) => 'w',
    };
    draft(text).statements().iter().map(|statement| letter(&statement.soundness)).collect()
}

fn ask(rules: &str, question: &str) -> Result<String, String> {
    let mut session = Session::new();
    session.load_draft(&draft(rules)).unwrap();
    let answers = session.run(question).map_err(|error| error.message().to_string())?;
    Ok(answers[0].to_string())
}

/// A game with the name of a built-in one. Its heap of 7 has the value 1, and the built-in's has 0.
const OWN_BEADS: &str = "game Beads(n) {\n  move if n > 0 -> Beads(n - 1)\n}\n";

#[test]
fn a_mistake_elsewhere_leaves_a_game_as_it_was_written() {
    assert_eq!(ask("", "grundy(Beads(7))").unwrap(), "0");
    for typo in [
        "outcome(Nim(3)",
        "outcome(Nim(3)))",
        "1 +* 2",
        "def f(n) = m",
        "len(\"ab)",
        "{0 | 1",
        "let = 3",
        "tabel 1 for n in 1..2",
    ] {
        for (rules, expected) in [
            (format!("{OWN_BEADS}{typo}\nlen(\"a\")"), "sms"),
            (format!("{typo}\n{OWN_BEADS}len(\"a\")"), "mss"),
        ] {
            assert_eq!(letters(&rules), expected, "{rules}");
            assert_eq!(ask(&rules, "grundy(Beads(7))").unwrap(), "1", "{rules}");
        }
    }
}

#[test]
fn a_game_with_a_mistake_never_falls_back_to_the_built_in_one() {
    for (right, wrong) in [
        ("move", "mvoe"),
        ("game", "gmae"),
        ("game ", ""),
        ("}", ""),
        ("{", ""),
        ("n > 0", "m > 0"),
        ("n > 0", "n"),
        ("(n - 1)", "(n - 1"),
        ("  move if n > 0", "move if n > 1 -> 0\nmove if n >* "),
        ("  move if n > 0", "  move if n > 1 -> 0\nshow (]\n  move if n > 0"),
    ] {
        let game = OWN_BEADS.replace(right, wrong);
        let rules = format!("{game}\ndef size(n) = grundy(Beads(n))\nsize(7)\n2 + 2\n");
        let found = letters(&rules);
        assert!(found.starts_with('m') && found.ends_with("wws"), "{found}: {rules}");
        for question in ["grundy(Beads(7))", "size(7)", "7.Beads"] {
            let refusal = ask(&rules, question).unwrap_err();
            assert!(refusal.contains("a mistake keeps"), "{refusal}: {rules}");
        }
        assert_eq!(ask(&rules, "grundy(Nim(7))").unwrap(), "7");
    }
}

#[test]
fn a_constant_with_a_mistake_holds_up_its_readers_and_not_locals_of_its_name() {
    let rules = "let n = oops\ndef twice(n) = 2 * n\nlet m = n + 1\nm\ntwice(2)";
    assert_eq!(letters(rules), "mswws");
    assert!(ask(rules, "n").unwrap_err().contains("a mistake keeps"));
    assert_eq!(letters("let king = oops\nlen(king)"), "mw");
}

#[test]
fn everything_waits_for_a_file_that_cannot_be_used() {
    assert_eq!(letters("use \"no such file.cgt\"\ngrundy(Beads(7))"), "mw");
}

#[test]
fn every_prefix_of_a_program_is_sorted_out_and_loads() {
    let text = format!("{OWN_BEADS}let x = \"a\nb\"\ntable Beads(n), x\nfor n in [1,\n2]; 3 # é");
    for (end, _) in text.char_indices() {
        assert_eq!(ask(&text[..end], "1 + 1").unwrap(), "2", "{}", &text[..end]);
    }
    assert_eq!(letters(&text), "ssss");
    assert_eq!(letters(&"1 +* 2\n".repeat(100)), "m".repeat(20));
}

#[test]
fn every_answer_that_reads_a_loaded_constant_says_what_it_assumes() {
    let rules = "game G(n) { move for k in 1..2 if k <= n -> G(n - k); assume split G(n) }\n\
        let inner = grundy(G(4))\nlet outer = inner + 1\nlet plain = 3";
    let mut session = Session::new();
    session.load_draft(&draft(rules)).unwrap();
    let answers = session.run("outer + plain; inner; outer; plain").unwrap();
    let assumes: Vec<_> = answers.iter().map(|each| each.to_string().contains("assumes")).collect();
    assert_eq!(assumes, [true, true, true, false]);
}
