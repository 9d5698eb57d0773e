"""Rolls, and their two sources: derived from the server's key, or typed in by a player."""

import hmac
import re
from collections.abc import Callable
from itertools import count

from webgame.rules.errors import Unreadable, quoted
from webgame.rules.words import folded

Roll = tuple[int, ...]
Source = Callable[[int], int]
"""Draws a uniform integer from 0 up to, but not including, its argument."""

FACES = range(1, 7)
MAX_TYPED = 60

_SPAN = 2**64
_PICTURES = str.maketrans("⚀⚁⚂⚃⚄⚅", "123456")


def keyed_source(key: bytes, scope: str, seed: str, roll: int, again: bool = False) -> Source:
    """The random source for one roll: always the same, and unknowable without the key.

    Dice of that roll that are picked up and rolled `again` have a source of their own.
    This is version 1 of a stored format. Games in progress and past dailies depend on it.
    """
    draws, name = count(), f"{roll} again" if again else roll

    def draw(bound: int) -> int:
        while True:
            message = f"dice 1\n{scope}\n{seed}\n{name}\n{next(draws)}".encode()
            number = int.from_bytes(hmac.digest(key, message, "sha256")[:8])
            if number < _SPAN - _SPAN % bound:  # The remainder above would favour low numbers.
                return number % bound

    return draw


def read_roll(text: str) -> Roll:
    """Reads a roll of physical dice as people type it: `3 6 4 1`, `3,6,4,1` or `3641`."""
    if len(text) > MAX_TYPED:
        raise Unreadable(f"That is too long for a roll: the limit is {MAX_TYPED} characters.")
    words = re.findall(r"[a-z]+|[^\s,;.+&/-]", folded(text).translate(_PICTURES))
    faces = [word for word in words if word != "and"]
    if not faces:
        raise Unreadable("Roll your dice, and type the number that each one shows.")
    for face in faces:
        if face not in list("123456"):
            raise Unreadable(f"A die shows 1 to 6, not {quoted(face)}.")
    return tuple(map(int, faces))
