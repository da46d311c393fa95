//! Retrograde analysis of a game of ints, on 64 positions at a time.
//!
//! A move in such a game mostly adds some amount to the key, and the same move from a neighbouring
//! position adds the same amount. So the positions are taken in *blocks* of 64 consecutive keys with
//! the same player to move, and the moves out of a block are stored as *shifts*: an amount, with a
//! mask of the positions that have a move by that amount. This is the diagonal format of sparse
//! matrices, cut into blocks. It often takes less than a byte for each move.
//!
//! Every position that play can reach is listed once. Then come passes over the blocks, up and down
//! by turns. The won and the lost positions are bit sets, so a shift tests its 64 moves with two
//! unaligned reads. When a pass learns nothing, the undecided positions are draws.
//!
//! It gives up if the moves do not share their amounts, if the passes are too many, or if play
//! seems to have no bound. `algorithms::retrograde`, which stores each move, then goes on.

use super::PackedHalt;
use super::generators::{Generators, Records};
use crate::base::budget::{Budget, Stop};
use crate::engine::game::Verdict;
use crate::engine::game::packing::header::DRAWS;
use crate::engine::game::packing::{KeySpace, WON};
use crate::engine::space::SummandStack;
use std::collections::VecDeque;

/// The most keys. Each takes half a byte, but only on the pages that play reaches.
const MOST_KEYS: u64 = 1 << 29;

/// Its bit sets are made only if the memory in use stays within this share of the limit.
const SHARE_OF_MEMORY: f64 = 0.5;

/// The most shifts of one block, which are searched one by one.
const MOST_SHIFTS_OF_A_BLOCK: usize = 1 << 11;

/// Beyond its first shifts, it needs this many moves for each.
const MOVES_PER_SHIFT: u64 = 3;
const FIRST_SHIFTS: u64 = 1 << 20;

/// The passes may read this many shifts for each move. That takes about as long as an analysis that
/// stores the moves.
const READS_PER_MOVE: u64 = 24;
const READS_PER_TICK: usize = 16;

/// Keys that play outgrows are widened for its sake only while they and the listed moves are fewer
/// than this. Otherwise play may have no bound, and only a breadth-first analysis can stop early.
const MOST_BEFORE_WIDENING: u64 = 1 << 25;

/// A set of *nodes*. A node is a key, renumbered so that those with Left to move come first. The
/// first block and the last are empty, so that a window never passes an end.
struct NodeSet(Vec<u64>);

impl NodeSet {
    #[inline(always)]
    fn has(&self, node: usize) -> bool {
        self.0[node / 64] >> (node % 64) & 1 == 1
    }

    /// The bits of the 64 nodes from `first` on.
    #[inline(always)]
    fn window(&self, first: usize) -> u64 {
        let words = &self.0[first / 64..][..2];
        ((u128::from(words[1]) << 64 | u128::from(words[0])) >> (first % 64)) as u64
    }
}

/// Some moves out of a block. The position with bit `i` of `sources` has a move to node `target + i`.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Shift {
    target: u32,
    sources: u64,
}

/// A block that play reaches. Its masks have a bit for each of its positions.
#[derive(Default)]
struct Block {
    /// Which word of a [`NodeSet`] it is.
    word: usize,
    unlisted: u64,
    /// The positions with a move that ends the game in a draw, and those that are known draws.
    can_draw: u64,
    shifts: Vec<Shift>,
}

pub struct ShiftGraph {
    has_turn: bool,
    /// The number of nodes for each player to move.
    plane: usize,
    reached: NodeSet,
    won: NodeSet,
    lost: NodeSet,
    /// While positions are being listed: for each word of a set, one more than the index of its
    /// block, or else zero.
    block_of_word: Vec<u32>,
    is_listing: bool,
    /// Once all are listed, only the blocks with undecided positions are kept.
    blocks: Vec<Block>,
    /// The blocks that have unlisted positions.
    queue: VecDeque<u32>,
    options: Records<1>,
    moves: u64,
    shifts: u64,
    reads: u64,
}

