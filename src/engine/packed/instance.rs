//! A *solver instance*: one packing, with the solver that is compiled for it. A *packing* encodes
//! positions as keys of a fixed width. It serves one *family*: the positions of a game that agree
//! in the fields that no move changes.
//!
//! A packing is chosen from the position that was asked about, and nothing is compiled until a job
//! is run. If a later position does not fit the keys, the packing is widened and compiled again,
//! and the results in the old table are migrated to the new one.

use super::PackedHalt;
use super::short::{ShortAnswer, or_given_up};
use super::solver::{AnySolver, Job, Method, Resources, Start};
use crate::base::budget::{Budget, Stop};
use crate::base::wording::counted;
use crate::engine::game::packing::{KeySpace, Packing, Refusal, SOLVED, WideKey};
use crate::engine::game::{Kernel, Position, Shortcut, Shortcuts, Term};
use crate::theory::{Id, Player, Store};

/// Positions that outgrow their keys more often than this are left to the boxed solvers, whose keys
/// have any length.
pub(super) const MOST_WIDENINGS: u32 = 32;

/// A family keeps this many instances, for boards of different shapes and for different methods.
const MOST_INSTANCES: usize = 8;

/// Compiling may take this many ticks at first, which is twice its usual cost. Each time that the
/// allowance proves too small, it grows by the factor below.
const FIRST_TICKS_TO_COMPILE: u64 = 120_000;
const GROWTH_OF_TICKS_TO_COMPILE: u64 = 4;

/// A game of ints gets a direct table from the start if it has at most this many keys. Its scans
/// are several times quicker than hashing, and the table takes at most 32 MB.
const KEYS_INDEXED_AT_ONCE: usize = 1 << 24;

/// After a widening, a table stays direct if it grows by at most this factor.
const GROWTH_OF_A_DIRECT_TABLE: usize = 8;

/// After this many widenings, keys count as sparse if the table has room for the given number of
/// keys for each position expanded. It is then hashed, until it has filled enough to become direct.
const WIDENINGS_OF_A_SPARSE_TABLE: u32 = 5;
const KEYS_PER_ENTRY_OF_A_SPARSE_TABLE: usize = 64;

/// A table is migrated in this many passes, each of which takes entries from all over it.
const STRIDE: usize = 251;

const LOOPY_VALUES: &str = "play can go round, and loopy values are not compiled";

/// If an instance's cases have little in common, its table is emptied after this many expansions,
/// which keeps it in the processor's cache. But it lasts for at least the given number of its
/// largest questions, since neighbouring questions are often about one board.
const EXPANSIONS_BETWEEN_EMPTYINGS: u64 = 1 << 14;
const QUESTIONS_BETWEEN_EMPTYINGS: u64 = 16;

/// The counts of an instance's expansions from which it decides when to empty its table.
#[derive(Default)]
struct TableAge {
    when_emptied: u64,
    when_last_answered: u64,
    of_largest_question: u64,
}

/// One packing and its solver. `R` is whatever the owner records about the instance.
pub struct Instance<R> {
    pub record: R,
    method: Method,
    packing: Box<dyn Packing>,
    solver: Option<AnySolver>,
    /// The packing and the solver from before a widening, whose table has yet to be migrated.
    to_migrate: Option<(Box<dyn Packing>, AnySolver)>,
    pub widenings: u32,
    ticks_to_compile: u64,
    /// Whether its game has `assume` lines. They are tested on samples of the table, and a direct
    /// table that is nearly empty gives none.
    is_sampled: bool,
    /// Whether play uses so few of the possible keys that a direct table would be mostly empty.
    has_sparse_keys: bool,
    /// It has bailed out, and will not be used again.
    is_retired: bool,
    /// Why the rules could not be compiled, or why they were given up.
    obstacle: Option<Refusal>,
    /// The expansions that its solvers have made.
    pub expansions: u64,
    table_age: TableAge,
}

fn not_compiled(obstacle: &Refusal) -> String {
    format!("not compiled: {obstacle}")
}

impl<R> Instance<R> {
    /// Whether it has never been asked to run a job.
    pub fn is_new(&self) -> bool {
        !self.is_compiled()
            && self.to_migrate.is_none()
            && self.ticks_to_compile == FIRST_TICKS_TO_COMPILE
    }

    pub fn is_compiled(&self) -> bool {
        self.solver.is_some()
    }

    /// Whether the boxed solvers apply a fact, such as a split into parts, that the compiled rules
    /// do not, and that may save more than a constant factor.
    pub fn lacks_a_fact(&self) -> bool {
        self.solver.as_ref().is_some_and(|solver| solver.generators().compiled.lacks_a_fact)
    }

