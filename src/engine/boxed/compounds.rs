//! The normal values of compounds, without listing their moves.
//!
//! A move in a compound of `k` parts is a choice in each, so a position has as many options as the
//! *product* of its parts have. But a value needs only the *set* of the options' values, and that
//! can be gathered one part at a time. Let `reached(chosen, open)` be the set of values that a move
//! can lead to, once the parts `chosen` are fixed and the parts `open` are still to be decided. It
//! is the union, over each choice in the first open part, of the same set with that choice fixed.
//! Many positions share these sets, so they are memoised, and a position then costs only as much as
//! the *sum* of its parts' options.
//!
//! A part is a state of `Fidelity::Exact`, which keeps its game tree (see `states`).

use super::Boxed;
use super::states::{State, States};
use crate::base::budget::Stop;
use crate::base::stack::admit_recursion;
use crate::engine::game::{Cause, Compound, Failure, Fidelity, Part, Term};
use crate::engine::tables::{Entry, Key, KeyTable};
use crate::theory::{Id, Nus, Player, Store};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::sync::Arc;

/// Nimbers below this size are held as bits.
const NIMBERS_AS_BITS: u64 = 1 << 16;

/// Some parts, as entries of `CompoundTables::states`, in increasing order.
type Parts = SmallVec<[Entry; 4]>;

#[derive(Default)]
pub struct CompoundTables {
    states: KeyTable,
    options: FxHashMap<(Entry, Player), Arc<[Entry]>>,
    /// The value of each position. It is `None` while the position is on the line of play.
    values: FxHashMap<(Compound, Parts), Option<Id>>,
    /// The sets of the module's comment, for moves that have changed some chosen part.
    reached: FxHashMap<(Compound, Player, Parts, Parts), ValueSet>,
}

/// The values of some options of one player. It may lack those that are dominated.
#[derive(Default)]
struct ValueSet {
    nimbers: SmallVec<[u64; 2]>,
    others: Vec<Id>,
}

impl ValueSet {
    fn insert(&mut self, store: &Store, value: Id) {
        match store.as_nimber(value) {
            Some(size @ ..NIMBERS_AS_BITS) => {
                let word = size as usize / 64;
                self.nimbers.resize(self.nimbers.len().max(word + 1), 0);
                self.nimbers[word] |= 1 << (size % 64);
            }
            _ => self.others.push(value),
        }
    }

    fn merge(&mut self, other: &Self) {
        self.nimbers.resize(self.nimbers.len().max(other.nimbers.len()), 0);
        self.nimbers.iter_mut().zip(&other.nimbers).for_each(|(own, more)| *own |= more);
        self.others.extend(&other.others);
    }

    /// The least nimber that is missing, if all the members are held as bits.
    fn mex(&self) -> Option<u64> {
        let full = self.nimbers.iter().take_while(|&&word| word == u64::MAX).count();
        let more = self.nimbers.get(full).map_or(0, |word| word.trailing_ones());
        self.others.is_empty().then_some(64 * full as u64 + u64::from(more))
    }

    fn into_values(mut self, store: &mut Store) -> Vec<Id> {
        let sizes = 0..64 * self.nimbers.len() as u64;
        let held = sizes.filter(|size| self.nimbers[*size as usize / 64] >> (size % 64) & 1 == 1);
        self.others.extend(held.map(|size| store.leaf(Nus::nimber(size))));
        self.others
    }
}

fn with_part(parts: &[Entry], part: Entry) -> Parts {
    let mut longer = Parts::from_slice(parts);
    longer.insert(parts.partition_point(|&other| other < part), part);
    longer
}

struct CompoundWalk<'a> {
    boxed: Boxed<'a>,
    tables: &'a mut CompoundTables,
    kind: Compound,
    is_impartial: bool,
}

impl Boxed<'_> {
    /// The value of a compound of normal-play games. A failure comes without its line of play.
    pub fn value_of_compound(
        self,
        kind: Compound,
        parts: &[Term],
        tables: &mut CompoundTables,
    ) -> Result<Id, Failure> {
        debug_assert_ne!(kind, Compound::Misere, "it has no value");
        self.used.compounds = true;
        let is_impartial =
            kind == Compound::Impartial || parts.iter().all(|part| part.traits().impartial);
        let mut walk = CompoundWalk { boxed: self, tables, kind, is_impartial };
        let mut entries = Parts::new();
        for part in parts {
            let state = walk.boxed.state_of(part, Player::Left, Fidelity::Exact)?;
            entries.push(walk.entry(&state)?);
        }
        entries.sort_unstable();
        walk.value(entries)
    }
}

