"""Says in words how hard a person would find a roll. docs/games.md gives the thresholds."""

from collections.abc import Iterable

from webgame.rules.twentythree.difficulty import seconds
from webgame.rules.twentythree.search import Goal, can_make

GRADES = ("easy", "medium", "hard", "fiendish")
EASY_SECONDS, MEDIUM_SECONDS = 8, 12
"""The longest that a roll of each grade takes, rounded as the player is shown it."""


def grade(numbers: Iterable[int], goal: Goal) -> str | None:
    """A roll's grade, or None if it has no solution."""
    hand = tuple(numbers)
    taken = seconds(hand, Goal(goal.target, goal.use_all, fractions=False))
    if taken is None:
        return "fiendish" if goal.fractions and can_make(hand, goal) else None
    return GRADES[(round(taken) > EASY_SECONDS) + (round(taken) > MEDIUM_SECONDS)]


def typical_time(numbers: Iterable[int], goal: Goal) -> str | None:
    """How long a roll takes, such as "9 seconds" or "3 minutes", or None with no solution."""
    taken = seconds(numbers, goal)
    return None if taken is None else duration(taken)


def duration(taken: float) -> str:
    return f"{taken:.0f} seconds" if taken < 120 else f"{taken / 60:.0f} minutes"
