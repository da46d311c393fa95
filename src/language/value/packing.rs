//! Packs values into the bits of a key, and unpacks them.
//!
//! A solver identifies a position by its *key*, a string of bits that holds the position's fields,
//! so any value that can be a field can be packed. A key does not record types: the reader must
//! supply them.

use super::Value;
use super::types::Type;
use crate::board::{Graph, Grid, KeyReader, KeyWriter};
use crate::theory::{Dyadic, Outcome, Winner};
use num_bigint::BigInt;

impl Value {
    /// Appends the value to a key. Two values of one type give the same bits exactly when they are
    /// equal.
    pub fn write(&self, key: &mut KeyWriter<'_>) {
        match self {
            Self::Int(n) => key.integer(*n),
            Self::Bool(_) | Self::Player(_) | Self::Outcome(_) | Self::Symbol(_) => {
                key.integer(self.scalar());
            }
            Self::Cell((row, col)) => [row, col].into_iter().for_each(|part| key.integer(*part)),
            Self::Number(number) => {
                key.natural(number.exponent().into());
                write_bytes(&number.numerator().to_signed_bytes_le(), key);
            }
            Self::Text(text) => write_bytes(text.as_bytes(), key),
            Self::Tuple(parts) => parts.iter().for_each(|part| part.write(key)),
            Self::List(members) | Self::Set(members) => {
                key.natural(members.len() as u64);
                for member in members.iter() {
                    // Most lists hold ints, for which the call would cost more than the writing.
                    if let Self::Int(n) = member { key.integer(*n) } else { member.write(key) }
                }
            }
            Self::Grid(grid) => grid.write(key),
            Self::Graph(graph) => graph.write(key),
            Self::Game(_) | Self::Exhibit(_) => {
                unreachable!("the checker keeps these out of fields")
            }
        }
    }

    /// Reads back a value of this type that `write` appended.
    pub fn read(ty: &Type, key: &mut KeyReader<'_>) -> Self {
        match ty {
            Type::Number => {
                let exponent = key.natural() as u32;
                Dyadic::new(BigInt::from_signed_bytes_le(&read_bytes(key)), exponent).into()
            }
            Type::Text => (*String::from_utf8_lossy(&read_bytes(key))).into(),
            Type::Tuple(parts) => {
                Self::tuple(parts.iter().map(|part| Self::read(part, key)).collect())
            }
            Type::List(member) => {
                Self::List((0..key.natural()).map(|_| Self::read(member, key)).collect())
            }
            Type::Set(member) => {
                Self::Set((0..key.natural()).map(|_| Self::read(member, key)).collect())
            }
            Type::Grid => Grid::read(key).into(),
            Type::Graph | Type::Digraph => Graph::read(key).into(),
            _ => Self::from_scalar(ty, key.integer()),
        }
    }

    /// Encodes an int, a bool, a player, an outcome or a symbol as one machine word. The words are
    /// in the same order as the values.
    #[inline(always)]
    pub fn scalar(&self) -> i64 {
        match self {
            Self::Bool(truth) => (*truth).into(),
            Self::Player(winner) => *winner as i64,
            Self::Outcome(outcome) => outcome.code() as i64,
            Self::Symbol(symbol) => u32::from(*symbol).into(),
            _ => self.int(),
        }
    }

    /// The inverse of [`Self::scalar`], for a value of this type.
    #[inline]
    pub fn from_scalar(ty: &Type, word: i64) -> Self {
        match ty {
            Type::Bool => Self::Bool(word != 0),
            Type::Player => Self::Player(Winner::ALL[word as usize]),
            Type::Outcome => Self::Outcome(Outcome::from_code(word as usize)),
            Type::Symbol => Self::Symbol(char::from_u32(word as u32).unwrap_or_default()),
            _ => Self::Int(word),
        }
    }
}

fn write_bytes(bytes: &[u8], key: &mut KeyWriter<'_>) {
    key.natural(bytes.len() as u64);
    for chunk in bytes.chunks(8) {
        let word = chunk.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
        key.bits(word, 8 * chunk.len() as u32);
    }
}

fn read_bytes(key: &mut KeyReader<'_>) -> Vec<u8> {
    (0..key.natural()).map(|_| key.bits(8) as u8).collect()
}
