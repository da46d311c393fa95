//! The built-in `playtest`, in which the engine plays a game against itself many times.
//!
//! A few random games first show how long the game is, and a fixed number of ticks for each game is
//! divided among that many moves. So a playtest takes about as long whatever the game. Then come the
//! games between equal players, and half as many against each of two weaker players.
//!
//! Every game has a seed of its own, and all work is counted in ticks, so a playtest repeats exactly.

use super::Solver;
use crate::base::error::{Error, Result};
use crate::base::wording::grouped;
use crate::engine::game::Failure;
use crate::engine::{GameRecord, SelfPlay};
use crate::language::value::{Exhibit, Playtest, Share, Spread, Value};
use crate::study::play::Turn;
use crate::theory::Player;

const USUAL_GAMES: u64 = 100;
const MOST_GAMES: u64 = 100_000;

/// The ticks that the two players think for in one game, if it is as long as a random game.
const TICKS_FOR_A_GAME: u64 = 1_000_000;

/// The weaker player thinks for this many times fewer ticks. `Playtest` puts the number into words.
const HANDICAP: u64 = 4;

/// The number of random games that measure the length.
const RANDOM_GAMES: u64 = 10;

/// A game is cut off at this many times the length of the longest random game that ended, but
/// within these bounds.
const LONGEST_OVER_RANDOM: u64 = 4;
const CUT_OFF_BETWEEN: [u64; 2] = [200, 2_000];

impl Solver<'_> {
    /// The arguments are a game, and perhaps a number of games.
    pub(super) fn playtest(&mut self, arguments: &[Value]) -> Result<Value> {
        let game = arguments[0].game();
        let given = arguments.get(1).map_or(Ok(USUAL_GAMES), |games| games.int().try_into());
        let Ok(games @ 1..=MOST_GAMES) = given else {
            return Err(Error::new(format!(
                "a playtest has from 1 to {} games, but this asks for {}",
                grouped(MOST_GAMES),
                arguments[1].int()
            )));
        };
        // A game that cannot be played at all gets the error that listing its moves gives.
        for first in Player::BOTH {
            Turn::new(game.clone(), first).prospect(self.engine)?;
        }
        let report = Tournament::new(self.engine.self_play(game))?.report(games)?;
        Ok(Exhibit::Playtest(report).into())
    }
}

/// Who starts the game with this number.
fn starter(number: u64) -> Player {
    Player::Left.swapped_if(number % 2 == 1)
}

struct Tournament {
    self_play: SelfPlay,
    /// The ticks of the stronger player for each move.
    ticks: u64,
    /// The number of moves at which a game is cut off.
    longest: u64,
    /// The number of games so far, which seeds the next.
    played: u64,
}

impl Tournament {
    /// Fits the thinking and the cut-off to the length of random games.
    fn new(self_play: SelfPlay) -> Result<Self, Failure> {
        let [least, most] = CUT_OFF_BETWEEN;
        let mut tournament = Self { self_play, ticks: 0, longest: most, played: 0 };
        let random = (0..RANDOM_GAMES).map(|number| tournament.play(starter(number), [0, 0]));
        let random = random.collect::<Result<Vec<_>, _>>()?;
        let ended = random.iter().filter(|record| record.lead.is_some());
        let longest = ended.map(|record| record.length).max().unwrap_or(0);
        tournament.longest = (LONGEST_OVER_RANDOM * longest).clamp(least, most);
        let moves: u64 = random.iter().map(|record| record.length.min(tournament.longest)).sum();
        tournament.ticks = TICKS_FOR_A_GAME * RANDOM_GAMES / moves.max(RANDOM_GAMES);
        Ok(tournament)
    }

    fn play(&mut self, first: Player, ticks: [u64; 2]) -> Result<GameRecord, Failure> {
        self.played += 1;
        self.self_play.play(first, ticks, self.longest, self.played)
    }

    fn report(&mut self, games: u64) -> Result<Playtest, Failure> {
        let records = (0..games).map(|number| self.play(starter(number), [self.ticks; 2]));
        let records = records.collect::<Result<Vec<_>, _>>()?;
        // Four games in a row cover each side with each start.
        let unequal_games = games.div_ceil(2).next_multiple_of(4);
        Ok(Playtest {
            against_weaker: self.score_against(self.ticks / HANDICAP, unequal_games)?,
            against_random: self.score_against(0, unequal_games)?,
            ..summary(&records)
        })
    }

    /// The stronger player's score against one who has these ticks for a move.
    fn score_against(&mut self, ticks: u64, games: u64) -> Result<Share, Failure> {
        let mut score = Share::default();
        for number in 0..games {
            let stronger = starter(number / 2);
            let record = self.play(starter(number), stronger.sides(self.ticks, ticks))?;
            let sign = record.lead.unwrap_or(0).signum() as f64;
            score.add(0.5 + 0.5 * stronger.pick(sign, -sign));
        }
        Ok(score)
    }
}

/// What the games between equal players show. There is at least one. They play to win and
/// not for points, so only the sign of a final lead means anything.
fn summary(records: &[GameRecord]) -> Playtest {
    let mut report = Playtest { games: records.len() as u64, ..Playtest::default() };
    for (number, record) in (0..).zip(records) {
        report.draws.add(f64::from(record.lead == Some(0)));
        report.unfinished.add(f64::from(record.lead.is_none()));
        let Some(lead) = record.lead else { continue };
        let first_players_lead = starter(number).pick(lead, -lead);
        if lead != 0 {
            report.first_player.add(f64::from(first_players_lead > 0));
            report.left.add(f64::from(lead > 0));
        }
    }

    let all = |count: fn(&GameRecord) -> u64| records.iter().map(count);
    let total = |count: fn(&GameRecord) -> u64| all(count).sum::<u64>() as f64;
    let turns = total(|record| record.length);
    report.length = Spread {
        mean: turns / records.len() as f64,
        least: all(|record| record.length).min().unwrap_or(0),
        most: all(|record| record.length).max().unwrap_or(0),
    };
    report.moves_on_offer = Spread {
        mean: total(|record| record.offered) / turns.max(1.0),
        least: records.iter().filter_map(|record| record.fewest_offered).min().unwrap_or(0),
        most: all(|record| record.most_offered).max().unwrap_or(0),
    };
    let searches = total(|record| record.searches);
    report.simulations = (searches > 0.0).then(|| total(|record| record.simulated) / searches);
    report
}
