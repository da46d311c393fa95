//! Lets the fast solver of nimbers work on an impartial game of picture moves. That solver needs a
//! `Packing`: keys of one fixed width, and move generators that write *records*, each of which is a
//! header word and the key of one independent part (see `engine::game::packing`).
//!
//! Other packings compile the rules to word code, but this one compiles nothing. Its keys are the
//! picture kernel's own, padded to one width, and its move generators call the kernel's code on bit
//! planes. The kernel crops each part and reduces it by symmetry, so a part is solved once,
//! wherever on the board it appears.

use super::planes::{Boards, PictureRules, PlaneMoves, open};
use crate::base::budget::{Budget, Stop};
use crate::board::{Grid, KeyWriter, Plane};
use crate::engine::game::packing::header::{NIMBER, OPENS, TAG};
use crate::engine::game::packing::{
    BAILED_OUT, DONE, FULL, KeySpace, MoveGenerator, MoveGenerators, Packing, Refusal, RunReport,
    WIDEST_KEY, WideKey,
};
use crate::engine::game::{Options, Position, Term};
use crate::theory::Player;
use std::sync::Arc;
use std::sync::atomic::AtomicU16;

/// Making one part takes about as long as this many loop iterations of word code.
const ITERATIONS_FOR_A_PART: u64 = 24;

/// A key starts with the board's numbers of rows and columns. A number up to this one takes
/// [`BITS_FOR_A_SHORT_SIDE`] bits, and a larger one takes twice as many.
const LONGEST_SHORT_SIDE: u32 = 31;
const BITS_FOR_A_SHORT_SIDE: usize = 7;

/// The packing of the parts that arise in play from one flat board.
#[derive(Clone)]
pub struct PartsPacking {
    rules: Arc<PictureRules>,
    boards: Arc<dyn Boards>,
    /// The most cells that a board may have.
    area: u32,
    /// The longest side that a board may have.
    side: u32,
}

impl PartsPacking {
    /// Keys for the parts of a position and of those that follow from it, or the reason why there
    /// are none.
    pub fn packing(
        rules: Arc<PictureRules>,
        boards: Arc<dyn Boards>,
        position: &dyn Position,
    ) -> Result<Box<dyn Packing>, Refusal> {
        let shape = boards.board(position).shape();
        let side = shape.rows.max(shape.cols).max(LONGEST_SHORT_SIDE);
        let parts = Self { rules, boards, area: shape.area(), side };
        if !shape.is_flat() {
            Err(Refusal::unplaced("the parts of a board that wraps are not packed"))
        } else if parts.area > u128::BITS || parts.key_space().bits >= 64 * WIDEST_KEY {
            Err(Refusal::unplaced("the board is too large for its parts to be packed"))
        } else {
            Ok(Box::new(parts))
        }
    }

    /// The move generators, on planes of the type `P`.
    fn generators<P: Plane + Send + 'static>(
        &self,
        width: usize,
        budget: &Budget,
    ) -> MoveGenerators {
        let one = |job: Job| PartGenerator::<P>::boxed(self.rules.clone(), width, job, budget);
        let both = |job: Job| [one(job), one(job)];
        MoveGenerators {
            enter: both(Job::Enter),
            expand: both(Job::Expand),
            count: Some(both(Job::Count)),
            scan: None,
            lacks_a_fact: false,
            has_endings: false,
            symmetries: 1,
            uncompiled: Vec::new(),
        }
    }
}

impl Packing for PartsPacking {
    fn key_space(&self) -> KeySpace {
        // A board of at most 128 cells can have only one long side, which takes the bits of two
        // short ones.
        let side_widths = if self.side > LONGEST_SHORT_SIDE { 3 } else { 2 };
        let plane_bits = self.area as usize * self.rules.rewrites.symbols.len();
        let bits = side_widths * BITS_FOR_A_SHORT_SIDE + plane_bits;
        KeySpace { bits, count: None, is_numeric: false, has_turn: false, axes: None }
    }

    fn key(&mut self, position: &dyn Position, _: Player) -> Option<WideKey> {
        let board = self.boards.board(position);
        let shape = board.shape();
        if !shape.is_flat() || shape.area() > self.area || shape.rows.max(shape.cols) > self.side {
            return None;
        }
        let mut words = Vec::new();
        KeyWriter::append(&mut words, |key| {
            shape.write(key);
            for &symbol in &self.rules.rewrites.symbols {
                for at in 0..shape.area() {
                    key.bits((board.get(shape.cell(at)) == symbol).into(), 1);
                }
            }
        });
        Some(std::array::from_fn(|at| words.get(at).copied().unwrap_or(0)))
    }

