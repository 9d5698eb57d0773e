"""`/print`, and every page under it."""

from collections.abc import Callable
from functools import partial

from flask import Blueprint, Response, abort, redirect, render_template, request
from werkzeug.wrappers import Response as BaseResponse

from webgame.adventures.gamebook import Gamebook
from webgame.adventures.gear import STOCK, GearLists, gear_of
from webgame.adventures.library import AdventureFile
from webgame.adventures.story import Adventure
from webgame.odds.example import ExampleTurn, example_game
from webgame.odds.games import analysis_of, has_solver
from webgame.odds.matchups import FIGHT
from webgame.odds.tables import chances_over
from webgame.packs.links import PUBLISHED
from webgame.play.sheet import Sheet
from webgame.rules.errors import BadOption, quoted
from webgame.rules.game import Game
from webgame.rules.games import GAMES, find_game
from webgame.rules.options import Options
from webgame.web.context import solvers
from webgame.web.forms import fields_as_typed, fields_of
from webgame.web.packs_in_use import packs_in_use
from webgame.web.query import APPLY, given_options
from webgame.web.urls import game_url
from webgame.web.views.adventures.storage import find_adventure, library
from webgame.web.views.printing.handouts import handout_of
from webgame.web.views.printing.matchups import MatchupQuery

blueprint = Blueprint("print", __name__, url_prefix="/print")
blueprint.add_app_template_global(handout_of)


@blueprint.get("")
def index() -> str:
    used = packs_in_use().items()
    entries = [AdventureFile(PUBLISHED + pack_id, "", pack, ()) for pack_id, pack in used]
    entries += library().listing().entries
    return render_template("print/index.html", entries=entries, stock=STOCK, gear_of=gear_of)


@blueprint.get("/<game_id>")
def game(game_id: str) -> BaseResponse:
    return _with_settings(find_game(game_id), _handout)


@blueprint.get("/<game_id>/blanks")
def blanks(game_id: str) -> BaseResponse:
    game = find_game(game_id)
    if not handout_of(game).BLANKS:
        abort(404, f"{game.name} has no blank sheet.")
    return _with_settings(game, partial(_game_page, "print/blanks.html"))


@blueprint.get("/character")
def character() -> str:
    return render_template("print/character.html", limits=Sheet)


@blueprint.get("/difficulty")
def difficulty() -> str:
    tables = []
    for game in GAMES.values():
        analysis = analysis_of(game)
        if (table := analysis.table) and (casual := analysis.casual):
            both = [solvers().run(chances_over, p.chance, table.grid) for p in (analysis, casual)]
            tables.append((game, table, casual.strategy, *both))
    return render_template("print/difficulty.html", tables=tables)


@blueprint.get("/gamebook/<slug>")
def gamebook(slug: str) -> str:
    story = _adventure(slug)
    if not story.has_story:
        abort(404, f"{quoted(story.title)} has no story to print as a gamebook.")
    return render_template("print/gamebook.html", story=story, book=Gamebook(story), limits=Sheet)


@blueprint.get("/cards")
@blueprint.get("/cards/<slug>")
def cards(slug: str | None = None) -> str:
    title, gear = _gear(slug)
    return render_template("print/cards.html", title=title, gear=gear, game=FIGHT)


@blueprint.get("/matchups")
@blueprint.get("/matchups/<slug>")
def matchups(slug: str | None = None) -> Response:
    title, gear = _gear(slug)
    if not (gear.weapons and gear.opponents):
        abort(404, f"Match-ups need a weapon and an opponent, and {quoted(title)} lacks one.")
    query = MatchupQuery(gear, given_options(request.args))
    page = render_template("print/matchups.html", title=title, query=query, game=FIGHT, slug=slug)
    return Response(page, 400 if query.error else 200)


def _with_settings(game: Game, render: Callable[[Game, Options], str]) -> BaseResponse:
    """Renders a page for the options in the query, or else a form that says what is wrong."""
    given = given_options(request.args)
    try:
        options = game.options.read(given)
        options.check_playable()
    except BadOption as error:
        fields = fields_as_typed(game.options, given, error=error)
        page = render_template("print/refused.html", game=game, fields=fields, error=error)
        return Response(page, 400)
    if APPLY in request.args:
        return redirect(game_url(str(request.endpoint), game, options))
    return Response(render(game, options))


def _game_page(template: str, game: Game, options: Options, **more: object) -> str:
    return render_template(template, game=game, options=options, fields=fields_of(options), **more)


def _handout(game: Game, options: Options) -> str:
    def play() -> list[ExampleTurn]:
        solver = solvers().solver(game, options) if has_solver(game, options) else None
        return example_game(game, options, solver)

    return _game_page("print/game.html", game, options, play=play)


def _adventure(slug: str) -> Adventure:
    entry = find_adventure(slug)
    if not entry:
        abort(404, f"There is no adventure or pack {quoted(slug)} here.")
    if not entry.adventure:
        abort(409, "This adventure has a mistake in it, so it cannot be printed just now.")
    return entry.adventure


def _gear(slug: str | None) -> tuple[str, GearLists]:
    """The title and the lists of a pack or an adventure or, with no slug, of the stock."""
    if slug is None:
        return "The stock lists", STOCK
    pack = _adventure(slug)
    return pack.title, gear_of(pack)