    /// How many symmetries the compiled rules apply, with the identity.
    pub fn symmetries(&self) -> usize {
        self.solver.as_ref().map_or(1, |solver| solver.generators().compiled.symmetries)
    }

    /// Whether it scans a direct table, as only a game of ints can.
    pub fn is_dense(&self) -> bool {
        matches!(&self.solver, Some(AnySolver::One(solver))
            if solver.table.is_direct() && solver.worker.generators.compiled.scan.is_some())
    }

    /// Whether a search on its present keys has met a cycle.
    #[inline(always)]
    pub fn has_met_a_cycle(&self) -> bool {
        matches!(&self.solver, Some(AnySolver::One(solver)) if solver.search.has_met_a_cycle)
    }

    /// The serial number of its solver, if that has keys of one word.
    #[inline(always)]
    pub fn serial(&self) -> Option<u64> {
        if let Some(AnySolver::One(solver)) = &self.solver { Some(solver.serial) } else { None }
    }

    pub fn key_space(&self) -> KeySpace {
        self.packing.key_space()
    }

    /// The position of a key of one word.
    pub fn position(&self, key: u64) -> Term {
        self.packing.position(&super::widen(&[key])).0
    }

    /// The key of a position, if the keys have one word and hold it.
    pub fn short_key(&mut self, position: &dyn Position, mover: Player) -> Option<u64> {
        Some(self.packing.key(position, mover)?[0])
    }

    /// The answer for a key, if the instance [is dense](Self::is_dense) and that takes little work.
    /// `draws` says whether an ending of the game is a draw.
    #[inline(always)]
    pub fn answer_shortly(
        &mut self,
        key: u64,
        draws: bool,
        budget: &Budget,
    ) -> Result<Option<ShortAnswer>, Stop> {
        let Some(solver) = self.solver.as_mut().and_then(AnySolver::scanning) else {
            return Ok(None);
        };
        Ok(match self.method {
            Method::Search(_) => {
                or_given_up(solver.short_verdict(key, draws, budget))?.map(ShortAnswer::Verdict)
            }
            Method::Nimbers { .. } => {
                or_given_up(solver.short_nimber(key, budget))?.map(ShortAnswer::Nimber)
            }
            _ => None,
        })
    }

    /// The game of a key that a generator has bailed out on, if the solver needs only its value.
    pub fn called_out(&self, key: &WideKey) -> Option<Term> {
        self.packing.calls_out(key).then(|| self.packing.position(key).0)
    }

    /// Stores the value of a game that was [called out](Self::called_out) for.
    pub fn settle(
        &mut self,
        key: &WideKey,
        value: Id,
        store: &Store,
        budget: &Budget,
    ) -> Result<(), PackedHalt> {
        let payload = match (self.method, store.as_nimber(value)) {
            (Method::Forms, _) => value.0 + 1,
            (_, Some(nimber)) if nimber < SOLVED.into() => SOLVED | nimber as u32,
            _ => return Err(PackedHalt::BailedOut),
        };
        Ok(self.solver.as_mut().ok_or(PackedHalt::BailedOut)?.settle(key, payload, budget)?)
    }

    /// Gives the compiled rules up for good, and notes why.
    pub fn retire(&mut self, halt: &PackedHalt, budget: &Budget) {
        let obstacle = match halt {
            PackedHalt::Stuck(key) | PackedHalt::Outgrown(key) => {
                // The reason is only for a report, so it is not charged to the question.
                let account = budget.fork();
                let find = || self.packing.obstacle(key, &account);
                account.within(self.ticks_to_compile, find).ok().flatten().flatten()
            }
            PackedHalt::Cycle => Some(Refusal::unplaced(LOOPY_VALUES)),
            _ => None,
        };
        self.obstacle = self.obstacle.take().or(obstacle);
        self.is_retired = true;
        self.solver = None;
        self.to_migrate = None;
    }

    fn describe(&self) -> Option<String> {
        if let Some(obstacle) = &self.obstacle {
            return Some(not_compiled(obstacle));
        }
        let bits = self.is_compiled().then(|| self.packing.key_space().bits)?;
        let symmetries = match self.symmetries() {
            1 => String::new(),
            count => format!(", with {count} symmetries derived from the rules"),
        };
        let mut others = self.packing.other_games();
        others.sort_unstable();
        others.dedup();
        let others = if others.is_empty() {
            String::new()
        } else {
            format!(", together with those of {}", others.join(", "))
        };
        Some(format!("positions packed into {}{symmetries}{others}", counted(bits, "bit")))
    }

