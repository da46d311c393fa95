//! A *slot*: the room that a position's key has for the value of one field.
//!
//! A slot encodes a value as a fixed number of *digits*. Each digit is a natural number below its
//! *radix*, which the slot fixes and which is at most 2^64. A slot starts as narrow as it can be,
//! and is widened for each value that must fit.
//!
//! The encoding is one to one, so equal positions have equal keys. [`encoding`](super::encoding)
//! does the same encoding in word code, and the two must agree.

use super::graph_changes::GraphChanges;
use super::packed_slots::{PackedSlot, can_be_packed};
use super::sparse_planes::{SparsePlanes, pieces, scarce_symbols};
use crate::board::{EMPTY, Graph, Grid, Shape};
use crate::compiler::stage::{Domain, LONGEST_LIST, MOST_BITS, Skeleton, Unsupported};
use crate::language::value::{Type, Value};
use smallvec::SmallVec;
use std::sync::Arc;

/// A slot can hold an int only if its magnitude is below this. So the slot's ends, and the distance
/// between them, fit a signed word even after a margin has doubled them.
const LARGEST_INT: u64 = 1 << 58;

/// The most values in a [`KeySlot::Choice`]. Encoding one is a linear search.
const MOST_CHOICES: usize = 256;

/// How the values of one field, or of a part of one, are encoded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum KeySlot {
    /// One digit: the int minus `least`.
    Int {
        least: i64,
        most: i64,
    },
    /// One digit: the index of the value in this list, which is in increasing order. It serves every
    /// type that has no slot of its own.
    Choice(Vec<Value>),
    Tuple(Vec<KeySlot>),
    /// One digit for the length minus `shortest`, and then the digits of `longest` items. The
    /// digits of the items that the list lacks are zeros.
    List {
        item: Box<KeySlot>,
        shortest: usize,
        longest: usize,
    },
    /// A text, or a list of small items.
    Packed(Box<PackedSlot>),
    /// A mask over the domain, with one digit for each word.
    Set(Domain),
    /// A mask of cells for each symbol. An empty cell is in none of them.
    Grid {
        shape: Shape,
        symbols: Vec<char>,
        /// The symbols that it has room for only a few of, and how many (see `sparse_planes`).
        scarce: Vec<(char, usize)>,
    },
    /// A mask of vertices for each symbol. Then come the mask of all the vertices and the mask of
    /// the edges, each only if it can change.
    Graph {
        skeleton: Arc<Skeleton>,
        symbols: Vec<char>,
        loses_vertices: bool,
        changes_edges: bool,
    },
}

/// What decides the kinds of slot that a game's fields get, besides their types.
pub struct SlotPolicy<'p> {
    pub graph_changes: &'p GraphChanges,
    /// Whether the rules make new texts. If not, a text is one of a few labels.
    pub builds_texts: bool,
    /// Whether lists of small items are packed.
    pub packs_lists: bool,
}

/// How many bits a digit needs.
pub fn bits_for(radix: u128) -> usize {
    (radix - 1).checked_ilog2().map_or(0, |log| log as usize + 1)
}

/// Widens the shortest and the longest length of a list's slot, to hold `len`. No list is longer
/// than `limit`.
pub fn widen_lengths(
    [shortest, longest]: [&mut usize; 2],
    len: usize,
    limit: usize,
    margin: bool,
) -> Result<(), Unsupported> {
    if len > limit {
        return Err(Unsupported::LONG_LIST);
    }
    if len < *shortest {
        *shortest = 0;
    }
    if len > *longest {
        *longest = if margin { (len + len / 4).min(limit) } else { len };
    }
    Ok(())
}

/// Adds the radices of the words of a mask of `size` bits.
fn add_mask_radices(size: usize, radices: &mut Vec<u128>) {
    radices.extend((0..size).step_by(64).map(|start| 1 << (size - start).min(64)));
}

