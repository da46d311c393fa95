//! `:play`: a game at the prompt, against the engine or with the user on both sides. The
//! library's [`Match`] knows the game; this file reads what the user types, and words the replies.

use super::arguments::seconds;
use super::output::{self, print};
use super::printer::Printer;
use super::shell::{LineReader, Shell, typed};
use super::{Result, signals};
use std::time::Duration;
use upstar::{Listener, Match, Move, Player};

const INSTRUCTIONS: &str = "Type a move's number or label, or hint, undo, moves, go (to hand over this side),\n\
     time SECONDS (for the engine to think) or quit.\n";

/// Only this many moves, about a screenful, are listed unless the user types `moves`.
const MOST_LISTED: usize = 30;

/// A match in progress at the prompt.
struct Conversation<'a> {
    game: Match<'a>,
    printer: &'a mut Printer,
    /// The side that the engine plays, if any.
    opponent: Option<Player>,
    /// The engine's time for a move or a hint. A change lasts beyond this match.
    thinking_time: &'a mut Duration,
}

/// If the text ends in one of these words, removes that word from it and returns the word.
fn take_last<'a>(text: &mut &str, words: &[&'a str]) -> Option<&'a str> {
    let (rest, last) = text.rsplit_once(char::is_whitespace)?;
    let word = words.iter().find(|word| word.eq_ignore_ascii_case(last))?;
    *text = rest.trim_end();
    Some(word)
}

/// Runs `:play`. The text is `GAME [as left|right|both] [first|second]`, and is read from its end.
pub fn run(shell: &mut Shell, mut text: &str, lines: &mut dyn LineReader) -> Result<()> {
    let goes_second = take_last(&mut text, &["first", "second"]) == Some("second");
    let mut before_side = text;
    let side = take_last(&mut before_side, &["left", "right", "both"]);
    let side = side.filter(|_| take_last(&mut before_side, &["as"]).is_some());
    let source = typed(if side.is_some() { before_side } else { text });
    let user = if side == Some("right") { Player::Right } else { Player::Left };
    let other = if user == Player::Left { Player::Right } else { Player::Left };
    let opponent = (side != Some("both")).then_some(other);
    let first = if goes_second { other } else { user };
    let game = shell.session.play(&source, first, &mut shell.printer)?;
    let who = if opponent.is_some() { user.to_string() } else { "both sides".into() };
    print(&format!("You play {who}.\n{INSTRUCTIONS}"))?;
    let thinking_time = &mut shell.thinking_time;
    Conversation { game, printer: &mut shell.printer, opponent, thinking_time }.play(lines)
}

/// The words of a label without its punctuation and the names of its variables, so that
/// `take(k = 2)` may be typed as `take 2`.
fn bare_words(label: &str) -> Vec<String> {
    let spaced = label.to_lowercase().replace('=', "= ").replace(" =", "=");
    let words = spaced.split(|c: char| c.is_whitespace() || "(),".contains(c));
    words.filter(|word| !word.is_empty() && !word.ends_with('=')).map(Into::into).collect()
}

/// The move that the user means by a number, a label or the listed words. The error is the reply to
/// print.
fn choose<'a>(moves: &'a [Move], typed: &str) -> Result<&'a Move, String> {
    if let Ok(number) = typed.parse::<usize>() {
        let wrong = || format!("The moves are numbered from 1 to {}.\n", moves.len());
        return moves.get(number.wrapping_sub(1)).ok_or_else(wrong);
    }
    let mut ambiguous = None;
    for name_of in [|step: &Move| step.label().into(), Move::words] {
        match &fitting(moves, typed, name_of)[..] {
            [] => {}
            [first, rest @ ..] if rest.iter().all(|step| step.has_same_result(first)) => {
                return Ok(first);
            }
            several => ambiguous = Some(listing(several.iter().copied())),
        }
    }
    Err(match ambiguous {
        Some(list) => format!("That fits several moves:\n{list}"),
        None => format!("There is no such move.\n{INSTRUCTIONS}"),
    })
}

/// The moves whose names have exactly the words that were typed, or failing that, start or end with
/// those words.
fn fitting<'a>(moves: &'a [Move], typed: &str, name_of: fn(&Move) -> String) -> Vec<&'a Move> {
    let wanted = bare_words(typed);
    if wanted.is_empty() {
        return Vec::new();
    }
    let select = |fits: &dyn Fn(&[String]) -> bool| -> Vec<&'a Move> {
        moves.iter().filter(|step| fits(&bare_words(&name_of(step)))).collect()
    };
    let exact = select(&|name| name == wanted);
    if exact.is_empty() {
        select(&|name| name.starts_with(&wanted) || name.ends_with(&wanted))
    } else {
        exact
    }
}

fn listing<'a>(moves: impl IntoIterator<Item = &'a Move>) -> String {
    Move::listing(moves, output::answer_style())
}

