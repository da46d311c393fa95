//! The operations on text, and the pictures of a game that is played on a text.
//!
//! A text that is not known is staged as a packed list of symbols (see `packed_lists`). So turning
//! it into a list, or a list into a text, only has to rule out the symbols that would be an error.
//! A *picture* is one side of a move such as `"xo." -> "..x"`.

use super::loops::MemberVisitor;
use super::packed_lists::PackedList;
use super::staged::Staged;
use super::stager::Stager;
use super::unsupported::{Staging, Unsupported};
use crate::board::{EDGE, WILDCARD, is_symbol};
use crate::compiler::code::Operation::{Add, Max, Subtract};
use crate::compiler::code::{Bits, Word, bit_of_each_lane};
use crate::language::ir::{Builtin, Expr, Op};
use crate::language::value::{Type, Value};

impl Stager<'_> {
    fn as_text(&mut self, text: &Staged) -> Staging<PackedList> {
        Ok(self.pack_alike(std::slice::from_ref(text), &Type::Symbol)?.remove(0))
    }

    /// The same symbols, after a bail-out if any of them is barred.
    fn barring(&mut self, symbols: &Staged, is_barred: impl Fn(char) -> bool) -> Staging<Staged> {
        let text = self.as_text(symbols)?;
        for symbol in text.coding.listed().into_iter().flatten() {
            if is_barred(symbol.symbol()) {
                let flags = text.flags_of(symbol, &mut self.code);
                let is_absent = self.code.is_empty(&flags);
                self.code.require(is_absent);
            }
        }
        Ok(text.into())
    }

    /// Applies an operation whose first operand or whose result is a text. `ty` is the type of the
    /// result.
    pub(super) fn apply_to_text(
        &mut self,
        op: Op,
        values: &[Staged],
        ty: &Type,
    ) -> Staging<Staged> {
        match (op, values) {
            (Op::Widen, [text]) if *ty == Type::list(Type::Symbol) => {
                self.barring(text, |symbol| !is_symbol(symbol))
            }
            (Op::Builtin(Builtin::Text), [symbols]) => {
                self.barring(symbols, |symbol| symbol == EDGE)
            }
            (Op::Add | Op::Slice, _) => self.apply_to_packed(op, values, &Type::Symbol),
            (Op::Rewrite, [text, at, Staged::Known(before), Staged::Known(after)]) => {
                let at = self.as_word(at)?;
                self.rewritten(text, at, before.text().chars().count(), after.text())
            }
            _ => Err(Unsupported::OPERATION.into()),
        }
    }

    /// A text, and the flag of each lane at which a picture starts in it. The operands are those of
    /// [`Op::Occurrences`]. The picture must not be empty.
    fn occurrences(&mut self, operands: &[Expr]) -> Staging<(PackedList, Bits)> {
        let text = self.value(&operands[0])?;
        let text = self.as_text(&text)?;
        let picture = operands[1].as_constant().ok_or(Unsupported::OPERATION)?.text();
        let last = picture.chars().count().checked_sub(1).ok_or(Unsupported::OPERATION)?;
        let code = &mut self.code;
        let size = text.bits.size;
        let starts = code.compute(Subtract, text.len, last);
        let starts = code.compute(Max, starts, Word::ZERO);
        let has_room = text.lanes_before(starts, code);
        let tops = bit_of_each_lane(size, text.width(), text.width() - 1);
        let mut flags = code.intersection(&has_room, &tops);
        for (at, symbol) in picture.chars().enumerate().filter(|part| part.1 != WILDCARD) {
            let holders = text.flags_of(&symbol.into(), code);
            let holders = code.lowered(&holders, (at * text.width()).into(), size);
            flags = code.intersection(&flags, &holders);
        }
        Ok((text, flags))
    }

    /// How many times a picture matches a text.
    pub(super) fn count_occurrences(&mut self, operands: &[Expr]) -> Staging<Word> {
        let flags = self.occurrences(operands)?.1;
        Ok(self.code.count(&flags))
    }

    /// Replaces `count` symbols of a text, from the index `at` on, by a picture. There must be that
    /// many. A picture with a wildcard is as long as the one that it replaces.
    fn rewritten(&mut self, text: &Staged, at: Word, count: usize, after: &str) -> Staging<Staged> {
        let drawn: Vec<(usize, char)> =
            after.chars().enumerate().filter(|part| part.1 != WILDCARD).collect();
        let symbols = Value::list(drawn.iter().map(|part| part.1));
        let lists = self.pack_alike(&[text.clone(), Staged::Known(symbols)], &Type::Symbol)?;
        let text = &lists[0];
        let width = text.width();
        let length = after.chars().count();
        let size = (text.capacity() + length).saturating_sub(count) * width;
        let code = &mut self.code;

        // The symbols after the picture move, to close the gap or to make room.
        let head = text.with(code.resized(&text.bits, size), text.len);
        let distance = (length.abs_diff(count) * width).into();
        let tail = if length > count {
            code.raised(&text.bits, distance, size)
        } else {
            code.lowered(&text.bits, distance, size)
        };
        let before = head.lanes_before(at, code);
        let others = code.blend(&before, &head.bits, &tail);

        let mut lanes = Bits::none(length * width);
        let mut picture = lanes.clone();
        for (from, &(to, _)) in drawn.iter().enumerate() {
            let symbol = code.lowered(&lists[1].bits, (from * width).into(), width);
            for (all, one) in [(&mut lanes, Bits::all(width)), (&mut picture, symbol)] {
                let placed = code.raised(&one, (to * width).into(), length * width);
                *all = code.union(all, &placed);
            }
        }
        let start = text.start_of(at, code);
        let [lanes, picture] = [lanes, picture].map(|bits| code.raised(&bits, start, size));
        let others = code.difference(&others, &lanes);
        let len = code.compute(Add, text.len, length as i64 - count as i64).within(0, i64::MAX);
        Ok(text.with(code.union(&others, &picture), len).into())
    }
}

impl<'a> Stager<'a> {
    /// Visits each index at which a picture matches a text.
    pub(super) fn each_occurrence(
        &mut self,
        operands: &[Expr],
        visit: &mut MemberVisitor<'_, 'a>,
    ) -> Staging<()> {
        let (text, flags) = self.occurrences(operands)?;
        self.each_set_bit(&flags, &mut |stager, flag, _| {
            let [index, _] = stager.divide(flag, text.width().into());
            visit(stager, Staged::int(index))
        })
    }
}
