//! The link from a kernel to [`movegen`], which makes *packings*: keys of one fixed width, with
//! compiled move generators, for the fastest solvers.
//!
//! A *family* is the positions of a game that agree in the fields that no move changes. Its
//! *lowered* rules have the values of those fields substituted, and its *facts* are its symmetries,
//! its splits and whether play ends. A *start* is a position that a question is asked about. More
//! facts may be provable for the play from one start than for the whole family.

use super::position::Literal;
use super::sweeps::changes_in_sweep;
use crate::base::budget::{Budget, Stop};
use crate::board::Graph;
use crate::compiler::facts::{Facts, Images, Mapping, Motion};
use crate::compiler::movegen::{self, GraphChanges, PackableGame};
use crate::engine::game::packing::{Packing, Purpose, Refusal};
use crate::engine::game::{Position, Shortcut, Shortcuts, Term};
use crate::language::eval::{Program, Setting};
use crate::language::ir::Lowered;
use crate::language::value::Value;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// The lowered rules and the facts of one family of positions. A kernel shares it with each packing
/// that it makes.
pub struct PackedFamily {
    /// Some position of the family, which supplies the program and the game.
    pub sample: Literal,
    rules: Arc<Lowered>,
    pub facts: Arc<Facts>,
    pub shortcuts: Shortcuts,
    /// The facts for the last start that was looked at, which are the ones that the user is shown.
    /// The families that [`Self::grounded`] makes share this with their parent.
    latest: Arc<Mutex<Arc<Facts>>>,
    graph_changes: OnceLock<GraphChanges>,
}

impl PackedFamily {
    pub fn new(
        sample: Literal,
        rules: Lowered,
        facts: Arc<Facts>,
        shortcuts: Shortcuts,
    ) -> Arc<Self> {
        let latest = Arc::new(Mutex::new(facts.clone()));
        Arc::new(Self {
            sample,
            rules: rules.into(),
            facts,
            shortcuts,
            latest,
            graph_changes: OnceLock::new(),
        })
    }

    /// What the provers need to run this family's rules.
    pub fn setting<'a>(&'a self, budget: &'a Budget) -> Setting<'a> {
        Setting { program: &self.sample.program, rules: &self.rules, budget }
    }

    /// The varying fields of a position, which must be of this family.
    pub fn varying_fields(&self, position: &dyn Position) -> Vec<Value> {
        self.rules.varying_fields(self.fields(position).expect("the position is of this family"))
    }

    /// Keys for a position and for those that follow from it, or the reason why there are none.
    pub fn packing(
        self: &Arc<Self>,
        position: &dyn Position,
        purpose: Purpose,
    ) -> Result<Box<dyn Packing>, Refusal> {
        if !self.shortcuts.has(Shortcut::Packing) {
            return Err(Refusal::unplaced("packing is switched off"));
        }
        movegen::packing(self.clone(), position, purpose, self.shortcuts)
    }

    /// This family, with packings that hold every graph like `sample` up to some order. See
    /// [`sweeps`](super::sweeps).
    pub fn for_sweep(&self, sample: &Graph, order: usize) -> Option<Arc<Self>> {
        let may_relabel = self.facts.relabelled_field(&self.rules).is_some();
        let changes = changes_in_sweep(self.graph_changes(), sample, order, may_relabel)?;
        Some(Arc::new(Self {
            sample: self.sample.clone(),
            rules: self.rules.clone(),
            facts: self.facts.clone(),
            shortcuts: self.shortcuts,
            latest: self.latest.clone(),
            graph_changes: changes.into(),
        }))
    }

    /// The facts for the last start that was looked at.
    pub fn latest_facts(&self) -> Arc<Facts> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Adds the symmetries of a start's own board to some facts, and records the result as the
    /// latest.
    fn facts_for_start(
        &self,
        facts: &Facts,
        start: &[Value],
        budget: &Budget,
    ) -> Result<Arc<Facts>, Stop> {
        let facts = Arc::new(if self.shortcuts.has(Shortcut::Symmetries) {
            facts.on_the_board_of(self.setting(budget), start)?
        } else {
            facts.clone()
        });
        *self.latest.lock().unwrap_or_else(PoisonError::into_inner) = facts.clone();
        Ok(facts)
    }

