//! The *members* of a packing: the game that was asked about, and the games that its moves lead to.
//!
//! They are compiled together, and share one table. Each member is one *family* (the positions of
//! a game that agree in the fields that no move changes), with its own facts and its own *slots*,
//! which are the room that a key has for each field (see `slots`). Each has a range of the keys to
//! itself, so a key tells which member it belongs to. The first member is the game that was asked
//! about, and the others are added as play is found to reach them.

use super::applied::UsefulFacts;
use super::family::PackableGame;
use super::layout::Layout;
use super::slots::{KeySlot, SlotPolicy, bits_for};
use crate::base::budget::{Budget, Stop};
use crate::compiler::facts::Split;
use crate::compiler::stage::Unsupported;
use crate::engine::game::packing::{KeySpace, Purpose, Refusal};
use crate::engine::game::{Position, Shortcut, Shortcuts};
use crate::language::ir::{Builtin, Op, Variable};
use crate::language::value::{Type, Value};
use std::sync::{Arc, OnceLock};

/// The most members of a packing. Each adds its own code to every move generator.
pub const MOST_MEMBERS: usize = 16;

#[derive(Clone)]
pub struct Member {
    pub game: Arc<dyn PackableGame>,
    /// The varying fields of the position that the member was first made for.
    start: Arc<[Value]>,
    /// The facts that are worth applying in play from `start`. They are found when they are first
    /// needed, and are shared with the wider packings that follow from this one.
    useful: Arc<OnceLock<UsefulFacts>>,
    pub slots: Vec<KeySlot>,
}

/// Whether a game's rules may make a text that is not written in them.
fn builds_texts(game: &dyn PackableGame) -> bool {
    let mut builds = false;
    game.program().walk_through_calls(game.rules().exprs_of_play(), &mut |expr| {
        use Op::{Add, Multiply, Rewrite, Slice};
        let op = expr.as_applied().map(|applied| applied.0);
        builds |= expr.ty == Type::Text
            && matches!(op, Some(Add | Multiply | Rewrite | Slice | Op::Builtin(Builtin::Text)));
    });
    builds
}

/// The varying fields of a position, sorted wherever their order does not matter. The result is
/// `None` unless the position is of this game, and the game's facts hold of it.
pub fn sorted_fields(game: &dyn PackableGame, position: &dyn Position) -> Option<Vec<Value>> {
    let mut fields = game.rules().varying_fields(game.fields(position)?);
    game.facts().sort(&mut fields);
    game.facts().hold_of(&fields).then_some(fields)
}

impl Member {
    /// The member with the narrowest slots that hold a position, or the reason why there is none.
    /// `others` are the members that the packing has so far.
    pub fn new(
        game: Arc<dyn PackableGame>,
        position: &dyn Position,
        others: &[Self],
        shortcuts: Shortcuts,
    ) -> Result<Self, Refusal> {
        let start = sorted_fields(&*game, position)
            .ok_or_else(|| game.refusal(Unsupported::OTHER_FRAME.0.into()))?;
        let policy = SlotPolicy {
            graph_changes: game.graph_changes(),
            builds_texts: builds_texts(&*game) || !others.is_empty(),
            packs_lists: shortcuts.has(Shortcut::PackedLists),
        };
        let slot = |(field, value): (&Variable, &Value)| {
            let fitted = |mut slot: KeySlot| slot.make_room(value, false).map(|()| slot);
            // A graph that is handed from one game to another must keep its skeleton.
            let earlier = others.iter().flat_map(|other| &other.slots);
            let mut inherited = earlier.filter_map(|slot| slot.for_graph(&field.ty, &policy));
            inherited
                .find_map(|slot| fitted(slot).ok())
                .map_or_else(|| KeySlot::new(&field.ty, Some(value), &policy).and_then(fitted), Ok)
                .map_err(|reason| game.refusal_of_field(field, reason))
        };
        let slots = game.rules().varying.iter().zip(&start).map(slot).collect::<Result<_, _>>()?;
        Ok(Self { game, start: start.into(), useful: Arc::default(), slots })
    }

    /// Whether a position is of this member's family.
    pub fn has(&self, position: &dyn Position) -> bool {
        let known = &self.game.rules().known;
        let agrees = |all: &[Value]| known.iter().all(|(field, value)| all[*field] == *value);
        self.game.fields(position).is_some_and(agrees)
    }

    /// Whether a move may lead to something other than one position of this member.
    pub fn leaves(&self) -> bool {
        self.game
            .rules()
            .sides
            .iter()
            .flat_map(|side| &side.moves)
            .any(|line| !line.yields.is_own())
    }

    pub fn useful(&self, purpose: Purpose, budget: &Budget) -> Result<&UsefulFacts, Stop> {
        if let Some(useful) = self.useful.get() {
            return Ok(useful);
        }
        let splits: Vec<Split> =
            self.game.facts().splits_from(&self.start, budget)?.into_iter().cloned().collect();
        // A search that splits nothing seldom meets two images of one position, unless the symmetry
        // maps the start to itself. So it applies only such symmetries.
        let must_fix = purpose != Purpose::Parts && splits.is_empty();
        let images = self.game.images(&self.start, must_fix, budget)?;
        Ok(self.useful.get_or_init(|| UsefulFacts { splits, images }))
    }
}

/// Where the keys of one member lie. Each is the key that its layout gives, with `offset` added to
/// the word that has the index `word`. The offsets increase from member to member, from 0.
#[derive(Clone, Copy, Debug, Default)]
pub struct KeyRange {
    pub word: usize,
    pub offset: u64,
}

/// The range of each member's keys, and all the keys together.
///
/// Where every member is a few ints, the ranges lie end to end, so that the keys stay dense.
/// Otherwise the member's index is a tag, in the bits above the widest layout.
pub fn key_ranges(layouts: &[Layout]) -> (Vec<KeyRange>, KeySpace) {
    let spaces: Vec<KeySpace> = layouts.iter().map(Layout::key_space).collect();
    if let [only] = spaces[..] {
        return (vec![KeyRange::default()], only);
    }
    let is_numeric = spaces.iter().all(|space| space.is_numeric);
    let widest = spaces.iter().map(|space| space.bits).max().unwrap_or(0);
    let tag_bits = bits_for(spaces.len() as u128);
    let together = |bits: usize, count: Option<u64>| KeySpace {
        bits,
        count,
        is_numeric,
        axes: None,
        ..spaces[0]
    };
    if is_numeric && widest + tag_bits < 64 {
        let mut end = 0;
        let range = |space: &KeySpace| {
            let offset = end;
            end += space.count.expect("the keys fit in a word");
            KeyRange { word: 0, offset }
        };
        let ranges = spaces.iter().map(range).collect();
        return (ranges, together(bits_for(end.into()), Some(end)));
    }
    let straddles = widest % 64 + tag_bits > 64;
    let start = if straddles { widest.next_multiple_of(64) } else { widest };
    let range = |tag: u64| KeyRange { word: start / 64, offset: tag << (start % 64) };
    let bits = start + tag_bits;
    ((0..spaces.len() as u64).map(range).collect(), together(bits, 1u64.checked_shl(bits as u32)))
}
