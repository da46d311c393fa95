//! Finds where the sheets that a move leaves lay within the sheet that it was made in.
//!
//! The rules do not say. `Kayles(7)` becomes `Kayles(2) + Kayles(4)`, and only a person knows that
//! the third skittle fell. Pieces that run right across the sheet are taken to be in order, with
//! the first and the last at its ends. Any other piece goes where it looks most like the sheet.

use super::items::{Content, Kind, Sheet};
use crate::board::Cell;
use rustc_hash::FxHashSet;
use std::cmp::Reverse;

/// The most comparisons of cells that are spent on finding the place of one piece.
const MOST_COMPARISONS: i64 = 1 << 20;

/// The top left cell of each piece within `whole`, or `None` if they do not fit in it. The pieces
/// avoid the cells in `taken`, which the move seems to have removed or changed.
pub fn fit(whole: &Sheet, pieces: &[&Sheet], taken: &[Cell]) -> Option<Vec<Cell>> {
    let (rows, cols) = whole.size();
    let is_within = |piece: &&Sheet| piece.size().0 <= rows && piece.size().1 <= cols;
    let are_regions = whole.field.is_some() && !whole.is_indexed;
    if whole.is_anchored || whole.kind == Kind::Counters && pieces.len() == 1 {
        return Some(vec![(0, 0); pieces.len()]);
    } else if !pieces.iter().all(|piece| is_within(piece) || piece.cells.is_empty()) {
        return None;
    } else if pieces.len() > 1
        && (taken.is_empty() || !are_regions)
        && let Some(corners) = in_a_row(whole, pieces, true).or(in_a_row(whole, pieces, false))
    {
        return Some(corners);
    }
    // A large piece has the fewest places to go, so it chooses first.
    let mut order: Vec<usize> = (0..pieces.len()).collect();
    order.sort_by_key(|&index| Reverse(solid_cells(pieces[index], (0, 0)).count()));
    let mut corners = vec![(0, 0); pieces.len()];
    let mut covered = FxHashSet::default();
    for index in order {
        corners[index] = most_alike(whole, pieces[index], taken, &covered)?;
        covered.extend(solid_cells(pieces[index], corners[index]).map(|own| own.0));
    }
    Some(corners)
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

/// The cells of the whole that a piece would lie on, with what it holds there. When a board falls
/// into regions, each is filled out with `#`. Those cells may lie anywhere, and are left out.
fn solid_cells(piece: &Sheet, (top, left): Cell) -> impl Iterator<Item = (Cell, Content)> {
    let solid = piece.contents().filter(|&(_, content)| content != Content::BLOCKED);
    solid.map(move |((row, col), content)| ((top + row, left + col), content))
}

/// The corner at which a piece differs least from the whole, and lies on no cell that is `covered`
/// by another. Among equals, it is the one whose rim needs least explaining: a region ends only at
/// a wall, or at a cell that the move has just taken.
fn most_alike(
    whole: &Sheet,
    piece: &Sheet,
    taken: &[Cell],
    covered: &FxHashSet<Cell>,
) -> Option<Cell> {
    let room = (whole.size().0 - piece.size().0, whole.size().1 - piece.size().1);
    if piece.cells.is_empty() || room == (0, 0) {
        return Some((0, 0));
    }
    let is_quick = (room.0 + 1) * (room.1 + 1) * piece.cells.len() as i64 <= MOST_COMPARISONS;
    let last = if is_quick { room } else { (0, 0) };
    let is_solid =
        |sheet: &Sheet, cell: Cell| sheet.get(cell).is_some_and(|own| own != Content::BLOCKED);
    let remoteness = |(row, col): Cell| {
        taken.iter().map(|own| (own.0 - row).abs() + (own.1 - col).abs()).min().unwrap_or(0)
    };
    let badness = |corner: Cell| {
        let mut differences = 0;
        let mut covers_taken = false;
        let mut rim = 0;
        for (cell @ (row, col), content) in solid_cells(piece, corner) {
            if covered.contains(&cell) {
                return None;
            }
            differences += usize::from(whole.get(cell) != Some(content));
            covers_taken |= taken.contains(&cell);
            for next in [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)] {
                if is_solid(whole, next) && !is_solid(piece, (next.0 - corner.0, next.1 - corner.1))
                {
                    rim += remoteness(next);
                }
            }
        }
        Some((differences, covers_taken, rim, corner))
    };
    let corners = (0..=last.0).flat_map(|row| (0..=last.1).map(move |col| (row, col)));
    corners.filter_map(badness).min().map(|best| best.3)
}
