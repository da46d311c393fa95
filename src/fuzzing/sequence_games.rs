//! Random games on texts and on lists of small items, which are compiled as packed lists (see
//! `compiler::stage::packed_lists`). They are for the fuzzers in [`words`](super::words), and are
//! made from templates as in [`word_games`](super::word_games).

use super::programs::one_of;
use super::word_games::{Grammar, Production};
use fastrand::Rng;

const GRAMMAR: Grammar = Grammar {
    mixes_in_the_language: false,
    productions: &[
        Production {
            ty: "int",
            leaves: "n;n;n;0;1;2;(-1)",
            templates: "(«int» + 1);(«int» - «int»);len(«text»);(len(«text») - 1);len(«ints»);\
                «ints»[«int»];«pairs»[«int»][1];count(«text», «symbol»);count(«ints», «int»);\
                sum(«ints»);sum(len(ys) * «int» for ys in subsets(«ints»[..2]));\
                sum(y[0] - y[1] for y in product([«ints», 0..n]));\
                sum(y[0] for y in subsets([k for k in 0..3 if «bool»]) if len(y) > 0);\
                count(«pairs», («int», «int»));sum(1 for a in «text» if a == «symbol»)",
        },
        Production {
            ty: "bool",
            leaves: "(n > 1);(w[n] == 'a')",
            templates: "(«text» == «text»);(«symbol» in «text»);(«int» in «ints»);\
                («ints» == «ints»);(«pairs» != «pairs»);(«text» in [\"ab\", \"\", \"b\"]);\
                («int» < «int»);(«symbol» < «symbol»);(«text» < «text»);(«ints» >= «ints»);\
                («bool» or «bool»);\
                any(«bool» for n in indices(«text»))",
        },
        Production {
            ty: "symbol",
            leaves: "'a';'b';'z';w[n];w[0]",
            templates: "«text»[«int»];«symbols»[«int»];«symbols»[«int»];edge",
        },
        Production {
            ty: "text",
            leaves: "w;w;w;w;\"\";\"ba\";\"z\"",
            templates: "(«text» + «text»);«text»[«int»..];«text»[..«int»];«text»[«int»..«int»];\
                text(«symbols»);(w[..n - 1] + «text» + w[n + 1..]);(«int» * \"ab\");\
                «text»[n - 1..n + 1];«text»[n..n - 1]",
        },
        Production {
            ty: "symbols",
            leaves: "ss;ss;list(w);['a', 'c']",
            templates: "(«symbols» + «symbols»);reverse(«text»);sort(«symbols»);\
                «symbols».put(«int», «symbol»);«symbols».remove(«int»);«symbols»[«int»..];\
                [a for a in «text» if a != «symbol»];[«symbol» for n in indices(«symbols»)]",
        },
        Production {
            ty: "ints",
            leaves: "xs;xs;xs;[n, 1]",
            templates: "(«ints» + «ints»);(«ints» + [«int»]);reverse(«ints»);sort(«ints»);\
                sort(«ints».put(«int», «int»));«ints».put(«int», «int»);«ints».remove(«int»);\
                «ints»[«int»..«int»];[x for x in «ints» if x != «int»];[a for (a, b) in «pairs»];\
                [xs[k] for k in indices(xs) if k != n];(xs[..n - 1] + xs[«int»..])",
        },
        Production {
            ty: "pairs",
            leaves: "ps",
            templates: "sort(«pairs»);sort(«pairs» + [(«int», «int»)]);«pairs».remove(«int»);\
                «pairs».put(«int», («int», «int»));reverse(«pairs»);zip(«ints», «ints»);\
                [ps[k] for k in indices(ps) if k != «int»]",
        },
    ],
};

const PICTURES: &str = "\"ab\" -> \"c\" mirrored;\"a\" -> \"bb\";\"a?b\" -> \"b?a\";\"bb\" -> \"\";\
    \"??\" -> \"z?\";\"SS\" -> \"S\" where 'S' in \"abc\";\"z\" -> \"a\";\"aba\" -> \"cc\"";

