//! Random games for the fuzzers in [`words`](super::words), made mostly of the constructs that
//! `compiler::stage` can compile to word code.
//!
//! The games are made from templates. A string of templates lists its alternatives with `;` between
//! them, and an empty alternative stands for no text at all.

use super::programs::{NAMES_SYMBOLS, expression, one_of};
use fastrand::Rng;

/// The ways to write an expression of one type. In a template, `«type»` stands for a random
/// expression.
pub struct Production {
    /// A type of the language; or `vertex` or `steps`, for values that suit those roles.
    pub ty: &'static str,
    pub leaves: &'static str,
    pub templates: &'static str,
}

pub struct Grammar {
    pub productions: &'static [Production],
    /// Whether an expression now and then comes from the grammar of the whole language.
    pub mixes_in_the_language: bool,
}

const GRAMMAR: Grammar = Grammar { productions: PRODUCTIONS, mixes_in_the_language: true };

/// Every scope has the names of [`FIELDS`].
const PRODUCTIONS: &[Production] = &[
    Production {
        ty: "int",
        leaves: "n;n;n;k;k;0;1;2;3;(-1);63;64",
        templates: "(«int» + «int»);(«int» - «int»);(«int» * «int»);(«int» // «int»);(«int» % 3);\
            («int» // 7);(«int» % «int»);(«int» xor «int»);bit_or(«int», «int»);\
            bit_and(«int», «int»);ones(«int»);valuation(«int», 2);valuation(«int», 3);\
            binomial(«int», 2);sum(n - k for [n, k] in subsets(«list<int>», 2));\
            sum(n - k for [n, k] in [«list<int>»]);min(«int», «int»);max(«int», «int»);\
            abs(«int»);isqrt(abs(«int»));gcd(«int», «int»);pow(2, «int» % 9);pow(«int», 2);\
            «cell»[0];«cell»[1];len(«list<int>»);len(«set<int>»);len(«list<cell>»);\
            sum(«list<int>»);nim_sum(«set<int>»);max(«list<int>»);min(«set<int>»);\
            «list<int>»[«int»];xs[0];count(«list<int>», «int»);g.degree(«vertex»);\
            len(«graph».edges);«graph».distance(«vertex», «vertex»);\
            len(«graph».components);«grid».longest(«symbol», «steps»);\
            sum(1 for c in «list<cell>» if «bool»);sum(«int» for n in «list<int>»);\
            sum(«int» for xs in partitions(«int», 3));sum(«int» for s in subsets(«set<int>», 2));\
            sum(«int» for xs in subsets(«list<int>», 2));\
            sum(«int» for s in subsets({m for m in «set<int>» if m < 4}));\
            sum(«int» for g in «graph».components)",
    },
    Production { ty: "vertex", leaves: "n;n;k;0;1", templates: "«int»" },
    Production {
        ty: "bool",
        leaves: "(n > k);(b[c] == '.');(b[c] == 'x');(n in s)",
        templates: "(«int» < «int»);(«int» == «int»);(«int» >= «int»);(«bool» and «bool»);\
            («bool» or «bool»);(not «bool»);(«symbol» == «symbol»);(«symbol» != «symbol»);\
            («symbol» in ['x', 'o']);(«int» in «set<int>»);(«int» not in «list<int>»);\
            («cell» in «list<cell>»);(«cell» < «cell»);(«set<int>» <= «set<int>»);\
            («set<int>» < «set<int>»);(«list<int>» == «list<int>»);(«grid» == «grid»);\
            («graph» == «graph»);(g.reach([0]) == g);is_prime(«int»);\
            any(«bool» for c in «list<cell>»);all(«bool» for c in «list<cell>» if «bool»);\
            any(«bool» for n in «set<int>»);all(«bool» for k in «list<int>»);\
            any(«bool» for n in «set<int>» for k in «list<int>»);«grid».has(\"x.\");\
            («grid».longest(«symbol», «steps») >= 2);\
            all(n - j * k in s for j in 1..n // max(k, 1));\
            any(«bool» for c in «list<cell>» if b[c] != '.' for c in b.group(c, «steps»));\
            any(«bool» for n in g.vertices for n in g.neighbours(n))",
    },
    Production {
        ty: "symbol",
        leaves: "'x';'o';'.';b[c];b[c]",
        templates: "«grid»[«cell»];«graph»[«vertex»];edge",
    },
    Production {
        ty: "steps",
        leaves: "orthogonal;king;hex;[east];[north, south];knight",
        templates: "diagonal",
    },
    Production {
        ty: "cell",
        leaves: "c;c;c;(0, 1);(n, k)",
        templates: "(«cell» + «cell»);(«cell» + east);(«cell» - north);(«int» * south + «cell»);\
            («int», «int»);«list<cell>»[0]",
    },
    Production {
        ty: "list<cell>",
        leaves: "b.cells;b.find('.');b.find('x');king",
        templates: "«grid».find(«symbol»);b.around(«cell», «steps»);«grid».slide(«cell», «steps»);\
            b.ray(«cell», east);list(«grid».group(«cell», «steps»));\
            [c for c in «list<cell>» if «bool»];[«cell» for c in «list<cell>»];[«cell», «cell»];\
            («list<cell>» + [«cell»]);sort(«list<cell>»);zip(«list<int>», «list<int>»);\
            [(u, v) for (u, v, mark) in «graph».edges]",
    },
    Production {
        ty: "list<int>",
        leaves: "xs;xs;xs;(0..n);(1..3)",
        templates: "[«int», «int»];[«int» for n in «list<int>» if «bool»];\
            [n for n in «set<int>» if «bool»];[«int» for k in indices(xs)];(«int»..«int»);\
            («list<int>» + «list<int>»);«list<int>»[«int»..];«list<int>»[«int»..«int»];\
            «list<int>».put(«int», «int»);«list<int>».remove(«int»);sort(«list<int>»);\
            reverse(«list<int>»);list(«set<int>»);repeat(«int», «int»);digits(«int»);\
            digits(«int», «int»);divisors(«int»);«graph».vertices;«graph».find(«symbol»);\
            sort(xs + xs + xs + xs + «list<int>»)",
    },
    Production {
        ty: "set<int>",
        leaves: "s;s;s;{1, 2};g.neighbours(n)",
        templates: "(«set<int>» + «set<int>»);(«set<int>» - «set<int>»);(«set<int>» + {«int»});\
            («set<int>» - {«int»});set(«list<int>»);{n for n in «set<int>» if «bool»};\
            {«int» for n in «set<int>»};«graph».neighbours(«vertex»)",
    },
    Production {
        ty: "grid",
        leaves: "b",
        templates: "«grid».put(«cell», «symbol»);«grid».put(«list<cell>», «symbol»);\
            «grid».swap('x', 'o');«grid».swap('.', 'x');«grid».flips[1];«grid».images[6];\
            «grid».transpose",
    },
    Production {
        ty: "graph",
        leaves: "g",
        templates: "«graph».without(«list<int>»);«graph».only(«set<int>»);\
            «graph».reach([«vertex»]);«graph».put(«vertex», «symbol»);\
            «graph».put(«set<int>», 'o');«graph».cut((«vertex», «vertex»));\
            «graph».join((«vertex», «vertex»));«graph».put((«vertex», «vertex»), 'x');\
            «graph».swap('x', 'o');\
            graph([(u, v) for (u, v, mark) in «graph».edges if «bool»], g.vertices);\
            graph([(u, v, mark) for (u, v, mark) in «graph».edges if u != «vertex»]);\
            graph(«graph».edges + [(«vertex», «vertex», 'x')], «list<int>»);\
            graph([(min(u, «vertex»), v) for (u, v, mark) in «graph».edges], «int»);\
            «graph».cut([(0, v) for v in «set<int>»]);\
            «graph».cut([(u, v, mark) for (u, v, mark) in g.edges if «bool»])",
    },
];

