//! Who wins: a depth-first search that stops at the first good enough move.
//!
//! This is negamax with a null window (Knuth and Moore, 1975). One search asks only whether the
//! mover can reach a *target*, which is a win or a draw, so a game with draws takes two searches.
//! It has:
//!
//! - a transposition table, in which every option is looked up before any is searched (the enhanced
//!   transposition cut-off of Plaat and others, 1996);
//! - a small table of recent results, where the large one does not pay (see `recall`);
//! - the move ordering of `ordering`;
//! - threads that all search from the root and put off each other's moves (ABDADA: Weill, 1996).
//!
//! It keeps its own stack, so a line may be millions of moves long and a stopped search can go on
//! where it was. A cycle ends the search with an error, and the caller turns to retrograde
//! analysis. Every recorded result rests on a finite tree, so it stays true even if a cycle turns
//! up later.

mod ordering;
mod recall;

pub use ordering::MoveOrdering;

use crate::base::budget::Stoppable;
use crate::engine::game::Verdict;
use crate::engine::space::{Expansion, Halt, SearchSpace};
use crate::engine::tables::{Bounds, CycleWatch, Key};
use ordering::Candidate;
use recall::Recall;

/// Where moves are listed a few at a time, the first batch has this many, and each later batch is
/// this many times larger.
const BATCH: usize = 8;

/// Once this many moves are waiting on the line, deeper positions keep just one each, and list
/// their moves again to find the next. That bounds the memory of a very long line.
const MOST_WAITING: usize = 1 << 16;

/// Only this many positions from the root are checked for results from other threads.
const DEEPEST_CATCH_UP: usize = 64;

/// In place of a count of listed moves: all of them have been listed.
const ALL_LISTED: u32 = u32::MAX;

/// A position on the present line.
struct Frame<K, H> {
    key: K,
    /// The tag of the move that led here.
    tag: u32,
    target: Verdict,
    /// Its untried moves run from this index to the end of the candidates, with the best last.
    first: u32,
    /// How many of its moves have been listed so far.
    listed: u32,
    /// The first move is never put off for another thread. `deferred` counts the later ones that
    /// are.
    has_tried_one: bool,
    deferred: u8,
    work_before: u64,
    height: H,
}

/// One thread's search. `K` and `H` are the `Key` and `Height` types of its space, which is the
/// game behind the `SearchSpace` trait.
pub struct Searcher<K, H> {
    frames: Vec<Frame<K, H>>,
    candidates: Vec<Candidate<K>>,
    watch: CycleWatch,
    recall: Recall<K>,
    /// Whether the last frame has found a move that reaches its target.
    is_reached: bool,
    /// Whether the game can end in a draw. If not, one search settles both targets.
    draws: bool,
    /// The option whose evaluation failed, if that is what ended the search.
    failed_option: Option<K>,
    /// Whether the last run stopped between two steps, so that it can be taken up again.
    can_go_on: bool,
    /// The space's count of work when the last run stopped.
    work_at_stop: u64,
    /// The search pauses when its line is longer than this.
    pub longest_line: usize,
}

impl<K, H> Default for Searcher<K, H> {
    fn default() -> Self {
        Self {
            frames: Vec::new(),
            candidates: Vec::new(),
            watch: CycleWatch::default(),
            recall: Recall::default(),
            is_reached: false,
            draws: false,
            failed_option: None,
            can_go_on: false,
            work_at_stop: 0,
            longest_line: usize::MAX,
        }
    }
}

/// The verdict of a position, from searches that each tell whether it reaches one target. It is
/// `None` if one of them has paused.
pub fn verdict_by_targets<E>(
    draws: bool,
    mut reaches: impl FnMut(Verdict) -> Result<Option<bool>, E>,
) -> Result<Option<Verdict>, E> {
    for target in [Verdict::Win, Verdict::Draw].into_iter().take(if draws { 2 } else { 1 }) {
        match reaches(target)? {
            Some(false) => {}
            reached => return Ok(reached.map(|_| target)),
        }
    }
    Ok(Some(Verdict::Loss))
}

/// The verdict that the opponent must reach in order to deny the mover a target.
#[inline(always)]
pub fn reply_target(target: Verdict) -> Verdict {
    if target == Verdict::Win { Verdict::Draw } else { Verdict::Win }
}

