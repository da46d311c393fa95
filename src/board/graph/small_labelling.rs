//! The canonical labelling of a small graph, on bit masks and without allocating.
//!
//! This is the search of [`labelling`](super::labelling) and the refinement of
//! [`colouring`](super::colouring), for a graph that fits an [`Adjacency`]. It is several times
//! quicker. It splits classes in the same order, and so gives the same canonical form. That
//! matters, because users see those forms, and their journals depend on the order of `graphs(n)`.

use super::adjacency::{Adjacency, MOST_VERTICES, Rows, members};
use super::colouring::{hash_of_edge, kind_of_edge};
use crate::base::budget::Stop;
use crate::board::grid::EMPTY;

/// A vertex or a rank for each vertex or rank.
type Map = [u8; MOST_VERTICES];

/// Is told of the ticks that the search spends, and may stop it.
pub type Meter<'m> = dyn FnMut(usize) -> Result<(), Stop> + 'm;

/// The hash of an edge, by the rank of its other end. The first table is for an undirected edge and
/// for an arc that enters the vertex, and the second for an arc that leaves it.
static HASHES: [[u64; MOST_VERTICES]; 2] = {
    let mut hashes = [[0; MOST_VERTICES]; 2];
    let mut rank = 0;
    while rank < MOST_VERTICES {
        hashes[0][rank] = hash_of_edge(rank as u32, kind_of_edge(EMPTY, false, false));
        hashes[1][rank] = hash_of_edge(rank as u32, kind_of_edge(EMPTY, true, false));
        rank += 1;
    }
    hashes
};

/// An ordered partition of some vertices. The *rank* of a class is the number of vertices in the
/// classes before it.
#[derive(Clone)]
pub struct Partition {
    /// The members of each class, at its rank. The other entries mean nothing.
    classes: Rows,
    /// For each vertex, the rank of its class.
    ranks: Map,
    /// The vertices of all the classes.
    vertices: u64,
    /// The mask of the ranks whose classes have several members.
    open_ranks: u64,
    /// The vertices whose rank has changed since the last round of refinement.
    changed: u64,
}

impl Partition {
    /// The partition into these disjoint masks, of which some may be empty. The vertices that are
    /// in none of them are left out of the graph.
    pub fn new(classes: &[u64]) -> Self {
        let vertices = classes.iter().fold(0, |all, class| all | class);
        let mut partition = Self {
            classes: [0; MOST_VERTICES],
            ranks: [0; MOST_VERTICES],
            vertices,
            open_ranks: 0,
            changed: vertices,
        };
        let mut rank = 0;
        for &class in classes.iter().filter(|&&class| class != 0) {
            partition.place(class, rank);
            if rank > 0 {
                members(class).for_each(|vertex| partition.ranks[vertex] = rank as u8);
            }
            rank += class.count_ones() as usize;
        }
        partition
    }

    /// The rank of the class of a vertex, and the members of that class.
    pub fn class_of(&self, vertex: usize) -> (usize, u64) {
        let rank = usize::from(self.ranks[vertex]);
        (rank, self.classes[rank])
    }

    /// Records the class at a rank. The caller sets the ranks of its members.
    #[inline(always)]
    fn place(&mut self, class: u64, rank: usize) {
        self.classes[rank] = class;
        let is_open = class & (class - 1) != 0;
        self.open_ranks = self.open_ranks & !(1 << rank) | u64::from(is_open) << rank;
    }

    /// Moves a vertex to a class of its own, just after the rest of its class.
    fn individualise(&mut self, vertex: usize) {
        let (rank, class) = self.class_of(vertex);
        let others = class & !(1 << vertex);
        let last = rank + others.count_ones() as usize;
        self.place(others, rank);
        self.place(1 << vertex, last);
        self.ranks[vertex] = last as u8;
        self.changed |= 1 << vertex;
    }

    /// Gives each member of the class at a rank a class of its own.
    fn individualise_all(&mut self, rank: usize) {
        let class = self.classes[rank];
        for (own, vertex) in (rank..).zip(members(class)) {
            self.place(1 << vertex, own);
            self.ranks[vertex] = own as u8;
        }
        self.changed |= class & (class - 1);
    }

