"""The groups that this device has visited, for `/groups` to list and `/daily` to lead to.

Each group's session is sent only to its own pages, so the list has a cookie of its own, with a
shorter copy for `/daily`. It grants nothing and is never looked up, so it needs no signature.

Version 2 is `2.` and base64 of a line for each group: its id and then its name. Version 1 is `1.`
and base64 of a JSON object of names by id.
"""

import re
from contextlib import suppress
from itertools import islice

import msgspec
from flask import request, url_for
from itsdangerous import BadData, base64_decode, base64_encode
from werkzeug.wrappers import Response

from webgame.groups.model import Group
from webgame.web.cookies import set_cookie

COOKIE = "webgame.groups"
VERSION = 2
MOST = 50
MOST_IN_DAILY = 3
ROOM, ROOM_IN_DAILY = 1500, 300
"""The most bytes of ids and names. Base64 adds a third."""

_ID_LENGTH = 12
_ELLIPSIS = "…".encode()


def read() -> dict[str, str]:
    """The groups' names by id, the last visited first."""
    version, _, data = request.cookies.get(COOKIE, "")[:3000].partition(".")
    names = {}
    with suppress(BadData, ValueError, msgspec.DecodeError):
        if version == "1":
            names = msgspec.json.decode(base64_decode(data), type=dict[str, str])
        elif version == "2":
            lines = base64_decode(data).decode().split("\n")
            names = {line[:_ID_LENGTH]: line[_ID_LENGTH:] for line in lines}
    return {key: name for key, name in names.items() if name and re.fullmatch("[a-z2-7]{12}", key)}


def add(response: Response, group: Group) -> Response:
    others = {key: name for key, name in read().items() if key != group.id}
    _write(response, {group.id: group.name, **others})
    return response


def drop(response: Response, group_id: str) -> Response:
    names = read()
    if names.pop(group_id, None):
        _write(response, names)
    return response


def _write(response: Response, names: dict[str, str]) -> None:
    value = _encode(names, MOST, ROOM)
    if value != request.cookies.get(COOKIE):
        set_cookie(response, COOKIE, value, url_for("groups.start"))
        short = _encode(names, MOST_IN_DAILY, ROOM_IN_DAILY)
        set_cookie(response, COOKIE, short, url_for("daily.overview"))


def _encode(names: dict[str, str], most: int, room: int) -> str:
    """The first groups as a cookie's value, with the longest names cut short until all fit."""
    lines = [f"{key}{name}".encode() for key, name in islice(names.items(), most)]
    width = max(map(len, lines), default=0)
    while sum(min(len(line), width) + 1 for line in lines) > room:
        width -= 1
    data = b"\n".join(_shortened(line, width) for line in lines)
    return f"{VERSION}.{base64_encode(data).decode()}"


def _shortened(line: bytes, width: int) -> bytes:
    if len(line) <= width:
        return line
    return line[: width - len(_ELLIPSIS)].decode(errors="ignore").encode() + _ELLIPSIS
