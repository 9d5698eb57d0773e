"""The changes to a draft's structure: adding, renaming, moving and deleting its parts."""

import re
from collections.abc import Sequence
from itertools import count
from typing import Any

from webgame.adventures.format.problems import Place
from webgame.adventures.format.reader import MAX_CHOICES, MAX_ENTRIES, MAX_RANDOM_CHOICES
from webgame.adventures.format.tables import MAX_ID, MAX_LINE
from webgame.adventures.story import DEATH
from webgame.packs.editor.controls import Control, DestinationControl, plain_text
from webgame.packs.editor.document import TomlDocument, value_at
from webgame.packs.editor.parts import DESTINATIONS, NOUNS, Part, references
from webgame.packs.errors import EditRefused
from webgame.rules.errors import quoted
from webgame.rules.gear.notation import Opponent, Weapon
from webgame.rules.words import counted, folded, listed

_NAME_KEYS = {"characters": "name", "items": "name", "scenes": "title", "endings": "title"}


def add_part(document: TomlDocument, kind: str, name: str) -> Place:
    """Adds a character, item, scene, deck or ending. The first scene becomes the start."""
    name = " ".join(plain_text(name).split())
    if len(name) > MAX_LINE:
        raise EditRefused(f"That name is too long: the limit is {MAX_LINE} characters.")
    _check_room(Part(document.values), kind, MAX_ENTRIES[kind])
    place = kind, _new_id(document, kind, name)
    document.add_table(place)
    if name and kind in _NAME_KEYS:
        document.set((*place, _NAME_KEYS[kind]), name)
    if kind == "scenes" and not document.values.get("start"):
        document.set(("start",), place[1])
    if kind == "endings" and len(document.values[kind]) == 1 and place[1] != DEATH:
        document.set((*place, "victory"), True)
    return place


def add_entry(document: TomlDocument, part: Part, kind: str) -> Place:
    """Adds a choice or an aside."""
    choices = MAX_RANDOM_CHOICES if part.table.get("offer") else MAX_CHOICES
    _check_room(part, kind, choices if kind == "choices" else MAX_ENTRIES[kind])
    entries = part.table.get(kind)
    place = *part.place, kind, len(entries) if isinstance(entries, list) else 0
    document.add_table(place)
    return place


def add_destination(
    document: TomlDocument, part: Part, control: Control | None, kind: str
) -> Place:
    """Adds a scene or an ending, and makes a control lead to it."""
    if not isinstance(control, DestinationControl):
        raise EditRefused("That outcome is no longer on this page.")
    place = add_part(document, kind, "")
    document.set((*part.place, *control.path), place[1])
    return place


def add_gear(document: TomlDocument, kind: str, entries: Sequence[Weapon | Opponent]) -> None:
    """Adds weapons or opponents. One with the name of just one in the pack replaces that."""
    held = {name: str(text) for name, text in Part(document.values, (kind,)).table.items()}
    given, new = dict.fromkeys(entries), []
    for entry in (entry for entry in given if str(entry) not in held.values()):
        namesakes = [name for name, text in held.items() if text.startswith(f"{entry.name}:")]
        if len(namesakes) == 1 == sum(other.name == entry.name for other in given):
            document.set((kind, namesakes[0]), str(entry))
        else:
            new.append(entry)
    _check_room(Part(document.values), kind, MAX_ENTRIES[kind], len(new))
    if new and not isinstance(document.values.get(kind), dict):
        document.remove((kind,))
        document.add_table((kind,))
    for entry in new:
        document.set((kind, _new_id(document, kind, entry.name)), str(entry))


def remove_gear(document: TomlDocument, part: Part, name: str) -> Place:
    top, kind = Part(document.values), part.kind
    if places := references(document.values, kind, name):
        users = list(dict.fromkeys(quoted(top.holding(place[:2]).name) for place in places))
        where = listed(users[:5] + ["others"] * (len(users) > 5))
        raise EditRefused(
            f"{quoted(part.table.get(name, name))} is used in {where}. Take it out there first."
        )
    document.remove((kind, name))
    return part.place


def delete(document: TomlDocument, part: Part) -> Place:
    """Deletes a part. What led to it shows as a problem, but a deck simply loses the scene."""
    document.remove(part.place)
    for place in references(document.values, "scenes", part.id) if part.kind == "scenes" else ():
        names = value_at(document.values, place)
        if isinstance(names, list):
            document.set(place, [name for name in names if name != part.id])
        elif place[-1] != "go":
            document.remove(place)
    return part.place[:2] if part.number else part.place[:1]


def move(document: TomlDocument, part: Part, by: int) -> Place:
    """Moves a choice or an aside one place up (-1) or down (1)."""
    entries, index = part.place[:-1], part.number - 1
    if not 0 <= index + by < len(value_at(document.values, entries)):
        return part.place
    document.swap(entries, min(index, index + by))
    return *entries, index + by


def rename(document: TomlDocument, part: Part, typed: str) -> Place:
    """Changes a part's id, and everything that names it."""
    new = "-".join(plain_text(typed).split())
    if new == part.id:
        return part.place
    if not re.fullmatch(r"[\w-]+", new) or len(new.encode()) > MAX_ID:
        raise EditRefused(
            f"An id has 1 to {MAX_ID} letters, digits, - and _. An accented letter counts as two."
        )
    if new in _taken(document, part.kind):
        raise EditRefused(f"The id {quoted(new)} is taken. Choose another.")
    for place in references(document.values, part.kind, part.id):
        old: Any = value_at(document.values, place)
        names = [new if name == part.id else name for name in old] if isinstance(old, list) else new
        document.set(place, names)
    document.rename(part.place, new)
    return part.kind, new


def _check_room(part: Part, kind: str, most: int, adding: int = 1) -> None:
    held = part.table.get(kind)
    size = len(held) if isinstance(held, dict | list) else 0
    if adding and size + adding > most:
        raise EditRefused(
            f"A {part.noun} holds at most {counted(most, NOUNS[kind])}, and this one has {size}."
        )


def _taken(document: TomlDocument, kind: str) -> set[str]:
    kinds = DESTINATIONS if kind in DESTINATIONS else (kind,)
    ids = {name for each in kinds for name in Part(document.values).ids(each)}
    return ids | {"none"} | (set() if kind == "endings" else {DEATH})


def _new_id(document: TomlDocument, kind: str, name: str) -> str:
    """An unused id that is like a name. One that a dangling link still names counts as used."""
    words = "-".join(re.findall(r"\w+", folded(name)))
    stem = words.encode()[: MAX_ID - 4].decode(errors="ignore").rstrip("-")
    taken = _taken(document, kind)
    if stem and stem not in taken:
        return stem
    numbered = (f"{stem or NOUNS[kind]}-{number}" for number in count(2 if stem else 1))
    return next(n for n in numbered if n not in taken and not references(document.values, kind, n))