    /// One round of refinement. It splits each class by the *signatures* of its members, which hash
    /// their edges to the vertices that have just changed class. The least signature comes first.
    pub fn refine_once(&mut self, graph: &Adjacency) {
        let changed = std::mem::take(&mut self.changed);
        let ranks = self.ranks;
        // In the first round on a graph without symbols, every edge has the same hash.
        let is_uniform = changed == self.classes[0];
        let hash_of = |ends: u64, hashes: &[u64; MOST_VERTICES]| match ends & changed {
            ends if is_uniform => u64::from(ends.count_ones()) * hashes[0],
            ends => members(ends).map(|end| hashes[usize::from(ranks[end]) % MOST_VERTICES]).sum(),
        };
        let signature = |vertex: usize| {
            if graph.is_directed {
                hash_of(graph.predecessors[vertex], &HASHES[0])
                    + hash_of(graph.successors[vertex], &HASHES[1])
            } else {
                hash_of(graph.successors[vertex], &HASHES[0])
            }
        };
        // If few vertices have changed, as in a long path, then few classes can split.
        let mut ranks_to_try = self.open_ranks;
        if 4 * changed.count_ones() < self.vertices.count_ones() {
            let ends = |vertex: usize| graph.successors[vertex] | graph.predecessors[vertex];
            let touched =
                members(changed).fold(0, |all, vertex| all | ends(vertex)) & self.vertices;
            ranks_to_try &= members(touched).fold(0, |all, vertex| all | 1 << ranks[vertex]);
        }
        let mut signatures = [0; MOST_VERTICES];
        for first_rank in members(ranks_to_try) {
            let mut rest = self.classes[first_rank];
            let (mut least, mut most) = (u64::MAX, 0);
            for vertex in members(rest) {
                signatures[vertex] = signature(vertex);
                least = least.min(signatures[vertex]);
                most = most.max(signatures[vertex]);
            }
            if least == most {
                continue;
            }
            // Each pass takes out the members with the least signature, and finds the next least.
            let mut rank = first_rank;
            while rest != 0 {
                let mut class = 0;
                let mut size = 0;
                let mut next = u64::MAX;
                for vertex in members(rest) {
                    let is_least = signatures[vertex] == least;
                    class |= u64::from(is_least) << vertex;
                    size += usize::from(is_least);
                    next = next.min(if is_least { u64::MAX } else { signatures[vertex] });
                    self.ranks[vertex] = rank as u8;
                }
                self.place(class, rank);
                rest ^= class;
                self.changed |= rest;
                rank += size;
                least = next;
            }
        }
    }

    /// Splits classes until the partition is equitable.
    pub fn refine(&mut self, graph: &Adjacency) {
        while self.changed != 0 && self.open_ranks != 0 {
            self.refine_once(graph);
        }
    }

    /// Whether every order of the members of a class gives the same graph. That is so if they have
    /// the same edges to the outside, and among themselves have either no edges or all of them.
    fn are_twins(&self, class: u64, graph: &Adjacency) -> bool {
        let first = class.trailing_zeros() as usize;
        let is_clique = graph.successors[first] & class != 0;
        let outside = self.vertices & !class;
        members(class).all(|vertex| {
            let inner = if is_clique { class & !(1 << vertex) } else { 0 };
            graph.successors[vertex] & self.vertices == graph.successors[first] & outside | inner
                && (graph.predecessors[vertex] ^ graph.predecessors[first]) & outside == 0
        })
    }
}

/// A labelling of a graph, which is a leaf of the search.
pub struct Labelling {
    /// The new label of each vertex.
    pub labels: Map,
    /// The successors of each label. The rows past the last label mean nothing.
    pub successors: Rows,
    /// The vertex that was individualised at each depth on the way to the leaf.
    path: Map,
}

struct Automorphism {
    images: Map,
    /// The vertices that are not their own images.
    moved: u64,
}

/// The scratch space of the search. One labeller serves any number of graphs.
pub struct SmallLabeller {
    /// Room for the first leaf, the best one and the newest one.
    leaves: [Labelling; 3],
    /// The index of the leaf with the least graph so far. The first leaf has the index 0.
    best: Option<usize>,
    path: Map,
    automorphisms: Vec<Automorphism>,
}

impl Default for SmallLabeller {
    fn default() -> Self {
        const NO_MAP: Map = [0; MOST_VERTICES];
        const BLANK: Labelling =
            Labelling { labels: NO_MAP, successors: [0; MOST_VERTICES], path: NO_MAP };
        Self { leaves: [BLANK; 3], best: None, path: NO_MAP, automorphisms: Vec::new() }
    }
}

