//! `playtest`, in which the engine plays itself.

use crate::support::{answers, answers_with, assert_mentions, objects, refusal};
use serde_json::{Value as Json, json};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;
use upstar::{ErrorKind, Host, Session, Settings};

fn report(script: &str) -> Json {
    objects(&answers_with(&["--format", "json"], script)).pop().unwrap()["value"].take()
}

#[test]
fn a_small_game_is_played_as_theory_says() {
    // The first player wins unequal heaps of Nim and loses equal ones, and tic-tac-toe is a draw.
    let first = report("playtest(Nim(2) + Nim(3), 20)");
    // Wilson's interval for 20 successes in 20 trials starts at 20 / (20 + 1.96^2).
    assert_eq!(first["first_player"], json!({"share": 1.0, "interval": [0.839, 1.0], "games": 20}));
    assert_eq!((&first["left"]["share"], &first["estimate"]), (&json!(0.5), &json!(true)));
    assert_eq!(report("playtest(Nim(3) + Nim(3), 20)")["first_player"]["share"], 0.0);
    assert_eq!(report("playtest(misere_play(Nim(1) + Nim(1)), 4)")["first_player"]["share"], 1.0);

    let drawn = answers("playtest(TicTacToe(grid(3, 3)), 10)");
    assert_mentions(&drawn, &["An estimate from 10 games", "Nobody won", "short", "drawish"]);
    assert_mentions(&drawn, &["moves in a game 9.0 9 to 9", "moves on offer 5.0 1 to 9"]);
    assert_mentions(&answers("playtest(Domineering(grid(2, 1)), 20)"), &["seems to favour Left."]);
}

#[test]
fn scores_and_endless_play_are_reported() {
    let rules = "game Gift(n) { move if n > 0 -> Gift(n - 1) gain n }";
    // The first player takes 3 and 1 against 2, which wins unless the points are costs.
    assert_eq!(report(&format!("{rules}\nplaytest(Gift(3), 4)"))["first_player"]["share"], 1.0);
    let costs = rules.replace("gain n", "gain -n");
    assert_eq!(report(&format!("{costs}\nplaytest(Gift(3), 4)"))["first_player"]["share"], 0.0);
    let endless = answers("game Spin(n) { move -> Spin((n + 1) % 3) }\nplaytest(Spin(0), 4)");
    assert_mentions(&endless, &["goes on and on", "games cut off 100%"]);
}

#[test]
fn thinking_pays_in_a_game_too_large_to_solve() {
    let hex = report("playtest(Hex(grid(6, 6)), 24)");
    assert!(hex["against_random"]["interval"][0].as_f64().unwrap() > 0.5, "{hex}");
    // Hex has no draws, and a winner needs a stone in each of the six rows.
    assert_eq!((&hex["draws"]["share"], &hex["moves_on_offer"]["most"]), (&json!(0.0), &json!(36)));
    assert!(hex["length"]["least"].as_u64().unwrap() >= 11);
}

#[test]
fn a_playtest_repeats_exactly() {
    let rules = "def most(n) = if n > 20 then 4 else 3 + len([k for k in 1..n if k * k == n])
        game Split(n) { move for k in 1..most(n) if k <= n for a in 0..n - k -> Split(a) + Split(n - k - a) }";
    for game in ["ConnectFour(grid(5, 5))", "Split(24) + Domineering(grid(3, 3))"] {
        let question = format!("playtest({game}, 2)");
        let usual = answers_with(&["--format", "json"], &format!("{rules}\n{question}"));
        let otherwise = ["--format", "json", "--without", "native", "--threads", "3"];
        let after_others = format!("{rules}\nplaytest({game}, 1); outcome(Split(9))\n{question}");
        let again = objects(&answers_with(&otherwise, &after_others)).pop().unwrap();
        assert_eq!(objects(&usual)[0]["value"], again["value"], "{game}");
    }
}

#[test]
fn a_playtest_is_written_in_each_format_and_in_a_table() {
    let written = |format| answers_with(&["--format", format], "playtest(Nim(2), 4)");
    assert_mentions(&written("csv"), &["measure,estimate,range", "draws,0%,0% to 49%"]);
    assert_mentions(&written("latex"), &["An estimate", "100\\%"]);
    assert_mentions(&written("markdown"), &["An estimate", "| draws |"]);
    assert_mentions(&written("html"), &["An estimate", "<table"]);
    let table = answers("table playtest(Nim(n) + Nim(2), 4) for n in 1..2");
    assert_mentions(&table, &["estimate: first player 100%", "estimate: first player 0%"]);
}

#[test]
fn mistakes_are_refused_and_the_name_is_still_free() {
    for games in ["0", "-3", "100001"] {
        assert_mentions(&refusal(2, &format!("playtest(Nim(2), {games})")), &["from 1 to 100,000"]);
    }
    let faulty =
        "game G(n) { move for k in 1..2 if 6 // (n - 3) != 9 -> G(n - k) }\nplaytest(G(9))";
    assert_mentions(&refusal(2, faulty), &["stdin:1:", "zero"]);
    assert_mentions(&refusal(2, "playtest(sided(1, 0))"), &["no moves to list"]);
    assert_eq!(answers("def playtest(n) = n + 1\nplaytest(2)"), "3");
}

#[test]
fn a_playtest_counts_its_progress_and_can_be_stopped() {
    /// It interrupts the work once that has reported some thousands of positions.
    struct Impatient(AtomicU64);

    impl Host for Impatient {
        fn now(&self) -> Duration {
            Duration::ZERO
        }

        fn count_positions(&self, more: u64) {
            self.0.fetch_add(more, Relaxed);
        }

        fn is_interrupted(&self) -> bool {
            self.0.load(Relaxed) > 5_000
        }
    }

    let mut session = Session::with_host(Arc::new(Impatient(0.into())), Settings::default());
    let error = session.run("playtest(Hex(grid(7, 7)))").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Interrupted);
}
