//! The solvers. Each is written once, and none sees the `Engine`. Most see a game only through the
//! traits of `space`.
//!
//! | File | Finds | By |
//! |---|---|---|
//! | `search` | Who wins | Depth-first search with cut-offs |
//! | `lookahead` | A win or a loss within a few moves | Iterative deepening |
//! | `retrograde` | Who wins where play can go round; how long play lasts | Retrograde analysis |
//! | `repetition` | Whether play can go round | Depth-first search |
//! | `census` | How many positions there are | Visiting them all |
//! | `minimax` | Scores | Alpha-beta, driven by MTD(f) |
//! | `values` | Canonical forms, nimbers and misère forms | A memoised post-order walk |
//! | `nimbers` | Nimbers, without visiting every position | Lemoine and Viennot's search |
//! | `loopy` | The values of games with cycles | Tarjan's strongly connected components |
//! | `quotients` | Misère quotients | Closing a set of games under options |
//! | `product` | Conway's product | Its recursive definition |
//! | `monte_carlo` | A good move, where nothing else finishes | Monte Carlo tree search |
//!
//! An algorithm must spend ticks on the budget in every long loop, and store only finished results.
//! It can then be stopped at any point, which is how the scheduler shares out the time.

pub mod census;
pub mod lookahead;
pub mod loopy;
pub mod minimax;
pub mod monte_carlo;
pub mod nimbers;
pub mod product;
pub mod quotients;
pub mod repetition;
pub mod retrograde;
pub mod search;
pub mod values;

use super::game::Verdict;
use super::schedule::{Bid, Progress};
use super::space::SearchSpace;

/// An algorithm for who wins that needs nothing but a space. To enter one in the race, on both the
/// boxed and the packed spaces, takes one line in `questions/winner.rs`.
///
/// Its state may hold the words of keys. Those mean nothing in another space, so `Renewable` resets
/// it whenever it is moved to one.
pub trait Decider: Clone {
    /// Whether the number of moves to a win matters to it. Parts of a boxed position are then not
    /// replaced by their values.
    const COUNTS_MOVES: bool;

    fn bid(&self) -> Option<Bid>;

    fn resume<S: SearchSpace>(
        &mut self,
        space: &mut S,
        root: &S::Key,
    ) -> Result<Progress<Verdict>, S::Halt>;
}

/// What the words of keys mean at present.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum KeyMeaning {
    /// They are the states of `boxed::states`.
    Boxed,
    /// They are keys of the packed solver with this serial number.
    Packed { solver: u64 },
}

/// State that holds the words of keys, and so must start afresh whenever those change their
/// meaning.
pub struct Renewable<T> {
    fresh: T,
    pub current: T,
    meaning: Option<KeyMeaning>,
}

impl<T: Clone> Renewable<T> {
    pub fn new(fresh: T) -> Self {
        Self { current: fresh.clone(), fresh, meaning: None }
    }

    pub fn for_keys(&mut self, meaning: KeyMeaning) -> &mut T {
        if self.meaning.replace(meaning).is_some_and(|old| old != meaning) {
            self.current = self.fresh.clone();
        }
        &mut self.current
    }
}
