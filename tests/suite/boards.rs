//! What the picture of a match shows.

use crate::support::{answers, answers_with, assert_mentions, refusal};
use crate::tabletop::{Offer, attributes, click, name_of, places, session, start};
use std::collections::BTreeSet;
use upstar::help::built_in_games;
use upstar::{Match, Session};

/// The shapes of a picture that are painted in a colour of the palette.
fn painted(game: &Match<'_>, colour: &str) -> usize {
    game.picture().matches(&format!("var(--board-{colour},")).count()
}

#[test]
fn a_board_has_only_the_pages_colours_and_described_targets() {
    let mut session = Session::new();
    for built_in in built_in_games() {
        let picture = start(&mut session, built_in.start).picture();
        assert_eq!(picture.matches('#').count(), picture.matches("var(--board-").count());
        assert!(!picture.contains("transform") && !picture.contains("backdrop"));
        let count = attributes(&picture, "data-place").len();
        assert!(count > 0, "{}", built_in.title);
        for attribute in ["data-name", "data-x", "data-y", "data-r"] {
            assert_eq!(attributes(&picture, attribute).len(), count);
        }
    }
}

#[test]
fn a_file_has_plain_colours_and_an_answer_has_the_pages() {
    assert!(!answers_with(&["--format", "svg"], "Hex(\"x.|.o\")").contains("var("));
    let html = answers_with(&["--format", "html"], "tree(Hex(\"x.|..\"), Left)");
    assert_mentions(&html, &["var(--board-left, #1f5fbf)"]);
    assert!(!html.contains("data-place") && !html.contains("fill=\"#"));
}

