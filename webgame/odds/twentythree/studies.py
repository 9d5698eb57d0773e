"""The lab's studies of 23, and its tuning."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction

from webgame.odds.players import CASUAL
from webgame.odds.solver import percent
from webgame.odds.study import Chart, Listing, Row, Study, chances_of, degrees_chart
from webgame.odds.tunable import TunableOption
from webgame.odds.twentythree.casual import SOLVED_GRADES, solved_rolls
from webgame.odds.twentythree.census import TARGETS, graded_rolls, median_seconds
from webgame.rules.game import Degree
from webgame.rules.options import Notation, OneOf, Options, declare
from webgame.rules.twentythree import GAME
from webgame.rules.twentythree.expression import pretty
from webgame.rules.twentythree.grades import (
    EASY_SECONDS,
    GRADES,
    MEDIUM_SECONDS,
    duration,
    grade,
    typical_time,
)
from webgame.rules.twentythree.options import PuzzleOptions, read_hand, solvable_rolls
from webgame.rules.twentythree.puzzle import PRIMES
from webgame.rules.twentythree.search import solutions
from webgame.rules.words import listed

_PRIMES_SHOWN = 10
_NEARBY = 50
_SOLUTIONS = 6
_SOURCE = "Times are estimates, fitted to people's times in the 24 game with numbers to 13."


@dataclass(frozen=True)
class Span(Options):
    span: str = declare(
        OneOf(
            label="Targets shown",
            help="",
            default="near",
            choices={"near": "Fifty around yours", "all": "All 999"},
        )
    )


class _Numbers(tuple[int, ...]):
    """A roll that prints as it is typed."""

    def __str__(self) -> str:
        return " ".join(map(str, self))


@dataclass(frozen=True)
class RollToSolve(Options):
    roll: tuple[int, ...] = declare(
        Notation(
            label="The roll",
            help="Three to five numbers, each from 1 to 20.",
            default="1 4 6 6",
            parse=lambda text: _Numbers(read_hand(text)),
            describe=listed,
        )
    )


def _rows(options: PuzzleOptions, targets: Iterable[int]) -> list[Row]:
    graded, rows = graded_rolls(options), []
    for target in targets:
        counts = graded.get(target, Counter())
        shares = [Fraction(counts[name], 6**options.dice) for name in GRADES]
        rows.append(
            Row(
                str(target),
                [sum(shares, Fraction(0)), *shares],
                {"target": target} if counts else {},
                current=target == options.target,
                marked=target in PRIMES,
            )
        )
    return rows


def _around(targets: list[int], target: int, count: int) -> list[int]:
    start = max(0, min(targets.index(target) - count // 2, len(targets) - count))
    return targets[start : start + count]


def _ladder(options: PuzzleOptions, inputs: Options) -> Chart:
    targets = _around(sorted({*PRIMES, options.target}), options.target, _PRIMES_SHOWN)
    times = [median_seconds(options.dice, options.goal._replace(target=t)) for t in targets]
    rows = [
        replace(row, values=row.values[:1], estimate=time)
        for row, time in zip(_rows(options, targets), times, strict=True)
    ]
    here, rolls = rows[targets.index(options.target)], 6**options.dice
    share = here.values[0]
    finding = f"{percent(share)} of rolls can make {options.target} "
    finding += f"({int(share * rolls):,} of {rolls:,})."
    if here.estimate:
        finding += f" A practised player typically takes {duration(here.estimate)}."
        solved = solved_rolls(options) / (share * rolls)
        finding += f" A casual one solves {percent(solved)} of the rolls that have a solution."
    return Chart(
        kind="columns",
        axis="Target",
        series=chances_of("Solvable"),
        estimate="Typical seconds",
        rows=rows,
        finding=finding,
        method=f"{_SOURCE} Each is the median over the rolls that can make the target.",
    )


def _targets(options: PuzzleOptions, inputs: Span) -> Chart:
    count = _NEARBY if inputs.span == "near" else len(TARGETS)
    rows = _rows(options, _around(list(TARGETS), options.target, count))
    solvable, *shares = next(row.values for row in rows if row.current)
    finding = f"No roll can make {options.target}."
    if solvable:
        parts = [f"{percent(s / solvable, 0)} {g}" for g, s in zip(GRADES, shares, strict=True)]
        finding = f"The rolls that can make {options.target} are {listed(parts)}."
    return Chart(
        kind="stacks",
        figure="Share of all rolls",
        axis="Target",
        series=chances_of("Solvable", *map(str.capitalize, GRADES)),
        rows=rows,
        mark="Prime",
        finding=finding,
        method=(
            f"An easy roll takes up to {EASY_SECONDS} seconds, and a medium one up to "
            f"{MEDIUM_SECONDS}. A fiendish one needs a fraction. {_SOURCE}"
        ),
    )


def _degrees(options: PuzzleOptions, inputs: Options) -> Chart:
    solvable = Fraction(len(solvable_rolls(options.dice, options.goal)), 6**options.dice)
    lost = 1 - solvable if options.unsolvable == "lose" else Fraction(0)
    chart = degrees_chart(
        GAME,
        {Degree.CLEAN: 1 - lost, Degree.NEAR: lost} if solvable else {},
        "This game has no coach, so the chart is for a player who solves every roll that can be "
        "solved, with no hint, and calls every other rightly.",
    )
    unplayable = f"No roll can make {options.target}, so this game cannot be played."
    return chart if solvable else replace(chart, finding=unplayable)


def _solve(options: PuzzleOptions, inputs: RollToSolve) -> Listing:
    hand, target = tuple(sorted(inputs.roll)), options.target
    if not (found := solutions(hand, options.goal, _SOLUTIONS)):
        return Listing(f"{listed(inputs.roll)} cannot make {target}.")
    return Listing(
        f"{listed(inputs.roll)} can make {target}. The roll is {grade(hand, options.goal)}, "
        f"and typically takes {typical_time(hand, options.goal)}.",
        [f"{pretty(solution)} = {target}" for solution in found],
    )


def _settings(options: PuzzleOptions, goal: Fraction, player: str) -> list[tuple[int, Fraction]]:
    """Each playable target with the share of rolls solved, nearest the present target first."""
    graded, solved = graded_rolls(options), SOLVED_GRADES if player == CASUAL else GRADES
    targets = sorted(graded, key=lambda target: abs(target - options.target))
    return [(t, Fraction(sum(graded[t][g] for g in solved), 6**options.dice)) for t in targets]


STUDIES = (
    Study("ladder", "How hard is each prime?", _ladder),
    Study("targets", "Every target, by grade", _targets, Span),
    Study("degrees", "How it ends", _degrees),
    Study("solver", "Solve any roll", _solve, RollToSolve, charted=False),
)
TUNABLE = TunableOption("target", "solvable", _settings)
