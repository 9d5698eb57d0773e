"""Notices ammo that fits no weapon, and works out what was probably meant.

Such ammo is never refused: a character may carry loot, or the ammo of a weapon that is gone.
"""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import get_close_matches

from webgame.rules.errors import quoted
from webgame.rules.gear.catalogue import ARMOURY
from webgame.rules.gear.notation import Weapon, read_weapon
from webgame.rules.words import listed

MAX_AMMO = 20

_REAL_KINDS = {read_weapon(entry).ammo for entry in ARMOURY}
# A count that has run into its kind, as in ".45x3" or "3xshells".
_COUNT_FIRST = re.compile(r"(?P<count>\d{1,2})[x×*](?P<kind>.+)")
_COUNT_LAST = re.compile(r"(?P<kind>.+)[x×*](?P<count>\d{1,2})")


def ammo_warnings(weapons: Sequence[Weapon], ammo: Sequence[str]) -> dict[str, str]:
    """Warns of mistaken ammo, in the form of `Options.warnings`."""
    warning = _warning(weapons, ammo)
    return {"ammo": warning} if warning else {}


def _warning(weapons: Sequence[Weapon], ammo: Sequence[str]) -> str:
    """What looks mistaken about this ammo, or "". Spare ammo beside loaded guns is no mistake."""
    kinds = list(dict.fromkeys(weapon.ammo for weapon in weapons if weapon.ammo))
    empty = [kind for kind in kinds if kind not in ammo]
    strays = {item: count for item, count in Counter(ammo).items() if item not in kinds}
    meant = {item: _meant(item, count, kinds, empty) for item, count in strays.items()}
    suspects = [item for item in strays if empty or meant[item] or _is_count(item)]
    if not suspects:
        return ""

    text = f"{listed(map(quoted, suspects))} {'fit' if suspects[1:] else 'fits'} no weapon"
    unloaded = list(dict.fromkeys(weapon.title for weapon in weapons if weapon.ammo in empty))
    if unloaded:
        text += f", so {listed(unloaded)} {'have' if unloaded[1:] else 'has'} no ammo"
    if any(meant.values()):
        fixed: Counter[str] = Counter()
        for item, count in Counter(ammo).items():
            fixed.update(meant.get(item) or {item: count})
        if fixed.total() <= MAX_AMMO:
            return f"{text}. Did you mean “{_written(fixed)}”?"
    if not kinds:
        return f"{text}: a weapon uses ammo only if it names a kind, as in “Pistol: RR .45”."
    return f"{text}. What fits is {listed(map(quoted, empty or kinds), 'or')}."


def _meant(item: str, count: int, kinds: list[str], empty: list[str]) -> dict[str, int]:
    """The kinds and counts of ammo that a stray item may have meant. Empty if it is just loot."""
    if item in _REAL_KINDS and not any(_plain(item) == _plain(kind) for kind in kinds):
        return {}
    joined = _COUNT_LAST.fullmatch(item) or _COUNT_FIRST.fullmatch(item)
    if joined and (kind := _nearest(joined["kind"], kinds)):
        return {kind: count * max(1, int(joined["count"]))}
    if kind := _nearest(item, kinds):
        return {kind: count}
    if _is_count(item):
        return dict.fromkeys(empty or kinds[:1], count * int(item))
    return dict.fromkeys(empty, count) if len(empty) == 1 else {}


def _nearest(item: str, kinds: list[str]) -> str:
    """The kind of ammo that differs from the item only by punctuation, a unit or a typo."""
    by_plain = {_plain(kind): kind for kind in kinds}
    near = get_close_matches(_plain(item), by_plain, n=1, cutoff=0.8)
    return by_plain[near[0]] if near else ""


def _plain(item: str) -> str:
    return re.sub(r"^0(?=\.)|\W|(?<=\d)(?:acp|cal)$", "", item) or item


def _is_count(item: str) -> bool:
    return item.isdecimal() and 0 < int(item) <= MAX_AMMO


def _written(ammo: Counter[str]) -> str:
    return ", ".join(f"{kind} x{count}" if count > 1 else kind for kind, count in ammo.items())
