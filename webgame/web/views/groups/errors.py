"""The replies for what a group refuses, and for a database that is down."""

from contextlib import suppress

from flask import Response, g, render_template, request, url_for
from werkzeug.exceptions import TooManyRequests

from webgame.groups.errors import Missing, Outsider
from webgame.rules.errors import InputError
from webgame.storage.errors import Unavailable, WrongKey
from webgame.web.context import is_htmx
from webgame.web.middleware.errors import database_refusal, refusal, try_later
from webgame.web.views.groups import bookmarks
from webgame.web.views.groups.context import read_transaction
from webgame.web.views.groups.page import GroupPage, Unchanged, is_poll, respond, status_of

DATABASE_DOWN = (
    "Groups are resting: the server's database is down or full. Every move that was confirmed is "
    "safe, and solo play still works. Try again shortly, or tell whoever runs this server."
)
KEY_LOST = (
    "Groups are resting: this server has lost the key to them. Nothing has been deleted, and solo "
    "play still works. Tell whoever runs this server."
)

_WAYS_IN = ("groups.start", "groups.paste_link", "groups.join", "groups.enter")


def refused(error: InputError) -> Response:
    status = status_of(error)
    if is_poll():  # What the page shows is gone. Loaded afresh, it says why.
        return Response(status=status, headers={"HX-Refresh": "true"})
    if is_htmx():
        return refusal(str(error), status)
    if isinstance(error, Outsider):
        response = respond("outside", error, not_found=True)
        bookmarks.drop(response, g.group_id)
        return response
    if request.endpoint not in _WAYS_IN:
        with suppress(Outsider, Unavailable):
            return _tell_member(error)
    way_out = "About groups", url_for(".start")
    page = render_template("error.html", message=str(error), status=status, way_out=way_out)
    return Response(page, status)


def _tell_member(error: InputError) -> Response:
    """Shows the error on a page of the group, so that the next challenge still reaches them."""
    with read_transaction() as tx:
        page = GroupPage(tx, url_for(".poll"))
    return page.render("refused", error, missing=isinstance(error, Missing))


def unchanged(error: Unchanged) -> Response:
    return Response(status=204)


def unavailable(error: Unavailable) -> Response:
    message = KEY_LOST if isinstance(error, WrongKey) else DATABASE_DOWN
    return database_refusal(error, message, **_way_back())


def too_many(error: TooManyRequests) -> Response:
    return try_later(str(error.description), 429, error.retry_after, **_way_back())


def _way_back() -> dict[str, tuple[str, str]]:
    in_group = request.endpoint not in _WAYS_IN
    return {"way_out": ("Back to the group", url_for(".home"))} if in_group else {}
