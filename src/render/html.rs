//! Writes the blocks of an answer, which are its sentences, tables and pictures, as a fragment of
//! HTML that needs no style sheet and no script. Pictures are inline SVG. All text goes through
//! `escaped`.
//!
//! Many functions take a `Given`: the fields that the opening sentence has shown, which the
//! pictures of later positions leave out (see `scene`).

use super::blocks::{Block, Ruling, subjects};
use super::figures::{self, Tints, escaped, tint_of};
use super::scene::{Audience, Given, Scene};
use super::sheet::{self, GridLayout, piece_of, piece_of_entry, title};
use super::typeset::unicode_maths;
use super::{Style, meter, text};
use crate::engine::game::Term;
use crate::language::value::{Piece, Value};
use crate::study::ResultTable;

/// A *strip* is a table of one variable that runs across the page, with the results under the
/// labels. It wraps after this many cases.
const CASES_IN_A_STRIP: usize = 13;
/// A table with a result of more bytes than this is a list, and not a strip.
const LONGEST_IN_A_STRIP: usize = 12;

/// The size of a position that is drawn inside a sentence or a cell, as a share of its full size.
const INLINE_SCALE: f64 = 0.6;
/// A screen reader is given about this many characters of a position that is drawn.
const LONGEST_ALTERNATIVE: usize = 200;

