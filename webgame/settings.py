"""What a host can set, from the environment."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Self

from platformdirs import user_data_path

from webgame.keys import Keys, kept_keys
from webgame.rules.errors import InputError, quoted

NAMES = (
    "DATA_DIR",
    "PUBLIC_URL",
    "PROXIES",
    "GROUP_PASSPHRASE",
    "EMBEDDERS",
    "RATE_LIMIT",
    "DATABASE_URL",
    "SECRET_KEY",
    "OLD_SECRET_KEYS",
    "DICE_KEY",
)
_PREFIX = "WEBGAME_"
_SHORT_KEY = 24
_HOST = r"(?:[a-z0-9-]+(?:\.[a-z0-9-]+)*|\[[0-9a-f:]+\])(?::\d{1,5})?"


class BadSetting(InputError):
    pass


@dataclass(frozen=True)
class Settings:
    data_dir: Path
    secret_key: str = field(repr=False)
    old_secret_keys: tuple[str, ...] = field(repr=False)
    dice_key: bytes = field(repr=False)
    database_url: str = field(repr=False)
    """Empty for SQLite in the data folder."""
    group_passphrase: str = field(repr=False)
    public_url: str
    """Without a closing slash. Empty if links should follow each request's own address."""
    embedders: tuple[str, ...]
    """The origins that may frame an embed. Empty for anyone."""
    proxies: int
    """How many reverse proxies stand in front, whose forwarded headers are to be believed."""
    rate_limit: bool

    @classmethod
    def load(cls, environ: Mapping[str, str] = os.environ) -> Self:
        """Makes the data folder, and any keys that the environment does not give."""
        setting = partial(_setting, environ)
        keys = keys_in_use(environ, make=True)
        assert keys
        return cls(
            data_dir=data_dir(environ),
            secret_key=keys.secret_key,
            old_secret_keys=keys.old_secret_keys,
            dice_key=keys.dice_key.encode(),
            database_url=database_url(environ),
            group_passphrase=setting("GROUP_PASSPHRASE"),
            public_url=_public_url(setting("PUBLIC_URL")),
            embedders=tuple(map(_origin, setting("EMBEDDERS").replace(",", " ").split())),
            proxies=_proxies(setting("PROXIES")),
            rate_limit=_switch("RATE_LIMIT", setting("RATE_LIMIT") or "on"),
        )


def data_dir(environ: Mapping[str, str] = os.environ) -> Path:
    chosen = _setting(environ, "DATA_DIR")
    return Path(chosen).expanduser().absolute() if chosen else user_data_path("webgame", False)


def given_keys(environ: Mapping[str, str]) -> Keys:
    """Those that the environment sets. The others are empty."""
    secret, old = _setting(environ, "SECRET_KEY"), _setting(environ, "OLD_SECRET_KEYS")
    if "," in secret:
        raise BadSetting(
            "WEBGAME_SECRET_KEY takes one key, with no comma. "
            "Earlier keys go in WEBGAME_OLD_SECRET_KEYS."
        )
    olds = tuple(filter(None, map(str.strip, old.split(","))))
    return Keys(secret, _setting(environ, "DICE_KEY"), olds)


def keys_in_use(environ: Mapping[str, str], *, make: bool) -> Keys | None:
    """The environment's, and for the rest the data folder's. None if they are yet to be made."""
    given = given_keys(environ)
    if given.secret_key and given.dice_key:
        return given
    if not (kept := kept_keys(data_dir(environ), make=make)):
        return None
    # A signing key in the environment retires all of the file's, so that a leak can be ended.
    old = given.old_secret_keys + (() if given.secret_key else kept.old_secret_keys)
    return Keys(given.secret_key or kept.secret_key, given.dice_key or kept.dice_key, old)


def database_url(environ: Mapping[str, str]) -> str:
    return _setting(environ, "DATABASE_URL")


def doubts(environ: Mapping[str, str]) -> Iterator[str]:
    """What is allowed, but is probably a mistake."""
    known = [_PREFIX + name for name in NAMES]
    for name in environ:
        if name.startswith(_PREFIX) and name not in known:
            near = get_close_matches(name, known, n=1, cutoff=0.8)
            yield f"{name} is not a setting." + (f" Did you mean {near[0]}?" if near else "")
    for name in ("SECRET_KEY", "DICE_KEY"):
        if 0 < len(_setting(environ, name)) < _SHORT_KEY:
            yield f"{_PREFIX}{name} could be guessed: use {_SHORT_KEY} random characters or more."


def _setting(environ: Mapping[str, str], name: str) -> str:
    return environ.get(_PREFIX + name, "").strip()


def _public_url(text: str) -> str:
    if text and not re.fullmatch(
        rf"https?://{_HOST}(/[\w.~-]+)*/?", text, re.ASCII | re.IGNORECASE
    ):
        raise BadSetting(
            f"WEBGAME_PUBLIC_URL must look like https://example.org/dice, not {quoted(text)}."
        )
    return text.rstrip("/")


def _origin(text: str) -> str:
    origin = text.lower().rstrip("/")
    if not re.fullmatch(rf"https?://(\*\.)?{_HOST}", origin):
        raise BadSetting(
            f"WEBGAME_EMBEDDERS takes origins such as https://blog.example.org, not {quoted(text)}."
        )
    return origin


def _proxies(text: str) -> int:
    if not re.fullmatch("[0-9]?", text):
        raise BadSetting(f"WEBGAME_PROXIES is a count of proxies from 0 to 9, not {quoted(text)}.")
    return int(text or 0)


def _switch(name: str, text: str) -> bool:
    if text.lower() not in ("on", "true", "yes", "1", "off", "false", "no", "0"):
        raise BadSetting(f"WEBGAME_{name} must be on or off, not {quoted(text)}.")
    return text.lower() in ("on", "true", "yes", "1")
