//! Simplifies a game, given by its options, to its canonical form.
//!
//! The canonical form has no dominated and no reversible options (Conway, *On Numbers and Games*,
//! chapter 10). The options here are canonical already, so only the top level needs work:
//!
//! 1. If the mex rule applies, the game is a nimber.
//! 2. Dominated options are removed.
//! 3. If the simplicity theorem applies, the game is a number.
//! 4. Reversible options are bypassed, and any options that become dominated are removed.
//!
//! Numbers are recognised before the last step, so that its comparisons can rely on stops and on
//! number avoidance.

use super::dyadic::Dyadic;
use super::nimbers::mex;
use super::nus::Nus;
use super::order::settled_by_stops;
use super::player::Player;
use super::store::{Id, Sides, Store};
use crate::base::budget::Stop;
use std::ops::Bound;

/// The game that is being simplified. It has no id yet, and it is known not to equal a number.
struct PendingForm<'a> {
    sides: &'a Sides,
    /// The `Dyadic::order_key`s of its left and right stops, which are approximations for quick
    /// comparisons.
    keys: [i32; 2],
}

impl Store {
    /// The canonical form of `{sides[Left] | sides[Right]}`.
    pub fn form(&mut self, sides: Sides) -> Result<Id, Stop> {
        self.budget.spend(1 + sides[0].len() + sides[1].len())?;
        if let Some(nimber) = self.by_mex_rule(&sides) {
            self.recycle(sides);
            return Ok(self.leaf(Nus::nimber(nimber)));
        }
        let mut best = self.sides();
        for player in Player::BOTH {
            self.keep_undominated(player, &sides[player], &mut best[player])?;
        }
        self.recycle(sides);
        let stops = Player::BOTH.map(|player| self.best_stop(&best[player], player));
        let game = match self.by_simplicity(&best, stops)? {
            Some(number) => self.number(number),
            None => {
                let keys = stops.map(|stop| self.node(stop.unwrap_or(Id::ZERO)).keys[0]);
                self.bypass_reversible(&PendingForm { sides: &best, keys })?
            }
        };
        self.recycle(best);
        Ok(game)
    }

    /// The mex rule: if all the options are nimbers, and both players' options have the same mex,
    /// the game is the nimber of that size.
    fn by_mex_rule(&self, sides: &Sides) -> Option<u64> {
        if !sides.iter().flatten().all(|&option| self.as_nimber(option).is_some()) {
            return None;
        }
        let least = |side: &[Id]| mex(side.iter().map(|&o| self.as_nimber(o).unwrap_or(0)));
        Some(least(&sides[0])).filter(|&left| left == least(&sides[1]))
    }

    /// Those of the player's options that no other dominates.
    pub fn undominated(&mut self, player: Player, options: &[Id]) -> Result<Vec<Id>, Stop> {
        let mut kept = Vec::new();
        self.keep_undominated(player, options, &mut kept).map(|()| kept)
    }

    /// Fills the empty list `kept` with those of the player's options that no other dominates.
    fn keep_undominated(
        &mut self,
        player: Player,
        options: &[Id],
        kept: &mut Vec<Id>,
    ) -> Result<(), Stop> {
        // The option with the best stops goes first, as it dominates most of the others.
        let sum_of_stops = |option: &&Id| {
            let [left, right] = self.node(**option).keys;
            (i64::from(left) + i64::from(right)) * player.sign()
        };
        kept.extend(options.iter().max_by_key(sum_of_stops));
        options.iter().try_for_each(|&option| self.insert_undominated(player, option, kept))
    }

    /// Adds `option` to `kept` unless a member dominates it, and removes the members that it
    /// dominates.
    #[inline]
    fn insert_undominated(
        &mut self,
        player: Player,
        option: Id,
        kept: &mut Vec<Id>,
    ) -> Result<(), Stop> {
        if kept.contains(&option) {
            return Ok(());
        }
        for &rival in kept.iter() {
            if self.no_better(player, option, rival)? {
                return Ok(());
            }
        }
        self.budget.spend(kept.len())?;
        for index in (0..kept.len()).rev() {
            if self.no_better(player, kept[index], option)? {
                kept.swap_remove(index);
            }
        }
        kept.push(option);
        Ok(())
    }

