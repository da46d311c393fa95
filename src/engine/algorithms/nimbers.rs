//! The nimber of an impartial game, by a search that need not visit every position.
//!
//! A position has the value k if no option has it, and some option has each smaller value. So to
//! show that it does not have the value k, one option with that value is enough, and the other
//! options need never be solved (Lemoine and Viennot, "Nimbers are inevitable", 2012). When an
//! option is a sum, all its *parts*, or summands, but the largest are solved outright, and the
//! largest is asked about one value.
//!
//! Lemoine and Viennot store the outcomes of pairs of a position and a heap. Here each position has
//! one table entry, which holds a mask of the small values that its options are known to have.
//! Where nimbers are large, it is quicker to solve every option and take the mex. So the search
//! falls back on that *full mex* beyond [`SEARCHED`].

use super::values::Walk;
use crate::engine::game::packing::SOLVED;
use crate::engine::space::NimberOrPart::{Nimber, Part};
use crate::engine::space::{Halt, NimberSpace, NimberSummand, SummandStack};
use crate::engine::tables::CycleWatch;
use smallvec::SmallVec;

/// Only values below this are searched for. It is the width of the mask in a table entry.
const SEARCHED: u32 = SOLVED.ilog2();

/// Options are tried in order of the size of their largest part, which is its cells plus its moves.
/// That size grows by this much for each small value that the part may still have.
const SIZE_OF_A_POSSIBLE_VALUE: u64 = 3;

/// The work of looking at one option again, in look-ups.
const WORK_OF_AN_OPTION: u64 = 4;

/// What is wanted of a part.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    /// Its nimber, from the nimber of every option.
    Mex,
    /// Its nimber, by looking for an option with each value in turn.
    Value,
    /// Only whether its nimber is this.
    Is(u8),
}

impl Goal {
    /// Whether a table entry, or a mask of the values of options, tells what is wanted.
    fn is_met(self, knowledge: u32) -> bool {
        knowledge >= SOLVED || matches!(self, Self::Is(value) if knowledge >> value & 1 == 1)
    }
}

/// A part on the present line.
struct Frame<P> {
    part: P,
    goal: Goal,
    is_open: bool,
    /// The value that an option is being sought for.
    sought: u8,
    /// A mask of the values that options have been found to have.
    found: u16,
    /// Where its summands start on the stack, and its unsolved options among the candidates.
    first_summand: u32,
    first_candidate: u32,
    /// How many candidates have been shown not to have the value that is sought.
    tried: u32,
}

/// An option that is not solved: its range of summands, and the size of its largest unsolved part.
struct Candidate {
    size: u64,
    first: u32,
    end: u32,
}

/// The state of one search. `P` and `T` are the space's `Part` and `Stack` types.
pub struct NimberSolver<P, T> {
    frames: Vec<Frame<P>>,
    stack: T,
    candidates: Vec<Candidate>,
    watch: CycleWatch,
    full_mex: Walk<P, T>,
}

impl<P, T: Default> Default for NimberSolver<P, T> {
    fn default() -> Self {
        Self {
            frames: Vec::new(),
            stack: T::default(),
            candidates: Vec::new(),
            watch: CycleWatch::default(),
            full_mex: Walk::default(),
        }
    }
}

impl<P: Copy + Ord, T: SummandStack> NimberSolver<P, T> {
    /// The nimber of a sum. Without `by_search`, every position that follows is solved.
    pub fn nimber<S: NimberSpace<Part = P, Stack = T>>(
        &mut self,
        space: &mut S,
        sum: &[NimberSummand<P>],
        by_search: bool,
    ) -> Result<u32, S::Halt> {
        let goal = if by_search { Goal::Value } else { Goal::Mex };
        sum.iter().try_fold(0, |total, summand| match summand.content {
            Nimber(nimber) => Ok(total ^ nimber),
            Part(part) => Ok(total ^ (self.meet(space, part, goal)? - SOLVED)),
        })
    }

    /// Whether the nimber of a sum is zero. The last summand should be the largest, because a
    /// search only asks whether it equals the nim-sum of the others.
    pub fn is_zero<S: NimberSpace<Part = P, Stack = T>>(
        &mut self,
        space: &mut S,
        sum: &[NimberSummand<P>],
        by_search: bool,
    ) -> Result<bool, S::Halt> {
        if let [others @ .., NimberSummand { content: Part(largest), .. }] = sum
            && by_search
            && let total @ ..SEARCHED = self.nimber(space, others, by_search)?
        {
            return Ok(self.meet(space, *largest, Goal::Is(total as u8))? == SOLVED | total);
        }
        Ok(self.nimber(space, sum, by_search)? == 0)
    }

