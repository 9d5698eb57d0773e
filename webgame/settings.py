"""The server's settings, read from the environment."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Self

from webgame.rules.errors import InputError, quoted
from webgame.storage.keys import keys_in_use, refuse_if_lost
from webgame.storage.location import data_dir, database_url, setting

NAMES = (
    "DATA_DIR",
    "PUBLIC_URL",
    "PROXIES",
    "GROUP_PASSPHRASE",
    "EMBEDDERS",
    "RATE_LIMIT",
    "WORKSHOP",
    "DISCORD",
    "DATABASE_URL",
    "SECRET_KEY",
    "OLD_SECRET_KEYS",
    "DICE_KEY",
)
_PREFIX = "WEBGAME_"
_SHORT_KEY = 24
_HOST = r"(?:[a-z0-9-]+(?:\.[a-z0-9-]+)*|\[[0-9a-f:]+\])(?::\d{1,5})?"


class BadSetting(InputError):
    """An environment variable with a value that it cannot take."""


@dataclass(frozen=True)
class Settings:
    """The checked values of the `WEBGAME_` variables."""

    data_dir: Path
    secret_key: str = field(repr=False)
    old_secret_keys: tuple[str, ...] = field(repr=False)
    dice_key: bytes = field(repr=False)
    database_url: str = field(repr=False)
    """The database's URL, or "" for SQLite in the data folder."""
    group_passphrase: str = field(repr=False)
    public_url: str
    """The site's address with no closing slash, or "" if links follow each request's own."""
    embedders: tuple[str, ...]
    """The origins that may frame an embed. If empty, any may."""
    proxies: int
    """How many reverse proxies stand in front, whose forwarded headers are to be believed."""
    rate_limit: bool
    discord: bool
    """Whether groups may post to Discord."""
    workshop: bool
    """Whether packs may be made and used."""

    @classmethod
    def load(cls, environ: Mapping[str, str] = os.environ) -> Self:
        """Reads the settings. A new server gets its data folder and its keys."""
        given = partial(setting, environ)
        refuse_if_lost(environ)
        keys = keys_in_use(environ, make=True)
        assert keys
        return cls(
            data_dir=data_dir(environ),
            secret_key=keys.secret_key,
            old_secret_keys=keys.old_secret_keys,
            dice_key=keys.dice_key.encode(),
            database_url=database_url(environ),
            group_passphrase=given("GROUP_PASSPHRASE"),
            public_url=_public_url(given("PUBLIC_URL")),
            embedders=tuple(map(_origin, given("EMBEDDERS").replace(",", " ").split())),
            proxies=_proxies(given("PROXIES")),
            rate_limit=_on_or_off("RATE_LIMIT", given("RATE_LIMIT") or "on"),
            discord=_on_or_off("DISCORD", given("DISCORD") or "off"),
            workshop=_on_or_off("WORKSHOP", given("WORKSHOP") or "on"),
        )


def setting_warnings(environ: Mapping[str, str]) -> Iterator[str]:
    """Warns of settings that are allowed but are probably mistakes."""
    known = [_PREFIX + name for name in NAMES]
    for name in environ:
        if name.startswith(_PREFIX) and name not in known:
            near = get_close_matches(name, known, n=1, cutoff=0.8)
            yield f"{name} is not a setting." + (f" Did you mean {near[0]}?" if near else "")
    for name in ("SECRET_KEY", "DICE_KEY"):
        if 0 < len(setting(environ, name)) < _SHORT_KEY:
            yield f"{_PREFIX}{name} could be guessed: use {_SHORT_KEY} random characters or more."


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


def _on_or_off(name: str, text: str) -> bool:
    if text.lower() not in ("on", "true", "yes", "1", "off", "false", "no", "0"):
        raise BadSetting(f"WEBGAME_{name} must be on or off, not {quoted(text)}.")
    return text.lower() in ("on", "true", "yes", "1")
