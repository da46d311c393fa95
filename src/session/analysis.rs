//! What an editor shows of a file: its mistakes, its outline, and the meaning of each word. The
//! file is parsed and checked, but nothing is evaluated, so this is quick enough to repeat at each
//! keystroke.

use super::help::{self, keywords};
use super::outline::{Part, PartKind};
use crate::base::budget::Budget;
use crate::base::error::Error;
use crate::base::host::Host;
use crate::base::source::{Source, Span};
use crate::base::stack::on_large_stack;
use crate::language::check::{Checker, Unit};
use crate::language::syntax::{Recovered, Token, TokenKind, parse_with_recovery, tokens};
use crate::language::value::Type;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

/// A file that has been checked, however many mistakes it has. A place in it is an offset in bytes
/// of [`Source::text`].
///
/// ```
/// use std::sync::Arc;
/// use upstar::{Source, System, editing::Analysis};
///
/// let source = Source::new("mine", "def half(n) = n / 2\nhalf(true)");
/// let mut file = Analysis::new(Arc::new(System), &source);
/// assert_eq!(file.diagnostics()[0].range, 25..29);
/// assert_eq!(file.hover(21).unwrap().1, "def half(n: int): number");
/// ```
pub struct Analysis {
    source: Arc<Source>,
    /// The text that was checked: `source`, with spaces for the statements that do not parse.
    parsed: Arc<Source>,
    checker: Checker,
    /// The checked statements, which hold the types of local names.
    unit: Unit,
    diagnostics: Vec<Diagnostic>,
    outline: Vec<Part>,
}

/// An error, as an editor shows it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The text to mark. For an error in a file that this one uses, that is a `use` statement.
    pub range: Range<usize>,
    /// The cause, and on further lines any notes and help.
    pub message: String,
}

/// The comment lines directly above a name's line, joined into one line.
fn comment_above(name: &Span) -> String {
    let lines_upward = name.text_before().rsplit('\n').skip(1);
    let mut lines: Vec<&str> =
        lines_upward.map_while(|line| line.strip_prefix('#')).map(str::trim).collect();
    lines.reverse();
    lines.join(" ")
}

impl Analysis {
    /// Parses and checks a file. The host reads any files that it uses.
    pub fn new(host: Arc<dyn Host>, source: &Arc<Source>) -> Self {
        on_large_stack(|| {
            let Recovered { source: parsed, statements, unparsed } = parse_with_recovery(source);
            let mut errors: Vec<Error> = unparsed.into_iter().map(|(_, error)| error).collect();
            let outline = statements.iter().map(Part::of).collect();
            let mut checker = Checker::new(Budget::new(host, None));
            let (unit, mistake) = checker.survey(statements);
            // After a syntax error the checker's mistakes are not shown, because a name may be
            // unknown merely because its definition does not parse.
            if let Some(mistake) = mistake.filter(|_| errors.is_empty()) {
                errors = [mistake.others(), std::slice::from_ref(&mistake)].concat();
            }
            let source = source.clone();
            let mut analysis =
                Self { source, parsed, checker, unit, diagnostics: Vec::new(), outline };
            analysis.diagnostics = errors.iter().map(|error| analysis.diagnostic(error)).collect();
            analysis.diagnostics.sort_by_key(|diagnostic| diagnostic.range.start);
            analysis
        })
    }

    fn diagnostic(&self, error: &Error) -> Diagnostic {
        let (range, origin) = match error.span() {
            Some(span) if span.source.name == self.source.name => (span.range(), String::new()),
            Some(span) => (self.use_that_leads_to(span.source.path()), format!("{span:?}: ")),
            None => (self.use_that_leads_to(None), String::new()),
        };
        let help = error.help().map(|help| format!("help: {help}"));
        let mut lines = vec![format!("{origin}{}", error.message())];
        lines.extend(error.0.notes.iter().cloned().chain(help));
        Diagnostic { range, message: lines.join("\n") }
    }

    /// Where to mark an error in another file: the `use` that names that file, or else the first
    /// `use`, or else the start of this file.
    fn use_that_leads_to(&self, file: Option<&std::path::Path>) -> Range<usize> {
        let uses = || self.outline.iter().filter(|part| part.kind == PartKind::Use);
        let name = file.and_then(|file| file.file_name()?.to_str());
        let names_the_file = |part: &&Part| {
            name.is_some_and(|name| self.source.text[part.range.clone()].contains(name))
        };
        uses().find(names_the_file).or(uses().next()).map_or(0..0, |part| part.range.clone())
    }

    /// Every error that is found without evaluating anything, in order. While there is a syntax
    /// error, mistakes in names and types are not reported.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The statements that parse, in order.
    pub fn outline(&self) -> &[Part] {
        &self.outline
    }

