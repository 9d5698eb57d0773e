"""Best play in Columns, worked back from the full grid.

Only each column's sum matters, so for each set of filled cells the grids form an array with an
axis per column, and placing a die is a slice along one axis. A value counts the ways in which
the dice still to come open the lock.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, reduce
from itertools import permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from webgame.odds.solver import Measure, Solver, Value
from webgame.rules.dice import FACES
from webgame.rules.game import Degree
from webgame.rules.lockpick.lock import Lock, LockOptions

Ways = NDArray[Any]


class LockSolver(Solver):
    measure = Measure("Chance to open")

    def __init__(self, options: LockOptions) -> None:
        grids = _ways(options, _distances(options) <= options.margin)
        self._ways = {filled: ways[..., 0].copy() for filled, ways in grids.items()}

    def value(self, state: Lock) -> Value:
        weights, columns = state.options.weights, state.options.columns
        filled, sums, free = 0, [0] * columns, []
        for cell, face in enumerate(state.cells):
            if face:
                filled |= 1 << cell
                sums[cell % columns] += _offset(weights[cell], face)
            else:
                free.append(cell)
        best = 0
        for cells in permutations(free, len(state.hand)):
            then, placed = filled, sums.copy()
            for cell, face in zip(cells, state.hand, strict=True):
                then |= 1 << cell
                placed[cell % columns] += _offset(weights[cell], face)
            best = max(best, self._ways[then].item(*placed))
        return Value(Fraction(best, 6 ** (len(free) - len(state.hand))))


def chances(options: LockOptions, margins: Sequence[int]) -> list[Fraction]:
    """The chance to open within each margin, all in one pass."""
    return _opening(options, _ways(options, _distances(options) <= margins))


def degree_chances(options: LockOptions) -> dict[Degree, Fraction]:
    """The chance of each degree under the coach's moves.

    The coach places the first die first, and of equally good cells takes the earliest.
    """

    def coached(earlier: Ways, later: Ways) -> Ways:
        return np.where(later[..., :1] > earlier[..., :1], later, earlier)

    distances = _distances(options)
    degrees = np.vectorize(options.degree_at, otypes=[object])(distances)
    ends = np.concatenate([distances <= options.margin, degrees == list(Degree)], axis=-1)
    return dict(zip(Degree, _opening(options, _ways(options, ends, coached))[1:], strict=True))


def _opening(options: LockOptions, grids: dict[int, Ways]) -> list[Fraction]:
    return [Fraction(ways, 6 ** len(options.weights)) for ways in grids[0].ravel().tolist()]


def _distances(options: LockOptions) -> Ways:
    """How far each full grid is from the target, with a last axis of length one."""
    least, top = options.bounds((0,) * len(options.weights))[0], options.weights[: options.columns]
    results: Ways = reduce(np.add.outer, [np.arange(11) * weight for weight in top]) + least
    return abs(results - options.target)[..., None]


def _offset(weight: int, face: int) -> int:
    """How far along its column's axis a die moves the grid."""
    return face - 1 if weight > 0 else 6 - face


def _ways(
    options: LockOptions, ends: Ways, better: Callable[[Ways, Ways], Ways] = np.maximum
) -> dict[int, Ways]:
    """The values of grids before a roll, by bit set of filled cells.

    `ends` marks the full grids to count, with a last axis for each kind that is counted.
    `better` chooses between two cells. By default, each kind is played for on its own.
    """
    weights, columns = options.weights, options.columns
    cells = range(len(weights))
    full = 2 ** len(weights) - 1
    ways = {full: ends.astype(np.uint8)}

    def placed(then: Ways, cell: int, face: int) -> Ways:
        """The value after a die goes in a cell, for each grid before it."""
        axis, start = cell % columns, _offset(weights[cell], face)
        return then[(slice(None),) * axis + (slice(start, start + then.shape[axis] - 5),)]

    @cache
    def holding(filled: int) -> Ways:
        """The values with one die left to place. Its face is an axis before the last."""
        free = [cell for cell in cells if not filled >> cell & 1]
        by_face = [
            reduce(better, [placed(ways[filled | 1 << cell], cell, face) for cell in free])
            for face in FACES
        ]
        return np.stack(by_face, axis=-2)

    for filled in reversed(range(full)):
        free = [cell for cell in cells if not filled >> cell & 1]
        if len(free) % 2 == 0:
            by_face = [
                reduce(better, [placed(holding(filled | 1 << c), c, face) for c in free])
                for face in FACES
            ]
            ways[filled] = np.sum(by_face, axis=(0, -2), dtype=np.min_scalar_type(6 ** len(free)))
    return ways
