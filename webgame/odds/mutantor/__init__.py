"""The odds of MUTANTOR!"""

from fractions import Fraction

from webgame.odds.analysis import Analysis
from webgame.odds.mutantor.solver import ROLLS, TrialSolver, best_throws, chances
from webgame.odds.solver import Measure
from webgame.rules.mutantor import MutantorOptions


def _chance(options: MutantorOptions) -> Fraction:
    return chances(options, options.target)[-1]


def _figures(options: MutantorOptions) -> dict[str, Fraction]:
    total = sum(
        count * best_throws(landed, options.mutations, options.lasts)[0].score
        for landed, count in ROLLS.items()
    )
    return {"success": _chance(options), "mean_score": Fraction(total, 216)}


ANALYSIS = Analysis(
    measures={
        "success": Measure("Chance to endure the trial"),
        "mean_score": Measure("Mean top score of the first roll", is_chance=False),
    },
    figures=_figures,
    chance=_chance,
    solver=TrialSolver,
    winnable=lambda options: options.mode == "trial",
)
