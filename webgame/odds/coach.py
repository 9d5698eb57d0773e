"""The coach: advice on moves and reviews of games, for any solver."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Literal, NamedTuple

from webgame.odds.solver import Measure, Solver
from webgame.rules.errors import IllegalMove
from webgame.rules.game import State
from webgame.rules.record import Record


class Advice(NamedTuple):
    """The best move in a position."""

    move: str
    reading: Fraction
    """What the meter shows after the move."""


class Point(NamedTuple):
    """The meter's reading at one step of a game, and the kind of step."""

    reading: Fraction
    cause: Literal["start", "roll", "move"]


class Mistake(NamedTuple):
    """A move that was worse than the best one."""

    before: Record
    played: str
    better: str
    cost: Fraction
    """The chance lost, or the mean damage added. It is always above 0."""


@dataclass(frozen=True)
class Review:
    """How far a game's reading was moved by luck and by choices. `measure.sign` is the good way."""

    measure: Measure
    points: tuple[Point, ...]
    """The reading at each entry of the record's history."""
    luck: Fraction
    choices: Fraction
    decisions: int
    """How often the moves on offer differed in their readings."""
    best_decisions: int
    costliest: Mistake | None


def best_move(solver: Solver, state: State) -> Advice:
    """The best move. Of equally good ones it is the earliest, which is the most obvious."""
    best = solver.value(state)
    for move in state.moves:
        after = state.after_move(move)
        if solver.value(after) == best:
            return Advice(move, solver.reading(after))
    raise IllegalMove("There is no move to choose now.")


def review(solver: Solver, record: Record) -> Review:
    """Splits a game, finished or not, into the changes at rolls and the changes at moves."""
    history = list(record.history())
    points = [Point(solver.reading(history[0].state), "start")]
    luck = choices = Fraction(0)
    decisions = 0
    mistakes = []
    for before, after in pairwise(history):
        was, now = points[-1].reading, solver.reading(after.state)
        points.append(Point(now, "roll" if after.just_rolled else "move"))
        if after.just_rolled:
            luck += now - was
            continue
        choices += now - was
        state = before.state
        decisions += any(solver.reading(state.after_move(move)) != was for move in state.moves)
        if now != was:
            mistakes.append(
                Mistake(before, after.step, best_move(solver, state).move, abs(now - was))
            )
    costliest = max(mistakes, key=lambda mistake: mistake.cost, default=None)
    return Review(
        solver.measure,
        tuple(points),
        luck,
        choices,
        decisions,
        decisions - len(mistakes),
        costliest,
    )
