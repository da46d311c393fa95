//! A packed solver: the compiled move generators and the table for one *packing*, which is an
//! encoding of a game's positions as keys of a fixed width. A `Job` is a question that it can run.
//!
//! Keys of 1, 2, 4 and 8 words each get their own copy of the machine code of every algorithm. A
//! [`Job`] is generic over that width, and [`AnySolver`] chooses the copy at run time.

use super::generators::{Generators, Records};
use super::parts::{FORM_PAYLOAD_BITS, NIMBER_PAYLOAD_BITS, NimberScratch};
use super::positions::{SCORE_PAYLOAD_BITS, SearchRules};
use super::winner::{SearchState, Worker};
use super::{PackedHalt, narrow, widen};
use crate::base::budget::{Budget, Stop};
use crate::engine::activity::Solvers;
use crate::engine::algorithms::minimax::Minimax;
use crate::engine::algorithms::nimbers::NimberSolver;
use crate::engine::algorithms::retrograde::LengthSolver;
use crate::engine::algorithms::values::Walk;
use crate::engine::game::packing::{
    KeySpace, MoveGenerators, Packing, Purpose, WIDEST_KEY, WideKey,
};
use crate::engine::game::{Play, Shortcut, Shortcuts};
use crate::engine::tables::{Bounds, PackedTable};
use crate::theory::{Player, Store};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A tick of copying one direct table to another covers this many entries.
const ENTRIES_COPIED_PER_TICK: usize = 64;

/// What the keys of a solver stand for, and what its table holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Method {
    /// Whole positions, with bounds on their verdicts.
    Search(Play),
    /// The same, while one *barred* position counts as a draw. It serves to test whether a move
    /// wins without coming back to that position (see `questions::progress`).
    Detour(Play),
    /// Whole positions with every move and its effect, and with bounds on their scores.
    Minimax(Play),
    /// Parts (independent summands), with their nimbers. A search gives the right nimber even if it
    /// misses a cycle, but the game then has no short value. So searches of a game that may have
    /// cycles keep their results apart.
    Nimbers { may_miss_cycles: bool },
    /// Parts, with their canonical forms.
    Forms,
}

impl Method {
    pub fn purpose(self) -> Purpose {
        match self {
            Self::Search(play) | Self::Detour(play) => Purpose::Search(play),
            Self::Minimax(play) => Purpose::Minimax(play),
            Self::Nimbers { .. } | Self::Forms => Purpose::Parts,
        }
    }

    fn payload_bits(self) -> u32 {
        match self {
            Self::Search(_) | Self::Detour(_) => Bounds::PAYLOAD_BITS,
            Self::Minimax(_) => SCORE_PAYLOAD_BITS,
            Self::Nimbers { .. } => NIMBER_PAYLOAD_BITS,
            Self::Forms => FORM_PAYLOAD_BITS,
        }
    }

    /// The words that a key and its payload need together, rounded up to 1, 2, 4 or 8. It is `None`
    /// if they need more.
    pub fn width(self, keys: KeySpace) -> Option<usize> {
        let words = (keys.bits + self.payload_bits() as usize).div_ceil(64).next_power_of_two();
        (words <= WIDEST_KEY).then_some(words)
    }
}

/// What a job may use besides its solver.
pub struct Resources<'a> {
    pub store: &'a mut Store,
    pub budget: &'a Budget,
    pub threads: usize,
    pub used: &'a mut Solvers,
    /// A search sets this if it meets a cycle.
    pub met_a_cycle: bool,
}

/// The position that a job is about.
pub struct Start<'a> {
    pub key: WideKey,
    pub mover: Player,
    pub packing: &'a mut dyn Packing,
}

/// A question for a packed solver. If it is stopped and then run again, it goes on where it was.
pub trait Job {
    type Answer;

    fn run<const N: usize>(
        &mut self,
        solver: &mut Solver<N>,
        start: Start<'_>,
        resources: &mut Resources<'_>,
    ) -> Result<Self::Answer, PackedHalt>;
}

/// The table and the generators for keys of `N` words, with the state of each algorithm. Only the
/// algorithms of its method ever run, and the state of the others stays empty.
pub struct Solver<const N: usize> {
    /// No other solver has this number, so a job can tell whether keys that it has kept are still
    /// good.
    pub(super) serial: u64,
    pub(super) table: PackedTable<N>,
    pub(super) rules: SearchRules,
    /// Whether retrograde analysis may give way to a shift graph.
    pub(super) may_shift: bool,
    pub(super) worker: Worker<N>,
    pub(super) search: SearchState<N>,
    pub(super) minimax: Minimax<[u64; N], ()>,
    /// One for each [`Measure`](crate::engine::Measure).
    pub(super) lengths: [LengthSolver<[u64; N]>; 2],
    pub(super) forms: Walk<[u64; N], Records<N>>,
    /// The full mex and the search for nimbers each keep their place while the other has its turn.
    pub(super) nimbers: [(NimberSolver<[u64; N], Records<N>>, NimberScratch); 2],
}

