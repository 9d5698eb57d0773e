"""The odds of MUTANTOR!"""

from fractions import Fraction

from webgame.odds.analysis import Analysis
from webgame.odds.mutantor.casual import CASUAL_PLAYER
from webgame.odds.mutantor.hit_points import chance_alive
from webgame.odds.mutantor.solver import TrialSolver, chances
from webgame.odds.mutantor.studies import STUDIES, TUNABLE, mean_score
from webgame.odds.mutantor.table import TABLE
from webgame.odds.mutantor.walk import check_size
from webgame.odds.solver import Measure
from webgame.rules.mutantor.trial import MutantorOptions, Trial


def _chance(options: MutantorOptions) -> Fraction:
    return TrialSolver(options).value(Trial(options)).chance


def _figures(options: MutantorOptions) -> dict[str, Fraction]:
    """Solves every target at once, which tuning and the chart by target then share."""
    return {"success": chances(options)[options.target], "mean_score": mean_score(options)}


ANALYSIS = Analysis(
    measures={
        "success": Measure("Chance to endure the trial"),
        "mean_score": Measure("Mean top score of the first roll", is_chance=False),
    },
    figures=_figures,
    chance=_chance,
    chance_alive=chance_alive,
    solver=TrialSolver,
    winnable=lambda options: options.mode == "trial",
    check_size=check_size,
    studies=STUDIES,
    casual=CASUAL_PLAYER,
    tunable=TUNABLE,
    table=TABLE,
)
