"""Remembers the switch "My own dice" from page to page, in a plain cookie."""

from flask import Flask, redirect, request, url_for
from werkzeug.wrappers import Response as BaseResponse

from webgame.web.context import is_embedded
from webgame.web.cookies import set_cookie
from webgame.web.query import PageOptions
from webgame.web.urls import this_url

COOKIE = "webgame.roller"
SWITCH = "remember-roller"
"""The parameter in the switch's link. It leaves the address, so that Back cannot flip it again."""


def install(app: Flask) -> None:
    app.before_request(_flip_switch)


def with_remembered_roller(page: PageOptions) -> PageOptions:
    """Fills in the remembered roller, unless the address names one.

    A form posts to an address that already holds the answer, and an embed uses no cookie.
    """
    if request.method != "GET" or is_embedded() or request.args.get("roller"):
        return page
    return page.but(roller="own") if request.cookies.get(COOKIE) == "own" else page


def for_sharing(page: PageOptions) -> PageOptions:
    """The page options for a link to share: without the player's own dice, but with an embed's."""
    return page if is_embedded() else page.but(roller="server")


def _flip_switch() -> BaseResponse | None:
    if request.method != "GET" or SWITCH not in request.args:
        return None
    if is_embedded() or not request.url_rule:
        return None
    response = redirect(this_url(without=[SWITCH, "roller"]))
    choice = "own" if request.args[SWITCH] == "own" else "server"
    set_cookie(response, COOKIE, choice, url_for("home.index"))
    return response
