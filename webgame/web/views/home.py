"""The pages that hold no game: the front page, the rules, and small helpers."""

from flask import Blueprint, Response, abort, jsonify, render_template, request, url_for

from webgame.play.sheet import Sheet
from webgame.rules.errors import InputError
from webgame.rules.games import GAMES, find_game
from webgame.web.assets import asset_url, send_asset
from webgame.web.forms import fields_as_typed, reading_of
from webgame.web.query import given_options

blueprint = Blueprint("home", __name__)

_PAGE_COLOUR = "#f3ede0"
"""The light theme's `--page` in base.css."""


@blueprint.get("/")
def index() -> str:
    return render_template("home.html")


@blueprint.get("/rules/<game_id>")
def rules(game_id: str) -> str:
    game = find_game(game_id)
    return render_template([f"games/{game.folder}/rules.html", "games/rules.html"], game=game)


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


@blueprint.get("/messages/<form_id>")
def messages(form_id: str) -> str:
    """The errors, warnings and readings of a game's settings, or of a sheet, as it is typed."""
    kind = Sheet if form_id == "sheet" else find_game(form_id).options
    fields = fields_as_typed(kind, given_options(request.args))
    return render_template("messages.html", fields=fields)


@blueprint.get("/healthz")
def health() -> Response:
    return Response("ok\n", mimetype="text/plain")


@blueprint.get("/manifest.webmanifest")
def manifest() -> Response:
    """What a browser needs to put the site on a home screen.

    It has no `id`: that is read against the origin, so the default, `start_url`, is what keeps
    two sites under different paths of one host apart.
    """
    home = url_for("home.index")
    icons = [
        {
            "src": asset_url(f"img/icon-{size}.png"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": purpose,
        }
        for size in (192, 512)
        for purpose in ("any", "maskable")
    ]
    # The daily comes first, as a phone shows only the first three or four.
    shortcuts = [{"name": "Daily", "url": url_for("daily.overview")}]
    shortcuts += [
        {"name": game.name, "url": url_for("play.game", game_id=game.id)} for game in GAMES.values()
    ]
    response = jsonify(
        name="Pips & Peril",
        short_name="Pips & Peril",
        description="Dice games for solving a problem, picking a lock, fighting and mutating.",
        lang="en",
        display="standalone",
        start_url=home,
        scope=home,
        theme_color=_PAGE_COLOUR,
        background_color=_PAGE_COLOUR,
        icons=icons,
        shortcuts=shortcuts,
    )
    response.content_type = "application/manifest+json"
    response.headers["Cache-Control"] = "public, max-age=86400"
    return response


@blueprint.get("/favicon.ico")
def favicon() -> Response:
    return send_asset("img/icon.svg", "public, max-age=86400")
