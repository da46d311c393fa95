//! Finds the place in the rules at which a move generator bails out.
//!
//! An ordinary generator says only that it has bailed out. So the generators are written again with
//! a status of its own for each expression, and are run on the key once more.

use super::compilation::Compilation;
use super::refusals::refusal;
use super::writer::GeneratorKind;
use crate::base::budget::Stop;
use crate::compiler::code::Interpreter;
use crate::compiler::stage::{Rejection, Unsupported, place_of_status, unless_stopped};
use crate::engine::game::packing::{BAILED_OUT, Refusal};
use crate::theory::Player;

/// The words of output for the run. A position with more moves than that is not diagnosed.
const OUTPUT: usize = 1 << 16;

impl Compilation<'_> {
    /// Where and why a generator bails out on a key. It is `None` if none does.
    pub fn diagnose(&self, key: &[u64]) -> Result<Option<Refusal>, Stop> {
        let found = unless_stopped(self.with_rules(|game| {
            let mut out = vec![0; OUTPUT];
            for kind in [GeneratorKind::Expand, GeneratorKind::Enter] {
                for player in Player::BOTH {
                    let mut stager = self.stager();
                    stager.bail_outs = Some(Vec::new());
                    self.write_generator(game, player, kind, &mut stager)?;
                    let mut interpreter = Interpreter::new(&stager.code.finish());
                    let status = interpreter.run(&key[..self.width], &[], &mut out).status;
                    if status == BAILED_OUT {
                        return Ok(Some(Rejection { span: None, reason: Unsupported::OVERFLOW }));
                    } else if let Some(place) = place_of_status(status) {
                        return Ok(stager.bail_outs.map(|mut all| all.swap_remove(place)));
                    }
                }
            }
            Ok(None)
        }))?;
        let rejection = found.unwrap_or_else(Some);
        Ok(rejection.map(|rejection| refusal(rejection, self.game().name_span())))
    }
}
