//! The store of loopy values, as one graph whose exits are short games.
//!
//! Stoppers, the games in which alternating play always ends, are interned in their simplest form,
//! so two stoppers are equivalent exactly when they are the same [`Node`]. Nodes that are not
//! stoppers must be compared by play.

use crate::base::budget::Stop;
use crate::theory::{Id, Player, Store};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// A game that is, or may be, loopy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Node {
    /// A canonical form of the short games' [`Store`].
    Short(Id),
    /// A vertex of a [`LoopyStore`].
    Loopy(u32),
    /// A vertex of a [`LoopyGraph`] that is being simplified and is not yet stored.
    Open(u32),
}

impl Node {
    pub const ZERO: Self = Self::Short(Id::ZERO);
    /// The game `{on |}`, in which Left can pass for ever. It is the first vertex of every store.
    pub const ON: Self = Self::Loopy(0);
    /// The negative of `on`.
    pub const OFF: Self = Self::Loopy(1);

    pub fn short(self) -> Option<Id> {
        if let Self::Short(id) = self { Some(id) } else { None }
    }

    /// The index of an open node.
    pub(super) fn open(self) -> Option<usize> {
        if let Self::Open(at) = self { Some(at as usize) } else { None }
    }
}

/// Left's options and Right's.
pub type NodeOptions = [Vec<Node>; 2];

/// A graph that is not yet stored. Item `i` has the options of `Node::Open(i)`.
pub type LoopyGraph = Vec<NodeOptions>;

/// The position `g - h`, and the player who is to move in it.
pub(super) type DifferenceTurn = (Node, Node, Player);

/// Whether Left wins from some turns.
///
/// Comparisons meet most pairs of nodes with nearby numbers. So an entry holds a block of 4 by 4
/// pairs, with two bits for each turn, and the table is small enough for the processor's cache.
#[derive(Default)]
pub(super) struct TurnTable(FxHashMap<u64, u64>);

impl TurnTable {
    /// The key of a turn's block, and the place of its bits there.
    #[inline(always)]
    fn locate((g, h, mover): DifferenceTurn) -> (u64, u32) {
        let split = |node| {
            let (kind, index) = match node {
                Node::Short(Id(index)) => (0, index),
                Node::Loopy(index) => (1, index),
                Node::Open(index) => (2, index),
            };
            (u64::from(index & !3 | kind), index & 3)
        };
        let [(block_of_g, row), (block_of_h, column)] = [g, h].map(split);
        (block_of_g << 32 | block_of_h, 16 * row + 4 * column + 2 * mover as u32)
    }

    #[inline(always)]
    pub fn get(&self, turn: DifferenceTurn) -> Option<bool> {
        let (block, place) = Self::locate(turn);
        let bits = self.0.get(&block)? >> place;
        (bits & 1 == 1).then_some(bits & 2 == 2)
    }

    pub fn insert(&mut self, turn: DifferenceTurn, left_wins: bool) {
        debug_assert_ne!(self.get(turn), Some(!left_wins), "a turn has one winner");
        let (block, place) = Self::locate(turn);
        *self.0.entry(block).or_default() |= (1 | u64::from(left_wins) << 1) << place;
    }
}

/// A stored loopy game. None of its options is open.
pub struct LoopyVertex {
    pub options: NodeOptions,
    pub is_stopper: bool,
    /// The vertices of its strongly connected component, which are stored together.
    pub component: Range<u32>,
}

/// A sum or a negative of stored games.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum LoopyOperation {
    Sum(Node, Node),
    Negative(Node),
}

/// The loopy values of one engine, with the caches of the operations on them.
pub struct LoopyStore {
    pub vertices: Vec<LoopyVertex>,
    /// The value of each form that has been met whose options are all stoppers.
    pub(super) forms: FxHashMap<NodeOptions, Node>,
    /// The stoppers that lie on cycles, grouped by those of their options that are short games.
    /// Equal stoppers in simplest form have the same short options, so only one group need be
    /// searched for a match.
    pub(super) cyclic: FxHashMap<NodeOptions, Vec<Node>>,
    /// Whether Left wins the difference of two nodes, on each side.
    pub(super) order: [TurnTable; 2],
    /// The given side of each sum and negative that has been computed.
    pub(super) results: FxHashMap<(LoopyOperation, Player), Node>,
}

