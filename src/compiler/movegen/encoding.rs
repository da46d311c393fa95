//! Encodes staged values as the digits of their slots, and decodes them.
//!
//! A *staged* value is one whose contents are words of the generated code (see `compiler::stage`).
//! A *slot* is the room that a key has for one field, as a fixed number of *digits*.
//!
//! This is what [`slots`](super::slots) does to plain values, written as word code. The two must
//! agree, as a key that one makes is read by the other.

use super::slots::KeySlot;
use super::sparse_planes::SparsePlanes;
use crate::compiler::code::Operation::{Add, Less, Subtract};
use crate::compiler::code::{Bits, CodeBuilder, Word};
use crate::compiler::stage::{Staged, Stager, Staging, SymbolPlanes, Unsupported};
use crate::engine::game::packing::OUTGROWN;
use crate::language::value::Type;

/// Digits that are taken one slot at a time.
type Digits<'d> = dyn Iterator<Item = Word> + 'd;

fn take_mask(size: usize, digits: &mut Digits<'_>) -> Bits {
    Bits { size, words: digits.take(size.div_ceil(64)).collect() }
}

fn take_planes(size: usize, symbols: &[char], digits: &mut Digits<'_>) -> Vec<(char, Bits)> {
    symbols.iter().map(|&symbol| (symbol, take_mask(size, digits))).collect()
}

impl KeySlot {
    /// Takes the digits of one value, and decodes them.
    pub fn decode(&self, digits: &mut Digits<'_>, code: &mut CodeBuilder) -> Staged {
        let mut next = || digits.next().expect("there is a word for each digit");
        match self {
            Self::Int { least, .. } => Staged::int(code.compute(Add, next(), *least)),
            Self::Choice(values) => Staged::table(next(), values.iter().cloned().map(Some)),
            Self::Tuple(parts) => {
                Staged::Tuple(parts.iter().map(|part| part.decode(digits, code)).collect())
            }
            Self::List { item, shortest, longest } => {
                let len = code.compute(Add, next(), *shortest);
                let items = (0..*longest).map(|_| item.decode(digits, code)).collect();
                Staged::list_of_length(items, len)
            }
            Self::Packed(packed) => {
                let length = next();
                packed.decode(length, take_mask(packed.size(), digits), code)
            }
            Self::Set(domain) => Staged::mask(domain.clone(), take_mask(domain.size(), digits)),
            Self::Grid { shape, symbols, scarce } => {
                let size = shape.area() as usize;
                let mut own = digits.take(self.digit_count()).collect();
                SparsePlanes::new(*shape, symbols, scarce).expand_words(&mut own, code);
                let planes = take_planes(size, symbols, &mut own.into_iter());
                Staged::grid(*shape, SymbolPlanes { all: Bits::all(size), planes })
            }
            Self::Graph { skeleton, symbols, loses_vertices, changes_edges } => {
                let planes = take_planes(skeleton.order, symbols, digits);
                let all = if *loses_vertices {
                    take_mask(skeleton.order, digits)
                } else {
                    skeleton.all_vertices()
                };
                let edges = changes_edges.then(|| take_mask(skeleton.edges.len(), digits));
                Staged::graph(skeleton, SymbolPlanes { all, planes }, edges)
            }
        }
    }

