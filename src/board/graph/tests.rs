//! Tests graphs against their definitions, and against published counts.

use super::families::GraphFamily;
use super::graph6::Graph6Error;
use super::{Edge, Graph};
use crate::base::budget::Budget;
use crate::board::key::{KeyReader, KeyWriter};
use fastrand::Rng;
use std::collections::BTreeSet;
use std::ops::ControlFlow;

/// An undirected graph with no symbols.
fn plain(order: i64, edges: impl IntoIterator<Item = (i64, i64)>) -> Graph {
    let edges: Vec<Edge> = edges.into_iter().map(|(u, v)| (u, v, '.')).collect();
    Graph::new(0..order, &edges).unwrap()
}

/// A random graph, which may have loops, parallel edges and symbols.
fn random_graph(random: &mut Rng, order: i64) -> Graph {
    let symbols = &['.', '.', 'x', 'é'][..random.usize(1..=4)];
    let count = if order == 0 { 0 } else { random.i64(0..=2 * order) };
    let edge = |_| (random.i64(0..order), random.i64(0..order), *random.choice(symbols).unwrap());
    let mut graph = Graph::new(0..order, &(0..count).map(edge).collect::<Vec<_>>()).unwrap();
    (0..order as u32).for_each(|place| graph.mark(place, *random.choice(symbols).unwrap()));
    graph
}

/// The graph in which the vertex at each index has the number at that index of `names`.
fn renamed(graph: &Graph, names: &[i64]) -> Graph {
    let name = |vertex| names[graph.place(vertex).unwrap() as usize];
    let edges: Vec<Edge> = graph.edges().map(|(u, v, symbol)| (name(u), name(v), symbol)).collect();
    let mut image = Graph::new(names.iter().copied(), &edges).unwrap();
    for &(vertex, symbol) in graph.vertices() {
        image.mark(image.place(name(vertex)).unwrap(), symbol);
    }
    image
}

/// An isomorphic graph, with its vertices renumbered at random.
fn shuffled(graph: &Graph, random: &mut Rng) -> Graph {
    let mut names: Vec<i64> = (0..graph.order() as i64).map(|name| 3 * name - 4).collect();
    random.shuffle(&mut names);
    renamed(graph, &names)
}

fn permutations(count: i64) -> Vec<Vec<i64>> {
    (0..count).fold(vec![Vec::new()], |shorter, new| {
        let insert = |old: &[i64], at| [&old[..at], &[new], &old[at..]].concat();
        shorter.iter().flat_map(|old| (0..=old.len()).map(move |at| insert(old, at))).collect()
    })
}

fn canonical(graph: &Graph) -> Graph {
    graph.canonical(&Budget::default()).unwrap()
}

#[test]
fn the_canonical_form_is_a_relabelling_that_all_relabellings_share() {
    let mut random = Rng::with_seed(1);
    for round in 0..600 {
        let graph = random_graph(&mut random, round % 6);
        let images: Vec<_> =
            permutations(round % 6).iter().map(|names| renamed(&graph, names)).collect();
        let form = canonical(&graph);
        assert!(images.contains(&form), "{graph:?}");
        assert!(images.iter().all(|image| canonical(image) == form), "{graph:?}");
    }
}

#[test]
fn graphs_that_refinement_cannot_tell_apart_have_their_own_forms() {
    let pairs = |order: i64| (0..order).flat_map(|v| (0..v).map(move |u| (u, v)));
    let on_torus = |steps: &[(i64, i64)]| {
        plain(16, pairs(16).filter(|(u, v)| steps.contains(&((v / 4 - u / 4) & 3, (v - u) & 3))))
    };
    let mut random = Rng::with_seed(2);
    let mut graphs = vec![
        // The rook's graph and Shrikhande's are strongly regular, with the same parameters.
        on_torus(&[(0, 1), (0, 2), (0, 3), (1, 0), (2, 0), (3, 0)]),
        on_torus(&[(0, 1), (0, 3), (1, 0), (3, 0), (1, 1), (3, 3)]),
        plain(70, pairs(70)),
        plain(80, (0..40).map(|u| (u, u + 40))),
        plain(128, pairs(128).filter(|(u, v)| (u ^ v).count_ones() == 1)),
        plain(300, (1..300).map(|v| ((v - 1) / 3, v))),
    ];
    // Every vertex of a union of cycles looks alike.
    for lengths in [
        &[24][..],
        &[12, 12],
        &[3, 3, 6, 6, 6],
        &[3, 3, 3, 3, 6, 6],
        &[4, 4, 4, 5, 7],
        &[1, 2, 2, 19],
    ] {
        let starts =
            lengths.iter().scan(0, |sum, length| Some(std::mem::replace(sum, *sum + length)));
        let cycle = |(start, &length): (i64, &i64)| {
            (0..length).map(move |i| (start + i, start + (i + 1) % length))
        };
        graphs.push(plain(24, starts.zip(lengths).flat_map(cycle)));
    }
    for graph in &graphs {
        let form = canonical(graph);
        (0..4).for_each(|_| assert_eq!(canonical(&shuffled(graph, &mut random)), form));
    }
    assert_eq!(graphs.iter().map(canonical).collect::<BTreeSet<_>>().len(), graphs.len());
}

