//! Pictures of game trees and of lines of play. `layers` places the nodes of a tree, and this file
//! draws them and the moves between them.

use super::colours::{MUTED, player_colour, tint_of};
use super::figure::{Figure, Font, Paint, Point, Primitive, with_minus_signs};
use super::layers::lay_out;
use super::positions;
use crate::language::value::{Branch, Label, LineOfPlay, Node, Tree};
use crate::render::outline::{label_text, value_in_brief};
use crate::render::scene::Given;
use crate::render::typeset::{MathFormat, typeset};
use crate::theory::Player;

/// The space inside the frame of a node.
const PADDING: f64 = 6.0;
/// The scale of the positions in a tree, and in a line of play.
const SCALE_IN_TREE: f64 = 0.55;
const SCALE_IN_LINE: f64 = 0.7;
/// The width of the line for a best move, and for any other move.
const THICK: f64 = 2.8;
const THIN: f64 = 0.9;

/// The box of one node, tinted by who wins. It holds the label, the position, and dots if the
/// node's moves are left out. The position does not repeat the fields that are `given`.
fn node(node: &Node, given: &Given) -> Figure {
    let mark = node.label.mark();
    let heading = match &node.label {
        Label::Worth { value: Some(value), .. } => {
            format!("{mark}: {}", typeset(&value_in_brief(value), MathFormat::Unicode))
        }
        label => with_minus_signs(&label_text(label)),
    };
    let more = Figure::label(if node.cut { "…" } else { "" }, 11.0);
    let position = positions::of_game(&node.position, given, SCALE_IN_TREE);
    let inside = Figure::column([Figure::label(&heading, 13.0), position, more], 3.0);
    let mut figure = Figure::new(inside.width + 2.0 * PADDING, inside.height + 2.0 * PADDING);
    let frame = Primitive::Rectangle { size: (figure.width, figure.height), rounding: 6.0 };
    figure.add((0.0, 0.0), frame, Paint::filled(tint_of(mark)).outlined(MUTED, 1.0));
    figure.place((PADDING, PADDING), &inside);
    figure
}

/// A tree with a legend under it, or `None` if it has too many moves to draw.
pub fn of_tree(tree: &Tree) -> Option<Figure> {
    let given_by_root = Given::by(&tree.nodes[0].position);
    let mut boxes = vec![node(&tree.nodes[0], &Given::default())];
    boxes.extend(tree.nodes[1..].iter().map(|other| node(other, &given_by_root)));
    let sizes: Vec<Point> = boxes.iter().map(|drawn| (drawn.width, drawn.height)).collect();
    let mut edges = Vec::new();
    let mut branches = Vec::new();
    for (from, node) in tree.nodes.iter().enumerate() {
        edges.extend(node.branches.iter().map(|branch| (from, branch.to)));
        branches.extend(&node.branches);
    }
    let layout = lay_out(&sizes, &edges)?;
    let mut figure = Figure::new(layout.size.0, layout.size.1);
    for (route, branch) in layout.routes.iter().zip(&branches) {
        draw_move(&mut figure, route, branch);
    }
    boxes.iter().zip(layout.corners).for_each(|(drawn, corner)| figure.place(corner, drawn));
    Some(Figure::column([figure, legend(&branches)], 14.0))
}

/// Draws a move as a smooth curve along its route. Only a move that leads upwards has an arrowhead.
fn draw_move(figure: &mut Figure, route: &[Point], branch: &Branch) {
    // Left and Right may have the same move, so their lines are shifted apart.
    let aside = branch.player.map_or(0.0, |player| player.pick(-2.5, 2.5));
    let route: Vec<Point> = route.iter().map(|&(x, y)| (x + aside, y)).collect();
    let mut points = vec![route[0]];
    for pair in route.windows(2) {
        let bend = (pair[1].1 - pair[0].1) * 0.4;
        points.extend([(pair[0].0, pair[0].1 + bend), (pair[1].0, pair[1].1 - bend), pair[1]]);
    }
    let ink = player_colour(branch.player);
    let width = if branch.best { THICK } else { THIN };
    figure.curves(&points, ink, width);
    let (x, y) = route[route.len() - 1];
    if y < route[0].1 {
        figure.lines(&[(x - 4.0, y + 8.0), (x, y), (x + 4.0, y + 8.0)], ink, width);
    }
}

/// A sample of each kind of line that the tree has.
fn legend(branches: &[&Branch]) -> Figure {
    let key = |name: &str, player: Option<Player>, width: f64| {
        let mut sample = Figure::new(22.0, 10.0);
        sample.lines(&[(0.0, 5.0), (22.0, 5.0)], player_colour(player), width);
        Figure::row([sample, Figure::label(name, 11.0)], 5.0)
    };
    let moves = |player: &Player| branches.iter().any(|branch| branch.player == Some(*player));
    let players = Player::BOTH.into_iter().filter(moves);
    let keys = players.map(|player| key(&format!("{player} moves"), Some(player), THIN));
    let best = branches.iter().any(|branch| branch.best).then(|| key("best move", None, THICK));
    Figure::row(keys.chain(best), 16.0)
}

/// The positions of a line of play with an arrow for each move, and how the game ends.
pub fn of_line(line: &LineOfPlay) -> Figure {
    let mut positions = positions::along(line, SCALE_IN_LINE).into_iter();
    let mut frames = Vec::from_iter(positions.next());
    for ((player, _), position) in line.moves.iter().zip(positions) {
        let ink = player_colour(Some(*player));
        let mut arrow = Figure::new(36.0, 36.0);
        arrow.text((18.0, 7.0), &player.to_string(), Font::inked(11.0, ink));
        let tip = (34.0, 18.0);
        arrow.lines(&[(2.0, 18.0), tip, (29.0, 14.0), tip, (29.0, 22.0)], ink, 1.5);
        frames.push(Figure::row([arrow, position], 10.0));
    }
    Figure::column([Figure::wrapped(frames, 10.0), Figure::label(&line.closing_words, 12.0)], 12.0)
}
