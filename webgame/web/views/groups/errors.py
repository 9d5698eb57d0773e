"""How a group says no, and what it says while its database is away."""

import logging
import time
from contextlib import suppress
from functools import lru_cache

from flask import Response, render_template, request

from webgame.groups.errors import Forbidden, Missing, Outsider, Refused
from webgame.rules.errors import InputError
from webgame.storage.errors import Unavailable
from webgame.web.context import is_htmx
from webgame.web.middleware.errors import refusal
from webgame.web.views.groups import bookmarks
from webgame.web.views.groups.context import GroupPage, blueprint, is_poll, reading, status_of

AWAY = (
    "Groups are resting: the server's database is down or full. Every move that was confirmed is "
    "safe, and solo play still works. Try again shortly, or tell whoever runs this server."
)

_DOORS = ("groups.start", "groups.join", "groups.enter")


@blueprint.errorhandler(Outsider)
@blueprint.errorhandler(Missing)
@blueprint.errorhandler(Forbidden)
@blueprint.errorhandler(Refused)
def _refused(error: InputError) -> Response:
    status = status_of(error)
    if is_poll():  # What the page shows is gone. Loaded afresh, it says why.
        return Response(status=status, headers={"HX-Refresh": "true"})
    if is_htmx():
        return refusal(str(error), status)
    if not isinstance(error, Outsider) and request.endpoint not in _DOORS:
        with suppress(Outsider, Unavailable):
            return _tell_member(error)
    way_out = "About groups", f"{request.script_root}/groups"
    page = render_template("error.html", message=str(error), status=status, way_out=way_out)
    response = Response(page, status)
    if isinstance(error, Outsider):
        bookmarks.drop(response, (request.view_args or {})["group_id"])
    return response


def _tell_member(error: InputError) -> Response:
    """On a page of the group, so that the next challenge still reaches them."""
    with reading() as tx:
        page = GroupPage(tx)
    page.path = "/news"
    return page.render("refused", error, missing=isinstance(error, Missing))


@blueprint.get("/<group_id>/news")
def news(group_id: str) -> Response:
    """Polled by a page that has no address of its own to ask."""
    with reading() as tx:
        page = GroupPage(tx)
    return page.render("page")


@blueprint.errorhandler(Unavailable)
def _unavailable(error: Unavailable) -> Response:
    _log_once(str(error), int(time.monotonic() // 60))
    response = refusal(AWAY, 503)
    response.headers["Retry-After"] = "5"
    return response


@lru_cache(maxsize=8)
def _log_once(cause: str, minute: int) -> None:
    """Or each poll would add a line, perhaps to the very disk that is full."""
    logging.getLogger(__name__).error("%s", cause)
