//! Plays a [`Literal`] position by running its game's rules exactly as they are written.
//!
//! This is the slow form of a game, and the one that users see: its moves have labels, and its
//! errors say which move is at fault. It applies no symmetry and no split, so the kernels (the fast
//! forms, which the solvers use) can be tested against it.

use super::breaches::Breach;
use super::owners::Owners;
use super::position::{Bindings, Literal};
use super::sides::{CompiledMove, CompiledSide};
use super::symbol_flow::{Treatment, treatments};
use super::symbols::unnamed_symbol;
use crate::base::budget::{Budget, Stoppable};
use crate::base::error::{Error, Result};
use crate::base::limits::Limit;
use crate::base::source::Span;
use crate::board::KeyWriter;
use crate::engine::game::{
    Choice, Claim, Effect, Failure, Family, Kernel, Move, Points, Position, Shape, Shortcuts, Term,
    Traits,
};
use crate::language::eval::{
    Code, Compiler, Games, Machine, Place, Program, Setting, Steps, lower,
};
use crate::language::ir::{Expr, Hint, ItemId, Local, LoweredMove};
use crate::language::syntax::ast::HintKind;
use crate::language::value::{Value, separated};
use crate::theory::{Player, Winner};
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

/// All the lines of a game, compiled with no field fixed, so that they serve every position.
struct PlainRules {
    /// Kept to make frames of the right size.
    compiler: Compiler,
    /// The slot of each field.
    fields: Vec<Place>,
    sides: [CompiledSide<Code<Value>>; 2],
    requirements: Vec<Code<i64>>,
    /// For each hint, its clauses and the game that it names.
    hints: Vec<(Steps, Code<Value>)>,
    show: Option<Code<Value>>,
    /// What the rules do with the symbols of each field. This is worked out when a position first
    /// needs it.
    treatments: OnceLock<Vec<Treatment>>,
    /// Whose each symbol is. This is worked out when a position is first drawn.
    owners: OnceLock<Owners>,
}

type MoveVisitor<'a> = dyn FnMut(&CompiledMove<Code<Value>>, &mut Machine<'_>) -> Result<bool> + 'a;

impl PlainRules {
    fn new(position: &Literal, budget: &Budget) -> Self {
        let rules = &lower(&position.program, position.game, Vec::new(), budget);
        let setting = Setting { program: &position.program, rules, budget };
        let mut compiler = Compiler::default();
        let lines = position.lines();
        let fields = setting.declare(&mut compiler);
        let requirements =
            lines.requirements.iter().map(|condition| compiler.scalar(condition)).collect();
        let hint = |hint: &Hint| (compiler.clauses(&hint.clauses), compiler.value(&hint.position));
        let hints = lines.hints.iter().map(hint).collect();
        let result = |compiler: &mut Compiler, line: &LoweredMove| compiler.value(&line.result);
        let sides =
            Player::BOTH.map(|player| CompiledSide::new(setting, player, &mut compiler, result));
        let show = lines.show.as_ref().map(|show| compiler.value(show));
        Self {
            compiler,
            fields,
            sides,
            requirements,
            hints,
            show,
            treatments: OnceLock::new(),
            owners: OnceLock::new(),
        }
    }
}

impl Literal {
    /// The game's compiled rules, which are made on first use and shared by all its positions.
    fn plain_rules(&self, budget: &Budget) -> &PlainRules {
        self.program.attached(self.game, || PlainRules::new(self, budget))
    }

    /// Which player each symbol of the game belongs to.
    pub fn owners(&self, budget: &Budget) -> &Owners {
        self.plain_rules(budget).owners.get_or_init(|| Owners::of(self))
    }

    /// Stores the position's fields in a new frame, and then runs `work`.
    fn run<T>(
        &self,
        budget: &Budget,
        work: impl FnOnce(&PlainRules, &mut Machine<'_>) -> Result<T>,
    ) -> Result<T> {
        let plain = self.plain_rules(budget);
        plain.compiler.frames().run(&self.program, budget, |machine| {
            for (&place, field) in plain.fields.iter().zip(&self.fields) {
                machine.frame.store(place, field.clone());
            }
            work(plain, machine)
        })
    }

    /// Visits each of a player's moves, with its variables in the frame, until `visit` returns
    /// false.
    fn each_move(
        &self,
        player: Player,
        budget: &Budget,
        visit: &mut MoveVisitor<'_>,
    ) -> Result<(), Failure> {
        let visit_all = |plain: &PlainRules, machine: &mut Machine<'_>| {
            let side = &plain.sides[player];
            if side.ending(machine)?.is_some() {
                return Ok(true);
            }
            side.moves.iter().try_fold(true, |goes_on, line| {
                Ok(goes_on && line.steps.run(machine, &mut |machine| visit(line, machine))?)
            })
        };
        self.run(budget, visit_all).map(drop).map_err(|error| self.failure(error))
    }

