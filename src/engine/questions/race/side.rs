//! The packed side of one race: which method it uses, what it bids, and what it does with a turn.
//!
//! The *packed* solvers run compiled rules, and race against the general *boxed* ones (see the
//! parent module). A `Method` says what a packed solver's table holds. An *instance* is one such
//! solver, compiled for keys that hold the position (see `packed::instance`).

use super::leads::{LEAD_GAINED_BY_WINNING, Lent, MOST_LEAD, TICKS_TO_JUDGE};
use crate::base::budget::{Stop, Stoppable};
use crate::engine::boxed::value_of_term;
use crate::engine::game::packing::WideKey;
use crate::engine::game::{Failure, KernelId, Play, Position, Shortcut, Term};
use crate::engine::packed::{Instance, Job, Method, PackedHalt, Resources};
use crate::engine::questions::Engine;
use crate::engine::schedule::{Bid, Progress, Reason, SHORT_TURN, Strategy, strategy};
use crate::theory::Player;
use std::cell::Cell;

/// A search for nimbers has this many ticks for each tick of the *full mex*, which solves every
/// option. It also has a head start.
const SEARCH_TICKS_PER_MEX_TICK: f64 = 8.0;
const HEAD_START_OF_NIMBER_SEARCH: u64 = 1_600_000;

/// On a direct table the full mex is many times quicker for each position than the search. So if a
/// nimber is wanted, the mex has this many ticks for each of the search's, and waits less.
const DENSE_MEX_TICKS_PER_SEARCH_TICK: f64 = 16.0;
const HEAD_START_BEFORE_DENSE_MEX: u64 = 50_000;

/// A tick on a direct table takes several times less time than one of the boxed solvers. So a full
/// lead there is larger by this much, or those would take a fifth of the time.
const FURTHER_LEAD_ON_A_DIRECT_TABLE: i32 = 4;

/// What a question wants of a packed solver. The method follows from that, and from what is known
/// of the game.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Want {
    Winner(Play),
    Nimber,
    Only(Method),
}

/// How the packed side stands in the present race.
#[derive(Clone, Copy)]
pub struct Standing {
    pub method: Method,
    may_search_nimbers: bool,
    /// Whether the full mex has most of the ticks, even beside a search for nimbers.
    prefers_mex: bool,
    /// How many ticks of the race pass before the side's first turn, and how many more before the
    /// full mex joins a search for nimbers.
    wait: u64,
    wait_of_mex: u64,
    /// Log2 of the ratio between its share of the ticks and the boxed side's. See `leads`.
    lead: i32,
    is_compiled: bool,
}

/// The packed side of one race. The strategies of both sides hold a reference to it.
pub struct PackedSide<'a> {
    /// The game of the question, and who moves first in it.
    pub(super) term: &'a Term,
    mover: Player,
    pub(super) start: Option<(&'a dyn Position, Player)>,
    want: Want,
    /// It is `None` if no packed solver can answer.
    pub(super) standing: Cell<Option<Standing>>,
    /// The kernel under which `Engine::lend` finds this side's instance. It is reset to `None`
    /// whenever other work may have selected another instance.
    pub(super) selected: Cell<Option<KernelId>>,
    /// The budget's count of ticks when the race began.
    began: u64,
    /// The ticks that the packed side has had in this race, and had had when its keys were last
    /// widened.
    pub(super) ticks: Cell<u64>,
    ticks_at_widening: Cell<u64>,
    pub(super) boxed_has_had_a_turn: Cell<bool>,
    /// The boxed solvers have run out of memory, and sleep for as long as the packed side is in the
    /// race.
    pub(super) boxed_sleeps: Cell<bool>,
    /// The ticks that the attempts of `grounding` have had, or `None` once it is over.
    pub(super) grounding_ticks: Cell<Option<u64>>,
}

impl Engine {
    /// Whether a position can be packed for a method. Its instance is made now, so that the
    /// positions which follow from it will share its keys and its table.
    pub(in crate::engine::questions) fn can_pack(
        &mut self,
        position: &dyn Position,
        method: Method,
    ) -> Result<bool, Failure> {
        Ok(self.select_instance(position, method)?.is_some())
    }

