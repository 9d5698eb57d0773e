"""Where a cookie cannot hold a game: in a frame, or in a browser that blocks or has spoiled it."""

import re
from urllib.parse import quote

from flask import Flask, Response, redirect, render_template, request
from werkzeug.wrappers import Response as BaseResponse

from webgame.web.context import EMBED_PREFIX, current_request, is_embedded
from webgame.web.middleware.sessions import current_session
from webgame.web.query import with_this_query

UNREADABLE = "Your saved game could not be read, so this is a fresh start."
NO_COOKIES = (
    "Your browser did not keep this site's cookie, which holds your game. Allow cookies here."
)

_CHECK = "cookie-check"
_EMBEDDABLE = re.compile(r"/(?:play/([\w-]+)|(adventures/[\w-]+))/?", re.ASCII)


def install(app: Flask) -> None:
    app.before_request(_divert)


def see_other(url: str) -> BaseResponse:
    """Follows a post that set the cookie. If that is new, only a second request shows it works."""
    if current_session().new:
        url += f"{'&' if '?' in url else '?'}{_CHECK}"
    return redirect(url, 303)


def fresh_start() -> tuple[str, int]:
    """For a request that brought no game: what to tell the player, if anything, and the status."""
    session = current_session()
    if session.unreadable:
        return UNREADABLE, 200
    if session.new and not request.form.get("stamp", ".0").endswith(".0"):
        return UNREADABLE if is_embedded() else NO_COOKIES, 400
    return "", 200


def embedded_twin() -> str:
    """The address at which this page's game needs no cookie, if it has one."""
    found = _EMBEDDABLE.fullmatch(request.path)
    return _address(EMBED_PREFIX + (found[1] or found[2])) if found else ""


def _divert() -> BaseResponse | None:
    if current_request().method != "GET":
        return None
    if request.environ.get("HTTP_SEC_FETCH_DEST") in ("iframe", "frame") and (
        twin := embedded_twin()
    ):
        return redirect(twin)
    session = current_session()
    if not session.area or _CHECK not in request.args:
        return None
    if not session.new:
        return redirect(_address(quote(request.path)))
    twin = embedded_twin()
    way_out = {"way_out": ("Play without cookies", twin)} if twin else {}
    return Response(render_template("error.html", message=NO_COOKIES, status=400, **way_out), 400)


def _address(path: str) -> str:
    return with_this_query(path, without=[_CHECK])
