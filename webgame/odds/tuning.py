"""Finds the settings that come nearest to a wanted chance, such as 70%."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from webgame.odds.games import analysis_of, casual_player_of, tunable_of
from webgame.odds.players import BEST, CASUAL
from webgame.odds.solver import percent
from webgame.odds.tunable import MATCHES, TunableOption
from webgame.rules.errors import Unreadable, quoted
from webgame.rules.games import find_game
from webgame.rules.options import Options
from webgame.rules.words import folded

CHANCE = "chance"
"""The flag and the form field that hold the goal."""
NEAR = Fraction(5, 100)

_NUMBER = r"(\d{1,9}(?:\.\d{0,30})?|\.\d{1,30})"
_CHANCE = re.compile(rf"(?:about|~|≈)? *{_NUMBER} *(?:(%|per ?cent)|(?:/|in|out of) *{_NUMBER})?")


class Match(NamedTuple):
    """Options that tuning found, with their figures under best play and under casual play."""

    options: Options
    figures: dict[str, Fraction]
    casual: dict[str, Fraction]

    def figures_of(self, player: str) -> dict[str, Fraction]:
        return self.casual if player == CASUAL else self.figures


@dataclass(frozen=True)
class Tuning:
    tunable: TunableOption
    goal: Fraction
    player: str
    matches: list[Match]
    """The settings found, nearest first."""

    @property
    def closest(self) -> Fraction:
        return self.matches[0].figures_of(self.player)[self.tunable.figure]

    @property
    def near(self) -> bool:
        return abs(self.closest - self.goal) <= NEAR

    @property
    def verdict(self) -> str:
        goal, option = f"{float(self.goal * 100):g}%", self.tunable.option
        if self.player == CASUAL:
            goal += " for a casual player"
        if self.near:
            return f"These come nearest to {goal}, changing only the {option}."
        return (
            f"Nothing is near {goal}: the closest that any {option} comes is "
            f"{percent(self.closest)}. Change another setting too."
        )


def tune(game_id: str, options: Options, goal: Fraction, player: str = BEST) -> Tuning:
    """The settings at which one player's chance is nearest the goal."""
    game = find_game(game_id)
    tunable, casual = tunable_of(game), casual_player_of(game)
    settings = tunable.settings(options, goal, player)
    nearest = sorted(settings, key=lambda setting: abs(setting[1] - goal))
    tuned = [options.changed(**{tunable.option: value}) for value, _ in nearest[:MATCHES]]
    matches = [Match(each, analysis_of(game).figures(each), casual.figures(each)) for each in tuned]
    return Tuning(tunable, goal, player, matches)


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
