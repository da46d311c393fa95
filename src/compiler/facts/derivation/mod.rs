//! Derives the facts that hold of a whole family (all the positions of a game that agree in the
//! fields that no move changes), without any help from the user.
//!
//! The provers in `equivariance` and `locality` only check claims, so the likely claims are listed
//! here and tried in turn: the symmetries in `symmetries`, and the splits in `splits`. A claim that
//! is never proposed costs only speed, so the limits in this folder cannot make an answer wrong.

mod splits;
mod symmetries;

use super::known::{Facts, PLAY_ENDS, RankingFunction};
use super::ranking::used_up_field;
use super::shortening::shortened_field;
use super::warrant::ProofMethod;
use crate::base::budget::Stop;
use crate::engine::game::{Shortcut, Shortcuts};
use crate::language::eval::Setting;

/// The most symbols that are tried in exchanges, or as walls. The number of exchanges grows as the
/// fourth power of this.
const MOST_SYMBOLS: usize = 6;

/// The facts of one family, while they are being found.
struct Deriver<'a> {
    setting: Setting<'a>,
    facts: Facts,
}

impl Facts {
    /// The facts that can be proved of a whole family, with the verdict on each of
    /// its hints.
    pub fn derive(setting: Setting<'_>, shortcuts: Shortcuts) -> Result<Self, Stop> {
        let Setting { program, rules, .. } = setting;
        let names = rules.varying.iter().map(|field| field.name.clone()).collect();
        let facts = Self::none(&program.item(rules.game).name, names);
        let mut deriver = Deriver { setting, facts };
        if shortcuts.has(Shortcut::Symmetries) {
            deriver.find_symmetries()?;
        }
        if shortcuts.has(Shortcut::Components) && !rules.varying.is_empty() {
            deriver.find_split()?;
        }
        let mut facts = deriver.facts;
        let ranked = || shortened_field(rules).map(Ok).or_else(|| used_up_field(rules));
        match shortcuts.has(Shortcut::RankingFunctions).then(ranked).flatten() {
            Some(Ok(field)) => {
                facts.ends = Some(ProofMethod::Types.warrants(RankingFunction::UsedUp { field }));
            }
            Some(Err(obstacle)) => facts.add_unproved(PLAY_ENDS, obstacle),
            None => {}
        }
        facts.judge_hints(setting, shortcuts)?;
        Ok(facts)
    }
}
