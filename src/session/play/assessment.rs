//! What the engine makes of a turn after thinking for a set time, and the sentence that says so.

use super::{Move, standing};
use crate::engine::Tally;
use crate::study::{Opinion, Solution};
use crate::theory::{Player, Winner};
use std::fmt;

/// The sentence mentions draws if at least this share of the simulated games were drawn.
const SHARE_OF_DRAWS_TO_MENTION: f64 = 0.05;

/// The engine's move, and what it knows or estimates of the result. It displays as one sentence
/// without a full stop, which always says which of those it is.
///
/// ```
/// use std::time::Duration;
/// use upstar::{Player, Session, Source};
///
/// let mut session = Session::new();
/// let mut game = session.play(&Source::new("game", "Nim(5)"), Player::Left, &mut Vec::new())?;
/// let assessment = game.think(Duration::from_secs(10))?;
/// assert_eq!(assessment.to_string(), "Left wins with best play");
/// game.make(assessment.best_move().unwrap())?;
/// assert_eq!(game.position().to_string(), "Nim(0)");
/// # Ok::<(), upstar::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Assessment {
    pub(super) best: Option<Move>,
    pub(super) opinion: Opinion,
    pub(super) has_scores: bool,
}

impl Assessment {
    /// The move that the engine would make. `None` if the game is over.
    pub fn best_move(&self) -> Option<&Move> {
        self.best.as_ref()
    }

    /// Whether the result of best play is known, and not only estimated.
    pub fn is_solved(&self) -> bool {
        matches!(self.opinion, Opinion::Solved(_))
    }

    /// Who wins with best play. `None` if that is a draw, or if the position is not solved.
    pub fn winner(&self) -> Option<Player> {
        match self.opinion {
            Opinion::Solved(solution) => solution.winner.player(),
            Opinion::Estimated(_) => None,
        }
    }

    /// The share of the simulated games that Left won, from 0 to 1, with a draw as half a win.
    /// `None` if the position is solved, or if there was no time to simulate a game.
    pub fn left_share(&self) -> Option<f64> {
        let Opinion::Estimated(Tally { games: games @ 1.., left_wins, draws, .. }) = self.opinion
        else {
            return None;
        };
        Some((f64::from(left_wins) + f64::from(draws) / 2.0) / f64::from(games))
    }

    fn write_solution(&self, solution: Solution, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (solution.winner, solution.score) {
            (Winner::Draw, _) => f.write_str("It is a draw")?,
            (_, Some(score)) => f.write_str(&standing(score, "wins"))?,
            (winner, None) => write!(f, "{winner} wins")?,
        }
        if self.best.is_some() {
            f.write_str(" with best play")?;
        }
        if self.has_scores && solution.score.is_none() && solution.winner != Winner::Draw {
            f.write_str(", by a margin that is not solved")?;
        }
        Ok(())
    }

    fn write_estimate(&self, tally: Tally, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(share) = self.left_share() else {
            return f.write_str("Not solved; no game could be simulated in the time");
        };
        // An estimate of 0% or 100% would read like a result.
        let percent = (100.0 * share).round().clamp(1.0, 99.0);
        write!(f, "Not solved; Left wins about {percent}% of simulated games")?;
        let games = f64::from(tally.games);
        if f64::from(tally.draws) >= SHARE_OF_DRAWS_TO_MENTION * games {
            f.write_str(", counting a draw as half")?;
        }
        if self.has_scores {
            let lead = tally.leads / games;
            let leader = if lead < 0.0 { Player::Right } else { Player::Left };
            match format!("{:.1}", lead.abs()).as_str() {
                "0.0" => f.write_str(", and on average the points end level")?,
                margin => write!(f, ", and on average {leader} ends {margin} ahead")?,
            }
        }
        Ok(())
    }
}

impl fmt::Display for Assessment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.opinion {
            Opinion::Solved(solution) => self.write_solution(solution, f),
            Opinion::Estimated(tally) => self.write_estimate(tally, f),
        }
    }
}
