//! Staged values: what a value of the language is while the rules are being compiled.
//!
//! A staged value has a structure that is known now, such as the capacity of a list or the shape of
//! a grid. Its leaves are [`Word`]s, which hold what only a run can tell. One type may be staged in
//! several ways. An int, for example, may be known, a word, or an entry of a table.

use super::domain::Domain;
use super::packed_lists::PackedList;
use super::planes::{SymbolChoices, SymbolPlanes};
use super::skeleton::Skeleton;
use crate::board::Shape;
use crate::compiler::code::{Bits, Word};
use crate::language::value::{Type, Value};
use std::rc::Rc;
use std::sync::Arc;

/// A value of the language, of which some part is known.
#[derive(Clone, Debug)]
pub enum Staged {
    /// A value of any type that is wholly known.
    Known(Value),
    /// An int, a bool, a player or an outcome.
    Word(Word),
    Table(ValueTable),
    Symbol(SymbolChoices),
    Tuple(Rc<[Staged]>),
    List(Rc<StagedList>),
    /// A list of small items, or a text.
    Packed(Rc<PackedList>),
    Mask(Mask),
    Grid(Rc<StagedGrid>),
    Graph(Rc<StagedGraph>),
}

/// One of a few known values of any type: `values[index]`. Any function of it can be worked out
/// now, for each of the values.
#[derive(Clone, Debug)]
pub struct ValueTable {
    pub index: Word,
    /// A `None` stands for an index that cannot occur in any run that uses the value.
    pub values: Rc<[Option<Value>]>,
}

/// A list of at most `items.len()` items. The items from `len` on mean nothing.
#[derive(Debug)]
pub struct StagedList {
    pub items: Vec<Staged>,
    pub len: Word,
}

/// A set, or a list without repeats, as one bit for each member of a domain.
#[derive(Clone, Debug)]
pub struct Mask {
    pub domain: Domain,
    pub bits: Bits,
    /// Whether the language would list the members in the order of their bits. If not, the mask
    /// stands for a list whose order has been lost.
    pub is_in_order: bool,
}

/// A grid of a known shape. The place of a cell is its index, row by row.
#[derive(Debug)]
pub struct StagedGrid {
    pub shape: Shape,
    pub cells: SymbolPlanes,
}

/// A subgraph of a known graph, its skeleton, with a symbol on each vertex.
#[derive(Clone, Debug)]
pub struct StagedGraph {
    pub skeleton: Arc<Skeleton>,
    pub vertices: SymbolPlanes,
    /// Which of the skeleton's edges are present. `None` stands for every initial edge whose ends
    /// are both present, which saves a mask where the rules only delete vertices.
    pub edges: Option<Bits>,
}

impl Staged {
    /// The value of type `ty` that a word holds.
    pub fn word(word: Word, ty: &Type) -> Self {
        word.constant()
            .map_or(Self::Word(word), |constant| Self::Known(Value::from_scalar(ty, constant)))
    }

    pub fn int(word: Word) -> Self {
        Self::word(word, &Type::Int)
    }

    /// A bool. The caller promises that the word is 0 or 1.
    pub fn truth(word: Word) -> Self {
        Self::word(word.within(0, 1), &Type::Bool)
    }

    /// `values[index]`, which is known if the index is constant or all the values are equal.
    pub fn table(index: Word, values: impl IntoIterator<Item = Option<Value>>) -> Self {
        let values: Rc<[_]> = values.into_iter().collect();
        let mut possible = values.iter().flatten();
        let only = match index.constant() {
            Some(index) => values.get(index as usize).and_then(Option::as_ref),
            None => possible.next().filter(|first| possible.all(|other| other == *first)),
        };
        only.cloned().map_or(Self::Table(ValueTable { index, values }), Self::Known)
    }

    /// A list of a known length.
    pub fn list(items: Vec<Self>) -> Self {
        let len = items.len().into();
        Self::list_of_length(items, len)
    }

    /// The list of the first `len` of these items.
    pub fn list_of_length(items: Vec<Self>, len: Word) -> Self {
        debug_assert!(len.least <= items.len() as i64, "a list has room for its items");
        Self::List(StagedList { items, len }.into())
    }

    pub fn is_packed(&self) -> bool {
        matches!(self, Self::Packed(_))
    }

    /// A symbol, from a truth for each symbol that it may be. It is known if only one is possible.
    pub(super) fn symbol(mut choices: SymbolChoices) -> Self {
        choices.retain(|choice| choice.1 != Word::FALSE);
        match choices[..] {
            [(only, _)] => Self::Known(only.into()),
            _ => Self::Symbol(choices),
        }
    }

    pub fn mask(domain: Domain, bits: Bits) -> Self {
        Self::Mask(Mask::new(domain, bits))
    }

    pub fn grid(shape: Shape, cells: SymbolPlanes) -> Self {
        Self::Grid(StagedGrid { shape, cells }.into())
    }

    pub fn graph(skeleton: &Arc<Skeleton>, vertices: SymbolPlanes, edges: Option<Bits>) -> Self {
        Self::Graph(StagedGraph { skeleton: skeleton.clone(), vertices, edges }.into())
    }
}

impl ValueTable {
    /// Applies a function to each value. Where it gives `None`, the result means nothing.
    pub fn map(&self, change: impl Fn(&Value) -> Option<Value>) -> Staged {
        Staged::table(self.index, self.values.iter().map(|value| change(value.as_ref()?)))
    }

    /// The values that the table may have.
    pub(super) fn possible(&self) -> impl Iterator<Item = &Value> {
        self.values.iter().flatten()
    }
}

impl Mask {
    /// A mask whose members are in order. A set of cells holds plain pairs of ints, even if they
    /// came from a board that wraps, so its domain is made flat.
    pub fn new(domain: Domain, bits: Bits) -> Self {
        debug_assert_eq!(domain.size(), bits.size, "a mask has a bit for each member");
        let domain = if let Domain::Cells(shape) = domain {
            Domain::Cells(Shape::flat(shape.rows, shape.cols))
        } else {
            domain
        };
        Self { domain, bits, is_in_order: true }
    }
}
