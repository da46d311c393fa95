//! Which clicks make which move.

use crate::tabletop::{Offer, Response, attributes, click, places, session, start};
use std::collections::BTreeSet;
use upstar::help::built_in_games;
use upstar::{Match, Session};

/// What a random game has shown.
#[derive(Default)]
struct Tally {
    /// The routes after which the page must ask whether the player has finished.
    unfinished: usize,
    /// The routes that moves with different results share.
    shared: usize,
    /// The words of the moves that have no route.
    unrouted: BTreeSet<String>,
    view_boxes: BTreeSet<String>,
}

/// Plays at random, and tries the routes of some moves of each turn by the page's rule.
fn play_at_random(game: &mut Match<'_>, turns: usize, title: &str) -> Tally {
    let mut rng = fastrand::Rng::with_seed(7);
    let mut tally = Tally::default();
    for _ in 0..turns {
        let picture = game.picture();
        tally.view_boxes.extend(attributes(&picture, "viewBox"));
        let listed = attributes(&picture, "data-place");
        let drawn: BTreeSet<&String> = listed.iter().collect();
        assert_eq!(drawn.len(), listed.len(), "{title} has a place twice");
        let offer = Offer::of(game);
        for (step, routes) in offer.moves.iter().zip(&offer.routes) {
            tally.unrouted.extend(routes.is_empty().then(|| step.words()));
            assert!(routes.iter().flatten().all(|place| drawn.contains(place)), "{title}");
        }
        let tried = rng.choose_multiple(0..offer.moves.len(), 12);
        for &meant in &tried {
            let is_meant = |&at: &usize| offer.moves[at].has_same_result(&offer.moves[meant]);
            for route in offer.routes[meant].iter().take(4) {
                match offer.respond(route) {
                    Response::Makes(made) => assert!(is_meant(&made), "{title}: {route:?}"),
                    Response::Asks(menu) if menu.iter().all(is_meant) => tally.unfinished += 1,
                    Response::Asks(_) => tally.shared += 1,
                }
                for length in 1..route.len() {
                    if let Response::Makes(made) = offer.respond(&route[..length]) {
                        assert!(is_meant(&made), "{title}: {route:?} is cut short");
                    }
                }
            }
        }
        let Some(chosen) = rng.choice(tried) else { break };
        game.make(&offer.moves[chosen]).unwrap();
    }
    tally
}

