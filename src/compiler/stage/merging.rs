//! The choice between two staged values, where the branches of an `if` meet.
//!
//! A *staged* value has a known structure, whose leaves are words of the generated code (see
//! `staged`). The two values are converted to the same structure, and a `select` instruction then
//! chooses between each pair of words.

use super::planes::{SymbolPlanes, is_chosen};
use super::scalars::is_word;
use super::staged::Staged;
use super::stager::Stager;
use super::unsupported::{Staging, Unsupported};
use crate::compiler::code::Operation::Add;
use crate::compiler::code::Word;
use crate::language::value::Type;
use std::collections::BTreeSet;

impl Stager<'_> {
    /// `yes` if `truth` is 1, and `no` if it is 0. The words of the value that is not chosen may
    /// hold anything, as the code that computes them may have been skipped.
    pub(super) fn merge(
        &mut self,
        truth: Word,
        yes: &Staged,
        no: &Staged,
        ty: &Type,
    ) -> Staging<Staged> {
        self.count_step()?;
        if let Some(truth) = truth.constant() {
            return Ok(if truth == 0 { no.clone() } else { yes.clone() });
        }
        let is_table = |value: &Staged| matches!(value, Staged::Known(_) | Staged::Table(_));
        match ty {
            _ if is_word(ty) => {
                let yes = self.as_word(yes)?;
                let no = self.as_word(no)?;
                Ok(Staged::word(self.code.select(truth, yes, no), ty))
            }
            Type::Symbol => self.merge_symbols(truth, yes, no),
            _ if is_table(yes) && is_table(no) => self.merge_tables(truth, yes, no, ty),
            Type::Tuple(types) => {
                let part = |(index, ty): (usize, &Type)| {
                    let yes = self.part(yes, index)?;
                    let no = self.part(no, index)?;
                    self.merge(truth, &yes, &no, ty)
                };
                Ok(Staged::Tuple(types.iter().enumerate().map(part).collect::<Staging<_>>()?))
            }
            Type::Set(_) => {
                let (domain, [yes, no]) = self.on_one_domain(yes, no)?;
                Ok(Staged::mask(domain, self.code.select_bits(truth, &yes, &no)))
            }
            Type::Text => self.merge_packed(truth, [yes, no], &Type::Symbol),
            Type::List(member) => self.merge_lists(truth, yes, no, member),
            Type::Grid => self.merge_grids(truth, yes, no),
            Type::Graph | Type::Digraph => self.merge_graphs(truth, yes, no),
            _ => Err(Unsupported::TYPE.into()),
        }
    }

    fn merge_symbols(&mut self, truth: Word, yes: &Staged, no: &Staged) -> Staging<Staged> {
        let yes = self.as_symbol(yes)?;
        let no = self.as_symbol(no)?;
        let symbols: BTreeSet<char> = yes.iter().chain(&no).map(|choice| choice.0).collect();
        let choice = |symbol: char| {
            (symbol, self.code.select(truth, is_chosen(&yes, symbol), is_chosen(&no, symbol)))
        };
        Ok(Staged::symbol(symbols.into_iter().map(choice).collect()))
    }

    /// Lays two tables end to end, and chooses between their indices.
    fn merge_tables(
        &mut self,
        truth: Word,
        yes: &Staged,
        no: &Staged,
        ty: &Type,
    ) -> Staging<Staged> {
        let yes = self.as_table(yes, ty)?;
        let no = self.as_table(no, ty)?;
        let later = self.code.compute(Add, no.index, yes.values.len());
        let index = self.code.select(truth, yes.index, later);
        Ok(Staged::table(index, yes.values.iter().chain(no.values.iter()).cloned()))
    }

    fn merge_lists(
        &mut self,
        truth: Word,
        yes: &Staged,
        no: &Staged,
        member: &Type,
    ) -> Staging<Staged> {
        if (yes.is_packed() || no.is_packed())
            && let Some(list) =
                self.attempt(|stager| stager.merge_packed(truth, [yes, no], member))?
        {
            return Ok(list);
        }
        let opposite = self.code.not(truth);
        let mut unpacked = |is_used: Word, list: &Staged| match list {
            Staged::Packed(list) => Ok(self.unpack_if(is_used, list)),
            _ => self.as_list(list, member),
        };
        let yes = unpacked(truth, yes)?;
        let no = unpacked(opposite, no)?;
        let longer = if yes.items.len() > no.items.len() { &yes } else { &no };
        let mut items = longer.items.clone();
        for (item, (yes, no)) in items.iter_mut().zip(yes.items.iter().zip(&no.items)) {
            *item = self.merge(truth, yes, no, member)?;
        }
        Ok(Staged::list_of_length(items, self.code.select(truth, yes.len, no.len)))
    }

    fn merge_grids(&mut self, truth: Word, yes: &Staged, no: &Staged) -> Staging<Staged> {
        let yes = self.as_grid(yes)?;
        let no = self.as_grid(no)?;
        if yes.shape != no.shape {
            return Err(Unsupported::GRID_SHAPE.into());
        }
        Ok(Staged::grid(yes.shape, self.merge_planes(truth, &yes.cells, &no.cells)))
    }

    fn merge_graphs(&mut self, truth: Word, yes: &Staged, no: &Staged) -> Staging<Staged> {
        let yes = self.as_graph(yes)?;
        let no = self.as_graph(no)?;
        if yes.skeleton != no.skeleton {
            return Err(Unsupported::OTHER_GRAPH.into());
        }
        let edges = (yes.edges.is_some() || no.edges.is_some()).then(|| {
            let yes = self.edges(&yes);
            let no = self.edges(&no);
            self.code.select_bits(truth, &yes, &no)
        });
        let vertices = self.merge_planes(truth, &yes.vertices, &no.vertices);
        Ok(Staged::graph(&yes.skeleton, vertices, edges))
    }

    fn merge_planes(&mut self, truth: Word, yes: &SymbolPlanes, no: &SymbolPlanes) -> SymbolPlanes {
        let mut planes = Vec::new();
        for (symbol, [yes, no]) in yes.paired(no, &mut self.code) {
            planes.push((symbol, self.code.select_bits(truth, &yes, &no)));
        }
        SymbolPlanes { planes, all: self.code.select_bits(truth, &yes.all, &no.all) }
    }
}
