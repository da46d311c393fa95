//! The conditions that a [bit-parallel filter](super::bit_parallel) can test.
//!
//! Such a filter tests all the members of a loop at once, with one bit for each. Each function here
//! gives the mask of the members for which something holds. The `active` members are those for
//! which the language would evaluate the condition. Logic becomes set algebra on those masks. A
//! condition that reads a board or a set, such as `b[c + east] == 'x'`, relates each member to the
//! bit that it reads. The result is the preimage, under that relation, of the mask of the board or
//! the set.

use super::bit_parallel::places_of;
use super::domain::Domain;
use super::staged::{Staged, ValueTable};
use super::stager::Stager;
use super::unsupported::{Staging, Unsupported};
use crate::board::EDGE;
use crate::compiler::code::Operation::{Add, Subtract};
use crate::compiler::code::{Bits, Word};
use crate::language::ir::{Builtin, Expr, Kind, Op};
use crate::language::syntax::ast::Comparison;
use crate::language::value::{Type, Value};
use std::collections::BTreeSet;

/// Where `int + offset in all` is compiled as a shift, this bounds the magnitudes of the first int
/// and of the offset. It keeps the distance of the shift far from overflow.
const LARGEST_OFFSET: i64 = 1 << 40;

/// The constant mask of the members whose entry in a table passes a test.
pub fn entries_where(table: &ValueTable, holds: impl Fn(&Value) -> bool) -> Bits {
    let passes = |&at: &usize| table.values[at].as_ref().is_some_and(&holds);
    Bits::of(table.values.len(), (0..table.values.len()).filter(passes))
}

