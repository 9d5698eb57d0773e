"""What a draft's drop-downs offer."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

from webgame.adventures.story import DEATH
from webgame.packs.editor.controls import Choices
from webgame.packs.editor.parts import DESTINATIONS, Part, named
from webgame.rules.errors import InputError
from webgame.rules.gear.catalogue import ARMOURY, BESTIARY
from webgame.rules.gear.notation import read_weapon


class Pickers:
    def __init__(self, values: Mapping[str, Any]) -> None:
        self._top = Part(values)

    def names(self, kind: str) -> dict[str, str]:
        """The names of the parts of one kind, by id. Those that share a name show their ids."""
        names = {part.id: part.name for part in self._top.children(kind)}
        first = {name: id_ for id_, name in reversed(names.items())}
        return {id_: n if first[n] == id_ else f"{n} ({id_})" for id_, n in names.items()}

    @cached_property
    def destinations(self) -> Choices:
        groups = {kind.capitalize(): self.names(kind) for kind in DESTINATIONS}
        groups["Endings"].setdefault(DEATH, "Death")
        return groups

    @cached_property
    def characters(self) -> Choices:
        return {"": self.names("characters")}

    @cached_property
    def items(self) -> Choices:
        return {"": self.names("items")}

    @cached_property
    def weapons(self) -> Choices:
        return self._gear("weapons", ARMOURY)

    @cached_property
    def opponents(self) -> Choices:
        return self._gear("opponents", BESTIARY)

    @cached_property
    def items_and_ammo(self) -> Choices:
        written = [text for _, texts in named(self._top.values, ("weapon",)) for text in texts]
        kinds: dict[str, None] = {}
        for text in {*written, *self.weapons["This pack"].values()}:
            with suppress(InputError):
                kinds[read_weapon(text).ammo] = None
        ammo = {
            f"{kind} x{count}": f"{kind} ammo ×{count}"
            for kind in sorted(filter(None, kinds))[:12]
            for count in (1, 2, 3)
        }
        return {"Items": self.items[""], "Ammo": ammo}

    @cached_property
    def marks(self) -> list[str]:
        found = {mark for _, marks in named(self._top.values, ("marks",)) for mark in marks}
        return sorted(found)[:100]

    def _gear(self, kind: str, stock: tuple[str, ...]) -> Choices:
        own = {name: str(self._top.table[kind][name]) or name for name in self._top.ids(kind)}
        return {"This pack": own, "Stock": {entry: entry for entry in stock}}
