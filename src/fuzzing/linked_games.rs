//! Random games that lead to each other, which are compiled together (see
//! `compiler::movegen::members`). They are for the fuzzers in [`words`](super::words).

use super::programs::one_of;
use fastrand::Rng;

/// The fields of each game, the moves that stay within it, and the moves that lead elsewhere. No
/// move of `Take` changes `most`, so each value of that makes another family.
const GAMES: [(&str, &str, &str); 5] = [
    (
        "Pair(a, b)",
        "if a > 0 -> Pair(a - 1, b);for k in 1..b -> Pair(a, b - k);\
            if a > 0 and b > 0 -> Pair(b - 1, a - 1)",
        "if a > 0 -> Take(b, a);if b > 0 -> Take(a, 2);if a > b -> Row([a - 1, b, 1]);\
            if a > 0 -> Word(b * \"ab\");if a == 1 -> Net(cycle(4), b);if a == 1 -> *b;if b == 1 -> a - 2",
    ),
    (
        "Take(n, most)",
        "for k in 1..most if k <= n -> with(n = n - k);if n > 1 -> with(n = n // 2)",
        "if n > 2 -> Pair(n // 2, 1);if n > 0 and most > 1 -> Take(n - 1, most - 1);\
            if n > 0 -> Row([n - 1]);if n == 3 -> Nim(most)",
    ),
    (
        "Row(xs: list<int>)",
        "for i in indices(xs) if xs[i] > 0 -> Row(xs.put(i, xs[i] - 1));\
            for i in indices(xs) -> Row(xs.remove(i))",
        "if len(xs) == 2 and xs[0] > 0 -> Pair(xs[0] - 1, 0);if len(xs) == 1 -> Kayles(xs[0]);\
            if len(xs) > 0 and xs[0] > 1 -> Take(xs[0] - 2, len(xs))",
    ),
    (
        "Word(w: text)",
        "\"ab\" -> \"b\";if len(w) > 0 -> Word(w[1..]);\"bb\" -> \"\"",
        "if len(w) > 2 -> Take(len(w) // 3, 1);if w == \"ab\" -> Row([1, 1])",
    ),
    (
        "Net(g: graph, n)",
        "for v in g.vertices -> Net(g.without([v]), n);for e in g.edges -> Net(g.cut(e), n)",
        "if n > 0 -> Take(len(g.edges), n);for v in g.vertices -> NodeKayles(g.without([v]))",
    ),
];

/// The results that only games with values may have, for `Pair`.
const SUMS: &str = "if a > 0 -> Take(a - 1, 2) + Nim(b);if b > 0 -> -Row([a, b - 1]);\
    if a > 0 -> 2 * Take(b, 3);if b > 0 -> sum(Nim(k) for k in 1..a);\
    if a > 1 -> Cram(grid(2, b));if b > 1 -> {a | -b};if a == 2 -> 1/2;\
    if a > 0 -> [Nim(b), Pair(a - 1, 0)][a % 2]";

/// Some small games that lead to each other, and a question about one of them. They may have
/// requirements, endings, scores or extra turns.
pub fn small(rng: &mut Rng) -> String {
    let kind = one_of("normal;normal;sums;sums;endings;scores;again", rng);
    let sides = one_of("move;move;move;move;left;right", rng);
    let mut script = String::new();
    for (at, (head, within, elsewhere)) in GAMES.into_iter().enumerate() {
        let effect = match kind {
            "scores" => one_of("; gain 1; gain 2 again if true", rng),
            "again" => one_of(";; again if true", rng),
            _ => "",
        };
        let mut lines = vec![format!("{sides} {}", one_of(within, rng))];
        lines.push(format!("move {}", one_of(within, rng)));
        for _ in 0..rng.u8(u8::from(at == 0)..3) {
            lines.push(format!("move {}{effect}", one_of(elsewhere, rng)));
        }
        match (at, kind) {
            (0, "sums") => lines.push(format!("move {}", one_of(SUMS, rng))),
            (0, "endings") => lines.push(one_of(";draw if a == 1 and b == 1", rng).into()),
            (1, "endings") => {
                lines.push(one_of("left wins if n == 2;next wins if n == 0", rng).into());
            }
            _ => {}
        }
        script += &format!("game {head} {{\n{}\n}}\n", lines.join("\n"));
    }
    let questions = match kind {
        "normal" => "outcome(h);value(h);misere(h);positions(h, Left);remoteness(h, Right)",
        "sums" => "outcome(h);value(h)",
        "scores" => "(left_score(h), right_score(h))",
        _ => "outcome(h);[label for (label, to) in winning(h, Right)]",
    };
    format!("{script}let h = Pair({}, {})\n{}", rng.u8(2..7), rng.u8(1..4), one_of(questions, rng))
}
