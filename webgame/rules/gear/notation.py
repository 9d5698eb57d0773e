"""Reads and describes the notation for weapons, opponents and ammo."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from webgame.rules.errors import Unreadable, quoted
from webgame.rules.words import counted, folded, listed, read_name

MAX_DICE = 6
MAX_TARGETS = 10
MAX_LINE = 200

COLOURS = {"R": "red", "B": "black"}

_WORD = re.compile(r"[^\s,，、;()\[\]]+")
_POOL = re.compile(r"[rb]+")
_TARGETS = re.compile(r"\W*(?:[rb]\d+\W*)+")
# Either tag or both, in one word. Punctuation alone matches too, and means nothing.
_TAGS = re.compile(r"\W*(?:(a|area)\W*)?(?:(1x|x1|consumable)\W*(a|area)?\W*)?")
_FILLER = re.compile(r"and|\W+")
_TIMES = re.compile(r"(\d{1,3})[x×]|[x×](\d{1,3})")
# Words that are surely a try at a target, so that they are not taken for a name.
_NEAR_TARGET = re.compile(
    r"\d+[rb]|\d+[x×*](?:[rb]\d+)?|[rb]\d+[x\W]\d+|[rb]-\d+|.*\W(?:[rb]\d+)+\W*"
)
_USUAL_AMMO = re.compile(
    r"(?:.*-)?(?:0?\.\d+|\d+\.\d+x\d+|[57]\.(?:56|62)|[\d.]+-?(?:mm|cal|acp|ga|gauge)"
    r"|(?:shell|arrow|bolt|bullet|round|cell|dart|slug|rocket|pellet|cartridge|charge|stone)s?"
    r"|fuel|gas|shot|powder|batter(?:y|ies))(?:-(?:acp|cal|magnum))?"
)
WEAPON_EXAMPLE = "Write R for each red die and B for each black one, as in “Pistol: RR .45”."
OPPONENT_EXAMPLE = "Write R or B before each number, as in “Gang: B1 B2 R3”."


class Target(NamedTuple):
    """A number that a die must show to strike, and its colour, "R" or "B"."""

    number: int
    colour: str

    def __str__(self) -> str:
        return f"{self.colour}{self.number}"


@dataclass(frozen=True)
class _Named(ABC):
    """Something written as an optional name and then notation."""

    name: str

    @property
    @abstractmethod
    def notation(self) -> str: ...

    @property
    def title(self) -> str:
        return self.name or self.notation

    def __str__(self) -> str:
        return f"{self.name}: {self.notation}" if self.name else self.notation


@dataclass(frozen=True)
class Weapon(_Named):
    """A pool of red and black dice, with its tags."""

    red: int
    black: int
    consumable: bool = False
    area: bool = False
    ammo: str = ""

    @property
    def pool(self) -> str:
        return "R" * self.red + "B" * self.black

    @cached_property
    def notation(self) -> str:
        tags = ("1x" * self.consumable, "A" * self.area, self.ammo)
        return " ".join(filter(None, (self.pool, *tags)))

    @cached_property
    def meaning(self) -> str:
        parts = [pool_words(self.pool)]
        parts += ["rolled once and then gone"] * self.consumable
        parts += ["each die strikes every target it can"] * self.area
        parts += [f"uses one {self.ammo} ammo"] * bool(self.ammo)
        return "; ".join(parts)

    @cached_property
    def in_words(self) -> str:
        return f"{self.name or 'Weapon'}: {self.meaning}. {self.ammo_note}".rstrip()

    @property
    def ammo_note(self) -> str:
        """Points out a word such as "d8", which is ammo though it may look like a rule."""
        if not self.ammo or looks_like_ammo(self.ammo):
            return ""
        return f"“{self.ammo}” is taken as the name of its ammo, and adds no other rule."


@dataclass(frozen=True)
class Opponent(_Named):
    """An enemy's targets, sorted."""

    targets: tuple[Target, ...]

    @cached_property
    def notation(self) -> str:
        return " ".join(map(str, self.targets))

    @cached_property
    def meaning(self) -> str:
        targets = listed(f"{COLOURS[colour]} {number}" for number, colour in self.targets)
        return f"{targets}; up to {damage_of(self.targets)} damage"

    @cached_property
    def in_words(self) -> str:
        return f"{self.name or 'Opponent'}: {self.meaning}."


def damage_of(targets: Iterable[Target]) -> int:
    return sum(target.number for target in targets)


def looks_like_ammo(word: str) -> bool:
    """Whether a folded word is a calibre or a usual name of ammo. Any other may be ammo too."""
    return bool(_USUAL_AMMO.fullmatch(word))


def pool_words(pool: str) -> str:
    """A pool of dice in words, such as "2 red dice and 1 black die"."""
    return listed(
        counted(count, f"{COLOURS[colour]} die", f"{COLOURS[colour]} dice")
        for colour, count in Counter(pool).items()
    )


def read_weapon(text: str) -> Weapon:
    name, words = _name_and_words(text, _POOL)
    pool = ""
    while words and _POOL.fullmatch(_bare(words[0])):
        pool += _bare(words.pop(0))
    if not pool:
        raise Unreadable(f"No dice found in {quoted(text.strip())}. {WEAPON_EXAMPLE}")
    if len(pool) > MAX_DICE:
        raise Unreadable(f"A weapon has at most six dice, and this one has {len(pool)}.")

    consumable = area = False
    ammo = ""
    for word in words:
        tag = _bare(word).replace("×", "x")
        if tags := _TAGS.fullmatch(tag):
            consumable |= bool(tags[2])
            area |= bool(tags[1] or tags[3])
        elif _TIMES.fullmatch(tag):
            raise Unreadable(
                f"Only 1x exists, not {quoted(word)}. List a weapon twice to carry two."
            )
        elif _POOL.fullmatch(tag):
            raise Unreadable(
                f"The dice {quoted(word)} come after a tag. Put the dice together, "
                "and a colon after the name."
            )
        elif tag == "ammo":
            continue
        elif ammo:
            raise Unreadable(
                f"A weapon takes one kind of ammo, not {quoted(ammo)} and {quoted(word)}."
            )
        else:
            ammo = _ammo_name(word)
    return Weapon(name, pool.count("r"), pool.count("b"), consumable, area, ammo)


