//! What the language calls a game: a position, a form, or a sum of those, not yet evaluated.
//!
//! A term keeps its shape, so that misère play and ordinal sums see the game as it was written.
//! Terms are immutable and share their parts, so a term is really a directed acyclic graph.
//!
//! Two terms are `==` when they are identical, up to the order of summands and of options. Whether
//! two games are *equal* in the sense of the theory is a question for the engine.

use super::compound::Compound;
use super::effect::{Effect, Points};
use super::failure::{Cause, Failure};
use super::knot::Knot;
use super::play::Play;
use super::position::{Move, SharedPosition, Traits};
use crate::base::budget::Budget;
use crate::base::error::Error;
use crate::base::limits::Limit;
use crate::theory::{Dyadic, Nus, Player, Winner};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

/// The cost of formatting the label of one move.
const TICKS_FOR_A_LABEL: usize = 2;

/// A sum with at least this many entries is *wide*.
const FEWEST_IN_A_WIDE_SUM: usize = 6;

#[derive(Clone)]
pub struct Term(Arc<Node>);

struct Node {
    /// It is set from the start, unless it is to be worked out from `deferred` on first use.
    shape: OnceLock<Shape>,
    deferred: Option<Box<ChangedSum>>,
    summary: Summary,
}

/// A sum in which one entry has been replaced, as by a move.
///
/// If the result of each move were written out, the moves of a wide sum would take memory in
/// proportion to the square of its width. So those results share one list of the old summands.
struct ChangedSum {
    before: Arc<[(i64, Term)]>,
    index: usize,
    replacement: Term,
}

impl ChangedSum {
    fn summands(&self) -> Vec<(i64, Term)> {
        let new = self.replacement.summands().map(|(count, term)| (count, term.clone()));
        let earlier = self.before[..self.index].iter().cloned();
        earlier.chain(new).chain(self.before[self.index + 1..].iter().cloned()).collect()
    }
}

/// Says whether a move is wanted. It is given the sign of the summand that the move is made in,
/// that summand, and what the move leaves of it.
pub type MoveFilter<'a> = dyn FnMut(i64, &Term, &Term) -> Result<bool, Failure> + 'a;

/// Facts about a whole term, worked out when it is built. Terms share their parts, so a walk to
/// find these could take exponential time. The methods of [`Term`] with the same names say what
/// they mean.
#[derive(Clone, Copy)]
pub(super) struct Summary {
    pub traits: Traits,
    pub has_position: bool,
    pub has_rules: bool,
    pub depth: u32,
    pub size: u64,
    pub hash: u64,
}

pub enum Shape {
    /// A number plus some ups plus a nimber, in canonical form.
    Leaf(Nus),
    /// A game that is given by its options, as in `{0, * | 1}`.
    Form(Form),
    Position(SharedPosition),
    /// Counts of copies of terms that are neither sums nor zero. A negative count is of the term's
    /// negative.
    Sum(Vec<(i64, Term)>),
    /// One vertex of a loopy form.
    Loop(Arc<Knot>, usize),
    /// The onside of the first value with the offside of the second.
    Sided([Term; 2]),
    Compound(Compound, Vec<Term>),
}

pub struct Form {
    pub options: [Vec<Term>; 2],
    /// Whether the form is a value as the engine gave it: canonical, with its options in structural
    /// order.
    pub canonical: bool,
    /// Whether it is known to be its own negative.
    pub symmetric: bool,
}

impl Term {
    pub fn zero() -> Self {
        Nus::ZERO.into()
    }

    pub(super) fn new(shape: Shape, summary: Summary) -> Self {
        Self(Arc::new(Node { shape: shape.into(), deferred: None, summary }))
    }

    /// A sum of several summands, which are not listed until they are needed.
    fn deferred(sum: ChangedSum, summary: Summary) -> Result<Self, Limit> {
        Limit::FormDepth.admit(summary.depth)?;
        Ok(Self(Arc::new(Node { shape: OnceLock::new(), deferred: Some(sum.into()), summary })))
    }

    pub fn position(position: SharedPosition) -> Self {
        let summary = Summary::of_atom(position.traits(), position.fingerprint());
        Self::new(
            Shape::Position(position),
            Summary { has_position: true, has_rules: true, ..summary },
        )
    }

