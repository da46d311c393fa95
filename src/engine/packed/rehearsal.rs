//! A *rehearsal* plays a few random games on compiled rules, to find out without solving anything
//! where a solver would have to give them up. `:facts` reports what it finds.

use super::instance::MOST_WIDENINGS;
use super::widen;
use crate::base::budget::{Budget, Stop};
use crate::engine::game::Position;
use crate::engine::game::packing::header::{DRAWS, ENDS, INTEGER, NIMBER, OVER};
use crate::engine::game::packing::{
    BAILED_OUT, MoveGenerators, OUTGROWN, Packing, Refusal, Status, WideKey,
};
use crate::theory::Player;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

const GAMES: usize = 8;
const MOVES_IN_A_GAME: usize = 100;

/// The words of output for one position. Any further moves are not played.
const OUTPUT: usize = 1 << 14;

/// The reasons why some of the play from a position is not compiled. They are none if all is.
pub fn rehearse(
    mut packing: Box<dyn Packing>,
    position: &dyn Position,
    budget: &Budget,
) -> Result<Vec<Refusal>, Stop> {
    for _ in 0..MOST_WIDENINGS {
        let width = packing.key_space().words();
        let mut generators = match packing.compile(width, budget)? {
            Ok(generators) => generators,
            Err(refusal) => return Ok(vec![refusal]),
        };
        let Some(start) = packing.key(position, Player::Left) else { break };
        let Some((status, key)) = first_halt(&mut generators, &*packing, (start, width), budget)?
        else {
            return Ok(generators.uncompiled);
        };
        let wider = if status == OUTGROWN { packing.widened(&key, budget)? } else { None };
        match wider {
            Some(wider) => packing = wider,
            None => return Ok(packing.obstacle(&key, budget)?.into_iter().collect()),
        }
    }
    Ok(Vec::new())
}

/// The first key in some random games at which a generator cannot go on, and the status that it
/// ends with. The keys have `width` words.
fn first_halt(
    generators: &mut MoveGenerators,
    packing: &dyn Packing,
    (start, width): (WideKey, usize),
    budget: &Budget,
) -> Result<Option<(Status, WideKey)>, Stop> {
    let has_turn = packing.key_space().has_turn;
    let mut out = vec![0; OUTPUT];
    for game in 0..GAMES {
        let mut key = start;
        for turn in 0..MOVES_IN_A_GAME {
            let is_rights = if has_turn { key[0] & 1 == 1 } else { (game + turn) % 2 == 1 };
            let generator = &mut generators.expand[Player::Left.swapped_if(is_rights)];
            let report = generator.run(&key[..width], &[], &mut out);
            budget.spend(1 + report.iterations as usize / 16)?;
            if matches!(report.status, BAILED_OUT | OUTGROWN) {
                return Ok(Some((report.status, key)));
            }
            let records = out[..report.written as usize].chunks_exact(width + 1);
            let positions = records
                .filter(|record| record[0] & (NIMBER | INTEGER | DRAWS | ENDS | OVER) == 0)
                .map(|record| widen(&record[1..]))
                .filter(|option| !packing.calls_out(option));
            match positions.min_by_key(|option| FxBuildHasher.hash_one((game, option))) {
                Some(option) => key = option,
                None => break,
            }
        }
    }
    Ok(None)
}