    /// Adds the digits of a value of the type `ty`. If the slot has no room for the value, the run
    /// ends as [`OUTGROWN`].
    pub fn encode(
        &self,
        stager: &mut Stager<'_>,
        value: &Staged,
        ty: &Type,
        digits: &mut Vec<Word>,
    ) -> Staging<()> {
        match (self, ty) {
            (Self::Int { least, most }, _) => {
                let int = stager.as_word(value)?;
                digits.push(encode_int(int, *least, *most, &mut stager.code));
            }
            (Self::Choice(values), _) => {
                let table = stager.as_table(value, ty)?;
                let index = stager.lookup_word(&table, |value| {
                    values.iter().position(|other| other == value).map_or(-1, |at| at as i64)
                });
                digits.push(encode_int(index, 0, values.len() as i64 - 1, &mut stager.code));
            }
            (Self::Tuple(parts), Type::Tuple(types)) => {
                for (at, (slot, ty)) in parts.iter().zip(types.iter()).enumerate() {
                    let part = stager.part(value, at)?;
                    slot.encode(stager, &part, ty, digits)?;
                }
            }
            (Self::List { item, shortest, longest }, Type::List(member)) => {
                let list = stager.as_list(value, member)?;
                let [least, most] = [*shortest, *longest].map(|len| len as i64);
                digits.push(encode_int(list.len, least, most, &mut stager.code));
                let len = list.len.within(least, most);
                let end = digits.len() + longest * item.digit_count();
                for (at, value) in list.items.iter().enumerate().take(*longest) {
                    let is_used = stager.code.compute(Less, at, len);
                    let mut own = Vec::new();
                    let encode =
                        |stager: &mut Stager<'_>| item.encode(stager, value, member, &mut own);
                    if stager.when(is_used, encode)?.is_none() {
                        // Either the list is never this long, or encoding this item became a
                        // bail-out. In both cases no run needs the later items.
                        break;
                    }
                    for digit in own {
                        digits.push(stager.code.select(is_used, digit, Word::ZERO));
                    }
                }
                digits.resize(end, Word::ZERO);
            }
            (Self::Packed(packed), _) => {
                let list = stager.pack(value, &packed.member, &packed.coding())?;
                let [least, most] = [packed.shortest, packed.longest].map(|len| len as i64);
                digits.push(encode_int(list.len, least, most, &mut stager.code));
                digits.extend(stager.code.resized(&list.bits, packed.size()).words);
            }
            (Self::Set(domain), _) => {
                let mask = stager.as_mask(value)?;
                let fits = stager.fits_in(&mask, domain);
                stager.code.require_else(fits, OUTGROWN);
                digits.extend(stager.reindexed(&mask, domain).words);
            }
            (Self::Grid { shape, symbols, scarce }, _) => {
                let grid = stager.as_grid(value)?;
                if grid.shape != *shape {
                    return Err(Unsupported::GRID_SHAPE.into());
                }
                let code = &mut stager.code;
                for &(symbol, most) in scarce {
                    let plane = grid.cells.plane(symbol, code);
                    let pieces = code.count(&plane);
                    let fits = code.compute(Less, pieces, most + 1);
                    code.require_else(fits, OUTGROWN);
                }
                let mut own = Vec::new();
                encode_planes(&grid.cells, symbols, &mut own, code);
                SparsePlanes::new(*shape, symbols, scarce).contract_words(&mut own, code);
                digits.extend(own);
            }
            (Self::Graph { skeleton, symbols, loses_vertices, changes_edges }, _) => {
                let graph = stager.as_graph(value)?;
                let fits = graph.skeleton == *skeleton
                    && (*changes_edges || graph.edges.is_none())
                    && (*loses_vertices || graph.vertices.all == skeleton.all_vertices());
                if !fits {
                    return Err(Unsupported::OTHER_GRAPH.into());
                }
                encode_planes(&graph.vertices, symbols, digits, &mut stager.code);
                if *loses_vertices {
                    digits.extend(&graph.vertices.all.words);
                }
                if *changes_edges {
                    digits.extend(stager.edges(&graph).words);
                }
            }
            _ => return Err(Unsupported::TYPE.into()),
        }
        Ok(())
    }
}

/// The digit for an int in a slot that runs from `least` to `most`.
fn encode_int(int: Word, least: i64, most: i64, code: &mut CodeBuilder) -> Word {
    let fits = code.lies_within(int, least, most);
    code.require_else(fits, OUTGROWN);
    code.compute(Subtract, int, least).within(0, most - least)
}

/// Adds the planes of `symbols`. A board with any other symbol on it has outgrown its slot.
fn encode_planes(
    board: &SymbolPlanes,
    symbols: &[char],
    digits: &mut Vec<Word>,
    code: &mut CodeBuilder,
) {
    for (_, plane) in board.planes.iter().filter(|(symbol, _)| !symbols.contains(symbol)) {
        let is_unused = code.is_empty(plane);
        code.require_else(is_unused, OUTGROWN);
    }
    for &symbol in symbols {
        digits.extend(board.plane(symbol, code).words);
    }
}
