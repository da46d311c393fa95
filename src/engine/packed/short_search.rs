//! A search for who wins a game of ints, where nearly all the options are in a direct table.
//!
//! It rests on the *scan* generator, which looks up each option as it goes. That stops at a move
//! that is known to win, and lists only the options that the opponent is not known to win. The
//! search is plain recursion, with nothing to set up, and it gives up early.

use super::PackedHalt;
use super::generators::Generators;
use crate::base::budget::Budget;
use crate::engine::game::Verdict;
use crate::engine::game::packing::{DONE, FULL, Status, WON};
use crate::engine::tables::Bounds;
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

/// It looks at most this many moves ahead.
const DEEPEST: usize = 256;

/// It lists at most this many unsolved options of a position at a time.
const BATCH: usize = 8;

/// The verdict of a key, if the table has it.
#[inline(always)]
pub fn known_verdict(table: &[AtomicU16], key: u64) -> Option<Verdict> {
    Bounds::of_payload(table[key as usize].load(Relaxed).into()).exact()
}

pub struct ShortSearch<'a> {
    pub generators: &'a mut Generators,
    pub table: &'a [AtomicU16],
    /// Whether some ending of the game is a draw.
    pub draws: bool,
    /// It gives up when the generators' meter passes this.
    pub last_work: u64,
    pub budget: &'a Budget,
}

impl ShortSearch<'_> {
    /// The verdict of a position that is `depth` moves from the root, or `None` if the search has
    /// given up. A cycle makes it give up, by going too deep.
    pub fn verdict(&mut self, key: u64, depth: usize) -> Result<Option<Verdict>, PackedHalt> {
        let table = self.table;
        let mut out = [[0; 2]; BATCH];
        let verdict = 'solved: loop {
            if depth > DEEPEST || self.generators.meter.work > self.last_work {
                return Ok(None);
            }
            let (status, count) = self.scan(key, false, out.as_flattened_mut())?;
            if status == WON {
                break Verdict::Win;
            }
            let options = &mut out[..count];
            // Smaller keys tend to be nearer to the end of the game.
            options.sort_unstable_by_key(|&[_, option]| option);
            let mut draws = 0;
            for &mut [_, option] in options {
                let reply = match known_verdict(table, option) {
                    None => self.verdict(option, depth + 1)?,
                    known => known,
                };
                match reply {
                    None => return Ok(None),
                    Some(Verdict::Loss) => break 'solved Verdict::Win,
                    Some(reply) => draws += usize::from(reply == Verdict::Draw),
                }
            }
            match (status, draws) {
                (DONE, 0) => break self.verdict_without_options(key)?,
                (DONE, _) => break Verdict::Draw,
                // Another scan would list the same options.
                (_, BATCH) => return Ok(None),
                _ => {}
            }
        };
        table[key as usize].store(Bounds::exactly(verdict).payload(0) as u16, Relaxed);
        self.budget.count_positions(1);
        Ok(Some(verdict))
    }

    /// The verdict of a position in which no move wins, and every move that goes on loses.
    #[inline(always)]
    fn verdict_without_options(&mut self, key: u64) -> Result<Verdict, PackedHalt> {
        let can_draw = self.draws && self.scan(key, true, &mut [0; 2])?.0 == WON;
        Ok(if can_draw { Verdict::Draw } else { Verdict::Loss })
    }

    /// Runs the scan, and returns its status and the number of records that it wrote. It ends as
    /// `WON` at a move that wins, and if `is_draw_enough` also at one that ends the game in a draw.
    #[inline(always)]
    fn scan(
        &mut self,
        key: u64,
        is_draw_enough: bool,
        out: &mut [u64],
    ) -> Result<(Status, usize), PackedHalt> {
        let opponent_loses = Bounds::flag(Verdict::Draw, false);
        let opponent_wins = Bounds::flag(Verdict::Win, true);
        let input = [key, opponent_loses.into(), opponent_wins.into(), is_draw_enough.into()];
        let mover = self.generators.mover(&input);
        let Generators { compiled, meter, .. } = &mut *self.generators;
        meter.begin_expansion(self.budget)?;
        let scan = &mut compiled.scan.as_mut().ok_or(PackedHalt::BailedOut)?[mover];
        let report = scan.run(&input, self.table, out);
        meter.add(report);
        match report.status {
            DONE | FULL | WON => Ok((report.status, report.written as usize / 2)),
            _ => Err(PackedHalt::BailedOut),
        }
    }
}
