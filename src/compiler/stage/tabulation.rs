//! Tabulation: a function of values that have few possibilities becomes a lookup table.
//!
//! The language's own evaluator works the function out for each possibility, while the rules are
//! being compiled. So every built-in can be compiled where its arguments are small, with no
//! translation of its own. For example, `b.around(c, king)` on a board of a known shape is a table
//! with one entry for each cell.
//!
//! A *table* is a list of known values, with a word of the generated code, its *index*, that
//! chooses one of them at run time. A *tick* is the unit of work of `base::budget`.

use super::staged::{Mask, Staged, ValueTable};
use super::stager::Stager;
use super::unsupported::{Staging, Unsupported};
use crate::base::budget::Stop;
use crate::compiler::code::Operation::{Add, Multiply, Subtract};
use crate::compiler::code::{Bits, Word};
use crate::language::eval::{Function, Machine, NoValue};
use crate::language::ir::{Expr, Kind, Local, Op};
use crate::language::value::{Type, Value};

/// The most entries in the table of a function.
const MOST_ENTRIES: usize = 4096;

/// The ticks that working out one table may take.
const TICKS_FOR_A_TABLE: u64 = 400_000;

/// The ticks charged for an entry that runs into one of the language's limits. A table has entries
/// that play never needs, and for those a function may recur without end. Such deep recursion takes
/// far more time than the ticks that its calls are charged.
const TICKS_FOR_A_LIMIT: usize = 20_000;

/// For each value of a combined index, the entry of each of several tables. It is `None` where one
/// of them has no entry.
type Combinations = Vec<Option<Vec<Value>>>;

