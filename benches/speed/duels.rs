//! Matches between the opponent and a weaker rival, through the library's `Match`.
//!
//! Three variables of the environment change a run: `DUEL_GAMES` (100), `DUEL_SECONDS` for each of
//! the opponent's moves (1), and `DUEL_JOBS`, the number of games that are played at once (1).

use crate::lab::Result;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};
use upstar::{Match, Player, Session, Source};

const RULES: &str = include_str!("../rules/sprawl.cgt");

#[derive(Clone, Copy)]
pub enum Rival {
    /// It makes each move with the same chance.
    Random,
    /// It is the same engine, with a tenth of the time.
    Hurried,
}

pub struct Duel {
    game: &'static str,
    rival: Rival,
    pub games: usize,
    time: Duration,
    jobs: usize,
}

/// The results of some games, for the opponent.
#[derive(Default)]
pub struct Score {
    pub won: usize,
    pub drawn: usize,
    pub lost: usize,
    pub longest_reply: Duration,
}

fn setting(name: &str, usual: f64) -> Result<f64> {
    let Ok(text) = std::env::var(name) else { return Ok(usual) };
    let number = text.parse().ok().filter(|&number: &f64| number > 0.0 && number < 1e6);
    number.ok_or_else(|| format!("{name} must be a positive number").into())
}

impl Duel {
    pub fn from_environment(game: &'static str, rival: Rival) -> Result<Self> {
        Ok(Self {
            game,
            rival,
            games: setting("DUEL_GAMES", 100.0)?.ceil() as usize,
            time: Duration::from_secs_f64(setting("DUEL_SECONDS", 1.0)?),
            jobs: setting("DUEL_JOBS", 1.0)?.ceil() as usize,
        })
    }

    pub fn play(&self) -> Result<Score> {
        let next = AtomicUsize::new(0);
        let job = || -> Vec<_> {
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            numbers.take_while(|&number| number < self.games).map(|own| self.game(own)).collect()
        };
        let games: Vec<_> = std::thread::scope(|scope| {
            let jobs: Vec<_> = (0..self.jobs).map(|_| scope.spawn(job)).collect();
            jobs.into_iter().flat_map(|job| job.join().expect("no game panics")).collect()
        });
        let mut score = Score::default();
        for game in games {
            let (has_won, longest_reply) = game?;
            match has_won {
                Some(true) => score.won += 1,
                Some(false) => score.lost += 1,
                None => score.drawn += 1,
            }
            score.longest_reply = score.longest_reply.max(longest_reply);
        }
        Ok(score)
    }

    /// Plays one game, and returns whether the opponent won, and its longest reply. Colours and
    /// starts alternate with the game's number. Each side has a new session, so neither gains from
    /// the other's thinking or from an earlier game.
    fn game(&self, number: usize) -> std::result::Result<(Option<bool>, Duration), upstar::Error> {
        let side = [Player::Left, Player::Right][number / 2 % 2];
        let first = [side, side.other()][number % 2];
        let mut sessions = [Session::new(), Session::new()];
        let mut matches: Vec<Match<'_>> = Vec::new();
        for session in &mut sessions {
            session.run(RULES)?;
            matches.push(session.play(&Source::new("game", self.game), first, &mut Vec::new())?);
        }
        let mut dice = fastrand::Rng::with_seed(number as u64);
        let mut longest_reply = Duration::ZERO;
        loop {
            let count = matches[0].moves()?.len();
            if count == 0 {
                return Ok((matches[0].winner()?.map(|winner| winner == side), longest_reply));
            }
            let start = Instant::now();
            let assessment = match self.rival {
                _ if matches[0].mover() == side => Some(matches[0].think(self.time)?),
                Rival::Hurried => Some(matches[1].think(self.time / 10)?),
                Rival::Random => None,
            };
            longest_reply = longest_reply.max(start.elapsed());
            let chosen = assessment.as_ref().and_then(|assessment| assessment.best_move());
            let index = chosen.map_or_else(|| dice.usize(..count), |step| step.number() - 1);
            for game in &mut matches {
                let step = game.moves()?.swap_remove(index);
                game.make(&step)?;
            }
        }
    }
}
