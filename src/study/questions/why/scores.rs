//! The argument for the outcome of a scoring game: the final score that each first move leads to.

use super::{LONGEST_TERM, say_already_over, starters, written};
use crate::engine::Engine;
use crate::engine::game::{Failure, Term, number_of};
use crate::language::value::{Argument, Piece};
use crate::study::play::Turn;
use crate::theory::{Outcome, Player, Winner};

/// The argument lists this many moves for each start, and counts the rest.
const MOST_ROWS: usize = 8;

pub fn why(engine: &mut Engine, game: &Term) -> Result<Argument, Failure> {
    engine.test_assumptions_before(game)?;
    let mut argument = Argument::default();
    let scores = [engine.points(game, Player::Left)?, engine.points(game, Player::Right)?];
    let [left, right] = scores.map(|score| Piece::number(number_of(score)));
    let outcome = Outcome(scores.map(Winner::by_sign));
    let conclusion = format!(
        "% is {outcome}: Left's points less Right's come to % if Left starts, and to % if Right \
         does."
    );
    argument.say(&conclusion, [written(game, LONGEST_TERM), left, right]);
    for &mover in starters(game) {
        list_moves(engine, &Turn::new(game.clone(), mover), &mut argument)?;
    }
    if game.traits().impartial {
        argument.say("Right has the same moves, and so the opposite score.", []);
    }
    Ok(argument)
}

/// The argument for the final score of a game under way.
pub fn why_of_turn(engine: &mut Engine, turn: &Turn) -> Result<Argument, Failure> {
    engine.test_assumptions_before(&turn.position)?;
    let so_far = turn.lead.unwrap_or(0);
    let to_come = engine.points(&turn.position, turn.mover)?;
    let result = match Winner::by_sign(so_far + to_come) {
        Winner::Draw => "it is a draw".into(),
        winner => format!("{winner} wins"),
    };
    let conclusion = format!(
        "With {} to move in %, {result}: Left's points less Right's are % so far, and come to % \
         with best play.",
        turn.mover
    );
    let [so_far, in_all] = [so_far, so_far + to_come].map(|lead| Piece::number(number_of(lead)));
    let mut argument = Argument::default();
    argument.say(&conclusion, [written(&turn.position, LONGEST_TERM), so_far, in_all]);
    list_moves(engine, turn, &mut argument)?;
    Ok(argument)
}

/// Adds a table of the moves of one start, with the best for the mover first.
fn list_moves(engine: &mut Engine, turn: &Turn, argument: &mut Argument) -> Result<(), Failure> {
    let mover = turn.mover;
    let mut moves = Vec::new();
    for step in turn.distinct_moves(engine)? {
        moves.push((engine.points_by(&step, mover)?, step));
    }
    if let Some(ending) = turn.closing_words(engine)? {
        say_already_over(argument, mover, &ending);
        return Ok(());
    }
    moves.sort_by_key(|(points, _)| -points);
    let (_, best) = &moves[0];
    argument.say(&format!("Moving first, {mover} does best by %:"), [Piece::code(&best.label)]);
    let rows = moves.iter().take(MOST_ROWS).map(|(points, step)| {
        // The points are the mover's, but a score is always Left's points less Right's.
        let score = number_of(turn.lead.unwrap_or(0) + mover.pick(*points, -points));
        vec![Piece::Code(step.words()), written(&step.result, LONGEST_TERM), Piece::number(score)]
    });
    argument.tabulate(&["move", "which leaves", "final score"], rows.collect());
    if moves.len() > MOST_ROWS {
        argument.say(&format!("These are the best {MOST_ROWS} of {} moves.", moves.len()), []);
    }
    Ok(())
}
