//! *Calling out*: a move may lead to a game that has no compiled form, such as `1/2`, `{n | -n}` or
//! a board of another shape. The boxed solvers then find that one value, and the compiled rules go
//! on.
//!
//! The expression is tabulated, so each game that it may give is known while the rules are compiled.
//! Each gets a number, and the numbers have a range of the keys (see `members`). A generator bails
//! out at once on such a key, and the solver asks the packing for its game. `linking` writes the code.

use super::layout::Layout;
use super::members::KeyRange;
use super::slots::KeySlot;
use crate::engine::game::Term;
use rustc_hash::FxHashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub const MOST_GAMES: usize = 1 << 16;

/// The games that a packing calls out for, by number. The wider packings that follow share them.
#[derive(Default)]
pub struct CalledGames(Mutex<Numbering>);

#[derive(Default)]
struct Numbering {
    games: Vec<Term>,
    numbers: FxHashMap<Term, usize>,
}

impl CalledGames {
    /// The layout in which a game's number is its key.
    pub fn layout() -> Layout {
        let number = KeySlot::Int { least: 0, most: MOST_GAMES as i64 - 1 };
        Layout::new(vec![number], false).expect("a number fits in a key")
    }

    fn numbering(&self) -> MutexGuard<'_, Numbering> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn game(&self, number: u64) -> Term {
        self.numbering().games[number as usize].clone()
    }

    pub fn number(&self, game: &Term) -> usize {
        let Numbering { games, numbers } = &mut *self.numbering();
        *numbers.entry(game.clone()).or_insert_with(|| {
            games.push(game.clone());
            games.len() - 1
        })
    }
}

/// Whether the generators that are being written call out.
#[derive(Clone, Copy)]
pub enum CallOuts<'s> {
    Never,
    /// The keys have no range for it yet. A run that needs one ends as `OUTGROWN`.
    WhenWidened,
    To(&'s CalledGames, KeyRange),
}
