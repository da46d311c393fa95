//! For each typing rule of the provers, a game that the rule proves and a near miss that it must
//! not.
//!
//! An example has some lines with `@` in them, and two things to put there. With the first, the
//! proof must go through, and for a symmetry it must use the rule that is named. With the second it
//! must fail, and some position must show that the claim is really false.

use super::positions::PositionKind::{
    self, Digraph, Family, Graph, Grid, List, Text, TwoInts, TwoLists,
};
use super::witness::{Witness, positions_of, with_rules};
use crate::base::budget::Budget;
use crate::base::stack::on_large_stack;
use crate::board::Transform;
use crate::compiler::facts::{
    Decomposition, Facts, Generality, Hypothesis, Mapping, Motion, Renaming, Symmetry, prove_split,
    prove_symmetry, rule_names,
};
use crate::engine::game::{Shortcuts, Term};
use crate::theory::Player;
use fastrand::Rng;

/// The symmetry that an example is about.
#[derive(Clone, Copy)]
enum Claim {
    Turned(Transform),
    Renumbered,
    Reordered,
    /// The symbols `x` and `o`, or the two fields, are exchanged.
    Exchanged {
        negates: bool,
    },
}

use Claim::{Renumbered, Reordered};
const MIRRORED: Claim = Claim::Turned(Transform::MIRROR);
const TRANSPOSED: Claim = Claim::Turned(Transform::TRANSPOSE);
const EXCHANGED: Claim = Claim::Exchanged { negates: false };
const NEGATED: Claim = Claim::Exchanged { negates: true };

/// Two recursive functions that count empty cells along a line. `drift` turns east after its first
/// step.
const DEFINITIONS: &str = "
    def run(b: grid, c: cell, d: cell, k): int =
      if k > 0 and b[c] == '.' then 1 + run(b, c + d, d, k - 1) else 0
    def drift(b: grid, c: cell, d: cell, k): int =
      if k > 0 and b[c] == '.' then 1 + drift(b, c + d, east, k - 1) else 0";

