"""The value of one roll against every remnant of an opponent, in a few array operations.

A die strikes only its own number, so the numbers are independent. For one number, an *offer* is
the targets standing together with what the dice that show it may leave of them. A whole roll
makes one offer per number: the offers form an array with an axis per number, and so do the
remnants. The best strike of every offer is then one maximum along each axis in turn.

Values are exact, and too large for NumPy. So the maxima are taken over their ranks, and only the
last weighted sum touches the values themselves.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache, cached_property, lru_cache
from itertools import product
from math import comb
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from webgame.rules.combat.strikes import legal_strikes
from webgame.rules.dice import FACES
from webgame.rules.gear.notation import Target, damage_of

Pool = tuple[int, int]
"""The counts of red and of black dice."""
Values = NDArray[Any]
"""An exact integer for each remnant."""


class Remnants:
    """Every set of targets that may be left standing, numbered so that strikes subtract."""

    def __init__(self, targets: tuple[Target, ...]) -> None:
        self.whole = targets
        self.strides: dict[Target, int] = {}
        self.standing: list[tuple[Target, ...]] = [()]
        for target in sorted(set(targets), reverse=True):
            self.strides[target] = len(self.standing)
            counts = range(targets.count(target) + 1)
            self.standing = [(target,) * n + rest for n in counts for rest in self.standing]
        self.sizes = np.array([len(standing) for standing in self.standing])
        self.layers = [np.flatnonzero(self.sizes == size) for size in range(len(targets) + 1)]
        """The remnants with no target, with one, and so on."""

    @cached_property
    def obviousness(self) -> list[tuple[int, ...]]:
        """A key for each remnant: the greater it is, the earlier the strike that leaves it."""
        return [
            (-len(standing), -damage_of(standing), -sum(t.colour == "R" for t in standing), place)
            for place, standing in enumerate(self.standing)
        ]


class _Layer(NamedTuple):
    """The offers that one pool can make to the remnants of one size, remnant by remnant."""

    offers: NDArray[np.intp]
    rolls: NDArray[np.int32]
    """How many rolls make each offer."""
    starts: NDArray[np.intp]
    """Where each remnant's offers begin."""


class Offers:
    """Every offer that some pools of dice can make to an opponent's remnants."""

    def __init__(
        self, remnants: Remnants, pools: Collection[Pool], *, area: bool, choose: bool
    ) -> None:
        self._remnants = remnants
        lesser = tuple(sorted(lesser_pools(pools) | {(0, 0)}))
        self._axes: list[tuple[int, NDArray[np.intp]]] = []
        self._layers: dict[Pool, list[_Layer]] = {}
        owners = np.zeros(1, np.intp)
        # Counts stay below 2**24, where these floats are exact.
        rolls = np.eye(1, len(lesser), dtype=np.float32)
        for number in FACES:
            blacks, reds = (remnants.whole.count(Target(number, colour)) for colour in "BR")
            local = _local_offers(lesser, blacks, reds, area, choose)
            here = [remnant for remnant, _ in local]
            owners = np.add.outer(owners * (blacks + 1) * (reds + 1), here).ravel()
            rolls = (rolls @ np.hstack(list(local.values()))).reshape(-1, len(lesser))
            if blacks or reds:
                widest = max(len(leaves) for _, leaves in local)
                padded = np.array([(leaves * widest)[:widest] for _, leaves in local])
                self._axes.append((max(here) + 1, padded.T))

        order = np.lexsort((owners, remnants.sizes[owners]))
        for pool in pools:
            counts = rolls[:, lesser.index(pool)].astype(np.int32)
            possible = order[counts[order] > 0]
            ends = np.cumsum(np.bincount(remnants.sizes[owners[possible]]))
            self._layers[pool] = [
                _Layer(part, counts[part], owners[part].searchsorted(layer))
                for part, layer in zip(np.split(possible, ends[:-1]), remnants.layers, strict=True)
            ]

    def expected(self, pool: Pool, after_miss: Values, *, again: bool, tally_bits: int) -> Values:
        """The value of rolling a pool and making the best strike.

        After a hit the pool is rolled `again`, or else play goes on as it does after a miss.
        `tally_bits` is as in `Battle.plan`.
        """

        def as_coached(remnant: int) -> tuple[int, ...]:
            return after_hit[remnant] >> tally_bits, *self._remnants.obviousness[remnant]

        values = after_miss.copy()
        after_hit = values if again else after_miss
        layers = self._remnants.layers
        worth = as_coached if tally_bits else after_hit.item
        ranked: list[int] = []
        ranks = np.full(len(values), -1, np.int16)  # Striking nothing ranks below every strike.
        for size in range(1, len(layers)):
            ranked = sorted(ranked + layers[size - 1].tolist(), key=worth)
            by_rank = np.array(ranked)
            ranks[by_rank] = np.arange(len(ranked))
            offers, rolls, starts = self._layers[pool][size]
            best = self._best(ranks)[offers]
            hits = np.add.reduceat(np.append(after_hit[by_rank], 0)[best] * rolls, starts)
            misses = np.add.reduceat(rolls * (best < 0), starts) * after_miss[layers[size]]
            values[layers[size]] = (hits + misses) // 6 ** sum(pool)
        return values

    def _best(self, ranks: NDArray[np.int16]) -> NDArray[np.int16]:
        """For each offer, the highest rank among the remnants that it may leave."""
        for length, leaves in reversed(self._axes):
            # Bringing the last axis to the front keeps each maximum contiguous.
            ranks = ranks.reshape(-1, length).T
            ranks = np.maximum.reduce(ranks.take(leaves, axis=0)).ravel()
        return ranks


def lesser_pools(pools: Iterable[Pool]) -> set[Pool]:
    """Every non-empty pool that these can be reduced to by dropping dice."""
    return {
        (r, b) for red, black in pools for r in range(red + 1) for b in range(black + 1) if r + b
    }


@lru_cache(maxsize=32)  # Numbers, and the fights of a chart, mostly have the same piles.
def _local_offers(
    pools: tuple[Pool, ...], blacks: int, reds: int, area: bool, choose: bool
) -> dict[tuple[int, tuple[int, ...]], NDArray[np.float32]]:
    """One number's offers. Each has a matrix: the ways to add its dice to those before it."""
    places = {pool: place for place, pool in enumerate(pools)}
    local: dict[tuple[int, tuple[int, ...]], NDArray[np.float32]] = defaultdict(
        lambda: np.zeros((len(places), len(places)), np.float32)
    )
    for red, black in pools:
        ways = np.zeros((len(places), len(places)), np.float32)
        for (r, b), place in places.items():
            if r >= red and b >= black:
                ways[places[r - red, b - black], place] = comb(r, red) * comb(b, black)
        for here, standing in enumerate(product(range(blacks + 1), range(reds + 1))):
            strikes = _strikes(standing, (red, black), area, choose)
            local[here, tuple(here - b * (reds + 1) - r for b, r in strikes)] += ways
    return local


@cache
def _strikes(
    standing: tuple[int, int], dice: Pool, area: bool, choose: bool
) -> list[tuple[int, int]]:
    """How many of one number's black and red targets its dice may strike."""
    black, red = Target(1, "B"), Target(1, "R")
    targets = (black,) * standing[0] + (red,) * standing[1]
    strikes = legal_strikes((1,) * dice[0], (1,) * dice[1], targets, area=area, choose=choose)
    counts = [(strike.count(black), strike.count(red)) for strike in strikes]
    return [*counts, (0, 0)] if choose or not counts else counts
