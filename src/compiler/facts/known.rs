//! [`Facts`], the record of a game's symmetries, its splits into sums and its proof of termination,
//! and the queries by which the rest of the compiler reads it.
//!
//! The terms *family*, *varying field*, *kernel*, *ground form* and *frame* are explained in the
//! parent module.

use super::ground::Frame;
use super::group::generated_group;
use super::mapping::Mapping;
use super::split::Split;
use super::symmetry::Symmetry;
use super::warrant::{Obstacle, ProofMethod, UnprovedClaim, Warrant, Warranted};
use crate::base::source::Span;
use crate::board::{PlaneSymmetry, Symmetries};
use crate::language::ir::{Hint, Lowered};
use crate::language::value::{Type, Value};
use std::sync::Arc;

/// The claim under which a failure to prove termination is recorded.
pub const PLAY_ENDS: &str = "play ends";

/// The most mappings in [`Facts::group`]. To find the least image of a position, a kernel applies
/// every one of them. So a larger group is cut down to a subgroup.
const LARGEST_GROUP: usize = 64;

/// The symmetries, the splits and the termination proof of one family of a game, each with its
/// warrant. What could not be proved is kept too, for reports.
#[derive(Clone, Debug)]
pub struct Facts {
    /// The game's name, in its definition.
    pub(super) name: Span,
    /// The names of the varying fields.
    pub(super) fields: Vec<String>,
    pub symmetries: Vec<Warranted<Symmetry>>,
    /// The splits are applied in this order, each to the parts that the one before has made.
    pub splits: Vec<Warranted<Split>>,
    /// Why every line of play is finite, if that is known.
    pub ends: Option<Warranted<RankingFunction>>,
    /// Set if some facts were proved by unrolling the rules for one start (see `ground`). The facts
    /// then hold only of the positions in this frame.
    pub(super) frame: Option<Arc<Frame>>,
    /// Set once grounding has been tried: the number of moves in the unrolled rules, or why they
    /// could not be unrolled.
    pub(super) ground_moves: Option<Result<usize, Obstacle>>,
    pub(super) unproved: Vec<UnprovedClaim>,
    /// The span of each hint, with what became of it.
    pub(super) hints: Vec<(Span, HintVerdict)>,
}

/// A quantity that every move brings nearer to a bound, so that play must end.
#[derive(Clone, Copy, Debug)]
pub enum RankingFunction {
    /// How much is left of the board, set, list or text in this field. See `ranking` and
    /// `shortening`.
    UsedUp { field: usize },
    /// The number of cells with some symbol, or the total of their row or column numbers. See
    /// `pictures::termination`.
    Pictures,
    /// The number of places that are in one state, such as the number of empty cells. See
    /// `ground::termination`.
    Places,
}

/// What became of a hint.
#[derive(Clone, Debug)]
pub enum HintVerdict {
    Proved,
    /// The hint was not proved, and is used because it is assumed.
    Assumed,
    /// The hint was neither proved nor assumed.
    Unused(Obstacle),
    /// The hint is assumed, but names games that the solvers cannot put in a position's place.
    Unusable,
}

impl Facts {
    /// No facts yet, for the game of this name and these varying fields.
    pub(super) fn none(name: &Span, fields: Vec<String>) -> Self {
        Self {
            name: name.clone(),
            fields,
            symmetries: Vec::new(),
            splits: Vec::new(),
            ends: None,
            frame: None,
            ground_moves: None,
            unproved: Vec::new(),
            hints: Vec::new(),
        }
    }

    pub(super) fn add_symmetry(&mut self, method: ProofMethod, symmetry: Symmetry) {
        self.symmetries.push(method.warrants(symmetry));
    }

    pub(super) fn add_unproved(&mut self, claim: impl Into<String>, obstacle: Obstacle) {
        self.unproved.push(UnprovedClaim { claim: claim.into(), obstacle });
    }

    pub fn each_symmetry(&self) -> impl Iterator<Item = &Symmetry> {
        self.symmetries.iter().map(|symmetry| &symmetry.fact)
    }

    pub fn each_split(&self) -> impl Iterator<Item = &Split> {
        self.splits.iter().map(|split| &split.fact)
    }

    /// The symmetries that are single mappings. They generate a group, and need not be all of it.
    pub fn mappings(&self) -> impl Iterator<Item = &Mapping> {
        self.each_symmetry().filter_map(|symmetry| match symmetry {
            Symmetry::Mapping(mapping) => Some(mapping),
            _ => None,
        })
    }

