//! Pictures of a table in which equal results have equal colours, so that a pattern stands out. A
//! *tint* is a light colour that goes behind text. HTML tints the cells of its tables in the same
//! way.

use super::colours::{INK, INK_ON_LIGHT, PAPER, tint_of, variable_of};
use super::figure::{Figure, Font, PAGE_WIDTH, Paint, Point, text_width};
use super::plots::{FONT_SIZE, bounds, number_in, titled};
use crate::language::value::{Mark, Piece};
use crate::render::meter;
use crate::render::sheet::{GridLayout, piece_of, piece_of_entry, title};
use crate::render::typeset::{MathFormat, typeset};
use crate::study::ResultTable;
use std::collections::BTreeMap;

/// The tints for results that have no tint of their own. With more results than this, they repeat.
const PALETTE: [&str; 10] = [
    "#ffd966", "#a9c9f5", "#f3a79e", "#b5dfa8", "#d5b8ea", "#f7c490", "#9fdcd8", "#f2bfdc",
    "#d8d2a8", "#cccccc",
];

/// The red, green and blue of the least and the greatest number on a scale: pale yellow, and blue.
const SCALE_ENDS: [[f64; 3]; 2] = [[255.0, 250.0, 214.0], [84.0, 150.0, 222.0]];

/// A map with more rows or columns than this has small cells without text, and a legend.
const MOST_WITH_TEXT: usize = 32;

/// The text of a cell in a picture.
fn cell_text(piece: &Piece) -> String {
    match piece {
        Piece::Maths(written) | Piece::Number(_, written) => typeset(written, MathFormat::Unicode),
        _ => piece.text().into(),
    }
}

