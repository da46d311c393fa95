//! A session: the definitions in scope, and the engine that answers questions about them.
//!
//! This is the facade that every front end uses. An *input* is one text of statements, such as a
//! file or a line at the prompt. It goes through three stages: it is parsed, its statements are
//! checked and their definitions installed, and then its constants and questions are run in order
//! (`answering`). The [`Mode`] says what is kept if one of those stages fails.
//!
//! A session prints nothing. It tells a [`Listener`] of each answer, warning and step of progress.

mod analysis;
mod answering;
mod draft;
mod facts;
mod guesses;
pub mod help;
mod listener;
mod outline;
mod play;
mod public;
#[cfg(test)]
mod reference_tests;
mod settings;
mod shards;
mod used;
mod utf16;
mod warnings;

pub use analysis::{Analysis, Diagnostic};
pub use draft::{Draft, DraftStatement, Soundness};
pub use listener::Listener;
pub use outline::{Part, PartKind, QuestionKind, outline};
pub use play::{Adjourned, Assessment, Match, Move};
pub use settings::Settings;
pub use shards::{Inputs, Run};
pub use used::used_files;
pub use utf16::{byte_offset, utf16_offset};

use crate::base::budget::{Budget, Quota, Stop, Stoppable};
use crate::base::error::{Error, ErrorKind, Result, mistake};
use crate::base::host::Host;
use crate::base::source::{Source, Span};
use crate::base::stack::{fit_stack_to, on_large_stack};
use crate::base::wording::grouped;
use crate::compiler::kernels::Rules;
use crate::engine::Engine;
use crate::engine::game::Failure;
use crate::language::check::{Binding, Checker, Step, Unit};
use crate::language::eval::Program;
use crate::language::ir::Query;
use crate::language::syntax::ast::{self, Verb};
use draft::Withheld;
use std::ops::ControlFlow;
use std::sync::Arc;
use warnings::Warnings;

/// How an input is run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// The whole input is checked, and then its questions are answered in order.
    File,
    /// The input is run as a file, but its questions are skipped.
    Definitions,
    /// The input's definitions replace older ones of the same names, and nothing is evaluated.
    Load,
    /// If any statement fails, the whole input has changed nothing. Newer definitions replace older
    /// ones, and `_` is the last answer.
    Prompt,
    /// The input is a notebook's cell. It is run as at the prompt, except that what comes before a
    /// statement that fails is kept, and so are definitions whose values run into a limit.
    Cell,
}

/// Definitions, and what has been computed from them.
pub struct Session {
    /// The names in scope, with their types.
    checker: Checker,
    /// The checked definitions, in the form that runs.
    program: Arc<Program>,
    /// The solvers, with all that they have found out about the program's games.
    engine: Engine,
    settings: Settings,
    host: Arc<dyn Host>,
    warnings: Warnings,
    /// The definitions of a [`Draft`] that a mistake keeps from being used.
    withheld: Withheld,
    /// The run that the session has joined, if any. It records each finished case in a journal, and
    /// may be one process's share of a larger run (see `shards`).
    run: Option<Arc<Run>>,
}

impl Session {
    /// A session that gets its files, clock and threads from this host.
    pub fn with_host(host: Arc<dyn Host>, settings: Settings) -> Self {
        fit_stack_to(host.address_limit());
        let budget = Budget::new(host.clone(), settings.memory);
        Self {
            checker: Checker::new(budget.clone()),
            program: Program::new(&Rules, settings.shortcuts),
            engine: Engine::new(budget, settings.shortcuts),
            settings,
            host,
            warnings: Warnings::default(),
            withheld: Withheld::default(),
            run: None,
        }
    }

    /// Makes all later questions part of a shard, or of a run with a journal.
    pub fn join(&mut self, run: Arc<Run>) {
        self.run = Some(run);
    }

    /// Every definition, as the text of a file that gives the same answers as the session.
    ///
    /// # Errors
    ///
    /// If a definition cannot be written in the language, such as a position of a
    /// [`Ruleset`](crate::Ruleset).
    pub fn as_file(&self) -> Result<String> {
        on_large_stack(|| self.checker.as_file())
    }

    /// Every name that is defined or built in, in order.
    pub fn names(&self) -> Vec<String> {
        self.checker.names()
    }

