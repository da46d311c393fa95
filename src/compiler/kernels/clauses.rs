//! The clause kernel, which serves any game that is written in the language.
//!
//! A kernel lists the options of positions for the engine, and serves one *family*: the positions
//! of a game that agree in the fields that no move changes. A key holds the other, *varying*,
//! fields. To expand a key, the kernel reads them into a frame (the evaluator's storage for
//! locals), runs each move line's `for`, `if` and `let` clauses as nested loops, and passes every
//! position that results through the [`Reduction`], which splits it and writes the keys of its
//! parts.
//!
//! For an impartial game on a few ints, the kernel also keeps a table of Grundy values ([`Heaps`]).

use super::breaches::Breach;
use super::heaps::Heaps;
use super::packed::PackedFamily;
use super::position::Literal;
use super::reduction::{Reduction, SplitsToApply};
use super::requirements::Requirements;
use super::results::{CompiledYield, Yielded};
use super::select::clause_kernel;
use super::sides::{CompiledMove, CompiledSide};
use super::sweeps::{RecentCases, only_graph, order_in_sweep};
use crate::base::budget::{Budget, Stop};
use crate::base::error::{Error, Result};
use crate::base::source::Span;
use crate::board::KeyReader;
use crate::compiler::code::HAS_MACHINE_CODE;
use crate::compiler::facts::{UnguardedLine, unguarded_lines};
use crate::compiler::movegen::PackableGame;
use crate::engine::game::packing::{Packing, Purpose, Refusal};
use crate::engine::game::{
    Approach, Effect, Failure, HeapBounds, Kernel, Knowledge, Options, Period, Play, Points,
    Position, Profile, Shortcut, Term,
};
use crate::language::eval::{Compiler, Frames, Machine, Place};
use crate::language::ir::{Local, Op};
use crate::language::value::{Type, Value};
use crate::theory::{Player, Winner};
use std::cell::RefCell;
use std::sync::Arc;

/// Counting a player's moves stops at this many, because the count only guides a search.
const MOST_COUNTED: u32 = 1 << 12;

/// The most entries in `ClauseKernel::grounded`. The oldest is dropped first.
const MOST_GROUNDED_FAMILIES: usize = 8;

/// The kernel of one family, which runs the family's lowered clauses.
pub struct ClauseKernel {
    compiled: CompiledRules,
    frames: Frames,
    heaps: Option<Heaps>,
    family: Arc<PackedFamily>,
    /// Versions of the family with more symmetries, splits or proofs that play ends. Each was found
    /// by unrolling the rules over the board of one starting position (`facts::ground`), and holds
    /// only for the positions which that proof covered. The latest is last.
    grounded: Vec<Arc<PackedFamily>>,
    recent_cases: RefCell<RecentCases>,
    /// If the kernel holds a graph in its keys although no move changes it, the greatest order of
    /// the graphs that it serves. See [`Kernel::for_sweep`].
    swept_order: Option<usize>,
    /// Each player's move lines that lack a guard.
    unguarded: [Vec<UnguardedLine>; 2],
    /// How the kernel finds its moves, in words for the user. A table of heaps has its own
    /// description.
    description: &'static str,
}

/// The code of a family's rules. All of it runs in one frame.
struct CompiledRules {
    /// Any position of the family. It supplies the fixed fields, which are not in a key.
    sample: Literal,
    /// For each varying field: its index among all the fields, its type, and its slot.
    fields: Vec<(Local, Type, Place)>,
    sides: [CompiledSide<CompiledYield>; 2],
    reduction: Reduction,
    requirements: Requirements,
    play: Play,
    /// Whether some move may leave anything other than one position of this game.
    gives_sums: bool,
}

