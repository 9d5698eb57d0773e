"""One signed session with two carriers: a cookie on our pages, and a hidden field in an embed.

A token is its version and `j` (JSON) or `z` (deflated JSON), then base64, a dot and the
signature. It never expires. Each area has its own salt and its own path-scoped cookie.

Version 2 only adds to what version 1 may hold: a mark on a typed roll, a longer tally, and the
last game. So both are read alike.
"""

import hmac
import re
import zlib
from collections.abc import Callable
from functools import lru_cache
from hashlib import sha256
from typing import Any
from urllib.parse import quote

import msgspec
from flask import Flask, Request, Response, session
from flask.sessions import SecureCookieSession, SessionInterface, SessionMixin
from itsdangerous import BadData, Signer, base64_decode, base64_encode
from markupsafe import Markup
from werkzeug.exceptions import HTTPException

from webgame.settings import Settings
from webgame.web.context import EMBED_PREFIX, current_request, settings

FIELD = "session"
MAX_TOKEN = 8000
COOKIE_SECONDS = 400 * 86400
"""How long each of our cookies lasts. No browser allows longer."""
_ATTRIBUTES = f"Max-Age={COOKIE_SECONDS}; HttpOnly; SameSite=Lax"
_WORTH_DEFLATING = 600

_depths: dict[str, int] = {}


def keep_sessions(top: str, *, depth: int) -> None:
    """Gives a part of the site sessions: one for `/top`, or at depth 2 one for each `/top/NAME`."""
    _depths[top] = depth


class Session(SecureCookieSession):
    area = ""
    """The path that it belongs to, such as `/play/23`."""
    signer: Signer
    unreadable = False
    """Whether a token came, but was tampered with or is from another key or release."""

    def token(self) -> str:
        return self.token_of(dict(self))

    def token_of(self, values: dict[str, Any]) -> str:
        """The token that this session would have if it held these values."""
        data = msgspec.json.encode(values)
        form, data = (
            (b"2z", zlib.compress(data, 9)) if len(data) > _WORTH_DEFLATING else (b"2j", data)
        )
        return self.signer.sign(form + base64_encode(data)).decode()

    @property
    def in_field(self) -> bool:
        return self.area.startswith(EMBED_PREFIX)

    @property
    def cookie_name(self) -> str:
        return "webgame" + self.area.replace("/", ".")


class SignedSessions(SessionInterface):
    def __init__(self, settings: Settings) -> None:
        self._keys = _keys(settings)

    def open_session(self, app: Flask, request: Request) -> Session:
        opened = Session()
        opened.area = _area(request.path)
        if not opened.area:
            return opened
        opened.signer = _signer(self._keys, opened.area)
        try:
            token = (
                request.form.get(FIELD)
                if opened.in_field
                else request.cookies.get(opened.cookie_name)
            )
        except HTTPException:
            token = None  # An oversized form. The guards refuse it, with a proper message.
        opened.new = not token
        if token:
            data = _read(opened.signer, token)
            dict.update(opened, data or {})
            opened.unreadable = data is None
        return opened

    def save_session(self, app: Flask, session: SessionMixin, response: Response) -> None:
        """Only a change sends the cookie: sent with every reply, a late one would undo a move."""
        if (
            isinstance(session, Session)
            and session.modified
            and session.area
            and not session.in_field
        ):
            # Written by hand: a token needs no quoting, and `set_cookie` is slow to find that out.
            request = current_request()
            path = quote(request.script_root) + session.area
            secure = "; Secure" * request.is_secure  # Always on, it would fail on a home network.
            cookie = f"{session.cookie_name}={session.token()}; Path={path}; {_ATTRIBUTES}{secure}"
            response.headers.add("Set-Cookie", cookie)


current_session: Callable[[], Session] = session._get_current_object  # type: ignore[attr-defined]


def session_field() -> Markup:
    """In an embed, every form that posts must carry this. Elsewhere it is empty."""
    carried = current_session()
    if not (carried.in_field and carried):
        return Markup()
    return Markup(f'<input type="hidden" name="{FIELD}" value="{carried.token()}">')


def signer_for(purpose: str) -> Signer:
    """Signs something other than a session, with the same keys and a salt of its own."""
    return _signer(_keys(settings()), f":{purpose}")


def _keys(settings: Settings) -> tuple[str, ...]:
    return (*settings.old_secret_keys, settings.secret_key)


@lru_cache(maxsize=256)
def _area(path: str) -> str:
    names = path.split("/")[1:]
    depth = _depths.get(names[0], 0)
    area = "".join(f"/{name}" for name in names[:depth])
    return area if re.fullmatch(rf"(/[\w-]{{1,64}}){{{depth}}}", area, re.ASCII) else ""


@lru_cache(maxsize=256)
def _signer(keys: tuple[str, ...], area: str) -> Signer:
    salted = [hmac.digest(key.encode(), f"webgame{area}".encode(), "sha256") for key in keys]
    return Signer(salted, key_derivation="none", digest_method=sha256)


def _read(signer: Signer, token: str) -> dict[str, Any] | None:
    """The signature is checked before anything is inflated or parsed."""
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