    fn position(&self, key: &[u64]) -> (Term, Player) {
        let (shape, planes) = open(key);
        let board = PlaneMoves::<u128>::board(&self.rules, shape, planes);
        (self.boards.position(Grid::from(&board)), Player::Left)
    }

    fn admitting(&self, _: &dyn Position) -> Option<Box<dyn Packing>> {
        None
    }

    fn widened(&self, _: &[u64], _: &Budget) -> Result<Option<Box<dyn Packing>>, Stop> {
        Ok(None)
    }

    fn compile(
        &self,
        width: usize,
        budget: &Budget,
    ) -> Result<Result<MoveGenerators, Refusal>, Stop> {
        Ok(Ok(if self.area <= u64::BITS {
            self.generators::<u64>(width, budget)
        } else {
            self.generators::<u128>(width, budget)
        }))
    }

    fn listing(&self, _: &Budget) -> Result<Result<String, Refusal>, Stop> {
        Ok(Err(Refusal::unplaced(
            "the parts of a picture game run on bit planes, with no word code",
        )))
    }
}

/// Which of the [`MoveGenerators`] a [`PartGenerator`] is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Job {
    Enter,
    Expand,
    Count,
}

/// Runs the picture kernel's generator, and copies the parts that it lists into records. The game
/// is impartial, so it always generates Left's moves.
struct PartGenerator<P> {
    rules: Arc<PictureRules>,
    generator: PlaneMoves<P>,
    options: Options,
    /// The number of words in a key.
    width: usize,
    job: Job,
    /// It has no limits, as the solver pays for the work from the report of each run.
    budget: Budget,
}

impl<P: Plane + Send + 'static> PartGenerator<P> {
    fn boxed(
        rules: Arc<PictureRules>,
        width: usize,
        job: Job,
        budget: &Budget,
    ) -> Box<dyn MoveGenerator> {
        let options = Options { ignores_tags: true, ..Options::default() };
        Box::new(Self {
            rules,
            generator: PlaneMoves::default(),
            options,
            width,
            job,
            budget: budget.unlimited(),
        })
    }

    /// Lists the parts of the position itself, as if they were one option.
    fn list_own_parts(&mut self, key: &[u64]) -> Result<(), Stop> {
        let Self { rules, generator, options, budget, .. } = self;
        let (shape, planes) = open(key);
        let board = PlaneMoves::<P>::board(rules, shape, planes);
        generator.pack(rules, &board, false, options, budget)?;
        options.end_move(0, budget)
    }
}

impl<P: Plane + Send + 'static> MoveGenerator for PartGenerator<P> {
    fn run(&mut self, key: &[u64], _: &[AtomicU16], out: &mut [u64]) -> RunReport {
        if self.job == Job::Count {
            out.copy_from_slice(&self.generator.mobilities(&self.rules, open(key)).map(u64::from));
            return RunReport { status: DONE, written: 2, ..RunReport::default() };
        }
        self.options.clear();
        let listed = if self.job == Job::Enter {
            self.list_own_parts(key)
        } else {
            let Self { rules, generator, options, budget, .. } = self;
            generator.expand(rules, open(key), Player::Left, options, budget)
        };
        let Options { parts, words, .. } = &self.options;
        let mut records = out.chunks_exact_mut(self.width + 1);
        let mut report = RunReport {
            status: if listed.is_ok() { DONE } else { BAILED_OUT },
            written: 0,
            iterations: parts.len() as u64 * ITERATIONS_FOR_A_PART,
            interpreted: 0,
        };
        for (range, _) in self.options.moves() {
            #[expect(
                clippy::needless_range_loop,
                reason = "a move that leaves nothing has one record too"
            )]
            for at in range.start..range.end.max(range.start + 1) {
                let Some([header, key @ ..]) = records.next() else {
                    return RunReport { status: FULL, ..report };
                };
                // A move that leaves no part is written as the nimber 0.
                let (flags, own) = if range.is_empty() {
                    (NIMBER, &[][..])
                } else {
                    (u64::from(parts[at].size) << TAG, parts[at].key(words))
                };
                *header = if at == range.start { flags | OPENS } else { flags };
                for (at, word) in key.iter_mut().enumerate() {
                    *word = own.get(at).copied().unwrap_or(0);
                }
                report.written += self.width as u64 + 1;
            }
        }
        report
    }

    fn duplicate(&self) -> Box<dyn MoveGenerator> {
        Self::boxed(self.rules.clone(), self.width, self.job, &self.budget)
    }
}
