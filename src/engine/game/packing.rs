//! The contract between the compiler and the packed solvers, which are those that run compiled
//! rules.
//!
//! A [`Packing`] encodes the positions of a game as *keys* that all have the same number of machine
//! words. It also compiles the rules to [`MoveGenerator`]s, which take a key and write the keys of
//! its options without allocating. The packed solvers work on keys alone.
//!
//! A packing is only ever a faster way to an answer. It may refuse to compile the rules, and a move
//! generator may bail out at any position. The game's [`Kernel`](super::Kernel) then takes over,
//! and it is the kernel that reports any error in the rules.

use super::axes::Axes;
use super::play::Play;
use super::position::Position;
use super::term::Term;
use crate::base::budget::{Budget, Stop};
use crate::base::source::Span;
use crate::theory::Player;
use std::fmt;
use std::sync::atomic::AtomicU16;

/// The most words that a key may take, together with the payload that a table stores beside it.
pub const WIDEST_KEY: usize = 8;

/// A key of any width, padded with zeros.
pub type WideKey = [u64; WIDEST_KEY];

/// The kind of solver that a packing serves. It decides what a key stands for, and what records the
/// move generators write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A search for the winner. A key is a whole position. Unless the game is impartial, its lowest
    /// bit is set if Right is to move.
    Search(Play),
    /// A search in a game whose moves gain points or extra turns. Keys are as for `Search`. Every
    /// position has at least one record: where play is over, it has the flag [`header::OVER`].
    Minimax(Play),
    /// A computation of values. A key is one summand of a position, and has no player to move.
    Parts,
}

/// How a run of a move generator ended.
pub type Status = u32;
/// The run finished, and its output is complete.
pub const DONE: Status = 0;
/// The player wins at once: by a move, or in misère play by having none.
pub const WON: Status = 1;
/// The output has no room for the next record.
pub const FULL: Status = 2;
/// The run met an error in the rules, or a part of them that was not compiled. The kernel must find
/// out which.
pub const BAILED_OUT: Status = 3;
/// The run met a position that does not fit the keys. See [`Packing::widened`].
pub const OUTGROWN: Status = 4;

/// The name of a status in a listing of *word code*, the language that the rules are compiled to.
pub fn status_name(status: Status) -> &'static str {
    match status {
        DONE => "done",
        WON => "won",
        FULL => "full",
        BAILED_OUT => "bail_out",
        OUTGROWN => "outgrown",
        _ => "unknown",
    }
}

/// A move generator writes *records*: one header word, and then a key. These are the flags and the
/// bit fields of the header.
pub mod header {
    /// The record is the first summand of an option. The option runs up to the next such record.
    pub const OPENS: u64 = 1;
    /// The summand is the negative of the position in the key.
    pub const NEGATED: u64 = 2;
    /// The summand is a nimber, whose size is the first word of the key.
    pub const NIMBER: u64 = 4;
    /// The summand is an integer, which is the first word of the key.
    pub const INTEGER: u64 = 8;
    /// In a search: the move ends the game in a draw, and the key means nothing. A move that loses
    /// at once has no record at all.
    pub const DRAWS: u64 = 16;
    /// In minimax: the same player moves next.
    pub const AGAIN: u64 = 32;
    /// In minimax: the move leads to the game 0, and the key means nothing.
    pub const ENDS: u64 = 64;
    /// In minimax: the record is not a move. Play is over in the position itself, and the gain is
    /// the mover's final points.
    pub const OVER: u64 = 128;
    /// In minimax, the bits from this one up hold the mover's gain, as a signed number. In a game
    /// without scores, a win counts as a gain of 1.
    pub const GAIN: u32 = 40;
    /// In a search, the bits from this one up hold the move's tag, which is the same for like moves
    /// in different positions. For a summand they hold an estimate of its size.
    pub const TAG: u32 = 8;
}

