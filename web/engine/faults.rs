//! Errors and warnings as data, for the page to lay out.

use crate::protocol::{Fault, Place, Range};
use upstar::editing::utf16_offset;
use upstar::{Error, ErrorKind, Span};

/// The most bytes of a line that are shown on each side of a place, and of the place itself.
const WINDOW: usize = 100;

/// A range of bytes of a text, as the page counts it.
pub fn page_range(text: &str, bytes: &std::ops::Range<usize>) -> Range {
    Range(utf16_offset(text, bytes.start), utf16_offset(text, bytes.end))
}

/// The start of the first line of a text.
fn opening(text: &str) -> &str {
    text[..text.floor_char_boundary(WINDOW)].lines().next().unwrap_or_default()
}

fn place(span: &Span, label: Option<&String>) -> Place {
    let text = span.source().text();
    let mut bytes = span.range();
    if opening(&text[bytes.start..]).trim().is_empty() {
        // There is nothing to mark at the end of a line, so the last visible character stands in.
        bytes.end = text[..bytes.start].trim_end().len();
        bytes.start = text.floor_char_boundary(bytes.end.saturating_sub(1));
    }
    bytes.end = bytes.start + text[bytes.clone()].trim_end().len();
    let before = &text[text.ceil_char_boundary(bytes.start.saturating_sub(WINDOW))..bytes.start];
    let marked = opening(&text[bytes.clone()]);
    Place {
        source: span.source().name().into(),
        range: page_range(text, &bytes),
        before: before.rsplit('\n').next().unwrap_or_default().trim_start().into(),
        marked: marked.into(),
        after: opening(&text[bytes.start + marked.len()..]).trim_end().into(),
        label: label.cloned(),
    }
}

pub fn fault(error: &Error) -> Fault {
    let own = error.span().map(|span| place(span, None));
    let related = error.related().iter().map(|(span, label)| place(span, Some(label)));
    Fault {
        message: error.message().into(),
        is_limit: error.kind() != ErrorKind::Mistake,
        places: own.into_iter().chain(related).collect(),
        notes: error.notes().to_vec(),
        help: error.help().map(Into::into),
    }
}
