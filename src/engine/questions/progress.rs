//! Winning moves that make progress.
//!
//! Where play can go round, a move may keep the win and yet come no nearer to it, so that making it
//! every time is a draw. A move *makes progress* if it shortens the game, or if play can never come
//! back from it.
//!
//! The lengths come from a retrograde analysis. If the game is too large for that, and no cycle is
//! known or ruled out, each move must instead pass a *detour* search. In that search the position
//! before the move is *barred*: coming back to it counts as a draw. A move passes if it wins even
//! so.
//!
//! A *state* is a position with its player to move, as a key (see `boxed::states`).

use super::Engine;
use super::race::Want;
use super::repetition::Repetition;
use super::search::{GROWTH_OF_ROUNDS, Start};
use crate::engine::algorithms::Decider;
use crate::engine::algorithms::lookahead::Lookahead;
use crate::engine::algorithms::retrograde::{Analysis, FIRST_ROUND, Graph, Node, Reach, Status};
use crate::engine::boxed::{Transpositions, keys_of_parts};
use crate::engine::game::{Failure, Fidelity, Move, Play, SharedPosition, Shortcut, Term, Verdict};
use crate::engine::packed::{LosesWithoutReturn, Method};
use crate::engine::schedule::{self, Bid, Progress, Reason, strategy};
use crate::engine::space::Space;
use crate::engine::tables::{Bounds, BoxedKey};
use crate::theory::Player;
use std::cell::RefCell;

/// A game that can be listed in this many ticks is listed whole, so that its lengths are exact.
const TICKS_TO_LIST_WHOLE: u64 = 2_000_000;

/// The ticks of the first turn of the search for the preferred winning move. Where play may go
/// round, the turn is longer by enough to list a small game whole, so that the choice there does
/// not depend on what was solved before.
const TICKS_TO_CHOOSE_IN_ORDER: u64 = 1_000_000;

/// After a round of the analysis that is this long, the lengths found so far must do.
const LONGEST_ROUND: u64 = 40_000_000;

/// The detour searches keep their results only while the memory in use is within this share of the
/// limit.
const SHARE_OF_MEMORY_FOR_DETOURS: f64 = 0.3;

#[derive(Default)]
pub struct ProgressTables {
    /// The last analysis of lengths.
    graph: Option<Graph<BoxedKey>>,
    /// What the detour searches have found, and the last state that they barred. Their wins and
    /// losses are true ones, but their draws may not be.
    detours: Transpositions,
    barred: Vec<u64>,
    /// How many searches have run into a cycle.
    pub cycles_met: u64,
}

impl ProgressTables {
    pub fn drop_results(&mut self) {
        *self = Self { cycles_met: self.cycles_met, ..Self::default() };
    }

    /// The last graph and the node of a state, if the state's moves and its verdict are known
    /// there.
    pub fn analysed(&self, state: &[u64]) -> Option<(&Graph<BoxedKey>, Node)> {
        let graph = self.graph.as_ref()?;
        let is_solved = |&node: &Node| {
            matches!(graph.status(node), Status::Listed(..)) && graph.verdict(node).is_some()
        };
        Some((graph, graph.find(state).filter(is_solved)?))
    }
}

/// A position whose mover wins.
struct Win<'a> {
    term: &'a Term,
    mover: Player,
    state: Vec<u64>,
}

/// A winning move, with the state after it. That is `None` if play can never come back from it.
struct WinningMove {
    step: Move,
    after: Option<Vec<u64>>,
}

/// Whether lengths are needed to tell which of some winning moves make progress. If only one move
/// wins, it must make progress.
fn needs_lengths(wins: &[WinningMove]) -> bool {
    wins.len() > 1 && wins.iter().any(|win| win.after.is_some())
}

impl Engine {
    /// The moves that win and make progress.
    pub fn winning(&mut self, term: &Term, mover: Player) -> Result<Vec<Move>, Failure> {
        if let Some(moves) = self.proved_winning(term, mover)? {
            return Ok(moves);
        }
        self.test_assumptions_before(term)?;
        if let Some(moves) = self.winning_in_sum(term, mover)? {
            return Ok(moves);
        }
        let moves = term.moves(mover, &self.budget)?;
        if term.play() == Play::Scoring {
            return self.ahead_after(moves, mover);
        }
        self.winning_among(term, mover, moves, usize::MAX, None)
    }

