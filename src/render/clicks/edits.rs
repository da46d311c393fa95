//! Setting up a position by clicks: what a click on a cell, a vertex, an edge or a counter can do.
//!
//! Where the picture shows a field as it is, that field is edited. Where a `show` line computes the
//! picture, small changes to every field are tried, and those that show at the place that was
//! clicked are kept.

use super::proposals::{Edit, Number, Proposal, accepted};
use crate::board::{Cell, EMPTY, Edge, Graph, Grid, WILDCARD, is_symbol};
use crate::compiler::kernels::Literal;
use crate::engine::game::Term;
use crate::language::ir::{Builtin, Op};
use crate::language::value::{Surface, Type, Value};
use crate::render::tabletop::{
    Change, Content, Face, Frame, Hue, Item, Kind, Seat, Sheet, Spot, Tabletop, ask_rules,
};
use crate::theory::Player;
use std::collections::BTreeSet;

/// A vertex can be joined to each other vertex, in a graph of at most this many.
const MOST_TO_JOIN: usize = 12;

/// The most moves that are tried as edits.
const MOST_MOVES: usize = 1_000;

/// What a click on the place of this name can do to `game`, which lies on the table.
pub fn edits(table: &Tabletop, game: &Term, place: &str) -> Vec<Edit> {
    let in_seat = |seat: &Seat| {
        let position = seat.part.position()?;
        let (item, spot) =
            seat.spots().into_iter().find(|&at| seat.place(at).to_string() == place)?;
        let frame = &table.frames[seat.berths[item].frame];
        let click = Click { position, items: &seat.items, item, frame };
        Some(accepted(game, seat, position, click.proposals(spot)))
    };
    table.seats.iter().filter_map(in_seat).find(|edits| !edits.is_empty()).unwrap_or_default()
}

/// A click on one item of a position.
struct Click<'a> {
    position: &'a Literal,
    items: &'a [Item],
    item: usize,
    frame: &'a Frame,
}

