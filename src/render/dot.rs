//! Game trees and graphs in DOT, the language that Graphviz lays out.

use super::figures::{player_colour, tint_of};
use super::meter;
use super::outline::label_text;
use super::scene::Scene;
use crate::board::{EMPTY, Graph};
use crate::language::value::{Exhibit, Label, Node, Tree, Value};
use crate::study::Finding;

/// Returns `None` unless the finding is a tree, a graph, or a position on a single graph.
pub fn of_finding(finding: &Finding) -> Option<String> {
    let Finding::Value(value) = finding else { return None };
    match value {
        Value::Graph(graph) => Some(of_graph(graph)),
        Value::Game(game) => {
            let scene = Scene::of_fields(&game.0);
            let [panel] = &scene.panels[..] else { return None };
            let [Value::Graph(graph)] = &panel.visuals[..] else { return None };
            Some(of_graph(graph))
        }
        _ => match value.as_exhibit()? {
            Exhibit::Tree(tree) => Some(of_tree(tree)),
            Exhibit::Argument(_)
            | Exhibit::Drawing(_)
            | Exhibit::Guess(_)
            | Exhibit::Line(_)
            | Exhibit::MisereValue(_)
            | Exhibit::Playtest(_)
            | Exhibit::Quotient(_)
            | Exhibit::Stored(_)
            | Exhibit::Thermograph(_) => None,
        },
    }
}

/// Text as a quoted label. Graphviz reads both backslashes and HTML entities in a label, so both
/// are escaped.
pub fn quoted(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("\"{}\"", escaped.replace('\n', "\\n").replace(char::is_control, " "))
}

fn of_graph(graph: &Graph) -> String {
    let [kind, link] = if graph.is_directed() { ["digraph", "->"] } else { ["graph", "--"] };
    let mut text = format!("{kind} {{\n  node [shape=circle];\n");
    for &(vertex, symbol) in graph.vertices() {
        let label =
            if symbol == EMPTY { vertex.to_string() } else { format!("{vertex}: {symbol}") };
        text += &format!("  {vertex} [label={}];\n", quoted(&label));
    }
    for (u, v, symbol) in graph.edges() {
        text += &match symbol {
            EMPTY => format!("  {u} {link} {v};\n"),
            _ => format!("  {u} {link} {v} [label={}];\n", quoted(&symbol.to_string())),
        };
    }
    text + "}\n"
}

/// A best move is thick, and a node whose moves are left out has a dashed border.
fn of_tree(tree: &Tree) -> String {
    let mut text = String::from(
        "digraph {\n  node [shape=box, fontname=\"monospace\"];\n  edge [fontsize=10];\n",
    );
    for (index, node) in tree.nodes.iter().enumerate().take_while(meter::goes_on) {
        let label = quoted(&node_text(node));
        let tint = tint_of(node.label.mark());
        let border = if node.cut { ",dashed" } else { "" };
        text += &format!(
            "  {index} [label={label}, style=\"filled,rounded{border}\", fillcolor=\"{tint}\"];\n"
        );
        for branch in &node.branches {
            let label = quoted(&branch.words());
            let ink = player_colour(branch.player);
            let to = branch.to;
            let width = if branch.best { 3 } else { 1 };
            text +=
                &format!("  {index} -> {to} [label={label}, color=\"{ink}\", penwidth={width}];\n");
        }
    }
    text + "}\n"
}

/// The lines in the box of a node: its label, its position, and its boards.
fn node_text(node: &Node) -> String {
    let mut heading = label_text(&node.label);
    if let Label::Turn { mover, .. } = node.label {
        heading += &format!("  {mover} to move");
    }
    let scene = Scene::of_fields(&node.position);
    let mut lines = vec![heading, scene.caption()];
    // Graphviz centres each line, so the rows of boards line up only if they are equally long.
    let boards = scene.lines();
    let width = boards.iter().map(|row| row.chars().count()).max().unwrap_or(0);
    lines.extend(boards.iter().map(|row| format!("{row:width$}")));
    lines.join("\n")
}
