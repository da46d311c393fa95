//! The value of a *part*, which is an independent summand of a position, from the values of its
//! options: a memoised post-order walk.
//!
//! The same walk finds canonical forms, nimbers and misère forms, because the *space* (the game
//! behind the `PartSpace` trait) says how the values of options combine. The two combinations that
//! both the boxed and the packed spaces need are at the end of this file.
//!
//! The walk keeps its own stack, so a long game costs only memory, and a stopped walk can go on
//! where it was.

use crate::base::budget::Stop;
use crate::base::limits::Limit;
use crate::engine::space::{Halt, PartSpace, SummandStack};
use crate::engine::tables::CycleWatch;
use crate::theory::{Id, Player, Store, mex};

/// A part that is being solved. Its summands run from `first` to the top of the stack.
struct Frame<P> {
    part: P,
    first: u32,
    first_of_right: u32,
    /// How many of its summands are known to be solved.
    solved: u32,
    /// Whether its summands are on the stack.
    is_open: bool,
    /// Whether its summands are solved from the last to the first.
    is_backwards: bool,
}

/// The state of one walk. `P` and `T` are the space's `Part` and `Stack` types.
pub struct Walk<P, T> {
    frames: Vec<Frame<P>>,
    stack: T,
    watch: CycleWatch,
}

impl<P, T: Default> Default for Walk<P, T> {
    fn default() -> Self {
        Self { frames: Vec::new(), stack: T::default(), watch: CycleWatch::default() }
    }
}

impl<P: Copy + Ord, T: SummandStack> Walk<P, T> {
    /// The parts from the root to where the walk stopped.
    pub fn line(&self) -> impl ExactSizeIterator<Item = P> {
        self.frames.iter().map(|frame| frame.part)
    }

    /// Stops work on a part that has been solved in some other way, if it was the last to be begun.
    pub fn abandon(&mut self, part: P) {
        if let Some(frame) = self.frames.pop_if(|frame| frame.part == part) {
            self.stack.release(frame.first as usize);
        }
    }

    /// Solves a part, and all that follows from it. The values are left in the space's table.
    pub fn solve<S: PartSpace<Part = P, Stack = T>>(
        &mut self,
        space: &mut S,
        root: P,
    ) -> Result<(), S::Halt> {
        if self.frames.first().is_none_or(|frame| frame.part != root) {
            self.frames.clear();
            self.stack.release(0);
            self.push(space, root)?;
        }
        while let Some(frame) = self.frames.last_mut() {
            let first = frame.first as usize;
            if !frame.is_open {
                self.stack.release(first);
                frame.first_of_right = space.open(&frame.part, &mut self.stack)? as u32;
                frame.is_backwards = space.solves_backwards(&self.stack, first);
                frame.solved = 0;
                frame.is_open = true;
            }
            let end = self.stack.height();
            let unsolved = (frame.solved as usize..end - first).find_map(|done| {
                let index = if frame.is_backwards { end - 1 - done } else { first + done };
                Some((done, space.unsolved(&mut self.stack, index)?))
            });
            if let Some((done, part)) = unsolved {
                frame.solved = done as u32;
                if first > S::HIGHEST_STACK {
                    self.stack.release(first);
                    frame.is_open = false;
                }
                self.push(space, part)?;
            } else {
                space.close(&frame.part, &self.stack, first, frame.first_of_right as usize)?;
                self.stack.release(first);
                self.frames.pop();
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn push<S: PartSpace<Part = P>>(&mut self, space: &S, part: P) -> Result<(), S::Halt> {
        let budget = space.budget();
        let first = Limit::Table.admit(self.stack.height()).map_err(Stop::from)? as u32;
        budget.grow(&mut self.frames, 1)?;
        budget.count_positions(1);
        self.frames.push(Frame {
            part,
            first,
            first_of_right: first,
            solved: 0,
            is_open: false,
            is_backwards: false,
        });
        if S::DETECTS_CYCLES {
            Limit::LineOfPlay.admit(self.frames.len()).map_err(Stop::from)?;
        } else if self.watch.first_repeat(&self.frames, |frame| frame.part, budget)?.is_some() {
            return Err(Halt::cycle());
        }
        Ok(())
    }
}

/// A summand of an option, with its value or with whatever stands for that.
#[derive(Clone, Copy)]
pub struct Valued<V> {
    pub value: V,
    pub is_negated: bool,
    /// Whether it is the first summand of its option.
    pub opens_option: bool,
}

impl<V> Valued<V> {
    #[inline(always)]
    pub fn map<W>(self, convert: impl FnOnce(V) -> W) -> Valued<W> {
        let Self { value, is_negated, opens_option } = self;
        Valued { value: convert(value), is_negated, opens_option }
    }
}

/// The canonical form of a position, from the summands of Left's options and of Right's.
#[inline(always)]
pub fn canonical_form(
    store: &mut Store,
    summands: [impl Iterator<Item = Valued<Id>>; 2],
) -> Result<Id, Stop> {
    let mut options = store.sides();
    for (player, summands) in Player::BOTH.into_iter().zip(summands) {
        for Valued { value, is_negated, opens_option } in summands {
            let value = if is_negated { store.negative(value)? } else { value };
            match options[player].last_mut() {
                Some(sum) if !opens_option => *sum = store.add(*sum, value)?,
                _ => options[player].push(value),
            }
        }
    }
    store.form(options)
}

/// The nimber of an impartial position, from the summands of its options. By the Sprague-Grundy
/// theorem it is the mex of their nim-sums. `nim_sums` is only scratch space.
#[inline(always)]
pub fn nimber(nim_sums: &mut Vec<u64>, summands: impl Iterator<Item = Valued<u64>>) -> u64 {
    nim_sums.clear();
    for Valued { value, opens_option, .. } in summands {
        match nim_sums.last_mut() {
            Some(sum) if !opens_option => *sum ^= value,
            _ => nim_sums.push(value),
        }
    }
    mex(nim_sums.iter().copied())
}
