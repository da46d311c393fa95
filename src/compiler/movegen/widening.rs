//! Widens the slots of a layout that play has outgrown.
//!
//! A key holds each field in a *slot*, which has room only for some values (see `slots`). A move
//! generator reports only that some option did not fit. So the options are listed by the plain
//! rules, and room is made for each. Every widening costs a new compilation, so one line of play is
//! also followed for a while, to find what else is about to outgrow the keys.
//!
//! An option that belongs to another game makes that game a *member* of the packing (see `members`).

use super::applied::UsefulFacts;
use super::members::{MOST_MEMBERS, Member};
use super::slots::KeySlot;
use crate::base::budget::{Budget, Stop, Stoppable};
use crate::board::Grid;
use crate::compiler::facts::{Mapping, Regions, Split};
use crate::compiler::stage::Unsupported;
use crate::engine::game::packing::{Purpose, Refusal};
use crate::engine::game::{Failure, Position, Shortcuts, Term};
use crate::language::value::Value;
use crate::theory::Player;
use rustc_hash::FxHashMap;

/// The most ticks of the budget, and the most moves, that are spent on following a line of play.
const TICKS_TO_LOOK_AHEAD: u64 = 10_000;
const MOVES_TO_LOOK_AHEAD: usize = 40;

/// A game may be a member this many times, with other values in the fields that no move changes.
/// One more member then serves for all other ints in those fields, by holding them in its keys.
const MOST_SPECIALISATIONS: usize = 3;

/// With this many keys, a direct table takes 2 MB.
const KEYS_OF_A_LARGE_BOX: u128 = 1 << 20;

/// A member's slots, widened until each has room for its field. See [`KeySlot::make_room`] for the
/// `margin`.
pub fn with_room(member: &Member, fields: &[Value], margin: bool) -> Result<Vec<KeySlot>, Refusal> {
    let mut slots = member.slots.clone();
    for ((slot, value), field) in slots.iter_mut().zip(fields).zip(&member.game.rules().varying) {
        slot.make_room(value, margin)
            .map_err(|reason| member.game.refusal_of_field(field, reason))?;
    }
    Ok(slots)
}

/// Whether a slot has room for just one int.
fn is_one_int(slot: &KeySlot) -> bool {
    matches!(slot, KeySlot::Int { least, most } if least == most)
}

/// Whether some slots are of ints, and have so many keys that a margin would waste much memory.
fn is_large_box(slots: &[KeySlot]) -> bool {
    let keys = || slots.iter().flat_map(KeySlot::radices).fold(1, u128::saturating_mul);
    slots.iter().all(KeySlot::is_numeric) && keys() >= KEYS_OF_A_LARGE_BOX
}

/// Makes room for the positions that a game's move generators may have to encode.
pub struct Widener<'w> {
    pub members: Vec<Member>,
    /// Whether members may be added.
    pub links: bool,
    pub purpose: Purpose,
    pub shortcuts: Shortcuts,
    /// The reason for the first failure to make room for a position.
    pub obstacle: Option<Refusal>,
    pub budget: &'w Budget,
}

/// Passes on a failure that stops all work. An error in the rules is ignored here: a generator will
/// bail out at it, and the uncompiled rules will then report it.
fn ignore_errors_in_rules<T>(result: Result<T, Failure>) -> Result<(), Stop> {
    match result.err().and_then(|failure| failure.stop()) {
        None | Some(Stop::TooLarge(_)) => Ok(()),
        Some(stop) => Err(stop),
    }
}

