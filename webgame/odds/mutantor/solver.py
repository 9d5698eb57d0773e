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

from webgame.odds.packed import Packed
from webgame.odds.solver import Measure, Solver, Worth
from webgame.rules.dice import FACES, Roll
from webgame.rules.mutantor import MutantorOptions, Mutations, Throw, Trial, throws

TOP_SCORE = 18
MAX_TARGET = 360
ROLLS = Counter(tuple(sorted(roll)) for roll in product(FACES, repeat=3))
"""How many of the 216 rolls give each hand."""

Outcome = tuple[int, Mutations]
"""A score, and the mutations that it leaves."""


class TrialSolver(Solver):
    measure = Measure("Chance to endure")

    def __init__(self, options: MutantorOptions) -> None:
        self._ways: list[tuple[range, dict[Mutations, Packed]]] = []
        for left, ways in enumerate(_ways(options)):
            # Only what can be needed at this point, and can still be scored, is kept.
            least = max(1, options.target - TOP_SCORE * (options.rolls - left))
            needs = range(least, min(options.target, TOP_SCORE * left) + 1)
            kept = {held: Packed(by_need[least : needs.stop]) for held, by_need in ways.items()}
            self._ways.append((needs, kept))

    def worth(self, state: Trial) -> Worth:
        options = state.options
        left, need = options.rolls - len(state.scored), options.target - state.score
        if not state.landed:
            return Worth(Fraction(self._look_up(left, need, state.mutations), 216**left))
        choices = outcomes(tuple(sorted(state.landed)), state.mutations, options.lasts)
        best = max(self._look_up(left - 1, need - score, after) for score, after in choices)
        return Worth(Fraction(best, 216 ** (left - 1)))

    def _look_up(self, left: int, need: int, mutations: Mutations) -> int:
        needs, ways = self._ways[left]
        if need in needs:
            return ways[mutations][need - needs.start]
        return 216**left if need <= 0 else 0


def chances(options: MutantorOptions) -> list[Fraction]:
    """The chance to reach each target from 0 up, all in one pass."""
    return _chances(replace(options, target=TOP_SCORE * options.rolls, mode="trial"))


@lru_cache(maxsize=32)
def _chances(options: MutantorOptions) -> list[Fraction]:
    *_, opening = _ways(options)
    found = [Fraction(ways, 216**options.rolls) for ways in opening[options.mutations]]
    return found + [Fraction(0)] * (MAX_TARGET + 1 - len(found))


def best_throws(landed: Roll, mutations: Mutations, lasts: str) -> tuple[Throw, ...]:
    """The top score for each effect on the mutations, highest first: no other can be best.

    Their `before` and `after` hold only the numbers that landed.
    """
    return _best_throws(landed, tuple(face for face in mutations if face in landed), lasts)


@cache  # There are under 600 of these.
def _best_throws(landed: Roll, mutant: Mutations, lasts: str) -> tuple[Throw, ...]:
    best: dict[Mutations, Throw] = {}
    for throw in throws(landed, mutant, lasts):
        best.setdefault(throw.after, throw)
    return tuple(best.values())


def outcomes(landed: Roll, mutations: Mutations, lasts: str) -> tuple[Outcome, ...]:
    untouched = [face for face in mutations if face not in landed]
    return tuple(
        (throw.score, tuple(sorted([*untouched, *throw.after])))
        for throw in best_throws(landed, mutations, lasts)
    )


def _offers(options: MutantorOptions) -> dict[Mutations, Counter[tuple[Outcome, ...]]]:
    """For each set of mutations that can arise, how many rolls offer each choice of outcomes."""
    offers: dict[Mutations, Counter[tuple[Outcome, ...]]] = {}
    unseen = {options.mutations}
    while unseen:
        held = unseen.pop()
        offers[held] = Counter()
        for landed, count in ROLLS.items():
            offers[held][outcomes(landed, held, options.lasts)] += count
        unseen |= {after for choices in offers[held] for _, after in choices} - set(offers)
    return offers


def _ways(options: MutantorOptions) -> Iterator[dict[Mutations, NDArray[Any]]]:
    """With no roll left, then one, and so on. An array stops at what those rolls can score."""
    offers = _offers(options)
    ways = dict.fromkeys(offers, np.array([1], dtype=object))
    yield ways
    for left in range(1, options.rolls + 1):
        size = min(options.target, TOP_SCORE * left) + 1
        # A need below 0 is met already, and one past the end is out of reach.
        padded = {
            held: np.concatenate([by_need[:1].repeat(TOP_SCORE), by_need, [0] * TOP_SCORE])
            for held, by_need in ways.items()
        }
        ways = {}
        for held, offered in offers.items():
            ways[held] = np.zeros(size, dtype=object)
            for choices, count in offered.items():
                values = [padded[after][TOP_SCORE - score :][:size] for score, after in choices]
                ways[held] += count * reduce(np.maximum, values)
        yield ways
