"""Turns plain text into the content of a Discord message."""

import re
from collections.abc import Sequence
from itertools import accumulate

MAX_CONTENT = 2000
"""The most characters in a message."""
_MAX_LINE = 900
"""The most characters kept of a line. Escaped, it is at most twice as long, and so still fits."""

# A full stop or colon matters only inside a link or an emoji's name, or after a list's number.
_SPECIAL = re.compile(r"[\\*_~|`<>\[\]()#@/+-]|[.:](?=\S)|(?<=\d)\.(?= )")


def escaped(text: str) -> str:
    """Text as one line that Discord shows as it is, with no formatting, link or mention."""
    line = " ".join(text.split())
    if len(line) > _MAX_LINE:
        line = f"{line[:_MAX_LINE]}…"
    return _SPECIAL.sub(r"\\\g<0>", line)


def count_that_fit(lines: Sequence[str], room: int = MAX_CONTENT) -> int:
    """How many of the first lines fit in a message. An emoji counts twice, as in UTF-16."""
    ends = accumulate(len(line.encode("utf-16-le")) // 2 + len("\n") for line in lines)
    return sum(end - len("\n") <= room for end in ends)