    /// The word that a place is inside, or at either end of.
    fn word_at(&self, place: usize) -> Option<Token<'_>> {
        let mut so_far = tokens(&self.source.text).take_while(|token| token.start <= place);
        so_far.find(|token| token.kind == TokenKind::Word && place <= token.end())
    }

    /// The words to offer at a place, in order: keywords, the names in scope, and the other words
    /// of the same paragraph, which stand in for its local names.
    pub fn completions(&self, place: usize) -> Vec<String> {
        let text = &self.source.text;
        let place = text.floor_char_boundary(place);
        let start = text[..place].rfind("\n\n").unwrap_or(0);
        let end = text[place..].find("\n\n").map_or(text.len(), |length| place + length);
        let is_other_word_of_paragraph = |token: &Token<'_>| {
            token.kind == TokenKind::Word
                && (start..end).contains(&token.start)
                && !(token.start..=token.end()).contains(&place)
        };
        let mut words: BTreeSet<String> = self.checker.names().into_iter().collect();
        words.extend(keywords().map(String::from));
        words.extend(tokens(text).filter(is_other_word_of_paragraph).map(|word| word.text.into()));
        words.into_iter().collect()
    }

    /// If a word is a local name, returns its type and the place where it is bound.
    ///
    /// The checker records where each local is read, but not where it is bound. So the binding is
    /// guessed from the tokens: it is an occurrence of the name that is neither read nor called.
    fn local(&self, word: &Token<'_>) -> Option<(Type, Range<usize>)> {
        let part = self.outline.iter().find(|part| part.range.contains(&word.start))?;
        // The parser's spans may take in the white space after a statement.
        let rest = self.parsed.text[part.range.end..].trim_start();
        let statement = self.parsed.span(part.range.start, self.parsed.text.len() - rest.len());
        let mut reads = self.checker.local_reads(&self.unit, &statement);
        reads.retain(|(name, _)| name.text() == word.text);
        let read_at = |start: usize| reads.iter().find(|(name, _)| name.range().start == start);

        let in_statement = |token: &Token<'_>| part.range.contains(&token.start);
        let statement_tokens: Vec<_> = tokens(&self.source.text).filter(in_statement).collect();
        let binding_at = |[before, name, after]: &[Token<'_>; 3]| {
            let is_called = before.text == "." || after.text == "(";
            let binds = name.text == word.text && !is_called && read_at(name.start).is_none();
            binds.then_some(name.start)
        };
        let bindings: Vec<usize> =
            statement_tokens.array_windows().filter_map(binding_at).collect();

        let distance = |start: usize| start.abs_diff(word.start);
        let (_, ty) = if bindings.contains(&word.start) {
            // A binding takes its type from the nearest read, and prefers one that follows it.
            reads.iter().min_by_key(|(name, _)| {
                let start = name.range().start;
                (start < word.start, distance(start))
            })?
        } else {
            read_at(word.start)?
        };
        // A read belongs to the nearest binding, and prefers one that comes before it.
        let nearest = bindings.iter().min_by_key(|&&start| (start > word.start, distance(start)));
        let binding = nearest.copied().unwrap_or(word.start);
        Some((ty.clone(), binding..binding + word.text.len()))
    }

    /// Whether a word is the name of a call, as in `word(x)` or `x.word`.
    fn is_called(&self, word: &Range<usize>) -> bool {
        let text = &self.source.text;
        text[word.end..].starts_with('(') || text[..word.start].ends_with('.')
    }

    /// The word at a place, and what it means: first its type or its signature, and after a blank
    /// line any help.
    pub fn hover(&mut self, place: usize) -> Option<(Range<usize>, String)> {
        let word = self.word_at(place)?;
        let range = word.start..word.end();
        if let Some((ty, _)) = on_large_stack(|| self.local(&word)) {
            return Some((range, format!("{}: {ty}", word.text)));
        }
        let (name, is_called) = (word.text.to_string(), self.is_called(&range));
        Some((range, self.meaning_in_use(&name, is_called)?))
    }

    /// What a keyword or a name that is not local means, as [`hover`](Self::hover) gives it. An
    /// editor shows this beside a completion.
    pub fn meaning(&mut self, word: &str) -> Option<String> {
        self.meaning_in_use(word, false)
    }

    fn meaning_in_use(&mut self, word: &str, is_called: bool) -> Option<String> {
        let Some((name, heading)) = on_large_stack(|| self.checker.heading(word, is_called)) else {
            return help::hover_text(word);
        };
        let help = help::rules_in(&name.source).unwrap_or_else(|| comment_above(&name));
        Some(format!("{heading}\n\n{help}").trim_end().into())
    }

    /// Where the word at a place is defined, which may be in a file that this one uses. It is
    /// `None` if the word is built in.
    pub fn definition(&mut self, place: usize) -> Option<Span> {
        let word = self.word_at(place)?;
        if let Some((_, binding)) = on_large_stack(|| self.local(&word)) {
            return Some(self.source.span(binding.start, binding.end));
        }
        let (word, is_called) = (word.text.to_string(), self.is_called(&(word.start..word.end())));
        let (name, _) = on_large_stack(|| self.checker.heading(&word, is_called))?;
        let is_built_in = help::rules_in(&name.source).is_some();
        (!is_built_in).then_some(name)
    }
}

impl Drop for Analysis {
    /// Syntax trees are as deep as their input, and dropping them recurses. So they are dropped on
    /// the large stack.
    fn drop(&mut self) {
        on_large_stack(|| {
            self.checker = Checker::new(self.checker.budget.clone());
            self.unit = Unit::default();
        });
    }
}
