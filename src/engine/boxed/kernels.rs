//! The kernels that an engine has met, and the way from a term to their keys. A *kernel* encodes
//! the positions of one family as keys, and lists their moves (see `game::kernel`).
//!
//! Packing a term gives a list of parts. Each is a key of some kernel, or else a value. A kernel
//! may hand back a *foreign* term, such as a position of another game, and that is then packed in
//! its turn.

use super::sample::Sample;
use super::terms::TermKernel;
use super::{Boxed, value_of_term};
use crate::base::budget::{Budget, Stop};
use crate::base::limits::Limit;
use crate::engine::game::{
    FOREIGN, Failure, Family, Fidelity, Kernel, KernelId, Options, Part, Play, Position, Profile,
    Shape, Shortcut, Shortcuts, Term, Traits, UNSIZED, VALUE,
};
use crate::engine::tables::KeyTable;
use crate::theory::{Nus, Player};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::ops::{Index, IndexMut};

/// A *hint*, such as a `same` or `split` line, may replace a position by one of another game, whose
/// hints may lead back, and so on for ever. Past this depth hints are not followed.
const DEEPEST_HINT: usize = 4;

/// A part with up to this many cells or vertices is cheaper to value than to search. Halving it
/// makes the benchmark's searches visit 1.6 times as many positions, and doubling it twice as many.
const SMALL_PART: u32 = 8;

/// This many new families of one game in a row make a *sweep*, if their cases have been cheap. See
/// [`Kernel::for_sweep`].
const FAMILIES_IN_A_SWEEP: u32 = 8;
const MOST_TICKS_OF_A_CHEAP_CASE: u64 = 500_000;

/// The most kernels for sweeps. Each new family is offered to every one of them.
const MOST_SWEEPS: usize = 64;

/// The new families of one game that have come in a row, each after a cheap case.
#[derive(Default)]
struct NewFamilies {
    count: u32,
    /// The budget's count of ticks when the last one came.
    last_came: u64,
}

/// A kernel, with what the engine has learnt about its keys.
pub struct KernelEntry {
    pub kernel: Box<dyn Kernel>,
    pub traits: Traits,
    pub profile: Profile,
    /// Whether the kernel is a [`TermKernel`].
    pub holds_terms: bool,
    /// Whether its game has a hint that is assumed, or one that is not used.
    has_warnings: bool,
    /// The value of each key, under normal play and under misère play.
    pub(super) values: [KeyTable; 2],
    /// Keys from which play is known to go round, so that they have no short value.
    pub(super) loopy: KeyTable,
    /// Some of the positions that the solvers have met, if there are assumptions to test on them.
    pub sample: Option<Box<Sample>>,
    /// The size of the largest part that a search replaces by its value.
    pub(super) small_part: u32,
    /// Whether a search bounds its positions by their slices.
    pub(super) has_slices: bool,
    /// The number of the last case that used this kernel. See `Kernels::case`.
    pub last_case: u64,
    /// The kernels with assumptions that its positions have led to. Its results may rest on those.
    pub leads_to: BTreeSet<KernelId>,
}

pub struct Kernels {
    entries: Vec<KernelEntry>,
    shortcuts: Shortcuts,
    of_families: FxHashMap<Family, KernelId>,
    /// For each game, by the `rules` of its families.
    new_families: FxHashMap<usize, NewFamilies>,
    /// The kernels that each serve many families. A family that has a kernel of its own keeps it.
    for_sweeps: Vec<KernelId>,
    /// The term kernels, by whether their terms are impartial and by their convention of play.
    of_terms: FxHashMap<(bool, Play), KernelId>,
    /// The kernel of the part which says that the mover must pass, once there is such a part.
    pub(super) pass: Option<KernelId>,
    /// The kernels that have warnings or assumptions, and were used since the warnings were last
    /// taken.
    pub to_warn_of: BTreeSet<KernelId>,
    /// The kernels that have been used since their samples were last tested.
    pub to_test: Vec<KernelId>,
    /// The number of the present *case*: one of the instances that a user's table or check runs
    /// through.
    pub case: u64,
    /// Whether this case has used a game without boards that an earlier case used.
    pub cases_overlap: bool,
}

