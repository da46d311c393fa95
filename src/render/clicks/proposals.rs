//! Changes to a position that the board's editor may offer. A change is offered only if the game's
//! `require` lines accept its result.

use crate::compiler::kernels::Literal;
use crate::engine::game::Term;
use crate::language::value::Value;
use crate::render::tabletop::{Seat, ask_rules, with_part};

/// Only this many members of a list are tried, when looking for the one that is drawn somewhere.
const MOST_MEMBERS: usize = 100;

/// A change that the board's editor can make.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// What it does, such as `Put a blue stone` or `Add a row`.
    pub words: String,
    /// The whole position that it gives, as an expression of the language.
    pub position: String,
}

/// A change to one part of a game.
pub struct Proposal {
    pub words: String,
    /// Some ways to make the change. The first that the rules accept is used.
    pub attempts: Vec<Term>,
}

impl Proposal {
    pub fn new(words: impl Into<String>, attempts: impl IntoIterator<Item = Literal>) -> Self {
        Self {
            words: words.into(),
            attempts: attempts.into_iter().map(Literal::into_term).collect(),
        }
    }
}

/// Whether a game may be started from, as far as the rules of `position` know.
fn is_allowed(position: &Literal, game: &Term) -> bool {
    let mut parts = game.summands();
    parts.all(|(_, part)| ask_rules(|budget| position.program.admit(part, budget)).is_some())
}

/// The edits of a whole game that some proposals for one of its parts give. Of those with the
/// same words or the same result, only the first is kept.
pub fn accepted(
    game: &Term,
    seat: &Seat,
    position: &Literal,
    proposals: Vec<Proposal>,
) -> Vec<Edit> {
    let mut edits = Vec::<Edit>::new();
    for Proposal { words, attempts } in proposals {
        if edits.iter().any(|edit| edit.words == words) {
            continue;
        }
        let allowed = attempts.into_iter().find(|attempt| is_allowed(position, attempt));
        let changed = allowed.filter(|attempt| *attempt != seat.part.game);
        if let Some(edited) = changed.and_then(|part| with_part(game, &seat.part.path, part)) {
            let position = edited.to_string();
            if edits.iter().all(|edit| edit.position != position) {
                edits.push(Edit { words, position });
            }
        }
    }
    edits
}

/// An int of a position, which is a field or a member of a list that is a field.
#[derive(Clone, Copy)]
pub struct Number {
    pub field: usize,
    pub member: Option<usize>,
    pub value: i64,
}

impl Number {
    pub fn all_in(position: &Literal) -> Vec<Self> {
        let mut numbers = Vec::new();
        for (field, value) in position.fields.iter().enumerate() {
            let members = match value {
                Value::List(members) => {
                    (0..).map(Some).zip(members.iter()).take(MOST_MEMBERS).collect()
                }
                _ => vec![(None, value)],
            };
            for (member, value) in members {
                if let Value::Int(value) = *value {
                    numbers.push(Self { field, member, value });
                }
            }
        }
        numbers
    }

    /// The position with this int replaced by another or, in a list, removed.
    pub fn replaced(self, position: &Literal, new: Option<i64>) -> Literal {
        let new = new.map(Value::Int);
        let value = match self.member {
            Some(at) => {
                let mut members = position.fields[self.field].items().to_vec();
                members.splice(at..=at, new);
                Value::list(members)
            }
            None => new.unwrap_or(self.value.into()),
        };
        position.with_field(self.field, value)
    }

    pub fn plus(self, position: &Literal, amount: i64) -> Literal {
        self.replaced(position, Some(self.value.saturating_add(amount)))
    }
}
