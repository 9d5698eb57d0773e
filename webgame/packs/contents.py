"""What a pack offers beside the stock lists, in plain notation that needs no pack to read."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from webgame.adventures.gear import gear_of
from webgame.adventures.story import Adventure, Character
from webgame.groups.effect_notation import item_text
from webgame.play.sheet import Sheet
from webgame.rules.game import Setup
from webgame.rules.gear.catalogue import ARMOURY, BESTIARY
from webgame.rules.gear.notation import Opponent, Weapon
from webgame.rules.options import Many, Option

_ITEMS = Sheet.declared()["items"]


class OfferedList(NamedTuple):
    """One pack's entries for one option."""

    pack_id: str
    title: str
    entries: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class PackContents:
    title: str
    weapons: tuple[Weapon, ...]
    opponents: tuple[Opponent, ...]
    items: dict[str, str]
    """Each item by id, as a group's sheet holds it."""
    characters: dict[str, Setup]
    """Each character by id, with a sheet for a group."""

    def entries_for(self, option: Option) -> tuple[str, ...]:
        """What it adds to an option that offers a stock list or starts as one, or holds items."""
        if option is _ITEMS:
            return tuple(dict.fromkeys(self.items.values()))
        lists = {ARMOURY: self.weapons, BESTIARY: self.opponents}
        return tuple(map(str, lists.get(stock_of(option), ())))


def takes_from_packs(option: Option) -> bool:
    return option is _ITEMS or stock_of(option) in (ARMOURY, BESTIARY)


def stock_of(option: Option) -> tuple[str, ...]:
    """The list that an option offers or, if it offers none, the one that it starts as."""
    default = option.default if isinstance(option.default, list) else ()
    return getattr(option, "catalogue", ()) or tuple(default)


def in_parts(entries: tuple[str, ...], option: Many) -> dict[str, tuple[str, ...]]:
    """A list in parts that an option can hold, by range: "21–40", or "" for the whole."""
    parts = {start: entries[start:][: option.most] for start in range(0, len(entries), option.most)}
    if len(parts) == 1:
        return {"": entries}
    return {f"{start + 1}–{start + len(part)}": part for start, part in parts.items()}


@lru_cache(maxsize=64)
def contents_of(pack: Adventure) -> PackContents:
    items = {
        name: item_text(item.name, item.use.effects if item.use else None)
        for name, item in pack.items.items()
    }

    def ready_made(character: Character) -> Setup:
        sheet = replace(character.sheet, items=tuple(items[name] for name in character.sheet.items))
        return Setup(character.name, sheet, character.text)

    characters = {name: ready_made(character) for name, character in pack.characters.items()}
    return PackContents(pack.title, *gear_of(pack), items, characters)