/// Whether a position reaches a target, if the table tells.
#[inline(always)]
fn look_up<S: SearchSpace>(
    space: &mut S,
    key: &S::Key,
    target: Verdict,
    draws: bool,
) -> Result<Option<bool>, S::Halt> {
    settle(space.bounds(key)?, target, draws)
}

/// Whether a position reaches a target, if its bounds tell.
#[inline(always)]
fn settle<E: Halt>(bounds: Bounds, target: Verdict, draws: bool) -> Result<Option<bool>, E> {
    if draws {
        return Ok(bounds.reach(target));
    }
    // No ending is a draw, so this search takes "not a win" for a loss. But endless play is a draw
    // too, and retrograde analysis may have put one in the table. So only exact verdicts can be
    // used.
    if bounds == Bounds::exactly(Verdict::Draw) {
        return Err(Halt::cycle());
    }
    let [wins, loses] = [Verdict::Win, Verdict::Loss].map(|own| bounds == Bounds::exactly(own));
    Ok((wins | loses).then_some(wins))
}

impl<K: Key, H: Copy> Searcher<K, H> {
    /// The positions from the root to where the search stopped.
    pub fn line(&self) -> impl Iterator<Item = &K> {
        self.frames.iter().map(|frame| &frame.key).chain(&self.failed_option)
    }

    /// Whether the mover at `root` reaches `target`. If the last call asked the same and was
    /// stopped, this one goes on from there.
    ///
    /// It returns `None` if it has paused, because the table is full, the line is too long, or
    /// another thread says so.
    pub fn reaches<S: SearchSpace<Key = K, Height = H>>(
        &mut self,
        space: &mut S,
        ordering: &mut MoveOrdering,
        root: K,
        target: Verdict,
        draws: bool,
    ) -> Result<Option<bool>, S::Halt> {
        if let Some(known) = look_up(space, &root, target, draws)? {
            return Ok(Some(known));
        }
        let is_same_question = self.frames.first().is_some_and(|first| {
            space.words(&first.key) == space.words(&root)
                && first.target == target
                && self.draws == draws
        });
        if std::mem::take(&mut self.can_go_on) && is_same_question {
            self.discount_others_work(space);
        } else {
            self.failed_option = None;
            self.frames.clear();
            self.candidates.clear();
            self.watch = CycleWatch::default();
            self.is_reached = false;
            self.draws = draws;
            self.push(space, Candidate { key: root, tag: 0, score: 0 }, target);
            // Below the root, endings are found when the move to them is generated or evaluated.
            if let Some(verdict) = space.ending(&root)? {
                return Ok(Some(verdict >= target));
            }
        }
        self.recall.prepare(space, root);
        let reached = self.run(space, ordering);
        self.work_at_stop = space.work();
        reached.inspect(|reached| self.can_go_on = reached.is_none())
    }

    /// Leaves out of each frame's cost the work that other strategies have done in the space since
    /// the last run. Costs guide the move ordering, which must not depend on where turns end.
    fn discount_others_work<S: SearchSpace>(&mut self, space: &S) {
        let others = space.work() - self.work_at_stop;
        if others > 0 {
            self.frames.iter_mut().for_each(|frame| frame.work_before += others);
        }
    }

