//! The spaces in which compiled rules find the values of *parts*, the independent summands of a
//! position. There is one for canonical forms, and one for nimbers.
//!
//! The summands on the stack are the *records* that the move generator wrote, each a header word
//! and a key (see `game::packing`). Once the value of a summand has been looked up, it is written
//! over the record's key, so that it is looked up only once.

use super::PackedHalt;
use super::dense::DenseMex;
use super::generators::{Generators, Records, WORK_OF_A_CALL};
use crate::base::budget::Budget;
use crate::engine::algorithms::values::{Valued, canonical_form, nimber};
use crate::engine::game::packing::SOLVED;
use crate::engine::game::packing::header::{INTEGER, NEGATED, NIMBER, OPENS, OVER, TAG};
use crate::engine::space::{NimberOrPart, NimberSpace, NimberSummand, PartSpace, SummandStack};
use crate::engine::tables::PackedTable;
use crate::theory::{Dyadic, Id, Nus, Player, Store};

/// A payload of the table of forms is the id of the form, plus one.
pub const FORM_PAYLOAD_BITS: u32 = 32;

/// A payload of the table of nimbers is what [`NimberSpace::knowledge`] gives.
pub const NIMBER_PAYLOAD_BITS: u32 = 16;

/// The flag of a record whose first word has been replaced by the id of its value. It borrows the
/// bit of `OVER`, which only the generators for minimax set.
const HAS_ID: u64 = OVER;

/// Pushes the records of each player's moves, and starts to load their table entries. Returns the
/// index of the last player's first record.
#[inline(always)]
fn push_options<const N: usize>(
    generators: &mut Generators,
    table: &PackedTable<N>,
    key: &[u64; N],
    players: &[Player],
    stack: &mut Records<N>,
    budget: &Budget,
) -> Result<usize, PackedHalt> {
    generators.meter.begin_expansion(budget)?;
    let first = stack.height();
    let mut first_of_last = first;
    for &player in players {
        first_of_last = stack.height();
        generators.expand(key, player, usize::MAX, stack, budget)?;
    }
    stack.prefetch_from(first, table);
    Ok(first_of_last)
}

fn valued<V>(header: u64, value: V) -> Valued<V> {
    Valued { value, is_negated: header & NEGATED != 0, opens_option: header & OPENS != 0 }
}

pub struct FormParts<'a, const N: usize> {
    pub generators: &'a mut Generators,
    pub table: &'a mut PackedTable<N>,
    pub store: &'a mut Store,
    pub budget: &'a Budget,
}

impl<const N: usize> FormParts<'_, N> {
    /// A summand that [`PartSpace::unsolved`] has found to be solved.
    #[inline(always)]
    pub fn solved((header, key): (u64, [u64; N])) -> Valued<Id> {
        debug_assert!(header & HAS_ID != 0, "the summand is not solved");
        valued(header, Id(key[0] as u32))
    }
}

impl<const N: usize> PartSpace for FormParts<'_, N> {
    type Part = [u64; N];
    type Stack = Records<N>;
    type Halt = PackedHalt;

    const DETECTS_CYCLES: bool = false;
    const HIGHEST_STACK: usize = usize::MAX;

    fn budget(&self) -> &Budget {
        self.budget
    }

    #[inline(always)]
    fn open(&mut self, key: &[u64; N], stack: &mut Records<N>) -> Result<usize, PackedHalt> {
        push_options(self.generators, self.table, key, &Player::BOTH, stack, self.budget)
    }

    #[inline(always)]
    fn unsolved(&mut self, stack: &mut Records<N>, index: usize) -> Option<[u64; N]> {
        let (header, key) = stack.at(index);
        let value = match header & (HAS_ID | NIMBER | INTEGER) {
            0 => match self.table.get(&key).checked_sub(1) {
                Some(id) => Id(id),
                None => return Some(key),
            },
            NIMBER => self.store.leaf(Nus::nimber(key[0])),
            INTEGER => self.store.number(Dyadic::integer(key[0] as i64)),
            _ => return None,
        };
        stack.overwrite(index, header | HAS_ID, value.0.into());
        None
    }

    #[inline(always)]
    fn close(
        &mut self,
        key: &[u64; N],
        stack: &Records<N>,
        first: usize,
        first_of_right: usize,
    ) -> Result<(), PackedHalt> {
        let ranges = [(first, first_of_right), (first_of_right, stack.height())];
        let summands = ranges.map(|(first, end)| stack.between(first, end).map(Self::solved));
        let form = canonical_form(self.store, summands)?;
        Ok(self.table.insert(key, form.0 + 1, self.budget)?)
    }
}

/// What a space of nimbers keeps between one turn and the next.
#[derive(Default)]
pub struct NimberScratch {
    pub dense: DenseMex,
    nim_sums: Vec<u64>,
}

