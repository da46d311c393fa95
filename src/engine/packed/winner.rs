//! The jobs that find who wins on *packed* keys, which hold a position in `N` machine words.
//!
//! They run the depth-first search, on one thread or on several that share the table, and turn to
//! retrograde analysis if that meets a cycle. In a game of ints, an analysis that grows large gives
//! way to a [`ShiftGraph`], and goes on only if that gives up.
//!
//! The table cannot grow while threads are using it. So each thread is given an allowance of free
//! slots, and the search pauses when one has used its allowance up.

use super::generators::{Generators, Records};
use super::positions::{Positions, SearchRules, Signals, Verdicts};
use super::shift_graph::ShiftGraph;
use super::solver::{Job, Resources, Solver, Start};
use super::{PackedHalt, narrow};
use crate::base::budget::{Budget, Stop};
use crate::base::host::Job as ThreadJob;
use crate::base::stack::stack_bytes;
use crate::engine::algorithms::retrograde::{Analysis, FIRST_ROUND, ROOT, Reach};
use crate::engine::algorithms::search::{MoveOrdering, Searcher, verdict_by_targets};
use crate::engine::game::packing::WON;
use crate::engine::game::packing::header::DRAWS;
use crate::engine::game::{Position, Verdict};
use crate::engine::space::SummandStack;
use crate::engine::tables::{Bounds, PackedTable, must_evict};
use crate::theory::Player;
use std::sync::atomic::Ordering::Relaxed;

/// A search calls on other threads once it has done this much work.
const WORK_WORTH_THREADS: u64 = 2_000_000;

/// Until then, it pauses after storing this many results, to check whether it has done that much.
const RESULTS_BETWEEN_LOOKS: usize = 1 << 12;

/// Each round of retrograde analysis is this many times as long as the last. Listing packed
/// positions costs little more than propagating through them, so the rounds should be few.
const GROWTH_OF_ROUNDS: u64 = 8;

/// A shift graph is tried after the third round of an analysis, which has this many ticks.
const ROUND_BEFORE_SHIFTS: u64 = FIRST_ROUND * GROWTH_OF_ROUNDS.pow(2);

/// All that one thread needs. The alignment keeps two workers off the same cache lines.
#[repr(align(128))]
pub struct Worker<const N: usize> {
    pub generators: Generators,
    pub records: Records<N>,
    searcher: Searcher<[u64; N], ()>,
    ordering: MoveOrdering,
}

/// Whether the mover at a key reaches a target, in a game that may have draws.
#[derive(Clone, Copy)]
struct Goal<const N: usize> {
    key: [u64; N],
    target: Verdict,
    draws: bool,
}

/// How one thread's run ended: with an answer, with `None` for a pause, or with an error.
type RunResult = Result<Option<bool>, PackedHalt>;

impl<const N: usize> Worker<N> {
    pub fn new(generators: Generators) -> Self {
        Self {
            generators,
            records: Records::default(),
            searcher: Searcher::default(),
            ordering: MoveOrdering::default(),
        }
    }

    /// Searches until it has the answer or must pause. Also returns how many slots of the table it
    /// filled.
    fn search(
        &mut self,
        goal: Goal<N>,
        table: Verdicts<'_, N>,
        budget: &Budget,
    ) -> (RunResult, usize) {
        let Self { generators, records, searcher, ordering } = self;
        let room = table.room;
        let mut space = Positions::new(generators, records, table, budget);
        let result = searcher.reaches(&mut space, ordering, goal.key, goal.target, goal.draws);
        if let Some(signals) = space.table.signals {
            signals.must_pause.store(true, Relaxed);
        }
        (result, room - space.table.room)
    }

    /// The space for an algorithm that reads the table of verdicts, and adds nothing to it.
    pub fn reading<'a>(
        &'a mut self,
        table: &'a PackedTable<N>,
        rules: SearchRules,
        budget: &'a Budget,
    ) -> Positions<'a, N, Verdicts<'a, N>> {
        let table = Verdicts { table, room: 0, signals: None, rules };
        Positions::new(&mut self.generators, &mut self.records, table, budget)
    }
}

/// What the jobs of this file keep between their turns.
#[derive(Default)]
pub struct SearchState<const N: usize> {
    helpers: Vec<Worker<N>>,
    /// The root that was last asked about, and the first worker's count of work when its search
    /// began.
    last_root: Option<[u64; N]>,
    work_before: u64,
    /// The key that `LosesWithoutReturn` has stored in the table as a draw, whatever its true
    /// verdict.
    barred: Option<[u64; N]>,
    /// The retrograde analysis of the last root whose search met a cycle.
    analysis: Option<Analysis<[u64; N]>>,
    /// The last shift graph, unless it has given up.
    shift_graph: Option<ShiftGraph>,
    pub has_met_a_cycle: bool,
}

