//! The [`Packing`] of a game that is written in the language: the game together with one layout of
//! its keys.
//!
//! It converts between positions and keys, compiles the move generators, and makes a wider packing
//! when play outgrows the layout. A key holds only the *varying* fields, which are those that some
//! move changes. The game's *facts* are its symmetries and its splits into sums.

use super::applied::UsefulFacts;
use super::compilation::{Compilation, CompiledGenerators};
use super::family::PackableGame;
use super::layout::Layout;
use super::slots::{KeySlot, SlotPolicy};
use super::widening::{Widener, make_room};
use crate::base::budget::{Budget, Stop};
use crate::compiler::facts::Split;
use crate::compiler::stage::Unsupported;
use crate::engine::game::packing::{KeySpace, MoveGenerators, Packing, Purpose, Refusal, WideKey};
use crate::engine::game::{Position, Shortcut, Shortcuts, Term};
use crate::language::ir::{Builtin, Op, Variable};
use crate::language::value::{Type, Value};
use crate::theory::Player;
use std::sync::{Arc, OnceLock};

#[derive(Clone)]
struct LayoutPacking {
    game: Arc<dyn PackableGame>,
    /// The varying fields of the position that the packing was first made for.
    start: Arc<[Value]>,
    /// The facts that are worth applying in play from `start`. They are found when they are first
    /// needed, and are shared with the wider packings that follow from this one.
    useful: Arc<OnceLock<UsefulFacts>>,
    layout: Layout,
    purpose: Purpose,
    shortcuts: Shortcuts,
    /// Scratch space for the digits of one position.
    digits: Vec<u64>,
}

