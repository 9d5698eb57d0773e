"""Adventures' file names: as a zip holds them, and as this system can."""

import errno
import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote, unquote

from webgame.rules.words import in_ascii

_ON_WINDOWS = os.name == "nt"
# Windows takes some of these without an error, for a folder, a drive, a stream or a device.
_NOT_ON_WINDOWS = re.compile(
    r'[\0-\x1f<>:"\\|?*]|[. ]$|^(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\.|$)',
    re.IGNORECASE,
)
_BAD_NAME = (errno.EEXIST, errno.EILSEQ, errno.EINVAL, errno.ENAMETOOLONG)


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


def local(names: Collection[str], folder: Path) -> dict[str, str]:
    """What each file can be called on the folder's disk: its own name, wherever that works.

    Each is tried out, as disks differ in the letters, the length and the case that they keep.
    """
    with TemporaryDirectory(dir=folder, prefix=".names-") as trial:
        chosen = {name: name for name in names if _claim(trial, name)}
        for name in [name for name in names if name not in chosen]:
            free = (other for other in _stand_ins(name, len(names)) if _claim(trial, other))
            if not (stand_in := next(free, None)):
                raise OSError(errno.EINVAL, "The disk takes no name for this file", name)
            chosen[name] = stand_in
    return chosen


def _claim(folder: str, name: str) -> bool:
    if _ON_WINDOWS and _NOT_ON_WINDOWS.search(name):
        return False
    try:
        Path(folder, name).touch(exist_ok=False)
    except UnicodeError:
        return False
    except OSError as error:
        if error.errno not in _BAD_NAME:
            raise
        return False
    return True


def _stand_ins(name: str, others: int) -> Iterator[str]:
    """The first has the same letters and digits, and so as a rule the same address."""
    plain = re.sub(r"[^\w .-]|[. ]$", "_", in_ascii(name))
    plain = plain if len(plain) <= 100 else plain[:80] + plain[-20:]
    yield plain if plain[:1] not in ("", ".") else f"adventure{plain}"
    yield from (f"{number}-{plain}" for number in range(2, others + 2))
