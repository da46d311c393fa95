//! Writes a figure as a whole SVG document: for a file, for an answer in a page, or for play.

use super::colours::{PAPER, variable_of};
use super::figure::{Colour, Element, Figure, Paint, PathKind, Point, Primitive, Target};
use crate::render::meter;

/// Where a picture is shown.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    /// In any viewer. Its colours are plain, and its background is white.
    File,
    /// In a page, which may replace its colours and its background.
    Answer,
    /// On a page's board. It has no background, and has its targets and its groups.
    Play,
}

/// Escapes text for an element or an attribute, in XML or HTML. Control characters, most of which
/// XML forbids, become spaces.
pub fn escaped(text: &str) -> String {
    let escape = |character: char| match character {
        '&' => "&amp;".into(),
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '"' => "&quot;".into(),
        '\0'..' ' | '\u{fffe}' | '\u{ffff}' => " ".into(),
        _ => character.to_string(),
    };
    text.chars().map(escape).collect()
}

impl Use {
    /// The space round the figure, which also leaves room for outlines on its edge.
    fn margin(self) -> f64 {
        if self == Self::Play { 3.0 } else { 12.0 }
    }

    fn colour(self, colour: Colour) -> String {
        let plain = format!("#{:06x}", colour.0);
        match (self != Self::File).then(|| variable_of(&plain)).flatten() {
            Some(variable) => format!("var({variable}, {plain})"),
            None => plain,
        }
    }

    /// A variable can stand only in a style, and not in an attribute such as `fill`.
    fn paint(self, Paint { fill, outline }: Paint) -> String {
        let fill = fill.map_or("none".into(), |fill| self.colour(fill));
        let outline = outline.map(|(ink, width)| (self.colour(ink), width));
        match (self, outline) {
            (Self::File, None) => format!("fill=\"{fill}\""),
            (Self::File, Some((ink, width))) => {
                format!("fill=\"{fill}\" stroke=\"{ink}\" stroke-width=\"{width:.1}\"")
            }
            (_, None) => format!("style=\"fill:{fill}\""),
            (_, Some((ink, width))) => {
                format!("style=\"fill:{fill};stroke:{ink}\" stroke-width=\"{width:.1}\"")
            }
        }
    }

    fn element(self, Element { at: (x, y), primitive, paint }: &Element) -> String {
        let x = x + self.margin();
        let y = y + self.margin();
        let paint = self.paint(*paint);
        let listed = |points: &[Point]| {
            let points = points.iter().map(|(dx, dy)| format!("{:.1},{:.1}", x + dx, y + dy));
            points.collect::<Vec<_>>().join(" ")
        };
        match primitive {
            Primitive::Rectangle { size: (width, height), rounding } => {
                let rounding =
                    if *rounding > 0.0 { format!(" rx=\"{rounding:.1}\"") } else { String::new() };
                format!(
                    "<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\"\
                     {rounding} {paint}/>\n"
                )
            }
            Primitive::Circle { radius } => {
                format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius:.1}\" {paint}/>\n")
            }
            Primitive::Path { kind, points } => {
                let command = if *kind == PathKind::Curves { 'C' } else { 'L' };
                let end = if *kind == PathKind::Polygon { " Z" } else { "" };
                format!("<path d=\"M{x:.1},{y:.1} {command}{}{end}\" {paint}/>\n", listed(points))
            }
            Primitive::Text { text, font } => {
                let anchor = if font.is_flush_right { " text-anchor=\"end\"" } else { "" };
                let slant = if font.is_italic { " font-style=\"italic\"" } else { "" };
                let size = font.size;
                let y = y + font.baseline();
                let text = escaped(text);
                format!(
                    "<text x=\"{x:.1}\" y=\"{y:.1}\" font-size=\"{size:.1}\" {paint}\
                     {anchor}{slant}>{text}</text>\n"
                )
            }
            _ if self != Self::Play => String::new(),
            Primitive::PieceStart(name) => format!("<g data-piece=\"{name}\">\n"),
            Primitive::PieceEnd => "</g>\n".into(),
            Primitive::Target(target) => {
                let Target { place, description, radius, outline } = &**target;
                format!(
                    "<polygon data-place=\"{place}\" data-name=\"{}\" data-x=\"{x:.1}\" \
                     data-y=\"{y:.1}\" data-r=\"{radius:.1}\" points=\"{}\" \
                     fill=\"transparent\"/>\n",
                    escaped(description),
                    listed(outline)
                )
            }
        }
    }
}

impl Figure {
    /// The document for a file.
    pub fn svg(&self) -> String {
        self.document(Use::File)
    }

    /// The document for an answer in a page, whose colours follow the page's variables.
    pub fn themed_svg(&self) -> String {
        self.document(Use::Answer)
    }

    /// The document for a board that is played on.
    pub fn svg_for_play(&self) -> String {
        self.document(Use::Play)
    }

    /// The visible shapes and then the targets, which must lie on top to get the clicks.
    fn document(&self, usage: Use) -> String {
        let is_target = |element: &&Element| matches!(element.primitive, Primitive::Target(_));
        let visible = self.elements().filter(|element| !is_target(element));
        let elements = visible.chain(self.elements().filter(is_target));
        let [width, height] =
            [self.width, self.height].map(|size| (size + 2.0 * usage.margin()).ceil());
        let backdrop =
            |paint: String| format!("<rect width=\"{width}\" height=\"{height}\" {paint}/>\n");
        let backdrop = match usage {
            Use::File => backdrop(format!("fill=\"{PAPER}\"")),
            Use::Answer => backdrop(format!("style=\"fill:var(--board-backdrop, {PAPER})\"")),
            Use::Play => String::new(),
        };
        let opening = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" text-anchor=\"middle\" \
             stroke-linecap=\"round\" stroke-linejoin=\"round\" \
             font-family=\"Helvetica, Arial, 'DejaVu Sans', sans-serif\">\n{backdrop}"
        );
        let body = elements.map(|element| usage.element(element));
        meter::joined([opening].into_iter().chain(body).chain(["</svg>\n".into()]))
    }
}
