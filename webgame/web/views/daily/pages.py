"""A date's page, and the page of each of its rounds."""

from functools import partial

from flask import Blueprint, Response, render_template, request
from werkzeug.wrappers import Response as BaseResponse

from webgame.daily import dates
from webgame.daily.clock import PlayerClock
from webgame.daily.rounds import SCOPE, Day, Round, date_url
from webgame.play.progress import Policy
from webgame.rules.games import find_game
from webgame.web.context import is_htmx, settings
from webgame.web.middleware.cookie_check import fresh_start
from webgame.web.middleware.errors import refusal
from webgame.web.middleware.sessions import keep_sessions
from webgame.web.panel import Panel
from webgame.web.views.daily.storage import load_history, save_history

blueprint = Blueprint("daily", __name__, url_prefix="/daily")
keep_sessions("daily", depth=1)


@blueprint.get("")
@blueprint.get("/<date>")
def overview(date: str | None = None) -> BaseResponse | str:
    day = _open(date)
    if not day.is_open:
        # A friend further east shares this address, and chats preview no page that is a 404.
        return _not_open(day, 200 if day.date <= day.clock.latest_date_on_earth else 404)
    return render_template(
        "daily/overview.html",
        day=day,
        month=dates.Month(day.date, day.last_open),
        notice=fresh_start()[0],
        received="received" in request.args,
        date_url=date_url,
        spelled=dates.spelled,
    )


@blueprint.route("/<date>/<game_id>", methods=["GET", "POST"])
def play(date: str, game_id: str) -> BaseResponse:
    this = Round(_open(date), find_game(game_id))
    if not this.day.is_open:
        return _not_open(this.day, 404)
    policy = Policy(settings().dice_key, SCOPE, hints=0)
    panel = Panel(this.progress, policy, this.url, host="daily/host.html", extra={"round": this})
    panel.notice, panel.status = fresh_start()
    if request.method == "POST" and panel.act():
        this.write(panel.progress)
        save_history(this.day.history, this.day.clock)
    return panel.reply(
        partial(render_template, "daily/round.html", panel=panel, round=this, spelled=dates.spelled)
    )


def _open(date: str | None) -> Day:
    clock = PlayerClock.of_player()
    asked = dates.read_date(date, clock.today) if date else clock.today
    return Day(clock, asked, load_history(clock))


def _not_open(day: Day, status: int) -> Response:
    message = f"The daily for {dates.spelled(day.date)} has not opened"
    if is_htmx() or day.date > day.clock.latest_date_on_earth:
        return refusal(f"{message}: each does at {day.clock.midnight_in_words}.", status)
    return Response(render_template("daily/early.html", day=day, message=message), status)
