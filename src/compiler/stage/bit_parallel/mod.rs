//! Bit-parallel filters: a condition is tested on all the members of a mask at once.
//!
//! This derives bitboard code from ordinary rules. In `for c in b.find('.') if b[c + east] == 'x'`,
//! the condition becomes one shift of the mask of the cells that hold `'x'`, and one `and`, with no
//! loop over the cells.
//!
//! The loop's variable is represented as a table of all the possible members, indexed by a
//! placeholder that no instruction computes. So whatever depends only on the variable is worked out
//! at compile time, with one entry for each bit. Whatever does not depend on it is compiled as
//! usual. An expression that mixes the two, such as `b[c + east]`, must be done by operations on
//! whole masks. If the code turns out to read the index, it is rolled back, and an ordinary loop is
//! written.
//!
//! As in predicated SIMD code, each function is given the *active* members: those for which the
//! language would evaluate the expression. It returns a subset of them, and bails out only for an
//! error that an active member would meet.
//!
//! This file has the `for`, `if` and `let` clauses. A *case* of some clauses is one way through all
//! of their loops that passes all of their conditions. A member *has a case* if the clauses have
//! one when the loop's variable is that member. The conditions are in
//! [`bit_parallel_conditions`](super::bit_parallel_conditions). Values that depend on the position
//! as well as on the member are in [`alternatives`] and [`segments`].

mod alternatives;
mod segments;

use super::domain::Domain;
use super::grids::{directions, links};
use super::sets::domain_of_members;
use super::staged::{Mask, Staged, ValueTable};
use super::stager::{ParallelLoop, Stager};
use super::unsupported::{Staging, Unsupported};
use crate::compiler::code::Operation::CheckedMultiply;
use crate::compiler::code::{Bits, Word, WordBounds};
use crate::language::ir::{Builtin, Clause, Expr, Kind, Op, Pattern};
use crate::language::syntax::ast::Comparison;
use crate::language::value::Value;

/// The kind of case that is sought: one in which an expression has the given truth value. `any`
/// seeks a case in which its test is true, and `all` seeks one in which it is false. With `None`,
/// any case will do.
pub type Sought<'e> = Option<(&'e Expr, bool)>;

/// The body of an inner loop: the clauses after its `for`, and the kind of case that is sought.
#[derive(Clone, Copy)]
struct InnerBody<'e> {
    pattern: &'e Pattern,
    clauses: &'e [Clause],
    sought: Sought<'e>,
}

/// A loop whose first filters have been applied to all of its members at once.
pub struct FilteredLoop {
    /// The members that pass those filters.
    pub mask: Mask,
    /// The clauses that are still to be run for each member.
    pub remaining: Vec<Clause>,
    /// Whether nothing is left to test: the remaining clauses only bind names, and cannot fail.
    /// Each member of the mask is then exactly one case.
    is_complete: bool,
}

/// Relates each index of a table to the place of its value in a domain, if it has one.
pub fn places_of(table: &ValueTable, domain: &Domain) -> Vec<(usize, usize)> {
    let place = |(at, value): (usize, &Option<Value>)| Some((at, domain.place(value.as_ref()?)?));
    table.values.iter().enumerate().filter_map(place).collect()
}

/// The conditions that are joined by `and` to make this one.
fn conjuncts(condition: &Expr) -> Vec<&Expr> {
    match condition.as_applied() {
        Some((Op::And, parts)) => parts.iter().flat_map(conjuncts).collect(),
        _ => vec![condition],
    }
}

/// Splits some clauses at their first `for`. In the first half, each `if a and b` is replaced by
/// `if a if b`.
pub fn split_conjunctions(clauses: &[Clause]) -> (Vec<Clause>, &[Clause]) {
    let leading = clauses.iter().take_while(|clause| !matches!(clause, Clause::For(..))).count();
    let split = |clause: &Clause| match clause {
        Clause::If(condition) => {
            conjuncts(condition).into_iter().cloned().map(Clause::If).collect()
        }
        _ => vec![clause.clone()],
    };
    (clauses[..leading].iter().flat_map(split).collect(), &clauses[leading..])
}

