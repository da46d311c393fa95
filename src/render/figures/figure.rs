//! A picture, or a part of one, as a list of shapes with a size.
//!
//! A figure knows its width and height, so figures can be set in rows and columns to make larger
//! ones. Lengths are in SVG's pixels, and y grows downwards. A figure knows no format: `svg` and
//! `tikz` write it out, and they escape its text.

use super::colours::INK;
use crate::render::meter;
use crate::render::tabletop::Place;
use std::rc::Rc;
use unicode_width::UnicodeWidthStr;

/// An x and a y, or a width and a height.
pub type Point = (f64, f64);

/// Rows of figures wrap at this width, which is about the width of a page.
pub const PAGE_WIDTH: f64 = 720.0;

/// Some shapes in a box whose top left corner is at the origin. Later shapes lie on top.
#[derive(Clone, Debug, Default)]
pub struct Figure {
    pub width: f64,
    pub height: f64,
    elements: Vec<Element>,
}

/// One shape, with its place and its paint.
#[derive(Clone, Debug)]
pub struct Element {
    /// The top left corner of a rectangle, the start of a path, or the centre of anything else. The
    /// other points of a path are measured from here, so moving a shape changes only this field.
    pub at: Point,
    pub primitive: Primitive,
    pub paint: Paint,
}

#[derive(Clone, Debug)]
pub enum Primitive {
    Rectangle {
        size: Point,
        rounding: f64,
    },
    Circle {
        radius: f64,
    },
    Path {
        kind: PathKind,
        points: Rc<[Point]>,
    },
    Text {
        text: Rc<str>,
        font: Font,
    },
    Target(Rc<Target>),
    /// The shapes from here to the next `PieceEnd` are one piece, which has this name.
    PieceStart(Rc<str>),
    PieceEnd,
}

/// An invisible shape that can be clicked.
#[derive(Debug)]
pub struct Target {
    pub place: Place,
    /// What a screen reader says of it.
    pub description: String,
    /// The radius of the circle in which a page may mark it.
    pub radius: f64,
    /// The corners of the shape, measured from the centre of that circle.
    pub outline: Vec<Point>,
}

/// How the points of a path are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathKind {
    Lines,
    /// Straight lines that close at the start.
    Polygon,
    /// Cubic Bézier curves, each of which has two control points and an end.
    Curves,
}

/// Red, green and blue, a byte each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Colour(pub u32);

