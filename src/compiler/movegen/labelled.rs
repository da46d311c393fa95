//! Gives the graph in each key its canonical labelling, so that isomorphic positions share one
//! entry of a table.
//!
//! In a *sweep* over many small graphs, most of the positions of one case are isomorphic to those
//! of earlier cases. With labelling, a case then costs little more than its first moves.
//!
//! Word code has no calls, so this is done afterwards: a generator is wrapped in another, which
//! rewrites the keys in its records. Every relabelling of a graph has the same game tree, so it is
//! also sound to leave a key as it is.

use super::layout::Layout;
use super::slots::KeySlot;
use crate::board::{Adjacency, EMPTY, Partition, SmallLabeller, members};
use crate::compiler::code::{CodeBuilder, Word};
use crate::engine::game::packing::{MoveGenerator, MoveGenerators, RunReport, header};
use smallvec::SmallVec;
use std::sync::Arc;
use std::sync::atomic::AtomicU16;

/// A graph is labelled only if it has at most this many vertices, or few more edges than vertices.
/// Other graphs are too numerous for one to be met twice.
const MOST_VERTICES_OF_A_DENSE_GRAPH: u32 = 10;
const MOST_EXTRA_EDGES_OF_A_SPARSE_GRAPH: u32 = 2;

/// Log2 of the number of keys whose labelled forms are remembered.
const CACHE_BITS: u32 = 12;

/// The flags of the records whose keys are not positions.
const IS_NOT_A_POSITION: u64 =
    header::NIMBER | header::INTEGER | header::DRAWS | header::ENDS | header::OVER;

/// Where one word of a mask lies in a key. It may straddle two words of the key.
#[derive(Clone, Copy)]
struct BitField {
    start: usize,
    width: usize,
}

impl BitField {
    fn mask(self) -> u128 {
        ((1 << self.width) - 1) << (self.start % 64)
    }

    fn read(self, key: &[u64]) -> u64 {
        let word = |at: usize| u128::from(key.get(at).copied().unwrap_or(0));
        let window = word(self.start / 64 + 1) << 64 | word(self.start / 64);
        ((window & self.mask()) >> (self.start % 64)) as u64
    }

    fn write(self, key: &mut [u64], value: u64) {
        let bits = u128::from(value) << (self.start % 64);
        for (word, shift) in key[self.start / 64..].iter_mut().zip([0, 64]) {
            *word = *word & !(self.mask() >> shift) as u64 | (bits >> shift) as u64;
        }
    }
}

/// The field of each digit of a layout. It starts at the bit that a 1 in that digit sets.
fn bit_fields(layout: &Layout, width: usize) -> impl Iterator<Item = BitField> {
    let radices: Vec<u128> = layout.slots.iter().flat_map(KeySlot::radices).collect();
    (0..radices.len()).map(move |at| {
        let mut digits = vec![Word::ZERO; radices.len()];
        digits[at] = Word::ONE;
        let key = layout.join(&digits, width, &mut CodeBuilder::default());
        let words = key.iter().map(|word| word.constant().expect("constants are folded") as u64);
        let mut bits = words
            .enumerate()
            .flat_map(|(word, bits)| members(bits).map(move |bit| 64 * word + bit));
        BitField { start: bits.next().unwrap_or(0), width: radices[at].ilog2() as usize }
    })
}

/// Where a graph lies in a key.
struct GraphInKey {
    /// The number of words in a key.
    width: usize,
    order: usize,
    is_directed: bool,
    /// The mask of the vertices that bear each symbol.
    planes: Vec<BitField>,
    vertices: BitField,
    edges: Vec<BitField>,
    /// The ends of the edge at each place of the mask.
    ends: Vec<(usize, usize)>,
    /// The place of each edge, at `order * tail + head`.
    places: Vec<usize>,
}

impl GraphInKey {
    /// It is `None` unless the layout has a graph that may be any on a few vertices, with no
    /// symbols on its edges.
    fn of(layout: &Layout, width: usize) -> Option<Self> {
        let field = layout.slots.iter().position(|slot| matches!(slot, KeySlot::Graph { .. }))?;
        let KeySlot::Graph { skeleton, symbols, loses_vertices: true, changes_edges: true } =
            &layout.slots[field]
        else {
            return None;
        };
        let order = skeleton.order;
        let ends: Vec<_> =
            skeleton.edges.iter().map(|&(tail, head, _)| (tail as usize, head as usize)).collect();
        let arcs = ends.iter().filter(|(tail, head)| tail != head).count();
        let arcs = if skeleton.is_directed { arcs } else { 2 * arcs };
        let is_plain = skeleton.edges.iter().all(|edge| edge.2 == EMPTY);
        if !(1..=64).contains(&order) || !is_plain || arcs != order * (order - 1) {
            return None;
        }
        let mut places = vec![0; order * order];
        for (place, &(tail, head)) in ends.iter().enumerate() {
            places[order * tail + head] = place;
        }
        let earlier: usize = layout.slots[..field].iter().map(KeySlot::digit_count).sum();
        let mut fields = bit_fields(layout, width).skip(earlier);
        let planes = fields.by_ref().take(symbols.len()).collect();
        let vertices = fields.next()?;
        let edges = fields.take(ends.len().div_ceil(64)).collect();
        let is_directed = skeleton.is_directed;
        Some(Self { width, order, is_directed, planes, vertices, edges, ends, places })
    }
}