#[test]
fn every_built_in_game_can_be_played_by_clicks() {
    // In these games one move can be the start of another, as taking from one heap is of taking
    // from two. Only there may the page have to ask.
    let may_go_on = [
        "Kayles",
        "Mock Turtles",
        "Moore's Nim",
        "Octal games",
        "Ruler",
        "Shade",
        "Ski-Jumps",
        "Toppling Dominoes",
        "Turning Turtles",
        "Wythoff's game",
        "Fox and Geese",
    ];
    // A heap that is made by joining two may need more room.
    let may_grow = ["Fair Shares and Varied Pairs"];
    let mut session = Session::new();
    let mut faults = Vec::new();
    for built_in in built_in_games() {
        let title = built_in.title;
        let mut game = start(&mut session, built_in.start);
        let mut tally = play_at_random(&mut game, 8, title);
        tally.unrouted.remove("pass");
        let problems = [
            (tally.view_boxes.len() > 1 && !may_grow.contains(&title), "changes its size"),
            (tally.unfinished > 0 && !may_go_on.contains(&title), "asks whether a move is over"),
            (tally.shared > 0, "shares a route"),
            (!tally.unrouted.is_empty(), "has a move without a route"),
        ];
        faults.extend(problems.iter().filter(|own| own.0).map(|own| format!("{title} {}", own.1)));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn every_built_in_game_starts_with_moves_for_both_players() {
    let mut session = Session::new();
    for game in built_in_games() {
        let question = format!("all(len(moves({}, p)) > 0 for p in [Left, Right])", game.start);
        assert_eq!(session.run(&question).unwrap()[0].to_string(), "true", "{}", game.title);
    }
}

/// Asserts all the routes of the move that has a label. They are parted by `|`.
#[track_caller]
fn assert_routes(session: &mut Session, position: &str, label: &str, expected: &str) {
    let offer = Offer::of(&mut start(session, position));
    let labels: Vec<&str> = offer.moves.iter().map(upstar::Move::label).collect();
    let index = labels.iter().position(|own| *own == label).unwrap_or_else(|| panic!("{labels:?}"));
    let expected: Vec<_> = expected.split_terminator('|').map(places).collect();
    assert_eq!(offer.routes[index], expected, "{label} in {position}");
}

#[test]
fn the_routes_of_built_in_games_are_those_that_a_player_expects() {
    let mut session = Session::new();
    for (position, label, routes) in [
        (
            r#"Amazons("x..|..o")"#,
            "fly(from = (0, 0), to = (0, 2), arrow = (0, 0))",
            "c0,0 c0,2 c0,0",
        ),
        ("Domineering(grid(2, 2))", "left((0, 1), (1, 1))", "c0,1 c1,1 | c1,1 c0,1"),
        (r#"ConnectFour("..|..|x.")"#, "drop(c = (1, 0))", "c1,0 | c0,0 | c2,0"),
        ("Nim(3) + Nim(5)", "take(k = 4)", "1.c0,1"),
        ("Wythoff(3, 5)", "both(k = 2)", "c0,1 1.c0,3 | 1.c0,3 c0,1"),
        ("Kayles(6)", "bowl(down = 2, before = 3)", "c0,3 c0,4 | c0,4 c0,3"),
        ("GrundysGame(7)", "split(smaller = 3)", "x0,3"),
        ("CutCake(3, 4)", "cut(c = 1)", "x0,1"),
        ("Chop(3, 4)", "rows(k = 1)", "y2,0"),
        ("Chomp(3, 4)", "bite(row = 0, col = 2)", "c2,2"),
        ("DawsonsChess(5)", "advance(file = 2)", "c2,1 | c0,1"),
        ("Coins([8, 15, 8, 7])", "first", "c0,0"),
        ("Coins([8, 15, 8, 7])", "last", "c0,3"),
        (
            "MockTurtles({3, 5})",
            "turn(coin = 5, more = 2, others = {1, 3})",
            "c0,4 c0,0 c0,2 | c0,4 c0,2 c0,0",
        ),
        ("MockTurtles({3, 5})", "turn(coin = 3, more = 1, others = {2})", "c0,2 c0,1"),
        ("Ruler(5)", "turn(first = 2)", "c0,4 c0,1"),
        ("Welter({1, 4})", "slide(from = 4, to = 2)", "c0,4 c0,2"),
        ("SylverCoinage({4, 5})", "name(n = 6)", "c0,5"),
        (r#"SkiJumps("L..|R..|...")"#, "jump((0, 0), (1, 0), (2, 0))", "c0,0 c2,0"),
        (r#"SkiJumps("L..|R..|...")"#, "leave(from = (0, 0))", "c0,0"),
        (r#"Konane("xo.o.")"#, "jump(from = (0, 0), way = (0, 1), jumps = 2)", "c0,0 c0,4"),
        (r#"Checkers("....|x...|...o|....")"#, "step(from = (1, 0), way = (-1, 1))", "c1,0 c0,1"),
        (r#"Fission(".|x|.")"#, "left((0, 0), (1, 0), (2, 0))", "c1,0 c0,0 | c1,0 c2,0"),
        ("Kalah([2, 2, 2], [2, 2, 2])", "sow(i = 1)", "c1,1"),
        ("FairShares([1, 2, 4])", "share(i = 2, k = 2)", "2.x0,2"),
        (
            "FairShares([1, 2, 4])",
            "pair(j = 1, i = 0)",
            "c0,0 1.c0,0 | c0,0 1.c0,1 | 1.c0,0 c0,0 | 1.c0,1 c0,0",
        ),
        (r#"TopplingDominoes("oxoo")"#, "rightwards(i = 1)", "c0,1 c0,2 | c0,1 c0,3"),
        (r#"TopplingDominoes("oxoo")"#, "leftwards(i = 1)", "c0,1 c0,0"),
        ("Sim(complete(4))", "colour(u = 1, v = 3, old = '.')", "e4 | v1 v3 | v3 v1"),
        ("Col(path(3))", "colour(v = 1)", "v1"),
        ("DirectedGeography({(0, 1), (0, 2)}, 0)", "go(from = 0, to = 2)", "v2 | e1"),
        ("Traveling(2, 2)", "go(d = (1, 0), to = (2, 0))", "c2,0"),
        (r#"Reversi("ox.")"#, "pass", ""),
    ] {
        assert_routes(&mut session, position, label, routes);
    }
}

/// Games of many kinds, spelt in ways that no built-in game is.
const INVENTIONS: &str = r#"
game PairLoop(b: grid) {
  move for (r, c) in b.find('.') -> PairLoop(b.put(b.ray((r, c), east) + [(r, c)], 'x'))
}
game TwoLoops(b: grid) {
  move for r in 0..1 for c in 0..2 if b[(r, c)] == '.'
       -> TwoLoops(b.put(b.around((r, c), king), '#'))
}
game Drop(b: grid) {
  move for col in 1..b.cols let free = [c for c in b.find('.') if c[1] == col - 1]
       if len(free) > 0 -> Drop(b.put(max(free), 'x'))
}
game Tiles(b: grid) {
  move for c in b.find('.') for d in [south, east] if b[c + d] == '.'
       -> Tiles(b.put([c, c + d], '#'))
}
game Pegs(b: grid) { move "oo." -> "..o" turned }
game Lines(b: grid) {
  move row for r in 0..1 -> Lines(b.put([(r, 0), (r, 1)], 'x'))
  move col for c in 0..1 -> Lines(b.put([(0, c), (1, c)], 'x'))
}
game King(b: grid, at: cell) {
  move for d in king if b[at + d] == '.' -> King(b.put(at, '#'), at + d)
}
game Rook(at: cell) { move for k in 1..at[1] -> Rook(at - (0, k)) }
game Sorted(h: list<int>) {
  move for i in indices(h) for k in 1..h[i] -> Sorted(sort(h.put(i, h[i] - k)))
}
game Pour(a, b) { move for k in 1..a -> Pour(a - k, b + k) }
game Divisors(s: set<int>) { move for n in s -> Divisors({k for k in s if n % k != 0}) }
game Ends(g: graph) {
  move for u in g.vertices for v in g.neighbours(u) if u < v -> Ends(g.cut((u, v)))
}
game Edges(g: graph) { move for e in g.edges -> Edges(g.cut(e)) }
game Couples(g: graph) { move for s in subsets(g.vertices, 2) -> Couples(g.without(s)) }
game Word(w: text) { move "xo" -> "" }
game Bits(n) {
  move for k in 0..3 if n // pow(2, k) % 2 == 0 -> Bits(n + pow(2, k))
  show grid(2, 2).put([(k // 2, k % 2) for k in 0..3 if n // pow(2, k) % 2 == 1], 'x')
}
game Round(p: list<int>) {
  move for n in 1..4 if p[n - 1] > 0 -> Round(p.put(n - 1, 0).put(n % 4, p[n % 4] + p[n - 1]))
  show pits(p[..1], p[2..])
}"#;

#[test]
fn games_that_nobody_has_seen_get_routes_in_any_spelling() {
    let mut session = session(INVENTIONS);
    for (position, label, routes) in [
        ("PairLoop(grid(2, 3))", "move(r = 1, c = 0)", "c1,0"),
        ("TwoLoops(grid(2, 3))", "move(r = 1, c = 2)", "c1,2"),
        ("Drop(grid(2, 3))", "move(col = 3)", "c1,2 | c0,2"),
        ("Tiles(grid(2, 2))", "move(c = (0, 0), d = (0, 1))", "c0,0 c0,1 | c0,1 c0,0"),
        (r#"Pegs(".oo")"#, "move((0, 0), (0, 1), (0, 2))", "c0,2 c0,0"),
        (r#"Lines("oo|oo")"#, "col(c = 1)", "c0,1 c1,1 | c1,1 c0,1"),
        ("King(grid(2, 2), (0, 0))", "move(d = (1, 1))", "c1,1"),
        ("Rook((2, 3))", "move(k = 2)", "c2,1"),
        ("Sorted([2, 4, 4])", "move(i = 2, k = 3)", "2.c0,1"),
        ("Pour(3, 0)", "move(k = 2)", "c0,1 1.c0,0"),
        ("Divisors(set(1..6))", "move(n = 6)", "c0,6"),
        ("Ends(path(3))", "move(u = 1, v = 2)", "e1 | v1 v2 | v2 v1"),
        ("Edges(path(3))", "move(e = (1, 2, '.'))", "e1 | v1 v2 | v2 v1"),
        ("Couples(path(3))", "move(s = [0, 2])", "v0 v2 | v2 v0"),
        (r#"Word("xoxo")"#, "move(at = 2)", "c0,2"),
        ("Bits(0)", "move(k = 2)", "c1,0"),
        ("Round([1, 2, 3, 4])", "move(n = 3)", "c0,1"),
    ] {
        assert_routes(&mut session, position, label, routes);
        let tally = play_at_random(&mut start(&mut session, position), 4, position);
        assert_eq!(tally.shared, 0, "{position}");
    }
}

#[test]
fn two_runs_of_jumps_to_one_square_are_told_apart_by_what_they_capture() {
    let mut session = Session::new();
    let position = r#"Checkers(".....|.....|.o.o.|.....|.o.o.|..x..")"#;
    let mut game = start(&mut session, position);
    click(&mut game, "c5,2 c1,2 c2,3");
    assert_eq!(game.position().to_string(), r#"Checkers(".....|..x..|.o...|.....|.o...|.....")"#);
}

#[test]
fn each_of_several_equal_parts_is_played_where_it_is_clicked() {
    let mut session = Session::new();
    for position in ["3 * Nim(2)", "Nim(2) + Nim(2) + Nim(2)", "misere_play(3 * Nim(2))"] {
        let mut game = start(&mut session, position);
        click(&mut game, "1.c0,1");
        let left = attributes(&game.picture(), "data-place");
        assert_eq!(left, places("c0,0 c0,1 1.c0,0 2.c0,0 2.c0,1"), "{position}");
    }
    let mut game = start(&mut session, "conjunctive(Nim(2), Nim(3))");
    assert_eq!(click(&mut game, "c0,1 1.c0,1").label(), "take(k = 1), take(k = 2)");
}

#[test]
fn a_line_between_dots_is_drawn_by_a_click_on_it_or_from_dot_to_dot() {
    let mut session = Session::new();
    for clicks in ["c0,1", "c0,0 c0,2", "c0,2 c0,0"] {
        let mut game = start(&mut session, "DotsAndBoxes(1, 1)");
        click(&mut game, clicks);
        assert_eq!(game.position().to_string(), r#"Dots("+#+|._.|+.+")"#, "{clicks}");
    }
}

#[test]
fn parallel_edges_are_cut_one_at_a_time() {
    let mut session = Session::new();
    let mut game =
        start(&mut session, "Hackenbush(graph([(0, 1, 'l'), (0, 1, 'l'), (0, 1, 'r')]))");
    click(&mut game, "e0");
    assert_eq!(Offer::of(&mut game).routes, [[places("e2")]]);
    click(&mut game, "e2");
    assert_eq!(Offer::of(&mut game).routes, [[places("e1")]]);
}

#[test]
fn a_route_is_the_same_when_its_move_is_asked_about_alone() {
    let mut session = Session::new();
    let mut game = start(&mut session, "Chomp(3, 4)");
    let offer = Offer::of(&mut game);
    assert_eq!(game.routes(&offer.moves[1..2]), offer.routes[1..2]);
    game.make(&offer.moves[5]).unwrap();
    assert_eq!(game.routes(&offer.moves[1..2]), [Vec::<Vec<String>>::new()]);
}

#[test]
fn a_move_is_spoken_in_plain_words() {
    let mut session = session("game G(n) { left for k in 1..n -> G(n - k) }");
    for (position, words) in [
        ("Hex(grid(1, 1))", "(0, 0)"),
        ("Domineering(grid(2, 1))", "(0, 0) and (1, 0)"),
        (r#"ToadsAndFrogs("TF.")"#, "hop (0, 0) to (0, 2)"),
        (r#"Amazons("x.")"#, "fly from (0, 0) to (0, 1), arrow = (0, 0)"),
        (r#"Konane("xo.")"#, "jump from (0, 0) east, jumps = 1"),
        (r#"Checkers("...|.o.|x..")"#, "jump from (2, 0)"),
        ("Nim(1) + Nim(2)", "take 1 in part 1"),
        ("SubtractASquare(1)", "take root = 1"),
        (r#"stalk("l")"#, "cut (0, 1, 'l')"),
        ("ArcKayles(path(2))", "pick (0, 1)"),
        ("G(1)", "k = 1"),
    ] {
        assert_eq!(start(&mut session, position).moves().unwrap()[0].words(), words);
    }
}