impl ShiftGraph {
    /// A graph that has reached only `root`. It is `None` unless the keys suit one.
    pub fn new(root: u64, keys: &KeySpace, budget: &Budget) -> Option<Self> {
        let count = keys.count.filter(|&count| keys.is_numeric && count <= MOST_KEYS)? as usize;
        if !budget.fits(count / 2, SHARE_OF_MEMORY) {
            return None;
        }
        let planes = 1 + usize::from(keys.has_turn);
        let plane = count.div_ceil(planes).next_multiple_of(64);
        let words = planes * plane / 64 + 2;
        let [reached, won, lost] = [(); 3].map(|()| NodeSet(vec![0; words]));
        let mut graph = Self {
            has_turn: keys.has_turn,
            plane,
            reached,
            won,
            lost,
            block_of_word: vec![0; words],
            is_listing: false,
            blocks: Vec::new(),
            queue: VecDeque::new(),
            options: Records::default(),
            moves: 0,
            shifts: 0,
            reads: 0,
        };
        graph.reach(graph.node(root));
        Some(graph)
    }

    #[inline(always)]
    fn node(&self, key: u64) -> usize {
        let key = key as usize;
        64 + if self.has_turn { key / 2 + key % 2 * self.plane } else { key }
    }

    fn key(&self, node: usize) -> u64 {
        let index = node - 64;
        let is_rights_turn = index >= self.plane;
        let key = match (self.has_turn, is_rights_turn) {
            (false, _) => index,
            (true, false) => 2 * index,
            (true, true) => 2 * (index - self.plane) + 1,
        };
        key as u64
    }

    /// Whether play reaches a key, as far as it has been listed.
    pub fn reaches(&self, key: u64) -> bool {
        self.reached.has(self.node(key))
    }

    /// Makes a key one more root, unless the positions so far have still to be solved. Only what is
    /// new will be listed, so many questions about one game cost no more than all their positions.
    pub fn add_root(&mut self, key: u64) {
        if self.blocks.is_empty() && !self.reaches(key) {
            self.reach(self.node(key));
        }
    }

    /// The verdict of a key that play [reaches](Self::reaches), or `None` if the analysis has given
    /// up. A call that is stopped can be made again, and goes on.
    pub fn solve(
        &mut self,
        key: u64,
        generators: &mut Generators,
        budget: &Budget,
    ) -> Result<Option<Verdict>, PackedHalt> {
        let is_small = |moves: u64, keys: &KeySpace| {
            keys.count.is_some_and(|count| count.max(moves) < MOST_BEFORE_WIDENING)
        };
        match self.list_all(generators, budget) {
            Ok(true) => {}
            Ok(false) | Err(PackedHalt::BailedOut | PackedHalt::Stuck(_)) => return Ok(None),
            Err(PackedHalt::Outgrown(_)) if !is_small(self.moves, &generators.keys) => {
                return Ok(None);
            }
            Err(halt) => return Err(halt),
        }
        while !self.blocks.is_empty() {
            if self.reads > READS_PER_MOVE * self.moves + FIRST_SHIFTS {
                return Ok(None);
            }
            // The end of a turn does not cut a pass short, as it would have to start again.
            if !budget.beyond_allowance(|| self.pass(budget))? {
                self.blocks.clear();
            }
            self.blocks.reverse();
            budget.tick()?;
        }
        let node = self.node(key);
        let is_decided = self.won.has(node) || self.lost.has(node);
        Ok(Some(if is_decided { Verdict::win_if(self.won.has(node)) } else { Verdict::Draw }))
    }

    /// Adds a node that had not been reached.
    fn reach(&mut self, node: usize) {
        let word = node / 64;
        self.reached.0[word] |= 1 << (node % 64);
        if self.block_of_word[word] == 0 {
            // Any other positions of the block were solved for an earlier root, and have no shifts
            // now. Those that are undecided are draws.
            let can_draw = self.reached.0[word] ^ 1 << (node % 64);
            self.blocks.push(Block { word, can_draw, ..Block::default() });
            self.is_listing = true;
            self.block_of_word[word] = self.blocks.len() as u32;
        }
        let index = self.block_of_word[word] - 1;
        let block = &mut self.blocks[index as usize];
        if block.unlisted == 0 {
            self.queue.push_back(index);
        }
        block.unlisted |= 1 << (node % 64);
    }

