//! Compiles a question such as `winner(G(a, b), Left)`, whose position is written with ints.
//!
//! Such a question is often asked millions of times, and making the position would cost far more
//! than looking it up. So the [`Oracle`](super::Oracle) is first offered just the ints, with a
//! number for the *site*: the place in the code that asks. Only if it has no answer is the position
//! made and asked about, and the oracle then learns what the site's ints stand for.
//!
//! The first attempt reports no error. It only fails, and the second then meets the same error.

use super::code::Code;
use super::compiler::{Compiler, run_all};
use super::machine::{Function, Machine};
use crate::base::error::{Locate, Result};
use crate::engine::SiteInt;
use crate::language::ir::{Expr, ItemId, Kind, Op, Question};
use crate::language::value::{Type, Value};
use crate::theory::{Player, Winner};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The most ints in the position of a site.
const MOST_INTS: usize = 8;

/// The position of one site.
struct IntPosition {
    game: ItemId,
    /// Each int or bool in its fields, with the index of its field.
    ints: Vec<(usize, Code<i64>)>,
    /// The indices of the other fields, which are all constants.
    constants: Vec<usize>,
    fields: Vec<Code<Value>>,
    /// The game's `require` lines. They are compiled when the site first runs.
    requirements: OnceLock<Vec<Function>>,
}

/// Whether an expression is so cheap that it may be evaluated twice.
fn is_cheap(expr: &Expr) -> bool {
    let mut is_cheap = true;
    expr.walk(&mut |part| {
        is_cheap &= matches!(part.kind, Kind::Constant(_) | Kind::Local(_))
            || matches!(part.as_applied(), Some((op, _)) if !matches!(op, Op::Call(_) | Op::Question(_)))
                && matches!(part.ty, Type::Int | Type::Bool | Type::Player | Type::Tuple(_));
    });
    is_cheap
}

fn is_made_of_ints(ty: &Type) -> bool {
    match ty {
        Type::Tuple(parts) => parts.iter().all(is_made_of_ints),
        _ => matches!(ty, Type::Int | Type::Bool),
    }
}

/// Adds the ints of a constant whose type is made of them.
fn add_constant_ints(value: &Value, ty: &Type, ints: &mut Vec<Code<i64>>) {
    match ty {
        Type::Tuple(parts) => {
            for (at, part) in parts.iter().enumerate() {
                add_constant_ints(&value.part(at), part, ints);
            }
        }
        _ => ints.push(Code::Constant(value.scalar())),
    }
}

impl Compiler {
    /// Returns `None` unless the operation is such a question.
    pub(super) fn int_question(
        &mut self,
        op: Op,
        operands: &[Expr],
        expr: &Expr,
    ) -> Option<Code<i64>> {
        use Question::{Grundy, Misere, Outcome};
        static SITES_MADE: AtomicU64 = AtomicU64::new(0);
        let Op::Question(question) = op else { return None };
        let mover = match (question, operands) {
            (Question::Winner, [_, mover]) if is_cheap(mover) => self.scalar(mover),
            (Grundy | Misere | Outcome, [_]) => Code::Constant(Winner::Left as i64),
            _ => return None,
        };
        let position = self.int_position(&operands[0])?;
        let arguments = self.values(operands);
        let site = SITES_MADE.fetch_add(1, Relaxed);
        let span = expr.span.clone();
        Some(Code::new(move |m| {
            let mut ints = [0; MOST_INTS];
            let ints = &mut ints[..position.ints.len()];
            let first = position.evaluate(ints, m).and_then(|()| player(mover.run(m).ok()?));
            if let (Some(oracle), Some(first)) = (m.oracle, first)
                && let Some(answer) = oracle.ask_at_site(site, question, ints, first).at(&span)?
            {
                return Ok(answer);
            }
            let arguments = run_all(&arguments, m)?;
            let oracle = m.oracle().at(&span)?;
            let answer = oracle.ask(question, &arguments).at(&span)?;
            if first.is_some() {
                let describe = || position.describe(ints, m);
                oracle.note_site(site, question, arguments[0].game(), &describe).at(&span)?;
            }
            Ok(answer.scalar())
        }))
    }

    fn int_position(&mut self, position: &Expr) -> Option<IntPosition> {
        let (Op::Position(game), fields) = position.as_applied()? else { return None };
        let mut ints = Vec::new();
        let mut constants = Vec::new();
        for (index, field) in fields.iter().enumerate() {
            if is_made_of_ints(&field.ty) && is_cheap(field) {
                let mut own = Vec::new();
                self.add_ints(field, &mut own)?;
                ints.extend(own.into_iter().map(|int| (index, int)));
            } else {
                field.as_constant()?;
                constants.push(index);
            }
        }
        (ints.len() <= MOST_INTS).then(|| IntPosition {
            game,
            ints,
            constants,
            fields: self.values(fields),
            requirements: OnceLock::new(),
        })
    }

    /// Adds the code for each int of a field. It fails at a tuple that is not written out.
    fn add_ints(&mut self, field: &Expr, ints: &mut Vec<Code<i64>>) -> Option<()> {
        match (&field.kind, &field.ty) {
            (Kind::Constant(value), ty) => add_constant_ints(value, ty, ints),
            (Kind::Apply(Op::Tuple, parts), _) => {
                parts.iter().try_for_each(|part| self.add_ints(part, ints))?;
            }
            (_, Type::Tuple(_)) => return None,
            _ => ints.push(self.scalar(field)),
        }
        Some(())
    }
}

#[inline(always)]
fn player(scalar: i64) -> Option<Player> {
    Winner::ALL[scalar as usize].player()
}

impl IntPosition {
    /// Fills in the ints. It fails at an error, or if the position breaks a `require`.
    #[inline(always)]
    fn evaluate(&self, ints: &mut [i64], m: &mut Machine<'_>) -> Option<()> {
        for (int, (_, code)) in ints.iter_mut().zip(&self.ints) {
            *int = code.run(m).ok()?;
        }
        let requirements = self.requirements.get_or_init(|| {
            let item = m.program.item(self.game);
            let conditions =
                item.game().iter().flat_map(|game| &game.requirements).collect::<Vec<_>>();
            let compile =
                |condition| Function::new(&item.parameters, condition, m.program, m.budget);
            m.budget.once(|| conditions.into_iter().map(compile).collect())
        });
        requirements.iter().all(|condition| self.meets(condition, m).unwrap_or(false)).then_some(())
    }

    fn meets(&self, condition: &Function, m: &mut Machine<'_>) -> Result<bool> {
        let fields = run_all(&self.fields, m)?;
        Ok(m.call(condition, fields)?.scalar() != 0)
    }

    /// What each int is to the game. It is `None` if moves change some other field.
    fn describe(&self, ints: &[i64], m: &Machine<'_>) -> Option<Vec<SiteInt>> {
        let fixed = &m.program.game_traits(self.game).fixed;
        let int =
            |(&value, &(field, _)): (&i64, &(usize, _))| SiteInt { value, is_fixed: fixed[field] };
        let are_fixed = self.constants.iter().all(|&field| fixed[field]);
        are_fixed.then(|| ints.iter().zip(&self.ints).map(int).collect())
    }
}
