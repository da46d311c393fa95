//! Thermographs, computed exactly (*Winning Ways*, chapter 6).
//!
//! The thermograph of a game plots the left and right stops of the game cooled by a tax `t`. These
//! two curves are its *walls*. A player's *scaffold* is the best of the opponent's walls among the
//! player's options, less the tax for moving. The walls follow the two scaffolds up to the game's
//! temperature, where they meet; above that both are a vertical *mast* at the mean value.
//!
//! Here a wall is stored as the *score* of its own player: the stop for Left, and minus the stop
//! for Right. A score never rises with the tax: it is level, or it falls at slope 1. So Left and
//! Right share one body of code. Only taxes from 0 upwards are represented.

use super::dyadic::Dyadic;
use super::player::Player;
use super::store::{Id, Store};
use crate::base::budget::Stop;
use std::fmt;
use std::sync::Arc;

/// The stops of a game cooled by each `t >= 0`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Thermograph {
    walls: [Wall; 2],
    pub mean: Dyadic,
    /// The tax at which the walls meet. It is negative for a number, whose walls are all mast.
    pub temperature: Dyadic,
}

/// A point where a wall starts or bends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Corner {
    pub value: Dyadic,
    pub temperature: Dyadic,
}

/// A player's score as a continuous, piecewise-linear function of the tax. Scaffolds have this type
/// too. The first segment starts at 0, the last has no end, and neighbours differ in slope.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Wall(Vec<Segment>);

/// One straight stretch of a wall, which ends where the next begins.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Segment {
    /// The tax at which the segment starts.
    from: Dyadic,
    /// The score at that tax.
    score: Dyadic,
    /// Whether the slope is -1. Otherwise it is 0.
    falls: bool,
}

impl Segment {
    /// The segment on the same line that starts at `tax`.
    fn above(&self, tax: &Dyadic) -> Self {
        let score = if self.falls { &self.score - &(tax - &self.from) } else { self.score.clone() };
        Self { from: tax.clone(), score, falls: self.falls }
    }
}

impl Wall {
    /// Whether the segments start at 0, join up, and change slope at every joint.
    fn is_well_formed(&self) -> bool {
        let joins = |low: &Segment, high: &Segment| {
            let is_continuous = low.above(&high.from).score == high.score;
            is_continuous && low.from < high.from && low.falls != high.falls
        };
        self.0.first().is_some_and(|first| first.from.is_zero()) && self.0.is_sorted_by(joins)
    }

    /// Appends a segment, unless it merely continues the last one.
    fn push(&mut self, segment: Segment) {
        if self.0.last().is_none_or(|last| last.falls != segment.falls) {
            self.0.push(segment);
        }
    }

    /// The segment that contains `tax`, cut so that it starts there.
    fn segment_at(&self, tax: &Dyadic) -> Segment {
        self.0[self.0.partition_point(|segment| segment.from <= *tax).max(1) - 1].above(tax)
    }

    /// Cuts two walls at every bend of either. Each item has the two segments over one stretch of
    /// taxes, and the tax at which that stretch ends.
    fn common_stretches(&self, other: &Self) -> Vec<([Segment; 2], Option<Dyadic>)> {
        let mut bends: Vec<&Dyadic> = self.0.iter().chain(&other.0).map(|p| &p.from).collect();
        bends.sort_unstable();
        bends.dedup();
        let stretch = |(index, tax): (usize, &&Dyadic)| {
            let end = bends.get(index + 1).map(|&end| end.clone());
            ([self.segment_at(tax), other.segment_at(tax)], end)
        };
        bends.iter().enumerate().map(stretch).collect()
    }

    /// The pointwise minimum of two walls.
    fn lower_envelope(&self, other: &Self) -> Self {
        let mut envelope = Self::default();
        for (mut segments, end) in self.common_stretches(other) {
            segments.sort_by(|a, b| a.score.cmp(&b.score).then(b.falls.cmp(&a.falls)));
            let [low, high] = segments;
            // Where a falling `high` would cross a level `low`.
            let crossing = &low.from + &(&high.score - &low.score);
            let overtakes = high.falls && !low.falls && end.is_none_or(|end| crossing < end);
            envelope.push(low);
            if overtakes {
                envelope.push(high.above(&crossing));
            }
        }
        debug_assert!(envelope.is_well_formed());
        envelope
    }

    /// The score of a player who pays the tax to move to a game in which the opponent has this
    /// wall. At the tax `t` it is `-score(t) - t`.
    fn scaffold_of_mover(&self) -> Self {
        let turned = |segment: &Segment| Segment {
            from: segment.from.clone(),
            score: -&(&segment.score + &segment.from),
            falls: !segment.falls,
        };
        Self(self.0.iter().map(turned).collect())
    }

    /// The least tax at which the two players' scaffolds meet, so that their scores add up to 0.
    fn meeting_tax(&self, other: &Self) -> Dyadic {
        let meet = |([a, b], end): ([Segment; 2], Option<Dyadic>)| {
            let gap = &a.score + &b.score;
            let rise = match (a.falls, b.falls) {
                _ if gap <= Dyadic::ZERO => Dyadic::ZERO,
                (true, true) => gap.half(),
                (false, false) => return None,
                _ => gap,
            };
            Some(&a.from + &rise).filter(|tax| end.is_none_or(|end| *tax <= end))
        };
        self.common_stretches(other).into_iter().find_map(meet).expect("scaffolds end by falling")
    }

