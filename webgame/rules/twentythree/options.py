"""The options of 23."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations_with_replacement, product

from webgame.rules.dice import FACES, Roll
from webgame.rules.errors import BadOption, Unreadable, quoted
from webgame.rules.game import Degree
from webgame.rules.options import Number, OneOf, Options, declare
from webgame.rules.twentythree.search import MAX_TARGET, Goal, targets, usable
from webgame.rules.words import folded


@dataclass(frozen=True)
class PuzzleOptions(Options):
    target: int = declare(
        Number(label="Target", help="The number to make.", default=23, low=1, high=MAX_TARGET)
    )
    dice: int = declare(
        Number(label="Dice", help="How many dice are rolled.", default=4, low=3, high=5)
    )
    use: str = declare(
        OneOf(
            label="Dice to use",
            help="No die is ever used twice.",
            default="all",
            choices={"all": "Every die", "any": "One or more"},
        )
    )
    fractions: str = declare(
        OneOf(
            label="Fractions",
            help="Whether a step may give a fraction.",
            default="yes",
            choices={"yes": "Allowed", "no": "Whole numbers only"},
        )
    )
    unsolvable: str = declare(
        OneOf(
            label="Rolls with no solution",
            help="If they can come, you may call No solution. A wrong call loses.",
            default="skip",
            choices={
                "skip": "Are never dealt",
                "reroll": "Call it, and roll again",
                "lose": "Call it, and lose",
            },
        )
    )

    @property
    def goal(self) -> Goal:
        return Goal(self.target, use_all=self.use == "all", fractions=self.fractions == "yes")

    def hands(self, solvable: bool) -> list[Roll]:
        """The rolls that have a solution, or those that have none, each with its dice in order."""
        good = set(solvable_rolls(self.dice, self.goal))
        every = combinations_with_replacement(FACES, self.dice)
        return [hand for hand in every if (hand in good) == solvable]

    def degrees_ruled_out(self, hints: int) -> list[Degree]:
        return [Degree.COSTLY] * (not hints) + [Degree.NEAR] * (self.unsolvable != "lose")

    def check_playable(self) -> None:
        if not solvable_rolls(self.dice, self.goal):
            raise BadOption(
                f"No roll of {self.dice} dice can make {self.target} under these rules. "
                "Choose another target, or more dice.",
                field="target",
            )


_ALL_ROLLS = {dice: list(product(FACES, repeat=dice)) for dice in range(3, 6)}


@lru_cache(maxsize=64)
def solvable_rolls(dice: int, goal: Goal) -> list[Roll]:
    """The rolls that can make the goal, ascending. Dealing picks by index: the order is stored."""
    hands = {
        hand
        for hand in combinations_with_replacement(FACES, dice)
        for part in usable(hand, goal.use_all)
        if targets(part, goal.fractions) >> goal.target & 1
    }
    return [roll for roll in _ALL_ROLLS[dice] if tuple(sorted(roll)) in hands]


def read_hand(text: str) -> tuple[int, ...]:
    """Reads numbers to solve, which need not be dice: `3 3 8 8`, `3,3,8,8` or `1466`."""
    words = re.findall(r"[^\s,;\[\]]+", folded(text[:200]))
    if len(words) == 1 and re.fullmatch("[1-6]{3,5}", words[0]):
        words = list(words[0])
    for word in words:
        if not (word.isdecimal() and 1 <= int(word) <= 20):
            raise Unreadable(
                f"Each number must be a whole number from 1 to 20, not {quoted(word)}."
            )
    if not 3 <= len(words) <= 5 or len(text) > 200:
        raise Unreadable("Give three, four or five numbers, such as 1 4 6 6.")
    return tuple(map(int, words))
