//! Rows of cells as aligned columns of plain text, with outcomes and winners in colour.

use crate::language::value::{Mark, Piece};
use crate::render::{Style, meter};
use crate::theory::{Outcome, Winner};
use unicode_width::UnicodeWidthStr;

/// The number of spaces between columns.
pub const GAP: usize = 2;

/// The ANSI colour code of a cell. Left is blue and Right is red, by custom.
fn rendition(piece: &Piece) -> &'static str {
    let Piece::Mark(mark) = piece else { return "" };
    match *mark {
        Mark::Outcome(Outcome::LEFT) | Mark::Winner(Winner::Left) => "1;34",
        Mark::Outcome(Outcome::RIGHT) | Mark::Winner(Winner::Right) | Mark::Truth(false) => "1;31",
        Mark::Outcome(Outcome::NEXT) => "32",
        Mark::Outcome(Outcome::PREVIOUS) => "1;33",
        Mark::Outcome(_) | Mark::Winner(Winner::Draw) => "35",
        Mark::Unknown => "2",
        Mark::Truth(true) | Mark::Advantage(_) => "",
    }
}

/// The number of columns that a cell takes on a screen.
pub fn width_of(piece: &Piece) -> usize {
    match piece {
        // A table may have millions of numbers, and their text is ASCII.
        Piece::Number(_, text) => text.len(),
        _ => piece.text().width(),
    }
}

/// The width of the widest cell in each column.
pub fn widths_of(rows: &[Vec<Piece>]) -> Vec<usize> {
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for (column, piece) in rows.iter().flat_map(|row| row.iter().enumerate()) {
        widths[column] = widths[column].max(width_of(piece));
    }
    widths
}

fn pad(line: &mut String, spaces: usize) {
    (0..spaces).for_each(|_| line.push(' '));
}

/// One row as a line. The first `flush_right` cells are set to the right, and the rest to the left.
/// A cell past the end of `widths` is not padded.
pub fn line(row: &[Piece], widths: &[usize], flush_right: usize, style: Style) -> String {
    let mut line = String::with_capacity(widths.iter().sum::<usize>() + GAP * row.len());
    for (column, piece) in row.iter().enumerate() {
        let padding = widths.get(column).map_or(0, |width| width.saturating_sub(width_of(piece)));
        let before = if column < flush_right { padding } else { 0 };
        pad(&mut line, before);
        match rendition(piece) {
            "" => line.push_str(piece.text()),
            rendition => line.push_str(&style.paint(rendition, piece.text())),
        }
        pad(&mut line, padding - before + GAP);
    }
    meter::spend(line.len() / 8);
    line.truncate(line.trim_end().len());
    line + "\n"
}

/// Rows as left-aligned columns. Each line starts with `indent`, unless its row is empty.
pub fn columns(rows: &[Vec<Piece>], indent: &str, style: Style) -> String {
    let widths = widths_of(rows);
    let mut text = String::new();
    for row in rows {
        text += if row.is_empty() { "" } else { indent };
        text += &line(row, &widths, 0, style);
    }
    text
}
