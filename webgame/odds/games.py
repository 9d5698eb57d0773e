"""Each game's analysis, and the questions that are answered in this process."""

import pickle
from fractions import Fraction
from importlib import import_module

from webgame.odds.analysis import Analysis
from webgame.odds.cache import Cache
from webgame.odds.errors import TooHeavy
from webgame.odds.solver import Solver
from webgame.odds.tuning import TunableOption
from webgame.rules import games as games
from webgame.rules.errors import InputError
from webgame.rules.game import Game
from webgame.rules.games import GAMES
from webgame.rules.options import Options

ANALYSES: dict[str, Analysis] = {
    game.id: import_module(f"webgame.odds.{game.folder}").ANALYSIS for game in GAMES.values()
}

_solvers: Cache[Solver] = Cache(32 * 2**20)


class NoOdds(InputError):
    """A question that does not apply to this game."""


def analysis_of(game: Game) -> Analysis:
    return ANALYSES[game.id]


def tunable_of(game: Game) -> TunableOption:
    if (tunable := analysis_of(game).tunable) is None:
        raise NoOdds(f"{game.name} has no setting to tune.")
    return tunable


def winnable(game: Game, options: Options) -> bool:
    return analysis_of(game).winnable(options)


def solver_class(game: Game, options: Options) -> type[Solver]:
    """Refuses at once, saying why, if these options go without a solver."""
    analysis = analysis_of(game)
    if analysis.solver is None or not analysis.winnable(options):
        raise NoOdds(f"There is no coach for this game of {game.name}.")
    analysis.check_size(options)
    return analysis.solver


def has_solver(game: Game, options: Options) -> bool:
    try:
        solver_class(game, options)
    except (NoOdds, TooHeavy):
        return False
    return True


def build_solver(game: Game, options: Options) -> Solver:
    """May take seconds. The web process asks its `SolverPool` instead."""
    kind = solver_class(game, options)
    if (solver := _solvers.get((kind, options))) is None:
        solver = kind(options)
        _solvers.put((kind, options), solver, len(pickle.dumps(solver)))
    return solver


def chance(game: Game, options: Options) -> Fraction | None:
    """The chance that best play wins a game as it is dealt, or None with nothing to win.

    Raises `TooHeavy` past the bound.
    """
    if not winnable(game, options):
        return None
    analysis = analysis_of(game)
    analysis.check_size(options)
    return analysis.chance(options)
