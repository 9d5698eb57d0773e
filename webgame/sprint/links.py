"""The code in a link that gives a friend the same puzzles, such as `1-t14-9f3ac210`.

It is the course's version, `t` (timed) or `u` (untimed) with the score to beat, and the seed. It is
not signed, so that it opens on any server. The seed is last, so that a link cut short is refused.
"""

import re
from typing import NamedTuple, Self

from webgame.rules.errors import Unreadable
from webgame.sprint.course import LENGTH, SEED, VERSION


class Dare(NamedTuple):
    """A course, and what someone scored on it."""

    seed: str
    timed: bool
    score: int

    @property
    def code(self) -> str:
        return f"{VERSION}-{'t' if self.timed else 'u'}{self.score}-{self.seed}"

    @classmethod
    def read(cls, code: str) -> Self:
        """Reads a code, less any punctuation that came with it from the end of a sentence."""
        code = code.lower().rstrip(".,;:!?)")
        version = re.match("([0-9]{1,3})-", code)
        if version and int(version[1]) > VERSION:
            raise Unreadable("This sprint's link is from a newer release than this server has.")
        found = re.fullmatch(f"{VERSION}-([tu])([0-9]{{1,2}})-({SEED})", code)
        if not found:
            raise Unreadable("This sprint's link is damaged. Perhaps only part of it was copied.")
        if int(found[2]) > LENGTH:
            raise Unreadable(f"This sprint's link is damaged: no score is more than {LENGTH}.")
        return cls(found[3], found[1] == "t", int(found[2]))