    /// The packed method that suits a question best.
    pub(in crate::engine::questions) fn method_for(
        &mut self,
        position: &dyn Position,
        want: Want,
    ) -> Result<Method, Failure> {
        let play = match want {
            Want::Only(method) => return Ok(method),
            Want::Nimber => return Ok(Method::Nimbers { may_miss_cycles: false }),
            Want::Winner(play) => play,
        };
        let traits = position.traits();
        if traits.impartial && play.has_values() {
            // A packed search cannot split a position into a sum. The solver for nimbers can, so it
            // is the quicker where positions fall apart.
            let profile = self.boxed().profile_from(position)?;
            let nimbers = Method::Nimbers { may_miss_cycles: !profile.finite };
            if profile.falls_apart && self.can_pack(position, nimbers)? {
                return Ok(nimbers);
            }
        }
        Ok(if traits.play.has_effects() { Method::Minimax(play) } else { Method::Search(play) })
    }
}

impl<'a> PackedSide<'a> {
    /// The packed side for a question about `term`. It is out of the race unless that is a single
    /// position that can be packed.
    pub fn new(
        engine: &mut Engine,
        term: &'a Term,
        mover: Player,
        want: Want,
    ) -> Result<Self, Failure> {
        let side = Self {
            term,
            mover,
            start: term.as_position().map(|position| (&**position, mover)),
            want,
            standing: Cell::new(None),
            selected: Cell::new(None),
            began: engine.budget.spent(),
            ticks: Cell::new(0),
            ticks_at_widening: Cell::new(0),
            boxed_has_had_a_turn: Cell::new(false),
            boxed_sleeps: Cell::new(false),
            grounding_ticks: Cell::new(Some(0)),
        };
        side.plan(engine, true)?;
        Ok(side)
    }

    /// Who moves first. It is `None` for a question about a value, in which play need not alternate.
    pub(super) fn first(&self) -> Option<Player> {
        (!matches!(self.want, Want::Nimber | Want::Only(Method::Forms))).then_some(self.mover)
    }

    /// Chooses the method from what is now known of the game, and finds its instance.
    pub(super) fn plan(&self, engine: &mut Engine, pays_what_is_owed: bool) -> Result<(), Failure> {
        self.standing.set(None);
        self.selected.set(None);
        let Some((position, _)) = self.start else { return Ok(()) };
        let method = engine.method_for(position, self.want)?;
        let may_search_nimbers = match method {
            Method::Nimbers { may_miss_cycles } if engine.shortcuts.has(Shortcut::NimberSearch) => {
                may_miss_cycles || engine.boxed().profile_from(position)?.finite
            }
            _ => false,
        };
        let Some(mut lent) = self.lend(engine, method)? else { return Ok(()) };
        let prefers_mex = self.prefers_mex(&lent);
        let record = &mut lent.instance.record;
        if !pays_what_is_owed {
            record.owed = 0;
        }
        self.standing.set(Some(Standing {
            method,
            may_search_nimbers,
            prefers_mex,
            // The side waits out the ticks that it owes the boxed solvers, but only once those add
            // up to a whole short turn.
            wait: u64::try_from(record.owed).ok().filter(|&owed| owed >= SHORT_TURN).unwrap_or(0),
            wait_of_mex: HEAD_START_OF_NIMBER_SEARCH.saturating_sub(record.ticks),
            lead: lent.lead(method),
            is_compiled: lent.instance.is_compiled(),
        }));
        Ok(())
    }

    fn prefers_mex(&self, lent: &Lent<'_>) -> bool {
        self.want == Want::Nimber
            && lent.instance.is_dense()
            && lent.instance.record.ticks >= HEAD_START_BEFORE_DENSE_MEX
    }

