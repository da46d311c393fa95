"""A rules language and solver for combinatorial games.

>>> import upstar
>>> s = upstar.Session()
>>> s.eval("grundy(Nim(a) + Nim(5))", a=6)
3
"""

from ._answers import Answer, Check, Guess, Proof, Table
from ._errors import Error, LimitError, RulesWarning
from ._game import Game
from ._kinds import Outcome, Player, Symbol
from ._notebook import load_ipython_extension
from ._play import Assessment, Match, Move
from ._session import Session
from ._values import Graph, Grid, Study

Left, Right = Player.Left, Player.Right

__all__ = [
    "Answer",
    "Assessment",
    "Check",
    "Error",
    "Game",
    "Graph",
    "Grid",
    "Guess",
    "Left",
    "LimitError",
    "Match",
    "Move",
    "Outcome",
    "Player",
    "Proof",
    "Right",
    "RulesWarning",
    "Session",
    "Study",
    "Symbol",
    "Table",
    "load_ipython_extension",
]
