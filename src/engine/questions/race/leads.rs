//! The packed side's *lead*, which is log2 of the ratio between its share of the ticks and the
//! boxed side's. The packed solvers run compiled rules, and the boxed ones get their moves from the
//! game's kernel (see the parent module).
//!
//! The lead depends on three things:
//!
//! - what the compiled rules lack, since a split that only the kernel applies may be worth far more
//!   than speed;
//! - which side has answered earlier questions about the same family of positions;
//! - the progress that each side is making, by its [`Pace`].
//!
//! So a packed solver never costs more than a small multiple of the boxed ones, even where it is
//! the slower.

use super::pace::Pace;
use super::short::ShortRecord;
use crate::engine::game::{Failure, KernelId, Play, Position, Shortcut};
use crate::engine::packed::{Instance, Instances, Method, Resources};
use crate::engine::questions::Engine;
use rustc_hash::FxHashMap;

/// The boxed solvers work alone for this many ticks on positions that a packed one could take. That
/// is about what compiling costs.
pub const WARM_UP: u64 = 60_000;

/// The warm-up of a case for which the boxed solvers have probably done most of the work already.
const LONG_WARM_UP: u64 = 8 * WARM_UP;

/// The largest lead, either way.
pub const MOST_LEAD: i32 = 5;

/// How the lead changes for later questions, when the packed side answers a long question or the
/// boxed side does.
pub const LEAD_GAINED_BY_WINNING: i32 = 1;
pub const LEAD_LOST_BY_LOSING: i32 = 2;

/// The first lead of a search for a score, if only the kernel splits positions. The parts of a sum
/// have no scores of their own, so a split only makes some positions alike.
const LEAD_OF_SCORES_WITHOUT_PARTS: i32 = 2;

/// Nothing is concluded about a packed solver until it has had this many ticks.
pub const TICKS_TO_JUDGE: u64 = 200_000;

/// A packed solver that seems slow keeps half of the ticks until it has had this many. Its first
/// turns run interpreted code, and so understate its pace.
const TICKS_TO_FALL_BEHIND: u64 = 1_000_000;

/// The two sides count positions in different ways, so a smaller ratio between their paces says
/// little.
const FAR_SLOWER: f64 = 16.0;

/// The packed solvers of one family.
#[derive(Default)]
pub struct FamilySolvers {
    pub instances: Instances<RaceRecord>,
    /// For each method, the lead that earlier questions have taught.
    leads: FxHashMap<Method, i32>,
}

/// What the races of one instance have shown. It lasts from question to question, because a table
/// may have thousands of cases that are each too short to show anything.
#[derive(Default)]
pub struct RaceRecord {
    /// The ticks that the boxed solvers are owed: their warm-up, and their share of the packed
    /// side's turns. The packed side waits this long at the start of the next race.
    pub(super) owed: i64,
    /// The ticks that the instance has had in all, and since its positions were last sampled.
    pub(super) ticks: u64,
    pub(super) unsampled_ticks: u64,
    pub(super) pace: Pace,
    pub(super) boxed_pace: Pace,
    /// Whether it has been judged far slower than the boxed solvers. It stays so until it catches
    /// up.
    is_slow: bool,
    pub(super) short: ShortRecord,
}

/// An instance (one compiled packed solver), lent by the engine with the other things that a job on
/// it needs.
pub struct Lent<'a> {
    pub(super) kernel: KernelId,
    pub(super) instance: &'a mut Instance<RaceRecord>,
    leads: &'a mut FxHashMap<Method, i32>,
    splits_quickly: bool,
    pub(super) resources: Resources<'a>,
}

impl Lent<'_> {
    /// The lead that the compiled rules and the earlier questions suggest.
    fn usual_lead(&self, method: Method) -> i32 {
        let first = match self.instance.lacks_a_fact() {
            false => MOST_LEAD,
            true if self.splits_quickly => -MOST_LEAD,
            true if method == Method::Minimax(Play::Scoring) => LEAD_OF_SCORES_WITHOUT_PARTS,
            true => 0,
        };
        self.leads.get(&method).copied().unwrap_or(first)
    }

    pub(super) fn learn_lead(&mut self, method: Method, change: i32) {
        let lead = (self.usual_lead(method) + change).clamp(-MOST_LEAD, MOST_LEAD);
        self.leads.insert(method, lead);
    }

    /// The usual lead, unless the packed solver is making far less progress than the boxed ones. It
    /// then has at most half of the ticks, and less the further it is behind.
    pub(super) fn lead(&mut self, method: Method) -> i32 {
        let symmetries = self.instance.symmetries() as f64;
        let record = &mut self.instance.record;
        let slowness = record.pace.slowness_beside(record.boxed_pace);
        let threshold = if record.is_slow { 1.0 } else { FAR_SLOWER };
        record.is_slow = record.ticks >= TICKS_TO_JUDGE && slowness > threshold;
        // With symmetries, each of its positions stands for several.
        let deficit = (2.0 * slowness / symmetries / FAR_SLOWER).max(1.0).log2() as i32;
        let most = match record.is_slow {
            false => MOST_LEAD,
            true if record.ticks < TICKS_TO_FALL_BEHIND => 0,
            true => -deficit.min(MOST_LEAD),
        };
        self.usual_lead(method).min(most)
    }
}

impl Engine {
    /// Finds or makes the packed instance of a method that holds a position, and returns its
    /// kernel. That instance is then the one that [`Self::lend`] gives.
    pub(super) fn select_instance(
        &mut self,
        position: &dyn Position,
        method: Method,
    ) -> Result<Option<KernelId>, Failure> {
        if !self.shortcuts.has(Shortcut::Packing) {
            return Ok(None);
        }
        let id = self.boxed().kernel_of(position)?;
        // A scoring game needs no warm-up, since `race_for_points` has already run a boxed search.
        let warms_up =
            self.shortcuts.has(Shortcut::WarmUp) && method != Method::Minimax(Play::Scoring);
        let instances = &mut self.packed.entry(id).or_default().instances;
        let kernel = &*self.kernels[id].kernel;
        let record = || {
            let warm_up = if kernel.builds_on_earlier_cases() { LONG_WARM_UP } else { WARM_UP };
            RaceRecord { owed: if warms_up { warm_up as i64 } else { 0 }, ..RaceRecord::default() }
        };
        Ok(instances.holding(position, method, kernel, record, &self.budget).map(|_| id))
    }

    /// The instance of a kernel that was last selected, unless it has retired.
    pub(super) fn lend(&mut self, kernel: KernelId) -> Option<Lent<'_>> {
        let threads = if self.shortcuts.has(Shortcut::SharedSearch) { self.threads } else { 1 };
        let Self { kernels, packed, store, budget, used, .. } = self;
        let FamilySolvers { instances, leads } = packed.get_mut(&kernel)?;
        Some(Lent {
            kernel,
            instance: instances.last_used()?,
            leads,
            splits_quickly: kernels[kernel].profile.splits_quickly,
            resources: Resources { store, budget, threads, used, met_a_cycle: false },
        })
    }
}