/// Each example has the name of a rule, the fields, the claim, the lines, and the two fillings.
const SYMMETRIES: &[(&str, PositionKind, Claim, &str, [&str; 2])] = &[
    (
        "equality",
        Graph,
        Renumbered,
        "move for u in g.vertices for w in g.neighbours(u) if u @ w -> G(g.without(u))",
        ["!=", "<"],
    ),
    (
        "sets",
        Family,
        Renumbered,
        "move for t in s -> G({own for own in s if not @})",
        ["t <= own", "min(t) <= min(own)"],
    ),
    (
        "totals",
        List,
        Reordered,
        "move for i in indices(h) if h[i] == @ -> G(h.remove(i))",
        ["max(h)", "h[0]"],
    ),
    (
        "lists in step",
        Grid,
        MIRRORED,
        "move for c in b.find('.') for d in king let line = @ if len(line) > 1 \
         -> G(b.put(line[1], '#'))",
        ["b.ray(c, d)", "sort(b.ray(c, d))"],
    ),
    (
        "pictures in text",
        Text,
        EXCHANGED,
        "move \"x.\" -> \"..\"; move \"o.\" -> @",
        ["\"..\"", "\".o\""],
    ),
    (
        "reordered lists",
        List,
        Reordered,
        "move for i in indices(h) if h[i] > 0 -> G(h.put(i, h[i] - @))",
        ["1", "i"],
    ),
    (
        "bags",
        Graph,
        Renumbered,
        "move for u in g.vertices for some in subsets(g.neighbours(u)) -> G(g.without(@))",
        ["list(some) + [u]", "list(some) + [min(some + {u})]"],
    ),
    (
        "steps",
        Grid,
        MIRRORED,
        "move for c in b.find('.') for d in orthogonal if b[@] == 'x' -> G(b.put(c, '#'))",
        ["c + 2 * d", "2 * c + d"],
    ),
    (
        "symbols on a board",
        Grid,
        EXCHANGED,
        "move for c in b.cells if b[c] @ -> G(b.put(c, '#'))",
        ["in \"xo\"", "> 'p'"],
    ),
    (
        "lines on a grid",
        Grid,
        TRANSPOSED,
        "move for c in b.find('x') -> G(b.put(b.slide(c, @), '#'))",
        ["[south, east]", "[south, west]"],
    ),
    (
        "adjacency",
        Digraph,
        Renumbered,
        "move for u in g.vertices -> G(g.without(g.successors(u) + {@}))",
        ["u", "g.vertices[0]"],
    ),
    (
        "edges",
        Graph,
        Renumbered,
        "move for (u, w, s) in g.edges -> G(g.cut((u, w)).without(@))",
        ["[u, w]", "[u]"],
    ),
    (
        "negated numbers",
        TwoInts,
        NEGATED,
        "left if a > 0 -> G(a - 1, b); right if b > 0 -> G(a, b - 1); score (a - b) * @",
        ["(a + b)", "(a - b)"],
    ),
    (
        "sums of games",
        TwoInts,
        NEGATED,
        "left if a > 1 -> G(a - 2, b) + 1; right if b > 1 -> G(a, b - 2) + @",
        ["(-1)", "1"],
    ),
    (
        "picture moves",
        Grid,
        MIRRORED,
        "move \"x.\" -> \"#x\"; move \".x\" -> @",
        ["\"x#\"", "\"#x\""],
    ),
    (
        "unordered pairs",
        List,
        Reordered,
        "move for i in indices(h) for j in 0..i - 1 if h[i] @ h[j] -> G(h.put(i, 0).put(j, 0))",
        ["!=", "<"],
    ),
    (
        "unordered pairs",
        List,
        Reordered,
        "move for [i, j] in subsets(indices(h), 2) -> G(h.put(i, h[i] // 2).put(j, h[j] // @))",
        ["2", "3"],
    ),
    (
        "conversions",
        List,
        Reordered,
        "move for [i, j] in subsets(indices(h), 2) if @ -> G(h.put(i, 0).put(j, 0))",
        ["h[i] == h[j]", "j == i + 1"],
    ),
    (
        "canonical forms",
        Graph,
        Renumbered,
        "move for u in g.vertices if len(@.neighbours(min(@.vertices))) > 0 -> G(g.without(u))",
        ["g.canonical", "g"],
    ),
    (
        "intersections",
        Graph,
        Renumbered,
        "move for (u, v, s) in g.edges if any(w @ g.neighbours(u) for w in g.neighbours(v)) \
         -> G(g.without([u, v]))",
        ["in", "not in"],
    ),
    (
        "required equations",
        TwoLists,
        EXCHANGED,
        "require len(a) @ len(b); move if len(a) > 1 -> G(a[1..], b[1..])",
        ["==", "+ len(b) >="],
    ),
    (
        "recursion",
        Grid,
        MIRRORED,
        "move for c in b.cells for d in orthogonal if @(b, c, d, 3) == 3 -> G(b.put(c, '#'))",
        ["run", "drift"],
    ),
    (
        "differences",
        TwoInts,
        EXCHANGED,
        "move if abs(a - @) > 3 -> G(a // 2, b // 2)",
        ["b", "2 * b"],
    ),
    (
        "commuting operands",
        TwoInts,
        EXCHANGED,
        "move if a @ b > 3 -> G(a // 2, b // 2)",
        ["*", "-"],
    ),
    (
        "swapped pairs",
        Grid,
        TRANSPOSED,
        "move for i in 0..1 for j in 0..@ if b[(i, j)] == '.' -> G(b.put((i, j), '#'))",
        ["1", "2"],
    ),
    (
        "commuting writes",
        List,
        Reordered,
        "move for i in indices(h) for j in 0..i - 1 -> G(h.put(i, h[j] // 2).put(j, h[@] // 2))",
        ["i", "j"],
    ),
    // The two indices may be equal, and then the later write stands.
    (
        "commuting writes",
        TwoInts,
        EXCHANGED,
        "move if [0, 0].put(a % 2, @)[0] > 3 -> G(a // 2, b // 2)",
        ["a + b).put(b % 2, a + b", "a).put(b % 2, b"],
    ),
    (
        "zipped lists",
        List,
        Reordered,
        "move for (i, x) in zip(indices(h), @) if x > 0 -> G(h.put(i, x - 1))",
        ["h", "reverse(h)"],
    ),
    (
        "splices",
        List,
        Reordered,
        "move for i in indices(h) if h[i] > 1 -> G(h[..i - 1] + [1, h[i] - 1] + h[i + @..])",
        ["1", "2"],
    ),
];

