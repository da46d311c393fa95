//! Writes the word code for the game that a move leads to, one summand at a time. The same serves
//! for a *hint*: a `split`, `same` or `opposite` line. Both come as a `Yield`, which is an
//! expression taken apart into its conditions, sums and negatives.
//!
//! The sum is never built. Each summand is handed to a visitor at the point in the code where it
//! has been computed.

use super::packed_rules::PackedRules;
use crate::compiler::code::Word;
use crate::compiler::stage::{Stager, Staging, Unsupported};
use crate::language::eval::Program;
use crate::language::ir::{Body, Expr, Kind, Op, Yield};
use crate::theory::Nus;

/// How many nested calls [`PackedRules::is_one_summand`] looks into.
const DEEPEST_CALL_FOLLOWED: usize = 4;

/// The largest multiple of a game, as in `3 * g`, that is written out as a sum.
const MOST_COPIES: i64 = 1 << 10;

/// A summand of one of the kinds that a move generator can output.
pub enum StagedSummand {
    /// The digits of a position of the game itself.
    Position(Vec<Word>),
    /// The index of a member of the packing (see `members`), and the digits of a position of it.
    Linked(usize, Vec<Word>),
    /// The key of a game that has no compiled form (see `call_outs`).
    CalledOut(Vec<Word>),
    /// The size of a nimber.
    Nimber(Word),
    Integer(Word),
}

/// Stages what is done with a summand, given whether it is negated.
pub type SummandVisitor<'w, 'a> =
    dyn FnMut(&mut Stager<'a>, StagedSummand, bool) -> Staging<()> + 'w;

/// The size of a game that is a constant nimber, small enough for a table of nimbers.
fn constant_nimber(game: &Expr) -> Option<u16> {
    game.as_constant()?.game().as_nus().and_then(Nus::as_nimber)?.try_into().ok()
}

impl PackedRules<'_> {
    /// Visits the summands of a game. The code bails out if it reaches a summand of any other kind
    /// than a [`StagedSummand`].
    pub fn each_summand<'a>(
        self,
        stager: &mut Stager<'a>,
        game: &Yield,
        negated: bool,
        visit: &mut SummandVisitor<'_, 'a>,
    ) -> Staging<()> {
        let mut stage = |stager: &mut Stager<'a>| {
            stager.deeper(|stager| self.stage_yield(stager, game, negated, visit))
        };
        match game.whole() {
            Some(whole) => stager.at(&whole.span, stage),
            None => stage(stager),
        }
    }

    /// Stages the outermost node of a yield, for [`Self::each_summand`].
    fn stage_yield<'a>(
        self,
        stager: &mut Stager<'a>,
        game: &Yield,
        negated: bool,
        visit: &mut SummandVisitor<'_, 'a>,
    ) -> Staging<()> {
        match game {
            Yield::Own(fields) => {
                let mut digits = Vec::new();
                for ((expr, field), slot) in
                    fields.iter().zip(&self.rules.varying).zip(&self.layout.slots)
                {
                    let value = stager.value(expr)?;
                    stager.at(&expr.span, |stager| {
                        slot.encode(stager, &value, &field.ty, &mut digits)
                    })?;
                }
                visit(stager, StagedSummand::Position(digits), negated)
            }
            Yield::If(condition, arms) => {
                let holds = stager.word(condition)?;
                let fails = stager.code.not(holds);
                for (is_taken, arm) in [holds, fails].into_iter().zip(arms.iter()) {
                    stager
                        .when(is_taken, |stager| self.each_summand(stager, arm, negated, visit))?;
                }
                Ok(())
            }
            Yield::Let(bindings, body) => {
                stager.bind_all(bindings)?;
                self.each_summand(stager, body, negated, visit)
            }
            Yield::Call { function, whole, .. }
                if !matches!(stager.program.item(*function).body, Body::Function(_))
                    && self.call_out(stager, whole, negated, visit)? =>
            {
                Ok(())
            }
            Yield::Call { function, arguments, .. } => {
                stager.call(*function, arguments, |stager, body| {
                    self.each_summand(stager, &self.rules.yield_of(body), negated, visit)
                })
            }
            // Only games with values may be added or negated. In any other game it is an error,
            // which is left for the uncompiled rules to report.
            Yield::Sum { .. }
            | Yield::Each { .. }
            | Yield::Negative { .. }
            | Yield::Other(Expr { kind: Kind::Apply(Op::Multiply, _), .. })
                if !self.rules.traits.play.has_values() =>
            {
                Err(Unsupported::SUM_IN_SEARCH.into())
            }
            Yield::Sum { summands, .. } => summands
                .iter()
                .try_for_each(|summand| self.each_summand(stager, summand, negated, visit)),
            Yield::Each { clauses, summand, .. } => stager.each_case(clauses, &mut |stager| {
                self.each_summand(stager, summand, negated, visit)
            }),
            Yield::Negative { operand, .. } => self.each_summand(stager, operand, !negated, visit),
            Yield::Nimber { size, .. } => {
                let size = stager.word(size)?;
                let size = stager.code.require_within(size, 0, u16::MAX.into());
                visit(stager, StagedSummand::Nimber(size), negated)
            }
            Yield::Integer { int, .. } => {
                let int = stager.word(int)?;
                visit(stager, StagedSummand::Integer(int), negated)
            }
            Yield::Other(other) => match (constant_nimber(other), other.as_applied()) {
                (Some(size), _) => {
                    visit(stager, StagedSummand::Nimber(Word::of(size.into())), negated)
                }
                (None, Some((Op::Position(_), _))) => {
                    self.linked_position(stager, other, negated, visit)
                }
                (None, Some((Op::Multiply, [count, game]))) => {
                    // With no copies, an error in the game would go unnoticed.
                    let count = stager.word(count)?;
                    let count = stager.code.require_within(count, 1, MOST_COPIES);
                    let game = self.rules.yield_of(game);
                    stager.each_int(Word::ONE, count, &mut |stager, _| {
                        self.each_summand(stager, &game, negated, visit)
                    })
                }
                _ if self.call_out(stager, other, negated, visit)? => Ok(()),
                _ => Err(Unsupported::RESULT.into()),
            },
        }
    }

    /// Whether a game is sure to be one summand that is not negated, or else a bail-out.
    pub fn is_one_summand(self, game: &Yield, program: &Program) -> bool {
        self.is_one_summand_within(game, program, DEEPEST_CALL_FOLLOWED)
    }

    fn is_one_summand_within(self, game: &Yield, program: &Program, calls: usize) -> bool {
        let is_one = |game: &Yield| self.is_one_summand_within(game, program, calls);
        match game {
            Yield::Own(_) | Yield::Nimber { .. } | Yield::Integer { .. } => true,
            Yield::If(_, arms) => arms.iter().all(is_one),
            Yield::Let(_, body) => is_one(body),
            Yield::Call { function, .. } => match &program.item(*function).body {
                Body::Function(body) if calls > 0 => {
                    self.is_one_summand_within(&self.rules.yield_of(body), program, calls - 1)
                }
                _ => false,
            },
            Yield::Other(other) => matches!(
                other.kind,
                Kind::Constant(_) | Kind::Apply(Op::Position(_) | Op::Widen, _)
            ),
            Yield::Sum { .. } | Yield::Each { .. } | Yield::Negative { .. } => false,
        }
    }
}
