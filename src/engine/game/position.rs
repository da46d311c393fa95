//! A position as the user wrote it, and its moves as the user sees them.
//!
//! A [`Position`] is slow and literal. Its moves have labels, no symmetry is applied to it, and it
//! can be shared between threads. The solvers hardly use it. They ask it for its [`Kernel`], and
//! work on the *keys*, of a few machine words, in which the kernel encodes positions.

use super::effect::{Effect, Points};
use super::failure::Failure;
use super::kernel::Kernel;
use super::play::Play;
use super::shortcuts::Shortcuts;
use super::term::Term;
use crate::base::budget::Budget;
use crate::theory::{Player, Winner};
use std::any::Any;
use std::sync::Arc;

/// What the checker knows of a game, and of every game that can follow from it, without playing it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::struct_excessive_bools, reason = "the facts are independent")]
pub struct Traits {
    /// Both players have the same moves, and no ending favours a side.
    pub impartial: bool,
    /// The convention of play that its rules are written for.
    pub play: Play,
    /// Some ending is a draw.
    pub draws: bool,
    /// It holds a game that is known only by its onside and its offside, as in `on & off`, and so
    /// cannot be played out.
    pub sided: bool,
    /// Its rules have an `assume` line, so there are [`Position::claims`] to test.
    pub assumes: bool,
    /// The game's level in the graph of which games lead to which. No move raises it, so play that
    /// lowers it can never come back.
    pub tier: u32,
}

impl Traits {
    /// The traits of a game with no moves.
    pub const NEUTRAL: Self = Self {
        impartial: true,
        play: Play::Normal,
        draws: false,
        sided: false,
        assumes: false,
        tier: 0,
    };

    /// The traits of a game that can lead to a game with either these traits or the other's.
    #[must_use]
    pub fn with(self, other: Self) -> Self {
        Self {
            impartial: self.impartial && other.impartial,
            play: self.play.with(other.play),
            draws: self.draws || other.draws,
            sided: self.sided || other.sided,
            assumes: self.assumes || other.assumes,
            tier: self.tier.max(other.tier),
        }
    }
}

/// A move as the user sees it.
#[derive(Clone, Debug)]
pub struct Move {
    /// The name of the move line and its details, such as `take(3)`. Programs read this.
    pub label: String,
    /// How a person would say the move, if that differs from its label.
    pub phrase: Option<String>,
    /// In a sum of several parts, the part that the move is made in, counted from 1.
    pub part: Option<usize>,
    pub result: Term,
    pub effect: Effect,
    /// What was chosen in each position that the move is made in. Only a move of a compound can
    /// have several, and a move in a form has none.
    pub choices: Vec<Choice>,
}

/// The part of a [`Move`] that is made in one position. It lets a board show the move, and no
/// solver reads it.
#[derive(Clone, Debug)]
pub struct Choice {
    /// The way to the position through the sums and compounds that hold it: its index in each of
    /// them, from the innermost outwards.
    pub path: Vec<usize>,
    /// What the position becomes.
    pub result: Term,
    /// The rules' own record of the move, which the engine cannot read.
    pub record: Arc<dyn Any + Send + Sync>,
}

impl Move {
    /// A move that gains no points and gives no extra turn.
    pub fn plain(label: String, result: Term) -> Self {
        Self { label, phrase: None, part: None, result, effect: Effect::NONE, choices: Vec::new() }
    }

    /// Notes that the game in which the move was listed has this index in a sum or a compound.
    #[must_use]
    pub(super) fn within(mut self, index: usize) -> Self {
        self.choices.iter_mut().for_each(|choice| choice.path.push(index));
        self
    }

    /// The result and the effect. Two moves that agree in these are the same move, whatever their
    /// labels.
    pub fn upshot(&self) -> (Term, Effect) {
        (self.result.clone(), self.effect)
    }

    /// The label, followed by the effect if there is one.
    pub fn words(&self) -> String {
        format!("{}{}", self.label, self.effect)
    }

    /// The move as a person would say it, with the part of a sum that it is made in, and its
    /// effect.
    pub fn spoken(&self) -> String {
        let part = self.part.map(|part| format!(" in part {part}")).unwrap_or_default();
        format!("{}{part}{}", self.phrase.as_ref().unwrap_or(&self.label), self.effect)
    }

    /// A label, from the name of a move line and the details that tell this move from the line's
    /// others.
    pub fn label(name: &str, details: &[String]) -> String {
        if details.is_empty() { name.into() } else { format!("{name}({})", details.join(", ")) }
    }
}

/// The claim of an `assume` line that some position has the same game tree as `equal`.
#[derive(Clone, Debug)]
pub struct Claim {
    pub equal: Term,
    /// The index, among its game's hints (its claims of symmetries and splits), of the one that
    /// makes the claim.
    pub hint: usize,
}

/// The positions of one game that agree in the fields that no move changes. They share a
/// [`Kernel`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Family {
    /// The address of the rules, which the kernel keeps alive.
    pub rules: usize,
    /// The values of those fields, packed into words.
    pub fixed: Vec<u64>,
}

pub trait Position: Any + Send + Sync {
    fn traits(&self) -> Traits;
    fn family(&self) -> Family;
    /// The kernel of this position's family.
    fn kernel(&self, shortcuts: Shortcuts, budget: &Budget) -> Result<Box<dyn Kernel>, Failure>;
    /// The player's moves. There are none if the game has ended.
    fn moves(&self, player: Player, budget: &Budget) -> Result<Vec<Move>, Failure>;
    /// The [`Move::upshot`] of each of those moves. The results need not be tested against the
    /// game's `require` lines.
    fn upshots(&self, player: Player, budget: &Budget) -> Result<Vec<(Term, Effect)>, Failure> {
        Ok(self.moves(player, budget)?.iter().map(Move::upshot).collect())
    }
    /// How many such moves there are, or `most` if there are more. `most` is at least 1.
    fn count_moves(&self, player: Player, most: usize, budget: &Budget) -> Result<usize, Failure> {
        Ok(self.moves(player, budget)?.len().min(most))
    }
    /// Who has won, if an ending holds with `mover` to move.
    fn ending(&self, mover: Player, budget: &Budget) -> Result<Option<Winner>, Failure>;
    /// The points that are added for Left if play ends here because this player is stuck.
    fn score(&self, _stuck: Player, _: &Budget) -> Result<Points, Failure> {
        Ok(0)
    }
    /// The size of the heap, if the position is one int that moves change.
    fn heap(&self) -> Option<i64> {
        None
    }
    /// The position of the same family whose [`Self::heap`] has this size.
    fn with_heap(&self, _: i64) -> Option<Term> {
        None
    }
    /// What the game's `assume` lines claim of this position.
    fn claims(&self, budget: &Budget) -> Result<Vec<Claim>, Failure>;
    /// Whether the other is the same position of the same game, field for field.
    fn is_identical(&self, other: &dyn Position) -> bool;
    /// A hash that identical positions share.
    fn fingerprint(&self) -> u64;
    /// The position as an expression of the language, such as `Nim(3)`.
    fn written(&self) -> String;
}

pub type SharedPosition = Arc<dyn Position>;