impl Click<'_> {
    fn proposals(&self, spot: Spot) -> Vec<Proposal> {
        match (&self.items[self.item], spot) {
            (Item::Sheet(sheet), Spot::Cell(cell)) => match sheet.kind {
                Kind::Counters => self.on_counter(sheet, cell.1),
                Kind::Coins | Kind::Pits => self.on_number(sheet, cell),
                Kind::Slab => self.on_slab(sheet, cell),
                Kind::Board(_) => {
                    let mut proposals = self.moving_tokens(sheet, cell);
                    proposals.extend(self.putting_symbols(sheet, cell));
                    if sheet.field.is_none() {
                        proposals.extend(self.found_by_trial(sheet, cell));
                    }
                    proposals
                }
            },
            (Item::Graph(drawn), Spot::Vertex(vertex)) => self.on_vertex(&drawn.graph, vertex),
            (item, Spot::Edge(index)) => self.on_edge(item.edges()[index]),
            _ => Vec::new(),
        }
    }

    fn change_to(&self, edited: Literal) -> Change {
        Change::to(self.items, &edited.into_term())
    }

    /// The symbols that the rules mention or the position has, with the empty one last.
    fn symbols(&self) -> Vec<char> {
        let mut symbols =
            BTreeSet::clone(&self.position.program.game_traits(self.position.game).symbols);
        self.position.fields.iter().for_each(|field| field.gather_symbols(&mut symbols));
        symbols.retain(|&symbol| is_symbol(symbol) && symbol != WILDCARD && symbol != EMPTY);
        let mut symbols = Vec::from_iter(symbols);
        symbols.sort_by_key(|&symbol| self.frame.owner(symbol).map_or(2, |owner| owner as u8));
        symbols.push(EMPTY);
        symbols
    }

    fn words_for_putting(&self, symbol: char) -> String {
        let is_on_dots = self.frame.kind() == Some(Kind::Board(Surface::Dots));
        match self.frame.face(symbol) {
            Face::Empty if is_on_dots => "Rub out this line".into(),
            _ if is_on_dots => "Draw this line".into(),
            Face::Empty => "Make this empty".into(),
            Face::Blocked => "Block this".into(),
            face => format!("Put a {}", face.name()),
        }
    }

    /// The int of the position that, when it grows by one, changes the picture in some way.
    fn number_behind(&self, is_wanted: impl Fn(&Change) -> bool) -> Option<Number> {
        let mut numbers = Number::all_in(self.position).into_iter();
        numbers.find(|number| is_wanted(&self.change_to(number.plus(self.position, 1))))
    }

    fn on_counter(&self, heap: &Sheet, index: i64) -> Vec<Proposal> {
        let grows = |change: &Change| change.changed.keys().map(|at| at.0).eq([self.item]);
        let Some(number) = self.number_behind(grows) else { return Vec::new() };
        let mut proposals = vec![Proposal::new("Add a counter", [number.plus(self.position, 1)])];
        let words = match heap.size().1 - index {
            0 => return proposals,
            1 => "Take this counter away".into(),
            taken => format!("Take these {taken} counters away"),
        };
        proposals.push(Proposal::new(words, [number.plus(self.position, index - heap.size().1)]));
        proposals
    }

    fn on_number(&self, sheet: &Sheet, cell: Cell) -> Vec<Proposal> {
        let grows = |change: &Change| change.changed.keys().eq([&(self.item, Spot::Cell(cell))]);
        let Some(number) = self.number_behind(grows) else { return Vec::new() };
        let (words, cleared) = match sheet.kind {
            Kind::Pits => (["Add a seed", "Take a seed away", "Empty this pit"], Some(0)),
            _ => (["Add 1 to this coin", "Take 1 from this coin", "Remove this coin"], None),
        };
        let position = self.position;
        let edited = [
            number.plus(position, 1),
            number.plus(position, -1),
            number.replaced(position, cleared),
        ];
        let can_be_drawn = |edited: &Literal| {
            sheet.kind == Kind::Coins || number.value > 0 || edited.fields > position.fields
        };
        let proposals = words.into_iter().zip(edited).filter(|own| can_be_drawn(&own.1));
        proposals.map(|(words, edited)| Proposal::new(words, [edited])).collect()
    }

    fn on_slab(&self, slab: &Sheet, (row, col): Cell) -> Vec<Proposal> {
        let (rows, cols) = slab.size();
        let mut edited = self.position.clone();
        for (larger, amount) in
            [((rows + 1, cols), row + 1 - rows), ((rows, cols + 1), col + 1 - cols)]
        {
            if let Some(number) =
                self.number_behind(|change| change.size_of(self.item) == Some(larger))
            {
                edited = number.plus(&edited, amount);
            }
        }
        vec![Proposal::new("Make this the bottom right corner", [edited])]
    }

    /// The index of the grid that is drawn as this sheet, exactly or with something added.
    fn grid_behind(&self, sheet: &Sheet) -> Option<usize> {
        let has_its_shape =
            |field: &Value| matches!(field, Value::Grid(grid) if grid.shape() == sheet.shape);
        sheet.field.or_else(|| self.position.fields.iter().position(has_its_shape))
    }

    fn putting_symbols(&self, sheet: &Sheet, cell: Cell) -> Vec<Proposal> {
        let Some(field) = self.grid_behind(sheet) else { return Vec::new() };
        let symbols = match sheet.kind {
            Kind::Board(Surface::Dots) if (cell.0 + cell.1) % 2 == 0 => Vec::new(),
            Kind::Board(Surface::Dots) => vec!['#', EMPTY],
            _ => self.symbols(),
        };
        let putting = |symbol: char| {
            let value = with_symbol(&self.position.fields[field], cell, symbol);
            Proposal::new(self.words_for_putting(symbol), [self.position.with_field(field, value)])
        };
        symbols.into_iter().map(putting).collect()
    }

    /// Gives a field that is a cell this value. If the rules keep a mark under the token, the mark
    /// goes with it.
    fn moving_tokens(&self, sheet: &Sheet, cell: Cell) -> Vec<Proposal> {
        let fields = self.position.fields.iter().enumerate();
        let tokens: Vec<_> = fields.filter(|(_, value)| matches!(value, Value::Cell(_))).collect();
        let moving = |&(index, old): &(usize, &Value)| {
            let moved = self.position.with_field(index, cell.into());
            let with_its_mark = self.grid_behind(sheet).and_then(|field| {
                let Value::Grid(grid) = &moved.fields[field] else { return None };
                grid.shape().index(old.cell())?;
                let board = with_symbol(&moved.fields[field], cell, grid.get(old.cell()));
                Some(moved.with_field(field, with_symbol(&board, old.cell(), grid.get(cell))))
            });
            let words = match tokens.len() {
                1 => "Move the token here".into(),
                _ => format!("Move {} here", self.position.item().parameters[index].name),
            };
            Proposal::new(words, [moved].into_iter().chain(with_its_mark))
        };
        tokens.iter().map(moving).collect()
    }

    /// For each symbol that the cell can be made to show, the change that does least else. The
    /// changes tried are to one int, to one member of a set, and the game's own moves.
    fn found_by_trial(&self, sheet: &Sheet, cell: Cell) -> Vec<Proposal> {
        if self.grid_behind(sheet).is_some() {
            return Vec::new();
        }
        let position = self.position;
        let count =
            (cell.0 * sheet.size().1 + cell.1).saturating_add(sheet.first_number().unwrap_or(0));
        let mut trials = Vec::new();
        for number in Number::all_in(position) {
            let values = [cell.1, cell.1 + 1, count];
            trials.extend(values.map(|value| number.replaced(position, Some(value))));
        }
        for field in 0..position.fields.len() {
            trials.extend(
                [count.into(), cell.into()]
                    .iter()
                    .filter_map(|member| toggled(position, field, member)),
            );
        }
        let trials = trials.into_iter().map(Literal::into_term).chain(self.options());
        let proposal = |(now, trial): (Option<Content>, Term)| {
            let symbol = now.and_then(Content::symbol).unwrap_or(EMPTY);
            Proposal { words: self.words_for_putting(symbol), attempts: vec![trial] }
        };
        self.least_changes(trials, Spot::Cell(cell)).into_iter().map(proposal).collect()
    }

    /// The games that either player can move to.
    fn options(&self) -> impl Iterator<Item = Term> {
        let game = self.position.clone().into_term();
        let moves = Player::BOTH.map(|player| ask_rules(|budget| game.moves(player, budget)));
        moves.into_iter().flatten().flatten().take(MOST_MOVES).map(|step| step.result)
    }

    /// Those of the trials that are single positions and change a spot, each with what the spot
    /// then holds. The trials that change least come first.
    fn least_changes(
        &self,
        trials: impl Iterator<Item = Term>,
        spot: Spot,
    ) -> Vec<(Option<Content>, Term)> {
        let measured = |trial: Term| {
            let changed = Change::to(self.items, &trial).changed;
            Some((changed.len(), *changed.get(&(self.item, spot))?, trial))
        };
        let mut found: Vec<_> =
            trials.filter(|trial| trial.as_position().is_some()).filter_map(measured).collect();
        found.sort_by_key(|own| own.0);
        found.into_iter().map(|(_, now, trial)| (now, trial)).collect()
    }

    /// The field that is the graph that is drawn, or else the first that has this vertex.
    fn graph_behind(&self, vertex: i64) -> Option<(usize, &Graph)> {
        let fields = &self.position.fields;
        let has_it =
            |field: &Value| matches!(field, Value::Graph(graph) if graph.place(vertex).is_some());
        let field =
            self.items[self.item].field_among(fields).or_else(|| fields.iter().position(has_it))?;
        Some((field, fields[field].graph()))
    }

    /// Whether the rules read the symbols of vertices. If not, their symbols are for edges.
    fn marks_vertices(&self) -> bool {
        let mut does = false;
        self.position.program.walk_through_calls(self.position.item().exprs(), &mut |expr| {
            if let Some((Op::Index | Op::Builtin(Builtin::Find), [whole, _])) = expr.as_applied() {
                does |= whole.ty.is_graph();
            }
        });
        does
    }

    /// The position with another graph, and then with only the part of that graph that stands.
    fn with_graph(&self, field: usize, graph: Graph) -> Vec<Literal> {
        let ground = self.frame.ground().and_then(|ground| graph.place(ground));
        let standing = ground.map(|ground| graph.reach([ground].into_iter()));
        let graphs = [graph].into_iter().chain(standing);
        graphs.map(|graph| self.position.with_field(field, graph.into())).collect()
    }

    fn on_vertex(&self, drawn: &Graph, vertex: i64) -> Vec<Proposal> {
        let has_token = |number: &Number| drawn.vertices().contains(&(number.value, '@'));
        let token = Number::all_in(self.position).into_iter().find(has_token);
        let moved = token.map(|token| token.replaced(self.position, Some(vertex)));
        let mut proposals = vec![Proposal::new("Move the token here", moved)];
        let Some((field, graph)) = self.graph_behind(vertex) else {
            // The graph is computed, so only the game's own moves are known to change it.
            let removals = self.least_changes(self.options(), Spot::Vertex(vertex)).into_iter();
            let attempts =
                removals.filter(|own| own.0.is_none()).map(|own| own.1).take(1).collect();
            proposals.push(Proposal { words: "Remove this vertex".into(), attempts });
            return proposals;
        };
        let Some(index) = graph.place(vertex) else { return proposals };
        let mut propose = |words: String, graph: Graph| {
            proposals.push(Proposal::new(words, self.with_graph(field, graph)));
        };
        let symbols = if self.marks_vertices() { self.symbols() } else { Vec::new() };
        for symbol in symbols {
            let mut marked = graph.clone();
            marked.mark(index, symbol);
            propose(self.words_for_putting(symbol), marked);
        }
        propose("Remove this vertex".into(), graph.induced(|other| other != index));
        let joined = |other: i64| {
            let mut vertices = graph.vertices().to_vec();
            vertices.extend(graph.place(other).is_none().then_some((other, EMPTY)));
            graph.rebuilt(
                vertices,
                &graph.edges().chain([(vertex, other, EMPTY)]).collect::<Vec<_>>(),
            )
        };
        if let Some(unused) = graph.vertices().last().and_then(|last| last.0.checked_add(1)) {
            propose("Grow an edge from here".into(), joined(unused));
        }
        // The vertices of a graph on the ground are drawn without their names.
        if graph.order() <= MOST_TO_JOIN && self.frame.ground().is_none() {
            let near = graph.successors(index);
            for &(other, _) in
                graph.vertices().iter().filter(|own| own.0 != vertex && !near.contains(&own.0))
            {
                propose(format!("Join this to vertex {other}"), joined(other));
            }
        }
        proposals
    }

    fn on_edge(&self, (u, v, symbol): Edge) -> Vec<Proposal> {
        let Some((field, graph)) = self.graph_behind(u) else {
            let fields = 0..self.position.fields.len();
            let cut = fields.filter_map(|field| toggled(self.position, field, &(u, v).into()));
            return vec![Proposal::new("Cut this edge", cut)];
        };
        let mut cut = graph.clone();
        if !cut.cut(u, v, Some(symbol)) {
            return Vec::new();
        }
        let mut proposals =
            vec![Proposal::new("Cut this edge", self.with_graph(field, cut.clone()))];
        let symbols = if self.marks_vertices() { Vec::new() } else { self.symbols() };
        let hue = |symbol: char| self.frame.hue_of_edge(symbol);
        for other in symbols {
            let words = match hue(other).with("") {
                _ if hue(other) == hue(symbol) && hue(other) != Hue::Neutral => continue,
                colour if !colour.is_empty() => format!("Make this edge {}", colour.trim()),
                _ if other == EMPTY => "Unmark this edge".into(),
                _ => format!("Mark this edge '{other}'"),
            };
            let edges: Vec<Edge> = cut.edges().chain([(u, v, other)]).collect();
            let marked = cut.rebuilt(cut.vertices().to_vec(), &edges);
            proposals.push(Proposal::new(words, self.with_graph(field, marked)));
        }
        proposals
    }
}

/// A grid or a text with another symbol at one cell.
fn with_symbol(field: &Value, cell: Cell, symbol: char) -> Value {
    let choose = |at: Cell, old: char| if at == cell { symbol } else { old };
    if let Value::Grid(grid) = field {
        return Grid::from_fn(grid.shape(), |at| choose(at, grid.get(at))).into();
    }
    let symbols = (0..).zip(field.text().chars()).map(|(col, old)| choose((0, col), old));
    symbols.collect::<String>().as_str().into()
}

/// The position with a member taken out of a field or else put into it, if the field is a set of
/// such members.
fn toggled(position: &Literal, field: usize, member: &Value) -> Option<Literal> {
    let Value::Set(members) = &position.fields[field] else { return None };
    let member_type = position.item().parameters[field].ty.member()?;
    let suits =
        if let Value::Cell(_) = member { member_type.is_cell() } else { member_type == Type::Int };
    let mut others: Vec<Value> = members.iter().filter(|&own| own != member).cloned().collect();
    others.extend((others.len() == members.len()).then(|| member.clone()));
    suits.then(|| position.with_field(field, Value::set(others)))
}
