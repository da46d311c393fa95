//! Boards, counters and graphs that stand on the ground, as in Hackenbush, drawn in characters for
//! plain text. A drawing is a list of lines. `figures` draws the same things as pictures.

use super::bfs_tree::BfsTree;
use crate::board::{Cell, EMPTY, Graph, Grid};
use crate::language::value::{Drawing, Subject, Surface, Value};
use unicode_width::UnicodeWidthStr;

/// The most counters that are drawn in a row, and the most rows that are drawn in characters. A
/// longer row is shown by its count.
const MOST_COUNTERS: u64 = 30;

/// A graph on the ground is not drawn if it has more vertices and edges than this.
const LARGEST_GROUNDED: usize = 200;

/// The number of spaces between drawings that stand side by side.
const GAP: usize = 4;

/// Draws a *visual*, which is a value that a game's `show` line can give. Returns `None` if it is
/// too large, or if it is a plain graph, which is clearer as it is written.
pub fn sketch(visual: &Value) -> Option<Vec<String>> {
    if let Value::Text(text) = visual {
        return Some(text.lines().map(|line| line.replace(char::is_control, " ")).collect());
    }
    Some(match Drawing::of(visual)?.subject {
        Subject::Board(grid, Surface::Hexagons) => {
            let spaced = |(indent, row): (usize, String)| {
                " ".repeat(indent) + &row.chars().map(String::from).collect::<Vec<_>>().join(" ")
            };
            grid.rows().enumerate().map(spaced).collect()
        }
        Subject::Board(grid, _) => grid.rows().collect(),
        Subject::Counters(rows) if rows.len() as u64 <= MOST_COUNTERS => {
            rows.into_iter().map(counters).collect()
        }
        Subject::Coins(values) => vec![values.iter().map(|value| format!("({value})")).collect()],
        Subject::Pits([left, mut right]) => {
            right.reverse();
            let width = left.iter().chain(&right).map(|seeds| seeds.to_string().len()).max()?;
            let row =
                |pits: Vec<i64>| pits.iter().map(|seeds| format!("({seeds:>width$})")).collect();
            vec![row(right), row(left)]
        }
        Subject::Graph(graph, Some(ground)) if graph.size() <= LARGEST_GROUNDED => {
            grounded(&graph, ground)
        }
        _ => return None,
    })
}

fn counters(count: u64) -> String {
    match count {
        0 => "·".into(),
        1..=MOST_COUNTERS => "●".repeat(count as usize),
        _ => format!("●●●… {count}"),
    }
}

/// Draws the breadth-first tree of a graph above a double line for the ground. Each vertex stands
/// over the edge to its parent. The edges outside the tree are listed on a last line.
fn grounded(graph: &Graph, ground: i64) -> Vec<String> {
    let tree = BfsTree::new(graph, ground);
    let names = graph.vertices().iter().map(|(name, _)| name.to_string().len());
    let column_width = 2 + names.max().unwrap_or(1);
    let width = column_width * tree.columns().max(1);
    let height = 2 * tree.height();
    let mut canvas = vec![vec![' '; width]; height];
    canvas.push(vec!['═'; width]);
    for (name, vertex) in &tree.vertices {
        let row = height - 2 * vertex.level;
        let col = column_width * vertex.columns.start;
        for (cell, digit) in canvas[row][col..].iter_mut().zip(name.to_string().chars()) {
            *cell = digit;
        }
        canvas[row + 1][col] = if vertex.symbol == EMPTY { '│' } else { vertex.symbol };
        // The first child stands right over its parent. A level line leads to each later child.
        if let Some(parent) = tree.vertices.get(&vertex.parent)
            && parent.columns.start < vertex.columns.start
        {
            let start = column_width * parent.columns.start + vertex.parent.to_string().len();
            for cell in canvas[row + 2][start..col].iter_mut().filter(|cell| **cell == ' ') {
                *cell = '─';
            }
            let is_last = parent.columns.end == vertex.columns.end;
            canvas[row + 2][col] = if is_last { '┘' } else { '┴' };
        }
    }
    let mut lines: Vec<String> =
        canvas.iter().map(|row| row.iter().collect::<String>().trim_end().into()).collect();
    if !tree.other_edges.is_empty() {
        let edges = tree.other_edges.iter().map(|&(u, v, symbol)| match symbol {
            EMPTY => format!("{u}─{v}"),
            _ => format!("{u}─{symbol}─{v}"),
        });
        lines.push(format!("and {}", edges.collect::<Vec<_>>().join(", ")));
    }
    lines
}

/// Joins drawings from left to right. Drawings that stand on the ground have their ground lines
/// level, and the others start at the top.
pub fn side_by_side(drawings: Vec<Vec<String>>) -> Vec<String> {
    let ground = |drawing: &Vec<String>| drawing.iter().position(|row| row.starts_with('═'));
    let level = drawings.iter().filter_map(ground).max().unwrap_or(0);
    let mut lines = Vec::<String>::new();
    let mut margin = 0;
    for drawing in drawings {
        let top = ground(&drawing).map_or(0, |own| level - own);
        lines.resize(lines.len().max(top + drawing.len()), String::new());
        for (line, row) in lines[top..].iter_mut().zip(&drawing) {
            *line += &(" ".repeat(margin.max(line.width()) - line.width()) + row);
        }
        margin += drawing.iter().map(|row| row.width()).max().unwrap_or(0) + GAP;
    }
    lines
}

/// Draws a board with its rows and columns numbered, and the `marked` cells in brackets. On
/// hexagons, each row starts half a cell further along than the row above.
pub fn numbered(grid: &Grid, marked: &[Cell], surface: Surface) -> Vec<String> {
    let is_hexagonal = surface == Surface::Hexagons;
    let first = if let Surface::Numbered(first) = surface { i128::from(first) } else { 0 };
    let label = |col: i64| (first + i128::from(col)).to_string();
    let rows = i64::from(grid.shape().rows);
    let cols = i64::from(grid.shape().cols);
    // The widths of the number of a row and of the number of a column.
    let side = (rows - 1).to_string().len();
    let width = label(0).len().max(label(cols - 1).len());
    let width = if is_hexagonal { width.next_multiple_of(2) } else { width };
    let heading: String = (0..cols).map(|col| format!(" {:>width$} ", label(col))).collect();
    let line = |row: i64| {
        let cell = |col| {
            let [open, close] = if marked.contains(&(row, col)) { ['[', ']'] } else { [' '; 2] };
            format!("{:>1$}", format!("{open}{}{close}", grid.get((row, col))), width + 2)
        };
        let indent = if is_hexagonal { row as usize * (width / 2 + 1) } else { 0 };
        format!("{:indent$}{row:>side$} {}", "", (0..cols).map(cell).collect::<String>())
    };
    std::iter::once(format!("{:side$} {heading}", "")).chain((0..rows).map(line)).collect()
}