    /// This family with the further facts that can be proved by unrolling the rules over one
    /// position's board (`facts::ground`). They hold for that position and for those that follow
    /// from it. The result is `None` if it proves nothing new.
    pub fn grounded(
        &self,
        position: &dyn Position,
        budget: &Budget,
    ) -> Result<Option<Arc<Self>>, Stop> {
        let start = self.varying_fields(position);
        self.facts_for_start(&self.facts, &start, budget)?;
        // Grounding looks for symmetries and splits together, so it stops if either is switched
        // off.
        let needed = [Shortcut::Grounding, Shortcut::Symmetries, Shortcut::Components];
        let is_on = needed.into_iter().all(|shortcut| self.shortcuts.has(shortcut));
        // No proof may rest on an assumption.
        if !is_on || self.facts.has_assumptions() {
            return Ok(None);
        }
        let Some(facts) = self.facts.grounded(self.setting(budget), &start)? else {
            return Ok(None);
        };
        self.facts_for_start(&facts, &start, budget)?;
        Ok((!facts.are_general()).then(|| {
            Arc::new(Self {
                sample: self.sample.clone(),
                rules: self.rules.clone(),
                facts: facts.into(),
                shortcuts: self.shortcuts,
                latest: self.latest.clone(),
                graph_changes: OnceLock::new(),
            })
        }))
    }
}

impl PackableGame for PackedFamily {
    fn program(&self) -> &Arc<Program> {
        &self.sample.program
    }

    fn rules(&self) -> &Lowered {
        &self.rules
    }

    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn fields<'p>(&self, position: &'p dyn Position) -> Option<&'p [Value]> {
        Literal::of(position)
            .filter(|position| position.game == self.sample.game)
            .map(|position| &position.fields[..])
    }

    fn position(&self, varying: &[Value]) -> Term {
        let Literal { program, game, .. } = &self.sample;
        let fields = self.rules.all_fields(varying);
        Literal { program: program.clone(), game: *game, fields }.into_term()
    }

    fn images(&self, start: &[Value], must_fix: bool, budget: &Budget) -> Result<Images, Stop> {
        if !self.shortcuts.has(Shortcut::Automorphisms) {
            return Ok(Images::default());
        }
        if self.graph_changes().is_for_sweep() {
            // The automorphisms of one graph are of no use to the others in a sweep.
            let mut images = self.facts.images(&self.rules, start, must_fix, budget)?;
            let keeps_vertices = |mapping: &Mapping| mapping.motion == Motion::NONE;
            images.alike.retain(keeps_vertices);
            images.opposite = images.opposite.filter(keeps_vertices);
            return Ok(images);
        }
        let facts = self.facts_for_start(&self.facts, start, budget)?;
        facts.images(&self.rules, start, must_fix, budget)
    }

    fn graph_changes(&self) -> &GraphChanges {
        self.graph_changes
            .get_or_init(|| movegen::graph_changes(&self.sample.program, &self.rules, &self.facts))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Session;
    use crate::base::stack::on_large_stack;
    use crate::language::eval::lower;
    use crate::study::Finding;

    /// Why a position of `G` has no packing, if it has none.
    fn refusal(fields: &str, result: &str, start: &str) -> Option<String> {
        let script = format!("game G({fields}) {{ move -> G({result}) }}\nG({start})");
        let answers = Session::new().run(&script).unwrap();
        let Finding::Value(value) = &answers[0].finding else { panic!("a position is a value") };
        let position = Literal::of(&**value.game().as_position().unwrap()).unwrap();
        let budget = &Budget::default();
        let program = &position.program;
        let rules = lower(program, position.game, position.fixed(), budget);
        let facts = Facts::derive(Setting { program, rules: &rules, budget }, Shortcuts::NONE);
        let family =
            PackedFamily::new(position.clone(), rules, facts.unwrap().into(), Shortcuts::ALL);
        let refusal = family.packing(position, Purpose::Parts).err()?;
        assert_eq!(refusal.span.unwrap().text(), "G");
        Some(refusal.reason)
    }

    #[test]
    fn a_position_that_cannot_be_packed_says_why() {
        on_large_stack(|| {
            let list = |start: &str| refusal("xs: list<int>", "xs[1..]", start);
            assert_eq!(list("repeat(1, 400)"), None);
            assert_eq!(
                list("repeat(1, 513)").unwrap(),
                "in the field `xs`, a list may have too many items"
            );
            assert_eq!(
                list("repeat(1000, 60)").unwrap(),
                "a position needs more bits than a key has, which is 480"
            );
            let int = refusal("n", "n // 2", "pow(2, 60)");
            assert_eq!(int.unwrap(), "in the field `n`, an int is too large to pack");
            let grid = refusal("b: grid", "b.put((0, 0), 'x')", "grid(30, 30)");
            assert_eq!(grid.unwrap(), "in the field `b`, the grid is empty or too large");
        });
    }
}
