//! The grids and graphs that games are played on, and the packing of them into keys. This module
//! knows nothing of games.

mod graph;
mod grid;
mod key;
mod union_find;

pub use graph::{
    Adjacency, Edge, Graph, Graph6Error, GraphFamily, Partition, SmallLabeller, VertexSet, members,
    ordered_ends,
};
pub use grid::{
    Board, Cell, EDGE, EMPTY, Grid, GridError, Links, Plane, PlaneSymmetry, Planes, Roll, Shape,
    Symmetries, Transform, WILDCARD, Window, Wrap, corners, is_symbol, undirected,
};
pub(crate) use grid::{on_board, with_plane};
pub use key::{KeyReader, KeyWriter};
pub use union_find::UnionFind;
