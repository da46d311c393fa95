//! Generates every simple graph, digraph or tree on a number of vertices, up to isomorphism.
//!
//! The method is canonical augmentation (McKay, "Isomorph-free exhaustive generation"). A graph
//! grows one vertex at a time. It is accepted only from one parent: the graph that remains when a
//! canonically chosen vertex is removed. So each graph is made once, with no list of all those
//! seen. The chosen vertex is the last of least degree in the canonical labelling, which in a tree
//! is a leaf.
//!
//! Labelling is the costly step, so most children are ruled out before it, by their degrees and by
//! their parent's twins.
//!
//! Users' journals and shards depend on the order of the graphs. The children of a parent come in
//! the order of their least *choice*, which is the mask of the new vertex's edges.

use super::Graph;
use super::adjacency::{Adjacency, MOST_VERTICES, first_vertices, members};
use super::small_labelling::{Partition, SmallLabeller};
use crate::base::budget::{Budget, Stop};
use crate::base::limits::Limit;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use std::ops::ControlFlow;

/// The successors of each vertex of a canonically labelled graph.
type Form = SmallVec<[u64; 16]>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GraphFamily {
    Simple,
    Trees,
    Directed,
}

impl GraphFamily {
    /// Visits each member on `order` vertices, in canonical labelling, until `visit` breaks.
    pub fn each<B>(
        self,
        order: usize,
        budget: &Budget,
        visit: &mut dyn FnMut(Graph) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>, Stop> {
        match order {
            0 if self == Self::Trees => Ok(ControlFlow::Continue(())),
            0..=MOST_VERTICES => {
                let labeller = SmallLabeller::default();
                Generator { family: self, order, budget, labeller }.grow(&[], visit)
            }
            _ => Err(Limit::Collection.into()),
        }
    }
}

/// The edges of a new vertex.
#[derive(Clone, Copy)]
struct Choice {
    /// The vertices with an edge or an arc to the new one.
    tails: u64,
    /// In a digraph, the vertices with an arc from the new one.
    heads: u64,
}

/// A graph that is being given one more vertex.
struct Parent<'p> {
    form: &'p [u64],
    /// The parent's edges, and those of the new vertex under the latest choice.
    child: Adjacency,
    degrees: SmallVec<[u32; 16]>,
    least_degree: u32,
    /// The vertices of least degree.
    thinnest: u64,
    /// Pairs of vertices, the lesser first, whose exchange is an automorphism.
    twins: SmallVec<[(usize, usize); 16]>,
}

impl<'p> Parent<'p> {
    fn new(form: &'p [u64], is_directed: bool) -> Self {
        let mut graph = Adjacency::without_edges(is_directed);
        for (tail, &row) in form.iter().enumerate() {
            members(row).for_each(|head| graph.join(tail, head));
        }
        let degrees: SmallVec<[u32; 16]> = (0..form.len()).map(|old| graph.degree(old)).collect();
        let least_degree = degrees.iter().copied().min().unwrap_or(0);
        let thinnest = (0..form.len()).filter(|&old| degrees[old] == least_degree);
        let thinnest = thinnest.fold(0, |mask, old| mask | 1 << old);
        let are_twins = |u: usize, v: usize| {
            let differences = form[u] ^ form[v] | graph.predecessors[u] ^ graph.predecessors[v];
            differences & !(1 << u | 1 << v) == 0 && form[u] >> v & 1 == form[v] >> u & 1
        };
        let previous_twin = |v: usize| (0..v).rfind(|&u| are_twins(u, v)).map(|u| (u, v));
        let twins = (0..form.len()).filter_map(previous_twin).collect();
        Self { form, child: graph, degrees, least_degree, thinnest, twins }
    }

    /// Whether no vertex would have a lesser degree than the new one.
    #[inline(always)]
    fn leaves_new_vertex_thinnest(&self, Choice { tails, heads }: Choice) -> bool {
        let degree = tails.count_ones() + heads.count_ones();
        if degree <= self.least_degree {
            return true;
        }
        if !self.child.is_directed {
            return degree == self.least_degree + 1 && self.thinnest & !tails == 0;
        }
        let gain = |old: usize| ((tails >> old & 1) + (heads >> old & 1)) as u32;
        (0..self.form.len()).all(|old| self.degrees[old] + gain(old) >= degree)
    }

    /// Whether exchanging two twins turns a choice into an earlier one, with an isomorphic child.
    #[inline(always)]
    fn repeats_earlier_choice(&self, Choice { tails, heads }: Choice) -> bool {
        let edges_of = |old: usize| (heads >> old & 1, tails >> old & 1);
        self.twins.iter().any(|&(lesser, greater)| edges_of(lesser) < edges_of(greater))
    }

