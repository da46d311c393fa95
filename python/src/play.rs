//! A match for Python. The library's `Match` borrows its session, so between calls the match is
//! kept adjourned, and the session is free.

use crate::answers::Answer;
use crate::data::Datum;
use crate::host::locked;
use crate::raised;
use crate::session::Session;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::sync::Mutex;
use std::time::Duration;
use upstar::{Adjourned, Error, Listener, Player};

#[pyclass(frozen, from_py_object, module = "upstar._native")]
#[derive(Clone)]
pub struct Move(upstar::Move);

#[pymethods]
impl Move {
    fn number(&self) -> usize {
        self.0.number()
    }

    fn label(&self) -> &str {
        self.0.label()
    }

    fn words(&self) -> String {
        self.0.words()
    }
}

/// The engine's move, the winner if the position is solved, Left's share if it is estimated, and the
/// sentence. The winner of a draw is `Draw`.
type Assessment = (Option<Move>, Option<String>, Option<f64>, String);

/// The position, the mover, the sketch for a terminal, and who leads on points.
type Turn = (Datum, String, String, Option<String>);

#[pyclass(frozen, module = "upstar._native")]
pub struct Match {
    session: Py<Session>,
    adjourned: Mutex<Adjourned>,
}

fn thinking_time(seconds: f64) -> PyResult<Duration> {
    let time = Duration::try_from_secs_f64(seconds).ok().filter(|time| !time.is_zero());
    time.ok_or_else(|| PyValueError::new_err("a thinking time is a positive number of seconds"))
}

impl Match {
    /// Resumes the match for some work, and passes on the warnings that are new.
    fn work<T: Send>(
        &self,
        observer: &Bound<'_, PyAny>,
        work: impl FnOnce(&mut upstar::Match<'_>) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        self.session.get().work(observer, |session, collector| {
            let mut adjourned = locked(&self.adjourned);
            let mut game = session.resume(adjourned.clone());
            let given = game.warnings().len();
            let result = work(&mut game);
            game.warnings()[given..].iter().for_each(|warning| collector.warn(warning));
            *adjourned = game.adjourn();
            result
        })
    }
}

#[pymethods]
impl Match {
    #[new]
    fn new(session: Py<Session>, game: Datum, right_starts: bool) -> PyResult<Self> {
        let first = if right_starts { Player::Right } else { Player::Left };
        Ok(Self { session, adjourned: Adjourned::start(&game.0, first).map_err(raised)?.into() })
    }

    fn turn(&self, observer: &Bound<'_, PyAny>) -> PyResult<Turn> {
        self.work(observer, |game| {
            Ok((Datum(game.position()), game.mover().to_string(), game.sketch(), game.standing()))
        })
    }

    fn moves(&self, observer: &Bound<'_, PyAny>) -> PyResult<Vec<Move>> {
        self.work(observer, |game| Ok(game.moves()?.into_iter().map(Move).collect()))
    }

    #[expect(clippy::redundant_closure_for_method_calls, reason = "the path fixes a lifetime")]
    fn closing_words(&self, observer: &Bound<'_, PyAny>) -> PyResult<Option<String>> {
        self.work(observer, |game| game.closing_words())
    }

    fn make(&self, step: Move, observer: &Bound<'_, PyAny>) -> PyResult<()> {
        self.work(observer, |game| game.make(&step.0))
    }

    fn undo(&self, observer: &Bound<'_, PyAny>) -> PyResult<bool> {
        self.work(observer, |game| Ok(game.undo(None)))
    }

    fn think(&self, seconds: f64, observer: &Bound<'_, PyAny>) -> PyResult<Assessment> {
        let time = thinking_time(seconds)?;
        let assessment = self.work(observer, |game| game.think(time))?;
        let winner = assessment.winner().map_or("Draw".into(), |winner| winner.to_string());
        Ok((
            assessment.best_move().cloned().map(Move),
            assessment.is_solved().then_some(winner),
            assessment.left_share(),
            assessment.to_string(),
        ))
    }

    fn good_moves(&self, seconds: f64, observer: &Bound<'_, PyAny>) -> PyResult<Option<Vec<Move>>> {
        let time = thinking_time(seconds)?;
        let good = self.work(observer, |game| game.good_moves_within(time))?;
        Ok(good.map(|good| good.into_iter().map(Move).collect()))
    }

    fn explain(&self, observer: &Bound<'_, PyAny>) -> PyResult<Answer> {
        self.work(observer, |game| game.explain().map(Answer))
    }
}
