"""The odds of Stick or twist."""

from fractions import Fraction

from webgame.rules.stick import GAME

from webgame.odds.analysis import Analysis
from webgame.odds.solver import Solver, Value
from webgame.rules.dice import FACES


class StickSolver(Solver):
    def __init__(self, options):
        """A larger game would build its tables here."""

    def value(self, state):
        if state.result:
            return Value(Fraction(state.result.outcome == "won"))
        if state.dice_wanted:
            return Value(sum(self.value(state.after_roll((face,))).chance for face in FACES) / 6)
        return max(self.value(state.after_move(move)) for move in state.moves)


ANALYSIS = Analysis.of_solver(GAME, StickSolver)
