"""The odds of a fight."""

from webgame.odds.analysis import Analysis
from webgame.odds.combat import figures
from webgame.odds.combat.battle import check_size
from webgame.odds.combat.casual import CASUAL_PLAYER
from webgame.odds.combat.solver import FightSolver
from webgame.odds.combat.studies import STUDIES
from webgame.odds.combat.table import TABLE
from webgame.odds.combat.tuning import TUNABLE

ANALYSIS = Analysis(
    measures=figures.MEASURES,
    figures=figures.figures,
    chance=figures.survival,
    solver=FightSolver,
    check_size=check_size,
    studies=STUDIES,
    casual=CASUAL_PLAYER,
    tunable=TUNABLE,
    table=TABLE,
)
