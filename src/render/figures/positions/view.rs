//! What is to be drawn of one frame.

use crate::engine::game::Points;
use crate::render::figures::figure::{Figure, Point, Target};
use crate::render::tabletop::{Berth, Frame, Item, Place, Spot};
use std::collections::BTreeSet;

pub struct View<'a> {
    pub frame: &'a Frame,
    /// The items that lie in the frame now.
    pub occupants: Vec<(&'a Item, &'a Berth)>,
    /// It is `None` for a picture in an answer.
    pub play: Option<Play<'a>>,
}

/// What a frame's picture needs to know of the match that it is in.
pub struct Play<'a> {
    /// The index of the frame, and whether there are others.
    pub index: usize,
    pub is_one_of_several: bool,
    /// The places of the whole table that can be clicked.
    pub places: &'a BTreeSet<Place>,
    pub points: [Points; 2],
}

impl View<'_> {
    /// The spots of the frame that can be clicked.
    pub fn clickable(&self) -> impl Iterator<Item = Spot> {
        let places = self
            .play
            .iter()
            .flat_map(|play| play.places.iter().filter(|at| at.frame == play.index));
        places.map(|place| place.spot)
    }

    /// The name of a piece, which is unique on the table. Pieces in an answer have none.
    pub fn piece_name(&self, id: impl std::fmt::Display) -> Option<String> {
        self.play.as_ref().map(|play| format!("{}.{id}", play.index))
    }

    /// The name of the piece at a spot.
    pub fn name_at(&self, spot: Spot) -> Option<String> {
        self.piece_name(self.frame.pieces.get(&spot)?.id)
    }

    /// Adds the target for a spot. `noun` says what the frame holds, such as `heap`.
    pub fn add_target(&self, figure: &mut Figure, spot: Spot, noun: &str, shape: TargetShape) {
        let Some(play) = &self.play else { return };
        let TargetShape { centre, radius, outline, mut description } = shape;
        if play.is_one_of_several {
            description = format!("{noun} {}, {description}", play.index + 1);
        }
        let place = Place { frame: play.index, spot };
        figure.target(centre, Target { place, description, radius, outline });
    }
}

/// A [`Target`] within one frame, with its centre.
pub struct TargetShape {
    pub centre: Point,
    pub radius: f64,
    pub outline: Vec<Point>,
    pub description: String,
}

/// The corners of a regular polygon round the origin. The first is straight below it.
pub fn regular_polygon(corners: u8, radius: f64) -> Vec<Point> {
    let corner = |index: u8| {
        let (sin, cos) = (std::f64::consts::TAU * f64::from(index) / f64::from(corners)).sin_cos();
        (radius * sin, radius * cos)
    };
    (0..corners).map(corner).collect()
}
