//! The state of running code, and function calls.
//!
//! A [`Machine`] holds the current frame of locals, and whatever else compiled code can reach: the
//! program, the budget and perhaps an [`Oracle`]. Each call runs in a frame of its own, and frames
//! are reused.

use super::code::Code;
use super::compiler::Compiler;
use super::frame::{Frame, FrameSize, Place};
use super::memo::Memo;
use super::program::Program;
use super::simplify::Simplifier;
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::limits::Limit;
use crate::base::stack::{admit_recursion, stack_in_use};
use crate::base::wording::grouped;
use crate::engine::SiteInt;
use crate::engine::game::Term;
use crate::language::ir::{Expr, Question, Variable};
use crate::language::value::Value;
use crate::theory::Player;
use std::cmp::Ordering;
use std::sync::Arc;

/// The stack is compared with the memory limit each time that calls nest this much deeper.
const CALLS_BETWEEN_STACK_CHECKS: usize = 1 << 10;

/// Answers the questions that need a solver, such as `outcome(g)`. The evaluator solves no game
/// itself.
pub trait Oracle {
    fn ask(&self, question: Question, arguments: &[Value]) -> Result<Value>;

    /// The answer, as a scalar, to the question of a site whose position has these ints, if the
    /// oracle can tell without the position. `int_questions` says what a site is.
    fn ask_at_site(&self, _site: u64, _: Question, _: &[i64], _: Player) -> Result<Option<i64>> {
        Ok(None)
    }

    /// Notes that a site's question was asked of this position. The function gives its ints.
    fn note_site(
        &self,
        _site: u64,
        _: Question,
        _: &Term,
        _: &dyn Fn() -> Option<Vec<SiteInt>>,
    ) -> Result<()> {
        Ok(())
    }

    /// The distinct members of a list that holds games, with the number of times that each occurs.
    /// Each game is replaced by its value. If `sorted`, the members are in the order of a set, and
    /// otherwise in order of first appearance.
    fn tally(&self, members: &[Value], sorted: bool) -> Result<Vec<(Value, usize)>>;

    /// Compares two games by value. It returns `None` if they are confused.
    fn compare(&self, a: &Term, b: &Term) -> Result<Option<Ordering>>;
}

/// Everything that running code can reach.
pub struct Machine<'a> {
    pub frame: Frame,
    pub budget: &'a Budget,
    pub program: &'a Arc<Program>,
    /// `None` inside the rules of a game, which may ask no questions.
    pub(super) oracle: Option<&'a dyn Oracle>,
    /// The results of recursive functions inside the rules of a game, which are kept only as long
    /// as this machine. With an oracle, the program's own memo is used instead.
    pub(super) memo: Option<Box<Memo>>,
    /// The frames of calls that have returned, kept for reuse.
    spare: Vec<Frame>,
    /// How deeply calls are nested.
    depth: usize,
}

/// A machine's frames, kept between runs so that a run allocates nothing.
#[derive(Default)]
pub struct Frames {
    outermost: Frame,
    spare: Vec<Frame>,
}

impl Frames {
    pub(super) fn new(frame_size: FrameSize) -> Self {
        let mut frames = Self::default();
        frames.outermost.fit(frame_size);
        frames
    }

    /// Runs code of a game's rules in these frames.
    #[inline(always)]
    pub fn run<T>(
        &mut self,
        program: &Arc<Program>,
        budget: &Budget,
        work: impl FnOnce(&mut Machine<'_>) -> T,
    ) -> T {
        let Self { outermost: frame, spare } = std::mem::take(self);
        let mut machine =
            Machine { frame, budget, program, oracle: None, memo: None, spare, depth: 0 };
        let result = work(&mut machine);
        *self = Self { outermost: machine.frame, spare: machine.spare };
        result
    }
}

/// A compiled expression with parameters, which runs in a frame of its own.
pub struct Function {
    parameters: Vec<Place>,
    frame_size: FrameSize,
    body: Code<Value>,
}

impl Function {
    /// Simplifies and compiles a body, which may read no locals but the parameters.
    pub fn new(
        parameters: &[Variable],
        body: &Expr,
        program: &Arc<Program>,
        budget: &Budget,
    ) -> Self {
        let mut compiler = Compiler::default();
        let body = Simplifier::new(program, budget, parameters).expr(body);
        let parameters = parameters.iter().map(|parameter| compiler.declare(parameter)).collect();
        let body = compiler.value(&body);
        Self { parameters, frame_size: compiler.frame_size, body }
    }
}

impl<'a> Machine<'a> {
    pub fn new(
        program: &'a Arc<Program>,
        budget: &'a Budget,
        oracle: Option<&'a dyn Oracle>,
    ) -> Self {
        Self {
            frame: Frame::default(),
            budget,
            program,
            oracle,
            memo: None,
            spare: Vec::new(),
            depth: 0,
        }
    }

    /// Makes room in the current frame for all the code that a compiler has compiled.
    pub fn prepare(&mut self, compiler: &Compiler) {
        self.frame.fit(compiler.frame_size);
    }

    /// Lets calls nest at most `calls` deep. [`Self::speculative`] says why that is wanted.
    #[must_use]
    pub fn with_room_for_calls(self, calls: usize) -> Self {
        // The depth starts just short of the usual limit, so `call` needs no second test.
        Self { depth: Limit::Recursion.maximum().saturating_sub(calls), ..self }
    }

    /// Runs a function on one argument for each of its parameters. The call costs one tick, the
    /// budget's unit of work.
    pub fn call(
        &mut self,
        function: &Function,
        arguments: impl IntoIterator<Item = Value>,
    ) -> Result<Value> {
        self.budget.tick()?;
        Limit::Recursion.admit(self.depth)?;
        admit_recursion()?;
        if (self.depth + 1).is_multiple_of(CALLS_BETWEEN_STACK_CHECKS) {
            self.check_stack()?;
        }
        let mut frame = self.spare.pop().unwrap_or_default();
        frame.fit(function.frame_size);
        for (&place, value) in function.parameters.iter().zip(arguments) {
            frame.store(place, value);
        }
        let outer = std::mem::replace(&mut self.frame, frame);
        self.depth += 1;
        let result = function.body.run(self);
        self.depth -= 1;
        self.spare.push(std::mem::replace(&mut self.frame, outer));
        result
    }

    /// Counts the stack against the memory limit, since the allocator does not see it.
    #[cold]
    fn check_stack(&self) -> Result<()> {
        self.budget.reserve(stack_in_use()).map_err(|stop| {
            Error::from(stop)
                .with_note(format!("Nested calls of a function: {}.", grouped(self.depth as u64)))
                .with_help("see whether a recursive function needs a case that ends it")
        })
    }

    pub(super) fn oracle(&self) -> Result<&'a dyn Oracle> {
        self.oracle
            .ok_or_else(|| Error::new("the rules of a game cannot ask a question about games"))
    }
}
