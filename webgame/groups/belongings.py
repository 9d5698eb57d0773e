"""Fits gains and losses to what a sheet really carries."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from webgame.play.effects import SheetEffects, without
from webgame.play.sheet import Sheet
from webgame.rules.gear.notation import Weapon
from webgame.rules.words import NAME_BYTES, folded

_ROOM_FOR_A_SUM = 13
"""The bytes of an item's name that an amount may grow to take."""


def as_carried(effects: SheetEffects, sheet: Sheet) -> SheetEffects:
    """Effects whose losses name things as a sheet has them: "rope" is its "Rope", and so on."""
    carried: list[Any] = [*sheet.items, *sheet.weapon]
    lost: list[Any] = []
    for named in (*effects.drop_items, *effects.drop_weapon):
        left = without(carried, lost)
        alike = (thing for thing in left if _bare_name(thing) == _bare_name(named))
        lost.append(named if named in left else next(alike, named))
    return replace(
        effects,
        drop_items=tuple(thing for thing in lost if isinstance(thing, str)),
        drop_weapon=tuple(thing for thing in lost if isinstance(thing, Weapon)),
    )


def with_amounts(effects: SheetEffects, sheet: Sheet) -> SheetEffects:
    """Effects that add up amounts: to lose "10 gold" of "50 gold" is to be left with "40 gold"."""
    named = [*effects.items, *effects.drop_items]
    units = {folded(unit): unit for _, unit in map(_amount_of, [*named, *sheet.items]) if unit}
    gained, lost = list(effects.items), list(effects.drop_items)
    for unit in units.values():
        had, more, less = (_amounts_in(unit, items) for items in (sheet.items, gained, lost))
        if had and (more or less):
            total = sum(n for n, _ in had + more) - sum(n for n, _ in less)
            gained = [*without(gained, (i for _, i in more)), *[f"{total} {unit}"] * (total > 0)]
            lost = [*without(lost, (i for _, i in less)), *(item for _, item in had)]
    return replace(effects, items=tuple(gained), drop_items=tuple(lost))


def _amounts_in(unit: str, items: Iterable[str]) -> list[tuple[int, str]]:
    """The items that are amounts of a unit, each after its number. The unit alone counts as 1."""
    split = ((_amount_of(item), item) for item in items)
    return [(count, item) for (count, own), item in split if folded(own or item) == folded(unit)]


def _amount_of(item: str) -> tuple[int, str]:
    """The number and the unit of an item such as "50 gold", or else 1 and no unit."""
    found = re.fullmatch(r"([0-9]{1,3}(?:,?[0-9]{3}){0,2}) ([^:]+)", item)
    if found and len(found[2].encode()) <= NAME_BYTES - _ROOM_FOR_A_SUM:
        return int(found[1].replace(",", "")), found[2]
    return 1, ""


def _bare_name(thing: object) -> str:
    return folded(str(thing).partition(":")[0])
