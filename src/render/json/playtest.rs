//! The JSON object for a playtest. `docs/formats.md` says what each field means.

use crate::language::value::{Playtest, Share, Spread};
use serde::Serialize;

#[derive(Serialize)]
pub struct PlaytestObject {
    /// It is always true, so that no program takes these figures for a result of best play.
    estimate: bool,
    games: u64,
    first_player: ShareObject,
    left: ShareObject,
    draws: ShareObject,
    unfinished: ShareObject,
    length: SpreadObject,
    moves_on_offer: SpreadObject,
    against_weaker: ShareObject,
    against_random: ShareObject,
    simulations: Option<f64>,
}

#[derive(Serialize)]
struct ShareObject {
    share: Option<f64>,
    interval: [f64; 2],
    games: u64,
}

#[derive(Serialize)]
struct SpreadObject {
    mean: f64,
    least: u64,
    most: u64,
}

/// A figure to three decimal places, which is more than any playtest can tell.
fn rounded(figure: f64) -> f64 {
    (figure * 1e3).round() / 1e3
}

impl From<Share> for ShareObject {
    fn from(share: Share) -> Self {
        Self {
            share: share.estimate().map(rounded),
            interval: share.interval().map(rounded),
            games: share.trials,
        }
    }
}

impl From<Spread> for SpreadObject {
    fn from(Spread { mean, least, most }: Spread) -> Self {
        Self { mean: rounded(mean), least, most }
    }
}

impl PlaytestObject {
    pub fn of(report: &Playtest) -> Self {
        Self {
            estimate: true,
            games: report.games,
            first_player: report.first_player.into(),
            left: report.left.into(),
            draws: report.draws.into(),
            unfinished: report.unfinished.into(),
            length: report.length.into(),
            moves_on_offer: report.moves_on_offer.into(),
            against_weaker: report.against_weaker.into(),
            against_random: report.against_random.into(),
            simulations: report.simulations.map(rounded),
        }
    }
}
