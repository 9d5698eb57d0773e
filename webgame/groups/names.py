"""Nicknames, titles and time zones, as people type them."""

import unicodedata
from difflib import get_close_matches
from functools import cache
from zoneinfo import available_timezones

from webgame.groups import limits
from webgame.groups.cities import CITIES
from webgame.rules.errors import Unreadable, in_field, quoted
from webgame.rules.words import NAME_BYTES, folded, read_name

MAX_TYPED = 1000

# These would reorder the text around a name.
_DIRECTION_MARKS = dict.fromkeys([*range(0x202A, 0x202F), *range(0x2066, 0x206A)])
_REGIONS = ("Africa", "America", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific")
_BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"


def read_nickname(text: str) -> str:
    return _read(text, "nickname", "nickname", NAME_BYTES)


def read_group_name(text: str) -> str:
    return _read(text, "name", "name for the group", limits.TITLE_BYTES)


def read_title(text: str) -> str:
    return _read(text, "title", "title", limits.TITLE_BYTES)


def likeness(name: str) -> str:
    """Equal for names that differ only in case, spacing or marks that cannot be seen."""
    return "".join(
        char
        for char in folded(name).casefold()
        if unicodedata.category(char) not in ("Cf", "Zs") and char not in _BLANK_LETTERS
    )


def _read(text: str, field: str, what: str, most: int) -> str:
    if len(text) > MAX_TYPED:
        raise Unreadable(
            f"That {what} is far too long: there is room for {most} letters.", field=field
        )
    with in_field(field):
        name = read_name(text.translate(_DIRECTION_MARKS), most)
    if all(unicodedata.category(char) == "Mn" for char in likeness(name)):
        raise Unreadable(f"Type a {what}.", field=field)
    return name


def zone_names() -> list[str]:
    """The list to pick from."""
    return ["UTC", *sorted(_cities().values())]


def read_zone(text: str) -> str:
    """An IANA name in any case, its city, or one of `CITIES`: `europe/london`, `São Paulo`."""
    letters = unicodedata.normalize("NFD", folded(text[:100]))
    words = "".join(char for char in letters if not unicodedata.combining(char)).split()
    name = "_".join(words).replace("_/", "/").replace("/_", "/")
    if zone := _zones().get(name) or _cities().get(name):
        return CITIES.get(zone, zone)
    hint = (
        "Pick one from the list: type a region, such as America, Asia or Europe, "
        "and choose a city that keeps your time."
    )
    if near := get_close_matches(name.rpartition("/")[2], _cities(), n=1, cutoff=0.87):
        hint = f"Did you mean {_cities()[near[0]]}?"
    raise Unreadable(f"There is no time zone {quoted(text.strip())}. {hint}", field="zone")


@cache
def _zones() -> dict[str, str]:
    """Without names such as EST, which people expect to follow daylight saving, and do not."""
    return {z.lower(): z for z in available_timezones() if "/" in z or z in ("UTC", "GMT")}


@cache
def _cities() -> dict[str, str]:
    """Each city's entry in the list. Where it has two zones they are the same, so either does."""
    places = sorted((z for z in _zones().values() if z.split("/")[0] in _REGIONS), key=len)
    return {name.rpartition("/")[2].lower().replace(" ", "_"): name for name in (*CITIES, *places)}
