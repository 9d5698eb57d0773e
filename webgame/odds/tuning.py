"""Finds the settings that come nearest to a wanted chance, such as 70%."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from webgame.odds.solver import percent
from webgame.rules.errors import Unreadable, quoted
from webgame.rules.options import Options, Plain
from webgame.rules.words import folded

CHANCE = "chance"
"""The flag and the form field that hold the goal."""
MATCHES = 5
NEAR = Fraction(5, 100)

_NUMBER = r"(\d{1,9}(?:\.\d{0,30})?|\.\d{1,30})"
_CHANCE = re.compile(rf"(?:about|~|≈)? *{_NUMBER} *(?:(%|per ?cent)|(?:/|in|out of) *{_NUMBER})?")


@dataclass(frozen=True)
class TunableOption:
    """The option that tuning changes, and the figure that it brings near the goal."""

    option: str
    figure: str
    settings: Callable[[Any, Fraction], Iterable[tuple[Plain, Fraction]]]
    """Gives values of the option with their chances, including those nearest to a goal.

    Of two that are equally near, the earlier is preferred.
    """


class Match(NamedTuple):
    """Options that tuning found, with their figures."""

    options: Options
    figures: dict[str, Fraction]


@dataclass(frozen=True)
class Tuning:
    tunable: TunableOption
    goal: Fraction
    matches: list[Match]
    """The settings found, nearest first."""

    @property
    def near(self) -> bool:
        return any(abs(m.figures[self.tunable.figure] - self.goal) <= NEAR for m in self.matches)

    @property
    def verdict(self) -> str:
        goal, option = f"{float(self.goal * 100):g}%", self.tunable.option
        if self.near:
            return f"These come nearest to {goal}, changing only the {option}."
        closest = percent(self.matches[0].figures[self.tunable.figure])
        return (
            f"Nothing is near {goal}: the closest that any {option} comes is {closest}. "
            "Change another setting too."
        )


def tune(
    tunable: TunableOption,
    figures: Callable[[Any], dict[str, Fraction]],
    options: Options,
    goal: Fraction,
) -> Tuning:
    nearest = sorted(tunable.settings(options, goal), key=lambda setting: abs(setting[1] - goal))
    tuned = [options.changed(**{tunable.option: value}) for value, _ in nearest[:MATCHES]]
    return Tuning(tunable, goal, [Match(each, figures(each)) for each in tuned])


def read_chance(text: str) -> Fraction:
    """Reads a chance written as `70%`, `70`, `0.7`, `7/10` or `7 in 10`."""
    match = _CHANCE.fullmatch(folded(text[:100]).replace(",", ".").replace("⁄", "/"))
    if match and match[1] == "1" and not (match[2] or match[3]):
        raise Unreadable("A bare 1 is ambiguous: write 1% or 100%.", field=CHANCE)
    if match:
        number = Fraction(match[1])
        whole = Fraction(match[3] or (100 if match[2] or number > 1 else 1))
        if whole and number <= whole:
            return number / whole
    raise Unreadable(
        f"A chance runs from 0% to 100%, as in 70%, 70 or 0.7; not {quoted(text)}.", field=CHANCE
    )
