//! A position of a game that is written in the language, and the ways for other modules to look
//! inside one.
//!
//! The engine holds such a position only as a `dyn Position`. `literal.rs` implements that trait,
//! by running the rules.

use crate::base::source::Span;
use crate::board::Grid;
use crate::engine::game::{Choice, Position, Term};
use crate::language::eval::Program;
use crate::language::ir::{Game, Item, ItemId, Local, Variable};
use crate::language::value::Value;
use std::any::Any;
use std::sync::Arc;

/// A position exactly as it is written: a game, and the values of all its fields.
#[derive(Clone)]
pub struct Literal {
    pub program: Arc<Program>,
    pub game: ItemId,
    pub fields: Vec<Value>,
}

impl Literal {
    /// The position as a `Literal`, unless its rules are written in Rust.
    pub fn of(position: &dyn Position) -> Option<&Self> {
        (position as &dyn Any).downcast_ref()
    }

    /// The position that a term consists of, if it is a single `Literal`.
    pub fn of_term(term: &Term) -> Option<&Self> {
        Self::of(&**term.as_position()?)
    }

    /// The definition of the position's game.
    pub fn item(&self) -> &Item {
        self.program.item(self.game)
    }

    pub fn into_term(self) -> Term {
        Term::position(Arc::new(self))
    }

    /// The position with another value in one field. It may break the game's `require`.
    #[must_use]
    pub fn with_field(&self, index: usize, value: Value) -> Self {
        let mut position = self.clone();
        position.fields[index] = value;
        position
    }

    /// The position for a message, shortened to about `width` characters.
    pub fn outline(&self, width: usize) -> String {
        self.clone().into_term().outline(width)
    }

    /// The index and the value of each field that no move changes.
    pub fn fixed(&self) -> Vec<(Local, Value)> {
        let fixed = &self.program.game_traits(self.game).fixed;
        (0..fixed.len()).filter(|&at| fixed[at]).map(|at| (at, self.fields[at].clone())).collect()
    }

    /// The index of the field that moves change, if there is only one and it is an int.
    pub fn heap_field(&self) -> Option<usize> {
        let fixed = &self.program.game_traits(self.game).fixed;
        let mut varying = (0..fixed.len()).filter(|&at| !fixed[at]);
        let at = varying.next()?;
        (varying.next().is_none() && matches!(self.fields[at], Value::Int(_))).then_some(at)
    }

    /// The first field that is a grid.
    pub fn board(&self) -> Option<&Grid> {
        self.fields.iter().find(|field| matches!(field, Value::Grid(_))).map(Value::grid)
    }

    /// The game's lines as they were written.
    pub fn lines(&self) -> &Game {
        self.item().game().expect("a position's item is a game")
    }
}

/// How a move was chosen, by the rules as they are written. It is the record of a [`Choice`].
#[derive(Debug)]
pub struct Bindings {
    /// The index of the move's line among those of its game.
    pub line: usize,
    /// The value of each of the line's `for` variables.
    pub values: Vec<Value>,
    /// How many moves just before this one had the same values, as parallel edges do.
    pub repeats: usize,
}

impl Bindings {
    pub fn of(choice: &Choice) -> Option<&Self> {
        choice.record.downcast_ref()
    }
}

/// A field of a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub name: String,
    pub value: Value,
    /// Whether no move changes the field.
    pub is_fixed: bool,
    /// Whether the game's `show` line reads the field.
    pub is_shown: bool,
}

/// The name of a position's game, and its fields.
pub fn fields(position: &Term) -> Option<(&str, Vec<Field>)> {
    let written = Literal::of_term(position)?;
    let field = |(field, value): (&Variable, &Value)| Field {
        name: field.name.clone(),
        value: value.clone(),
        is_fixed: written.program.game_traits(written.game).fixed[field.local],
        is_shown: written.lines().show.as_ref().is_some_and(|show| show.uses(field.local)),
    };
    let fields = written.item().parameters.iter().zip(&written.fields).map(field).collect();
    Some((written.item().name.text(), fields))
}

/// The game and the fields of a position, if it is written in this program.
pub fn written_in<'p>(
    program: &Arc<Program>,
    position: &'p dyn Position,
) -> Option<(ItemId, &'p [Value])> {
    Literal::of(position)
        .filter(|written| Arc::ptr_eq(&written.program, program))
        .map(|written| (written.game, &written.fields[..]))
}

/// Where the hint (a `split`, `same` or `opposite` line) with this index is written in a position's
/// game.
pub fn hint_line(position: &Term, hint: usize) -> Option<Span> {
    Some(Literal::of_term(position)?.item().game()?.hints.get(hint)?.span.clone())
}
