//! The colours that pictures, HTML and DOT share, each written as `#rrggbb`.
//!
//! By the custom of the field, Left is blue and Right is red. A *tint* is a light colour that goes
//! behind text. A page can replace each colour of the palette by the CSS variable of its name, and
//! `web/src/board/palette.css` does so for a dark page.

use crate::language::value::Mark;
use crate::render::tabletop::Hue;
use crate::theory::{Outcome, Player, Winner};

/// Declares each colour as a constant, and [`PALETTE`] as the list of them all.
macro_rules! palette {
    ($($(#[$doc:meta])* $name:ident = $colour:literal;)*) => {
        $($(#[$doc])* pub const $name: &str = $colour;)*

        /// The name and the value of each colour. No two have the same value, since a shape keeps
        /// only the value.
        pub const PALETTE: &[(&str, &str)] = &[$((stringify!($name), $colour)),*];
    };
}

palette! {
    /// The colour of text.
    INK = "#1a1a1a";
    /// The colour of outlines and axes.
    DARK_GREY = "#333333";
    /// The colour of coordinates and captions.
    MUTED = "#666a73";
    /// The colour of the faint lines across a plot.
    LIGHT_GREY = "#dddddd";
    /// The colour of what has gone from a board.
    GHOST = "#c9ccd3";
    /// The colour of the page, and of the marks on a piece.
    PAPER = "#ffffff";

    LEFT = "#1f5fbf";
    LEFT_TINT = "#a9c9f5";
    RIGHT = "#c2362b";
    RIGHT_TINT = "#f3a79e";
    GREEN = "#2e8b3d";
    /// The colour of a piece or a move that is nobody's.
    NEUTRAL = "#565c69";
    PURPLE = "#8a4fb0";
    BROWN = "#b8791a";

    NEXT_TINT = "#e4f2dc";
    PREVIOUS_TINT = "#ffd966";
    LEFT_OR_DRAW_TINT = "#d9e5f7";
    RIGHT_OR_DRAW_TINT = "#f8dcd8";

    LIGHT_SQUARE = "#f6eedd";
    DARK_SQUARE = "#dfc9a3";
    GRID_LINE = "#b3a283";
    BLOCKED = "#8d8a84";
    /// The colour behind a heap.
    TRAY = "#eef0f4";
    /// The colour of a frame of holes.
    STAND = "#6f7b90";
    WOOD = "#dcb880";
    HOLLOW = "#f3e2c2";
    CHOCOLATE = "#6b4226";
    CHOCOLATE_TOP = "#8b5a37";
    /// The colour of the skull on a poisoned square, and of a skittle.
    BONE = "#faf6ec";
    GOLD = "#f4c84a";
    SILVER = "#dfe2e8";
    /// The colour of what is stamped on a coin or a token.
    STAMP = "#4d3d10";
    LAST_MOVE = "#f9e27d";
    WINNING = "#12a150";
}

/// The colour of text on a tint that is not in the palette, and so stays light on a dark page.
pub const INK_ON_LIGHT: &str = "#111111";

/// The colour of a player's moves. A move that either player can make is grey.
pub fn player_colour(player: Option<Player>) -> &'static str {
    colour_of(player.into())
}

pub fn colour_of(hue: Hue) -> &'static str {
    match hue {
        Hue::Of(player) => player.pick(LEFT, RIGHT),
        Hue::Green => GREEN,
        Hue::Neutral => NEUTRAL,
    }
}

pub fn tint_of_hue(hue: Hue) -> &'static str {
    match hue {
        Hue::Of(player) => player.pick(LEFT_TINT, RIGHT_TINT),
        Hue::Green | Hue::Neutral => LIGHT_GREY,
    }
}

/// The colour of a vertex or an edge that has a symbol. Neutral symbols differ from each other.
pub fn symbol_colour(symbol: char, hue: Hue) -> &'static str {
    if hue == Hue::Neutral { [PURPLE, BROWN][symbol as usize % 2] } else { colour_of(hue) }
}

/// The tint behind an outcome, a winner or a truth value. The tints differ in lightness as well as
/// in hue, so that they survive printing in grey.
pub fn tint_of(mark: Mark) -> &'static str {
    use Winner::{Draw, Left, Right};
    let outcome = match mark {
        Mark::Outcome(outcome) => outcome,
        Mark::Winner(winner) | Mark::Advantage(winner) => Outcome([winner; 2]),
        Mark::Truth(true) => Outcome::LEFT,
        Mark::Truth(false) => Outcome::RIGHT,
        Mark::Unknown => return PAPER,
    };
    match outcome.0 {
        [Left, Left] => LEFT_TINT,
        [Right, Right] => RIGHT_TINT,
        [Left, Right] => NEXT_TINT,
        [Right, Left] => PREVIOUS_TINT,
        [Left, Draw] | [Draw, Left] => LEFT_OR_DRAW_TINT,
        [Right, Draw] | [Draw, Right] => RIGHT_OR_DRAW_TINT,
        [Draw, Draw] => LIGHT_GREY,
    }
}

/// The name of the CSS variable for a colour of the palette, such as `--board-light-square`.
pub fn variable_of(colour: &str) -> Option<String> {
    let (name, _) = PALETTE.iter().find(|(_, own)| *own == colour)?;
    Some(format!("--board-{}", name.to_lowercase().replace('_', "-")))
}

#[cfg(test)]
mod tests {
    use super::{PALETTE, variable_of};
    use std::collections::BTreeSet;

    #[test]
    fn the_page_has_a_dark_value_for_each_colour() {
        let sheet = include_str!("../../../web/src/board/palette.css");
        let (_, dark) = sheet.split_once("prefers-color-scheme: dark").unwrap();
        let declared = dark.lines().filter_map(|line| line.trim().split_once(": #"));
        let declared: BTreeSet<String> = declared.map(|(name, _)| name.into()).collect();
        let used: BTreeSet<String> = PALETTE.iter().filter_map(|own| variable_of(own.1)).collect();
        assert_eq!(used.len(), PALETTE.len(), "two colours have one value");
        assert_eq!(declared, used);
    }
}
