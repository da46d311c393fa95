//! The stops and the winner of a [`WideSum`], by a search that plays its summands out.
//!
//! Stops are found by alpha-beta on the *lead*, which is how much better than the mean the player
//! who starts can do. By number avoidance, only the hot summands are played. The search is short
//! where these theorems apply (Siegel, *Combinatorial Game Theory*, II.5):
//!
//! - A lead is at least 0, and at most the greatest temperature of a summand.
//! - The lead in a sum of switches is known (see the parent module), and adding a game changes a
//!   lead by at most that game's temperature.
//! - A move is dominated if any other move of the sum has as large an *incentive*, which is the
//!   difference that the move makes to its own summand.
//!
//! A stop other than 0 tells who wins. Only if it is 0 must the infinitesimals be played too.

use super::{HotPart, Kind, WideSum};
use crate::base::budget::Stop;
use crate::base::stack::admit_recursion;
use crate::theory::{Dyadic, Id, Player, Store};
use rustc_hash::FxHashMap;
use std::cmp::Ordering;

/// The incentives of a game with more levels of braces than this cost too much to be of use.
const DEEPEST_WITH_INCENTIVES: u32 = 4;

/// The least and the most that a lead can be.
type Bounds = [Dyadic; 2];

/// The games of the hot summands, and the player to move.
type Turn = (Box<[Id]>, Player);

/// What the searches have found. It holds only finished results, and ids of one store.
#[derive(Default)]
pub struct WideSumSearch {
    leads: FxHashMap<Turn, Bounds>,
    /// Whether the mover wins, by the turn and the rest of the sum.
    wins: FxHashMap<(Turn, Id), bool>,
}

/// A move to `option`, in the hot summand with this index, or else in the rest of the sum.
#[derive(Clone, Copy)]
struct SumMove {
    index: Option<usize>,
    option: Id,
}

fn for_player(player: Player, value: &Dyadic) -> Dyadic {
    player.pick(value.clone(), -value)
}

impl WideSum {
    fn turn(&self, mover: Player) -> Turn {
        (self.hot.iter().map(|part| part.game).collect(), mover)
    }

    fn after(&self, store: &mut Store, step: SumMove) -> Result<Self, Stop> {
        let mut sum = self.clone();
        match step.index {
            Some(index) => drop(sum.hot.remove(index)),
            None => sum.rest = Id::ZERO,
        }
        sum.add(store, 1, step.option).map(|()| sum)
    }

    /// Bounds on the lead of either player, from the temperatures alone.
    fn bounds(&self) -> Bounds {
        let switches = self.hot.iter().rev().filter(|part| part.kind != Kind::General);
        let lead = switches.fold(Dyadic::ZERO, |reply, part| &part.temperature - &reply);
        let Some(general) = self.hot.iter().find(|part| part.kind == Kind::General) else {
            return [lead.clone(), lead];
        };
        let least = (&lead - &general.temperature).max(Dyadic::ZERO);
        [least, (&lead + &general.temperature).min(self.hot[0].temperature.clone())]
    }

    /// The player's moves, without some that are dominated. Of the summands whose kind is at most
    /// `simple`, only the hottest is moved in.
    fn moves(&self, store: &mut Store, mover: Player, simple: Kind) -> Result<Vec<SumMove>, Stop> {
        let first_simple = self.hot.iter().position(|part| part.kind <= simple);
        let is_wanted = |&(index, part): &(usize, &HotPart)| {
            let is_repeat = index > 0 && self.hot[index - 1].game == part.game;
            !is_repeat && (part.kind > simple || Some(index) == first_simple)
        };
        let hot = self.hot.iter().enumerate().filter(is_wanted);
        let rest = (!store.is_number(self.rest)).then_some((None, self.rest));
        let mut moves = Vec::new();
        let mut incentives = Vec::new();
        for (index, game) in hot.map(|(index, part)| (Some(index), part.game)).chain(rest) {
            'options: for option in store.options(game, mover)? {
                store.budget.spend(1 + incentives.len())?;
                if store.depth(game) <= DEEPEST_WITH_INCENTIVES {
                    let change = store.subtract(option, game)?;
                    for &rival in &incentives {
                        if store.no_better(mover, change, rival)? {
                            continue 'options;
                        }
                    }
                    incentives.push(change);
                }
                moves.push(SumMove { index, option });
            }
        }
        Ok(moves)
    }
}

