//! The packed spaces, in which a key is a few machine words and the rules are compiled.
//!
//! They are far quicker for each position than the general spaces of `boxed`, and allocate nothing
//! for a position. But they hold only one family (the positions of one game that agree in the
//! fields that no move changes), and the games that it leads to, with no sums in a search. Nor do they
//! report errors. Where the compiled rules meet one, they *bail out*, and the boxed solvers then
//! meet the same error and report it with its place in the source.
//!
//! | File | Job |
//! |---|---|
//! | `instance` | Compiles the rules for some keys, and widens the keys if they are outgrown |
//! | `solver` | What is kept for one compiled packing; the `Job` that can be run on it |
//! | `generators` | Runs the move generators, and pays for their work in ticks |
//! | `positions`, `parts` | The spaces of whole positions and of parts |
//! | `dense` | The full mex on a table that is indexed by the keys |
//! | `shift_graph` | Retrograde analysis of a game of ints, on 64 positions at a time |
//! | `winner`, `jobs` | The jobs, each of which runs one algorithm on one of those spaces |
//! | `short`, `short_search` | Answers that need little more than a direct table holds |
//! | `summand` | The compiled rules of one summand of a simulated game, with no table |
//! | `rehearsal` | Finds where compiled rules would be given up, without solving |

mod dense;
mod generators;
mod instance;
mod jobs;
mod parts;
mod positions;
mod rehearsal;
mod shift_graph;
mod short;
mod short_search;
mod solver;
mod summand;
mod winner;

pub use generators::Meter;
pub use instance::{Instance, Instances};
pub use jobs::{CanonicalForm, CountPositions, Decide, IsZero, LengthBy, Nimber, PointsWithin};
pub use rehearsal::rehearse;
pub use short::ShortAnswer;
pub use solver::{Job, Method, Resources};
pub use summand::{Header, PackedSummand};
pub use winner::{LosesWithoutReturn, WhoWins};

use super::game::packing::WideKey;
use super::space::Halt;
use crate::base::budget::{Stop, Stoppable};

/// Why work on packed keys stopped before it had an answer.
#[derive(Debug)]
pub enum PackedHalt {
    Stop(Stop),
    /// An option of this key does not fit the keys. The instance widens them and tries again.
    Outgrown(WideKey),
    /// A generator has bailed out on this key.
    Stuck(WideKey),
    /// Play goes round, and the algorithm cannot handle that.
    Cycle,
    /// Compiling the rules took more than this many ticks, which was its allowance. The next
    /// attempt is allowed more.
    CostlyToCompile(u64),
    /// The rules met an error or a limit, or have no compiled form. Only the boxed solvers can go
    /// on.
    BailedOut,
}

impl From<Stop> for PackedHalt {
    fn from(stop: Stop) -> Self {
        if let Stop::TooLarge(_) = stop { Self::BailedOut } else { Self::Stop(stop) }
    }
}

impl Stoppable for PackedHalt {
    fn stop(&self) -> Option<Stop> {
        if let Self::Stop(stop) = self { Some(*stop) } else { None }
    }
}

impl Halt for PackedHalt {
    fn cycle() -> Self {
        Self::Cycle
    }

    /// Compiled rules do not say which error made them bail out.
    fn is_overflow(&self) -> bool {
        false
    }
}

/// The first `N` words of a key.
#[inline(always)]
fn narrow<const N: usize>(key: &[u64]) -> [u64; N] {
    std::array::from_fn(|at| key[at])
}

/// A key of any width, padded with zeros.
fn widen(key: &[u64]) -> WideKey {
    std::array::from_fn(|at| key.get(at).copied().unwrap_or(0))
}
