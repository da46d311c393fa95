//! Checks each item (a game, a function or a constant) once, when it is first needed.
//!
//! An item has a *header*, which is the types of its parameters and its result, and a *body*. A
//! caller needs only the header. If the type of the result is stated, the header is known without
//! the body, so the body is queued and recursion is no problem. If it is not stated, the body is
//! checked at once to infer it, and recursion is then an error.

use super::context::Context;
use super::errors::CheckError;
use super::scopes::{ModuleId, Namespace};
use super::type_names::type_of;
use super::{Checked, Checker};
use crate::base::error::{Error, Result};
use crate::base::source::Span;
use crate::base::warning::Warning;
use crate::language::ir::{Body, Item, ItemId, Variable};
use crate::language::syntax::ast::{self, Definition};
use crate::language::syntax::tokens;
use crate::language::value::{Type, Value};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The answer to the latest question, which `_` stands for.
#[derive(Clone)]
pub struct LastAnswer {
    pub value: Value,
    pub ty: Type,
    pub warnings: Vec<Warning>,
}

/// One definition, and how far it has been checked.
#[derive(Clone)]
pub(super) struct ItemState {
    pub definition: Arc<Definition>,
    /// The scope in which its names are looked up.
    pub module: ModuleId,
    /// The item that the name meant before this definition. That is what `let n = n + 1` reads.
    pub hidden: Option<ItemId>,
    /// What `_` stood for when the definition was made.
    pub last: Option<LastAnswer>,
    /// The later definition of the same name at the prompt, which takes this one's place
    /// everywhere.
    pub replaced_by: Option<ItemId>,
    /// A definition or a question has named it, in this input or an earlier one.
    pub was_named: bool,
    header: Option<Arc<Header>>,
    /// The error that keeps it from having a header.
    pub error: Option<Error>,
    /// Its header is being worked out. To meet it again meanwhile is to find a cycle.
    is_in_progress: bool,
    /// Its typed form, once the body has been checked.
    pub item: Option<Arc<Item>>,
    /// Each name in the definition that is not a local, with its meaning. The key is the name's
    /// byte offset.
    pub mentions: BTreeMap<u32, (Span, Meaning)>,
}

/// What a name that is not a local refers to.
#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Item(ItemId),
    BuiltIn(Namespace),
    LastAnswer,
}

/// The types of an item's parameters and result, which are all that a caller needs.
pub(super) struct Header {
    pub parameters: Vec<Variable>,
    pub result: Type,
}

impl ItemState {
    pub fn new(
        definition: Definition,
        module: ModuleId,
        hidden: Option<ItemId>,
        last: Option<LastAnswer>,
    ) -> Self {
        let definition = Arc::new(definition);
        Self {
            definition,
            module,
            hidden,
            last,
            replaced_by: None,
            was_named: false,
            header: None,
            error: None,
            is_in_progress: false,
            item: None,
            mentions: BTreeMap::new(),
        }
    }

    /// The items that this one names directly, perhaps with repeats.
    pub fn mentioned(&self) -> impl Iterator<Item = ItemId> {
        self.mentions.values().filter_map(|(_, meaning)| match meaning {
            Meaning::Item(id) => Some(*id),
            _ => None,
        })
    }

    /// Forgets what was checked, because a name in the definition may have a new meaning.
    pub fn reset(&mut self) {
        self.header = None;
        self.item = None;
        self.mentions.clear();
    }
}

impl Checker {
    /// The header of an item, which is worked out on the first call. `mention` is the place where
    /// the item was named. If there is a cycle, the error points there.
    pub(super) fn header(&mut self, id: ItemId, mention: Option<&Span>) -> Result<Arc<Header>> {
        let state = &mut self.items[id];
        let definition = state.definition.clone();
        if let Some(header) = &state.header {
            return Ok(header.clone());
        }
        if let Some(error) = &state.error {
            return Err(error.clone());
        }
        if std::mem::replace(&mut state.is_in_progress, true) {
            let cycle = match (&definition.body, &definition.result) {
                (ast::Body::Function { .. }, None) => CheckError::RecursiveWithoutType(&definition),
                _ => CheckError::Circular { name: definition.name.text() },
            };
            return Err(cycle.at(mention.unwrap_or(&definition.name)));
        }
        let header = self.work_out_header(id, &definition).map(Arc::new);
        let state = &mut self.items[id];
        state.is_in_progress = false;
        state.header = header.clone().ok();
        state.error = header.clone().err();
        header
    }

