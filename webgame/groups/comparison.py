"""Lays games side by side, roll by roll."""

from itertools import pairwise, zip_longest
from typing import NamedTuple

from webgame.rules.dice import Roll
from webgame.rules.record import Record


class Turn(NamedTuple):
    """A roll, and the moves that followed it in words."""

    roll: Roll
    """The faces, or none for the moves before the first roll."""
    moves: list[str]


def side_by_side(*records: Record) -> list[tuple[Turn | None, ...]]:
    """A row for each roll, with None for a game that had already ended."""
    rows = zip_longest(*map(_turns, records))
    return [row for row in rows if any(turn and (turn.roll or turn.moves) for turn in row)]


def _turns(record: Record) -> list[Turn]:
    turns = [Turn((), [])]
    for before, after in pairwise(record.history()):
        if before.state.rerolling:  # It stays in its roll's row, or the later rows would not match.
            turns[-1].moves.append(after.last_step)
        elif after.just_rolled:
            turns.append(Turn(tuple(map(int, after.step)), []))
        else:
            turns[-1].moves.append(before.state.describe(after.step))
    return turns
