//! Symmetry reduction in word code: the *canonical key* of a position is the least key among its
//! images.
//!
//! Three kinds of symmetry are applied, in this order. Lists and fields whose order does not matter
//! are sorted. Then each *mapping* is tried, which may move the cells or vertices, rename the
//! symbols and exchange fields. Last come the `same` lines that match no known kind of symmetry,
//! and are run as they are written. A *hint* is such a line, or an `opposite` line.
//!
//! An image is left out if it cannot be compiled, or if it moves a cell or a vertex to where the
//! keys have no room for it. That is sound, as every image has the same game tree: at worst, one
//! game is solved under two keys.
//!
//! A position is passed around as its *digits*, the numbers that encode its fields (see `slots`).

use super::key_variable::KeyVariable;
use super::motions::BoardMotion;
use super::packed_rules::PackedRules;
use super::summands::StagedSummand;
use crate::compiler::code::Word;
use crate::compiler::facts::{Mapping, Renaming, Split, Symmetry};
use crate::compiler::stage::{Mask, Staged, StagedList, Stager, Staging, Unsupported, member_type};
use crate::language::ir::{Builtin, Hint, Op};
use crate::language::syntax::ast::HintKind;
use crate::language::value::Type;

/// About how many ticks it takes to make the tables that move one digit of a position.
const TICKS_FOR_A_DIGIT: usize = 64;

