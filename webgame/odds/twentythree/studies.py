"""The lab's studies of 23, and its tuning."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction

from webgame.odds.solver import percent
from webgame.odds.study import Chart, Listing, Row, Study, chances_of
from webgame.odds.tuning import TunableOption
from webgame.odds.twentythree.census import TARGETS, graded_rolls
from webgame.rules.options import Notation, OneOf, Options, declare
from webgame.rules.twentythree.expression import pretty
from webgame.rules.twentythree.grades import GRADES, grade
from webgame.rules.twentythree.options import PuzzleOptions, read_hand
from webgame.rules.twentythree.puzzle import PRIMES
from webgame.rules.twentythree.search import solutions
from webgame.rules.words import listed

_PRIMES_SHOWN = 10
_NEARBY = 50
_SOLUTIONS = 6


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
    rows = _rows(options, _around(sorted({*PRIMES, options.target}), options.target, _PRIMES_SHOWN))
    share, rolls = next(row.values[0] for row in rows if row.current), 6**options.dice
    return Chart(
        kind="columns",
        axis="Target",
        series=chances_of("Solvable"),
        rows=[replace(row, values=row.values[:1]) for row in rows],
        finding=(
            f"{percent(share)} of rolls can make {options.target} "
            f"({int(share * rolls):,} of {rolls:,})."
        ),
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
        axis="Target",
        series=chances_of("Solvable", *map(str.capitalize, GRADES)),
        rows=rows,
        mark="Prime",
        finding=finding,
        method="A roll is easier the more ways it has. A fiendish one needs a fraction.",
    )


def _solve(options: PuzzleOptions, inputs: RollToSolve) -> Listing:
    hand, target = tuple(sorted(inputs.roll)), options.target
    if not (found := solutions(hand, options.goal, _SOLUTIONS)):
        return Listing(f"{listed(inputs.roll)} cannot make {target}.")
    return Listing(
        f"{listed(inputs.roll)} can make {target}. The roll is {grade(hand, options.goal)}.",
        [f"{pretty(solution)} = {target}" for solution in found],
    )


def _settings(options: PuzzleOptions, goal: Fraction) -> list[tuple[int, Fraction]]:
    """Each playable target with its share of solvable rolls, nearest the present target first."""
    graded = graded_rolls(options)
    targets = sorted(graded, key=lambda target: abs(target - options.target))
    return [(target, Fraction(graded[target].total(), 6**options.dice)) for target in targets]


STUDIES = (
    Study("ladder", "How hard is each prime?", _ladder),
    Study("targets", "Every target, by grade", _targets, Span),
    Study("solver", "Solve any roll", _solve, RollToSolve, charted=False),
)
TUNABLE = TunableOption("target", "solvable", _settings)
