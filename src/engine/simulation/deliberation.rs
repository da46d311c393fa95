//! The tree search for the next move of a real game, whose moves are terms with labels.
//!
//! The moves of the root are the caller's own, each turned into a key. So the result needs no
//! translating back. A deliberation lasts from move to move, and keeps its compiled rules and its
//! proofs.

use super::Simulator;
use super::summands::Setback;
use crate::base::budget::Budget;
use crate::engine::algorithms::monte_carlo::{Dice, Proofs, RootMove, Situation, Tally, Tree};
use crate::engine::game::{Failure, Move, Play, Points, Shortcuts, Term};
use crate::engine::space::{Offer, PlayoutSpace};
use crate::theory::{Player, Winner};
use rustc_hash::FxHashMap;
use std::time::Duration;

/// A search weighs at most this many moves of the root. If there are more, it takes a random sample.
const MOST_WEIGHED: usize = 4_096;

/// Earlier proofs are dropped once there are this many, unless they prove the present turn.
const MOST_PROOFS: usize = 500_000;

/// Compiling may take this share of the time that is left. If that is too little, the kernels play.
const SHARE_FOR_COMPILING: f64 = 0.5;

/// Compiling is not tried again once it has wasted this many times the time that it would be given.
const MOST_WASTED_SHARES: u32 = 4;

/// What the search has found so far.
#[derive(Clone, Debug)]
pub struct Survey {
    /// The indices of the moves that were weighed, with the best first. There is at least one.
    pub ranking: Vec<usize>,
    /// Who wins with best play, if that is proved. The best move then keeps that result.
    pub proved: Option<Winner>,
    /// The results of the simulated games that began with the best move, or with the best few.
    pub tally: Tally,
    /// Log2 of the size of the game tree, as far as the simulated games show it.
    pub bits: f64,
}

/// The turn that is being thought about.
struct Root {
    term: Term,
    mover: Player,
    lead: Points,
    /// The moves that are weighed, each with its index among all the moves.
    moves: Vec<(usize, Move)>,
    has_every_move: bool,
}

pub struct Deliberation {
    simulator: Simulator,
    proofs: Proofs,
    /// The edition of the compiled rules whose keys the proofs and the tree hold.
    edition: u64,
    root: Option<Root>,
    tree: Option<Tree>,
    /// What the trees of this turn have found. It outlasts a tree whose keys were outgrown.
    survey: Option<Survey>,
    /// The number of games of the tree that the survey comes from.
    games_surveyed: u32,
    dice: Dice,
    /// The time that has gone on compiling which did not finish.
    wasted: Duration,
}

impl Deliberation {
    /// The clock seeds it, so that one game is not like the last.
    pub fn new(budget: Budget, shortcuts: Shortcuts) -> Self {
        Self {
            dice: Dice::new(budget.host().now().as_nanos() as u64),
            simulator: Simulator::new(budget, shortcuts),
            proofs: Proofs::default(),
            edition: 0,
            root: None,
            tree: None,
            survey: None,
            games_surveyed: 0,
            wasted: Duration::ZERO,
        }
    }

    /// Starts on a turn. `lead` is Left's points so far less Right's, and `moves` are all the
    /// mover's moves, of which there must be some.
    pub fn begin(&mut self, term: &Term, mover: Player, lead: Points, moves: &[Move]) {
        let mut weighed: Vec<usize> = (0..moves.len()).collect();
        self.dice.shuffle(&mut weighed);
        weighed.truncate(MOST_WEIGHED);
        // Until a search has said more, the moves are ranked at random.
        self.survey = Some(Survey {
            ranking: weighed.clone(),
            proved: None,
            tally: Tally::default(),
            bits: 0.0,
        });
        self.games_surveyed = 0;
        self.tree = None;
        self.root = Some(Root {
            term: term.clone(),
            mover,
            lead,
            has_every_move: weighed.len() == moves.len(),
            moves: weighed.into_iter().map(|index| (index, moves[index].clone())).collect(),
        });
    }

    /// Frees the tree of the present turn.
    pub fn end(&mut self) {
        self.root = None;
        self.tree = None;
    }

    pub fn survey(&self) -> &Survey {
        self.survey.as_ref().expect("a turn has been begun")
    }

