"""Counts the rolls that can make each target, by grade, and finds how long they take."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import lru_cache, reduce
from itertools import product
from operator import or_
from statistics import median

from webgame.rules.dice import FACES
from webgame.rules.twentythree.difficulty import seconds
from webgame.rules.twentythree.grades import grade
from webgame.rules.twentythree.options import PuzzleOptions, solvable_rolls
from webgame.rules.twentythree.search import Goal, targets, usable

TARGETS = PuzzleOptions.range_of("target")

Census = Mapping[int, Counter[str | None]]


def graded_rolls(options: PuzzleOptions) -> Census:
    """For each target that any roll can make, how many rolls have each grade."""
    return _graded_rolls(options.dice, options.goal._replace(target=0))


def median_seconds(dice: int, goal: Goal) -> float | None:
    """The median time over the rolls that can make a goal, or None if none can."""
    hands = Counter(tuple(sorted(roll)) for roll in solvable_rolls(dice, goal))
    times: list[float] = []
    for hand, rolls in hands.items():
        if taken := seconds(hand, goal):
            times += [taken] * rolls
    return median(times) if times else None


@lru_cache(maxsize=12)
def _graded_rolls(dice: int, goal: Goal) -> Census:
    graded: dict[int, Counter[str | None]] = defaultdict(Counter)
    for hand, rolls in Counter(tuple(sorted(r)) for r in product(FACES, repeat=dice)).items():
        made = reduce(or_, (targets(part, goal.fractions) for part in usable(hand, goal.use_all)))
        for target in (target for target in TARGETS if made >> target & 1):
            graded[target][grade(hand, goal._replace(target=target))] += rolls
    return dict(graded)
