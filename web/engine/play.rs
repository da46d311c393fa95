//! A match on the page's board.
//!
//! The worker keeps no match between requests, since it may be ended at any time. The page keeps
//! the numbers of the moves that were made, and each request plays them again from the start.

use crate::answers::for_page;
use crate::protocol::{self, Assessment, Board, EngineEvent, MatchSoFar, PlayWant};
use crate::sessions::INPUT;
use crate::{emit, to_json};
use serde_json::Value as Json;
use std::time::Duration;
use upstar::{Edit, Error, Match, Move, Player, Session, Source, Warning};

/// Only this many moves are listed and given routes, since each is compared with all the others.
pub const MOST_MOVES: usize = 3_000;

fn page_player(player: Player) -> protocol::Player {
    match player {
        Player::Left => protocol::Player::Left,
        Player::Right => protocol::Player::Right,
    }
}

pub fn start<'a>(
    session: &'a mut Session,
    position: &str,
    first: Player,
) -> Result<Match<'a>, Error> {
    session.play(&Source::new(INPUT, position), first, &mut Vec::new())
}

fn board(game: &mut Match<'_>, history: Vec<(protocol::Player, String)>) -> Result<Board, Error> {
    let moves = game.moves()?;
    let listed = &moves[..moves.len().min(MOST_MOVES)];
    let describe = |(step, routes): (&Move, Vec<Vec<String>>)| {
        let first_alike = listed.iter().find(|other| other.has_same_result(step)).unwrap_or(step);
        let result = first_alike.number();
        protocol::Move { number: step.number(), words: step.words(), routes, result }
    };
    Ok(Board {
        picture: game.picture(),
        position: game.position().to_string(),
        mover: page_player(game.mover()),
        moves: listed.iter().zip(game.routes(listed)).map(describe).collect(),
        unlisted: moves.len() - listed.len(),
        history,
        standing: game.standing(),
        end: game.closing_words()?,
    })
}

fn think(game: &mut Match<'_>, time: Duration) -> Result<Assessment, Error> {
    let assessment = game.think(time)?;
    Ok(Assessment {
        best: assessment.best_move().map(Move::number),
        sentence: assessment.to_string(),
        is_solved: assessment.is_solved(),
        left_share: assessment.left_share(),
        winner: assessment.winner().map(page_player),
        assumes: game.warnings().iter().any(Warning::is_assumption),
    })
}

fn page_edits(edits: Vec<Edit>) -> Vec<protocol::Edit> {
    let describe = |edit: Edit| protocol::Edit { words: edit.words, position: edit.position };
    edits.into_iter().map(describe).collect()
}

pub fn serve(session: &mut Session, so_far: &MatchSoFar, want: &PlayWant) -> Result<Json, Error> {
    let first = match so_far.first {
        protocol::Player::Left => Player::Left,
        protocol::Player::Right => Player::Right,
    };
    let mut game = start(session, &so_far.position, first)?;
    let mut history = Vec::new();
    for &number in &so_far.moves {
        let Some(step) = game.moves()?.into_iter().find(|step| step.number() == number) else {
            return Err(Error::new("the rules do not allow the moves that were made"));
        };
        history.push((page_player(game.mover()), step.words()));
        game.make(&step)?;
    }
    Ok(match want {
        PlayWant::Board => to_json(board(&mut game, history)?),
        PlayWant::Think(time) => to_json(think(&mut game, Duration::from_millis(*time))?),
        PlayWant::GoodMoves(time) => {
            let good = game.good_moves_within(Duration::from_millis(*time))?;
            to_json(good.map(|good| good.iter().map(Move::number).collect::<Vec<_>>()))
        }
        PlayWant::Explain => {
            emit(&EngineEvent::Answer(for_page(&game.explain()?)));
            Json::Null
        }
        PlayWant::Edits(place) => to_json(page_edits(game.edits(place))),
        PlayWant::Resizings => to_json(page_edits(game.resizings())),
    })
}
