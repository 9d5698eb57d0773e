"""Tables that pick one of any number of entries fairly, with six-sided dice."""

from itertools import count, product
from typing import NamedTuple

from webgame.rules.dice import FACES


class DiceTable(NamedTuple):
    """Dice are rolled in turn and read as digits, so two give 11 to 66."""

    dice: int
    rolls: list[str]
    """The rolls that pick each entry, such as "14–16"."""
    again: str
    """The rolls that are left over and must be made again, or ""."""


def dice_table(entries: int) -> DiceTable:
    """The table with the fewest dice that gives each entry the same chance."""
    dice = next(dice for dice in count(1) if len(FACES) ** dice >= entries)
    rolls = ["".join(map(str, roll)) for roll in product(FACES, repeat=dice)]
    each = len(rolls) // entries
    spans = [_span(rolls[place * each : (place + 1) * each]) for place in range(entries)]
    return DiceTable(dice, spans, _span(rolls[entries * each :]))


def _span(rolls: list[str]) -> str:
    return f"{rolls[0]}–{rolls[-1]}" if len(rolls) > 1 else "".join(rolls)