/// A game with one random move line, followed by a list of its positions. A second line, which is
/// never played, changes every field. One of the fields is long enough to need several words.
pub fn with_positions(rng: &mut Rng) -> String {
    const FIELDS: [(&str, &str); 5] =
        [("w", "text"), ("ss", "symbols"), ("xs", "ints"), ("ps", "pairs"), ("n", "int")];
    const CLAUSES: &str = ";;;if «bool»;for n in indices(w) if «bool»;for n in «ints»;\
        for n in indices(xs) if «bool»;for n in «int»..len(w) - 1";
    let chosen = rng.usize(..FIELDS.len());
    let (field, ty) = FIELDS[chosen];
    let template = format!("move {} -> with({field} = «{ty}»)", one_of(CLAUSES, rng));
    let mut line = GRAMMAR.filled(&template, rng.u32(1..4), rng);
    if field == "w" && rng.bool() {
        line = format!("move {}", one_of(PICTURES, rng));
    }
    let alphabet: Vec<char> = one_of("ab;abc;abcde;a b", rng).chars().collect();
    let ints = [0..2, 0..7, -3..20][rng.usize(..3)].clone();
    let long = [4, 13, 22, 33, 70][rng.usize(..5)];
    let position = |_| {
        let mut items = |field: usize, item: &dyn Fn(&mut Rng) -> String, between: &str| {
            let len = if field == chosen { rng.usize(long / 2..=long) } else { rng.usize(1..5) };
            (0..len).map(|_| item(rng)).collect::<Vec<_>>().join(between)
        };
        let w = items(0, &|rng| alphabet[rng.usize(..alphabet.len())].into(), "");
        let ss = items(1, &|rng| format!("'{}'", one_of("a;b;c", rng)), ", ");
        let xs = items(2, &|rng| rng.i64(ints.clone()).to_string(), ", ");
        let ps = items(3, &|rng| format!("({}, {})", rng.i64(0..3), rng.i64(0..4)), ", ");
        format!("G(\"{w}\", [{ss}], [{xs}], [{ps}], {})", rng.i64(0..4))
    };
    let positions = (0..8).map(position).collect::<Vec<_>>().join(",\n");
    format!(
        "game G(w: text, ss: list<symbol>, xs: list<int>, ps: list<cell>, n) {{\n{line}\n\
        move if n == 7777 -> G(w + w, ss + ss, xs + xs, ps + ps, 0)\n}}\n[{positions}]"
    )
}

/// The same without the line that is never played.
pub fn with_one_line(rng: &mut Rng) -> String {
    let script = with_positions(rng);
    let lines: Vec<&str> = script.lines().filter(|line| !line.contains("7777")).collect();
    lines.join("\n")
}

/// A game on a text that is small enough for the plain rules to solve, and a question about it.
pub fn small(rng: &mut Rng) -> String {
    const MOVES: &str = "\"ab\" -> \"c\" mirrored;\"SS\" -> \"S\" where 'S' in \"abc\";\
        \"aa\" -> \"\";\"ab\" -> \"ba\";\"a?b\" -> \"c?c\";\"bc\" -> \"a\" mirrored;\
        \"ca\" -> \"b\" mirrored;if len(w) > 0 -> G(w[1..]);if len(w) > 0 -> G(w[..len(w) - 2]);\
        for i in indices(w) if w[i] == 'a' -> G(w[..i - 1] + w[i + 1..]);\
        for i in indices(w) if w[i] == 'c' -> G(w[..i - 1]) + G(w[i + 1..]);\
        if len(w) > 1 -> G(text(reverse(w[1..])));if 'b' in w -> G(text(sort(w))[1..])";
    const QUESTIONS: &str = "outcome(h);value(h);misere(h);positions(h, Left)";
    let side = one_of("move;move;move;left", rng);
    let line = |at: u8| format!("{} {}", if at == 0 { side } else { "move" }, one_of(MOVES, rng));
    let lines: Vec<String> = (0..3).map(line).collect();
    let word: String = (0..rng.u8(5..10)).map(|_| one_of("a;b;c", rng)).collect();
    let question = one_of(QUESTIONS, rng);
    format!("game G(w: text) {{\n{}\n}}\nlet h = G(\"{word}\")\n{question}", lines.join("\n"))
}
