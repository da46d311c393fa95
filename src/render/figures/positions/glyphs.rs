//! The pieces, drawn as shapes so that they need no font.
//!
//! Left's pieces are blue and Right's are red. So that they differ without colour too, each of
//! Right's carries a ring. A glyph is drawn in a square of side 100 round the origin.

use crate::language::value::Glyph;
use crate::render::figures::colours::{
    BONE, BROWN, CHOCOLATE, CHOCOLATE_TOP, GOLD, INK, NEUTRAL, PAPER, SILVER, STAMP, colour_of,
};
use crate::render::figures::figure::{Figure, Font, Paint, PathKind, Point};
use crate::render::tabletop::{Face, Hue};
use crate::theory::Player;

/// A point of a glyph.
type Dot = (i8, i8);

const STONE_RADIUS: i8 = 39;

/// Draws in the units of a glyph, at some place and size in a figure.
pub struct Pen<'a> {
    figure: &'a mut Figure,
    centre: Point,
    unit: f64,
}

impl<'a> Pen<'a> {
    /// A pen for a square with this centre and side.
    pub fn new(figure: &'a mut Figure, centre: Point, side: f64) -> Self {
        Self { figure, centre, unit: side / 100.0 }
    }

    fn point(&self, (x, y): Dot) -> Point {
        (self.centre.0 + self.length(x), self.centre.1 + self.length(y))
    }

    fn points(&self, dots: &[Dot]) -> Vec<Point> {
        dots.iter().map(|&dot| self.point(dot)).collect()
    }

    fn length(&self, units: i8) -> f64 {
        f64::from(units) * self.unit
    }

    fn disc(&mut self, centre: Dot, radius: i8, fill: &str) {
        self.figure.circle(self.point(centre), self.length(radius), Paint::filled(fill));
    }

    fn ring(&mut self, centre: Dot, radius: i8, ink: &str, width: i8) {
        let paint = Paint::stroke(ink, self.length(width));
        self.figure.circle(self.point(centre), self.length(radius), paint);
    }

    fn line(&mut self, dots: &[Dot], ink: &str, width: i8) {
        self.figure.lines(&self.points(dots), ink, self.length(width));
    }

    fn block(&mut self, centre: Dot, (width, height): Dot, rounding: i8, fill: &str) {
        let size = (self.length(width), self.length(height));
        self.figure.lozenge(self.point(centre), size, self.length(rounding), Paint::filled(fill));
    }

    /// A polygon whose corners are a little rounded.
    fn shape(&mut self, dots: &[Dot], fill: &str) {
        let paint = Paint::filled(fill).outlined(fill, self.length(4));
        self.figure.path(PathKind::Polygon, &self.points(dots), paint);
    }

    /// A smooth closed curve through some points. It is a Catmull-Rom spline.
    fn blob(&mut self, dots: &[Dot], paint: Paint) {
        let points = self.points(dots);
        let at = |index: usize| points[index % points.len()];
        let along = |from: Point, before: Point, after: Point| {
            (from.0 + (after.0 - before.0) / 6.0, from.1 + (after.1 - before.1) / 6.0)
        };
        let curve = |index: usize| {
            let [a, b, c, d] = [0, 1, 2, 3].map(|step| at(index + step));
            [along(b, a, c), along(c, d, b), c]
        };
        let path: Vec<Point> =
            [at(1)].into_iter().chain((0..points.len()).flat_map(curve)).collect();
        self.figure.path(PathKind::Curves, &path, paint);
    }

    /// The ring that tells Right's pieces from Left's.
    fn badge(&mut self, hue: Hue, centre: Dot, radius: i8) {
        if hue == Hue::Of(Player::Right) {
            self.ring(centre, radius, PAPER, if radius > 12 { 5 } else { 4 });
        }
    }

    /// A spot on a tile, which is a dot for Left and a ring for Right.
    pub fn pip(&mut self, hue: Hue) {
        match hue {
            Hue::Of(Player::Right) => self.badge(hue, (0, 0), 14),
            _ => self.disc((0, 0), 8, PAPER),
        }
    }

    /// A disc that has room for some text on it.
    pub fn plain_disc(&mut self, hue: Hue, fill: &str) {
        self.disc((0, 0), STONE_RADIUS, fill);
        if hue == Hue::Of(Player::Right) {
            self.ring((0, 0), STONE_RADIUS - 7, PAPER, 3);
        }
    }

