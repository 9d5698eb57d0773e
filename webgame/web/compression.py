"""The server compresses its own replies, so that it needs no proxy to be light."""

import gzip
import zlib
from functools import lru_cache

from flask import Flask, Response, request
from werkzeug.http import parse_accept_header

_WORTH_IT = 500
_TEXT = ("text/", "application/json", "image/svg")


def install(app: Flask) -> None:
    app.after_request(_compress)


def wants_gzip() -> bool:
    return _allows_gzip(request.environ.get("HTTP_ACCEPT_ENCODING", "")[:200])


def is_text(content_type: str) -> bool:
    return content_type.startswith(_TEXT)


def tightest(data: bytes) -> bytes:
    return gzip.compress(data, 9, mtime=0)


@lru_cache(maxsize=64)
def _allows_gzip(accepted: str) -> bool:
    return parse_accept_header(accepted)["gzip"] > 0


def _compress(response: Response) -> Response:
    headers = response.headers
    if (
        "Content-Encoding" in headers
        or not response.is_sequence
        or not is_text(headers.get("Content-Type", ""))
    ):
        return response
    headers.add("Vary", "Accept-Encoding")
    data = response.get_data()
    if len(data) >= _WORTH_IT and wants_gzip():
        # A small window and hash table: setting up the default ones costs more than a panel does.
        deflater = zlib.compressobj(3, wbits=16 + 13, memLevel=5)
        response.set_data(deflater.compress(data) + deflater.flush())
        headers.add("Content-Encoding", "gzip")
    return response
