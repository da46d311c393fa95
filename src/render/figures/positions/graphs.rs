//! Pictures of graphs and digraphs, with their symbols, marks and targets. `graph_plan` and
//! `grounded` say where everything goes.
//!
//! A vertex or an edge that has gone stays as a faint outline. If a move chose it, it is drawn in
//! the mover's colour instead, as when a vertex is coloured in Col.

use super::glyphs::Pen;
use super::graph_plan::{Curve, Plan, VERTEX_RADIUS, bundles};
use super::grounded;
use super::view::{TargetShape, View, regular_polygon};
use crate::board::EMPTY;
use crate::language::value::Glyph;
use crate::render::figures::colours::{
    BLOCKED, DARK_GREY, GHOST, GOLD, INK, LAST_MOVE, MUTED, PAPER, STAMP, WINNING, colour_of,
    symbol_colour,
};
use crate::render::figures::figure::{Figure, Font, Paint, Point};
use crate::render::meter;
use crate::render::tabletop::{Content, Face, Hue, Network, Role, Spot};
use crate::theory::Player;
use std::collections::BTreeMap;

/// The width of an edge that has a colour, and of any other.
const THICK: f64 = 6.0;
const THIN: f64 = 2.2;
/// The radius of a vertex of a graph that stands on the ground.
const JOINT_RADIUS: f64 = 4.5;
/// The mark of an edge keeps clear of the other edges, in a graph with at most this many.
const MOST_EDGES_AVOIDED: usize = 100;

struct Painter<'a> {
    view: &'a View<'a>,
    model: &'a Network,
    plan: Plan,
    /// The symbol of each vertex and edge that has not gone.
    present: BTreeMap<Spot, char>,
}

pub fn draw(view: &View<'_>, model: &Network) -> Figure {
    let edges = &view.frame.edges;
    let mut plan = match model.ground {
        Some(ground) => grounded::plan(&model.graph, ground, edges),
        None => Plan::free(&model.graph, edges),
    };
    let (width, height) = plan.settle(VERTEX_RADIUS + 6.0);
    let mut present = BTreeMap::new();
    for (item, berth) in &view.occupants {
        for (spot, content) in item.contents() {
            if let Content::Symbol(symbol) = content {
                present.insert(berth.spot(spot), symbol);
            }
        }
    }
    let painter = Painter { view, model, plan, present };
    let mut figure = Figure::new(width, height);
    painter.marks(&mut figure);
    // What has gone lies under what is left.
    for is_present in [false, true] {
        for index in (0..edges.len()).take_while(meter::goes_on) {
            if painter.present.contains_key(&Spot::Edge(index)) == is_present {
                painter.edge(&mut figure, index);
            }
        }
    }
    for (&name, &point) in painter.plan.points.iter().take_while(meter::goes_on) {
        painter.vertex(&mut figure, name, point);
    }
    painter.targets(&mut figure);
    figure
}