#[test]
fn regular_graphs_and_their_copies_keep_their_forms_when_shuffled() {
    let mut random = Rng::with_seed(5);
    for round in 0..400 {
        // A random cubic multigraph, made by pairing three stubs of each vertex, in up to three
        // copies.
        let order = 2 * random.i64(1..10);
        let mut stubs: Vec<i64> = (0..3 * order).map(|stub| stub / 3).collect();
        random.shuffle(&mut stubs);
        let copy = |shift: i64| {
            stubs.chunks(2).map(move |ends| (ends[0] + shift * order, ends[1] + shift * order))
        };
        let graph = plain(0, (0..=round % 3).flat_map(copy));
        assert_eq!(canonical(&shuffled(&graph, &mut random)), canonical(&graph), "{graph:?}");
    }
}

#[test]
fn both_labellers_give_the_same_forms() {
    let mut random = Rng::with_seed(6);
    for round in 0..3000 {
        // Copies of one graph have automorphisms, and unions of cycles have classes that are not
        // orbits.
        let order = random.i64(0..=16);
        let mut next: Vec<i64> = (0..order).collect();
        random.shuffle(&mut next);
        let density = random.f64();
        let is_directed = round % 3 == 0;
        let pairs = (0..order).flat_map(|u| (0..order).map(move |v| (u, v)));
        let pairs: BTreeSet<_> = pairs
            .filter(
                |&(u, v)| {
                    if round % 2 == 0 { next[u as usize] == v } else { random.f64() < density }
                },
            )
            .filter(|(u, v)| u != v)
            .map(|(u, v)| super::ordered_ends(u, v, is_directed))
            .collect();
        let copies = random.i64(1..=if round % 2 == 0 { 2 } else { 4 });
        let copy = |at: i64| pairs.iter().map(move |&(u, v)| (u + at * order, v + at * order, '.'));
        let edges: Vec<Edge> = (0..copies).flat_map(copy).collect();
        let mut graph = Graph::of_kind(is_directed, 0..copies * order, &edges).unwrap();
        for _ in 0..random.usize(0..4).min(graph.order()) {
            graph.mark(random.u32(0..graph.order() as u32), random.choice(['x', '#']).unwrap());
        }
        assert!(graph.adjacency().is_some());
        let by_lists = graph.canonical_by_lists(&Budget::default()).unwrap();
        assert_eq!(canonical(&graph), by_lists, "{graph:?}");
    }
}

/// The members of a family by canonical augmentation with no pruning. This defines their order.
fn descendants(family: GraphFamily, parent: &Graph, order: i64) -> Vec<Graph> {
    let new = parent.order() as i64;
    let choices: Vec<u64> = match family {
        _ if new == order => return vec![parent.clone()],
        GraphFamily::Trees if new > 0 => (0..new).map(|old| 1 << old).collect(),
        GraphFamily::Directed => (0..1 << (2 * new)).collect(),
        _ => (0..1 << new).collect(),
    };
    let mut siblings = BTreeSet::new();
    let mut all = Vec::new();
    for choice in choices {
        let arc = |bit| if bit < new { (bit, new, '.') } else { (new, bit - new, '.') };
        let added = (0..2 * new).filter(|bit| choice >> bit & 1 == 1).map(arc);
        let edges: Vec<Edge> = parent.edges().chain(added).collect();
        let child = Graph::of_kind(parent.is_directed(), 0..=new, &edges).unwrap();
        let form = canonical(&child);
        let least = (0..=new as u32).map(|index| form.degree(index)).min().unwrap();
        let chosen = (0..=new as u32).rfind(|&index| form.degree(index) == least);
        if child.degree(new as u32) == least
            && siblings.insert(form.clone())
            && canonical(&form.induced(|index| Some(index) != chosen)) == *parent
        {
            all.extend(descendants(family, &form, order));
        }
    }
    all
}