impl Default for LoopyStore {
    fn default() -> Self {
        let mut store = Self {
            vertices: Vec::new(),
            forms: FxHashMap::default(),
            cyclic: FxHashMap::default(),
            order: Default::default(),
            results: FxHashMap::default(),
        };
        for player in Player::BOTH {
            let only_passes = player.sides(vec![Node::Open(0)], Vec::new());
            let added = store.add(vec![only_passes], true);
            assert_eq!(added, [player.pick(Node::ON, Node::OFF)]);
        }
        store
    }
}

/// Those of each player's options that are short games.
pub(super) fn short_options(options: &NodeOptions) -> NodeOptions {
    options
        .each_ref()
        .map(|side| side.iter().copied().filter(|node| node.short().is_some()).collect())
}

/// The options with each open node replaced by `replace` of its index. The result is sorted, and
/// has no repeats.
pub(super) fn substituted(options: &NodeOptions, replace: impl Fn(usize) -> Node) -> NodeOptions {
    options.each_ref().map(|side| {
        let mut side: Vec<Node> =
            side.iter().map(|&node| node.open().map_or(node, &replace)).collect();
        side.sort_unstable();
        side.dedup();
        side
    })
}

/// Each node of a graph of `count` nodes, paired with each player.
pub(super) fn nodes_and_players(count: usize) -> impl Iterator<Item = (usize, Player)> {
    (0..count).flat_map(|at| Player::BOTH.map(|player| (at, player)))
}

/// The graph with every move to the open node `from` leading to `to` instead.
pub(super) fn redirected(graph: &[NodeOptions], from: usize, to: Node) -> LoopyGraph {
    let target = |at: usize| if at == from { to } else { open(at) };
    graph.iter().map(|options| substituted(options, target)).collect()
}

/// The open node with this index.
pub(super) fn open(at: usize) -> Node {
    Node::Open(at as u32)
}

impl LoopyStore {
    /// Stores one strongly connected component without simplifying it, and returns its nodes. If
    /// `is_stopper` is set, the component must be new and in simplest form.
    pub(super) fn add(&mut self, graph: LoopyGraph, is_stopper: bool) -> Vec<Node> {
        let component = self.vertices.len() as u32..(self.vertices.len() + graph.len()) as u32;
        debug_assert!(!is_stopper || self.is_graph_of_stoppers(&graph));
        let stored = |at: usize| Node::Loopy(component.start + at as u32);
        for (open, own) in graph.into_iter().zip(component.clone().map(Node::Loopy)) {
            let options = substituted(&open, stored);
            if is_stopper {
                self.forms.insert(options.clone(), own);
                if open.iter().flatten().any(|node| node.open().is_some()) {
                    self.cyclic.entry(short_options(&open)).or_default().push(own);
                }
            }
            self.vertices.push(LoopyVertex { options, is_stopper, component: component.clone() });
        }
        component.map(Node::Loopy).collect()
    }

    /// Whether a node is known to be a stopper. An open node never is.
    pub fn is_stopper(&self, node: Node) -> bool {
        match node {
            Node::Short(_) => true,
            Node::Loopy(at) => self.vertices[at as usize].is_stopper,
            Node::Open(_) => false,
        }
    }
}

/// The two stores that loopy values refer to. The operations on loopy games are methods of this
/// pair.
pub struct Loopy<'a> {
    pub store: &'a mut Store,
    pub graphs: &'a mut LoopyStore,
}

impl Loopy<'_> {
    /// A player's options from any kind of node. `open` is the graph that open nodes refer to.
    pub(super) fn options(
        &mut self,
        open: &[NodeOptions],
        node: Node,
        player: Player,
    ) -> Result<Vec<Node>, Stop> {
        let mut options = Vec::new();
        self.list_options(open, node, player, &mut options).map(|()| options)
    }

    /// Like [`Self::options`], but it fills a buffer.
    pub(super) fn list_options(
        &mut self,
        open: &[NodeOptions],
        node: Node,
        player: Player,
        out: &mut Vec<Node>,
    ) -> Result<(), Stop> {
        out.clear();
        match node {
            Node::Short(id) => {
                let indices = self.store.option_indices(id, player)?;
                out.extend(indices.map(|index| Node::Short(self.store.option(index))));
            }
            Node::Loopy(at) => out.extend(&self.graphs.vertices[at as usize].options[player]),
            Node::Open(at) => out.extend(&open[at as usize][player]),
        }
        Ok(())
    }

    /// Whether number avoidance applies to a sum of these two games. That is so if `number` is a
    /// number and `other` is a loopy stopper; then neither player need move in `number`.
    pub(super) fn is_avoided(&self, number: Node, other: Node) -> bool {
        number.short().is_some_and(|id| self.store.is_number(id))
            && other.short().is_none()
            && self.graphs.is_stopper(other)
    }
}