/// The fields of the games of [`with_positions`], with their types.
const FIELDS: [(&str, &str); 7] = [
    ("n", "int"),
    ("k", "int"),
    ("c", "cell"),
    ("b", "grid"),
    ("g", "graph"),
    ("xs", "list<int>"),
    ("s", "set<int>"),
];

impl Grammar {
    /// A template with a random expression, at most `depth` deep, in each of its holes.
    pub fn filled(&self, template: &str, depth: u32, rng: &mut Rng) -> String {
        let fill = |(at, piece): (usize, &str)| {
            if at % 2 == 0 { piece.into() } else { self.random_expression(piece, depth, rng) }
        };
        template.split(['«', '»']).enumerate().map(fill).collect()
    }

    fn random_expression(&self, ty: &str, depth: u32, rng: &mut Rng) -> String {
        let Production { leaves, templates, .. } =
            self.productions.iter().find(|one| one.ty == ty).unwrap();
        match rng.u8(..40) {
            _ if depth == 0 => one_of(leaves, rng).into(),
            0..8 => one_of(leaves, rng).into(),
            8..10 => self.filled(&format!("(if «bool» then «{ty}» else «{ty}»)"), depth - 1, rng),
            10 if self.mixes_in_the_language && !["vertex", "steps"].contains(&ty) => {
                expression(ty, 1, rng)
            }
            _ => self.filled(one_of(templates, rng), depth - 1, rng),
        }
    }
}

