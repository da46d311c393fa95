//! What `movegen` needs to know of a game, in order to pack its positions into keys and compile its
//! rules. `compiler::kernels` implements this trait, so that `movegen` need not import that module.

use super::graph_changes::GraphChanges;
use crate::base::budget::{Budget, Stop};
use crate::base::source::Span;
use crate::compiler::facts::{Facts, Images};
use crate::compiler::stage::Unsupported;
use crate::engine::game::packing::Refusal;
use crate::engine::game::{Position, Term};
use crate::language::eval::Program;
use crate::language::ir::{Lowered, Variable};
use crate::language::value::Value;
use std::sync::Arc;

/// One *family* of a game that is written in the language: the positions that agree in the fields
/// that no move changes. The other fields are the *varying* ones.
pub trait PackableGame: LinkableGame + Send + Sync {
    fn program(&self) -> &Arc<Program>;
    fn rules(&self) -> &Lowered;
    fn facts(&self) -> &Facts;

    /// All the fields of a position, if it is of this game.
    fn fields<'p>(&self, position: &'p dyn Position) -> Option<&'p [Value]>;

    /// The position of this family that has these varying fields.
    fn position(&self, varying: &[Value]) -> Term;

    /// The result of [`graph_changes`](super::graph_changes()), which the implementer caches.
    fn graph_changes(&self) -> &GraphChanges;

    /// The symmetries to apply in play from `start`, as [`Facts::images`] chooses them. They
    /// include those of the start's own board.
    fn images(&self, start: &[Value], must_fix: bool, budget: &Budget) -> Result<Images, Stop>;

    /// The game's name in its definition. A refusal to compile points here if no one expression is
    /// at fault.
    fn name_span(&self) -> &Span {
        &self.program().item(self.rules().game).name
    }

    /// A refusal that points at the game's name.
    fn refusal(&self, reason: String) -> Refusal {
        Refusal { span: Some(self.name_span().clone()), reason }
    }

    fn refusal_of_field(&self, field: &Variable, reason: Unsupported) -> Refusal {
        self.refusal(format!("in the field `{}`, {}", field.name, reason.0))
    }
}

/// A game that can be compiled together with those that it leads to.
pub trait LinkableGame {
    /// The family of a position that this game's moves may lead to, if it is written in the same
    /// program. None of its facts is assumed. If it `is_general`, then the fields that hold ints
    /// count as varying even if no move changes them.
    fn linked(
        &self,
        position: &dyn Position,
        is_general: bool,
        budget: &Budget,
    ) -> Result<Option<Arc<dyn PackableGame>>, Stop>;
}
