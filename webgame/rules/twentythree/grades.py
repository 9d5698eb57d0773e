"""Grades how hard a person would find a roll. docs/games.md states the formula."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from webgame.rules.twentythree.search import Goal, can_make, splits, usable

GRADES = ("easy", "medium", "hard", "fiendish")

_EASY, _MEDIUM = 4.0, 1.5
"""The ease that four dice need for these grades."""
_PER_DIE = 5
"""The factor by which each further die raises the ease needed, as it adds dead ends too."""


def grade(numbers: Iterable[int], goal: Goal) -> str | None:
    """A roll's grade, or None if it has no solution."""
    hand = tuple(sorted(numbers))
    ease = sum(_ease(part).get(goal.target, 0) for part in usable(hand, goal.use_all))
    if not ease:
        return "fiendish" if goal.fractions and can_make(hand, goal) else None
    scaled = ease / _PER_DIE ** (len(hand) - 4)
    return "easy" if scaled >= _EASY else "medium" if scaled >= _MEDIUM else "hard"


@lru_cache(maxsize=512)  # Room for every hand of up to five dice.
def _ease(hand: tuple[int, ...]) -> dict[int, float]:
    """Counts the whole-number routes to each value. Each division halves a route's weight."""
    if len(hand) == 1:
        return {hand[0]: 1}
    ease: dict[int, float] = defaultdict(float)
    for small, large in splits(hand):
        for a, ease_a in _ease(small).items():
            for b, ease_b in _ease(large).items():
                low, high, both = min(a, b), max(a, b), ease_a * ease_b
                ease[high + low] += both
                ease[high - low] += both
                ease[high * low] += both
                if low and not high % low:
                    ease[high // low] += both / 2
    return dict(ease)
