"""One signed session with two carriers: a cookie on our pages, and a hidden field in an embed.

A token is its version and `j` (JSON) or `z` (deflated JSON), then base64, a dot and the
signature. It never expires. Each area has its own salt and its own path-scoped cookie.

Version 2 only adds to what version 1 may hold: a mark on a typed roll, a longer tally, and the
last game. So both are read alike.
"""

import hmac
import re
import zlib
from collections.abc import Mapping
from functools import lru_cache
from hashlib import sha256
from typing import Any, cast

import msgspec
from flask import Flask, Request, Response, request, session
from flask.sessions import SecureCookieSession, SessionInterface, SessionMixin
from itsdangerous import BadData, Signer, base64_decode, base64_encode
from werkzeug.exceptions import HTTPException
from werkzeug.wrappers import Response as BaseResponse

from webgame.web.context import EMBED_PREFIX, settings
from webgame.web.cookies import set_cookie

FIELD = "session"
MAX_TOKEN = 8000
_WORTH_DEFLATING = 600
_AREA_DEPTHS = {"play": 2, "embed": 2, "adventures": 2, "groups": 2, "daily": 1, "sprint": 1}
"""The parts of the site that have sessions: one for `/daily`, and one for each `/play/NAME`."""


class Session(SecureCookieSession):
    """The session of one area."""

    area = ""
    """The path that it belongs to, such as `/play/23`."""
    unreadable = False
    """Whether a token came, but was tampered with or is from another key or release."""


class SignedSessions(SessionInterface):
    """Opens the session of a request's area, from a cookie or from an embed's form."""

    def open_session(self, app: Flask, request: Request) -> Session:
        opened = Session()
        opened.area = area = _area(request.path)
        if not area:
            return opened
        try:
            in_form = area.startswith(EMBED_PREFIX)
            token = request.form.get(FIELD) if in_form else request.cookies.get(_cookie_name(area))
        except HTTPException:
            token = None  # An oversized form. The guards refuse it, with a proper message.
        opened.new = not token
        if token:
            data = _read(signer_for(area), token)
            dict.update(opened, data or {})
            opened.unreadable = data is None
        return opened

    def save_session(self, app: Flask, session: SessionMixin, response: Response) -> None:
        """Sends the cookie, but only after a change: a late reply with it would undo a move."""
        assert isinstance(session, Session)
        if session.modified and session.area and not session.area.startswith(EMBED_PREFIX):
            set_session_cookie(response, session.area, dict(session))


def current_session() -> Session:
    return cast(Session, session)


def replace_session(values: Mapping[str, Any]) -> None:
    session.clear()
    session.update(values)


def carried_session() -> str:
    """The token that every form in an embed must carry, or "" on any other page."""
    area = current_session().area
    return token_for(area, dict(session)) if area.startswith(EMBED_PREFIX) and session else ""


def set_session_cookie(response: BaseResponse, area: str, values: dict[str, Any]) -> None:
    set_cookie(response, _cookie_name(area), token_for(area, values), request.script_root + area)


def token_for(area: str, values: dict[str, Any]) -> str:
    data = msgspec.json.encode(values)
    form, data = (b"2z", zlib.compress(data, 9)) if len(data) > _WORTH_DEFLATING else (b"2j", data)
    return signer_for(area).sign(form + base64_encode(data)).decode()


def signer_for(salt: str) -> Signer:
    """A signer with the server's keys. The salt is an area, or a colon and some other purpose."""
    current = settings()
    return _signer((*current.old_secret_keys, current.secret_key), salt)


@lru_cache(maxsize=256)
def _signer(keys: tuple[str, ...], salt: str) -> Signer:
    salted = [hmac.digest(key.encode(), f"webgame{salt}".encode(), "sha256") for key in keys]
    return Signer(salted, key_derivation="none", digest_method=sha256)


def _cookie_name(area: str) -> str:
    return "webgame" + area.replace("/", ".")


@lru_cache(maxsize=256)
def _area(path: str) -> str:
    names = path.split("/")[1:]
    depth = _AREA_DEPTHS.get(names[0], 0)
    area = "".join(f"/{name}" for name in names[:depth])
    return area if re.fullmatch(rf"(/[\w-]{{1,64}}){{{depth}}}", area, re.ASCII) else ""


def _read(signer: Signer, token: str) -> dict[str, Any] | None:
    """A token's values, or None. The signature is checked before anything is inflated or parsed."""
    if len(token) > MAX_TOKEN or not token.isascii():
        return None
    try:
        signed = signer.unsign(token)
        form, data = signed[:2], base64_decode(signed[2:])
    except BadData:
        return None
    if form not in (b"1j", b"1z", b"2j", b"2z"):
        return None
    return msgspec.json.decode(
        zlib.decompress(data) if form.endswith(b"z") else data, type=dict[str, Any]
    )
