//! The operations on graphs, in word code.
//!
//! A graph is held as bit masks of vertices and edges over a [`Skeleton`]: a fixed graph that has
//! all the vertices and edges that can occur in play. The *place* of a vertex or an edge is the
//! index of its bit.
//!
//! The skeleton's adjacency and incidence are constant relations. So the neighbours of a vertex are
//! a lookup that is masked by what is present, and connectivity is a flood fill.

use super::loops::MemberVisitor;
use super::planes::SymbolPlanes;
use super::skeleton::Skeleton;
use super::staged::{Staged, StagedGraph};
use super::stager::Stager;
use super::unsupported::{Staging, Unsupported};
use crate::board::{EDGE, EMPTY};
use crate::compiler::code::Operation::Add;
use crate::compiler::code::{Bits, CodeBuilder, Word};
use crate::compiler::facts::Renaming;
use crate::language::ir::{Builtin, Expr, Op};
use crate::language::value::{Type, Value};
use std::rc::Rc;

/// The places of the skeleton's edges that have the same ends as `edge`. If a symbol is given, they
/// must bear it too.
fn edges_like(skeleton: &Skeleton, edge: &Value, symbol: Option<char>) -> Vec<usize> {
    let ends = skeleton.ends(edge.part(0).int(), edge.part(1).int());
    let start = skeleton.edges.partition_point(|other| (other.0, other.1) < ends);
    let between =
        (start..).zip(&skeleton.edges[start..]).take_while(|(_, other)| (other.0, other.1) == ends);
    let alike = between.filter(|(_, other)| symbol.is_none_or(|symbol| symbol == other.2));
    alike.map(|(at, _)| at).collect()
}

/// The symbol of an edge that is written as a triple. An edge that is written as a pair has none.
pub(super) fn symbol_of(edge: &Value) -> Option<char> {
    matches!(edge, Value::Tuple(_)).then(|| edge.part(2).symbol())
}

/// The far ends of the `edges` at some vertices. Unless they are followed only `forwards`, the near
/// ends are included.
fn step(
    skeleton: &Skeleton,
    edges: &Bits,
    vertices: &Bits,
    forwards: bool,
    code: &mut CodeBuilder,
) -> Bits {
    let [tails, heads] = [false, true]
        .map(|heads| if forwards { skeleton.attachment(heads) } else { skeleton.incidence() });
    let touched = code.image(vertices, &tails, edges.size);
    let touched = code.intersection(&touched, edges);
    code.preimage(&touched, &heads, vertices.size)
}

impl<'a> Stager<'a> {
    /// Stages an expression whose value is a graph.
    pub fn graph(&mut self, expr: &Expr) -> Staging<Rc<StagedGraph>> {
        let value = self.value(expr)?;
        self.as_graph(&value)
    }

    /// A staged graph as masks. A known graph is given a skeleton of its own.
    pub fn as_graph(&mut self, value: &Staged) -> Staging<Rc<StagedGraph>> {
        self.count_step()?;
        match value {
            Staged::Graph(graph) => Ok(graph.clone()),
            Staged::Known(Value::Graph(graph)) => {
                let skeleton =
                    Skeleton::of(graph, self.edge_changes).ok_or(Unsupported::GRAPH_SIZE)?;
                let place = |&(vertex, symbol): &(i64, char)| (vertex as usize, symbol);
                let places: Vec<_> = graph.vertices().iter().map(place).collect();
                let vertices = SymbolPlanes::of(skeleton.order, &places);
                Ok(StagedGraph { skeleton: skeleton.into(), vertices, edges: None }.into())
            }
            _ => Err(Unsupported::CHOICE_OF_BOARDS.into()),
        }
    }

    /// The mask of a graph's edges, which is worked out from its vertices if it has none.
    pub fn edges(&mut self, graph: &StagedGraph) -> Bits {
        graph.edges.clone().unwrap_or_else(|| {
            let skeleton = &graph.skeleton;
            let initial = Bits::of(skeleton.edges.len(), skeleton.initial_edges.iter().copied());
            self.edges_within(skeleton, &initial, &graph.vertices.all)
        })
    }

