"""A group's home page, its standings and its log."""

from flask import Response, request
from werkzeug.wrappers import Response as BaseResponse

from webgame.groups import dashboard, free_roller
from webgame.groups.model import LogLine
from webgame.rules.errors import Unreadable, quoted
from webgame.web.views.groups import bookmarks, sharing
from webgame.web.views.groups.context import keep_signed_in, read_transaction
from webgame.web.views.groups.page import GroupPage, catch_up_unless_polled

LINES_A_PAGE = 100


def home() -> BaseResponse:
    catch_up_unless_polled()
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
