"""A date's page, and the page of each of its rounds."""

from functools import partial

import msgspec
from flask import Blueprint, render_template, request
from werkzeug.wrappers import Response as BaseResponse

from webgame.rules.registry import find_game
from webgame.rules.seat import House
from webgame.web.cookieless import fresh_start
from webgame.web.current import settings
from webgame.web.daily import dates
from webgame.web.daily.day import SCOPE, Day, Round, date_url
from webgame.web.daily.diary import Diary
from webgame.web.panel import Panel
from webgame.web.sessions import current_session, keep_sessions

blueprint = Blueprint("daily", __name__, url_prefix="/daily")
keep_sessions("daily", depth=1)

MAX_TOKEN = 2800
"""With its name and attributes, the cookie is then under 3,000 bytes."""


@blueprint.get("")
@blueprint.get("/<date>")
def overview(date: str | None = None) -> str:
    day = _open(date)
    return render_template(
        "daily/overview.html",
        day=day,
        month=dates.Month(day.date, day.today),
        next_in=dates.until_midnight(dates.now()),
        notice=fresh_start()[0],
        date_url=date_url,
        spelled=dates.spelled,
    )


@blueprint.route("/<date>/<game_id>", methods=["GET", "POST"])
def play(date: str, game_id: str) -> BaseResponse:
    this = Round(_open(date), find_game(game_id))
    house = House(settings().dice_key, SCOPE, hints=0)
    panel = Panel(this.seat, house, this.url, host="daily/host.html", extra={"round": this})
    panel.notice, panel.status = fresh_start()
    if request.method == "POST" and panel.act():
        this.write(panel.seat)
        _save(this.day)
    return panel.reply(
        partial(render_template, "daily/round.html", panel=panel, round=this, spelled=dates.spelled)
    )


def _open(date: str | None) -> Day:
    today, session = dates.now().date(), current_session()
    try:
        diary = msgspec.convert(dict(session), Diary, str_keys=True)
    except msgspec.ValidationError:
        diary, session.unreadable = Diary(), True
    return Day(today, dates.read_date(date, today) if date else today, diary)


def _save(day: Day) -> None:
    session = current_session()
    while True:
        session.update(msgspec.to_builtins(day.diary, str_keys=True))
        if len(session.token()) <= MAX_TOKEN or not day.diary.forget(day.today.toordinal()):
            return
