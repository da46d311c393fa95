//! The operations that take a collection of edges, in word code: `graph`, `digraph` and `cut`.
//!
//! The collection is gathered straight into a mask over a [`Skeleton`], and is never built as a
//! list. If it is a filter of some other mask, such as `[(a, b) for (a, b, _) in g.edges if ...]`,
//! that takes no loop at all.
//!
//! A mask cannot hold an edge twice, so the code bails out if a collection repeats one.

use super::domain::Domain;
use super::graphs::symbol_of;
use super::planes::SymbolPlanes;
use super::skeleton::{EdgeChanges, Skeleton};
use super::staged::{Mask, Staged, StagedGraph};
use super::stager::Stager;
use super::unsupported::{Staging, Unsupported, member_type};
use crate::board::{EDGE, EMPTY, Edge, Graph, ordered_ends};
use crate::compiler::code::Operation::Equal;
use crate::compiler::code::{Bits, Word, WordBounds};
use crate::language::ir::{Clause, Expr, Kind, Op};
use crate::language::value::{Type, Value};
use std::collections::BTreeSet;
use std::sync::Arc;

/// An edge as a skeleton lists it. One that is written as a pair has the empty symbol.
fn edge_of(edge: &Value, is_directed: bool) -> Edge {
    let (u, v) = ordered_ends(edge.part(0).int(), edge.part(1).int(), is_directed);
    (u, v, symbol_of(edge).unwrap_or(EMPTY))
}

fn place_of(edge: &Value, skeleton: &Skeleton) -> Option<usize> {
    skeleton.edges.binary_search(&edge_of(edge, skeleton.is_directed)).ok()
}

