//! Errors and warnings for people: the message, each place in its line of source, the notes, and
//! the help.
//!
//! A *place* is a span of source text that the message points at. The crate `miette` draws the
//! places. It panics on very long lines and echoes control characters, so it is only ever shown a
//! cleaned window of one line, which is a [`Snippet`].

use super::Style;
use crate::base::error::{Details, Error, ErrorKind};
use crate::base::source::Span;
use crate::base::warning::Warning;
use crate::base::wording::counted;
use miette::{
    Diagnostic, GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError,
    MietteSpanContents, SourceCode, SourceSpan, SpanContents,
};
use std::fmt;
use std::ops::Range;

/// The most bytes of a long line that are shown before a place.
const BEFORE: usize = 60;
/// The most bytes of a line that are shown in all.
const WINDOW: usize = 160;

/// At most this many errors follow the first one, which makes twenty. The rest are only counted.
const MOST_OTHERS_SHOWN: usize = 19;

pub fn draw_error(error: &Error, style: Style) -> String {
    let heading = if error.kind() == ErrorKind::Mistake { "error" } else { "stopped" };
    let drawn = |error: &Error| draw(&style.paint("1;31", heading), &error.0, style);
    let (shown, rest) = error.others().split_at(error.others().len().min(MOST_OTHERS_SHOWN));
    let rest = (!rest.is_empty()).then(|| format!("and {}\n", counted(rest.len(), "more mistake")));
    std::iter::once(error).chain(shown).map(drawn).chain(rest).collect::<Vec<_>>().join("\n")
}

pub fn draw_warning(warning: &Warning, style: Style) -> String {
    let mut details = warning.to_error().0;
    details.message = format!("{}:{}: {}", warning.file, warning.line, warning.message);
    draw(&style.paint("1;33", "warning"), &details, style)
}

/// One error or warning. Places that fall in the same window of a line share a snippet.
fn draw(heading: &str, details: &Details, style: Style) -> String {
    let mut out = format!("{heading}: {}\n", cleaned(&details.message));
    let related = details.related.iter().map(|(span, label)| (span, Some(cleaned(label))));
    let mut snippets: Vec<Snippet> = Vec::new();
    for (span, label) in details.span.iter().map(|span| (span, None)).chain(related) {
        match snippets.iter_mut().find(|snippet| snippet.can_show(span)) {
            Some(snippet) => snippet.mark(span, label),
            None => {
                let mut snippet = Snippet::around(span);
                snippet.mark(span, label);
                snippets.push(snippet);
            }
        }
    }
    out.extend(snippets.iter().map(|snippet| snippet.draw(style)));
    let notes = details.notes.iter().map(|note| ("note", note));
    for (kind, text) in notes.chain(details.help.iter().map(|help| ("help", help))) {
        let text = cleaned(text).replace('\n', "\n        ");
        out += &format!("  {}: {text}\n", style.paint("1;36", kind));
    }
    out
}

/// Replaces the characters that could steer a terminal: control codes, and the overrides of text
/// direction. Each replacement has as many bytes as the original, so offsets stay valid.
fn cleaned(text: &str) -> String {
    let harmless = |character: char| match character {
        '\n' | '\t' => character,
        '\0'..' ' | '\x7f' => '?',
        '\u{80}'..='\u{9f}' => '¿',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '\u{fffd}',
        _ => character,
    };
    text.chars().map(harmless).collect()
}

/// A window of one line of source, with the places that are marked in it.
#[derive(Debug)]
struct Snippet {
    /// The place that the window was made for. The snippet is headed by its line and column.
    first: Span,
    /// The bytes of the source that are shown.
    window: Range<usize>,
    /// The cleaned text of the window, with `...` where the line is cut.
    text: String,
    /// The number of bytes in `text` before the window starts.
    lead: usize,
    labels: Vec<LabeledSpan>,
}

/// The span itself, or a nearby one if it has nothing to underline. If only spaces are left on the
/// line where `span` starts, as at the end of the input, the result is the last visible character
/// before it.
fn visible(span: &Span) -> Span {
    let (before, after) = span.source.text.split_at(span.start as usize);
    if !after.lines().next().unwrap_or_default().trim().is_empty() {
        return span.clone();
    }
    let before = before.trim_end();
    span.source.span(before.floor_char_boundary(before.len().saturating_sub(1)), before.len())
}

