//! A proof that play never ends, because a move lacks its guard. The usual slip is to leave
//! `if k <= n` out of `move for k in 1..3 -> Take(n - k)`.
//!
//! A move line is *unguarded* if its clauses read no varying field, and it adds to an int of the
//! position an amount that reads none either. The int is a field, or a member of a list. The clauses
//! may read the length of a list if no move changes that.
//!
//! **Theorem.** Suppose that a game has no endings, and that every move leaves a position of the
//! same game. If an unguarded line has a case whose amount is not zero, it has that case in every
//! position that follows. So its player is never stuck, and by repeating it reaches ever new
//! positions.
//!
//! Nothing here depends on the sign of an int or on the length of a line of play. So a game with a
//! guard is never taken for one without, however far away that guard may act.

use crate::base::source::Span;
use crate::language::eval::{Function, Machine, Setting};
use crate::language::ir::{
    Builtin, Clause, Expr, Kind, Local, Lowered, LoweredMove, Op, Pattern, Yield,
};
use crate::language::value::{Type, Value};
use crate::theory::Player;

/// Listing the amounts of a line may take this many ticks.
const TICKS_TO_LIST_AMOUNTS: u64 = 100_000;

/// A move line that is unguarded.
pub struct UnguardedLine {
    /// The result of the move, as it is written.
    pub span: Span,
    /// The list of the amounts that it adds, with one for each of its cases.
    amounts: Expr,
}

impl UnguardedLine {
    /// Whether the line changes a position that has these varying fields.
    pub fn changes(&self, setting: Setting<'_>, fields: Vec<Value>) -> bool {
        let Setting { program, rules, budget } = setting;
        let amounts = Function::new(&rules.varying, &self.amounts, program, budget);
        let list = || Machine::new(program, budget, None).call(&amounts, fields);
        // If this fails, nothing is proved, and a solver meets the same error or limit.
        let amounts = budget.within(TICKS_TO_LIST_AMOUNTS, list).ok().flatten();
        amounts.is_some_and(|amounts| amounts.items().iter().any(|amount| amount.int() != 0))
    }
}

/// Each player's unguarded lines. There are none unless the game is as the theorem supposes.
pub fn unguarded_lines(rules: &Lowered) -> [Vec<UnguardedLine>; 2] {
    let has_ints = |ty: &Type| *ty == Type::Int || *ty == Type::list(Type::Int);
    if !rules.varying.iter().any(|field| has_ints(&field.ty))
        || rules.sides.iter().any(|side| !side.endings.is_empty())
    {
        return Default::default();
    }
    let lines = rules.sides.iter().flat_map(|side| &side.moves);
    let mut results = Vec::new();
    if !lines.into_iter().all(|line| gather(&line.yields, &clauses_of(line), &mut results)) {
        return Default::default();
    }
    let keeps_its_length = |&(index, field): &(usize, Local)| {
        results.iter().all(|result| result.list_within(&result.fields[index]).is_local(field))
    };
    let fields = rules.varying.iter().map(|field| field.local).enumerate();
    let steady: Vec<Local> = fields.filter(keeps_its_length).map(|(_, field)| field).collect();
    Player::BOTH.map(|player| {
        rules.sides[player]
            .moves
            .iter()
            .filter_map(|line| unguarded(line, rules, &steady))
            .collect()
    })
}

fn clauses_of(line: &LoweredMove) -> Vec<&Clause> {
    line.clauses.iter().collect()
}

/// A position of the game itself that a move may leave, and the clauses that are in force there.
struct OwnResult<'a> {
    fields: &'a [Expr],
    clauses: Vec<&'a Clause>,
}

/// Adds the game's own positions in a yield to `results`. Returns whether there is sure to be one.
fn gather<'a>(result: &'a Yield, clauses: &[&'a Clause], results: &mut Vec<OwnResult<'a>>) -> bool {
    match result {
        Yield::Own(fields) => {
            results.push(OwnResult { fields, clauses: clauses.to_vec() });
            true
        }
        Yield::If(_, arms) => arms.iter().all(|arm| gather(arm, clauses, results)),
        Yield::Let(more, inner) => {
            gather(inner, &clauses.iter().copied().chain(more).collect::<Vec<_>>(), results)
        }
        Yield::Sum { summands, .. } => {
            summands.iter().filter(|summand| gather(summand, clauses, results)).count() > 0
        }
        _ => false,
    }
}