    pub fn coin(&mut self, fill: &str) {
        self.disc((0, 0), 41, fill);
        self.ring((0, 0), 41, STAMP, 3);
        self.ring((0, 0), 34, STAMP, 1);
    }

    /// Writes in the middle of a disc. Long text shrinks to fit.
    pub fn write(&mut self, text: &str, size: i8, ink: &str) {
        let size = self.length(size).min(self.length(100) / text.chars().count() as f64);
        self.figure.text(self.centre, text, Font::inked(size, ink));
    }

    /// Draws a piece. An empty or a blocked cell has none.
    pub fn face(&mut self, face: Face) {
        match face {
            Face::Empty | Face::Blocked => {}
            Face::Token => {
                self.disc((0, 0), 34, GOLD);
                self.ring((0, 0), 34, STAMP, 4);
                self.disc((0, 0), 10, STAMP);
            }
            Face::Letter(symbol, Hue::Neutral) => self.write(&symbol.to_string(), 62, INK),
            Face::Letter(symbol, hue) => {
                self.plain_disc(hue, colour_of(hue));
                self.write(&symbol.to_string(), 44, PAPER);
            }
            Face::Glyph(glyph, hue) => self.glyph(glyph, hue),
        }
    }

    fn glyph(&mut self, glyph: Glyph, hue: Hue) {
        let colour = colour_of(hue);
        match glyph {
            Glyph::Stone => {
                self.disc((0, 0), STONE_RADIUS, colour);
                self.badge(hue, (0, 0), 22);
            }
            Glyph::Crown => {
                self.plain_disc(hue, colour);
                self.shape(
                    &[(-15, 13), (-19, -11), (-8, 1), (0, -16), (8, 1), (19, -11), (15, 13)],
                    PAPER,
                );
            }
            Glyph::Cross => {
                self.line(&[(-25, -25), (25, 25)], colour, 12);
                self.line(&[(-25, 25), (25, -25)], colour, 12);
            }
            Glyph::Ring => self.ring((0, 0), 27, colour, 12),
            Glyph::Dot if hue == Hue::Of(Player::Right) => self.ring((0, 0), 13, colour, 8),
            Glyph::Dot => self.disc((0, 0), 16, colour),
            Glyph::Queen => self.queen(hue),
            Glyph::Pawn => self.pawn(hue),
            Glyph::Knight => self.knight(hue),
            Glyph::Coin => self.coin(GOLD),
            Glyph::Heads => {
                self.coin(GOLD);
                self.line(
                    &[(-12, -16), (-12, 16), (-12, 0), (12, 0), (12, -16), (12, 16)],
                    STAMP,
                    7,
                );
            }
            Glyph::Tails => {
                self.coin(SILVER);
                self.line(&[(-13, -15), (13, -15), (0, -15), (0, 17)], STAMP, 4);
            }
            Glyph::Domino => self.domino(hue),
            Glyph::Skittle => self.skittle(),
            Glyph::Brick => {
                self.block((0, 0), (88, 52), 5, BROWN);
                [-24, 0, 24].into_iter().for_each(|x| self.disc((x, 0), 7, CHOCOLATE));
            }
            Glyph::Chocolate => self.chocolate(),
            Glyph::Poison => self.poison(),
            Glyph::Frog => self.frog(hue),
            Glyph::Fox => self.fox(hue),
            Glyph::Goose => self.goose(hue),
        }
    }

    fn queen(&mut self, hue: Hue) {
        let colour = colour_of(hue);
        let tips = [(-35, -18), (-18, -28), (0, -32), (18, -28), (35, -18)];
        let valleys = [(-19, 3), (-7, -1), (7, -1), (19, 3), (24, 24)];
        let crown = tips.into_iter().zip(valleys).flat_map(<[Dot; 2]>::from);
        self.shape(&crown.chain([(-24, 24)]).collect::<Vec<_>>(), colour);
        tips.into_iter().for_each(|tip| self.disc(tip, 6, colour));
        self.block((0, 34), (56, 10), 4, colour);
        self.badge(hue, (0, 13), 7);
    }

