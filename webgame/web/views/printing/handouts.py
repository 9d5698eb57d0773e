"""The macros with which each game draws its own part of a printed page."""

from types import SimpleNamespace

from flask import current_app

from webgame.rules.game import Game

_PLAIN = "games/handout.html"


def handout_of(game: Game) -> SimpleNamespace:
    """What the game's `handout.html` defines, and the plain one's version of the rest."""
    env = current_app.jinja_env
    own = env.select_template([f"games/{game.folder}/handout.html", _PLAIN])
    return SimpleNamespace(**vars(env.get_template(_PLAIN).module) | vars(own.module))
