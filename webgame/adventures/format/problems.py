"""The problems found in an adventure's file."""

from collections.abc import Iterable
from typing import NamedTuple

from webgame.rules.errors import InputError, quoted

Place = tuple[str | int, ...]
"""The keys, and positions in lists, that lead to a value."""


class Problem(NamedTuple):
    line: int
    """Its line, or 0 if it concerns the whole file."""
    place: Place
    message: str

    def __str__(self) -> str:
        keys = (f"[{k + 1}]" if isinstance(k, int) else f".{quoted(k)[1:-1]}" for k in self.place)
        where = [f"line {self.line}"] * bool(self.line) + ["".join(keys)[1:]] * bool(self.place)
        return f"{', '.join(where)}: {self.message}" if where else self.message


class BrokenAdventure(InputError):
    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = sorted(dict.fromkeys(problems), key=lambda problem: problem.line)
        super().__init__("\n".join(map(str, self.problems)))

    @classmethod
    def because(cls, message: str, line: int = 0) -> "BrokenAdventure":
        return cls([Problem(line, (), message)])