/// The varying fields of a position, sorted wherever their order does not matter. The result is
/// `None` unless the position is of this game, and the game's facts hold of it.
fn sorted_fields(game: &dyn PackableGame, position: &dyn Position) -> Option<Vec<Value>> {
    let mut fields = game.rules().varying_fields(game.fields(position)?);
    game.facts().sort(&mut fields);
    game.facts().hold_of(&fields).then_some(fields)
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

/// The narrowest packing that has room for a position, or the reason why there is none. Nothing is
/// compiled yet.
pub fn packing(
    game: Arc<dyn PackableGame>,
    position: &dyn Position,
    purpose: Purpose,
    shortcuts: Shortcuts,
) -> Result<Box<dyn Packing>, Refusal> {
    let rules = game.rules();
    let refuse = |reason: String| Refusal { span: Some(game.name_span().clone()), reason };
    let start =
        sorted_fields(&*game, position).ok_or_else(|| refuse(Unsupported::OTHER_FRAME.0.into()))?;
    let policy = SlotPolicy {
        graph_changes: game.graph_changes(),
        builds_texts: builds_texts(&*game),
        packs_lists: shortcuts.has(Shortcut::PackedLists),
    };
    let slot = |(field, value): (&Variable, &Value)| {
        let slot = KeySlot::new(&field.ty, Some(value), &policy);
        let fitted = slot.and_then(|mut slot| slot.make_room(value, false).map(|()| slot));
        fitted.map_err(|reason| refuse(format!("in the field `{}`, {}", field.name, reason.0)))
    };
    let slots = rules.varying.iter().zip(&start).map(slot).collect::<Result<_, _>>()?;
    let has_turn = purpose != Purpose::Parts && !rules.traits.impartial;
    let layout =
        Layout::new(slots, has_turn).ok_or_else(|| refuse(Unsupported::WIDE_KEY.0.into()))?;
    Ok(Box::new(LayoutPacking {
        game,
        start: start.into(),
        useful: Arc::default(),
        layout,
        purpose,
        shortcuts,
        digits: Vec::new(),
    }))
}

impl LayoutPacking {
    fn useful(&self, budget: &Budget) -> Result<&UsefulFacts, Stop> {
        if let Some(useful) = self.useful.get() {
            return Ok(useful);
        }
        let splits: Vec<Split> =
            self.game.facts().splits_from(&self.start, budget)?.into_iter().cloned().collect();
        // A search that splits nothing seldom meets two images of one position, unless the symmetry
        // maps the start to itself. So it applies only such symmetries.
        let must_fix = self.purpose != Purpose::Parts && splits.is_empty();
        let images = self.game.images(&self.start, must_fix, budget)?;
        Ok(self.useful.get_or_init(|| UsefulFacts { splits, images }))
    }

    /// This packing with other slots. It is `None` if they change nothing, or make a key too wide.
    fn with_slots(&self, slots: Vec<KeySlot>) -> Option<Box<dyn Packing>> {
        let layout =
            Layout::new(slots, self.layout.has_turn()).filter(|new| *new != self.layout)?;
        Some(Box::new(Self { layout, ..self.clone() }))
    }

    fn word_code(
        &self,
        width: usize,
        keeps_comments: bool,
        budget: &Budget,
    ) -> Result<Result<CompiledGenerators, Refusal>, Stop> {
        assert!(self.key_space().bits <= 64 * width, "the keys are wide enough for the layout");
        let Self { game, layout, purpose, shortcuts, .. } = self;
        let compilation = Compilation {
            game: &**game,
            layout,
            width,
            purpose: *purpose,
            shortcuts: *shortcuts,
            keeps_comments,
            budget,
        };
        compilation.run(self.useful(budget)?)
    }
}

impl Packing for LayoutPacking {
    fn key_space(&self) -> KeySpace {
        self.layout.key_space()
    }

    fn key(&mut self, position: &dyn Position, mover: Player) -> Option<WideKey> {
        let is_rights_turn = mover == Player::Right;
        let facts = self.game.facts();
        // This runs once for each question, and a user may ask very many small ones. Most games
        // have no fields to sort, and facts that hold of every position. Their fields need not be
        // copied.
        if facts.are_general() && !facts.sorts() {
            let fields = self.game.fields(position)?;
            let varying = self.game.rules().varying.iter().map(|field| &fields[field.local]);
            return self.layout.key(varying, is_rights_turn, &mut self.digits);
        }
        self.layout.key(
            sorted_fields(&*self.game, position)?.iter(),
            is_rights_turn,
            &mut self.digits,
        )
    }

    fn position(&self, key: &[u64]) -> (Term, Player) {
        let (fields, is_rights_turn) = self.layout.read(key);
        (self.game.position(&fields), Player::Left.swapped_if(is_rights_turn))
    }

    fn admitting(&self, position: &dyn Position) -> Option<Box<dyn Packing>> {
        let mut slots = self.layout.slots.clone();
        make_room(&mut slots, &sorted_fields(&*self.game, position)?).ok()?;
        self.with_slots(slots)
    }

    fn widened(&self, key: &[u64], budget: &Budget) -> Result<Option<Box<dyn Packing>>, Stop> {
        let UsefulFacts { splits, images } = self.useful(budget)?;
        let splits = if self.purpose == Purpose::Parts { &splits[..] } else { &[] };
        let widener = Widener { game: &*self.game, splits, images, budget };
        let (position, mover) = self.position(key);
        let mut needed = self.layout.slots.clone();
        widener.cover_position(&mut needed, &position)?;
        let mut foreseen = needed.clone();
        // A game of ints needs no look ahead, as the slot of an int grows with a margin.
        if !self.layout.is_numeric() {
            widener.cover_line_of_play(&mut foreseen, position, mover)?;
        }
        // If every option fits, then what did not fit was a list that the rules made on the way.
        let unpacked = || {
            let mut slots = self.layout.slots.clone();
            slots.iter_mut().for_each(KeySlot::unpack_lists);
            self.with_slots(slots)
        };
        Ok(self.with_slots(foreseen).or_else(|| self.with_slots(needed)).or_else(unpacked))
    }

    fn compile(
        &self,
        width: usize,
        budget: &Budget,
    ) -> Result<Result<MoveGenerators, Refusal>, Stop> {
        let code = self.word_code(width, false, budget)?;
        Ok(code.map(|code| code.into_runnable(self.shortcuts, budget)))
    }

    fn listing(&self, budget: &Budget) -> Result<Result<String, Refusal>, Stop> {
        let width = self.key_space().bits.div_ceil(64).max(1);
        Ok(self.word_code(width, true, budget)?.map(|code| code.to_string()))
    }
}
