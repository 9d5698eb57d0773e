"""The odds of a trial whose calls cost hit points, where one can reach the target and die."""

from collections import Counter
from functools import cache, reduce
from itertools import product

import numpy as np

from webgame.odds.analysis import HitPointCosts
from webgame.odds.mutantor.solver import ROLLS, TOP_SCORE, reachable
from webgame.rules.dice import Roll
from webgame.rules.mutantor.trial import MutantorOptions, Throw, throws
from webgame.rules.shared_options import Mutations

_Way = tuple[int, int, Mutations]
"""A way to score a roll: its points, its cost in hit points, and the mutations left."""


def chance_alive(options: MutantorOptions, costs: HitPointCosts) -> float:
    """The best chance to reach the target alive, worked back from the last roll."""
    offers = {held: Counter[frozenset[_Way]]() for held in reachable(options)}
    for held, (landed, count) in product(offers, ROLLS.items()):
        offers[held][_ways(landed, held, options.lasts, costs)] += count
    # By points needed and hit points left. Its margins take a roll that overshoots either.
    margins = (TOP_SCORE, 0), (costs.hp, 0)
    won = np.zeros((options.target + 1, costs.hp + 1))
    won[0, 1:] = 1
    chances = dict.fromkeys(offers, won)
    for _ in range(options.rolls):
        padded = {held: np.pad(table, margins, "edge") for held, table in chances.items()}
        for held, offered in offers.items():
            table = np.zeros_like(won)
            for ways, count in offered.items():
                after = (
                    padded[then][TOP_SCORE - score :, costs.hp - cost :][: len(won), : costs.hp + 1]
                    for score, cost, then in ways
                )
                table += count / 216 * reduce(np.maximum, after)
            table[0] = won[0]
            chances[held] = table
    return float(chances[options.mutations][-1, -1])


def _ways(landed: Roll, held: Mutations, lasts: str, costs: HitPointCosts) -> frozenset[_Way]:
    mutant = tuple(face for face in held if face in landed)
    untouched = [face for face in held if face not in landed]
    return frozenset(
        (throw.score, costs.cost(throw.counts), tuple(sorted([*untouched, *throw.after])))
        for throw in _distinct_throws(landed, mutant, lasts)
    )


@cache  # There are under 600 of these.
def _distinct_throws(landed: Roll, mutant: Mutations, lasts: str) -> tuple[Throw, ...]:
    """The top score for each effect on the mutations and on the calls."""
    best: dict[object, Throw] = {}
    for throw in throws(landed, mutant, lasts):
        best.setdefault((throw.after, *throw.counts.values()), throw)
    return tuple(best.values())
