//! *Calling out*: a move may lead to a game that has no compiled form, such as `1/2`, `{n | -n}` or
//! a board of another shape. The boxed solvers then find that one value, and the compiled rules go
//! on.
//!
//! The expression is tabulated, so each game that it may give is known while the rules are compiled.
//! Each gets a number, and the numbers have a range of the keys (see `members`). A generator bails
//! out at once on such a key, and the solver asks the packing for its game.

use super::layout::Layout;
use super::members::KeyRange;
use super::packed_rules::PackedRules;
use super::slots::KeySlot;
use super::summands::{StagedSummand, SummandVisitor};
use crate::compiler::code::Operation::Add;
use crate::compiler::code::{CodeBuilder, Word};
use crate::compiler::stage::{Stager, Staging, Unsupported};
use crate::engine::game::Term;
use crate::engine::game::packing::OUTGROWN;
use crate::language::ir::Expr;
use rustc_hash::FxHashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

const MOST_GAMES: usize = 1 << 16;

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

    fn number(&self, game: &Term) -> usize {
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
    /// The keys have no range for it yet. A run that needs one ends as [`OUTGROWN`].
    WhenWidened,
    To(&'s CalledGames, KeyRange),
}

impl PackedRules<'_> {
    /// Visits the game of an expression as one summand. The result is false, and nothing is written,
    /// if the generators cannot call out for it.
    pub fn call_out<'a>(
        self,
        stager: &mut Stager<'a>,
        game: &Expr,
        negated: bool,
        visit: &mut SummandVisitor<'_, 'a>,
    ) -> Staging<bool> {
        if matches!(self.call_outs, CallOuts::Never) {
            return Ok(false);
        }
        let write = |stager: &mut Stager<'a>| {
            let value = stager.value(game)?;
            let table = stager.as_table(&value, &game.ty)?;
            let CallOuts::To(games, range) = self.call_outs else {
                stager.code.require_else(Word::FALSE, OUTGROWN);
                return Ok(());
            };
            let number = stager.lookup_word(&table, |game| games.number(game.game()) as i64);
            if number.most >= MOST_GAMES as i64 {
                return Err(Unsupported::MANY_VALUES.into());
            }
            let key = self.key_of_number(number, range, &mut stager.code);
            visit(stager, StagedSummand::CalledOut(key), negated)
        };
        Ok(stager.attempt(write)?.is_some())
    }

    fn key_of_number(self, number: Word, range: KeyRange, code: &mut CodeBuilder) -> Vec<Word> {
        let mut key = vec![Word::ZERO; self.width];
        key[0] = number;
        key[range.word] = code.compute(Add, key[range.word], range.offset as i64);
        key
    }
}
