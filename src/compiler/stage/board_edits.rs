//! The operations that change many places of a board at once: `put`, `without`, `only`, `reach`
//! and `cut`.
//!
//! A *place* is a cell of a grid or a vertex of a graph. These operations take one place or a
//! collection of places. The collection is gathered straight into a bit mask, and is never built as
//! a list.

use super::domain::Domain;
use super::planes::SymbolChoices;
use super::staged::Staged;
use super::stager::Stager;
use super::unsupported::Staging;
use crate::board::EDGE;
use crate::compiler::code::Bits;
use crate::language::ir::{Builtin, Expr, Op};
use crate::language::value::Type;

impl Stager<'_> {
    /// Stages an operation on some cells or vertices. The result is `None` for any other operation.
    pub(super) fn edit_board(&mut self, op: Op, operands: &[Expr]) -> Staging<Option<Staged>> {
        let Op::Builtin(builtin) = op else { return Ok(None) };
        Ok(Some(match (builtin, operands) {
            (Builtin::Put, [grid, cells, symbol]) if grid.ty == Type::Grid => {
                let grid = self.grid(grid)?;
                let cells = self.named_places(cells, &Domain::Cells(grid.shape), true)?;
                let symbol = self.symbol_to_put(symbol)?;
                Staged::grid(grid.shape, grid.cells.painted(&cells, &symbol, &mut self.code))
            }
            // A tuple names an edge, and not a vertex.
            (Builtin::Put, [graph, vertices, symbol])
                if graph.ty.is_graph() && !matches!(vertices.ty, Type::Tuple(_)) =>
            {
                let graph = self.graph(graph)?;
                let named = self.named_places(vertices, &graph.skeleton.vertex_domain(), true)?;
                let are_there = self.code.is_subset(&named, &graph.vertices.all);
                self.code.require(are_there);
                let symbol = self.symbol_to_put(symbol)?;
                let vertices = graph.vertices.painted(&named, &symbol, &mut self.code);
                Staged::graph(&graph.skeleton, vertices, graph.edges.clone())
            }
            (Builtin::Cut, [graph, edges]) if !matches!(edges.ty, Type::Tuple(_)) => {
                let graph = self.graph(graph)?;
                let rest = self.cut_each(&graph, edges)?;
                Staged::graph(&graph.skeleton, graph.vertices.clone(), Some(rest))
            }
            (Builtin::Without | Builtin::Only | Builtin::Reach, [graph, vertices]) => {
                let graph = self.graph(graph)?;
                let named = self.named_places(vertices, &graph.skeleton.vertex_domain(), false)?;
                let kept = match builtin {
                    Builtin::Without => self.code.difference(&graph.vertices.all, &named),
                    Builtin::Only => named,
                    _ => self.reach(&graph, &named, graph.skeleton.is_directed),
                };
                self.induced(&graph, &kept)
            }
            _ => return Ok(None),
        }))
    }

    /// One place, or a collection of places, as a mask. If `all_must_fit`, then a place that the
    /// domain lacks is a bail-out.
    fn named_places(
        &mut self,
        places: &Expr,
        domain: &Domain,
        all_must_fit: bool,
    ) -> Staging<Bits> {
        if places.ty.member().is_some() {
            return self.gather(places, domain, all_must_fit);
        }
        let place = self.value(places)?;
        self.gather_one(&place, &places.ty, domain, all_must_fit)
    }

    /// Stages a symbol that is to be put on a board. The code bails out if it is [`EDGE`], the
    /// symbol that is read from a cell off the board.
    fn symbol_to_put(&mut self, symbol: &Expr) -> Staging<SymbolChoices> {
        let symbol = self.value(symbol)?;
        let mut choices = self.as_symbol(&symbol)?;
        if let Some(at) = choices.iter().position(|choice| choice.0 == EDGE) {
            let is_other = self.code.not(choices.remove(at).1);
            self.code.require(is_other);
        }
        Ok(choices)
    }
}