impl<const N: usize> Solver<N> {
    /// The key under which a position is searched, or else its verdict if the game is over.
    pub(super) fn enter(
        &mut self,
        key: &[u64],
        mover: Player,
        budget: &Budget,
    ) -> Result<Result<[u64; N], Verdict>, PackedHalt> {
        // The generator treats the position as a move by the opponent, which may win, draw or lose
        // at once.
        let Worker { generators, records, .. } = &mut self.worker;
        let status = generators.enter(key, mover, records, budget)?;
        Ok(match (records.height() > 0).then(|| records.at(0)) {
            _ if status == WON => Err(Verdict::Loss),
            Some((header, _)) if header & DRAWS != 0 => Err(Verdict::Draw),
            Some((_, key)) => Ok(key),
            None => Err(Verdict::Win),
        })
    }

    fn reaches(&mut self, goal: Goal<N>, resources: &Resources<'_>) -> Result<bool, PackedHalt> {
        let Resources { budget, threads, .. } = *resources;
        if self.search.last_root.replace(goal.key) != Some(goal.key) {
            self.search.work_before = self.worker.generators.meter.work;
        }
        loop {
            if self.table.room < threads.max(64) {
                self.make_room(budget)?;
            }
            let work = self.worker.generators.meter.work - self.search.work_before;
            let (result, filled) = if threads > 1 && work > WORK_WORTH_THREADS {
                self.search_together(goal, threads, budget)
            } else {
                let most = if threads > 1 { RESULTS_BETWEEN_LOOKS } else { usize::MAX };
                let room = self.table.room.min(most);
                let table = Verdicts { table: &self.table, room, signals: None, rules: self.rules };
                self.worker.search(goal, table, budget)
            };
            self.table.room -= filled;
            if let Some(is_reached) = result? {
                return Ok(is_reached);
            }
        }
    }

    /// Runs every thread until one of them has the answer or must pause.
    fn search_together(
        &mut self,
        goal: Goal<N>,
        threads: usize,
        budget: &Budget,
    ) -> (RunResult, usize) {
        let signals = Signals::default();
        let access = || Verdicts {
            table: &self.table,
            room: self.table.room / threads,
            signals: Some(&signals),
            rules: self.rules,
        };
        let helpers = &mut self.search.helpers;
        helpers.resize_with(threads - 1, || Worker::new(self.worker.generators.duplicate()));
        let mut results: Vec<(RunResult, usize)> = (0..threads).map(|_| (Ok(None), 0)).collect();
        let (own, others) = results.split_at_mut(1);
        let jobs = helpers.iter_mut().zip(others).map(|(helper, result)| -> ThreadJob<'_> {
            let budget = budget.fork();
            let table = access();
            Box::new(move || {
                *result = helper.search(goal, table, &budget);
                budget.report_positions();
            })
        });
        budget.host().run_beside(jobs.collect(), stack_bytes(), &mut || {
            own[0] = self.worker.search(goal, access(), budget);
        });
        let filled = results.iter().map(|result| result.1).sum();
        // An answer from any thread counts before an error, and an error before a pause.
        results.sort_by_key(|result| match result.0 {
            Ok(Some(_)) => 0,
            Err(_) => 1,
            Ok(None) => 2,
        });
        (results.swap_remove(0).0, filled)
    }

    #[cold]
    fn make_room(&mut self, budget: &Budget) -> Result<(), Stop> {
        if !must_evict(self.table.places() / 2, self.table.growth(), budget) {
            return self.table.grow(budget);
        }
        self.table.evict();
        self.store_barred(budget)
    }

    /// Stores the barred key as a draw. An eviction may drop that entry, so this follows each one.
    fn store_barred(&mut self, budget: &Budget) -> Result<(), Stop> {
        let draw = Bounds::exactly(Verdict::Draw).payload(0);
        self.search.barred.map_or(Ok(()), |barred| self.table.insert(&barred, draw, budget))
    }

    /// Moves the verdicts of the last retrograde analysis into the table, where later searches will
    /// find them.
    /// If memory is short it moves only some, as they can be found again.
    fn retire_analysis(&mut self, budget: &Budget) {
        let Some(Analysis { graph, .. }) = self.search.analysis.take() else { return };
        let _ = graph.solved().try_for_each(|(node, verdict)| {
            self.table.insert(
                &narrow(graph.words(node)),
                Bounds::exactly(verdict).payload(0),
                budget,
            )
        });
    }
}