impl<const N: usize> Solver<N> {
    fn new(
        method: Method,
        generators: Generators,
        shortcuts: Shortcuts,
        budget: &Budget,
    ) -> Result<Box<Self>, Stop> {
        static SOLVERS_MADE: AtomicU64 = AtomicU64::new(0);
        let key_count = generators.keys.count.filter(|_| shortcuts.has(Shortcut::DirectTable));
        let play = match method.purpose() {
            Purpose::Search(play) | Purpose::Minimax(play) => play,
            Purpose::Parts => Play::Normal,
        };
        // A search for a detour must never overlook the entry of its barred position.
        let may_forget =
            shortcuts.has(Shortcut::RecentResults) && !matches!(method, Method::Detour(_));
        Ok(Box::new(Self {
            serial: SOLVERS_MADE.fetch_add(1, Relaxed),
            table: PackedTable::new(method.payload_bits(), key_count, budget)?,
            rules: SearchRules {
                play,
                evaluates: shortcuts.has(Shortcut::MoveEvaluation),
                may_forget,
            },
            may_shift: N == 1 && shortcuts.has(Shortcut::ShiftGraph),
            worker: Worker::new(generators),
            search: SearchState::default(),
            minimax: Minimax::default(),
            lengths: Default::default(),
            forms: Walk::default(),
            nimbers: Default::default(),
        }))
    }
}

/// A solver of any width.
pub enum AnySolver {
    One(Box<Solver<1>>),
    Two(Box<Solver<2>>),
    Four(Box<Solver<4>>),
    Eight(Box<Solver<WIDEST_KEY>>),
}

/// Evaluates an expression with a name bound to the solver, whatever its width.
macro_rules! at_any_width {
    ($any:expr, $solver:ident => $body:expr) => {
        match $any {
            AnySolver::One($solver) => $body,
            AnySolver::Two($solver) => $body,
            AnySolver::Four($solver) => $body,
            AnySolver::Eight($solver) => $body,
        }
    };
}

impl AnySolver {
    /// The generators must have been compiled for the [`Method::width`] of these keys.
    pub fn new(
        method: Method,
        compiled: MoveGenerators,
        keys: KeySpace,
        shortcuts: Shortcuts,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let generators = Generators::new(compiled, keys);
        Ok(match method.width(keys) {
            Some(1) => Self::One(Solver::new(method, generators, shortcuts, budget)?),
            Some(2) => Self::Two(Solver::new(method, generators, shortcuts, budget)?),
            Some(4) => Self::Four(Solver::new(method, generators, shortcuts, budget)?),
            _ => Self::Eight(Solver::new(method, generators, shortcuts, budget)?),
        })
    }

    pub fn run<J: Job>(
        &mut self,
        job: &mut J,
        start: Start<'_>,
        resources: &mut Resources<'_>,
    ) -> Result<J::Answer, PackedHalt> {
        at_any_width!(self, solver => job.run(solver, start, resources))
    }

    /// The generators of the first thread.
    pub fn generators(&self) -> &Generators {
        at_any_width!(self, solver => &solver.worker.generators)
    }

    /// The number of places in its table, full or free.
    pub fn places(&self) -> usize {
        at_any_width!(self, solver => solver.table.places())
    }

    /// The key and the payload at one place of its table.
    pub fn entry(&self, place: usize) -> Option<(WideKey, u32)> {
        at_any_width!(self, solver => solver.table.at(place).map(|(key, own)| (widen(&key), own)))
    }

    /// The solver, if its keys have one word and it has a scan, which needs a direct table.
    #[inline(always)]
    pub(super) fn scanning(&mut self) -> Option<&mut Solver<1>> {
        let Self::One(solver) = self else { return None };
        solver.worker.generators.compiled.scan.is_some().then_some(solver)
    }

    /// Copies the table of a solver with narrower keys, if both tables are direct and their keys
    /// are boxes of ints. Returns whether it did.
    pub fn copy_rows(&mut self, narrower: &Self, budget: &Budget) -> Result<bool, Stop> {
        let (Self::One(new), Self::One(old)) = (self, narrower) else { return Ok(false) };
        let [Some(outer), Some(inner)] = [&**new, old]
            .map(|solver| solver.worker.generators.keys.axes.filter(|_| solver.table.is_direct()))
        else {
            return Ok(false);
        };
        if !outer.contains(&inner) {
            return Ok(false);
        }
        inner.each_row(&outer, |from, to, length| {
            let row = old.table.direct[from..][..length].iter().map(|entry| entry.load(Relaxed));
            // Writing only what is known leaves the pages of unsolved regions untouched.
            for (entry, payload) in new.table.direct[to..].iter().zip(row) {
                if payload != 0 {
                    entry.store(payload, Relaxed);
                }
            }
            budget.spend(1 + length / ENTRIES_COPIED_PER_TICK)
        })?;
        Ok(true)
    }

    /// Adds the entry of a part that the generators cannot expand, so that work can go on past it.
    pub fn settle(&mut self, key: &WideKey, payload: u32, budget: &Budget) -> Result<(), Stop> {
        self.insert(key, payload, budget)?;
        at_any_width!(self, solver => {
            solver.forms.abandon(narrow(key));
            for (nimbers, scratch) in &mut solver.nimbers {
                nimbers.abandon(narrow(key));
                scratch.abandon(key[0]);
            }
        });
        Ok(())
    }

    /// Adds an entry that a solver of the same method has found.
    pub fn insert(&mut self, key: &WideKey, payload: u32, budget: &Budget) -> Result<(), Stop> {
        at_any_width!(self, solver => solver.table.insert(&narrow(key), payload, budget))
    }
}
