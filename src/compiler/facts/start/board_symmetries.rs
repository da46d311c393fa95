//! The symmetries that hold on the board of the starting position, though not on every board.
//!
//! The candidates are the rotations and reflections that keep the shape of the start's grid, or the
//! automorphisms of its graph. On one board a constant cell or vertex has a definite image, so the
//! equivariance prover can accept rules that name one. Each candidate needs its own proof, since
//! the rules may single out some places.

use super::automorphisms::automorphisms;
use super::images::MOST_IMAGES;
use crate::base::budget::{Budget, Stop};
use crate::board::{Graph, Shape, Transform};
use crate::compiler::facts::equivariance::{Generality, follower_choices, prove_mapping};
use crate::compiler::facts::group::generated_group;
use crate::compiler::facts::known::Facts;
use crate::compiler::facts::mapping::{Mapping, Motion};
use crate::compiler::facts::symmetry::Symmetry;
use crate::compiler::facts::warrant::{ProofMethod, Warrant, Warranted, first_proved};
use crate::language::eval::Setting;
use crate::language::ir::Lowered;
use crate::language::value::{Type, Value};

impl Facts {
    /// These facts, with the symmetries that `equivariance` proves of one start's own board. The
    /// board may be a fixed field. A start with several boards gains nothing.
    pub fn on_the_board_of(&self, setting: Setting<'_>, start: &[Value]) -> Result<Self, Stop> {
        let grid = only_field(setting.rules, start, |field| matches!(field, Value::Grid(_)));
        let graph = only_field(setting.rules, start, |field| matches!(field, Value::Graph(_)));
        // If every relabelling keeps the game, the graph's automorphisms need no proof.
        let relabels =
            self.each_symmetry().any(|symmetry| matches!(symmetry, Symmetry::Relabelling { .. }));
        let mut facts = self.clone();
        let proved = match (grid, graph.filter(|_| !relabels)) {
            (Some(grid), None) => {
                let shape = grid.grid().shape();
                let turns = self.unproved_turns(shape);
                let generality = Generality::OnShape(shape);
                let carriers = carriers(setting.rules, &Type::cell(), &[]);
                let proved = prove_motions(setting, turns, &carriers, generality)?;
                if !proved.is_empty() {
                    facts.restrict_to(shape);
                }
                proved
            }
            (None, Some(graph)) => {
                let motions = automorphism_group(graph.graph(), setting.budget)?;
                let lists = lists_that_cover(graph.graph(), start);
                let carriers = carriers(setting.rules, &Type::Int, &lists);
                prove_motions(setting, motions, &carriers, Generality::AnyBoard)?
            }
            _ => Vec::new(),
        };
        for mapping in proved {
            facts.add_symmetry(ProofMethod::TypesOnThisBoard, Symmetry::Mapping(mapping));
        }
        Ok(facts)
    }

    /// The turns that keep a shape, and that are not yet known to keep the game.
    fn unproved_turns(&self, shape: Shape) -> Vec<Motion> {
        let mut known = self.group();
        known.retain(|mapping| !mapping.negates && mapping.symbols.is_identity());
        let keeps_shape = |turn: &Transform| shape.admits(*turn) && turn.shape(shape) == shape;
        let is_new = |motion: &Motion| known.iter().all(|mapping| mapping.motion != *motion);
        Transform::all().filter(keeps_shape).map(Motion::Turn).filter(is_new).collect()
    }

    /// Replaces the mappings that change this shape by the products of mappings that keep it.
    ///
    /// A symmetry that is proved for one shape is false of other shapes, so it must never be
    /// composed with a mapping that changes the shape.
    fn restrict_to(&mut self, shape: Shape) {
        let products = self.products_keeping(shape);
        let changes_shape = |symmetry: &mut Warranted<Symmetry>| match &symmetry.fact {
            Symmetry::Mapping(mapping) => !mapping.keeps(shape),
            _ => false,
        };
        let removed = self.symmetries.extract_if(.., changes_shape);
        // If any removed mapping was only assumed, the products are marked as assumed too.
        let weakest = removed
            .map(|symmetry| symmetry.warrant)
            .max_by_key(|warrant| matches!(warrant, Warrant::Assumed(_)));
        if let Some(warrant) = weakest {
            for fact in products.into_iter().map(Symmetry::Mapping) {
                self.symmetries.push(Warranted { fact, warrant: warrant.clone() });
            }
        }
        assert!(self.mappings().all(|mapping| mapping.keeps(shape)), "no mapping leaves the shape");
    }