/// Adds the digits of a mask. It fails if a place is `None`.
fn write_mask(
    size: usize,
    places: impl Iterator<Item = Option<usize>>,
    digits: &mut Vec<u64>,
) -> Option<()> {
    let start = digits.len();
    digits.resize(start + size.div_ceil(64), 0);
    for place in places {
        digits[start + place? / 64] |= 1 << (place? % 64);
    }
    Some(())
}

/// Takes the digits of a mask, and returns its places.
fn read_mask(size: usize, digits: &mut dyn Iterator<Item = u64>) -> Vec<usize> {
    let words: Vec<u64> = digits.take(size.div_ceil(64)).collect();
    (0..size).filter(|place| words[place / 64] >> (place % 64) & 1 == 1).collect()
}

/// Adds a *plane* for each of `symbols`: the mask of the cells or vertices that hold it. `marks`
/// gives the index of each cell or vertex, and its symbol. It fails if one has a symbol that is
/// neither empty nor among `symbols`.
fn write_planes(
    size: usize,
    symbols: &[char],
    marks: &[(usize, char)],
    digits: &mut Vec<u64>,
) -> Option<()> {
    if !marks.iter().all(|(_, symbol)| *symbol == EMPTY || symbols.contains(symbol)) {
        return None;
    }
    symbols.iter().try_for_each(|&symbol| {
        let holders = marks.iter().filter(|mark| mark.1 == symbol);
        write_mask(size, holders.map(|&(place, _)| Some(place)), digits)
    })
}

/// Takes a mask for each of `symbols`, and returns the symbol on each place.
fn read_planes(size: usize, symbols: &[char], digits: &mut dyn Iterator<Item = u64>) -> Vec<char> {
    let mut marks = vec![EMPTY; size];
    for &symbol in symbols {
        read_mask(size, digits).into_iter().for_each(|place| marks[place] = symbol);
    }
    marks
}

/// Adds to a sorted list of the symbols that need a plane.
fn add_symbols(symbols: &mut Vec<char>, more: impl Iterator<Item = char>) {
    symbols.extend(more.filter(|&symbol| symbol != EMPTY));
    symbols.sort_unstable();
    symbols.dedup();
}

impl KeySlot {
    /// The narrowest slot for a type. A grid or a graph takes its shape or its skeleton from the
    /// `sample`. There is no sample for the items of an empty list.
    pub fn new(
        ty: &Type,
        sample: Option<&Value>,
        policy: &SlotPolicy<'_>,
    ) -> Result<Self, Unsupported> {
        let needed = sample.ok_or(Unsupported::NO_SAMPLE);
        Ok(match ty {
            Type::Int => Self::Int { least: 0, most: 0 },
            Type::Tuple(types) => {
                let part =
                    |(at, ty)| Self::new(ty, sample.map(|tuple| tuple.part(at)).as_ref(), policy);
                Self::Tuple(types.iter().enumerate().map(part).collect::<Result<_, _>>()?)
            }
            Type::Text if policy.builds_texts => {
                let symbols = sample.map(|text| Value::list(text.text().chars()));
                let as_list = Type::list(Type::Symbol);
                let policy = SlotPolicy { packs_lists: true, ..*policy };
                let mut slot = Self::new(&as_list, symbols.as_ref(), &policy)?;
                if let Self::Packed(packed) = &mut slot {
                    packed.is_text = true;
                }
                slot
            }
            Type::List(member) => {
                let items = sample.map_or(&[][..], |list| list.items());
                let item = Self::new(member, items.first(), policy)?;
                if policy.packs_lists && can_be_packed(member) {
                    let len = items.len().min(MOST_BITS);
                    let member = Type::clone(member);
                    let slot =
                        PackedSlot { member, item, shortest: len, longest: len, is_text: false };
                    return Ok(Self::Packed(slot.into()));
                }
                let len = items.len().min(LONGEST_LIST);
                Self::List { item: item.into(), shortest: len, longest: len }
            }
            Type::Set(_) => Self::Set(Domain::Listed([].into())),
            Type::Grid => {
                let shape = needed?.grid().shape();
                if !(1..=MOST_BITS).contains(&(shape.area() as usize)) {
                    return Err(Unsupported::GRID_SIZE);
                }
                Self::Grid { shape, symbols: Vec::new(), scarce: scarce_symbols(needed?.grid()) }
            }
            Type::Graph | Type::Digraph => {
                let changes = policy.graph_changes;
                let skeleton = Skeleton::of(needed?.graph(), &changes.edges);
                let skeleton = skeleton.ok_or(Unsupported::GRAPH_SIZE)?.into();
                let GraphChanges { loses_vertices, changes_edges, .. } = *changes;
                Self::Graph { skeleton, symbols: Vec::new(), loses_vertices, changes_edges }
            }
            Type::Bool => Self::Choice(vec![false.into(), true.into()]),
            Type::Symbol => Self::Choice(vec![sample.cloned().unwrap_or(EMPTY.into())]),
            Type::Player | Type::Outcome => Self::Choice(vec![Value::from_scalar(ty, 0)]),
            _ => Self::Choice(vec![needed?.clone()]),
        })
    }