impl Stager<'_> {
    /// The active members for which a condition holds.
    pub(super) fn members_where(&mut self, condition: &Expr, active: &Bits) -> Staging<Bits> {
        self.deeper(|stager| {
            if active.is_none() {
                return Ok(active.clone());
            } else if !stager.varies(condition) {
                let truth = stager.word_for(condition, active)?;
                return Ok(stager.code.only_if(truth, active));
            }
            // A condition on the member alone is a constant mask, which a table gives at once.
            let by_masks = if stager.has_one_index(condition) {
                None
            } else {
                stager.attempt(|stager| stager.condition_on_masks(condition, active))?
            };
            let passed = match by_masks {
                Some(passed) => passed,
                None => entries_where(&stager.table_for(condition, active)?, Value::truth),
            };
            Ok(stager.code.intersection(&passed, active))
        })
    }

    /// The active members for which a condition fails.
    fn members_unless(&mut self, condition: &Expr, active: &Bits) -> Staging<Bits> {
        self.members_with_case(&[], Some((condition, false)), active)
    }

    /// Translates the outermost operation of a condition. The result may include members that are
    /// not active.
    fn condition_on_masks(&mut self, condition: &Expr, active: &Bits) -> Staging<Bits> {
        if let Kind::Let(bindings, body) = &condition.kind {
            return self.members_with_case(bindings, Some((body, true)), active);
        }
        let (op, operands) = condition.as_applied().ok_or(Unsupported::NOT_BIT_PARALLEL)?;
        match (op, operands) {
            (Op::Not, [inner]) => self.members_unless(inner, active),
            (Op::And, _) => operands
                .iter()
                .try_fold(active.clone(), |left, part| self.members_where(part, &left)),
            (Op::Or, _) => {
                let mut failed = active.clone();
                for part in operands {
                    failed = self.members_unless(part, &failed)?;
                }
                Ok(self.code.difference(active, &failed))
            }
            (Op::If, [condition, yes, no]) => {
                let chosen = self.members_where(condition, active)?;
                let others = self.code.difference(active, &chosen);
                let yes = self.members_where(yes, &chosen)?;
                let no = self.members_where(no, &others)?;
                Ok(self.code.union(&yes, &no))
            }
            (Op::Builtin(builtin @ (Builtin::Any | Builtin::All)), [list])
                if let Kind::Each(clauses, test) = &list.kind =>
            {
                let is_any = builtin == Builtin::Any;
                let found = self.members_with_case(clauses, Some((test, is_any)), active)?;
                Ok(if is_any { found } else { self.code.difference(active, &found) })
            }
            (Op::Call(_), _) => {
                let ways = self.each_way(condition, active, &mut Self::one_way)?;
                Ok(self.union_of(&ways.unwrap_or_default(), active.size))
            }
            (Op::Compare(how), [a, b])
                if self.has_ways(condition)
                    && let Some(passed) = self.attempt(|stager| {
                        stager.compare_way_by_way(condition, how, [a, b], active)
                    })? =>
            {
                Ok(passed)
            }
            (Op::Compare(how @ (Comparison::Equal | Comparison::NotEqual)), [a, b])
                if a.ty == Type::Symbol =>
            {
                let same = self.members_with_equal_symbols(a, b, active)?;
                Ok(if how == Comparison::Equal {
                    same
                } else {
                    self.code.difference(active, &same)
                })
            }
            (Op::Compare(how), [a, b]) if a.ty == Type::Int && !self.varies(b) => {
                let ints = self.table_for(a, active)?;
                let other = self.word(b)?;
                self.members_comparing(how, &ints, other)
            }
            (Op::Compare(how), [a, b]) if a.ty == Type::Int && !self.varies(a) => {
                let other = self.word_for(a, active)?;
                let ints = self.table_for(b, active)?;
                self.members_comparing(how.mirrored(), &ints, other)
            }
            (Op::In, [symbol, all]) if !self.varies(all) && symbol.ty == Type::Symbol => {
                self.members_with_symbol_in(symbol, all, active)
            }
            (Op::In, [item, all]) if !self.varies(all) => {
                self.members_with_item_in(item, all, active)
            }
            _ => Err(Unsupported::NOT_BIT_PARALLEL.into()),
        }
    }

    /// The active members for which a comparison holds, whose operands are not tables.
    fn compare_way_by_way(
        &mut self,
        condition: &Expr,
        how: Comparison,
        operands: [&Expr; 2],
        active: &Bits,
    ) -> Staging<Bits> {
        if let Some(passed) = self.members_by_length(how, operands, active)? {
            return Ok(passed);
        } else if operands.iter().any(|operand| !self.varies(operand) && self.has_ways(operand)) {
            return Err(Unsupported::NOT_BIT_PARALLEL.into());
        }
        let ways = self.with_split_operands(condition, active, &mut Self::one_way)?;
        Ok(self.union_of(&ways, active.size))
    }

    /// [`Self::members_where`], for one way through a condition.
    fn one_way(&mut self, condition: &Expr, active: &Bits) -> Staging<Vec<Bits>> {
        Ok(vec![self.members_where(condition, active)?])
    }

    pub(super) fn union_of(&mut self, masks: &[Bits], size: usize) -> Bits {
        masks.iter().fold(Bits::none(size), |all, mask| self.code.union(&all, mask))
    }

    /// The members whose entry in `ints` compares in the given way with an int that is the same for
    /// all. That int is clamped to the values that can make a difference, and indexes a table of
    /// masks.
    pub(super) fn members_comparing(
        &mut self,
        how: Comparison,
        ints: &ValueTable,
        other: Word,
    ) -> Staging<Bits> {
        let all = || ints.possible().map(Value::int);
        let least = all().min().and_then(|least| least.checked_sub(1));
        let most = all().max().and_then(|most| most.checked_add(1));
        let (least, most) = least.zip(most).ok_or(Unsupported::NOT_BIT_PARALLEL)?;
        let other = self.code.clamp(other, least, most);
        let others = self.as_table(&Staged::int(other), &Type::Int)?;
        let size = ints.values.len();
        let holds = |at: usize, other: &Value| {
            ints.values[at].as_ref().is_some_and(|int| how.holds(Some(int.cmp(other))))
        };
        self.budget.spend(others.values.len() * size / 16)?;
        Ok(self
            .lookup_mask(&others, size, |other| (0..size).filter(|&at| holds(at, other)).collect()))
    }

    fn members_with_equal_symbols(&mut self, a: &Expr, b: &Expr, active: &Bits) -> Staging<Bits> {
        let b = self.members_by_symbol(b, active, None)?;
        let wanted: Vec<char> = b.iter().map(|(symbol, _)| *symbol).collect();
        let a = self.members_by_symbol(a, active, Some(&wanted))?;
        let mut same = Bits::none(active.size);
        for (symbol, in_a) in &a {
            if let Some((_, in_b)) = b.iter().find(|(other, _)| other == symbol) {
                let both = self.code.intersection(in_a, in_b);
                same = self.code.union(&same, &both);
            }
        }
        Ok(same)
    }

    /// The members for which `symbol in all` holds. The collection must be known.
    fn members_with_symbol_in(
        &mut self,
        symbol: &Expr,
        all: &Expr,
        active: &Bits,
    ) -> Staging<Bits> {
        let by_symbol = self.members_by_symbol(symbol, active, None)?;
        let Staged::Known(Value::List(all) | Value::Set(all)) = self.value_for(all, active)? else {
            return Err(Unsupported::NOT_BIT_PARALLEL.into());
        };
        let mut found = Bits::none(active.size);
        for (_, members) in by_symbol.iter().filter(|(symbol, _)| all.contains(&(*symbol).into())) {
            found = self.code.union(&found, members);
        }
        Ok(found)
    }

    /// The members for which `item in all` holds. The collection is the same for all of them.
    fn members_with_item_in(&mut self, item: &Expr, all: &Expr, active: &Bits) -> Staging<Bits> {
        self.activate(active);
        let mask = self.mask(all)?;
        // If the members give consecutive ints, then `int + offset in all` is a shift of the set.
        if let Some((op @ (Op::Add | Op::Subtract), [ints, offset])) = item.as_applied()
            && let Domain::Ints { least, .. } = mask.domain
            && !self.varies(offset)
            && let Staged::Word(offset) = self.value_for(offset, active)?
        {
            let ints = self.table_for(ints, active)?;
            let first = first_if_consecutive(&ints).ok_or(Unsupported::NOT_BIT_PARALLEL)?;
            let offset = self.code.require_within(offset, -LARGEST_OFFSET, LARGEST_OFFSET);
            let inverse = if op == Op::Add { Subtract } else { Add };
            let distance = self.code.compute(inverse, least - first, offset);
            return Ok(self.code.shifted(&mask.bits, distance, active.size));
        }
        let places = places_of(&self.table_for(item, active)?, &mask.domain);
        Ok(self.code.preimage(&mask.bits, &places, active.size))
    }

    /// For each symbol that an expression may give, the members for which it does. It may leave
    /// out the symbols that are not `wanted`.
    pub(super) fn members_by_symbol(
        &mut self,
        expr: &Expr,
        active: &Bits,
        wanted: Option<&[char]>,
    ) -> Staging<Vec<(char, Bits)>> {
        if !self.varies(expr) {
            let symbol = self.value_for(expr, active)?;
            let choices = self.as_symbol(&symbol)?;
            let all = Bits::all(active.size);
            let members = |(symbol, is_it)| (symbol, self.code.only_if(is_it, &all));
            return Ok(choices.into_iter().map(members).collect());
        }
        if let Some((Op::Index, [board, place])) = expr.as_applied()
            && board.ty.is_board()
            && !self.varies(board)
        {
            return self.members_by_symbol_on(board, place, active, wanted);
        }
        let table = self.table_for(expr, active)?;
        let symbols: BTreeSet<char> = table.possible().map(Value::symbol).collect();
        let members = |symbol| (symbol, entries_where(&table, |value| value.symbol() == symbol));
        Ok(symbols.into_iter().map(members).collect())
    }

    /// [`Self::members_by_symbol`] for `board[place]`, where only the place varies. A cell outside
    /// a grid holds [`EDGE`], but a vertex that a graph lacks is an error.
    fn members_by_symbol_on(
        &mut self,
        board: &Expr,
        place: &Expr,
        active: &Bits,
        wanted: Option<&[char]>,
    ) -> Staging<Vec<(char, Bits)>> {
        let value = self.value_for(board, active)?;
        let table = self.table_for(place, active)?;
        let (contents, places) = if board.ty == Type::Grid {
            let grid = self.as_grid(&value)?;
            (grid.cells.clone(), places_of(&table, &Domain::Cells(grid.shape)))
        } else {
            let graph = self.as_graph(&value)?;
            let places = places_of(&table, &graph.skeleton.vertex_domain());
            self.require_present(&graph.vertices.all, &places, active);
            (graph.vertices.clone(), places)
        };
        let inside = Bits::of(active.size, places.iter().map(|&(member, _)| member));
        let outside = self.code.difference(&Bits::all(active.size), &inside);
        let read = |symbol: char| {
            let plane = contents.plane(symbol, &mut self.code);
            (symbol, self.code.preimage(&plane, &places, active.size))
        };
        let is_wanted = |symbol: &char| wanted.is_none_or(|wanted| wanted.contains(symbol));
        Ok(contents.symbols().filter(is_wanted).map(read).chain([(EDGE, outside)]).collect())
    }
}

/// The first int of a table whose entries are consecutive ints of a moderate size.
fn first_if_consecutive(ints: &ValueTable) -> Option<i64> {
    let first = ints.values[0].as_ref()?.int();
    let is_moderate = first.unsigned_abs() < LARGEST_OFFSET as u64;
    let matches = |(int, value): (i64, &Option<Value>)| *value == Some(int.into());
    (is_moderate && (first..).zip(ints.values.iter()).all(matches)).then_some(first)
}
