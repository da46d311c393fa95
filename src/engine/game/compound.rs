//! Compounds: games that are made from others by a new rule for moving (*On Numbers and Games*,
//! chapter 14).
//!
//! Games with equal values need not behave alike in a compound. So no part is ever replaced by its
//! value, and a compound is played out move by move unless one of Smith's theorems decides it.

use super::failure::Failure;
use super::play::Play;
use super::position::{Choice, Move};
use super::term::{Shape, Summary, Term, unordered};
use crate::base::budget::Budget;
use crate::base::limits::Limit;
use crate::theory::Player;
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::hash::BuildHasher;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Compound {
    /// Move in every part.
    Conjunctive,
    /// Move in every part where that can be done, and drop the others.
    Continued,
    /// Move in one or more parts.
    Selective,
    /// Either player may make either player's moves. This kind and those below have only one part.
    Impartial,
    /// Play ends as soon as either player has no move.
    Dicotic,
    /// A player who cannot move wins.
    Misere,
}

impl Compound {
    /// The built-in function that makes this kind of compound.
    pub fn name(self) -> &'static str {
        match self {
            Self::Conjunctive => "conjunctive",
            Self::Continued => "continued",
            Self::Selective => "selective",
            Self::Impartial => "impartial",
            Self::Dicotic => "dicotic",
            Self::Misere => "misere_play",
        }
    }

    /// The compound of some parts. It is simplified only in ways that keep its game tree.
    pub fn of(self, given: Vec<Term>) -> Result<Term, Limit> {
        let is_of_one = matches!(self, Self::Impartial | Self::Dicotic | Self::Misere);
        let mut parts = Vec::new();
        for part in given {
            match part.shape() {
                Shape::Compound(kind, inner) if *kind == self => {
                    parts.extend(inner.iter().cloned());
                }
                _ if part.is_zero() && matches!(self, Self::Continued | Self::Selective) => {}
                _ => parts.push(part),
            }
        }
        match (self, &parts[..]) {
            (_, []) => return Ok(Term::zero()),
            (Self::Conjunctive, _) if parts.iter().any(Term::is_zero) => return Ok(Term::zero()),
            (Self::Impartial | Self::Dicotic, [only]) if only.traits().impartial => {
                return Ok(only.clone());
            }
            (Self::Impartial, [only]) if let Shape::Sum(summands) = only.shape() => {
                let each = summands
                    .iter()
                    .map(|(count, part)| Ok((count.abs(), self.of(vec![part.clone()])?)));
                return Term::sum(each.collect::<Result<Vec<_>, Limit>>()?);
            }
            (_, [only]) if !is_of_one => return Ok(only.clone()),
            _ => Limit::Summands.admit(parts.len())?,
        };
        let hash = FxBuildHasher.hash_one((self, unordered(parts.iter().map(|part| (1, part)))));
        let mut summary = Summary { has_position: true, ..Summary::over(parts.iter(), hash)? };
        summary.traits.impartial |= self == Self::Impartial;
        if self == Self::Misere {
            // Being stuck is an ending here, so the compound has no value and cannot be added.
            summary.traits.play = summary.traits.play.with(Play::Endings);
            summary.has_rules = true;
        }
        Ok(Term::new(Shape::Compound(self, parts), summary))
    }

    pub(super) fn moves(
        self,
        parts: &[Term],
        player: Player,
        budget: &Budget,
    ) -> Result<Vec<Move>, Failure> {
        let of_first = |player: Player| parts[0].moves(player, budget);
        let moves = match self {
            Self::Conjunctive | Self::Continued | Self::Selective => {
                return self.joint_moves(parts, player, budget);
            }
            Self::Impartial => [of_first(Player::Left)?, of_first(Player::Right)?].concat(),
            Self::Dicotic if of_first(player.other())?.is_empty() => Vec::new(),
            Self::Dicotic | Self::Misere => of_first(player)?,
        };
        moves
            .into_iter()
            .map(|step| Ok(Move { result: self.of(vec![step.result])?, ..step }.within(0)))
            .collect()
    }

    /// The moves that are made in several parts at once. A label names the move in each part, with
    /// `-` where there is none.
    fn joint_moves(
        self,
        parts: &[Term],
        player: Player,
        budget: &Budget,
    ) -> Result<Vec<Move>, Failure> {
        let mut ways = vec![JointMove::default()];
        for (index, part) in parts.iter().enumerate() {
            let choices = self.choices_in(index, part, player, budget)?;
            let mut longer = Vec::new();
            let mut seen = FxHashSet::default();
            for way in &ways {
                for choice in &choices {
                    budget.spend(1 + way.results.len())?;
                    let results = [&way.results[..], &choice.results].concat();
                    let has_moved = way.has_moved || choice.has_moved;
                    // Equal parts would multiply the ways to one result, so only the first way is
                    // kept.
                    if seen.insert((self.of(results.clone())?, has_moved)) {
                        Limit::Collection.admit(longer.len())?;
                        let labels = [&way.labels[..], &choice.labels].concat();
                        let choices = [&way.choices[..], &choice.choices].concat();
                        longer.push(JointMove { labels, results, choices, has_moved });
                    }
                }
            }
            ways = longer;
        }
        let moves = ways.into_iter().filter(|way| way.has_moved);
        let as_move = |way: JointMove| {
            let step = Move::plain(way.labels.join(", "), self.of(way.results)?);
            Ok(Move { choices: way.choices, ..step })
        };
        moves.map(as_move).collect()
    }

    /// What a player may do in one part: make a move there, or in some compounds leave it or drop
    /// it.
    fn choices_in(
        self,
        index: usize,
        part: &Term,
        player: Player,
        budget: &Budget,
    ) -> Result<Vec<JointMove>, Failure> {
        let moving = |step: Move| JointMove {
            labels: vec![step.label],
            results: vec![step.result],
            choices: step.choices,
            has_moved: true,
        };
        let leaving = |result: Term| JointMove {
            labels: vec!["-".into()],
            results: vec![result],
            ..JointMove::default()
        };
        let moves = part.moves(player, budget)?.into_iter();
        let mut choices: Vec<_> = moves.map(|step| moving(step.within(index))).collect();
        match self {
            Self::Selective => choices.push(leaving(part.clone())),
            Self::Continued if choices.is_empty() => choices.push(leaving(Term::zero())),
            _ => {}
        }
        Ok(choices)
    }
}

/// A choice of what to do in each of some parts of a compound.
#[derive(Default)]
struct JointMove {
    labels: Vec<String>,
    results: Vec<Term>,
    choices: Vec<Choice>,
    /// Whether a move is made in any of them.
    has_moved: bool,
}
