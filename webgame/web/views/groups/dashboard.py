"""The table, the standings and the log."""

from datetime import date, timedelta

from flask import Response, request
from werkzeug.wrappers import Response as BaseResponse

from webgame.groups import dashboard, free_roller, ranking, reviews
from webgame.groups.errors import Missing
from webgame.groups.model import LogLine
from webgame.groups.spoilers import hide_spoilers
from webgame.groups.transactions import MemberTransaction
from webgame.rules.errors import Unreadable, quoted
from webgame.web.context import solvers
from webgame.web.views.groups import bookmarks, sharing
from webgame.web.views.groups.context import (
    GroupPage,
    all_groups,
    blueprint,
    credentials,
    is_poll,
    keep_signed_in,
    reading,
)

LINES_A_PAGE = 100


@blueprint.get("/<group_id>")
def home(group_id: str) -> BaseResponse:
    _settle()
    with reading() as tx:
        page, view = GroupPage(tx), dashboard.table(tx)
    response = page.render(
        "table",
        table=view,
        roller=free_roller.blank(page.me),
        invitation=sharing.invitation(page.group) if page.me.master else None,
    )
    if page.polled:
        return response
    return keep_signed_in(bookmarks.add(response, page.group), page.me)


@blueprint.get("/<group_id>/standings")
def standings(group_id: str) -> Response:
    _settle()
    with reading() as tx:
        page, members = GroupPage(tx), tx.store.members(group_id)
        day = dashboard.day(tx, members, hide_spoilers(tx), _asked_day(tx))
        week = ranking.of_week(tx, members, day.date)
    first = page.group.local(page.group.created).date()
    return page.render(
        "standings",
        day=day,
        week=week,
        monday=ranking.monday_of(day.date),
        all_time=ranking.of_all_time(members),
        earlier=day.date - timedelta(days=1) if day.date > first else None,
        later=day.date + timedelta(days=1) if day.date < page.today else None,
    )


@blueprint.get("/<group_id>/log")
def log(group_id: str) -> Response:
    with reading() as tx:
        page, lines = GroupPage(tx), tx.store.latest(LogLine, group_id, LINES_A_PAGE, before())
        entries = dashboard.log(tx.store.members(group_id), lines)
    older = lines[-1].number if len(lines) == LINES_A_PAGE else None
    return page.render("log", entries=entries, older=older)


def before() -> int:
    """The number that a page of a long list starts below."""
    text = request.args.get("before", "")
    if text and not (text.isascii() and text.isdecimal() and len(text) < 16):
        raise Unreadable(f"It must be a whole number, not {quoted(text)}.", field="before")
    return int(text or 10**16)


def _settle() -> None:
    """With scripts off no poll follows, so the page itself must catch up with the reviews."""
    if not is_poll():
        reviews.settle(all_groups(), credentials(), solvers())


def _asked_day(tx: MemberTransaction) -> date:
    text = request.args.get("day", "").strip()
    try:
        day = date.fromisoformat(text) if text else tx.today
    except ValueError:
        raise Unreadable(f"Write it as {tx.today}, not {quoted(text)}.", field="day") from None
    if day > tx.today:
        raise Missing("That day is still to come.")
    return day
