"""Reads the parts of a file that concern a character: sheets, needs and effects."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from webgame.adventures.effects import Effects, Needs
from webgame.adventures.format.tables import TomlTable, nearest
from webgame.adventures.run import MAX_COUNT
from webgame.play.sheet import Sheet
from webgame.rules.errors import InputError, quoted
from webgame.rules.options import Option
from webgame.rules.shared_options import AMMO, MUTATIONS, OPPONENT, WEAPONS
from webgame.rules.words import how_to_shorten

MAX_AMMO_NAME = 16
MAX_GAINS = 4
"""The most weapons or items that one outcome may give."""
MAX_NEEDED_WEAPONS = 12
MAX_POINTS = 1000

_CATALOGUED: dict[str, Option] = {"weapon": WEAPONS, "opponent": OPPONENT}
_LONE_COUNT = re.compile(
    r"(?i)(?<![^,;\n]) *(?:ammo +)?(?:[x×]\d+|\d+[x×])(?: +ammo)? *(?![^,;\n])"
)


@dataclass
class CharacterReader:
    """Reads sheets, needs and effects, checking the ids that they use."""

    characters: Collection[str]
    items: Collection[str]
    catalogues: dict[str, Mapping[str, str | None]] = field(default_factory=dict)
    """The file's weapons and opponents: notation by id, or None if it was reported as bad."""

    def add_catalogue(self, table: TomlTable, option: str, most: int) -> dict[str, Any]:
        """Reads the file's weapons or opponents, and gives the option's value for each good one."""
        entries = {name: table.get(name, "") for name in table.ids(most)}
        read = {name: table.option(name, _CATALOGUED[option], t) for name, t in entries.items()}
        self.catalogues[option] = {name: t if read[name] else None for name, t in entries.items()}
        return {name: value for name, value in read.items() if value}

    def sheet(self, table: TomlTable) -> Sheet:
        hp = table.number("hp", 1, Sheet.most("hp"), default=10)
        max_hp = table.number("max_hp", hp, Sheet.most("max_hp"), default=hp)
        weapons = self._weapons(table, Sheet.most("weapon"))
        usual = tuple(weapon.ammo for weapon in weapons if weapon.ammo)
        starting = Effects(
            skill=_level(table, "skill"),
            science=_level(table, "science"),
            weapon=weapons,
            ammo=usual if table.raw("ammo") is None else self._ammo(table, "ammo"),
            items=self._items(table, Sheet.most("items")),
            mutations=_faces(table, "mutations"),
        )
        _note_given(table, starting)
        return starting.on(Sheet.read({"hp": hp, "max_hp": max_hp}))

    def effects(self, table: TomlTable) -> Effects:
        if not table.values:
            return Effects()
        effects = replace(
            self.losses(table, "drop"),
            hp=_change(table, "hp"),
            max_hp=_change(table, "max_hp"),
            skill=_change(table, "skill"),
            science=_change(table, "science"),
            weapon=self._weapons(table, MAX_GAINS),
            ammo=self._ammo(table, "ammo"),
            items=self._items(table, MAX_GAINS),
            mutations=_faces(table, "mutations"),
            cure=_faces(table, "cure"),
            marks=tuple(table.check_id("marks", mark) for mark in table.texts("marks")),
            score=table.number("score", -MAX_POINTS, MAX_POINTS),
        )
        _note_given(table, effects)
        return effects

    def losses(self, table: TomlTable, key: str) -> Effects:
        """Reads a list of items and ammo to take away."""
        items: list[str] = []
        ammo: list[str] = []
        for text in table.texts(key):
            if text in table.findings.unread:
                continue
            if text.lower() in map(str.lower, self.items):
                items.append(table.known(key, text, self.items, "item"))
            else:
                ammo += _read_ammo(table, key, [text])
        _note_used(table, key, "item", items)
        _note_used(table, key, "item or ammo", ammo)
        _note_used(table, key, "given ammo", ammo)
        return Effects(drop_items=tuple(items), drop_ammo=tuple(ammo))

    def needs(self, table: TomlTable) -> Needs:
        if not table.values:
            return Needs()
        if isinstance(table.raw("unless"), dict):
            unless = self._conditions(table.table("unless"))
        else:
            unless = Needs(marks=table.texts("unless"))
            _note_used(table, "unless", "mark", unless.marks)
        return replace(self._conditions(table), unless=None if unless == Needs() else unless)

    def _conditions(self, table: TomlTable) -> Needs:
        needs = Needs(
            character=tuple(
                table.known("character", name, self.characters, "character")
                for name in table.texts("character")
            ),
            marks=table.texts("marks"),
            score=table.number("score", 0, MAX_COUNT),
            hp=_level(table, "hp"),
            skill=_level(table, "skill"),
            science=_level(table, "science"),
            weapon=self._weapons(table, MAX_NEEDED_WEAPONS),
            items=self._items(table, Sheet.most("items")),
            ammo=self._ammo(table, "ammo"),
            mutations=_faces(table, "mutations"),
        )
        _note_used(table, "marks", "mark", needs.marks)
        _note_used(table, "score", "score", ["score"] * bool(needs.score))
        _note_used(table, "items", "item", needs.items)
        _note_used(table, "ammo", "given ammo", needs.ammo)
        _note_used(table, "weapon", "weapon", list(map(str, needs.weapon)))
        return needs

    def notation_for(self, table: TomlTable, option: str, value: Any) -> Any:
        """The notation that an id stands for. Anything else is notation already."""
        catalogue = self.catalogues.get(option)
        if not (catalogue and isinstance(value, str)):
            return value
        if value in table.findings.unread:
            return None
        if value not in catalogue and nearest(value, catalogue) and not _is_notation(option, value):
            value = table.known(option, value, catalogue, option)
        return catalogue.get(value, value)

    def _weapons(self, table: TomlTable, most: int) -> tuple[Any, ...]:
        texts = [self.notation_for(table, "weapon", text) for text in table.texts("weapon", most)]
        read = [table.option("weapon", WEAPONS, text) or () for text in texts if text]
        weapons = tuple(weapon for some in read for weapon in some)[:most]
        for ammo in dict.fromkeys(weapon.ammo for weapon in weapons):
            if advice := how_to_shorten(ammo, MAX_AMMO_NAME):
                table.report("weapon", f"The name of its ammo {quoted(ammo)} is too long. {advice}")
        table.findings.supplied["ammo"].update(weapon.ammo for weapon in weapons if weapon.ammo)
        return weapons

    def _ammo(self, table: TomlTable, key: str) -> tuple[str, ...]:
        ammo = _read_ammo(table, key, table.texts(key, Sheet.most("ammo")))
        _note_used(table, key, "ammo", ammo)
        return ammo

    def _items(self, table: TomlTable, most: int) -> tuple[str, ...]:
        names = (table.known("items", n, self.items, "item") for n in table.texts("items", most))
        return tuple(filter(None, names))


