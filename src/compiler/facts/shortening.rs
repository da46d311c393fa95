//! A proof that play must end, because every move shortens a list or a text.
//!
//! This is the theorem of `ranking`, with the length of one field as the rank. But whether
//! `w[..i - 1] + w[i + 1..]` is shorter than `w` depends on what is known of `i`, so the proof is by
//! linear arithmetic. The *measure* of an int is its value, and that of a list or a text is its
//! length. A move line is run on linear forms for those measures, down each of its *paths*. A
//! measure that is not linear becomes a new variable, of which nothing is known.

use super::linear::{Linear, is_unsatisfiable};
use crate::language::ir::{Builtin, Clause, Expr, Kind, Local, Lowered, Op, Pattern, Yield};
use crate::language::syntax::ast::Comparison;
use crate::language::value::{Type, Value};

/// The proof gives up on an expression with more paths than this.
const MOST_PATHS: usize = 32;

/// A local is the variable with its own number. New variables are numbered from here.
const FIRST_NEW_VARIABLE: usize = usize::MAX / 2;

fn has_length(ty: &Type) -> bool {
    matches!(ty, Type::List(_) | Type::Text)
}

/// The first varying field that every move shortens.
pub fn shortened_field(rules: &Lowered) -> Option<usize> {
    rules.varying.iter().enumerate().position(|(index, field)| {
        let goal = Goal { index, local: field.local };
        let mut lines = rules.sides.iter().flat_map(|side| &side.moves);
        has_length(&field.ty)
            && lines.all(|line| goal.holds_after(&line.clauses, &line.yields, Path::default()))
    })
}

/// The field that must get shorter: its index among the varying fields, and its local.
#[derive(Clone, Copy)]
struct Goal {
    index: usize,
    local: Local,
}

impl Goal {
    fn holds_after(self, clauses: &[Clause], result: &Yield, path: Path) -> bool {
        let paths = path.through(clauses);
        paths.is_some_and(|paths| paths.into_iter().all(|path| self.holds_of(result, path)))
    }

    /// Whether each summand of a result is a nimber, or a position whose field is shorter.
    fn holds_of(self, result: &Yield, path: Path) -> bool {
        match result {
            Yield::Own(fields) => path.measure(&fields[self.index]).is_some_and(|cases| {
                let old = Linear::variable(self.local);
                let is_shorter = |(path, new): &Case| Some(path.proves(&old.minus(new)?.plus(-1)?));
                cases.iter().all(|case| is_shorter(case) == Some(true))
            }),
            Yield::If(condition, arms) => {
                [true, false].into_iter().zip(&**arms).all(|(truth, arm)| {
                    let paths = path.clone().assuming(condition, truth);
                    paths
                        .is_some_and(|paths| paths.into_iter().all(|path| self.holds_of(arm, path)))
                })
            }
            Yield::Let(clauses, inner) | Yield::Each { clauses, summand: inner, .. } => {
                self.holds_after(clauses, inner, path)
            }
            Yield::Sum { summands, .. } => {
                summands.iter().all(|summand| self.holds_of(summand, path.clone()))
            }
            Yield::Negative { operand, .. } => self.holds_of(operand, path),
            Yield::Nimber { .. } => true,
            Yield::Integer { .. } | Yield::Call { .. } | Yield::Other(_) => false,
        }
    }
}

/// What is known on one way through the conditions of a line. A method that gives several paths
/// covers every run that meets no error, and gives `None` if it cannot.
#[derive(Clone, Default)]
struct Path {
    /// Each of these is at least 0.
    facts: Vec<Linear>,
    new_variables: usize,
}

/// A path, and the measure of some expression on it.
type Case = (Path, Linear);

/// All that some work gives for each of some cases, unless that is too many.
fn for_each<T, U>(all: Vec<T>, work: impl FnMut(T) -> Option<Vec<U>>) -> Option<Vec<U>> {
    let lists: Vec<Vec<U>> = all.into_iter().map(work).collect::<Option<_>>()?;
    Some(lists.into_iter().flatten().collect::<Vec<U>>()).filter(|all| all.len() <= MOST_PATHS)
}

impl Path {
    /// Whether a form is proved to be at least 0.
    fn proves(&self, form: &Linear) -> bool {
        let opposite = Linear::constant(-1).minus(form);
        opposite.is_some_and(|opposite| is_unsatisfiable([&self.facts[..], &[opposite]].concat()))
    }

    /// This path where `lesser + gap <= greater`.
    fn with_order(mut self, lesser: &Linear, gap: i64, greater: &Linear) -> Option<Self> {
        self.facts.push(greater.minus(lesser)?.plus(-gap)?);
        Some(self)
    }

    /// This path where a form lies from `first` to `last`.
    fn with_range(self, form: &Linear, [first, last]: [&Linear; 2]) -> Option<Self> {
        self.with_order(first, 0, form)?.with_order(form, 0, last)
    }

    /// The case in which an expression of some type has a variable as its measure.
    fn with_variable(mut self, number: usize, ty: &Type) -> Case {
        let variable = Linear::variable(number);
        self.facts.extend(has_length(ty).then(|| variable.clone()));
        (self, variable)
    }

