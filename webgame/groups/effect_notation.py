"""Gains and losses as a game master types them, such as `-2 hit points, Knife, .45 x3`."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from typing import Any

from webgame.groups import limits
from webgame.play.effects import DROPS, SheetEffects
from webgame.play.sheet import Sheet
from webgame.rules.errors import InputError, Unreadable, quoted
from webgame.rules.gear.catalogue import ARMOURY
from webgame.rules.gear.notation import read_ammo, read_weapon
from webgame.rules.words import folded, read_name

_WEAPONS = {folded(weapon.name): weapon for weapon in map(read_weapon, ARMOURY)}
_AMMO_KINDS = {weapon.ammo for weapon in _WEAPONS.values() if weapon.ammo}
_HIT_POINTS = r"(?:hps?|hit ?points?|health|healing)"
_NUMBERS = {
    "hp": _HIT_POINTS,
    "max_hp": rf"(?:max\.?|maximum|most) ?{_HIT_POINTS}",
    "skill": r"(?:lock )?skill|locks",
    "science": r"science(?: skill)?",
}
_SIGN = re.compile(
    r"(?i)(?:(?P<loss>[-−–—－]|loses?\b|cures?(?= mutation))|[+＋]|gains?\b)? *(?P<rest>.*)"
)
_AMOUNT = r"(?P<sign>[-+]?) ?(?P<amount>\d{1,9})"
_WEAPON_NAMES = "|".join(_WEAPONS)
# A bare number is a count only where that is sure: "50 gold" is one item.
_COUNTS = (
    r"(?P<count>[1-9]\d?) ?[x×] +(?P<name>.+)",
    r"(?P<name>.+?) +[x×] ?(?P<count>[1-9]\d?)",
    r"(?P<count>1) (?P<name>.+)",
    r"(?P<count>[1-9]) (?P<name>[^:]+:.+)",
    rf"(?i)(?P<count>[1-9]) (?P<name>{_WEAPON_NAMES})s?",
)
# Dice after a colon, or in capitals: in lower case they could be any word.
_HAS_DICE = re.compile(r"(?i:: *[rb]+(?: |$))|(?:^|[ (])[RB]{2,}(?:[ )]|$)|(?:^|\()[RB](?:[ )]|$)")
_ABOUT_HIT_POINTS = re.compile(rf"\b(?:hp|hit ?points?|damage)\b|\d{_HIT_POINTS}\b")


def read_effects(text: str) -> SheetEffects:
    """Reads gains and losses, between commas or on lines. What is nothing else is an item."""
    if len(text) > limits.STORY_CHARACTERS:
        raise Unreadable(f"That is too long: the limit is {limits.STORY_CHARACTERS} characters.")
    numbers: dict[str, Any] = defaultdict(int)
    things: dict[str, list[Any]] = defaultdict(list)
    for part in filter(folded, re.split(r"[\n\r;，]|,(?!\d{3})", text)):
        signed = _SIGN.fullmatch(" ".join(part.split()))
        assert signed
        if number := _number(folded(signed["rest"]), lost=bool(signed["loss"])):
            numbers[number[0]] += number[1]
        elif folded(part) not in ("none", "nothing"):
            name, found = _things(signed["rest"])
            things[DROPS[name] if signed["loss"] else name] += found
    for name, label in Sheet.labels().items():
        sizes = (len(things[name]), len(things[DROPS[name]])) if name in DROPS else [numbers[name]]
        if name != "mutations" and max(map(abs, sizes)) > Sheet.most(name):
            raise Unreadable(f"{label}: the limit is {Sheet.most(name)}.")
    read: dict[str, Any] = {name: tuple(found) for name, found in things.items()}
    return SheetEffects(**read, **numbers)


def write_effects(effects: SheetEffects) -> str:
    """Text that reads back as the same effects."""
    return ", ".join(map(str, effects.in_words()))


def reading_of(effects: SheetEffects) -> str:
    """Says effects back, marking items and odd ammo, so that a misspelt weapon or tag shows."""

    def explained(item: str) -> str:
        use = write_effects(replace(effects_of_using(item), drop_items=()))
        return (
            f"{item.partition(':')[0]} (an item; when used, {use})" if use else f"{item} (an item)"
        )

    reading = ", ".join(map(str, effects.in_words(explained)))
    notes = dict.fromkeys(weapon.ammo_note for weapon in effects.weapon if weapon.ammo_note)
    return f"{reading}. {' '.join(notes)}" if notes else reading


def effects_of_using(item: str) -> SheetEffects:
    """An item is used up. One such as "Medkit: +4 hp" also does what its name says."""
    with suppress(InputError):
        effects = read_effects(item.partition(":")[2])
        if not (effects.items or effects.drop_items):
            return replace(effects, drop_items=(item,))
    return SheetEffects(drop_items=(item,))


def _number(text: str, lost: bool) -> tuple[str, int] | None:
    """The field and the step that a text such as "2 hp", "hp -2" or "2 damage" names."""
    text = text.rstrip(".")
    kinds = [(name, words, lost) for name, words in _NUMBERS.items()]
    kinds += [("hp", "(?:takes? )?(?:damage|dmg|wounds?)", True), ("hp", "heals?", lost)]
    for name, words, is_loss in kinds:
        for shape in (
            f"(?:takes? |heals? |restores? )?{_AMOUNT} ?(?:{words})",
            f"(?:{words}):? ?{_AMOUNT}",
        ):
            if found := re.fullmatch(shape, text):
                down = is_loss or found["sign"] == "-" or text.startswith("take")
                return name, int(found["amount"]) * (-1 if down else 1)
    return None


def _things(text: str) -> tuple[str, list[Any]]:
    """The list on a sheet that a text names, and so many copies of the thing."""
    if not _HAS_DICE.search(text) and (ammo := _ammo(text)):
        return "ammo", ammo
    for shape in _COUNTS:
        if (counted := re.fullmatch(shape, text)) and not _is_single_use(counted):
            if any(re.fullmatch(other, counted["name"]) for other in _COUNTS):
                raise _unclear(text)
            name, found = _things(counted["name"])
            return name, found * int(counted["count"])
    name, thing = _thing(text)
    return name, [thing]


def _is_single_use(counted: re.Match[str]) -> bool:
    """Whether what looks like a count is a weapon's tag, as in "Dart: RR x1"."""
    return counted["count"] == "1" and counted.start("name") == 0 and ":" in counted["name"]