impl ClauseKernel {
    pub fn new(
        family: Arc<PackedFamily>,
        description: &'static str,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let sample = family.sample.clone();
        let setting = family.setting(budget);
        let heaps = Heaps::new(setting, &family.facts, family.shortcuts)?;
        let mut compiler = Compiler::default();
        let places = setting.declare(&mut compiler);
        let varying = setting.rules.varying.iter().zip(places);
        let fields = varying.map(|(field, place)| (field.local, field.ty.clone(), place)).collect();
        let side = |player| {
            CompiledSide::new(setting, player, &mut compiler, |compiler, line| {
                CompiledYield::new(setting, compiler, &line.yields)
            })
        };
        let sides = Player::BOTH.map(side);
        let start = setting.rules.varying_fields(&sample.fields);
        let reduction =
            Reduction::new(setting, &family.facts, &start, family.shortcuts, &mut compiler);
        let requirements = Requirements::new(setting, &mut compiler);
        let play = setting.rules.traits.play;
        let mut lines = setting.rules.sides.iter().flat_map(|side| &side.moves);
        let gives_sums = lines.any(|line| !line.yields.is_own());
        Ok(Self {
            compiled: CompiledRules {
                sample,
                fields,
                sides,
                reduction,
                requirements,
                play,
                gives_sums,
            },
            frames: compiler.frames(),
            heaps,
            unguarded: unguarded_lines(setting.rules),
            family,
            grounded: Vec::new(),
            recent_cases: RefCell::default(),
            swept_order: None,
            description,
        })
    }

    /// The latest entry of `grounded` whose facts hold of a position, or else the general family.
    fn family_of(&self, position: &dyn Position) -> &Arc<PackedFamily> {
        let holds =
            |family: &&Arc<PackedFamily>| family.facts.hold_of(&family.varying_fields(position));
        self.grounded.iter().rfind(holds).unwrap_or(&self.family)
    }

    /// A packing for all the graphs of a sweep, if this position turns out to be part of one.
    fn packing_for_sweep(
        &self,
        position: &dyn Position,
        purpose: Purpose,
        budget: &Budget,
    ) -> Option<Box<dyn Packing>> {
        let fields = self.family.varying_fields(position);
        let graph = only_graph(&fields).filter(|_| self.may_sweep())?;
        let order = self.recent_cases.borrow_mut().note(graph, budget.spent())?;
        if self.leads_to_other_games() {
            return None;
        }
        self.family.for_sweep(graph, order)?.packing(position, purpose).ok()
    }

    /// Such a game is not swept, because a packing for several games is not labelled canonically.
    fn leads_to_other_games(&self) -> bool {
        let rules = self.family.rules();
        let mut found = false;
        self.family.program().walk_through_calls(rules.exprs_of_play(), &mut |expr| {
            found |= matches!(expr.as_applied(), Some((Op::Position(game), _)) if game != rules.game);
        });
        found
    }

    fn may_sweep(&self) -> bool {
        self.family.shortcuts.has(Shortcut::GraphSweeps) && !self.family.facts.has_assumptions()
    }

    /// Whether all of the rules can be compiled for the graphs of a sweep.
    fn compiles_for_sweep(&self, order: usize, budget: &Budget) -> Result<bool, Stop> {
        let sample = &self.family.sample;
        let play = self.compiled.play;
        let purpose =
            if play.has_effects() { Purpose::Minimax(play) } else { Purpose::Search(play) };
        let family =
            only_graph(&sample.fields).and_then(|graph| self.family.for_sweep(graph, order));
        let Some(packing) = family.and_then(|family| family.packing(sample, purpose).ok()) else {
            return Ok(false);
        };
        let width = packing.key_space().words();
        Ok(packing.compile(width, budget)?.is_ok_and(|compiled| compiled.uncompiled.is_empty()))
    }

