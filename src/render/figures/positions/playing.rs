//! The picture of a match. Its frames are set in rows, to fill a page's board as well as they can.
//! No frame changes its size, so the arrangement stays the same from turn to turn.

use super::of_frame;
use super::view::{Play, View};
use crate::render::figures::colours::{INK, LIGHT_GREY, MUTED, TRAY};
use crate::render::figures::figure::{Figure, Font, Paint, Point, text_width};
use crate::render::tabletop::{Item, Kind, Tabletop};

/// The width and the height of the space that a page has for its board.
const SPACE: Point = (560.0, 480.0);
/// A smaller picture is padded to this size, or a lone counter would fill that space.
const SMALLEST: Point = (130.0, 110.0);

/// The room for a text that stands in place of a board.
const CARD: Point = (130.0, 44.0);
const CAPTION_SIZE: f64 = 11.0;

/// The match as an SVG document.
pub fn playing_board(table: &Tabletop) -> String {
    let places = table.places();
    let is_one_of_several = table.frames.len() > 1;
    let draw = |(index, frame)| {
        let play = Play { index, is_one_of_several, places: &places, points: table.points };
        let view = View { frame, occupants: table.occupants(index), play: Some(play) };
        with_caption(with_texts(of_frame(&view), &view), table, index)
    };
    let figures: Vec<Figure> = table.frames.iter().enumerate().map(draw).collect();
    let are_heaps = table.frames.iter().all(|frame| frame.kind() == Some(Kind::Counters));
    let whole = arranged(&figures, if are_heaps { (16.0, 6.0) } else { (22.0, 18.0) }, are_heaps);
    let mut padded = Figure::new(whole.width.max(SMALLEST.0), whole.height.max(SMALLEST.1));
    padded
        .place(((padded.width - whole.width) / 2.0, (padded.height - whole.height) / 2.0), &whole);
    if figures.is_empty() {
        padded.text(padded.centre(), "0", Font::of(20.0));
    }
    padded.svg_for_play()
}

/// Writes some lines round a point, in a font that is small enough for them to fit a box.
fn write_within(
    figure: &mut Figure,
    (x, y): Point,
    (width, height): Point,
    text: &str,
    largest: f64,
    ink: &str,
) {
    let count = text.lines().count() as f64;
    let widest = text.lines().map(|line| text_width(line, 1.0)).fold(1.0, f64::max);
    let size = largest.min(width / widest).min(height / (1.2 * count));
    for (index, line) in text.lines().enumerate() {
        figure.text(
            (x, y + (index as f64 - (count - 1.0) / 2.0) * 1.2 * size),
            line,
            Font::inked(size, ink),
        );
    }
}

/// Adds the texts that lie in a frame, on a card. A text may lie over a board that has gone.
fn with_texts(mut figure: Figure, view: &View<'_>) -> Figure {
    let mut card = CARD;
    if let Item::Text(model) = &view.frame.model {
        let widest = model.lines().map(|line| text_width(line, 14.0)).fold(0.0, f64::max);
        card = (CARD.0.max(widest + 16.0), CARD.1.max(18.0 * model.lines().count() as f64 + 8.0));
        figure = Figure::new(card.0, card.1);
    }
    let text = |&(item, _): &(&'_ Item, _)| {
        if let Item::Text(text) = item { Some(text.clone()) } else { None }
    };
    let texts: Vec<String> = view.occupants.iter().filter_map(text).collect();
    if !texts.is_empty() {
        let card = (card.0.min(figure.width), card.1.min(figure.height));
        let centre = figure.centre();
        figure.lozenge(centre, card, 8.0, Paint::filled(TRAY).outlined(LIGHT_GREY, 1.0));
        write_within(
            &mut figure,
            centre,
            (card.0 - 8.0, card.1 - 4.0),
            &texts.join(" + "),
            20.0,
            INK,
        );
    }
    figure
}

/// Adds the captions of the parts whose last item lies in the frame of this index.
fn with_caption(mut figure: Figure, table: &Tabletop, index: usize) -> Figure {
    if !table.frames[index].has_caption {
        return figure;
    }
    let seats =
        table.seats.iter().filter(|seat| seat.berths.last().is_some_and(|own| own.frame == index));
    let mut captions: Vec<&str> =
        seats.map(|seat| seat.caption.as_str()).filter(|own| !own.is_empty()).collect();
    captions.dedup();
    let room = (figure.width.max(CARD.0), 1.7 * CAPTION_SIZE);
    let centre = (room.0 / 2.0, figure.height + room.1 / 2.0 + 2.0);
    (figure.width, figure.height) = (room.0, figure.height + room.1 + 2.0);
    write_within(&mut figure, centre, room, &captions.join("; "), CAPTION_SIZE, MUTED);
    figure
}

/// The figures in the number of columns that lets them be drawn largest. Heaps are easiest to
/// compare in one column, so more columns must gain much.
fn arranged(figures: &[Figure], gap: Point, are_heaps: bool) -> Figure {
    let sizes_in = |columns: usize| {
        let widest = |column: usize| {
            figures[column..].iter().step_by(columns).map(|own| own.width).fold(0.0, f64::max)
        };
        let tallest = |row: &[Figure]| row.iter().map(|own| own.height).fold(0.0, f64::max);
        (
            (0..columns).map(widest).collect::<Vec<_>>(),
            figures.chunks(columns).map(tallest).collect::<Vec<_>>(),
        )
    };
    let total =
        |lengths: &[f64], gap: f64| lengths.iter().map(|length| length + gap).sum::<f64>() - gap;
    let merit = |columns: &usize| {
        let (widths, heights) = sizes_in(*columns);
        let scale = (SPACE.0 / total(&widths, gap.0)).min(SPACE.1 / total(&heights, gap.1));
        if are_heaps && *columns == 1 { 1.5 * scale } else { scale }
    };
    let Some(columns) = (1..=figures.len()).max_by(|a, b| merit(a).total_cmp(&merit(b))) else {
        return Figure::default();
    };
    let (widths, heights) = sizes_in(columns);
    let mut whole = Figure::new(total(&widths, gap.0), total(&heights, gap.1));
    let mut y = 0.0;
    for (row, height) in figures.chunks(columns).zip(heights) {
        let mut x = 0.0;
        for (figure, width) in row.iter().zip(&widths) {
            let indent = if are_heaps { 0.0 } else { (width - figure.width) / 2.0 };
            whole.place((x + indent, y + (height - figure.height) / 2.0), figure);
            x += width + gap.0;
        }
        y += height + gap.1;
    }
    whole
}