impl SmallLabeller {
    /// The canonical labelling of a graph whose vertices are coloured by a partition. Some rounds
    /// of refinement may have been done already. The labels follow the order of the classes.
    pub fn label(
        &mut self,
        graph: &Adjacency,
        partition: &mut Partition,
        meter: &mut Meter<'_>,
    ) -> Result<&Labelling, Stop> {
        self.best = None;
        self.automorphisms.clear();
        self.search(graph, partition, 0, 0, meter)?;
        Ok(&self.leaves[self.best.expect("a search reaches a leaf")])
    }

    /// Searches below a partition, in which the `fixed` vertices have been individualised. Returns
    /// the depth at which the search should resume, which is less than `depth` if an automorphism
    /// makes the rest of this branch redundant.
    fn search(
        &mut self,
        graph: &Adjacency,
        partition: &mut Partition,
        depth: usize,
        mut fixed: u64,
        meter: &mut Meter<'_>,
    ) -> Result<usize, Stop> {
        meter(1 + partition.vertices.count_ones() as usize / 2)?;
        let class = loop {
            partition.refine(graph);
            let Some(rank) = members(partition.open_ranks).next() else {
                return Ok(self.reach_leaf(graph, partition, depth));
            };
            let class = partition.classes[rank];
            if !partition.are_twins(class, graph) {
                break class;
            }
            partition.individualise_all(rank);
            fixed |= class;
        };
        let mut searched = 0;
        while let Some(vertex) = members(class & !searched).next() {
            let mut finer = partition.clone();
            finer.individualise(vertex);
            self.path[depth] = vertex as u8;
            let back = self.search(graph, &mut finer, depth + 1, fixed | 1 << vertex, meter)?;
            if back < depth {
                return Ok(back);
            }
            searched = self.orbits_of(searched | 1 << vertex, fixed);
        }
        Ok(depth)
    }

    /// The orbits of some vertices, under the known automorphisms that keep the `fixed` ones.
    fn orbits_of(&self, mut vertices: u64, fixed: u64) -> u64 {
        loop {
            let before = vertices;
            for map in self.automorphisms.iter().filter(|map| map.moved & fixed == 0) {
                members(vertices & map.moved)
                    .for_each(|vertex| vertices |= 1 << map.images[vertex]);
            }
            if vertices == before {
                return vertices;
            }
        }
    }

    /// Records a leaf, or the automorphism that it reveals. Returns the depth at which the search
    /// should resume.
    fn reach_leaf(&mut self, graph: &Adjacency, partition: &Partition, depth: usize) -> usize {
        let Partition { ranks, vertices, classes, .. } = partition;
        let newest = self.best.map_or(0, |best| 1 + best % 2);
        let leaf = &mut self.leaves[newest];
        leaf.labels = *ranks;
        leaf.path = self.path;
        for vertex in members(*vertices) {
            let heads = members(graph.successors[vertex] & vertices);
            leaf.successors[usize::from(ranks[vertex])] =
                heads.fold(0, |row, head| row | 1 << ranks[head]);
        }
        let Some(best) = self.best else {
            self.best = Some(newest);
            return depth;
        };
        let order = vertices.count_ones() as usize;
        let rows = |leaf: usize| &self.leaves[leaf].successors[..order];
        if let Some(same) = [0, best].into_iter().find(|&leaf| rows(leaf) == rows(newest)) {
            // Everything below the point where the two paths diverge is the image of a branch that
            // has been searched.
            let same = &self.leaves[same];
            let mut map = Automorphism { images: [0; MOST_VERTICES], moved: 0 };
            for vertex in members(*vertices) {
                let image = classes[usize::from(same.labels[vertex])];
                map.images[vertex] = image.trailing_zeros() as u8;
                map.moved |= 1 << vertex & !image;
            }
            self.automorphisms.push(map);
            return same.path.iter().zip(&self.path).take_while(|(a, b)| a == b).count();
        }
        // Graphs are ordered as their sorted lists of edges. So the lesser is the one that has the
        // first edge that the other lacks.
        let difference = rows(newest).iter().zip(rows(best)).find(|(new, old)| new != old);
        if difference.is_some_and(|(new, old)| new.reverse_bits() > old.reverse_bits()) {
            self.best = Some(newest);
        }
        depth
    }
}
