//! How a symbol looks in a frame, and what that look is called.

use super::frame::Frame;
use super::items::Kind;
use crate::board::EMPTY;
use crate::language::value::Glyph;
use crate::theory::Player;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Face {
    Empty,
    Blocked,
    Token,
    Glyph(Glyph, Hue),
    /// A symbol that has no glyph is written.
    Letter(char, Hue),
}

/// Whose colour something has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hue {
    Of(Player),
    /// Either player's, as a green edge is in Hackenbush.
    Green,
    Neutral,
}

impl Hue {
    /// A noun with the name of this colour before it.
    pub fn with(self, noun: &str) -> String {
        match self {
            Self::Of(player) => format!("{} {noun}", player.pick("blue", "red")),
            Self::Green => format!("green {noun}"),
            Self::Neutral => noun.into(),
        }
    }
}

impl From<Option<Player>> for Hue {
    fn from(owner: Option<Player>) -> Self {
        owner.map_or(Self::Neutral, Self::Of)
    }
}

impl Face {
    /// What a screen reader says, such as `blue stone`.
    pub fn name(self) -> String {
        match self {
            Self::Empty => "empty".into(),
            Self::Blocked => "blocked".into(),
            Self::Token => "token".into(),
            Self::Glyph(glyph, hue) => hue.with(glyph.noun()),
            Self::Letter(symbol, hue) => hue.with(&format!("'{symbol}'")),
        }
    }
}

impl Frame {
    pub fn hue(&self, symbol: char) -> Hue {
        match self.owner(symbol) {
            None if matches!(symbol, 'e' | 'g') => Hue::Green,
            owner => owner.into(),
        }
    }

    /// The colour of an edge. Either player may cut an unmarked edge that stands on the ground.
    pub fn hue_of_edge(&self, symbol: char) -> Hue {
        if symbol == EMPTY && self.ground().is_some() { Hue::Green } else { self.hue(symbol) }
    }

    pub fn face(&self, symbol: char) -> Face {
        if self.kind() == Some(Kind::Counters) {
            return Face::Glyph(self.model.glyph(None).unwrap_or(Glyph::Stone), Hue::Neutral);
        }
        match (self.model.glyph(Some(symbol)), symbol) {
            (Some(glyph), _) => Face::Glyph(glyph, self.hue(symbol)),
            (None, EMPTY) => Face::Empty,
            (None, '#') => Face::Blocked,
            (None, '@') => Face::Token,
            (None, 'x' | 'o') => Face::Glyph(Glyph::Stone, self.hue(symbol)),
            (None, _) => Face::Letter(symbol, self.hue(symbol)),
        }
    }

    /// The look of the piece that a player puts on a spot that the rules only cover or remove.
    pub fn face_of_claim(&self, maker: Option<Player>) -> Face {
        Face::Glyph(self.model.glyph(None).unwrap_or(Glyph::Stone), maker.into())
    }
}
