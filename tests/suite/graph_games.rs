//! The compiled forms of games on graphs: graphs that moves rebuild, sweeps over many small graphs,
//! and symbols that are kept in a list. Each is compared with the plain rules.

use crate::support::{Run, answers, assert_mentions, refusal, script_with};

const PACKED: &str = "positions packed into";

/// Runs a script on one thread, and checks that it answers as the plain rules do.
fn checked_run(flags: &[&str], script: &str) -> Run {
    let run = script_with(&[&["--threads", "1", "--stats"], flags].concat(), script);
    assert_eq!(run.status, 0, "{script}\n{}", run.stderr);
    assert_eq!(run.stdout, script_with(&["--plain"], script).stdout, "{script}");
    run
}

#[test]
fn cut_takes_several_edges_and_needs_each_of_them() {
    assert_eq!(answers("cycle(4).cut([(0, 3), (2, 1)])"), "graph([(0, 1), (2, 3)])");
    assert_eq!(answers("cycle(3).cut(cycle(3).edges) == graph([], 3)"), "true");
    assert_mentions(&refusal(2, "cycle(4).cut([(0, 1), (0, 1)])"), &["has no edge (0, 1)"]);
}

#[test]
fn moves_that_rebuild_their_graph_are_compiled() {
    let ends = "for u in g.vertices for ends in subsets(g.neighbours(u)) if len(ends) > 0";
    let kept = "not (a == u and b in ends or b == u and a in ends)";
    let edge = "for (u, v, _) in g.edges";
    let pair = "for u in g.vertices for v in g.vertices if u < v and v not in g.neighbours(u) \
                and g.degree(u) + g.degree(v) < 6";
    for line in [
        format!("{ends} -> G(graph([(a, b) for (a, b, _) in g.edges if {kept}]))"),
        format!("{ends} -> G(graph([(a, b, s) for (a, b, s) in g.edges if {kept}], g.vertices))"),
        format!(
            "{ends} let rest = [(a, b) for (a, b, _) in g.edges if {kept}] -> G(graph(rest, 7))"
        ),
        format!("{ends} -> G(g.cut([(u, w) for w in ends]))"),
        "for e in g.edges -> G(graph(set(g.edges) - {e}))".into(),
        format!("{pair} -> G(graph(g.edges + [(u, v, '.')], g.vertices))"),
        format!(
            "{edge} -> G(graph({{(min(x, y), max(x, y)) for (a, b, _) in g.edges \
             let x = (if a == v then u else a) let y = (if b == v then u else b) if x != y}}))"
        ),
    ] {
        let rules = format!("game G(g: graph) {{ move {line} }}");
        let starts = "[path(7), cycle(6), lattice(2, 3), star(4)]";
        let script = format!("{rules}\n[grundy(G(g)) for g in {starts}]");
        assert_mentions(&checked_run(&["--without", "warm-up"], &script).stderr, &[PACKED]);
        let listing = answers(&format!("{rules}\n:code G(cycle(6))"));
        assert!(!listing.contains("not compiled"), "{line}\n{listing:.500}");
    }
}

#[test]
fn a_rebuilt_graph_is_split_only_if_rebuilding_leaves_the_other_parts_as_good_as_they_were() {
    let pairs = "[(a, b) for (a, b, _) in g.edges if a != u and b != u]";
    let triples = "[(a, b, s) for (a, b, s) in g.edges if a != u and b != u]";
    let has_blank_edge = "any(a == u and s != 'x' for (a, b, s) in g.edges)";
    for (condition, graph, splits) in [
        ("g.degree(u) > 0", pairs.to_string(), true),
        // An isolated vertex has a move here, and is dropped unless the vertices are listed.
        ("g.degree(u) != 1", format!("{pairs}, g.vertices).without(u"), true),
        ("g.degree(u) != 1", format!("{pairs}).without(u"), false),
        // Symbols are erased, in every part.
        ("g.degree(u) > 0 and g[u] != 'x'", format!("{pairs}, g.vertices"), false),
        (has_blank_edge, format!("{triples}, g.vertices"), true),
        (has_blank_edge, format!("{pairs}, g.vertices"), false),
        // Edges of other parts are dropped.
        ("g.degree(u) > 0", pairs.replace("a != u", "a != u and g.degree(a) > 1"), false),
    ] {
        let script = format!(
            "game G(g: graph) {{ move for u in g.vertices if {condition} -> G(graph({graph})) }}
             [grundy(G(h)) for g in graphs(6) for h in
               [g, g.put([4, 5], 'x'), graph([(a, b, if a == 2 then 'x' else '.') for (a, b, _) in g.edges], 6)]]"
        );
        let report = checked_run(&[], &script).stderr;
        let is_unproved = report.contains("that `g` falls into independent parts");
        assert_eq!(is_unproved, !splits, "{script}\n{report}");
    }
}

