//! Setting up a position by clicks, and changing its size.

use crate::tabletop::{attributes, places, start};
use upstar::help::built_in_games;
use upstar::{Edit, Session};

#[track_caller]
fn assert_offers(edits: &[Edit], words: &str, position: &str) {
    let edit = edits.iter().find(|edit| edit.words == words);
    assert_eq!(edit.map(|edit| edit.position.as_str()), Some(position), "{words} in {edits:#?}");
}

#[test]
fn a_click_edits_what_is_drawn_there() {
    let mut session = Session::new();
    for (position, place, words, edited) in [
        (r#"Clobber("x.")"#, "c0,1", "Put a red stone", r#"Clobber("xo")"#),
        (r#"Shove("x.")"#, "c0,0", "Make this empty", r#"Shove("..")"#),
        (r#"stalk("lrl")"#, "e1", "Cut this edge", "Hackenbush(graph([(0, 1, 'l')]))"),
        (r#"stalk("l")"#, "e0", "Make this edge red", "Hackenbush(graph([(0, 1, 'r')]))"),
        ("Traveling(1, 1)", "c0,1", "Move the token here", r#"Travel(".#|..", (0, 1))"#),
        ("Geography(path(2), 0)", "v1", "Move the token here", "Geography(graph([(0, 1)]), 1)"),
        ("Chomp(3, 3)", "c1,1", "Make this empty", "ChompBar([3, 1, 1])"),
        ("ChompBar([3, 1])", "c0,1", "Put a square of chocolate", "ChompBar([3, 2])"),
        ("CutCake(4, 7)", "c1,2", "Make this the bottom right corner", "CutCake(2, 3)"),
        ("Kalah([2, 2], [2, 2])", "c0,0", "Add a seed", "Kalah([2, 2], [2, 3])"),
        ("Coins([8, 15])", "c0,0", "Remove this coin", "Coins([15])"),
        ("Wythoff(3, 3)", "1.c0,1", "Take these 2 counters away", "Wythoff(3, 1)"),
        ("Nim(2) + Nim(0)", "1.c0,0", "Add a counter", "Nim(2) + Nim(1)"),
        ("Welter({3})", "c0,1", "Put a coin", "Welter({1, 3})"),
        ("misere_play(Nim(2))", "c0,0", "Add a counter", "misere_play(Nim(3))"),
        ("DotsAndBoxes(1, 1)", "c0,1", "Draw this line", r#"Dots("+#+|._.|+.+")"#),
    ] {
        assert_offers(&start(&mut session, position).edits(&places(place)[0]), words, edited);
    }
}

#[test]
fn an_edit_that_breaks_a_requirement_is_not_offered() {
    let mut session = Session::new();
    let mut game = start(&mut session, "ConnectFour(grid(2, 2))");
    assert_eq!(game.edits("0.c0,0"), []);
    assert_eq!(game.edits("0.c1,0").len(), 2);
    assert_eq!(game.edits("no such place"), []);
}

#[test]
fn a_position_can_be_resized() {
    let mut session = Session::new();
    for (position, words, resized) in [
        (r#"Hex("x.")"#, "Add a row", r#"Hex("x.|..")"#),
        (r#"ConnectFour("x.")"#, "Add a row", r#"ConnectFour("..|x.", 4)"#),
        ("DotsAndBoxes(1, 1)", "Add a column", r#"Dots("+.+.+|._._.|+.+.+")"#),
        ("Chomp(2, 3)", "Add a row", "ChompBar([3, 3, 3])"),
        ("Chomp(2, 3)", "Remove a column", "ChompBar([2, 2])"),
        ("CutCake(2, 3)", "Add a column", "CutCake(2, 4)"),
        ("Kalah([2], [3])", "Add a pit", "Kalah([2, 2], [3, 3])"),
        ("Nim(3)", "Make n larger", "Nim(4)"),
        ("Nim(3)", "Add a heap", "Nim(3) + Nim(3)"),
        ("Nim(3) + Nim(4)", "Remove a heap", "Nim(3)"),
        ("MooresNim(2, [3, 5])", "Remove a heap", "MooresNim(2, [3])"),
    ] {
        assert_offers(&start(&mut session, position).resizings(), words, resized);
    }
}

#[test]
fn every_built_in_game_can_be_edited_into_positions_that_start() {
    let mut session = Session::new();
    for built_in in built_in_games() {
        let mut game = start(&mut session, built_in.start);
        let places = attributes(&game.picture(), "data-place");
        let mut edits = game.resizings();
        for place in places.iter().step_by(places.len().div_ceil(3)) {
            edits.extend(game.edits(place));
        }
        assert!(!edits.is_empty(), "{}", built_in.title);
        for edit in edits {
            start(&mut session, &edit.position);
        }
    }
}