impl From<&str> for Colour {
    /// Reads `#rrggbb`.
    fn from(written: &str) -> Self {
        Self(u32::from_str_radix(written.trim_start_matches('#'), 16).unwrap_or(0))
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Paint {
    pub fill: Option<Colour>,
    /// The colour and the width of the outline.
    pub outline: Option<(Colour, f64)>,
}

impl Paint {
    pub fn filled(colour: &str) -> Self {
        Self { fill: Some(colour.into()), outline: None }
    }

    pub fn stroke(ink: &str, width: f64) -> Self {
        Self::default().outlined(ink, width)
    }

    #[must_use]
    pub fn outlined(self, ink: &str, width: f64) -> Self {
        Self { outline: Some((ink.into(), width)), ..self }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Font {
    pub size: f64,
    pub ink: Colour,
    pub is_italic: bool,
    /// Whether the text ends at its point. Otherwise it is centred there.
    pub is_flush_right: bool,
}

impl Font {
    pub fn of(size: f64) -> Self {
        Self { size, ink: INK.into(), is_italic: false, is_flush_right: false }
    }

    pub fn inked(size: f64, ink: &str) -> Self {
        Self { ink: ink.into(), ..Self::of(size) }
    }

    pub fn italic(size: f64) -> Self {
        Self { is_italic: true, ..Self::of(size) }
    }

    pub fn flush_right(size: f64) -> Self {
        Self { is_flush_right: true, ..Self::of(size) }
    }

    /// How far the baseline of the text lies below its middle.
    pub fn baseline(self) -> f64 {
        self.size * 0.35
    }
}

/// Text with true minus signs in place of hyphens.
pub fn with_minus_signs(text: &str) -> String {
    text.replace('-', "−")
}

/// An estimate of the width of some text. No font is at hand, but it suits the usual sans-serifs.
pub fn text_width(text: &str, size: f64) -> f64 {
    let narrow = text.matches([' ', ',', '.', '(', ')', '|', 'i', 'l', 't', 'r', '/']).count();
    (text.width() as f64 * 0.66 - narrow as f64 * 0.28) * size
}

impl Figure {
    pub fn new(width: f64, height: f64) -> Self {
        Self { width, height, elements: Vec::new() }
    }

    /// A figure that is one line of text. With no text it has no width.
    pub fn label(text: &str, size: f64) -> Self {
        let mut figure = Self::new(text_width(text, size), size * 1.3);
        figure.text(figure.centre(), text, Font::of(size));
        figure
    }

    /// The shapes. The list ends early if the budget for writing runs out (see `meter`).
    pub fn elements(&self) -> impl Iterator<Item = &Element> {
        self.elements.iter().take_while(meter::goes_on)
    }

    pub fn add(&mut self, at: Point, primitive: Primitive, paint: Paint) {
        if meter::grow(&mut self.elements, 1) {
            self.elements.push(Element { at, primitive, paint });
        }
    }

    pub fn centre(&self) -> Point {
        (self.width / 2.0, self.height / 2.0)
    }

    pub fn text(&mut self, at: Point, text: &str, font: Font) {
        if !text.is_empty() {
            let paint = Paint { fill: Some(font.ink), outline: None };
            self.add(at, Primitive::Text { text: text.into(), font }, paint);
        }
    }

    pub fn target(&mut self, centre: Point, target: Target) {
        self.add(centre, Primitive::Target(target.into()), Paint::default());
    }

    /// Draws some shapes, as one piece if it has a name.
    pub fn piece(&mut self, name: Option<String>, draw: impl FnOnce(&mut Self)) {
        let Some(name) = name else { return draw(self) };
        self.add((0.0, 0.0), Primitive::PieceStart(name.into()), Paint::default());
        draw(self);
        self.add((0.0, 0.0), Primitive::PieceEnd, Paint::default());
    }

    /// A rectangle with round corners, given by its centre.
    pub fn lozenge(&mut self, (x, y): Point, size: Point, rounding: f64, paint: Paint) {
        let corner = (x - size.0 / 2.0, y - size.1 / 2.0);
        self.add(corner, Primitive::Rectangle { size, rounding }, paint);
    }

    pub fn rectangle(&mut self, corner: Point, size: Point, paint: Paint) {
        self.add(corner, Primitive::Rectangle { size, rounding: 0.0 }, paint);
    }

    pub fn circle(&mut self, centre: Point, radius: f64, paint: Paint) {
        self.add(centre, Primitive::Circle { radius }, paint);
    }

    pub fn path(&mut self, kind: PathKind, points: &[Point], paint: Paint) {
        let [start, rest @ ..] = points else { return };
        let points = rest.iter().map(|point| (point.0 - start.0, point.1 - start.1)).collect();
        self.add(*start, Primitive::Path { kind, points }, paint);
    }

    pub fn lines(&mut self, points: &[Point], ink: &str, width: f64) {
        self.path(PathKind::Lines, points, Paint::stroke(ink, width));
    }

    pub fn curves(&mut self, points: &[Point], ink: &str, width: f64) {
        self.path(PathKind::Curves, points, Paint::stroke(ink, width));
    }

    /// Draws the head of an arrow that points from `from` towards `to`. Its tip stops a distance
    /// `short` before `to`.
    pub fn arrowhead(&mut self, [from, to]: [Point; 2], short: f64, size: f64, ink: &str) {
        let length = (to.0 - from.0).hypot(to.1 - from.1).max(1.0);
        let dx = (to.0 - from.0) / length;
        let dy = (to.1 - from.1) / length;
        let point =
            |back: f64, out: f64| (to.0 - dx * back - dy * out, to.1 - dy * back + dx * out);
        let back = short + size;
        let corners = [point(short, 0.0), point(back, size * 0.4), point(back, -size * 0.4)];
        self.path(PathKind::Polygon, &corners, Paint::filled(ink));
    }

    /// The figure at another size. Targets keep their size, so it must have none.
    #[must_use]
    pub fn scaled(mut self, factor: f64) -> Self {
        let times = |(x, y): Point| (x * factor, y * factor);
        (self.width, self.height) = times((self.width, self.height));
        for Element { at, primitive, paint } in &mut self.elements {
            *at = times(*at);
            paint.outline = paint.outline.map(|(ink, width)| (ink, width * factor));
            match primitive {
                Primitive::Rectangle { size, rounding } => {
                    *size = times(*size);
                    *rounding *= factor;
                }
                Primitive::Circle { radius } => *radius *= factor,
                Primitive::Path { points, .. } => {
                    *points = points.iter().copied().map(times).collect();
                }
                Primitive::Text { font, .. } => font.size *= factor,
                Primitive::Target(_) | Primitive::PieceStart(_) | Primitive::PieceEnd => {}
            }
        }
        self
    }

    /// Copies another figure into this one, with its top left corner at a point.
    pub fn place(&mut self, (x, y): Point, figure: &Self) {
        if meter::grow(&mut self.elements, figure.elements.len()) {
            self.elements.extend(figure.elements.iter().map(|element| Element {
                at: (element.at.0 + x, element.at.1 + y),
                ..element.clone()
            }));
        }
    }

    /// Figures side by side, with their middles level.
    pub fn row(figures: impl IntoIterator<Item = Self>, gap: f64) -> Self {
        Self::stack(figures.into_iter().collect(), gap, false)
    }

    /// Figures one under another, centred.
    pub fn column(figures: impl IntoIterator<Item = Self>, gap: f64) -> Self {
        Self::stack(figures.into_iter().collect(), gap, true)
    }

    /// Makes a row of figures, or a column if `downwards`. A column is a row with x and y
    /// exchanged. Figures of no width are left out.
    fn stack(mut figures: Vec<Self>, gap: f64, downwards: bool) -> Self {
        figures.retain(|figure| figure.width > 0.0);
        let turned = |(x, y): Point| if downwards { (y, x) } else { (x, y) };
        let sizes: Vec<Point> =
            figures.iter().map(|figure| turned((figure.width, figure.height))).collect();
        let breadth = sizes.iter().map(|size| size.1).fold(0.0, f64::max);
        let mut whole = Self::default();
        let mut along = 0.0;
        for (figure, size) in figures.into_iter().zip(sizes) {
            whole.place(turned((along, (breadth - size.1) / 2.0)), &figure);
            (whole.width, whole.height) = turned((along + size.0, breadth));
            along += size.0 + gap;
        }
        whole
    }

    /// Figures one under another, with their left edges in line.
    pub fn flush_left_column(figures: Vec<Self>, gap: f64) -> Self {
        let width = figures.iter().map(|figure| figure.width).fold(0.0, f64::max);
        Self::column(figures.into_iter().map(|figure| Self { width, ..figure }), gap)
    }

    /// Figures in as many rows as they need to fit across a page.
    pub fn wrapped(figures: Vec<Self>, gap: f64) -> Self {
        let mut rows = Vec::<Vec<Self>>::new();
        // The width used so far in the last row. Infinity makes the first figure begin a row.
        let mut used = f64::INFINITY;
        for figure in figures {
            if used + figure.width > PAGE_WIDTH {
                rows.push(Vec::new());
                used = 0.0;
            }
            used += figure.width + gap;
            rows.last_mut().expect("a row was begun").push(figure);
        }
        Self::flush_left_column(rows.into_iter().map(|row| Self::row(row, gap)).collect(), gap)
    }
}
