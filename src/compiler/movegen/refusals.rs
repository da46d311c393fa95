//! The reasons for which a position cannot be encoded as a key, or a move cannot be compiled. Those
//! for expressions in general are in `stage::unsupported`.

use crate::base::source::Span;
use crate::compiler::stage::{Rejection, Unsupported};
use crate::engine::game::packing::Refusal;

impl Unsupported {
    pub(super) const LARGE_INT: Self = Self("an int is too large to pack");
    pub(super) const NO_SAMPLE: Self =
        Self("an empty list does not show how much room an item of this type needs");
    pub(super) const WIDE_KEY: Self =
        Self("a position needs more bits than a key has, which is 480");
    pub(super) const KEEPS_GROWING: Self = Self("positions keep outgrowing their keys");
    pub(super) const MANY_GAMES: Self = Self("play leads to too many other games");
    pub(super) const OTHER_FRAME: Self =
        Self("the position lies outside the board that the game's facts were proved for");

    pub(super) const OTHER_GAME: Self = Self("this is a position of another game");
    pub(super) const RESULT: Self =
        Self("this is not a position, a nimber or an int, or a sum of those");
    pub(super) const SUM_IN_SEARCH: Self =
        Self("a search needs each move to lead to a single position, or to 0");
    pub(super) const FRACTIONAL_POINTS: Self = Self("points must be ints");
    pub(super) const SPLIT: Self = Self("the game's split into parts cannot be compiled");
    pub(super) const SYMMETRY: Self = Self("this symmetry cannot be compiled");
}

/// A rejection in the form that the engine is given. If it has no span, it points at `fallback`.
pub fn refusal(rejection: Rejection, fallback: &Span) -> Refusal {
    let span = rejection.span.unwrap_or_else(|| fallback.clone());
    Refusal { span: Some(span), reason: rejection.reason.0.into() }
}