    /// Some tests, each a word that is 0 or 1, that all hold exactly when two graphs are equal. The
    /// graphs must have the same skeleton.
    pub(super) fn tests_of_equal_graphs(&mut self, a: &Staged, b: &Staged) -> Staging<Vec<Word>> {
        let a = self.as_graph(a)?;
        let b = self.as_graph(b)?;
        if a.skeleton != b.skeleton {
            return Err(Unsupported::OTHER_GRAPH.into());
        }
        let mut pairs = vec![
            [a.vertices.all.clone(), b.vertices.all.clone()],
            [self.edges(&a), self.edges(&b)],
        ];
        let planes = a.vertices.paired(&b.vertices, &mut self.code);
        pairs.extend(planes.into_iter().map(|(_, pair)| pair));
        Ok(pairs.iter().map(|[a, b]| self.code.are_equal(a, b)).collect())
    }

    /// Those of the `edges` that have both ends among the `vertices`.
    fn edges_within(&mut self, skeleton: &Skeleton, edges: &Bits, vertices: &Bits) -> Bits {
        let gone = self.code.difference(&Bits::all(skeleton.order), vertices);
        let loose = self.code.image(&gone, &skeleton.incidence(), edges.size);
        self.code.difference(edges, &loose)
    }

    /// The subgraph that some vertices induce.
    pub fn induced(&mut self, graph: &StagedGraph, kept: &Bits) -> Staged {
        let vertices = graph.vertices.map(|plane| self.code.intersection(plane, kept));
        let surviving = |edges: &Bits| self.edges_within(&graph.skeleton, edges, &vertices.all);
        let edges = graph.edges.as_ref().map(surviving);
        Staged::graph(&graph.skeleton, vertices, edges)
    }

    /// The vertices that can be reached from the seeds. Edges are followed both ways, or only
    /// `forwards`.
    pub(super) fn reach(&mut self, graph: &StagedGraph, seeds: &Bits, forwards: bool) -> Bits {
        let skeleton = &graph.skeleton;
        let Some(edges) = &graph.edges else {
            let steps = if forwards { skeleton.arcs(false) } else { skeleton.adjacency() };
            return self.flood_within(seeds, &graph.vertices.all, &steps);
        };
        let seeds = self.code.intersection(seeds, &graph.vertices.all);
        self.code.flood(&seeds, |code, reached| step(skeleton, edges, reached, forwards, code))
    }

    /// The fewest edges on a path between two vertices, by breadth-first search. The code bails out
    /// if there is no path.
    fn distance(&mut self, graph: &StagedGraph, from: &Staged, to: &Staged) -> Staging<Word> {
        let skeleton = &graph.skeleton;
        let source = self.vertex(graph, from)?;
        let target = self.vertex(graph, to)?;
        let edges = self.edges(graph);
        let code = &mut self.code;
        let reached = code.bits_variable(&source);
        let distance = code.variable(Word::ZERO);
        let labels = code.begin_loop();
        let before = code.get_bits(&reached);
        let has_arrived = code.intersects(&before, &target);
        code.jump_if(has_arrived, labels.exit);
        let further = step(skeleton, &edges, &before, skeleton.is_directed, code);
        let fresh = code.difference(&further, &before);
        let goes_on = code.any(&fresh);
        code.require(goes_on);
        code.add_bits(&reached, &fresh);
        let so_far = code.get(distance);
        let next = code.compute(Add, so_far, 1i64);
        code.set(distance, next);
        code.end_loop(labels);
        Ok(code.get(distance).within(0, skeleton.order as i64))
    }

    /// Visits each connected component of a graph, as a graph.
    pub fn each_component(
        &mut self,
        graph: &Staged,
        visit: &mut MemberVisitor<'_, 'a>,
    ) -> Staging<()> {
        let graph = self.as_graph(graph)?;
        self.each_connected_part(
            &graph.vertices.all,
            |stager, seed| stager.reach(&graph, seed, false),
            |stager, part| {
                let component = stager.induced(&graph, part);
                visit(stager, component)
            },
        )
    }

    /// The mask of one vertex. The code bails out if the graph lacks it.
    fn vertex(&mut self, graph: &StagedGraph, vertex: &Staged) -> Staging<Bits> {
        let singleton = self.singleton(vertex, &Type::Int, &graph.skeleton.vertex_domain())?;
        let is_there = self.code.intersects(&singleton, &graph.vertices.all);
        self.code.require(is_there);
        Ok(singleton)
    }