    /// The user's own definition of a name.
    pub fn definition(&self, name: &str) -> Option<Span> {
        self.checker.definition(name)
    }

    /// Runs an input, and tells a listener of each answer as it comes.
    ///
    /// # Errors
    ///
    /// At the first mistake or limit.
    pub fn execute(
        &mut self,
        source: &Arc<Source>,
        mode: Mode,
        listener: &mut dyn Listener,
    ) -> Result<()> {
        on_large_stack(|| {
            if matches!(mode, Mode::Prompt | Mode::Cell | Mode::Load) {
                self.warnings.forget_given();
            }
            let statements = self.parse(source)?;
            listener.parsed(&statements.iter().map(Part::of).collect::<Vec<_>>());
            match mode {
                Mode::Load => self.check(statements, Binding::Replaces, false).map(drop),
                Mode::File | Mode::Definitions => {
                    let steps = self.check(statements, Binding::Hides, mode == Mode::File)?;
                    self.run_steps(steps, mode, listener).map(drop)
                }
                Mode::Prompt => self.run_prompt_input(statements, listener),
                Mode::Cell => self.run_cell(statements, listener),
            }
        })
    }

    /// Runs all the statements as one transaction.
    fn run_prompt_input(
        &mut self,
        statements: Vec<ast::Statement>,
        listener: &mut dyn Listener,
    ) -> Result<()> {
        self.all_or_nothing(|session| {
            for group in groups(statements) {
                let steps = session.check(group, Binding::Replaces, true)?;
                if session.run_steps(steps, Mode::Prompt, listener)?.is_break() {
                    break;
                }
            }
            Ok(())
        })
    }

