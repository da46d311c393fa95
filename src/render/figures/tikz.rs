//! Writes a figure as a `tikzpicture`, scaled down if need be to fit the page of a plain `article`.
//! The result needs the package `tikz`, and none of its libraries.

use super::figure::{Colour, Element, Figure, Paint, PathKind, Point, Primitive};
use crate::render::meter;
use crate::render::typeset::latex_text;
use std::collections::BTreeSet;

/// The length in points of a pixel, which is the unit of a figure that is not scaled down.
const UNIT: f64 = 0.75;
/// The width and the height in points that a picture may take on a page.
const PAGE: Point = (325.0, 540.0);

const OPENING: &str = "\\begin{tikzpicture}[x=1pt,y=1pt,line cap=round,line join=round,\
                       inner sep=0pt,font=\\fontsize{10}{12}\\selectfont]\n";

/// The name under which the picture defines a colour.
fn name(colour: Colour) -> String {
    format!("c{:06x}", colour.0)
}

/// Escapes a label. Its mathematical signs are set as mathematics, and all else stays text.
fn label(text: &str) -> String {
    let set = |character: char| {
        let sign = match character {
            '↑' => "\\uparrow",
            '↓' => "\\downarrow",
            '⇑' => "\\Uparrow",
            '⇓' => "\\Downarrow",
            '∗' => "\\ast",
            '±' => "\\pm",
            '−' => "-",
            '·' => "\\cdot",
            '…' => "\\ldots",
            '|' => "|",
            _ => return latex_text(&character.to_string(), false),
        };
        format!("\\({sign}\\)")
    };
    text.chars().map(set).collect()
}

/// The options that fill and outline a path.
fn paint_options(Paint { fill, outline }: Paint, unit: f64) -> String {
    let fill = fill.map(|fill| format!("fill={}", name(fill)));
    let outline =
        outline.map(|(ink, width)| format!("draw={},line width={:.2}pt", name(ink), width * unit));
    fill.into_iter().chain(outline).collect::<Vec<_>>().join(",")
}

/// One shape, where `unit` is the length in points of one unit of the figure.
fn element(Element { at, primitive, paint }: &Element, unit: f64) -> String {
    // In TikZ, y grows upwards. Subtracting from 0, unlike negating, never gives -0.
    let point =
        |(x, y): Point| format!("({:.2},{:.2})", (at.0 + x) * unit, 0.0 - (at.1 + y) * unit);
    let mut options = paint_options(*paint, unit);
    let rest_of_path: String = match primitive {
        Primitive::Rectangle { size, rounding } => {
            if *rounding > 0.0 {
                options += &format!(",rounded corners={:.2}pt", rounding * unit);
            }
            format!(" rectangle {}", point(*size))
        }
        Primitive::Circle { radius } => format!(" circle[radius={:.2}pt]", radius * unit),
        Primitive::Path { kind: PathKind::Curves, points } => {
            let curve = |&[a, b, end]: &[Point; 3]| {
                format!(" .. controls {} and {} .. {}", point(a), point(b), point(end))
            };
            points.as_chunks().0.iter().map(curve).collect()
        }
        Primitive::Path { kind, points } => {
            let lines: String = points.iter().map(|&next| format!(" -- {}", point(next))).collect();
            lines + if *kind == PathKind::Polygon { " -- cycle" } else { "" }
        }
        Primitive::Target(_) | Primitive::PieceStart(_) | Primitive::PieceEnd => {
            return String::new();
        }
        Primitive::Text { text, font } => {
            // All text is the ten-point font, scaled, so no other size has to be installed.
            let scale = (font.size * unit / 10.0).max(0.01);
            let anchor = if font.is_flush_right { "base east" } else { "base" };
            let ink = name(font.ink);
            let base = point((0.0, font.baseline()));
            let slant = if font.is_italic { "\\itshape " } else { "" };
            let text = label(text);
            return format!(
                "  \\node[anchor={anchor},scale={scale:.2},text={ink}] at {base} \
                 {{{slant}{text}}};\n"
            );
        }
    };
    format!("  \\path[{options}] {}{rest_of_path};\n", point((0.0, 0.0)))
}

impl Figure {
    pub fn tikz(&self) -> String {
        let unit = UNIT.min(PAGE.0 / self.width).min(PAGE.1 / self.height);
        let mut colours = BTreeSet::new();
        for Element { paint, .. } in self.elements() {
            colours.extend(paint.fill.into_iter().chain(paint.outline.map(|(ink, _)| ink)));
        }
        let definitions = colours.into_iter().map(|colour| {
            format!("  \\definecolor{{{}}}{{HTML}}{{{:06X}}}\n", name(colour), colour.0)
        });
        let body = definitions.chain(self.elements().map(|each| element(each, unit)));
        let closing = "\\end{tikzpicture}\n";
        meter::joined([OPENING.into()].into_iter().chain(body).chain([closing.into()]))
    }
}