impl Index<KernelId> for Kernels {
    type Output = KernelEntry;

    #[inline(always)]
    fn index(&self, id: KernelId) -> &KernelEntry {
        &self.entries[id as usize]
    }
}

impl IndexMut<KernelId> for Kernels {
    #[inline(always)]
    fn index_mut(&mut self, id: KernelId) -> &mut KernelEntry {
        &mut self.entries[id as usize]
    }
}

impl Kernels {
    pub fn new(shortcuts: Shortcuts, case: u64) -> Self {
        Self {
            entries: Vec::new(),
            shortcuts,
            of_families: FxHashMap::default(),
            new_families: FxHashMap::default(),
            for_sweeps: Vec::new(),
            of_terms: FxHashMap::default(),
            pass: None,
            to_warn_of: BTreeSet::new(),
            to_test: Vec::new(),
            case,
            cases_overlap: false,
        }
    }

    /// The kernels that have been asked about in the cases from `first_case` on.
    pub fn used_since(&self, first_case: u64) -> impl Iterator<Item = KernelId> + Clone {
        // A term kernel belongs to no game, and has the case 0.
        let ids = 0..self.entries.len() as KernelId;
        ids.filter(move |&id| self[id].last_case >= first_case.max(1))
    }

    /// Notes that the present case has asked about a kernel's family.
    #[inline(always)]
    pub fn note_use(&mut self, id: KernelId) {
        let entry = &mut self.entries[id as usize];
        self.cases_overlap |= entry.profile.boardless && entry.last_case != self.case;
        entry.last_case = self.case;
        if entry.has_warnings || entry.traits.assumes {
            self.to_warn_of.insert(id);
        }
        if let Some(sample) = &mut entry.sample
            && !std::mem::replace(&mut sample.awaits_test, true)
        {
            self.to_test.push(id);
        }
    }

    /// Forgets which keys lead to cycles, so that the next walk finds a cycle's whole line of play.
    pub fn forget_cycles(&mut self) {
        self.entries.iter_mut().for_each(|entry| entry.loopy = KeyTable::default());
    }

    /// Drops the tables of values. Every kernel keeps its id, and every key its meaning.
    pub fn drop_values(&mut self) {
        self.forget_cycles();
        self.entries.iter_mut().for_each(|entry| entry.values = Default::default());
    }

    fn add(&mut self, kernel: Box<dyn Kernel>, traits: Traits, last_case: u64) -> KernelId {
        self.entries.push(KernelEntry {
            has_slices: kernel.can_slice(),
            has_warnings: kernel.knowledge().is_some_and(|facts| !facts.warnings().is_empty()),
            profile: kernel.profile(),
            kernel,
            traits,
            holds_terms: false,
            values: Default::default(),
            loopy: KeyTable::default(),
            sample: None,
            small_part: SMALL_PART,
            last_case,
            leads_to: BTreeSet::new(),
        });
        self.entries.len() as KernelId - 1
    }

    /// The kernel of an earlier sweep that has keys for a position, if there is one.
    fn serving(&self, position: &dyn Position) -> Option<KernelId> {
        self.for_sweeps.iter().copied().find(|&id| self[id].kernel.serves(position))
    }