    fn with_unknown(mut self, ty: &Type) -> Case {
        self.new_variables += 1;
        let number = FIRST_NEW_VARIABLE + self.new_variables;
        self.with_variable(number, ty)
    }

    /// The paths through some clauses.
    fn through(self, clauses: &[Clause]) -> Option<Vec<Self>> {
        clauses.iter().try_fold(vec![self], |paths, clause| {
            for_each(paths, |path| match clause {
                Clause::If(condition) => path.assuming(condition, true),
                Clause::Let(Pattern::Name(local), value) => {
                    for_each(path.measure(value)?, |(path, measure)| {
                        Some(vec![path.with_range(&Linear::variable(*local), [&measure; 2])?])
                    })
                }
                Clause::For(Pattern::Name(local), source) if is_counted(source) => {
                    for_each(path.ends_of(source)?, |(path, [first, last])| {
                        Some(vec![path.with_range(&Linear::variable(*local), [&first, &last])?])
                    })
                }
                _ => Some(vec![path]),
            })
        })
    }

    /// The first and the last int of a list that [`is_counted`].
    fn ends_of(self, source: &Expr) -> Option<Vec<(Self, [Linear; 2])>> {
        for_each(self.measures(source.as_applied()?.1)?, |(path, measures)| {
            let ends = match &measures[..] {
                [length] => [Linear::default(), length.plus(-1)?],
                _ => measures.try_into().ok()?,
            };
            Some(vec![(path, ends)])
        })
    }

    /// The paths on which a condition has this truth.
    fn assuming(self, condition: &Expr, truth: bool) -> Option<Vec<Self>> {
        match (&condition.kind, condition.as_applied()) {
            (Kind::Let(bindings, body), _) => {
                for_each(self.through(bindings)?, |path| path.assuming(body, truth))
            }
            (_, Some((Op::Not, [operand]))) => self.assuming(operand, !truth),
            (_, Some((op @ (Op::And | Op::Or), parts))) if truth == (op == Op::And) => {
                let assume = |paths, part| for_each(paths, |path: Self| path.assuming(part, truth));
                parts.iter().try_fold(vec![self], assume)
            }
            (_, Some((Op::Compare(how), operands))) if operands[0].ty == Type::Int => {
                for_each(self.measures(operands)?, |(path, sides)| {
                    use Comparison::{AtLeast, AtMost, Equal, Greater, Less, NotEqual};
                    let [a, b] = [&sides[0], &sides[1]];
                    Some(match (how, truth) {
                        (Less, true) | (AtLeast, false) => vec![path.with_order(a, 1, b)?],
                        (AtMost, true) | (Greater, false) => vec![path.with_order(a, 0, b)?],
                        (Greater, true) | (AtMost, false) => vec![path.with_order(b, 1, a)?],
                        (AtLeast, true) | (Less, false) => vec![path.with_order(b, 0, a)?],
                        (Equal, true) | (NotEqual, false) => vec![path.with_range(a, [b; 2])?],
                        (NotEqual, true) | (Equal, false) => {
                            vec![path.clone().with_order(a, 1, b)?, path.with_order(b, 1, a)?]
                        }
                    })
                })
            }
            _ => Some(vec![self]),
        }
    }

    /// The paths through some expressions, with the measure of each.
    fn measures(self, exprs: &[Expr]) -> Option<Vec<(Self, Vec<Linear>)>> {
        exprs.iter().try_fold(vec![(self, Vec::new())], |cases, expr| {
            for_each(cases, |(path, earlier)| {
                let extended = |(path, last): Case| (path, [&earlier[..], &[last]].concat());
                Some(path.measure(expr)?.into_iter().map(extended).collect())
            })
        })
    }

    fn measure(self, expr: &Expr) -> Option<Vec<Case>> {
        let known = |path: Self, count: usize| Some(vec![(path, Linear::constant(count as i64))]);
        match &expr.kind {
            _ if expr.ty != Type::Int && !has_length(&expr.ty) => {
                Some(vec![self.with_unknown(&expr.ty)])
            }
            Kind::Constant(Value::Int(int)) => Some(vec![(self, Linear::constant(*int))]),
            Kind::Constant(Value::Text(text)) => known(self, text.chars().count()),
            Kind::Constant(list) => known(self, list.items().len()),
            Kind::Apply(Op::List, items) => known(self, items.len()),
            Kind::Local(local) => Some(vec![self.with_variable(*local, &expr.ty)]),
            Kind::Let(bindings, body) => {
                for_each(self.through(bindings)?, |path| path.measure(body))
            }
            Kind::Each(clauses, _) => self.measure_filtered(clauses, &expr.ty),
            Kind::Apply(Op::If, operands) => {
                for_each(vec![(true, 1), (false, 2)], |(truth, arm)| {
                    let paths = self.clone().assuming(&operands[0], truth)?;
                    for_each(paths, |path| path.measure(&operands[arm]))
                })
            }
            Kind::Apply(op, operands) => for_each(self.measures(operands)?, |(path, measures)| {
                path.applying(*op, &measures, (&expr.ty, operands))
            }),
        }
    }