    /// One of [`Self::winning`], given all the moves in the order that is preferred.
    ///
    /// To show that an earlier move does not win may take far longer than the win did, or for ever.
    /// So that work races against a look for the shortest win.
    pub fn winning_move(
        &mut self,
        term: &Term,
        mover: Player,
        moves: &[Move],
        repetition: Repetition,
    ) -> Result<Option<Move>, Failure> {
        let for_listing =
            if repetition == Repetition::Impossible { 0 } else { 2 * TICKS_TO_LIST_WHOLE };
        let least_turn = TICKS_TO_CHOOSE_IN_ORDER + for_listing;
        let mut in_order = strategy(
            || Some(Bid { least_turn, ..Bid::weight(1.0) }),
            |engine: &mut Self| {
                let mut wins =
                    engine.winning_among(term, mover, moves.to_vec(), 1, Some(repetition))?;
                Ok(Progress::Answered(wins.pop()))
            },
        );
        let look = RefCell::new(Lookahead::new(term.play()));
        let may_look = self.shortcuts.has(Shortcut::Lookahead);
        let mut shortest = strategy(
            || look.borrow().bid().filter(|_| may_look).map(|bid| bid.after(least_turn)),
            |engine: &mut Self| match engine.look_for_win(
                &mut look.borrow_mut(),
                term,
                mover,
                moves,
            ) {
                Err(failure) if failure.is_cycle_or_too_large() => {
                    Ok(Progress::GaveUp(Reason::NotApplicable))
                }
                progress => Ok(progress?.map(Some)),
            },
        );
        let budget = self.budget.clone();
        Ok(schedule::race(self, &budget, &mut [&mut in_order, &mut shortest])?.flatten())
    }

    /// The first of some moves that starts a shortest win, if there is one within the depth of a
    /// lookahead.
    pub fn shortest_win(
        &mut self,
        term: &Term,
        mover: Player,
        moves: &[Move],
    ) -> Result<Option<Move>, Failure> {
        let mut look = Lookahead::new(term.play());
        while look.bid().is_some() {
            match self.look_for_win(&mut look, term, mover, moves)? {
                Progress::Answered(step) => return Ok(Some(step)),
                Progress::GaveUp(_) => break,
                Progress::Paused => {}
            }
        }
        Ok(None)
    }

    /// Looks one move deeper. If the mover then wins, it answers with the first move that starts a
    /// shortest win.
    fn look_for_win(
        &mut self,
        look: &mut Lookahead,
        term: &Term,
        mover: Player,
        moves: &[Move],
    ) -> Result<Progress<Move>, Failure> {
        let play = term.play();
        let fidelity = play.fidelity_of_lengths();
        match self.resume_on_boxed(look, term, mover, play)? {
            Progress::Paused => return Ok(Progress::Paused),
            Progress::Answered(Verdict::Win) => {
                let mut space = self.sums(play, fidelity).ending_at_values();
                for step in moves {
                    let after = space.boxed.state_after(step, mover, fidelity)?;
                    let option = space.load(&after)?;
                    if look.starts_shortest_win(&mut space, &option)? {
                        return Ok(Progress::Answered(step.clone()));
                    }
                }
            }
            Progress::Answered(_) | Progress::GaveUp(_) => {}
        }
        Ok(Progress::GaveUp(Reason::NotApplicable))
    }

    /// The first `most` of [`Self::winning`], given all the moves in the order that is preferred.
    /// `repetition` is what is known of a position that this one follows from.
    pub fn winning_among(
        &mut self,
        term: &Term,
        mover: Player,
        moves: Vec<Move>,
        most: usize,
        repetition: Option<Repetition>,
    ) -> Result<Vec<Move>, Failure> {
        let mut untried = moves.into_iter();
        let mut wins = Vec::new();
        let cycles_before = self.progress.cycles_met;
        // Set up the packed solver for this position first. Its keys are likely to hold all the
        // options, which then share one table.
        if let Some(position) = term.as_position() {
            let method = self.method_for(&**position, Want::Winner(term.play()))?;
            self.can_pack(&**position, method)?;
        }
        self.gather_wins(&mut untried, mover, most, &mut wins)?;
        // A lone winning move must be the way forward.
        if wins.len() + untried.len() < 2 {
            return Ok(wins);
        }
        let repetition = repetition.map_or_else(|| self.repetition(term, mover), Ok)?;
        if repetition == Repetition::Impossible {
            return Ok(wins);
        }

        let win =
            Win { term, mover, state: self.boxed().state_of(term, mover, Fidelity::Literal)? };
        if repetition == Repetition::Unknown {
            let with_states = self.with_states(&win, wins.clone())?;
            let safe = self.passing_detours(&win, with_states)?;
            if safe.len() == wins.len() && self.progress.cycles_met == cycles_before {
                return Ok(wins);
            }
        }
        self.gather_wins(&mut untried, mover, usize::MAX, &mut wins)?;
        let wins = self.with_states(&win, wins)?;
        let mut wins = self.making_progress(&win, wins)?;
        wins.truncate(most);
        Ok(wins)
    }

