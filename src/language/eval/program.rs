//! Stores the checked items (games, functions and constants) of a session, and calls them.
//!
//! Each function is compiled when it is first called, and each constant is evaluated when it is
//! first read. Threads share one [`Program`], and items are only ever added to it.

use super::machine::{Function, Machine};
use super::memo::{Call, Memo, Reuse};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::base::source::Span;
use crate::engine::game::{Shortcut, Shortcuts, Term};
use crate::language::ir::{Body, Expr, GameTraits, Item, ItemId, Kind, Op};
use crate::language::value::Value;
use rustc_hash::FxHashSet;
use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, RwLock};

/// What the evaluator needs from `compiler::kernels`, which turns the rules of a game into
/// positions that the engine can play. It is a trait because that module is built on the evaluator,
/// which therefore cannot import it.
pub trait Games: Sync {
    /// Makes a position of a game from all of its fields.
    fn position(&self, program: &Arc<Program>, game: ItemId, fields: Vec<Value>) -> Term;

    /// Refuses a position that the user has written, if it breaks a `require` or holds a symbol
    /// that its rules never name.
    fn admit(&self, position: &Term, budget: &Budget) -> Result<()>;

    /// The span of an ending, a score or an extra turn that keeps a position's game from being
    /// normal-play.
    fn ending(&self, position: &Term) -> Option<Span>;
}

/// The games, functions and constants that have been checked so far, indexed by [`ItemId`].
pub struct Program {
    items: boxcar::Vec<Installed>,
    pub(super) games: &'static dyn Games,
    /// Whether constants may be folded and functions inlined.
    pub(super) folds: bool,
    /// The results of recursive functions in the present question.
    memo: Mutex<Memo>,
}

/// An item, with what has been worked out from it so far.
#[derive(Default)]
struct Installed {
    checked: OnceLock<(Arc<Item>, Option<GameTraits>)>,
    /// The compiled body of a function or a constant, and how long its results are memoised.
    function: OnceLock<(Function, Reuse)>,
    /// The value of a constant, once it has been evaluated.
    constant: RwLock<Option<Value>>,
    /// See [`Program::attached`].
    attached: OnceLock<Box<dyn Any + Send + Sync>>,
}

impl Program {
    pub fn new(games: &'static dyn Games, shortcuts: Shortcuts) -> Arc<Self> {
        Arc::new(Self {
            items: boxcar::Vec::new(),
            games,
            folds: shortcuts.has(Shortcut::Folding),
            memo: Mutex::default(),
        })
    }

    /// Adds a checked item, with its traits if it is a game. Installing an id again has no effect.
    pub fn install(&self, id: ItemId, item: Arc<Item>, game_traits: Option<GameTraits>) {
        while self.items.count() <= id {
            self.items.push(Installed::default());
        }
        self.items[id].checked.get_or_init(|| (item, game_traits));
    }

    fn checked(&self, id: ItemId) -> &(Arc<Item>, Option<GameTraits>) {
        self.items[id]
            .checked
            .get()
            .expect("an item is installed before anything that mentions it runs")
    }

    pub fn item(&self, id: ItemId) -> &Item {
        &self.checked(id).0
    }

    /// The games that have been installed.
    pub fn games(&self) -> impl Iterator<Item = ItemId> {
        let is_game = |installed: &Installed| {
            installed.checked.get().is_some_and(|(item, _)| item.game().is_some())
        };
        self.items.iter().filter(move |(_, installed)| is_game(installed)).map(|(id, _)| id)
    }

    /// Makes a position, without testing whether it meets its game's requirements.
    pub fn position(self: &Arc<Self>, game: ItemId, fields: Vec<Value>) -> Term {
        self.games.position(self, game, fields)
    }

    /// Refuses a position that breaks a `require`, or that holds a symbol which its rules never
    /// name.
    pub fn admit(&self, position: &Term, budget: &Budget) -> Result<()> {
        self.games.admit(position, budget)
    }

