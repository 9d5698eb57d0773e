"""The groups that this device has visited, for `/groups` to list.

Each group's session is sent only to its own pages, so the list has a cookie of its own. It grants
nothing and is never looked up, so it needs no signature. Version 1 is `1.` and base64 of JSON.
"""

import re

import msgspec
from flask import request, url_for
from itsdangerous import BadData, base64_decode, base64_encode
from werkzeug.wrappers import Response

from webgame.groups.model import Group
from webgame.web.cookies import set_cookie

COOKIE = "webgame.groups"
MOST = 8


def read() -> dict[str, str]:
    """The groups' names by id, the latest first."""
    version, _, data = request.cookies.get(COOKIE, "")[:3000].partition(".")
    try:
        names = msgspec.json.decode(base64_decode(data), type=dict[str, str])
    except (BadData, ValueError, msgspec.DecodeError):
        return {}
    known = {key: name for key, name in names.items() if re.fullmatch("[a-z2-7]{12}", key)}
    return known if version == "1" else {}


def add(response: Response, group: Group) -> Response:
    names = read()
    if names.get(group.id) != group.name:
        names.pop(group.id, None)
        _write(response, {group.id: group.name, **names})
    return response


def drop(response: Response, group_id: str) -> Response:
    names = read()
    if names.pop(group_id, None):
        _write(response, names)
    return response


def _write(response: Response, names: dict[str, str]) -> None:
    data = base64_encode(msgspec.json.encode(dict(list(names.items())[:MOST]))).decode()
    set_cookie(response, COOKIE, f"1.{data}", url_for(".start"))
