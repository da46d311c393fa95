//! The parts of a game: what is left when all its sums and compounds are taken apart.

use crate::compiler::kernels::Literal;
use crate::engine::game::{Shape, Term};
use crate::language::ir::Op;

/// The most parts that are drawn, and the most into which the copies of a sum are taken apart.
const MOST_PARTS: usize = 100;

/// A position or a form, with its place in a whole game.
#[derive(Clone)]
pub struct Part {
    pub game: Term,
    /// Its index in each sum and compound that holds it, from the innermost outwards.
    pub path: Vec<usize>,
    /// The number of copies, which is negative if the players have exchanged sides.
    pub copies: i64,
}

impl Part {
    /// The parts of a game, in the order in which they are written.
    pub fn all_of(game: &Term) -> Vec<Self> {
        let mut parts = Vec::new();
        if !game.is_zero() {
            Self { game: game.clone(), path: Vec::new(), copies: 1 }.add_to(&mut parts);
        }
        parts
    }

    fn add_to(self, parts: &mut Vec<Self>) {
        let inner: Vec<(i64, &Term)> = match self.game.shape() {
            Shape::Sum(_) => self.game.summands().take(MOST_PARTS).collect(),
            Shape::Compound(_, operands) => operands.iter().map(|operand| (1, operand)).collect(),
            _ => return parts.push(self),
        };
        for (index, (count, game)) in inner.into_iter().enumerate() {
            if parts.len() < MOST_PARTS {
                let path = [&[index][..], &self.path].concat();
                let copies = self.copies.saturating_mul(count);
                Self { game: game.clone(), path, copies }.add_to(parts);
            }
        }
    }

    /// Whether some move may leave other than one position, such as a sum.
    pub fn may_split(&self) -> bool {
        let mut lines = self.position().into_iter().flat_map(|position| &position.lines().moves);
        lines.any(|line| !matches!(line.result.as_applied(), Some((Op::Position(_), _))))
    }

    /// The part's position, if its rules are written in the language.
    pub fn position(&self) -> Option<&Literal> {
        Literal::of_term(&self.game)
    }
}

/// The same game with `3 * g` written as `g + g + g`, so that a move says which copy it is made
/// in. A sum of very many copies is left as it is.
pub fn with_copies_apart(game: &Term) -> Term {
    let apart = match game.shape() {
        Shape::Sum(summands) => {
            let counts = summands.iter().map(|(count, _)| count.unsigned_abs());
            if counts.fold(0, u64::saturating_add) > MOST_PARTS as u64 {
                return game.clone();
            }
            Term::sum(summands.iter().flat_map(|(count, summand)| {
                let copies = if summand.has_rules() { count.abs() } else { 1 };
                std::iter::repeat_n((count / copies, summand.clone()), copies as usize)
            }))
        }
        Shape::Compound(kind, operands) if let [only] = &operands[..] => {
            kind.of(vec![with_copies_apart(only)])
        }
        _ => return game.clone(),
    };
    apart.unwrap_or_else(|_| game.clone())
}

/// A game with `replacement` in place of the part that has this path.
pub fn with_part(game: &Term, path: &[usize], replacement: Term) -> Option<Term> {
    let Some((&index, inner)) = path.split_last() else { return Some(replacement) };
    match game.shape() {
        Shape::Sum(summands) => {
            let mut summands = summands.clone();
            summands[index].1 = with_part(&summands[index].1, inner, replacement)?;
            Term::sum(summands).ok()
        }
        Shape::Compound(kind, operands) => {
            let mut operands = operands.clone();
            operands[index] = with_part(&operands[index], inner, replacement)?;
            kind.of(operands).ok()
        }
        _ => None,
    }
}
