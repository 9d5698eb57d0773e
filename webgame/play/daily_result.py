"""A day's result as text for a chat, for the site's daily and for a group's."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from webgame.rules.game import Game

_MARKS = {"won": "✓", "lost": "✗"}
"""They are not emoji, which some systems have no font for."""


class RoundResult(NamedTuple):
    game: Game
    status: str
    flawless: bool


def result_text(title: str, day: date, rounds: Sequence[RoundResult], streak: int) -> str:
    """The lines to share. They name no die, move or number from a game."""
    won = sum(one.status == "won" for one in rounds)
    lines = [f"{title} {day}: {won}/{len(rounds)}"]
    for one in rounds:
        lines.append(f"{_MARKS.get(one.status, '○')} {one.game.name}{' ★' * one.flawless}")
    if streak > 1:
        lines.append(f"{streak} days in a row")
    return "\n".join(lines)
