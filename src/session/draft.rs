//! A program that is being written, in which a mistake stays where it is.
//!
//! A file with a mistake does not run at all. A [`Draft`] instead sorts its statements into three
//! kinds. A statement is *mistaken* if it does not parse or does not check. It is *waiting* if it
//! names a definition that is mistaken or waiting. The rest are *sound*, and can be run.
//!
//! The names of the definitions that are not sound are *withheld*. To use one is an error, so a
//! game with a typo in it is never quietly replaced by a built-in game of the same name.

use super::Session;
use super::outline::{Part, PartKind};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result, mistake};
use crate::base::host::Host;
use crate::base::source::{Source, Span};
use crate::base::stack::on_large_stack;
use crate::language::check::{Binding, Checker};
use crate::language::ir;
use crate::language::syntax::{Token, TokenKind, ast, parse, parse_with_recovery, tokens};
use std::ops::Range;
use std::sync::Arc;

/// A program whose statements have each been found sound, mistaken or waiting.
///
/// ```
/// use std::sync::Arc;
/// use upstar::{Session, Source, System, editing::Draft};
///
/// let source = Source::new("mine", "game Nim(n) { mvoe -> 0 }\ndef twice(n) = 2 * n");
/// let mut session = Session::new();
/// session.load_draft(&Draft::new(Arc::new(System), &source))?;
/// assert_eq!(session.run("twice(4)")?[0].as_int(), Some(8));
/// assert!(session.run("grundy(Nim(4))").is_err());
/// # Ok::<(), upstar::Error>(())
/// ```
pub struct Draft {
    /// The text, with spaces in place of the statements that do not parse.
    parsed: Arc<Source>,
    statements: Vec<DraftStatement>,
    withheld: Withheld,
}

/// A statement of a [`Draft`], or a stretch of its text that does not parse.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DraftStatement {
    /// Where it is, in bytes of [`Source::text`].
    pub range: Range<usize>,
    /// What sort of statement it is. This is `None` if it does not parse.
    pub part: Option<Part>,
    /// The names that it defines. If it does not parse, they are those that it seems to define.
    pub names: Vec<String>,
    /// Whether it can be run.
    pub soundness: Soundness,
}

/// Whether a statement of a [`Draft`] can be run.
#[derive(Clone, Debug)]
pub enum Soundness {
    /// It can.
    Sound,
    /// It has this mistake.
    Mistaken(Error),
    /// It needs a statement that is not sound. The error says which.
    Waiting(Error),
}

/// The definitions that may not be used, because they are not sound.
#[derive(Clone, Default)]
pub(super) struct Withheld(Vec<WithheldName>);

#[derive(Clone)]
struct WithheldName {
    name: String,
    /// Functions and constants have separate namespaces.
    is_constant: bool,
    /// The place of the mistake that it has, or waits for.
    cause: Option<Span>,
}

impl WithheldName {
    /// The error for using the name here.
    fn used_at(&self, place: &Span) -> Error {
        let message =
            format!("this needs `{}`, which a mistake keeps from being defined", self.name);
        let error = mistake(place, message);
        match &self.cause {
            Some(cause) => error.with_related(cause, "the mistake is here"),
            None => error,
        }
    }
}

fn visible_tokens(text: &str) -> Vec<Token<'_>> {
    let is_visible = |token: &Token<'_>| {
        !matches!(token.kind, TokenKind::Space | TokenKind::LineEnd | TokenKind::Comment)
    };
    tokens(text).filter(is_visible).collect()
}

impl Withheld {
    /// Refuses text that names a withheld function, or a withheld constant that hides a built-in
    /// one. Any other constant may share its name with a local, so it is left to the checker, and
    /// to [`Self::explain`].
    pub fn refuse(&self, text: &Span) -> Result<()> {
        if self.0.is_empty() {
            return Ok(());
        }
        let visible = visible_tokens(text.text());
        for (index, token) in visible.iter().enumerate() {
            let is_called = visible.get(index + 1).is_some_and(|next| next.text == "(")
                || index > 0 && visible[index - 1].text == ".";
            let is_meant = |withheld: &&WithheldName| {
                withheld.name == token.text
                    && withheld.is_constant != is_called
                    && (is_called || ir::constant(token.text).is_some())
            };
            if let Some(withheld) = self.0.iter().find(is_meant) {
                let start = text.range().start + token.start;
                return Err(withheld.used_at(&text.source.span(start, start + token.text.len())));
            }
        }
        Ok(())
    }

