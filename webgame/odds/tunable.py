"""What a game declares so that it can be tuned."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from webgame.rules.options import Plain

MATCHES = 5
"""The most settings that tuning lists."""


@dataclass(frozen=True)
class TunableOption:
    """The option that tuning changes, and the figure that it brings near the goal."""

    option: str
    figure: str
    settings: Callable[[Any, Fraction, str], Iterable[tuple[Plain, Fraction]]]
    """Gives values of the option with one player's chances, including those nearest to a goal.

    Of two that are equally near, the earlier is preferred.
    """