#[test]
fn a_sweep_is_compiled_once_for_all_of_its_graphs() {
    for (game, question) in [
        // These are labelled canonically.
        (
            "G(g: graph) { move for u in g.vertices if g.degree(u) > 0 -> G(g.without(u)) }",
            "grundy(G(g)) for g in graphs(7)",
        ),
        (
            "G(g: graph) { move for (u, v, _) in g.edges -> G(g.without([u, v])) }",
            "grundy(G(g)) for g in trees(13)",
        ),
        (
            "G(g: digraph) { move for u in g.vertices -> G(g.without(g.successors(u) + {u})) }",
            "grundy(G(g)) for g in digraphs(5)",
        ),
        (
            "G(g: graph) { move for u in g.find('.') + g.find(me.pick('x', 'o'))
               let near = [w for w in g.neighbours(u) if g[w] == '.']
               -> G(g.put(near, me.pick('x', 'o')).without(u)) }",
            "value(G(g)) for n in 4..6 for g in graphs(n)",
        ),
        // These are not.
        (
            "G(g: graph) { move for u in g.find('.') -> G(g.put(u, me.pick('x', 'o')))
               right wins if any(all(g[w] == 'o' for w in g.neighbours(u)) for u in g.find('o'))
               left wins if stuck }",
            "outcome(G(g)) for g in graphs(7)",
        ),
        (
            "G(g: graph, at) { move for to in g.neighbours(at) -> G(g.cut((at, to)), to) }",
            "outcome(G(g, at)) for g in graphs(6) for at in g.vertices",
        ),
        // No move changes these graphs.
        (
            "G(g: graph, at, seen: set<int>) {
               move for to in g.neighbours(at) - seen -> G(g, to, seen + {to}) }",
            "grundy(G(g, 6, {6})) for g in graphs(7)",
        ),
        (
            "G(g: graph, cop, robber) {
               left for to in g.neighbours(cop) -> with(cop = to)
               right for to in g.neighbours(robber) + {robber} -> with(robber = to)
               left wins if g.distance(cop, robber) == 0 }",
            "outcome(G(g, 0, 6)) for g in graphs(7) if len(g.components) == 1",
        ),
    ] {
        let script = format!("game {game}\n[{question}]");
        let swept = checked_run(&[], &script);
        assert_mentions(&swept.stderr, &[PACKED]);
        let flags = ["--threads", "1", "--stats", "--without", "graph-sweeps"];
        let unswept = script_with(&flags, &script);
        assert_eq!(unswept.stdout, swept.stdout);
        assert!(!unswept.stderr.contains(PACKED), "{game}\n{}", unswept.stderr);
    }
}

#[test]
fn a_list_that_is_indexed_by_vertex_has_the_symmetries_of_its_graph() {
    let run = |ty: &str, [blank, left, right]: [&str; 3], allowed: &str| {
        let script = format!(
            "game G(g: graph, marks: list<{ty}>) {{
               move for u in g.vertices if marks[u] == {blank} and {allowed}
                 if all(marks[w] != me.pick({left}, {right}) for w in g.neighbours(u))
                 -> G(g, marks.put(u, me.pick({left}, {right})))
             }}
             value(G(cycle(7), repeat({blank}, 7)))"
        );
        checked_run(&["--without", "warm-up"], &script).stderr
    };
    for (ty, marks) in [("symbol", ["'.'", "'x'", "'o'"]), ("int", ["0", "1", "2"])] {
        assert_mentions(&run(ty, marks, "true"), &["with 14 symmetries"]);
        // Only the reflection through the vertex 0 keeps this rule, and no symmetry keeps the next.
        assert_mentions(&run(ty, marks, "u != 0"), &["with 2 symmetries"]);
        assert!(!run(ty, marks, "u % 3 != 2").contains("symmetries derived"));
    }
}