    /// Makes `child` the graph that a choice gives.
    fn choose(&mut self, Choice { tails, heads }: Choice) {
        let new = self.form.len();
        let Adjacency { successors, predecessors, is_directed } = &mut self.child;
        for (old, &row) in self.form.iter().enumerate() {
            successors[old] = row | (tails >> old & 1) << new;
        }
        successors[new] = if *is_directed { heads } else { tails };
        if *is_directed {
            for (old, row) in predecessors[..new].iter_mut().enumerate() {
                *row = *row & !(1 << new) | (heads >> old & 1) << new;
            }
            predecessors[new] = tails;
        }
    }
}

struct Generator<'g> {
    family: GraphFamily,
    /// The number of vertices of the graphs that are visited.
    order: usize,
    budget: &'g Budget,
    labeller: SmallLabeller,
}

impl Generator<'_> {
    /// Visits the members that descend from a graph.
    fn grow<B>(
        &mut self,
        form: &[u64],
        visit: &mut dyn FnMut(Graph) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B>, Stop> {
        let is_directed = self.family == GraphFamily::Directed;
        let new = form.len();
        if new == self.order {
            return Ok(visit(Graph::of_rows(form, is_directed)));
        }
        let mut parent = Parent::new(form, is_directed);
        let mut siblings = FxHashSet::default();
        let mut next = Some(self.first_choice(new));
        while let Some(choice) = next {
            self.budget.tick()?;
            next = self.choice_after(choice, &parent);
            if !parent.leaves_new_vertex_thinnest(choice) || parent.repeats_earlier_choice(choice) {
                continue;
            }
            parent.choose(choice);
            if let Some(child) = self.accepted_child(&parent, &mut siblings)?
                && let ControlFlow::Break(reason) = self.grow(&child, visit)?
            {
                return Ok(ControlFlow::Break(reason));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn first_choice(&self, parent_order: usize) -> Choice {
        Choice { tails: (self.family == GraphFamily::Trees && parent_order > 0).into(), heads: 0 }
    }

    /// The next choice, in increasing order of `(heads, tails)`. It skips some that have too many
    /// edges.
    #[inline(always)]
    fn choice_after(&self, Choice { tails, heads }: Choice, parent: &Parent<'_>) -> Option<Choice> {
        let all = first_vertices(parent.form.len());
        let tails = match self.family {
            GraphFamily::Trees if tails == 0 => return None,
            GraphFamily::Trees => tails << 1,
            // Every mask before the next carry has more edges than this one.
            GraphFamily::Simple if tails.count_ones() > parent.least_degree => {
                tails + (1 << tails.trailing_zeros())
            }
            GraphFamily::Directed if tails == all => {
                return (heads < all).then_some(Choice { tails: 0, heads: heads + 1 });
            }
            _ => tails + 1,
        };
        (tails <= all).then_some(Choice { tails, heads })
    }

    /// The form of the parent's present child, if it is new among the `siblings`, and if removing
    /// its chosen vertex gives the parent back.
    fn accepted_child(
        &mut self,
        parent: &Parent<'_>,
        siblings: &mut FxHashSet<Form>,
    ) -> Result<Option<Form>, Stop> {
        let child = &parent.child;
        let new = parent.form.len();
        let all = first_vertices(new + 1);
        let mut partition = Partition::new(&[all]);
        partition.refine_once(child);
        let degree = child.degree(new);
        let thinnest = if child.is_directed {
            members(all).filter(|&old| child.degree(old) == degree).fold(0, |set, v| set | 1 << v)
        } else {
            // The first round sorts the vertices by degree, and the second by the degrees of their
            // neighbours. Removing vertices that differ in those leaves different degrees behind.
            let thinnest = partition.class_of(new).1;
            partition.refine_once(child);
            let (rank, class) = partition.class_of(new);
            if rank as u32 + class.count_ones() < thinnest.count_ones() {
                return Ok(None);
            }
            class
        };
        let budget = self.budget;
        let meter = &mut |ticks| budget.spend(ticks);
        let labelling = self.labeller.label(child, &mut partition, meter)?;
        let form = Form::from_slice(&labelling.successors[..=new]);
        if !siblings.insert(form.clone()) {
            return Ok(None);
        }
        let chosen = members(thinnest).max_by_key(|&vertex| labelling.labels[vertex]);
        if let Some(chosen) = chosen.filter(|&chosen| chosen != new) {
            let mut rest = Partition::new(&[all & !(1 << chosen)]);
            if self.labeller.label(child, &mut rest, meter)?.successors[..new] != *parent.form {
                return Ok(None);
            }
        }
        Ok(Some(form))
    }
}