    /// Stops work on a part that has been solved in some other way, if it was the last to be begun.
    pub fn abandon(&mut self, part: P) {
        self.full_mex.abandon(part);
        if self.frames.last().is_some_and(|frame| frame.part == part) {
            self.pop();
        }
    }

    /// Works on a part until its table entry meets a goal, and returns that entry.
    fn meet<S: NimberSpace<Part = P, Stack = T>>(
        &mut self,
        space: &mut S,
        root: P,
        goal: Goal,
    ) -> Result<u32, S::Halt> {
        while !goal.is_met(space.knowledge(&root)) {
            if self.frames.first().is_none_or(|frame| frame.part != root) {
                self.frames.clear();
                self.candidates.clear();
                self.stack.release(0);
                self.push(space, root, goal)?;
            }
            while !self.frames.is_empty() {
                if let Some((part, goal)) = self.step(space)? {
                    self.push(space, part, goal)?;
                }
            }
        }
        Ok(space.knowledge(&root))
    }

    #[inline(always)]
    fn push<S: NimberSpace>(&mut self, space: &S, part: P, goal: Goal) -> Result<(), S::Halt> {
        space.budget().grow(&mut self.frames, 1)?;
        self.frames.push(Frame {
            part,
            goal,
            is_open: false,
            sought: 0,
            found: 0,
            first_summand: self.stack.height() as u32,
            first_candidate: self.candidates.len() as u32,
            tried: 0,
        });
        match self.watch.first_repeat(&self.frames, |frame| frame.part, space.budget())? {
            Some(_) => Err(Halt::cycle()),
            None => Ok(()),
        }
    }

    #[inline(always)]
    fn pop(&mut self) {
        if let Some(frame) = self.frames.pop() {
            self.stack.release(frame.first_summand as usize);
            self.candidates.truncate(frame.first_candidate as usize);
        }
    }

    /// Stores what has been found of the last frame's part, and pops the frame.
    #[inline(always)]
    fn finish<S: NimberSpace<Part = P>>(
        &mut self,
        space: &mut S,
        knowledge: u32,
    ) -> Result<(), S::Halt> {
        space.record(&self.frames[self.frames.len() - 1].part, knowledge)?;
        space.budget().count_positions(1);
        self.pop();
        Ok(())
    }

    /// Takes the last frame a step further. Returns what must be found out before the next step.
    fn step<S: NimberSpace<Part = P, Stack = T>>(
        &mut self,
        space: &mut S,
    ) -> Result<Option<(P, Goal)>, S::Halt> {
        let top = self.frames.len() - 1;
        let Frame { part, goal, is_open, .. } = self.frames[top];
        if goal == Goal::Mex {
            if !space.solve_directly(&part)? {
                self.full_mex.solve(space, part)?;
            }
            self.pop();
            return Ok(None);
        } else if !is_open {
            self.open(space)?;
        }

        let frame = &mut self.frames[top];
        let known = space.knowledge(&part);
        if known >= SOLVED || goal.is_met(frame.found.into()) {
            let knowledge = if known >= SOLVED { known } else { known | u32::from(frame.found) };
            return self.finish(space, knowledge).map(|()| None);
        } else if u32::from(frame.sought) >= SEARCHED
            || frame.first_summand as usize > S::HIGHEST_STACK
        {
            frame.goal = Goal::Mex;
            return Ok(None);
        }

        while frame.found >> frame.sought & 1 == 0
            && let Some(option) =
                self.candidates.get((frame.first_candidate + frame.tried) as usize)
        {
            match examine(space, &self.stack, option, frame.sought)? {
                Examined::Has(value @ ..SEARCHED) => frame.found |= 1 << value,
                Examined::Has(_) | Examined::LacksSought => {}
                Examined::Needs(part, goal) => return Ok(Some((part, goal))),
            }
            frame.tried += 1;
        }
        if goal.is_met(frame.found.into()) {
            return Ok(None);
        }
        // Every value below `least` belongs to an option. If `least` is the value just sought, no
        // option has it. The same holds of the value of an `Is` goal, which was sought first and
        // not found.
        let least = frame.found.trailing_ones() as u8;
        if least == frame.sought || goal == Goal::Is(least) {
            return self.finish(space, SOLVED | u32::from(least)).map(|()| None);
        }
        frame.sought = least;
        frame.tried = 0;
        Ok(None)
    }