    /// Each `to` for which the relation has the pair `(vertex, to)`, as a mask of `size` bits. The
    /// code bails out if the graph lacks the vertex.
    fn related(
        &mut self,
        graph: &StagedGraph,
        vertex: &Staged,
        relation: &[(usize, usize)],
        size: usize,
    ) -> Staging<Bits> {
        self.vertex(graph, vertex)?;
        let vertex = match vertex {
            Staged::Word(word) => Staged::int(word.within(0, graph.skeleton.order as i64 - 1)),
            other => other.clone(),
        };
        let table = self.as_table(&vertex, &Type::Int)?;
        Ok(self.lookup_mask(&table, size, |vertex| {
            let pairs = relation.iter().filter(|&&(from, _)| from as i64 == vertex.int());
            pairs.map(|&(_, to)| to).collect()
        }))
    }

    /// The edges at a vertex, and those of them that are loops.
    fn edges_at(&mut self, graph: &StagedGraph, vertex: &Staged) -> Staging<[Bits; 2]> {
        let all = &graph.skeleton.edges;
        let edges = self.edges(graph);
        let possible = self.related(graph, vertex, &graph.skeleton.incidence(), all.len())?;
        let present = self.code.intersection(&possible, &edges);
        let all_loops = Bits::of(all.len(), (0..all.len()).filter(|&at| all[at].0 == all[at].1));
        let loops = self.code.intersection(&present, &all_loops);
        Ok([present, loops])
    }

    /// The neighbours of a vertex. It is its own neighbour only if it has a loop.
    fn neighbours(&mut self, graph: &StagedGraph, vertex: &Staged) -> Staging<Bits> {
        let skeleton = &graph.skeleton;
        if graph.edges.is_none() {
            let near = self.related(graph, vertex, &skeleton.adjacency(), skeleton.order)?;
            return Ok(self.code.intersection(&near, &graph.vertices.all));
        }
        let [edges, loops] = self.edges_at(graph, vertex)?;
        let singleton = self.vertex(graph, vertex)?;
        let ends = self.code.preimage(&edges, &skeleton.incidence(), skeleton.order);
        let has_loop = self.code.any(&loops);
        let others = self.code.difference(&ends, &singleton);
        Ok(self.code.select_bits(has_loop, &ends, &others))
    }

    /// The successors of a vertex, or if `backwards`, its predecessors.
    fn successors(
        &mut self,
        graph: &StagedGraph,
        vertex: &Staged,
        backwards: bool,
    ) -> Staging<Bits> {
        let skeleton = &graph.skeleton;
        let Some(edges) = &graph.edges else {
            let near = self.related(graph, vertex, &skeleton.arcs(backwards), skeleton.order)?;
            return Ok(self.code.intersection(&near, &graph.vertices.all));
        };
        let possible = self.related(graph, vertex, &skeleton.attachment(backwards), edges.size)?;
        let present = self.code.intersection(&possible, edges);
        Ok(self.code.preimage(&present, &skeleton.attachment(!backwards), skeleton.order))
    }

    /// A graph's edges, less the first that matches `edge`. The code bails out if none does.
    pub(super) fn cut(&mut self, graph: &StagedGraph, edge: &Staged, ty: &Type) -> Staging<Bits> {
        let edges = self.edges(graph);
        let table = self.as_table(edge, ty)?;
        let candidates = |edge: &Value| edges_like(&graph.skeleton, edge, symbol_of(edge));
        let like = self.lookup_mask(&table, edges.size, candidates);
        let mut found = self.code.intersection(&like, &edges);
        let is_there = self.code.any(&found);
        self.code.require(is_there);
        if table.possible().any(|edge| candidates(edge).len() > 1) {
            let later = self.code.take_first(&found).1;
            found = self.code.difference(&found, &later);
        }
        Ok(self.code.difference(&edges, &found))
    }

    /// Adds `edge` to the mask `edges`. The new edge bears `symbol` if that is given. The code
    /// bails out if the skeleton lacks the edge, if it is there already, or if the graph lacks one
    /// of its ends.
    fn join(
        &mut self,
        graph: &StagedGraph,
        edges: &Bits,
        edge: &Staged,
        ty: &Type,
        symbol: Option<char>,
    ) -> Staging<Bits> {
        let table = self.as_table(edge, ty)?;
        let new = self.lookup_mask(&table, edges.size, |edge| {
            edges_like(&graph.skeleton, edge, symbol.or(symbol_of(edge)).or(Some(EMPTY)))
        });
        let held = self.edges_within(&graph.skeleton, &new, &graph.vertices.all);
        let fresh = self.code.difference(&held, edges);
        let fits = self.code.any(&fresh);
        self.code.require(fits);
        Ok(self.code.union(edges, &new))
    }