/// From one to `most` random ints, with commas between them.
fn some_ints(range: std::ops::Range<i64>, most: usize, rng: &mut Rng) -> String {
    let ints: Vec<_> =
        (0..rng.usize(1..=most)).map(|_| rng.i64(range.clone()).to_string()).collect();
    ints.join(", ")
}

/// A game with one random move line, followed by a list of its positions. A second line, which is
/// never played, changes every field, so that none is compiled as a constant. Boards and sets often
/// just fit in a 64-bit word, or just fail to.
pub fn with_positions(rng: &mut Rng) -> String {
    const CLAUSES: &str = ";;;if «bool»;for c in «list<cell>» if «bool»;\
        for n in «set<int>» if «bool» let k = «int»;for k in «list<int>»";
    const GRAPHS: &str = "cycle(5);lattice(2, 3);complete(4);star(4);path(63);path(65);\
        graph([(0, 0, 'x'), (0, 1, 'x'), (0, 1, 'o'), (1, 3, '.')])";
    let (field, ty) = FIELDS[rng.usize(..FIELDS.len())];
    let clauses = one_of(CLAUSES, rng);
    let line =
        GRAMMAR.filled(&format!("move {clauses} -> with({field} = «{ty}»)"), rng.u32(1..4), rng);
    let sizes = [(2, 3), (3, 3), (3, 3), (1, 5), (4, 3), (7, 9), (8, 8), (5, 13)];
    let (rows, cols) = sizes[rng.usize(..sizes.len())];
    let least = [0, 0, -3][rng.usize(..3)];
    let end = [6, 6, 9, 63, 64, 65][rng.usize(..6)];
    let graph = one_of(GRAPHS, rng);
    let wrap = one_of("grid;grid;cylinder;torus", rng);
    let position = |_| {
        let mut random_row =
            || (0..cols).map(|_| ['.', '.', 'x', 'o'][rng.usize(..4)]).collect::<String>();
        let board = (0..rows).map(|_| random_row()).collect::<Vec<_>>().join("|");
        let ranges = [least..5, least..4, 0..rows, 0..cols, 2..11];
        let [n, k, row, col, deleted] = ranges.map(|range| rng.i64(range));
        let xs = some_ints(least..6, 4, rng);
        let s = format!("{{{}, {}}}", some_ints(least..end, 6, rng), end - 1);
        let g = format!("{graph}.put(1, '{}').without([{deleted}])", one_of("x;.;o", rng));
        format!("G({n}, {k}, ({row}, {col}), {wrap}(\"{board}\"), {g}, [{xs}], {s})")
    };
    let positions = (0..12).map(position).collect::<Vec<_>>().join(",\n");
    format!(
        "game G(n, k, c: cell, b: grid, g: graph, xs: list<int>, s: set<int>) {{\n{line}\n\
        move if k == 7777 -> G(0, 0, c + c, b.swap('x', 'o'), g.without([0]), xs + xs, s + s)\n}}\n\
        [G(0, 0, (0, 0), {wrap}(grid({rows}, {cols})), {graph}, [0], {{0}}), {positions}]"
    )
}

/// Random arithmetic on the counter `k` and the fields `n` and `m`. Much of it is monotone in `k`,
/// and some of it overflows or divides by zero partway through the range.
fn term_of_counter(depth: u32, rng: &mut Rng) -> String {
    const TEMPLATES: &str = "(? + ?);(? + ?);(? - ?);(? * ?);(? * ?);(? // 3);(? // k);(? // ?);\
        (-?);min(?, ?);max(?, ?);abs(?);isqrt(?);pow(?, 2);pow(?, 7);(? % 5)";
    if depth == 0 || rng.u8(..4) == 0 {
        return one_of("k;k;k;k;n;n;m;1;2;30;(-40)", rng).into();
    }
    with_each_hole(one_of(TEMPLATES, rng), || term_of_counter(depth - 1, rng))
}