impl NimberScratch {
    /// See [`DenseMex::abandon`].
    pub fn abandon(&mut self, key: u64) {
        self.dense.abandon(key);
    }
}

pub struct NimberParts<'a, const N: usize> {
    pub generators: &'a mut Generators,
    pub table: &'a mut PackedTable<N>,
    pub scratch: &'a mut NimberScratch,
    pub budget: &'a Budget,
}

/// Given a record that holds a nimber or an integer: whether it is a nimber small enough for a
/// table's payload. The integer 0 counts as the nimber 0.
#[inline(always)]
pub fn is_small_nimber(header: u64, word: u64) -> bool {
    word < SOLVED.into() && (header & NIMBER != 0 || word == 0)
}

impl<const N: usize> PartSpace for NimberParts<'_, N> {
    type Part = [u64; N];
    type Stack = Records<N>;
    type Halt = PackedHalt;

    const DETECTS_CYCLES: bool = false;
    const HIGHEST_STACK: usize = 1 << 16;

    #[inline(always)]
    fn budget(&self) -> &Budget {
        self.budget
    }

    #[inline(always)]
    fn open(&mut self, key: &[u64; N], stack: &mut Records<N>) -> Result<usize, PackedHalt> {
        push_options(self.generators, self.table, key, &[Player::Left], stack, self.budget)?;
        Ok(stack.height())
    }

    /// Taking the smaller keys first keeps the line short. One loop of the rules tends to give keys
    /// that only rise or only fall, so the last two show the direction.
    #[inline(always)]
    fn solves_backwards(&self, stack: &Records<N>, first: usize) -> bool {
        let end = stack.height();
        end >= first + 2 && stack.at(end - 1).1 < stack.at(end - 2).1
    }

    #[inline(always)]
    fn unsolved(&mut self, stack: &mut Records<N>, index: usize) -> Option<[u64; N]> {
        let (header, key) = stack.at(index);
        if header & (NIMBER | INTEGER) == 0 {
            let Some(nimber) = self.table.get(&key).checked_sub(SOLVED) else { return Some(key) };
            stack.overwrite(index, header | NIMBER, nimber.into());
        }
        None
    }

    #[inline(always)]
    fn close(
        &mut self,
        key: &[u64; N],
        stack: &Records<N>,
        first: usize,
        end: usize,
    ) -> Result<(), PackedHalt> {
        let mut all_fit = true;
        let summands = stack.between(first, end).map(|(header, words)| {
            all_fit &= is_small_nimber(header, words[0]);
            valued(header, words[0])
        });
        let mex = nimber(&mut self.scratch.nim_sums, summands);
        if !all_fit || mex >= SOLVED.into() {
            return Err(PackedHalt::BailedOut);
        }
        self.record(key, SOLVED | mex as u32)
    }
}

impl<const N: usize> NimberSpace for NimberParts<'_, N> {
    #[inline(always)]
    fn summand(
        &self,
        stack: &Records<N>,
        index: usize,
    ) -> Result<NimberSummand<[u64; N]>, PackedHalt> {
        let (header, key) = stack.at(index);
        let content = match header & (NIMBER | INTEGER) {
            0 => NimberOrPart::Part(key),
            _ if is_small_nimber(header, key[0]) => NimberOrPart::Nimber(key[0] as u32),
            _ => return Err(PackedHalt::BailedOut),
        };
        Ok(NimberSummand { opens_option: header & OPENS != 0, content, size: header >> TAG })
    }

    #[inline(always)]
    fn replace(&self, stack: &mut Records<N>, index: usize, nimber: u32) {
        stack.overwrite(index, stack.at(index).0 | NIMBER, nimber.into());
    }

    #[inline(always)]
    fn knowledge(&self, key: &[u64; N]) -> u32 {
        self.table.get(key)
    }

    #[inline(always)]
    fn record(&mut self, key: &[u64; N], knowledge: u32) -> Result<(), PackedHalt> {
        Ok(self.table.insert(key, knowledge, self.budget)?)
    }

    #[inline(always)]
    fn mobility(&mut self, key: &[u64; N]) -> u64 {
        self.generators.count(key, Player::Left, WORK_OF_A_CALL).map_or(0, |[moves, _]| moves)
    }

    #[inline(always)]
    fn charge(&mut self, work: u64) {
        self.generators.meter.work += work;
    }

    fn solve_directly(&mut self, key: &[u64; N]) -> Result<bool, PackedHalt> {
        if self.generators.compiled.scan.is_none() || !self.table.is_direct() {
            return Ok(false);
        }
        self.scratch.dense.solve(key[0], self.generators, &self.table.direct, u64::MAX, self.budget)
    }
}