    /// Whether an earlier search has proved that the mover wins this turn. If it has not, this
    /// drops what earlier turns have left, should that have grown large.
    pub fn recalls_a_win(&mut self) -> Result<bool, Failure> {
        let Root { term, mover, lead, .. } = self.root.as_ref().expect("a turn has been begun");
        if self.proofs.len() > 0 && self.edition == self.simulator.compiled.edition {
            let key = self.simulator.space(term.convention().1).key_of(term, *mover)?;
            let proof = self.proofs.find(&Situation { key, mover: *mover, lead: *lead });
            if proof.is_some_and(|proof| proof.winner == (*mover).into()) {
                return Ok(true);
            }
        }
        if self.simulator.is_worn() {
            self.simulator.renew();
        } else if self.proofs.len() > MOST_PROOFS || self.proofs.is_full() {
            self.proofs = Proofs::default();
        }
        Ok(false)
    }

    /// Simulates games until the turn is proved, or the budget stops it. It can then be taken up
    /// again.
    pub fn search(&mut self) -> Result<(), Failure> {
        loop {
            match self.search_with_present_keys() {
                Err(Setback::Misfit(entry, halt)) => {
                    self.tree = None;
                    self.simulator.compiled.refit(entry, &halt, &self.simulator.budget)?;
                }
                Err(Setback::Failure(failure)) => return Err(failure),
                Ok(()) => return Ok(()),
            }
        }
    }

    fn search_with_present_keys(&mut self) -> Result<(), Setback> {
        let root = self.root.as_ref().expect("a turn has been begun");
        let play = root.term.convention().1;
        let tree = match &mut self.tree {
            Some(tree) => tree,
            None => {
                compile(&mut self.simulator, root, &mut self.wasted)?;
                if self.edition != self.simulator.compiled.edition {
                    self.edition = self.simulator.compiled.edition;
                    self.proofs = Proofs::default();
                }
                self.tree.insert(plant(&mut self.simulator, root, play, self.dice.word())?)
            }
        };
        let result = tree.search(&mut self.simulator.space(play), &mut self.proofs, u64::MAX);
        let ranking = tree.ranking();
        let survey = Survey {
            proved: tree.proof().map(|proof| proof.winner),
            tally: tree.tally(&ranking),
            bits: tree.bits(),
            ranking: ranking.into_iter().map(|at| root.moves[at].0).collect(),
        };
        if survey.proved.is_some() || tree.games() >= self.games_surveyed {
            self.games_surveyed = tree.games();
            self.survey = Some(survey);
        }
        result
    }
}

/// Compiles the rules for keys that hold the root and its options, if there is time.
fn compile(simulator: &mut Simulator, root: &Root, wasted: &mut Duration) -> Result<(), Failure> {
    let play = root.term.convention().1;
    simulator.admit(&root.term, play, true)?;
    root.moves.iter().try_for_each(|(_, step)| simulator.admit(&step.result, play, false))?;
    let Simulator { compiled, budget, .. } = simulator;
    let Some(time) = budget.time_left().map(|left| left.mul_f64(SHARE_FOR_COMPILING)) else {
        return Ok(compiled.compile(budget)?);
    };
    if *wasted < time.saturating_mul(MOST_WASTED_SHARES)
        && budget.for_at_most(time, || compiled.compile(budget))?.is_none()
    {
        *wasted += time;
    }
    Ok(())
}

/// A tree for the root's moves.
fn plant(simulator: &mut Simulator, root: &Root, play: Play, seed: u64) -> Result<Tree, Setback> {
    let mut space = simulator.space(play);
    let Root { mover, lead, .. } = *root;
    let start = Situation { key: space.key_of(&root.term, mover)?, mover, lead };

    // The caller's moves have no tags, so each takes that of the space's move to the same key.
    let mut tags = FxHashMap::default();
    if root.has_every_move
        && let Offer::Moves(count) = space.list(&start.key)?
    {
        for index in 0..count.min(MOST_WEIGHED) {
            let mut key = start.key.clone();
            space.make(&mut key, index)?;
            tags.insert(key, space.tag(index));
        }
    }
    let mut moves = Vec::new();
    for (index, step) in &root.moves {
        let next = step.effect.next_mover(mover);
        let key = space.key_of(&step.result, next)?;
        let tag = tags.get(&key).copied().unwrap_or(!(*index as u32));
        let after = Situation { key, mover: next, lead: lead + step.effect.for_left(mover) };
        moves.push(RootMove { after, tag });
    }
    Ok(Tree::new(start, moves, root.has_every_move, seed))
}