impl<'a> Conversation<'a> {
    /// Asks about the present turn with the progress display on, and prints any new warnings.
    fn ask<T>(&mut self, question: impl FnOnce(&mut Match<'a>) -> Result<T>) -> Result<T> {
        signals::set_interrupted(false);
        self.printer.progress.begin(|| "thinking".into());
        let given = self.game.warnings().len();
        let answer = question(&mut self.game);
        self.printer.progress.end();
        self.game.warnings()[given..].iter().for_each(|warning| self.printer.warn(warning));
        answer
    }

    /// Plays turn after turn, until the game ends or the user leaves.
    fn play(&mut self, lines: &mut dyn LineReader) -> Result<()> {
        loop {
            print(&format!("\n{}", self.game.sketch()))?;
            let moves = self.ask(Match::moves)?;
            if moves.is_empty() {
                let ending = self.ask(Match::closing_words)?.unwrap_or_default();
                return print(&format!("{ending}\n"));
            } else if self.opponent == Some(self.game.mover()) {
                self.engine_turn()?;
            } else if !self.user_turn(&moves, lines)? {
                return Ok(());
            }
        }
    }

    /// Makes the engine's move, and says what it knows or estimates. If it is interrupted, or meets
    /// a mistake in the rules, the user takes over both sides, so that the match can go on.
    fn engine_turn(&mut self) -> Result<()> {
        let time = *self.thinking_time;
        match self.ask(|game| game.think(time)) {
            Ok(assessment) => {
                assessment.best_move().map_or(Ok(()), |step| self.make(step))?;
                let is_over = self.ask(Match::closing_words)?.is_some();
                return if is_over { Ok(()) } else { print(&format!("{assessment}.\n")) };
            }
            Err(error) => self.printer.report(Err(error)),
        }
        self.opponent = None;
        print("You play both sides from here; `go` hands a side back.\n")
    }

    fn make(&mut self, step: &Move) -> Result<()> {
        let words = format!("{} plays {}.\n", self.game.mover(), step.words());
        self.game.make(step)?;
        print(&words)
    }

    /// Lists the moves, and reads lines until the user moves, undoes a move or hands the side over.
    /// Returns whether the user still wants to play.
    fn user_turn(&mut self, moves: &[Move], lines: &mut dyn LineReader) -> Result<bool> {
        let mover = self.game.mover();
        print(&format!("{mover} to move:\n"))?;
        print(&listing(moves.iter().take(MOST_LISTED)))?;
        if moves.len() > MOST_LISTED {
            print(&format!("     and {} more, which `moves` lists\n", moves.len() - MOST_LISTED))?;
        }
        loop {
            let Some(line) = lines.read(&format!("{mover}> ")) else { return Ok(false) };
            match line.trim().trim_start_matches(':') {
                "" => {}
                "quit" | "q" => return Ok(false),
                "help" | "?" => print(INSTRUCTIONS)?,
                "moves" => print(&listing(moves))?,
                "hint" => {
                    let time = *self.thinking_time;
                    match self.ask(|game| hint(game, time)) {
                        Ok(words) => print(&words)?,
                        Err(error) => self.printer.report(Err(error)),
                    }
                }
                "undo" if self.game.undo(self.opponent.map(|_| mover)) => return Ok(true),
                "undo" => print("There is no move of yours to undo.\n")?,
                "go" => {
                    self.opponent = Some(mover);
                    return Ok(true);
                }
                typed => match choose(moves, typed) {
                    Ok(step) => return self.make(step).map(|()| true),
                    // A move whose label is `time` comes before the instruction.
                    Err(words) => match typed.split_whitespace().collect::<Vec<_>>()[..] {
                        ["time", ref given @ ..] => print(&self.set_time(&given.join(" ")))?,
                        _ => print(&words)?,
                    },
                },
            }
        }
    }

    /// Changes the thinking time, if one is given. Returns the reply to print.
    fn set_time(&mut self, given: &str) -> String {
        match seconds(given) {
            Ok(time) => *self.thinking_time = time,
            Err(advice) if !given.is_empty() => return format!("That is no time: {advice}.\n"),
            Err(_) => {}
        }
        format!("The engine thinks for up to {} s.\n", self.thinking_time.as_secs_f64())
    }
}

/// The reply to `hint`: who wins from here, and by which moves. If half of the time does not find
/// them all, the other half finds the move that the engine would make.
fn hint(game: &mut Match<'_>, time: Duration) -> Result<String> {
    let mover = game.mover();
    let Some(good) = game.good_moves_within(time / 2)? else {
        let assessment = game.think(time / 2)?;
        return Ok(format!(
            "{assessment}. The engine would play:\n{}",
            listing(assessment.best_move())
        ));
    };
    // These were solved on the way to the good moves, so they are only looked up.
    let winner = game.winner()?;
    let good = listing(good.iter().take(MOST_LISTED));
    if let Some(forecast) = game.forecast()? {
        return Ok(format!("With best play {forecast} in the end. {mover} does best by:\n{good}"));
    }
    Ok(match winner {
        None => format!("{mover} cannot force a win, but draws by:\n{good}"),
        Some(winner) if winner == mover => format!("{mover} wins by:\n{good}"),
        Some(winner) => format!("Every move loses against perfect play: {winner} wins.\n"),
    })
}
