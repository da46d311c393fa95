//! A game taken apart for drawing, in characters or as a picture.
//!
//! A *scene* has one *panel* for each summand of the game. A panel has *visuals*, which are the
//! values that can be drawn, and it names the fields that those do not show. The visuals come from
//! the game's `show` line if it has one. Otherwise they are the fields that are boards or graphs.
//! Nothing here is special to any one game.

use super::meter;
use super::sketches::{numbered, side_by_side, sketch};
use crate::base::budget::{Budget, Stoppable};
use crate::base::host::Timeless;
use crate::board::{Cell, Grid};
use crate::compiler::kernels::{Field, fields, shown};
use crate::engine::game::{Shape, Term};
use crate::language::value::{Drawing, Piece, Subject, Surface, Value};
use std::sync::Arc;

/// A summand with nothing to draw is written in about this many characters.
const LONGEST_CAPTION: usize = 400;

/// The ticks that a panel costs the budget for writing (see `meter`), besides the size of its
/// visuals.
const TICKS_FOR_A_PANEL: usize = 50;

/// A `show` is ignored if it takes more ticks than this, or gives a board of more cells than this.
/// A tree runs it for every node, and a position can always be written without it.
const TICKS_TO_SHOW: u64 = 100_000;
const MOST_CELLS_SHOWN: u32 = 2_500;

/// Who will read some text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    /// A person gets moves as they are spoken, such as `go south to (1, 0)`, and positions as their
    /// `show` draws them.
    Person,
    /// A program gets the labels of moves and the fields of positions. Adding a `show` to a game
    /// does not change what it reads.
    Program,
}

impl Audience {
    /// The text of a piece for this audience.
    pub fn text_of(self, piece: &Piece) -> &str {
        match (self, piece) {
            (Self::Person, Piece::Move(_, spoken)) => spoken,
            _ => piece.text(),
        }
    }
}

/// Whether a grid is clearer on several lines than on one.
pub fn needs_several_lines(grid: &Grid) -> bool {
    grid.shape().rows > 1 && grid.shape().cols > 0
}

/// The operands of a compound, such as a conjunctive sum. Any other game is its own one operand.
pub fn operands(game: &Term) -> &[Term] {
    match game.shape() {
        Shape::Compound(_, operands) => operands,
        _ => std::slice::from_ref(game),
    }
}

/// What the reader has already been told: the fields of a first position that no move changes, each
/// with the name of its game. The positions that follow do not repeat those fields.
#[derive(Default)]
pub struct Given(Vec<(String, Field)>);

impl Given {
    /// The fixed fields of `first`. A field is left out if two summands of one game differ in it,
    /// because a later position must then say which value it has.
    pub fn by(first: &Term) -> Self {
        let summands = operands(first).iter().flat_map(Term::summands).take_while(meter::goes_on);
        let mut given = Vec::<(String, Field)>::new();
        let mut varying = Vec::new();
        for (game, fields) in summands.filter_map(|(_, summand)| fields(summand)) {
            for field in fields.into_iter().filter(|field| field.is_fixed) {
                let is_namesake =
                    |(name, known): &(String, Field)| name == game && known.name == field.name;
                match given.iter().position(is_namesake) {
                    Some(index) if given[index].1 != field => varying.push(index),
                    Some(_) => {}
                    None => given.push((game.into(), field)),
                }
            }
        }
        let agreed = given.into_iter().enumerate().filter(|(index, _)| !varying.contains(index));
        Self(agreed.map(|(_, known)| known).collect())
    }

    fn has(&self, game: &str, field: &Field) -> bool {
        self.0.iter().any(|(name, known)| name == game && known == field)
    }
}

/// One summand of a scene, with all its copies.
#[derive(Default)]
pub struct Panel {
    /// What joins this panel to the one before, such as `+` or `- 2 *`.
    pub sign: String,
    /// The summand as the language writes it, cut short if it is long.
    written: String,
    /// The summand itself. `None` if the panel is a whole game.
    pub summand: Option<Term>,
    /// The name of the summand's game. It is empty if the summand is not a position.
    game: String,
    /// What the game's `show` gives, or else the fields that are boards or graphs.
    pub visuals: Vec<Value>,
    /// Whether the visuals come from a `show`, and say more in characters than the fields do.
    has_show: bool,
    /// The fields that the reader has not been [given](Given).
    fields: Vec<PanelField>,
    /// Whether some field is left out because the reader has been given it.
    is_abridged: bool,
    /// The message of the error, if the game's `show` failed.
    show_error: Option<String>,
}

struct PanelField {
    field: Field,
    /// Whether a visual stands for the field, so that it need not be written too.
    is_drawn: bool,
}

/// Whether a field is a board or a graph with something in it to draw.
fn is_visual(value: &Value) -> bool {
    match value {
        Value::Grid(grid) => grid.shape().area() > 0,
        Value::Graph(graph) => graph.order() > 0,
        _ => false,
    }
}

