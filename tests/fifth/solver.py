from fractions import Fraction

from webgame.odds.solver import Solver, Worth
from webgame.rules.dice import FACES


class StickSolver(Solver):
    def __init__(self, options):
        """A larger game would build its tables here."""

    def worth(self, state):
        if state.result:
            return Worth(Fraction(state.result.outcome == "won"))
        if state.dice_wanted:
            return Worth(sum(self.worth(state.after_roll((face,))).chance for face in FACES) / 6)
        return max(self.worth(state.after_move(move)) for move in state.moves)
