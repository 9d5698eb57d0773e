"""Each game's analysis, and whether a game has a solver."""

from importlib import import_module

from webgame.odds.analysis import Analysis
from webgame.odds.errors import TooHeavy
from webgame.odds.players import CasualPlayer
from webgame.odds.solver import Solver
from webgame.odds.tunable import TunableOption
from webgame.rules.errors import InputError
from webgame.rules.game import Game
from webgame.rules.games import GAMES
from webgame.rules.options import Options

ANALYSES: dict[str, Analysis] = {
    game.id: import_module(f"webgame.odds.{game.folder}").ANALYSIS for game in GAMES.values()
}


class NoOdds(InputError):
    """A question that does not apply to this game."""


def analysis_of(game: Game) -> Analysis:
    return ANALYSES[game.id]


def tunable_of(game: Game) -> TunableOption:
    if (tunable := analysis_of(game).tunable) is None:
        raise NoOdds(f"{game.name} has no setting to tune.")
    return tunable


def casual_player_of(game: Game) -> CasualPlayer:
    if (casual := analysis_of(game).casual) is None:
        raise NoOdds(f"{game.name} has no casual player.")
    return casual


def solver_class(game: Game, options: Options) -> type[Solver]:
    """The class of the solver for these options. If they have none, it raises and says why."""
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