    /// Tries moves until `wins` has `most` that win, or there are no more.
    fn gather_wins(
        &mut self,
        moves: &mut impl Iterator<Item = Move>,
        mover: Player,
        most: usize,
        wins: &mut Vec<Move>,
    ) -> Result<(), Failure> {
        while wins.len() < most
            && let Some(step) = moves.next()
        {
            let next_mover = step.effect.next_mover(mover);
            if self.decide(&step.result, next_mover, step.result.play())? == mover.into() {
                wins.push(step);
            }
        }
        Ok(())
    }

    fn with_states(&mut self, win: &Win<'_>, wins: Vec<Move>) -> Result<Vec<WinningMove>, Failure> {
        let mut boxed = self.boxed();
        let with_state = |step: Move| {
            let after = boxed.state_after(&step, win.mover, Fidelity::Literal)?;
            let never_returns =
                boxed.rank(&after) < boxed.rank(&win.state) || boxed.must_end(&after)?;
            Ok(WinningMove { step, after: (!never_returns).then_some(after) })
        };
        wins.into_iter().map(with_state).collect()
    }

    /// Of all the winning moves, those that make progress.
    fn making_progress(
        &mut self,
        win: &Win<'_>,
        mut wins: Vec<WinningMove>,
    ) -> Result<Vec<Move>, Failure> {
        if needs_lengths(&wins)
            && !self.has_lengths(win, &wins)
            && !self.measure_lengths(win, &wins, Reach::Whole)?
        {
            wins = self.passing_detours(win, wins)?;
            if needs_lengths(&wins) {
                self.measure_lengths(win, &wins, Reach::Returns)?;
            }
        }
        let analysed = self.progress.analysed(&win.state).filter(|_| needs_lengths(&wins));
        let Some((graph, from)) = analysed else {
            return Ok(wins.into_iter().map(|own| own.step).collect());
        };
        let mut kept = Vec::new();
        for WinningMove { step, after } in wins {
            let makes_progress = match after.and_then(|after| graph.find(&after)) {
                None => true,
                Some(to) if graph.verdict(to).is_none() => false,
                Some(to) if graph.length(to) < graph.length(from) => true,
                // A hint, such as a `same` line, may give one position two keys. The move is then
                // no arc of the graph, and it cannot be told whether play returns.
                Some(to) => {
                    graph.options(from).any(|option| option == to)
                        && !graph.may_return(to, from, &self.budget)?
                }
            };
            kept.extend(makes_progress.then_some(step));
        }
        Ok(kept)
    }

    /// Whether the last analysis covers a position and the states after its winning moves.
    fn has_lengths(&self, win: &Win<'_>, wins: &[WinningMove]) -> bool {
        let mut afters = wins.iter().filter_map(|own| own.after.as_ref());
        let analysed = self.progress.analysed(&win.state);
        analysed.is_some_and(|(graph, _)| afters.all(|after| graph.find(after).is_some()))
    }