/// A template with each `?` replaced.
fn with_each_hole(template: &str, mut fill: impl FnMut() -> String) -> String {
    template.split_inclusive('?').map(|piece| piece.replace('?', &fill())).collect()
}

/// A game whose one move loops over a long range with random guards, followed by a list of its
/// positions.
pub fn with_guarded_range(rng: &mut Rng) -> String {
    const CLAUSES: &str = "if ? <= n;if ? < ?;if n > ?;if not ? >= ?;if ? <= n and ? < ?;\
        if ? < ? or ? <= n;let s = ? if s <= n;let s = ? if ? > s if k < 90;\
        if ? != 7 and k * k < n";
    let first = one_of("1;1;1;0;-9;m", rng);
    let clauses = with_each_hole(one_of(CLAUSES, rng), || term_of_counter(2, rng));
    let least = [0, 0, -9][rng.usize(..3)];
    let position = |_| format!("G({}, {})", rng.i64(0..700), rng.i64(least..10));
    let positions = (0..4).map(position).collect::<Vec<_>>().join(", ");
    format!(
        "game G(n, m) {{\nleft for k in {first}..n {clauses} -> G(k, 0)\n}}\n\
        [G(700, 9), {positions}]"
    )
}

/// The parts from which one kind of small game is put together. Many of the lines and conditions
/// keep some symmetry of the board, and many do not.
struct SmallGame {
    fields: &'static str,
    /// The arguments of the first position.
    starts: &'static str,
    /// Move lines, in which each `?` stands for a condition.
    moves: &'static str,
    /// Conditions for the moves and for the endings.
    conditions: &'static str,
}

