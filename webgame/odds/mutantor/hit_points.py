"""The odds of a trial whose calls cost hit points, where one can die on the way to the target."""

from collections.abc import Sequence
from functools import cache

from webgame.odds.analysis import HitPointCosts
from webgame.odds.mutantor.hands import mutant_faces, mutations_after
from webgame.odds.mutantor.walk import Values, Walk
from webgame.rules.dice import Roll
from webgame.rules.mutantor.trial import MutantorOptions, Throw, throws
from webgame.rules.shared_options import Mutations

_Condition = tuple[Mutations, int]
"""The mutations, and the hit points left."""
_DEAD: _Condition = (), 0


def chance_alive(options: MutantorOptions, costs: HitPointCosts) -> float:
    """The best chance to reach the target alive. To fall to 0 hit points at any roll is to lose."""
    walk = _MortalWalk(options, costs)
    return float(walk.opening().sum() / walk.all_ways)


class _MortalWalk(Walk):
    def __init__(self, options: MutantorOptions, costs: HitPointCosts) -> None:
        self._costs = costs
        self._ways = cache(self._ways_to_score)
        super().__init__(options)

    def start(self) -> _Condition:
        return self.options.mutations, self._costs.hp

    def choices(self, condition: _Condition, hand: Roll) -> Sequence[tuple[int, _Condition]]:
        mutations, hp = condition
        return [
            (score, (after, hp - cost) if cost < hp else _DEAD)
            for score, cost, after in self._ways(hand, mutations)
        ]

    def ended(self, needs: range) -> Values:
        values = super().ended(needs)
        values[[condition == _DEAD for condition in self.rows]] = 0
        return values

    def number_type(self, most: int) -> type:
        return float

    def _ways_to_score(self, hand: Roll, mutations: Mutations) -> list[tuple[int, int, Mutations]]:
        """Each way's points, its cost in hit points, and the mutations left."""
        best: dict[tuple[int, Mutations], int] = {}
        for throw in _distinct_throws(hand, mutant_faces(hand, mutations), self.options.lasts):
            after = mutations_after(throw, mutations)
            cost = self._costs.cost(throw.counts)
            if not any(cheaper <= cost and then == after for cheaper, then in best):
                best[cost, after] = throw.score
        return [(score, cost, after) for (cost, after), score in best.items()]


@cache  # There are under 600 of these.
def _distinct_throws(landed: Roll, mutant: Mutations, lasts: str) -> tuple[Throw, ...]:
    """The top score for each effect on the mutations and on the calls, highest first."""
    best: dict[object, Throw] = {}
    for throw in throws(landed, mutant, lasts):
        best.setdefault((throw.after, *throw.counts.values()), throw)
    return tuple(best.values())
