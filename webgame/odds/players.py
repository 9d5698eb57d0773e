"""The two players whose odds the lab gives: the best one, and a casual one."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from webgame.rules.options import OneOf, Options, declare

BEST, CASUAL = "best", "casual"
PLAYERS = {BEST: "Best play", CASUAL: "Casual play"}


@dataclass(frozen=True)
class PlayerChoice(Options):
    player: str = declare(
        OneOf(
            label="Player",
            help="Best play never makes a mistake. Casual play follows one plain strategy.",
            default=BEST,
            choices=PLAYERS,
        )
    )


@dataclass(frozen=True, kw_only=True)
class CasualPlayer:
    """A strategy that a person can follow in their head, and its odds for a game's options."""

    strategy: str
    """The whole strategy, in plain words."""
    figures: Callable[[Any], dict[str, Fraction]]
    """Those of the game's figures that depend on the player, by the same names."""
    chance: Callable[[Any], Fraction]
    """The chance that it wins a game as it is dealt."""