impl Painter<'_> {
    fn radius(&self) -> f64 {
        if self.model.ground.is_some() { JOINT_RADIUS } else { VERTEX_RADIUS }
    }

    /// The player who chose a spot that has gone.
    fn claimant(&self, spot: Spot) -> Option<Player> {
        self.view.frame.pieces.get(&spot).filter(|piece| piece.role == Role::Claim)?.maker
    }

    /// The glow under the last move, and under what has won.
    fn marks(&self, figure: &mut Figure) {
        let frame = self.view.frame;
        for (spots, colour) in [(&frame.last_move, LAST_MOVE), (&frame.winning, WINNING)] {
            for spot in spots {
                match spot {
                    Spot::Vertex(name) => {
                        figure.circle(
                            self.plan.points[name],
                            self.radius() + 5.0,
                            Paint::filled(colour),
                        );
                    }
                    Spot::Edge(index) => {
                        figure.curves(&self.plan.curves[*index].0, colour, THICK + 7.0);
                    }
                    Spot::Cell(_) | Spot::Cut { .. } => {}
                }
            }
        }
    }

    fn edge(&self, figure: &mut Figure, index: usize) {
        let spot = Spot::Edge(index);
        let curve = self.plan.curves[index];
        let symbol = self.present.get(&spot).copied();
        let hue = match symbol {
            Some(symbol) => self.view.frame.hue_of_edge(symbol),
            None => self.claimant(spot).into(),
        };
        let (ink, width) = match (symbol, hue) {
            (None, Hue::Neutral) => (GHOST, THIN),
            (Some(EMPTY), Hue::Neutral) => (DARK_GREY, THIN),
            (Some(symbol), Hue::Neutral) => (symbol_colour(symbol, hue), 1.5 * THIN),
            _ => (colour_of(hue), THICK),
        };
        figure.piece(self.view.name_at(spot), |figure| {
            figure.curves(&curve.0, ink, width);
            if hue == Hue::Of(Player::Right) {
                figure.curves(&curve.0, PAPER, 1.4);
            }
            if self.model.graph.is_directed() {
                let is_outside =
                    |point: &Point| distance(*point, curve.0[3]) > self.radius() + 10.0;
                let before =
                    (1..20).rev().map(|step| curve.at(f64::from(step) / 20.0)).find(is_outside);
                let from = before.unwrap_or(curve.0[0]);
                figure.arrowhead([from, curve.0[3]], self.radius(), 10.0 + 1.5 * width, ink);
            }
            if let (Some(symbol), Hue::Neutral) = (symbol.filter(|&own| own != EMPTY), hue) {
                let point = curve.at(if self.model.graph.is_directed() { 0.38 } else { 0.5 });
                figure.circle(point, 8.0, Paint::filled(PAPER));
                figure.text(point, &symbol.to_string(), Font::inked(14.0, ink));
            }
        });
    }

    fn face_of_vertex(&self, name: i64) -> Option<Face> {
        let frame = self.view.frame;
        let claimed = || Some(frame.face_of_claim(Some(self.claimant(Spot::Vertex(name))?)));
        self.present.get(&Spot::Vertex(name)).map(|&symbol| frame.face(symbol)).or_else(claimed)
    }

    /// A vertex is a disc with its name in it, unless the graph stands on the ground.
    fn vertex(&self, figure: &mut Figure, name: i64, centre @ (x, y): Point) {
        /// The side of the square in which a stone is as large as a vertex.
        const SIDE: f64 = VERTEX_RADIUS * 2.56;
        let face = self.face_of_vertex(name);
        let outline = if face.is_some() { DARK_GREY } else { GHOST };
        if self.model.ground == Some(name) {
            return figure.lines(&[(0.0, y), (figure.width, y)], INK, 3.0);
        }
        figure.circle(centre, self.radius(), Paint::filled(PAPER).outlined(outline, 1.5));
        if self.model.ground.is_some() {
            return;
        }
        let label = name.to_string();
        let Some(face) = face.filter(|&face| face != Face::Empty) else {
            return Pen::new(figure, centre, SIDE).write(
                &label,
                34,
                if face.is_some() { INK } else { GHOST },
            );
        };
        figure.piece(self.view.name_at(Spot::Vertex(name)), |figure| {
            let (hue, fill, ink, label) = match face {
                Face::Glyph(Glyph::Stone, hue) => (hue, colour_of(hue), PAPER, label),
                Face::Letter(symbol, hue) => {
                    (hue, symbol_colour(symbol, hue), PAPER, format!("{name} {symbol}"))
                }
                Face::Token => (Hue::Neutral, GOLD, STAMP, label),
                Face::Blocked | Face::Empty => (Hue::Neutral, BLOCKED, INK, label),
                Face::Glyph(..) => {
                    let corner = (x + VERTEX_RADIUS, y - VERTEX_RADIUS);
                    figure.text(corner, &label, Font::inked(10.5, MUTED));
                    return Pen::new(figure, centre, 0.8 * SIDE).face(face);
                }
            };
            let mut pen = Pen::new(figure, centre, SIDE);
            pen.plain_disc(hue, fill);
            pen.write(&label, 34, ink);
        });
    }

    /// The targets of the vertices lie over those of the edges.
    fn targets(&self, figure: &mut Figure) {
        let bundles = bundles(&self.view.frame.edges);
        for spot in self.view.clickable() {
            if let Spot::Edge(index) = spot {
                let shape = self.target_of_edge(index, bundles[index].1 > 1);
                self.view.add_target(figure, spot, "graph", shape);
            }
        }
        for spot in self.view.clickable() {
            let Spot::Vertex(name) = spot else { continue };
            let centre = self.plan.points[&name];
            let radius = self.radius() + 3.0;
            let holding = self.face_of_vertex(name).unwrap_or(Face::Empty).name();
            let (outline, description) = if self.model.ground == Some(name) {
                let left = -centre.0;
                let right = figure.width - centre.0;
                (
                    vec![(left, 0.0), (right, 0.0), (right, VERTEX_RADIUS), (left, VERTEX_RADIUS)],
                    "the ground".into(),
                )
            } else {
                (regular_polygon(12, 1.2 * radius), format!("vertex {name}: {holding}"))
            };
            self.view.add_target(
                figure,
                spot,
                "graph",
                TargetShape { centre, radius, outline, description },
            );
        }
    }

    /// A band along the whole edge, which narrows at its ends where other edges meet it.
    fn target_of_edge(&self, index: usize, has_parallels: bool) -> TargetShape {
        const STEPS: u8 = 10;
        let curve = self.plan.curves[index];
        let centre = self.clearest_point(index);
        let is_crowded = has_parallels || self.plan.curves.len() > 2 * self.plan.points.len();
        let half_width = if is_crowded { 9.0 } else { 16.0 };
        let beside = |step: u8, side: f64| {
            let t = f64::from(step) / f64::from(STEPS);
            let [before, point, after] = [t - 0.01, t, t + 0.01].map(|t| curve.at(t));
            let narrowing = (4.0 * t.min(1.0 - t)).clamp(0.15, 1.0);
            let out = side * half_width * narrowing / distance(before, after).max(1e-6);
            (
                point.0 - centre.0 - (after.1 - before.1) * out,
                point.1 - centre.1 + (after.0 - before.0) * out,
            )
        };
        let there = (0..=STEPS).map(|step| beside(step, 1.0));
        let outline = there.chain((0..=STEPS).rev().map(|step| beside(step, -1.0))).collect();
        let (u, v, _) = self.view.frame.edges[index];
        let symbol = self.present.get(&Spot::Edge(index)).copied().unwrap_or(EMPTY);
        let noun = self.view.frame.hue_of_edge(symbol).with("edge");
        TargetShape {
            centre,
            radius: 11.0,
            outline,
            description: format!("{noun} from {u} to {v}"),
        }
    }

    /// The point of an edge at which to mark it. It is the middle, unless another edge passes
    /// close.
    fn clearest_point(&self, index: usize) -> Point {
        const ENOUGH: f64 = 17.0;
        let curves = &self.plan.curves;
        let others = curves
            .iter()
            .enumerate()
            .filter(|own| own.0 != index && curves.len() <= MOST_EDGES_AVOIDED);
        let samples = |(_, curve): (usize, &Curve)| {
            (0..=40).map(|step| curve.at(f64::from(step) / 40.0)).collect::<Vec<_>>()
        };
        let obstacles: Vec<Point> = others.flat_map(samples).collect();
        let room = |point: Point| {
            obstacles.iter().map(|&other| distance(point, other)).fold(ENOUGH, f64::min)
        };
        // Of points with equal room, the last is chosen.
        let points = [0.25, 0.37, 0.63, 0.5].map(|t| curves[index].at(t));
        points.into_iter().max_by(|&a, &b| room(a).total_cmp(&room(b))).unwrap_or_default()
    }
}

fn distance(a: Point, b: Point) -> f64 {
    (a.0 - b.0).hypot(a.1 - b.1)
}