def _is_notation(option: str, text: str) -> bool:
    try:
        _CATALOGUED[option].read([text])
    except InputError:
        return False
    return True


def _read_ammo(table: TomlTable, key: str, texts: Iterable[str]) -> tuple[str, ...]:
    """Reads ammo. Version 1 of the format ignores a count with no kind, as in ".45, x3"."""
    kept = [_LONE_COUNT.sub("", text) for text in texts]
    return (kept and table.option(key, AMMO, kept)) or ()


def _level(table: TomlTable, key: str) -> int:
    return table.number(key, 0, Sheet.most(key))


def _change(table: TomlTable, key: str) -> int:
    return table.number(key, -Sheet.most(key), Sheet.most(key))


def _faces(table: TomlTable, key: str) -> tuple[int, ...]:
    faces = table.raw(key)
    return (faces and table.option(key, MUTATIONS, faces)) or ()


def _note_used(table: TomlTable, key: str, kind: str, names: Collection[str]) -> None:
    table.findings.wanted += [(kind, name, (*table.place, key)) for name in names]


def _note_given(table: TomlTable, effects: Effects) -> None:
    supplied = table.findings.supplied
    supplied["item"].update(effects.items)
    supplied["mark"].update(effects.marks)
    supplied["score"].update(["score"] * (effects.score > 0))
    supplied["given ammo"].update(effects.ammo)
    supplied["weapon"].update(map(str, effects.weapon))
    _note_used(table, "weapon", "given ammo", [w.ammo for w in effects.weapon if w.ammo])
