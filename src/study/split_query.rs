//! A statement, split into the clauses that list its cases and the body that runs in each case.
//!
//! In `check f(n) > 0 for n in 1..9`, the clause is the `for`, a *case* is one value of `n`, and
//! the body is `f(n) > 0`. Listing is cheap and must be done in order, while bodies are costly and
//! can run on any thread or in another process. So the `let`s after the last `for` or `if`, which
//! choose no case, are moved to the body.

use crate::base::error::{Error, Result};
use crate::language::eval::{Compiler, Machine};
use crate::language::ir::{Clause, Expr, Local, Op, Pattern, Query, Variable};
use crate::language::value::{Type, Value};

pub(super) struct SplitQuery<'a> {
    pub query: &'a Query,
    /// The clauses that list the cases: those up to the last `for` or `if`.
    pub clauses: &'a [Clause],
    /// The variables that those clauses bind, sorted by their `Local` numbers. A case is a list
    /// with a value for each.
    pub variables: Vec<Variable>,
    /// The statement's body, inside the `let`s that follow those clauses.
    pub body: Expr,
}

fn pattern_of(clause: &Clause) -> Option<&Pattern> {
    match clause {
        Clause::For(pattern, _) | Clause::Let(pattern, _) => Some(pattern),
        Clause::If(_) => None,
    }
}

impl<'a> SplitQuery<'a> {
    pub fn new(query: &'a Query) -> Self {
        Self::with_clauses(query, &query.clauses)
    }

    /// Splits a query with other clauses in place of its own, such as ones with shorter ranges.
    /// They must bind the same variables.
    pub fn with_clauses(query: &'a Query, clauses: &'a [Clause]) -> Self {
        let last = clauses.iter().rposition(|clause| !matches!(clause, Clause::Let(..)));
        let (clauses, lets) = clauses.split_at(last.map_or(0, |last| last + 1));
        let bound: Vec<Local> =
            clauses.iter().filter_map(pattern_of).flat_map(Pattern::locals).collect();
        let mut variables = query.variables.clone();
        variables.retain(|variable| bound.contains(&variable.local));
        debug_assert!(variables.is_sorted_by_key(|variable| variable.local));
        Self { query, clauses, variables, body: query.body.clone().after(lets.to_vec()) }
    }

    /// Lists the cases for as long as `visit` returns true. Returns whether it listed them all.
    pub fn each_case(
        &self,
        machine: &mut Machine<'_>,
        visit: &mut dyn FnMut(&[Value]) -> Result<bool>,
    ) -> Result<bool> {
        let mut compiler = Compiler::default();
        let steps = compiler.clauses(self.clauses);
        let variables = self.variables.iter();
        let places: Vec<_> = variables.map(|own| (compiler.place_of(own.local), &own.ty)).collect();
        machine.prepare(&compiler);
        let mut case = Vec::new();
        steps.run(machine, &mut |machine| {
            case.clear();
            case.extend(places.iter().map(|&(place, ty)| machine.frame.load(place, ty)));
            visit(&case)
        })
    }

    /// The pattern of each `for` clause.
    fn loop_patterns(&self) -> impl Iterator<Item = &Pattern> {
        let loops = self.clauses.iter().filter(|clause| matches!(clause, Clause::For(..)));
        loops.filter_map(pattern_of)
    }

    /// The variables of the `for` clauses, in the order in which they are written.
    fn loop_locals(&self) -> Vec<Local> {
        self.loop_patterns().flat_map(Pattern::locals).collect()
    }

    /// The index of a variable's value in a case.
    fn index_of(&self, local: Local) -> usize {
        self.variables.partition_point(|variable| variable.local < local)
    }

    /// The value that each `for` has matched in a case. A pattern such as `(a, b)` gives one tuple.
    pub fn labels(&self, case: &[Value]) -> Vec<Value> {
        self.loop_patterns().map(|pattern| self.matched(pattern, case)).collect()
    }

    /// Whether the labels of a case are simply its values, as they are if each clause that binds
    /// anything is a `for` of one variable.
    pub fn is_labelled_by_values(&self) -> bool {
        let is_name = |pattern: &Pattern| matches!(pattern, Pattern::Name(_));
        let locals = self.variables.iter().map(|variable| variable.local);
        self.loop_patterns().all(is_name) && locals.eq(self.loop_locals())
    }

    fn matched(&self, pattern: &Pattern, case: &[Value]) -> Value {
        match pattern {
            Pattern::Name(local) => case[self.index_of(*local)].clone(),
            Pattern::Tuple(parts) => {
                Value::tuple(parts.iter().map(|part| self.matched(part, case)).collect())
            }
        }
    }

    /// The names of the `for` variables that are ints, and an expression that gives the list of
    /// their values in a case. If a later clause binds such a name again, the type and the value
    /// are those of its last binding, which is the one that the body sees.
    pub fn integer_variables(&self) -> (Vec<String>, Expr) {
        let all = &self.query.variables;
        let span = &self.query.span;
        let looped = self.loop_locals();
        let mut wanted = Vec::<&Variable>::new();
        for (index, variable) in all.iter().enumerate() {
            let is_namesake = |other: &&Variable| other.name == variable.name;
            let is_shadowed = all[index + 1..].iter().any(|later| is_namesake(&later));
            let is_looped = all.iter().filter(is_namesake).any(|own| looped.contains(&own.local));
            if variable.ty == Type::Int && !is_shadowed && is_looped {
                wanted.push(variable);
            }
        }
        // Of the `let`s that were moved to the body, those after the last one needed are left out,
        // since they may be costly.
        let is_needed = |clause: &Clause| {
            let locals = pattern_of(clause).map(Pattern::locals).unwrap_or_default();
            wanted.iter().any(|variable| locals.contains(&variable.local))
        };
        let lets = &self.query.clauses[self.clauses.len()..];
        let lets = &lets[..lets.iter().rposition(is_needed).map_or(0, |last| last + 1)];
        let members =
            wanted.iter().map(|variable| Expr::local(variable.local, Type::Int, span)).collect();
        let list = Expr::apply(Op::List, members, Type::list(Type::Int), span).after(lets.to_vec());
        (wanted.iter().map(|variable| variable.name.clone()).collect(), list)
    }

    /// Each `for` variable with its value, in the order of the clauses.
    pub fn named_in_order(&self, case: &[Value]) -> Vec<(String, Value)> {
        self.with_names(&self.loop_locals(), case)
    }

    /// Each `for` variable with its value, in the order in which the body's text first uses them.
    pub fn named(&self, case: &[Value]) -> Vec<(String, Value)> {
        let mut locals = self.loop_locals();
        locals.sort_by_cached_key(|&local| {
            let mut first_use = u32::MAX;
            self.body.walk(&mut |expr| {
                if expr.is_local(local) {
                    first_use = first_use.min(expr.span.start);
                }
            });
            first_use
        });
        self.with_names(&locals, case)
    }

    fn with_names(&self, locals: &[Local], case: &[Value]) -> Vec<(String, Value)> {
        let indices = locals.iter().map(|&local| self.index_of(local));
        indices.map(|index| (self.variables[index].name.clone(), case[index].clone())).collect()
    }

    /// Adds a note to an error that names the case, as in "The case is m = 6, n = 4."
    pub fn in_case(&self, case: &[Value], error: Error) -> Error {
        let binding = |(name, value): &(String, Value)| format!("{name} = {}", value.brief());
        let bindings: Vec<String> = self.named(case).iter().map(binding).collect();
        if bindings.is_empty() {
            return error;
        }
        error.with_note(format!("The case is {}.", bindings.join(", ")))
    }
}