impl Widener<'_> {
    /// Makes room for both players' options of a position.
    ///
    /// A field such as "the last amount taken" starts with one value, and often shows its whole
    /// range in the first options. So in a large box of ints, its first widening has no margin.
    pub fn cover_position(&mut self, position: &Term) -> Result<(), Stop> {
        if let [only] = &self.members[..]
            && is_large_box(&only.slots)
            && only.slots.iter().any(is_one_int)
        {
            let before = only.clone();
            self.cover_both_sides(position, false)?;
            let mut slots = before.slots.iter().zip(&self.members[0].slots);
            if slots.all(|(old, new)| old == new || is_one_int(old)) {
                return Ok(());
            }
            self.members = vec![before];
        }
        self.cover_both_sides(position, true)
    }

    fn cover_both_sides(&mut self, position: &Term, margin: bool) -> Result<(), Stop> {
        let cover = |player: Player| self.cover_options(position, player, margin).map(drop);
        ignore_errors_in_rules(Player::BOTH.into_iter().try_for_each(cover))
    }

    /// Makes room for the options of each position in one line of play.
    pub fn cover_line_of_play(
        &mut self,
        mut position: Term,
        mut mover: Player,
    ) -> Result<(), Stop> {
        let budget = self.budget;
        let play = || {
            for _ in 0..MOVES_TO_LOOK_AHEAD {
                let Some(option) = self.cover_options(&position, mover, true)? else { break };
                position = option;
                mover = mover.other();
            }
            Ok(())
        };
        ignore_errors_in_rules(budget.within(TICKS_TO_LOOK_AHEAD, play))
    }

    /// Makes room for a position, for one player's options, and for what the `assume` lines say
    /// that those are equal to. Returns one of the options, chosen arbitrarily but repeatably.
    fn cover_options(
        &mut self,
        position: &Term,
        mover: Player,
        margin: bool,
    ) -> Result<Option<Term>, Failure> {
        let moves = position.moves(mover, self.budget)?;
        for game in moves.iter().map(|step| &step.result).chain([position]) {
            self.budget.spend(self.members[0].slots.len())?;
            self.cover_sum(game, margin)?;
            if self.members[0].game.facts().has_assumptions() {
                for part in game.summands().filter_map(|summand| summand.1.as_position()) {
                    for claim in part.claims(self.budget)? {
                        self.cover_sum(&claim.equal, margin)?;
                    }
                }
            }
        }
        let chosen = self.budget.spent_each_time() as usize % moves.len().max(1);
        Ok(moves.get(chosen).map(|step| step.result.clone()))
    }

    /// Gives the int fields of one name the same range in every member. Such an int is usually
    /// handed on from game to game, and each widening that this spares would migrate the table.
    pub fn share_ranges(&mut self) {
        let mut ranges = FxHashMap::<String, [i64; 2]>::default();
        // The first pass gathers each range, and the second gives it to the earlier members too.
        for _ in 0..2 {
            for Member { game, slots, .. } in &mut self.members {
                for (field, slot) in game.rules().varying.iter().zip(slots) {
                    if let KeySlot::Int { least, most } = slot {
                        let shared = ranges.entry(field.name.clone()).or_insert([*least, *most]);
                        *shared = [shared[0].min(*least), shared[1].max(*most)];
                        [*least, *most] = *shared;
                    }
                }
            }
        }
    }

    /// The index of a position's member, which is added if need be. It is `None` if there can be
    /// none.
    fn member_for(&mut self, position: &dyn Position) -> Result<Option<usize>, Stop> {
        let found = self.members.iter().position(|member| member.has(position));
        if found.is_some() || !self.links {
            return Ok(found);
        } else if self.members.len() == MOST_MEMBERS {
            self.obstacle
                .get_or_insert(self.members[0].game.refusal(Unsupported::MANY_GAMES.0.into()));
            return Ok(None);
        }
        let alike = self.members.iter().filter(|member| member.game.fields(position).is_some());
        let is_general = alike.count() >= MOST_SPECIALISATIONS;
        let Some(game) = self.members[0].game.linked(position, is_general, self.budget)? else {
            return Ok(None);
        };
        match Member::new(game, position, &self.members, self.shortcuts) {
            Ok(member) => self.members.push(member),
            Err(refusal) => {
                self.obstacle.get_or_insert(refusal);
                return Ok(None);
            }
        }
        Ok(Some(self.members.len() - 1))
    }

    /// Makes room for each position in a sum, and for its parts and its symmetric images. A
    /// position that cannot be given room leaves the slots as they were.
    fn cover_sum(&mut self, game: &Term, margin: bool) -> Result<(), Stop> {
        for position in game.summands().filter_map(|summand| summand.1.as_position()) {
            let Some(index) = self.member_for(&**position)? else { continue };
            let game = self.members[index].game.clone();
            let fields = game.fields(&**position).expect("the position is of its member's game");
            for mut fields in
                self.related(&self.members[index], game.rules().varying_fields(fields))?
            {
                // A generator encodes a position both before and after sorting it.
                for _ in 0..2 {
                    match with_room(&self.members[index], &fields, margin) {
                        Ok(slots) => self.members[index].slots = slots,
                        Err(refusal) => drop(self.obstacle.get_or_insert(refusal)),
                    }
                    game.facts().sort(&mut fields);
                }
            }
        }
        Ok(())
    }

    /// The varying fields of a position, of its parts, and of their images. An image that only
    /// moves places needs no room, as a generator leaves it out where it does not fit.
    fn related(&self, member: &Member, fields: Vec<Value>) -> Result<Vec<Vec<Value>>, Stop> {
        let UsefulFacts { splits, images } = member.useful(self.purpose, self.budget)?;
        let mut all = vec![fields];
        for split in splits.iter().filter(|_| self.purpose == Purpose::Parts) {
            for mut whole in all.clone() {
                if let Split::Regions(Regions { field, walls, .. }) = split {
                    // A region keeps its board, so all that it needs is room for the wall.
                    whole[*field] =
                        Grid::from_fn(whole[*field].grid().shape(), |_| walls[0]).into();
                    all.push(whole);
                } else {
                    all.extend(split.parts(&whole, self.budget)?);
                }
            }
        }
        let needs_room =
            |mapping: &&Mapping| mapping.exchanges_fields() || !mapping.symbols.is_identity();
        for mappings in [images.opposite.as_slice(), &images.alike] {
            for position in all.clone() {
                let image = |mapping: &Mapping| mapping.image(&position, images.shape);
                all.extend(mappings.iter().filter(needs_room).map(image));
            }
        }
        self.budget.spend(all.len())?;
        Ok(all)
    }
}
