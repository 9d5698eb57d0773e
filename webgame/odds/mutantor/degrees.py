"""How a trial ends when the coach plays it."""

from fractions import Fraction

import numpy as np

from webgame.odds.mutantor.walk import Values, Walk
from webgame.rules.game import Degree
from webgame.rules.mutantor.trial import HORROR_SCORE, TOP_SCORE, MutantorOptions

_WON, _CLEAN = 0, 1


def degree_chances(options: MutantorOptions) -> dict[Degree, Fraction]:
    walk = _CoachedWalk(options)
    won, clean, near = (Fraction(int(ways.sum()), walk.all_ways) for ways in walk.opening())
    return {
        Degree.CLEAN: clean,
        Degree.COSTLY: won - clean,
        Degree.NEAR: near,
        Degree.FAR: 1 - won - near,
    }


class _CoachedWalk(Walk):
    """Counts wins, wins with no bad roll from here on, and near misses. Only wins choose a move."""

    def __init__(self, options: MutantorOptions) -> None:
        super().__init__(options)
        degrees = [options.degree_at(score, False) for score in range(options.target)]
        self._near = degrees.count(Degree.NEAR)
        """The most points that a near miss can lack."""

    def ended(self, needs: range) -> Values:
        won = super().ended(needs)
        near = (1 - won) * (np.array(needs) <= self._near)
        return np.stack([won, won, near], axis=1)

    def most_needed(self, left: int) -> int:
        return TOP_SCORE * left + self._near

    def scoring(self, scores: Values, values: Values) -> Values:
        values[scores <= HORROR_SCORE, _CLEAN] = 0
        return values

    def better(self, first: Values, second: Values) -> Values:
        """Of two equally good moves, the coach makes the first."""
        return np.where(second[:, [_WON]] > first[:, [_WON]], second, first)