    /// The number that the game equals, if it equals one. `stops` has the best stop that each
    /// player can move to.
    ///
    /// By the simplicity theorem, the game is the simplest number `x` such that no Left option is
    /// `>= x` and no Right option is `<= x`. Such numbers form an interval between the two stops.
    fn by_simplicity(
        &mut self,
        sides: &Sides,
        stops: [Option<Id>; 2],
    ) -> Result<Option<Dyadic>, Stop> {
        if let [Some(left), Some(right)] = stops
            && self.order_of_numbers(left, right).is_gt()
        {
            return Ok(None);
        }
        // A stop is outside the interval if the player has an option that is as good as that stop.
        let mut reached = [false; 2];
        for player in Player::BOTH {
            let Some(stop) = stops[player] else { continue };
            for &option in &sides[player] {
                reached[player] = reached[player] || self.no_better(player, stop, option)?;
            }
        }
        if stops[0] == stops[1] && reached != [false; 2] {
            return Ok(None);
        }
        let [low, high] = Player::BOTH.map(|player| match stops[player] {
            None => Bound::Unbounded,
            Some(stop) if reached[player] => Bound::Excluded(self.stop(stop, player)),
            Some(stop) => Bound::Included(self.stop(stop, player)),
        });
        Ok(Dyadic::simplest(low, high))
    }

    /// Replaces each reversible option by the player's options from the reply that reverses it,
    /// until none is reversible. Then interns the result.
    fn bypass_reversible(&mut self, game: &PendingForm<'_>) -> Result<Id, Stop> {
        let mut kept = self.sides();
        let mut waiting = self.sides();
        for player in Player::BOTH {
            waiting[player].extend(&game.sides[player]);
            let mut bypassed = false;
            while let Some(option) = waiting[player].pop() {
                match self.reversing_reply(player, option, game)? {
                    Some(reply) => {
                        bypassed = true;
                        let side = self.option_indices(reply, player)?;
                        waiting[player].extend(side.map(|index| self.option(index)));
                    }
                    // Domination needs testing again only after a bypass has brought in new
                    // options.
                    None if bypassed => {
                        self.insert_undominated(player, option, &mut kept[player])?;
                    }
                    None => kept[player].push(option),
                }
            }
        }
        self.recycle(waiting);
        self.intern(kept)
    }

    /// The opponent's reply that reverses `option`, if there is one. Such a reply leaves `player`
    /// no better off than in `game`.
    fn reversing_reply(
        &mut self,
        player: Player,
        option: Id,
        game: &PendingForm<'_>,
    ) -> Result<Option<Id>, Stop> {
        for index in self.option_indices(option, player.other())? {
            let reply = self.option(index);
            if self.no_better_than_pending(player, reply, game)? {
                return Ok(Some(reply));
            }
        }
        Ok(None)
    }

    /// Whether `other` is no better than `game` for `player`. This is [`Self::no_better`] for a
    /// game that has no id.
    fn no_better_than_pending(
        &mut self,
        player: Player,
        other: Id,
        game: &PendingForm<'_>,
    ) -> Result<bool, Stop> {
        let [low, high] = player.sides(self.node(other).keys, game.keys);
        if let Some(answer) = settled_by_stops(low, high) {
            return Ok(answer);
        }
        self.budget.tick()?;
        for &reply in &game.sides[player.other()] {
            if self.no_better(player, reply, other)? {
                return Ok(false);
            }
        }
        if !self.is_number(other) {
            for index in self.option_indices(other, player)? {
                if self.no_better_than_pending(player.other(), self.option(index), game)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}
