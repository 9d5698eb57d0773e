"""Feedback on a form's fields while they are typed."""

from flask import Blueprint, abort, render_template, request

from webgame.play.sheet import Sheet
from webgame.rules.errors import InputError
from webgame.rules.games import GAMES, find_game
from webgame.web.forms import fields_as_typed, reading_of
from webgame.web.query import given_options

blueprint = Blueprint("validation", __name__)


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
    return render_template("fields/reading.html", lines=lines, problem=problem)


@blueprint.get("/messages/<form_id>")
def messages(form_id: str) -> str:
    """The errors, warnings and readings of a game's settings, or of a sheet, as it is typed."""
    kind = Sheet if form_id == "sheet" else find_game(form_id).options
    fields = fields_as_typed(kind, given_options(request.args))
    return render_template("fields/messages.html", fields=fields)
