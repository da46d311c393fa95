//! A [`Mapping`] is one change of a position: it moves the places (cells, vertices or members of a
//! set), renames the symbols and exchanges the fields. An example is to mirror the board and swap
//! `'x'` with `'o'`. This file composes mappings and applies them to values.
//!
//! Two mappings that are built from the same permutations are equal as structures, so a group can
//! keep its members in a hash set.

use super::renaming::{Renaming, is_permutation_of};
use crate::board::{Edge, Graph, Grid, Shape, Transform};
use crate::language::value::Value;
use std::collections::BTreeMap;
use std::sync::Arc;

/// How the places of a board move.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Motion {
    /// A rotation or a reflection of the grid. The identity stands for no motion, in any game.
    Turn(Transform),
    /// Each cell, vertex or member of a set that moves, with its image.
    Permutation(Arc<BTreeMap<Value, Value>>),
}

/// A motion of the places, a renaming of the symbols and an exchange of the fields, all at once.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Mapping {
    pub motion: Motion,
    /// For each field, whether it *follows* the motion: whether the places in it are moved. The
    /// type does not settle this: an int may be a vertex, or only a number.
    pub follows: Vec<bool>,
    /// For each field, whether it is a list that is *indexed* by the vertices, so that the motion
    /// moves its members about. Such a field does not follow.
    pub indexed: Vec<bool>,
    pub symbols: Renaming,
    /// For each field of the image, the field of the original that it comes from. This is a
    /// permutation.
    pub sources: Vec<usize>,
    /// Whether the image is the negative of the original, so that Left has in the image the moves
    /// that Right has in the original.
    pub negates: bool,
}

impl Motion {
    pub const NONE: Self = Self::Turn(Transform::IDENTITY);

    /// The motion that takes the first place of each pair to the second. The pairs must make a
    /// permutation.
    pub fn permutation(pairs: impl IntoIterator<Item = (Value, Value)>) -> Self {
        let moved: BTreeMap<Value, Value> = pairs.into_iter().filter(|(a, b)| a != b).collect();
        debug_assert!(is_permutation_of(moved.values(), moved.keys()), "{moved:?}");
        if moved.is_empty() { Self::NONE } else { Self::Permutation(moved.into()) }
    }

    /// The rotation or reflection, unless this is a permutation. [`Self::NONE`] gives the identity.
    pub fn as_turn(&self) -> Option<Transform> {
        match self {
            Self::Turn(transform) => Some(*transform),
            Self::Permutation(_) => None,
        }
    }

    /// This motion followed by `next`. `None` if one turns a grid and the other permutes places.
    fn then(&self, next: &Self) -> Option<Self> {
        Some(match (self, next) {
            (Self::Turn(first), Self::Turn(second)) => Self::Turn(first.then(*second)),
            (only, none) | (none, only) if *none == Self::NONE => only.clone(),
            (Self::Permutation(first), Self::Permutation(second)) => {
                let image = |place: &Value| {
                    let halfway = first.get(place).unwrap_or(place);
                    (place.clone(), second.get(halfway).unwrap_or(halfway).clone())
                };
                Self::permutation(first.keys().chain(second.keys()).map(image))
            }
            _ => return None,
        })
    }

    /// Each index of a list of this length, with its image. It is `None` unless every place that
    /// moves is such an index.
    pub fn of_indices(&self, length: usize) -> Option<Vec<(usize, usize)>> {
        let Self::Permutation(moved) = self else { return None };
        let index = |place: &Value| usize::try_from(place.int()).ok().filter(|&at| at < length);
        let mut pairs: Vec<_> = (0..length).map(|at| (at, at)).collect();
        for (from, to) in moved.iter() {
            pairs[index(from)?].1 = index(to)?;
        }
        Some(pairs)
    }

    /// Moves every place in a value. A cell that stands outside any grid, such as the cell of a
    /// token, is taken to lie on a grid of this `shape`.
    pub fn image(&self, value: &Value, shape: Shape) -> Value {
        let images = |items: &[Value]| items.iter().map(|item| self.image(item, shape)).collect();
        match (self, value) {
            _ if *self == Self::NONE => value.clone(),
            (Self::Turn(transform), Value::Grid(grid)) => grid.transformed(*transform).into(),
            (Self::Turn(transform), Value::Cell(cell)) => transform.cell(shape, *cell).into(),
            (Self::Permutation(moved), _) if let Some(image) = moved.get(value) => image.clone(),
            // A pair of ints that is not a moved place itself may be an edge, whose ends are
            // places.
            (Self::Permutation(_), Value::Cell(_)) => {
                Value::tuple(images(&[value.part(0), value.part(1)]))
            }
            (Self::Permutation(moved), Value::Grid(grid)) => permuted_grid(grid, moved).into(),
            (Self::Permutation(moved), Value::Graph(graph)) => permuted_graph(graph, moved).into(),
            (_, Value::Tuple(parts)) => Value::tuple(images(parts)),
            (_, Value::List(members)) => Value::list(images(members)),
            (_, Value::Set(members)) => Value::set(images(members)),
            _ => value.clone(),
        }
    }
}

fn permuted_grid(grid: &Grid, moved: &BTreeMap<Value, Value>) -> Grid {
    let mut image = grid.clone();
    for (from, to) in moved {
        if grid.shape().index(from.cell()).is_some() {
            image.put(to.cell(), grid.get(from.cell()));
        }
    }
    image
}

fn permuted_graph(graph: &Graph, moved: &BTreeMap<Value, Value>) -> Graph {
    let image = |vertex: i64| moved.get(&vertex.into()).map_or(vertex, Value::int);
    let vertices = graph.vertices().iter().map(|&(vertex, mark)| (image(vertex), mark));
    let edges: Vec<Edge> = graph.edges().map(|(u, v, mark)| (image(u), image(v), mark)).collect();
    graph.rebuilt(vertices.collect(), &edges)
}

