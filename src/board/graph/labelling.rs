//! The canonical labelling of a graph and its automorphisms, by individualisation and refinement.
//! This is the method of nauty (McKay and Piperno, "Practical graph isomorphism, II").
//!
//! If the refined [`Colouring`] still has a class with several members, the search gives each of
//! them in turn a class of its own, and refines again. At a leaf of that search every class is a
//! single vertex, so the ranks relabel the graph. The least of the relabelled graphs is the
//! canonical one. Two leaves with the same graph reveal an automorphism, which prunes the branches
//! that would repeat.
//!
//! Boards often have *twins*: vertices that can be permuted freely, such as isolated ones. A class
//! of twins is individualised all at once, without branching.
//!
//! A small graph with plain edges goes to [`small_labelling`](super::small_labelling) instead.

use super::colouring::{Colouring, PerVertex, Refiner};
use super::ordered_ends;
use super::small_labelling::{Partition, SmallLabeller};
use super::{Graph, IndexedEdge};
use crate::base::budget::{Budget, Stop};
use crate::base::limits::Limit;
use crate::board::union_find::UnionFind;
use smallvec::SmallVec;

/// A leaf of the search, where every vertex has a class of its own.
struct SearchLeaf {
    /// The sorted edges of the relabelled graph.
    edges: Vec<IndexedEdge>,
    /// The new label of each vertex.
    ranks: PerVertex<u32>,
    /// The vertices that were individualised on the way to the leaf.
    path: Vec<u32>,
}

struct Labeller<'a> {
    graph: &'a Graph,
    budget: &'a Budget,
    /// The vertices that were individualised on the way to the present node.
    path: Vec<u32>,
    first: Option<SearchLeaf>,
    /// The leaf with the least graph so far, unless that is the first leaf.
    best: Option<SearchLeaf>,
    automorphisms: Vec<Vec<u32>>,
    /// The classes of twins on the way to the first leaf, if the caller wants them. The search does
    /// not branch on twins, so it does not find their automorphisms.
    twins: Option<Vec<PerVertex<u32>>>,
    refiner: Refiner,
}

impl Graph {
    /// The same graph on `0..n`, numbered so that isomorphic graphs come out equal.
    pub fn canonical(&self, budget: &Budget) -> Result<Self, Stop> {
        let Some(adjacency) = self.adjacency() else { return self.canonical_by_lists(budget) };
        budget.spend(1 + self.size() / 4)?;
        // The vertices that bear each symbol, in increasing order of the symbols.
        let mut symbols = SmallVec::<[char; 4]>::new();
        let mut classes = SmallVec::<[u64; 4]>::new();
        for (index, &(_, symbol)) in self.vertices.iter().enumerate() {
            let at = symbols.partition_point(|&other| other < symbol);
            if symbols.get(at) != Some(&symbol) {
                symbols.insert(at, symbol);
                classes.insert(at, 0);
            }
            classes[at] |= 1 << index;
        }
        let mut labeller = SmallLabeller::default();
        let meter = &mut |ticks| budget.spend(ticks);
        let labelling = labeller.label(&adjacency, &mut Partition::new(&classes), meter)?;
        let mut form = Self::of_rows(&labelling.successors[..self.order()], self.is_directed);
        for (&label, &(_, symbol)) in labelling.labels.iter().zip(&self.vertices) {
            form.mark(label.into(), symbol);
        }
        Ok(form)
    }

    /// The same as [`Self::canonical`], for a graph of any size and with any edges.
    pub(super) fn canonical_by_lists(&self, budget: &Budget) -> Result<Self, Stop> {
        let labeller = Labeller::run(self, false, budget)?;
        let Some(SearchLeaf { edges, ranks, .. }) = labeller.best.or(labeller.first) else {
            return Ok(Self::empty(self.is_directed));
        };
        let mut vertices = self.vertices.clone();
        for (&rank, &(_, symbol)) in ranks.iter().zip(&self.vertices) {
            vertices[rank as usize] = (rank.into(), symbol);
        }
        Ok(Self { vertices, edges, is_directed: self.is_directed })
    }

    /// Generators of the graph's automorphism group. Each is a permutation, which maps the index of
    /// a vertex to the index of its image.
    pub fn automorphisms(&self, budget: &Budget) -> Result<Vec<Vec<u32>>, Stop> {
        let labeller = Labeller::run(self, true, budget)?;
        let mut generators = labeller.automorphisms;
        for pair in labeller.twins.iter().flatten().flat_map(|class| class.windows(2)) {
            budget.spend(1 + self.order() / 8)?;
            let mut exchange: Vec<u32> = (0..self.order() as u32).collect();
            exchange.swap(pair[0] as usize, pair[1] as usize);
            generators.push(exchange);
        }
        Ok(generators)
    }
}

impl<'a> Labeller<'a> {
    #[inline(always)]
    fn run(graph: &'a Graph, wants_twins: bool, budget: &'a Budget) -> Result<Self, Stop> {
        budget.spend(graph.size())?;
        let mut labeller = Self {
            graph,
            budget,
            path: Vec::new(),
            first: None,
            best: None,
            automorphisms: Vec::new(),
            twins: wants_twins.then(Vec::new),
            refiner: Refiner::new(graph),
        };
        labeller.search(&mut Colouring::new(graph))?;
        Ok(labeller)
    }

