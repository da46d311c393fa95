//! What the boxed solvers ask of a game. They are the general solvers, whose keys have any length.
//!
//! A [`Kernel`] is one engine's fast view of a *family*: all the positions of a game that agree in
//! the fields that no move changes. It packs the other fields into a *key* of some machine words,
//! and expands a key into the keys of its options. It may split a position into independent
//! *parts*, and replace each by its least image under the game's symmetries, so that many positions
//! share one key.
//!
//! The core of a kernel is `pack`, `unpack`, `expand` and `mobility`. A game with endings or scores
//! also needs `ending` or `score`. The other methods that have defaults offer shortcuts, and by
//! default they offer none.

use super::effect::Points;
use super::failure::Failure;
use super::knowledge::Knowledge;
use super::options::Options;
use super::packing::{Packing, Purpose, Refusal};
use super::position::Position;
use super::term::Term;
use crate::base::budget::{Budget, Stop};
use crate::base::source::Span;
use crate::theory::{Player, Winner};
use std::any::Any;
use std::sync::Arc;

/// How a question of who wins should divide its effort between searching and finding values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Approach {
    /// Positions never fall apart, so a value costs more than a search.
    Search,
    /// Positions fall apart in time, so values are sometimes the quicker way.
    MostlySearch,
    /// There are few positions, or many sums of them.
    Both,
    /// [`Kernel::grundy`] is known to answer.
    Values,
}

/// What a kernel knows about its game, from which the engine chooses its strategies.
#[derive(Clone, Debug)]
#[expect(clippy::struct_excessive_bools, reason = "the facts are independent")]
pub struct Profile {
    pub approach: Approach,
    /// Play is proved to end.
    pub finite: bool,
    /// [`Kernel::grundy`] is worth asking.
    pub tabulates: bool,
    /// Positions hold no board, so the neighbouring cases of a user's table, such as the heaps `n`
    /// and `n + 1`, lead to mostly the same positions.
    pub boardless: bool,
    /// A move may leave a sum, or a position may be split into one.
    pub falls_apart: bool,
    /// The kernel splits positions so cheaply, and so often, that a search by compiled rules that
    /// does not split them is unlikely to keep up with it.
    pub splits_quickly: bool,
}

pub trait Kernel: Any + Send {
    fn profile(&self) -> Profile;

    /// The profile of just the positions that follow from one. More may be known of those than of
    /// the whole family.
    fn profile_from(&self, _: &dyn Position, _: &Budget) -> Result<Profile, Stop> {
        Ok(self.profile())
    }

    /// How it finds the moves, in plain words, for `--stats`.
    fn describe(&self) -> String;

    /// The facts that it applies, including those that hold only from the last start that it was
    /// given.
    fn knowledge(&self) -> Option<Arc<dyn Knowledge>> {
        None
    }

    /// *Grounds* the game: unrolls its rules on the board of one position, in search of more
    /// symmetries and splits of the positions that follow from it. Its later packings will apply
    /// them. Returns whether it found any.
    fn learn(&mut self, _: &dyn Position, _: &Budget) -> Result<bool, Stop> {
        Ok(false)
    }

    /// Adds the parts of a position of this family to `out`. If `whole` is set, it must not split
    /// the position or hand it to another game, but add exactly one part of its own.
    fn pack(
        &mut self,
        position: &dyn Position,
        whole: bool,
        out: &mut Options,
        budget: &Budget,
    ) -> Result<(), Failure>;

    /// A position that has this key.
    fn unpack(&self, key: &[u64]) -> Term;

    /// Adds the player's moves to `out`. If the game has endings, the caller has checked that none
    /// holds.
    fn expand(
        &mut self,
        key: &[u64],
        player: Player,
        out: &mut Options,
        budget: &Budget,
    ) -> Result<(), Failure>;

    /// How many moves [`Self::expand`] would add.
    fn mobility(&mut self, key: &[u64], player: Player, budget: &Budget) -> Result<u32, Failure>;

    /// Whether the player has any move.
    fn can_move(&mut self, key: &[u64], player: Player, budget: &Budget) -> Result<bool, Failure> {
        Ok(self.mobility(key, player, budget)? > 0)
    }

    /// The mobility of both players. A kernel may be able to count both in one pass.
    fn mobilities(&mut self, key: &[u64], budget: &Budget) -> Result<[u32; 2], Failure> {
        Ok([self.mobility(key, Player::Left, budget)?, self.mobility(key, Player::Right, budget)?])
    }

