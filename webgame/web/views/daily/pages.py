"""A date's page, and the page of each of its rounds."""

from functools import partial

from flask import Response, render_template, request, url_for
from werkzeug.wrappers import Response as BaseResponse

from webgame.daily import dates
from webgame.daily.rounds import SCOPE, Day, Round
from webgame.play.progress import Policy
from webgame.rules.games import find_game
from webgame.web.context import is_htmx, settings, solvers
from webgame.web.middleware.cookie_check import session_notice
from webgame.web.middleware.errors import refusal
from webgame.web.panel import Panel, apply_form
from webgame.web.views.daily.storage import load_history, player_clock, save_history
from webgame.web.views.groups import bookmarks


def overview(date: str | None = None) -> BaseResponse | str:
    day = _open(date)
    if not day.is_open:
        # A friend further east shares this address, and chats preview no page that is a 404.
        return _not_open(day, 200 if day.date <= day.clock.latest_date_on_earth else 404)
    groups = bookmarks.read()
    return render_template(
        "daily/overview.html",
        day=day,
        month=dates.Month(day.date, day.last_open),
        notice=session_notice(),
        groups=groups,
        maybe_more_groups=len(groups) >= bookmarks.MOST_IN_DAILY,
        received="received" in request.args,
        spelled=dates.spelled,
    )


def play(date: str, game_id: str) -> BaseResponse:
    this = Round(_open(date), find_game(game_id))
    if not this.day.is_open:
        return _not_open(this.day, 404)
    policy = Policy(settings().dice_key, SCOPE, hints=0)
    notice, transition = session_notice(), apply_form(this.progress, policy)
    if transition.changed:
        this.write(transition.after)
        save_history(this.day.history, this.day.clock)
    panel = Panel(
        transition,
        policy,
        url_for(".play", date=this.day.date, game_id=this.game.id),
        slots="daily/slots.html",
        context={"day": this.day},
        loading_notice=notice,
    )
    return panel.reply(
        partial(render_template, "daily/round.html", panel=panel, round=this, spelled=dates.spelled)
    )


def _open(date: str | None) -> Day:
    clock = player_clock()
    asked = dates.read_date(date, clock.today) if date else clock.today
    return Day(clock, asked, load_history(clock), solvers())


def _not_open(day: Day, status: int) -> Response:
    message = f"The daily for {dates.spelled(day.date)} has not opened"
    if is_htmx() or day.date > day.clock.latest_date_on_earth:
        return refusal(f"{message}: each does at {day.clock.midnight_in_words}.", status)
    return Response(render_template("daily/early.html", day=day, message=message), status)