    /// The side's instance for a method, if it can have one.
    pub(super) fn lend<'e>(
        &self,
        engine: &'e mut Engine,
        method: Method,
    ) -> Result<Option<Lent<'e>>, Failure> {
        if let (None, Some((position, _))) = (self.selected.get(), self.start) {
            self.selected.set(engine.select_instance(position, method)?);
        }
        Ok(self.selected.get().and_then(|kernel| engine.lend(kernel)))
    }

    /// A strategy that runs a job, if the side has chosen this method. `convert` gives the race's
    /// answer.
    pub fn strategy<J: Job, A>(
        &self,
        method: Method,
        job: J,
        convert: impl Fn(&mut Engine, J::Answer) -> A,
    ) -> impl Strategy<Engine, A> {
        self.strategy_for(
            move |standing| (standing.method == method).then_some((1.0, 0)),
            job,
            convert,
        )
    }

    /// One of the two strategies for nimbers. The job is by search, or else by the full mex.
    pub fn nimber_strategy<J: Job, A>(
        &self,
        by_search: bool,
        job: J,
        convert: impl Fn(&mut Engine, J::Answer) -> A,
    ) -> impl Strategy<Engine, A> {
        let claim = move |standing: Standing| match (by_search, standing.may_search_nimbers) {
            _ if !matches!(standing.method, Method::Nimbers { .. }) => None,
            (true, false) => None,
            (true, true) if standing.prefers_mex => {
                Some((1.0 / DENSE_MEX_TICKS_PER_SEARCH_TICK, 0))
            }
            (false, true) if standing.prefers_mex => Some((1.0, 0)),
            (true, true) | (false, false) => Some((1.0, 0)),
            (false, true) => Some((1.0 / SEARCH_TICKS_PER_MEX_TICK, standing.wait_of_mex)),
        };
        self.strategy_for(claim, job, convert)
    }

    /// `claim` gives the job's fraction of the side's weight, and how much longer than the side it
    /// waits. A job with no claim only sleeps, because grounding may yet change the method.
    fn strategy_for<J: Job, A>(
        &self,
        claim: impl Fn(Standing) -> Option<(f64, u64)>,
        mut job: J,
        convert: impl Fn(&mut Engine, J::Answer) -> A,
    ) -> impl Strategy<Engine, A> {
        let bid = move || {
            let standing = self.standing.get()?;
            let Some((fraction, wait)) = claim(standing) else { return Some(Bid::ASLEEP) };
            let bid = Bid::weight(fraction * 2f64.powi(standing.lead)).after(standing.wait + wait);
            Some(Bid { keeps_its_place: true, ..bid })
        };
        strategy(bid, move |engine| {
            Ok(self.turn(engine, &mut job)?.map(|answer| convert(engine, answer)))
        })
    }

    /// Runs a job for auxiliary work, if the side is compiled for this method and has at least half
    /// of the ticks. It returns `None` if the job was not run. A job that outgrows the keys or
    /// bails out leaves the instance as it was.
    ///
    /// The job's positions are not sampled, so a game with assumptions is left to the boxed side.
    pub fn run_beside<J: Job>(
        &self,
        engine: &mut Engine,
        method: Method,
        job: &mut J,
    ) -> Result<Option<Result<J::Answer, PackedHalt>>, Failure> {
        let is_ready = |own: Standing| own.method == method && own.is_compiled && own.lead >= 0;
        let start = self.start.filter(|(position, _)| !position.traits().assumes);
        let Some(start) = start.filter(|_| self.standing.get().is_some_and(is_ready)) else {
            return Ok(None);
        };
        let Some(mut lent) = self.lend(engine, method)? else { return Ok(None) };
        match lent.instance.run_as_compiled(job, start, &mut lent.resources) {
            Err(PackedHalt::Stop(stop)) if stop != Stop::Memory => Err(stop.into()),
            result => Ok(Some(result)),
        }
    }

    /// One turn of a job. A turn that has to compile does nothing else, because the side's share of
    /// the ticks depends on which facts the compiled rules apply.
    fn turn<J: Job>(
        &self,
        engine: &mut Engine,
        job: &mut J,
    ) -> Result<Progress<J::Answer>, Failure> {
        let (Some(start), Some(mut standing)) = (self.start, self.standing.get()) else {
            unreachable!("a side that is out of the race makes no bid")
        };
        let method = standing.method;
        let shortcuts = engine.shortcuts;
        let budget = engine.budget.clone();
        let Some(mut lent) = self.lend(engine, method)? else {
            self.standing.set(None);
            return Ok(Progress::GaveUp(Reason::NotApplicable));
        };
        if lent.instance.is_new() && self.may_ground_briefly() {
            return self.ground_briefly(engine).map(|()| Progress::Paused);
        }

        let ticks_before = budget.spent();
        let Instance { expansions, widenings, .. } = *lent.instance;
        let was_compiled = lent.instance.is_compiled();
        let result = if was_compiled {
            lent.instance.run(job, start, shortcuts, &mut lent.resources).map(Progress::Answered)
        } else {
            lent.instance.compile(shortcuts, &budget).map(|()| Progress::Paused)
        };
        let ticks = budget.spent() - ticks_before;
        self.ticks.set(self.ticks.get() + ticks);
        if lent.instance.widenings > widenings {
            self.ticks_at_widening.set(self.ticks.get());
        }
        if was_compiled {
            let expansions = lent.instance.expansions - expansions;
            lent.instance.record.pace.add(ticks, expansions);
            lent.instance.record.ticks += ticks;
        }
        let is_long = self.ticks.get() > TICKS_TO_JUDGE;
        if matches!(result, Ok(Progress::Answered(_))) && is_long && self.boxed_has_had_a_turn.get()
        {
            lent.learn_lead(method, LEAD_GAINED_BY_WINNING);
        }
        // Keys that are still being outgrown suggest that play has no bound. Only the boxed
        // retrograde analysis can then show a draw.
        let is_growing = self.ticks_at_widening.get() > TICKS_TO_JUDGE.max(self.ticks.get() / 2);
        standing.lead = lent.lead(method).min(if is_growing { 0 } else { MOST_LEAD });
        if standing.lead == MOST_LEAD && lent.instance.is_dense() {
            standing.lead += FURTHER_LEAD_ON_A_DIRECT_TABLE;
        }
        standing.is_compiled = lent.instance.is_compiled();
        standing.prefers_mex = self.prefers_mex(&lent);
        if matches!(result, Ok(Progress::Answered(_)))
            && standing.lead > 0
            && shortcuts.has(Shortcut::ShortWay)
        {
            lent.instance.record.short.admit(self.want);
        }
        // The boxed side earns its share of this turn, even if it gets it only in a later question.
        lent.instance.record.owed += (ticks as f64 / 2f64.powi(standing.lead)) as i64;
        self.standing.set(Some(standing));

        let result = match result {
            Ok(progress) => Ok(progress),
            Err(PackedHalt::Stop(stop)) if stop != Stop::Memory => Err(stop),
            Err(PackedHalt::CostlyToCompile(ticks)) => {
                let record = &mut lent.instance.record;
                record.owed = record.owed.max(2 * ticks as i64);
                standing.wait = budget.spent() - self.began + 2 * ticks;
                self.standing.set(Some(standing));
                return Ok(Progress::Paused);
            }
            Err(PackedHalt::Stuck(key)) if let Some(game) = lent.instance.called_out(&key) => {
                return self.call_out(engine, method, &key, &game);
            }
            Err(halt) => return self.give_up(lent, &halt),
        };
        if was_compiled {
            lent.instance.record.unsampled_ticks += ticks;
            let kernel = lent.kernel;
            let met_a_cycle = lent.resources.met_a_cycle;
            engine.used.retrograde |= met_a_cycle;
            engine.progress.cycles_met += u64::from(met_a_cycle);
            engine.sample_packed(kernel)?;
        }
        Ok(result?)
    }

    /// Has the boxed solvers find the value of one game that the compiled rules lead to.
    fn call_out<A>(
        &self,
        engine: &mut Engine,
        method: Method,
        key: &WideKey,
        game: &Term,
    ) -> Result<Progress<A>, Failure> {
        let value = value_of_term(&mut engine.boxed(), game);
        let lent = self.lend(engine, method)?.expect("the instance has just had a turn");
        let Resources { store, budget, .. } = &lent.resources;
        let settled = match value {
            Ok(value) => lent.instance.settle(key, value, store, budget),
            // The boxed side will meet the same mistake, and can say what line of play leads to it.
            Err(failure) => Err(failure.stop().map_or(PackedHalt::BailedOut, PackedHalt::from)),
        };
        match settled {
            Ok(()) => Ok(Progress::Paused),
            Err(PackedHalt::Stop(stop)) if stop != Stop::Memory => Err(stop.into()),
            Err(halt) => self.give_up(lent, &halt),
        }
    }

    /// Takes the side out of the race, and retires its instance.
    fn give_up<A>(&self, lent: Lent<'_>, halt: &PackedHalt) -> Result<Progress<A>, Failure> {
        let Lent { instance, resources, .. } = lent;
        // A generator also bails out when it is interrupted, and its table is then worth keeping.
        if resources.budget.host().is_interrupted() {
            return Err(Stop::Interrupted.into());
        }
        instance.retire(halt, resources.budget);
        self.standing.set(None);
        let is_memory = halt.stop() == Some(Stop::Memory);
        Ok(Progress::GaveUp(if is_memory { Reason::Memory } else { Reason::NotApplicable }))
    }
}
