"""Converts adventures' file names to what a zip can hold, and to what this system allows."""

import os
import re
import sys
import unicodedata
from collections.abc import Collection, Iterator
from itertools import count
from urllib.parse import quote, unquote

from webgame.rules.words import in_ascii

_SYSTEM = sys.platform
# Windows takes some of these without an error, for a folder, a drive, a stream or a device.
_NOT_ON_WINDOWS = re.compile(
    r'[\0-\x1f<>:"\\|?*]|[. ]$|^(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\.|$)',
    re.IGNORECASE,
)


def escape(name: str) -> str:
    """Percent-encodes what a zip cannot hold, or what could lead out of a folder somewhere."""
    return "".join(
        char if char.isprintable() and char not in "%:\\" else quote(char, errors="surrogatepass")
        for char in name
    )


def unescape(part: str) -> str:
    return unquote(part, errors="surrogatepass")


def is_plain(part: str) -> bool:
    """Whether a name in a zip is, on every system, a visible file that stays in its folder."""
    return part.isprintable() and bool(re.fullmatch(r"[^./\\:][^/\\:]*", part))


def is_file_name(name: str) -> bool:
    """Whether some system could have listed this name as a visible file."""
    return bool(re.fullmatch(r"[^./\0][^/\0]*", name))


def local(names: Collection[str]) -> dict[str, str]:
    """Maps each name to itself or, if this system refuses it or it is taken, to one in ASCII."""
    taken: set[str] = set()

    def claim(name: str) -> bool:
        # Only Linux tells names apart by their case, or by how an accent is encoded.
        key = name if _SYSTEM == "linux" else unicodedata.normalize("NFD", name).casefold()
        if key in taken or not _is_allowed(name):
            return False
        taken.add(key)
        return True

    kept = {name: name for name in names if claim(name)}
    return {name: kept.get(name) or next(filter(claim, _ascii_names(name))) for name in names}


def _is_allowed(name: str) -> bool:
    if _SYSTEM == "win32" and _NOT_ON_WINDOWS.search(name):
        return False
    try:
        return len(os.fsencode(name) if _SYSTEM == "linux" else name.encode()) <= 255
    except UnicodeError:
        return False


def _ascii_names(name: str) -> Iterator[str]:
    """Names to try instead. The first keeps the letters and digits, and so usually the address."""
    plain = re.sub(r"[^\w .-]|[. ]$", "_", in_ascii(name))
    plain = plain if len(plain) <= 100 else plain[:80] + plain[-20:]
    yield plain if plain[:1] not in ("", ".") else f"adventure{plain}"
    yield from (f"{number}-{plain}" for number in count(2))