    /// Counts the kernel of a new family of the game with these `rules`. If that shows a sweep, a
    /// kernel is made for the rest of it. If none can be, it is tried ever less often.
    fn note_new_family(&mut self, rules: usize, id: KernelId, budget: &Budget) -> Result<(), Stop> {
        let run = self.new_families.entry(rules).or_default();
        let now = budget.spent();
        let ticks = now.saturating_sub(std::mem::replace(&mut run.last_came, now));
        run.count = if ticks <= MOST_TICKS_OF_A_CHEAP_CASE { run.count + 1 } else { 1 };
        let is_due = run.count >= FAMILIES_IN_A_SWEEP && run.count.is_power_of_two();
        if is_due
            && self.for_sweeps.len() < MOST_SWEEPS
            && let Some(kernel) = budget.beyond_allowance(|| self[id].kernel.for_sweep(budget))?
        {
            self.new_families.remove(&rules);
            let id = self.add(kernel, self[id].traits, self.case);
            self.for_sweeps.push(id);
        }
        Ok(())
    }

    /// The kernel and the one-word key of a term that has no rules of its own.
    fn key_of_term(&mut self, term: &Term, impartial: bool, play: Play) -> (KernelId, u64) {
        let id = self.of_terms.get(&(impartial, play)).copied().unwrap_or_else(|| {
            let traits = Traits { impartial, play, ..Traits::NEUTRAL };
            let id = self.add(Box::<TermKernel>::default(), traits, 0);
            self[id].holds_terms = true;
            self.of_terms.insert((impartial, play), id);
            id
        });
        let kernel: &mut dyn std::any::Any = &mut *self[id].kernel;
        let terms: &mut TermKernel = kernel.downcast_mut().expect("the kernel holds terms");
        (id, terms.index_of(term))
    }

    /// The part that stands for the opponent's extra turn. Its key is added to `words`.
    ///
    /// It is the game `*`, which has one move for either player, under a convention of play that no
    /// other term has. So it gets a kernel of its own, by which it is recognised.
    pub(super) fn pass_part(&mut self, words: &mut Vec<u64>) -> Part {
        let (kernel, key) = self.key_of_term(&Nus::nimber(1).into(), true, Play::Again);
        self.pass = Some(kernel);
        words.push(key);
        Part { kernel, negated: false, size: UNSIZED, start: words.len() as u32 - 1, len: 1 }
    }
}

