"""Counts the rolls that can make each target, by grade."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import product

import numpy as np

from webgame.rules.dice import FACES
from webgame.rules.twentythree.grades import grade
from webgame.rules.twentythree.options import PuzzleOptions
from webgame.rules.twentythree.search import Goal, Hand, reachable, splits, usable

TARGETS = PuzzleOptions.range_of("target")

Census = Mapping[int, Counter[str | None]]


def graded_rolls(options: PuzzleOptions) -> Census:
    """For each target that any roll can make, how many rolls have each grade."""
    return _graded_rolls(options.dice, options.goal._replace(target=0))


@lru_cache(maxsize=12)
def _graded_rolls(dice: int, goal: Goal) -> Census:
    graded: dict[int, Counter[str | None]] = defaultdict(Counter)
    targets_of = cache(lambda hand: _targets(hand, goal.fractions))
    for hand, rolls in Counter(tuple(sorted(r)) for r in product(FACES, repeat=dice)).items():
        parts = usable(tuple((face, 1) for face in hand), goal.use_all)
        for target in set[int]().union(*map(targets_of, parts)):
            graded[target][grade(hand, goal._replace(target=target))] += rolls
    return dict(graded)


def _targets(hand: Hand, fractions: bool) -> set[int]:
    """The targets that the whole hand can make. NumPy does the last step, which is the widest."""
    found = {hand[0][0]} if len(hand) == 1 else set()
    for small, large in splits(hand):
        p, q = np.array(list(reachable(small, fractions))).T[:, :, None]
        r, s = np.array(list(reachable(large, fractions))).T
        tops = np.array([p * s + r * q, abs(p * s - r * q), p * r, p * s, r * q])
        bottoms = np.array([q * s, q * s, q * s, q * r, s * p])
        wholes, rests = np.divmod(tops[bottoms != 0], bottoms[bottoms != 0])
        found.update(wholes[(rests == 0) & (wholes > 0) & (wholes < TARGETS.stop)].tolist())
    return found
