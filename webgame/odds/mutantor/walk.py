"""The walk back from a trial's last roll to its first, on which all its odds are built.

Between two rolls, all that matters is the rolls and pushes left, the points still needed, and the
player's *condition*, such as their mutations. For each number of rolls and pushes left, one array
holds a value for each condition and need. A value counts the ways in which the dice still to come
can fall well, out of 216 for each roll and push left, so that it is a whole number.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from webgame.odds.errors import TooHeavy
from webgame.odds.mutantor.hands import HOLDS, ROLLS, outcomes
from webgame.rules.dice import FACES, Roll
from webgame.rules.mutantor.trial import TOP_SCORE, MutantorOptions
from webgame.rules.words import counted

MOST_ROLLS = (20, 12, 12, 10, 10, 10)
"""The longest trial that is solved with 0, 1, 2… pushes."""

Values = NDArray[Any]
"""Values by condition and then, in the last axis, by need."""


def check_size(options: MutantorOptions) -> None:
    if options.rolls > (most := MOST_ROLLS[options.pushes]):
        raise TooHeavy(
            "This trial is too large to solve exactly, though it can still be played. With "
            f"{counted(options.pushes, 'push', 'pushes')}, the odds go up to {most} rolls: allow "
            "fewer rolls, or fewer pushes."
        )


class Layer(NamedTuple):
    """The values with some number of rolls left."""

    needs: range
    """The needs that it covers. Any other cannot arise, or already settles the trial."""
    by_pushes: dict[int, Values]
    """Pushes beyond one for each roll left are of no use, and are not counted."""


class Walk:
    """The ways to reach some targets under best play. A subclass can count something else."""

    def __init__(self, options: MutantorOptions, targets: range | None = None) -> None:
        check_size(options)
        self.options = options
        self.targets = targets or range(options.target, options.target + 1)
        self.rows = {self.start(): 0}
        """Each condition's row in the arrays. Those that can arise sooner come first."""
        self._arisen = [1]
        """How many conditions can have arisen after 0, 1, 2… rolls."""
        offers: dict[Roll, list[list[tuple[int, int]]]] = {hand: [] for hand in ROLLS}
        for first in range(options.rolls):
            for condition in list(self.rows)[self._arisen[first - 1] if first else 0 :]:
                for hand, offered in offers.items():
                    choices = self.choices(condition, hand)
                    offered.append([(score, self._row(then)) for score, then in choices])
            self._arisen.append(len(self.rows))
        self._offers = {hand: _as_array(offered) for hand, offered in offers.items()}

    def start(self) -> Hashable:
        """The condition before the first roll."""
        return self.options.mutations

    def choices(self, condition: Any, hand: Roll) -> Sequence[tuple[int, Hashable]]:
        """The scores worth taking from a hand, each with the condition that it leaves."""
        return outcomes(hand, condition, self.options.lasts)

    def ended(self, needs: range) -> Values:
        """The values of a trial that is over: 1 for what is being counted, and otherwise 0."""
        return np.tile(np.array(needs) <= 0, (len(self.rows), 1)).astype(int)

    def most_needed(self, left: int) -> int:
        """The greatest need that some rolls can still bring to a value above 0."""
        return TOP_SCORE * left

    def scoring(self, scores: Values, values: Values) -> Values:
        """The value of taking a score in each condition, given that of where it leads."""
        return values

    def better(self, first: Values, second: Values) -> Values:
        """The value of a choice between two moves."""
        best: Values = np.maximum(first, second)
        return best

    def number_type(self, most: int) -> type:
        """Machine integers while they suffice, and then Python's own."""
        return np.int64 if most < 2**63 else object

    def layers(self) -> Iterator[Layer]:
        """Yields the values with 0, 1, 2… rolls left."""
        rolls, allowed = self.options.rolls, self.options.pushes
        later = Layer(range(0), {0: self.ended(range(0))})
        yield later
        for left in range(1, rolls + 1):
            made = rolls - left
            least = max(1, self.targets[0] - TOP_SCORE * made)
            needs = range(least, max(least, min(self.targets[-1], self.most_needed(left)) + 1))
            by_pushes = {}
            for pushes in range(min(max(0, allowed - made), left), min(allowed, left) + 1):
                scored = partial(self._scorer, later, left, needs, 216 ** (left + pushes))
                kept = scored(min(pushes, left - 1), 216 if pushes == left else 1)
                pushed = scored(pushes - 1, 1) if pushes else None
                by_pushes[pushes] = self.roll(kept, pushed, left, needs)
            later = Layer(needs, by_pushes)
            yield later

    def opening(self) -> Values:
        """The values before the first roll, for each target that is within reach."""
        *_, layer = self.layers()
        values: Values = layer.by_pushes[min(self.options.pushes, self.options.rolls)][0]
        return values

    @property
    def all_ways(self) -> int:
        """What an `opening` value is out of."""
        rolls = self.options.rolls
        return int(216 ** (rolls + min(self.options.pushes, rolls)))

    def _row(self, condition: Hashable) -> int:
        return self.rows.setdefault(condition, len(self.rows))

    def _scorer(
        self, later: Layer, left: int, needs: range, most: int, pushes: int, scale: int
    ) -> Callable[[Roll], Values]:
        """Gives the value of scoring a hand as well as can be, with `pushes` left afterwards."""
        kind, known = self.number_type(most), later.by_pushes[pushes]
        span = range(needs.start - TOP_SCORE, needs.stop)
        table: Values = self.ended(span)[: len(known)].astype(kind)
        table *= 216 ** (left - 1 + pushes)
        if later.needs:
            table[..., later.needs.start - span.start :][..., : len(later.needs)] = known
        windows = sliding_window_view(table * scale, len(needs), axis=-1)
        count = self._arisen[self.options.rolls - left]

        def value(hand: Roll) -> Values:
            each = (
                self.scoring(scores, windows[rows, ..., TOP_SCORE - scores, :])
                for scores, rows in self._offers[hand][..., :count]
            )
            return reduce(self.better, each)

        return value

    def roll(
        self,
        kept: Callable[[Roll], Values],
        pushed: Callable[[Roll], Values] | None,
        left: int,
        needs: range,
    ) -> Values:
        """The value of a roll, from that of each hand if it is kept, and if a push gives it."""
        holding = holding_values(pushed) if pushed else {}
        by_count: dict[int, Any] = defaultdict(int)
        for hand, count in ROLLS.items():
            pushes = [holding[held] for held in HOLDS[hand]] if pushed else []
            by_count[count] += reduce(self.better, pushes, kept(hand))
        total: Values = reduce(np.add, (count * values for count, values in by_count.items()))
        return total


def holding_values(pushed: Callable[[Roll], Values]) -> dict[Roll, Values]:
    """The value of holding any two, one or no dice: the sum over 216 pushes of what they give."""
    sums: dict[Roll, Any] = defaultdict(int)
    for hand in ROLLS:
        values = pushed(hand)
        for pair in {hand[1:], hand[::2], hand[:2]}:
            sums[pair] += values
    for held in [*((face,) for face in FACES), ()]:
        sums[held] = sum(sums[tuple(sorted((*held, face)))] for face in FACES)
    return {held: values * 6 ** len(held) for held, values in sums.items()}


def _as_array(offered: list[list[tuple[int, int]]]) -> Values:
    """Each condition's choices as one array: by choice, then score or row, then condition.

    A condition with fewer choices than another repeats its last.
    """
    most = max(map(len, offered))
    filled = [choices + choices[-1:] * (most - len(choices)) for choices in offered]
    return np.array(filled).transpose(1, 2, 0)