impl CompoundWalk<'_> {
    fn entry(&mut self, state: &[u64]) -> Result<Entry, Stop> {
        self.tables.states.entry(state, 0, self.boxed.budget)
    }

    /// A player's options in one part.
    fn options(&mut self, part: Entry, player: Player) -> Result<Arc<[Entry]>, Failure> {
        if let Some(known) = self.tables.options.get(&(part, player)) {
            return Ok(known.clone());
        }
        // Only Left moves in a state, and each successor is negated.
        let mut state = self.tables.states.key(part).to_vec();
        if player == Player::Right {
            state = self.boxed.negated_state(&state)?;
        }
        let mut successors = States::default();
        self.boxed.successors(&state, Fidelity::Exact, &mut successors)?;
        let mut options = Vec::new();
        for (key, _) in &successors.list {
            let words = key.words(&successors.words);
            options.push(if player == Player::Left {
                let option = self.boxed.negated_state(words)?;
                self.entry(&option)?
            } else {
                self.entry(words)?
            });
        }
        options.sort_unstable();
        options.dedup();
        let options: Arc<[Entry]> = options.into();
        self.tables.options.insert((part, player), options.clone());
        Ok(options)
    }

    fn value(&mut self, parts: Parts) -> Result<Id, Failure> {
        let key = (self.kind, parts);
        if let Some(known) = self.tables.values.get(&key) {
            return known.ok_or_else(|| Cause::Cycle.into());
        }
        admit_recursion()?;
        let values = &mut self.tables.values;
        self.boxed.budget.admit_entry::<(Parts, [Id; 4])>(values.len(), values.capacity())?;
        self.boxed.budget.count_positions(1);
        values.insert(key.clone(), None);
        let value = self.compute_value(&key.1);
        match value {
            Ok(value) => self.tables.values.insert(key, Some(value)),
            Err(_) => self.tables.values.remove(&key),
        };
        value
    }

    fn compute_value(&mut self, parts: &[Entry]) -> Result<Id, Failure> {
        if self.kind == Compound::Impartial
            && let Some(value) = self.value_by_summands(parts[0])?
        {
            return Ok(value);
        }
        let left = self.values_of_options(parts, Player::Left)?;
        if self.is_impartial
            && let Some(mex) = left.mex()
        {
            return Ok(self.boxed.store.leaf(Nus::nimber(mex)));
        }
        let right = self.values_of_options(parts, Player::Right)?;
        let sides = [left, right].map(|side| side.into_values(self.boxed.store));
        Ok(self.boxed.store.form(sides)?)
    }

    /// Making a game impartial distributes over sums, and forgets signs. This gives `None` for a
    /// state that is one summand already.
    fn value_by_summands(&mut self, part: Entry) -> Result<Option<Id>, Failure> {
        let words = self.tables.states.key(part).to_vec();
        let State { value, parts: summands } = State::read(&words);
        debug_assert_eq!(value, Id::ZERO, "an exact state has no value");
        if matches!(summands[..], [only] if !only.negated) {
            return Ok(None);
        }
        let mut total = Id::ZERO;
        for summand in summands {
            let mut alone = Vec::new();
            State::write(Id::ZERO, &[Part { negated: false, ..summand }], &words, &mut alone);
            let entry = self.entry(&alone)?;
            let value = self.value(Parts::from_slice(&[entry]))?;
            total = self.boxed.store.add(total, value)?;
        }
        Ok(Some(total))
    }

    fn values_of_options(&mut self, parts: &[Entry], player: Player) -> Result<ValueSet, Failure> {
        let mut values = ValueSet::default();
        let kind = self.kind;
        let movers = match kind {
            Compound::Impartial => &Player::BOTH[..],
            Compound::Dicotic if self.options(parts[0], player.other())?.is_empty() => &[],
            _ => &[player],
        };
        for &mover in movers {
            self.gather(mover, &[], parts, false, &mut values)?;
        }
        Ok(values)
    }

    /// Adds the values that a move can reach to `out`, by trying each choice in the first open
    /// part. `has_moved` says whether the move has changed any chosen part.
    fn gather(
        &mut self,
        player: Player,
        chosen: &[Entry],
        open: &[Entry],
        has_moved: bool,
        out: &mut ValueSet,
    ) -> Result<(), Failure> {
        admit_recursion()?;
        let Some((&part, later)) = open.split_first() else { return Ok(()) };
        let options = self.options(part, player)?;
        self.boxed.budget.spend(1 + options.len() * (1 + (chosen.len() + later.len()) / 8))?;
        for &option in options.iter() {
            self.gather_memoised(player, with_part(chosen, option), later, out)?;
        }
        let without_move = match self.kind {
            Compound::Selective => with_part(chosen, part),
            Compound::Continued if options.is_empty() => Parts::from_slice(chosen),
            _ => return Ok(()),
        };
        if has_moved {
            self.gather_memoised(player, without_move, later, out)
        } else {
            self.gather(player, &without_move, later, false, out)
        }
    }

    /// Like [`Self::gather`], for a move that has changed some chosen part.
    fn gather_memoised(
        &mut self,
        player: Player,
        chosen: Parts,
        open: &[Entry],
        out: &mut ValueSet,
    ) -> Result<(), Failure> {
        if open.is_empty() {
            let value = self.value(chosen)?;
            out.insert(self.boxed.store, value);
            return Ok(());
        }
        let key = (self.kind, player, chosen, Parts::from_slice(open));
        if let Some(known) = self.tables.reached.get(&key) {
            out.merge(known);
            return Ok(());
        }
        let mut own = ValueSet::default();
        self.gather(player, &key.2, open, true, &mut own)?;
        if !self.is_impartial {
            own.others = self.boxed.store.undominated(player, &own.others)?;
        }
        own.others.sort_unstable();
        own.others.dedup();
        out.merge(&own);
        let reached = &mut self.tables.reached;
        self.boxed
            .budget
            .admit_entry::<([Parts; 2], ValueSet)>(reached.len(), reached.capacity())?;
        reached.insert(key, own);
        Ok(())
    }
}
