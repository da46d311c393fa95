//! Games that are large enough for the packed solvers, against brute forces and published values.

use crate::support::{answers, assert_mentions, output, refusal, script_with, statistic, upstar};
use std::collections::{HashMap, HashSet};
use std::hash::Hash;

/// The answer, which must have come from positions packed into words.
#[track_caller]
fn packed(script: &str, more: &[&str]) -> String {
    let run = upstar(&[&["--stats", "-e", script], more].concat());
    let all = run.stdout.clone() + &run.stderr;
    assert!(run.status == 0 && all.contains("packed into"), "{all}");
    run.stdout.lines().next().unwrap().to_owned()
}

pub fn grundy<P: Clone + Eq + Hash>(
    position: &P,
    options: &dyn Fn(&P) -> Vec<P>,
    known: &mut HashMap<P, usize>,
) -> usize {
    if let Some(&value) = known.get(position) {
        return value;
    }
    let values: Vec<usize> =
        options(position).iter().map(|option| grundy(option, options, known)).collect();
    let mex = (0..=values.len()).find(|value| !values.contains(value)).unwrap();
    known.insert(position.clone(), mex);
    mex
}

const WELTER: &str = "game W(coins: set<int>, first) {
  move for from in coins for to in first..from - 1 if to not in coins -> W(coins - {from} + {to}, first)
}";

/// Welter's function, as in On Numbers and Games, chapter 13.
fn welter(coins: &[i64]) -> i64 {
    let pairs = coins
        .iter()
        .enumerate()
        .flat_map(|(at, a)| coins[..at].iter().map(move |b| (a ^ b) ^ ((a ^ b) - 1)));
    pairs.chain(coins.iter().copied()).fold(0, |total, term| total ^ term)
}

#[test]
fn sets_at_the_edge_of_a_word_and_below_zero() {
    for (last, first) in [(62, 0), (63, 0), (64, 0), (129, 0), (63, -1), (64, -70)] {
        let coins = [5, 22, last];
        let members = coins.map(|coin| (coin + first).to_string()).join(", ");
        let found = packed(&format!("{WELTER}\ngrundy(W({{{members}}}, {first}))"), &[]);
        assert_eq!(found, welter(&coins).to_string(), "{members}");
    }
}

#[test]
fn a_list_that_grows_and_ints_that_do() {
    let rules = "game L(xs: list<int>) {
      move for i in indices(xs) for a in 1..(xs[i] - 1) // 2 -> L(sort(xs.remove(i) + [a, xs[i] - a]))
      move if len(xs) > 2 and xs[0] == xs[1] -> L(xs[2..])
    }";
    let options = |list: &Vec<i64>| {
        let cuts =
            (0..list.len()).flat_map(|at| (1..=(list[at] - 1) / 2).map(move |part| (at, part)));
        let cut = |(at, part): (usize, i64)| {
            let mut after = [&list[..at], &list[at + 1..], &[part, list[at] - part]].concat();
            after.sort_unstable();
            after
        };
        cuts.map(cut)
            .chain((list.len() > 2 && list[0] == list[1]).then(|| list[2..].to_vec()))
            .collect()
    };
    assert_eq!(
        packed(&format!("{rules}\ngrundy(L([28]))"), &[]),
        grundy(&vec![28], &options, &mut HashMap::new()).to_string()
    );

    let rules = "game T(a, b) {\n move for k in 1..min(a, 9) -> T(a - k, b - 7 * k + 1)\n move if b < 0 -> T(a, b // 2 + 1)\n}";
    let options = |&(a, b): &(i64, i64)| {
        (1..=a.min(9))
            .map(|k| (a - k, b - 7 * k + 1))
            .chain((b < 0).then(|| (a, b.div_euclid(2) + 1)))
            .collect()
    };
    assert_eq!(
        packed(&format!("{rules}\ngrundy(T(130, 5))"), &[]),
        grundy(&(130, 5), &options, &mut HashMap::new()).to_string()
    );
}

#[test]
fn a_mistake_that_only_long_play_meets_keeps_its_place() {
    for (line, words) in [
        ("n - 1 + 0 // (n + m - 3)", "zero"),
        ("n - 1 + 0 * pow(2, if n + m == 3 then 70 else 1)", "does not fit"),
    ] {
        let script = format!(
            "game G(n, m) {{\n move for k in 1..m -> G(n, m - k)\n move if n > 0 -> G({line}, m)\n assume same G(n, m)\n}}\ngrundy(G(200, 200))"
        );
        let [fast, plain] =
            [&[][..], &["--plain"]].map(|more| upstar(&[&["-e", &script], more].concat()));
        assert!(
            fast.status != 0 && fast.stderr.contains(words) && fast.stderr.contains("-e:3:"),
            "{}",
            fast.stderr
        );
        assert_eq!(
            (fast.status, fast.stderr.lines().next()),
            (plain.status, plain.stderr.lines().next())
        );
    }
}