    /// Reads the fields of a key into their slots, and then runs `work`.
    #[inline(always)]
    fn at<T>(
        &mut self,
        key: &[u64],
        budget: &Budget,
        work: impl FnOnce(&CompiledRules, &mut Machine<'_>) -> Result<T>,
    ) -> Result<T, Failure> {
        let compiled = &self.compiled;
        let result = self.frames.run(&compiled.sample.program, budget, |machine| {
            let mut reader = KeyReader::new(key);
            for (_, ty, place) in &compiled.fields {
                machine.frame.read(*place, ty, &mut reader);
            }
            work(compiled, machine)
        });
        result.map_err(|error: Error| super::failure(error, || self.outline(key)))
    }

    /// The position of a key, for an error message. After a split or a symmetry, a key may stand
    /// for a position that play never reaches as such, so the text warns of that.
    fn outline(&self, key: &[u64]) -> String {
        let position = self.unpack(key).outline(200);
        match self.compiled.reduction {
            Reduction::None => position,
            _ => format!(
                "{position}, which may be a part or an image of one that play reaches; \
                 `--plain` shows that one"
            ),
        }
    }
}

impl CompiledRules {
    /// The number of moves, up to `most`. A player has none once the game has ended.
    #[inline(always)]
    fn mobility(&self, player: Player, most: u32, machine: &mut Machine<'_>) -> Result<u32> {
        let side = &self.sides[player];
        if side.ending(machine)?.is_some() { Ok(0) } else { side.count(most, machine) }
    }

    /// Adds the summands of the move whose variables are in the frame, and returns its effect (the
    /// points gained, and any extra turn) if the game has effects. It clears `meets_requirements`
    /// if a summand breaks a `require`.
    #[inline(always)]
    fn add_result(
        &self,
        line: &CompiledMove<CompiledYield>,
        machine: &mut Machine<'_>,
        meets_requirements: &mut bool,
        out: &mut Options,
    ) -> Result<Option<Effect>> {
        line.result.run(machine, false, &mut |machine, summand, negated| match summand {
            Yielded::Own(places) => {
                *meets_requirements &= self.requirements.hold(machine, places)?;
                self.reduction.add(machine, places, negated, SplitsToApply::AfterMove, out)
            }
            Yielded::Other(game) => {
                line.admit(&game)?;
                *meets_requirements &= matches!(Breach::within(&game, machine.budget), Ok(None));
                out.term(negated, game);
                Ok(())
            }
        })?;
        self.play.has_effects().then(|| line.effect(machine)).transpose()
    }
}

/// Names a move for the history heuristic, by hashing its line and its variables. The same move in
/// different positions gets the same tag.
#[inline(always)]
fn tag(line: &CompiledMove<CompiledYield>, machine: &Machine<'_>) -> u32 {
    line.variables.iter().fold(line.index as u32, |tag, place| {
        let part = match *place {
            Place::Scalar(slot) => machine.frame.scalars[slot] as u32,
            Place::Cell(slot) => {
                (machine.frame.cells[slot].0 as u32) << 8 ^ machine.frame.cells[slot].1 as u32
            }
            _ => 0,
        };
        tag.wrapping_mul(0x9E37_79B1) ^ part
    })
}

impl Kernel for ClauseKernel {
    fn profile(&self) -> Profile {
        let compiled = &self.compiled;
        let splits = self.family.facts.falls_apart();
        let boardless = !compiled.fields.iter().any(|(_, ty, _)| ty.holds(&Type::is_board));
        let gives_sums = compiled.gives_sums;
        let approach = match (boardless || gives_sums, splits) {
            (true, _) => Approach::Both,
            (false, true) => Approach::MostlySearch,
            (false, false) => Approach::Search,
        };
        let general = Profile {
            approach,
            finite: self.family.facts.ends.is_some(),
            tabulates: false,
            boardless,
            falls_apart: gives_sums || splits,
            splits_quickly: false,
        };
        self.heaps.as_ref().map_or(general.clone(), |heaps| heaps.profile(general))
    }

    fn profile_from(&self, position: &dyn Position, budget: &Budget) -> Result<Profile, Stop> {
        let family = self.family_of(position);
        let mut profile = self.profile();
        profile.finite |= family.facts.ends.is_some();
        if !profile.falls_apart && !family.facts.splits.is_empty() {
            profile.falls_apart =
                !family.facts.splits_from(&family.varying_fields(position), budget)?.is_empty();
        }
        Ok(profile)
    }

    fn describe(&self) -> String {
        let method = self.heaps.as_ref().map_or(self.description.into(), Heaps::describe);
        format!("{}: {method}", self.compiled.sample.item().name.text())
    }

