"""Best play in a MUTANTOR! trial, worked back from the last roll.

A value counts the ways in which the rolls still to come reach the target. For each set of
mutations the values form one array over the points still needed.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache, lru_cache, reduce
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from webgame.odds.packed import PackedIntegers
from webgame.odds.solver import Measure, Solver, Value
from webgame.rules.dice import FACES, Roll
from webgame.rules.mutantor.trial import MutantorOptions, Throw, Trial, throws
from webgame.rules.shared_options import Mutations

TOP_SCORE = 18
MAX_TARGET = MutantorOptions.range_of("target")[-1]
ROLLS = Counter(tuple(sorted(roll)) for roll in product(FACES, repeat=3))
"""How many of the 216 rolls give each hand."""

Scored = tuple[int, Mutations]
"""A score, and the mutations that it leaves."""


class TrialSolver(Solver):
    measure = Measure("Chance to endure")

    def __init__(self, options: MutantorOptions) -> None:
        self._ways = [
            (needs, {held: PackedIntegers(values.tolist()) for held, values in ways.items()})
            for needs, ways in _ways(options, range(options.target, options.target + 1))
        ]

    def value(self, state: Trial) -> Value:
        options = state.options
        left, need = options.rolls - len(state.scored), options.target - state.score
        if not state.landed:
            return Value(Fraction(self._look_up(left, need, state.mutations), 216**left))
        choices = outcomes(tuple(sorted(state.landed)), state.mutations, options.lasts)
        best = max(self._look_up(left - 1, need - score, after) for score, after in choices)
        return Value(Fraction(best, 216 ** (left - 1)))

    def _look_up(self, left: int, need: int, mutations: Mutations) -> int:
        needs, ways = self._ways[left]
        if need in needs:
            return ways[mutations][need - needs.start]
        return 216**left if need <= 0 else 0


def chances(options: MutantorOptions) -> list[Fraction]:
    """The chance to reach each target from 0 up, all in one pass."""
    return _chances(replace(options, target=MAX_TARGET, mode="trial"))


@lru_cache(maxsize=32)
def _chances(options: MutantorOptions) -> list[Fraction]:
    *_, (needs, opening) = _ways(options, range(1, MAX_TARGET + 1))
    found = [Fraction(ways, 216**options.rolls) for ways in opening[options.mutations].tolist()]
    return [Fraction(1), *found, *[Fraction(0)] * (MAX_TARGET - len(needs))]


def best_throws(landed: Roll, mutations: Mutations, lasts: str) -> tuple[Throw, ...]:
    """The top-scoring throw for each effect on the mutations, highest first. No other is best.

    Their `before` and `after` hold only the numbers that landed.
    """
    return _best_throws(landed, tuple(face for face in mutations if face in landed), lasts)


@cache  # There are under 600 of these.
def _best_throws(landed: Roll, mutant: Mutations, lasts: str) -> tuple[Throw, ...]:
    best: dict[Mutations, Throw] = {}
    for throw in throws(landed, mutant, lasts):
        best.setdefault(throw.after, throw)
    return tuple(best.values())


def outcomes(landed: Roll, mutations: Mutations, lasts: str) -> tuple[Scored, ...]:
    untouched = [face for face in mutations if face not in landed]
    return tuple(
        (throw.score, tuple(sorted([*untouched, *throw.after])))
        for throw in best_throws(landed, mutations, lasts)
    )


def reachable(options: MutantorOptions) -> list[Mutations]:
    """Each set of mutations that can arise."""
    return list(_offers(options))


def _offers(options: MutantorOptions) -> dict[Mutations, Counter[tuple[Scored, ...]]]:
    """For each set of mutations that can arise, how many rolls offer each choice of outcomes."""
    offers: dict[Mutations, Counter[tuple[Scored, ...]]] = {}
    unseen = {options.mutations}
    while unseen:
        held = unseen.pop()
        offers[held] = Counter()
        for landed, count in ROLLS.items():
            offers[held][outcomes(landed, held, options.lasts)] += count
        unseen |= {after for choices in offers[held] for _, after in choices} - set(offers)
    return offers


def _ways(
    options: MutantorOptions, targets: range
) -> Iterator[tuple[range, dict[Mutations, NDArray[Any]]]]:
    """Yields the points that may still be needed, and their values, with 0, 1, 2… rolls left.

    A lower need cannot arise on the way to these targets, or is met. A higher is out of reach.
    """
    offers = _offers(options)
    needs, ways = range(0), dict.fromkeys(offers, np.zeros(0, np.int64))
    yield needs, ways
    for left in range(1, options.rolls + 1):
        kind = np.int64 if 216**left < 2**63 else object  # Machine integers, while they suffice.
        padded = {}  # By need, from the lowest that one roll can overshoot to.
        for held, values in ways.items():
            padded[held] = np.zeros(TOP_SCORE * (left + 1) + 1, kind)
            padded[held][: TOP_SCORE + 1] = 216 ** (left - 1)
            padded[held][TOP_SCORE + needs.start :][: len(needs)] = values
        least = max(1, targets[0] - TOP_SCORE * (options.rolls - left))
        needs, ways = range(least, min(targets[-1], TOP_SCORE * left) + 1), {}
        for held, offered in offers.items():
            ways[held] = np.zeros(len(needs), kind)
            for choices, count in offered.items():
                after = [
                    padded[then][TOP_SCORE + least - score :][: len(needs)]
                    for score, then in choices
                ]
                ways[held] += count * reduce(np.maximum, after)
        yield needs, ways
