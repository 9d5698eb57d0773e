"""The pages that hold no game: the front page, the rules, and small helpers."""

from flask import Blueprint, Response, abort, render_template, request

from webgame.rules.errors import InputError
from webgame.rules.registry import GAMES, find_game
from webgame.web.assets import send_asset
from webgame.web.forms import reading_of
from webgame.web.query import given_options

blueprint = Blueprint("home", __name__)


@blueprint.get("/")
def index() -> str:
    return render_template("home.html")


@blueprint.get("/rules/<game_id>")
def rules(game_id: str) -> str:
    game = find_game(game_id)
    return render_template([f"rules/{game.id}.html", "rules/page.html"], game=game)


@blueprint.get("/reading/<name>")
def reading(name: str) -> str:
    """Says notation back in plain words while it is typed. Half-typed text is no failure."""
    options = (game.options.declared().get(name) for game in GAMES.values())
    option = next(filter(None, options), None) or abort(404)
    try:
        given = given_options(request.args)
        lines, problem = reading_of(option, given.get(name) or given.get("typed", [])), ""
    except InputError as error:
        lines, problem = [], str(error)
    return render_template("reading.html", lines=lines, problem=problem)


@blueprint.get("/healthz")
def health() -> Response:
    return Response("ok\n", mimetype="text/plain")


@blueprint.get("/favicon.ico")
def favicon() -> Response:
    return send_asset("img/icon.svg", "public, max-age=86400")
