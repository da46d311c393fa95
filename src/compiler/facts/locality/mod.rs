//! Proofs, by type inference, that a position is the sum of its parts.
//!
//! A move is *local* if one loop of its line chooses a place anywhere, called its *anchor*, and
//! everything else that it reads or writes is reached from the anchor without leaving the anchor's
//! part.
//!
//! **Theorem.** If every move is local, then each position has the same game tree as the sum of its
//! parts. The moves of the whole are exactly the moves of its parts, and each leaves the other
//! parts alone. Parts never merge, because no move writes outside its own. So "has the same parts
//! as" is a bisimulation between positions and sums of positions.
//!
//! An ending, such as `left wins if ...`, stops the whole game, so a game that has one is never
//! split. A score must be the total of the parts' scores, and a `require` must hold of the whole
//! just if it holds of each part.
//!
//! | File | Job |
//! |---|---|
//! | `types` | The locality types |
//! | `prover`, `clauses` | The walk over expressions, and over loops |
//! | `operations`, `collections` | The typing rules that hold for any kind of field |
//! | `grids`, `graphs`, `heaps` | The typing rules for each kind of field |
//! | `rebuilding` | The rule for a graph that a move builds afresh from some of its edges |
//! | `fields` | A separate prover, for games whose lines each keep to a few fields |

mod clauses;
mod collections;
mod fields;
mod graphs;
mod grids;
mod heaps;
mod operations;
mod prover;
mod rebuilding;
mod types;

pub use fields::independent_fields;
pub use graphs::root_of_reach;
pub use prover::Decomposition;

use super::idioms::distinct_sides;
use super::split::{Regions, Split};
use super::warrant::{Attempt, Obstacle, Proof};
use crate::base::source::Span;
use crate::board::Cell;
use crate::language::eval::Setting;
use crate::language::ir::{Expr, LoweredMove};
use prover::LocalityProver;
use types::Locality;

pub const ENDS_THE_WHOLE: &str = "ends the whole game, and not just one part of it";
const HAS_NO_PLACE: &str = "is a move that belongs to no one part";
const IS_NOT_A_TOTAL: &str = "is not known to add up over the parts";
const IS_OF_THE_WHOLE: &str = "is required of the whole position, and not of each part";

/// The number of the prover's steps that take about as long as one tick.
const STEPS_PER_TICK: usize = 2;

/// A split that has been proved.
pub struct ProvedSplit {
    pub split: Split,
    /// For a grid, each step that must join cells, with an expression of the rules that takes that
    /// step.
    pub steps: Vec<(Cell, Span)>,
}

/// Proves that the one varying field falls apart in this way, or says what stood in the way.
pub fn prove(setting: Setting<'_>, decomposition: &Decomposition) -> Attempt<ProvedSplit> {
    assert_eq!(setting.rules.varying.len(), 1, "another field would belong to no part");
    let mut prover = LocalityProver::new(setting, decomposition);
    let mut proof = prover.rules();
    if proof.is_ok() {
        proof = rebuilding::prove_harmless(setting, &prover.rebuildings)?;
    }
    setting.budget.spend(1 + prover.work / STEPS_PER_TICK)?;
    let split = match decomposition {
        Decomposition::Grid { walls } => {
            let steps = prover.steps.iter().map(|step| step.0).collect();
            Split::Regions(Regions {
                field: 0,
                steps,
                walls: walls.clone(),
                grow: prover.makes_parts,
            })
        }
        Decomposition::Graph { root: None } => {
            Split::Components { field: 0, grow: prover.makes_parts }
        }
        Decomposition::Graph { root: Some(root) } => Split::Branches { field: 0, root: *root },
        Decomposition::Heaps => Split::Heaps { field: 0 },
    };
    Ok(match proof {
        Ok(()) => Ok(ProvedSplit { split, steps: prover.steps }),
        Err(obstacle) => Err(Obstacle { progress: prover.work, ..obstacle }),
    })
}

impl<'a> LocalityProver<'a> {
    /// Checks all the premises of the theorem.
    fn rules(&mut self) -> Proof<()> {
        let rules = self.setting.rules;
        for side in distinct_sides(rules) {
            if let Some(ending) = side.endings.first() {
                return Err(Obstacle::at(&ending.condition.span, ENDS_THE_WHOLE));
            }
            side.moves.iter().try_for_each(|line| self.line(line))?;
            if let Some(score) = &side.score {
                self.expect(score, &Locality::Additive, IS_NOT_A_TOTAL)?;
            }
        }
        for condition in &rules.requirements {
            self.expect(condition, &Locality::Conjunctive, IS_OF_THE_WHOLE)?;
        }
        Ok(())
    }

    /// Fails, for the given reason, unless an expression has exactly the type `wanted`.
    fn expect(&mut self, expr: &'a Expr, wanted: &Locality, reason: &'static str) -> Proof<()> {
        if self.infer(expr).is_ok_and(|relation| relation == *wanted) {
            Ok(())
        } else {
            Err(Obstacle::at(&expr.span, reason))
        }
    }

    /// Proves that each move of a line is local.
    fn line(&mut self, line: &'a LoweredMove) -> Proof<()> {
        assert!(!self.is_anchored, "each line chooses its own part");
        self.cases(&line.clauses, &mut |prover| {
            prover.require_inside_from(0, &[])?;
            let result = prover.infer(&line.result)?;
            if !prover.is_anchored {
                return Err(Obstacle::at(&line.result.span, HAS_NO_PLACE));
            } else if result != Locality::Position {
                return Err(prover.obstacle(&line.result));
            }
            line.effects.exprs().try_for_each(|effect| prover.infer_same(effect).map(drop))
        })
        .map(drop)
    }
}