/// The verdict of a key, if there is a shift graph that can take it and does not give up.
fn by_shifts(
    graph: &mut Option<ShiftGraph>,
    key: u64,
    generators: &mut Generators,
    budget: &Budget,
) -> Result<Option<Verdict>, PackedHalt> {
    graph.iter_mut().for_each(|graph| graph.add_root(key));
    let Some(reaching) = graph.as_mut().filter(|graph| graph.reaches(key)) else { return Ok(None) };
    let verdict = reaching.solve(key, generators, budget)?;
    graph.take_if(|_| verdict.is_none());
    Ok(verdict)
}

/// The verdict of a position. `draws` says whether an ending of the game is a draw.
pub struct WhoWins {
    pub draws: bool,
}

impl Job for WhoWins {
    type Answer = Verdict;

    fn run<const N: usize>(
        &mut self,
        solver: &mut Solver<N>,
        start: Start<'_>,
        resources: &mut Resources<'_>,
    ) -> Result<Verdict, PackedHalt> {
        let Self { draws } = *self;
        let budget = resources.budget;
        resources.used.search = true;
        let key = match solver.enter(&start.key, start.mover, budget)? {
            Ok(key) => key,
            Err(verdict) => return Ok(verdict),
        };
        // The verdicts of an earlier analysis may spare this search a cycle that it would have met.
        resources.met_a_cycle = solver.search.has_met_a_cycle;
        let shift_graph = &mut solver.search.shift_graph;
        if let Some(verdict) =
            by_shifts(shift_graph, key[0], &mut solver.worker.generators, budget)?
        {
            return Ok(verdict);
        }
        if let Some(Analysis { graph, .. }) = &solver.search.analysis {
            if let Some(verdict) = graph.find(&key).and_then(|node| graph.verdict(node)) {
                return Ok(verdict);
            } else if graph.words(ROOT) != key {
                solver.retire_analysis(budget);
            }
        }
        let analysis = match &mut solver.search.analysis {
            Some(analysis) => analysis,
            None => {
                let reaches =
                    |target| solver.reaches(Goal { key, target, draws }, resources).map(Some);
                match verdict_by_targets(draws, reaches) {
                    Err(PackedHalt::Cycle) => {}
                    verdict => return Ok(verdict?.expect("the search goes on after every pause")),
                }
                solver.search.has_met_a_cycle = true;
                // Only the analysis can find its verdicts again, so no search may overlook them.
                solver.rules.may_forget = false;
                let mut analysis = Analysis::new(&key, Reach::Winner, budget)?;
                analysis.start_round(FIRST_ROUND);
                solver.search.analysis.insert(analysis)
            }
        };
        resources.met_a_cycle = true;
        loop {
            analysis.list(&mut solver.worker.reading(&solver.table, solver.rules, budget))?;
            analysis.propagate(false, budget)?;
            if let Some(verdict) = analysis.graph.verdict(ROOT) {
                return Ok(verdict);
            }
            assert!(!analysis.is_complete(), "a graph with nothing left to list decides its root");
            let ticks = analysis.round_ticks;
            analysis.start_round(ticks.saturating_mul(GROWTH_OF_ROUNDS));
            if solver.may_shift && ticks == ROUND_BEFORE_SHIFTS {
                let generators = &mut solver.worker.generators;
                let shift_graph = &mut solver.search.shift_graph;
                *shift_graph = ShiftGraph::new(key[0], &generators.keys, budget);
                if let Some(verdict) = by_shifts(shift_graph, key[0], generators, budget)? {
                    return Ok(verdict);
                }
            }
        }
    }
}

/// Whether the mover loses even if play that comes back to `barred`, with the other player to move,
/// is a draw. That tells whether the move from `barred` to the start wins without coming back. The
/// solver must have been made for `Method::Detour`, which has a table of its own, because the
/// results hold only while that position counts as a draw.
pub struct LosesWithoutReturn<'a> {
    pub barred: &'a dyn Position,
}

impl Job for LosesWithoutReturn<'_> {
    type Answer = bool;

    fn run<const N: usize>(
        &mut self,
        solver: &mut Solver<N>,
        start: Start<'_>,
        resources: &mut Resources<'_>,
    ) -> Result<bool, PackedHalt> {
        let budget = resources.budget;
        resources.used.search = true;
        let key = match solver.enter(&start.key, start.mover, budget)? {
            Ok(key) => key,
            Err(verdict) => return Ok(verdict == Verdict::Loss),
        };
        let other = start.mover.other();
        let barred = start.packing.key(self.barred, other).ok_or(PackedHalt::BailedOut)?;
        let barred = solver.enter(&barred, other, budget)?.map_err(|_| PackedHalt::BailedOut)?;
        if solver.search.barred != Some(barred) {
            solver.table.clear();
            solver.worker.searcher = Searcher::default();
            solver.search = SearchState { barred: Some(barred), ..SearchState::default() };
            solver.store_barred(budget)?;
        }
        Ok(!solver.reaches(Goal { key, target: Verdict::Draw, draws: true }, resources)?)
    }
}
