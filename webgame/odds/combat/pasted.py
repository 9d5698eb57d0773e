"""Reads lists pasted from notes, spreadsheets and Markdown tables."""

import re
from collections.abc import Callable
from typing import TypeVar

from webgame.rules.words import folded

T = TypeVar("T")

_BULLET = re.compile(r"^[\s\ufeff]*(?:(?:[-*+•·–—]|\d{1,2}[.)])\s+)+")
_CELL_EDGE = re.compile(r'\||(?<![^,;\t\ufeff])"|"(?![^,;\t])')
_HEADING = re.compile(
    r"(?:[\s,;:#=-]|names?|weapons?|dice|pool|tags?|ammo|opponents?|enem(?:y|ies)|targets?|sep)*"
)


def pasted(read: Callable[[str], T]) -> Callable[[str], list[T]]:
    """Wraps `read` to ignore a line's bullet, quotes and table rules, and to skip headings."""

    def read_line(line: str) -> list[T]:
        bare = _BULLET.sub("", _CELL_EDGE.sub(" ", line))
        return [] if _HEADING.fullmatch(folded(bare)) else [read(bare)]

    return read_line
