"""The interface of a solver, which gives the value of any state under best play."""

from abc import ABC, abstractmethod
from fractions import Fraction
from typing import Any, NamedTuple


class Value(NamedTuple):
    """How good a state is: the chance to win, then a tie-break. Higher is better."""

    chance: Fraction
    tiebreak: Fraction = Fraction(0)


class Measure(NamedTuple):
    """A quantity that a meter, a figure or a chart's axis shows."""

    label: str
    is_chance: bool = True
    sign: int = 1
    """The better direction: 1 for more, and -1 for less."""

    def text(self, value: Fraction, places: int = 1) -> str:
        return percent(value, places) if self.is_chance else f"{float(value):.{places + 1}f}"


def percent(chance: Fraction | float, places: int = 1) -> str:
    """A chance as text, such as "63.3%". Only certainty reads as 0% or 100%."""
    if chance in (0, 1):
        return f"{int(chance) * 100}%"
    step = 10**-places
    shown = round(float(chance) * 100, places)
    kept = min(max(shown, step), 100 - step)
    return f"{'<' if shown == 0 else '>' if shown == 100 else ''}{kept:.{places}f}%"


class Solver(ABC):
    """The values of a game's states, computed once for a set of options and quick to look up.

    It is built in the worker and pickled to the web process, so it holds only its tables.
    """

    measure = Measure("Chance to win")

    @abstractmethod
    def __init__(self, options: Any) -> None: ...

    @abstractmethod
    def value(self, state: Any) -> Value: ...

    def reading(self, state: Any) -> Fraction:
        """The number that the coach's meter shows for a state, in `measure`."""
        return self.value(state).chance
