//! The values that programs compute with, and their types.
//!
//! The checker gives each expression one `Type`, and makes every conversion explicit. So at run
//! time a `Value` always has the variant that its type calls for, and the code that takes it apart
//! needs no error path. This part knows nothing of syntax or of a game's rules.

mod datum;
mod exhibit;
mod packing;
mod text;
mod types;
mod widening;
mod writing;

pub use datum::{Datum, View};
pub use exhibit::{
    Argument, Branch, Detail, Drawing, Exhibit, ExhibitKind, Glyph, Guess, Label, LineOfPlay, Mark,
    Node, Piece, Playtest, Rule, RuleProof, Share, Spread, Step, Stored, Subject, Surface, Tree,
};
pub use text::Text;
pub use types::Type;
pub use widening::{parse_grid, require_symbols, widen};
pub use writing::separated;

use crate::base::limits::Limit;
use crate::board::{Cell, Graph, Grid};
pub use crate::engine::Quotient;
use crate::engine::game::Term;
use crate::theory::{Dyadic, Outcome, Winner};
use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::sync::Arc;

/// A value of the language. It is cheap to clone, because large values are shared.
///
/// `==` here compares structure. Two games that are equivalent but written differently are unequal;
/// only the engine can decide the language's `==` on games.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Int(i64),
    Number(Dyadic),
    Bool(bool),
    /// `Left`, `Right` or `Draw`.
    Player(Winner),
    Outcome(Outcome),
    Symbol(char),
    Text(Text),
    /// A pair of ints. Every such pair is held in this way, and never as a `Tuple`.
    Cell(Cell),
    Tuple(Arc<[Value]>),
    List(Arc<[Value]>),
    /// The members are in increasing order, without repeats. A set of games holds their canonical
    /// forms, in the order in which the options of a form are printed.
    Set(Arc<[Value]>),
    Grid(Arc<Grid>),
    Graph(Arc<Graph>),
    Game(Unordered<Term>),
    Exhibit(Unordered<Arc<Exhibit>>),
}

/// The derived `clone` is too large to be inlined, and copying a list of ints would call it for each
/// member.
impl Clone for Value {
    #[inline(always)]
    fn clone(&self) -> Self {
        if let Self::Int(n) = self { Self::Int(*n) } else { self.clone_in_general() }
    }
}

impl Value {
    fn clone_in_general(&self) -> Self {
        match self {
            Self::Int(n) => Self::Int(*n),
            Self::Number(number) => Self::Number(number.clone()),
            Self::Bool(truth) => Self::Bool(*truth),
            Self::Player(winner) => Self::Player(*winner),
            Self::Outcome(outcome) => Self::Outcome(*outcome),
            Self::Symbol(symbol) => Self::Symbol(*symbol),
            Self::Text(text) => Self::Text(text.clone()),
            Self::Cell(cell) => Self::Cell(*cell),
            Self::Tuple(parts) => Self::Tuple(parts.clone()),
            Self::List(members) => Self::List(members.clone()),
            Self::Set(members) => Self::Set(members.clone()),
            Self::Grid(grid) => Self::Grid(grid.clone()),
            Self::Graph(graph) => Self::Graph(graph.clone()),
            Self::Game(game) => Self::Game(game.clone()),
            Self::Exhibit(exhibit) => Self::Exhibit(exhibit.clone()),
        }
    }
}

/// A wrapper that lets `Value` derive `Ord`, although games and exhibits have no total order. It
/// treats all its values as tied. The checker refuses any program that would sort them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Unordered<T>(pub T);

impl<T: Eq> Ord for Unordered<T> {
    fn cmp(&self, _: &Self) -> Ordering {
        Ordering::Equal
    }
}

impl<T: Eq> PartialOrd for Unordered<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Defines a method that returns the inside of one variant. The checker has fixed each value's
/// type, so any other variant is a bug.
macro_rules! accessor {
    ($name:ident: $result:ty = $pattern:pat => $inner:expr) => {
        #[inline(always)]
        pub fn $name(&self) -> $result {
            match self {
                $pattern => $inner,
                _ => unreachable!("a value does not have the type that the checker gave it"),
            }
        }
    };
}

impl Value {
    accessor!(int: i64 = Self::Int(n) => *n);
    accessor!(number: &Dyadic = Self::Number(number) => number);
    accessor!(truth: bool = Self::Bool(truth) => *truth);
    accessor!(winner: Winner = Self::Player(winner) => *winner);
    accessor!(symbol: char = Self::Symbol(symbol) => *symbol);
    accessor!(text: &str = Self::Text(text) => text);
    accessor!(as_text: &Text = Self::Text(text) => text);
    accessor!(cell: Cell = Self::Cell(cell) => *cell);
    accessor!(items: &Arc<[Self]> = Self::List(all) | Self::Set(all) | Self::Tuple(all) => all);
    accessor!(grid: &Grid = Self::Grid(grid) => grid);
    accessor!(graph: &Graph = Self::Graph(graph) => graph);
    accessor!(game: &Term = Self::Game(game) => &game.0);

    /// Makes a tuple, which is a `Cell` if it is a pair of ints.
    pub fn tuple(parts: Vec<Self>) -> Self {
        match parts[..] {
            [Self::Int(row), Self::Int(col)] => Self::Cell((row, col)),
            _ => Self::Tuple(parts.into()),
        }
    }

