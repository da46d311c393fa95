//! The [`Engine`], and the questions that it answers.
//!
//! An engine owns every table. Each file here adds the methods for one kind of question. A method
//! chooses strategies, lends each of them a *space* (the game as a graph of keys, with a table),
//! and enters them in a `race`. The algorithms themselves are in `algorithms`, and can reach
//! nothing but the space that they are lent.
//!
//! The parent module defines "kernel", "family", "boxed", "packed", "hint" and "case".

mod assumptions;
mod compounds;
mod knowledge;
mod lengths;
mod loopy;
mod progress;
mod quotients;
mod race;
mod repetition;
mod scores;
mod search;
mod simulations;
mod team;
mod theorems;
mod values;
mod winner;

pub use loopy::Worth;
pub use race::SiteInt;
pub use repetition::Repetition;

use super::activity::{Activity, Solvers};
use super::algorithms::search::MoveOrdering;
use super::boxed::{Boxed, Conversions, Kernels, SumTables, Sums};
use super::game::{Fidelity, KernelId, Play, Shortcut, Shortcuts, Theorem};
use super::simulation::Deliberation;
use crate::base::budget::Budget;
use crate::base::warning::Warning;
use crate::theory::{MisereStore, Store};
use rustc_hash::FxHashMap;
use std::sync::Arc;

pub struct Engine {
    pub store: Store,
    pub misere: MisereStore,
    pub budget: Budget,
    /// How many threads one question may use.
    pub threads: usize,
    shortcuts: Shortcuts,
    used: Solvers,

    kernels: Kernels,
    conversions: Conversions,
    sum_tables: SumTables,
    /// What the boxed searches have learnt about ordering moves. It is made when the first of them
    /// starts.
    ordering: Option<Box<MoveOrdering>>,
    /// The packed solvers of each family, by the id of its kernel.
    packed: FxHashMap<KernelId, race::FamilySolvers>,
    sites: race::Sites,
    loopy: loopy::LoopyTables,
    lengths: lengths::BoxedLengths,
    quotients: quotients::HeapQuotients,
    progress: progress::ProgressTables,
    team: Option<team::Team>,
    /// The opponent's tree search, between its moves.
    deliberation: Option<Box<Deliberation>>,

    /// An engine that applies no symmetry, split or assumption, for the work that must rest on
    /// none.
    plain: Option<Box<Engine>>,
    assumptions: assumptions::AssumptionTests,
    /// Warnings about hints that the present question has used in other engines, or in tables that
    /// have since been dropped.
    warnings: Vec<Warning>,
    theorems: Vec<Arc<dyn Theorem>>,
}

impl Engine {
    pub fn new(budget: Budget, shortcuts: Shortcuts) -> Self {
        Self {
            store: Store::new(budget.clone()),
            misere: MisereStore::new(budget.clone()),
            budget,
            threads: 1,
            shortcuts,
            used: Solvers::default(),
            kernels: Kernels::new(shortcuts, 1),
            conversions: Conversions::default(),
            sum_tables: SumTables::default(),
            ordering: None,
            packed: FxHashMap::default(),
            sites: race::Sites::default(),
            loopy: loopy::LoopyTables::default(),
            lengths: lengths::BoxedLengths::default(),
            quotients: quotients::HeapQuotients::default(),
            progress: progress::ProgressTables::default(),
            team: None,
            deliberation: None,
            plain: None,
            assumptions: assumptions::AssumptionTests::default(),
            warnings: Vec::new(),
            theorems: Vec::new(),
        }
    }

    pub fn uses(&self, shortcut: Shortcut) -> bool {
        self.shortcuts.has(shortcut)
    }

    /// An empty engine for another thread.
    pub fn fork(&self) -> Self {
        Self { theorems: self.theorems.clone(), ..Self::new(self.budget.fork(), self.shortcuts) }
    }

