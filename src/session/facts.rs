//! What the compiler makes of a game, without solving it: `:facts` shows what is proved of its
//! rules, and `:code` shows what they are compiled to.

use super::{Listener, Session};
use crate::base::error::{Result, mistake};
use crate::base::source::Source;
use crate::engine::game::{Position, Shape, Shortcut, Statement, Term, Topic};
use crate::render::{FactReport, Style, describe_facts};
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// What the report says if unrolling the rules on the starting position took too much work. That
/// unrolling is called grounding (see `compiler::facts::ground`).
const NOT_GROUNDED: &str = "not for this start, as that takes too long";

/// Each command's name, and the words that end its error "this game has no rules to ...".
const FACTS: (&str, &str) = (":facts", "prove facts from");
const CODE: (&str, &str) = (":code", "compile");

impl Session {
    /// Describes each game in a position or a sum: its class, its symmetries, how it splits and why
    /// its play ends. Each fact comes with the reason that it holds. For a fact that could not be
    /// proved, the text says what stood in the way. It also names each part of the rules that would
    /// not be compiled.
    ///
    /// # Errors
    ///
    /// If the input is not one expression that gives a position, and at a mistake or a limit.
    ///
    /// ```
    /// use upstar::{Session, Source, Style};
    ///
    /// let game = Source::new("game", "NodeKayles(cycle(5))");
    /// let facts = Session::new().facts(&game, Style::PLAIN, &mut Vec::new())?;
    /// assert!(facts.contains("`g` is the sum of its components"));
    /// # Ok::<(), upstar::Error>(())
    /// ```
    pub fn facts(
        &mut self,
        game: &Arc<Source>,
        style: Style,
        listener: &mut dyn Listener,
    ) -> Result<String> {
        let mut text = String::new();
        for (summand, position) in self.one_of_each_family(game, FACTS, listener)? {
            let (knowledge, is_grounded) =
                self.with_engine(|engine| engine.knowledge_of(&*position))?;
            let mut statements = knowledge.map(|facts| facts.statements()).unwrap_or_default();
            if !is_grounded {
                statements.push(Statement { topic: Topic::Ground, words: NOT_GROUNDED.into() });
            }
            for obstacle in self.with_engine(|engine| engine.obstacles_to_compiling(&*position))? {
                let words = format!("not compiled: {obstacle}");
                statements.push(Statement { topic: Topic::Uncompiled, words });
            }
            let report = FactReport {
                position: summand.outline(style.width),
                traits: position.traits(),
                statements,
                has_switched_off: !(self.engine.uses(Shortcut::Symmetries)
                    && self.engine.uses(Shortcut::Components)),
            };
            text += &describe_facts(&report, style);
        }
        Ok(text)
    }

    /// Lists the word code by which each game in a position or a sum would be searched, or says why
    /// it has none. Word code is the small register language that rules are compiled to. The
    /// listing is for people who work on the compiler, and its form may change in any release.
    ///
    /// # Errors
    ///
    /// If the input is not one expression that gives a position, and at a mistake or a limit.
    ///
    /// ```
    /// use upstar::{Session, Source};
    ///
    /// let game = Source::new("game", "NodeKayles(cycle(5))");
    /// let listing = Session::new().word_code(&game, &mut Vec::new())?;
    /// assert!(listing.contains("emit"));
    /// # Ok::<(), upstar::Error>(())
    /// ```
    pub fn word_code(&mut self, game: &Arc<Source>, listener: &mut dyn Listener) -> Result<String> {
        const LONGEST_TITLE: usize = 80;
        let mut text = String::new();
        for (summand, position) in self.one_of_each_family(game, CODE, listener)? {
            let listing = self.with_engine(|engine| engine.word_code(&*position))?;
            let listing = listing.unwrap_or_else(|refusal| format!("no word code: {refusal}\n"));
            text += &format!("{}\n{listing}", summand.outline(LONGEST_TITLE));
        }
        Ok(text)
    }

    /// Evaluates a game, and returns its first position of each family. A family is the positions
    /// of one ruleset that agree in the fields that no move changes. It is an error if the game has
    /// no position at all, as `*2` has none.
    fn one_of_each_family(
        &mut self,
        game: &Arc<Source>,
        (command, purpose): (&str, &str),
        listener: &mut dyn Listener,
    ) -> Result<Vec<(Term, Arc<dyn Position>)>> {
        let mut positions = positions_in(&self.game_of(game, command, listener)?);
        let mut families = FxHashSet::default();
        positions.retain(|(_, position)| families.insert(position.family()));
        if positions.is_empty() {
            let error = mistake(
                &game.span(0, game.text.len()),
                format!("this game has no rules to {purpose}"),
            );
            return Err(error
                .with_help(format!("give a position, as in `{command} Domineering(grid(4, 4))`")));
        }
        Ok(positions)
    }
}

/// Every position in a sum, including those inside compounds such as selective sums. Each comes
/// with the term that holds just that position, for printing.
fn positions_in(term: &Term) -> Vec<(Term, Arc<dyn Position>)> {
    let of_summand = |summand: &Term| match summand.shape() {
        Shape::Position(position) => vec![(summand.clone(), position.clone())],
        Shape::Compound(_, parts) => parts.iter().flat_map(positions_in).collect(),
        _ => Vec::new(),
    };
    term.summands().flat_map(|(_, summand)| of_summand(summand)).collect()
}
