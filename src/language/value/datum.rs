//! Values as the public API presents them, for Rust programs that use this crate.
//!
//! `Value` is private, so that it is free to change. A `Datum` wraps one, and a `View` shows its
//! outermost level in plain Rust types. A value that comes in through a `View` has not been through
//! the checker, so this file validates it and works out its type.

use super::{Exhibit, ExhibitKind, Type, Value, parse_grid, widen};
use crate::base::error::{Error, Result};
use crate::base::limits::Limit;
use crate::base::stack::on_large_stack;
use crate::board::{Graph, is_symbol};
use crate::theory::{Dyadic, Outcome, Player, Winner};
use std::fmt;

/// A value of the language. It displays as the language writes it.
///
/// A game keeps the rules that it was made with, whatever is defined later, and any session can
/// solve it.
///
/// ```
/// use upstar::{Datum, Session, Source, View};
///
/// let heaps = [3, 5].map(|heap| Datum::new(View::Int(heap)).unwrap());
/// let given = [("heaps", Datum::new(View::List(heaps.into()))?)];
/// let question = Source::new("input", "grundy(sum(Nim(n) for n in heaps))");
/// let answer = Session::new().evaluate(&question, &given, &mut Vec::new())?;
/// assert!(matches!(answer.view(), View::Int(6)));
/// # Ok::<(), upstar::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Datum(pub(crate) Value);

/// The outermost level of a [`Datum`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum View {
    /// An `int`.
    Int(i64),
    /// A `number`, as an integer or a fraction, such as `-3/4`.
    Number(String),
    /// A `bool`.
    Bool(bool),
    /// A `player`. `None` is `Draw`.
    Player(Option<Player>),
    /// An `outcome`: the winner if Left starts, and the winner if Right starts. `None` is a draw.
    Outcome([Option<Player>; 2]),
    /// A `symbol`.
    Symbol(char),
    /// A `text`.
    Text(String),
    /// A tuple of two or more parts, or a `cell`.
    Tuple(Vec<Datum>),
    /// A `list`.
    List(Vec<Datum>),
    /// A `set`, in order.
    Set(Vec<Datum>),
    /// The rows of a `grid`. Whether it wraps shows only when the [`Datum`] is displayed.
    Grid(Vec<String>),
    /// A `graph` or a `digraph`.
    Graph {
        /// Whether each edge is an arc from its first end to its second.
        is_directed: bool,
        /// Each vertex, with its symbol.
        vertices: Vec<(i64, char)>,
        /// The two ends of each edge, and its symbol.
        edges: Vec<(i64, i64, char)>,
    },
    /// A `game`. To learn more about it, ask a session a question.
    Game,
    /// A structured answer, such as a tree or an argument. An [`Answer`](crate::Answer) can write
    /// it out.
    Study,
}

/// Returns the character, or an error if a board cannot hold it.
fn symbol(character: char) -> Result<char> {
    is_symbol(character)
        .then_some(character)
        .ok_or_else(|| Error::new(format!("`{}` is not a symbol", character.escape_debug())))
}

/// The narrowest type that all the members of a collection widen to.
fn common_type(members: &[Value]) -> Result<Type> {
    members.iter().try_fold(Type::Unknown, |common, member| {
        let own = type_of(member)?;
        common.join(&own).ok_or_else(|| {
            let types = format!("{} and {}", common.with_article(), own.with_article());
            Error::new(format!("a collection cannot hold both {types}"))
        })
    })
}

/// Works out a type from the value itself. An empty collection has members of the unknown type.
fn type_of(value: &Value) -> Result<Type> {
    Ok(match value {
        Value::Int(_) => Type::Int,
        Value::Number(_) => Type::Number,
        Value::Bool(_) => Type::Bool,
        Value::Player(_) => Type::Player,
        Value::Outcome(_) => Type::Outcome,
        Value::Symbol(_) => Type::Symbol,
        Value::Text(_) => Type::Text,
        Value::Cell(_) => Type::cell(),
        Value::Tuple(parts) => Type::Tuple(parts.iter().map(type_of).collect::<Result<_>>()?),
        Value::List(members) => Type::list(common_type(members)?),
        Value::Set(members) => Type::set(common_type(members)?),
        Value::Grid(_) => Type::Grid,
        Value::Graph(graph) if graph.is_directed() => Type::Digraph,
        Value::Graph(_) => Type::Graph,
        Value::Game(_) => Type::Game,
        Value::Exhibit(exhibit) => Type::Exhibit(match &*exhibit.0 {
            Exhibit::Argument(_) => ExhibitKind::Argument,
            Exhibit::Drawing(_) => ExhibitKind::Drawing,
            Exhibit::Line(_) => ExhibitKind::Line,
            Exhibit::MisereValue(_) => ExhibitKind::MisereValue,
            Exhibit::Playtest(_) => ExhibitKind::Playtest,
            Exhibit::Quotient(_) => ExhibitKind::Quotient,
            Exhibit::Thermograph(_) => ExhibitKind::Thermograph,
            Exhibit::Tree(_) => ExhibitKind::Tree,
            Exhibit::Guess(_) | Exhibit::Stored(_) => {
                return Err(Error::new("this answer is no value of the language"));
            }
        }),
    })
}

