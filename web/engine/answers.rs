//! An answer as the page holds it: what to show, and the text of each download.
//!
//! The downloads are written at once, with the answer. So they are always those of the card that
//! offers them, whatever has happened to the rules or to the worker since.

use crate::protocol::{self, Download, Verdict};
use upstar::{Answer, AnswerKind, Format, Style};

/// A browser is slow to lay out more bytes of HTML than this. A longer answer is shown only in
/// part, and offered as a download.
const LONGEST_HTML: usize = 600_000;
/// A table with more rows than this is not even written as HTML, and is offered only as CSV.
const MOST_ROWS: usize = 5_000;
/// How many bytes of such a long answer are shown.
const LONGEST_OPENING: usize = 4_000;
/// An answer of at most this many bytes also fits in the editor, beside its question.
const LONGEST_BRIEF: usize = 60;

/// A format that answers are offered in.
struct Offer {
    format: Format,
    label: &'static str,
    extension: &'static str,
    /// What the file starts with, before the answer.
    preamble: &'static str,
}

const OFFERS: [Offer; 5] = [
    Offer { format: Format::Svg, label: "SVG", extension: "svg", preamble: "" },
    Offer {
        format: Format::Latex,
        label: "LaTeX",
        extension: "tex",
        preamble: "% This is a fragment, and not a whole document: \\input it into yours.\n",
    },
    Offer {
        format: Format::Tikz,
        label: "TikZ",
        extension: "tikz.tex",
        preamble: "% This is a fragment: \\input it into a document that has \\usepackage{tikz}.\n",
    },
    Offer { format: Format::Csv, label: "CSV", extension: "csv", preamble: "" },
    Offer { format: Format::Text, label: "Text", extension: "txt", preamble: "" },
];

pub fn for_page(answer: &Answer) -> protocol::Answer {
    let render = |format| answer.render(format, Style::PLAIN).ok();
    let has_many_rows = answer.rows().nth(MOST_ROWS).is_some();
    let shortened = answer.shortened();
    let html = if shortened.is_some() || has_many_rows { None } else { render(Format::Html) };
    let html = html.filter(|html| html.len() <= LONGEST_HTML);
    let text = shortened.or_else(|| render(Format::Text)).unwrap_or_default();
    let line = text.trim_end();
    let download = |&Offer { format, label, extension, preamble }: &Offer| {
        Some(Download { label, extension, text: [preamble, &render(format)?].concat() })
    };
    let offers = OFFERS.iter().filter(|offer| !has_many_rows || offer.format == Format::Csv);
    protocol::Answer {
        opening: html.is_none().then(|| text[..text.floor_char_boundary(LONGEST_OPENING)].into()),
        html,
        brief: (line.len() <= LONGEST_BRIEF && !line.contains('\n')).then(|| line.into()),
        verdict: match answer.kind() {
            AnswerKind::Passed | AnswerKind::Proved => Some(Verdict::Holds),
            AnswerKind::Failed => Some(Verdict::Fails),
            AnswerKind::Undecided => Some(Verdict::Undecided),
            _ => None,
        },
        proof: answer.proof_statement().map(Into::into),
        downloads: offers.filter_map(download).collect(),
    }
}
