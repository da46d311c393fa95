//! Random games whose moves walk along the lines of a board, as those of Reversi do. They are
//! compiled way by way (see `compiler::stage::bit_parallel`), and are for the fuzzers in
//! [`words`](super::words).

use super::programs::one_of;
use fastrand::Rng;

/// `risky` is an error where a run of three ends at the edge.
const FUNCTIONS: &str = "
def run(b: grid, c: cell, d: cell, s: symbol): int =
  if b[c + d] == s then 1 + run(b, c + d, d, s) else 0
def beyond(b: grid, c: cell, d: cell): cell =
  if b[c + d] == 'o' then beyond(b, c + d, d) else c + d
def closes(b: grid, c: cell, d: cell): bool =
  b[c + d] == 'x' or b[c + d] == 'o' and closes(b, c + d, d)
def trapped(b: grid, c: cell, d: cell, line: list<cell> = []): list<cell> =
  if b[c + d] == 'o' then trapped(b, c + d, d, line + [c + d])
  else if b[c + d] == 'x' then line else []
def stones(b: grid, c: cell, d: cell): list<cell> =
  if b[c + d] in ['x', 'o'] then [c + d] + stones(b, c + d, d) else []
def risky(b: grid, c: cell, d: cell) = 6 // (3 - run(b, c, d, 'o'))
";

/// Lists of cells. Some repeat a cell, and some may have one that is off the board.
const LISTS: &str = "[x for d in steps for x in trapped(b, c, d)];\
    [x for d in steps for x in stones(b, c, d) if b[x] == 'o'];\
    [x for d in steps if closes(b, c, d) for x in stones(b, c, d)];\
    [c + k * d for d in steps let n = run(b, c, d, 'o') if b[c + (n + 1) * d] == 'x' for k in 1..n];\
    [beyond(b, c, d) for d in steps if run(b, c, d, 'o') > 0];\
    [beyond(b, c, d) for d in steps if b[beyond(b, c, d)] == '.'];\
    [c + d for d in steps if run(b, c, d, 'x') + run(b, c, -d, 'x') >= 2];\
    [c + d for d in steps if b[c + d] == 'o' if risky(b, c, d) > 3];\
    [c for d in steps if b[c + d] == 'x'];\
    trapped(b, c, east) + stones(b, c, south);\
    (if b[c + north] == 'x' then stones(b, c, north) else trapped(b, c, west))";

const GUARDS: &str = ";if len(t) > 0;if len(t) > 0;if t != [];if t == [];if len(t) >= 2;\
    if len(t) == 1;if len(t) < 3;if len(t) > 5;if 1 < len(t);if any(b[x] == 'o' for x in t);\
    if any(closes(b, c, d) for d in steps);if len(t) > 0 and t[0][0] > 0;\
    let n = run(b, c, south, 'o') if n != len(t)";

const RESULTS: &str = "b.put(t + [c], 'x');b.put(t + [c], 'x');b.put(t, '.').put(c, 'o');\
    b.put(t[len(t) // 2..], 'x');b.put([x for x in t if b[x] == 'o'], '.');\
    b.put(c, if len(t) % 2 == 0 then 'x' else 'o');b.put(t + t, 'x').put(b.find('o')[1], '.')";

/// A game, and a list of its positions.
pub fn with_positions(rng: &mut Rng) -> String {
    let steps = one_of("orthogonal;[east, south];[(1, 1), west, (0, 2)];[north, north]", rng);
    let from = one_of("b.find('.');b.find('.');b.find('x');b.cells", rng);
    let [list, guard, result] = [LISTS, GUARDS, RESULTS].map(|choices| one_of(choices, rng));
    let (rows, cols) = [(3, 4), (4, 4), (5, 3), (1, 7), (4, 6), (8, 8)][rng.usize(..6)];
    let position = |_| {
        let mut random_row =
            || (0..cols).map(|_| ['.', 'x', 'o', 'o'][rng.usize(..4)]).collect::<String>();
        format!("G(\"{}\")", (0..rows).map(|_| random_row()).collect::<Vec<_>>().join("|"))
    };
    let positions = (0..8).map(position).collect::<Vec<_>>().join(", ");
    format!(
        "{FUNCTIONS}let steps = {steps}\ngame G(b: grid) {{\n\
        move for c in {from} let t = {list} {guard} -> G({result})\n}}\n[{positions}]"
    )
}

/// A game of a few pieces on a large board, which are kept as lists of places (see
/// `compiler::movegen::sparse_planes`), and a list of its positions. Some moves add pieces.
pub fn with_few_pieces(rng: &mut Rng) -> String {
    const MOVES: &str = "\"x.\" -> \".x\" turned;\"o|.\" -> \".|o\";\"x?|?.\" -> \".?|?x\" turned;\
        for c in b.find('o') -> G(b.put(c, '.'));for c in b.find('x') -> G(b.put(c, 'o'));\
        \"x.\" -> \"#x\" turned;\"o.\" -> \"oo\";-> G(b.swap('x', 'o'));\
        -> G(b.put(b.find('x')[0], '.').put((0, 0), 'x'))";
    let (rows, cols) = [(7, 9), (8, 8), (5, 13), (12, 8), (10, 13)][rng.usize(..5)];
    let counts = [('x', rng.usize(1..3)), ('o', rng.usize(1..4))];
    let position = |_| {
        let mut board = format!("grid({rows}, {cols})");
        for (symbol, count) in counts {
            for _ in 0..count {
                // The last cell has the largest place, and so is chosen often.
                let [row, col] = [rows, cols].map(|side| rng.usize(..side + 3).min(side - 1));
                board += &format!(".put(({row}, {col}), '{symbol}')");
            }
        }
        format!("G({board})")
    };
    let positions = (0..4).map(position).collect::<Vec<_>>().join(", ");
    let [first, second] = [(); 2].map(|()| one_of(MOVES, rng));
    format!(
        "game G(b: grid) {{\nmove {first}\nmove {second}\nmove \"xo\" -> \"ox\"\n}}\n[{positions}]"
    )
}
