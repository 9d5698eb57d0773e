"""A course: the puzzles that a seed stands for, one from each level.

This is version 1 of a stored format, as links and sessions hold only the seed. So the levels are a
frozen table, which no refit of the model of difficulty changes, and no server's key has a part.
Each line of the table is a level, easiest first, of puzzles written as `DICE=TARGET`.
"""

import secrets
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from webgame.rules.dice import Roll, keyed_source
from webgame.rules.record import Record
from webgame.rules.twentythree import GAME
from webgame.rules.twentythree.options import PuzzleOptions

VERSION = 1
LENGTH = 30
SEED = "[0-9a-f]{8}"
"""The pattern of a seed."""
SPACING = 3
"""How many puzzles must pass before a target or a hand of dice comes again."""


class Deal(NamedTuple):
    """One puzzle of a course."""

    dice: Roll
    target: int

    @property
    def record(self) -> Record:
        """The puzzle as a game of 23, with its dice rolled."""
        return Record.begin(GAME, PuzzleOptions.read({"target": self.target})).enter_roll(self.dice)


def new_seed() -> str:
    return secrets.token_hex(4)


@cache
def levels() -> list[list[Deal]]:
    """The puzzles of each level, with their dice sorted. No puzzle is in two levels."""
    table = files(__package__).joinpath(f"levels-{VERSION}.txt").read_text("ascii")
    return [
        [Deal(tuple(map(int, word[:4])), int(word[5:])) for word in line.split()]
        for line in table.splitlines()
    ]


@lru_cache(maxsize=1024)
def course(seed: str) -> tuple[Deal, ...]:
    picked: list[Deal] = []
    dealt = []
    for index, level in enumerate(levels()):
        draw = keyed_source(b"", f"sprint {VERSION}", seed, index)
        recent = picked[-SPACING:]
        fresh = [
            deal
            for deal in level
            if all(deal.dice != other.dice and deal.target != other.target for other in recent)
        ]
        picked.append(fresh[draw(len(fresh))])
        dice = list(picked[-1].dice)
        shuffled = tuple(dice.pop(draw(left)) for left in range(len(dice), 0, -1))
        dealt.append(Deal(shuffled, picked[-1].target))
    return tuple(dealt)
