//! The [`Packing`] of a game that is written in the language: the game, and any that its moves lead
//! to, with one layout of the keys for each.
//!
//! It converts between positions and keys, compiles the move generators, and makes a wider packing
//! when play outgrows the layouts. A key holds only the *varying* fields, which are those that some
//! move changes. Each game is a *member* of the packing (see `members`).

use super::call_outs::CalledGames;
use super::compilation::Compilation;
use super::family::PackableGame;
use super::labelled::labelled;
use super::layout::Layout;
use super::members::{KeyRange, Member, key_ranges, sorted_fields};
use super::slots::KeySlot;
use super::widening::{Widener, with_room};
use crate::base::budget::{Budget, Stop};
use crate::compiler::stage::Unsupported;
use crate::engine::game::packing::{KeySpace, MoveGenerators, Packing, Purpose, Refusal, WideKey};
use crate::engine::game::{Position, Shortcut, Shortcuts, Term};
use crate::theory::Player;
use std::sync::Arc;

struct LayoutPacking {
    members: Vec<Member>,
    /// The games that it calls out for, once play has needed that (see `call_outs`).
    called: Option<Arc<CalledGames>>,
    /// These two have an entry for each member, and then one for the `called` games, if any.
    layouts: Vec<Layout>,
    ranges: Vec<KeyRange>,
    keys: KeySpace,
    purpose: Purpose,
    shortcuts: Shortcuts,
    /// Scratch space for the digits of one position.
    digits: Vec<u64>,
}

/// The narrowest packing that has room for a position, or the reason why there is none. Nothing is
/// compiled yet.
pub fn packing(
    game: Arc<dyn PackableGame>,
    position: &dyn Position,
    purpose: Purpose,
    shortcuts: Shortcuts,
) -> Result<Box<dyn Packing>, Refusal> {
    let first = Member::new(game, position, &[], shortcuts)?;
    Ok(Box::new(LayoutPacking::new(vec![first], None, purpose, shortcuts)?))
}

impl LayoutPacking {
    fn new(
        members: Vec<Member>,
        called: Option<Arc<CalledGames>>,
        purpose: Purpose,
        shortcuts: Shortcuts,
    ) -> Result<Self, Refusal> {
        let has_turn = purpose != Purpose::Parts && !members[0].game.rules().traits.impartial;
        let too_wide = |member: &Member| member.game.refusal(Unsupported::WIDE_KEY.0.into());
        let layout = |member: &Member| {
            Layout::new(member.slots.clone(), has_turn).ok_or_else(|| too_wide(member))
        };
        let mut layouts: Vec<Layout> = members.iter().map(layout).collect::<Result<_, _>>()?;
        layouts.extend(called.as_ref().map(|_| CalledGames::layout()));
        let (ranges, mut keys) = key_ranges(&layouts);
        // The facts of a frame do not hold at every point of a box.
        keys.axes = keys.axes.filter(|_| members[0].game.facts().are_general());
        Ok(Self { members, called, layouts, ranges, keys, purpose, shortcuts, digits: Vec::new() })
    }

    /// This packing with other members. It is `None` if they change nothing.
    fn with_members(&self, members: Vec<Member>) -> Result<Option<Box<dyn Packing>>, Refusal> {
        let new = Self::new(members, self.called.clone(), self.purpose, self.shortcuts)?;
        Ok((new.layouts != self.layouts).then(|| Box::new(new) as _))
    }

    /// Whether other games may join the first. The facts of a frame rule that out, because another
    /// game could lead back to a position outside the frame.
    fn links(&self) -> bool {
        self.shortcuts.has(Shortcut::Linking) && self.members[0].game.facts().are_general()
    }

    /// The index of a position's member. A lone member is asked only about its own family.
    fn member_of(&self, position: &dyn Position) -> Option<usize> {
        if self.layouts.len() == 1 {
            return Some(0);
        }
        self.members.iter().position(|member| member.has(position))
    }

    /// The index of the range that a key lies in.
    fn range_of(&self, key: &[u64]) -> usize {
        let index = self.ranges.iter().rposition(|range| range.offset <= key[range.word]);
        index.expect("the first range starts at 0")
    }

    /// A packing that also calls out, if this one could and does not.
    fn calling_out(&self) -> Option<Box<dyn Packing>> {
        if self.called.is_some() || !self.links() || self.purpose != Purpose::Parts {
            return None;
        }
        let called = Some(Arc::default());
        Some(Box::new(Self::new(self.members.clone(), called, self.purpose, self.shortcuts).ok()?))
    }

    fn widener<'w>(&self, budget: &'w Budget) -> Widener<'w> {
        Widener {
            members: self.members.clone(),
            links: self.links(),
            purpose: self.purpose,
            shortcuts: self.shortcuts,
            obstacle: None,
            budget,
        }
    }

    fn compilation<'c>(&'c self, width: usize, budget: &'c Budget) -> Compilation<'c> {
        assert!(self.keys.bits <= 64 * width, "the keys are wide enough for the layouts");
        Compilation {
            members: &self.members,
            layouts: &self.layouts,
            ranges: &self.ranges,
            links: self.links(),
            width,
            purpose: self.purpose,
            shortcuts: self.shortcuts,
            called: self.called.as_deref(),
            keeps_comments: false,
            budget,
        }
    }
}