    /// Checks the parameters. Then it queues the body if the type of the result is stated, and
    /// otherwise checks the body to infer that type.
    fn work_out_header(&mut self, id: ItemId, definition: &Definition) -> Result<Header> {
        let parameters =
            Context::of_item(self, id).without_cascade(|context| context.parameters(definition))?;
        let stated = match (&definition.body, &definition.result) {
            (ast::Body::Game(_), _) => Some(Type::Game),
            (_, result) => result.as_ref().map(type_of).transpose()?,
        };
        let result = match stated {
            Some(stated) => {
                self.pending_bodies.push(id);
                stated
            }
            None => self.check_body(id, &parameters, None)?,
        };
        Ok(Header { parameters, result })
    }

    /// Checks every queued body, including those that are queued meanwhile.
    pub(super) fn check_pending_bodies(&mut self) -> Result<()> {
        while let Some(id) = self.pending_bodies.pop() {
            let header = self.header(id, None)?;
            let body = self.check_body(id, &header.parameters, Some(&header.result));
            self.record_error(body)?;
        }
        Ok(())
    }

    /// Checks a body, stores its typed form, and returns the type of its result.
    fn check_body(
        &mut self,
        id: ItemId,
        parameters: &[Variable],
        stated: Option<&Type>,
    ) -> Result<Type> {
        let definition = self.items[id].definition.clone();
        let mut context = Context::of_item(self, id);
        context.enter(parameters);
        let (ty, body) = context.without_cascade(|context| {
            Ok(match &definition.body {
                ast::Body::Game(lines) => (Type::Game, Body::Game(context.game(id, lines)?)),
                ast::Body::Constant(expr) => {
                    let expr = context.expr_as(expr, stated)?;
                    (expr.ty.clone(), Body::Constant(expr))
                }
                ast::Body::Function { locals, result } => {
                    let bindings =
                        locals.iter().map(|(pattern, expr)| context.binding(pattern, expr));
                    let bindings = bindings.collect::<Result<_>>()?;
                    let expr = context.expr_as(result, stated)?.after(bindings);
                    (expr.ty.clone(), Body::Function(expr))
                }
            })
        })?;
        let item = Item { name: definition.name.clone(), parameters: parameters.to_vec(), body };
        self.items[id].item = Some(Arc::new(item));
        self.new_items.push(id);
        Ok(ty)
    }

    /// The typed form of an item whose body has been checked.
    pub(super) fn item(&self, id: ItemId) -> &Arc<Item> {
        self.items[id].item.as_ref().expect("every body is checked before any is read")
    }

    /// Runs the analyses that need the whole program on the newly checked items, and returns those
    /// items. An item that depends on a faulty one is left out.
    pub(super) fn finish_new_items(&mut self) -> Result<Vec<Checked>> {
        debug_assert!(self.pending_bodies.is_empty());
        let mut new_items = std::mem::take(&mut self.new_items);
        if !self.errors.is_empty() {
            let incomplete = self.incomplete();
            new_items.retain(|id| !incomplete.contains(id));
        }
        let mut errors = self.questions_in_rules(&new_items);
        let mut traits = self.traits_of_games(&new_items, &mut errors)?;
        self.errors.extend(errors);
        Ok(new_items
            .into_iter()
            .map(|id| (id, self.item(id).clone(), traits.remove(&id)))
            .collect())
    }

