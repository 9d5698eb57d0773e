"""Gains and losses as a game master types them, such as `-2 hit points, Knife, .45 x3`."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from webgame.groups import limits
from webgame.play.effects import DROPS, SheetEffects
from webgame.play.sheet import Sheet
from webgame.rules.errors import InputError, Unreadable, quoted
from webgame.rules.gear.catalogue import ARMOURY
from webgame.rules.gear.notation import Weapon, read_ammo, read_weapon
from webgame.rules.words import NAME_BYTES, folded, read_name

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
# A bare number is a count only where that is sure: "50 gold" is one item.
_COUNTS = (
    r"(?P<count>[1-9]\d?) ?[x×] +(?P<name>.+)",
    r"(?P<name>.+?) +[x×] ?(?P<count>[1-9]\d?)",
    r"(?P<count>1) (?P<name>.+)",
    r"(?P<count>[1-9]) (?P<name>[^:]+:.+)",
)
# Dice after a colon, or in capitals: in lower case they could be any word.
_HAS_DICE = re.compile(r"(?i:: *[rb]+(?: |$))|(?:^|[ (])[RB]{2,}(?:[ )]|$)|(?:^|\()[RB](?:[ )]|$)")
_AN_ITEM = " (item)"
_ABOUT_HIT_POINTS = re.compile(rf"\b(?:hp|hit ?points?|damage)\b|\d{_HIT_POINTS}\b")


class KnownGear:
    """The weapons and items that a name alone stands for. The stock weapons come last."""

    def __init__(self, things: Iterable[Weapon | str] = ()) -> None:
        self._things = [*map(_without_separators, things), *map(read_weapon, ARMOURY)]
        self._named = {_key(_name_of(thing)): thing for thing in reversed(self._things)}
        self.ammo = {thing.ammo for thing in self._things if isinstance(thing, Weapon)} - {""}

    def named(self, text: str) -> Weapon | str | None:
        key = _key(text)
        return (key and (self._named.get(key) or self._named.get(re.sub("^an? ", "", key)))) or None

    def counted(self, text: str) -> list[Weapon | str]:
        """The copies that a text such as "2 grenades" names. "5 gold" is one amount, not copies."""
        if not (found := re.fullmatch("([1-9]) (?!an? )(.+)", folded(text))):
            return []
        thing = self.named(found[2]) or self.named(found[2].removesuffix("s"))
        return [thing] * int(found[1]) if thing and ":" in str(thing) else []

    def suggestions(self) -> list[str]:
        """The shortest text that gives each thing: its name, unless that means something else."""
        found = []
        for thing in self._things:
            gain = _gaining(thing)
            texts = _name_of(thing), gain.in_words()[0].what
            found += [text for text in texts if _reads_as(text, gain, self)][:1]
        return list(dict.fromkeys(found))


def _key(name: str) -> str:
    return folded(name).rstrip(".")


def _name_of(thing: Weapon | str) -> str:
    return thing.name if isinstance(thing, Weapon) else thing.partition(":")[0]


def _without_separators(thing: Weapon | str) -> Weapon | str:
    """The thing under a name that can be typed in a list."""
    return replace(thing, name=_in_one_piece(thing.name)) if isinstance(thing, Weapon) else thing


def _in_one_piece(name: str) -> str:
    return " ".join(re.sub("[,;，:：]", " ", name).split())


STOCK_GEAR = KnownGear()


def read_effects(text: str, known: KnownGear = STOCK_GEAR) -> SheetEffects:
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
            name, found = _things(signed["rest"], known)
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


def item_text(name: str, use: SheetEffects | None) -> str:
    """Any item as a sheet can hold it, with its use if that is one change and there is room."""
    name = _in_one_piece(name)
    texts = [_cut(name, NAME_BYTES), _marked(name)]
    if use and len(changes := use.in_words()) == 1:
        effect = re.sub("hit points?$", "hp", str(changes[0]))
        if replace(effects_of_using(f":{effect}"), drop_items=()).plain == use.plain:
            texts = [f"{name}: {effect}", f"{_marked(name)}: {effect}", *texts]
    # It must read back as itself in a saved challenge, and not, say, as the stock Knife.
    readable = (text for text in texts if _reads_as(text, _gaining(text), STOCK_GEAR))
    return next(readable, _marked(f"Item {name.lower()}".strip()))


def _marked(name: str) -> str:
    return _cut(name, NAME_BYTES - len(_AN_ITEM)) + _AN_ITEM


def _cut(name: str, most_bytes: int) -> str:
    if len(name.encode()) > most_bytes:
        name = name.encode()[: most_bytes - 3].decode(errors="ignore").rstrip() + "…"
    return name


def _gaining(thing: Weapon | str) -> SheetEffects:
    return SheetEffects(items=(thing,)) if isinstance(thing, str) else SheetEffects(weapon=(thing,))


def _reads_as(text: str, effects: SheetEffects, known: KnownGear) -> bool:
    with suppress(InputError):
        return read_effects(text, known) == effects
    return False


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


def _things(text: str, known: KnownGear) -> tuple[str, list[Any]]:
    """The list on a sheet that a text names, and so many copies of the thing."""
    if things := [thing] if (thing := known.named(text)) else known.counted(text):
        return "items" if isinstance(things[0], str) else "weapon", things
    if not _HAS_DICE.search(text) and (ammo := _ammo(text, known)):
        return "ammo", ammo
    for shape in _COUNTS:
        if (counted := re.fullmatch(shape, text)) and not _is_single_use(counted):
            rest = counted["name"]
            if known.counted(rest) or any(re.fullmatch(other, rest) for other in _COUNTS):
                raise _unclear(text)
            name, found = _things(rest, known)
            return name, found * int(counted["count"])
    name, other = _thing(text)
    return name, [other]


def _is_single_use(counted: re.Match[str]) -> bool:
    """Whether what looks like a count is a weapon's tag, as in "Dart: RR x1"."""
    return counted["count"] == "1" and counted.start("name") == 0 and ":" in counted["name"]


def _ammo(text: str, known: KnownGear) -> list[str]:
    counted = re.sub(r"^(\d{1,2}) (?!ammo\b)(.+)", r"\2 x\1", folded(text))
    with suppress(InputError):
        found = read_ammo(counted)
        if "ammo" in counted.split() or set(found) <= known.ammo:
            return found
    return []


def _thing(text: str) -> tuple[str, Any]:
    word = folded(text).rstrip(".")
    if face := re.fullmatch(r"mutation (\d+)", word):
        return "mutations", Sheet.read_one("mutations", face[1])[0]
    if _HAS_DICE.search(text):
        return "weapon", read_weapon(re.sub(r" \(([RB]+(?: [^():]*)?)\)$", r": \1", text))
    unclear = re.fullmatch(r"[\d\W]*x?[\d\s.]*|.* x0+|none|(?:\d+ )?ammo", word) and word.isascii()
    name = word.partition(":")[0]
    if unclear or (_ABOUT_HIT_POINTS.search(name) and not name.endswith(_AN_ITEM)):
        raise _unclear(text)
    meant_to_act = re.search(rf": *[-+]\d|:.*\d ?{_HIT_POINTS}\b", word)
    if meant_to_act and effects_of_using(text) == SheetEffects(drop_items=(text,)):
        raise Unreadable(f"It is unclear what {quoted(text)} does. Write it as “Medkit: +6 hp”.")
    return "items", read_name(text)


def _unclear(text: str) -> Unreadable:
    example = "-2 hit points, Knife, .45 x3, Rope"
    return Unreadable(f"{quoted(text)} is unclear. Write, for instance, “{example}”.")
