"""Each game's analysis, and the questions that are answered in this process."""

import pickle
from fractions import Fraction

from webgame import rules
from webgame.odds import combat, lockpick, mutantor, twentythree
from webgame.odds.analysis import Analysis
from webgame.odds.cache import Cache
from webgame.odds.errors import TooHeavy
from webgame.odds.solver import Solver
from webgame.odds.tuning import Dial
from webgame.rules import registry as games
from webgame.rules.errors import InputError
from webgame.rules.game import Game
from webgame.rules.options import Options

ANALYSES: dict[str, Analysis] = {}

_solvers: Cache[Solver] = Cache(32 * 2**20)


class NoOdds(InputError):
    """A question that does not apply to this game."""


def register(game: Game, analysis: Analysis | type[Solver]) -> None:
    """Registers the game too. A solver is enough for figures, the coach and a page in the lab.

    The worker imports it by name, so it must stand at the top level of a module.
    """
    if not isinstance(analysis, Analysis):
        analysis = Analysis.of_solver(game, analysis)
    games.register(game)
    ANALYSES[game.id] = analysis


def analysis_of(game: Game) -> Analysis:
    if game.id not in ANALYSES:
        raise NoOdds(f"There are no odds for {game.name}.")
    return ANALYSES[game.id]


def dial_of(game: Game) -> Dial:
    if (dial := analysis_of(game).dial) is None:
        raise NoOdds(f"{game.name} has no setting to tune.")
    return dial


def winnable(game: Game, options: Options) -> bool:
    return game.id in ANALYSES and ANALYSES[game.id].winnable(options)


def solver_class(game: Game, options: Options) -> type[Solver]:
    """Refuses at once, saying why, if these options go without a solver."""
    analysis = analysis_of(game)
    if analysis.solver is None or not analysis.winnable(options):
        raise NoOdds(f"There is no coach for this game of {game.name}.")
    analysis.admit(options)
    return analysis.solver


def has_solver(game: Game, options: Options) -> bool:
    try:
        solver_class(game, options)
    except (NoOdds, TooHeavy):
        return False
    return True


def build_solver(game: Game, options: Options) -> Solver:
    """May take seconds. The web process asks its `Oracle` instead."""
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
    analysis.admit(options)
    return analysis.chance(options)


register(rules.twentythree.GAME, twentythree.ANALYSIS)
register(rules.lockpick.GAME, lockpick.ANALYSIS)
register(rules.combat.GAME, combat.ANALYSIS)
register(rules.mutantor.GAME, mutantor.ANALYSIS)