    /// If the checker's error is at a withheld name, the error that gives the real cause.
    pub fn explain(&self, error: &Error) -> Option<Error> {
        let place = error.span()?;
        let withheld = self.0.iter().find(|withheld| withheld.name == place.text())?;
        Some(withheld.used_at(place))
    }
}

/// The names that text which does not parse seems to define. They are those after `game`, `def` or
/// a first `let`. The keyword itself may be the typo, so a text that has a body also counts its
/// first name that is followed by a bracket.
fn seeming_names(text: &str) -> Vec<String> {
    let visible = visible_tokens(text);
    let has_body = visible.windows(2).any(|pair| {
        pair[0].text == ")" && ["{", "="].contains(&pair[1].text) || pair[0].text == "->"
    });
    let is_defined = |&index: &usize| {
        let before = index.checked_sub(1).map_or("", |before| visible[before].text);
        let is_called = visible.get(index + 1).is_some_and(|next| next.text == "(");
        ["game", "def"].contains(&before)
            || before == "let" && index == 1
            || has_body && is_called && index <= 1
    };
    let defined = (0..visible.len()).filter(is_defined).map(|index| visible[index]);
    defined.filter(|token| token.kind == TokenKind::Word).map(|token| token.text.into()).collect()
}

impl Draft {
    /// Parses and checks a program. Nothing is evaluated. The host reads any files that it uses.
    pub fn new(host: Arc<dyn Host>, source: &Arc<Source>) -> Self {
        on_large_stack(|| {
            let recovered = parse_with_recovery(source);
            let describe = |statement: &ast::Statement| {
                let part = Part::of(statement);
                let is_definition = matches!(statement, ast::Statement::Definition(_));
                let name = is_definition.then(|| source.text[part.name.clone()].into());
                DraftStatement {
                    range: part.range.clone(),
                    part: Some(part),
                    names: name.into_iter().collect(),
                    soundness: Soundness::Sound,
                }
            };
            let mut draft = Self {
                statements: recovered.statements.iter().map(describe).collect(),
                parsed: recovered.source,
                withheld: Withheld::default(),
            };
            for (lines, error) in recovered.unparsed {
                draft.add_unparsed(&source.text[lines.clone()], lines.start, error);
            }
            draft.statements.sort_by_key(|statement| statement.range.start);
            draft.sort_out(&Budget::new(host, None));
            draft
        })
    }

    /// The statements, in order.
    pub fn statements(&self) -> &[DraftStatement] {
        &self.statements
    }

    /// Adds some lines that do not parse, without the comments at their two ends.
    fn add_unparsed(&mut self, text: &str, start: usize, error: Error) {
        let visible = visible_tokens(text);
        let first = visible.first().map_or(0, |token| token.start);
        let end = visible.last().map_or(0, Token::end);
        self.statements.push(DraftStatement {
            range: start + first..start + end,
            part: None,
            names: seeming_names(text),
            soundness: Soundness::Sound,
        });
        self.withhold(self.statements.len() - 1, Soundness::Mistaken(error));
    }

    /// Marks a statement as not sound, and withholds its names.
    fn withhold(&mut self, index: usize, soundness: Soundness) {
        let cause = match &soundness {
            Soundness::Mistaken(error) => error.span().cloned(),
            Soundness::Waiting(error) => error.0.related.first().map(|(cause, _)| cause.clone()),
            Soundness::Sound => None,
        };
        let statement = &mut self.statements[index];
        let namespaces: &[bool] = match &statement.part {
            Some(part) => &[part.kind == PartKind::Constant],
            None => &[false, true],
        };
        for name in &statement.names {
            for &is_constant in namespaces {
                let cause = cause.clone();
                self.withheld.0.push(WithheldName { name: name.clone(), is_constant, cause });
            }
        }
        statement.soundness = soundness;
    }

