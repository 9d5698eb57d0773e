"""An option for a list that is pasted into a box on a form, and kept in links as notation."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple

from webgame.rules.errors import BadOption, InputError, quoted
from webgame.rules.gear.pasted import PastedList, text_to_paste
from webgame.rules.options import MAX_TEXT, Many
from webgame.rules.words import folded

_BULLET = re.compile(r"^[\s\ufeff]*(?:(?:[-*+•·–—]|\d{1,2}[.)])\s+)+")
_CELL_EDGE = re.compile(r'\||(?<![^,;\t\ufeff])"|"(?![^,;\t])')
_HEADING = re.compile(
    r"(?:[\s,;:#=-]|names?|weapons?|dice|pool|tags?|ammo|opponents?|enem(?:y|ies)|targets?|sep)*"
)


def line_of_link(read: Callable[[str], Any]) -> Callable[[str], list[Any]]:
    """Wraps `read` to ignore a line's bullet, quotes and table rules, and to skip headings.

    Older links hold lists just as they were pasted, so this must not change.
    """

    def read_line(line: str) -> list[Any]:
        bare = _BULLET.sub("", _CELL_EDGE.sub(" ", line))
        return [] if _HEADING.fullmatch(folded(bare)) else [read(bare)]

    return read_line


@lru_cache(maxsize=32)  # A form sends its boxes again whenever any other field changes.
def _read_once(read: Callable[[str], PastedList[Any]], text: str) -> PastedList[Any]:
    return read(text)


class BoxContents(NamedTuple):
    """The text in a paste box, and how it was read."""

    text: str
    pasted: PastedList[Any] = PastedList()


@dataclass(frozen=True, kw_only=True)
class PasteBox(Many):
    """A list whose box is read more loosely than its parameter in a link.

    The form sends `marker` after the box's text, which tells the two apart. It is no notation,
    so no link that worked can hold it.
    """

    read_pasted: Callable[[str], PastedList[Any]]
    marker: ClassVar[str] = "pasted"
    widget = "paste"

    def read(self, texts: list[str]) -> tuple[Any, ...]:
        if texts[-1] != self.marker:
            return super().read(texts)
        if not texts[:-1]:
            assert isinstance(self.default, list)
            return super().read(self.default)
        pasted = _read_once(self.read_pasted, "\n".join(texts[:-1]))
        for row in pasted.unread:
            raise BadOption(f"Line {row.line}, {quoted(row.text)}: {row.problem}")
        if not pasted.entries:
            super().read(
                texts[:-1]
            )  # All was left out as titles or notes. This says what it lacks.
        return super().read(self.write(pasted.entries))

    def write(self, value: tuple[Any, ...]) -> list[str]:
        # A link's line loses a quote at its very start, so a space goes before it.
        return [" " * line.startswith('"') + line for line in super().write(value)]

    def contents(self, texts: list[str]) -> BoxContents:
        """What the box shows for a form's or a link's texts. It reads back as the same list."""
        from_box = texts[-1:] == [self.marker]
        text = "\n".join(texts[:-1] if from_box else texts)
        if len(text) <= MAX_TEXT:
            with suppress(InputError):
                if not from_box:
                    text = "\n".join(map(text_to_paste, super().read(texts)))
                return BoxContents(text, _read_once(self.read_pasted, text))
        return BoxContents(text)