    fn knowledge(&self) -> Option<Arc<dyn Knowledge>> {
        Some(self.family.latest_facts())
    }

    fn learn(&mut self, position: &dyn Position, budget: &Budget) -> Result<bool, Stop> {
        let fields = self.family.varying_fields(position);
        let is_swept =
            only_graph(&fields).is_some_and(|own| self.recent_cases.borrow().include(own));
        if is_swept || !self.family_of(position).facts.are_general() {
            return Ok(false);
        }
        let Some(grounded) = self.family.grounded(position, budget)? else { return Ok(false) };
        self.grounded.drain(..self.grounded.len().saturating_sub(MOST_GROUNDED_FAMILIES - 1));
        self.grounded.push(grounded);
        Ok(true)
    }

    fn pack(
        &mut self,
        position: &dyn Position,
        whole: bool,
        out: &mut Options,
        budget: &Budget,
    ) -> Result<(), Failure> {
        let compiled = &self.compiled;
        let written = Literal::of(position).expect("the position is of this family");
        let places: Vec<Place> = compiled.fields.iter().map(|field| field.2).collect();
        let result = self.frames.run(&compiled.sample.program, budget, |machine| {
            compiled.fields.iter().for_each(|(at, _, place)| {
                machine.frame.store(*place, written.fields[*at].clone());
            });
            let to_apply = if whole { SplitsToApply::None } else { SplitsToApply::All };
            compiled.reduction.add(machine, &places, false, to_apply, out)
        });
        result.map_err(|error| super::failure(error, || written.outline(200)))
    }

    fn unpack(&self, key: &[u64]) -> Term {
        let mut position = self.compiled.sample.clone();
        let mut reader = KeyReader::new(key);
        for (at, ty, _) in &self.compiled.fields {
            position.fields[*at] = Value::read(ty, &mut reader);
        }
        position.into_term()
    }

    fn expand(
        &mut self,
        key: &[u64],
        player: Player,
        out: &mut Options,
        budget: &Budget,
    ) -> Result<(), Failure> {
        let mut meets_requirements = true;
        self.at(key, budget, |compiled, machine| {
            let side = &compiled.sides[player];
            // Under a convention of play with endings, the engine calls `ending` before it expands
            // a key. Under any other, an ending line only leaves the player without a move, so it
            // must be tested here.
            if !compiled.play.has_endings() && side.ending(machine)?.is_some() {
                return Ok(());
            }
            for line in &side.moves {
                let listed = line.steps.run(machine, &mut |machine| {
                    let mut effect = None;
                    let made = compiled.add_result(line, machine, &mut meets_requirements, out);
                    if out.survives(made.map(|own| effect = own))? {
                        out.end_move(tag(line, machine), budget)?;
                        effect.into_iter().for_each(|effect| out.set_effect(effect));
                    }
                    Ok(true)
                });
                out.survives(listed.map(drop))?;
            }
            Ok(())
        })?;
        if !meets_requirements {
            // Some option breaks a `require`. The slow listing in `literal.rs` makes the error. It
            // succeeds if this position breaks a `require` itself, as the move is then not to
            // blame.
            self.unpack(key).moves(player, budget)?;
        }
        Ok(())
    }

    fn mobility(&mut self, key: &[u64], player: Player, budget: &Budget) -> Result<u32, Failure> {
        self.at(key, budget, |compiled, machine| compiled.mobility(player, MOST_COUNTED, machine))
    }

    fn can_move(&mut self, key: &[u64], player: Player, budget: &Budget) -> Result<bool, Failure> {
        self.at(key, budget, |compiled, machine| Ok(compiled.mobility(player, 1, machine)? > 0))
    }

    fn mobilities(&mut self, key: &[u64], budget: &Budget) -> Result<[u32; 2], Failure> {
        self.at(key, budget, |compiled, machine| {
            Ok([
                compiled.mobility(Player::Left, MOST_COUNTED, machine)?,
                compiled.mobility(Player::Right, MOST_COUNTED, machine)?,
            ])
        })
    }