    /// The first `require` of its game that the position does not meet.
    pub(super) fn broken_requirement(&self, budget: &Budget) -> Result<Option<&Expr>> {
        let conditions = &self.lines().requirements;
        if conditions.is_empty() {
            return Ok(None);
        }
        self.run(budget, |plain, machine| {
            for (code, condition) in plain.requirements.iter().zip(conditions) {
                if code.run(machine)? == 0 {
                    return Ok(Some(condition));
                }
            }
            Ok(None)
        })
    }

    /// Refuses a move that leads to a position that breaks a `require`.
    ///
    /// The move is not to blame if this position breaks one already. That can happen when the
    /// position came from a hint and not from play: a `split` may give a part of a board that lacks
    /// a required piece.
    fn admit_move(&self, step: &Move, line: &Span, budget: &Budget) -> Result<()> {
        let error = match Breach::within(&step.result, budget) {
            Ok(None) => return Ok(()),
            Ok(Some(breach)) => breach.after_move(&step.label, budget).at(line),
            Err(error) => error,
        };
        match self.broken_requirement(budget) {
            Ok(None) => Err(error),
            Err(error) if error.stop().is_some() => Err(error),
            _ => Ok(()),
        }
    }

    fn failure(&self, error: Error) -> Failure {
        super::failure(error, || self.outline(200))
    }
}

/// What a position's `show` gives, if its game has one.
pub fn shown(position: &Term, budget: &Budget) -> Result<Option<Value>> {
    let Some(written) = Literal::of_term(position).filter(|written| written.lines().show.is_some())
    else {
        return Ok(None);
    };
    written
        .run(budget, |plain, machine| plain.show.as_ref().map(|show| show.run(machine)).transpose())
}

impl Position for Literal {
    fn traits(&self) -> Traits {
        self.program.game_traits(self.game).traits
    }

    fn family(&self) -> Family {
        let mut fixed = Vec::new();
        KeyWriter::append(&mut fixed, |key| {
            self.fixed().iter().for_each(|field| field.1.write(key));
            // What is proved of picture moves depends on how the board wraps. For example, if
            // pieces only advance then play ends on a flat board, but need not on a cylinder. So
            // each way of wrapping is a family of its own, with its own kernel.
            if self.lines().moves.first().is_some_and(|line| line.picture.is_some()) {
                key.bits(self.board().map_or(0, |board| board.shape().wrap as u64), 2);
            }
        });
        Family { rules: std::ptr::from_ref(self.item()) as usize, fixed }
    }

    fn kernel(&self, shortcuts: Shortcuts, budget: &Budget) -> Result<Box<dyn Kernel>, Failure> {
        super::select::kernel(self, shortcuts, budget)
    }

    fn moves(&self, player: Player, budget: &Budget) -> Result<Vec<Move>, Failure> {
        let mut moves = Vec::new();
        let mut previous: Option<Arc<Bindings>> = None;
        self.each_move(player, budget, &mut |line, machine| {
            let written = &self.lines().moves[line.index];
            Limit::Collection.admit(moves.len())?;
            budget.grow(&mut moves, 1)?;
            let result = line.result.run(machine)?.game().clone();
            line.admit(&result)?;
            let places = line.variables.iter().zip(&written.variables);
            let values: Vec<Value> =
                places.map(|(&place, variable)| machine.frame.load(place, &variable.ty)).collect();
            let alike = (previous.as_ref())
                .filter(|previous| previous.line == line.index && previous.values == values);
            let repeats = alike.map_or(0, |previous| previous.repeats + 1);
            let bindings = Arc::new(Bindings { line: line.index, values, repeats });
            previous = Some(bindings.clone());
            let step = Move {
                label: written.label(&bindings.values, self.board()),
                phrase: written.phrase(&bindings.values, self.board()),
                part: None,
                choices: vec![Choice {
                    path: Vec::new(),
                    result: result.clone(),
                    record: bindings,
                }],
                result,
                effect: line.effect(machine)?,
            };
            self.admit_move(&step, &written.result.span, budget)?;
            moves.push(step);
            Ok(true)
        })?;
        Ok(moves)
    }