    /// Analyses how long play lasts, and returns whether it did. A whole game may be too large.
    fn measure_lengths(
        &mut self,
        win: &Win<'_>,
        wins: &[WinningMove],
        reach: Reach,
    ) -> Result<bool, Failure> {
        self.progress.graph = None;
        self.used.retrograde = true;
        let start = Start::of_term(win.term, win.mover, win.term.play());
        let mut analysis = Analysis::new(&win.state, reach, &self.budget)?;
        for after in wins.iter().filter_map(|own| own.after.as_ref()) {
            analysis.graph.add(after, &self.budget)?;
        }
        let mut ticks = if reach == Reach::Whole { TICKS_TO_LIST_WHOLE } else { FIRST_ROUND };
        loop {
            analysis.start_round(ticks);
            let round = match self.finish_round(&mut analysis, &start) {
                Err(failure) if reach == Reach::Whole && failure.is_cycle_or_too_large() => {
                    return Ok(false);
                }
                round => round?,
            };
            let is_exact = round.is_complete && round.overflow.is_none();
            let is_last = round.is_complete || ticks > LONGEST_ROUND;
            match (round.verdict, round.overflow) {
                _ if reach == Reach::Whole && !is_exact => return Ok(false),
                (Some(Verdict::Win), overflow) if is_last || overflow.is_some() => break,
                (_, Some(node)) if is_last => return Err(self.overflow_at(node, &analysis, &start)),
                _ if is_exact => break,
                _ => ticks = ticks.saturating_mul(GROWTH_OF_ROUNDS),
            }
        }
        self.progress.graph = Some(analysis.graph);
        Ok(true)
    }

    /// The winning moves that can win without coming back to the position.
    fn passing_detours(
        &mut self,
        win: &Win<'_>,
        wins: Vec<WinningMove>,
    ) -> Result<Vec<WinningMove>, Failure> {
        let mut kept = Vec::new();
        for own in wins {
            if own.after.is_none() || self.wins_without_return(win, &own.step)? {
                kept.push(own);
            }
        }
        Ok(kept)
    }

    fn wins_without_return(&mut self, win: &Win<'_>, step: &Move) -> Result<bool, Failure> {
        let play = win.term.play();
        let method = Method::Detour(play);
        let is_in_family = |from: &&SharedPosition| {
            step.result.as_position().is_some_and(|to| to.family() == from.family())
        };
        let Some(from) = win.term.as_position().filter(is_in_family) else {
            return self.search_without_return(win, step);
        };
        if play.has_effects() || !self.can_pack(&**from, method)? {
            return self.search_without_return(win, step);
        }
        let job = LosesWithoutReturn { barred: &**from };
        self.race_job((&step.result, win.mover.other()), (method, job), |engine| {
            engine.search_without_return(win, step)
        })
    }

    /// The detour search on boxed states.
    fn search_without_return(&mut self, win: &Win<'_>, step: &Move) -> Result<bool, Failure> {
        let mut boxed = self.boxed();
        let barred = boxed.state_of(win.term, win.mover, Fidelity::Winner)?;
        let after = boxed.state_after(step, win.mover, Fidelity::Winner)?;
        // If some parts have become values, a move among those and its reply may only seem to come
        // back.
        if barred != boxed.state_of(win.term, win.mover, Fidelity::Exact)?
            && keys_of_parts(&barred) == keys_of_parts(&after)
        {
            return Ok(true);
        }
        let start = || Start {
            state: Some(after.clone()),
            play: step.result.play(),
            draws: true,
            origin: Some((&step.result, step.effect.next_mover(win.mover))),
        };

        // The results of earlier detours can be used if none of them rests on the barred state
        // being won.
        let ProgressTables { detours, barred: last_barred, .. } = &self.progress;
        let is_unmet = detours.bounds(&barred) == Bounds::UNKNOWN && !detours.has_evicted;
        let may_reuse = (*last_barred == barred || is_unmet)
            && self.budget.fits(0, SHARE_OF_MEMORY_FOR_DETOURS);
        // Those results may count other barred states as draws. So a win that is found with them is
        // sure, but any other result is checked with an empty table.
        if may_reuse && self.loses_unless_barred(start(), &barred)? {
            return Ok(true);
        }
        self.progress.detours = Transpositions::default();
        self.loses_unless_barred(start(), &barred)
    }

    /// Whether the mover at `start` loses even if reaching the state `barred` is a draw.
    fn loses_unless_barred(&mut self, start: Start<'_>, barred: &[u64]) -> Result<bool, Failure> {
        self.progress.barred = barred.to_vec();
        // Recording the greatest possible work keeps the entry from being evicted.
        self.progress.detours.record(
            barred,
            Bounds::exactly(Verdict::Draw),
            u64::MAX,
            &self.budget,
        )?;
        // The search runs on the table of detours, so that its false draws stay out of the main
        // table.
        let normal = Play::Normal.table();
        std::mem::swap(&mut self.sum_tables.verdicts[normal], &mut self.progress.detours);
        let verdict = self.solve_state(start);
        std::mem::swap(&mut self.sum_tables.verdicts[normal], &mut self.progress.detours);
        Ok(verdict? == Verdict::Loss)
    }
}