/// In a table of nimbers, a payload (the number that is stored with a key) with this flag holds the
/// position's nimber in its lower bits.
pub const SOLVED: u32 = 1 << 15;

/// The index in the output at which a [scan](MoveGenerators::scan) marks the nimber 0. So a payload
/// is the index of its own mark.
pub const MARKS: usize = SOLVED as usize;

/// The length of the output of a scan that marks nimbers. It has a word for every payload.
pub const MARKED_WORDS: usize = 1 << u16::BITS;

/// The result of one run of a move generator, and what it cost. Native code fills in the fields by
/// their offsets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct RunReport {
    pub status: Status,
    /// How many words of output were written.
    pub written: u64,
    /// How many loop iterations ran. Solvers count their work by this.
    pub iterations: u64,
    /// How many instructions were interpreted by a generator that will later become machine code.
    /// Solvers pay extra ticks for these.
    pub interpreted: u64,
}

/// A compiled function from a key to records.
pub trait MoveGenerator: Send {
    /// Writes the records for `key` at the start of `out`. Only a scan reads `table`, which holds a
    /// payload for each key.
    fn run(&mut self, key: &[u64], table: &[AtomicU16], out: &mut [u64]) -> RunReport;

    /// A copy for another thread.
    fn duplicate(&self) -> Box<dyn MoveGenerator>;
}

/// The move generators of a game. Each comes as a pair: for Left to move, and for Right.
pub struct MoveGenerators {
    /// Writes the records of a position itself, as if the other player had just moved to it. A
    /// solver starts with this, so that its root is reduced as every other position is.
    pub enter: [Box<dyn MoveGenerator>; 2],
    /// Writes the records of the player's moves.
    pub expand: [Box<dyn MoveGenerator>; 2],
    /// Writes two words: how many moves the player has, and how many the opponent has.
    pub count: Option<[Box<dyn MoveGenerator>; 2]>,
    /// Does the job of `expand` for a table that is indexed directly by keys of one word. It looks
    /// each option up as it goes, and writes a record only for one that is not solved. It takes
    /// more words after the key:
    ///
    /// - In a search there are three: the payload flags that make a move win, the payload flags
    ///   that make it lose, and whether a draw is good enough.
    /// - For parts there is one, a *stamp*: a number that differs from run to run, so that the
    ///   marks of earlier runs need not be cleared. The scan writes the stamp at [`MARKS`] plus the
    ///   nimber of each option. At the first summand that is not solved, it writes that summand's
    ///   record and ends as [`FULL`].
    pub scan: Option<[Box<dyn MoveGenerator>; 2]>,
    /// Whether the kernel applies a fact, such as a split into parts, that these generators do not,
    /// and that may save more than a constant factor.
    pub lacks_a_fact: bool,
    /// Whether the rules have endings. Only `enter` tests those of a position that play starts from,
    /// and they occur under normal play too.
    pub has_endings: bool,
    /// How many symmetries the generators apply, counting the identity.
    pub symmetries: usize,
    /// The parts of the rules that were not compiled. A run that reaches one ends as
    /// [`BAILED_OUT`].
    pub uncompiled: Vec<Refusal>,
}

impl MoveGenerators {
    /// A copy for another thread.
    #[must_use]
    pub fn duplicate(&self) -> Self {
        let both = |pair: &[Box<dyn MoveGenerator>; 2]| pair.each_ref().map(|one| one.duplicate());
        Self {
            enter: both(&self.enter),
            expand: both(&self.expand),
            count: self.count.as_ref().map(both),
            scan: self.scan.as_ref().map(both),
            uncompiled: self.uncompiled.clone(),
            ..*self
        }
    }
}

/// Why a position was not packed, or why some of the rules were not compiled.
#[derive(Clone, Debug)]
pub struct Refusal {
    /// The expression that is at fault, or else the name of the game. It is `None` if the refusal
    /// has nothing to do with how the rules are written.
    pub span: Option<Span>,
    /// A short phrase that a user could read.
    pub reason: String,
}

