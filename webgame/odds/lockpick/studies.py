"""The lab's charts of Columns, by tolerance and by skill, and its tuning."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache

from webgame.odds.lockpick.casual import CASUAL_PLAYER, casual_chances
from webgame.odds.lockpick.solver import LockSolver, chances, degree_chances
from webgame.odds.players import BEST, CASUAL, PLAYERS, PlayerChoice
from webgame.odds.solver import Measure, percent
from webgame.odds.study import Chart, Row, Series, Study, degrees_chart
from webgame.odds.tunable import MATCHES, TunableOption
from webgame.rules.lockpick import GAME
from webgame.rules.lockpick.lock import LockOptions
from webgame.rules.options import Options
from webgame.rules.shared_options import SKILL

TOLERANCES = LockOptions.range_of("tolerance")
_SPANS = (20, 40, 80, 200, 400, 1000, 2000)
_POINTS = 40
_SERIES = [
    Series(Measure(PLAYERS[BEST])),
    Series(Measure(PLAYERS[CASUAL]), csv_label="Simple play"),
]
_CHANCES = {BEST: chances, CASUAL: casual_chances}
_SKILLS = range(SKILL.low, SKILL.high + 1)
_TABLED = {
    2: (0, 1, 2, 3, 5, 10, 15, 20),
    3: (0, 5, 10, 25, 50, 75, 100, 150, 200),
    4: (0, 10, 25, 50, 100, 250, 500, 750, 1000, 2000),
}
"""The tolerances in the table by skill, for each number of columns."""


def _rows(options: LockOptions, name: str, values: Sequence[int]) -> list[Row]:
    variants = [options.changed(**{name: value}) for value in values]
    margins = [variant.margin for variant in variants]
    both = zip(chances(options, margins), casual_chances(options, margins), strict=True)
    return [
        Row(str(value), pair, {name: value}, current=variant == options)
        for value, variant, pair in zip(values, variants, both, strict=True)
    ]


def _by_tolerance(options: LockOptions, inputs: Options) -> Chart:
    usual = 2 * 10 ** (options.columns - 1)
    span = next(span for span in _SPANS if span >= max(usual, options.tolerance))
    tolerances = sorted({*range(0, span + 1, span // _POINTS or 1), options.tolerance})
    rows = _rows(options, "tolerance", tolerances)
    best, casual = next(row.values for row in rows if row.current)
    return Chart(
        kind="lines",
        axis="Tolerance",
        figure=LockSolver.measure.label,
        series=_SERIES,
        rows=rows,
        finding=(
            f"Within ±{options.margin}, best play opens the lock {percent(best)} of the time "
            f"and casual play {percent(casual)}."
        ),
        method=CASUAL_PLAYER.strategy,
    )


def _by_skill(options: LockOptions, inputs: Options) -> Chart:
    rows = _rows(options, "skill", _SKILLS)
    return Chart(
        kind="columns",
        axis="Skill",
        figure=LockSolver.measure.label,
        series=_SERIES,
        rows=rows,
        finding=(
            f"At a tolerance of {options.tolerance}, skill takes best play from "
            f"{percent(rows[0].values[0])} to {percent(rows[-1].values[0])}."
        ),
        method=SKILL.help,
    )


def tolerance_by_skill(options: LockOptions, inputs: PlayerChoice) -> Chart:
    """One player's chance to open, with a row for each tolerance and a column for each skill."""
    tolerances = sorted({*_TABLED[options.columns], options.tolerance})
    windows = {
        tolerance: [replace(options, tolerance=tolerance, skill=s).margin for s in _SKILLS]
        for tolerance in tolerances
    }
    margins = sorted({margin for row in windows.values() for margin in row})
    chance = dict(zip(margins, _CHANCES[inputs.player](options, margins), strict=True))
    play = PLAYERS[inputs.player].lower()
    return Chart(
        kind="heat",
        axis="Tolerance",
        figure=f"{LockSolver.measure.label}, with {play}",
        series=[
            Series(Measure(f"Skill {skill}"), {"skill": skill}, current=skill == options.skill)
            for skill in _SKILLS
        ],
        rows=[
            Row(
                str(tolerance),
                [chance[margin] for margin in row],
                {"tolerance": tolerance},
                current=tolerance == options.tolerance,
            )
            for tolerance, row in windows.items()
        ],
        finding=(
            f"At a tolerance of {options.tolerance} and skill {options.skill}, {play} opens the "
            f"lock {percent(chance[options.margin])} of the time."
        ),
        method=SKILL.help,
    )


def _degrees(options: LockOptions, inputs: Options) -> Chart:
    method = (
        "This follows the coach, who plays only to open the lock, and does not aim for the "
        "middle of the window or for a near miss."
    )
    return degrees_chart(GAME, degree_chances(options), method)


def _settings(options: LockOptions, goal: Fraction, player: str) -> Iterator[tuple[int, Fraction]]:
    """The tightest tolerance for each of the chances nearest the goal.

    The chance only rises with the tolerance, in steps, so this bisects to the goal and then
    walks outwards a step at a time.
    """

    @cache
    def chance(tolerance: int) -> Fraction:
        return _CHANCES[player](options, [replace(options, tolerance=tolerance).margin])[0]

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
    Study("locks", "Tolerance by skill", tolerance_by_skill, PlayerChoice),
    Study("skill", "The chance by skill", _by_skill),
    Study("degrees", "How it ends", _degrees),
)
TUNABLE = TunableOption("tolerance", "success", _settings)
