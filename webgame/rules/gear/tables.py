"""Splits pasted text into rows of cells, and works out what a table's columns hold."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product, zip_longest
from typing import Any

from webgame.rules.errors import Unreadable, quoted
from webgame.rules.gear.lines import TWO_ENTRIES, Written, has_several, narrow, undecorated
from webgame.rules.gear.notation import looks_like_ammo
from webgame.rules.gear.spellings import BLANK, Phrase, Place, Spelling, is_tags, phrases
from webgame.rules.words import folded

_DELIMITERS = "\t|;,"
_SPACES = "  "
"""Stands for the delimiter of a table that is lined up with spaces."""
_COLOURS = {
    "R": r"(?:reds?|ranged)(?: dic?e| targets?)?|r",
    "B": r"(?:blacks?|melee)(?: dic?e| targets?)?|b",
}
_YES = re.compile(r"y|yes|true|1|x|[✓✔☑✅√×•●+]|\[x\]|ja|oui|s[ií]|wahr|vrai|да")
_NO = re.compile(r"n|no|none|n/a|false|0|[-✗✘☐❌]*|\[ ?\]|nein|non|falsch|faux|нет")


@dataclass(frozen=True)
class TextRow:
    """A line of pasted text, or several if a quoted cell holds a line break."""

    line: int
    text: str
    cells: tuple[str, ...] = ()
    """Empty if the line is no part of a table."""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def split_rows(lines: Sequence[str], spelling: Spelling[Any]) -> Iterator[TextRow]:
    """The rows that say anything. A line is split as the table above it was, if that fits."""
    usual, headed, index = _first_delimiter(lines[:10], spelling), False, 0
    while index < len(lines):
        text, taken, found = lines[index], 1, []
        if declared := re.fullmatch(r'(?i)"?sep=(.)"?[,;\t]*', text.strip(" \n")):
            usual, text = declared[1], ""
        for delimiter in dict.fromkeys(filter(None, [usual, *_DELIMITERS, _SPACES])):
            if delimiter not in text and '"' not in text:
                continue
            cells, length = _split(lines[index:], delimiter)
            header = is_header(cells, spelling)
            known = delimiter == usual
            if header or _is_row(cells, delimiter, spelling, known, known and headed):
                usual, headed = delimiter, header or (known and headed)
                found, taken = cells, length
                break
        text = "".join(lines[index : index + taken]).strip() if text else ""
        if any(map(str.isalnum, text)):
            yield TextRow(index + 1, text, tuple(found))
        index += taken


def _first_delimiter(lines: Sequence[str], spelling: Spelling[Any]) -> str:
    """The delimiter of the first line that is surely a row, which settles any doubt above it."""
    for line, delimiter in product(lines, _DELIMITERS):
        cells, _ = _split([line], delimiter)
        if is_header(cells, spelling) or _is_row(cells, delimiter, spelling, False, False):
            return delimiter
    return ""


def _split(lines: Sequence[str], delimiter: str) -> tuple[list[str], int]:
    """The cells of the first row, and how many lines they take."""
    line = lines[0].rstrip("\n")
    cells, length = line.split(delimiter), 1
    if delimiter == _SPACES:
        cells = re.split(" {2,}", line.strip())
    elif delimiter == "|":
        cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|").removesuffix("|"))
        cells = [cell.replace("\\|", "|") for cell in cells]
    else:
        # A quote that is not a spreadsheet's, as in `"Lucky" pistol`, is part of its cell.
        with suppress(csv.Error, ValueError):
            reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
            cells, length = next(reader), reader.line_num
    return [undecorated(" ".join(cell.split())) for cell in cells], length


def _is_row(
    cells: list[str], delimiter: str, spelling: Spelling[Any], known: bool, headed: bool
) -> bool:
    """Whether these are a table's cells, and not a line with a comma or the like in it."""
    plain = [narrow(cell) for cell in cells if cell]
    if len(cells) < 2 or not plain:
        return False
    _, colon, after = plain[0].rpartition(":")
    if colon and spelling.likeness(after.strip()):
        return False
    if headed:
        return True
    if delimiter == _SPACES:
        return False
    has_core = any(map(spelling.likeness, plain))
    if delimiter in "\t|":
        return has_core or not spelling.core.search(" ".join(plain))
    if not has_core or "(" in plain[0].rpartition(")")[2]:
        return known and not colon and not spelling.core.search(" ".join(plain))
    if not spelling.core.search(plain[0]):
        return True
    # "Plan B,RR" has a name and then dice, where "Gang B1, B2, R3" only has commas in it.
    second = "".join(plain[1:2])
    if spelling.likeness(plain[0]) == 2:
        return known and not spelling.likeness(second)
    return spelling.likeness(second) == 2 and (known or delimiter == ";" or has_several(second))