    /// Lists every position that play reaches. Returns false if it gives up.
    fn list_all(
        &mut self,
        generators: &mut Generators,
        budget: &Budget,
    ) -> Result<bool, PackedHalt> {
        while let Some(&index) = self.queue.front() {
            let index = index as usize;
            while let unlisted @ 1.. = self.blocks[index].unlisted {
                self.list(index, unlisted.trailing_zeros() as usize, generators, budget)?;
                if self.blocks[index].shifts.len() > MOST_SHIFTS_OF_A_BLOCK
                    || self.shifts > FIRST_SHIFTS + self.moves / MOVES_PER_SHIFT
                {
                    return Ok(false);
                }
            }
            self.queue.pop_front();
        }
        if std::mem::take(&mut self.is_listing) {
            self.blocks.iter().for_each(|block| self.block_of_word[block.word] = 0);
            self.blocks.sort_unstable_by_key(|block| block.word);
        }
        Ok(true)
    }

    /// Lists the moves of the position at one bit of a block.
    #[inline(always)]
    fn list(
        &mut self,
        index: usize,
        bit: usize,
        generators: &mut Generators,
        budget: &Budget,
    ) -> Result<(), PackedHalt> {
        let word = self.blocks[index].word;
        let key = [self.key(64 * word + bit)];
        let mover = generators.mover(&key);
        generators.meter.begin_expansion(budget)?;
        self.options.release(0);
        if generators.expand(&key, mover, usize::MAX, &mut self.options, budget)? == WON {
            self.won.0[word] |= 1 << bit;
            self.options.release(0);
        }
        budget.count_positions(1);

        let options = std::mem::take(&mut self.options);
        let mut shifts = std::mem::take(&mut self.blocks[index].shifts);
        let known = shifts.len();
        let mut next = 0;
        for (header, [option]) in options.between(0, options.height()) {
            if header & DRAWS != 0 {
                self.blocks[index].can_draw |= 1 << bit;
                continue;
            }
            let node = self.node(option);
            if !self.reached.has(node) {
                self.reach(node);
            }
            let at = shift_to(&mut shifts, (node - bit) as u32, next);
            shifts[at].sources |= 1 << bit;
            next = at + 1;
        }
        self.moves += options.height() as u64;
        self.shifts += (shifts.len() - known) as u64;
        self.options = options;
        self.blocks[index].shifts = shifts;
        self.blocks[index].unlisted ^= 1 << bit;
        Ok(())
    }

    /// Decides what it can in each block, and drops those that are finished. Returns whether it
    /// decided anything.
    fn pass(&mut self, budget: &Budget) -> Result<bool, Stop> {
        let Self { reached, won, lost, blocks, reads, .. } = self;
        let undecided = |block: &Block, won: &NodeSet, lost: &NodeSet| {
            reached.0[block.word] & !won.0[block.word] & !lost.0[block.word]
        };
        let mut has_learnt = false;
        for block in &*blocks {
            // A move may stay within its block, so a block is read again after it has changed.
            while let open @ 1.. = undecided(block, won, lost) {
                let mut wins = 0;
                let mut escapes = block.can_draw;
                for &Shift { target, sources } in &block.shifts {
                    wins |= sources & lost.window(target as usize);
                    escapes |= sources & !won.window(target as usize);
                }
                won.0[block.word] |= open & wins;
                lost.0[block.word] |= open & !escapes;
                *reads += 1 + block.shifts.len() as u64;
                budget.spend(1 + block.shifts.len() / READS_PER_TICK)?;
                if open & (wins | !escapes) == 0 {
                    break;
                }
                has_learnt = true;
            }
        }
        blocks.retain(|block| undecided(block, won, lost) != 0);
        Ok(has_learnt)
    }
}

/// The index of the shift that has this target. One is added if there is none. Neighbouring
/// positions list their moves in the same order, so the search starts from a `guess`.
#[inline(always)]
fn shift_to(shifts: &mut Vec<Shift>, target: u32, guess: usize) -> usize {
    let is_wanted = |&at: &usize| { shifts[at].target } == target;
    (guess..shifts.len()).chain(0..guess).find(is_wanted).unwrap_or_else(|| {
        shifts.push(Shift { target, sources: 0 });
        shifts.len() - 1
    })
}
