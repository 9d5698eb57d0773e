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
    in_form: str = ""
    """The message for someone who edits by forms, if `message` speaks of the file's syntax."""
    missing: Place = ()
    """The keys, from `place` on, of what should be added."""

    def __str__(self) -> str:
        keys = (f"[{k + 1}]" if isinstance(k, int) else f".{quoted(k)[1:-1]}" for k in self.place)
        where = [f"line {self.line}"] * bool(self.line) + ["".join(keys)[1:]] * bool(self.place)
        return f"{', '.join(where)}: {self.message}" if where else self.message


def in_order(problems: Iterable[Problem]) -> list[Problem]:
    return sorted(dict.fromkeys(problems), key=lambda problem: problem.line)


class BrokenAdventure(InputError):
    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = in_order(problems)
        super().__init__("\n".join(map(str, self.problems)))

    @classmethod
    def because(cls, message: str, line: int = 0) -> "BrokenAdventure":
        return cls([Problem(line, (), message)])
