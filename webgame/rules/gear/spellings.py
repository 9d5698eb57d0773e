"""The ways in which people write dice, tags and targets in their own lists.

These are looser than the notation, and give new meanings to some text that it reads. So they are
for paste boxes only, and never for options, links, files or records.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import ClassVar, Generic, NamedTuple, TypeVar

from webgame.rules.errors import Unreadable, quoted
from webgame.rules.gear.notation import (
    MAX_TARGETS,
    OPPONENT_EXAMPLE,
    WEAPON_EXAMPLE,
    Opponent,
    Weapon,
    looks_like_ammo,
    read_opponent,
    read_weapon,
)
from webgame.rules.words import NAME_BYTES, folded

T = TypeVar("T", Weapon, Opponent)

BLANK = re.compile(r"none|no|n/?a|nil|[\W_]*")
"""A folded cell that says nothing."""

_END = r"(?![\w'’]|[-.]\w|\s+(?:ammo|is|means)\b|\s*=\s*(?:red|black))"
_JOIN = r"(?:[\s,+&/、]|\band\b)*+"
_PIECES = re.compile(
    r"[(\[](?P<bracketed>[^()\[\]]*)[)\]]?"
    r"|(?:\s[-–—]+\s|[–—]|//|\s#|\.\s)(?P<remark>[^()\[\]]*)"
    r"|(?P<listed>(?:(?!\s[-–—]+\s|//|\s#|\.\s)[^()\[\],;|\t–—、]|(?<=\d),(?=\d))+)"
)


class Place(Enum):
    """Where some words stand, which tells how likely they are to be notation and not a note."""

    ATTACHED = auto()
    """Straight after the dice or targets."""
    LISTED = auto()
    """After a comma, or in a column of tags."""
    APART = auto()
    """In brackets, or in a cell with no header."""
    REMARK = auto()
    """After a dash or a full stop."""


class Phrase(NamedTuple):
    text: str
    place: Place


def phrases(text: str, place: Place = Place.ATTACHED) -> Iterator[Phrase]:
    """Splits what follows the dice or targets at its brackets, dashes and commas."""
    for piece in _PIECES.finditer(text):
        if piece["listed"]:
            loose = place is Place.ATTACHED and piece.start() > 0
            found = [Phrase(piece["listed"], Place.LISTED if loose else place)]
        else:
            where = Place.REMARK if piece["remark"] else Place.APART
            inside = piece["remark"] or piece["bracketed"] or ""
            found = [Phrase(part, where) for part in re.split(r"[,;](?!\d)", inside)]
        yield from (Phrase(part.strip(), at) for part, at in found if re.search(r"\w", part))


class Spelling(ABC, Generic[T]):
    """How one kind of entry is written. Its *core* is a weapon's dice or an opponent's targets."""

    core: ClassVar[re.Pattern[str]]
    attempt: ClassVar[re.Pattern[str]]
    """Finds a try at a core, which tells a mistyped row from a heading."""
    headers: ClassVar[dict[str, str]]
    """A pattern for the header of each kind of column."""
    example: ClassVar[str]

    @abstractmethod
    def read(self, core: str, rest: Sequence[Phrase]) -> tuple[T, list[str]]:
        """An entry with no name, and the phrases that it has no use for."""

    @abstractmethod
    def of_colour(self, colour: str, cell: str) -> str:
        """The core that a cell stands for in a column headed Red or Black."""

    @abstractmethod
    def why_unread(self, text: str) -> str:
        """What is wrong with a row in which no core was found."""

    def is_part(self, cell: str) -> bool:
        """Whether a cell may be one of several that share a core."""
        return bool(self.core.fullmatch(cell))

    def likeness(self, cell: str) -> int:
        """2 for a cell that is surely a core and its tags, 1 if it starts like one, or else 0."""
        core = self.core.match(cell)
        if not core:
            return 0
        if folded(cell) in ("red", "black"):
            return 1
        return 2 if self._is_only_tags(cell[core.end() :]) else 1

    def _is_only_tags(self, text: str) -> bool:
        return not re.search(r"\w", text)


AREA = r"area[ -]of[ -]effect|area(?:[ -](?:effect|damage|attack))?|a\.?o\.?e|splash|blast"
ONCE = (
    r"(?:single|one|1)[ -]?(?:time[ -])?use(?: only)?|use[ -]once|once(?: only)?"
    r"|one[ -]?(?:shot|time|off)|consumable|consumed|disposable|expendable|1[x×]|[x×]1"
)
_TAG = re.compile(rf"(?<![^\s/+&])(?:({AREA})|{ONCE})(?:\?|:? yes|: true)?(?![^\s/+&])")
_LEADING_TAGS = re.compile(rf"(?:(?:{AREA}|{ONCE}|a(?= (?:{ONCE})))\s+)+", re.I)
_DENIAL = re.compile(r"(?:no|not|non|never|without)\b|.*\b(?:no|false)$")
_COLOUR = r"(?:red|black|[rb])"
_DICE = (
    rf"(?:(?!1x )[0-6] ?(?:[x×*] ?)?{_COLOUR}s?(?: dic?e)?"
    rf"|{_COLOUR}[x×*][0-6]|[rb]++(?!\d))(?![^\W\d])"
)
_COLOUR_WORDS = rf"(?:red|black)(?:{_JOIN}(?:red|black))*+(?=\s*$|\s*[(\[])"
_COUNTS_AFTER = rf"{_COLOUR} ?[x×*] ?[0-6]{_JOIN}{_COLOUR} ?[x×*] ?[0-6]"


class WeaponSpelling(Spelling[Weapon]):
    core = re.compile(
        rf"(?<![\w'’.-])(?:{_COUNTS_AFTER}|{_COLOUR_WORDS}|{_DICE}(?:{_JOIN}{_DICE})*){_END}", re.I
    )
    attempt = re.compile(
        r"(?i:\b\d*d\d+\b|\b[rb]\d\b|\b\d+[rb]\b|\b\w?[rb]{2,}\w?\b|[:\t]\s*\d+\s*(?:dice|\t|$))"
        r"|\b(?:[RB][A-Z]|[A-Z][RB])\b"
    )
    headers: ClassVar = {
        "name": r"(?:weapon |item )?names?|weapons?|items?|title|gear|equipment",
        "core": r"(?:attack |weapon )?(?:dic?e|dice pool|pool)|rolls?|notation",
        "area": rf"{AREA}|a",
        "once": rf"{ONCE}|x",
        "reusable": r"re-?usable",
        "uses": r"uses|charges",
        "ammo": r"(?:ammo|ammunition)(?: type| kind)?|calib(?:re|er)",
        "tags": r"tags?|traits?|propert(?:y|ies)|keywords?|special|qualities",
    }
    example = WEAPON_EXAMPLE

    def read(self, core: str, rest: Sequence[Phrase]) -> tuple[Weapon, list[str]]:
        tags: list[str] = []
        kinds: dict[str, str] = {}
        notes = []
        for phrase in rest:
            found, ammo, note = _read_tags(phrase, capitals=core.isupper())
            tags += found
            notes += [note] * bool(note)
            if ammo:
                kinds.setdefault(ammo, phrase.text)
        # A weapon takes one kind of ammo, so the likeliest is kept.
        ammo = max(kinds, key=looks_like_ammo, default="")
        notes += [text for kind, text in kinds.items() if kind != ammo]
        words = [_pool(core), *dict.fromkeys(tags), "ammo", ammo]
        return read_weapon(" ".join([":", *words])), notes

    def of_colour(self, colour: str, cell: str) -> str:
        count = re.fullmatch(r"(\d)(?:[.,]0+)?", cell)
        return colour * int(count[1]) if count else cell

    def why_unread(self, text: str) -> str:
        return f"No dice found. {self.example}"

    def is_part(self, cell: str) -> bool:
        return bool(re.fullmatch(r"(?i)r+|b+|\d[rb]", cell))

    def _is_only_tags(self, text: str) -> bool:
        words = re.findall(r"[^\s,;()\[\]]+", _TAG.sub("", folded(text)))
        return all(word in ("a", "ammo", ".") or looks_like_ammo(word) for word in words)


def _pool(core: str) -> str:
    letters = re.sub(r"dic?e|and|(?<=r)ed|(?<=b)lack|s", "", folded(core))
    if not letters[0].isdecimal():
        letters = re.sub(r"([rb]) ?[x×*] ?(\d)", r"\2\1", letters)
    terms = re.findall(r"(?:(\d)[ x×*]*)?([rb])", letters)
    pool = "".join(colour * int(count or 1) for count, colour in terms)
    if not pool:
        raise Unreadable(f"It has no dice. {WEAPON_EXAMPLE}")
    return pool


def _read_tags(phrase: Phrase, capitals: bool) -> tuple[list[str], str, str]:
    """A phrase's tags, its ammo, and what is left as a note. `capitals` is how the dice are."""
    text, attached = folded(phrase.text).rstrip("."), phrase.place is Place.ATTACHED
    if BLANK.fullmatch(text):
        return [], "", ""
    declared = re.fullmatch(r"((?:1x )?(?:a )?)([^\s:]+) ammo", text)
    if declared and not re.fullmatch(r"no|a|area|consumable|1x|x1|[rb]+", declared[2]):
        return declared[1].split(), declared[2], ""
    if _DENIAL.match(text):
        return [], "", phrase.text
    spelled = _TAG.sub(lambda tag: "area" if tag[1] else "1x", text)
    words = [w for w in re.findall(r"[^\s/+&]+", spelled) if w != "and" and re.search(r"\w", w)]
    tags = [word for word in words if re.fullmatch(r"a|area|1xa?|a1x", word)]
    others = [word for word in words if word not in tags]
    name = [word for word in others if not re.fullmatch(r"(?:ammo|uses|needs):?", word)]
    if not name:
        return tags, "", ""
    if phrase.place in (Place.ATTACHED, Place.LISTED) and not name[2:]:
        _check_no_dice(name)
    counts = [word for word in name if re.fullmatch(r"\d+[x×]|[x×]\d+", word)]
    if counts:  # Straight after the dice, the notation refuses a count and says why.
        return (counts, "", "") if attached else ([], "", phrase.text)

    ammo = "-".join(name).replace(",", ".").strip("\"'“”")
    article = any(word == "a" and after in others for word, after in pairwise(words))
    if looks_like_ammo(ammo) or {"ammo", "ammo:"} & set(others):
        is_ammo = len(name) <= 3
    elif attached and looks_like_ammo(name[0]):
        return tags, name[0], " ".join(name[1:])
    elif attached:
        is_ammo = len(name) <= 2 and not (article and capitals and "A" not in phrase.text.split())
    else:
        is_ammo = len(name) == 1 and not article and phrase.place is not Place.REMARK
        is_ammo &= not re.fullmatch(r"[\W\d]+|yes|true|[rb]+", ammo)
    if is_ammo and ":" not in ammo and len(ammo.encode(errors="replace")) <= NAME_BYTES:
        return tags, ammo, ""
    # Tags straight after the dice still count, but not those that a sentence happens to hold.
    leading = _LEADING_TAGS.match(phrase.text)
    cut = leading.end() if leading and attached else 0
    return _read_tags(Phrase(phrase.text[:cut], Place.LISTED), capitals)[0], "", phrase.text[cut:]


