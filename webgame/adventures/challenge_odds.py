"""What a challenge holds for a character: its odds beforehand, and its review afterwards."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from webgame.adventures.run import ChallengeTally
from webgame.odds.coach import review
from webgame.odds.games import has_solver
from webgame.odds.solver import Solver
from webgame.rules.game import Game
from webgame.rules.options import Options
from webgame.rules.record import Record


class ChallengeOdds(NamedTuple):
    chance: float
    """Under best play."""
    damage: float | None = None
    """The mean under that same play, in a game that is played for hit points."""
    solved: bool = True
    """False for a puzzle: `chance` then says only how often there is an answer to find."""
    deadly: bool = False
    """Whether `chance` has lost half a point or more to winning, but dying of the calls."""

    def with_costs(self, alive: float) -> "ChallengeOdds":
        return self._replace(chance=alive, deadly=self.chance - alive >= 0.005)

    @classmethod
    def of_solver(cls, solver: Solver, game: Game, options: Options) -> "ChallengeOdds":
        value = solver.value(game.start(options))
        damage = float(-value.tiebreak) if game.uses_hit_points else None
        return cls(float(value.chance), damage)


def challenge_odds(
    game: Game,
    options: Options,
    solver: Callable[[Game, Options], Solver],
    chance: Callable[[Game, Options], Fraction | None],
) -> ChallengeOdds:
    """The odds of a challenge, from two methods of a `Solvers`. This raises what they raise."""
    if has_solver(game, options):
        return ChallengeOdds.of_solver(solver(game, options), game, options)
    return ChallengeOdds(float(chance(game, options) or 0), solved=False)


def reviewed(solver: Solver, record: Record) -> ChallengeTally:
    found = review(solver, record)
    luck, choices = (float(found.measure.sign * part) for part in (found.luck, found.choices))
    tally = ChallengeTally(
        reviewed=1, decisions=found.decisions, best_decisions=found.best_decisions
    )
    if found.measure.is_chance:
        return tally + ChallengeTally(luck=luck, choices=choices)
    return tally + ChallengeTally(hp_luck=luck, hp_choices=choices)