impl Boxed<'_> {
    /// The kernel of a position's family. It is made when the family is first met.
    pub fn kernel_of(&mut self, position: &dyn Position) -> Result<KernelId, Failure> {
        self.find_kernel(position, true)
    }

    /// [`Self::kernel_of`]. A new family counts towards a sweep only if it `is_asked_about`. One
    /// that another game leads to may be left to the boxed solvers, which are slower on a sweep's
    /// keys.
    fn find_kernel(
        &mut self,
        position: &dyn Position,
        is_asked_about: bool,
    ) -> Result<KernelId, Failure> {
        let kernels = &mut *self.kernels;
        let family = position.family();
        let case = kernels.case;
        self.budget.spend(1 + family.fixed.len())?;
        let id = match kernels.of_families.get(&family) {
            Some(&known) => known,
            None if let Some(shared) = kernels.serving(position) => shared,
            None => {
                let kernel = position.kernel(kernels.shortcuts, self.budget)?;
                let id = kernels.add(kernel, position.traits(), case);
                if kernels.shortcuts.has(Shortcut::Assumptions) && position.traits().assumes {
                    kernels[id].sample = Some(Sample::new(family.clone()).into());
                }
                let rules = family.rules;
                kernels.of_families.insert(family, id);
                if is_asked_about {
                    kernels.note_new_family(rules, id, self.budget)?;
                }
                id
            }
        };
        kernels.note_use(id);
        Ok(id)
    }

    /// The profile of the positions that follow from one.
    pub fn profile_from(&mut self, position: &dyn Position) -> Result<Profile, Failure> {
        let id = self.kernel_of(position)?;
        Ok(self.kernels[id].kernel.profile_from(position, self.budget)?)
    }

    /// Adds the parts of a term to `out`.
    pub fn pack(
        &mut self,
        term: &Term,
        fidelity: Fidelity,
        out: &mut Options,
    ) -> Result<(), Failure> {
        self.pack_signed(term, false, fidelity, 0, out)
    }

    /// Adds the parts of a term, or of its negative, to `out`. `depth` counts the hints that have
    /// led to this term.
    fn pack_signed(
        &mut self,
        term: &Term,
        negated: bool,
        fidelity: Fidelity,
        depth: usize,
        out: &mut Options,
    ) -> Result<(), Failure> {
        let becomes_value = |term: &Term| fidelity != Fidelity::Exact && !term.has_position();
        if becomes_value(term) {
            let value = value_of_term(self, term)?;
            out.parts.push(Part { negated, ..Part::of_value(value) });
            return Ok(());
        }
        for (count, summand) in term.summands() {
            let first = out.parts.len();
            if becomes_value(summand) {
                let all = Term::sum([(count, summand.clone())])?;
                self.pack_signed(&all, negated, fidelity, depth, out)?;
                continue;
            } else if let Shape::Position(position) = summand.shape() {
                out.writer = self.find_kernel(&**position, out.foreign.is_empty())?;
                let KernelEntry { kernel, sample, .. } = &mut self.kernels[out.writer];
                if let Some(sample) = sample {
                    sample.note_whole(summand);
                }
                kernel.pack(&**position, depth >= DEEPEST_HINT, out, self.budget)?;
                let parts = out.parts.split_off(first);
                self.pack_foreign(out.writer, &parts, fidelity, depth + 1, out)?;
            } else {
                let Traits { impartial, play, .. } = summand.traits();
                let (kernel, key) = self.kernels.key_of_term(summand, impartial, play);
                out.writer = kernel;
                out.part_with_key(false, UNSIZED, &[key]);
            }
            let added = first..out.parts.len();
            out.parts[first..].iter_mut().for_each(|part| part.negated ^= negated != (count < 0));
            let copies = Limit::Summands.admit(count.unsigned_abs())?;
            Limit::Summands.admit(copies * added.len())?;
            self.budget.spend(copies * added.len())?;
            (1..copies).for_each(|_| out.parts.extend_from_within(added.clone()));
        }
        Ok(())
    }

    /// Adds the `parts` that a kernel has given to `out`, and packs those that are foreign terms.
    fn pack_foreign(
        &mut self,
        kernel: KernelId,
        parts: &[Part],
        fidelity: Fidelity,
        depth: usize,
        out: &mut Options,
    ) -> Result<(), Failure> {
        for &part in parts {
            if part.kernel != FOREIGN {
                out.parts.push(part);
                continue;
            }
            let term = out.foreign[part.start as usize].clone();
            let first = out.parts.len();
            self.pack_signed(&term, part.negated, fidelity, depth, out)?;
            if term.traits().assumes {
                let others = out.parts[first..].iter().map(|part| part.kernel);
                self.kernels[kernel].leads_to.extend(others.filter(|&other| other != VALUE));
            }
        }
        Ok(())
    }

    /// Replaces the contents of `out` by a player's moves from a key. No part of them is foreign.
    #[inline]
    pub fn expand(
        &mut self,
        kernel: KernelId,
        key: &[u64],
        player: Player,
        fidelity: Fidelity,
        out: &mut Options,
    ) -> Result<(), Failure> {
        out.clear();
        out.writer = kernel;
        let entry = &mut self.kernels[kernel];
        entry.kernel.expand(key, player, out, self.budget)?;
        if let Some(sample) = &mut entry.sample {
            sample.note_key(key, out.ends.len());
        }
        if !out.foreign.is_empty() {
            let moves: Vec<_> = out.moves().collect();
            let parts = std::mem::take(&mut out.parts);
            out.ends.clear();
            for (range, tag) in moves {
                self.pack_foreign(kernel, &parts[range], fidelity, 0, out)?;
                out.end_move(tag, self.budget)?;
            }
        }
        Ok(())
    }
}