/// The grid of a visual that is a board, and what its cells look like.
fn board_of(visual: &Value) -> Option<(&Grid, Surface)> {
    match (visual, visual.as_drawing()) {
        (Value::Grid(grid), _) => Some((grid, Surface::Squares)),
        (_, Some(Drawing { subject: Subject::Board(grid, surface), .. })) => Some((grid, *surface)),
        _ => None,
    }
}

/// Runs a position's `show`. The result is `None` if there is no `show` or it passes a limit, and
/// a message if it fails. A mistake in a `show` never costs the user an answer.
pub fn run_show(position: &Term) -> Result<Option<Value>, String> {
    let budget = Budget::new(Arc::new(Timeless), None);
    let result = budget.within(TICKS_TO_SHOW, || shown(position, &budget));
    meter::spend(budget.spent() as usize);
    match result.map(Option::flatten) {
        Ok(Some(visual))
            if board_of(&visual)
                .is_some_and(|(grid, _)| grid.shape().area() > MOST_CELLS_SHOWN) =>
        {
            Ok(None)
        }
        Ok(visual) => Ok(visual),
        Err(error) if error.stop().is_some() => Ok(None),
        Err(error) => {
            let place =
                error.place().map(|(file, line, column)| format!(" at {file}:{line}:{column}"));
            Err(format!("`show` fails{}: {}", place.unwrap_or_default(), error.message()))
        }
    }
}

impl Panel {
    /// `given` is `None` for a program, which gets every field and no `show`.
    fn new(sign: String, summand: &Term, given: Option<&Given>) -> Self {
        let (game, mut fields) = fields(summand).unwrap_or_default();
        let field_count = fields.len();
        let mut shown = None;
        let mut show_error = None;
        if let Some(given) = given {
            fields.retain(|field| !given.has(game, field));
            match run_show(summand) {
                Ok(visual) => shown = visual,
                Err(message) => show_error = Some(message),
            }
        }
        let with_role = |field: Field| {
            let is_drawn = match &shown {
                None => is_visual(&field.value),
                // A reader would have to count the counters, so their fields are written too.
                Some(visual) if visual.as_drawing().is_some_and(Drawing::is_counters) => false,
                Some(_) => field.is_shown,
            };
            PanelField { field, is_drawn }
        };
        let fields: Vec<PanelField> = fields.into_iter().map(with_role).collect();
        // In characters, a board whose drawing only dresses it looks just like the field.
        let is_a_field = |visual: &Value| {
            board_of(visual).is_some_and(|(grid, surface)| {
                let grid = Value::from(grid.clone());
                surface != Surface::Hexagons && fields.iter().any(|own| own.field.value == grid)
            })
        };
        let has_show = shown.as_ref().is_some_and(|visual| !is_a_field(visual));
        let drawn_fields = fields.iter().filter(|own| own.is_drawn);
        let visuals = match shown {
            Some(visual) => vec![visual],
            None => drawn_fields.map(|own| own.field.value.clone()).collect(),
        };
        let written = summand.outline(LONGEST_CAPTION);
        let needs_brackets = game.is_empty() && written.contains(['+', '-', '&']);
        Self {
            sign,
            summand: Some(summand.clone()),
            written: if needs_brackets { format!("({written})") } else { written },
            game: game.into(),
            visuals,
            has_show,
            is_abridged: fields.len() < field_count,
            fields,
            show_error,
        }
    }

    /// The fields as in `n = 3, at = (1, 2)`, without those that are drawn unless `with_drawn`.
    fn field_list(&self, with_drawn: bool) -> String {
        let listed = self.fields.iter().filter(|own| with_drawn || !own.is_drawn);
        let written = listed.map(|own| format!("{} = {}", own.field.name, own.field.value.brief()));
        written.collect::<Vec<_>>().join(", ")
    }

    /// The text that stands under the visuals in a picture.
    pub fn legend(&self) -> String {
        self.show_error.clone().unwrap_or_else(|| self.field_list(false))
    }

    /// The summand in text, without the fields that the reader has been given. If the visuals
    /// `are_drawn` beside it, the fields that they stand for are left out too.
    pub fn name(&self, are_drawn: bool) -> String {
        let omits_fields =
            self.is_abridged || are_drawn && self.fields.iter().any(|own| own.is_drawn);
        let name = match self.field_list(!are_drawn) {
            _ if !omits_fields => self.written.clone(),
            fields if fields.is_empty() => self.game.clone(),
            fields => format!("{}({fields})", self.game),
        };
        match &self.show_error {
            Some(message) => format!("{name} ({message})"),
            None => name,
        }
    }

    /// The fields that no visual stands for.
    pub fn undrawn_fields(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(|own| !own.is_drawn).map(|own| &own.field)
    }

    /// The cells that are the values of fields, such as the cell that a token stands on. They are
    /// marked on the boards.
    fn marked_cells(&self) -> Vec<Cell> {
        let values = self.undrawn_fields().map(|field| &field.value);
        values.filter(|value| matches!(value, Value::Cell(_))).map(Value::cell).collect()
    }