    /// If this slot and the type are for graphs: a slot with the same skeleton, which allows the
    /// changes of another game too.
    pub fn for_graph(&self, ty: &Type, policy: &SlotPolicy<'_>) -> Option<Self> {
        let mut slot = self.clone();
        let Self::Graph { skeleton, loses_vertices, changes_edges, .. } = &mut slot else {
            return None;
        };
        *loses_vertices |= policy.graph_changes.loses_vertices;
        *changes_edges |= policy.graph_changes.changes_edges;
        (ty.is_graph() && skeleton.is_directed == (*ty == Type::Digraph)).then_some(slot)
    }

    /// Widens the slot until it has room for a value. With a `margin`, a range that grows takes
    /// more than it needs, so that it grows seldom. After a failure the slot may be partly widened.
    pub fn make_room(&mut self, value: &Value, margin: bool) -> Result<(), Unsupported> {
        match self {
            Self::Int { least, most } => {
                let int = value.int();
                if int.unsigned_abs() >= LARGEST_INT {
                    return Err(Unsupported::LARGE_INT);
                }
                let end = if margin { int * 2 + int.signum() } else { int };
                if int < *least {
                    *least = end;
                } else if int > *most {
                    *most = end;
                }
            }
            Self::Choice(values) if values.contains(value) => {}
            Self::Choice(values) if values.len() < MOST_CHOICES => {
                values.insert(values.partition_point(|other| other < value), value.clone());
            }
            Self::Choice(_) => return Err(Unsupported::MANY_VALUES),
            Self::Tuple(parts) => {
                for (at, part) in parts.iter_mut().enumerate() {
                    part.make_room(&value.part(at), margin)?;
                }
            }
            Self::List { item, shortest, longest } => {
                widen_lengths([shortest, longest], value.items().len(), LONGEST_LIST, margin)?;
                value.items().iter().try_for_each(|each| item.make_room(each, margin))?;
            }
            Self::Packed(packed) => {
                packed.make_room(value, margin)?;
                if packed.has_wide_items() {
                    *self = packed.unpacked().ok_or(Unsupported::LONG_LIST)?;
                }
            }
            Self::Set(domain) => {
                if value.items().iter().any(|member| domain.place(member).is_none()) {
                    let members = domain.members().chain(value.items().iter().cloned());
                    *domain = Domain::of(members).ok_or(Unsupported::MANY_MEMBERS)?;
                }
            }
            Self::Grid { shape, symbols, scarce } => {
                let grid = value.grid();
                if grid.shape() != *shape {
                    return Err(Unsupported::GRID_SHAPE);
                }
                scarce.retain(|&(symbol, most)| pieces(grid, symbol) <= most);
                add_symbols(symbols, grid.symbols().into_iter().map(|mark| mark.1));
            }
            Self::Graph { symbols, .. } => {
                add_symbols(symbols, value.graph().vertices().iter().map(|vertex| vertex.1));
                self.write(value, &mut Vec::new()).ok_or(Unsupported::OTHER_GRAPH)?;
            }
        }
        Ok(())
    }

