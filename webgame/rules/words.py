"""Helpers for writing English and for normalising typed text."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from webgame.rules.errors import Unreadable, quoted

NAME_BYTES = 40

_PLAIN = str.maketrans(
    dict.fromkeys("−–—‐‑‒➖", "-") | dict.fromkeys("\u200b\u200e\u200f\u2060\ufe0f\ufeff")
)


def folded(text: str) -> str:
    """Typed text without its differences of case, width, dash and invisible marks."""
    lower = unicodedata.normalize("NFKC", text).lower().translate(_PLAIN)
    return unicodedata.normalize("NFKC", lower).strip()


def in_ascii(text: str) -> str:
    """Text in ASCII, for addresses and file names: accents come off, and other scripts go."""
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()


def one_line(text: str) -> str:
    """Reads a name of any length, which must be printable, and puts it on one line."""
    name = " ".join(unicodedata.normalize("NFC", text.replace("\ufeff", "")).split())
    if any(unicodedata.category(char) in ("Cc", "Cs") for char in name):
        raise Unreadable(f"The name {quoted(name)} holds a character that cannot be shown.")
    return name


def read_name(text: str) -> str:
    """Reads the name of a piece of gear or the like. Cookies hold it, so its limit is in bytes."""
    name = one_line(text)
    if advice := how_to_shorten(name, NAME_BYTES):
        raise Unreadable(f"The name {quoted(name)} is too long. {advice}")
    return name


def how_to_shorten(name: str, most_bytes: int) -> str:
    """Says how many characters to cut to fit a limit in UTF-8 bytes, or "" if the name fits."""
    extra = len(name) - len(name.encode()[:most_bytes].decode(errors="ignore"))
    if not extra:
        return ""
    others = "" if name.isascii() else ", and accents, emoji and other scripts take more"
    return f"Cut {counted(extra, 'character')}: there is room for {most_bytes} letters{others}."


def listed(items: Iterable[object], last: str = "and") -> str:
    """Items as an English list, such as "3, 4 and 6"."""
    words = [str(item) for item in items]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(count: int, one: str, many: str = "") -> str:
    """A count with its noun, such as "1 die" or "2 dice"."""
    return f"{count} {one if count == 1 else many or one + 's'}"


def tallied(items: Iterable[str]) -> list[str]:
    """Each different item once, with its count, such as ".45 ×3"."""
    return [f"{item} ×{count}" if count > 1 else item for item, count in Counter(items).items()]


def csv_cell(text: str) -> str:
    """Escapes a CSV cell with an apostrophe wherever a spreadsheet could start a formula.

    That is also after a semicolon, at which many locales split cells.
    """
    return re.sub(r"""(?:^|(?<=;))(?=[\s"]*[-=+@＝＋－＠])""", "'", text)


def signed(number: object) -> str:
    """A number with a true minus sign."""
    return str(number).replace("-", "−")
