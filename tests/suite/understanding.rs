//! `why`, `tree`, `strategy` and `best_line`.

use crate::support::{output, upstar};
use serde_json::Value as Json;

/// An impartial game with cycles. 0 and 1 are drawn; from 4, only the move to 3 makes progress.
const LOOPY: &str = "game Walk(at) {
  move go for (from, to) in [(0, 1), (1, 0), (1, 2), (2, 3), (4, 5), (4, 3), (5, 4)] if from == at -> Walk(to)
}";

fn text(question: &str) -> String {
    output(&["-e", LOOPY, "-e", question])
}

fn data(question: &str) -> Json {
    let line = output(&["--format", "json", "-e", LOOPY, "-e", question]);
    serde_json::from_str::<Json>(&line).unwrap()["value"].take()
}

#[test]
fn each_kind_of_game_gets_its_own_argument() {
    for (game, said) in [
        // The paper's unbalanced game: nine stones come off the heap of twelve.
        ("Nim(6) + Nim(5) + Nim(12)", &["1 1 1 1", "nim-sum is 15", "Nim(12) by take 9"][..]),
        ("Nim(1) + Nim(2) + Nim(3)", &["is P", "balanced"]),
        ("Beads(4)", &["mex({0, 2}) = 1", "take 1 wins"]),
        ("Nim(100)", &["mex({0, ..., 99}) = 100", "12 of 100 moves"]),
        ("Kayles(pow(10, 15))", &["is N", "more options than can be listed"]),
        ("*1000000 + *5", &["an option worth *5"]),
        ("Nim(0)", &["no options"]),
        ("Kayles(9) + Kayles(9)", &["is P", "mirrors"]),
        ("Clobber(\"xoxox\") + 1 - Clobber(\"xoxox\") - 1", &["is P", "its negative"]),
        ("Domineering(grid(1, 4))", &["is R", "Left cannot move", "Right wins by"]),
        ("CutCake(2, 2)", &["is P", "Left loses", "Right loses", "answer"]),
        ("Tic(\"o..\")", &["is L/D", "Left wins by", "Right cannot force a win, but draws"]),
        ("Walk(0)", &["is D", "draws by"]),
        ("Walk(0) + Walk(0)", &["is D"]),
        ("Walk(4)", &["is N", "wins by go from 4 to 3"]),
        ("Nim(1), Nim(2)", &["confused with", "tells them apart"]),
        ("CutCake(1, 4), 3", &["equivalent to", "is P"]),
        ("^, 0", &["greater than"]),
    ] {
        let argument = text(&format!("why({game})"));
        assert!(said.iter().all(|words| argument.contains(words)), "{argument}");
    }
}

#[test]
fn the_papers_tree_of_three_bricks() {
    let expected = "\
[-+] PickUpBricks(3)  ●●●, Left to move
├─ Left take 1 -> [-+] PickUpBricks(2)  ●●
│  ├─ Right take 1 -> [+-] PickUpBricks(1)  ●
│  │  └─ Left take 1 ! -> [+-] PickUpBricks(0)  ·
│  └─ Right take 2 ! -> [-+] PickUpBricks(0)  ·
└─ Left take 2 -> [-+] PickUpBricks(1)  ●
   └─ Right take 1 ! -> [-+] PickUpBricks(0)  ·
";
    assert_eq!(text("tree(PickUpBricks(3), Left)"), expected);
}

/// Each label must follow from those below it, by Zermelo's rule.
#[test]
fn labels_and_best_moves_follow_from_the_moves() {
    for game in
        ["Tic()", "TicTacToe(\"xo.|.x.|...\")", "Beads(6)", "Clobber(\"xo|ox\") + 1", "Walk(1)"]
    {
        let tree = data(&format!("tree({game}, Right)"));
        let nodes = tree["nodes"].as_array().unwrap();
        for node in nodes {
            let worth = |own: &Json| (own["winner"] == node["mover"], own["winner"] == "Draw");
            let after = |step: &Json| worth(&nodes[step["to"].as_u64().unwrap() as usize]);
            let moves = node["moves"].as_array().unwrap();
            assert!(moves.iter().map(after).max().is_none_or(|best| best == worth(node)), "{node}");
            for step in moves {
                let keeps = after(step) == worth(node) && worth(node) != (false, false);
                assert_eq!(step["best"], keeps, "{node}");
            }
        }
    }
}

#[test]
fn positions_are_shared_and_depth_is_limited() {
    let size = |question: &str| data(question)["nodes"].as_array().unwrap().len();
    assert_eq!(size("tree(Nim(9))"), 10);
    assert_eq!(
        [0, 1, 2].map(|depth| size(&format!("tree(TicTacToe(), Left, {depth})"))),
        [1, 10, 82]
    );
    assert!(text("tree(Nim(3))").contains("(see #1)"));
    assert!(text("tree(TicTacToe(), Left)").contains("Cut at depth 3"));
    assert!(!text("tree(Nim(1), 1)").contains("Cut"));
    assert!(text("tree(over)").starts_with("[L, over] over  #1"));
    for refused in ["tree(Tic())", "tree(Nim(1), -1)", "why(Tic(), 0)", "tree(*, Draw)"] {
        assert_eq!(upstar(&["-e", LOOPY, "-e", refused]).status, 2, "{refused}");
    }
}

#[test]
fn a_strategy_answers_every_try_and_always_wins() {
    let tree = data("strategy(Nim(3) + Nim(3), Left)");
    for node in tree["nodes"].as_array().unwrap() {
        assert_eq!(node["winner"], "Right");
        let position = node["position"].as_str().unwrap();
        let options = text(&format!("len(options({position}))")).trim().parse().unwrap();
        let wanted = if node["mover"] == "Right" { 1 } else { options };
        assert_eq!(node["moves"].as_array().unwrap().len(), wanted, "{node}");
    }
}

#[test]
fn a_best_line_ends_as_the_outcome_says() {
    for (game, end) in [
        ("TicTacToe()", "The game is drawn.\n"),
        ("Domineering(grid(4, 4))", "Right cannot move, so Left wins.\n"),
        ("Traveling(3, 2)", "Right wins.\n"),
        ("Walk(0)", "The position repeats, so the game is drawn.\n"),
        ("Walk(5)", "Left cannot move, so Right wins.\n"),
    ] {
        let line = text(&format!("best_line({game}, Left)"));
        assert!(line.ends_with(end), "{line}");
    }
}
