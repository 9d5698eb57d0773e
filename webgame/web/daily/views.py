"""A date's page, and the page of each of its rounds."""

from functools import partial

import msgspec
from flask import Blueprint, redirect, render_template, request
from werkzeug.wrappers import Response as BaseResponse

from webgame.rules.registry import find_game
from webgame.rules.seat import House
from webgame.web.current import is_htmx, settings
from webgame.web.daily import dates
from webgame.web.daily.day import SCOPE, Day, Round, date_url
from webgame.web.daily.diary import Diary
from webgame.web.panel import Panel
from webgame.web.sessions import current_session, keep_sessions

blueprint = Blueprint("daily", __name__, url_prefix="/daily")
keep_sessions("daily", depth=1)

MAX_TOKEN = 2800
"""With its name and attributes, the cookie is then under 3,000 bytes."""

UNREADABLE = "Your saved dailies could not be read, so this is a fresh start."
NO_COOKIES = (
    "Your browser did not keep this site's cookie, which holds your daily. "
    "Allow cookies here, and reload."
)
_KEPT = "kept"
"""Follows a first move with scripts off, as only a second request shows if cookies work."""


@blueprint.get("")
@blueprint.get("/<date>")
def overview(date: str | None = None) -> str:
    day = _open(date)
    return render_template(
        "daily/overview.html",
        day=day,
        month=dates.Month(day.date, day.today),
        next_in=dates.until_midnight(dates.now()),
        notice=UNREADABLE if current_session().unreadable else "",
        date_url=date_url,
        spelled=dates.spelled,
    )


@blueprint.route("/<date>/<game_id>", methods=["GET", "POST"])
def play(date: str, game_id: str) -> BaseResponse:
    this, session = Round(_open(date), find_game(game_id)), current_session()
    had_cookie = bool(session)
    if had_cookie and _KEPT in request.args:
        return redirect(this.url)

    house = House(settings().dice_key, SCOPE, hints=0)
    panel = Panel(this.seat, house, this.url, host="daily/host.html", extra={"round": this})
    if session.unreadable:
        panel.notice = UNREADABLE
    elif not had_cookie and _has_moved():
        panel.notice, panel.status = NO_COOKIES, 400
    if request.method == "POST" and panel.act():
        this.write(panel.seat)
        _save(this.day)
        if not had_cookie and not is_htmx():
            return redirect(f"{this.url}?{_KEPT}", 303)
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


def _has_moved() -> bool:
    return _KEPT in request.args or not request.form.get("stamp", ".0").endswith(".0")