impl Mapping {
    /// The mapping that changes nothing, for positions with this number of varying fields.
    pub fn identity(fields: usize) -> Self {
        Self {
            motion: Motion::NONE,
            follows: vec![false; fields],
            indexed: vec![false; fields],
            symbols: Renaming::default(),
            sources: (0..fields).collect(),
            negates: false,
        }
    }

    /// The mapping that exchanges the two fields of each pair, and changes nothing else.
    pub fn exchanging(fields: usize, pairs: &[[usize; 2]]) -> Self {
        let mut mapping = Self::identity(fields);
        pairs.iter().for_each(|&[a, b]| mapping.sources.swap(a, b));
        mapping
    }

    /// This mapping with another motion, which applies to the fields that `follows` marks. If the
    /// motion is the identity then no field is marked, so that equal mappings are equal structures.
    #[must_use]
    pub fn moving(self, motion: Motion, follows: &[bool]) -> Self {
        debug_assert_eq!(follows.len(), self.sources.len(), "each field follows or does not");
        debug_assert!(self.permutes_fields(), "{:?}", self.sources);
        let follows = follows.iter().map(|&follows| follows && motion != Motion::NONE).collect();
        Self { motion, follows, ..self }
    }

    /// This mapping, with its motion applied to the indices of the lists that `indexed` marks.
    #[must_use]
    pub fn indexing(self, indexed: &[bool]) -> Self {
        let moves = self.motion != Motion::NONE;
        Self { indexed: indexed.iter().map(|&is_indexed| is_indexed && moves).collect(), ..self }
    }

    /// Whether each field is the source of exactly one field of the image, as it must be.
    pub fn permutes_fields(&self) -> bool {
        is_permutation_of(self.sources.iter().copied(), 0..self.sources.len())
    }

    pub fn exchanges_fields(&self) -> bool {
        self.sources.iter().enumerate().any(|(field, &source)| field != source)
    }

    /// Whether the fields that follow the motion are exchanged only with each other. Only then can
    /// this mapping be composed with itself, which the proofs need in order to give it a finite
    /// order.
    pub fn is_consistent(&self) -> bool {
        self.keeps_followers(&self.follows) && self.keeps_followers(&self.indexed)
    }

    /// Whether each field has the same mark in `follows` as its source.
    fn keeps_followers(&self, follows: &[bool]) -> bool {
        self.sources.iter().enumerate().all(|(field, &source)| follows[field] == follows[source])
    }

    /// Whether this mapping can be applied to a grid of this shape. A cylinder, for one, cannot be
    /// transposed.
    pub fn suits(&self, shape: Shape) -> bool {
        self.motion.as_turn().is_none_or(|turn| shape.admits(turn))
    }

    /// Whether the image of a grid of this shape has that shape too.
    pub fn keeps(&self, shape: Shape) -> bool {
        self.suits(shape) && self.motion.as_turn().is_none_or(|turn| turn.shape(shape) == shape)
    }

    /// This mapping followed by `next`. `None` if no single mapping does that, because their
    /// motions are of different kinds or apply to different fields.
    pub fn then(&self, next: &Self) -> Option<Self> {
        let Self { follows, indexed, .. } = if self.motion == Motion::NONE { next } else { self };
        let agrees = |other: &Self| {
            let moves_alike = other.follows == *follows && other.indexed == *indexed;
            other.keeps_followers(follows)
                && other.keeps_followers(indexed)
                && (other.motion == Motion::NONE || moves_alike)
        };
        if !agrees(self) || !agrees(next) {
            return None;
        }
        let product = Self {
            symbols: self.symbols.then(&next.symbols),
            sources: next.sources.iter().map(|&source| self.sources[source]).collect(),
            negates: self.negates != next.negates,
            ..Self::identity(follows.len())
        };
        Some(product.moving(self.motion.then(&next.motion)?, follows).indexing(indexed))
    }

    /// The image of the value in one field of the original, whichever field of the image it goes
    /// to.
    pub fn image_of_field(&self, field: usize, value: &Value, shape: Shape) -> Value {
        let moved = match value {
            Value::List(members) if self.indexed[field] => {
                // The mapping is no symmetry of a list that is too short. It is left as it is.
                let mut image = members.to_vec();
                for (from, to) in self.motion.of_indices(members.len()).unwrap_or_default() {
                    image[to] = members[from].clone();
                }
                Value::list(image)
            }
            _ if !self.follows[field] => return self.symbols.image(value),
            // In a set of sets, the places may be sets themselves, and the whole field may happen
            // to equal one of them. It must not be mistaken for that place, so only its members are
            // moved.
            Value::Set(members) => {
                Value::set(members.iter().map(|member| self.motion.image(member, shape)).collect())
            }
            _ => self.motion.image(value, shape),
        };
        self.symbols.image(&moved)
    }

    /// The varying fields of the image of a position whose grid, if it has one, is of this shape.
    pub fn image(&self, fields: &[Value], shape: Shape) -> Vec<Value> {
        let image = |&source: &usize| self.image_of_field(source, &fields[source], shape);
        self.sources.iter().map(image).collect()
    }
}

/// The shape of the first grid among some fields, or the empty shape if there is none.
pub fn shape_among<'v>(fields: impl IntoIterator<Item = &'v Value>) -> Shape {
    let mut grids = fields.into_iter().filter(|field| matches!(field, Value::Grid(_)));
    grids.next().map(|grid| grid.grid().shape()).unwrap_or_default()
}