    /// Lists the options of the last frame. It notes the values of those that are solved, and makes
    /// candidates of the others, the smallest first.
    fn open<S: NimberSpace<Part = P, Stack = T>>(&mut self, space: &mut S) -> Result<(), S::Halt> {
        let top = self.frames.len() - 1;
        let frame = &mut self.frames[top];
        let first = frame.first_summand as usize;
        self.stack.release(first);
        self.candidates.truncate(frame.first_candidate as usize);
        space.open(&frame.part, &mut self.stack)?;
        space.budget().grow(&mut self.candidates, self.stack.height() - first)?;

        let known = space.knowledge(&frame.part);
        let mut found = if known < SOLVED { known } else { 0 };
        let mut nim_sum = 0;
        let mut is_solved = true;
        let mut end = self.stack.height();
        for index in (first..self.stack.height()).rev() {
            let summand = space.summand(&self.stack, index)?;
            match summand.content {
                Nimber(nimber) => nim_sum ^= nimber,
                Part(part) => match space.knowledge(&part).checked_sub(SOLVED) {
                    Some(nimber) => {
                        space.replace(&mut self.stack, index, nimber);
                        nim_sum ^= nimber;
                    }
                    None => is_solved = false,
                },
            }
            if summand.opens_option {
                if !is_solved {
                    self.candidates.push(Candidate {
                        size: 0,
                        first: index as u32,
                        end: end as u32,
                    });
                } else if nim_sum < SEARCHED {
                    found |= 1 << nim_sum;
                }
                nim_sum = 0;
                is_solved = true;
                end = index;
            }
        }

        if !frame.goal.is_met(found) {
            let candidates = &mut self.candidates[frame.first_candidate as usize..];
            for option in &mut *candidates {
                option.size = largest_size(space, &self.stack, option)?;
            }
            candidates.sort_unstable_by_key(|option| option.size);
        }
        frame.sought = match frame.goal {
            Goal::Is(value) => value,
            _ => found.trailing_ones() as u8,
        };
        frame.found = found as u16;
        frame.tried = 0;
        frame.is_open = true;
        Ok(())
    }
}

/// What the table shows of an option.
enum Examined<P> {
    Has(u32),
    /// Its value is not known, but it is not the value that is sought.
    LacksSought,
    /// More must be found out about one of its parts.
    Needs(P, Goal),
}

#[inline(always)]
fn examine<S: NimberSpace>(
    space: &mut S,
    stack: &S::Stack,
    option: &Candidate,
    sought: u8,
) -> Result<Examined<S::Part>, S::Halt> {
    let mut nim_sum = 0;
    let mut unsolved = SmallVec::<[_; 4]>::new();
    for index in option.first..option.end {
        let summand = space.summand(stack, index as usize)?;
        match summand.content {
            Nimber(nimber) => nim_sum ^= nimber,
            Part(part) => match space.knowledge(&part) {
                knowledge @ SOLVED.. => nim_sum ^= knowledge - SOLVED,
                ruled_out => unsolved.push((summand.size, part, ruled_out)),
            },
        }
    }
    space.charge(WORK_OF_AN_OPTION);
    let wanted = nim_sum ^ u32::from(sought);
    Ok(match (unsolved.iter().min(), unsolved.len() == 1 && wanted < SEARCHED) {
        (None, _) => Examined::Has(nim_sum),
        (Some((_, _, ruled_out)), true) if ruled_out >> wanted & 1 == 1 => Examined::LacksSought,
        (Some(&(_, only, _)), true) => Examined::Needs(only, Goal::Is(wanted as u8)),
        (Some(&(_, smallest, _)), false) => Examined::Needs(smallest, Goal::Value),
    })
}

/// A guess at the cost of the largest unsolved part of an option.
fn largest_size<S: NimberSpace>(
    space: &mut S,
    stack: &S::Stack,
    option: &Candidate,
) -> Result<u64, S::Halt> {
    let mut largest = 0;
    for index in option.first..option.end {
        let summand = space.summand(stack, index as usize)?;
        if let Part(part) = summand.content {
            let possible = u64::from((space.knowledge(&part) as u16).count_zeros());
            let size = summand.size.saturating_add(space.mobility(&part));
            largest = largest.max(size.saturating_add(SIZE_OF_A_POSSIBLE_VALUE * possible));
        }
    }
    Ok(largest)
}
