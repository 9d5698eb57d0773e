"""A server's secrets, and the private file in the data folder that keeps them."""

import json
import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO, Self

from webgame.rules.errors import InputError

KEYS_FILE = "keys.json"
_VERSION = 1


class BadKeys(InputError):
    pass


@dataclass(frozen=True, repr=False)
class Keys:
    secret_key: str
    dice_key: str
    old_secret_keys: tuple[str, ...] = ()

    @classmethod
    def new(cls) -> Self:
        return cls(secrets.token_urlsafe(32), secrets.token_urlsafe(32))

    @classmethod
    def parse(cls, data: bytes) -> Self | None:
        with suppress(ValueError, RecursionError):
            match kept := json.loads(data):
                case {"version": version, "secret_key": str(secret), "dice_key": str(dice)}:
                    old = kept.get("old_secret_keys", [])
                    if version == _VERSION and isinstance(old, list):
                        keys = [secret, dice, *old]
                        if all(isinstance(key, str) and key.encode() for key in keys):
                            return cls(secret, dice, tuple(old))
        return None

    def dump(self) -> bytes:
        return json.dumps({"version": _VERSION, **asdict(self)}, indent=2).encode() + b"\n"


def kept_keys(folder: Path, *, make: bool) -> Keys | None:
    path = folder / KEYS_FILE
    try:
        if not path.exists():
            if not make:
                return None
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            # Of servers that start together, only the first writes it.
            with suppress(FileExistsError), private_file(path, replace=False) as file:
                file.write(Keys.new().dump())
        keys = Keys.parse(path.read_bytes())
    except OSError as error:
        raise BadKeys(f"The data folder {folder} cannot be used: {error.strerror}.") from None
    if not keys:
        raise BadKeys(
            f"{path} is damaged, or from a later release. Restore it from a backup. "
            "Deleting it makes new keys, which ends every game in progress."
        )
    return keys


@contextmanager
def private_file(path: Path, *, replace: bool) -> Iterator[IO[bytes]]:
    """A file for its owner alone. It appears whole when the block ends well, or not at all."""
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=".draft-")
    try:
        with os.fdopen(handle, "wb") as file:
            yield file
            file.flush()
            os.fsync(handle)
        if not replace:
            try:
                os.link(draft, path)
                return
            except OSError:  # Some file systems have no hard links.
                if path.exists():
                    raise FileExistsError(path) from None
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)