    /// The lines of each visual in characters. The list is empty if some visual cannot be drawn
    /// that way, or if the fields are as clear when they are written.
    fn sketches(&self) -> Vec<Vec<String>> {
        let is_tall =
            |visual: &Value| board_of(visual).is_some_and(|(grid, _)| needs_several_lines(grid));
        if !self.has_show && !self.visuals.iter().any(is_tall) {
            return Vec::new();
        }
        self.visuals.iter().map(sketch).collect::<Option<_>>().unwrap_or_default()
    }
}

/// A game as a row of panels.
pub struct Scene {
    pub panels: Vec<Panel>,
}

impl Scene {
    /// The scene for a person, who has already seen what is `given`.
    pub fn of(game: &Term, given: &Given) -> Self {
        Self::new(game, Some(given))
    }

    /// The scene for a program, which has every field and ignores `show`.
    pub fn of_fields(game: &Term) -> Self {
        Self::new(game, None)
    }

    pub fn for_audience(game: &Term, audience: Audience, given: &Given) -> Self {
        Self::new(game, (audience == Audience::Person).then_some(given))
    }

    fn new(game: &Term, given: Option<&Given>) -> Self {
        let opening = match game.shape() {
            Shape::Compound(kind, _) => format!("{} of", kind.name()),
            _ => String::new(),
        };
        let mut panels = Vec::<Panel>::new();
        let summands = operands(game).iter().flat_map(|operand| operand.summands().enumerate());
        for (index, (count, summand)) in summands {
            let before_operand = if panels.is_empty() { &opening } else { "and" };
            let operator = match (index, count < 0) {
                (0, false) => before_operand.into(),
                (0, true) => format!("{before_operand} -"),
                (_, false) => "+".into(),
                (_, true) => "-".into(),
            };
            let copies =
                if count.abs() > 1 { format!(" {} *", count.abs()) } else { String::new() };
            let panel = Panel::new(format!("{operator}{copies}").trim().into(), summand, given);
            let size: usize = panel.visuals.iter().map(|visual| visual.weight().unwrap_or(0)).sum();
            if !meter::spend(TICKS_FOR_A_PANEL + size) {
                break;
            }
            panels.push(panel);
        }
        // If no panel has a visual, an omitted field or an error, the whole game becomes one panel,
        // written in the language's notation.
        let is_plain = |panel: &Panel| {
            panel.visuals.is_empty() && !panel.is_abridged && panel.show_error.is_none()
        };
        if panels.iter().all(is_plain) {
            panels = vec![Panel { written: game.outline(LONGEST_CAPTION), ..Panel::default() }];
        }
        Self { panels }
    }

    /// The game on one line, without the fields that [`Self::lines`] draws.
    pub fn caption(&self) -> String {
        let texts = |panel: &Panel| [panel.sign.clone(), panel.name(!panel.sketches().is_empty())];
        let texts = self.panels.iter().flat_map(texts).filter(|text| !text.is_empty());
        texts.collect::<Vec<_>>().join(" ")
    }

    /// Whether the caption is only the name of a game, so that it adds nothing to the drawing.
    pub fn is_all_drawn(&self) -> bool {
        matches!(&self.panels[..], [only] if self.caption() == only.game)
    }

    /// Whether the game is one summand, whose picture needs no sign and no legend.
    pub fn is_one_picture(&self) -> bool {
        matches!(&self.panels[..], [only]
            if only.sign.is_empty() && !only.visuals.is_empty() && only.legend().is_empty())
    }

    /// The visuals in characters, side by side.
    pub fn lines(&self) -> Vec<String> {
        side_by_side(self.panels.iter().flat_map(Panel::sketches).collect())
    }

    /// The caption, and the lines that go under it. A drawing of one line joins the caption.
    pub fn block(&self) -> (String, Vec<String>) {
        match &self.lines()[..] {
            [only] => (format!("{}  {only}", self.caption()).trim_end().into(), Vec::new()),
            lines => (self.caption(), lines.to_vec()),
        }
    }

    /// Whether the `show` of some summand failed. The caption then has the message.
    pub fn show_has_failed(&self) -> bool {
        self.panels.iter().any(|panel| panel.show_error.is_some())
    }

    /// The caption and then the visuals, for a player who must name a cell. The rows and columns
    /// of boards are numbered, and a marked cell, such as that of a token, is in brackets.
    pub fn with_coordinates(&self) -> String {
        let mut drawings = Vec::new();
        for panel in &self.panels {
            let marked = panel.marked_cells();
            for visual in &panel.visuals {
                drawings.extend(match board_of(visual) {
                    Some((grid, surface)) => Some(numbered(grid, &marked, surface)),
                    None => sketch(visual),
                });
            }
        }
        let mut text = self.caption() + "\n";
        text.extend(side_by_side(drawings).iter().map(|line| format!("  {}\n", line.trim_end())));
        text
    }
}