    /// Turns a scaffold into a wall, by making it level from the tax `from` upwards.
    fn with_mast(mut self, from: &Dyadic) -> Self {
        let mast = Segment { falls: false, ..self.segment_at(from) };
        self.0.retain(|segment| segment.from < *from);
        self.push(mast);
        self
    }
}

/// Converts a value to the player's score, or a score back to a value.
fn signed(player: Player, score: &Dyadic) -> Dyadic {
    player.pick(score.clone(), -score)
}

impl Thermograph {
    /// The thermograph of a game whose stops are equal.
    fn mast(mean: Dyadic, temperature: Dyadic) -> Self {
        let level = |score| Wall(vec![Segment { from: Dyadic::ZERO, score, falls: false }]);
        Self { walls: Player::BOTH.map(|player| level(signed(player, &mean))), mean, temperature }
    }

    /// The thermograph of a sum of switches with this mean, whose temperatures are given in
    /// decreasing order and are all different. It is `None` if there are none.
    ///
    /// A tax takes the same amount from each switch that is still hot. The players take those in
    /// turn, so a wall falls where their number is odd, and is level where it is even.
    pub(super) fn of_switches(mean: Dyadic, temperatures: &[Dyadic]) -> Option<Self> {
        let temperature = temperatures.first()?.clone();
        let wall = |player| {
            let mast =
                Segment { from: temperature.clone(), score: signed(player, &mean), falls: false };
            let mut segments = vec![mast];
            for from in temperatures[1..].iter().chain([&Dyadic::ZERO]) {
                let above = &segments[segments.len() - 1];
                segments.push(Segment { falls: !above.falls, ..above.clone() }.above(from));
            }
            segments.reverse();
            Wall(segments)
        };
        let walls = Player::BOTH.map(wall);
        debug_assert!(walls.iter().all(Wall::is_well_formed));
        Some(Self { walls, mean, temperature })
    }

    /// The player's stop of the game cooled by `tax`, which is at least 0.
    pub fn stop_at(&self, player: Player, tax: &Dyadic) -> Dyadic {
        signed(player, &self.walls[player].segment_at(tax).score)
    }

    /// The corners of the player's wall, from its stop at temperature 0 to the foot of the mast.
    pub fn corners(&self, player: Player) -> Vec<Corner> {
        let foot = (&self.temperature).max(&Dyadic::ZERO).clone();
        let bends = self.walls[player].0.iter().map(|segment| segment.from.clone());
        let corner =
            |temperature| Corner { value: self.stop_at(player, &temperature), temperature };
        bends.filter(|tax| *tax < foot).chain([foot.clone()]).map(corner).collect()
    }
}

impl fmt::Display for Thermograph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "mean {}, temperature {}", self.mean, self.temperature)?;
        Player::BOTH.into_iter().try_for_each(|player| {
            write!(f, ", {} wall", player.pick("left", "right"))?;
            let corners = self.corners(player);
            corners.iter().try_for_each(|at| write!(f, " ({}, {})", at.value, at.temperature))
        })
    }
}

impl Store {
    pub fn thermograph(&mut self, game: Id) -> Result<Arc<Thermograph>, Stop> {
        self.memoised(
            |memos| &mut memos.thermographs,
            game,
            |store| store.compute_thermograph(game).map(Arc::new),
        )
    }

    fn compute_thermograph(&mut self, game: Id) -> Result<Thermograph, Stop> {
        let stop = self.stop(game, Player::Left).clone();
        if self.is_number(game) {
            let temperature = -&Dyadic::unit(stop.exponent());
            return Ok(Thermograph::mast(stop, temperature));
        } else if self.is_numberish(game) {
            return Ok(Thermograph::mast(stop, Dyadic::ZERO));
        }
        let scaffolds = [self.scaffold(game, Player::Left)?, self.scaffold(game, Player::Right)?];
        let temperature = scaffolds[0].meeting_tax(&scaffolds[1]);
        let mean = scaffolds[0].segment_at(&temperature).score;
        let walls = scaffolds.map(|scaffold| scaffold.with_mast(&temperature));
        let thermograph = Thermograph { walls, mean, temperature };
        debug_assert!(thermograph.temperature > Dyadic::ZERO, "a game with unequal stops is hot");
        for player in Player::BOTH {
            // Each wall rises from the game's stop to the one mast.
            debug_assert!(thermograph.walls[player].is_well_formed());
            debug_assert_eq!(thermograph.stop_at(player, &Dyadic::ZERO), *self.stop(game, player));
            debug_assert_eq!(
                thermograph.stop_at(player, &thermograph.temperature),
                thermograph.mean
            );
        }
        Ok(thermograph)
    }

    /// The player's scaffold in a hot game. At each tax, the best option is the one that leaves the
    /// opponent the lowest score.
    fn scaffold(&mut self, game: Id, player: Player) -> Result<Wall, Stop> {
        let mut best: Option<Wall> = None;
        for option in self.options(game, player)? {
            let reply = &self.thermograph(option)?.walls[player.other()];
            self.budget.spend(reply.0.len())?;
            best = Some(best.map_or_else(|| reply.clone(), |best| best.lower_envelope(reply)));
        }
        Ok(best.expect("both players can move in a hot game").scaffold_of_mover())
    }
}
