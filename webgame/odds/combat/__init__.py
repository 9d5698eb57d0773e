"""The odds of a fight."""

from webgame.odds.analysis import Analysis
from webgame.odds.combat import figures
from webgame.odds.combat.battle import admit
from webgame.odds.combat.solver import FightSolver
from webgame.odds.combat.studies import STUDIES
from webgame.odds.combat.tuning import DIAL

ANALYSIS = Analysis(
    measures=figures.MEASURES,
    figures=figures.figures,
    chance=figures.survival,
    solver=FightSolver,
    admit=admit,
    studies=STUDIES,
    dial=DIAL,
)