impl Snippet {
    fn around(span: &Span) -> Self {
        let first = visible(span);
        let text = &first.source.text;
        let at = first.start as usize;
        let line_start = text[..at].rfind('\n').map_or(0, |end| end + 1);
        let line_end = text[at..].find('\n').map_or(text.len(), |length| at + length);
        let start = match line_end - line_start {
            ..=WINDOW => line_start,
            _ => text.ceil_char_boundary(at.saturating_sub(BEFORE)).max(line_start),
        };
        let end = text.floor_char_boundary(start + WINDOW).min(line_end);
        let lead = if start > line_start { "..." } else { "" };
        let trail = if end < line_end { "..." } else { "" };
        let text = format!("{lead}{}{trail}", cleaned(&text[start..end]));
        Self { first, window: start..end, text, lead: lead.len(), labels: Vec::new() }
    }

    fn can_show(&self, span: &Span) -> bool {
        std::sync::Arc::ptr_eq(&span.source, &self.first.source)
            && self.window.contains(&(visible(span).start as usize))
    }

    /// Underlines as much of a span as lies in the window.
    fn mark(&mut self, span: &Span, label: Option<String>) {
        let span = visible(span);
        let start = span.start as usize;
        let end = (span.end as usize).min(self.window.end);
        let offset = start - self.window.start + self.lead;
        self.labels.push(LabeledSpan::new(label, offset, end.saturating_sub(start)));
    }

    fn draw(&self, style: Style) -> String {
        let theme = if style.colour {
            GraphicalTheme::unicode()
        } else {
            GraphicalTheme::unicode_nocolor()
        };
        let handler = GraphicalReportHandler::new_themed(theme).with_links(false);
        let mut report = String::new();
        if self.text.is_empty() || handler.render_report(&mut report, self).is_err() {
            return String::new();
        }
        // miette heads its report with a line of its own, which here is empty.
        report.split_inclusive('\n').skip_while(|line| !line.contains('╭')).collect()
    }
}

/// miette draws only errors, so a snippet is an error with an empty message.
impl fmt::Display for Snippet {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}

impl std::error::Error for Snippet {}

impl Diagnostic for Snippet {
    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.labels.iter().cloned()))
    }
}

impl SourceCode for Snippet {
    /// Gives the whole window whatever is asked for, with the line and column of its first place.
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let name = cleaned(&self.first.source.name);
        let (line, column) = self.first.place();
        let data = self.text.as_bytes();
        let whole = (0, self.text.len()).into();
        Ok(Box::new(MietteSpanContents::new_named(name, data, whole, line - 1, column - 1, 1)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::error::mistake;
    use crate::base::source::Source;

    fn drawn(text: &str, start: usize, end: usize) -> String {
        draw_error(&mistake(&Source::new("f.cgt", text).span(start, end), "no"), Style::PLAIN)
    }

    #[test]
    fn a_place_is_shown_in_its_line() {
        let source = Source::new("f.cgt", "let é = 1\n1 + two + é\n");
        let error = mistake(&source.span(15, 18), "unknown name")
            .with_related(&source.span(4, 6), "defined here")
            .with_help("try `2`");
        let text = draw_error(&error, Style::PLAIN);
        let start = "error: unknown name\n   ╭─[f.cgt:2:5]\n 2 │ 1 + two + é\n   ·     ───\n";
        assert!(text.starts_with(start), "{text}");
        assert!(text.contains("defined here") && text.ends_with("  help: try `2`\n"), "{text}");
    }

    #[test]
    fn a_long_line_is_cut_round_the_place() {
        let text =
            drawn(&format!("{}oops{}", "é".repeat(70_000), "y".repeat(900)), 140_000, 140_004);
        assert!(text.contains("f.cgt:1:70001") && text.contains("éoopsy"), "{text}");
        assert!(text.len() < 600, "{text}");
    }

    #[test]
    fn the_end_of_the_input_points_at_the_last_token() {
        assert!(drawn("1 +\n\n", 5, 5).contains("1 +\n   ·   ─"));
        assert_eq!(drawn("", 0, 0), "error: no\n");
    }

    #[test]
    fn control_characters_are_not_echoed() {
        assert!(!drawn("1 \x1b[2J", 2, 3).contains('\x1b'));
    }
}
