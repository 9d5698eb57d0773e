"""The casual player of MUTANTOR!, who takes the top score and pushes when behind."""

from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from webgame.odds.mutantor.hands import outcomes
from webgame.odds.mutantor.solver import chances
from webgame.odds.mutantor.walk import Values, Walk, holding_values
from webgame.odds.players import CasualPlayer
from webgame.rules.dice import Roll
from webgame.rules.mutantor.trial import STUCK, MutantorOptions


class _CasualWalk(Walk):
    def __init__(self, options: MutantorOptions, targets: range) -> None:
        super().__init__(options, targets)
        self._pushes = cache(self._pushes_of)

    def choices(self, condition: Any, hand: Roll) -> Sequence[tuple[int, Hashable]]:
        return outcomes(hand, condition, self.options.lasts)[:1]

    def roll(
        self,
        kept: Callable[[Roll], Values],
        pushed: Callable[[Roll], Values] | None,
        left: int,
        needs: range,
    ) -> Values:
        if not pushed:
            return super().roll(kept, pushed, left, needs)
        holding = holding_values(pushed)

        def played(hand: Roll) -> Values:
            values = kept(hand)
            for row, (score, held) in enumerate(self._pushes(hand)[: len(values)]):
                if held != hand:
                    behind = np.s_[row, max(0, score * left + 1 - needs.start) :]
                    values[behind] = holding[held][behind]
            return values

        return super().roll(played, None, left, needs)

    def _pushes_of(self, hand: Roll) -> list[tuple[int, Roll]]:
        """For each set of mutations, the hand's top score and the dice that a push would hold."""
        conditions: list[Any] = list(self.rows)
        return [
            (
                self.choices(mutations, hand)[0][0],
                tuple(face for face in hand if face in (STUCK, max(hand), *mutations)),
            )
            for mutations in conditions
        ]


def casual_chances(options: MutantorOptions) -> list[Fraction]:
    """The chance to reach each target from 0 up."""
    return chances(options, _CasualWalk)


def _chance(options: MutantorOptions) -> Fraction:
    return casual_chances(options)[options.target]


def _figures(options: MutantorOptions) -> dict[str, Fraction]:
    return {"success": _chance(options)}


CASUAL_PLAYER = CasualPlayer(
    strategy=(
        "A casual player turns mutant dice for the top score, even if that ends a mutation. They "
        "push when that score is less than the points still needed divided by the rolls left, "
        "this one included. They hold mutant dice and the highest number, and roll the rest again."
    ),
    figures=_figures,
    chance=_chance,
)