def read_opponent(text: str) -> Opponent:
    spelled = re.sub(r"(?i)\b([rb])(?:ed|lack)? *(\d)\b(?!.*[:：])", r"\1\2", text[: MAX_LINE + 1])
    name, words = _name_and_words(text if len(text) > MAX_LINE else spelled, _TARGETS)
    if not name and not any(_TARGETS.fullmatch(folded(word)) for word in words):
        # It will be refused. The words before the first digit are its name, and not at fault.
        start = next((i for i, word in enumerate(words) if re.search(r"\d", word)), len(words))
        name, words = " ".join(words[:start]).rstrip(" -–—="), words[start:]
    targets = []
    for word in words:
        if _bare(word).isdecimal():
            raise Unreadable(f"Each number needs a colour. {_with_colours(name, words)}")
        if _FILLER.fullmatch(folded(word)):
            continue
        if not _TARGETS.fullmatch(folded(word)):
            raise Unreadable(f"{quoted(word)} is not a target. {OPPONENT_EXAMPLE}")
        for colour, number in re.findall(r"([RB])(\d+)", folded(word).upper()):
            if not 1 <= int(number) <= 6:
                raise Unreadable(f"{quoted(colour + number)} cannot be struck: a die shows 1 to 6.")
            targets.append(Target(int(number), colour))
    if not targets:
        raise Unreadable(f"No targets found in {quoted(text.strip())}. {OPPONENT_EXAMPLE}")
    if len(targets) > MAX_TARGETS:
        raise Unreadable(f"An opponent has at most ten targets, and this one has {len(targets)}.")
    return Opponent(name, tuple(sorted(targets)))


def _with_colours(name: str, words: list[str]) -> str:
    """Suggests the same opponent with its bare numbers black, if that would be valid."""
    bare = [_bare(word).upper() for word in words if not _FILLER.fullmatch(folded(word))]
    targets = [f"B{word}" if word.isdecimal() else word for word in bare]
    if len(targets) > MAX_TARGETS or not all(re.fullmatch("[RB][1-6]", each) for each in targets):
        return OPPONENT_EXAMPLE
    meant = f"{name}: " * bool(name) + " ".join(targets)
    return f"Write R for red or B for black before it. Did you mean {quoted(meant, 80)}?"


def read_ammo(text: str) -> list[str]:
    """Reads comma-separated ammo, each kind with an optional count: `.45 x3, shells`."""
    items = []
    for entry in re.split(r"[,，、;]", text):
        count, names = 1, []
        for word in _WORD.findall(entry):
            if times := _TIMES.fullmatch(_bare(word)):
                count = int(times[1] or times[2])
            elif _bare(word) not in ("ammo", ""):
                names.append(_ammo_name(word))
        if len(set(names)) > 1:
            raise Unreadable(
                f"Ammo is named by one word, not {quoted(entry.strip())}. {_with_count(names)}"
            )
        # A count of nothing, such as "x3", is kept as "3" is, so that it can be warned about.
        items += names * count if names or count <= 1 else [str(count)]
    return items


def _with_count(words: list[str]) -> str:
    """Suggests ".45 x3" for ".45 3" or "3 .45"."""
    count, kind, *more = sorted(words, key=lambda word: (not word.isdecimal(), len(word)))
    if count.isdecimal() and len(count) <= 2 and not more:
        return f"Did you mean {quoted(f'{kind} x{count}')}?"
    return "Put commas between items, as in “.45 x3, shells”."


def _bare(word: str) -> str:
    return folded(word).rstrip(".")


def _ammo_name(word: str) -> str:
    name = read_name(_bare(word))
    if not _WORD.fullmatch(name) or ":" in name or name == "none" or folded(name) != name:
        raise Unreadable(f"{quoted(word)} cannot be the name of ammo.")
    return name


def _name_and_words(text: str, first: re.Pattern[str]) -> tuple[str, list[str]]:
    """Splits off the name: all before a colon or, without one, before a word like `first`."""
    if len(text) > MAX_LINE:
        raise Unreadable(f"That is too long: the limit is {MAX_LINE} characters.")
    name, colon, rest = text.replace("：", ":").rpartition(":")
    words = [word for word in _WORD.findall(rest) if folded(word)]
    if colon:
        return read_name(name), words
    start = next((i for i, word in enumerate(words) if first.fullmatch(folded(word))), 0)
    for index, word in enumerate(map(folded, words[:start])):
        bare_number = index in (0, start - 1) and first is _TARGETS and word in list("123456")
        if bare_number or _TARGETS.fullmatch(word) or _NEAR_TARGET.fullmatch(word):
            example = OPPONENT_EXAMPLE if first is _TARGETS else WEAPON_EXAMPLE
            raise Unreadable(
                f"{quoted(words[index])} is unclear. If it is part of the name, "
                f"put a colon after the name. {example}"
            )
    return read_name(" ".join(words[:start]).rstrip(" -–—=")), words[start:]