def _ammo(text: str) -> list[str]:
    counted = re.sub(r"^(\d{1,2}) (?!ammo\b)(.+)", r"\2 x\1", folded(text))
    with suppress(InputError):
        found = read_ammo(counted)
        if "ammo" in counted.split() or set(found) <= _AMMO_KINDS:
            return found
    return []


def _thing(text: str) -> tuple[str, Any]:
    word = folded(text).rstrip(".")
    if face := re.fullmatch(r"mutation (\d+)", word):
        return "mutations", Sheet.read_one("mutations", face[1])[0]
    if weapon := _WEAPONS.get(re.sub("^an? ", "", word)):
        return "weapon", weapon
    if _HAS_DICE.search(text):
        return "weapon", read_weapon(re.sub(r" \(([RB]+(?: [^():]*)?)\)$", r": \1", text))
    unclear = re.fullmatch(r"[\d\W]*x?[\d\s.]*|.* x0+|none|(?:\d+ )?ammo", word) and word.isascii()
    if unclear or _ABOUT_HIT_POINTS.search(word.partition(":")[0]):
        raise _unclear(text)
    meant_to_act = re.search(rf": *[-+]\d|:.*\d ?{_HIT_POINTS}\b", word)
    if meant_to_act and effects_of_using(text) == SheetEffects(drop_items=(text,)):
        raise Unreadable(f"It is unclear what {quoted(text)} does. Write it as “Medkit: +6 hp”.")
    return "items", read_name(text)


def _unclear(text: str) -> Unreadable:
    example = "-2 hit points, Knife, .45 x3, Rope"
    return Unreadable(f"{quoted(text)} is unclear. Write, for instance, “{example}”.")
