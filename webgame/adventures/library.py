"""The adventures that a server has: those shipped, and the files in its `adventures` folder."""

import logging
import re
import unicodedata
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from webgame.adventures.format.problems import BrokenAdventure, Problem
from webgame.adventures.format.reader import open_adventure
from webgame.adventures.story import Adventure, key_of
from webgame.rules.words import in_ascii
from webgame.storage.location import ADVENTURE_FILE

SHIPPED = Path(__file__).parent / "stories"
MAX_FILES = 200

_log = logging.getLogger(__name__)


class AdventureFile(NamedTuple):
    """A file in the library, with its adventure or its problems."""

    slug: str
    """Its name in addresses."""
    file: str
    adventure: Adventure | None
    problems: tuple[Problem, ...] = ()


class Library:
    """Finds adventures. It lists the folder each time, and rereads a file only if it changed."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def entries(self) -> list[AdventureFile]:
        return [_entry(slug, path) for slug, path in self._paths().items()]

    def find(self, slug: str) -> AdventureFile | None:
        path = self._paths().get(slug)
        return _entry(slug, path) if path else None

    def _paths(self) -> dict[str, Path]:
        """Each file by slug. A host's file replaces a shipped one of the same name."""
        return _listing(SHIPPED) | _listing(self._folder)


def _listing(folder: Path) -> dict[str, Path]:
    paths: dict[str, Path] = {}
    with suppress(OSError):
        for path in sorted(folder.iterdir()):
            name = ADVENTURE_FILE.fullmatch(path.name)
            if name and path.is_file() and len(paths) < MAX_FILES:
                slug = _slug(name[1])
                paths[f"{slug}-{key_of(ascii(path.name))}" if slug in paths else slug] = path
    return paths


def _slug(name: str) -> str:
    """A file's name for addresses, in plain ASCII as it is also the path of a cookie.

    A name that loses letters gets a code, so that a later file cannot come to share its address.
    """
    letters = unicodedata.normalize("NFKD", name).lower()
    words = re.findall("[a-z0-9]+", in_ascii(letters)[:32])
    whole = words and "".join(words) == "".join(filter(str.isalnum, letters))
    return "-".join(words if whole else [*words, key_of(ascii(letters))])


def _entry(slug: str, path: Path) -> AdventureFile:
    version = None
    with suppress(OSError):
        stat = path.stat()
        version = stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size
    return _read(slug, path, version)


@lru_cache(maxsize=MAX_FILES + 20)
def _read(slug: str, path: Path, version: object) -> AdventureFile:
    file = path.name.encode(errors="replace").decode()
    try:
        return AdventureFile(slug, file, open_adventure(path))
    except BrokenAdventure as broken:
        _log.warning("The adventure %s cannot be played:\n%s", path, broken)
        return AdventureFile(slug, file, None, tuple(broken.problems))
