"""The odds of Columns."""

from dataclasses import replace

from webgame.odds.analysis import Analysis
from webgame.odds.lockpick.solver import LockSolver
from webgame.odds.lockpick.studies import DIAL, STUDIES
from webgame.rules.lockpick import GAME

ANALYSIS = replace(
    Analysis.of_solver(GAME, LockSolver),
    measures={"success": LockSolver.measure},
    studies=STUDIES,
    dial=DIAL,
)
