"""A date's page, and the page of each of its rounds."""

from functools import partial

from flask import Blueprint, Response, render_template, request
from werkzeug.wrappers import Response as BaseResponse

from webgame.rules.registry import find_game
from webgame.rules.seat import House
from webgame.web.cookieless import fresh_start
from webgame.web.current import is_htmx, settings
from webgame.web.daily import dates
from webgame.web.daily.clock import Clock
from webgame.web.daily.cookie import load_diary, save_diary
from webgame.web.daily.day import SCOPE, Day, Round, date_url
from webgame.web.errors import refusal
from webgame.web.panel import Panel
from webgame.web.sessions import keep_sessions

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
    house = House(settings().dice_key, SCOPE, hints=0)
    panel = Panel(this.seat, house, this.url, host="daily/host.html", extra={"round": this})
    panel.notice, panel.status = fresh_start()
    if request.method == "POST" and panel.act():
        this.write(panel.seat)
        save_diary(this.day.diary, this.day.clock)
    return panel.reply(
        partial(render_template, "daily/round.html", panel=panel, round=this, spelled=dates.spelled)
    )


def _open(date: str | None) -> Day:
    clock = Clock.of_player()
    asked = dates.read_date(date, clock.today) if date else clock.today
    return Day(clock, asked, load_diary(clock))


def _not_open(day: Day, status: int) -> Response:
    message = f"The daily for {dates.spelled(day.date)} has not opened"
    if is_htmx() or day.date > day.clock.latest_date_on_earth:
        return refusal(f"{message}: each does at {day.clock.midnight_in_words}.", status)
    return Response(render_template("daily/early.html", day=day, message=message), status)