    /// Gives a digit to each item of its packed lists of ints. Such a list is slower, but the rules
    /// may then put ints of any size into a copy of it.
    pub fn unpack_lists(&mut self) {
        match self {
            Self::Tuple(parts) => parts.iter_mut().for_each(Self::unpack_lists),
            Self::List { item, .. } => item.unpack_lists(),
            Self::Packed(packed) if let Some(unpacked) = packed.unpacked() => *self = unpacked,
            _ => {}
        }
    }

    /// The radix of each of the slot's digits.
    pub fn radices(&self) -> Vec<u128> {
        let mut radices = Vec::new();
        self.add_radices(&mut radices);
        radices
    }

    fn add_radices(&self, radices: &mut Vec<u128>) {
        match self {
            Self::Int { least, most } => radices.push(u128::from(most.abs_diff(*least)) + 1),
            Self::Choice(values) => radices.push(values.len() as u128),
            Self::Tuple(parts) => parts.iter().for_each(|part| part.add_radices(radices)),
            Self::List { item, shortest, longest } => {
                radices.push((longest - shortest + 1) as u128);
                (0..*longest).for_each(|_| item.add_radices(radices));
            }
            Self::Packed(packed) => {
                radices.push((packed.longest - packed.shortest + 1) as u128);
                add_mask_radices(packed.size(), radices);
            }
            Self::Set(domain) => add_mask_radices(domain.size(), radices),
            Self::Grid { shape, symbols, scarce } => {
                let mut own = Vec::new();
                symbols.iter().for_each(|_| add_mask_radices(shape.area() as usize, &mut own));
                SparsePlanes::new(*shape, symbols, scarce).contract_radices(&mut own);
                radices.extend(own);
            }
            Self::Graph { skeleton, symbols, loses_vertices, changes_edges } => {
                for _ in 0..symbols.len() + usize::from(*loses_vertices) {
                    add_mask_radices(skeleton.order, radices);
                }
                if *changes_edges {
                    add_mask_radices(skeleton.edges.len(), radices);
                }
            }
        }
    }

    pub fn digit_count(&self) -> usize {
        self.radices().len()
    }

    /// Whether the slot holds no collection and no board.
    pub fn is_numeric(&self) -> bool {
        match self {
            Self::Int { .. } | Self::Choice(_) => true,
            Self::Tuple(parts) => parts.iter().all(Self::is_numeric),
            _ => false,
        }
    }

    /// Adds the digits of a value. The result is `None` if the slot has no room for it.
    pub fn write(&self, value: &Value, digits: &mut Vec<u64>) -> Option<()> {
        match self {
            Self::Int { least, most } => {
                let int = value.int();
                (*least..=*most).contains(&int).then(|| digits.push(int.abs_diff(*least)))
            }
            Self::Choice(values) => {
                values.iter().position(|other| other == value).map(|at| digits.push(at as u64))
            }
            Self::Tuple(parts) => parts
                .iter()
                .enumerate()
                .try_for_each(|(at, part)| part.write(&value.part(at), digits)),
            Self::List { item, shortest, longest } => {
                let lacking = longest.checked_sub(value.items().len())?;
                digits.push(value.items().len().checked_sub(*shortest)? as u64);
                value.items().iter().try_for_each(|each| item.write(each, digits))?;
                digits.resize(digits.len() + lacking * item.digit_count(), 0);
                Some(())
            }
            Self::Packed(packed) => packed.write(value, digits),
            Self::Set(domain) => {
                let places = value.items().iter().map(|member| domain.place(member));
                write_mask(domain.size(), places, digits)
            }
            Self::Grid { shape, symbols, scarce } => {
                let grid = Some(value.grid()).filter(|grid| grid.shape() == *shape)?;
                if scarce.iter().any(|&(symbol, most)| pieces(grid, symbol) > most) {
                    return None;
                }
                let marks: Vec<_> =
                    (0..shape.area()).map(|at| (at as usize, grid.get(shape.cell(at)))).collect();
                let mut own = Vec::new();
                write_planes(marks.len(), symbols, &marks, &mut own)?;
                SparsePlanes::new(*shape, symbols, scarce).contract_digits(&mut own);
                digits.extend(own);
                Some(())
            }
            Self::Graph { skeleton, symbols, loses_vertices, changes_edges } => {
                let graph = value.graph();
                let mark = |&(vertex, symbol): &(i64, char)| {
                    let place = usize::try_from(vertex).ok()?;
                    skeleton.vertices.binary_search(&place).is_ok().then_some((place, symbol))
                };
                let marks: SmallVec<[_; 32]> =
                    graph.vertices().iter().map(mark).collect::<Option<_>>()?;
                write_planes(skeleton.order, symbols, &marks, digits)?;
                if *loses_vertices {
                    write_mask(skeleton.order, marks.iter().map(|mark| Some(mark.0)), digits)?;
                } else if marks.len() < skeleton.vertices.len() {
                    return None;
                }
                if *changes_edges {
                    // Both lists are sorted. Each place is taken once, so a repeated edge has none.
                    let mut later = skeleton.edges.iter().enumerate();
                    let place =
                        |edge| later.find(|(_, other)| **other == edge).map(|found| found.0);
                    return write_mask(skeleton.edges.len(), graph.edges().map(place), digits);
                }
                // The slot has no mask of edges, so they must be all those that the vertices induce.
                let has = |vertex: i64| graph.place(vertex).is_some();
                let initial = skeleton.initial_edges.iter().map(|&at| skeleton.edges[at]);
                initial.filter(|edge| has(edge.0) && has(edge.1)).eq(graph.edges()).then_some(())
            }
        }
    }

