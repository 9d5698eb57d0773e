"""The server compresses its own replies, so that it needs no proxy to be light."""

import gzip
import zlib
from functools import lru_cache

from flask import Flask, Response
from werkzeug.http import parse_accept_header

from webgame.web.context import current_request

_WORTH_IT = 500
_PANEL = 8000
"""Up to this size, speed matters more than the few bytes that more effort would save."""
_GZIP = 16 + zlib.MAX_WBITS
_TEXT = ("text/", "application/json", "image/svg")


def install(app: Flask) -> None:
    app.after_request(_compress)


def wants_gzip() -> bool:
    return _allows_gzip(current_request().environ.get("HTTP_ACCEPT_ENCODING", "")[:200])


def is_text(content_type: str) -> bool:
    return content_type.startswith(_TEXT)


def tightest(data: bytes) -> bytes:
    return gzip.compress(data, 9, mtime=0)


@lru_cache(maxsize=64)
def _allows_gzip(accepted: str) -> bool:
    return parse_accept_header(accepted)["gzip"] > 0


def _compress(response: Response) -> Response:
    headers = dict(response.headers.to_wsgi_list())
    if "Content-Encoding" in headers or not is_text(headers.get("Content-Type", "")):
        return response
    response.headers.add("Vary", "Accept-Encoding")
    if response.is_sequence and wants_gzip() and len(data := response.get_data()) >= _WORTH_IT:
        response.set_data(zlib.compress(data, 1 if len(data) < _PANEL else 5, _GZIP))
        response.headers.add("Content-Encoding", "gzip")
    return response
