"""The odds of Columns."""

from dataclasses import replace

from webgame.odds.analysis import Analysis
from webgame.odds.lockpick.casual import CASUAL_PLAYER
from webgame.odds.lockpick.solver import LockSolver
from webgame.odds.lockpick.studies import STUDIES, TUNABLE
from webgame.odds.lockpick.table import TABLE
from webgame.rules.lockpick import GAME

ANALYSIS = replace(
    Analysis.of_solver(GAME, LockSolver),
    measures={"success": LockSolver.measure},
    studies=STUDIES,
    casual=CASUAL_PLAYER,
    tunable=TUNABLE,
    table=TABLE,
)