const SMALL_GAMES: [SmallGame; 6] = [
    SmallGame {
        fields: "g: digraph, c",
        starts: "digraph([(0, 1), (1, 2), (2, 0), (2, 3), (3, 2), (4, 3)]), 0;\
            digraph([(u, (u + d) % 6) for u in 0..5 for d in 1..2]), 1;\
            orientations(lattice(2, 3))[5], 2;\
            digraph([(0, 0), (0, 1), (2, 1), (2, 3), (4, 3)]), 0",
        moves: "move for p in g.vertices if ? -> G(g.without(g.successors(p) + {p}), c);\
            left for p in g.vertices if ? -> G(g.without(g.predecessors(p) + {p}), c);\
            move if c in g.vertices for p in g.successors(c) if ? -> G(g.cut((c, p)), p);\
            right for (p, q, m) in g.arcs if ? -> G(g.without([q]), c);\
            move for (p, q, m) in g.arcs if ? -> G(g.cut((p, q)).reach([p]), c);\
            move for p in g.find('.') if ? -> G(g.put(p, me.pick('x', 'o')), c);\
            move for p in g.vertices if ? -> sum(G(h, c) for h in g.without([p]).components);\
            right for p in g.vertices if ? -> G(g.without(g.neighbours(p) + {p}), c)",
        conditions: "true;true;c in g.find('x');len(g.components) > 1;\
            any(len(g.successors(u)) == 0 for u in g.vertices);\
            any(g.degree(u) == 1 for u in g.vertices);len(g.arcs) < 4",
    },
    SmallGame {
        fields: "b: grid",
        starts: "torus(grid(2, 3));torus(grid(3, 3));cylinder(\"x.o|...|o.x\");\
            cylinder(\".x..o.\");torus(\".x|o.|..\");cylinder(grid(2, 4));torus(\".|.|x|.\")",
        moves: "move for p in b.find('.') if ? -> G(b.put(p, me.pick('x', 'o')));\
            left \"x.\" -> \"#x\" turned;right \".|.\" -> \"o|o\";move \"..\" -> \"xo\" mirrored;\
            move \".?.\" -> \"x?o\";left \"S.\" -> \"#S\" turned where 'S' in \"xo\";right for p \
            in b.find('o') for q in b.slide(p, king) if ? -> G(b.put(p, '#').put(q, 'o'));\
            move for p in b.find('.') if ? -> G(b.put([p] + b.around(p, hex), '#'));move for p \
            in b.find('.') if b[p + south] == '.' and ? -> G(b.put([p, p + south], 'x'))",
        conditions: "true;true;b[(0, -1)] == '.';b.longest('x', king) >= 2;\
            b.longest('o', [east]) < 3;b.has(\"ox\");len(b.group((0, 0), orthogonal)) > 2",
    },
    SmallGame {
        fields: "b: grid, c: cell",
        starts: "grid(2, 3), (0, 1);grid(3, 3), (1, 1);\"x.o|...|o.x\", (1, 1);\
            \".x.|.o.\", (0, 0);grid(1, 7), (0, 3)",
        moves: "move for p in b.find('.') if ? -> G(b.put(p, me.pick('x', 'o')), c);\
            move for p in b.cells if b[p] == '.' and ? -> G(b.put(p, 'x'), p);\
            move for d in king let p = c + d if b[p] == '.' and ? -> G(b.put(p, 'o'), p);\
            left \"x.\" -> \".x\" turned;right \".|.\" -> \"o|o\";move \"..\" -> \"xo\" mirrored;\
            right for p in b.slide(c, orthogonal) if ? -> G(b, p);\
            move for p in b.find('x') if ? -> G(b.put(b.around(p, hex), '.'), c)",
        conditions: "true;true;b[c + south] != '.';c[0] == 0;c[1] > 0;b[c] == 'x';\
            b.longest('x', king) >= 2;b.longest('o', [east]) >= 2;len(b.find('o')) % 2 == 1;\
            any(r == 0 for (r, q) in b.find('x'));b.has(\"xo\");b[(0, 0)] == 'x';\
            any(b[y] == 'o' for y in b.around(c, orthogonal));b.find('.')[0..0] == [c]",
    },
    SmallGame {
        fields: "g: graph, c",
        starts: "cycle(6), 0;lattice(2, 3), 1;complete(4), 0;path(7), 3;star(4), 0",
        moves: "move for p in g.vertices if ? -> G(g.without(g.neighbours(p) + {p}), c);\
            move for p in g.find('.') if ? -> G(g.put(p, me.pick('x', 'o')), c);\
            move if c in g.vertices for p in g.neighbours(c) if ? -> G(g.cut((c, p)), p);\
            left for (p, q, m) in g.edges if ? -> G(g.without([p, q]), c);\
            right for (p, q, m) in g.edges if ? -> G(g.without([p]), c);\
            move for e in g.edges -> G(g.cut(e), c);\
            move if c in g.vertices for p in g.neighbours(c) -> G(g, p);\
            move for p in g.vertices if ? -> sum(G(h, c) for h in g.without([p]).components)",
        conditions: "true;true;c in g.find('x');c % 2 == 0;len(g.components) > 1;0 in g.vertices;\
            any(g.degree(v) == 0 for v in g.vertices);\
            any(g[u] == 'x' for v in g.find('x') for u in g.neighbours(v));\
            sum(g.vertices) % 2 == 0;len(g.edges) < 3",
    },
    SmallGame {
        fields: "a, c",
        starts: "9, 7;20, 3;(-2), 12;14, 14",
        moves: "move for p in 1..a if ? -> G(a - p, c);\
            left for p in 1..min(a, c) if ? -> G(a - p, c - p);right if c > 0 -> G(c - 1, a);\
            move for p in 1..c - 1 if ? -> G(a // 2, p) + G(0, c - p);\
            move if 0 < c and a < 25 -> G(a + 2, c - 1);move if a == 3 -> *(abs(c));\
            right if c == 2 -> a;move if a > 0 -> -G(a - 1, c);move if a == 1 -> 0;\
            left if c == 1 -> G(a, 3)",
        conditions: "true;true;a % 3 == 0;c < 2;is_prime(a);a > c;gcd(a, c) == 2;a == 5 and c == 1",
    },
    SmallGame {
        fields: "xs: list<int>, s: set<int>",
        starts: "[3, 2, 3], {1, 2, 5};[4, 1], {-1, 2, 3, 63};[2, 2, 1, 2], {0, 64}",
        moves: "move for p in indices(xs) if xs[p] > 0 and ? -> G(xs.put(p, xs[p] - 1), s);\
            left for p in indices(xs) if ? -> G(xs.remove(p), s);\
            move for p in s if ? -> G(xs, s - {p});\
            right for p in s if p > 0 and ? -> G(xs, s - {p} + {p // 2});\
            move for p in indices(xs) if xs[p] > 1 -> G(sort(xs.remove(p) + [1, xs[p] - 1]), s);\
            move if len(s) > 2 -> G(reverse(xs), s)",
        conditions: "true;true;len(xs) in s;sum(xs) % 2 == 0;len(s) == 1;0 in xs;\
            any(m + 1 in s for m in s)",
    },
];

