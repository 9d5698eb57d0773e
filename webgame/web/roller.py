"""Remembers "My own dice" from page to page, in a plain cookie that holds `own` or nothing."""

from datetime import timedelta

from flask import Response, after_this_request, request

from webgame.web.current import is_embedded
from webgame.web.query import Page

COOKIE = "webgame.roller"


def with_remembered_roller(page: Page) -> Page:
    """An address that names a roller is obeyed and remembered. Any other gets the last one.

    A form posts to an address that already holds the answer, and an embed uses no cookie.
    """
    if is_embedded() or request.method != "GET":
        return page
    remembered = "own" if request.cookies.get(COOKIE) == "own" else "server"
    if not request.args.get("roller"):
        return page.but(roller="own") if remembered == "own" else page
    if page.roller != remembered:
        after_this_request(_remember if page.roller == "own" else _forget)
    return page


def _remember(response: Response) -> Response:
    response.set_cookie(
        COOKIE,
        "own",
        max_age=timedelta(400),
        path=f"{request.script_root}/",
        secure=request.is_secure,
        httponly=True,
        samesite="Lax",
    )
    return response


def _forget(response: Response) -> Response:
    response.delete_cookie(COOKIE, path=f"{request.script_root}/")
    return response
