"""A group's home page and its log."""

from flask import Response, request
from werkzeug.wrappers import Response as BaseResponse

from webgame.groups import dashboard, free_roller
from webgame.groups.characters import FIRST_SHEET
from webgame.groups.log import read_log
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
        first_sheet=FIRST_SHEET,
        roller=free_roller.blank(page.me),
        invitation=sharing.invitation(page.group) if page.me.master else None,
    )
    if page.polled:
        return response
    return keep_signed_in(bookmarks.add(response, page.group), page.me)


def log() -> Response:
    with read_transaction() as tx:
        page, members = GroupPage(tx), tx.store.members(tx.group.id)
        rows = read_log(tx, members, LINES_A_PAGE, page_cursor())
    older = rows[-1].line.number if len(rows) == LINES_A_PAGE else None
    return page.render("log", rows=rows, older=older)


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