#[test]
fn a_cycle_that_a_search_for_nimbers_could_miss_is_reported() {
    let rules = "game G(g: graph) {\n move for v in g.vertices -> G(g.without(g.neighbours(v) + {v}))\n move if len(g.vertices) == 17 -> G(g)\n}";
    let run = upstar(&["-e", &format!("{rules}\ngrundy(G(lattice(5, 6)))")]);
    assert!(run.status != 0 && run.stderr.contains("for ever"), "{}", run.stderr);
}

#[test]
fn threads_in_one_search_give_the_answers_of_one() {
    let hex = [
        "benches/games/hex.cgt",
        "-e",
        "[winner(Hex(grid(r, c)), p) for (r, c) in [(4, 4), (3, 5)] for p in [Left, Right]]",
    ];
    // Lachmann, Moore and Rapaport, "Who wins Domineering on rectangular boards?", 2002.
    let domineering =
        ["-e", "[winner(Domineering(grid(n, n)), p) for n in [7] for p in [Left, Right]]"];
    let clobber = ["-e", "winner(Clobber(grid(4, 5, \"xo|ox\")), Left)"];
    for threads in ["1", "2", "5"] {
        let answer = |arguments: &[&str]| output(&[arguments, &["--threads", threads]].concat());
        // The first player wins on a square, and otherwise the player whose sides are nearer.
        assert_eq!(answer(&hex), "[Left, Right, Left, Left]\n");
        assert_eq!(answer(&domineering), "[Left, Right]\n");
        // Albert, Grossman, Nowakowski and Wolfe, "An introduction to Clobber", 2005.
        assert_eq!(answer(&clobber), "Left\n");
    }
}

#[test]
fn a_search_that_forgets_cheap_results_gives_the_same_answers() {
    let rules = include_str!("../../benches/games/connect_four.cgt");
    let script = format!(
        "{rules}\nlet b = grid(5, 5)\n\
        [winner(ConnectFour(start), p) for start in [b, b.put((4, 0), 'x')] for p in [Left, Right]]"
    );
    let solve = |flags: &[&str]| {
        let run = script_with(&[&["--stats"], flags].concat(), &script);
        (statistic(&run, "positions"), run.stdout)
    };
    let (with_all_kept, expected) = solve(&["--threads", "1", "--without", "recent-results"]);
    // Tromp's table of Connect Four has a draw for the empty board.
    assert!(expected.starts_with("[Draw, Draw, "), "{expected}");
    let (positions, found) = solve(&["--threads", "1"]);
    assert_eq!(found, expected);
    assert_ne!(positions, with_all_kept, "some results were forgotten");
    assert_eq!(solve(&["--threads", "2"]).1, expected);
}

#[test]
fn a_packed_search_goes_on_at_the_memory_limit() {
    let question = "winner(ConnectFour(grid(5, 5)), Left)";
    // Tromp's table of Connect Four has a draw for this board.
    assert_eq!(
        packed(
            question,
            &["benches/games/connect_four.cgt", "--max-memory", "12M", "--threads", "1"]
        ),
        "Draw"
    );
}

#[test]
fn lines_that_are_alike_make_a_game_impartial() {
    let rules = "game K(n) {
      left  for k in 1..2 for a in 0..n - k -> K(a) + K(n - k - a)
      right for j in 1..2 for b in 0..n - j -> K(b) + K(n - j - b)
    }";
    let run = upstar(&["--stats", "-e", &format!("{rules}\ngrundy(K(1000001))")]);
    // From heap 71 on, Kayles repeats 4 1 2 8 1 4 7 2 1 8 2 7 (Guy and Smith, 1956).
    assert!(run.stdout.starts_with("4\n") && (run.stdout + &run.stderr).contains("period 12"));
    let unlike =
        rules.replace("K(b) + K(n - j - b)", "K(j) + K(0)").replace("n - j ->", "n - j - 1 ->");
    assert_eq!(output(&["-e", &format!("{unlike}\nis_impartial(K(4))")]), "false\n");
}

