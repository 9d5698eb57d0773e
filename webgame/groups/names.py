"""Nicknames and titles, as people type them."""

import unicodedata

from webgame.groups import limits
from webgame.rules.errors import Unreadable, in_field
from webgame.rules.words import counted, folded, one_line

MAX_TYPED = 1000

# These would reorder the text around a name.
_DIRECTION_MARKS = dict.fromkeys([*range(0x202A, 0x202F), *range(0x2066, 0x206A)])
_BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"


def read_nickname(text: str) -> str:
    return _read(text, "nickname", "nickname", limits.NICKNAME_LENGTH)


def read_group_name(text: str) -> str:
    return _read(text, "name", "name for the group", limits.TITLE_LENGTH)


def read_title(text: str) -> str:
    return _read(text, "title", "title", limits.TITLE_LENGTH)


def likeness(name: str) -> str:
    """A name without its case, spacing and invisible marks, by which to compare it."""
    return "".join(
        char
        for char in folded(name).casefold()
        if unicodedata.category(char) not in ("Cf", "Zs") and char not in _BLANK_LETTERS
    )


def _read(text: str, field: str, what: str, most: int) -> str:
    if len(text) > MAX_TYPED:
        raise Unreadable(
            f"That {what} is far too long: there is room for {most} characters.", field=field
        )
    with in_field(field):
        name = one_line(text.translate(_DIRECTION_MARKS))
    if len(name) > most:
        cut = counted(len(name) - most, "character")
        raise Unreadable(
            f"That {what} is too long. Cut {cut}: there is room for {most}.", field=field
        )
    if all(unicodedata.category(char) == "Mn" for char in likeness(name)):
        raise Unreadable(f"Type a {what}.", field=field)
    return name
