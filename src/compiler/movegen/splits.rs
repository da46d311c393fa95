//! Splits a position into its independent parts, in word code.
//!
//! The parts are the same games as those that [`Split::parts`] gives for plain values. But each
//! must fit the layout of the whole, so a part keeps its board, with the rest walled in or deleted.
//!
//! A position is passed around as its *digits*, the numbers that encode its fields (see `slots`).

use super::packed_rules::PackedRules;
use super::summands::{StagedSummand, SummandVisitor};
use crate::compiler::code::{Bits, Word};
use crate::compiler::facts::{Linked, Split};
use crate::compiler::stage::{
    Domain, Staged, Stager, Staging, SymbolPlanes, Unsupported, member_type,
};

/// Stages what is done with a part, given the value that it has in the field that is split.
type PartVisitor<'w, 'a> = dyn FnMut(&mut Stager<'a>, Staged) -> Staging<()> + 'w;

impl PackedRules<'_> {
    /// Visits the parts that all the applied splits make of a summand. A nimber or an integer is
    /// its own only part.
    pub fn each_part<'a>(
        self,
        stager: &mut Stager<'a>,
        summand: StagedSummand,
        negated: bool,
        visit: &mut SummandVisitor<'_, 'a>,
    ) -> Staging<()> {
        if let StagedSummand::Linked(member, digits) = summand {
            let whole = StagedSummand::Position(digits);
            let mut visit_part = |stager: &mut Stager<'a>, part, negated| match part {
                StagedSummand::Position(digits) => {
                    visit(stager, StagedSummand::Linked(member, digits), negated)
                }
                other => visit(stager, other, negated),
            };
            return self.member(member).each_part(stager, whole, negated, &mut visit_part);
        }
        let splits = &self.applied.splits;
        if let StagedSummand::Position(digits) = &summand
            && !splits.is_empty()
        {
            self.test_requirements(stager, digits)?;
        }
        self.split_by(stager, splits, summand, negated, visit)
    }

    /// Visits the parts that some splits make of a summand, where each split is applied to the
    /// parts of the one before. A position in which a split finds no parts stays whole.
    pub fn split_by<'a>(
        self,
        stager: &mut Stager<'a>,
        splits: &[Split],
        summand: StagedSummand,
        negated: bool,
        visit: &mut SummandVisitor<'_, 'a>,
    ) -> Staging<()> {
        let ([split, later @ ..], StagedSummand::Position(digits)) = (splits, &summand) else {
            return visit(stager, summand, negated);
        };
        let is_whole = stager.code.variable(Word::TRUE);
        let mut split_further = |stager: &mut Stager<'a>, part: StagedSummand, negated: bool| {
            self.split_by(stager, later, part, negated, visit)
        };
        if let Split::Written(hint) = split {
            let sum = self.rules.yield_of(&hint.position);
            let mut visit_case = |stager: &mut Stager<'a>| {
                stager.code.set(is_whole, Word::FALSE);
                self.each_summand(stager, &sum, negated, &mut split_further)
            };
            self.in_position(stager, digits, |stager| {
                stager.each_case(&hint.clauses, &mut visit_case)
            })?;
        } else {
            self.each_part_by_shape(stager, split, digits, &mut |stager, part| {
                stager.code.set(is_whole, Word::FALSE);
                split_further(stager, StagedSummand::Position(part), negated)
            })?;
        }
        let is_whole = stager.code.get_truth(is_whole);
        stager.when(is_whole, |stager| split_further(stager, summand, negated)).map(drop)
    }

    /// Visits the digits of each part, for any split but one that is run as the user wrote it.
    fn each_part_by_shape<'a>(
        self,
        stager: &mut Stager<'a>,
        split: &Split,
        digits: &[Word],
        visit: &mut dyn FnMut(&mut Stager<'a>, Vec<Word>) -> Staging<()>,
    ) -> Staging<()> {
        let field = match *split {
            Split::Regions(ref regions) => return self.each_region(stager, regions, digits, visit),
            Split::Fields { ref groups, ref inert } => {
                for group in groups {
                    let mut part = digits.to_vec();
                    for field in (0..inert.len()).filter(|field| !group.contains(field)) {
                        let value = Staged::Known(inert[field].clone());
                        part = self.with_field(stager, &part, field, &value)?;
                    }
                    visit(stager, part)?;
                }
                return Ok(());
            }
            Split::Components { field, .. }
            | Split::Branches { field, .. }
            | Split::Heaps { field } => field,
            // Such a game has only one varying field.
            Split::Linked(_) => 0,
            Split::Placements | Split::Written(_) => return Err(Unsupported::SPLIT.into()),
        };
        let whole = self.field(stager, digits, field);
        let visit = &mut |stager: &mut Stager<'a>, value: Staged| {
            let part = self.with_field(stager, digits, field, &value)?;
            visit(stager, part)
        };
        match split {
            Split::Components { .. } => stager.each_component(&whole, visit),
            Split::Branches { root, .. } => each_branch(stager, &whole, *root, visit),
            Split::Linked(linked) => each_linked_part(stager, &whole, linked, visit),
            _ => {
                let member = member_type(&self.rules.varying[field].ty)?;
                stager.each_member_of(&whole, &member, &mut |stager, heap| {
                    visit(stager, Staged::list(vec![heap]))
                })
            }
        }
    }
}