    /// The measure of an operation's result, from the measures of its operands.
    fn applying(
        self,
        op: Op,
        measures: &[Linear],
        (ty, operands): (&Type, &[Expr]),
    ) -> Option<Vec<Case>> {
        use Builtin::{Indices, Len, List, Put, Remove, Reverse, Sort, Text};
        let zero = Linear::default();
        let is_sequence = operands.first().is_some_and(|first| has_length(&first.ty));
        let measure = match (op, measures) {
            (Op::Add, _) => measures.iter().try_fold(zero, |sum, term| sum.plus_times(1, term))?,
            (Op::Subtract, [a, b]) => a.minus(b)?,
            (Op::Multiply, [a, b] | [b, a]) if let Some(factor) = a.as_constant() => {
                zero.plus_times(factor, b)?
            }
            (
                Op::Widen | Op::Builtin(Indices | Len | List | Put | Reverse | Sort | Text),
                [all, ..],
            ) if is_sequence => all.clone(),
            (Op::Builtin(Remove), [all, _]) => all.plus(-1)?,
            (Op::Rewrite, [text, _, before, after]) => text.minus(before)?.plus_times(1, after)?,
            (Op::Range, [first, last]) => return self.counting([first, last], None),
            (Op::Slice, [all, first, last @ ..]) => {
                let end = all.plus(-1)?;
                return self.counting([first, last.first().unwrap_or(&end)], Some(&end));
            }
            _ => return Some(vec![self.with_unknown(ty)]),
        };
        Some(vec![(self, measure)])
    }

    /// How many ints there are from `first` to `last`. In a slice that is not empty, they all lie
    /// from 0 to its list's `end`.
    fn counting(self, [first, last]: [&Linear; 2], end: Option<&Linear>) -> Option<Vec<Case>> {
        let empty = self.clone().with_order(last, 1, first)?;
        let mut some = self.with_order(first, 0, last)?;
        if let Some(end) = end {
            some = some.with_order(&Linear::default(), 0, first)?.with_order(last, 0, end)?;
        }
        Some(vec![(empty, Linear::default()), (some, last.minus(first)?.plus(1)?)])
    }

    /// The length of a comprehension. With one loop it is at most that of the loop's source, less
    /// one for each int that a condition such as `k != i` is sure to leave out.
    fn measure_filtered(self, clauses: &[Clause], ty: &Type) -> Option<Vec<Case>> {
        let has_loop =
            |clauses: &[Clause]| clauses.iter().any(|own| matches!(own, Clause::For(..)));
        let [Clause::For(pattern, source), rest @ ..] = clauses else {
            return Some(vec![self.with_unknown(ty)]);
        };
        if has_loop(rest) || !has_length(&source.ty) {
            return Some(vec![self.with_unknown(ty)]);
        }
        let mut barred = Vec::new();
        if let (Pattern::Name(counter), Some(Clause::If(condition))) = (pattern, rest.first()) {
            add_barred(condition, *counter, &mut barred);
        }
        for_each(self.measure(source)?, |(path, all)| {
            let most = all.plus(-path.count_distinct(&barred, source))?;
            let (path, length) = path.with_unknown(ty);
            Some(vec![(path.with_order(&length, 0, &most)?, length)])
        })
    }

    /// How many of some ints are proved to be different members of a list.
    fn count_distinct(&self, ints: &[Linear], source: &Expr) -> i64 {
        let Some(cases) = is_counted(source).then(|| self.clone().ends_of(source)).flatten() else {
            return 0;
        };
        let is_above = |path: &Self, a: &Linear, b: &Linear, gap: i64| {
            a.minus(b).and_then(|form| form.plus(-gap)).is_some_and(|form| path.proves(&form))
        };
        let counts = |&(at, int): &(usize, &Linear)| {
            cases.iter().all(|(path, [first, last])| {
                let differs =
                    |other| is_above(path, int, other, 1) || is_above(path, other, int, 1);
                is_above(path, int, first, 0)
                    && is_above(path, last, int, 0)
                    && ints[..at].iter().all(differs)
            })
        };
        ints.iter().enumerate().filter(counts).count() as i64
    }
}

/// Whether a list is a range, or the indices of a list or a text.
fn is_counted(list: &Expr) -> bool {
    match list.as_applied() {
        Some((Op::Range, _)) => true,
        Some((Op::Builtin(Builtin::Indices), [all])) => has_length(&all.ty),
        _ => false,
    }
}

/// Adds each other local that a condition forbids a counter to equal.
fn add_barred(condition: &Expr, counter: Local, barred: &mut Vec<Linear>) {
    match condition.as_applied() {
        Some((Op::And, parts)) => parts.iter().for_each(|part| add_barred(part, counter, barred)),
        Some((Op::Compare(Comparison::NotEqual), [own, other] | [other, own]))
            if own.is_local(counter)
                && let Kind::Local(local) = other.kind
                && local != counter =>
        {
            barred.push(Linear::variable(local));
        }
        _ => {}
    }
}
