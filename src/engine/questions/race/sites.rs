//! The short way (see `short`) for questions that come as a few ints, with no position made.
//!
//! A *site* is one place in a user's code, such as `winner(G(a, b), Left)` in a loop. It always asks
//! the same kind of question about the same game, and only its ints vary. Where the keys of a
//! solver are the points of a box, those ints give the key by a few multiplications.
//!
//! What is remembered of a site holds for one solver, and for one value of each int that no move
//! changes. Other questions take the usual way, and now and then their site is learnt afresh.

use super::short::takes;
use super::side::Want;
use crate::engine::game::axes::{Axes, Axis};
use crate::engine::game::{Failure, KernelId, Play, Term};
use crate::engine::packed::ShortAnswer;
use crate::engine::questions::Engine;
use crate::theory::Player;

/// The most sites that are remembered. The oldest is forgotten first.
const MOST_SITES: usize = 8;

/// A site is learnt after one in this many of the questions that take the usual way. It is a prime,
/// so that sites which take turns are all learnt.
const QUESTIONS_BETWEEN_LESSONS: u32 = 17;

/// One of the ints or bools in the fields of a site's position.
#[derive(Clone, Copy)]
pub struct SiteInt {
    pub value: i64,
    /// Whether it lies in a field that no move changes.
    pub is_fixed: bool,
}

struct Site {
    number: u64,
    kernel: KernelId,
    /// The serial number of the solver whose keys these are.
    solver: u64,
    /// An axis for each of the site's ints.
    axes: Axes,
    has_turn: bool,
    draws: bool,
}

#[derive(Default)]
pub struct Sites {
    /// The latest is last.
    known: Vec<Site>,
    until_lesson: u32,
}

impl Engine {
    /// The answer to a site's question, if the short way has it.
    #[inline(always)]
    pub fn answer_at_site(
        &mut self,
        number: u64,
        ints: &[i64],
        mover: Player,
    ) -> Result<Option<ShortAnswer>, Failure> {
        let mut sites = self.sites.known.iter().rev().filter(|site| site.number == number);
        let Some((site, key)) = sites.find_map(|site| Some((site, site.axes.key(ints)?))) else {
            return Ok(None);
        };
        let Site { kernel, solver, has_turn, draws, .. } = *site;
        self.kernels.note_use(kernel);
        let key = key + u64::from(has_turn && mover == Player::Right);
        self.take_short_way(kernel, |own| own.serial() == Some(solver), |_| Some(key), draws)
    }

    /// Notes that a site's question about `term` has taken the usual way. `play` is the convention
    /// under which it asks who wins, or `None` if it asks for a nimber. `describe` gives the site's
    /// ints, provided that they are all that moves change.
    pub fn note_site(
        &mut self,
        number: u64,
        term: &Term,
        play: Option<Play>,
        describe: &dyn Fn() -> Option<Vec<SiteInt>>,
    ) -> Result<(), Failure> {
        if let Some(fewer) = self.sites.until_lesson.checked_sub(1) {
            self.sites.until_lesson = fewer;
            return Ok(());
        }
        self.sites.until_lesson = QUESTIONS_BETWEEN_LESSONS - 1;
        let Some(position) = term.as_position().filter(|_| !term.traits().assumes) else {
            return Ok(());
        };
        let kernel = self.boxed().kernel_of(&**position)?;
        let want = play.map_or(Want::Nimber, Want::Winner);
        let learn = || {
            let instance = self.packed.get_mut(&kernel)?.instances.find(|own| takes(own, want))?;
            let keys = instance.key_space();
            let ints = describe()?;
            let axes = axes_of_site(&ints, &keys.axes?)?;
            // The ints are matched to the axes by their order alone, so the match is tested.
            let point: Vec<i64> = ints.iter().map(|int| int.value).collect();
            (instance.position(axes.key(&point)?) == *term).then_some(Site {
                number,
                kernel,
                solver: instance.serial()?,
                axes,
                has_turn: keys.has_turn,
                draws: term.traits().draws,
            })
        };
        if let Some(site) = { learn }() {
            let known = &mut self.sites.known;
            known.retain(|other| other.number != number || other.kernel != kernel);
            known.drain(..known.len().saturating_sub(MOST_SITES - 1));
            known.push(site);
        }
        Ok(())
    }
}

/// The axes of the keys, with one more for each int that no move changes.
fn axes_of_site(ints: &[SiteInt], of_keys: &Axes) -> Option<Axes> {
    let mut varying = of_keys.as_slice().iter().copied();
    let axis =
        |int: &SiteInt| if int.is_fixed { Some(Axis::only(int.value)) } else { varying.next() };
    let axes: Vec<Axis> = ints.iter().map(axis).collect::<Option<_>>()?;
    Axes::new(&axes).filter(|_| varying.next().is_none())
}