    /// The assumed `same` and `opposite` lines that fit no other kind of symmetry. They are applied
    /// by evaluating their expressions.
    pub fn written_symmetries(&self) -> impl Iterator<Item = &Arc<Hint>> {
        self.each_symmetry().filter_map(|symmetry| match symmetry {
            Symmetry::Written(hint) => Some(hint),
            _ => None,
        })
    }

    /// The field whose graph, or family of sets, may be relabelled while the other fields stay as
    /// they are. Such a field can be replaced by its canonical form.
    pub fn relabelled_field(&self, rules: &Lowered) -> Option<usize> {
        self.each_symmetry().find_map(|symmetry| {
            let Symmetry::Relabelling { follows } = symmetry else { return None };
            let mut followers = (0..follows.len()).filter(|&field| follows[field]);
            let field = followers.next()?;
            let is_alone = followers.next().is_none();
            (is_alone && can_be_relabelled(&rules.varying[field].ty)).then_some(field)
        })
    }

    /// Whether moves can leave positions that split.
    pub fn falls_apart(&self) -> bool {
        self.each_split().any(Split::recurs)
    }

    /// Whether some symmetry or split rests on an `assume` line.
    pub fn has_assumptions(&self) -> bool {
        let symmetries = self.symmetries.iter().map(|symmetry| &symmetry.warrant);
        let splits = self.splits.iter().map(|split| &split.warrant);
        symmetries.chain(splits).any(|warrant| matches!(warrant, Warrant::Assumed(_)))
    }

    /// Whether these facts hold of the position with these varying fields.
    pub fn hold_of<'v>(&self, fields: impl IntoIterator<Item = &'v Value>) -> bool {
        self.frame.as_ref().is_none_or(|frame| frame.contains(fields))
    }

    /// Whether none of these facts comes from a ground form, so that they are not limited to a
    /// frame.
    pub fn are_general(&self) -> bool {
        self.frame.is_none()
    }

    /// The group generated by the mappings whose motion is a rotation or a reflection of the grid,
    /// or no motion at all. The identity comes first.
    pub fn group(&self) -> Vec<Mapping> {
        let turns = self.mappings().filter(|mapping| mapping.motion.as_turn().is_some());
        generated_group(turns, self.fields.len(), LARGEST_GROUP)
    }

    /// The group of the mappings, as it acts on a grid that has a bit plane (a mask of the cells
    /// that hold one symbol) for each of `symbols`. The symbols must be in increasing order, and
    /// the grid must be the one varying field.
    pub fn group_on_planes(&self, symbols: &[char]) -> Symmetries {
        debug_assert!(symbols.is_sorted(), "a symbol's plane is found by binary search");
        let plane_of = |symbol: char| symbols.binary_search(&symbol).ok();
        let on_planes = |mapping: &Mapping| {
            let transform = mapping.motion.as_turn()?;
            let sources = symbols.iter().map(|&symbol| plane_of(mapping.symbols.source_of(symbol)));
            let sources = sources.collect::<Option<_>>()?;
            Some(PlaneSymmetry { transform, sources, negates: mapping.negates })
        };
        let generators: Vec<PlaneSymmetry> = self.mappings().filter_map(on_planes).collect();
        Symmetries::generated_by(symbols.len(), &generators)
    }

    /// Whether [`Self::sort`] can change anything.
    pub fn sorts(&self) -> bool {
        self.each_symmetry().any(|symmetry| {
            matches!(symmetry, Symmetry::Order { .. } | Symmetry::Interchange { .. })
        })
    }

    /// Sorts the lists whose order does not matter, and the fields that may exchange their values.
    pub fn sort(&self, fields: &mut [Value]) {
        for symmetry in self.each_symmetry() {
            match symmetry {
                Symmetry::Order { field } if !fields[*field].items().is_sorted() => {
                    let mut members = fields[*field].items().to_vec();
                    members.sort_unstable();
                    fields[*field] = Value::List(members.into());
                }
                Symmetry::Interchange { fields: class } => {
                    // An insertion sort, as the fields of a class need not be next to each other.
                    for next in 1..class.len() {
                        for pair in class[..=next].windows(2).rev() {
                            if fields[pair[0]] > fields[pair[1]] {
                                fields.swap(pair[0], pair[1]);
                            }
                        }
                    }
                }
                _ => {}
            }
        }
    }
}

/// Whether a field of this type has vertices that a relabelling renumbers. In a family of sets of
/// ints, the ints count as the vertices.
pub fn can_be_relabelled(ty: &Type) -> bool {
    ty.is_graph() || *ty == Type::set(Type::set(Type::Int))
}