/// Stages what is done with the digits of an image.
type ImageVisitor<'w, 'a> = dyn FnMut(&mut Stager<'a>, Vec<Word>) -> Staging<()> + 'w;

/// Whether a hint has, anywhere in it, an operation that passes a test.
pub fn has_operation(hint: &Hint, test: impl Fn(Op) -> bool) -> bool {
    let mut found = false;
    for expr in hint.exprs() {
        expr.walk(&mut |expr| found |= expr.as_applied().is_some_and(|(op, _)| test(op)));
    }
    found
}

/// Whether a hint may put a position in a normal form, as `same G(min(a, b), max(a, b))` does,
/// rather than only permute it. The guess is that it does if it names one position, and has an
/// operation that can make a choice.
fn may_normalise(hint: &Hint) -> bool {
    use Builtin as B;
    let chooses = |op| matches!(op, Op::If | Op::Call(_) | Op::Builtin(B::Sort | B::Min | B::Max));
    has_operation(hint, chooses) && !hint.loops()
}

/// A value that has just been decoded from its digits, with its symbols renamed.
fn renamed(stager: &mut Stager<'_>, value: &Staged, renaming: &Renaming) -> Staging<Staged> {
    let mut each = |items: &[Staged]| -> Staging<Vec<Staged>> {
        items.iter().map(|item| renamed(stager, item, renaming)).collect()
    };
    Ok(match value {
        _ if renaming.is_identity() => value.clone(),
        Staged::Word(_) => value.clone(),
        Staged::Known(known) => Staged::Known(renaming.image(known)),
        Staged::Table(table) => table.map(|known| Some(renaming.image(known))),
        Staged::Tuple(parts) => Staged::Tuple(each(parts)?.into()),
        Staged::List(list) => Staged::list_of_length(each(&list.items)?, list.len),
        Staged::Packed(list) => match list.renamed(|item| renaming.image(item), &mut stager.code) {
            Some(image) => image.into(),
            None if !list.member.holds(&|ty| *ty == Type::Symbol) => value.clone(),
            None => {
                let items = Staged::List(stager.as_list(value, &list.member)?);
                renamed(stager, &items, renaming)?
            }
        },
        Staged::Mask(Mask { domain, bits, .. }) => {
            let relation = domain.permutation(|member| renaming.image(member));
            let relation = relation.ok_or(Unsupported::SYMMETRY)?;
            Staged::mask(domain.clone(), stager.code.image(bits, &relation, bits.size))
        }
        Staged::Grid(grid) => {
            Staged::grid(grid.shape, grid.cells.renamed(renaming, &mut stager.code))
        }
        Staged::Graph(graph) => stager.renamed_graph(graph, renaming)?,
        Staged::Symbol(_) => unreachable!("a symbol is decoded as a table"),
    })
}

impl PackedRules<'_> {
    /// The key that stands for a position, and for those of its images that have the same game
    /// tree.
    pub fn canonical_key(self, stager: &mut Stager<'_>, digits: &[Word]) -> Staging<Vec<Word>> {
        let mut digits = self.sorted(stager, digits)?;
        let mut key = self.key(stager, &digits);
        let least = KeyVariable::new(&key, &mut stager.code);
        for mapping in &self.applied.images.alike {
            self.mapped_image(stager, mapping, &digits, &mut |stager, image| {
                let image = self.sorted(stager, &image)?;
                let image = self.key(stager, &image);
                let is_less = least.is_greater_than(&image, stager);
                least.set_if(is_less, &image, &mut stager.code);
                Ok(())
            })?;
            key = least.get(&mut stager.code);
        }
        for hint in self.applied.written_of(HintKind::Same) {
            key = self.representative(stager, hint, &digits, &key)?;
            digits = self.digits(stager, &key);
        }
        Ok(key)
    }

    /// The least canonical key among the positions that are known to be the negative of this one,
    /// and whether there is any.
    pub fn canonical_negative<'a>(
        self,
        stager: &mut Stager<'a>,
        digits: &[Word],
    ) -> Staging<(Vec<Word>, Word)> {
        let least = KeyVariable::new(&vec![Word::ZERO; self.width], &mut stager.code);
        let is_found = stager.code.variable(Word::FALSE);
        let guards = stager.nesting.guards;
        // Whether a negative has been found so far, if that is the same in every run.
        let mut known_answer = Some(Word::FALSE);
        let mut visit = |stager: &mut Stager<'a>, image: Vec<Word>| {
            let key = self.canonical_key(stager, &image)?;
            let had_one = stager.code.get_truth(is_found);
            let is_less = least.is_greater_than(&key, stager);
            let is_unconditional = stager.nesting.guards == guards;
            let is_surely_first = is_unconditional && known_answer == Some(Word::FALSE);
            let is_kept = if is_surely_first {
                Word::TRUE
            } else {
                stager.code.select(had_one, is_less, Word::TRUE)
            };
            least.set_if(is_kept, &key, &mut stager.code);
            stager.code.set(is_found, Word::TRUE);
            let is_surely_found = is_surely_first || known_answer == Some(Word::TRUE);
            known_answer = is_surely_found.then_some(Word::TRUE);
            Ok(())
        };
        if let Some(mapping) = &self.applied.images.opposite {
            self.mapped_image(stager, mapping, digits, &mut visit)?;
        }
        for hint in self.applied.written_of(HintKind::Opposite) {
            self.written_images(stager, hint, digits, &mut visit)?;
        }
        let is_found = known_answer.unwrap_or_else(|| stager.code.get_truth(is_found));
        Ok((least.get(&mut stager.code), is_found))
    }

    /// A position with the items of one list sorted, or the values of some interchangeable fields.
    pub fn sorted_by(
        self,
        stager: &mut Stager<'_>,
        order: &Symmetry,
        digits: &[Word],
    ) -> Staging<Vec<Word>> {
        match *order {
            Symmetry::Order { field } => {
                let member = member_type(&self.rules.varying[field].ty)?;
                let sorted = match self.field(stager, digits, field) {
                    Staged::Packed(list) => list.sorted(&mut stager.code).into(),
                    Staged::List(list) => {
                        Staged::list_of_length(stager.sorted(&list, &member)?, list.len)
                    }
                    _ => return Err(Unsupported::SYMMETRY.into()),
                };
                self.with_field(stager, digits, field, &sorted)
            }
            Symmetry::Interchange { ref fields } => {
                let items = fields.iter().map(|&field| self.field(stager, digits, field)).collect();
                let list = StagedList { items, len: fields.len().into() };
                let sorted = stager.sorted(&list, &self.rules.varying[fields[0]].ty)?;
                let mut digits = digits.to_vec();
                for (&field, value) in fields.iter().zip(&sorted) {
                    digits = self.with_field(stager, &digits, field, value)?;
                }
                Ok(digits)
            }
            _ => unreachable!("only orders are applied by sorting"),
        }
    }

    /// A position with everything sorted whose order does not matter.
    fn sorted(self, stager: &mut Stager<'_>, digits: &[Word]) -> Staging<Vec<Word>> {
        let mut orders = self.applied.orders.iter();
        orders.try_fold(digits.to_vec(), |digits, order| self.sorted_by(stager, order, &digits))
    }

    /// Visits the image of a position under a mapping. It is skipped if it cannot be compiled, or
    /// if the keys have no room for the moved cells or vertices. If they have no room for the
    /// exchanged fields or the renamed symbols, the run ends as `OUTGROWN`.
    fn mapped_image<'a>(
        self,
        stager: &mut Stager<'a>,
        mapping: &Mapping,
        digits: &[Word],
        visit: &mut ImageVisitor<'_, 'a>,
    ) -> Staging<()> {
        stager.count_step()?;
        stager.budget.spend(TICKS_FOR_A_DIGIT * digits.len())?;
        let motion = BoardMotion { mapping, shape: self.applied.images.shape };
        let Some((moved, fits)) = motion.image(&self.layout.slots, digits, &mut stager.code) else {
            return Ok(());
        };
        // The places have moved. What remains is to exchange the fields and rename the symbols.
        let write = |stager: &mut Stager<'a>| {
            let mut image = moved.clone();
            for (field, &source) in mapping.sources.iter().enumerate() {
                if field != source || !mapping.symbols.is_identity() {
                    let value = self.field(stager, &moved, source);
                    let value = renamed(stager, &value, &mapping.symbols)?;
                    image = self.with_field(stager, &image, field, &value)?;
                }
            }
            let image = self.cornered_if_split(stager, image)?;
            visit(stager, image)
        };
        stager.when(fits, |stager| stager.attempt(write)).map(drop)
    }

    /// Visits each position that a `same` or an `opposite` line names. One that cannot be compiled,
    /// such as a grid of another shape, is left out.
    pub fn written_images<'a>(
        self,
        stager: &mut Stager<'a>,
        hint: &Hint,
        digits: &[Word],
        visit: &mut ImageVisitor<'_, 'a>,
    ) -> Staging<()> {
        let named = self.rules.yield_of(&hint.position);
        let mut visit_summand =
            |stager: &mut Stager<'a>, summand: StagedSummand, negated: bool| match summand {
                StagedSummand::Position(image) if !negated => {
                    let image = self.cornered_if_split(stager, image)?;
                    visit(stager, image)
                }
                _ => Err(Unsupported::SYMMETRY.into()),
            };
        self.in_position(stager, digits, |stager| {
            stager.each_case(&hint.clauses, &mut |stager| {
                let image = |stager: &mut Stager<'a>| {
                    self.each_summand(stager, &named, false, &mut visit_summand)
                };
                stager.attempt(image).map(drop)
            })
        })
    }

    /// Where positions are split into regions, each lies in the top left corner of its board. This
    /// moves an image of one back there.
    fn cornered_if_split(self, stager: &mut Stager<'_>, digits: Vec<Word>) -> Staging<Vec<Word>> {
        match self.applied.splits.iter().find(|split| matches!(split, Split::Regions(_))) {
            Some(Split::Regions(regions)) => self.in_the_corner(stager, regions, &digits),
            _ => Ok(digits),
        }
    }

    /// Chooses among `key` and the keys of the positions that a `same` line names. The least is
    /// chosen, with one exception. If the line maps one of those positions to itself, that position
    /// is taken to be a normal form, and is chosen even if its key is not the least.
    fn representative(
        self,
        stager: &mut Stager<'_>,
        hint: &Hint,
        digits: &[Word],
        key: &[Word],
    ) -> Staging<Vec<Word>> {
        let best = KeyVariable::new(key, &mut stager.code);
        self.written_images(stager, hint, digits, &mut |stager, image| {
            let key = self.key(stager, &image);
            let mut is_kept = best.is_greater_than(&key, stager);
            if may_normalise(hint) {
                let second_image = KeyVariable::new(&key, &mut stager.code);
                self.written_images(stager, hint, &image, &mut |stager, image| {
                    let key = self.key(stager, &image);
                    second_image.set_if(Word::TRUE, &key, &mut stager.code);
                    Ok(())
                })?;
                let second_image = second_image.get(&mut stager.code);
                let is_normal_form = stager.are_same(&second_image, &key);
                is_kept = stager.code.or(is_kept, is_normal_form);
            }
            best.set_if(is_kept, &key, &mut stager.code);
            Ok(())
        })?;
        Ok(best.get(&mut stager.code))
    }
}