    /// The items that have no checked body, and all that name them, however indirectly.
    fn incomplete(&self) -> FxHashSet<ItemId> {
        let mut users = vec![Vec::new(); self.items.len()];
        for (user, state) in self.items.iter().enumerate() {
            state.mentioned().for_each(|id| users[id].push(user));
        }
        let unchecked = (0..self.items.len()).filter(|&id| self.items[id].item.is_none());
        let mut found = FxHashSet::default();
        let mut worklist = unchecked.collect::<Vec<_>>();
        while let Some(id) = worklist.pop() {
            found.insert(id);
            worklist.append(&mut users[id]);
        }
        found
    }

    /// These items, and all that they name, directly or indirectly.
    pub(super) fn dependencies(&self, roots: &[ItemId]) -> Vec<ItemId> {
        self.reachable(roots, &mut FxHashSet::default(), |_| true)
    }

    /// The items that can be reached from `roots` by following names, including the roots. The
    /// names in an item are followed only if `enters` is true of it. Items that are in `seen` are
    /// skipped, and those that are found are added to it.
    pub(super) fn reachable(
        &self,
        roots: &[ItemId],
        seen: &mut FxHashSet<ItemId>,
        enters: impl Fn(ItemId) -> bool,
    ) -> Vec<ItemId> {
        let mut found = Vec::new();
        let mut worklist = roots.to_vec();
        while let Some(id) = worklist.pop() {
            if seen.insert(id) {
                found.push(id);
                if enters(id) {
                    worklist.extend(self.items[id].mentioned());
                }
            }
        }
        found
    }

    /// The constants that these items depend on, and that themselves depend on a game with an
    /// `assume` line. Each comes with its definition, and after the constants that it reads.
    pub fn assuming_constants(&self, items: &[ItemId]) -> Vec<(ItemId, Span)> {
        let definition = |id: ItemId| &self.items[id].definition;
        let assumes = |&id: &ItemId| {
            matches!(definition(id).body, ast::Body::Game(_))
                && tokens(definition(id).span.text()).any(|token| token.text == "assume")
        };
        let mut constants = self.dependencies(items);
        if !constants.iter().any(assumes) {
            return Vec::new();
        }
        constants.retain(|&id| {
            matches!(definition(id).body, ast::Body::Constant(_))
                && self.dependencies(&[id]).iter().any(assumes)
        });
        // A constant depends on more than any constant that it reads.
        constants.sort_by_cached_key(|&id| self.dependencies(&[id]).len());
        constants.into_iter().map(|id| (id, definition(id).span.clone())).collect()
    }

    /// The spans of the definitions of these items, and of all that they depend on.
    pub fn definitions_behind(&self, items: &[ItemId]) -> Vec<Span> {
        let span_of = |id: ItemId| self.items[id].definition.span.clone();
        self.dependencies(items).into_iter().map(span_of).collect()
    }
}

impl Context<'_> {
    /// Works out the type of each parameter or field. That is its declared type, or else the type
    /// of its default, or else `int`. A default can read the parameters before it.
    fn parameters(&mut self, definition: &Definition) -> Result<Vec<Variable>> {
        let mut parameters: Vec<Variable> = Vec::new();
        for (local, ast::Parameter { name, declared, default }) in
            definition.parameters.iter().enumerate()
        {
            if parameters.iter().any(|earlier| earlier.name == name.text()) {
                return Err(CheckError::NamedTwice.at(name));
            }
            let declared = declared.as_ref().map(type_of).transpose()?;
            self.enter(&parameters);
            let ty = match default {
                Some(default) => self.expr_as(default, declared.as_ref())?.ty,
                None => declared.unwrap_or(Type::Int),
            };
            if ty.holds(&|inner| *inner == Type::Unknown) {
                return Err(CheckError::DefaultHidesType.at(name));
            }
            if matches!(definition.body, ast::Body::Game(_)) && !ty.is_data() {
                return Err(CheckError::FieldHoldsGame.at(name));
            }
            parameters.push(Variable { name: name.text().into(), local, ty });
        }
        Ok(parameters)
    }
}
