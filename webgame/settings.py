"""What a host can set, from the environment, and the keys kept in the data folder."""

import json
import os
import re
import secrets
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from platformdirs import user_data_path

from webgame.rules.errors import InputError, quoted

KEYS_FILE = "keys.json"
_KEYS_VERSION = 1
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

        def setting(name: str) -> str:
            return environ.get(f"WEBGAME_{name}", "").strip()

        folder = data_dir(environ)
        keys = {"secret_key": setting("SECRET_KEY"), "dice_key": setting("DICE_KEY")}
        if not all(keys.values()):
            keys = _kept_keys(folder) | {name: key for name, key in keys.items() if key}
        return cls(
            data_dir=folder,
            secret_key=keys["secret_key"],
            old_secret_keys=tuple(
                filter(None, map(str.strip, setting("OLD_SECRET_KEYS").split(",")))
            ),
            dice_key=keys["dice_key"].encode(),
            database_url=setting("DATABASE_URL"),
            group_passphrase=setting("GROUP_PASSPHRASE"),
            public_url=_public_url(setting("PUBLIC_URL")),
            embedders=tuple(map(_origin, setting("EMBEDDERS").replace(",", " ").split())),
            proxies=_proxies(setting("PROXIES")),
            rate_limit=_switch("RATE_LIMIT", setting("RATE_LIMIT") or "on"),
        )


def data_dir(environ: Mapping[str, str] = os.environ) -> Path:
    chosen = environ.get("WEBGAME_DATA_DIR", "").strip()
    return Path(chosen).expanduser().absolute() if chosen else user_data_path("webgame", False)


def _kept_keys(folder: Path) -> dict[str, str]:
    path = folder / KEYS_FILE
    try:
        if not path.exists():
            _make_keys(path)
        kept = json.loads(path.read_bytes())
    except OSError as error:
        raise BadSetting(f"The data folder {folder} cannot be used: {error.strerror}.") from None
    except ValueError:
        kept = None
    match kept:
        case {"version": version, "secret_key": str(secret), "dice_key": str(dice)} if (
            version == _KEYS_VERSION and secret and dice
        ):
            return {"secret_key": secret, "dice_key": dice}
    raise BadSetting(
        f"{path} is damaged, or from a later release. Restore it from a backup. "
        "Deleting it makes new keys, which ends every game in progress."
    )


def _make_keys(path: Path) -> None:
    """The file appears whole and private, and of servers that start together only one writes it."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    keys = {"secret_key": secrets.token_urlsafe(32), "dice_key": secrets.token_urlsafe(32)}
    handle, draft = tempfile.mkstemp(dir=path.parent)
    with os.fdopen(handle, "w") as file:
        json.dump({"version": _KEYS_VERSION, **keys}, file, indent=2)
        file.flush()
        os.fsync(handle)
    try:
        with suppress(FileExistsError):
            os.link(draft, path)
        os.unlink(draft)
    except OSError:  # Some file systems have no hard links.
        os.replace(draft, path)


def _public_url(text: str) -> str:
    if text and not re.fullmatch(rf"https?://{_HOST}(/[\w.~/-]*)?", text, re.ASCII | re.IGNORECASE):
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
