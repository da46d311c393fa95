//! The section "Width": questions about many summands, parts, positions or cases.
//!
//! Each is asked at two sizes. No expected answer comes from the method that is measured. The
//! comment above a row says where it does come from.

use crate::rows::Row;
use crate::trial::Trial;

type Text = &'static str;

/// The smaller question of each row should take at most this long.
const SECONDS: f64 = 0.4;

/// `question` has `SIZE` in place of each size. Each size comes with some words that the answer must
/// hold.
fn row(name: Text, question: Text, sizes: [(Text, Text); 2]) -> Row {
    Row { name, trial: Trial::Width { question, sizes, seconds: SECONDS }, slow: false }
}

#[rustfmt::skip]
pub fn rows() -> Vec<Row> {
    vec![
        // The players take the switches in turn, so the first gains 1 on each pair.
        row("Outcome of n switches", "outcome(sum(+-k for k in 1..SIZE))", [("100", "N"), ("1000", "N")]),
        row("Left stop of n switches", "left_stop(sum(+-k for k in 1..SIZE))", [("100", "50"), ("1000", "500")]),
        // Counted from the Grundy values of Kayles by a separate program.
        row("Winning moves in Kayles heaps 1 to n", "len(winning(sum(Kayles(k) for k in 1..SIZE)))",
            [("300", "8678"), ("1000", "51264")]),
        // Retrograde analysis finds these draws.
        row("Value of Backsliding Toads and Frogs", r#"outcome(value(BackslidingToadsAndFrogs("SIZE")))"#,
            [("TTTT...FFFF", "D"), ("TTTTT...FFFFF", "D")]),
        // `upon` is `{upon | *}`. Only the pass and the move to `*` are worth making in the sum.
        row("Value of upon + *n", "value(upon + *SIZE)", [("120", "a{a|*121}"), ("360", "a{a|*361}")]),
        // The winning bites and the remotenesses were found by a separate program.
        row("Strategy of Chomp", "strategy(Chomp(SIZE), Left)",
            [("8, 10", "└─ Left bite row = 4, col = 5 !"), ("10, 11", "└─ Left bite row = 2, col = 2 !")]),
        row("Remoteness of Chomp", "remoteness(Chomp(SIZE))", [("8, 10", "45"), ("10, 11", "29")]),
        // There is a position for each lattice path across the bar, but for the one that leaves nothing.
        row("Positions of Chomp", "positions(Chomp(SIZE), Left)", [("8, 10", "43757"), ("10, 11", "352715")]),
        // OEIS A000055 and A000088.
        row("Trees on n vertices", "len(trees(SIZE))", [("16", "19320"), ("18", "123867")]),
        row("Graphs on n vertices", "len(graphs(SIZE))", [("8", "12346"), ("9", "274668")]),
        row("A table of n squares", "table k * k for k in 1..SIZE",
            [("1000000", "1000000000000"), ("10000000", "100000000000000")]),
        // A move can leave any smaller total, so the nimber is the total.
        row("A selective compound of three heaps", "grundy(selective(Nim(n) for n in SIZE))",
            [("20..22", "63"), ("44..46", "135")]),
        // The nimber is the least heap, and for a continued compound the greatest.
        row("A conjunctive compound of three heaps", "grundy(conjunctive(Nim(n) for n in SIZE))",
            [("20..22", "20"), ("44..46", "44")]),
        row("A continued compound of three heaps", "grundy(continued(Nim(n) for n in SIZE))",
            [("20..22", "22"), ("44..46", "46")]),
        // Every third symbol is an `a`.
        row("Indexing a text of 3n symbols", r#"let s = SIZE * "abc"; sum(1 for i in 0..len(s) - 1 if s[i] == 'a')"#,
            [("1000000", "1000000"), ("3000000", "3000000")]),
    ]
}