impl WideSumSearch {
    /// The stop of a sum when `first` starts.
    pub fn stop(
        &mut self,
        store: &mut Store,
        sum: &WideSum,
        first: Player,
    ) -> Result<Dyadic, Stop> {
        let [least, most] = sum.bounds();
        let one = Dyadic::integer(1);
        let lead = self.lead(store, &sum.hot, first, [&least - &one, &most + &one])?;
        Ok(&sum.mean(store) + &for_player(first, &lead))
    }

    /// Whether the player who starts wins.
    pub fn wins(&mut self, store: &mut Store, sum: &WideSum, mover: Player) -> Result<bool, Stop> {
        admit_recursion()?;
        if sum.hot.is_empty() {
            return Ok(!store.no_better(mover, sum.rest, Id::ZERO)?);
        }
        // Any window around the lead that is needed tells on which side of it the true lead lies.
        let needed = -&for_player(mover, &sum.mean(store));
        let margin = Dyadic::unit(10);
        let window = [&needed - &margin, &needed + &margin];
        match self.lead(store, &sum.hot, mover, window)?.cmp(&needed) {
            Ordering::Equal => {}
            order => return Ok(order.is_gt()),
        }

        let number = store.number(store.stop(sum.rest, Player::Left).clone());
        let infinitesimal = store.subtract(sum.rest, number)?;
        if sum.hot.iter().all(|part| part.kind == Kind::Switch)
            && store.is_all_small(infinitesimal)?
        {
            // A switch has a larger incentive than any all-small game. So the players take the
            // switches in turn, which leaves the number 0 and the infinitesimal.
            let next = mover.swapped_if(sum.hot.len() % 2 == 1);
            let next_wins = !store.no_better(next, infinitesimal, Id::ZERO)?;
            return Ok(next_wins == (next == mover));
        }

        let key = (sum.turn(mover), sum.rest);
        if let Some(&known) = self.wins.get(&key) {
            return Ok(known);
        }
        let mut wins = false;
        for step in sum.moves(store, mover, Kind::Switch)? {
            let after = sum.after(store, step)?;
            if !self.wins(store, &after, mover.other())? {
                wins = true;
                break;
            }
        }
        store.budget.admit_entry::<((Turn, Id), bool)>(self.wins.len(), self.wins.capacity())?;
        self.wins.insert(key, wins);
        Ok(wins)
    }

    /// The mover's lead in some hot games, if it lies strictly inside the window. Otherwise the
    /// result lies between the window and the lead.
    fn lead(
        &mut self,
        store: &mut Store,
        hot: &[HotPart],
        mover: Player,
        [alpha, beta]: Bounds,
    ) -> Result<Dyadic, Stop> {
        admit_recursion()?;
        store.budget.spend(1 + hot.len())?;
        let sum = WideSum { hot: hot.to_vec(), rest: Id::ZERO };
        let turn = sum.turn(mover);
        let [least, most] = self.leads.get(&turn).cloned().unwrap_or_else(|| sum.bounds());
        if least >= beta || least == most {
            return Ok(least);
        } else if most <= alpha {
            return Ok(most);
        }
        store.budget.count_positions(1);
        let mean = sum.mean(store);
        let mut best = least.clone();
        for step in sum.moves(store, mover, Kind::NearSwitch)? {
            let after = sum.after(store, step)?;
            let gain = for_player(mover, &(&after.mean(store) - &mean));
            let window = [&gain - &beta, &gain - (&alpha).max(&best)];
            best = best.max(&gain - &self.lead(store, &after.hot, mover.other(), window)?);
            if best >= beta || best >= most {
                break;
            }
        }
        let best = best.min(most.clone());
        let bounds = [
            if best > alpha { best.clone() } else { least },
            if best < beta { best.clone() } else { most },
        ];
        store.budget.admit_entry::<(Turn, Bounds)>(self.leads.len(), self.leads.capacity())?;
        self.leads.insert(turn, bounds);
        Ok(best)
    }
}
