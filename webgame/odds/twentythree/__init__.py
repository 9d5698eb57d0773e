"""The odds of 23. It has no solver: its search belongs to its rules."""

from fractions import Fraction

from webgame.odds.analysis import Analysis
from webgame.odds.solver import Measure
from webgame.odds.twentythree.casual import CASUAL_PLAYER
from webgame.odds.twentythree.studies import STUDIES, TUNABLE
from webgame.odds.twentythree.table import TABLE
from webgame.rules.twentythree.options import PuzzleOptions, solvable_rolls


def _figures(options: PuzzleOptions) -> dict[str, Fraction]:
    return {"solvable": Fraction(len(solvable_rolls(options.dice, options.goal)), 6**options.dice)}


def _chance(options: PuzzleOptions) -> Fraction:
    """The chance that perfect play wins, which is certain unless an unsolvable roll loses."""
    solvable = _figures(options)["solvable"]
    return solvable if options.unsolvable == "lose" else Fraction(solvable > 0)


ANALYSIS = Analysis(
    measures={"solvable": Measure("Rolls that can be solved")},
    figures=_figures,
    chance=_chance,
    solver=None,
    studies=STUDIES,
    casual=CASUAL_PLAYER,
    tunable=TUNABLE,
    table=TABLE,
)