    fn repack(&mut self, wider: Box<dyn Packing>) {
        let old = std::mem::replace(&mut self.packing, wider);
        // The results of `Method::Detour` hold only while one position counts as a draw, so they
        // are not migrated.
        if let Some(solver) = self.solver.take()
            && !matches!(self.method, Method::Detour(_))
        {
            self.to_migrate = Some((old, solver));
        }
    }

    /// Runs a job on a position that the keys hold. It widens them and compiles again if the job
    /// outgrows them.
    pub fn run<J: Job>(
        &mut self,
        job: &mut J,
        start: (&dyn Position, Player),
        shortcuts: Shortcuts,
        resources: &mut Resources<'_>,
    ) -> Result<J::Answer, PackedHalt> {
        let budget = resources.budget;
        loop {
            self.compile(shortcuts, budget)?;
            match self.run_as_compiled(job, start, resources) {
                Err(PackedHalt::Outgrown(key)) if self.widenings < MOST_WIDENINGS => {
                    let wider =
                        self.packing.widened(&key, budget)?.ok_or(PackedHalt::Outgrown(key))?;
                    self.widenings += 1;
                    self.repack(wider);
                }
                Ok(answer) if self.packing.has_unrelated_cases() => {
                    budget.beyond_allowance(|| self.empty_table_if_stale(shortcuts, budget))?;
                    return Ok(answer);
                }
                result => return result,
            }
        }
    }

    /// After a question has been answered, starts a new table if the old one has grown large.
    fn empty_table_if_stale(&mut self, shortcuts: Shortcuts, budget: &Budget) -> Result<(), Stop> {
        let age = &mut self.table_age;
        let before = std::mem::replace(&mut age.when_last_answered, self.expansions);
        age.of_largest_question = age.of_largest_question.max(self.expansions - before);
        let lifetime =
            EXPANSIONS_BETWEEN_EMPTYINGS.max(QUESTIONS_BETWEEN_EMPTYINGS * age.of_largest_question);
        if self.expansions - age.when_emptied > lifetime
            && let Some(solver) = &mut self.solver
        {
            age.when_emptied = self.expansions;
            let compiled = solver.generators().compiled.duplicate();
            let keys = self.packing.key_space();
            *solver = AnySolver::new(self.method, compiled, keys, shortcuts, budget)?;
        }
        Ok(())
    }

    /// Runs a job on the present solver. Unlike `run`, it never compiles or widens, but fails
    /// instead.
    pub fn run_as_compiled<J: Job>(
        &mut self,
        job: &mut J,
        (position, mover): (&dyn Position, Player),
        resources: &mut Resources<'_>,
    ) -> Result<J::Answer, PackedHalt> {
        let key = self.packing.key(position, mover).ok_or(PackedHalt::BailedOut)?;
        let solver = self.solver.as_mut().ok_or(PackedHalt::BailedOut)?;
        let before = solver.generators().meter.expansions;
        let result = solver.run(job, Start { key, mover, packing: &mut *self.packing }, resources);
        self.expansions += solver.generators().meter.expansions - before;
        result
    }

    /// Makes the solver, if there is none. The end of the scheduler's turn does not cut that short,
    /// as the work would be lost. It has an allowance of its own instead.
    pub fn compile(&mut self, shortcuts: Shortcuts, budget: &Budget) -> Result<(), PackedHalt> {
        if self.is_compiled() {
            return Ok(());
        }
        budget.beyond_allowance(|| {
            let keys = self.packing.key_space();
            let width = self.method.width(keys).ok_or(PackedHalt::BailedOut)?;
            let allowance =
                if shortcuts.has(Shortcut::WarmUp) { self.ticks_to_compile } else { u64::MAX };
            let Some(compiled) =
                budget.within(allowance, || self.packing.compile(width, budget))?
            else {
                self.ticks_to_compile *= GROWTH_OF_TICKS_TO_COMPILE;
                return Err(PackedHalt::CostlyToCompile(allowance));
            };
            let compiled = compiled.map_err(|refusal| {
                self.obstacle = Some(refusal);
                PackedHalt::BailedOut
            })?;
            let solver = AnySolver::new(self.method, compiled, keys, shortcuts, budget)?;
            let solver = self.solver.insert(solver);
            let mut to_migrate = self.to_migrate.take();
            if let Some(scanning) = solver.scanning()
                && !self.is_sampled
                && !matches!(self.method, Method::Detour(_))
            {
                let old = to_migrate.as_mut().and_then(|(_, old)| old.scanning());
                let old_keys = old.map_or(0, |old| old.table.direct.len());
                let is_sparse = self.widenings >= WIDENINGS_OF_A_SPARSE_TABLE
                    && self.expansions < (old_keys / KEYS_PER_ENTRY_OF_A_SPARSE_TABLE) as u64;
                self.has_sparse_keys |= is_sparse;
                if !self.has_sparse_keys {
                    let most_keys = KEYS_INDEXED_AT_ONCE.max(GROWTH_OF_A_DIRECT_TABLE * old_keys);
                    scanning.table.make_direct(most_keys, budget)?;
                }
            }
            if let Some((old_packing, old)) = to_migrate
                && !solver.copy_rows(&old, budget)?
            {
                // Entries that came in the order of their hashes would crowd one end of a table
                // that is still small.
                let count = old.places();
                let places = (0..STRIDE).flat_map(|first| (first..count).step_by(STRIDE));
                for (key, payload) in places.filter_map(|place| old.entry(place)) {
                    budget.tick()?;
                    if let Some(key) = self.packing.adopt(&*old_packing, &key) {
                        solver.insert(&key, payload, budget)?;
                    }
                }
            }
            Ok(())
        })
    }