def _check_no_dice(words: list[str]) -> None:
    for word in words:
        if re.fullmatch(r"\d?[rb]+|[rb]\d", word):
            raise Unreadable(
                f"The dice {quoted(word.upper())} stand apart from the others. "
                "Put the dice together, and a colon after the name."
            )


def is_tags(cell: str) -> bool:
    """Whether a cell only says "area", "single-use" or the like."""
    return not re.search(r"\w", _TAG.sub("", re.sub(r"[,;]|\band\b", " ", folded(cell))))


_TARGET = rf"{_COLOUR} ?\d+"
_COUNT_AFTER = r"[x×*] ?\d+|\((?:[x×] ?\d+|\d+[x×])\)|(?<= )\d+[x×](?! ?\w)"
_TARGETS = rf"(?:\d+ ?[x×*] ?{_TARGET}|{_TARGET}(?: ?(?:{_COUNT_AFTER}))?)"


class OpponentSpelling(Spelling[Opponent]):
    core = re.compile(
        rf"(?<![\w'’.-]){_TARGETS}(?:(?:[\s,;+&/、.-]|\band\b)*+(?<!\d(?=\d)){_TARGETS})*{_END}",
        re.I,
    )
    attempt = re.compile(
        r"(?i)\b[a-uw-z]\d\b|\b\d[rb]\b|[:\t]\s*\d\b|\b\d(?:[ ,]+| and )\d\b|\b[rb]\d|\b[rb]-\d"
    )
    headers: ClassVar = {
        "name": r"(?:(?:opponent|enemy|monster|creature) )?names?|opponents?|enem(?:y|ies)"
        r"|monsters?|creatures?|foes?|title",
        "core": r"(?:(?:first|second|third|fourth|fifth|sixth) )?"
        r"targets?(?: numbers?| [a-j])?|t|notation",
    }
    example = OPPONENT_EXAMPLE

    def read(self, core: str, rest: Sequence[Phrase]) -> tuple[Opponent, list[str]]:
        targets = []
        for term in re.findall(_TARGETS, folded(core)):
            colour, number = re.findall(r"([rb])[a-z]* ?(\d+)", term)[0]
            count = re.search(r"\d+", re.sub(_TARGET, "", term))
            if count and not 1 <= int(count[0]) <= MAX_TARGETS:
                raise Unreadable(f"The count in {quoted(term.upper())} must be from 1 to 10.")
            targets += [colour + number] * (int(count[0]) if count else 1)
        if len(targets) > MAX_TARGETS:
            raise Unreadable(f"An opponent has at most ten targets, and this has {len(targets)}.")
        # What may be a mistyped target is no note: the notation reads it, or says what is wrong.
        doubtful = [
            phrase
            for phrase in rest
            if phrase.place in (Place.ATTACHED, Place.LISTED)
            and re.search(r"(?i)^(?:and )?\d+[a-z]?(?: \d+)*\W*$|\b[a-z]-?\d|\b[rb]\b", phrase.text)
        ]
        words = [*targets, *(phrase.text.replace(":", " ") for phrase in doubtful)]
        opponent = read_opponent(" ".join([":", *words]))
        return opponent, [phrase.text for phrase in rest if phrase not in doubtful]

    def of_colour(self, colour: str, cell: str) -> str:
        return re.sub(r"(?<![\w×*])(?<![x×*] )(?=\d)", colour, cell)

    def why_unread(self, text: str) -> str:
        try:
            read_opponent(text.replace(" | ", ": ", 1))
        except Unreadable as error:  # It suggests the fix for numbers with no colour.
            return str(error)
        return f"No targets found. {self.example}"