    /// The members of [`Self::group`] that keep a shape, but for the identity.
    pub(super) fn products_keeping(&self, shape: Shape) -> Vec<Mapping> {
        self.group().into_iter().skip(1).filter(|mapping| mapping.keeps(shape)).collect()
    }
}

/// The value of the only field of a start, fixed or varying, that passes a test. `None` if there is
/// no such field, or more than one.
fn only_field<'v>(
    rules: &'v Lowered,
    start: &'v [Value],
    is_wanted: fn(&Value) -> bool,
) -> Option<&'v Value> {
    let fixed = rules.known.iter().map(|(_, value)| value);
    let mut wanted = start.iter().chain(fixed).filter(|field| is_wanted(field));
    wanted.next().filter(|_| wanted.next().is_none())
}

/// The automorphisms of a graph, or a subgroup of them, but for the identity.
fn automorphism_group(graph: &Graph, budget: &Budget) -> Result<Vec<Motion>, Stop> {
    let as_mapping = |motion: Motion| Mapping::identity(1).moving(motion, &[true]);
    let generators: Vec<Mapping> =
        automorphisms(graph, &[], budget)?.into_iter().map(as_mapping).collect();
    let group = generated_group(&generators, 1, MOST_IMAGES);
    Ok(group.into_iter().skip(1).map(|mapping| mapping.motion).collect())
}

/// The varying fields of a start that are lists with a member for each vertex of a graph.
fn lists_that_cover(graph: &Graph, start: &[Value]) -> Vec<usize> {
    let covers = |&field: &usize| {
        let Value::List(members) = &start[field] else { return false };
        graph.vertices().iter().all(|vertex| (0..members.len() as i64).contains(&vertex.0))
    };
    (0..start.len()).filter(covers).collect()
}

/// One choice of the fields that a motion acts on. See the fields of the same names in [`Mapping`].
struct Carriers {
    follows: Vec<bool>,
    indexed: Vec<bool>,
}

/// The choices to try, the likeliest first. `place` is the type of what moves. The `lists` may be
/// indexed by the places: all of them, or one, or none.
fn carriers(rules: &Lowered, place: &Type, lists: &[usize]) -> Vec<Carriers> {
    let count = rules.varying.len();
    let mut choices_of_lists: Vec<&[usize]> = [lists].into_iter().chain(lists.chunks(1)).collect();
    choices_of_lists.push(&[]);
    choices_of_lists.dedup();
    let mut carriers = Vec::new();
    for lists in choices_of_lists {
        let indexed: Vec<bool> = (0..count).map(|field| lists.contains(&field)).collect();
        let mut choices = follower_choices(rules, place);
        choices.retain(|follows| lists.iter().all(|&list| !follows[list]));
        choices.extend((!lists.is_empty()).then(|| vec![false; count]));
        let with_lists = |follows| Carriers { follows, indexed: indexed.clone() };
        carriers.extend(choices.into_iter().map(with_lists));
    }
    carriers
}

/// Generators of those of `motions` that are proved to keep the game.
fn prove_motions(
    setting: Setting<'_>,
    motions: Vec<Motion>,
    carriers: &[Carriers],
    generality: Generality,
) -> Result<Vec<Mapping>, Stop> {
    let count = setting.rules.varying.len();
    let mut proved: Vec<Mapping> = Vec::new();
    let mut group: Vec<Mapping> = Vec::new();
    for motion in motions {
        if group.iter().any(|member| member.motion == motion) {
            continue;
        }
        let candidates = carriers.iter().map(|Carriers { follows, indexed }| {
            Mapping::identity(count).moving(motion.clone(), follows).indexing(indexed)
        });
        let prove = |mapping| prove_mapping(setting, mapping, generality);
        if let Some(Ok(mapping)) = first_proved(candidates, prove)? {
            proved.push(mapping);
            group = generated_group(&proved, count, MOST_IMAGES);
        }
    }
    Ok(proved)
}
