//! Playing a match as a page does: by reading its picture, and clicking its places.

use upstar::{Match, Move, Player, Session, Source};

/// A session with some rules of its own.
pub fn session(rules: &str) -> Session {
    let mut session = Session::new();
    session.run(rules).unwrap();
    session
}

#[track_caller]
pub fn start<'a>(session: &'a mut Session, position: &str) -> Match<'a> {
    let source = Source::new("position", position);
    let started = session.play(&source, Player::Left, &mut Vec::new());
    started.unwrap_or_else(|error| panic!("{position}: {error}"))
}

/// The values of an attribute, wherever it occurs in a picture.
pub fn attributes(picture: &str, name: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(picture).unwrap();
    document.descendants().filter_map(|node| node.attribute(name)).map(Into::into).collect()
}

/// The moves of a turn, with their routes.
pub struct Offer {
    pub moves: Vec<Move>,
    pub routes: Vec<Vec<Vec<String>>>,
}

/// What the page does after some clicks.
#[derive(Debug, PartialEq)]
pub enum Response {
    /// It makes the move of this index.
    Makes(usize),
    /// It offers the moves of these indices, and waits for a choice or for more clicks.
    Asks(Vec<usize>),
}

impl Offer {
    pub fn of(game: &mut Match<'_>) -> Self {
        let moves = game.moves().unwrap();
        Self { routes: game.routes(&moves), moves }
    }

    /// A move is made when its route is complete, and no move with another result has a route that
    /// starts so.
    pub fn respond(&self, clicks: &[String]) -> Response {
        let those = |fits: &dyn Fn(&Vec<String>) -> bool| -> Vec<usize> {
            (0..self.moves.len()).filter(|&at| self.routes[at].iter().any(fits)).collect()
        };
        let complete = those(&|route| route == clicks);
        let possible = those(&|route| route.starts_with(clicks));
        let is_alone = |&at: &usize| {
            possible.iter().all(|&other| self.moves[other].has_same_result(&self.moves[at]))
        };
        complete.iter().copied().find(is_alone).map_or(Response::Asks(complete), Response::Makes)
    }
}

/// Places as a test writes them: with spaces between, and without the `0.` of the first frame.
pub fn places(written: &str) -> Vec<String> {
    let place = |own: &str| if own.contains('.') { own.into() } else { format!("0.{own}") };
    written.split_whitespace().map(place).collect()
}

/// Clicks some places, and makes the one move whose route they are.
#[track_caller]
pub fn click(game: &mut Match<'_>, written: &str) -> Move {
    let offer = Offer::of(game);
    let index = match offer.respond(&places(written)) {
        Response::Makes(index) => index,
        Response::Asks(indices) if indices.len() == 1 => indices[0],
        response @ Response::Asks(_) => {
            panic!("{written} gives {response:?} of {:?}", offer.routes)
        }
    };
    game.make(&offer.moves[index]).unwrap();
    offer.moves[index].clone()
}

/// What a screen reader says of a place.
#[track_caller]
pub fn name_of(game: &Match<'_>, place: &str) -> String {
    let picture = game.picture();
    let index = attributes(&picture, "data-place").iter().position(|own| *own == places(place)[0]);
    attributes(&picture, "data-name").remove(index.unwrap_or_else(|| panic!("no {place}")))
}