impl Stager<'_> {
    /// Applies as many as it can of the filters at the start of `rest` to the loop
    /// `for pattern in source`. It is unsupported if it can apply none.
    pub(super) fn filter_in_parallel(
        &mut self,
        pattern: &Pattern,
        source: &Expr,
        rest: &[Clause],
    ) -> Staging<FilteredLoop> {
        let (leading, inner) = split_conjunctions(rest);
        let is_filter = |clause: &Clause| matches!(clause, Clause::If(_));
        if !leading.iter().any(is_filter) {
            return Err(Unsupported::NOT_BIT_PARALLEL.into());
        }
        let mut mask = self.mask(source)?;
        // A loop over a few directions is better unrolled, as each copy then has constant shifts.
        let is_over_cells = source.ty.member().is_some_and(|member| member.is_cell());
        if is_over_cells && !matches!(mask.domain, Domain::Cells(_)) {
            return Err(Unsupported::NOT_BIT_PARALLEL.into());
        }
        let bindings_before =
            |end: usize| leading[..end].iter().filter(|clause| !is_filter(clause));
        let mut done = 0;
        for (at, filter) in leading.iter().enumerate().filter(|(_, clause)| is_filter(clause)) {
            let clauses: Vec<Clause> = bindings_before(at).chain([filter]).cloned().collect();
            let body = InnerBody { pattern, clauses: &clauses, sought: None };
            let Some(passed) = self.attempt(|stager| stager.parallel_loop(&mask, body))? else {
                break;
            };
            mask.bits = passed;
            done = at + 1;
        }
        if done == 0 {
            return Err(Unsupported::NOT_BIT_PARALLEL.into());
        }
        let remaining =
            bindings_before(done).chain(&leading[done..]).chain(inner).cloned().collect();
        Ok(FilteredLoop { mask, remaining, is_complete: done == leading.len() && inner.is_empty() })
    }

    /// The members of `for pattern in source` that pass all the clauses of `rest`.
    pub(super) fn filter_wholly_in_parallel(
        &mut self,
        pattern: &Pattern,
        source: &Expr,
        rest: &[Clause],
    ) -> Staging<Mask> {
        let filtered = self.filter_in_parallel(pattern, source, rest)?;
        filtered.is_complete.then_some(filtered.mask).ok_or(Unsupported::NOT_BIT_PARALLEL.into())
    }

    /// Whether some clauses that start with a `for` have a case of the kind that is sought.
    pub(super) fn some_case_in_parallel(
        &mut self,
        clauses: &[Clause],
        sought: Sought<'_>,
    ) -> Staging<Word> {
        let [Clause::For(pattern, source), clauses @ ..] = clauses else {
            return Err(Unsupported::NOT_BIT_PARALLEL.into());
        };
        let mask = self.mask(source)?;
        let found = self.parallel_loop(&mask, InnerBody { pattern, clauses, sought })?;
        Ok(self.code.any(&found))
    }

    /// Runs a loop's body for all the members of a mask at once. Returns those that have a case.
    fn parallel_loop(&mut self, mask: &Mask, body: InnerBody<'_>) -> Staging<Bits> {
        if mask.bits.size < 2 || !self.allows_bit_parallel {
            return Err(Unsupported::NOT_BIT_PARALLEL.into());
        }
        let index = self.code.placeholder(WordBounds::new(0, mask.bits.size as i64 - 1));
        let start = self.code.checkpoint();
        self.bind(body.pattern, Staged::table(index, mask.domain.members().map(Some)))?;
        self.parallel_loops.push(ParallelLoop { index, active: mask.bits.clone() });
        let found = self.members_with_case(body.clauses, body.sought, &mask.bits);
        self.parallel_loops.pop();
        let found = found?;
        if self.code.has_read_since(start, index) {
            return Err(Unsupported::NOT_BIT_PARALLEL.into());
        }
        Ok(found)
    }

    /// The index of the innermost bit-parallel loop.
    fn parallel_index(&self) -> Word {
        self.parallel_loops.last().expect("a bit-parallel loop is being staged").index
    }

    /// Whether an expression depends on the member of the innermost bit-parallel loop.
    pub(super) fn varies(&self, expr: &Expr) -> bool {
        let index = self.parallel_index();
        expr.free_locals()
            .iter()
            .any(|&(local, _)| self.table_of_local(local).is_some_and(|table| table.index == index))
    }

    /// Sets the active members of the innermost loop. An error in the expressions that are staged
    /// next is a bail-out only if one of these members would meet it.
    pub(super) fn activate(&mut self, active: &Bits) {
        let innermost =
            self.parallel_loops.last_mut().expect("a bit-parallel loop is being staged");
        innermost.active = active.clone();
    }

    /// Stages an expression for the active members.
    pub(super) fn value_for(&mut self, expr: &Expr, active: &Bits) -> Staging<Staged> {
        self.activate(active);
        self.value(expr)
    }

    /// Stages an int or a bool that is the same for all members.
    pub(super) fn word_for(&mut self, expr: &Expr, active: &Bits) -> Staging<Word> {
        self.activate(active);
        self.word(expr)
    }

    /// The value of an expression for each member. It is unsupported unless each of those values is
    /// known at compile time.
    pub(super) fn table_for(&mut self, expr: &Expr, active: &Bits) -> Staging<ValueTable> {
        let index = self.parallel_index();
        match self.value_for(expr, active)? {
            Staged::Table(table) if table.index == index && table.values.len() == active.size => {
                Ok(table)
            }
            Staged::Known(value) => {
                Ok(ValueTable { index, values: vec![Some(value); active.size].into() })
            }
            _ => Err(Unsupported::NOT_BIT_PARALLEL.into()),
        }
    }

    /// The active members for which some clauses have a case of the kind that is sought.
    pub(super) fn members_with_case(
        &mut self,
        clauses: &[Clause],
        sought: Sought<'_>,
        active: &Bits,
    ) -> Staging<Bits> {
        self.deeper(|stager| match clauses {
            [] => {
                let Some((test, wanted)) = sought else { return Ok(active.clone()) };
                let passed = stager.members_where(test, active)?;
                Ok(if wanted { passed } else { stager.code.difference(active, &passed) })
            }
            [Clause::If(condition), Clause::For(pattern, source), clauses @ ..]
                if let Some((Op::Builtin(Builtin::Group), operands)) = source.as_applied()
                    && stager.varies(&operands[1]) =>
            {
                let passed = stager.members_where(condition, active)?;
                let body = InnerBody { pattern, clauses, sought };
                stager.loop_over_groups(operands, Some(condition), body, &passed)
            }
            [Clause::If(condition), rest @ ..] => {
                let passed = stager.members_where(condition, active)?;
                stager.members_with_case(rest, sought, &passed)
            }
            [Clause::Let(pattern, expr), rest @ ..]
                if stager.varies(expr)
                    && stager.has_ways(expr)
                    && let Some(found) = stager.attempt(|stager| {
                        stager.each_binding(pattern, expr, active, &mut |stager, members| {
                            Ok(vec![stager.members_with_case(rest, sought, members)?])
                        })
                    })? =>
            {
                Ok(stager.union_of(&found, active.size))
            }
            [Clause::Let(pattern, expr), rest @ ..] => {
                let value = if stager.varies(expr) {
                    Staged::Table(stager.table_for(expr, active)?)
                } else {
                    stager.value_for(expr, active)?
                };
                stager.bind(pattern, value)?;
                stager.members_with_case(rest, sought, active)
            }
            [Clause::For(pattern, source), clauses @ ..] => {
                stager.inner_loop(source, InnerBody { pattern, clauses, sought }, active)
            }
        })
    }

    /// The active members for which a loop over `source` has a case.
    ///
    /// Where the collection depends on the outer member, as in `for w in g.neighbours(v)`, it is
    /// treated as a relation from the outer members to the inner ones. The body runs once, on the
    /// image of the active members under that relation. The result is the preimage of the inner
    /// members that have a case.
    fn inner_loop(&mut self, source: &Expr, body: InnerBody<'_>, active: &Bits) -> Staging<Bits> {
        let (relation, inner) = match source.as_applied() {
            _ if !self.varies(source) => return self.loop_over_shared(source, body, active),
            Some((Op::Range, [first, last])) if !self.varies(first) => {
                return self.loop_over_ranges([first, last], body, active);
            }
            Some((Op::Builtin(Builtin::Group), operands)) => {
                return self.loop_over_groups(operands, None, body, active);
            }
            Some((Op::Builtin(Builtin::Neighbours), [graph, vertex])) if !self.varies(graph) => {
                self.relation_to_neighbours(graph, vertex, active)?
            }
            _ => self.relation_to_members(source, active)?,
        };
        let reached = self.code.image(active, &relation, inner.bits.size);
        let reached = Mask::new(inner.domain, self.code.intersection(&reached, &inner.bits));
        let found = self.parallel_loop(&reached, body)?;
        let back = self.code.preimage(&found, &relation, active.size);
        Ok(self.code.intersection(&back, active))
    }

    /// An ordinary loop over a collection that is the same for all members.
    fn loop_over_shared(
        &mut self,
        source: &Expr,
        body: InnerBody<'_>,
        active: &Bits,
    ) -> Staging<Bits> {
        let found = self.code.bits_variable(&Bits::none(active.size));
        self.activate(active);
        self.each_member(source, &mut |stager, member| {
            stager.bind(body.pattern, member)?;
            let more = stager.members_with_case(body.clauses, body.sought, active)?;
            stager.code.add_bits(&found, &more);
            Ok(())
        })?;
        Ok(self.code.get_bits(&found))
    }

    /// Relates each member to the possible neighbours of its vertex. Also returns the vertices that
    /// are present. It is unsupported if the graph has a mask of edges, as two vertices that are
    /// present may then have lost their edge.
    fn relation_to_neighbours(
        &mut self,
        graph: &Expr,
        vertex: &Expr,
        active: &Bits,
    ) -> Staging<(Vec<(usize, usize)>, Mask)> {
        self.activate(active);
        let graph = self.graph(graph)?;
        let domain = graph.skeleton.vertex_domain();
        let vertices = places_of(&self.table_for(vertex, active)?, &domain);
        self.require_present(&graph.vertices.all, &vertices, active);
        if graph.edges.is_some() {
            return Err(Unsupported::NOT_BIT_PARALLEL.into());
        }
        let adjacency = graph.skeleton.adjacency();
        let mut relation = Vec::new();
        for (member, vertex) in vertices {
            let arcs = adjacency.iter().filter(|(from, _)| *from == vertex);
            relation.extend(arcs.map(|&(_, to)| (member, to)));
        }
        Ok((relation, Mask::new(domain, graph.vertices.all.clone())))
    }

    /// Relates each member to the members of its own collection, which must be known now. Also
    /// returns the mask of all those inner members.
    fn relation_to_members(
        &mut self,
        source: &Expr,
        active: &Bits,
    ) -> Staging<(Vec<(usize, usize)>, Mask)> {
        let table = self.table_for(source, active)?;
        let is_collection = |value: &Value| matches!(value, Value::List(_) | Value::Set(_));
        if !table.possible().all(is_collection) || source.ty.holds_games() {
            return Err(Unsupported::NOT_BIT_PARALLEL.into());
        }
        let domain = domain_of_members(&table)?;
        let mut relation = Vec::new();
        for (member, collection) in table.values.iter().enumerate() {
            let Some(collection) = collection else { continue };
            let places = collection.items().iter().filter_map(|inner| domain.place(inner));
            relation.extend(places.map(|place| (member, place)));
        }
        let all = Bits::all(domain.size());
        Ok((relation, Mask::new(domain, all)))
    }

    /// Bails out unless `places` relates each active member to a place that is `present`.
    pub(super) fn require_present(
        &mut self,
        present: &Bits,
        places: &[(usize, usize)],
        active: &Bits,
    ) {
        let have_place = self.code.preimage(present, places, active.size);
        let all_have = self.code.is_subset(active, &have_place);
        self.code.require(all_have);
    }

    /// A loop over `group(grid, cell, steps)`, where each member has its own cell. The body runs
    /// once for all the cells of the grid. Then, for each symbol, one flood fill from the cells
    /// that have a case finds the groups that have one.
    ///
    /// `guard` is the filter just before the loop. If it is `grid[cell] == 'x'`, for example, then
    /// only the groups of `'x'` need a flood fill.
    fn loop_over_groups(
        &mut self,
        operands: &[Expr],
        guard: Option<&Expr>,
        body: InnerBody<'_>,
        active: &Bits,
    ) -> Staging<Bits> {
        if self.varies(&operands[0]) {
            return Err(Unsupported::NOT_BIT_PARALLEL.into());
        }
        self.activate(active);
        let grid = self.grid(&operands[0])?;
        let domain = Domain::Cells(grid.shape);
        let cells = self.table_for(&operands[1], active)?;
        let starts = places_of(&cells, &domain);
        let steps = self.value_for(&operands[2], active)?;
        let joins = links(grid.shape, &directions(&steps)?);
        let mut symbols: Vec<char> = grid.cells.symbols().collect();
        // The guard `grid[cell] == symbol`, or its negation, on the same grid and the same cell.
        if let Some((Op::Compare(how), [read, symbol])) = guard.and_then(Expr::as_applied)
            && matches!(how, Comparison::Equal | Comparison::NotEqual)
            && let Some((Op::Index, [read_grid, cell])) = read.as_applied()
            && matches!(operands[0].kind, Kind::Local(local) if read_grid.is_local(local))
            && self.table_for(cell, active)?.values == cells.values
            && let Staged::Known(symbol) = self.value_for(symbol, active)?
        {
            symbols.retain(|&other| (other == symbol.symbol()) == (how == Comparison::Equal));
        }
        let planes: Vec<Bits> =
            symbols.into_iter().map(|symbol| grid.cells.plane(symbol, &mut self.code)).collect();
        let none = Bits::none(domain.size());
        let candidates =
            planes.iter().fold(none.clone(), |all, plane| self.code.union(&all, plane));
        let seeds = self.parallel_loop(&Mask::new(domain, candidates), body)?;
        let found = planes.iter().fold(none, |found, plane| {
            let more = self.flood_within(&seeds, plane, &joins);
            self.code.union(&found, &more)
        });
        let back = self.code.preimage(&found, &starts, active.size);
        Ok(self.code.intersection(&back, active))
    }

    /// A loop over a range whose last int differs between members. All members count together. Each
    /// drops out when it has a case or passes its own end, and the loop ends when none is left.
    fn loop_over_ranges(
        &mut self,
        [first, last]: [&Expr; 2],
        body: InnerBody<'_>,
        active: &Bits,
    ) -> Staging<Bits> {
        let first = self.word_for(first, active)?;
        // An end `x // d` cannot be tabulated if only a run knows `d`. But for a positive `d`,
        // `k <= x // d` holds exactly when `k * d <= x`.
        let (ends, divisor) = match last.as_applied() {
            Some((Op::Quotient, [dividend, divisor])) if !self.varies(divisor) => {
                let divisor = self.word(divisor)?;
                (self.table_for(dividend, active)?, self.code.require_within(divisor, 1, 1 << 30))
            }
            _ => (self.table_for(last, active)?, Word::ONE),
        };
        let most = ends.possible().map(Value::int).max().unwrap_or(0).max(0);
        let found = self.code.bits_variable(&Bits::none(active.size));
        let done = self.code.jump_target();
        let mut iteration = |stager: &mut Self, int: Word| {
            let multiple = stager.code.compute(CheckedMultiply, int, divisor);
            let in_range = stager.members_comparing(Comparison::AtLeast, &ends, multiple)?;
            let settled = stager.code.get_bits(&found);
            let unsettled = stager.code.difference(active, &settled);
            let counting = stager.code.intersection(&unsettled, &in_range);
            let any = stager.code.any(&counting);
            stager.code.jump_unless(any, done);
            stager.bind(body.pattern, Staged::int(int))?;
            let more = stager.members_with_case(body.clauses, body.sought, &counting)?;
            stager.code.add_bits(&found, &more);
            Ok(())
        };
        self.nested(
            |nesting| nesting.longest_unrolled = 0,
            |stager| stager.each_int(first, Word::of(most), &mut iteration),
        )?;
        self.code.place(done);
        Ok(self.code.get_bits(&found))
    }
}
