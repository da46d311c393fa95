//! Finds where the sheets that a move leaves lay within the sheet that it was made in.
//!
//! The rules do not say. `Kayles(7)` becomes `Kayles(2) + Kayles(4)`, and only a person knows that
//! the third skittle fell. Pieces that run right across the sheet are taken to be in order, with
//! the first and the last at its ends. Any other piece goes where it looks most like the sheet.

use super::items::{Content, Kind, Sheet};
use crate::board::Cell;

/// The most comparisons of cells that are spent on finding the place of one piece.
const MOST_COMPARISONS: i64 = 1 << 20;

/// The top left cell of each piece within `whole`, or `None` if they do not fit in it. A piece
/// avoids the cell `taken`, which the move is known to have removed or changed.
pub fn fit(whole: &Sheet, pieces: &[&Sheet], taken: Option<Cell>) -> Option<Vec<Cell>> {
    let (rows, cols) = whole.size();
    let is_within = |piece: &&Sheet| piece.size().0 <= rows && piece.size().1 <= cols;
    if whole.is_anchored || whole.kind == Kind::Counters && pieces.len() == 1 {
        return Some(vec![(0, 0); pieces.len()]);
    } else if !pieces.iter().all(|piece| is_within(piece) || piece.cells.is_empty()) {
        return None;
    } else if pieces.len() > 1
        && let Some(corners) = in_a_row(whole, pieces, true).or(in_a_row(whole, pieces, false))
    {
        return Some(corners);
    }
    let mut is_covered = vec![false; whole.cells.len()];
    pieces.iter().map(|piece| most_alike(whole, piece, taken, &mut is_covered)).collect()
}

/// Lays the pieces from left to right if `across`, and otherwise from top to bottom. Each must be
/// as broad as the whole.
fn in_a_row(whole: &Sheet, pieces: &[&Sheet], across: bool) -> Option<Vec<Cell>> {
    let turned = |(row, col): Cell| if across { (row, col) } else { (col, row) };
    let (breadth, length) = turned(whole.size());
    let mut corners = Vec::new();
    let mut used = 0;
    for (index, piece) in pieces.iter().enumerate() {
        let (own_breadth, own_length) =
            if piece.cells.is_empty() { (breadth, 0) } else { turned(piece.size()) };
        if own_breadth != breadth || used + own_length > length {
            return None;
        }
        let is_last = index + 1 == pieces.len();
        corners.push(turned((0, if is_last { length - own_length } else { used })));
        used += own_length;
    }
    Some(corners)
}

/// The corner at which a piece differs least from the whole, and does not lie on an earlier piece.
/// When a board falls into regions, each is filled out with `#`, so those cells may lie anywhere.
fn most_alike(
    whole: &Sheet,
    piece: &Sheet,
    taken: Option<Cell>,
    is_covered: &mut [bool],
) -> Option<Cell> {
    let room = (whole.size().0 - piece.size().0, whole.size().1 - piece.size().1);
    if piece.cells.is_empty() {
        return Some((0, 0));
    }
    let is_quick = (room.0 + 1) * (room.1 + 1) * piece.cells.len() as i64 <= MOST_COMPARISONS;
    let last = if is_quick { room } else { (0, 0) };
    let solid_cells = |(top, left): Cell| {
        let solid = piece.contents().filter(|&(_, content)| content != Content::BLOCKED);
        solid.map(move |((row, col), content)| ((top + row, left + col), content))
    };
    let index_of = |cell: Cell| whole.shape.index(cell).expect("the piece fits") as usize;
    let badness = |corner: Cell| {
        let mut differences = 0;
        let mut covers_taken = false;
        for (cell, content) in solid_cells(corner) {
            if is_covered[index_of(cell)] {
                return None;
            }
            differences += usize::from(whole.get(cell) != Some(content));
            covers_taken |= taken == Some(cell);
        }
        Some((differences, covers_taken, corner))
    };
    let corners = (0..=last.0).flat_map(|row| (0..=last.1).map(move |col| (row, col)));
    let (.., corner) = corners.filter_map(badness).min()?;
    solid_cells(corner).for_each(|(cell, _)| is_covered[index_of(cell)] = true);
    Some(corner)
}