    /// Who has won, if an ending holds with `mover` to move.
    fn ending(&mut self, _: &[u64], _mover: Player, _: &Budget) -> Result<Option<Winner>, Failure> {
        Ok(None)
    }

    /// The points that are added for Left if play ends here because this player is stuck.
    fn score(&mut self, _: &[u64], _stuck: Player, _: &Budget) -> Result<Points, Failure> {
        Ok(0)
    }

    /// Whether [`Self::slice`] is worth asking. A kernel may say so only if play is sure to end.
    fn can_slice(&self) -> bool {
        false
    }

    /// Adds slices of a position, which are thin bands of its board between numbered cuts. Each is
    /// one part, followed by an [`Options::end_slice`]. Any chain of slices from cut 0 to the last
    /// cut must add up to a game that is no better for the player than the position is.
    fn slice(&mut self, _: &[u64], _: Player, _: &mut Options, _: &Budget) -> Result<(), Failure> {
        Ok(())
    }

    /// Adds a name, and the two cuts, for each slice that [`Self::slice`] would add. A name is a
    /// word that is not zero, and that no other slice has for either player. It adds none unless
    /// every slice has one.
    fn name_slices(&mut self, _: &[u64], _: Player, _: &mut Vec<(u64, [u32; 2])>) {}

    /// The Grundy value, if the kernel has a quicker way to it than the engine's.
    fn grundy(&mut self, _: &[u64], _: &Budget) -> Result<Option<u64>, Failure> {
        Ok(None)
    }

    /// A packing whose keys hold a position and those that follow from it. Nothing is compiled yet.
    fn packing(
        &self,
        _: &dyn Position,
        _: Purpose,
        _: &Budget,
    ) -> Result<Box<dyn Packing>, Refusal> {
        Err(Refusal::unplaced("its moves do not come from rules that can be compiled"))
    }

    /// Whether the boxed solvers have probably solved most of what follows from the position that
    /// was last given a packing. A packed solver would have to start from nothing.
    fn builds_on_earlier_cases(&self) -> bool {
        false
    }

    /// A kernel for this family and for many like it, if there is one. The engine asks for it in a
    /// *sweep*: a run of cheap cases that each need a new family, such as a game with a token on
    /// each of very many graphs. Its keys also hold the field in which those families differ.
    fn for_sweep(&self, _: &Budget) -> Result<Option<Box<dyn Kernel>>, Stop> {
        Ok(None)
    }

    /// Whether a kernel that [`Self::for_sweep`] has made has keys for a position.
    fn serves(&self, _: &dyn Position) -> bool {
        false
    }

    /// The place in the rules of a move that the player has in this position and in every one that
    /// follows, and that leads to ever new positions if it is repeated.
    fn unguarded_move(&self, _: &dyn Position, _: Player, _: &Budget) -> Option<Span> {
        None
    }

    /// The period of the Grundy values, if a theorem proves one from the heaps solved so far.
    fn proved_period(&mut self) -> Option<Period> {
        None
    }

    /// The bounds on the moves, if this is a take-and-break game to which Plambeck's periodicity
    /// theorem applies.
    fn heap_bounds(&self) -> Option<HeapBounds> {
        None
    }
}

/// A period of Grundy values. From the heap `start` on, each heap has the value of the heap
/// `length` larger.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    pub start: usize,
    pub length: usize,
    /// Whether some move leaves two heaps, so that the proof is by the Guy-Smith theorem.
    pub splits: bool,
}

/// What a periodicity theorem needs to know of the moves from a heap.
#[derive(Clone, Copy, Debug)]
pub struct HeapBounds {
    /// The most counters that one move removes.
    pub most_taken: usize,
    /// From this size on, any heap may be left by any move.
    pub least_left: usize,
    /// From this size on, every heap has the same kinds of move.
    pub last_change: usize,
}

impl HeapBounds {
    /// Whether a period that holds from heap `start` to heap `top` holds for ever.
    pub fn proves(self, start: usize, length: usize, top: usize) -> bool {
        let start = start.max(self.least_left).max(1);
        top >= (2 * start + 2 * length).saturating_add(self.most_taken)
            && top + 1 - length >= self.last_change
    }
}
