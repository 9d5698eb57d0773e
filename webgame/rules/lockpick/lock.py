"""The options and the positions of Columns."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from webgame.rules.dice import FACES, Roll
from webgame.rules.errors import BadOption
from webgame.rules.game import Degree, Result, State
from webgame.rules.options import Number, OneOf, Options, declare
from webgame.rules.shared_options import SKILL, TOLERANCE_PER_SKILL
from webgame.rules.words import signed

CELLS = "abcdefgh"
"""The letters that name the cells: the top row from the left, then the bottom row."""
_PLACES = ("units", "tens", "hundreds", "thousands")
_ALWAYS_NEAR = 10
"""A miss by this much is near, however small the window."""


@dataclass(frozen=True)
class LockOptions(Options):
    tolerance: int = declare(
        Number(
            label="Tolerance",
            help="How far from the target the lock still opens.",
            default=50,
            low=0,
            high=2000,
        )
    )
    skill: int = declare(SKILL)
    operation: str = declare(
        OneOf(
            label="Operation",
            help="How the two rows make the result.",
            default="subtract",
            choices={"subtract": "Top minus bottom", "add": "Top plus bottom"},
        )
    )
    target: int = declare(
        Number(
            label="Target",
            help="If left out: 0, or all sevens when adding.",
            default=None,
            low=-5555,
            high=13332,
        )
    )
    columns: int = declare(
        Number(label="Columns", help="One roll fills two cells.", default=3, low=2, high=4)
    )

    def completed(self) -> Self:
        if self.target is None:
            return replace(self, target=int("7" * self.columns) if self.operation == "add" else 0)
        least, greatest = self.bounds((0,) * len(self.weights))
        if not least <= self.target <= greatest:
            raise BadOption(
                f"This lock's results run from {signed(least)} to {greatest}, "
                f"so it cannot be {signed(self.target)}.",
                field="target",
            )
        return self

    @property
    def margin(self) -> int:
        return self.tolerance + TOLERANCE_PER_SKILL * self.skill

    @property
    def window(self) -> tuple[int, int]:
        """The least and greatest results that open the lock."""
        return self.target - self.margin, self.target + self.margin

    @property
    def near_margin(self) -> int:
        """The greatest distance from the target that is a near miss."""
        return self.margin + max(self.margin, _ALWAYS_NEAR)

    def degrees_ruled_out(self, hints: int) -> list[Degree]:
        return [] if self.margin else [Degree.COSTLY]

    def degree_at(self, distance: int) -> Degree:
        """The degree of a result that is this far from the target."""
        margin = self.margin
        if distance <= margin:
            return Degree.CLEAN if distance <= margin // 2 else Degree.COSTLY
        return Degree.NEAR if distance <= self.near_margin else Degree.FAR

    @cached_property
    def weights(self) -> tuple[int, ...]:
        """What one pip in each cell adds to the result."""
        top = [10**place for place in reversed(range(self.columns))]
        return (*top, *(weight if self.operation == "add" else -weight for weight in top))

    def bounds(self, cells: tuple[int, ...]) -> tuple[int, int]:
        """The least and greatest results that a partly filled grid can still give."""
        spans = [
            (weight * (face or FACES[0]), weight * (face or FACES[-1]))
            for weight, face in zip(self.weights, cells, strict=True)
        ]
        return sum(map(min, spans)), sum(map(max, spans))


@dataclass(frozen=True)
class Lock(State):
    """A position in Columns. A move is a cell and a face: `a5` puts the 5 in the top left."""

    options: LockOptions
    cells: tuple[int, ...]
    """The face in each cell, or 0."""
    hand: Roll = ()

    @classmethod
    def start(cls, options: LockOptions) -> Self:
        return cls(options, (0,) * len(options.weights))

    @property
    def dice_wanted(self) -> int:
        return 2 if not self.hand and 0 in self.cells else 0

    @cached_property
    def moves(self) -> list[str]:
        free = [name for name, face in zip(CELLS, self.cells, strict=False) if not face]
        return [f"{name}{face}" for face in dict.fromkeys(self.hand) for name in free]

    @property
    def total(self) -> int:
        """The result so far, with empty cells as 0."""
        return sum(w * face for w, face in zip(self.options.weights, self.cells, strict=True))

    @property
    def column_totals(self) -> list[int | None]:
        """What each column adds to the result, once both of its cells are filled."""
        parts = [w * face for w, face in zip(self.options.weights, self.cells, strict=True)]
        rows = parts[: self.options.columns], parts[self.options.columns :]
        return [top + bottom if top and bottom else None for top, bottom in zip(*rows, strict=True)]

    @cached_property
    def result(self) -> Result | None:
        if 0 in self.cells:
            return None
        distance = abs(self.total - self.options.target)
        degree = self.options.degree_at(distance)
        headline = f"{'Open' if degree.won else 'Jammed'} at {signed(self.total)}"
        return Result(degree, headline, {"result": self.total, "distance": distance})

    def after_roll(self, roll: Roll) -> Self:
        return replace(self, hand=roll)

    def after_move(self, step: str) -> Self:
        cells, hand, face = list(self.cells), list(self.hand), int(step[1])
        cells[CELLS.index(step[0])] = face
        hand.remove(face)
        if cells.count(0) == 1:
            cells[cells.index(0)] = hand.pop()
        return replace(self, cells=tuple(cells), hand=tuple(hand))

    def describe(self, step: str) -> str:
        return f"put the {step[1]} in the {self.cell_name(CELLS.index(step[0]))}"

    def cell_name(self, cell: int) -> str:
        row, column = divmod(cell, self.options.columns)
        return f"{('top', 'bottom')[row]} {_PLACES[self.options.columns - 1 - column]}"
