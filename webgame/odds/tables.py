"""Tables of difficulty: a game's chances over a fixed grid of settings, for both players."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from webgame.odds.study import Changes
from webgame.rules.options import Options


@dataclass(frozen=True, kw_only=True, eq=False)
class DifficultyTable:
    """The settings to measure. Each row and column has a label, and changes some options."""

    figure: str
    """What a cell is the chance of, and under which other settings."""
    options: Options
    row_axis: str
    rows: Mapping[str, Changes]
    column_axis: str
    columns: Mapping[str, Changes]

    @cached_property
    def grid(self) -> tuple[tuple[Options, ...], ...]:
        """The options of each cell, row by row."""
        return tuple(
            tuple(self.options.changed(**row, **column) for column in self.columns.values())
            for row in self.rows.values()
        )


def chances_over(
    chance: Callable[[Any], Fraction], grid: tuple[tuple[Options, ...], ...]
) -> list[list[Fraction]]:
    return [[chance(options) for options in row] for row in grid]