/// Widens (converts) the members of a collection to their common type, as from ints to numbers.
/// Returns them with that type.
fn widened_members(members: Vec<Datum>) -> Result<(Vec<Value>, Type)> {
    Limit::Collection.admit(members.len())?;
    let members: Vec<Value> = members.into_iter().map(|member| member.0).collect();
    let common = common_type(&members)?;
    let widened = members.iter().map(|member| widen(member, &common)).collect::<Result<_>>()?;
    Ok((widened, common))
}

impl Datum {
    /// Makes a value. The members of a list or a set are widened to one type, as they are in the
    /// language.
    ///
    /// # Errors
    ///
    /// If the language has no such value. Games, sets of games and studies come only from a
    /// session.
    pub fn new(view: View) -> Result<Self> {
        let winner = |player: Option<Player>| player.map_or(Winner::Draw, Winner::from);
        Ok(Self(match view {
            View::Int(n) => n.into(),
            View::Number(text) => Dyadic::from_fraction(&text)
                .ok_or_else(|| {
                    Error::new(format!("{text:.60} is not a number of the language"))
                        .with_help("a denominator must be a power of 2")
                })?
                .into(),
            View::Bool(truth) => truth.into(),
            View::Player(player) => winner(player).into(),
            View::Outcome(winners) => Outcome(winners.map(winner)).into(),
            View::Symbol(character) => symbol(character)?.into(),
            View::Text(text) => text.as_str().into(),
            View::Tuple(parts) if parts.len() < 2 => {
                return Err(Error::new("a tuple has two parts or more"));
            }
            View::Tuple(parts) => Value::tuple(parts.into_iter().map(|part| part.0).collect()),
            View::List(members) => Value::list(widened_members(members)?.0),
            View::Set(members) => match widened_members(members)? {
                (members, common) if common.is_data() => Value::set(members),
                _ => {
                    return Err(Error::new("a set of games cannot be given")
                        .with_help("give a list, and call `set` on it"));
                }
            },
            View::Grid(rows) => parse_grid(&rows.join("|"))?.into(),
            View::Graph { is_directed, vertices, edges } => {
                edges.iter().try_for_each(|edge| symbol(edge.2).map(drop))?;
                let mut graph =
                    Graph::of_kind(is_directed, vertices.iter().map(|vertex| vertex.0), &edges)?;
                for (vertex, mark) in vertices {
                    graph.mark(graph.place(vertex).unwrap_or_default(), symbol(mark)?);
                }
                graph.into()
            }
            View::Game | View::Study => {
                return Err(Error::new("only a session makes games and studies"));
            }
        }))
    }

    /// The outermost level of the value: its kind, and what it holds.
    pub fn view(&self) -> View {
        let all = |members: &[Value]| members.iter().cloned().map(Self).collect();
        match &self.0 {
            Value::Int(n) => View::Int(*n),
            Value::Number(number) => View::Number(number.to_string()),
            Value::Bool(truth) => View::Bool(*truth),
            Value::Player(winner) => View::Player(winner.player()),
            Value::Outcome(outcome) => View::Outcome(outcome.0.map(Winner::player)),
            Value::Symbol(character) => View::Symbol(*character),
            Value::Text(text) => View::Text(text.to_string()),
            Value::Cell((row, col)) => View::Tuple(all(&[(*row).into(), (*col).into()])),
            Value::Tuple(parts) => View::Tuple(all(parts)),
            Value::List(members) => View::List(all(members)),
            Value::Set(members) => View::Set(all(members)),
            Value::Grid(grid) => View::Grid(grid.rows().collect()),
            Value::Graph(graph) => View::Graph {
                is_directed: graph.is_directed(),
                vertices: graph.vertices().into(),
                edges: graph.edges().collect(),
            },
            Value::Game(_) => View::Game,
            Value::Exhibit(_) => View::Study,
        }
    }

    /// The value and its type, as the checker needs them.
    pub(crate) fn typed(&self) -> Result<(Value, Type)> {
        Ok((self.0.clone(), type_of(&self.0)?))
    }
}

impl fmt::Display for Datum {
    /// A value whose games are past the limit on printed values is cut short.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = self.0.size_of_games();
        on_large_stack(|| {
            if Limit::Printed.admit(size).is_ok() {
                self.0.fmt(f)
            } else {
                f.write_str(&self.0.brief())
            }
        })
    }
}
