//! Compiles all the move generators of one packing to word code.
//!
//! A *packing* is one encoding of a game's positions as keys (see `engine::game::packing`). It
//! needs two generators: `enter`, which reduces the position that a solver starts from, and
//! `expand`, which lists the options of a position. Two more only make a solver faster, so it does
//! without them if they cannot be compiled: `count` counts the moves, and `scan` looks each option
//! up in the solver's table as it goes.

use super::applied::AppliedFacts;
use super::call_outs::{CallOuts, CalledGames};
use super::family::PackableGame;
use super::layout::Layout;
use super::members::{KeyRange, Member};
use super::packed_rules::PackedRules;
use super::refusals::refusal;
use super::runners::runner;
use super::trial::FactTrial;
use super::writer::{GeneratorKind, GeneratorWriter};
use crate::base::budget::{Budget, Stop};
use crate::compiler::code::Operation::UnsignedLess;
use crate::compiler::code::WordCode;
use crate::compiler::stage::{Stager, Staging, unless_stopped};
use crate::engine::game::packing::{MoveGenerators, Purpose, Refusal};
use crate::engine::game::{Shortcut, Shortcuts};
use crate::theory::Player;
use std::fmt;

/// Compiles the rules of a packing's members (see `members`) for one purpose.
pub struct Compilation<'c> {
    pub members: &'c [Member],
    /// These two have an entry for each member, and then one for the `called` games, if any.
    pub layouts: &'c [Layout],
    pub ranges: &'c [KeyRange],
    /// Whether a move may lead from one member to another.
    pub links: bool,
    pub called: Option<&'c CalledGames>,
    /// The number of words in a key.
    pub width: usize,
    pub purpose: Purpose,
    pub shortcuts: Shortcuts,
    /// Whether the code is for a listing, and should carry comments.
    pub keeps_comments: bool,
    pub budget: &'c Budget,
}

/// The word code of one generator, for each player.
struct CodeForBoth {
    left: WordCode,
    /// `None` in an impartial game, where Right has the same code as Left.
    right: Option<WordCode>,
}

/// The word code of a packing's [`MoveGenerators`]. It prints as a listing.
pub struct CompiledGenerators {
    enter: CodeForBoth,
    expand: CodeForBoth,
    count: Option<CodeForBoth>,
    scan: Option<CodeForBoth>,
    lacks_a_fact: bool,
    has_endings: bool,
    symmetries: usize,
    uncompiled: Vec<Refusal>,
}

impl<'c> Compilation<'c> {
    /// Compiles the generators, with as many of the useful facts as can be compiled.
    pub fn run(&self) -> Result<Result<CompiledGenerators, Refusal>, Stop> {
        let compiled = unless_stopped(self.with_rules(|game| self.stage_all(game)))?;
        Ok(compiled.map_err(|rejection| refusal(rejection, self.game().name_span())))
    }