pub fn set(blocks: &[Block<'_>]) -> String {
    let nothing_given = Given::default();
    let given_by_subject = subjects(blocks).first().map(|game| Given::by(game)).unwrap_or_default();
    let mut html = String::new();
    for (index, each) in blocks.iter().enumerate() {
        let text = block(each, if index == 0 { &nothing_given } else { &given_by_subject });
        // The first block may be enormous, so it is not copied.
        if index == 0 {
            html = text;
        } else if !meter::append(&mut html, &text) {
            break;
        }
    }
    html
}

fn block(block: &Block<'_>, given: &Given) -> String {
    match block {
        Block::Sentence(pieces) => sentence(pieces, given),
        Block::Rows(rows) => small_table(&rows.cells, given),
        Block::Results(table) => results(table),
        Block::Value(value) => {
            let picture = if is_worth_drawing(value) { picture(value) } else { None };
            sentence(&[piece_of(value)], given) + &picture.unwrap_or_default()
        }
        Block::Sequence(_) | Block::Outline(_) => preformatted(std::slice::from_ref(block)),
        Block::Picture { subject, otherwise } => {
            picture(subject).unwrap_or_else(|| preformatted(otherwise))
        }
        Block::Ruling(ruling) => self::ruling(ruling, given),
    }
}

fn picture(value: &Value) -> Option<String> {
    figures::of_value(value).map(|figure| format!("<div>{}</div>\n", figure.themed_svg()))
}

/// Some blocks as plain text, in a font of fixed width.
fn preformatted(blocks: &[Block<'_>]) -> String {
    let text = text::set(blocks, Style::PLAIN, Audience::Person);
    format!("<pre>{}</pre>\n", text.lines().map(escaped).collect::<Vec<_>>().join("\n"))
}

fn ruling(ruling: &Ruling<'_>, given: &Given) -> String {
    let mut status = escaped(ruling.status);
    if ruling.is_heading {
        status = format!("<strong>{status}</strong>");
    }
    format!("<p>{status}{}</p>\n{}", phrase(&ruling.grounds, given), set(&ruling.support))
}

/// Whether a picture of a value would show more than its text does.
fn is_worth_drawing(value: &Value) -> bool {
    match value {
        Value::Grid(_) | Value::Graph(_) => true,
        Value::Game(game) => has_visuals(&game.0),
        Value::List(members) | Value::Set(members) => members
            .first()
            .is_some_and(|first| is_worth_drawing(first) || matches!(first, Value::Cell(_))),
        // A move is a pair of its label and its result.
        Value::Tuple(parts) => parts.last().is_some_and(is_worth_drawing),
        _ => false,
    }
}

fn has_visuals(game: &Term) -> bool {
    Scene::of(game, &Given::default()).panels.iter().any(|panel| !panel.visuals.is_empty())
}

fn piece(piece: &Piece, given: &Given) -> String {
    match piece {
        Piece::Prose(_) | Piece::Mark(_) => escaped(piece.text()),
        Piece::Position(_, game) if has_visuals(game) => {
            let picture = figures::of_game(game, given, INLINE_SCALE).themed_svg();
            let alternative = escaped(&game.outline(LONGEST_ALTERNATIVE));
            format!(
                "<span role=\"img\" aria-label=\"{alternative}\" \
                 style=\"display:inline-block;vertical-align:middle\">{picture}</span>"
            )
        }
        _ => match unicode_maths(piece) {
            Some(maths) => format!("<span class=\"maths\">{}</span>", escaped(&maths)),
            None => format!("<code>{}</code>", escaped(Audience::Person.text_of(piece))),
        },
    }
}

fn phrase(pieces: &[Piece], given: &Given) -> String {
    meter::joined(pieces.iter().map(|each| piece(each, given)))
}

fn sentence(pieces: &[Piece], given: &Given) -> String {
    format!("<p>{}</p>\n", phrase(pieces, given))
}

/// The attribute that tints a cell. Tints are light, so the text is made dark even on a dark page.
fn tint_attribute(tint: Option<&str>) -> String {
    let attribute = |tint| format!(" style=\"background:{tint};color:#1a1a1a;text-align:center\"");
    tint.map(attribute).unwrap_or_default()
}

fn heading_cells(pieces: &[Piece]) -> String {
    pieces.iter().map(|each| format!("<th>{}</th>", piece(each, &Given::default()))).collect()
}

/// A `table` element, from the cells of each row.
fn table_element(rows: impl Iterator<Item = String>) -> String {
    format!("<table>\n{}</table>\n", row_elements(rows))
}

fn row_elements(rows: impl Iterator<Item = String>) -> String {
    meter::joined(rows.map(|row| format!("<tr>{row}</tr>\n")))
}

fn small_table(rows: &[Vec<Piece>], given: &Given) -> String {
    let cell = |each: &Piece| {
        let tint = if let Piece::Mark(mark) = each { Some(tint_of(*mark)) } else { None };
        format!("<td{}>{}</td>", tint_attribute(tint), piece(each, given))
    };
    let body = rows[1..].iter().map(|row| row.iter().map(cell).collect());
    table_element([heading_cells(&rows[0])].into_iter().chain(body))
}

/// The results of a `table` as a grid, as some strips, or else as a list (see `sheet`). The cell of
/// each result has the number of its case, and of its column if that is not the first. Both count
/// from 0, and let a page tell which result was clicked.
fn results(table: &ResultTable) -> String {
    let entries = table.results.iter().take_while(meter::goes_on);
    let results: Vec<Piece> = entries.map(|entry| piece_of_entry(Some(entry))).collect();
    let tints = Tints::of(results.iter());
    let given = Given::default();
    let cell = |case: usize, column: usize, result: &Piece| {
        let tint = tint_attribute(tints.tint(result));
        let column = if column > 0 { format!(" data-column=\"{column}\"") } else { String::new() };
        format!("<td data-case=\"{case}\"{column}{tint}>{}</td>", piece(result, &given))
    };
    let cell_or_blank = |case: Option<usize>| {
        case.and_then(|case| Some(cell(case, 0, results.get(case)?))).unwrap_or("<td></td>".into())
    };
    let label = |case: usize| heading_cells(&[piece_of(&table.cases[case][0])]);
    let caption = || sentence(&[Piece::Code(title(table))], &given);

    if let Some(grid) = GridLayout::of(table) {
        let row = |row: usize| {
            let cells: String = grid.cases(row).into_iter().map(cell_or_blank).collect();
            label(grid.rows[row].start) + &cells
        };
        let body = (0..grid.rows_begun(table)).map(row);
        let rows = [heading_cells(&grid.heading(table))].into_iter().chain(body);
        return caption() + &table_element(rows);
    }
    let are_short = results.iter().all(|result| result.text().len() <= LONGEST_IN_A_STRIP);
    if sheet::can_be_strip(table) && are_short {
        let strip = |start: usize| {
            let cases = start..results.len().min(start + CASES_IN_A_STRIP);
            let labels: String = cases.clone().map(label).collect();
            let cells: String = cases.map(Some).map(cell_or_blank).collect();
            let name = heading_cells(&[Piece::code(&table.variables[0])]);
            [name + &labels, cell_or_blank(None) + &cells]
        };
        let rows = (0..results.len()).step_by(CASES_IN_A_STRIP).flat_map(strip);
        // The class tells a page that it may wrap the strip at another width.
        return format!("{}<table class=\"strip\">\n{}</table>\n", caption(), row_elements(rows));
    }
    let row = |(case, row): (usize, Vec<Piece>)| {
        let (labels, results) = row.split_at(table.variables.len());
        let cells = results.iter().enumerate().map(|(column, result)| cell(case, column, result));
        heading_cells(labels) + &cells.collect::<String>()
    };
    let mut list = sheet::list(table, 0..results.len());
    let heading = list.next().map(|heading| heading_cells(&heading));
    table_element(heading.into_iter().chain(list.enumerate().map(row)))
}