    /// Runs each group of statements as a transaction of its own.
    fn run_cell(
        &mut self,
        statements: Vec<ast::Statement>,
        listener: &mut dyn Listener,
    ) -> Result<()> {
        for group in groups(statements) {
            // Only a mistake rolls a group back. Any other error is passed out in `ending`, so that
            // the transaction succeeds and the group's definitions stay.
            let mut ending = Ok(ControlFlow::Continue(()));
            self.all_or_nothing(|session| {
                let steps = session.check(group, Binding::Replaces, true)?;
                match session.run_steps(steps, Mode::Prompt, listener) {
                    Err(error) if error.kind() == ErrorKind::Mistake => return Err(error),
                    other => ending = other,
                }
                Ok(())
            })?;
            if ending?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// The type of an expression, as the language writes it. Nothing is solved.
    ///
    /// # Errors
    ///
    /// If the input is not one expression, or has a mistake.
    pub fn type_of(&mut self, source: &Arc<Source>) -> Result<String> {
        on_large_stack(|| Ok(self.check_expression(source)?.body.ty.to_string()))
    }

    fn parse(&mut self, source: &Arc<Source>) -> Result<Vec<ast::Statement>> {
        let statements = self.within_limits(None, |session| session.checker.parse(source))?;
        self.withheld.refuse(&source.span(0, source.text.len()))?;
        Ok(statements)
    }

    /// Parses and checks an input that must be exactly one expression.
    fn check_expression(&mut self, source: &Arc<Source>) -> Result<Query> {
        let statements = self.parse(source)?;
        if matches!(&statements[..], [ast::Statement::Question(only)] if only.verb == Verb::Show)
            && let Some(Step::Ask(query)) = self.check(statements, Binding::Replaces, true)?.pop()
        {
            return Ok(query);
        }
        Err(mistake(&source.span(0, source.text.trim_end().len()), "expected one expression"))
    }

    /// Checks statements and installs their definitions. Returns the steps that are left to run,
    /// which include the questions only if `asks` is set.
    fn check(
        &mut self,
        statements: Vec<ast::Statement>,
        binding: Binding,
        asks: bool,
    ) -> Result<Vec<Step>> {
        let unit = self
            .within_limits(None, |session| session.checker.admit(statements, binding, asks))
            .map_err(|error| self.withheld.explain(&error).unwrap_or(error))?;
        Ok(self.install(unit))
    }

    /// Adds checked definitions to the program, and returns the steps that came with them.
    fn install(&mut self, unit: Unit) -> Vec<Step> {
        // A name has changed its meaning, so the definitions installed earlier may be out of date.
        if unit.restarts {
            self.use_program(Program::new(&Rules, self.settings.shortcuts));
        }
        for (id, item, game_traits) in unit.items {
            self.program.install(id, item, game_traits);
        }
        unit.steps
    }

    /// Switches to another program, and drops all that was computed from the present one.
    fn use_program(&mut self, program: Arc<Program>) {
        self.engine.forget_rules();
        std::mem::replace(&mut self.program, program).forget_constants();
    }

    /// Runs work as a transaction: if it fails, every name gets its earlier meaning back.
    fn all_or_nothing(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let checker = self.checker.clone();
        let program = self.program.clone();
        work(self).inspect_err(|_| {
            if Arc::ptr_eq(&program, &self.program) {
                // Definitions were only added, so all that has been solved is still true.
                self.checker.restore_names(checker);
            } else {
                self.checker = checker;
                self.use_program(program);
            }
        })
    }

    /// The session's limits. Each answer keeps a copy, because rendering it can take much time and
    /// memory too.
    fn quota(&self) -> Quota {
        Quota { host: self.host.clone(), memory: self.settings.memory, time: self.settings.timeout }
    }

    /// Runs work that is not a question, such as waiting for a pipe, under a question's time limit.
    fn in_time<T>(&self, work: impl FnOnce(&Budget) -> T) -> T {
        let budget = &self.engine.budget;
        budget.timed(self.settings.timeout, || work(budget))
    }

    /// Runs work directly on the engine, on the large stack and within the session's limits.
    pub(crate) fn with_engine<T>(
        &mut self,
        work: impl FnOnce(&mut Engine) -> Result<T, Failure>,
    ) -> Result<T> {
        on_large_stack(|| self.within_limits(None, |session| Ok(work(&mut session.engine)?)))
    }

    /// Runs work under the time limit. Its error is made to point at `question`, if there is one,
    /// and an error of time or memory says how far the work got. At the memory limit the engine's
    /// tables are dropped, so that the next question has room.
    fn within_limits<T>(
        &mut self,
        question: Option<&Span>,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let budget = self.engine.budget.clone();
        let positions_before = budget.positions();
        budget.timed(self.settings.timeout, || work(self)).map_err(|mut error: Error| {
            let positions = budget.positions() - positions_before;
            let values = self.engine.store.count() as u64;
            if matches!(error.stop(), Some(Stop::Memory | Stop::Time)) && positions > 0 {
                error = error.with_note(format!(
                    "Positions looked at: {}. Values held: {}.",
                    grouped(positions),
                    grouped(values)
                ));
            }
            if error.stop() == Some(Stop::Memory) {
                self.engine.forget();
            }
            match (question, &error.0.span) {
                (Some(question), Some(place)) if !question.contains(place) => {
                    error.with_related(question, "asked here")
                }
                (Some(question), _) => error.at(question),
                (None, _) => error,
            }
        })
    }
}

impl Drop for Session {
    /// Syntax trees and values are as deep as their input, and dropping them recurses. So they are
    /// dropped on the large stack.
    fn drop(&mut self) {
        on_large_stack(|| {
            self.checker = Checker::new(self.engine.budget.clone());
            self.use_program(Program::new(&Rules, self.settings.shortcuts));
        });
    }
}

/// Splits an input at the prompt into the groups that are checked together.
///
/// Each question is a group of its own, so it sees just the definitions before it. A name that is
/// defined again starts a new group too. The definitions within a group may refer to each other in
/// any order.
fn groups(statements: Vec<ast::Statement>) -> Vec<Vec<ast::Statement>> {
    let mut groups = Vec::new();
    let mut group = Vec::new();
    let mut names = rustc_hash::FxHashSet::default();
    for statement in statements {
        let name = match &statement {
            ast::Statement::Definition(definition) => Some(definition.name.text().to_string()),
            _ => None,
        };
        let is_redefinition = name.as_ref().is_some_and(|name| names.contains(name));
        let is_question = matches!(statement, ast::Statement::Question(_));
        let follows_question = matches!(group.last(), Some(ast::Statement::Question(_)));
        if is_question || is_redefinition || follows_question {
            groups.push(std::mem::take(&mut group));
            names.clear();
        }
        names.extend(name);
        group.push(statement);
    }
    groups.push(group);
    groups
}
