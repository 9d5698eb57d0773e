"""A group's home page, its standings and its log."""

from datetime import date, timedelta

from flask import Response, request
from werkzeug.wrappers import Response as BaseResponse

from webgame.groups import dashboard, free_roller, ranking
from webgame.groups.errors import Missing
from webgame.groups.model import LogLine
from webgame.groups.spoilers import hide_spoilers
from webgame.groups.transactions import MemberTransaction
from webgame.rules.errors import Unreadable, quoted
from webgame.web.views.groups import bookmarks, sharing
from webgame.web.views.groups.context import catch_up_reviews, keep_signed_in, read_transaction
from webgame.web.views.groups.page import GroupPage, is_poll

LINES_A_PAGE = 100


def home() -> BaseResponse:
    _catch_up_unless_polled()
    with read_transaction() as tx:
        page, view = GroupPage(tx), dashboard.read_dashboard(tx)
    response = page.render(
        "dashboard",
        dashboard=view,
        roller=free_roller.blank(page.me),
        invitation=sharing.invitation(page.group) if page.me.master else None,
    )
    if page.polled:
        return response
    return keep_signed_in(bookmarks.add(response, page.group), page.me)


def standings() -> Response:
    _catch_up_unless_polled()
    with read_transaction() as tx:
        page, members = GroupPage(tx), tx.store.members(tx.group.id)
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


def log() -> Response:
    with read_transaction() as tx:
        page, lines = (
            GroupPage(tx),
            tx.store.latest(LogLine, tx.group.id, LINES_A_PAGE, page_cursor()),
        )
        entries = dashboard.log(tx.store.members(tx.group.id), lines)
    older = lines[-1].number if len(lines) == LINES_A_PAGE else None
    return page.render("log", entries=entries, older=older)


def poll() -> Response:
    """Answers the polls of a page that has no address of its own to ask."""
    with read_transaction() as tx:
        page = GroupPage(tx)
    return page.render("page")


def page_cursor() -> int:
    """The number that a page of a long list starts below."""
    text = request.args.get("before", "")
    if text and not (text.isascii() and text.isdecimal() and len(text) < 16):
        raise Unreadable(f"It must be a whole number, not {quoted(text)}.", field="before")
    return int(text or 10**16)


def _catch_up_unless_polled() -> None:
    """Catches up with the reviews, which with scripts off no poll would do."""
    if not is_poll():
        catch_up_reviews()


def _asked_day(tx: MemberTransaction) -> date:
    text = request.args.get("day", "").strip()
    try:
        day = date.fromisoformat(text) if text else tx.today
    except ValueError:
        raise Unreadable(f"Write it as {tx.today}, not {quoted(text)}.", field="day") from None
    if day > tx.today:
        raise Missing("That day is still to come.")
    return day
