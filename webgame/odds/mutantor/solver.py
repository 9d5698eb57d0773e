"""Best play in a MUTANTOR! trial: the chance to reach the target from any position."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import cache, lru_cache

from webgame.odds.mutantor.hands import HOLDS, completions, held_after, outcomes
from webgame.odds.mutantor.walk import Walk
from webgame.odds.packed import PackedIntegers
from webgame.odds.solver import Measure, Solver, Value
from webgame.rules.dice import Roll
from webgame.rules.mutantor.trial import MutantorOptions, Trial
from webgame.rules.shared_options import Mutations

MAX_TARGET = MutantorOptions.range_of("target")[-1]


class TrialSolver(Solver):
    """Keeps the values between rolls, and works out those within a roll when asked."""

    measure = Measure("Chance to endure")

    def __init__(self, options: MutantorOptions) -> None:
        walk = Walk(options)
        self._rows = walk.rows
        self._layers = [
            (needs, {n: PackedIntegers(values.ravel().tolist()) for n, values in tables.items()})
            for needs, tables in walk.layers()
        ]

    def value(self, state: Trial) -> Value:
        options, mutations = state.options, state.mutations
        left, need = options.rolls - len(state.scored), options.target - state.score
        if not state.landed:
            return Value(Fraction(*self._ways(left, state.pushes_left, need, mutations)))

        @cache
        def scored(hand: Roll, pushes: int) -> tuple[int, int]:
            return max(
                self._ways(left - 1, pushes, need - score, after)
                for score, after in outcomes(hand, mutations, options.lasts)
            )

        def holding(held: Roll, pushes: int) -> Fraction:
            hands = completions(held)
            ways = sum(count * scored(hand, pushes)[0] for hand, count in hands.items())
            return Fraction(ways, 216 * scored(next(iter(hands)), pushes)[1])

        if state.lifted:
            return Value(holding(held_after(state.landed, state.lifted), state.pushes_left))
        hand = tuple(sorted(state.landed))
        pushes = [holding(held, state.pushes_left - 1) for held in HOLDS[hand] if state.pushes]
        return Value(max([Fraction(*scored(hand, state.pushes_left)), *pushes]))

    def _ways(self, left: int, pushes: int, need: int, mutations: Mutations) -> tuple[int, int]:
        """The ways to reach the target from between two rolls, and what they are out of."""
        pushes = min(pushes, left)
        (needs, tables), out_of = self._layers[left], 216 ** (left + pushes)
        if need in needs:
            return tables[pushes][self._rows[mutations] * len(needs) + need - needs.start], out_of
        return out_of if need <= 0 else 0, out_of


def chances(options: MutantorOptions, kind: Callable[..., Walk] = Walk) -> list[Fraction]:
    """The chance to reach each target from 0 up, all in one pass."""
    return _chances(replace(options, target=MAX_TARGET, mode="trial"), kind)


@lru_cache(maxsize=32)
def _chances(options: MutantorOptions, kind: Callable[..., Walk]) -> list[Fraction]:
    walk = kind(options, range(1, MAX_TARGET + 1))
    found = [Fraction(ways, walk.all_ways) for ways in walk.opening().tolist()]
    return [Fraction(1), *found, *[Fraction(0)] * (MAX_TARGET - len(found))]