/// A game that is small enough for the plain rules to solve, and a question about it. It may have
/// endings, scores or extra turns.
pub fn small(rng: &mut Rng) -> String {
    const ENDINGS: &str = "previous wins if not (?);next wins if not (?);left wins if not (?);\
        right wins if stuck;draw if stuck;draw if not (?) and stuck";
    const QUESTIONS: &str = "outcome(h);outcome(h);value(h);value(h);misere(h);\
        [label for (label, to) in winning(h, Right)];\
        [outcome(to) for (label, to) in moves(h, Left)]";
    let SmallGame { fields, starts, moves, conditions } =
        SMALL_GAMES[rng.usize(..SMALL_GAMES.len())];
    let effects = one_of(";;;; again if ?; gain (if ? then 2 else -1) again if ?; gain 1", rng);
    let with_effects =
        |line: &str| format!("{line}{}", if line.contains("->") { effects } else { "" });
    let mut lines: Vec<String> =
        (0..rng.u8(1..4)).map(|_| with_effects(one_of(moves, rng))).collect();
    let is_scored = lines.concat().contains("gain");
    if is_scored {
        lines.push(one_of(";score me.pick(1, 3);score if ? then 1 else -2", rng).into());
    } else if rng.bool() && !lines.concat().contains("+ G") {
        lines.extend((0..rng.u8(1..3)).map(|_| one_of(ENDINGS, rng).into()));
    }
    let lines = with_each_hole(&lines.join("\n"), || one_of(conditions, rng).into());
    let questions = match effects {
        "" => QUESTIONS,
        _ if is_scored => "outcome(h);(left_score(h), right_score(h))",
        _ => "outcome(h);outcome(h);misere(h);[label for (label, to) in winning(h, Right)]",
    };
    let question = one_of(questions, rng);
    let start = one_of(starts, rng);
    format!("game G({fields}) {{\n{NAMES_SYMBOLS}\n{lines}\n}}\nlet h = G({start})\n{question}")
}

/// A small game, and a question that lists all its positions: how long it lasts, or how many they
/// are.
pub fn small_and_listed(rng: &mut Rng) -> String {
    const QUESTIONS: &str = "positions(h, Left);positions(h, Right);remoteness(h, Left);\
        [remoteness(to, Left) for (label, to) in moves(h, Right)];remoteness(misere_play(h), Right);\
        suspense(h, Right)";
    let script = small(rng);
    let (game, _) = script.rsplit_once('\n').expect("the question is the last line");
    format!("{game}\n{}", one_of(QUESTIONS, rng))
}

/// A small game with a `require` that its moves may break, and a question for which every position
/// is entered.
pub fn with_requirement(rng: &mut Rng) -> String {
    const OF_GRIDS: &str = "all(b[p] in \"xo.\" for p in b.cells);\
        all(b[p] != 'o' for p in b.cells);all(b[p] != '#' for p in b.cells);\
        len(b.find('x')) <= 2;b.rows < 5";
    let script = std::iter::repeat_with(|| small(rng)).find(|script| {
        !["wins if", "draw if", " again", " gain"].iter().any(|phrase| script.contains(phrase))
    });
    let script = script.expect("the supply of games has no end");
    let is_same_kind = |kind: &&SmallGame| script.starts_with(&format!("game G({}) ", kind.fields));
    let SmallGame { fields, conditions, .. } = SMALL_GAMES.iter().find(is_same_kind).unwrap();
    let requirement = if fields.starts_with("b: grid") && rng.bool() {
        one_of(OF_GRIDS, rng).into()
    } else {
        format!("{}({})", one_of(";not ", rng), one_of(conditions, rng))
    };
    let rules = script.rsplit_once('\n').unwrap().0;
    format!("{}\nvalue(h)", rules.replacen("{\n", &format!("{{\nrequire {requirement}\n"), 1))
}
