"""`/embed`: choose a game and its settings, see it, and copy the snippet."""

from fractions import Fraction

from flask import Response, render_template, request

from webgame.odds.errors import Busy
from webgame.odds.games import analysis_of
from webgame.odds.solver import Measure
from webgame.rules.errors import BadOption, InputError
from webgame.rules.game import Game
from webgame.rules.games import GAMES, find_game
from webgame.rules.options import Options
from webgame.web.context import is_htmx, solvers
from webgame.web.forms import fields_as_typed, fields_of
from webgame.web.query import LENGTHS, PageOptions, given_options
from webgame.web.views.embedding.snippet import Snippet, address_warnings


def builder() -> Response:
    """Shows the builder. `start` names a game and perhaps a preset, to replace the settings."""
    started, _, preset = request.args.get("start", "").partition(" ")
    game = find_game(started or request.args.get("game", next(iter(GAMES))))
    given = {} if started else given_options(request.args, besides=("game", "start"))
    first = next((setup for setup in game.presets if setup.name == preset), game.presets[0])
    try:
        options = game.options.read(given) if given else first.options
        options.check_playable()
        snippet = Snippet.of_game(game, options, PageOptions.read(request.args))
        odds = _odds(game, options)
        shown = {"snippet": snippet, "options": options, "fields": fields_of(options), "odds": odds}
    except BadOption as error:
        shown = {"problem": error, "fields": fields_as_typed(game.options, given, error=error)}
    page = render_template(
        "embedding/builder.html", game=game, warnings=address_warnings(), lengths=LENGTHS, **shown
    )
    # The preview follows each keystroke, and a half-typed setting is no failure.
    return Response(page, 400 if "problem" in shown and not is_htmx() else 200)


def _odds(game: Game, options: Options) -> list[tuple[Measure, Fraction]] | str:
    """The figures, or why there are none."""
    try:
        figures = solvers().figures(game, options)
    except (InputError, Busy) as error:
        return str(error)
    return [(analysis_of(game).measures[name], figure) for name, figure in figures.items()]