/// A move generator whose keys are labelled canonically.
struct Labelled {
    inner: Box<dyn MoveGenerator>,
    graph: Arc<GraphInKey>,
    adjacency: Adjacency,
    labeller: SmallLabeller,
    /// Pairs of a key and its labelled form, at an index that is a hash of the key. The key 0 is
    /// its own form, so zeros serve as empty entries.
    cache: Vec<u64>,
}

impl Labelled {
    fn wrap(inner: Box<dyn MoveGenerator>, graph: &Arc<GraphInKey>) -> Box<dyn MoveGenerator> {
        Box::new(Self {
            inner,
            graph: graph.clone(),
            adjacency: Adjacency::without_edges(graph.is_directed),
            labeller: SmallLabeller::default(),
            cache: vec![0; (2 * graph.width) << CACHE_BITS],
        })
    }

    /// Labels a key, unless the cache has its form. Returns the ticks that this took.
    fn label_through_cache(&mut self, key: &mut [u64]) -> usize {
        let mix = |hash: u64, &word: &u64| (hash ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let width = key.len();
        let entry = 2 * width * (key.iter().fold(0, mix) >> (64 - CACHE_BITS)) as usize;
        let form = entry + width..entry + 2 * width;
        if self.cache[entry..][..width] == *key {
            key.copy_from_slice(&self.cache[form]);
            return 0;
        }
        self.cache[entry..][..width].copy_from_slice(key);
        let ticks = self.label(key);
        self.cache[form].copy_from_slice(key);
        ticks
    }

    /// Labels a key, if that is worthwhile. Returns the ticks that this took.
    fn label(&mut self, key: &mut [u64]) -> usize {
        let graph = &*self.graph;
        let vertices = graph.vertices.read(key);
        let order = vertices.count_ones();
        let mut edges: SmallVec<[u64; 4]> = graph.edges.iter().map(|word| word.read(key)).collect();
        let size: u32 = edges.iter().map(|word| word.count_ones()).sum();
        let is_sparse = size <= order + MOST_EXTRA_EDGES_OF_A_SPARSE_GRAPH;
        if order > MOST_VERTICES_OF_A_DENSE_GRAPH && !is_sparse {
            return 0;
        }
        self.adjacency.clear(graph.order);
        for (ends, &word) in graph.ends.chunks(64).zip(&edges) {
            for (tail, head) in members(word).map(|place| ends[place]) {
                if tail == head {
                    return 0;
                }
                self.adjacency.join(tail, head);
            }
        }
        // There is a class for each symbol, and a last one for the vertices that bear none.
        let mut classes: SmallVec<[u64; 8]> =
            graph.planes.iter().map(|plane| plane.read(key)).collect();
        classes.push(classes.iter().fold(vertices, |rest, class| rest & !class));
        let mut ticks = 0;
        let mut meter = |more: usize| {
            ticks += more;
            Ok(())
        };
        let labelling = self
            .labeller
            .label(&self.adjacency, &mut Partition::new(&classes), &mut meter)
            .expect("the meter stops nothing");

        edges.fill(0);
        for (tail, &row) in labelling.successors[..order as usize].iter().enumerate() {
            let heads = if graph.is_directed { row } else { row & u64::MAX << tail };
            for place in members(heads).map(|head| graph.places[graph.order * tail + head]) {
                edges[place / 64] |= 1 << (place % 64);
            }
        }
        let image = |mask: u64| members(mask).fold(0, |all, old| all | 1 << labelling.labels[old]);
        graph.edges.iter().zip(edges).for_each(|(field, word)| field.write(key, word));
        graph.planes.iter().zip(classes).for_each(|(field, class)| field.write(key, image(class)));
        graph.vertices.write(key, u64::MAX.unbounded_shr(64 - order));
        ticks
    }
}

impl MoveGenerator for Labelled {
    fn run(&mut self, key: &[u64], table: &[AtomicU16], out: &mut [u64]) -> RunReport {
        let mut report = self.inner.run(key, table, out);
        for record in out[..report.written as usize].chunks_exact_mut(1 + self.graph.width) {
            if record[0] & IS_NOT_A_POSITION == 0 {
                report.iterations += self.label_through_cache(&mut record[1..]) as u64;
            }
        }
        report
    }

    fn duplicate(&self) -> Box<dyn MoveGenerator> {
        Self::wrap(self.inner.duplicate(), &self.graph)
    }
}

/// These generators, for keys of `width` words, with the graph in each key that they write
/// labelled.
pub fn labelled(generators: MoveGenerators, layout: &Layout, width: usize) -> MoveGenerators {
    let Some(graph) = GraphInKey::of(layout, width).map(Arc::new) else { return generators };
    let wrap = |inner| Labelled::wrap(inner, &graph);
    MoveGenerators {
        enter: generators.enter.map(wrap),
        expand: generators.expand.map(wrap),
        ..generators
    }
}
