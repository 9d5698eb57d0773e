"""The parts of a draft that have a page each, such as a scene or one of its choices."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

from webgame.adventures.format.problems import Place
from webgame.adventures.format.reader import MAX_SCENES, default_title
from webgame.packs.editor.document import value_at

NOUNS = {
    "characters": "character",
    "items": "item",
    "scenes": "scene",
    "decks": "deck",
    "endings": "ending",
    "weapons": "weapon",
    "opponents": "opponent",
    "choices": "choice",
    "asides": "aside",
}
"""The word for one entry, by the key that holds them in the file."""
GEAR = "weapons", "opponents"
"""The lists of notation, which have one page for all their entries."""
DESTINATIONS = "scenes", "decks", "endings"
WITH_IDS = "characters", "items", *DESTINATIONS
LISTS = {"scenes": ("choices", "asides"), "endings": ("asides",)}
"""The numbered entries that a part may hold."""

_MAX_LISTED = 2 * MAX_SCENES
"""The most entries that are listed, as a source may hold thousands past its limits."""


@dataclass(frozen=True, eq=False)
class Part:
    """A table of a draft. With no `place` it is the top of the file."""

    values: Mapping[str, Any]
    """The whole draft."""
    place: Place = ()

    @cached_property
    def table(self) -> dict[str, Any]:
        found = value_at(self.values, self.place)
        return found if isinstance(found, dict) else {}

    @property
    def exists(self) -> bool:
        match self.place:
            case ():
                return True
            case (kind,):
                return kind in GEAR
            case (kind, str(name)) if kind in WITH_IDS and re.fullmatch(r"[\w-]{1,40}", name):
                return isinstance(value_at(self.values, self.place), dict)
            case (str(kind), _, key, int()) if key in LISTS.get(kind, ()):
                return self.parent.exists and isinstance(value_at(self.values, self.place), dict)
        return False

    @property
    def kind(self) -> str:
        """Its key in `NOUNS`, or "" for the top."""
        return str(self.place[2 if self.place[2:] else 0]) if self.place else ""

    @property
    def noun(self) -> str:
        return NOUNS.get(self.kind, "pack")

    @property
    def id(self) -> str:
        """Its id or, for a choice or an aside, that of its scene or ending."""
        return str(self.place[1]) if self.place[1:] else ""

    @property
    def number(self) -> int:
        """Its position in its list from 1, or 0 if it is in none."""
        return int(self.place[3]) + 1 if self.place[3:] else 0

    @cached_property
    def name(self) -> str:
        """What its author knows it by."""
        if len(self.place) < 2:
            return self.kind.capitalize() or "Pack"
        given = self.table.get("text" if self.number else "title") or self.table.get("name")
        text = " ".join(given.split()) if isinstance(given, str) else ""
        if len(text) > 80:
            return text[:79] + "…"
        return text or (
            f"{self.noun} {self.number}".capitalize() if self.number else default_title(self.id)
        )

    @property
    def parent(self) -> "Part":
        return Part(self.values, self.place[:-2])

    def children(self, kind: str) -> list["Part"]:
        entries = self.table.get(kind)
        keys: Iterable[str | int] = (
            range(len(entries)) if isinstance(entries, list) else self.ids(kind)
        )
        parts = (Part(self.values, (*self.place, kind, key)) for key in islice(keys, _MAX_LISTED))
        return [part for part in parts if part.exists]

    def ids(self, kind: str) -> list[str]:
        entries = self.table.get(kind)
        return list(islice(entries, _MAX_LISTED)) if isinstance(entries, dict) else []

    def holding(self, place: Place) -> "Part":
        """The innermost part of the same draft that holds a place."""
        parts = (Part(self.values, place[:depth]) for depth in (4, 2, 1, 0))
        return next(part for part in parts if part.exists)


_REFERRING_KEYS = {
    **dict.fromkeys(DESTINATIONS, ("go", "start", "scenes")),
    "characters": ("character",),
    "items": ("items", "spend", "drop"),
    "weapons": ("weapon",),
    "opponents": ("opponent",),
}


def references(values: Mapping[str, Any], kind: str, name: str) -> list[Place]:
    """The places of the values that name an id, alone or in a list."""
    return [place for place, names in named(values, _REFERRING_KEYS[kind]) if name in names]


def named(
    values: Any, keys: tuple[str, ...], place: Place = ()
) -> Iterator[tuple[Place, list[str]]]:
    """The place and the texts of each value that has one of these keys."""
    entries = values.items() if isinstance(values, dict) else enumerate(values)
    for key, value in entries:
        if key in keys and isinstance(value, str | list):
            texts = [value] if isinstance(value, str) else value
            yield (*place, key), [text for text in texts if isinstance(text, str)]
        elif isinstance(value, dict | list) and len(place) < 7 and (place or key not in GEAR):
            yield from named(value, keys, (*place, key))