    /// Frees what memory it can in the middle of a question. Its callers may be holding states and
    /// the ids of normal values, so the store, the kernels and the loopy values stay, and only
    /// results are dropped. No caller holds a misère form while a race is running.
    fn drop_results(&mut self) {
        self.kernels.drop_values();
        self.misere = MisereStore::new(self.budget.clone());
        self.sum_tables = SumTables::default();
        self.packed = FxHashMap::default();
        self.lengths = lengths::BoxedLengths::default();
        self.quotients = quotients::HeapQuotients::default();
        self.progress.drop_results();
        self.team = None;
    }

    /// Drops every table, as at the memory limit. Ids and states from before mean nothing
    /// afterwards, so this is only for when a question has ended.
    pub fn forget(&mut self) {
        let refuted = std::mem::take(&mut self.assumptions.refuted);
        let theorems = std::mem::take(&mut self.theorems);
        self.forget_rules();
        self.assumptions.refuted = refuted;
        self.theorems = theorems;
    }

    /// Like [`Self::forget`], for when a game is redefined. It also drops the theorems, and the
    /// record of which assumptions are false.
    pub fn forget_rules(&mut self) {
        *self = Self {
            warnings: self.take_hint_warnings(),
            used: self.used,
            threads: self.threads,
            kernels: Kernels::new(self.shortcuts, self.kernels.case),
            ..Self::new(self.budget.clone(), self.shortcuts)
        };
    }

    /// Starts the next question, and returns the number of its first case.
    pub fn begin_question(&mut self) -> u64 {
        self.assumptions.question += 1;
        self.begin_case()
    }

    /// Starts the next case of a table or a check, and returns its number.
    pub fn begin_case(&mut self) -> u64 {
        self.kernels.cases_overlap = false;
        self.kernels.case += 1;
        self.kernels.case
    }

    /// Whether this case has used a game without boards that an earlier case used. Such cases share
    /// most of their positions, so a second engine would only repeat the work.
    pub fn cases_overlap(&self) -> bool {
        self.kernels.cases_overlap
    }

    /// What has been done in the cases from `first_case` on.
    pub fn take_activity(&mut self, first_case: u64) -> Activity {
        let solvers = std::mem::take(&mut self.used);
        let used = self.kernels.used_since(first_case);
        let describe =
            |id| self.describe_packed(id).unwrap_or_else(|| self.kernels[id].kernel.describe());
        let mut kernels: Vec<String> = used.clone().map(describe).collect();
        // The plain engine packs a family only to count its positions, which a user has asked for.
        if let Some(plain) = &self.plain {
            let used = plain.kernels.used_since(first_case);
            kernels.extend(used.filter_map(|id| plain.describe_packed(id)));
        }
        Activity {
            kernels,
            facts: used.filter_map(|id| self.kernels[id].kernel.knowledge()).collect(),
            solvers,
            values: self.store.count(),
        }
    }

    /// How a kernel finds its moves and how its family was packed, if packing was tried.
    fn describe_packed(&self, id: KernelId) -> Option<String> {
        let packed = self.packed.get(&id)?.instances.describe()?;
        Some(format!("{}; {packed}", self.kernels[id].kernel.describe()))
    }

    /// Lends what work on boxed keys needs.
    fn boxed(&mut self) -> Boxed<'_> {
        self.boxed_and_tables().0
    }

    /// Lends the tables that are not part of [`Boxed`] along with it.
    fn boxed_and_tables(&mut self) -> (Boxed<'_>, &mut SumTables, &mut MisereStore) {
        let Self { kernels, conversions, store, budget, used, sum_tables, misere, .. } = self;
        (Boxed { kernels, conversions, store, budget, used }, sum_tables, misere)
    }

    /// Lends the space of boxed states.
    fn sums(&mut self, play: Play, fidelity: Fidelity) -> Sums<'_> {
        let (boxed, tables, _) = self.boxed_and_tables();
        Sums::new(boxed, tables, play, fidelity)
    }

    /// An engine that plays the rules as they are written. It is this one, if this one does.
    fn plain(&mut self) -> &mut Self {
        let shortcuts = self.shortcuts.keeping_positions();
        if self.shortcuts == shortcuts {
            return self;
        }
        let new_engine = || Box::new(Self::new(self.budget.clone(), shortcuts));
        let plain = self.plain.get_or_insert_with(new_engine);
        plain.kernels.case = self.kernels.case;
        plain
    }
}