/// Whether a yield chooses between results, so that the same move may give different ones.
fn has_choice(result: &Yield) -> bool {
    match result {
        Yield::If(..) => true,
        Yield::Let(_, inner) => has_choice(inner),
        Yield::Sum { summands, .. } => summands.iter().any(has_choice),
        _ => false,
    }
}

/// `steady` has the varying fields whose lengths no move changes.
fn unguarded(line: &LoweredMove, rules: &Lowered, steady: &[Local]) -> Option<UnguardedLine> {
    let mut results = Vec::new();
    if has_choice(&line.yields) || !gather(&line.yields, &clauses_of(line), &mut results) {
        return None;
    }
    results.iter().find_map(|result| {
        // These are the varying fields, and the names whose values depend on them.
        let mut varying: Vec<Local> = rules.varying.iter().map(|field| field.local).collect();
        for clause in &result.clauses {
            match clause {
                _ if !varies(clause.expr(), &varying, steady) => {}
                Clause::Let(pattern, _) => varying.extend(pattern.locals()),
                Clause::For(..) | Clause::If(_) => return None,
            }
        }
        let fields = rules.varying.iter().zip(result.fields);
        let mut amounts = fields.filter_map(|(field, new)| result.amount_added(field.local, new));
        let amount = amounts.find(|amount| !varies(amount, &varying, steady))?;
        let clauses = result.clauses.iter().copied().cloned().collect();
        let span = line.result.span.clone();
        let kind = Kind::Each(clauses, Box::new(amount.clone()));
        Some(UnguardedLine {
            span: span.clone(),
            amounts: Expr { kind, ty: Type::list(Type::Int), span },
        })
    })
}

/// Whether an expression reads one of some locals, other than for the length of a steady field.
fn varies(expr: &Expr, varying: &[Local], steady: &[Local]) -> bool {
    let mut reads = 0;
    expr.walk(&mut |inner| match &inner.kind {
        Kind::Local(local) if varying.contains(local) => reads += 1,
        Kind::Apply(Op::Builtin(Builtin::Len | Builtin::Indices), operands)
            if steady.iter().any(|&field| operands[0].is_local(field)) =>
        {
            reads -= 1;
        }
        _ => {}
    });
    reads > 0
}

impl<'a> OwnResult<'a> {
    /// The value that a `let` gives an expression, if it is such a name, and otherwise itself.
    fn resolved(&self, expr: &'a Expr) -> &'a Expr {
        let value = self.clauses.iter().find_map(|clause| match clause {
            Clause::Let(Pattern::Name(local), value) if expr.is_local(*local) => Some(value),
            _ => None,
        });
        value.map_or(expr, |value| self.resolved(value))
    }

    /// An expression without any sorting of its result.
    fn unsorted(&self, expr: &'a Expr) -> &'a Expr {
        match self.resolved(expr).as_applied() {
            Some((Op::Builtin(Builtin::Sort), [list])) => self.unsorted(list),
            _ => self.resolved(expr),
        }
    }

    /// The list that an expression is made from by sorting and by replacing members.
    fn list_within(&self, expr: &'a Expr) -> &'a Expr {
        match self.unsorted(expr).as_applied() {
            Some((Op::Builtin(Builtin::Put), [list, _, _])) if matches!(list.ty, Type::List(_)) => {
                self.list_within(list)
            }
            _ => self.unsorted(expr),
        }
    }

    /// The amount that a field's new value adds to it or takes from it, or to one of its members.
    fn amount_added(&self, field: Local, new: &'a Expr) -> Option<&'a Expr> {
        let is_field = |expr: &'a Expr| self.resolved(expr).is_local(field);
        match self.unsorted(new).as_applied()? {
            (Op::Builtin(Builtin::Put), [list, at, member]) if is_field(list) => self
                .amount_beside(member, &|old| match self.resolved(old).as_applied() {
                    Some((Op::Index, [list, from])) => is_field(list) && from.is_like(at),
                    _ => false,
                }),
            _ => self.amount_beside(new, &is_field),
        }
    }

    /// The other operand, if an int is the sum or the difference of its old value and one other.
    fn amount_beside(&self, new: &'a Expr, is_old: &dyn Fn(&'a Expr) -> bool) -> Option<&'a Expr> {
        match self.resolved(new).as_applied().filter(|_| new.ty == Type::Int)? {
            (Op::Add | Op::Subtract, [old, amount]) if is_old(old) => Some(amount),
            (Op::Add, [amount, old]) if is_old(old) => Some(amount),
            _ => None,
        }
    }
}
