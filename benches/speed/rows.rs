//! What is measured, and the targets. All rows of a section are of one kind of [`Trial`].

use crate::duels::Rival;
use crate::trial::{RULES, Trial};
use std::fmt::Write;

type Text = &'static str;

/// No game may take more than this many times as long as its solver in Rust.
const SLOWEST_GAME: f64 = 4.0;

pub struct Section {
    pub title: Text,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub name: Text,
    pub trial: Trial,
    /// It runs only when named.
    pub slow: bool,
}

fn row(name: Text, trial: Trial) -> Row {
    Row { name, trial, slow: false }
}

fn race(name: Text, question: Text, yardstick: Text, faster: f64) -> Row {
    row(name, Trial::Race { question, yardstick, faster })
}

fn search(name: Text, question: Text, answer: Text, share: f64) -> Row {
    row(name, Trial::Search { rules: RULES, question, answer, share })
}

/// Each line of a list has a game's name, the question, the arguments of its solver, and the
/// answer.
fn games(list: Text, mean: f64) -> Vec<Row> {
    let game = |line: Text| {
        let [name, question, arguments, answer] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("`{line}` does not have four columns")
        };
        row(name, Trial::Game { name, question, arguments, answer, times: SLOWEST_GAME })
    };
    list.lines().map(game).chain([row("Geometric mean", Trial::Mean { times: mean })]).collect()
}

fn spellings() -> Vec<Row> {
    let spelling = |(title, question)| {
        let times = SLOWEST_GAME;
        row(title, Trial::Game { name: "spellings", question, arguments: "23", answer: "0", times })
    };
    let questions = [
        ("Text, with pictures", "grundy(pictures(23))"),
        ("Text, with slices", "grundy(slices(23))"),
        ("A list of ints", "grundy(listed(23))"),
        ("Two sets", "grundy(sets(23))"),
    ];
    let spread = row("Slowest over quickest", Trial::Spread { times: 3.0 });
    questions.map(spelling).into_iter().chain([spread]).collect()
}

fn known(name: Text, question: Text, answer: Text) -> Row {
    row(name, Trial::Known { question, answer })
}

fn start(name: Text, question: Text, answer: Text) -> Row {
    row(name, Trial::Start { question, answer, milliseconds: 20.0 })
}