    /// The game that was asked about.
    pub fn game(&self) -> &'c dyn PackableGame {
        &*self.members[0].game
    }

    pub fn stager(&self) -> Stager<'c> {
        let edge_changes = &self.game().graph_changes().edges;
        let mut stager = Stager::new(self.game().program(), edge_changes, self.budget);
        stager.allows_bit_parallel = self.shortcuts.has(Shortcut::BitParallel);
        stager.code.keeps_comments = self.keeps_comments;
        stager
    }

    /// The rules of one member, with no others beside it.
    fn rules_of<'r>(&'r self, index: usize, applied: &'r AppliedFacts) -> PackedRules<'r> {
        PackedRules {
            rules: self.members[index].game.rules(),
            layout: &self.layouts[index],
            width: self.width,
            applied,
            range: self.ranges[index],
            members: &[],
            call_outs: CallOuts::Never,
        }
    }

    fn choose_facts(&self, index: usize) -> Staging<AppliedFacts> {
        let member = &self.members[index];
        let no_facts = AppliedFacts::default();
        let trial =
            FactTrial { game: self.rules_of(index, &no_facts), new_stager: &|| self.stager() };
        let useful = member.useful(self.purpose, self.budget)?;
        Ok(trial.choose(member.game.facts(), useful, self.purpose)??)
    }

    /// Chooses the facts to apply, and does some work with the rules of the first member.
    pub fn with_rules<T>(&self, work: impl FnOnce(PackedRules<'_>) -> Staging<T>) -> Staging<T> {
        let indices = 0..self.members.len();
        let applied: Vec<AppliedFacts> =
            indices.clone().map(|index| self.choose_facts(index)).collect::<Staging<_>>()?;
        let members: Vec<_> = indices.map(|index| self.rules_of(index, &applied[index])).collect();
        let call_outs = match self.called {
            Some(games) => CallOuts::To(games, self.ranges[members.len()]),
            None if self.links && self.purpose == Purpose::Parts => CallOuts::WhenWidened,
            None => CallOuts::Never,
        };
        work(PackedRules {
            members: if self.links { &members } else { &[] },
            call_outs,
            ..members[0]
        })
    }

    fn stage_all(&self, game: PackedRules<'_>) -> Staging<CompiledGenerators> {
        let rules = game.rules;
        let mut uncompiled = Vec::new();
        let expand = self.stage_both(game, GeneratorKind::Expand, &mut uncompiled)?;
        let enter = self.stage_both(game, GeneratorKind::Enter, &mut uncompiled)?;
        // Only a search for a win or for a nimber counts moves or scans.
        let searches = match self.purpose {
            Purpose::Search(_) => true,
            Purpose::Parts => rules.traits.impartial,
            Purpose::Minimax(_) => false,
        };
        let mut optional = |kind: GeneratorKind, is_wanted: bool| -> Staging<_> {
            if !is_wanted {
                return Ok(None);
            }
            Ok(unless_stopped(self.stage_both(game, kind, &mut uncompiled))?.ok())
        };
        let is_numeric = self.layouts.iter().all(Layout::is_numeric);
        let count = optional(GeneratorKind::Count, searches && !is_numeric)?;
        let scan = optional(GeneratorKind::Scan, searches && is_numeric && self.width == 1)?;
        Ok(CompiledGenerators {
            enter,
            expand,
            count,
            scan,
            lacks_a_fact: game.members.iter().chain([&game]).any(|own| own.applied.lacks_a_fact),
            has_endings: rules.sides.iter().any(|side| !side.endings.is_empty()),
            symmetries: game.applied.images.alike.len() + 1,
            uncompiled,
        })
    }

    /// Writes one generator. It has the code of each member in turn, from the last. That code ends
    /// the run, so the first range that starts at or below the key is the key's own.
    pub fn write_generator(
        &self,
        game: PackedRules<'_>,
        player: Player,
        kind: GeneratorKind,
        stager: &mut Stager<'_>,
    ) -> Staging<()> {
        let write = |writer: GeneratorWriter<'_>, stager: &mut Stager<'_>| match self.purpose {
            Purpose::Search(play) => writer.write_for_search(stager, play),
            Purpose::Minimax(play) => writer.write_for_minimax(stager, play),
            Purpose::Parts => writer.write_for_parts(stager),
        };
        let first = GeneratorWriter { game, player, kind };
        for (index, &KeyRange { word, offset }) in self.ranges.iter().enumerate().skip(1).rev() {
            let word = stager.code.input(word);
            let is_earlier = stager.code.compute(UnsignedLess, word, offset as i64);
            if index == self.members.len() {
                // The key is that of a game to call out for.
                stager.code.require(is_earlier);
            } else {
                let is_own = stager.code.not(is_earlier);
                stager.when(is_own, |stager| write(first.for_member(index), stager))?;
            }
        }
        write(first, stager)
    }

    /// Stages one generator for both players. Each part that it leaves uncompiled is added to
    /// `uncompiled`, unless it is there already.
    fn stage_both(
        &self,
        game: PackedRules<'_>,
        kind: GeneratorKind,
        uncompiled: &mut Vec<Refusal>,
    ) -> Staging<CodeForBoth> {
        let mut stage = |player: Player| -> Staging<WordCode> {
            let mut stager = self.stager();
            self.write_generator(game, player, kind, &mut stager)?;
            for rejection in stager.uncompiled {
                let new = refusal(rejection, self.game().name_span());
                if !uncompiled.contains(&new) {
                    uncompiled.push(new);
                }
            }
            Ok(stager.code.finish())
        };
        let left = stage(Player::Left)?;
        let right = if game.rules.traits.impartial { None } else { Some(stage(Player::Right)?) };
        Ok(CodeForBoth { left, right })
    }
}

impl CompiledGenerators {
    /// Makes the code ready to run.
    pub fn into_runnable(self, shortcuts: Shortcuts, budget: &Budget) -> MoveGenerators {
        let runners = |code: CodeForBoth| {
            let left = runner(code.left, shortcuts, budget);
            let right = match code.right {
                Some(right) => runner(right, shortcuts, budget),
                None => left.duplicate(),
            };
            [left, right]
        };
        MoveGenerators {
            enter: runners(self.enter),
            expand: runners(self.expand),
            count: self.count.map(runners),
            scan: self.scan.map(runners),
            lacks_a_fact: self.lacks_a_fact,
            has_endings: self.has_endings,
            symmetries: self.symmetries,
            uncompiled: self.uncompiled,
        }
    }
}

impl fmt::Display for CompiledGenerators {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for part in &self.uncompiled {
            writeln!(f, "; not compiled: {part}")?;
        }
        let all = [
            ("enter", Some(&self.enter)),
            ("expand", Some(&self.expand)),
            ("count", self.count.as_ref()),
            ("scan", self.scan.as_ref()),
        ];
        let mut sections = Vec::new();
        for (name, code) in all {
            match code {
                Some(CodeForBoth { left, right: Some(right) }) => {
                    sections.push(format!("{name}, for Left:\n{left}"));
                    sections.push(format!("{name}, for Right:\n{right}"));
                }
                Some(CodeForBoth { left, right: None }) => {
                    sections.push(format!("{name}:\n{left}"));
                }
                None => {}
            }
        }
        f.write_str(&sections.join("\n"))
    }
}