    pub fn list<T: Into<Self>>(members: impl IntoIterator<Item = T>) -> Self {
        Self::List(members.into_iter().map(Into::into).collect())
    }

    /// Makes a set by sorting the members and dropping repeats. It does not find equivalent games,
    /// which takes the engine.
    pub fn set(mut members: Vec<Self>) -> Self {
        members.sort_unstable();
        members.dedup();
        Self::Set(members.into())
    }

    pub fn as_exhibit(&self) -> Option<&Exhibit> {
        let Self::Exhibit(exhibit) = self else { return None };
        Some(&exhibit.0)
    }

    pub fn as_drawing(&self) -> Option<&Drawing> {
        let Exhibit::Drawing(drawing) = self.as_exhibit()? else { return None };
        Some(drawing)
    }

    pub fn quotient(&self) -> &Quotient {
        let Some(Exhibit::Quotient(quotient)) = self.as_exhibit() else {
            unreachable!("a value does not have the type that the checker gave it")
        };
        quotient
    }

    /// The member at this index of a tuple or a cell.
    pub fn part(&self, index: usize) -> Self {
        match self {
            Self::Cell(cell) => Self::Int(if index == 0 { cell.0 } else { cell.1 }),
            _ => self.items()[index].clone(),
        }
    }

    /// An estimate of the size of the value when it is written out, counted in members at all
    /// depths. It is an error if that passes the limit on collections. Lists can share their
    /// members, so the weight can be far more than the memory that the value holds.
    pub fn weight(&self) -> Result<usize, Limit> {
        /// How many bytes of text, cells of a grid or elements of a graph count as one member.
        const CELLS_IN_A_MEMBER: usize = 16;
        let add = |total: usize, member: &Self| Limit::Collection.admit(total + member.weight()?);
        let weight = match self {
            Self::List(items) | Self::Set(items) | Self::Tuple(items) => {
                items.iter().try_fold(0, add)?
            }
            Self::Text(text) => text.len() / CELLS_IN_A_MEMBER,
            Self::Grid(grid) => grid.shape().area() as usize / CELLS_IN_A_MEMBER,
            Self::Graph(graph) => graph.size() / CELLS_IN_A_MEMBER,
            _ => 0,
        };
        Ok(weight.max(1))
    }

    /// The total number of subgames in all the games that the value holds, if each is written out
    /// in full.
    pub fn size_of_games(&self) -> u64 {
        let mut size = 0u64;
        self.each_game(&mut |game| size = size.saturating_add(game.size()));
        size
    }

    /// A copy of the value in which each game is replaced by its image under `map`. A set is not
    /// sorted again.
    pub fn map_games<E>(&self, map: &mut impl FnMut(&Term) -> Result<Term, E>) -> Result<Self, E> {
        let mut all =
            |items: &[Self]| items.iter().map(|item| item.map_games(map)).collect::<Result<_, E>>();
        Ok(match self {
            Self::List(items) => Self::List(all(items)?),
            Self::Tuple(items) => Self::Tuple(all(items)?),
            Self::Set(items) => Self::Set(all(items)?),
            Self::Game(game) => map(&game.0)?.into(),
            _ => self.clone(),
        })
    }

    /// Adds each symbol in the value to `symbols`. That includes the symbols in text and on grids,
    /// but not those on graphs.
    pub fn gather_symbols(&self, symbols: &mut BTreeSet<char>) {
        match self {
            Self::Symbol(symbol) => symbols.extend([*symbol]),
            Self::Text(text) => symbols.extend(text.chars()),
            Self::Grid(grid) => symbols.extend(grid.symbols().into_iter().map(|marked| marked.1)),
            Self::List(items) | Self::Set(items) | Self::Tuple(items) => {
                items.iter().for_each(|item| item.gather_symbols(symbols));
            }
            _ => {}
        }
    }

    /// Visits each game in the value, at any depth of lists, sets and tuples.
    pub fn each_game(&self, visit: &mut impl FnMut(&Term)) {
        match self {
            Self::List(items) | Self::Set(items) | Self::Tuple(items) => {
                items.iter().for_each(|item| item.each_game(visit));
            }
            Self::Game(game) => visit(&game.0),
            _ => {}
        }
    }
}

/// Implements `From` for each listed type, by the function beside it.
macro_rules! conversions {
    ($($from:ty => $make:expr),* $(,)?) => {
        $(impl From<$from> for Value {
            #[inline(always)]
            fn from(inner: $from) -> Self {
                $make(inner)
            }
        })*
    };
}

conversions! {
    i64 => Self::Int,
    usize => |count: usize| Self::Int(count as i64),
    Dyadic => Self::Number,
    bool => Self::Bool,
    Winner => Self::Player,
    Outcome => Self::Outcome,
    char => Self::Symbol,
    &str => |text: &str| Self::Text(text.into()),
    Cell => Self::Cell,
    Grid => |grid: Grid| Self::Grid(grid.into()),
    Graph => |graph: Graph| Self::Graph(graph.into()),
    Exhibit => |exhibit: Exhibit| Self::Exhibit(Unordered(exhibit.into())),
    Term => |term: Term| Self::Game(Unordered(term)),
}
