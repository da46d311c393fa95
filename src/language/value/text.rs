//! The language's `text`, whose length and whose symbol at an index take constant time.
//!
//! An index counts characters, and not bytes. Nearly every text in a game is made of ASCII symbols,
//! and then the two are the same. Any other text keeps its characters beside its bytes.

use crate::board::is_symbol;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, Range};
use std::sync::Arc;

/// An immutable string that is cheap to clone. It compares and prints as a `str` does.
#[derive(Clone)]
pub struct Text(Repr);

#[derive(Clone)]
enum Repr {
    /// Each byte is a symbol.
    Plain(Arc<str>),
    Other(Arc<Decoded>),
}

struct Decoded {
    text: Box<str>,
    length: usize,
    /// The characters if they are all symbols, and otherwise the first that is not.
    symbols: Result<Box<[char]>, char>,
}

/// Whether a byte is a symbol by itself. It agrees with [`is_symbol`] on ASCII, and needs no table.
fn is_ascii_symbol(byte: u8) -> bool {
    byte.is_ascii_graphic() && byte != b'|' && byte != b'"'
}

impl Text {
    /// The number of characters.
    #[inline]
    pub fn length(&self) -> usize {
        match &self.0 {
            Repr::Plain(text) => text.len(),
            Repr::Other(decoded) => decoded.length,
        }
    }

    /// The first character that is not a symbol, such as a space.
    #[inline]
    pub fn first_non_symbol(&self) -> Option<char> {
        match &self.0 {
            Repr::Plain(_) => None,
            Repr::Other(decoded) => decoded.symbols.as_ref().err().copied(),
        }
    }

    /// The symbol at an index. The text must hold only symbols, and be long enough.
    #[inline]
    pub fn symbol(&self, index: usize) -> char {
        match &self.0 {
            Repr::Plain(text) => text.as_bytes()[index].into(),
            Repr::Other(decoded) => decoded.symbols.as_ref().expect("it holds only symbols")[index],
        }
    }

    /// The symbols at some indices, under the same conditions as [`Self::symbol`].
    #[must_use]
    pub fn slice(&self, indices: Range<usize>) -> Self {
        match &self.0 {
            Repr::Plain(text) => Self(Repr::Plain(text[indices].into())),
            Repr::Other(_) => indices.map(|at| self.symbol(at)).collect::<String>().as_str().into(),
        }
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        // A fold has no early exit, so it is vectorised.
        if text.bytes().fold(true, |all, byte| all & is_ascii_symbol(byte)) {
            return Self(Repr::Plain(text.into()));
        }
        let symbols = match text.chars().find(|&character| !is_symbol(character)) {
            Some(odd) => Err(odd),
            None => Ok(text.chars().collect()),
        };
        let length = text.chars().count();
        Self(Repr::Other(Arc::new(Decoded { text: text.into(), length, symbols })))
    }
}

impl Deref for Text {
    type Target = str;

    #[inline(always)]
    fn deref(&self) -> &str {
        match &self.0 {
            Repr::Plain(text) => text,
            Repr::Other(decoded) => &decoded.text,
        }
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for Text {}

impl Ord for Text {
    fn cmp(&self, other: &Self) -> Ordering {
        (**self).cmp(other)
    }
}

impl PartialOrd for Text {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Text {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&**self, f)
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&**self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_test_for_a_symbol_agrees_with_the_general_one() {
        for byte in 0..128 {
            assert_eq!(is_ascii_symbol(byte), is_symbol(byte.into()), "{byte}");
        }
    }
}