    /// The game with the onside of the first term and the offside of the second.
    pub fn sided(sides: [Self; 2]) -> Result<Self, Limit> {
        let over = Summary::over(sides.iter(), FxBuildHasher.hash_one(&sides))?;
        let traits = Traits { impartial: false, sided: true, ..over.traits };
        Ok(Self::new(Shape::Sided(sides), Summary { traits, has_position: true, ..over }))
    }

    /// `{options[Left] | options[Right]}`, without repeated options.
    pub fn form(options: [Vec<Self>; 2]) -> Result<Self, Limit> {
        if options.iter().all(Vec::is_empty) {
            return Ok(Self::zero());
        }
        let options = options.map(|side| distinct(side.into_iter()));
        Self::from_form(Form { options, canonical: false, symmetric: false })
    }

    pub fn from_form(form: Form) -> Result<Self, Limit> {
        let [left, right] = &form.options;
        let hashes = [left, right].map(|side| unordered(side.iter().map(|term| (1, term))));
        let mut summary = Summary::over(left.iter().chain(right), FxBuildHasher.hash_one(hashes))?;
        summary.traits.impartial &= hashes[0] == hashes[1] && same_members(left, right);
        Ok(Self::new(Shape::Form(form), summary))
    }

    /// The sum of some terms, each with its count of copies. Sums among them are flattened.
    pub fn sum(terms: impl IntoIterator<Item = (i64, Self)>) -> Result<Self, Limit> {
        let mut summands = Vec::new();
        for (times, term) in terms {
            for (count, summand) in term.summands() {
                let count = count.checked_mul(times).filter(|&count| count != i64::MIN);
                match (count.ok_or(Limit::Summands)?, summand.shape()) {
                    (0, _) => {}
                    (count @ ..0, Shape::Leaf(nus)) => {
                        summands.push((-count, nus.negative().into()));
                    }
                    (count, _) => summands.push((count, summand.clone())),
                }
            }
            Limit::Summands.admit(summands.len())?;
        }
        match &summands[..] {
            [] => Ok(Self::zero()),
            [(1, only)] => Ok(only.clone()),
            _ => {
                let summary = (summands.iter())
                    .fold(Summary::EMPTY_SUM, |sum, (count, term)| sum.plus(*count, term));
                Limit::FormDepth.admit(summary.depth)?;
                Ok(Self::new(Shape::Sum(summands), summary))
            }
        }
    }

    pub fn negative(&self) -> Result<Self, Limit> {
        Self::sum([(-1, self.clone())])
    }

    pub fn plus(&self, other: &Self) -> Result<Self, Limit> {
        Self::sum([(1, self.clone()), (1, other.clone())])
    }

    pub fn minus(&self, other: &Self) -> Result<Self, Limit> {
        Self::sum([(1, self.clone()), (-1, other.clone())])
    }

    #[inline]
    pub fn shape(&self) -> &Shape {
        self.0.shape.get_or_init(|| {
            Shape::Sum(self.0.deferred.as_ref().expect("a term has a shape or a recipe").summands())
        })
    }

    /// Whether it is a sum of so many games that they are best dealt with one at a time.
    pub fn is_wide(&self) -> bool {
        matches!(self.shape(), Shape::Sum(summands) if summands.len() >= FEWEST_IN_A_WIDE_SUM)
    }

    pub fn traits(&self) -> Traits {
        self.0.summary.traits
    }

    pub fn play(&self) -> Play {
        self.traits().play
    }

    /// Whether it holds a position, a loopy form, a pair of sides or a compound. If not, it is
    /// built of short forms alone, and its value can be read off without a solver.
    pub fn has_position(&self) -> bool {
        self.0.summary.has_position
    }

    /// Whether it holds something that says more than its value does: a position of some rules, or
    /// a game under `misere_play`.
    pub fn has_rules(&self) -> bool {
        self.0.summary.has_rules
    }

    /// Whether it is 0 as written, and not only in value.
    pub fn is_zero(&self) -> bool {
        self.as_nus() == Some(&Nus::ZERO)
    }

