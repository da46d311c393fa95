//! A verified solution as a [`Theorem`], from which the engine answers later questions at any size.
//!
//! The answer at a position is read from the solution's automaton, which takes the position as a
//! few natural numbers, its *coordinates* (see `translation::system`). The winning moves are the
//! solutions of a formula, so they too are found without listing the other moves.

use super::automata::{AutomaticRelation, Base, Decider, Dfa, Formulas};
use super::context::ProofContext;
use super::refusal::Proving;
use super::verifier::{Correction, GameEquations, GameProblem, Problem, SolutionKind, Verified};
use crate::base::budget::{Budget, Stoppable};
use crate::base::limits::Limit;
use crate::compiler::kernels::written_in;
use crate::engine::game::{Fact, Failure, Move, Position, Theorem};
use crate::language::eval::Program;
use crate::theory::Player;
use std::sync::Arc;

/// True answers for some positions of a game. It outlives the attempt that proved them.
pub struct ProvedAnswers {
    program: Arc<Program>,
    formulas: Arc<Formulas>,
    problem: GameProblem,
    base: Base,
    /// Accepts the coordinates of each of the positions, followed by its answer.
    dfa: Arc<Dfa>,
    /// Whether every option of each of the positions is among them too.
    is_closed: bool,
}

impl ProvedAnswers {
    fn new(problem: &Problem, dfa: Arc<Dfa>, is_closed: bool, context: &ProofContext<'_>) -> Self {
        let Problem::Game(problem) = problem else { unreachable!("a function has no positions") };
        assert_eq!(dfa.tracks, problem.system.position.len() + 1);
        Self {
            program: context.program.clone(),
            formulas: context.formulas.clone(),
            problem: problem.clone(),
            base: context.options.base,
            dfa,
            is_closed,
        }
    }

    /// The answers in the whole domain of a game's solution.
    pub fn of_solution(solution: &Verified, context: &ProofContext<'_>) -> Proving<Self> {
        Ok(Self::new(solution.problem(), solution.automaton(&context.decider)?, true, context))
    }

    /// The answer at one position of a game.
    pub fn of_correction(correction: &Correction, context: &ProofContext<'_>) -> Proving<Self> {
        let ints = correction.coordinates().iter().copied().chain([correction.answer()]);
        let row: Vec<u64> = ints.map(|int| int as u64).collect();
        let dfa = context.options.base.table(row.len(), &[row], context.decider.budget)?;
        Ok(Self::new(correction.problem(), dfa.into(), false, context))
    }

    pub fn dfa(&self) -> &Arc<Dfa> {
        &self.dfa
    }

    fn coordinates(&self, position: &dyn Position) -> Option<Vec<u64>> {
        let (game, fields) = written_in(&self.program, position)?;
        self.problem.system.encode(game, fields)
    }

    /// The moves in a position that win when it is played beside a Nim heap of the size `beside`.
    fn winning_moves(
        &self,
        coordinates: &[u64],
        beside: i64,
        mover: Player,
        budget: &Budget,
    ) -> Proving<Vec<Move>> {
        let f = &*self.formulas;
        let system = &self.problem.system;
        let decider = Decider::new(f, self.base, budget);
        let answers = f.add_relation(AutomaticRelation::Automaton(self.dfa.clone()));
        let equations = GameEquations::new(&self.problem, answers, f)?;
        let terms =
            |row: &[u64]| row.iter().map(|&number| f.int(number as i64)).collect::<Vec<_>>();
        // For an impartial game, only Left's moves are listed.
        let mover = if system.traits.impartial { Player::Left } else { mover };
        let mut moves = Vec::new();
        for case in &system.moves[mover] {
            let wins = if beside == 0 {
                equations.move_ends_in(case, mover, mover.into())
            } else {
                f.is(equations.option_nimber(case), beside)
            };
            let wins =
                f.substitute(f.and([case.guard, wins]), &system.position, &terms(coordinates));
            let choices = decider.automaton(&case.unknowns, wins)?;
            let unknowns = [&system.position[..], &case.unknowns].concat();
            for chosen in self.base.accepted_rows(&choices, budget)? {
                let values = terms(&[coordinates, &chosen].concat());
                let valuation =
                    |term| Ok(decider.value_of(f.substitute(term, &unknowns, &values))?);
                let mut details = Vec::new();
                for (name, ty, value) in &case.variables {
                    let value = value.concrete(ty, &self.program, &valuation)?;
                    details.push(format!("{name} = {value}"));
                }
                let result = case.sum.concrete(&self.program, &valuation)?;
                moves.push(Move::plain(Move::label(&case.name, &details), result));
            }
        }
        Ok(moves)
    }
}

impl Theorem for ProvedAnswers {
    fn fact(&self, position: &dyn Position) -> Option<Fact> {
        let kind = self.problem.kind;
        // A Grundy value is shown as an int, so it must fit in one.
        let most = if kind == SolutionKind::Grundy { i64::MAX as u64 } else { u64::MAX };
        let answer = self.base.least_completion(&self.dfa, &self.coordinates(position)?, most)?;
        Some(kind.fact(answer))
    }

    fn winning(
        &self,
        position: &dyn Position,
        beside: u64,
        mover: Player,
        budget: &Budget,
    ) -> Result<Option<Vec<Move>>, Failure> {
        let answers_suffice = match self.problem.kind {
            SolutionKind::Grundy => true,
            SolutionKind::Outcome | SolutionKind::Number(_) => beside == 0,
            SolutionKind::Misere => false,
        };
        if self.is_closed
            && answers_suffice
            && let Ok(beside) = i64::try_from(beside)
            && self.fact(position).is_some()
            && let Some(coordinates) = self.coordinates(position)
        {
            let moves = self.winning_moves(&coordinates, beside, mover, budget);
            // Unless the work was stopped from outside, a refusal can only mean that the moves are
            // too many or too large.
            return moves
                .map(Some)
                .map_err(|refusal| refusal.stop().unwrap_or(Limit::Collection.into()).into());
        }
        Ok(None)
    }
}
