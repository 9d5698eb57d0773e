"""Reads a line of someone's notes, which may hold a bullet, a heading, or several entries."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from webgame.rules.errors import Unreadable, quoted
from webgame.rules.gear.spellings import Phrase, Spelling, phrases

TWO_ENTRIES = "It seems to hold two entries. Put each on a line of its own."

_BULLET = re.compile(
    r"\s*(?:(?:[-*+–—>]+|#+|\(?\d{1,3}[.)]|[a-z]\)|\[[ xX]?\])\s+|[•·◦▪▫‣●○■□☐☑→\uf0b7]\s*"
    r"|-(?=[^\W\d])|\d{1,3}[.)](?=[^\W\d]{3}))*"
)
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|_{1,2}|`)(?=[^\s*_])([^*`]{1,200}?)(?<=\S)\1(?![\w*])")
_QUOTED = re.compile(r'"((?:[^"]|"")*)"|“([^“”]*)”')
_QUOTED_NAME = re.compile(r'"((?:[^"]|"")*)": *')
_SEPARATOR = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|([,;|\t、]|\s(?:and|[/&•·])\s|\.\s)")
_AFTER_NAME = re.compile(r"(?::|\s[-–—]+\s|[–—=→(\[]|->|\.{3,}|…)[\s\"“(\[]*")
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | {0xA0: 32, 0x3000: 32}


class Written(NamedTuple):
    """The parts of one entry, as they were written."""

    name: str
    core: str
    rest: list[Phrase]
    left_out: list[str]


def narrow(text: str) -> str:
    """Text with its full-width letters and odd spaces made plain, each in the same place."""
    return text.translate(_NARROW)


def undecorated(text: str) -> str:
    """Text without its bullet, its number in a list, or Markdown's emphasis."""
    bullet = _BULLET.match(text)
    return _EMPHASIS.sub(r"\2", text[bullet.end() if bullet else 0 :]).strip()


def unquoted(text: str) -> str:
    whole = _QUOTED.fullmatch(text)
    return (whole[1] or whole[2] or "").replace('""', '"').strip() if whole else text


def entries_in(line: str, spelling: Spelling[Any]) -> Iterator[str]:
    """Splits a line such as "Sword: RB, Axe: RBB" where a new name starts."""
    plain = narrow(line)
    name = _QUOTED_NAME.match(plain)
    cuts = [cut for cut in _SEPARATOR.finditer(plain, name.end() if name else 0) if cut[1]]
    ends = [cut.start() for cut in cuts[1:]] + [len(plain)]
    start, core = 0, None
    for cut, end in zip(cuts, ends, strict=False):
        following = _core_in(plain[cut.end() : end].strip(), spelling)
        core = core or (following and _core_in(plain[start : cut.start()], spelling))
        if core and following and _are_two(core, following):
            yield line[start : cut.start()].strip()
            start, core = cut.end(), None
    yield line[start:].strip()


def _are_two(core: re.Match[str], following: re.Match[str]) -> bool:
    """Whether the dice or targets on the two sides of a comma belong to different entries."""
    name, next_name = (each.string[: each.start()].strip() for each in (core, following))
    if name.endswith(":"):
        ends_there = following.end() == len(following.string)
        return ":" in next_name or (next_name[:1].isupper() and ends_there)
    # With no names, "RR, RB" is two weapons, but "R, B" and "B1, B2" are one entry.
    return bool(next_name) or (not name and has_several(core[0]) and has_several(following[0]))


def has_several(core: str) -> bool:
    """Whether it holds more than one die or target."""
    return len(re.findall("(?i)[rb]", core)) > 1


def read_line(text: str, spelling: Spelling[Any]) -> Written | None:
    """The parts of one entry, or None if it has no dice or targets."""
    plain = narrow(text)
    name = _QUOTED_NAME.match(plain)
    if name and (core := spelling.core.match(plain, name.end())):
        after = list(phrases(plain[core.end() :]))
        return Written(text[1 : name.end(1)].replace('""', '"'), core[0], after, [])
    core = _core_in(plain, spelling)
    if not core:
        return None
    before, tail = plain[: core.start()], plain[core.end() :]
    if ":" in tail and any(
        spelling.likeness(part.strip()) for part in re.sub(r"\(.*?\)", "", tail).split(":")[1:]
    ):
        raise Unreadable(TWO_ENTRIES)
    rest_of_line = list(phrases(tail))
    if colon := re.search(r":[\s\"“(\[]*$", before):
        return Written(text[: colon.start()].strip(), core[0], rest_of_line, [])

    heading, _, _ = before.rpartition(":")
    own = text[len(heading) + bool(heading) : core.start()]
    if re.fullmatch(r"\W*(?:\d+ ?[x×*]|[x×] ?\d+)\W*", own):
        raise Unreadable(f"{quoted(own.strip(' (['))} is unclear. {spelling.example}")
    if not any(mark.end() == len(own) for mark in _AFTER_NAME.finditer(narrow(own))):
        _check_end_of_name(own, core[0])
    own = re.sub(r'(?:->|\.\.\.|(?<!\S)["“]) *$', "", own).rstrip(" \t,;|=→([（…–—-").lstrip(" |")
    names = [name for name in (text[: len(heading)], unquoted(own)) if name]
    if own[:1].islower():  # "Rat: big B1" has a note in it, and "Vermin: Rat B1" a heading.
        names.reverse()
    return Written("".join(names[-1:]), core[0], rest_of_line, names[:-1])


def _core_in(text: str, spelling: Spelling[Any]) -> re.Match[str] | None:
    """The dice or targets: after a colon if possible, then after a dash or the like, or first."""
    marks = list(_AFTER_NAME.finditer(text))
    for mark in sorted(marks, key=lambda mark: mark[0][0] != ":"):
        if core := spelling.core.match(text, mark.end()):
            part = re.split(r"[)\]]", text[mark.end() :], maxsplit=1)[0]
            if mark[0][0] == ":" or spelling.likeness(part) == 2:
                return core
    # A colon ends a name, unless it is in a note, so "Appendix B: prices" has no dice.
    colon = re.match(r"[^,;(\[:]*:", text)
    found = spelling.core.finditer(text, colon.end() if colon else 0)
    # A colour alone, as in "Paint it black", is only a word.
    return next((core for core in found if not re.fullmatch("(?i)red|black", core[0])), None)


def _check_end_of_name(name: str, core: str) -> None:
    """Refuses "Plan B RR" and "Gang 1 B2", in which a word may belong to the name or not."""
    doubt = re.match(r"(?i)[rb](?= [rb]{2})|\d(?= [rb]+\b)", core) if name.strip() else None
    if any(map(str.isdecimal, core)):
        doubt = doubt or re.search(r"(?i)(?<!\S)(?:[1-6]|\d[rb]|[rb]-\d)(?=\s*$)|-[rb]\d", name)
    if doubt:
        raise Unreadable(
            f"{quoted(doubt[0])} is unclear. If it is part of the name, put a colon after the name."
        )
