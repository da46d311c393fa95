//! Pictures of positions: boards, heaps and graphs, in an answer or on the board of a match.
//!
//! Both are drawn from the frames of `tabletop`, so they look alike. A position in an answer is a
//! row of its summands, and has no history. `playing` draws a match, which also has coordinates,
//! marks and things to click.

mod board;
mod geometry;
mod glyphs;
mod graph_layout;
mod graph_plan;
mod graphs;
mod grounded;
mod playing;
mod sheets;
mod surfaces;
mod view;

pub use playing::playing_board;

use super::figure::{Figure, with_minus_signs};
use crate::engine::game::Term;
use crate::language::value::{LineOfPlay, Value};
use crate::render::meter;
use crate::render::scene::{Given, Panel, Scene};
use crate::render::tabletop::{
    Berth, Frame, Item, Kind, Tabletop, Token, items_of_visual, tokens_of,
};
use crate::render::typeset::{MathFormat, typeset};
use view::View;

/// The size of a board or a graph in an answer, and of a heap, as a share of its size in play.
const SHRINKAGE: f64 = 0.7;
const SHRINKAGE_OF_HEAPS: f64 = 0.5;

/// The size of text beside a board. It shrinks less than the board does, to stay legible.
fn font_size(scale: f64) -> f64 {
    9.0 + 6.0 * scale
}

/// A game as a row of its summands, with signs between them. `scale` is 1 for a game that stands
/// alone, and smaller for one in a tree or a table.
pub fn of_game(game: &Term, given: &Given, scale: f64) -> Figure {
    let size = font_size(scale);
    let summand = |panel: &Panel| {
        if panel.visuals.is_empty() {
            return maths(&panel.name(false), size);
        }
        let tokens = tokens_of(panel.undrawn_fields());
        let draw = |visual| of_visual_in(visual, panel.summand.as_ref(), &tokens, scale);
        let visuals = Figure::row(panel.visuals.iter().filter_map(draw), 8.0);
        Figure::column([visuals, Figure::label(&panel.legend(), size - 3.0)], 3.0)
    };
    let sign =
        |panel: &Panel| Figure::label(&with_minus_signs(&panel.sign).replace('*', "·"), size);
    let scene = Scene::of(game, given);
    Figure::row(scene.panels.iter().flat_map(|panel| [sign(panel), summand(panel)]), 6.0)
}

/// The position before and after each move of a line of play. A game that stays on one board or
/// graph is drawn with its history, so that dominoes have their colours and each move is marked.
pub fn along(line: &LineOfPlay, scale: f64) -> Vec<Figure> {
    let given = Given::by(&line.start);
    let mut table = Tabletop::new(&line.start);
    let mut figures = vec![of_game(&line.start, &Given::default(), scale)];
    for (player, step) in line.moves.iter().take_while(meter::goes_on) {
        table.play(*player, step, &step.result);
        let is_all_drawn = Scene::of(&step.result, &given).is_one_picture();
        figures.push(match (&table.frames[..], &table.seats[..]) {
            ([frame], [seat])
                if is_all_drawn
                    && seat.items[0].is_like(&frame.model)
                    && !matches!(frame.model, Item::Text(_)) =>
            {
                let view = View { frame, occupants: table.occupants(0), play: None };
                of_frame(&view).scaled(SHRINKAGE * scale)
            }
            _ => of_game(&step.result, &given, scale),
        });
    }
    figures
}

/// A value in the language's notation, set as mathematics.
fn maths(written: &str, size: f64) -> Figure {
    Figure::label(&typeset(written, MathFormat::Unicode), size)
}

/// The picture of a board, a graph, text or a drawing that belongs to no game. It is `None` for any
/// other value.
pub fn of_visual(value: &Value) -> Option<Figure> {
    of_visual_in(value, None, &[], 1.0)
}

fn of_visual_in(
    visual: &Value,
    game: Option<&Term>,
    tokens: &[Token],
    scale: f64,
) -> Option<Figure> {
    let draw = |item: Item| {
        if let Item::Text(text) = &item {
            return Figure::column(
                text.lines().map(|line| Figure::label(line, font_size(scale))),
                0.0,
            );
        }
        // The sign before a summand says that it is subtracted, so its colours are not exchanged.
        let mut frame = Frame::new(item.clone(), game, false);
        let berth = Berth { frame: 0, corner: (0, 0), edges: frame.admit(&item, (0, 0), &[]) };
        let view = View { frame: &frame, occupants: vec![(&item, &berth)], play: None };
        let shrinkage =
            if frame.kind() == Some(Kind::Counters) { SHRINKAGE_OF_HEAPS } else { SHRINKAGE };
        of_frame(&view).scaled(shrinkage * scale)
    };
    if !matches!(visual, Value::Text(_) | Value::Grid(_) | Value::Graph(_)) {
        visual.as_drawing()?;
    }
    let items = items_of_visual(visual, tokens).into_iter().take_while(meter::goes_on);
    Some(Figure::flush_left_column(items.map(draw).collect(), 0.0))
}

/// The sheet or the graph in a frame. A frame for text has neither.
fn of_frame(view: &View<'_>) -> Figure {
    match &view.frame.model {
        Item::Sheet(model) => sheets::draw(view, model),
        Item::Graph(model) => graphs::draw(view, model),
        Item::Text(_) => Figure::default(),
    }
}
