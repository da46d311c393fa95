"""The answers to `table`, `check`, `guess` and `prove`. Each prints as the command prints it."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from . import _native
from ._errors import Error

if TYPE_CHECKING:
    import pandas

Row = tuple[tuple[Any, ...], Any]


class Answer:
    """What all the answers to statements have."""

    def __init__(self, native: _native.Answer) -> None:
        self._native = native

    @property
    def question(self) -> str:
        return self._native.question()

    @cached_property
    def _json(self) -> dict[str, Any]:
        return dict(json.loads(self.render("json")))

    def render(self, format: str = "text") -> str:
        """It as `--format` writes it."""
        return self._native.render(format)

    def _findings(self) -> object:
        """What two answers must share to be equal."""
        return {field: value for field, value in self._json.items() if field != "warnings"}

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Answer):
            return type(self) is type(other) and self._findings() == other._findings()
        return NotImplemented

    def __hash__(self) -> int:
        return hash(type(self).__name__)

    def __repr__(self) -> str:
        return self.render().rstrip()

    def _repr_html_(self) -> str:
        return self.render("html")


class Table(Answer):
    """`rows` has, for each case, what each `for` matched and the result, which is None if unknown."""

    #: A notebook shows a longer one as text.
    _MOST_ROWS_DRAWN = 5000

    def __init__(self, native: _native.Answer, rows: list[Row]) -> None:
        super().__init__(native)
        self.rows = rows

    @property
    def variables(self) -> list[str]:
        return list(self._json["variables"])

    @property
    def columns(self) -> list[str]:
        """What is tabulated. With several expressions, each result is a tuple."""
        return list(self._json.get("columns") or [self._json["expression"]])

    def _findings(self) -> object:
        return self.rows

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each case, with a column for each `for` and for each expression."""
        import pandas

        count = len(self.columns)
        records = [
            (*case, *([result] * count if count == 1 or result is None else result))
            for case, result in self.rows
        ]
        # An unknown result would turn a column of ints into floats, which round.
        exact = object if any(result is None for _, result in self.rows) else None
        return pandas.DataFrame(records, columns=self.variables + self.columns, dtype=exact)

    def _repr_html_(self) -> str:
        if len(self) <= self._MOST_ROWS_DRAWN:
            return super()._repr_html_()
        return f"<p>A table of {len(self)} cases. See its <code>rows</code>.</p>"

    def _repr_svg_(self) -> str | None:
        try:
            return self.render("svg") if len(self) <= self._MOST_ROWS_DRAWN else None
        except Error:
            return None


class Claim(Answer):
    """It is true only if the claim is known to hold. One that is not decided has no truth value."""

    def __init__(self, native: _native.Answer, counterexample: dict[str, Any] | None) -> None:
        super().__init__(native)
        self.counterexample = counterexample

    @property
    def verdict(self) -> str:
        return str(self._json["status"])

    def __eq__(self, other: object) -> bool:
        return bool(self) == other if isinstance(other, bool) else super().__eq__(other)

    __hash__ = Answer.__hash__

    def __bool__(self) -> bool:
        if self.verdict in ("unknown", "not provable"):
            raise ValueError(f"the claim is neither true nor false: its verdict is {self.verdict!r}")
        return self.counterexample is None


class Check(Claim):
    """Its `verdict` is "ok", "failed" or "unknown"."""

    @property
    def passed(self) -> int:
        return int(self._json["passed"])

    @property
    def unknown(self) -> int:
        """How many cases ran out of their own time or memory."""
        return int(self._json["unknown"])


class Proof(Claim):
    """Its `verdict` is "proved", "false" or "not provable"."""

    @property
    def reason(self) -> str | None:
        """Why it is not provable."""
        return self._json.get("message")


class Guess(Answer):
    """Its `verdict` is "proved", "observed" or "none"."""

    @property
    def verdict(self) -> str:
        return str(self._json["value"]["status"])

    @property
    def check(self) -> str | None:
        """The rule, as a statement to run or to widen."""
        return self._json["value"]["check"]  # type: ignore[no-any-return]

    @property
    def prove(self) -> str | None:
        """If the rule is proved, the statement that gives its proof in full."""
        return self._json["value"].get("prove")  # type: ignore[no-any-return]

    @property
    def exceptions(self) -> list[tuple[int, ...]]:
        return [tuple(case) for case in self._json["value"]["exceptions"] or []]

    @property
    def counterexample(self) -> tuple[int, ...] | None:
        """A case beyond the ranges where the rule that fitted them fails."""
        fields = self._json["value"]
        return tuple(fields["refuted_at"]) if "refuted_at" in fields else None