impl Stager<'_> {
    /// Stages `graph(edges)` or `graph(edges, vertices)`.
    pub(super) fn graph_of(&mut self, operands: &[Expr], is_directed: bool) -> Staging<Staged> {
        let stated = self.stated_vertices(operands.get(1))?;
        let skeleton = match self.skeleton_of_play(is_directed) {
            Some(skeleton) => skeleton,
            None => self.skeleton_for(&operands[0], &stated, is_directed)?,
        };
        let edges = self.edge_mask(&operands[0], &skeleton)?;
        let fits = self.fits_in(&stated, &skeleton.vertex_domain());
        self.code.require(fits);
        let stated = self.reindexed(&stated, &skeleton.vertex_domain());
        let can_occur = self.code.is_subset(&stated, &skeleton.all_vertices());
        self.code.require(can_occur);
        let ends = self.code.preimage(&edges, &skeleton.incidence(), skeleton.order);
        if let Some(vertices) = operands.get(1) {
            // A list must name either all of the ends or none, and a count must cover them all.
            let mut is_valid = self.code.is_subset(&ends, &stated);
            if vertices.ty != Type::Int {
                let names_an_end = self.code.intersects(&ends, &stated);
                is_valid = self.code.select(names_an_end, is_valid, Word::TRUE);
            }
            self.code.require(is_valid);
        }
        let vertices = SymbolPlanes { all: self.code.union(&ends, &stated), planes: Vec::new() };
        Ok(Staged::graph(&skeleton, vertices, Some(edges)))
    }

    /// If moves build the position's graph afresh, its skeleton. A new graph must lie on that one,
    /// or no key could hold it.
    fn skeleton_of_play(&self, is_directed: bool) -> Option<Arc<Skeleton>> {
        let graphs = self.locals.iter().filter_map(|(local, value)| match value {
            Staged::Graph(graph) if graph.skeleton.is_directed == is_directed => {
                Some((local, &graph.skeleton))
            }
            _ => None,
        });
        let (_, skeleton) = graphs.min_by_key(|&(local, _)| local)?;
        self.edge_changes.rebuilds.then(|| skeleton.clone())
    }

    /// A new skeleton, of every edge that a dry run of the loop over `edges` finds possible.
    fn skeleton_for(
        &mut self,
        edges: &Expr,
        stated: &Mask,
        is_directed: bool,
    ) -> Staging<Arc<Skeleton>> {
        let ty = member_type(&edges.ty)?;
        let mut possible = BTreeSet::new();
        self.dry_run(|stager| {
            stager.each_member(edges, &mut |stager, edge| {
                let table = stager.as_table(&edge, &ty)?;
                possible.extend(table.possible().map(|edge| edge_of(edge, is_directed)));
                Ok(())
            })
        })?;
        let vertices = stated.domain.members().map(|vertex| vertex.int());
        let whole = Graph::of_kind(is_directed, vertices, &Vec::from_iter(possible)).ok();
        let skeleton = whole
            .and_then(|whole| Skeleton::of(&whole, &EdgeChanges::default()))
            .filter(|skeleton| skeleton.edges.iter().all(|edge| edge.2 != EDGE));
        Ok(skeleton.ok_or(Unsupported::GRAPH_SIZE)?.into())
    }

    /// The vertices that the second operand of `graph` gives: a collection, or how many there are.
    fn stated_vertices(&mut self, vertices: Option<&Expr>) -> Staging<Mask> {
        match vertices {
            Some(order) if order.ty == Type::Int => {
                let order = self.word(order)?;
                let last = order.most.saturating_sub(1).max(0);
                let domain = Domain::ints(0, last).ok_or(Unsupported::GRAPH_SIZE)?;
                let order = self.code.require_within(order, 0, last + 1);
                let all = self.code.prefix(order, domain.size());
                Ok(Mask::new(domain, all))
            }
            Some(vertices) => self.set_of(vertices),
            None => Ok(Mask::new(Domain::Listed([].into()), Bits::none(0))),
        }
    }

    /// A graph's edges, less each of a collection. The code bails out if the graph lacks one.
    pub(super) fn cut_each(&mut self, graph: &StagedGraph, doomed: &Expr) -> Staging<Bits> {
        let edges = self.edges(graph);
        let ty = member_type(&doomed.ty)?;
        if !ty.is_cell() || graph.skeleton.edges.iter().all(|edge| edge.2 == EMPTY) {
            let doomed = self.edge_mask(doomed, &graph.skeleton)?;
            let are_there = self.code.is_subset(&doomed, &edges);
            self.code.require(are_there);
            return Ok(self.code.difference(&edges, &doomed));
        }
        // A pair stands for the first edge between its ends that is left, whatever its symbol.
        let left = self.code.bits_variable(&edges);
        self.each_member(doomed, &mut |stager, edge| {
            let so_far = StagedGraph { edges: Some(stager.code.get_bits(&left)), ..graph.clone() };
            let rest = stager.cut(&so_far, &edge, &ty)?;
            stager.code.set_bits(&left, &rest);
            Ok(())
        })?;
        Ok(self.code.get_bits(&left))
    }

    /// A collection of edges as a mask. The code bails out if the skeleton lacks one of them.
    fn edge_mask(&mut self, edges: &Expr, skeleton: &Skeleton) -> Staging<Bits> {
        if let (Some((Op::Add, [first, second])), Type::List(_)) = (edges.as_applied(), &edges.ty) {
            let first = self.edge_mask(first, skeleton)?;
            let second = self.edge_mask(second, skeleton)?;
            let repeats = self.code.intersects(&first, &second);
            let are_distinct = self.code.not(repeats);
            self.code.require(are_distinct);
            return Ok(self.code.union(&first, &second));
        }
        if let Some(mask) = self.attempt(|stager| stager.edge_mask_without_loop(edges, skeleton))? {
            return Ok(mask);
        }
        let ty = member_type(&edges.ty)?;
        let found = self.code.bits_variable(&Bits::none(skeleton.edges.len()));
        self.each_member(edges, &mut |stager, edge| {
            let table = stager.as_table(&edge, &ty)?;
            let before = stager.code.get_bits(&found);
            let places = |edge: &Value| place_of(edge, skeleton).into_iter().collect();
            let new = stager.lookup_mask(&table, before.size, places);
            let fresh = stager.code.difference(&new, &before);
            let is_new = stager.code.any(&fresh);
            stager.code.require(is_new);
            stager.code.add_bits(&found, &new);
            Ok(())
        })?;
        Ok(self.code.get_bits(&found))
    }

    /// [`Self::edge_mask`] as the image of another mask.
    fn edge_mask_without_loop(&mut self, edges: &Expr, skeleton: &Skeleton) -> Staging<Bits> {
        let (cases, edge_of_case) = self.mapped_mask(edges)?;
        let place = |(case, edge): (usize, &Option<Value>)| {
            Some((case, place_of(edge.as_ref()?, skeleton)?))
        };
        let relation: Vec<_> = edge_of_case.iter().enumerate().filter_map(place).collect();
        let image = self.code.image(&cases, &relation, skeleton.edges.len());
        let places: BTreeSet<usize> = relation.iter().map(|&(_, place)| place).collect();
        if places.len() < cases.size {
            // Some case may have no edge in the skeleton, or share its edge with another.
            let counts = [&cases, &image].map(|mask| self.code.count(mask));
            let is_one_to_one = self.code.compute(Equal, counts[0], counts[1]);
            self.code.require(is_one_to_one);
        }
        Ok(image)
    }

    /// A collection as a mask of cases, with the member that each case gives, or `None` if working
    /// that member out is an error.
    fn mapped_mask(&mut self, members: &Expr) -> Staging<(Bits, Vec<Option<Value>>)> {
        let Kind::Each(clauses, member) = &members.kind else {
            let mask = self.mask(members)?;
            return Ok((mask.bits, mask.domain.members().map(Some).collect()));
        };
        let (pattern, mask) = match &clauses[..] {
            [Clause::For(pattern, source)] => (pattern, self.mask(source)?),
            [Clause::For(pattern, source), filters @ ..]
                if filters.iter().all(|filter| matches!(filter, Clause::If(_))) =>
            {
                (pattern, self.filter_wholly_in_parallel(pattern, source, filters)?)
            }
            _ => return Err(Unsupported::NOT_A_MASK.into()),
        };
        let size = mask.bits.size;
        let values = self.dry_run(|stager| {
            let index = stager.code.placeholder(WordBounds::new(0, size.max(2) as i64 - 1));
            stager.bind(pattern, Staged::table(index, mask.domain.members().map(Some)))?;
            if !stager.has_one_index(member) {
                return Err(Unsupported::NOT_A_MASK.into());
            }
            match stager.tabulate_whole(member)? {
                Staged::Table(table) if table.index == index && table.values.len() == size => {
                    Ok(table.values.to_vec())
                }
                _ => Err(Unsupported::NOT_A_MASK.into()),
            }
        })?;
        Ok((mask.bits, values))
    }
}
