"""The lab's charts of MUTANTOR!, by score, call, target and degree, and its tuning."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction

from webgame.odds.mutantor.casual import casual_chances
from webgame.odds.mutantor.degrees import degree_chances
from webgame.odds.mutantor.hands import ROLLS, best_throws
from webgame.odds.mutantor.solver import MAX_TARGET, TrialSolver, chances
from webgame.odds.mutantor.walk import check_size
from webgame.odds.players import CASUAL
from webgame.odds.solver import percent
from webgame.odds.study import Chart, Row, Study, chances_of, degrees_chart
from webgame.odds.tunable import TunableOption
from webgame.rules.mutantor import GAME
from webgame.rules.mutantor.trial import TOP_SCORE, Call, MutantorOptions, Throw, call_and_score
from webgame.rules.options import Options
from webgame.rules.words import counted

_HOPELESS = Fraction(1, 1000)


def _top_throws(options: MutantorOptions) -> list[Throw]:
    """Each of the 216 first rolls, turned for its top score."""
    return [best_throws(roll, options.mutations, options.lasts)[0] for roll in ROLLS.elements()]


def mean_score(options: MutantorOptions) -> Fraction:
    return Fraction(sum(throw.score for throw in _top_throws(options)), 216)


def _scores(options: MutantorOptions, inputs: Options) -> Chart:
    scores = Counter(throw.score for throw in _top_throws(options))
    plain = Counter(map(sum, ROLLS.elements()))
    return Chart(
        kind="columns",
        axis="Score",
        figure="Share of rolls",
        series=chances_of("MUTANTOR!", "Plain 3d6"),
        rows=[
            Row(str(score), [Fraction(scores[score], 216), Fraction(plain[score], 216)])
            for score in range(TOP_SCORE + 1)
        ],
        finding=f"A roll scores {float(mean_score(options)):.2f} on average, and plain 3d6 10.50.",
        method="Mutant dice are turned for the top score, and no die is pushed.",
    )


def _calls(options: MutantorOptions, inputs: Options) -> Chart:
    throws = _top_throws(options)
    turned = Counter(throw.call for throw in throws)
    landed = Counter(call_and_score(throw.landed)[0] for throw in throws)
    mutantor = Fraction(sum(throw.mutantor for throw in throws), 216)
    rows = [Row(c, [Fraction(turned[c], 216), Fraction(landed[c], 216)]) for c in Call]
    bad = Fraction(turned[Call.HORROR] + turned[Call.ABOMINATION], 216)
    return Chart(
        kind="bars",
        axis="Call",
        figure="Share of rolls",
        series=chances_of("Turned for the top score", "As the dice land"),
        rows=[*rows, Row("MUTANTOR!!!", [mutantor, mutantor])],
        finding=(
            f"Something bad happens on {percent(bad)} of rolls, and something wonderful on "
            f"{percent(mutantor)}."
        ),
        method=(
            "No die is pushed. A MUTANTOR!!! is three mutant dice. It also counts under the call "
            "that it scores."
        ),
    )


def _targets(options: MutantorOptions, inputs: Options) -> Chart:
    curves = {"Best play": chances(options)}
    if options.pushes:
        curves["Never pushing"] = chances(replace(options, pushes=0))
    elif options.mutations:
        curves["Starting with no mutations"] = chances(replace(options, mutations=()))
    own = curves["Best play"]
    last = max(options.target, sum(chance >= _HOPELESS for chance in own[1:]))
    even = sum(chance >= Fraction(1, 2) for chance in own[1:])
    return Chart(
        kind="lines",
        axis="Target",
        figure=TrialSolver.measure.label,
        series=chances_of(*curves),
        rows=[
            Row(
                str(target),
                [curve[target] for curve in curves.values()],
                {"target": target, "mode": "trial"},
                current=target == options.target,
            )
            for target in range(1, last + 1)
        ],
        finding=(
            f"In {counted(options.rolls, 'roll')}, best play reaches {options.target} with a "
            f"chance of {percent(own[options.target])}. The odds are even or better up to {even}."
        ),
    )


def _degrees(options: MutantorOptions, inputs: Options) -> Chart:
    method = "The coach plays only to endure, and keeps the top score when nothing does better."
    return degrees_chart(GAME, degree_chances(replace(options, mode="trial")), method)


def _check_size(options: MutantorOptions, inputs: Options) -> None:
    check_size(options)


def _settings(options: MutantorOptions, goal: Fraction, player: str) -> list[tuple[int, Fraction]]:
    """The lowest target for each chance."""
    by_target = casual_chances(options) if player == CASUAL else chances(options)
    lowest = {by_target[target]: target for target in range(MAX_TARGET, 0, -1)}
    return [(target, chance) for chance, target in lowest.items()]


STUDIES = (
    Study("scores", "One roll, beside plain 3d6", _scores),
    Study("calls", "The chance of each call", _calls),
    Study("targets", "The chance by target", _targets, check_size=_check_size),
    Study("degrees", "How it ends", _degrees, check_size=_check_size),
)
TUNABLE = TunableOption("target", "success", _settings)
