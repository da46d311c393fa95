//! The line of play behind a failure, turned from keys back into the moves that the user wrote.
//!
//! A solver knows only the keys (the encoded positions) on its line, and a key may stand for a
//! mirror image or for one part of the position. So the line is played again from the start with
//! the written rules. At each step the move is chosen whose result packs into the solver's next
//! keys.

use super::Boxed;
use crate::base::budget::{Stop, Stoppable};
use crate::engine::game::{Failure, Fidelity, KernelId, Options, Step, Term};
use crate::theory::Player;

/// A line of this many moves suggests that a game never ends.
pub const LONG_LINE: usize = 1_000;

/// A long line shows this many positions at each end.
pub const SHOWN_AT_EACH_END: usize = 6;

/// Naming a move is only a courtesy, so it may take no more ticks than this.
const TICKS_FOR_A_MOVE: u64 = 200_000;

/// The kernel and the key of each part of one position.
type PartKeys = Vec<(KernelId, Vec<u64>)>;

impl Boxed<'_> {
    /// Records in `failure` a line of `length` positions from `origin`. `keys_at` gives the parts
    /// of the position at each depth. If play alternates, `first` starts it.
    pub fn trace(
        &mut self,
        origin: &Term,
        first: Option<Player>,
        length: usize,
        failure: &mut Failure,
        keys_at: impl Fn(&Boxed<'_>, usize) -> PartKeys,
    ) {
        // A stop keeps the line that an inner solver gave it. The end of a turn, an interruption
        // and the end of an opponent's thinking time need no line.
        let has_a_line = failure.stop().is_some() && !failure.0.line.is_empty();
        let is_shown = match failure.stop() {
            Some(Stop::Allowance | Stop::Interrupted) => false,
            Some(Stop::Time) => !self.budget.expects_timeout(),
            _ => true,
        };
        if has_a_line || !is_shown || length == 0 {
            return;
        }
        // Tracing has no limits, because the failure may be that the question's own budget ran out.
        let budget = &self.budget.unlimited();
        let mut boxed = Boxed { budget, ..self.reborrow() };
        let names_moves = failure.stop() != Some(Stop::Memory);
        let mut line = vec![Step::To(origin.clone(), None)];
        let mut depth = 1;
        while depth < length {
            if depth == SHOWN_AT_EACH_END && length > 2 * SHOWN_AT_EACH_END + 1 {
                line.push(Step::Gap(length - SHOWN_AT_EACH_END - depth));
                depth = length - SHOWN_AT_EACH_END;
            }
            let keys = keys_at(&boxed, depth);
            let movers = match first.filter(|_| !origin.play().has_effects()) {
                Some(first) => vec![first.swapped_if(depth % 2 == 0)],
                None => Player::BOTH.to_vec(),
            };
            depth += 1;
            // The solvers model an extra turn as a forced pass by the opponent. That is not shown.
            if keys.iter().any(|&(kernel, _)| Some(kernel) == boxed.kernels.pass) {
                continue;
            }
            let named = match line.last() {
                Some(Step::To(from, _)) if names_moves => {
                    let find = || boxed.move_towards(from, &movers, &keys);
                    budget.within(TICKS_FOR_A_MOVE, find).ok().flatten().flatten()
                }
                _ => None,
            };
            line.push(named.unwrap_or_else(|| Step::To(boxed.sum_of(&keys), None)));
        }
        failure.0.line = line;
    }

    fn sum_of(&self, keys: &PartKeys) -> Term {
        let parts = keys.iter().map(|(id, key)| (1, self.kernels[*id].kernel.unpack(key)));
        Term::sum(parts).unwrap_or_else(|_| Term::zero())
    }

    /// A move after which all of `keys` are among the parts.
    fn move_towards(
        &mut self,
        from: &Term,
        movers: &[Player],
        keys: &PartKeys,
    ) -> Result<Option<Step>, Failure> {
        let mut packed = Options::default();
        for &mover in movers {
            for step in from.moves(mover, self.budget)? {
                packed.clear();
                self.pack(&step.result, Fidelity::Exact, &mut packed)?;
                let is_a_part = |(kernel, key): &(KernelId, Vec<u64>)| {
                    let mut parts = packed.parts.iter();
                    parts.any(|part| part.kernel == *kernel && part.key(&packed.words) == key)
                };
                if keys.iter().all(is_a_part) {
                    return Ok(Some(Step::To(step.result, Some((mover, step.label)))));
                }
            }
        }
        Ok(None)
    }
}
