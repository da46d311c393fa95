//! The fast test of a game's `require` lines.
//!
//! Every position that a move leads to must meet them. This test only says whether one does. If
//! not, the kernel lists the moves again in the slow way (`literal.rs`), and `breaches.rs` makes
//! the error.

use crate::base::budget::Stoppable;
use crate::base::error::Result;
use crate::language::eval::{Code, Compiler, Machine, Place, Setting};

/// The requirements that `invariants.rs` has not proved to be kept by every move. They are compiled
/// with slots of their own for the varying fields, so testing an option does not disturb the
/// position that is being expanded.
pub struct Requirements {
    fields: Vec<Place>,
    conditions: Vec<Code<i64>>,
}

impl Requirements {
    pub fn new(setting: Setting<'_>, compiler: &mut Compiler) -> Self {
        let fields = setting.declare(compiler);
        let conditions =
            setting.rules.requirements.iter().map(|own| compiler.scalar(own)).collect();
        Self { fields, conditions }
    }

    /// Whether the position whose varying fields are in `places` meets every requirement. An error
    /// in a requirement counts as a breach.
    #[inline(always)]
    pub fn hold(&self, machine: &mut Machine<'_>, places: &[Place]) -> Result<bool> {
        if self.conditions.is_empty() {
            return Ok(true);
        }
        debug_assert_eq!(places.len(), self.fields.len());
        places.iter().zip(&self.fields).for_each(|(&from, &to)| machine.frame.copy(from, to));
        for condition in &self.conditions {
            match condition.run(machine) {
                Err(error) if error.stop().is_some() => return Err(error),
                Ok(0) | Err(_) => return Ok(false),
                Ok(_) => {}
            }
        }
        Ok(true)
    }
}