    /// The game that is played and the convention, with any `misere_play` taken off.
    pub fn convention(&self) -> (&Self, Play) {
        match self.shape() {
            Shape::Compound(Compound::Misere, parts) => (&parts[0], Play::Misere),
            _ => (self, self.play()),
        }
    }

    /// How deeply forms and sums nest in it.
    pub fn depth(&self) -> u32 {
        self.0.summary.depth
    }

    /// How many terms it holds when written out in full.
    pub fn size(&self) -> u64 {
        self.0.summary.size
    }

    /// A number that no other term has for as long as this one is alive.
    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }

    pub fn as_nus(&self) -> Option<&Nus> {
        match self.shape() {
            Shape::Leaf(nus) => Some(nus),
            _ => None,
        }
    }

    pub fn as_position(&self) -> Option<&SharedPosition> {
        match self.shape() {
            Shape::Position(position) => Some(position),
            _ => None,
        }
    }

    /// The term as copies of terms that are neither sums nor zero.
    pub fn summands(&self) -> impl Iterator<Item = (i64, &Self)> {
        let (listed, single) = match self.shape() {
            Shape::Sum(summands) => (&summands[..], None),
            Shape::Leaf(nus) if *nus == Nus::ZERO => (&[][..], None),
            _ => (&[][..], Some((1, self))),
        };
        listed.iter().map(|(count, term)| (*count, term)).chain(single)
    }

    /// The player's moves, with each result written as the user would write it.
    pub fn moves(&self, player: Player, budget: &Budget) -> Result<Vec<Move>, Failure> {
        let numbered = |options: Vec<Self>| {
            let label = |number: usize| format!("option({number})");
            budget.spend(TICKS_FOR_A_LABEL * options.len())?;
            Ok::<_, Failure>(
                (1..).zip(options).map(|(n, result)| Move::plain(label(n), result)).collect(),
            )
        };
        Ok(match self.shape() {
            Shape::Leaf(nus) => {
                numbered(nus.options(player)?.into_iter().map(Self::from).collect())?
            }
            Shape::Form(form) => numbered(form.options[player].clone())?,
            Shape::Position(position) => position.moves(player, budget)?,
            Shape::Loop(knot, at) => numbered(knot.options(*at, player))?,
            Shape::Compound(kind, parts) => kind.moves(parts, player, budget)?,
            Shape::Sided(_) => {
                let message = format!(
                    "{} is known only by its sides, so it has no moves to list",
                    self.outline(60)
                );
                let help = "`onside` and `offside` give stoppers that can be played; \
                            `outcome` says who wins";
                return Err(Cause::Rule(Error::new(message).with_help(help)).into());
            }
            Shape::Sum(_) => self.moves_in_summands(player, budget, &mut |_, _, _| Ok(true))?,
        })
    }

    /// Those of the player's moves in a sum that are wanted.
    pub fn moves_in_summands(
        &self,
        player: Player,
        budget: &Budget,
        is_wanted: &mut MoveFilter<'_>,
    ) -> Result<Vec<Move>, Failure> {
        let all: Arc<[_]> = self.summands().map(|(count, term)| (count, term.clone())).collect();
        // Item `i` is the summary of the summands from `i` on.
        let mut of_later = vec![Summary::EMPTY_SUM; all.len() + 1];
        for (index, (count, summand)) in all.iter().enumerate().rev() {
            of_later[index] = of_later[index + 1].plus(*count, summand);
        }
        let mut of_earlier = Summary::EMPTY_SUM;
        let mut moves = Vec::new();
        for (index, (count, summand)) in all.iter().enumerate() {
            let sign = count.signum();
            let of_others = of_earlier.joined(of_later[index + 1]);
            for step in summand.moves(player.swapped_if(sign < 0), budget)? {
                budget.spend(2)?;
                if !is_wanted(sign, summand, &step.result)? {
                    continue;
                }
                let step = step.within(index);
                let replacement =
                    Self::sum([(count - sign, summand.clone()), (sign, step.result)])?;
                let changed = ChangedSum { before: all.clone(), index, replacement };
                let result = if self.is_wide() {
                    let new = || changed.replacement.summands();
                    Limit::Summands.admit(all.len() - 1 + new().count())?;
                    let summary = new().fold(of_others, |sum, (count, own)| sum.plus(count, own));
                    Self::deferred(changed, summary)?
                } else {
                    Self::sum(changed.summands())?
                };
                budget.grow(&mut moves, 1)?;
                moves.push(Move { result, part: (all.len() > 1).then_some(index + 1), ..step });
            }
            of_earlier = of_earlier.plus(*count, summand);
        }
        Ok(moves)
    }

    /// The [`Move::upshot`] of each of the player's moves. It is quicker than [`Self::moves`], but
    /// need not notice that a move breaks a `require`.
    pub fn upshots(&self, player: Player, budget: &Budget) -> Result<Vec<(Self, Effect)>, Failure> {
        match self.shape() {
            Shape::Position(position) => position.upshots(player, budget),
            Shape::Compound(Compound::Misere, parts) => {
                let under_misere = |(game, effect)| Ok((Compound::Misere.of(vec![game])?, effect));
                parts[0].upshots(player, budget)?.into_iter().map(under_misere).collect()
            }
            _ => Ok(self.moves(player, budget)?.iter().map(Move::upshot).collect()),
        }
    }

    /// How many moves the player has, or `most` if there are more. `most` is at least 1. Where it
    /// can, it counts the moves without making them.
    pub fn count_moves(
        &self,
        player: Player,
        most: usize,
        budget: &Budget,
    ) -> Result<usize, Failure> {
        match self.shape() {
            Shape::Position(position) => position.count_moves(player, most, budget),
            Shape::Compound(Compound::Misere, parts) => parts[0].count_moves(player, most, budget),
            Shape::Sum(summands) => summands.iter().try_fold(0, |found, (count, summand)| {
                if found == most {
                    return Ok(most);
                }
                Ok(found
                    + summand.count_moves(player.swapped_if(*count < 0), most - found, budget)?)
            }),
            _ => Ok(self.moves(player, budget)?.len().min(most)),
        }
    }

    pub fn can_move(&self, player: Player, budget: &Budget) -> Result<bool, Failure> {
        Ok(self.count_moves(player, 1, budget)? > 0)
    }

    /// The games that the player can move to, without repeats.
    pub fn options(&self, player: Player, budget: &Budget) -> Result<Vec<Self>, Failure> {
        Ok(distinct(self.moves(player, budget)?.into_iter().map(|step| step.result)))
    }

    /// Who has won, if an ending holds with `mover` to move.
    pub fn ending(&self, mover: Player, budget: &Budget) -> Result<Option<Winner>, Failure> {
        match self.convention() {
            (game, Play::Misere) => Ok((!game.can_move(mover, budget)?).then(|| mover.into())),
            _ => self.as_position().map_or(Ok(None), |position| position.ending(mover, budget)),
        }
    }

    /// What the `score` lines of its parts add for Left, if play ends with this player stuck.
    pub fn score(&self, stuck: Player, budget: &Budget) -> Result<Points, Failure> {
        let mut copies = 0;
        self.summands().try_fold(0, |total, (count, summand)| {
            copies = Limit::Summands.admit(copies as u64 + count.unsigned_abs())?;
            let score =
                summand.as_position().map(|own| own.score(stuck.swapped_if(count < 0), budget));
            Ok(total + Points::from(count) * score.transpose()?.unwrap_or(0))
        })
    }
}

