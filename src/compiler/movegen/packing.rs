//! The [`Packing`] of a game that is written in the language: the game, and any that its moves lead
//! to, with one layout of the keys for each.
//!
//! It converts between positions and keys, compiles the move generators, and makes a wider packing
//! when play outgrows the layouts. A key holds only the *varying* fields, which are those that some
//! move changes. Each game is a *member* of the packing (see `members`).

use super::compilation::{Compilation, CompiledGenerators};
use super::family::PackableGame;
use super::labelled::labelled;
use super::layout::Layout;
use super::members::{KeyRange, Member, key_ranges, sorted_fields};
use super::slots::KeySlot;
use super::widening::{Widener, make_room};
use crate::base::budget::{Budget, Stop};
use crate::compiler::stage::Unsupported;
use crate::engine::game::packing::{KeySpace, MoveGenerators, Packing, Purpose, Refusal, WideKey};
use crate::engine::game::{Position, Shortcut, Shortcuts, Term};
use crate::theory::Player;
use std::sync::Arc;

struct LayoutPacking {
    /// These three lists have one entry for each member.
    members: Vec<Member>,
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
    Ok(Box::new(LayoutPacking::new(vec![first], purpose, shortcuts)?))
}

impl LayoutPacking {
    fn new(members: Vec<Member>, purpose: Purpose, shortcuts: Shortcuts) -> Result<Self, Refusal> {
        let has_turn = purpose != Purpose::Parts && !members[0].game.rules().traits.impartial;
        let too_wide = |member: &Member| member.game.refusal(Unsupported::WIDE_KEY.0.into());
        let layout = |member: &Member| {
            Layout::new(member.slots.clone(), has_turn).ok_or_else(|| too_wide(member))
        };
        let layouts: Vec<Layout> = members.iter().map(layout).collect::<Result<_, _>>()?;
        let (ranges, mut keys) = key_ranges(&layouts);
        // The facts of a frame do not hold at every point of a box.
        keys.axes = keys.axes.filter(|_| members[0].game.facts().are_general());
        Ok(Self { members, layouts, ranges, keys, purpose, shortcuts, digits: Vec::new() })
    }

    /// This packing with other members. It is `None` if they change nothing.
    fn with_members(&self, members: Vec<Member>) -> Result<Option<Box<dyn Packing>>, Refusal> {
        let new = Self::new(members, self.purpose, self.shortcuts)?;
        Ok((new.layouts != self.layouts).then(|| Box::new(new) as _))
    }

    /// Whether other games may join the first. The facts of a frame rule that out, because another
    /// game could lead back to a position outside the frame.
    fn links(&self) -> bool {
        self.shortcuts.has(Shortcut::Linking) && self.members[0].game.facts().are_general()
    }

    /// The index of a position's member. A lone member is asked only about its own family.
    fn member_of(&self, position: &dyn Position) -> Option<usize> {
        match &self.members[..] {
            [_] => Some(0),
            members => members.iter().position(|member| member.has(position)),
        }
    }

    fn word_code(
        &self,
        width: usize,
        keeps_comments: bool,
        budget: &Budget,
    ) -> Result<Result<CompiledGenerators, Refusal>, Stop> {
        assert!(self.keys.bits <= 64 * width, "the keys are wide enough for the layouts");
        let compilation = Compilation {
            members: &self.members,
            layouts: &self.layouts,
            ranges: &self.ranges,
            links: self.links(),
            width,
            purpose: self.purpose,
            shortcuts: self.shortcuts,
            keeps_comments,
            budget,
        };
        compilation.run()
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
        let index = self.ranges.iter().rposition(|range| range.offset <= key[range.word]);
        let index = index.expect("the first range starts at 0");
        let mut own = key.to_vec();
        own[self.ranges[index].word] -= self.ranges[index].offset;
        let (fields, is_rights_turn) = self.layouts[index].read(&own);
        (self.members[index].game.position(&fields), Player::Left.swapped_if(is_rights_turn))
    }

    fn admitting(&self, position: &dyn Position) -> Option<Box<dyn Packing>> {
        let mut members = self.members.clone();
        let member = &mut members[self.member_of(position)?];
        make_room(&mut member.slots, &sorted_fields(&*member.game, position)?).ok()?;
        self.with_members(members).ok()?
    }

    fn widened(&self, key: &[u64], budget: &Budget) -> Result<Option<Box<dyn Packing>>, Stop> {
        let (position, mover) = self.position(key);
        let mut widener = Widener {
            members: self.members.clone(),
            links: self.links(),
            purpose: self.purpose,
            shortcuts: self.shortcuts,
            budget,
        };
        widener.cover_position(&position)?;
        let needed = widener.members.clone();
        // A game of ints needs no look ahead, as the slot of an int grows with a margin.
        if !self.keys.is_numeric || needed.len() > self.members.len() {
            widener.cover_line_of_play(position, mover)?;
        }
        // If every option fits, then what did not fit was a list that the rules made on the way.
        let mut unpacked = self.members.clone();
        unpacked.iter_mut().flat_map(|member| &mut member.slots).for_each(KeySlot::unpack_lists);
        let choices = [widener.members, needed, unpacked];
        Ok(choices.into_iter().find_map(|members| self.with_members(members).ok()?))
    }

    fn compile(
        &self,
        width: usize,
        budget: &Budget,
    ) -> Result<Result<MoveGenerators, Refusal>, Stop> {
        let code = self.word_code(width, false, budget)?;
        let generators = code.map(|code| code.into_runnable(self.shortcuts, budget));
        Ok(match &self.members[..] {
            [only] if only.game.graph_changes().is_labelled => {
                generators.map(|generators| labelled(generators, &self.layouts[0], width))
            }
            _ => generators,
        })
    }

    fn listing(&self, budget: &Budget) -> Result<Result<String, Refusal>, Stop> {
        let width = self.keys.bits.div_ceil(64).max(1);
        Ok(self.word_code(width, true, budget)?.map(|code| code.to_string()))
    }
}
