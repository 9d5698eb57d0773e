"""`/play/GAME` and `/embed/GAME`: the same views, with the session in a cookie or in the form."""

from contextlib import suppress
from functools import partial

from flask import Blueprint, Response, redirect, render_template, request
from werkzeug.wrappers import Response as BaseResponse

from webgame.play.progress import Policy, Progress
from webgame.play.solo import Solo
from webgame.rules.errors import BadOption, IllegalMove
from webgame.rules.game import Game, Setup
from webgame.rules.games import find_game
from webgame.rules.options import Options
from webgame.rules.record import Record
from webgame.web.context import current_request, is_embedded, is_htmx, settings
from webgame.web.forms import fields_as_typed
from webgame.web.middleware.cookie_check import UNREADABLE, fresh_start
from webgame.web.middleware.own_dice import with_remembered_roller
from webgame.web.middleware.sessions import current_session, keep_sessions
from webgame.web.panel import Panel
from webgame.web.query import APPLY, PageOptions, game_url, given_options, read_query

blueprint = Blueprint("play", __name__)
keep_sessions("play", depth=2)
keep_sessions("embed", depth=2)


@blueprint.route("/play/<game_id>", methods=["GET", "POST"])
@blueprint.route("/embed/<game_id>", methods=["GET", "POST"], endpoint="embed")
def game(game_id: str) -> BaseResponse:
    request = current_request()
    game, posted = find_game(game_id), request.method == "POST"
    area = "embed" if is_embedded() else "play"
    try:
        asked, page = read_query(game, request.query_string)
    except BadOption as error:
        return _refused_settings(game, error)
    page = with_remembered_roller(page)
    wanted = asked or game.presets[0].options

    saved = Solo.load(game)
    solo = saved or Solo.begin(game, wanted)
    if solo.origin != wanted and not solo.in_progress:
        solo = solo.switched_to(wanted)
    resumed = not asked and solo.origin != wanted
    if not posted and (resumed or game.id != game_id or APPLY in request.args):
        return redirect(game_url(area, game, asked or solo.origin, page))

    panel = Panel(
        solo.progress,
        Policy(settings().dice_key, "solo", own_dice=page.roller == "own"),
        url="",  # It is known only after the form, which may start another game.
        host="play/host.html",
        title=page.title,
        coach=page.coach,
        last_game=solo.last_game,
    )
    if not saved:
        panel.notice, panel.status = (UNREADABLE, 200) if current_session() else fresh_start()
    if posted:
        solo = _act(panel, solo, wanted, page)
    panel.url = game_url(area, game, solo.origin, page)
    if panel.record.options == solo.origin:  # What a later game carries was not typed by anyone.
        panel.warnings = solo.origin.warnings.values()

    panel.extra.update(solo=solo, page=page, next_games=_next_games(solo, page), left="")
    if saved and not posted and saved.origin != solo.origin and saved.carries_on:
        panel.extra["left"] = game_url(area, game, saved.origin, page)
    offer = wanted if solo.origin != wanted and not is_htmx() else None
    panel.watching = offer is not None
    return panel.reply(
        partial(
            render_template,
            "play/game.html",
            game=game,
            panel=panel,
            solo=solo,
            page=page,
            offer=offer,
        )
    )


def _act(panel: Panel, solo: Solo, wanted: Options, page: PageOptions) -> Solo:
    """Carries out the posted form, and saves any change."""

    def start_new(_: Progress) -> Progress:
        nonlocal solo
        if solo.origin == wanted:
            raise IllegalMove("That game is the one in progress.")
        solo, panel.last_game = solo.switched_to(wanted), None
        return solo.progress

    def play_on(progress: Progress) -> Progress:
        next_games = {setup.name: setup for setup in _next_games(solo, page)}
        if not (next_game := next_games.get(request.form.get("sequel", ""))):
            raise IllegalMove("That is not a way to play on from here.")
        options = next_game.options
        if next_game.open_option and (typed := request.form.get("typed", "").strip()):
            options = options.changed(**{next_game.open_option: typed})
        record, panel.last_game = Record.begin(progress.record.game, options), progress
        return progress.moved_to(record)

    if panel.act(new=start_new, again=play_on):
        tally = solo.tally.after(panel.record) if panel.just_finished else solo.tally
        solo = Solo(panel.progress, solo.origin, tally, panel.last_game)
        solo.save()
    return solo


def _next_games(solo: Solo, page: PageOptions) -> list[Setup]:
    record = solo.progress.record
    if not record.result or page.again == "no":
        return []
    return list(record.game.next_games(record.state, solo.origin))


def _refused_settings(game: Game, error: BadOption) -> Response:
    if is_htmx() or is_embedded():
        raise error
    fields = fields_as_typed(game.options, given_options(request.args), error=error)
    kept = {}
    with suppress(BadOption):
        kept = PageOptions.read(request.args).brief
    page = render_template("play/refused.html", game=game, fields=fields, error=error, kept=kept)
    return Response(page, 400)
