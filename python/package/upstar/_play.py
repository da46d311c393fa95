"""A game that is played a move at a time, by you or by the engine."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from . import _native
from ._game import Game
from ._kinds import Player
from ._progress import Observer
from ._values import Study

Result = TypeVar("Result")


@dataclass(frozen=True)
class Move:
    """A move of one turn. `number` is its place among that turn's moves, from 1.

    `label` is the move as the rules name it, and `words` as a person says it.
    """

    number: int
    label: str
    words: str
    _move: _native.Move = field(repr=False, compare=False)

    def __str__(self) -> str:
        return self.words


def _wrapped(move: _native.Move) -> Move:
    return Move(move.number(), move.label(), move.words(), move)


@dataclass(frozen=True)
class Assessment:
    """The engine's move, and what it knows or estimates. It prints as a sentence that says which.

    `move` is None if the game is over. `winner` is who wins with best play, and is None unless that is
    solved. `left_share` is the share of simulated games that Left won, and is None if it is solved.
    """

    move: Move | None
    winner: Player | None
    left_share: float | None
    sentence: str

    @property
    def is_solved(self) -> bool:
        return self.winner is not None

    def __str__(self) -> str:
        return self.sentence


class Match:
    """A game under way, in the session that made it. The engine thinks for `seconds` about a move.

    >>> import upstar
    >>> match = upstar.Match(upstar.Session().Nim(3))
    >>> print(match.think())
    Left wins with best play
    """

    __slots__ = ("_match", "_start", "seconds")

    def __init__(self, game: Game, first: Player = Player.Left, *, seconds: float = 1.0) -> None:
        if not isinstance(game, Game):
            raise TypeError(f"a match needs a Game, but this is a {type(game).__name__}")
        if first not in (Player.Left, Player.Right):
            raise ValueError(f"Left or Right must start, but this is {first!r}")
        self._start = game
        self._match = _native.Match(game._session._native, game._datum, first == Player.Right)
        self.seconds = seconds

    def _work(self, work: Callable[[Observer], Result]) -> Result:
        return self._start._session._work(work, Observer())

    def _time(self, seconds: float | None) -> float:
        return self.seconds if seconds is None else seconds

    @property
    def position(self) -> Game:
        return Game(self._work(self._match.turn)[0], self._start._session, self._start._rules)

    @property
    def mover(self) -> Player:
        return Player(self._work(self._match.turn)[1])

    @property
    def standing(self) -> str | None:
        """Who leads on points, such as "Left leads by 2". It is None unless this is a scoring game."""
        return self._work(self._match.turn)[3]

    @property
    def moves(self) -> list[Move]:
        """The mover's moves. There are none if the game is over."""
        return [_wrapped(move) for move in self._work(self._match.moves)]

    @property
    def ending(self) -> str | None:
        """How the game has ended, in a sentence. It is None while the game goes on."""
        return self._work(self._match.closing_words)

    def make(self, move: Move | int | str) -> None:
        """Plays a move, which may be given by its number, its label or its words."""
        if not isinstance(move, Move):
            fitting = [own for own in self.moves if move in (own.number, own.label, own.words)]
            if len(fitting) != 1:
                count = len(fitting) or "none"
                raise ValueError(f"{move!r} must name one of this turn's `moves`, but names {count}")
            move = fitting[0]
        self._work(partial(self._match.make, move._move))

    def undo(self) -> bool:
        """Takes back the last move, and says whether there was one."""
        return self._work(self._match.undo)

    def think(self, seconds: float | None = None) -> Assessment:
        """The engine's move and its opinion, within the thinking time. It does not make the move."""
        move, winner, left_share, sentence = self._work(partial(self._match.think, self._time(seconds)))
        return Assessment(
            None if move is None else _wrapped(move),
            None if winner is None else Player(winner),
            left_share,
            sentence,
        )

    def reply(self, seconds: float | None = None) -> Assessment:
        """Like `think`, and then makes the move if there is one."""
        assessment = self.think(seconds)
        if assessment.move is not None:
            self.make(assessment.move)
        return assessment

    def good_moves(self, seconds: float | None = None) -> list[Move] | None:
        """The moves that win, or else draw, or keep the best score. None if they are not solved in time."""
        good = self._work(partial(self._match.good_moves, self._time(seconds)))
        return None if good is None else [_wrapped(move) for move in good]

    def explain(self) -> Study:
        """The `why` of this turn, with the points so far. It solves the game, however long that takes."""
        study: Study = self._start._session._wrapped(self._work(self._match.explain), None)
        return study

    def __repr__(self) -> str:
        _, mover, sketch, _ = self._work(self._match.turn)
        return sketch + (self.ending or f"{mover} to move.")