    fn run<S: SearchSpace<Key = K, Height = H>>(
        &mut self,
        space: &mut S,
        ordering: &mut MoveOrdering,
    ) -> Result<Option<bool>, S::Halt> {
        let has_threads = space.busy().is_some();
        let mut next_look = space.work();
        loop {
            if has_threads && space.work() >= next_look {
                next_look = space.work() + S::TUNING.work_between_looks;
                if !space.synchronise()? {
                    return Ok(None);
                }
                self.catch_up(space)?;
            }
            let depth = self.frames.len() - 1;
            let frame = &mut self.frames[depth];
            let reply = reply_target(frame.target);
            if !self.is_reached && self.candidates.len() > frame.first as usize {
                let Some(option) = self.candidates.pop() else { continue };
                // The searches of its siblings may have settled it since it was listed.
                let bounds = self.recall.bounds(space, &option.key, depth + 1)?;
                if let Some(is_refuted) = settle::<S::Halt>(bounds, reply, self.draws)? {
                    self.is_reached = !is_refuted;
                    continue;
                }
                let is_costly = || ordering.work_at(depth + 1) >= S::TUNING.work_to_share;
                if has_threads && is_costly() && self.defer_if_busy(space, option)? {
                    continue;
                }
                self.frames[depth].has_tried_one = true;
                space.budget().grow(&mut self.frames, 1)?;
                self.push(space, option, reply);
                self.check_for_cycle(space)?;
                if self.frames.len() > self.longest_line {
                    return Ok(None);
                }
            } else if !self.is_reached && frame.listed != ALL_LISTED {
                self.is_reached = self.list(space, ordering)?;
            } else if !space.has_room() {
                return Ok(None);
            } else {
                self.leave(space, ordering, has_threads)?;
                if depth == 0 {
                    return Ok(Some(!self.is_reached));
                }
            }
        }
    }

    #[inline(always)]
    fn push<S: SearchSpace<Key = K, Height = H>>(
        &mut self,
        space: &S,
        option: Candidate<K>,
        target: Verdict,
    ) {
        self.frames.push(Frame {
            key: option.key,
            tag: option.tag,
            target,
            first: self.candidates.len() as u32,
            listed: 0,
            has_tried_one: false,
            deferred: 0,
            work_before: space.work(),
            height: space.height(),
        });
    }

    #[inline(always)]
    fn check_for_cycle<S: SearchSpace<Key = K>>(&mut self, space: &S) -> Result<(), S::Halt> {
        let repeat = self.watch.first_repeat(
            &self.frames,
            |frame| space.words(&frame.key),
            space.budget(),
        )?;
        if repeat.is_some() { Err(Halt::cycle()) } else { Ok(()) }
    }

    /// Lists more moves of the last frame. Returns whether one of them is known to reach its
    /// target.
    #[inline(always)]
    fn list<S: SearchSpace<Key = K>>(
        &mut self,
        space: &mut S,
        ordering: &mut MoveOrdering,
    ) -> Result<bool, S::Halt> {
        let depth = self.frames.len() - 1;
        let first = self.candidates.len();
        let frame = &mut self.frames[depth];
        let target = frame.target;
        let listed = frame.listed as usize;
        let is_deep = !S::TUNING.must_estimate && first > MOST_WAITING;
        let is_in_batches = space.is_numeric() || is_deep || listed > 0;

        // A scan (see `SearchSpace::scan`) leaves out the moves that have been refuted, so all its
        // edges are untried. An ordinary listing repeats the first `listed` edges, which are
        // skipped.
        let most_scanned = if is_deep { 1 } else { BATCH * BATCH };
        let most = if is_in_batches { BATCH * listed.max(1) } else { usize::MAX };
        let listing = match space.scan(&frame.key, target, self.draws, most_scanned).transpose() {
            Some(scanned) => scanned.map(|expansion| (expansion, 0)),
            None => space.expand_some(&frame.key, most).map(|expansion| (expansion, listed)),
        };
        // Nothing has changed yet, so if the space stops here the same listing can be tried again.
        let (expansion, skipped) =
            listing.inspect_err(|halt| self.can_go_on = halt.stop().is_some())?;
        if listed == 0 && (expansion != Expansion::WinsAtOnce || space.is_numeric()) {
            space.budget().count_positions(1);
        }
        let count = space.edge_count();
        match expansion {
            Expansion::WinsAtOnce => return Ok(true),
            Expansion::Stuck(verdict) => {
                frame.listed = ALL_LISTED;
                return Ok(verdict >= target);
            }
            Expansion::Complete => frame.listed = ALL_LISTED,
            Expansion::Partial => frame.listed = count as u32,
        }

        space.budget().grow(&mut self.candidates, count)?;
        let work = ordering.work_at(depth + 1);
        if self.recall.uses_table(depth + 1) {
            space.prefetch_options(skipped);
        }
        for index in skipped..count {
            let edge = space.edge(index);
            debug_assert!(!edge.effect.again, "in a search an extra turn is a forced pass");
            let Some(key) = edge.to else {
                if Verdict::by_sign(edge.effect.gain) >= target {
                    return Ok(true);
                }
                continue;
            };
            let bounds = self.recall.measured_bounds(space, &key, depth + 1, work)?;
            match settle::<S::Halt>(bounds, reply_target(target), self.draws)? {
                Some(true) => {}
                Some(false) => return Ok(true),
                None => {
                    self.candidates.push(Candidate { key, tag: edge.tag, score: 0 });
                    if is_deep {
                        frame.listed = index as u32 + 1;
                        break;
                    }
                }
            }
        }

        if is_in_batches {
            ordering::put_smaller_keys_first(space, &mut self.candidates[first..]);
            return Ok(false);
        }
        let sorted = ordering.sort(space, &frame.key, target, depth, &mut self.candidates, first);
        sorted.map_err(|(halt, option)| {
            self.failed_option = Some(option);
            halt
        })
    }