def _role(header: str, spelling: Spelling[Any]) -> str:
    """What a header says that its column holds, or "" if we do not know the word."""
    if re.fullmatch(r"(?i)[rb] ?\d+", header):
        return ""
    word, roles = _stem(header), spelling.headers | _COLOURS
    return next((role for role, shape in roles.items() if re.fullmatch(shape, word)), "")


def _stem(header: str) -> str:
    """A header without its number or its brackets, so that "Target 1" is like "Target 2"."""
    return re.sub(r"\(.*|[\s\d#:?*.]+$", "", folded(header[:60]).replace("_", " ")).strip()


def is_header(cells: Sequence[str], spelling: Spelling[Any]) -> bool:
    """Whether a row names its columns with any word that we know."""
    roles = {cell: _role(cell, spelling) for cell in cells if cell}
    known = set(roles.values())
    coloured = {"R", "B"} <= known and (
        "name" in known or not {"R", "B"} & set(map(str.upper, roles))
    )
    for cell, role in roles.items():
        if spelling.core.search(narrow(cell)) and not (coloured and role):
            return False
    return len(roles) > 1 and (coloured or bool(known & {"name", "core"}))


class Columns:
    """What each column of a table holds, going by its header and then by its cells."""

    def __init__(
        self, header: Sequence[str], rows: Sequence[Sequence[str]], spelling: Spelling[Any]
    ) -> None:
        self._spelling = spelling
        table = list(zip_longest(header, *rows, fillvalue=""))
        self._headers = [column[0] for column in table]
        self._cells = [[narrow(cell) for cell in column[1:] if cell] for column in table]
        self._roles = [_role(each, spelling) if each else "" for each in self._headers]
        self._find_core()
        self._find_name()
        if "tags" in spelling.headers:
            self._find_tags()

    @property
    def left_out(self) -> list[str]:
        """The headers of the columns that hold something, and are not read."""
        columns = zip(self._headers, self._roles, self._cells, strict=True)
        return [header for header, role, cells in columns if header and cells and not role]

    @property
    def used(self) -> list[str]:
        return [
            each for each, role in zip(self._headers, self._roles, strict=True) if each and role
        ]

    def _unknown(self) -> list[int]:
        return [i for i, role in enumerate(self._roles) if not role and self._cells[i]]

    def _find_core(self) -> None:
        spelling, roles = self._spelling, self._roles
        scores = [sum(map(spelling.likeness, cells)) for cells in self._cells]
        if {"R", "B"} <= set(roles) and "core" not in roles:
            return
        roles[:] = ["" if role in _COLOURS else role for role in roles]
        if "core" not in roles:
            # Of columns that look equally like it, the first is likelier to be a name: "BB gun".
            sure = [2 in map(spelling.likeness, cells) for cells in self._cells]
            best = max(
                self._unknown(), key=lambda i: (scores[i], -i if sure[i] else i), default=None
            )
            if best is None or not scores[best]:
                return
            if best == 0 and sure[1:2] == [True] and all(map(has_several, self._cells[1])):
                best = 1  # The first is a name after all, such as "R2".
            roles[best] = "core"
        first = roles.index("core")
        for i in range(first + 1, len(roles)):
            if roles[i] != "core" and not self._continues(first, i):
                break
            roles[i] = "core"

    def _continues(self, first: int, other: int) -> bool:
        """Whether a column holds more of the first one's dice or targets."""
        is_part = self._spelling.is_part
        cells = [cell for cell in self._cells[other] if not BLANK.fullmatch(folded(cell))]
        return (
            not self._roles[other]
            and not (self._headers[other] and _role(self._headers[first], self._spelling))
            and all(map(is_part, self._cells[first]))
            and 2 * sum(map(is_part, cells)) >= len(cells)
        )

    def _find_name(self) -> None:
        roles = self._roles
        named = [i for i, role in enumerate(roles) if role == "name"]
        core = next((i for i, role in enumerate(roles) if role in ("core", *_COLOURS)), 0)
        worded = [i for i in self._unknown() if any(map(str.isalpha, "".join(self._cells[i])))]
        # A cell such as ".45" or "area" is no name, but "Rocket" is.
        likely = [i for i in worded if not self._holds_tags(i)]
        before = [i for i in self._unknown() if i < core]
        found = named or [i for i in likely if i < core]
        if not found and all(map(self._holds_tags, before)):
            found = likely[:1]
        for i in named:
            roles[i] = ""
        # Names differ from row to row, where kinds such as "Melee" repeat.
        if found := found or before:
            best = max(
                found, key=lambda i: (len(set(self._cells[i])), "name" in folded(self._headers[i]))
            )
            roles[best] = "name"

    def _find_tags(self) -> None:
        for i in self._unknown():
            if all(map(is_tags, self._cells[i])) or (not self._headers[i] and self._holds_tags(i)):
                self._roles[i] = "tags"

    def _holds_tags(self, column: int) -> bool:
        return all(
            cell == "A" or is_tags(cell) or (not cell.istitle() and looks_like_ammo(folded(cell)))
            for cell in self._cells[column]
        )

    def fits(self, cells: Sequence[str]) -> bool:
        """Whether a row has its dice or targets where the others do."""
        cores = (cell for cell, role in zip(cells, self._roles, strict=False) if role == "core")
        return bool(self._spelling.likeness(narrow(next(cores, ""))))

    def read(self, cells: Sequence[str]) -> Written | None:
        """The parts of a row's entry, or None if it has no dice or targets."""
        name, cores, rest, left_out = "", [], [], []
        spelling, past_core = self._spelling, False
        for cell, role, header in zip(cells, self._roles, self._headers, strict=False):
            plain = narrow(cell)
            past_core |= role == "core"
            if role == "name":
                name = cell.removesuffix(":").strip()
            elif role in ("area", "once", "reusable"):
                rest += _ticked(cell, header, role, spelling)
            elif BLANK.fullmatch(folded(cell)) or (role == "ammo" and _NO.fullmatch(folded(cell))):
                continue
            elif role == "core":
                cores.append(plain)
            elif role in _COLOURS:
                cores.append(spelling.of_colour(role, plain))
            elif role == "uses" and plain == "1":
                rest.append(Phrase("1x", Place.LISTED))
            elif role == "ammo" and is_tags(cell):
                rest += phrases(plain, Place.LISTED)
            elif role == "ammo" and (kind := _ammo_in(plain)):
                rest.insert(0, Phrase(f"{kind} ammo", Place.LISTED))
                left_out += re.findall(r"\((.+)\)", cell)
            elif role in ("ammo", "uses"):
                left_out.append(f"{header}: {cell}")
            elif not header and past_core and spelling.likeness(plain) == 2 and has_several(plain):
                raise Unreadable(TWO_ENTRIES)
            elif role == "tags" or (not header and past_core):
                rest += phrases(plain, Place.REMARK if "ammo" in self._roles else Place.APART)
            elif not header:
                left_out.append(cell)
        joined = " ".join(filter(None, cores))
        if not joined:
            return None
        core = spelling.core.match(joined)
        if not core:
            raise Unreadable(f"{quoted(joined)} cannot be read. {spelling.example}")
        return Written(name, core[0], [*phrases(joined[core.end() :]), *rest], left_out)


def _ammo_in(cell: str) -> str:
    """The one word that names the ammo in a cell, or "" if it holds a sentence or just "yes"."""
    # A spreadsheet turns .45 into 0.45 or 0,45.
    kind = re.sub(r"(?<=\d),(?=\d)", ".", re.sub(r"^0[.,](?=\d)", ".", folded(cell)))
    words = re.findall(r"[^\s,;:()\[\]]+", re.sub(r"\bammo\b|\(.*", "", kind))
    unusable = words[3:] or _YES.fullmatch(kind) or re.fullmatch(r"a|[rb]+", kind)
    return "" if unusable else "-".join(words)


def _ticked(cell: str, header: str, role: str, spelling: Spelling[Any]) -> list[Phrase]:
    """The tag that a cell in a yes-or-no column gives, if any."""
    word = folded(cell)
    yes = bool(_YES.fullmatch(word) or re.fullmatch(spelling.headers[role], word))
    if not (yes or _NO.fullmatch(word)):
        raise Unreadable(f"Under {quoted(header)}, write yes or no, not {quoted(cell)}.")
    tagged = bool(word) and not yes if role == "reusable" else yes
    return [Phrase("area" if role == "area" else "1x", Place.LISTED)] * tagged