impl Summary {
    const EMPTY_SUM: Self = Self::of_atom(Traits::NEUTRAL, 0);

    const fn of_atom(traits: Traits, hash: u64) -> Self {
        Self { traits, has_position: false, has_rules: false, depth: 0, size: 1, hash }
    }

    /// The summary of a term that has these parts and this hash.
    pub fn over<'a>(parts: impl Iterator<Item = &'a Term>, hash: u64) -> Result<Self, Limit> {
        let all = parts.fold(Self::EMPTY_SUM, |all, part| all.plus(1, part));
        Limit::FormDepth.admit(all.depth).map(|_| Self { hash, ..all })
    }

    /// The summary of a sum with one more entry.
    fn plus(self, count: i64, part: &Term) -> Self {
        self.joined(Self {
            depth: part.depth() + 1,
            size: part.size().saturating_add(1),
            hash: unordered(std::iter::once((count, part))),
            ..part.0.summary
        })
    }

    /// The summary of a sum that has the entries of two others.
    fn joined(self, other: Self) -> Self {
        Self {
            traits: self.traits.with(other.traits),
            has_position: self.has_position || other.has_position,
            has_rules: self.has_rules || other.has_rules,
            depth: self.depth.max(other.depth),
            size: (self.size - 1).saturating_add(other.size),
            hash: self.hash.wrapping_add(other.hash),
        }
    }
}

