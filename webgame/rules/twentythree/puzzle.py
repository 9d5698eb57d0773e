"""The positions of 23."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from itertools import permutations
from typing import Self

from webgame.rules.dice import Roll, Source
from webgame.rules.errors import InputError, TryAgain
from webgame.rules.game import HINT, HINTED, Degree, Result, State
from webgame.rules.twentythree.answers import check_step, judge
from webgame.rules.twentythree.expression import (
    SIGNS,
    Expression,
    Leaf,
    Operation,
    canonical,
    pretty,
    steps_in,
)
from webgame.rules.twentythree.grades import grade, typical_time
from webgame.rules.twentythree.options import PuzzleOptions, solvable_rolls
from webgame.rules.twentythree.search import can_make, simplest, solutions
from webgame.rules.words import listed, signed

SLOTS = "abcde"
GIVE_UP = "giveup"
NO_SOLUTION = "none"
PRIMES = [n for n in range(2, 1000) if all(n % divisor for divisor in range(2, min(n, 32)))]
_RIGHT_CALL, _WRONG_CALL = "none:right", "none:wrong"
_JOIN = re.compile(r"([a-e])([-+*/])([a-e])")


class Defeat(StrEnum):
    """A way to lose, with its headline."""

    GAVE_UP = "Stumped"
    WRONG_CALL = "It could be done"
    NO_SOLUTION = "The dice's fault"


@dataclass(frozen=True)
class Puzzle(State):
    """A position in 23.

    `a*b` joins two tiles into the second one's slot, and `=3*6+4+1` answers outright.
    A hint is recorded as all the joins that stand after it (`?a*b,b+c`), and a call of
    No solution with its verdict, so that a replay has nothing to search for.
    """

    options: PuzzleOptions
    dice: Roll = ()
    joins: tuple[str, ...] = ()
    hints: int = 0
    hinted: str = ""
    """The kind of hint just given, if any: `next`, `back` (it undid a dead end) or `hopeless`."""
    hinted_joins: int = 0
    """How many joins, from the first on, came from hints."""
    called: bool = False
    """Whether No solution has been called rightly."""
    answer: Expression | None = None
    defeat: Defeat | None = None

    pretty = staticmethod(pretty)

    @cached_property
    def tiles(self) -> dict[str, Expression]:
        """The numbers left to combine, by slot."""
        tiles: dict[str, Expression] = {SLOTS[i]: Leaf(face) for i, face in enumerate(self.dice)}
        for left, sign, right in map(tuple, self.joins):
            tiles[right] = Operation(tiles.pop(left), sign, tiles[right])
        return tiles

    @property
    def may_be_unsolvable(self) -> bool:
        return self.options.unsolvable != "skip" and not self.called

    @property
    def dice_wanted(self) -> int:
        return 0 if self.dice else self.options.dice

    @cached_property
    def moves(self) -> list[str]:
        if not self.dice or self.result:
            return []
        moves = [_answer_step(tile) for tile in self.tiles.values() if self.wins(tile)][:1]
        for left, right in permutations(self.tiles, 2):
            moves += [left + sign + right for sign in "+-*"]
            moves += [f"{left}/{right}"] * self._can_join(f"{left}/{right}")
        moves += [HINT] * self._can_hint()
        return moves + [NO_SOLUTION] * self.may_be_unsolvable + [GIVE_UP]

    @cached_property
    def result(self) -> Result | None:
        detail: dict[str, object] = {"dice": list(self.dice), "hints": self.hints}
        calls = int(self.called)
        if self.answer:
            earned = not self.hinted or self.hinted_joins < len(self.joins)
            headline = f"{self.options.target}!" if earned else "Solved by hints"
            detail["answer"] = str(self.answer)
            degree = Degree.COSTLY if self.hints else Degree.CLEAN
            return Result(degree, headline, detail, affects_streak=earned, good_calls=calls)
        if self.defeat:
            at_fault = self.defeat is not Defeat.NO_SOLUTION
            degree = Degree.FAR if at_fault else Degree.NEAR
            return Result(
                degree, self.defeat.value, detail, affects_streak=at_fault, good_calls=calls
            )
        return None

    @property
    def grade(self) -> str | None:
        return grade(self.dice, self.options.goal)

    @property
    def typical_time(self) -> str | None:
        return typical_time(self.dice, self.options.goal)

    @property
    def ladder(self) -> list[int]:
        """The primes around the target, if it is one."""
        if self.options.target not in PRIMES:
            return []
        start = max(0, PRIMES.index(self.options.target) - 2)
        return PRIMES[start : start + 5]

    def other_solutions(self, most: int) -> list[Expression]:
        """Simple solutions of the roll, apart from the player's own."""
        own = self.answer and canonical(self.answer)
        found = solutions(tuple(sorted(self.dice)), self.options.goal, most + 1)
        return [solution for solution in found if canonical(solution) != own][:most]

    def deal(self, draw: Source) -> Roll:
        if self.may_be_unsolvable:
            return super().deal(draw)
        rolls = solvable_rolls(self.options.dice, self.options.goal)
        return rolls[draw(len(rolls))]

    def check_roll(self, roll: Roll) -> None:
        if not self.may_be_unsolvable and not can_make(roll, self.options.goal):
            raise TryAgain(f"{listed(roll)} cannot make {self.options.target}. Roll again.")

    def step_for(self, move: str) -> str:
        if self.dice and move.startswith("="):
            return _answer_step(judge(move[1:], self.dice, self.options))
        if step := self._step(move):
            check_step(step, self.options)
        move = super().step_for(move)
        if move == NO_SOLUTION:
            return _WRONG_CALL if can_make(self.dice, self.options.goal) else _RIGHT_CALL
        return HINTED + self._hint() if move == HINT else move

    def allows(self, step: str) -> bool:
        if step.startswith("="):
            with suppress(InputError):
                return bool(judge(step[1:], self.dice, self.options))
            return False
        if step.startswith(HINTED):
            puzzle = replace(self, joins=())
            for part in _parts(step):
                if (
                    puzzle.result
                    or not (_JOIN.fullmatch(part) or part[:1] == "=")
                    or not puzzle.allows(part)
                ):
                    return False
                puzzle = puzzle.after_move(part)
            return self._can_hint()
        if step in (_RIGHT_CALL, _WRONG_CALL):
            return self.may_be_unsolvable
        return step == GIVE_UP or self._can_join(step)

    def after_roll(self, roll: Roll) -> Self:
        return replace(self, dice=roll)

    def after_move(self, step: str) -> Self:
        puzzle = replace(self, hinted="")
        if step.startswith("="):
            return replace(puzzle, answer=judge(step[1:], self.dice, self.options))
        if step.startswith(HINTED):
            puzzle = replace(puzzle, joins=(), hints=self.hints + 1)
            for part in _parts(step):
                puzzle = puzzle.after_move(part)
            kept = puzzle.joins[:-1]
            if len(kept) <= self.hinted_joins:
                puzzle = replace(puzzle, hinted_joins=len(puzzle.joins))
            onward = kept == self.joins
            return replace(
                puzzle, hinted="hopeless" if step == HINTED else "next" if onward else "back"
            )
        if step == _RIGHT_CALL and self.options.unsolvable == "reroll":
            return replace(puzzle, dice=(), joins=(), called=True)
        if step == _RIGHT_CALL:
            return replace(puzzle, called=True, defeat=Defeat.NO_SOLUTION)
        if step in (_WRONG_CALL, GIVE_UP):
            return replace(puzzle, defeat=Defeat.GAVE_UP if step == GIVE_UP else Defeat.WRONG_CALL)
        puzzle = replace(puzzle, joins=(*self.joins, step))
        made = puzzle.tiles[step[2]]
        return replace(puzzle, answer=made) if puzzle.wins(made) else puzzle

    def describe(self, step: str) -> str:
        if made := self._step(step):
            return f"make {self.working(made)} = {signed(made.value)}"
        if step.startswith("="):
            return f"answer {pretty(judge(step[1:], self.dice, self.options))}"
        if step.startswith(HINTED) and _parts(step):
            *kept, last = _parts(step)
            return f"take a hint, and {replace(self, joins=tuple(kept)).describe(last)}"
        if step in (HINTED, HINT):
            return "take a hint"
        return "give up" if step == GIVE_UP else "call No solution"

    @staticmethod
    def working(step: Operation) -> str:
        """One step with its two sides worked out, such as "18 + 4"."""
        left, right = (
            f"({signed(v)})" if v < 0 or v.denominator > 1 else str(v)
            for v in (step.left.value, step.right.value)
        )
        return f"{left} {SIGNS[step.sign]} {right}"

    def workings(self, solution: Expression) -> list[str]:
        """A solution step by step, such as "3 × 6 = 18"."""
        return [f"{self.working(step)} = {signed(step.value)}" for step in steps_in(solution)]

    def can_divide(self, slot: str) -> bool:
        return any(move.startswith(f"{slot}/") for move in self.moves)

    def wins(self, tile: Expression) -> bool:
        """Whether a tile is a right answer as it stands."""
        complete = self.options.use == "any" or len(self.tiles) == 1
        return complete and tile.value == self.options.target

    def _step(self, move: str) -> Operation | None:
        join = _JOIN.fullmatch(move)
        if join and join[1] != join[3] and join[1] in self.tiles and join[3] in self.tiles:
            return Operation(self.tiles[join[1]], join[2], self.tiles[join[3]])
        return None

    def _can_join(self, move: str) -> bool:
        if step := self._step(move):
            with suppress(TryAgain):
                check_step(step, self.options)
                return True
        return False

    def _can_hint(self) -> bool:
        """Whether a hint is left. Only an unsolvable roll hits the cap, which bounds its record."""
        return self.hinted != "hopeless" and self.hints < 2 * self.options.dice

    def _hint(self) -> str:
        """Keeps as many of the player's joins as can still win, and adds the next."""
        for kept in reversed(range(len(self.joins) + 1)):
            tiles = replace(self, joins=self.joins[:kept]).tiles
            solution = simplest(list(tiles.values()), self.options.goal)
            if solution is None:
                continue
            slots = {id(tile): slot for slot, tile in tiles.items()}
            for step in steps_in(solution):
                if id(step.left) in slots and id(step.right) in slots:
                    join = slots[id(step.left)] + step.sign + slots[id(step.right)]
                    return ",".join((*self.joins[:kept], join))
            return _answer_step(solution)
        return ""


def _answer_step(answer: Expression) -> str:
    return "=" + str(answer).replace(" ", "")


def _parts(hint: str) -> list[str]:
    return hint[1:].split(",") if hint != HINTED else []