#[test]
fn pruning_keeps_the_order_of_each_family() {
    use GraphFamily::{Directed, Simple, Trees};
    for (family, order) in [(Simple, 7), (Trees, 12), (Directed, 4)] {
        let mut members = Vec::new();
        let mut visit = |graph| {
            members.push(graph);
            ControlFlow::<()>::Continue(())
        };
        assert!(family.each(order, &Budget::default(), &mut visit).unwrap().is_continue());
        assert_eq!(members, descendants(family, &Graph::empty(family == Directed), order as i64));
    }
}

#[test]
fn families_have_their_published_sizes() {
    let count = |family: GraphFamily, order| {
        let mut members = BTreeSet::new();
        let mut visit = |graph| {
            assert!(members.insert(canonical(&graph)));
            ControlFlow::<()>::Continue(())
        };
        assert!(family.each(order, &Budget::default(), &mut visit).unwrap().is_continue());
        members.len()
    };
    let graphs: Vec<_> = (0..=7).map(|order| count(GraphFamily::Simple, order)).collect();
    assert_eq!(graphs, [1, 1, 2, 4, 11, 34, 156, 1044]);
    let trees: Vec<_> = (0..=12).map(|order| count(GraphFamily::Trees, order)).collect();
    assert_eq!(trees, [0, 1, 1, 1, 2, 3, 6, 11, 23, 47, 106, 235, 551]);
}

#[test]
fn components_are_the_classes_of_joined_vertices() {
    let mut random = Rng::with_seed(3);
    for order in (0..200).map(|round| round % 100) {
        let graph = shuffled(&random_graph(&mut random, order), &mut random);
        let parts = graph.components();
        assert_eq!(parts.iter().map(Graph::size).sum::<usize>(), graph.size());
        for part in parts {
            let first = part.vertices()[0].0;
            let mut joined = vec![first];
            for next in 0..part.order() {
                let near = graph.neighbours(graph.place(joined[next]).unwrap());
                assert!(near.is_sorted_by(|a, b| a < b));
                joined.extend(near.into_iter().filter(|v| !joined.contains(v)).collect::<Vec<_>>());
            }
            assert_eq!(
                part,
                graph.induced(|place| joined.contains(&graph.vertices()[place as usize].0))
            );
            assert_eq!(part, graph.reach(graph.place(first).into_iter()));
        }
    }
}

#[test]
fn keys_give_their_graphs_back() {
    let mut random = Rng::with_seed(4);
    let mut graphs = vec![plain(0, [(i64::MIN, i64::MAX), (0, 0)])];
    for order in 0..150 {
        let graph = random_graph(&mut random, order);
        graphs.extend([shuffled(&graph, &mut random), graph]);
    }
    for graph in graphs {
        let mut words = Vec::new();
        KeyWriter::append(&mut words, |key| graph.write(key));
        assert_eq!(Graph::read(&mut KeyReader::new(&words)), graph);
    }
}

#[test]
fn edges_are_joined_and_cut_one_copy_at_a_time() {
    let mut graph = plain(0, [(5, 9)]);
    for edge in [(9, 5, '.'), (7, 2, 'x'), (5, 5, '.')] {
        graph.join(edge).unwrap();
    }
    assert_eq!(
        graph.edges().collect::<Vec<_>>(),
        [(2, 7, 'x'), (5, 5, '.'), (5, 9, '.'), (5, 9, '.')]
    );
    assert_eq!(graph.degree(graph.place(5).unwrap()), 4);
    assert!(!graph.cut(2, 7, Some('.')) && !graph.cut(2, 9, None) && !graph.cut(2, 3, None));
    assert!(graph.cut(7, 2, None) && graph.cut(5, 9, Some('.')));
    assert_eq!(graph, Graph::new([2, 7].into_iter(), &[(5, 5, '.'), (5, 9, '.')]).unwrap());
}

#[test]
fn graph6_is_read_as_its_specification_says() {
    let example = plain(5, [(0, 2), (0, 4), (1, 3), (3, 4)]);
    assert_eq!(Graph::from_graph6("DQc").unwrap(), example);
    assert_eq!(Graph::from_graph6(">>graph6<<DQc\n").unwrap(), example);
    assert_eq!(Graph::from_graph6("?").unwrap(), Graph::default());
    let long = format!("~??~_{}", "?".repeat(325));
    assert_eq!(Graph::from_graph6(&long).unwrap(), plain(63, [(0, 1)]));
    let error = |text| Graph::from_graph6(text).unwrap_err();
    assert!(matches!(error(""), Graph6Error::NoOrder));
    assert!(matches!(error("D Q"), Graph6Error::Character(' ', 2)));
    assert!(matches!(error("DQ"), Graph6Error::Length { order: 5, expected: 2, found: 1 }));
    assert!(matches!(error("DQd"), Graph6Error::Padding));
    assert!(matches!(error("~~~~~~~~"), Graph6Error::TooLarge(_)));
}
