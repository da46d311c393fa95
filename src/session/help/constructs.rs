//! The help on the parts of the language that are not functions. The functions have theirs in the
//! table of built-ins. `:help`, an editor's hover and the list of keywords all read this table.

use crate::language::syntax::RESERVED;

/// The help on one construct of the language.
pub struct Construct {
    /// The words that find it. The overview lists the first.
    pub words: &'static [&'static str],
    pub help: &'static str,
    pub sample: &'static str,
}

pub const CONSTRUCTS: &[Construct] = &[
    Construct {
        words: &["game"],
        help: "Defines a ruleset. Its fields are the whole position, and its lines are moves, \
            endings, `require` and hints.",
        sample: "game Beads(n) { move take for k in 1..2 if k <= n -> Beads(n - k) }",
    },
    Construct {
        words: &["move", "left", "right", "me", "with"],
        help: "A line of a game. Each case of its clauses is one move, for Left, for Right or \
            for either. `me` is the mover, and `with` changes some fields.",
        sample: "left cut for c in 1..cols - 1 -> CutCake(rows, c) + CutCake(rows, cols - c)",
    },
    Construct {
        words: &["turned", "mirrored"],
        help: "In a game with one grid, or one text, a move can be a picture before and after. \
            `?` matches any symbol; `mirrored` and `turned` add its reflections and rotations; \
            `where 'S' in \"ab\"` makes one for each symbol.",
        sample: "left \"xo\" -> \".x\" turned",
    },
    Construct {
        words: &["wins", "draw", "previous", "next", "stuck"],
        help: "An ending: `left wins`, `right wins`, `previous wins`, `next wins` or `draw`, if \
            a condition holds. Endings are tried in order before any move. `stuck` says that the \
            mover has no move.",
        sample: "left wins if board.has(\"ooo\")",
    },
    Construct {
        words: &["gain", "again", "score"],
        help: "After a move, `gain` gives the mover points and `again` another turn, perhaps \
            `if` a condition holds. A `score` line is added for Left when the player to move is \
            stuck.",
        sample: "move take for k in 1..2 if k <= n -> Pile(n - k) gain k again if k == 2",
    },
    Construct {
        words: &["labels"],
        help: "A name that touches a brace labels that form, so that a loopy game can lead back \
            to it. `s & t` has the onside of `s` and the offside of `t`.",
        sample: "a{0 | a} + under == over & under",
    },
    Construct {
        words: &["require"],
        help: "States which positions make sense. Any other is refused, whether you write it or \
            a move leads to it.",
        sample: "require n >= 0",
    },
    Construct {
        words: &["split", "same", "opposite"],
        help: "A hint: this position is the sum of, the same as, or the negative of others. It \
            is used only if upstar can prove it, and most are found without being written; \
            `:facts` lists them.",
        sample: "split Amazons(part) for part in b.regions(king, '#')",
    },
    Construct {
        words: &["assume"],
        help: "Before a hint: use it even if it cannot be proved. It is tested on small \
            positions, each answer that rests on it says so, and `prove` never uses it.",
        sample: "assume same Pile(n % 4) if n >= 4",
    },
    Construct {
        words: &["show"],
        help: "Says how a game's positions are drawn: as a grid, a graph, text, or by \
            `chequered`, `hexagons`, `points`, `holes`, `dots`, `numbered`, `counters`, `coins`, \
            `pits` or `grounded`. `glyph`, `sides` and `goal` add to those. It changes no answer.",
        sample: "show counters([n])",
    },
    Construct {
        words: &["def", "let", "where"],
        help: "`def` defines a function, with local names after `where`, and `let` a constant. A \
            recursive function states the type of its result.",
        sample: "def Square(n) = Domineering(grid(n, n))",
    },
    Construct {
        words: &["use"],
        help: "Loads another file's definitions. The path is relative to this file.",
        sample: "use \"mine.cgt\"",
    },
    Construct {
        words: &["check"],
        help: "Tests a claim or a conjecture on every case, in order, and shows the first \
            counterexample.",
        sample: "check grundy(Nim(n)) == n for n in 0..100",
    },
    Construct {
        words: &["table"],
        help: "Tabulates results: one `for` gives a row, two give a grid, and more give a list.",
        sample: "table outcome(CutCake(r, c)) for r in 1..8 for c in 1..8",
    },
    Construct {
        words: &["guess"],
        help: "Looks for a pattern, period or formula that fits the results, and writes it as a \
            check.",
        sample: "guess grundy(Beads(n)) for n in 0..100",
    },
    Construct {
        words: &["prove"],
        help: "Decides a claim for every case, and writes out the proof or a counterexample. A \
            range may be open. It takes games whose fields are ints.",
        sample: "prove (outcome(Beads(n)) == P) == (n % 4 == 3) for n in 1..",
    },
    Construct {
        words: &["literals"],
        help: "Values are written as numbers (-3/4), nimbers (*, *5), ups and downs (^, v, ^3), \
            switches (+-1) and forms ({0, * | 1}), and they add.",
        sample: "{2 | 1} + ^ + *3",
    },
];

/// The words that have a meaning in the language itself. Most of them can be names too.
pub fn keywords() -> impl Iterator<Item = &'static str> {
    let words = CONSTRUCTS.iter().flat_map(|construct| construct.words.iter().copied());
    // These two words only name topics of help.
    words.filter(|word| !["labels", "literals"].contains(word)).chain(RESERVED)
}
