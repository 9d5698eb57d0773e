"""Writes and reads the backup file. Version 1 is a zip of:

webgame-backup.json   {"version": 1, "made": "2026-01-31T04:00:00+00:00", "adventures": 2}
keys.json             the keys in use, as the data folder keeps them
groups.jsonl          a snapshot of the database
adventures/NAME       each file of that folder, named by `file_names.escape`
"""

import json
import os
import stat
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from webgame.rules.errors import InputError, quoted
from webgame.storage import file_names
from webgame.storage.keys import KEYS_FILE, Keys

VERSION = 1
MAX_BYTES = 10**10
"""The largest size of the file, and of all of it unpacked. It has room for the largest packs."""
MAX_ADVENTURES = 1000
MAX_PART_BYTES = 10**6
"""The largest size of each part but the snapshot, as those are read into memory."""
MAX_RATIO = 200
"""The most that a snapshot may have been compressed. Real ones shrink about tenfold."""
_BLANKS = b" \t\v\f" * 64
"""Translates any byte to white space."""

_MANIFEST, _SNAPSHOT, _ADVENTURES = "webgame-backup.json", "groups.jsonl", "adventures/"


class BadBackup(InputError):
    """A backup file that is damaged, unsafe, too large or too new."""


@dataclass(frozen=True)
class BackupContents:
    keys: Keys
    adventures: Mapping[str, bytes]
    snapshot: IO[bytes]


class SnapshotWriter:
    """Writes the snapshot's part of a zip, and keeps it within `MAX_RATIO`."""

    def __init__(self, part: IO[bytes], file: IO[bytes]) -> None:
        self._part, self._file = part, file
        self._start, self._size = file.tell(), 0

    def write(self, data: bytes) -> None:
        self._size += self._part.write(data)

    def pad(self) -> None:
        """Adds blank lines that cannot shrink, if repetitive packs made the rest shrink too far."""
        while self._size > max(MAX_RATIO * (self._file.tell() - self._start), MAX_PART_BYTES):
            self.write(os.urandom(10_000).translate(_BLANKS) + b"\n")


@contextmanager
def writing(
    file: IO[bytes], keys: Keys, adventures: Mapping[str, bytes]
) -> Iterator[SnapshotWriter]:
    """Writes a backup, and yields the stream to write the database's snapshot to."""
    now = datetime.now(UTC)

    def part(name: str) -> ZipInfo:
        info = ZipInfo(name, now.timetuple()[:6])
        info.compress_type = ZIP_DEFLATED
        info.external_attr = (stat.S_IFREG | 0o600) << 16  # Private if unpacked by hand, too.
        return info

    with ZipFile(file, "w") as archive:
        manifest = {"version": VERSION, "made": now.isoformat(timespec="seconds")}
        archive.writestr(part(_MANIFEST), json.dumps(manifest | {"adventures": len(adventures)}))
        archive.writestr(part(KEYS_FILE), keys.dump())
        for name, content in adventures.items():
            archive.writestr(part(_ADVENTURES + file_names.escape(name)), content)
        with archive.open(part(_SNAPSHOT), "w", force_zip64=True) as snapshot:
            yield (writer := SnapshotWriter(snapshot, file))
            writer.pad()
        _checked_parts(archive)  # Better to fail now than on the day it is needed.


@contextmanager
def reading(path: Path) -> Iterator[BackupContents]:
    """Opens a backup. Sizes are checked before unpacking, and checksums before it yields."""
    if not stat.S_ISREG((found := path.stat()).st_mode):
        raise BadBackup(f"{path} is not a file.")
    _check_size("The backup", found.st_size, MAX_BYTES)
    with path.open("rb") as file:
        try:
            archive = ZipFile(file)
            parts = _checked_parts(archive)
            _check_manifest(archive.read(parts.pop(_MANIFEST)), _count_adventures(parts))
            snapshot = parts.pop(_SNAPSHOT)
            with archive.open(snapshot) as stream:
                while stream.read(2**20):
                    pass
            keys = Keys.parse(archive.read(parts.pop(KEYS_FILE)))
            adventures = {_file_name(name): archive.read(info) for name, info in parts.items()}
        except BadBackup:
            raise
        except (BadZipFile, EOFError, KeyError, OSError, RuntimeError, ValueError, zlib.error):
            keys = None
        if not keys:
            raise BadBackup(f"{path} is damaged, or was not made by `webgame backup`.")
        with archive.open(snapshot) as stream:
            yield BackupContents(keys, adventures, stream)


def _checked_parts(archive: ZipFile) -> dict[str, ZipInfo]:
    """The backup's checked parts by name, also from inside a folder if it was zipped again."""
    manifests = (name for name in archive.namelist() if name.rpartition("/")[2] == _MANIFEST)
    root = min(manifests, key=len, default="").removesuffix(_MANIFEST)
    parts = {}
    for info in archive.infolist():
        name = info.filename.removeprefix(root)
        if name.startswith(_ADVENTURES) and not (info.is_dir() or name.endswith("/.DS_Store")):
            if not file_names.is_plain(name.removeprefix(_ADVENTURES)):
                raise _unsafe(name)
        elif name not in (_MANIFEST, KEYS_FILE, _SNAPSHOT):
            continue
        if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # Others unpack without bound.
            raise BadBackup("The backup was packed again with a method other than Deflate.")
        allowed = MAX_RATIO * info.compress_size if name == _SNAPSHOT else 0
        _check_size(f"The backup's {quoted(name)}", info.file_size, max(allowed, MAX_PART_BYTES))
        parts[name] = info
    if _count_adventures(parts) > MAX_ADVENTURES:
        raise BadBackup(f"The backup holds too many adventures: the limit is {MAX_ADVENTURES:,}.")
    _check_size("The backup, unpacked,", sum(i.file_size for i in parts.values()), MAX_BYTES)
    return parts


def _file_name(part: str) -> str:
    name = file_names.unescape(part.removeprefix(_ADVENTURES))
    if not file_names.is_file_name(name):
        raise _unsafe(part)
    return name


def _unsafe(part: str) -> BadBackup:
    return BadBackup(f"The backup holds a file with the unsafe name {quoted(part)}.")


def _check_size(what: str, size: int, most: int) -> None:
    if size > most:
        raise BadBackup(f"{what} is too large: {size:,} bytes, where the limit is {most:,}.")


def _count_adventures(parts: Mapping[str, ZipInfo]) -> int:
    return sum(name.startswith(_ADVENTURES) for name in parts)


def _check_manifest(manifest: bytes, adventures: int) -> None:
    """Checks the version and the count of adventures, as a zip's list of names has no checksum."""
    match json.loads(manifest):
        case {"version": int(version)} if version > VERSION:
            raise BadBackup("This backup is from a later release. Upgrade webgame first.")
        case {"version": int(), "adventures": int(saved)} if saved <= adventures:
            return
    raise ValueError(manifest)