    /// Up to `count` of the positions in its table, from evenly spaced places that depend on
    /// `seed`.
    pub fn sample(&self, count: usize, seed: u64) -> Vec<Term> {
        const MOST_PLACES_TRIED: usize = 1 << 10;
        let Some(solver) = &self.solver else { return Vec::new() };
        let places = solver.places();
        let first_entry_from = |start: usize| {
            (start..start + MOST_PLACES_TRIED).find_map(|place| solver.entry(place % places))
        };
        let starts = (0..count).map(|at| at * places / count + seed as usize % places);
        starts.filter_map(first_entry_from).map(|(key, _)| self.packing.position(&key).0).collect()
    }
}

/// The instances of one family. The one that was used last comes last.
pub struct Instances<R> {
    all: Vec<Instance<R>>,
    /// Why the last position that was asked about has no packing, if the rules are the reason.
    refusal: Option<Refusal>,
}

impl<R> Default for Instances<R> {
    fn default() -> Self {
        Self { all: Vec::new(), refusal: None }
    }
}

impl<R> Instances<R> {
    /// An instance of this method whose keys hold a position. One is widened or made if need be. It
    /// is `None` if the position cannot be packed, or if its instance has retired.
    pub fn holding(
        &mut self,
        position: &dyn Position,
        method: Method,
        kernel: &dyn Kernel,
        new_record: impl FnOnce() -> R,
        budget: &Budget,
    ) -> Option<&mut Instance<R>> {
        self.refusal = None;
        let all = &mut self.all;
        let holds = |instance: &mut Instance<R>| {
            instance.method == method && instance.packing.key(position, Player::Left).is_some()
        };
        let widens = |instance: &mut Instance<R>| {
            instance.method == method
                && instance
                    .packing
                    .admitting(position)
                    .map(|wider| instance.repack(wider))
                    .is_some()
        };
        let found = all.iter_mut().rposition(holds);
        if let Some(at) = found.or_else(|| all.iter_mut().rposition(widens)) {
            all[at..].rotate_left(1);
        } else {
            let packing = kernel.packing(position, method.purpose(), budget);
            self.refusal = packing.as_ref().err().filter(|why| why.span.is_some()).cloned();
            let packing = packing.ok()?;
            all.drain(..all.len().saturating_sub(MOST_INSTANCES - 1));
            all.push(Instance {
                record: new_record(),
                method,
                packing,
                solver: None,
                to_migrate: None,
                widenings: 0,
                ticks_to_compile: FIRST_TICKS_TO_COMPILE,
                is_sampled: position.traits().assumes,
                has_sparse_keys: false,
                is_retired: false,
                obstacle: None,
                expansions: 0,
                table_age: TableAge::default(),
            });
        }
        self.last_used()
    }

    /// The instance that [`Self::holding`] last gave, unless it has retired.
    pub fn last_used(&mut self) -> Option<&mut Instance<R>> {
        self.all.last_mut().filter(|instance| !instance.is_retired)
    }

    /// The instance that was used last of those that pass a test.
    #[inline(always)]
    pub fn find(&mut self, test: impl Fn(&Instance<R>) -> bool) -> Option<&mut Instance<R>> {
        self.all.iter_mut().rfind(|instance| test(instance))
    }

    /// For `--stats`: the keys of the last instance that was compiled, or why there are none.
    pub fn describe(&self) -> Option<String> {
        let of_instance = || self.all.iter().rev().find_map(Instance::describe);
        self.refusal.as_ref().map(not_compiled).or_else(of_instance)
    }
}