/// Each example has the fields, the lines, and the two fillings.
const SPLITS: &[(PositionKind, &str, [&str; 2])] = &[
    // A wall and the edge of the board must look alike, as a part is cropped.
    (Grid, "move for c in b.find('.') if b[c + east] @ -> G(b.put(c, '#'))", ["!= '.'", "== '#'"]),
    (
        Grid,
        "move for c in b.find('.') if len(@) > 1 -> G(b.put(c, '#'))",
        ["[z for z in b.around(c, king) if b[z] != '#']", "b.around(c, king)"],
    ),
    // A move chooses just one cell from the whole board. That cell is not a wall, and the move
    // never turns a wall into anything else.
    (
        Grid,
        "move for c in b.find('x') for to in @ -> G(b.put([c, to], '#'))",
        ["b.slide(c, king)", "b.find('.')"],
    ),
    (Grid, "move for c in b.cells if b[c] @ -> G(b.put(c, 'x'))", ["== '.'", "!= 'x'"]),
    (Grid, "move for c in b.find('x') -> G(b.put(b.around(c, king), @))", ["'#'", "'.'"]),
    (
        Grid,
        "move for c in b.find('x') -> G(b.put(@, 'o'))",
        ["b.slide(c, [east])", "b.ray(c, east)"],
    ),
    (
        Grid,
        "move for c in b.find('.') if len(@) > 2 -> G(b.put(c, '#'))",
        ["b.group(c, king)", "b.find('.')"],
    ),
    // A cell's coordinates change when its part is cropped.
    (
        Grid,
        "move for c in b.find('x') for to in b.slide(c, king) if @[1] % 2 == 0 \
         -> G(b.put(to, '#'))",
        ["(to - c)", "to"],
    ),
    (Grid, "move @ -> \"##\"", ["\"x.\"", "\"x#\""]),
    (
        Graph,
        "move for u in g.vertices if g.degree(u) < @ -> G(g.without(u))",
        ["u", "len(g.components)"],
    ),
    (
        Graph,
        "move for u in g.vertices for w in g.vertices if w @ g.neighbours(u) \
         -> G(g.without([u, w]))",
        ["in", "not in"],
    ),
    (
        Graph,
        "move for u in g.vertices if all(g[w] != 'x' for w in @) -> G(g.without(u))",
        ["g.neighbours(u)", "g.vertices"],
    ),
    (
        Graph,
        "move for u in g.find('x') -> G(g.cut([@]).put(u, 'o'))",
        ["(u, w) for w in g.neighbours(u)", "(a, b) for (a, b, s) in g.edges"],
    ),
    (Digraph, "move for (u, w, s) in g.edges -> G(g.cut((u, w)).join((w, @)))", ["u", "0"]),
    // A score must add up over the parts.
    (
        Graph,
        "move for u in g.find('x') -> G(g.without(u)) gain 1; score @",
        ["2 * len(g.edges)", "len(g.edges) % 2"],
    ),
    (Graph, "move for u in g.find('x') -> G(g.without(u)) gain @", ["g.degree(u)", "len(g.edges)"]),
    (
        List,
        "move for (i, x) in zip(indices(h), @) if x > 0 -> G(h.put(i, x - 1))",
        ["h", "reverse(h)"],
    ),
    (List, "move for i in indices(h) if h[i] > @ -> G(h.put(i, h[i] - 1))", ["1", "i"]),
    (
        List,
        "move for i in indices(h) if h[i] > 1 -> G(h.remove(i) + [1, @ - 1])",
        ["h[i]", "max(h)"],
    ),
    (
        List,
        "move for i in indices(h) if h[i] > 1 -> G(h[..i - 1] + [h[i] // 2] + h[i + @..])",
        ["1", "2"],
    ),
];

/// Each example has the fields, the lines, and the two fillings. With the second filling, some
/// position is its own option.
const RANKINGS: &[(PositionKind, &str, [&str; 2])] = &[
    (Grid, "move for c in b.find(@) -> G(b.put(c, 'x'))", ["'.'", "'x'"]),
    (Graph, "move for u in g.vertices -> G(g.without([u@]))", ["", " + 99"]),
    (
        Graph,
        "move for u in g.vertices for ends in subsets(g.neighbours(u)) if len(ends) @ 0 \
         -> G(g.cut([(u, w) for w in ends]))",
        [">", ">="],
    ),
    (Family, "move for t in s -> G(s - {t@})", ["", " + {99}"]),
];

/// The same random positions, in each of the two games of an example.
fn games(kind: PositionKind, lines: &str, fillings: [&str; 2]) -> [Vec<Term>; 2] {
    let mut rng = Rng::with_seed(1);
    let mut fields: Vec<String> = (0..40).map(|_| kind.random(&mut rng, 15)).collect();
    fillings.map(|filling| {
        let rules = format!("{DEFINITIONS}\n{}", kind.rules(&lines.replace('@', filling)));
        let positions = positions_of(&rules, &fields);
        // Lists of different lengths break the `require` of the first game. So they are added only
        // now, for the near miss.
        fields.extend((kind == TwoLists).then(|| "[1, 2], [3]".into()));
        positions
    })
}