    /// Records the result of the last frame, and hands it to the frame before.
    #[inline(always)]
    fn leave<S: SearchSpace<Key = K, Height = H>>(
        &mut self,
        space: &mut S,
        ordering: &mut MoveOrdering,
        has_threads: bool,
    ) -> Result<(), S::Halt> {
        let depth = self.frames.len() - 1;
        let frame = &self.frames[depth];
        let work = space.work() - frame.work_before;
        let was_searched = frame.listed > 0;
        // A win at once is as quick to find again as to look up, unless moves are very many.
        if was_searched || space.is_numeric() {
            let mut bounds = if self.draws {
                Bounds::of_target(frame.target, self.is_reached)
            } else {
                Bounds::exactly(Verdict::win_if(self.is_reached))
            };
            if self.recall.note(space, (&frame.key, bounds), depth, work) {
                if self.draws {
                    bounds = bounds.merged(space.bounds(&frame.key)?);
                }
                space.record(&frame.key, bounds, work)?;
            }
        }
        if has_threads && work >= S::TUNING.work_to_share / 16 {
            unmark(space, &frame.key)?;
        }
        // The move that led here succeeds exactly if the opponent's reply has failed.
        self.is_reached = !self.is_reached;
        if !space.is_numeric() {
            ordering.record::<S>(frame.tag, depth, self.is_reached, was_searched.then_some(work));
        }
        self.candidates.truncate(frame.first as usize);
        space.release(frame.height);
        self.frames.pop();
        Ok(())
    }

    /// Puts an option behind the others if another thread is searching it, and returns whether it
    /// did. Otherwise it marks the option as this thread's.
    fn defer_if_busy<S: SearchSpace<Key = K>>(
        &mut self,
        space: &mut S,
        option: Candidate<K>,
    ) -> Result<bool, S::Halt> {
        let hash = space.shared_hash(&option.key)?;
        let (Some(hash), Some(busy), Some(frame)) = (hash, space.busy(), self.frames.last_mut())
        else {
            return Ok(false);
        };
        let others = self.candidates.len() - frame.first as usize;
        let may_defer = frame.has_tried_one && usize::from(frame.deferred) < others.min(255);
        if may_defer && busy.has(hash) {
            frame.deferred += 1;
            self.candidates.insert(frame.first as usize, option);
            return Ok(true);
        }
        busy.add(hash);
        Ok(false)
    }

    /// Abandons the search of any position on the line that another thread has finished.
    fn catch_up<S: SearchSpace<Key = K>>(&mut self, space: &mut S) -> Result<(), S::Halt> {
        for depth in 0..self.frames.len().min(DEEPEST_CATCH_UP) {
            let frame = &mut self.frames[depth];
            if let Some(is_reached) = look_up(space, &frame.key, frame.target, self.draws)? {
                self.is_reached = is_reached;
                frame.listed = ALL_LISTED;
                self.candidates.truncate(frame.first as usize);
                return self
                    .frames
                    .drain(depth + 1..)
                    .try_for_each(|frame| unmark(space, &frame.key));
            }
        }
        Ok(())
    }
}

/// Tells the other threads that this one is no longer searching a position.
fn unmark<S: SearchSpace>(space: &mut S, key: &S::Key) -> Result<(), S::Halt> {
    if let (Some(hash), Some(busy)) = (space.shared_hash(key)?, space.busy()) {
        busy.remove(hash);
    }
    Ok(())
}