    /// Searches below a colouring. Returns the depth at which the search should resume, which is
    /// less than the present depth if an automorphism makes the rest of this branch redundant.
    fn search(&mut self, colouring: &mut Colouring) -> Result<usize, Stop> {
        self.refiner.refine(colouring, self.budget)?;
        self.budget.spend(1 + self.graph.size() / 8)?;
        let depth = Limit::Nesting.admit(self.path.len())?;
        let Some(class) = colouring.first_non_singleton() else {
            return Ok(self.reach_leaf(colouring));
        };
        if self.are_twins(&class, &colouring.ranks) {
            if let (Some(twins), None) = (&mut self.twins, &self.first) {
                twins.push(class.clone());
            }
            colouring.individualise(&class);
            self.path.push(class[0]);
            let back = self.search(colouring)?;
            self.path.pop();
            return Ok(back);
        }
        // The orbits under the known automorphisms that fix the path. Members are tried in
        // increasing order, so a member that is not the least of its orbit would repeat a branch.
        let mut orbits = UnionFind::new(self.graph.order());
        let mut known = 0;
        for &vertex in &class {
            let unseen = if vertex == class[0] { &[] } else { &self.automorphisms[known..] };
            known += unseen.len();
            for map in unseen {
                self.budget.spend(1 + (depth + class.len()) / 8)?;
                if self.path.iter().all(|&vertex| map[vertex as usize] == vertex) {
                    class.iter().for_each(|&member| orbits.join(member, map[member as usize]));
                }
            }
            if orbits.least(vertex) != vertex {
                continue;
            }
            let mut finer = colouring.clone();
            finer.individualise(&[vertex]);
            self.path.push(vertex);
            let back = self.search(&mut finer)?;
            self.path.pop();
            if back < depth {
                return Ok(back);
            }
        }
        Ok(depth)
    }

    /// Whether every order of the members of a class gives the same graph. That is so if they have
    /// the same edges to the outside, and among themselves have either no edges, or one edge of the
    /// same symbol between every two (in a digraph, one arc each way).
    fn are_twins(&self, class: &[u32], ranks: &[u32]) -> bool {
        let inside = |vertex: u32| ranks[vertex as usize] == ranks[class[0] as usize];
        // The edges that leave the class: the outer end, the kind of edge, and the member.
        let mut edges = Vec::new();
        let mut inner = 0;
        let mut last = None;
        for &(a, b, symbol) in &self.graph.edges {
            match (inside(a), inside(b)) {
                (true, true) => {
                    let differs =
                        |link: IndexedEdge| link.2 != symbol || (link.0, link.1) == (a, b);
                    if a == b || last.replace((a, b, symbol)).is_some_and(differs) {
                        return false;
                    }
                    inner += 1;
                }
                (true, false) => edges.push((b, (symbol, false), a)),
                (false, true) => edges.push((a, (symbol, self.graph.is_directed), b)),
                (false, false) => {}
            }
        }
        let arcs = if self.graph.is_directed { inner } else { 2 * inner };
        if arcs != 0 && arcs != class.len() * (class.len() - 1) {
            return false;
        }
        edges.sort_unstable();
        let mut bundles = edges.chunk_by(|x, y| (x.0, x.1) == (y.0, y.1));
        bundles.all(|bundle| bundle.iter().map(|edge| &edge.2).eq(class))
    }

    /// Records a leaf, or the automorphism that it reveals. Returns the depth at which the search
    /// should resume.
    fn reach_leaf(&mut self, colouring: &Colouring) -> usize {
        let ranks = &colouring.ranks[..];
        let relabelled = |&(a, b, symbol): &IndexedEdge| {
            let (a, b) = ordered_ends(ranks[a as usize], ranks[b as usize], self.graph.is_directed);
            (a, b, symbol)
        };
        let mut edges: Vec<IndexedEdge> = self.graph.edges.iter().map(relabelled).collect();
        // An index and a symbol each fit in 21 bits, so an edge is sorted as a single word.
        edges.sort_unstable_by_key(|&(a, b, symbol)| {
            u64::from(a) << 42 | u64::from(b) << 21 | u64::from(symbol)
        });
        if let Some(same) = self.first.iter().chain(&self.best).find(|leaf| leaf.edges == edges) {
            // Everything below the point where the two paths diverge is the image of a branch that
            // has been searched.
            let by_rank = |rank: &u32| colouring.order[*rank as usize];
            self.automorphisms.push(same.ranks.iter().map(by_rank).collect());
            return same.path.iter().zip(&self.path).take_while(|(a, b)| a == b).count();
        }
        let leaf = SearchLeaf { edges, ranks: ranks.into(), path: self.path.clone() };
        match self.best.as_ref().or(self.first.as_ref()) {
            None => self.first = Some(leaf),
            Some(best) if leaf.edges < best.edges => self.best = Some(leaf),
            Some(_) => {}
        }
        self.path.len()
    }
}