    fn pawn(&mut self, hue: Hue) {
        let colour = colour_of(hue);
        self.shape(
            &[(-8, -6), (-11, 10), (-24, 28), (-25, 36), (25, 36), (24, 28), (11, 10), (8, -6)],
            colour,
        );
        self.block((0, -6), (36, 9), 4, colour);
        self.disc((0, -23), 15, colour);
        self.badge(hue, (0, 23), 7);
    }

    fn knight(&mut self, hue: Hue) {
        let back = [(-21, 36), (28, 36), (28, 10), (22, -14), (8, -28), (2, -38), (-4, -28)];
        let front = [(-14, -22), (-32, 2), (-30, 10), (-22, 12), (-10, 2), (-1, 1), (-15, 20)];
        self.shape(&[back, front].concat(), colour_of(hue));
        self.disc((-9, -14), 3, PAPER);
        self.badge(hue, (9, 21), 7);
    }

    fn domino(&mut self, hue: Hue) {
        self.block((0, 0), (44, 88), 7, colour_of(hue));
        self.line(&[(-14, 0), (14, 0)], PAPER, 3);
        for y in [-21, 21] {
            match hue {
                Hue::Of(Player::Right) => self.badge(hue, (0, y), 9),
                Hue::Of(Player::Left) => self.disc((0, y), 6, PAPER),
                Hue::Green | Hue::Neutral => {}
            }
        }
    }

    fn skittle(&mut self) {
        let side = [(10, -37), (7, -18), (18, 10), (13, 38)];
        let other_side = side.into_iter().rev().map(|(x, y): Dot| (-x, y));
        let outline: Vec<Dot> =
            side.into_iter().chain([(0, 43)]).chain(other_side).chain([(0, -44)]).collect();
        self.blob(&outline, Paint::filled(BONE).outlined(NEUTRAL, self.length(3)));
        self.line(&[(-5, -21), (5, -21)], BROWN, 4);
        self.line(&[(-7, -13), (7, -13)], BROWN, 4);
    }

    fn chocolate(&mut self) {
        self.block((0, 0), (98, 98), 5, CHOCOLATE);
        self.block((0, 0), (72, 72), 6, CHOCOLATE_TOP);
    }

    fn poison(&mut self) {
        self.chocolate();
        self.disc((0, -5), 22, BONE);
        self.block((0, 17), (24, 18), 4, BONE);
        for x in [-9, 9] {
            self.disc((x, -5), 6, CHOCOLATE);
            self.line(&[(x / 2, 17), (x / 2, 25)], CHOCOLATE, 2);
        }
    }

    fn frog(&mut self, hue: Hue) {
        let colour = colour_of(hue);
        let body = [(0, -18), (27, -11), (34, 10), (22, 31), (-22, 31), (-34, 10), (-27, -11)];
        self.blob(&body, Paint::filled(colour));
        for side in [-1, 1] {
            self.line(
                &[(26 * side, 8), (39 * side, 16), (28 * side, 34), (41 * side, 35)],
                colour,
                8,
            );
            self.disc((18 * side, -20), 13, colour);
            self.disc((18 * side, -21), 8, PAPER);
            self.disc((18 * side, -21), 4, colour);
        }
        self.line(&[(-18, -1), (-8, 4), (8, 4), (18, -1)], PAPER, 3);
        self.badge(hue, (0, 20), 6);
    }

    fn fox(&mut self, hue: Hue) {
        let head = [
            (-32, -36),
            (-11, -19),
            (11, -19),
            (32, -36),
            (32, -6),
            (39, 7),
            (0, 37),
            (-39, 7),
            (-32, -6),
        ];
        self.shape(&head, colour_of(hue));
        for side in [-1, 1] {
            self.line(&[(21 * side, 2), (11 * side, 8)], PAPER, 5);
        }
        self.disc((0, 26), 4, PAPER);
        self.badge(hue, (0, -8), 5);
    }

    fn goose(&mut self, hue: Hue) {
        let colour = colour_of(hue);
        let body = [(-39, -2), (-10, 3), (16, 2), (29, 16), (16, 33), (-16, 33), (-32, 18)];
        self.blob(&body, Paint::filled(colour));
        self.line(&[(19, 12), (12, -12), (13, -27)], colour, 13);
        self.disc((16, -29), 10, colour);
        self.shape(&[(26, -32), (38, -27), (26, -25)], BROWN);
        self.disc((17, -31), 2, PAPER);
        self.badge(hue, (-3, 18), 7);
    }
}