impl Claim {
    /// The claim as the prover takes it, and as the witness tests it.
    fn stated(self, kind: PositionKind) -> (Hypothesis, Symmetry) {
        let mut mapping = Mapping::identity(if matches!(kind, TwoInts | TwoLists) { 2 } else { 1 });
        let (generality, symmetry) = match self {
            Self::Renumbered => {
                mapping.follows = vec![true];
                (Generality::AnyRelabelling, Symmetry::Relabelling { follows: vec![true] })
            }
            Self::Reordered => (Generality::AnyOrder(0), Symmetry::Order { field: 0 }),
            Self::Turned(turn) => {
                mapping = mapping.moving(Motion::Turn(turn), &[true]);
                (Generality::AnyBoard, Symmetry::Mapping(mapping.clone()))
            }
            Self::Exchanged { negates } => {
                mapping = Mapping { negates, symbols: Renaming::swap('x', 'o'), ..mapping };
                mapping.sources.reverse();
                (Generality::AnyBoard, Symmetry::Mapping(mapping.clone()))
            }
        };
        (Hypothesis { mapping, generality }, symmetry)
    }
}

/// What the prover and the witness made of a symmetry of one game.
#[derive(Debug)]
struct Trial {
    /// `None` if the proof failed.
    rules_used: Option<Vec<&'static str>>,
    verdicts: Vec<bool>,
}

#[test]
fn each_rule_of_symmetry_proves_its_example_and_not_its_near_miss() {
    on_large_stack(|| {
        let mut failures = Vec::new();
        for &(rule, kind, claim, lines, fillings) in SYMMETRIES {
            let (hypothesis, symmetry) = claim.stated(kind);
            let mut rng = Rng::with_seed(2);
            let [example, near_miss] = games(kind, lines, fillings).map(|positions| {
                let proof =
                    with_rules(&positions[0], |setting| prove_symmetry(setting, &hypothesis));
                let witness = Witness::of(&positions[0]);
                let test = |position| witness.symmetry(&symmetry, position, &mut rng);
                let verdicts = positions.iter().filter_map(test).collect();
                Trial { rules_used: proof.unwrap().ok(), verdicts }
            });
            let is_proved = example.rules_used.as_ref().is_some_and(|used| used.contains(&rule));
            let is_true = example.verdicts.contains(&true) && !example.verdicts.contains(&false);
            let is_refused = near_miss.rules_used.is_none() && near_miss.verdicts.contains(&false);
            if !(is_proved && is_true && is_refused) {
                failures.push(format!("{rule}: {lines}: {example:?}, {near_miss:?}"));
            }
        }
        assert!(failures.is_empty(), "{failures:#?}");
        assert!(rule_names().all(|name| SYMMETRIES.iter().any(|row| row.0 == name)));
    });
}

#[test]
fn each_rule_of_locality_proves_its_example_and_not_its_near_miss() {
    on_large_stack(|| {
        let mut failures = Vec::new();
        for &(kind, lines, fillings) in SPLITS {
            let decomposition = match kind {
                Grid => Decomposition::Grid { walls: vec!['#'] },
                List => Decomposition::Heaps,
                _ => Decomposition::Graph { root: None },
            };
            let games = games(kind, lines, fillings);
            let proofs = games.each_ref().map(|positions| {
                with_rules(&positions[0], |setting| prove_split(setting, &decomposition).unwrap())
            });
            let [Ok(proved), Err(_)] = &proofs else {
                failures.push(format!("{lines}: {:?}", proofs.map(Result::err)));
                continue;
            };
            let [example, near_miss] = games.map(|positions| -> Vec<bool> {
                let witness = Witness::of(&positions[0]);
                let test = |position| witness.split(&proved.split, position);
                positions.iter().filter_map(test).collect()
            });
            if example.is_empty() || example.contains(&false) || !near_miss.contains(&false) {
                failures.push(format!("{lines}: {example:?}, {near_miss:?}"));
            }
        }
        assert!(failures.is_empty(), "{failures:#?}");
    });
}

#[test]
fn a_ranking_function_is_found_for_each_example_and_not_for_its_near_miss() {
    on_large_stack(|| {
        let is_own_option = |position: &Term| {
            let options = position.options(Player::Left, &Budget::default()).unwrap();
            options.contains(position)
        };
        let is_proved_to_end = |position: &Term| {
            let facts = with_rules(position, |setting| Facts::derive(setting, Shortcuts::ALL));
            facts.unwrap().ends.is_some()
        };
        for &(kind, lines, fillings) in RANKINGS {
            let [example, near_miss] = games(kind, lines, fillings);
            assert!(is_proved_to_end(&example[0]), "{lines}");
            assert!(near_miss.iter().any(is_own_option), "{lines}");
            assert!(!is_proved_to_end(&near_miss[0]), "{lines}");
        }
    });
}