impl Refusal {
    /// A refusal that points at no text.
    pub fn unplaced(reason: &str) -> Self {
        Self { span: None, reason: reason.into() }
    }
}

impl PartialEq for Refusal {
    fn eq(&self, other: &Self) -> bool {
        let same_span = match (&self.span, &other.span) {
            (Some(own), Some(other)) => own.contains(other) && other.contains(own),
            (own, other) => own.is_none() && other.is_none(),
        };
        same_span && self.reason == other.reason
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(span) = &self.span {
            let (line, column) = span.place();
            write!(f, "{}:{line}:{column}: `{}`: ", span.source().name(), span.excerpt())?;
        }
        f.write_str(&self.reason)
    }
}

/// The set of keys that a packing may use.
#[derive(Clone, Copy, Debug)]
pub struct KeySpace {
    /// How many low bits of a key may be set.
    pub bits: usize,
    /// A number that every key is below, if one fits in a word.
    pub count: Option<u64>,
    /// Whether a position is a few ints or other simple values, with no collection and no board.
    pub is_numeric: bool,
    /// Whether the lowest bit of a key says who is to move.
    pub has_turn: bool,
    /// If the keys are the points of a box, its axes: one for each int or bool in the fields that
    /// moves change. A wider packing gives each axis the same meaning.
    pub axes: Option<Axes>,
}

impl KeySpace {
    /// The fewest words that hold a key, with no room for a payload.
    pub fn words(&self) -> usize {
        self.bits.div_ceil(64).max(1)
    }
}

/// An encoding of some of a game's positions as keys, from which move generators can be compiled.
pub trait Packing: Send {
    fn key_space(&self) -> KeySpace;

    /// Whether it serves a run of cases that have few positions in common, such as one game on each
    /// of many graphs. What its table holds of earlier cases is then only in the way.
    fn has_unrelated_cases(&self) -> bool {
        false
    }

    /// The key of a position with `mover` to move, or `None` if the position does not fit.
    fn key(&mut self, position: &dyn Position, mover: Player) -> Option<WideKey>;

    /// The position of a key, and who is to move.
    fn position(&self, key: &[u64]) -> (Term, Player);

    /// Translates a key of the packing that this one was widened from.
    fn adopt(&mut self, narrower: &dyn Packing, key: &[u64]) -> Option<WideKey> {
        let (position, mover) = narrower.position(key);
        self.key(&**position.as_position()?, mover)
    }

    /// A wider packing, with room for all that this one holds and for `position` too. It is `None`
    /// if there is no such packing, or if this one needs no widening.
    fn admitting(&self, position: &dyn Position) -> Option<Box<dyn Packing>>;

    /// A wider packing, with room for the options of a key whose run ended as [`OUTGROWN`]. It is
    /// `None` if there is no such packing.
    fn widened(&self, key: &[u64], budget: &Budget) -> Result<Option<Box<dyn Packing>>, Stop>;

    /// Whether a key stands for a game that has no compiled form. A generator bails out on it, and
    /// the solver must get the value of its [`Self::position`] in some other way.
    fn calls_out(&self, _key: &[u64]) -> bool {
        false
    }

    /// The names of the other games that are compiled together with this one.
    fn other_games(&self) -> Vec<&str> {
        Vec::new()
    }

    /// Why a generator cannot list the options of a key, where no wider packing helps.
    fn obstacle(&self, _key: &[u64], _budget: &Budget) -> Result<Option<Refusal>, Stop> {
        Ok(None)
    }

    /// The move generators for keys of `width` words, or the reason why there are none.
    fn compile(
        &self,
        width: usize,
        budget: &Budget,
    ) -> Result<Result<MoveGenerators, Refusal>, Stop>;

    /// The word code of the move generators for the narrowest keys, as text for a person to read.
    fn listing(&self, budget: &Budget) -> Result<Result<String, Refusal>, Stop>;
}