/// The terms in their order, without repeats.
fn distinct(terms: impl Iterator<Item = Term>) -> Vec<Term> {
    let mut seen = FxHashSet::default();
    terms.filter(|term| seen.insert(term.clone())).collect()
}

/// A hash of a multiset of terms. It is the same whether copies are counted together or listed
/// apart.
pub(super) fn unordered<'a>(members: impl Iterator<Item = (i64, &'a Term)>) -> u64 {
    members.fold(0, |total: u64, (count, term)| {
        let mixed =
            FxBuildHasher.hash_one((term.0.summary.hash, count < 0, term.0.summary.hash >> 29));
        total.wrapping_add(mixed.wrapping_mul(count.unsigned_abs()))
    })
}

fn same_members(a: &[Term], b: &[Term]) -> bool {
    a.len() == b.len() && a.iter().collect::<FxHashSet<_>>() == b.iter().collect()
}

/// How many copies of each term, and of each negative, a sum has.
fn tally<'a>(summands: impl Iterator<Item = (i64, &'a Term)>) -> FxHashMap<(bool, &'a Term), u128> {
    let mut counts = FxHashMap::default();
    for (count, term) in summands {
        *counts.entry((count < 0, term)).or_default() += u128::from(count.unsigned_abs());
    }
    counts
}

impl From<Nus> for Term {
    fn from(nus: Nus) -> Self {
        let traits = Traits { impartial: nus.as_nimber().is_some(), ..Traits::NEUTRAL };
        let summary = Summary::of_atom(traits, FxBuildHasher.hash_one(&nus));
        Self::new(Shape::Leaf(nus), summary)
    }
}

impl From<Dyadic> for Term {
    fn from(number: Dyadic) -> Self {
        Nus::from(number).into()
    }
}

/// The addresses of the pairs of forms that have been found identical, so that shared parts are
/// compared once.
type Matched = FxHashSet<(usize, usize)>;

fn identical(a: &Term, b: &Term, matched: &mut Matched) -> bool {
    if a.address() == b.address() || a.0.summary.hash != b.0.summary.hash {
        return a.address() == b.address();
    }
    match (a.shape(), b.shape()) {
        (Shape::Leaf(a), Shape::Leaf(b)) => a == b,
        (Shape::Position(a), Shape::Position(b)) => a.is_identical(&**b),
        (Shape::Sum(_), Shape::Sum(_)) => tally(a.summands()) == tally(b.summands()),
        (Shape::Loop(x, at), Shape::Loop(y, other)) => {
            at == other && (Arc::ptr_eq(x, y) || x.vertices == y.vertices)
        }
        (Shape::Sided(x), Shape::Sided(y)) => x == y,
        (Shape::Compound(kind, xs), Shape::Compound(other, ys)) => {
            kind == other && tally(xs.iter().map(|x| (1, x))) == tally(ys.iter().map(|y| (1, y)))
        }
        (Shape::Form(x), Shape::Form(y)) => {
            let pair = (a.address(), b.address());
            let same = matched.contains(&pair)
                || x.options.iter().zip(&y.options).all(|(xs, ys)| {
                    xs.len() == ys.len()
                        && xs.iter().all(|x| ys.iter().any(|y| identical(x, y, matched)))
                });
            matched.extend(same.then_some(pair));
            same
        }
        _ => false,
    }
}

impl PartialEq for Term {
    fn eq(&self, other: &Self) -> bool {
        identical(self, other, &mut Matched::default())
    }
}

impl Eq for Term {}

impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.summary.hash);
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.outline(200))
    }
}