impl Stager<'_> {
    /// Whether each value is known, or is a table with the same index as the other tables.
    pub(super) fn share_an_index<'v>(values: impl IntoIterator<Item = &'v Staged>) -> bool {
        let mut shared = None;
        values.into_iter().all(|value| match value {
            Staged::Known(_) => true,
            Staged::Table(table) => *shared.get_or_insert(table.index) == table.index,
            _ => false,
        })
    }

    /// Whether each local that an expression reads is known or is a table, and all those tables
    /// have the same index. If so, the expression's own table is no larger than theirs.
    pub(super) fn has_one_index(&self, expr: &Expr) -> bool {
        let values: Option<Vec<_>> =
            expr.free_locals().iter().map(|(local, _)| self.locals.get(local)).collect();
        values.is_some_and(Self::share_an_index)
    }

    /// Tabulates an expression as a function of the locals that it reads.
    pub(super) fn tabulate_whole(&mut self, expr: &Expr) -> Staging<Staged> {
        if let Some(table) = self.moved_cells(expr) {
            return Ok(table);
        }
        let locals = expr.free_locals();
        let values: Option<Vec<_>> =
            locals.iter().map(|(local, _)| self.locals.get(local).cloned()).collect();
        self.tabulate(expr, &locals, &values.ok_or(Unsupported::UNKNOWN_NAME)?)
    }

    /// The table of `cell + step`, for a known step. Rules on a grid ask for very many of these,
    /// and this spares compiling a function for each. It is `None` for any other expression.
    fn moved_cells(&self, expr: &Expr) -> Option<Staged> {
        let (Op::Add, [cell, step]) = expr.as_applied()? else { return None };
        let local = |expr: &Expr| match &expr.kind {
            Kind::Local(local) => self.locals.get(local),
            _ => None,
        };
        let (Staged::Table(table), Staged::Known(Value::Cell(step))) = (local(cell)?, local(step)?)
        else {
            return None;
        };
        let moved = |value: &Value| {
            let (row, col) = value.cell();
            Some(Value::Cell((row.checked_add(step.0)?, col.checked_add(step.1)?)))
        };
        table.possible().all(|cell| moved(cell).is_some()).then(|| table.map(moved))
    }

    /// Tabulates the outermost operation of an expression, on these values of its operands.
    pub(super) fn tabulate_operation(&mut self, expr: &Expr, values: &[Staged]) -> Staging<Staged> {
        let (op, operands) = expr.as_applied().expect("the expression is an operation");
        let mut locals = Vec::new();
        let mut unknowns = Vec::new();
        let mut arguments = Vec::new();
        for (Expr { ty, span, .. }, value) in operands.iter().zip(values) {
            if let Staged::Known(value) = value {
                arguments.push(Expr::constant(value.clone(), ty.clone(), span));
            } else {
                arguments.push(Expr::local(locals.len(), ty.clone(), span));
                locals.push((locals.len(), ty.clone()));
                unknowns.push(value.clone());
            }
        }
        let operation = Expr::apply(op, arguments, expr.ty.clone(), &expr.span);
        self.tabulate(&operation, &locals, &unknowns)
    }

    /// Evaluates an expression for every combination of what its locals may be. The code bails out
    /// at the combinations for which the expression is an error.
    fn tabulate(
        &mut self,
        expr: &Expr,
        locals: &[(Local, Type)],
        values: &[Staged],
    ) -> Staging<Staged> {
        let types = locals.iter().map(|(_, ty)| ty);
        let (index, combinations) = self.combinations(values.iter().zip(types))?;
        let function = Function::of_locals(locals, expr, self.program, self.budget);
        let mut failures = Vec::new();
        let entry = |(at, arguments): (usize, Option<Vec<Value>>)| {
            let Some(arguments) = arguments else { return Ok(None) };
            match Machine::speculative(self.program, self.budget).try_call(&function, arguments) {
                Ok(value) => return Ok(Some(value)),
                Err(NoValue::Stopped(stop)) => return Err(stop),
                Err(NoValue::TooLarge(_)) => self.budget.spend(TICKS_FOR_A_LIMIT)?,
                Err(NoValue::Mistake(_)) => {}
            }
            failures.push(at);
            Ok(None)
        };
        let fill =
            || combinations.into_iter().enumerate().map(entry).collect::<Result<Vec<_>, Stop>>();
        let entries =
            self.budget.within(TICKS_FOR_A_TABLE, fill)?.ok_or(Unsupported::COSTLY_TABLE)?;
        if entries.iter().all(Option::is_none) {
            return Err(Unsupported::ALWAYS_FAILS.into());
        }
        self.rule_out(index, &failures, entries.len());
        Ok(Staged::table(index, entries))
    }

    /// Bails out if an index, which is below `size`, is one of the `failures`. If `index` is the
    /// variable of a bit-parallel loop, the code bails out if any active member of the loop is one
    /// of the `failures`.
    fn rule_out(&mut self, index: Word, failures: &[usize], size: usize) {
        if failures.is_empty() {
            return;
        }
        let parallel = self.parallel_loops.iter().find(|parallel| parallel.index == index);
        let fails = if let Some(parallel) = parallel {
            self.code.intersects(&parallel.active, &Bits::of(size, failures.iter().copied()))
        } else {
            let mut entries = vec![Some(0); size];
            failures.iter().for_each(|&at| entries[at] = Some(1));
            self.code.lookup(index, &entries)
        };
        let works = self.code.not(fails);
        self.code.require(works);
    }

    /// One index that ranges over all the combinations of several values. It is a number in mixed
    /// radix, with a digit for each value's own index. Values that share an index share a digit.
    fn combinations<'v>(
        &mut self,
        values: impl Iterator<Item = (&'v Staged, &'v Type)>,
    ) -> Staging<(Word, Combinations)> {
        let tables: Vec<ValueTable> =
            values.map(|(value, ty)| self.as_table(value, ty)).collect::<Staging<_>>()?;
        let mut index = Word::ZERO;
        let mut count = 1;
        let mut strides = Vec::new();
        for (at, table) in tables.iter().enumerate() {
            let is_alike = |other: &ValueTable| {
                other.index == table.index && other.values.len() == table.values.len()
            };
            if let Some(earlier) = tables[..at].iter().position(is_alike) {
                strides.push(strides[earlier]);
                continue;
            }
            strides.push(count);
            let scaled = self.code.compute(Multiply, table.index, count);
            index = self.code.compute(Add, scaled, index);
            count *= table.values.len();
            if !(1..=MOST_ENTRIES).contains(&count) {
                return Err(Unsupported::MANY_VALUES.into());
            }
        }
        self.budget.spend(count)?;
        let combination = |at: usize| {
            let entry = |(table, stride): (&ValueTable, &usize)| {
                table.values[at / stride % table.values.len()].clone()
            };
            tables.iter().zip(&strides).map(entry).collect()
        };
        Ok((index, (0..count).map(combination).collect()))
    }

    /// A value of the type `ty` as a table of all that it may be, if that is small enough.
    pub fn as_table(&mut self, value: &Staged, ty: &Type) -> Staging<ValueTable> {
        let (index, values) = match (value, ty) {
            (Staged::Table(table), _) => return Ok(table.clone()),
            (Staged::Known(value), _) => (Word::ZERO, [Some(value.clone())].into()),
            (Staged::Word(word), _) if word.value_count(MOST_ENTRIES).is_some() => {
                let values =
                    (word.least..=word.most).map(|word| Some(Value::from_scalar(ty, word)));
                (self.code.compute(Subtract, *word, word.least), values.collect())
            }
            (Staged::Symbol(choices), _) => {
                let mut index = Word::ZERO;
                for (at, &(_, is_it)) in choices.iter().enumerate() {
                    index = self.code.select(is_it, at.into(), index);
                }
                (index, choices.iter().map(|choice| Some(choice.0.into())).collect())
            }
            (Staged::Tuple(parts), Type::Tuple(types)) => {
                let (index, rows) = self.combinations(parts.iter().zip(types.iter()))?;
                (index, rows.into_iter().map(|row| row.map(Value::tuple)).collect())
            }
            (Staged::Packed(list), _) if list.len.constant().is_some() => {
                let items = Staged::List(self.unpack(list));
                let table = self.as_table(&items, &Type::list(list.member.clone()))?;
                let as_text = |symbols: &Value| -> Value {
                    symbols.items().iter().map(Value::symbol).collect::<String>().as_str().into()
                };
                if *ty != Type::Text {
                    return Ok(table);
                }
                (table.index, table.values.iter().map(|all| all.as_ref().map(as_text)).collect())
            }
            (Staged::List(list), Type::List(member)) if let Some(len) = list.len.constant() => {
                let items = list.items[..len as usize].iter().map(|item| (item, &**member));
                let (index, rows) = self.combinations(items)?;
                (index, rows.into_iter().map(|row| row.map(Value::list)).collect())
            }
            (Staged::Mask(Mask { domain, bits, is_in_order: true }), _)
                if (1..=MOST_ENTRIES.ilog2() as usize).contains(&bits.size) =>
            {
                let subset = |chosen: usize| {
                    let places = (0..bits.size).filter(|place| chosen >> place & 1 == 1);
                    let members = places.map(|place| domain.member(place)).collect();
                    let is_set = matches!(ty, Type::Set(_));
                    Some(if is_set { Value::Set(members) } else { Value::List(members) })
                };
                (bits.words[0], (0..1 << bits.size).map(subset).collect())
            }
            _ => return Err(Unsupported::MANY_VALUES.into()),
        };
        Ok(ValueTable { index, values })
    }

    /// Looks up a mask of `size` bits, whose places are a known function of a table's value.
    pub(super) fn lookup_mask(
        &mut self,
        table: &ValueTable,
        size: usize,
        places: impl Fn(&Value) -> Vec<usize>,
    ) -> Bits {
        let masks: Vec<_> = table.values.iter().map(|value| value.as_ref().map(&places)).collect();
        self.code.lookup_bits(table.index, &masks, size)
    }

    /// Looks up a word that is a known function of a table's value.
    pub fn lookup_word(&mut self, table: &ValueTable, word: impl Fn(&Value) -> i64) -> Word {
        let entries: Vec<_> = table.values.iter().map(|value| value.as_ref().map(&word)).collect();
        self.code.lookup(table.index, &entries)
    }
}
