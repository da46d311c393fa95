//! The special ways to draw a position, which a game's `show` line can ask for.
//!
//! A plain grid, graph or text needs none of these. A drawing has a *subject*, such as a board of
//! hexagons, and any number of *details*, such as a goal. It displays as the calls that made it.

use crate::board::{Cell, Graph, Grid};
use crate::language::value::{Value, separated};
use crate::theory::Player;
use std::fmt;

#[derive(Clone, Debug)]
pub struct Drawing {
    pub subject: Subject,
    pub details: Vec<Detail>,
}

#[derive(Clone, Debug)]
pub enum Subject {
    Board(Grid, Surface),
    /// A graph. If it stands on the ground, as in Hackenbush, the int is the vertex that is the
    /// ground.
    Graph(Graph, Option<i64>),
    /// Rows of counters, given by the number in each row.
    Counters(Vec<u64>),
    /// A row of coins, given by the number on each.
    Coins(Vec<i64>),
    /// The seeds in Left's pits and in Right's, each in the order of sowing.
    Pits([Vec<i64>; 2]),
}

/// What the cells of a board look like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    Squares,
    /// Light and dark squares, as in chess.
    Chequered,
    /// Round holes in an upright frame, as in Connect Four.
    Holes,
    Hexagons,
    /// The crossings of lines, as in Go.
    Points,
    /// Dots, the lines between them and the boxes that those enclose.
    Dots,
    /// Squares that are numbered in reading order, from this number.
    Numbered(i64),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Detail {
    /// The glyph for each of some symbols.
    Symbols(String, Glyph),
    /// The glyph for the pieces that have no symbol: counters, and what a move puts on the place
    /// that it names when the rules only cover that place.
    Pieces(Glyph),
    /// This player's colour is on the top and bottom of a board, and the other's on its two sides.
    Sides(Player),
    Goal(Cell),
}

/// Declares [`Glyph`], with the name by which a program asks for each.
macro_rules! glyphs {
    ($($variant:ident $name:literal),* $(,)?) => {
        /// A small picture of a piece.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Glyph {
            $($variant),*
        }

        impl Glyph {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),*
                }
            }
        }
    };
}

glyphs! {
    Stone "stone", Crown "crown", Cross "cross", Ring "ring", Dot "dot", Queen "queen",
    Pawn "pawn", Knight "knight", Coin "coin", Heads "heads", Tails "tails", Domino "domino",
    Skittle "skittle", Brick "brick", Chocolate "chocolate", Poison "poison", Frog "frog",
    Fox "fox", Goose "goose",
}

impl Glyph {
    /// What one such piece is called.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Crown => "crowned stone",
            Self::Heads => "coin showing heads",
            Self::Tails => "coin showing tails",
            Self::Chocolate => "square of chocolate",
            Self::Poison => "poisoned square",
            _ => self.name(),
        }
    }
}

impl From<Subject> for Drawing {
    fn from(subject: Subject) -> Self {
        Self { subject, details: Vec::new() }
    }
}

impl Drawing {
    /// A drawing itself, or the plain drawing of a grid or a graph. `None` for any other value.
    pub fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Grid(grid) => Some(Subject::Board(Grid::clone(grid), Surface::Squares).into()),
            Value::Graph(graph) => Some(Subject::Graph(Graph::clone(graph), None).into()),
            _ => value.as_drawing().cloned(),
        }
    }

    pub fn is_counters(&self) -> bool {
        matches!(self.subject, Subject::Counters(_))
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Board(grid, surface) => {
                let grid = Value::from(grid.clone());
                match surface {
                    Surface::Squares => write!(f, "{grid}"),
                    Surface::Chequered => write!(f, "chequered({grid})"),
                    Surface::Holes => write!(f, "holes({grid})"),
                    Surface::Hexagons => write!(f, "hexagons({grid})"),
                    Surface::Points => write!(f, "points({grid})"),
                    Surface::Dots => write!(f, "dots({grid})"),
                    Surface::Numbered(first) => write!(f, "numbered({grid}, {first})"),
                }
            }
            Self::Graph(graph, None) => write!(f, "{}", Value::from(graph.clone())),
            Self::Graph(graph, Some(ground)) => {
                write!(f, "grounded({}, {ground})", Value::from(graph.clone()))
            }
            Self::Counters(rows) => write!(f, "counters([{}])", separated(rows)),
            Self::Coins(values) => write!(f, "coins([{}])", separated(values)),
            Self::Pits([left, right]) => {
                write!(f, "pits([{}], [{}])", separated(left), separated(right))
            }
        }
    }
}

impl fmt::Display for Drawing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for detail in self.details.iter().rev() {
            f.write_str(match detail {
                Detail::Symbols(..) | Detail::Pieces(_) => "glyph(",
                Detail::Sides(_) => "sides(",
                Detail::Goal(_) => "goal(",
            })?;
        }
        write!(f, "{}", self.subject)?;
        self.details.iter().try_for_each(|detail| match detail {
            Detail::Symbols(symbols, glyph) => write!(f, ", \"{symbols}\", \"{}\")", glyph.name()),
            Detail::Pieces(glyph) => write!(f, ", \"{}\")", glyph.name()),
            Detail::Sides(player) => write!(f, ", {player})"),
            Detail::Goal(cell) => write!(f, ", {})", Value::from(*cell)),
        })
    }
}