    /// Applies an operation whose first operand is a graph.
    pub(super) fn apply_to_graph(
        &mut self,
        op: Op,
        values: &[Staged],
        operands: &[Expr],
    ) -> Staging<Staged> {
        let graph = self.as_graph(&values[0])?;
        let skeleton = &graph.skeleton;
        let vertices = &graph.vertices;
        let mask = |bits: Bits| Staged::mask(skeleton.vertex_domain(), bits);
        let with_edges = |edges: Bits| Staged::graph(skeleton, vertices.clone(), Some(edges));
        Ok(match (op, &values[1..]) {
            (Op::Builtin(Builtin::Vertices), []) => mask(vertices.all.clone()),
            (Op::Builtin(Builtin::Edges), []) => {
                Staged::mask(skeleton.edge_domain(), self.edges(&graph))
            }
            (Op::Builtin(Builtin::Find), [symbol]) => {
                let symbol = self.as_symbol(symbol)?;
                mask(vertices.find(&symbol, &mut self.code))
            }
            (Op::Index, [vertex]) => {
                let singleton = self.vertex(&graph, vertex)?;
                Staged::symbol(vertices.at(&singleton, &mut self.code))
            }
            (Op::Builtin(Builtin::Neighbours), [vertex]) => mask(self.neighbours(&graph, vertex)?),
            (Op::Builtin(way @ (Builtin::Successors | Builtin::Predecessors)), [vertex]) => {
                mask(self.successors(&graph, vertex, way == Builtin::Predecessors)?)
            }
            (Op::Builtin(Builtin::Degree), [vertex]) => {
                let [edges, loops] =
                    self.edges_at(&graph, vertex)?.map(|edges| self.code.count(&edges));
                Staged::int(self.code.compute(Add, edges, loops))
            }
            (Op::Builtin(Builtin::Distance), [from, to]) => {
                Staged::int(self.distance(&graph, from, to)?)
            }
            (Op::Builtin(Builtin::Cut), [edge]) => {
                with_edges(self.cut(&graph, edge, &operands[1].ty)?)
            }
            (Op::Builtin(Builtin::Join), [edge]) => {
                let edges = self.edges(&graph);
                with_edges(self.join(&graph, &edges, edge, &operands[1].ty, None)?)
            }
            (Op::Builtin(Builtin::Put), [edge, Staged::Known(symbol)]) => {
                let ty = &operands[1].ty;
                let rest = self.cut(&graph, edge, ty)?;
                with_edges(self.join(&graph, &rest, edge, ty, Some(symbol.symbol()))?)
            }
            (Op::Builtin(Builtin::Swap), [Staged::Known(a), Staged::Known(b)])
                if a.symbol() != EDGE && b.symbol() != EDGE =>
            {
                self.renamed_graph(&graph, &Renaming::swap(a.symbol(), b.symbol()))?
            }
            _ => return Err(Unsupported::OPERATION.into()),
        })
    }

    /// A graph with the symbols on its vertices and edges renamed. The skeleton must have the image
    /// of each of its edges.
    pub fn renamed_graph(&mut self, graph: &StagedGraph, renaming: &Renaming) -> Staging<Staged> {
        let all = &graph.skeleton.edges;
        let other = |symbol: char| renaming.of(symbol);
        let edges = if all.iter().all(|edge| other(edge.2) == edge.2) {
            graph.edges.clone()
        } else {
            let twin = |(at, &(u, v, symbol)): (usize, &_)| {
                Some((at, all.binary_search(&(u, v, other(symbol))).ok()?))
            };
            let relation: Vec<_> = all
                .iter()
                .enumerate()
                .map(twin)
                .collect::<Option<_>>()
                .ok_or(Unsupported::OTHER_GRAPH)?;
            let edges = self.edges(graph);
            Some(self.code.image(&edges, &relation, all.len()))
        };
        let vertices = graph.vertices.renamed(renaming, &mut self.code);
        Ok(Staged::graph(&graph.skeleton, vertices, edges))
    }
}