    /// Takes the digits of one value, and decodes them.
    pub fn read(&self, digits: &mut dyn Iterator<Item = u64>) -> Value {
        let mut next = || digits.next().expect("a key has each digit of its layout");
        match self {
            Self::Int { least, .. } => Value::Int(least + next() as i64),
            Self::Choice(values) => values[next() as usize].clone(),
            Self::Tuple(parts) => {
                Value::tuple(parts.iter().map(|part| part.read(digits)).collect())
            }
            Self::List { item, shortest, longest } => {
                let len = shortest + next() as usize;
                let items: Vec<Value> = (0..*longest).map(|_| item.read(digits)).collect();
                Value::List(items[..len].into())
            }
            Self::Packed(packed) => packed.read(digits),
            Self::Set(domain) => {
                let places = read_mask(domain.size(), digits);
                Value::Set(places.into_iter().map(|place| domain.member(place)).collect())
            }
            Self::Grid { shape, symbols, scarce } => {
                let mut own = digits.take(self.digit_count()).collect();
                SparsePlanes::new(*shape, symbols, scarce).expand_digits(&mut own);
                let marks = read_planes(shape.area() as usize, symbols, &mut own.into_iter());
                Grid::from_fn(*shape, |cell| {
                    shape.index(cell).map_or(EMPTY, |at| marks[at as usize])
                })
                .into()
            }
            Self::Graph { skeleton, symbols, loses_vertices, changes_edges } => {
                let marks = read_planes(skeleton.order, symbols, digits);
                let vertices = if *loses_vertices {
                    read_mask(skeleton.order, digits)
                } else {
                    skeleton.vertices.clone()
                };
                let places = if *changes_edges {
                    read_mask(skeleton.edges.len(), digits)
                } else {
                    skeleton.initial_edges.clone()
                };
                let has = |vertex: i64| vertices.binary_search(&(vertex as usize)).is_ok();
                let edges: Vec<_> = places
                    .into_iter()
                    .map(|at| skeleton.edges[at])
                    .filter(|edge| has(edge.0) && has(edge.1))
                    .collect();
                let ints = vertices.iter().map(|&vertex| vertex as i64);
                let mut graph = Graph::of_kind(skeleton.is_directed, ints, &edges)
                    .expect("a skeleton is within the limits");
                (0..).zip(&vertices).for_each(|(place, &vertex)| graph.mark(place, marks[vertex]));
                graph.into()
            }
        }
    }
}