    fn ending(
        &mut self,
        key: &[u64],
        mover: Player,
        budget: &Budget,
    ) -> Result<Option<Winner>, Failure> {
        self.at(key, budget, |compiled, machine| compiled.sides[mover].ending(machine))
    }

    fn score(&mut self, key: &[u64], stuck: Player, budget: &Budget) -> Result<Points, Failure> {
        self.at(key, budget, |compiled, machine| compiled.sides[stuck].score(machine))
    }

    fn heap_bounds(&self) -> Option<HeapBounds> {
        self.heaps.as_ref()?.bounds()
    }

    fn grundy(&mut self, key: &[u64], budget: &Budget) -> Result<Option<u64>, Failure> {
        Ok(self.heaps.as_mut().map_or(Ok(None), |heaps| heaps.grundy(key, budget))?)
    }

    fn packing(
        &self,
        position: &dyn Position,
        purpose: Purpose,
        budget: &Budget,
    ) -> Result<Box<dyn Packing>, Refusal> {
        // The table of a take-and-break game is faster than any compiled move generator. The dense
        // table, which handles many moves at a time, is faster than a generator that is
        // interpreted, as all are in a build without machine code.
        match self.heaps {
            Some(Heaps::Recognised { .. }) => {
                Err(Refusal::unplaced("it is solved as a take-and-break game, which is quicker"))
            }
            Some(Heaps::Dense { .. }) if !HAS_MACHINE_CODE && purpose == Purpose::Parts => {
                Err(Refusal::unplaced("it is solved in a dense table, which is quicker"))
            }
            _ if let Some(packing) = self.packing_for_sweep(position, purpose, budget) => {
                Ok(packing)
            }
            _ => self.family_of(position).packing(position, purpose),
        }
    }

    fn builds_on_earlier_cases(&self) -> bool {
        self.recent_cases.borrow().are_growing()
            && self.family.graph_changes().reshapes
            && self.family.facts.relabelled_field(self.family.rules()).is_some()
    }

    fn for_sweep(&self, budget: &Budget) -> Result<Option<Box<dyn Kernel>>, Stop> {
        let sample = &self.family.sample;
        let rules = self.family.setting(budget).rules;
        let is_graph = |field: &Value| matches!(field, Value::Graph(_));
        // A hint that is proved for one graph might not be for all, and would then be warned of.
        let is_suitable = self.may_sweep()
            && rules.hints.is_empty()
            && rules.known.iter().any(|(_, field)| is_graph(field))
            && !self.leads_to_other_games();
        let order = only_graph(&sample.fields).filter(|_| is_suitable).and_then(order_in_sweep);
        let Some(order) = order else { return Ok(None) };
        let mut known = rules.known.clone();
        known.retain(|(_, field)| !is_graph(field));
        let mut kernel =
            clause_kernel(sample, known, self.description, self.family.shortcuts, budget)?;
        kernel.swept_order = Some(order);
        // Rules that do not compile may rely on what is worked out once from a constant graph.
        let is_quick = kernel.compiles_for_sweep(order, budget)?;
        Ok(is_quick.then(|| Box::new(kernel) as _))
    }

    fn serves(&self, position: &dyn Position) -> bool {
        let Some(position) = Literal::of(position) else { return false };
        let order = only_graph(&position.fields).and_then(order_in_sweep);
        std::ptr::eq(position.item(), self.family.sample.item())
            && order.zip(self.swept_order).is_some_and(|(order, most)| order <= most)
            && self.family.rules().known.iter().all(|(at, value)| position.fields[*at] == *value)
    }

    fn unguarded_move(
        &self,
        position: &dyn Position,
        player: Player,
        budget: &Budget,
    ) -> Option<Span> {
        let changes = |line: &&UnguardedLine| {
            line.changes(self.family.setting(budget), self.family.varying_fields(position))
        };
        self.unguarded[player].iter().find(changes).map(|line| line.span.clone())
    }

    fn proved_period(&mut self) -> Option<Period> {
        self.heaps.as_mut()?.proved_period()
    }
}