/// Left may shift counters and Right may not. Either may end the game when the heaps are 7 apart.
const SHIFTING: &str = "game S(a, b) {
  move for k in 1..min(a, 3) -> S(a - k, b)
  right for k in 2..min(b, 4) -> S(a, b - k)
  left if b > 0 and a % 5 == 1 -> S(a + 1, b - 1)
  move if a - b == 7 -> 0
}";

/// The options in `SHIFTING`. The game 0 is `None`.
fn shifting_options(position: Option<(u32, u32)>, is_left: bool) -> Vec<Option<(u32, u32)>> {
    let Some((a, b)) = position else { return Vec::new() };
    let mut options: Vec<_> = (1..=a.min(3)).map(|k| Some((a - k, b))).collect();
    options.extend((2..=b.min(4)).filter(|_| !is_left).map(|k| Some((a, b - k))));
    options.extend((is_left && b > 0 && a % 5 == 1).then(|| Some((a + 1, b - 1))));
    options.extend((a == b + 7).then_some(None));
    options
}

#[test]
fn remoteness_runs_on_packed_keys() {
    type Turn = (Option<(u32, u32)>, bool);
    // Winning Ways, chapter 9: one more than the least even option, or else than the greatest odd
    // one.
    fn remoteness((position, is_left): Turn, known: &mut HashMap<Turn, u32>) -> u32 {
        if let Some(&moves) = known.get(&(position, is_left)) {
            return moves;
        }
        let options = shifting_options(position, is_left).into_iter();
        let lengths: Vec<u32> =
            options.map(|option| remoteness((option, !is_left), known)).collect();
        let least_even = lengths.iter().filter(|length| *length % 2 == 0).min();
        let moves = least_even.or(lengths.iter().max()).map_or(0, |length| length + 1);
        known.insert((position, is_left), moves);
        moves
    }
    let mut known = HashMap::new();
    let expected = [(200, 150, true), (200, 150, false), (120, 190, true)]
        .map(|(a, b, is_left)| remoteness((Some((a, b)), is_left), &mut known));
    let question = "[remoteness(S(200, 150), Left), remoteness(S(200, 150), Right), \
                    remoteness(S(120, 190), Left)]";
    assert_eq!(packed(&format!("{SHIFTING}\n{question}"), &[]), format!("{expected:?}"));
}

#[test]
fn a_count_of_positions_is_the_same_on_packed_keys() {
    let mut turns = HashSet::from([(Some((200, 150)), false)]);
    let mut unexpanded: Vec<_> = turns.iter().copied().collect();
    while let Some((position, is_left)) = unexpanded.pop() {
        let options =
            shifting_options(position, is_left).into_iter().map(|option| (option, !is_left));
        unexpanded.extend(options.filter(|&turn| turns.insert(turn)));
    }
    let positions: HashSet<_> = turns.iter().map(|turn| turn.0).collect();
    let script = format!("{SHIFTING}\npositions(S(200, 150), Right)");
    assert_eq!(packed(&script, &[]), positions.len().to_string());
}

#[test]
fn a_strategy_that_runs_beside_a_search_does_not_change_its_course() {
    let rules = include_str!("../../benches/games/connect_four.cgt");
    let script = format!("{rules}\nwinner(ConnectFour(grid(5, 5)), Left)");
    let positions = |more: &[&str]| {
        let run = script_with(&[&["--stats", "--threads", "1"], more].concat(), &script);
        statistic(&run, "positions")
    };
    let alone = positions(&["--without", "lookahead"]);
    let together = positions(&[]);
    // The boxed search has a small share of the ticks, and its positions are counted too.
    assert!(alone.abs_diff(together) < alone / 100, "{alone} and {together}");
}

#[test]
fn a_loop_stops_where_its_guard_fails_for_good() {
    assert_eq!(
        answers("game G(n) { move for k in 1..pow(10, 18) if k < 0 -> 0 }\nvalue(G(1))"),
        "0"
    );
}

#[test]
fn word_code_is_listed_or_else_the_reason_is_given() {
    assert_mentions(
        &answers(&format!("{SHIFTING}\n:code S(9, 9)")),
        &["expand, for Left:", "emit"],
    );
    let leaves =
        "game G(n) {\n move for k in 1..n -> G(n - k)\n left if n == 3 -> 1/2\n}\n:code G(900)";
    assert_mentions(&answers(leaves), &["not compiled: ", ":3:", "`1/2`"]);
    assert_mentions(&answers(":code Kayles(9)"), &["no word code", "take-and-break"]);
    assert_mentions(&refusal(2, ":code 1/2"), &["no rules to compile"]);
}