/// Each takes many minutes. Nothing was tuned on Sprawl, which is in `benches/rules/sprawl.cgt`.
fn duels(rival: Rival, share: f64) -> Vec<Row> {
    let games = [
        ("Hex 7 x 7", "Hex(grid(7, 7))"),
        ("Connect Four 6 x 7", "ConnectFour(grid(6, 7))"),
        ("Amazons 6 x 6", r#"Amazons(".o..o.|......|......|......|......|.x..x.")"#),
        ("Sprawl 7 x 7", r#"Sprawl("x.....o|.......|.......|.......|.......|.......|o.....x")"#),
    ];
    let duel = |(name, game)| Row { name, trial: Trial::Duel { game, rival, share }, slow: true };
    games.map(duel).into()
}

pub fn sections() -> Vec<Section> {
    let sections = [
        ("Held-out games", games(include_str!("../games/unseen.tsv"), 1.0)),
        ("Games of many shapes", games(include_str!("../games/shapes.tsv"), 1.5)),
        ("Other new games", games(include_str!("../games/tuned.tsv"), 0.8)),
        ("One game in four spellings", spellings()),
        ("Values, against the cgt crate", values()),
        ("Against solvers written by hand", by_hand()),
        ("Who wins when Left starts", winners()),
        ("Values, in the same unit", nimbers()),
        ("Symmetries and splits, with no hint", facts()),
        ("Known results", known_results()),
        (
            "Proofs",
            vec![row("Claims to prove or refute", Trial::Proofs { median: 0.02, slowest: 2.0 })],
        ),
        ("Scores", scores()),
        ("Misère quotients", quotients()),
        ("Start-up", start_up()),
        ("Temperature", temperature()),
        ("The opponent, against random play", duels(Rival::Random, 0.95)),
        ("The opponent, against itself at a tenth of the time", duels(Rival::Hurried, 0.7)),
        ("The cost of a `require`", requirements()),
        ("Within a second", within_a_second()),
        ("Threads", threads()),
        ("Growth", growth()),
        ("Width", crate::width::rows()),
    ];
    sections.map(|(title, rows)| Section { title, rows }).into()
}

#[rustfmt::skip]
fn values() -> Vec<Row> {
    vec![
        race("Domineering 5 x 5", "value(Domineering(grid(5, 5)))", "peer-cgt domineering 5 5", 50.0),
        race("Domineering 2 x 15", "value(Domineering(grid(2, 15)))", "peer-cgt domineering 2 15", 50.0),
        race("Domineering 3 x 9", "value(Domineering(grid(3, 9)))", "peer-cgt domineering 3 9", 50.0),
        race("Fission 5 x 5", r#"value(Fission(".....|.....|..x..|.....|....."))"#,
            "peer-cgt fission .....|.....|..x..|.....|.....", 20.0),
        race("Toads and Frogs, 15 cells", r#"value(ToadsAndFrogs("TTTTT.....FFFFF"))"#,
            "peer-cgt toads TTTTT.....FFFFF", 6.0),
        race("Konane 4 x 6", r#"value(Konane("xoxoxo|ox..ox|xoxoxo|oxoxox"))"#,
            "peer-cgt konane xoxoxo|ox..ox|xoxoxo|oxoxox", 5.0),
        race("Domineering by clauses 5 x 5", "value(DomineeringByClauses(grid(5, 5)))",
            "peer-cgt domineering 5 5", 15.0),
        race("Amazons 3 x 4", r#"value(Amazons("x...|....|...o"))"#,
            "peer-cgt amazons x...|....|...o", 10.0),
        race("Snort on a path of 18", "value(Snort(path(18)))", "peer-cgt snort-path 18", 10.0),
        race("Snort on a 4 x 4 lattice", "value(Snort(lattice(4, 4)))", "peer-cgt snort-grid 4 4", 5.0),
    ]
}

#[rustfmt::skip]
fn by_hand() -> Vec<Row> {
    vec![
        race("Traveling 6 x 7", "outcome(Traveling(6, 7))", "traveling 6 7", 20.0),
        race("Kayles, heap 100,000", "grundy(Kayles(100000))", "heaps 0.77 100000", 50.0),
        race("Grundy's game, heap 100,000", "grundy(GrundysGame(100000))", "heaps grundy 100000", 3.0),
        race("Octal 0.6, heap 100,000", "grundy(Octal([6], 100000))", "heaps 0.6 100000", 3.0),
        race("Octal 0.16, heap 100,000", "grundy(Octal([1, 6], 100000))", "heaps 0.16 100000", 3.0),
        race("Octal 0.007, heap 100,000", "grundy(Octal([0, 0, 7], 100000))", "heaps 0.007 100000", 0.7),
        race("Subtract a square, heap 1,000,000", "grundy(SubtractASquare(1000000))",
            "heaps squares 1000000", 0.1),
    ]
}

#[rustfmt::skip]
fn winners() -> Vec<Row> {
    vec![
        search("Domineering 6 x 6", "winner(Domineering(grid(6, 6)), Left)", "Left", 0.03),
        search("Domineering 7 x 7", "winner(Domineering(grid(7, 7)), Left)", "Left", 0.75),
        search("Clobber 5 x 5", r#"winner(Clobber(grid(5, 5, "xo|ox")), Left)"#, "Right", 1.0),
        search("Clobber 1 x 40", r#"winner(Clobber(grid(1, 40, "xo")), Left)"#, "Left", 0.15),
        search("Cram 5 x 6", "winner(Cram(grid(5, 6)), Left)", "Left", 0.1),
        search("NoGo 4 x 4", "winner(NoGo(grid(4, 4)), Left)", "Right", 0.75),
        Row { slow: true, ..search("Domineering 8 x 8", "winner(Domineering(grid(8, 8)), Left)", "Left", 1.5) },
    ]
}

fn nimbers() -> Vec<Row> {
    let question = r#"value(Konane("xoxoxo|ox..ox|xoxoxo|oxoxox"))"#;
    vec![
        search("Nimber of Cram 5 x 6", "grundy(Cram(grid(5, 6)))", "2", 0.08),
        search("Nimber of Cram 5 x 7", "grundy(Cram(grid(5, 7)))", "1", 0.6),
        row(
            "The built-in Konane, 4 x 6",
            Trial::Search { rules: &[], question, answer: "0", share: 0.25 },
        ),
    ]
}

#[rustfmt::skip]
fn facts() -> Vec<Row> {
    vec![
        search("Node Kayles on GP(27, 2)", "grundy(NodeKayles(petersen(27)))", "1", 0.2),
        search("Arc Kayles on GP(17, 2)", "grundy(ArcKayles(petersen(17)))", "1", 0.5),
        search("Sim", "outcome(Sim())", "P", 0.3),
    ]
}

#[rustfmt::skip]
fn known_results() -> Vec<Row> {
    vec![
        known("Value of Domineering 5 x 6", "value(Domineering(grid(5, 6)))", "-3/2"),
        known("Outcome of Domineering 7 x 7", "outcome(Domineering(grid(7, 7)))", "N"),
        known("Winning bites of Chomp 8 x 10", "len(winning(Chomp(8, 10)))", "2"),
    ]
}

fn start_up() -> Vec<Row> {
    vec![
        start("A sum of values", "1/2 + 1/4", "3/4"),
        start("A built-in game", "value(Domineering(grid(2, 2)))", "+-1"),
    ]
}

fn temperature() -> Vec<Row> {
    let question = "temperature(Domineering(grid(4, 8)))";
    // Printing the value would flatter the ratio.
    let base = "is_number(value(Domineering(grid(4, 8))))";
    vec![row("Temperature of Domineering 4 x 8", Trial::Surcharge { question, base, times: 1.2 })]
}

#[rustfmt::skip]
fn requirements() -> Vec<Row> {
    let guarded = |name, rules, requirement, question| {
        row(name, Trial::Requirement { rules, requirement, question, times: 1.05 })
    };
    vec![
        guarded("No heap is negative", include_str!("../games/three_heaps.cgt"),
            "a >= 0 and b >= 0 and c >= 0", "grundy(ThreeHeaps(100, 100, 100))"),
        guarded("The rows of Chomp shorten", include_str!("../games/chomp.cgt"),
            "all(lengths[r - 1] >= lengths[r] for r in 1..len(lengths) - 1)", "len(winning(Bar(repeat(12, 11))))"),
        guarded("The token is on the graph", include_str!("../games/geography.cgt"),
            "at in g.vertices", "outcome(Geography(lattice(9, 9), 0))"),
        guarded("No disc floats", include_str!("../games/connect_four.cgt"),
            r#"not b.has("x|.") and not b.has("o|.")"#, "winner(ConnectFour(grid(6, 5)), Left)"),
        guarded("The symbols of Domineering", include_str!("../rules/speed.cgt"),
            r#"all(b[c] in ".#" for c in b.cells)"#, "value(Domineering(grid(5, 6)))"),
    ]
}

fn within_a_second() -> Vec<Row> {
    let quick =
        |name, question, answer| row(name, Trial::Start { question, answer, milliseconds: 1000.0 });
    vec![
        quick("The values born by day 3", "len(born_by(3))", "1474"),
        quick("The graphs on 9 vertices", "len(graphs(9))", "274668"),
        quick("The trees on 16 vertices", "len(trees(16))", "19320"),
        quick("The digraphs on 5 vertices", "len(digraphs(5))", "9608"),
        quick("Domineering on a 6 x 6 torus", "outcome(Domineering(torus(grid(6, 6))))", "N"),
    ]
}

fn threads() -> Vec<Row> {
    let independent = "table grundy(Octal([0, 0, 7, a, b], 20000)) for a in 0..3 for b in 0..5";
    let overlapping = r#"table winner(Clobber(grid(3, 8, "xo|ox").put((r, c), '.')), Left)
        for r in 0..1 for c in 0..7"#;
    let table = |name, question, faster| row(name, Trial::Threads { question, faster });
    vec![
        table("24 octal games, which share nothing", independent, 1.6),
        table("16 Clobber boards, which share positions", overlapping, 1.0),
        table("One search: Clobber 5 x 5", r#"winner(Clobber(grid(5, 5, "xo|ox")), Left)"#, 1.5),
    ]
}

fn growth() -> Vec<Row> {
    vec![
        row("A heap of 100,000", Trial::Growth { case: long_heap, size: 100_000 }),
        row("A file of 10,000 definitions", Trial::Growth { case: long_file, size: 10_000 }),
        row("A table of 50,000 rows", Trial::Growth { case: long_table, size: 50_000 }),
    ]
}

/// The moves depend on the heap, so no period ends the work early. Each takes an odd number, so
/// every odd heap has the value 1.
fn long_heap(size: usize) -> (String, String) {
    let rules = "game Steps(n) { move for k in [1, 3, n // 4 * 2 + 1] if k <= n -> Steps(n - k) }";
    (format!("{rules}\ngrundy(Steps({size} + 1))"), "1".into())
}

fn long_file(size: usize) -> (String, String) {
    let mut program = String::new();
    for n in 1..=size {
        let _ = writeln!(program, "def f{n}(x) = if x % 2 == 0 then x + {n} else x - {n}");
    }
    (format!("{program}f{size}(0)"), size.to_string())
}

fn long_table(size: usize) -> (String, String) {
    (format!("table n * n for n in 1..{size}"), (size * size).to_string())
}

#[rustfmt::skip]
fn scores() -> Vec<Row> {
    let game = |title, name, question, arguments, answer| row(title, Trial::Game { name, question, arguments, answer, times: SLOWEST_GAME });
    vec![
        game("Dots and Boxes 3 x 3", "dots", "left_score(Dots(sheet(3, 3)))", "3 3", "-3"),
        game("Kalah, 4 pits of 3", "kalah", "left_score(Kalah([3, 3, 3, 3], [3, 3, 3, 3]))", "4 3", "8"),
        game("Kalah, 4 pits of 5", "kalah", "left_score(Kalah([5, 5, 5, 5], [5, 5, 5, 5]))", "4 5", "2"),
    ]
}

#[rustfmt::skip]
fn quotients() -> Vec<Row> {
    let within = |name, question, answer, milliseconds| row(name, Trial::Start { question, answer, milliseconds });
    vec![
        within("Kayles, of order 40, for every heap",
            "let q = misere_quotient(Kayles(n) for n in 0..175); (len(q), q.period)", "(40, 12)", 200.0),
        within("Dawson's Kayles to heap 27, of order 176",
            r#"len(misere_quotient(octal("0.07", n) for n in 0..27))"#, "176", 60_000.0),
    ]
}