    /// Visits every part of some expressions, and of each function that they call, directly or not.
    pub fn walk_through_calls<'e>(
        &'e self,
        exprs: impl IntoIterator<Item = &'e Expr>,
        visit: &mut impl FnMut(&'e Expr),
    ) {
        let mut waiting: Vec<&Expr> = exprs.into_iter().collect();
        let mut called = FxHashSet::default();
        while let Some(root) = waiting.pop() {
            root.walk(&mut |expr| {
                if let Kind::Apply(Op::Call(item), _) = expr.kind
                    && called.insert(item)
                {
                    waiting.extend(self.item(item).exprs());
                }
                visit(expr);
            });
        }
    }

    pub fn game_traits(&self, game: ItemId) -> &GameTraits {
        self.checked(game).1.as_ref().expect("every game has traits")
    }

    /// The data that `compiler::kernels` keeps beside a game, which `make` creates on first use.
    /// Every call must ask for the same type.
    pub fn attached<T: Any + Send + Sync>(&self, game: ItemId, make: impl FnOnce() -> T) -> &T {
        let attached = self.items[game].attached.get_or_init(|| Box::new(make()));
        attached.downcast_ref().expect("one type is attached to all games")
    }

    /// The value of a constant, if it has been evaluated.
    pub fn known(&self, id: ItemId) -> Option<Value> {
        self.items[id].constant.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Drops the values of all constants. The program's owner must call this when it has finished,
    /// because a constant that holds a position forms a cycle of references with the program.
    pub fn forget_constants(&self) {
        for (_, installed) in &self.items {
            *installed.constant.write().unwrap_or_else(PoisonError::into_inner) = None;
        }
    }

    fn memo(&self) -> MutexGuard<'_, Memo> {
        self.memo.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Drops the memoised results of functions. It is called after each question, so that the next
    /// question gives its own warnings and reads files afresh.
    pub fn forget_results(&self) {
        *self.memo() = Memo::default();
    }
}

impl Machine<'_> {
    /// Calls a function, or reads a constant.
    pub fn call_item(
        &mut self,
        id: ItemId,
        arguments: impl IntoIterator<Item = Value>,
    ) -> Result<Value> {
        let program = self.program;
        let installed = &self.program.items[id];
        let item = program.item(id);
        let (Body::Function(body) | Body::Constant(body)) = &item.body else {
            unreachable!("a game is not called")
        };
        let is_constant = matches!(item.body, Body::Constant(_));
        if let Some(known) = is_constant.then(|| program.known(id)).flatten() {
            return Ok(known);
        }
        let budget = self.budget;
        let (function, reuse) = installed.function.get_or_init(|| {
            (
                budget.once(|| Function::new(&item.parameters, body, program, budget)),
                Reuse::of(id, |id| program.item(id)),
            )
        });
        let is_memoised = match reuse {
            Reuse::Never => false,
            Reuse::BetweenCases => self.oracle.is_some(),
            Reuse::Always => true,
        };
        if is_memoised && !is_constant {
            return self.call_memoised(function, (id, arguments.into_iter().collect()));
        }
        if !is_constant {
            return self.call(function, arguments);
        }
        let result = budget.once(|| self.call(function, arguments))?;
        *installed.constant.write().unwrap_or_else(PoisonError::into_inner) = Some(result.clone());
        Ok(result)
    }

    #[inline(never)]
    fn call_memoised(&mut self, function: &Function, call: Call) -> Result<Value> {
        if let Some(known) = self.with_memo(|memo| memo.recall(&call)) {
            self.budget.tick()?;
            return Ok(known);
        }
        let result = self.call(function, call.1.iter().cloned())?;
        let budget = self.budget;
        self.with_memo(|memo| memo.keep(call, result.clone(), budget));
        Ok(result)
    }

    /// Works on the program's memo inside a question, and on this machine's own inside the rules of
    /// a game.
    fn with_memo<T>(&mut self, work: impl FnOnce(&mut Memo) -> T) -> T {
        match self.oracle {
            Some(_) => work(&mut self.program.memo()),
            None => work(self.memo.get_or_insert_default()),
        }
    }
}
