//! The answer to `playtest`: what came of the engine's games against itself, and what that suggests
//! to the game's inventor. Everything in it is an estimate, and every form of it says so.

use super::{Argument, Piece, Step};
use crate::base::wording::counted;
use std::fmt;

/// An interval of this many standard deviations each way holds 95% of a normal distribution.
const DEVIATIONS: f64 = 1.96;

/// A game is called drawish from this share of draws on.
const DRAWISH: f64 = 0.3;

/// A game is called short up to this mean number of moves, and long from this one.
const SHORT: f64 = 15.0;
const LONG: f64 = 80.0;

/// The successes in some trials. A draw between unequal players counts as half a success.
#[derive(Clone, Copy, Debug, Default)]
pub struct Share {
    pub successes: f64,
    pub trials: u64,
}

impl Share {
    pub fn add(&mut self, success: f64) {
        self.successes += success;
        self.trials += 1;
    }

    /// `None` if there were no trials.
    pub fn estimate(self) -> Option<f64> {
        (self.trials > 0).then(|| self.successes / self.trials as f64)
    }

    /// The 95% score interval of Wilson (1927), which holds up with few trials and extreme shares.
    pub fn interval(self) -> [f64; 2] {
        let Some(share) = self.estimate() else { return [0.0, 1.0] };
        let trials = self.trials as f64;
        let prior = DEVIATIONS * DEVIATIONS / trials;
        let spread = (prior * share * (1.0 - share) + prior * prior / 4.0).sqrt();
        [-spread, spread].map(|end| ((share + prior / 2.0 + end) / (1.0 + prior)).clamp(0.0, 1.0))
    }

    /// Whether the share is clearly above a half or clearly below. `None` if it is neither.
    fn is_above_half(self) -> Option<bool> {
        let [low, high] = self.interval();
        (low > 0.5 || high < 0.5).then_some(low > 0.5)
    }

    fn in_percent(self) -> String {
        self.estimate().map_or("none".into(), percent)
    }
}

fn percent(share: f64) -> String {
    format!("{}%", (100.0 * share).round())
}

/// The mean and the range of some counts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spread {
    pub mean: f64,
    pub least: u64,
    pub most: u64,
}

#[derive(Debug, Default)]
pub struct Playtest {
    /// The number of games between equal players. Left and Right take turns to start.
    pub games: u64,
    /// Of those games that someone won, the shares that went to the first player and to Left.
    pub first_player: Share,
    pub left: Share,
    /// The shares of all those games that were drawn, and that were cut off.
    pub draws: Share,
    pub unfinished: Share,
    /// The number of moves in a game, and of the moves on offer at a turn.
    pub length: Spread,
    pub moves_on_offer: Spread,
    /// The engine's scores against itself with a quarter of the thinking, and against random moves.
    pub against_weaker: Share,
    pub against_random: Share,
    /// The mean number of games that the engine simulated for a move. It is `None` if it proved
    /// every move that it had to choose.
    pub simulations: Option<f64>,
}

impl Playtest {
    /// The table of results, with its heading.
    pub fn rows(&self) -> Vec<Vec<Piece>> {
        let row = |cells: [&str; 3]| cells.map(Piece::prose).to_vec();
        let of_share = |name: &str, share: Share| {
            let [low, high] = share.interval().map(percent);
            let interval =
                if share.trials > 0 { format!("{low} to {high}") } else { String::new() };
            row([name, &share.in_percent(), &interval])
        };
        let of_spread = |name: &str, Spread { mean, least, most }: Spread| {
            row([name, &format!("{mean:.1}"), &format!("{least} to {most}")])
        };
        let mut rows = vec![
            row(["measure", "estimate", "range"]),
            of_share("first player's share of wins", self.first_player),
            of_share("Left's share of wins", self.left),
            of_share("draws", self.draws),
        ];
        if self.unfinished.successes > 0.0 {
            rows.push(of_share("games cut off", self.unfinished));
        }
        rows.extend([
            of_spread("moves in a game", self.length),
            of_spread("moves on offer", self.moves_on_offer),
            of_share("score against a player who thinks less", self.against_weaker),
            of_share("score against random moves", self.against_random),
        ]);
        rows
    }

    /// The full description for a reader: what the games suggest, and then the figures.
    pub fn account(&self) -> Argument {
        let opening = format!(
            "An estimate from {} of the engine against itself. It is not a result of best play.",
            counted(self.games, "game")
        );
        let say = |sentence: String| Step::Sentence(vec![Piece::Prose(sentence)]);
        let mut steps: Vec<Step> =
            [opening, self.balance(), self.endings(), self.depth()].map(say).into();
        steps.push(Step::Rows(self.rows()));
        steps.push(say("The range of a share is its 95% confidence interval.".into()));
        steps.push(say(self.strength()));
        Argument { steps }
    }

    /// Whether the game seems fair.
    fn balance(&self) -> String {
        if self.first_player.trials == 0 {
            return "Nobody won a game, so nothing shows whether it is fair.".into();
        }
        let by_start = self.first_player.is_above_half();
        let by_start = by_start.map(|is| if is { "the first player" } else { "the second player" });
        let by_side = self.left.is_above_half().map(|is| if is { "Left" } else { "Right" });
        match (by_start, by_side) {
            (None, None) => {
                "It may be fair: neither the start nor the side gave a clear edge.".into()
            }
            (Some(one), None) | (None, Some(one)) => format!("It seems to favour {one}."),
            (Some(start), Some(side)) => format!("It seems to favour {start}, and also {side}."),
        }
    }

    /// Whether the game seems long, drawish or endless.
    fn endings(&self) -> String {
        let [draws, unfinished] =
            [self.draws, self.unfinished].map(|share| share.estimate().unwrap_or(0.0));
        if unfinished >= DRAWISH {
            return "Play often goes on and on, so the game may need a rule that ends it.".into();
        }
        let length = match self.length.mean {
            ..=SHORT => "short",
            LONG.. => "long",
            _ => "of middling length",
        };
        let draws = match draws {
            0.0 => "none was drawn",
            DRAWISH.. => "it is drawish",
            _ => "some are drawn",
        };
        format!("Games are {length}, and {draws}.")
    }

    /// Whether the game seems to reward skill.
    fn depth(&self) -> String {
        let gains = |share: Share| share.is_above_half() == Some(true);
        String::from(match (gains(self.against_weaker), gains(self.against_random)) {
            (true, _) => "It has depth: a player who thinks four times as long wins clearly more.",
            (false, true) => "Skill beats random play, but thinking longer brought no clear gain.",
            (false, false) => "Thinking brought no clear gain, even against random play.",
        })
    }

    /// How well the engine played, which says how far to trust the rest.
    fn strength(&self) -> String {
        match self.simulations {
            None => "No move needed a guess, so `outcome` may well solve this game.".into(),
            Some(games) if games < self.moves_on_offer.mean => format!(
                "The engine simulated only about {games:.0} games for a move, so it played weakly."
            ),
            Some(games) => format!(
                "The engine simulated about {games:.0} games for a move. Stronger players may \
                 fare differently."
            ),
        }
    }
}

/// The summary that stands in a table or a list.
impl fmt::Display for Playtest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "estimate: first player {}, Left {}, draws {}, ",
            self.first_player.in_percent(),
            self.left.in_percent(),
            self.draws.in_percent(),
        )?;
        if self.unfinished.successes > 0.0 {
            write!(f, "cut off {}, ", self.unfinished.in_percent())?;
        }
        write!(
            f,
            "length {:.0}, stronger player {}",
            self.length.mean,
            self.against_weaker.in_percent()
        )
    }
}
