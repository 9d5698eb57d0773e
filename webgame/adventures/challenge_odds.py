"""What a challenge holds for a character: its odds beforehand, and its review afterwards."""

from typing import NamedTuple

from webgame.adventures.run import ChallengeTally
from webgame.odds.cache import SolverCache
from webgame.odds.coach import review
from webgame.odds.games import has_solver
from webgame.odds.solver import Solver
from webgame.rules.game import Game
from webgame.rules.options import Options
from webgame.rules.record import Record


class ChallengeOdds(NamedTuple):
    """A character's prospects in a challenge, under best play."""

    chance: float
    damage: float | None = None
    """The mean damage, in a game that is played for hit points."""
    solved: bool = True
    """Whether a solver plays it. In a puzzle, `chance` is only how often there is an answer."""
    deadly: bool = False
    """Whether `chance` lost half a point or more to winning but dying of the events' costs."""

    def with_costs(self, alive: float) -> "ChallengeOdds":
        return self._replace(chance=alive, deadly=self.chance - alive >= 0.005)


def challenge_odds(game: Game, options: Options, solvers: SolverCache) -> ChallengeOdds:
    if not has_solver(game, options):
        return ChallengeOdds(float(solvers.chance(game, options) or 0), solved=False)
    value = solvers.solver(game, options).value(game.start(options))
    damage = float(-value.tiebreak) if game.uses_hit_points else None
    return ChallengeOdds(float(value.chance), damage)


def reviewed(solver: Solver, record: Record) -> ChallengeTally:
    found = review(solver, record)
    luck, choices = (float(found.measure.sign * part) for part in (found.luck, found.choices))
    tally = ChallengeTally(
        reviewed=1, decisions=found.decisions, best_decisions=found.best_decisions
    )
    if found.measure.is_chance:
        return tally + ChallengeTally(luck=luck, choices=choices)
    return tally + ChallengeTally(hp_luck=luck, hp_choices=choices)
