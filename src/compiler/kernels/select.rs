//! Chooses the kernel of a family, from the shape of its rules and never from its name.
//!
//! A *kernel* lists options for the solvers. A *family* is the positions of a game that agree in
//! the fields that no move changes. A game whose moves are all pictures gets the kernel of
//! `pictures/` if that can serve it, and any other game gets the kernel of `clauses.rs`.
//!
//! The family's facts (its symmetries, its splits and whether play ends) are derived here too. The
//! kernel only applies them.

use super::clauses::ClauseKernel;
use super::invariants;
use super::packed::PackedFamily;
use super::pictures::{self, Boards};
use super::position::Literal;
use crate::base::budget::{Budget, Stop};
use crate::board::{Grid, Wrap};
use crate::compiler::facts::{Facts, PictureMove, Rewrites};
use crate::engine::game::{Failure, Kernel, Position, Shortcut, Shortcuts, Term};
use crate::language::eval::{Setting, lower};
use crate::language::ir::{Local, Lowered, MoveLine};
use crate::language::value::{Type, Value};
use std::sync::Arc;

// What the user is told about why the clause kernel was chosen.
const PLAIN: &str = "nothing is derived and no hint is used, because of --plain";
const RUN_AS_WRITTEN: &str = "its moves run as they are written";
const TESTS_REQUIREMENT: &str =
    "its pictures run as clauses, as they are not proved to keep its `require`";
const HAS_ASSUMPTION: &str = "its pictures run as clauses, so that what it assumes can be used";

/// Makes the kernel for the family of a position.
pub fn kernel(
    position: &Literal,
    shortcuts: Shortcuts,
    budget: &Budget,
) -> Result<Box<dyn Kernel>, Failure> {
    // The picture kernel needs the board to be the only field that varies.
    let may_use_pictures =
        shortcuts.has(Shortcut::Pictures) && position.fields.len() == position.fixed().len() + 1;
    let description = match may_use_pictures.then(|| picture_moves(position)).flatten() {
        None if shortcuts == Shortcuts::NONE => PLAIN,
        None => RUN_AS_WRITTEN,
        // The picture kernel sees only parts of a board, turned and cropped, so it cannot test a
        // requirement.
        Some(_)
            if !position.lines().requirements.is_empty()
                && !lowered(position, position.fixed(), shortcuts, budget)
                    .requirements
                    .is_empty() =>
        {
            TESTS_REQUIREMENT
        }
        Some(moves) => {
            let rewrites = Rewrites::new(&moves);
            let facts = facts_of_pictures(position, &rewrites, shortcuts, budget)?;
            if !facts.has_assumptions() {
                let boards = Arc::new(position.clone());
                return Ok(pictures::kernel(rewrites, facts, wrap_of(position), boards, shortcuts));
            }
            HAS_ASSUMPTION
        }
    };
    Ok(Box::new(clause_kernel(position, position.fixed(), description, shortcuts, budget)?))
}

/// The clause kernel for the positions of a game that agree in the `known` fields.
pub fn clause_kernel(
    position: &Literal,
    known: Vec<(Local, Value)>,
    description: &'static str,
    shortcuts: Shortcuts,
    budget: &Budget,
) -> Result<ClauseKernel, Stop> {
    let rules = lowered(position, known, shortcuts, budget);
    let facts =
        Facts::derive(Setting { program: &position.program, rules: &rules, budget }, shortcuts)?;
    let family = PackedFamily::new(position.clone(), rules, facts.into(), shortcuts);
    ClauseKernel::new(family, description, budget)
}

fn wrap_of(position: &Literal) -> Wrap {
    position.board().map(|board| board.shape().wrap).unwrap_or_default()
}

/// The facts of a game of picture moves. The rules are lowered (specialised to the fixed fields)
/// only if there are hints to check, because lowering takes longer than answering most questions
/// about such a game.
fn facts_of_pictures(
    position: &Literal,
    rewrites: &Rewrites,
    shortcuts: Shortcuts,
    budget: &Budget,
) -> Result<Facts, Stop> {
    let item = position.item();
    let board = item.parameters.iter().find(|field| field.ty == Type::Grid);
    let board = board.expect("pictures are of a grid");
    let mut facts = Facts::of_pictures(
        rewrites,
        wrap_of(position),
        &item.name,
        &board.name,
        shortcuts,
        budget,
    )?;
    if !position.lines().hints.is_empty() {
        let rules = &lowered(position, position.fixed(), shortcuts, budget);
        facts.judge_hints(Setting { program: &position.program, rules, budget }, shortcuts)?;
    }
    Ok(facts)
}

/// The rules of a position's game, lowered with these `known` fields. They have only the
/// requirements that must be tested.
fn lowered(
    position: &Literal,
    known: Vec<(Local, Value)>,
    shortcuts: Shortcuts,
    budget: &Budget,
) -> Lowered {
    let mut rules = lower(&position.program, position.game, known, budget);
    // No move can break a condition on the fixed fields, whether they are known or not.
    let is_fixed = &position.program.game_traits(position.game).fixed;
    let changing = || (0..is_fixed.len()).filter(|&field| !is_fixed[field]);
    rules.requirements.retain(|condition| changing().any(|field| condition.uses(field)));
    if shortcuts.has(Shortcut::Invariants) {
        let mut requirements = std::mem::take(&mut rules.requirements);
        let setting = Setting { program: &position.program, rules: &rules, budget };
        requirements.retain(|condition| !invariants::is_kept(setting, condition));
        rules.requirements = requirements;
    }
    rules
}

/// The picture moves of a game, if it has no other moves, and no ending, score or extra turn.
fn picture_moves(position: &Literal) -> Option<Vec<PictureMove>> {
    let lines = position.lines();
    let drawn = |line: &MoveLine| {
        line.picture.clone().map(|[before, after]| PictureMove {
            player: line.player,
            before,
            after,
        })
    };
    let fits =
        lines.endings.is_empty() && !lines.moves.is_empty() && position.traits().play.has_values();
    lines.moves.iter().map(drawn).collect::<Option<_>>().filter(|_| fits)
}

/// Any one position of a picture game can supply the fixed fields of all the others.
impl Boards for Literal {
    fn name(&self) -> &str {
        self.item().name.text()
    }

    fn board(&self, position: &dyn Position) -> Grid {
        Self::of(position).and_then(Self::board).cloned().unwrap_or_default()
    }

    fn family(
        &self,
        facts: Arc<Facts>,
        shortcuts: Shortcuts,
        budget: &Budget,
    ) -> Arc<PackedFamily> {
        PackedFamily::new(
            self.clone(),
            lowered(self, self.fixed(), shortcuts, budget),
            facts,
            shortcuts,
        )
    }

    fn position(&self, board: Grid) -> Term {
        let mut position = self.clone();
        let board = Value::from(board);
        for field in position.fields.iter_mut().filter(|field| matches!(field, Value::Grid(_))) {
            *field = board.clone();
        }
        position.into_term()
    }
}
