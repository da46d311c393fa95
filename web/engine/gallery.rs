//! The page's gallery: the built-in games, each with a picture and a program to start from.

use crate::sessions::new_session;
use crate::{play, protocol};
use upstar::editing::{PartKind, outline};
use upstar::help::{BuiltInGame, built_in_games};
use upstar::{Error, Player, Session, Source};

/// A picture shows its game after this many moves, so that it has some pieces on its board.
const MOVES_SHOWN: usize = 4;

/// A line of comment that is shorter than this was ended on purpose.
const SHORTEST_WRAPPED_LINE: usize = 80;

/// A game's file, rearranged for the editor. Its position to play and its sample questions move
/// out of the header, to stand between its rules and its checks.
fn program(game: &BuiltInGame) -> String {
    let parts = outline(&Source::new("game", game.text));
    let first_question = parts.iter().find(|part| part.kind == PartKind::Question);
    let start = first_question.map_or(game.text.len(), |part| part.range.start);
    // The cut is at the blank line before that question, so that its comment stays with it.
    let (rules, checks) = game.text.split_at(game.text[..start].rfind("\n\n").unwrap_or(start));
    let is_header =
        |line: &str| ["# Try:", "# Kind:", "# Play:"].iter().any(|own| line.starts_with(own));
    let rules: Vec<&str> = rules.lines().filter(|line| !is_header(line)).collect();
    let samples = game.samples.join("\n");
    unwrapped(&format!("{}\n\n# Play: {}\n\n{samples}{checks}", rules.join("\n"), game.start))
}

/// A program with each paragraph of comment on one line. The editor is narrower than the files, and
/// would wrap their lines a second time.
fn unwrapped(program: &str) -> String {
    let mut text = String::new();
    let mut was_wrapped = false;
    for line in program.lines() {
        match line.strip_prefix("# ") {
            Some(words) if was_wrapped => {
                text.pop();
                text.extend([" ", words, "\n"]);
            }
            _ => text.extend([line, "\n"]),
        }
        was_wrapped = line.starts_with("# ") && line.len() >= SHORTEST_WRAPPED_LINE;
    }
    text
}

/// A game's picture after a few moves, which are spread over those on offer. It stops before a move
/// that would leave little to play.
fn picture(session: &mut Session, game: &BuiltInGame) -> Result<String, Error> {
    let mut played = play::start(session, game.start, Player::Left)?;
    let mut moves = played.moves()?;
    let at_start = moves.len();
    for turn in 0..MOVES_SHOWN {
        let Some(step) = moves.get(moves.len() * (2 * turn + 3) / 7 % moves.len().max(1)) else {
            break;
        };
        played.make(step)?;
        moves = played.moves()?;
        if moves.len() * 2 < at_start {
            played.undo(None);
            break;
        }
    }
    Ok(played.picture())
}

pub fn games() -> Result<Vec<protocol::BuiltInGame>, Error> {
    let mut session = new_session();
    let describe = |game: BuiltInGame| {
        Ok(protocol::BuiltInGame {
            title: game.title,
            kind: game.kind,
            picture: picture(&mut session, &game)?,
            program: program(&game),
            rules: game.rules,
        })
    };
    built_in_games().map(describe).collect()
}
