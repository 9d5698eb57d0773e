"""The lab's charts of Columns, by tolerance and by skill, and its tuning."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache

from webgame.odds.lockpick.simple import RULE, simple_chances
from webgame.odds.lockpick.solver import chances, degree_chances
from webgame.odds.solver import percent
from webgame.odds.study import Chart, Row, Study, chances_of, degrees_chart
from webgame.odds.tuning import MATCHES, TunableOption
from webgame.rules.lockpick import GAME
from webgame.rules.lockpick.lock import LockOptions
from webgame.rules.options import Options
from webgame.rules.shared_options import SKILL

TOLERANCES = LockOptions.range_of("tolerance")
_SPANS = (20, 40, 80, 200, 400, 1000, 2000)
_POINTS = 40
_SERIES = chances_of("Best play", "Simple play")


def _rows(options: LockOptions, name: str, values: Sequence[int]) -> list[Row]:
    variants = [options.changed(**{name: value}) for value in values]
    margins = [variant.margin for variant in variants]
    both = zip(chances(options, margins), simple_chances(options, margins), strict=True)
    return [
        Row(str(value), pair, {name: value}, current=variant == options)
        for value, variant, pair in zip(values, variants, both, strict=True)
    ]


def _by_tolerance(options: LockOptions, inputs: Options) -> Chart:
    usual = 2 * 10 ** (options.columns - 1)
    span = next(span for span in _SPANS if span >= max(usual, options.tolerance))
    tolerances = sorted({*range(0, span + 1, span // _POINTS or 1), options.tolerance})
    rows = _rows(options, "tolerance", tolerances)
    best, simple = next(row.values for row in rows if row.current)
    return Chart(
        kind="lines",
        axis="Tolerance",
        series=_SERIES,
        rows=rows,
        finding=(
            f"Within ±{options.margin}, best play opens the lock {percent(best)} of the time "
            f"and simple play {percent(simple)}."
        ),
        method=RULE,
    )


def _by_skill(options: LockOptions, inputs: Options) -> Chart:
    rows = _rows(options, "skill", range(SKILL.low, SKILL.high + 1))
    return Chart(
        kind="columns",
        axis="Skill",
        series=_SERIES,
        rows=rows,
        finding=(
            f"At a tolerance of {options.tolerance}, skill takes best play from "
            f"{percent(rows[0].values[0])} to {percent(rows[-1].values[0])}."
        ),
        method=SKILL.help,
    )


def _degrees(options: LockOptions, inputs: Options) -> Chart:
    method = (
        "This follows the coach, who plays only to open the lock, and does not aim for the "
        "middle of the window or for a near miss."
    )
    return degrees_chart(GAME, degree_chances(options), method)


def _settings(options: LockOptions, goal: Fraction) -> Iterator[tuple[int, Fraction]]:
    """The tightest tolerance for each of the chances nearest the goal.

    The chance only rises with the tolerance, in steps, so this bisects to the goal and then
    walks outwards a step at a time.
    """

    @cache
    def chance(tolerance: int) -> Fraction:
        return chances(options, [replace(options, tolerance=tolerance).margin])[0]

    def step_start(tolerance: int) -> int:
        if not tolerance or chance(tolerance - 1) < chance(tolerance):
            return tolerance
        return bisect_left(TOLERANCES, chance(tolerance), key=chance)

    def next_step(tolerance: int) -> int:
        if tolerance + 1 not in TOLERANCES or chance(tolerance + 1) > chance(tolerance):
            return tolerance + 1
        return bisect_left(TOLERANCES, True, key=lambda t: chance(t) > chance(tolerance))

    above = bisect_left(TOLERANCES, goal, key=chance)
    below = above - 1
    for _ in range(MATCHES):
        sides = [side for side in (below, above) if side in TOLERANCES]
        if not sides:
            return
        if min(sides, key=lambda side: abs(chance(side) - goal)) == below:
            found = step_start(below)
            below = found - 1
        else:
            found, above = above, next_step(above)
        yield found, chance(found)


STUDIES = (
    Study("tolerance", "The chance by tolerance", _by_tolerance),
    Study("skill", "The chance by skill", _by_skill),
    Study("degrees", "How it ends", _degrees),
)
TUNABLE = TunableOption("tolerance", "success", _settings)
