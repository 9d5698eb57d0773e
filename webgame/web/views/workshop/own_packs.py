"""The packs that this browser has edited, for `/workshop` to list.

Version 1 of the cookie is `1` and then their private keys, the latest first, with dots between.
"""

from flask import request, url_for
from werkzeug.wrappers import Response

from webgame.packs.links import SECRET
from webgame.web.cookies import set_cookie

COOKIE = "webgame.workshop"
VERSION = 1
MOST = 50


def read() -> list[str]:
    version, *keys = request.cookies.get(COOKIE, "").split(".")
    return list(filter(SECRET.fullmatch, keys))[:MOST] if version == str(VERSION) else []


def add(response: Response, key: str) -> Response:
    return _write(response, [key, *(other for other in read() if other != key)])


def drop(response: Response, key: str) -> Response:
    return _write(response, [other for other in read() if other != key])


def _write(response: Response, keys: list[str]) -> Response:
    if keys != read():
        value = ".".join([str(VERSION), *keys[:MOST]])
        set_cookie(response, COOKIE, value, url_for("workshop.start"))
    return response