/// Visits the parts of a graph that meet only at the root. Each part keeps the root.
fn each_branch<'a>(
    stager: &mut Stager<'a>,
    graph: &Staged,
    root: i64,
    visit: &mut PartVisitor<'_, 'a>,
) -> Staging<()> {
    let graph = stager.as_graph(graph)?;
    let skeleton = &graph.skeleton;
    let place = usize::try_from(root).ok().filter(|place| skeleton.vertices.contains(place));
    let place = place.ok_or(Unsupported::SPLIT)?;
    // A loop at the root belongs to no branch, so a graph that has one stays whole. So does one
    // without the root.
    let loops = (0..skeleton.edges.len())
        .filter(|&at| skeleton.edges[at].0 == root && skeleton.edges[at].1 == root);
    let edges = stager.edges(&graph);
    let has_loop = stager.code.intersects(&edges, &Bits::of(edges.size, loops));
    let root = Bits::of(skeleton.order, [place]);
    let has_root = stager.code.intersects(&graph.vertices.all, &root);
    let can_split = stager.code.select(has_loop, Word::FALSE, has_root);
    let others = stager.code.difference(&graph.vertices.all, &root);
    let others = stager.code.only_if(can_split, &others);
    let rest = stager.induced(&graph, &others);
    stager.each_component(&rest, &mut |stager, component| {
        let component = stager.as_graph(&component)?;
        let kept = stager.code.union(&component.vertices.all, &root);
        let branch = stager.induced(&graph, &kept);
        visit(stager, branch)
    })
}

/// Visits each connected component of the live places (cells, vertices or members), under the links
/// that `linked` gives. In each part, the places of the other components are made dead: they are
/// given the symbol `linked.dead`, or are removed if there is none.
fn each_linked_part<'a>(
    stager: &mut Stager<'a>,
    whole: &Staged,
    linked: &Linked,
    visit: &mut PartVisitor<'_, 'a>,
) -> Staging<()> {
    let (domain, contents) = match whole {
        Staged::Grid(board) => (Domain::Cells(board.shape), board.cells.clone()),
        Staged::Graph(graph) => (graph.skeleton.vertex_domain(), graph.vertices.clone()),
        Staged::Mask(mask) => {
            (mask.domain.clone(), SymbolPlanes { all: mask.bits.clone(), planes: Vec::new() })
        }
        _ => return Err(Unsupported::SPLIT.into()),
    };
    let places: Vec<Option<usize>> =
        linked.places.iter().map(|place| domain.place(place)).collect();
    let mut joins = Vec::new();
    for (from, near) in linked.links.iter().enumerate() {
        joins.extend(near.iter().filter_map(|&to| places[from].zip(places[to])));
    }
    let dead = match linked.dead {
        Some(symbol) => contents.plane(symbol, &mut stager.code),
        None => Bits::none(contents.all.size),
    };
    let live = stager.code.difference(&contents.all, &dead);
    let alone = |stager: &mut Stager<'a>, part: &Bits| {
        let others = stager.code.difference(&live, part);
        let kill =
            |dead: char| contents.painted(&others, &vec![(dead, Word::TRUE)], &mut stager.code);
        let painted = linked.dead.map(kill);
        match (whole, painted) {
            (Staged::Grid(board), Some(cells)) => Staged::grid(board.shape, cells),
            (Staged::Graph(graph), Some(vertices)) => {
                Staged::graph(&graph.skeleton, vertices, graph.edges.clone())
            }
            (Staged::Graph(graph), None) => stager.induced(graph, part),
            _ => Staged::mask(domain.clone(), part.clone()),
        }
    };
    stager.each_connected_part(
        &live,
        |stager, seed| stager.flood_within(seed, &live, &joins),
        |stager, part| {
            let value = alone(stager, part);
            visit(stager, value)
        },
    )
}