    fn sound_indices(&self) -> Vec<usize> {
        let is_sound =
            |&index: &usize| matches!(self.statements[index].soundness, Soundness::Sound);
        (0..self.statements.len()).filter(is_sound).collect()
    }

    /// The syntax trees of the sound statements.
    fn sound_trees(&self) -> Vec<ast::Statement> {
        let mut trees = parse(&self.parsed).unwrap_or_default();
        let mut parsed = self.statements.iter().filter(|statement| statement.part.is_some());
        trees
            .retain(|_| parsed.next().is_some_and(|own| matches!(own.soundness, Soundness::Sound)));
        trees
    }

    /// Sets statements aside until those that are left check without an error. Each round sets at
    /// least one aside.
    fn sort_out(&mut self, budget: &Budget) {
        loop {
            while self.set_aside_waiting() {}
            let (_, error) = Checker::new(budget.clone()).survey(self.sound_trees());
            let Some(first) = error else { return };
            let sound = self.sound_indices();
            if sound.is_empty() {
                return;
            }
            for error in first.others().iter().chain([&first]) {
                self.blame(error, &sound);
            }
        }
    }

    /// Sets aside each statement that names a withheld definition. Returns whether there was one.
    fn set_aside_waiting(&mut self) -> bool {
        let mut has_found = false;
        for index in self.sound_indices() {
            let Range { start, end } = self.statements[index].range;
            if let Err(error) = self.withheld.refuse(&self.parsed.span(start, end)) {
                self.withhold(index, Soundness::Waiting(error));
                has_found = true;
            }
        }
        has_found
    }

    /// Sets aside the statement that an error of the checker is in. `checked` has the statements
    /// that the checker was given.
    fn blame(&mut self, error: &Error, checked: &[usize]) {
        let mut error = error.clone();
        error.0.others.clear();
        let places = error.span().into_iter().chain(error.0.related.iter().map(|(span, _)| span));
        let owner =
            places.filter(|place| Arc::ptr_eq(&place.source, &self.parsed)).find_map(|place| {
                let start = place.range().start;
                checked.iter().copied().rfind(|&index| self.statements[index].range.start <= start)
            });
        let is_use = |index: usize| {
            self.statements[index].part.as_ref().is_some_and(|part| part.kind == PartKind::Use)
        };
        if let Some(owner) = owner.filter(|&owner| !is_use(owner)) {
            if matches!(self.statements[owner].soundness, Soundness::Sound) {
                let cause = self.withheld.explain(&error);
                self.withhold(owner, cause.map_or(Soundness::Mistaken(error), Soundness::Waiting));
            }
            return;
        }
        // A file that cannot be used might define any name, so everything else must wait for it.
        let owner = owner.or(checked.iter().copied().find(|&index| is_use(index)));
        let owner = owner.unwrap_or(checked[0]);
        let Range { start, end } = self.statements[owner].range;
        let cause = self.parsed.span(start, end);
        self.withhold(owner, Soundness::Mistaken(error));
        for index in self.sound_indices() {
            let Range { start, end } = self.statements[index].range;
            let waiting =
                mistake(&self.parsed.span(start, end), "this waits for another statement");
            self.withhold(
                index,
                Soundness::Waiting(waiting.with_related(&cause, "the mistake is here")),
            );
        }
    }
}

impl Session {
    /// Adds the sound definitions of a draft, and evaluates nothing. From then on, an input that
    /// names one of its other definitions is an error.
    ///
    /// # Errors
    ///
    /// If checking the definitions in full reaches a limit.
    pub fn load_draft(&mut self, draft: &Draft) -> Result<()> {
        on_large_stack(|| {
            self.withheld = draft.withheld.clone();
            self.check(draft.sound_trees(), Binding::Hides, false).map(drop)
        })
    }
}
