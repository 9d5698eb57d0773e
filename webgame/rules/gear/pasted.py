"""Reads lists of weapons and opponents pasted from notes, spreadsheets and Markdown tables.

>>> pasted = read_pasted_weapons("Name,Dice,AoE,Cost\\nGrenade,3R,yes,15")
>>> [str(weapon) for weapon in pasted.entries], pasted.unused_columns
(['Grenade: RRR A'], ('Cost',))
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Generic

from webgame.rules.errors import Unreadable
from webgame.rules.gear.lines import Written, entries_in, narrow, read_line, undecorated, unquoted
from webgame.rules.gear.notation import Opponent, Weapon
from webgame.rules.gear.spellings import OpponentSpelling, Spelling, T, WeaponSpelling
from webgame.rules.gear.tables import Columns, TextRow, is_header, split_rows
from webgame.rules.words import NAME_BYTES, one_line

MAX_CHARACTERS = 30_000
MAX_LINES = 500
MAX_ROW = 1000
"""The most characters in a line. A longer one is not read, but the others are."""

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\xad"))


@dataclass(frozen=True)
class PastedRow(Generic[T]):
    """How a row, or one of several entries on a line, was read.

    With neither an entry nor a problem it is a title, a heading or a note, and is left out.
    """

    line: int
    text: str
    entry: T | None = None
    left_out: tuple[str, ...] = ()
    long_name: str = ""
    """The name as it was written, if it had to be shortened."""
    problem: str = ""


@dataclass(frozen=True)
class PastedList(Generic[T]):
    """A pasted list as it was read, with all that was left out of it."""

    rows: tuple[PastedRow[T], ...] = ()
    unused_columns: tuple[str, ...] = ()
    used_columns: tuple[str, ...] = ()

    @property
    def entries(self) -> tuple[T, ...]:
        return tuple(row.entry for row in self.rows if row.entry)

    @property
    def unread(self) -> tuple[PastedRow[T], ...]:
        """The rows that seem to be entries, but could not be read."""
        return tuple(row for row in self.rows if row.problem)

    @property
    def left_out(self) -> tuple[str, ...]:
        """The columns, headings and notes that are no part of any entry."""
        return (*self.unused_columns, *(text for row in self.rows for text in row.left_out))

    @property
    def shortened(self) -> tuple[PastedRow[T], ...]:
        return tuple(row for row in self.rows if row.long_name)


def read_pasted_weapons(text: str) -> PastedList[Weapon]:
    """Reads what it can of a list of weapons. It raises only for text past the limits."""
    return _read(text, WeaponSpelling())


def read_pasted_opponents(text: str) -> PastedList[Opponent]:
    """Reads what it can of a list of opponents. It raises only for text past the limits."""
    return _read(text, OpponentSpelling())


@lru_cache(maxsize=256)  # Every visit to the lab fills its boxes.
def text_to_paste(entry: T) -> str:
    """An entry's notation, made explicit if a paste box would read it as something else.

    That happens to ammo named "aoe", say, which an older link may hold.
    """
    read = read_pasted_weapons if isinstance(entry, Weapon) else read_pasted_opponents
    ammo = " ammo" * (isinstance(entry, Weapon) and bool(entry.ammo))
    name = entry.name.replace('"', '""')
    forms = (str(entry), f"{entry}{ammo}", f'"{name}": {entry.notation}{ammo}')
    return next((form for form in forms if read(form).entries == (entry,)), forms[0])


def _read(text: str, spelling: Spelling[T]) -> PastedList[T]:
    if len(text) > MAX_CHARACTERS:
        raise Unreadable(f"That list is too long: the limit is {MAX_CHARACTERS:,} characters.")
    lines = [f"{line}\n" for line in text.translate(_INVISIBLE).rstrip().splitlines()]
    if len(lines) > MAX_LINES:
        raise Unreadable(f"That list is too long: the limit is {MAX_LINES} lines.")
    too_long = f"That line is too long: the limit is {MAX_ROW:,} characters."
    rows: list[PastedRow[T]] = [
        PastedRow(number, line.strip(), problem=too_long)
        for number, line in enumerate(lines, 1)
        if len(line) > MAX_ROW + 1
    ]
    lines = ["\n" if len(line) > MAX_ROW + 1 else line for line in lines]
    unused: list[str] = []
    used: list[str] = []
    tables = _tables(list(split_rows(lines, spelling)), spelling)
    # A line or two above the first header are titles, even if they end like "Appendix B".
    top = tables[0][1]
    titles = top if tables[1:] and not top[2:] else []
    for header, body in tables:
        columns = Columns(header, [row.cells for row in body if row.filled[1:]], spelling)
        unused += columns.left_out
        used += columns.used
        for row in body:
            if row in titles and ":" not in row.text and not row.filled[1:]:
                rows.append(_heading(row.line, "".join(row.filled) or undecorated(row.text)))
            else:
                rows += _read_row(row, columns, bool(header), spelling)
    rows.sort(key=lambda row: row.line)
    return PastedList(tuple(rows), tuple(dict.fromkeys(unused)), tuple(dict.fromkeys(used)))


def _tables(
    rows: list[TextRow], spelling: Spelling[T]
) -> list[tuple[Sequence[str], list[TextRow]]]:
    """Each header, with the rows under it. The first has no header."""
    tables: list[tuple[Sequence[str], list[TextRow]]] = [((), [])]
    for row, below in zip(rows, [*rows[1:], None], strict=False):
        header, body = tables[-1]
        # Words that we do not know are a header too, at the top of a table.
        cells = row.cells or tuple(map(unquoted, re.split(r"\s*[;,]\s*", row.text)))
        is_top = (
            below is not None
            and len(cells) >= len(below.filled) > 1
            and not (header or any(above.filled[1:] for above in body))
            and _is_wording(cells, spelling)
            and not is_header(below.cells, spelling)
        )
        if is_top or is_header(row.cells, spelling):
            tables.append((cells, []))
        else:
            body.append(row)
    return tables


def _is_wording(cells: Sequence[str], spelling: Spelling[T]) -> bool:
    text = narrow("\t".join(cells))
    several = sum(map(bool, cells)) > 1
    return several and not spelling.core.search(text) and not spelling.attempt.search(text)


def _read_row(
    row: TextRow, columns: Columns, headed: bool, spelling: Spelling[T]
) -> Iterator[PastedRow[T]]:
    if row.filled[1:]:
        if not headed and not columns.fits(row.cells):  # With no header, rows need not be alike.
            columns = Columns((), [row.cells], spelling)
        text = " | ".join(row.filled)
        read = _entry(row.line, text, partial(columns.read, row.cells), spelling, headed)
        is_total = read.problem and re.fullmatch(r"(?i)(?:sub|grand )?totals?:?|sum", row.filled[0])
        yield _heading(row.line, text) if is_total else read
    elif row.cells and (headed or not any(spelling.likeness(narrow(c)) for c in row.filled)):
        # One cell of a table is a title or a heading, unless it is dice or targets with no name.
        text = "".join(row.filled)
        if spelling.likeness(narrow(text)) == 2:
            yield _entry(row.line, text, partial(read_line, text, spelling), spelling)
        elif text:
            yield _heading(row.line, text)
    else:
        line = unquoted(undecorated(row.text).strip("|,;\t "))
        if row.text.startswith("#") and ":" not in line.rstrip(":"):
            yield _heading(row.line, line)
        elif line.lower() != "none":
            for text in map(unquoted, entries_in(line, spelling)):
                yield _entry(row.line, text, partial(read_line, text, spelling), spelling)


def _heading(line: int, text: str) -> PastedRow[T]:
    return PastedRow(line, text, left_out=(text.strip(" :：=*_-,;|\t") or text,))


def _entry(
    line: int,
    text: str,
    find_parts: Callable[[], Written | None],
    spelling: Spelling[T],
    expected: bool = False,
) -> PastedRow[T]:
    """Reads one entry. Text with no dice or targets is left out, unless an entry is `expected`."""
    try:
        written = find_parts()
        if not written:
            if expected or spelling.attempt.search(narrow(text).replace(" | ", "\t")):
                raise Unreadable(spelling.why_unread(text))
            return _heading(line, text)
        return _row_of(line, text, written, spelling)
    except Unreadable as error:
        return PastedRow(line, text, problem=str(error))


def _row_of(line: int, text: str, written: Written, spelling: Spelling[T]) -> PastedRow[T]:
    notes: list[str]
    entry, notes = spelling.read(written.core, written.rest)
    name = one_line(written.name)
    short = _shortened(name)
    long_name = name if short != name else ""
    return PastedRow(line, text, replace(entry, name=short), (*written.left_out, *notes), long_name)


def _shortened(name: str) -> str:
    """A name cut to fit its limit, at the end of a word unless that would lose half of it."""
    cut = name.encode()[:NAME_BYTES].decode(errors="ignore")
    if cut == name:
        return name
    words = name[: len(cut) + 1].rpartition(" ")[0]
    cut = words if 2 * len(words) > len(cut) else cut
    return re.sub(r"(?: [^\W\dA-Z]{1,2}| the| and|[\s,;:(\u200d–—-])+$", "", cut) or cut.strip()
