//! Answers that lie a few moves away in a game that is too large to solve, or whose play has no
//! bound.

use crate::support::{answers, answers_with, assert_mentions, objects, script_with};

const HALF: &str = "game Half(n) {
    move up    if n > 0                -> Half(n + 1)
    move halve if n > 0 and n % 2 == 0 -> Half(n // 2)
    move stop  if n > 0 and n % 5 == 0 -> Half(0)
  }";

/// From 5, the way down wins in three moves, and nothing can be learnt of the way up.
const FORK: &str = "game Fork(n) {
    move up   if n >= 5     -> Fork(n + 1)
    move down if n == 5     -> Fork(2)
    move on   if 0 < n <= 2 -> Fork(n - 1)
  }";

/// In the memory that this leaves, a search that starts with the wrong move cannot finish.
fn soon(script: &str) -> String {
    answers_with(&["--max-memory", "200M", "--timeout", "120"], script)
}

#[test]
fn a_win_or_a_loss_in_a_few_moves_is_found_on_a_large_board() {
    // Left makes an open three on the bottom row, and Right can block only one end.
    let two = r#"ConnectFour(".......|.......|.......|.......|..oo...|..xx...")"#;
    let three = r#"ConnectFour(".......|.......|.......|.......|..oo...|..xxx..")"#;
    assert_eq!(soon(&format!("winner({two}, Left); winner({three}, Right)")), "Left\nLeft");
    let open_two = "TicTacToe(grid(9, 9).put([(4, 4), (4, 5)], 'x').put([(0, 0), (8, 3)], 'o'), 4)";
    assert_eq!(soon(&format!("winner({open_two}, Left)")), "Left");
    let line = soon(&format!("best_line({two}, Left)"));
    assert!(
        line.contains("3. Left") && !line.contains("4. Right") && line.ends_with("Left wins."),
        "{line}"
    );
}

#[test]
fn an_impartial_game_without_a_value_is_explained_by_its_moves() {
    let said = answers(&format!("{HALF}\nwhy(Half(5)); why(Half(9)); why(Half(1))"));
    assert_mentions(
        &said,
        &[
            "Half(5) is N",
            "wins by stop, moving to Half(0)",
            "Half(9) is P",
            "up stop Half(0)",
            "Half(1) is D",
        ],
    );
}

#[test]
fn trees_of_unbounded_play_have_outcomes() {
    let turns = answers(&format!("{HALF}\ntree(Half(5), Left, 2)"));
    assert_mentions(&turns, &["Left stop ! -> [+-] Half(0)", "Right halve -> [00] Half(3)"]);
    let positions = answers(&format!("{HALF}\ntree(Half(5), 2)"));
    assert_mentions(&positions, &["[N] Half(5)", "up ! -> [P] Half(7)", "no values were found"]);
}

#[test]
fn a_move_that_cannot_be_solved_does_not_hold_up_the_explanation() {
    assert_mentions(&soon(&format!("{FORK}\nwhy(Fork(5))")), &["wins by down, moving to Fork(2)"]);
    assert_mentions(
        &soon(&format!("{FORK}\nstrategy(Fork(5), Left)")),
        &["Left down ! -> [+-] Fork(2)"],
    );
    let tree = format!("{FORK}\ntree(Fork(5), Left)");
    assert_mentions(&soon(&tree), &["Left up -> [?] Fork(6)", "Left down ! ->", "was not found"]);
    let nodes = &objects(&answers_with(&["--format", "json"], &tree))[0]["value"]["nodes"];
    assert_eq!((&nodes[1]["unknown"], &nodes[2]["winner"]), (&true.into(), &"Left".into()));
}

#[test]
fn a_word_that_grows_has_a_tree_and_a_long_finite_game_keeps_its_values() {
    let growing = r#"game Grow(w: text) {
        move "ab" -> "bba"; move "bbb" -> ""; move "a" -> "aa"
        previous wins if len(w) <= 1
      }
      tree(Grow("bbba"), Left, 1)"#;
    assert_mentions(&soon(growing), &["! -> [+-] Grow(\"a\")", "[?] Grow(\"bbbaa\")"]);
    let long = "game Long(n, m) { move for k in 1..min(n, 3) -> Long(n - k, 1 - m) }\ntree(Long(1500003, 0), 1)";
    assert_mentions(&answers_with(&["--plain"], long), &["[N, *3] Long(1500003, 0)"]);
}

/// Each of these leaves out a guard such as `if k <= n`.
const UNGUARDED: [(&str, &str); 6] = [
    ("(n) { move for k in 1..3 -> T(n - k) }", "T(10)"),
    ("(n) { move for k in 1..3 let rest = n - k -> T(rest) }", "T(10) + Nim(4)"),
    ("(n) { left for k in 1..2 -> T(n - k); right for k in 2..3 -> T(n - k) }", "T(10)"),
    ("(a, b) { move for k in 1..3 -> T(a - k, b); move for k in 1..3 -> T(a, b - k) }", "T(5, 7)"),
    ("(a, b) { move for k in 1..a -> T(a - k, b); move for k in 1..3 -> T(a, b - k) }", "T(5, 7)"),
    (
        "(h: list<int>) { move for i in indices(h) for k in 1..3 -> T(h.put(i, h[i] - k)) }",
        "T([3, 4, 5])",
    ),
];

#[test]
fn a_forgotten_guard_is_pointed_out_long_before_any_limit() {
    let flags = ["--max-memory", "512M", "--without", "native"];
    for (number, (rules, game)) in UNGUARDED.into_iter().enumerate() {
        let question = ["outcome", "value"][usize::from(number % 3 == 1)];
        let run = script_with(&flags, &format!("game T{rules}\n{question}({game})"));
        assert_eq!((run.status, run.stdout.as_str()), (3, ""), "{rules}");
        let words = ["nothing stops this move", "stdin:1:", "kept growing", "needs an `if`"];
        assert_mentions(&run.stderr, &words);
    }
}

#[test]
fn a_game_that_only_looks_unguarded_is_solved() {
    let cases = [
        // The counter falls by exactly 400,001, so the first player makes the last move.
        ("(n) { move if n != -400001 -> T(n - 1) }", "N"),
        // Play goes round, and nobody is ever stuck.
        ("(n) { move -> T((n + 1) % 100000) }", "D"),
        ("(n) { move -> T(n + 1); move -> T(n - 1) }", "D"),
        // Only Right can be stuck.
        ("(n) { left -> T(n - 1); right if n > -400000 -> T(n - 1) }", "L"),
    ];
    for (rules, answer) in cases {
        let flags = ["--without", "packing,dense-table"];
        assert_eq!(
            answers_with(&flags, &format!("game T{rules}\noutcome(T(0))")),
            answer,
            "{rules}"
        );
    }
}
