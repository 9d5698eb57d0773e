"""A solver answers one question: what is this state worth under best play?"""

from abc import ABC, abstractmethod
from fractions import Fraction
from typing import Any, NamedTuple


class Worth(NamedTuple):
    """Higher is better: first by the chance to win, then by the tie-break."""

    chance: Fraction
    tiebreak: Fraction = Fraction(0)


class Solver(ABC):
    """Built once for a set of options, and then quick to ask about any state of that game."""

    @abstractmethod
    def __init__(self, options: Any) -> None: ...

    @abstractmethod
    def worth(self, state: Any) -> Worth: ...