#[test]
fn the_rules_say_whose_each_symbol_is() {
    let rules = "
        game Eat(b: grid) {
          move for prey in b.find(me.pick('B', 'W')) for c in b.around(prey, king)
               if b[c] == me.pick('W', 'B') -> Eat(b.put(c, '.').put(prey, me.pick('W', 'B')))
        }
        game Grow(b: grid) {
          left  for c in b.find('.') -> Grow(b.put(c, 'p'))
          right for c in b.find('.') -> Grow(b.put(c, 'q'))
        }";
    let mut session = session(rules);
    for (position, first, second) in [
        (r#"Eat("WB")"#, "blue 'W'", "red 'B'"),
        (r#"Grow("pq")"#, "blue 'p'", "red 'q'"),
        (r#"Tic("ox.")"#, "blue ring", "red cross"),
        (r#"Konane("xo")"#, "blue stone", "red stone"),
        (r#"-Konane("xo")"#, "red stone", "blue stone"),
        (r#"Checkers("XO")"#, "blue crowned stone", "red crowned stone"),
        (r#"SkiJumps("lr")"#, "blue 'l'", "red 'r'"),
        (r#"TopplingDominoes("oe")"#, "red domino", "green domino"),
        (r#"Fission("x#")"#, "stone", "blocked"),
    ] {
        let game = start(&mut session, position);
        assert_eq!(name_of(&game, "c0,0"), format!("row 0, column 0: {first}"), "{position}");
        assert_eq!(name_of(&game, "c0,1"), format!("row 0, column 1: {second}"), "{position}");
    }
    for position in ["Col(path(2).put(0, 'L'))", "Snort(path(2).put(0, 'L'))"] {
        assert_eq!(name_of(&start(&mut session, position), "v0"), "vertex 0: blue dot");
    }
}

#[test]
fn what_one_move_places_is_one_piece_in_the_movers_colour() {
    let mut session = Session::new();
    let mut game = start(&mut session, "Cram(grid(2, 3))");
    click(&mut game, "c0,0 c1,0");
    click(&mut game, "c0,1 c0,2");
    assert_eq!(attributes(&game.picture(), "data-piece").len(), 2);
    assert_eq!(name_of(&game, "c1,0"), "row 1, column 0: blue tile");
    assert_eq!(name_of(&game, "c0,2"), "row 0, column 2: red tile");
    assert_eq!(painted(&game, "last-move"), 2);

    let mut game = start(&mut session, "Queens(grid(4, 4))");
    click(&mut game, "c1,1");
    assert_eq!(name_of(&game, "c1,1"), "row 1, column 1: blue queen");
    assert_eq!(name_of(&game, "c1,2"), "row 1, column 2: blocked");

    let mut game = start(&mut session, "Col(path(4))");
    click(&mut game, "v0");
    assert_eq!(painted(&game, "left"), 1);

    let mut game = start(&mut session, "DotsAndBoxes(1, 1)");
    ["c0,1", "c1,0", "c1,2", "c2,1"].iter().for_each(|line| drop(click(&mut game, line)));
    assert_eq!((painted(&game, "left-tint"), painted(&game, "right-tint")), (0, 1));
}

#[test]
fn a_line_of_play_has_its_dominoes_too() {
    let line = answers_with(&["--format", "svg"], "best_line(Cram(grid(2, 2)), Left)");
    let tiles = |colour: &str| line.matches(&format!("rx=\"2.9\" fill=\"{colour}\"")).count();
    // Left's domino is in two of the positions, and Right's in one.
    assert_eq!(tiles("#1f5fbf"), 2 * tiles("#c2362b"));
    assert!(tiles("#c2362b") > 0);
}

#[test]
fn a_piece_keeps_its_name_when_it_moves() {
    // Each piece's name, with the x of its first shape.
    let pieces = |game: &Match<'_>| {
        let picture = game.picture();
        let document = roxmltree::Document::parse(&picture).unwrap();
        let piece = |node: roxmltree::Node<'_, '_>| {
            let x: f64 = node.first_element_child()?.attribute("cx")?.parse().ok()?;
            Some((node.attribute("data-piece")?.to_owned(), x))
        };
        document.descendants().filter_map(piece).collect::<Vec<_>>()
    };
    let mut session = Session::new();
    let mut game = start(&mut session, r#"Konane("xo..x")"#);
    let before = pieces(&game);
    click(&mut game, "c0,0 c0,2");
    let after = pieces(&game);
    assert_eq!(after.len(), 2);
    assert_eq!(after[0].0, before[0].0);
    assert!(after[0].1 > before[1].1);
    assert_eq!(after[1], before[2]);
}

#[test]
fn what_is_left_keeps_its_place() {
    let rules = "game Split(b: grid) {
          move for c in b.find('.')
               -> sum(Split(part) for part in b.put(c, '#').regions(orthogonal, '#'))
        }";
    let mut session = session(rules);
    for (position, clicks, left) in [
        ("Kayles(6)", &["c0,1", "c0,3 c0,4"][..], "c0,0 c0,2 c0,5"),
        ("Coins([1, 2, 3])", &["c0,0"], "c0,1 c0,2"),
        (r#"TopplingDominoes("xxx")"#, &["c0,0"], "c0,1 c0,2"),
        ("DawsonsChess(4)", &["c2,1"], "c0,3 c1,3 c2,3"),
        ("CutCake(2, 2)", &["x0,1", "y1,1"], "c0,0 c0,1 c1,0 c1,1 y1,0"),
        (r#"Split("..#|#..")"#, &["c1,1"], "c0,0 c0,1 c1,2"),
    ] {
        let mut game = start(&mut session, position);
        clicks.iter().for_each(|route| drop(click(&mut game, route)));
        assert_eq!(attributes(&game.picture(), "data-place"), places(left), "{position}");
    }
}

#[test]
fn the_regions_of_a_board_stay_where_they_were() {
    let rules = "game Split(b: grid) {
          move for c in b.find('.') for d in [south, east] if b[c + d] == '.'
               -> sum(Split(part) for part in b.put([c, c + d], '#').regions(orthogonal, '#'))
        }";
    let mut session = session(rules);
    for seed in 0..12 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut game = start(&mut session, "Split(grid(4, 5))");
        let mut free: BTreeSet<String> =
            attributes(&game.picture(), "data-place").into_iter().collect();
        loop {
            let offer = Offer::of(&mut game);
            let Some(index) = rng.choice(0..offer.moves.len()) else { break };
            let [first, second] = &offer.routes[index][0][..] else { panic!("not a domino") };
            assert!(free.remove(first) && free.remove(second), "seed {seed}");
            game.make(&offer.moves[index]).unwrap();
            let picture = game.picture();
            let named = attributes(&picture, "data-place")
                .into_iter()
                .zip(attributes(&picture, "data-name"));
            let empty = named.filter(|own| own.1.ends_with("empty")).map(|own| own.0);
            assert_eq!(empty.collect::<BTreeSet<_>>(), free, "seed {seed}");
        }
    }
}

#[test]
fn the_winning_pieces_are_ringed_until_the_move_is_undone() {
    let mut session = Session::new();
    let mut game = start(&mut session, r#"TicTacToe("xx.|oox|.o.")"#);
    click(&mut game, "c0,2");
    // Three rings, and a line through them.
    assert_eq!(painted(&game, "winning"), 4);
    game.undo(None);
    assert_eq!((painted(&game, "winning"), painted(&game, "last-move")), (0, 0));
    assert_eq!(painted(&start(&mut session, r#"Hex("x.x|x..|xx.")"#), "winning"), 4);
    let triangle = "Sim(graph([(0, 1, 'o'), (1, 2, 'o'), (0, 2, 'o'), (2, 3, 'o')]))";
    assert_eq!(painted(&start(&mut session, triangle), "winning"), 3);
}

#[test]
fn numbers_and_text_are_written_whole() {
    let mut session = session(r#"game G(n) { move if n > 0 -> G(n - 1); show "<b>13&" }"#);
    for (position, text) in [
        ("Kalah([13], [1])", ">13<"),
        ("Coins([13, 4])", ">13<"),
        ("Nim(1000)", ">a heap of 1000<"),
        ("G(2)", ">&lt;b&gt;13&amp;<"),
    ] {
        assert_mentions(&start(&mut session, position).picture(), &[text]);
    }
    assert_mentions(&answers("best_line(Kalah([13], [1]), Left)"), &["( 1)", "(13)"]);
}

#[test]
fn a_wrong_drawing_is_refused_in_words() {
    for (drawing, words) in [
        (r#"glyph("x.", 'x', "quen")"#, "did you mean `queen`?"),
        (r#"goal("..", (3, 3))"#, "off the board"),
        ("sides(counters([1]), Left)", "only the drawing of a grid"),
        (r#"sides("..", Draw)"#, "not to Draw"),
        ("pits([1], [1, 2])", "equally many pits"),
        ("pits([1], [-1])", "cannot be negative"),
    ] {
        assert_mentions(&refusal(2, drawing), &[words]);
    }
}

#[test]
fn a_program_may_define_the_name_of_a_drawing() {
    let program = "def points(n) = n + 1\nlet goal = 5\n\
                   game dots(coins, sides) { move if coins > 0 -> dots(coins - 1, sides) }\n\
                   def holes(b: grid) = 0\npoints(goal)\ngrundy(dots(3, 0))";
    assert_eq!(answers(program), "6\n1");
    assert_eq!(painted(&start(&mut session(program), "ConnectFour(grid(2, 2))"), "stand"), 1);
}