/// Each distinct result of a table and its tint, by the text of the result.
pub struct Tints<'a>(BTreeMap<&'a str, (&'a Piece, String)>);

impl<'a> Tints<'a> {
    /// Outcomes, winners and truth values have their usual tints. Numbers are put on a scale if
    /// they are too many for the palette. Any other results take the tints of the palette in turn.
    pub fn of(results: impl Iterator<Item = &'a Piece>) -> Self {
        let mut distinct: BTreeMap<&str, &Piece> =
            results.map(|piece| (piece.text(), piece)).collect();
        distinct.retain(|text, piece| !text.is_empty() && **piece != Piece::Mark(Mark::Unknown));
        let numbers: Option<Vec<f64>> = distinct.values().map(|piece| number_in(piece)).collect();
        let (low, high) = bounds(numbers.iter().flatten().copied());
        let is_scale = numbers.is_some() && distinct.len() > PALETTE.len();
        // Zero is the value of a P-position, so it comes first and takes the tint of P.
        let mut order: Vec<(&str, &Piece)> = distinct.into_iter().collect();
        order.sort_by_key(|&(text, piece)| (number_in(piece) != Some(0.0), text.len(), text));
        let mut tints = BTreeMap::new();
        for (index, (text, piece)) in order.into_iter().enumerate() {
            let tint = match (piece, number_in(piece)) {
                (Piece::Mark(mark), _) => tint_of(*mark).into(),
                (_, Some(number)) if is_scale => {
                    tint_on_scale((number - low) / (high - low).max(f64::MIN_POSITIVE))
                }
                _ => PALETTE[index % PALETTE.len()].into(),
            };
            tints.insert(text, (piece, tint));
        }
        Self(tints)
    }

    /// The tint of a result. A blank or unknown result has none.
    pub fn tint(&self, result: &Piece) -> Option<&str> {
        self.0.get(result.text()).map(|(_, tint)| tint.as_str())
    }

    fn draw_cell(
        &self,
        figure: &mut Figure,
        corner: Point,
        size: Point,
        result: &Piece,
        has_text: bool,
    ) {
        if result.text().is_empty() {
            return;
        }
        let tint = self.tint(result).unwrap_or(PAPER);
        let paint = Paint::filled(tint);
        figure.rectangle(corner, size, if has_text { paint.outlined(PAPER, 1.0) } else { paint });
        if has_text {
            let centre = (corner.0 + size.0 / 2.0, corner.1 + size.1 / 2.0);
            let ink = if variable_of(tint).is_some() { INK } else { INK_ON_LIGHT };
            figure.text(centre, &cell_text(result), Font::inked(FONT_SIZE, ink));
        }
    }

    /// A key to the tints. If there are more results than the palette has tints, it shows only the
    /// least, the greatest and the quartiles.
    fn legend(&self) -> Figure {
        let mut keys: Vec<&(&Piece, String)> = self.0.values().collect();
        let number = |piece: &Piece| number_in(piece).unwrap_or(0.0);
        keys.sort_by(|a, b| number(a.0).total_cmp(&number(b.0)));
        if keys.len() > PALETTE.len() {
            keys = (0..=4).map(|quarter| keys[quarter * (keys.len() - 1) / 4]).collect();
        }
        let key = |(piece, tint): &(&Piece, String)| {
            let mut swatch = Figure::new(FONT_SIZE, FONT_SIZE);
            swatch.rectangle((0.0, 0.0), (FONT_SIZE, FONT_SIZE), Paint::filled(tint));
            Figure::row([swatch, Figure::label(piece.text(), FONT_SIZE)], 4.0)
        };
        Figure::wrapped(keys.into_iter().map(key).collect(), 14.0)
    }
}

/// The tint that lies a share of the way along the scale, from 0 to 1.
fn tint_on_scale(share: f64) -> String {
    let [low, high] = SCALE_ENDS;
    let [r, g, b] = [0, 1, 2].map(|at| (low[at] + (high[at] - low[at]) * share) as u8);
    format!("#{r:02x}{g:02x}{b:02x}")
}

/// A table of one variable as rows of tiles, each under the label of its case.
pub fn tiles(table: &ResultTable, variable: &str) -> Figure {
    let results: Vec<Piece> = table.results.iter().map(Some).map(piece_of_entry).collect();
    let tints = Tints::of(results.iter());
    let label_size = FONT_SIZE - 2.0;
    let mut tiles = Vec::new();
    for (case, result) in table.cases.iter().zip(&results).take_while(meter::goes_on) {
        let label = cell_text(&piece_of(&case[0]));
        let widest = text_width(&label, label_size).max(text_width(&cell_text(result), FONT_SIZE));
        let width = widest.max(20.0) + 10.0;
        let mut tile = Figure::new(width, 52.0);
        tile.text((width / 2.0, 14.0), &label, Font::of(label_size));
        tints.draw_cell(&mut tile, (0.0, 22.0), (width, 30.0), result, true);
        tiles.push(tile);
    }
    let name = Figure::label(variable, FONT_SIZE);
    titled(Figure::column([name, Figure::wrapped(tiles, 0.0)], 0.0), &title(table))
}

/// A table of two variables as a grid of tinted cells, with labels above and at the left.
pub fn of_grid(table: &ResultTable, grid: &GridLayout) -> Figure {
    let lines = grid.with_heading(table, 0..grid.rows.len());
    let column_labels = &lines[0][1..];
    let rows = &lines[1..];
    let tints = Tints::of(rows.iter().flat_map(|row| &row[1..]));
    let longer = column_labels.len().max(rows.len());
    let has_text = longer <= MOST_WITH_TEXT;
    let side = if has_text { 30.0 } else { (PAGE_WIDTH / longer as f64).floor().max(2.0) };
    // Small cells are labelled only at multiples of five, far enough apart for the labels to fit.
    let label_step = if has_text { 1 } else { (44.0 / side / 5.0).ceil() as usize * 5 };

    let width_of = |piece: &Piece| text_width(&cell_text(piece), FONT_SIZE);
    let column_width = |column: usize| {
        let cells = lines.iter().filter(|_| has_text).map(|line| &line[column + 1]);
        cells.map(|cell| width_of(cell) + 12.0).fold(side, f64::max)
    };
    let widths: Vec<f64> = (0..column_labels.len()).map(column_width).collect();
    let name_width = text_width(&table.variables[0], FONT_SIZE) + 10.0;
    let left = name_width + rows.iter().map(|row| width_of(&row[0])).fold(0.0, f64::max) + 8.0;
    let top = 38.0;
    let width = widths.iter().sum::<f64>();
    let height = side * rows.len() as f64;

    let mut figure = Figure::new(left + width, top + height);
    let italic = Font::italic(FONT_SIZE);
    figure.text((left + width / 2.0, 8.0), &table.variables[1], italic);
    figure.text((name_width / 2.0, top + height / 2.0), &table.variables[0], italic);
    let mut x = left;
    for (column, width) in widths.into_iter().enumerate().take_while(meter::goes_on) {
        if column % label_step == 0 {
            let label = cell_text(&column_labels[column]);
            figure.text((x + width / 2.0, top - 10.0), &label, Font::of(FONT_SIZE));
        }
        for (index, row) in rows.iter().enumerate() {
            let y = top + side * index as f64;
            tints.draw_cell(&mut figure, (x, y), (width, side), &row[column + 1], has_text);
            if column == 0 && index % label_step == 0 {
                let label = cell_text(&row[0]);
                figure.text((left - 6.0, y + side / 2.0), &label, Font::flush_right(FONT_SIZE));
            }
        }
        x += width;
    }
    let map = if has_text { figure } else { Figure::column([figure, tints.legend()], 12.0) };
    titled(map, &title(table))
}