impl Packing for LayoutPacking {
    fn key_space(&self) -> KeySpace {
        self.keys
    }

    fn has_unrelated_cases(&self) -> bool {
        let changes = self.members[0].game.graph_changes();
        changes.is_for_sweep() && !changes.is_labelled
    }

    fn key(&mut self, position: &dyn Position, mover: Player) -> Option<WideKey> {
        let index = self.member_of(position)?;
        let game = &*self.members[index].game;
        let layout = &self.layouts[index];
        let is_rights_turn = mover == Player::Right;
        // This runs once for each question, and a user may ask very many small ones. Most games
        // have no fields to sort, and facts that hold of every position. Their fields need not be
        // copied.
        let mut key = if game.facts().are_general() && !game.facts().sorts() {
            let fields = game.fields(position)?;
            let varying = game.rules().varying.iter().map(|field| &fields[field.local]);
            layout.key(varying, is_rights_turn, &mut self.digits)?
        } else {
            layout.key(sorted_fields(game, position)?.iter(), is_rights_turn, &mut self.digits)?
        };
        key[self.ranges[index].word] += self.ranges[index].offset;
        Some(key)
    }

    fn position(&self, key: &[u64]) -> (Term, Player) {
        let index = self.range_of(key);
        let mut own = key.to_vec();
        own[self.ranges[index].word] -= self.ranges[index].offset;
        if let Some(called) = self.called.as_ref().filter(|_| index == self.members.len()) {
            return (called.game(own[0]), Player::Left);
        }
        let (fields, is_rights_turn) = self.layouts[index].read(&own);
        (self.members[index].game.position(&fields), Player::Left.swapped_if(is_rights_turn))
    }

    fn admitting(&self, position: &dyn Position) -> Option<Box<dyn Packing>> {
        let mut members = self.members.clone();
        let member = &mut members[self.member_of(position)?];
        member.slots = with_room(member, &sorted_fields(&*member.game, position)?, true).ok()?;
        self.with_members(members).ok()?
    }

    fn widened(&self, key: &[u64], budget: &Budget) -> Result<Option<Box<dyn Packing>>, Stop> {
        let (position, mover) = self.position(key);
        let mut widener = self.widener(budget);
        widener.cover_position(&position)?;
        let needed = widener.members.clone();
        // A game of ints needs no look ahead, as the slot of an int grows with a margin.
        if !self.keys.is_numeric || needed.len() > self.members.len() {
            widener.cover_line_of_play(position, mover)?;
        }
        widener.share_ranges();
        let with = |members: Vec<Member>| self.with_members(members).ok()?;
        // If every option fits, then what did not fit was a game that has no compiled form, or a
        // list that the rules made on the way.
        let unpacked = || {
            let mut members = self.members.clone();
            members.iter_mut().flat_map(|member| &mut member.slots).for_each(KeySlot::unpack_lists);
            with(members)
        };
        let calling_out = || self.calling_out().filter(|_| self.members.iter().any(Member::leaves));
        Ok(with(widener.members).or_else(|| with(needed)).or_else(calling_out).or_else(unpacked))
    }

    fn calls_out(&self, key: &[u64]) -> bool {
        self.range_of(key) == self.members.len()
    }

    fn other_games(&self) -> Vec<&str> {
        self.members[1..].iter().map(|member| member.game.name_span().text()).collect()
    }

    fn obstacle(&self, key: &[u64], budget: &Budget) -> Result<Option<Refusal>, Stop> {
        if let Some(refusal) = self.compilation(self.keys.words(), budget).diagnose(key)? {
            return Ok(Some(refusal));
        }
        let mut widener = self.widener(budget);
        widener.cover_position(&self.position(key).0)?;
        let too_wide = self.with_members(widener.members).err();
        let keeps_growing = || self.members[0].game.refusal(Unsupported::KEEPS_GROWING.0.into());
        Ok(Some(widener.obstacle.or(too_wide).unwrap_or_else(keeps_growing)))
    }

    fn compile(
        &self,
        width: usize,
        budget: &Budget,
    ) -> Result<Result<MoveGenerators, Refusal>, Stop> {
        let code = self.compilation(width, budget).run()?;
        let generators = code.map(|code| code.into_runnable(self.shortcuts, budget));
        Ok(match &self.members[..] {
            [only] if self.called.is_none() && only.game.graph_changes().is_labelled => {
                generators.map(|generators| labelled(generators, &self.layouts[0], width))
            }
            _ => generators,
        })
    }

    fn listing(&self, budget: &Budget) -> Result<Result<String, Refusal>, Stop> {
        let plain = self.compilation(self.keys.words(), budget);
        Ok(Compilation { keeps_comments: true, ..plain }.run()?.map(|code| code.to_string()))
    }
}
