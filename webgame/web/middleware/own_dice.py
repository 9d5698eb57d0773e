"""Remembers the switch "My own dice" from page to page, in a plain cookie."""

from urllib.parse import quote

from flask import Flask, redirect, request
from werkzeug.wrappers import Response as BaseResponse

from webgame.web.context import current_request, is_embedded
from webgame.web.middleware.sessions import COOKIE_SECONDS
from webgame.web.query import PageOptions, with_this_query

COOKIE = "webgame.roller"
SWITCH = "remember-roller"
"""The parameter in the switch's link. It leaves the address, so that Back cannot flip it again."""


def install(app: Flask) -> None:
    app.before_request(_flip_switch)


def with_remembered_roller(page: PageOptions) -> PageOptions:
    """An address that names a roller is obeyed. Any other gets the remembered one.

    A form posts to an address that already holds the answer, and an embed uses no cookie.
    """
    asked = current_request()
    if asked.method != "GET" or is_embedded() or asked.args.get("roller"):
        return page
    return page.but(roller="own") if asked.cookies.get(COOKIE) == "own" else page


def for_sharing(page: PageOptions) -> PageOptions:
    """A player's own dice are no part of a link that they share. An embed's are its author's."""
    return page if is_embedded() else page.but(roller="server")


def _flip_switch() -> BaseResponse | None:
    if current_request().method != "GET" or SWITCH not in request.args:
        return None
    if is_embedded() or not request.url_rule:
        return None
    response = redirect(with_this_query(quote(request.path), without=[SWITCH, "roller"]))
    response.set_cookie(
        COOKIE,
        "own" if request.args[SWITCH] == "own" else "server",
        max_age=COOKIE_SECONDS,
        path=f"{request.script_root}/",
        secure=request.is_secure,
        httponly=True,
        samesite="Lax",
    )
    return response
