"""Turns errors into replies that name their cause: a page, JSON, or text for htmx to show."""

import logging
import time
from functools import lru_cache

from flask import Flask, Response, jsonify, render_template, request
from werkzeug.exceptions import HTTPException, default_exceptions

from webgame.daily.dates import NoSuchDate
from webgame.odds.errors import Busy
from webgame.rules.errors import InputError
from webgame.rules.games import UnknownGame
from webgame.storage.errors import Overloaded, Unavailable
from webgame.web.context import is_htmx

DATABASE_BUSY = "The server is busy just now, and nothing is lost. Try again in a few seconds."
PACKS_DOWN = (
    "Packs are resting: the server's database is down or full. All that was saved is safe, and "
    "solo play still works. Try again shortly, or tell whoever runs this server."
)

_PLAINER = {
    404: "There is no page at this address.",
    413: "That is too much to send.",
    500: "Something went wrong on the server. Your game is as it was.",
}


def install(app: Flask) -> None:
    app.register_error_handler(InputError, _bad_input)
    app.register_error_handler(Busy, _busy)
    app.register_error_handler(Unavailable, _packs_down)  # Groups have their own.
    app.register_error_handler(HTTPException, _http_error)


def refusal(message: str, status: int, **page: object) -> Response:
    if request.path.startswith(("/api/", "/oembed")):
        response = jsonify(error=message)
    elif is_htmx():
        response = Response(message, mimetype="text/plain")
    else:
        response = Response(render_template("error.html", message=message, status=status, **page))
    response.status_code = status
    return response


def try_later(message: str, status: int, seconds: object, **page: object) -> Response:
    response = refusal(message, status, **page)
    response.headers["Retry-After"] = str(seconds)
    return response


def database_refusal(error: Unavailable, message: str, **page: object) -> Response:
    """The reply while the database is down or busy. The cause goes only to the host's log."""
    _log_once(str(error), int(time.monotonic() // 60))
    return try_later(DATABASE_BUSY if isinstance(error, Overloaded) else message, 503, 5, **page)


@lru_cache(maxsize=8)
def _log_once(cause: str, minute: int) -> None:
    """Logs a cause once a minute, or each poll would add a line to a disk that may be full."""
    logging.getLogger(__name__).error("%s", cause)


def _packs_down(error: Unavailable) -> Response:
    return database_refusal(error, PACKS_DOWN)


def _bad_input(error: InputError) -> Response:
    return refusal(str(error), 404 if isinstance(error, UnknownGame | NoSuchDate) else 400)


def _busy(error: Busy) -> Response:
    return try_later(str(error), 503, 2)


def _http_error(error: HTTPException) -> Response:
    status = error.code or 500
    stock = (
        status in default_exceptions and error.description == default_exceptions[status].description
    )
    response = refusal((stock and _PLAINER.get(status)) or str(error.description), status)
    response.headers.extend(
        [header for header in error.get_headers() if header[0] != "Content-Type"]
    )
    return response