    fn upshots(&self, player: Player, budget: &Budget) -> Result<Vec<(Term, Effect)>, Failure> {
        let mut upshots = Vec::new();
        self.each_move(player, budget, &mut |line, machine| {
            Limit::Collection.admit(upshots.len())?;
            budget.grow(&mut upshots, 1)?;
            upshots.push((line.result.run(machine)?.game().clone(), line.effect(machine)?));
            Ok(true)
        })?;
        Ok(upshots)
    }

    fn count_moves(&self, player: Player, most: usize, budget: &Budget) -> Result<usize, Failure> {
        let mut count = 0;
        self.each_move(player, budget, &mut |_, _| {
            count += 1;
            Ok(Limit::Collection.admit(count)? < most)
        })?;
        Ok(count)
    }

    fn ending(&self, mover: Player, budget: &Budget) -> Result<Option<Winner>, Failure> {
        self.run(budget, |plain, machine| plain.sides[mover].ending(machine))
            .map_err(|error| self.failure(error))
    }

    fn score(&self, stuck: Player, budget: &Budget) -> Result<Points, Failure> {
        self.run(budget, |plain, machine| plain.sides[stuck].score(machine))
            .map_err(|error| self.failure(error))
    }

    fn heap(&self) -> Option<i64> {
        self.heap_field().map(|at| self.fields[at].int())
    }

    fn with_heap(&self, size: i64) -> Option<Term> {
        let mut position = self.clone();
        position.fields[self.heap_field()?] = size.into();
        Some(position.into_term())
    }

    fn claims(&self, budget: &Budget) -> Result<Vec<Claim>, Failure> {
        let list = |plain: &PlainRules, machine: &mut Machine<'_>| {
            let mut claims = Vec::new();
            let is_assumed = |hint: &(usize, _)| self.lines().hints[hint.0].is_assumed;
            for (hint, (steps, position)) in plain.hints.iter().enumerate().filter(is_assumed) {
                let mut cases = Vec::new();
                steps.run(machine, &mut |machine| {
                    position.run(machine).map(|game| cases.push(game.game().clone())).map(|()| true)
                })?;
                // A `split` claims one sum of all its cases. The other hints make a claim for each
                // case.
                let equals = match self.lines().hints[hint].kind {
                    HintKind::Split if !cases.is_empty() => {
                        vec![Term::sum(cases.into_iter().map(|part| (1, part)))?]
                    }
                    HintKind::Opposite => {
                        cases.iter().map(Term::negative).collect::<Result<_, _>>()?
                    }
                    _ => cases,
                };
                claims.extend(equals.into_iter().map(|equal| Claim { equal, hint }));
            }
            Ok(claims)
        };
        self.run(budget, list).map_err(|error| self.failure(error))
    }

    fn is_identical(&self, other: &dyn Position) -> bool {
        Self::of(other).is_some_and(|other| {
            std::ptr::eq(self.item(), other.item()) && self.fields == other.fields
        })
    }

    fn fingerprint(&self) -> u64 {
        FxBuildHasher.hash_one((self.item().name.text(), &self.fields))
    }

    fn written(&self) -> String {
        format!("{}({})", self.item().name.text(), separated(&self.fields))
    }
}

/// The implementation of [`Games`] that a [`Program`] is given. It makes [`Literal`] positions.
pub struct Rules;

impl Games for Rules {
    fn position(&self, program: &Arc<Program>, game: ItemId, fields: Vec<Value>) -> Term {
        Literal { program: program.clone(), game, fields }.into_term()
    }

    fn admit(&self, position: &Term, budget: &Budget) -> Result<()> {
        let Some(written) = Literal::of_term(position) else { return Ok(()) };
        if let Some(breach) = Breach::within(position, budget)? {
            return Err(breach.as_written(budget));
        }
        let treatment = |field: Local| {
            let find = || treatments(&written.program, written.game);
            written.plain_rules(budget).treatments.get_or_init(find)[field]
        };
        unnamed_symbol(written, treatment).map_or(Ok(()), Err)
    }

    fn ending(&self, game: &Term) -> Option<Span> {
        match game.shape() {
            Shape::Position(position) => Literal::of(&**position)
                .and_then(|literal| literal.program.game_traits(literal.game).ending.clone()),
            Shape::Sum(summands) => summands.iter().find_map(|summand| self.ending(&summand.1)),
            _ => None,
        }
    }
}
