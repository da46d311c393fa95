//! Makes the family of a position that another game's move leads to, so that `movegen` can compile
//! the two together. A *family* is the positions of a game that agree in the fields that no move
//! changes.

use super::packed::PackedFamily;
use super::position::Literal;
use crate::base::budget::{Budget, Stop};
use crate::compiler::facts::Facts;
use crate::compiler::movegen::{LinkableGame, PackableGame};
use crate::engine::game::{Position, Shortcut};
use crate::language::eval::{Setting, lower};
use crate::language::value::Value;
use std::sync::Arc;

impl LinkableGame for PackedFamily {
    fn linked(
        &self,
        position: &dyn Position,
        is_general: bool,
        budget: &Budget,
    ) -> Result<Option<Arc<dyn PackableGame>>, Stop> {
        let program = &self.sample.program;
        let Some(sample) = Literal::of(position).filter(|own| Arc::ptr_eq(&own.program, program))
        else {
            return Ok(None);
        };
        let mut known = sample.fixed();
        known.retain(|(_, value)| !(is_general && matches!(value, Value::Int(_))));
        let rules = lower(program, sample.game, known, budget);
        // Only the game that was asked about has its assumptions tested on packed positions.
        let shortcuts = self.shortcuts.without(Shortcut::Assumptions);
        let facts = Facts::derive(Setting { program, rules: &rules, budget }, shortcuts)?;
        Ok(Some(Self::new(sample.clone(), rules, facts.into(), shortcuts)))
    }
}
