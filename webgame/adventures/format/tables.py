"""Reads TOML's tables leniently: a bad value is noted, a stand-in returned, and reading goes on."""

import inspect
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from time import thread_time
from typing import Any, TypeVar

from webgame.adventures.format.problems import BrokenAdventure, Place, Problem
from webgame.rules.errors import InputError, quoted, suggestion
from webgame.rules.options import Option
from webgame.rules.words import folded, how_to_shorten

MAX_ID = 20
MAX_LINE = 120
MAX_TEXT = 4000
MAX_PROBLEMS = 200

T = TypeVar("T")
_KINDS = {
    str: "text in quotes",
    int: "a whole number, with no quotes",
    bool: "true or false",
    dict: "a table, as in { key = value }",
    list: "a list, as in [first, second]",
}


class Findings:
    """What reading has turned up so far: problems, and names to be checked at the end."""

    def __init__(self, lines: Mapping[Place, int], seconds: float) -> None:
        self.problems: list[Problem] = []
        self.warnings: list[Problem] = []
        self.unread: set[str] = set()
        """The ids that were left unread, as they lie past a limit."""
        self.incomplete = False
        """Whether anything was left unread, so that checks of the whole file would mislead."""
        self.supplied: dict[str, set[str]] = defaultdict(set)
        self.wanted: list[tuple[str, str, Place]] = []
        self.tables: list[TomlTable] = []
        self._lines = lines
        self._deadline = thread_time() + seconds

    def check_time(self) -> None:
        if thread_time() > self._deadline:
            raise BrokenAdventure.because(
                "It takes too long to check. Give it fewer challenges with settings of their own."
            )

    def warn(self, place: Place, message: str, in_form: str = "") -> None:
        self.warnings.append(Problem(self._line(place), place, message, in_form))

    def report_excess(self, place: Place, count: int, most: int) -> None:
        if count > most:
            self.incomplete = True
            self.report(place, f"It has {count} entries. Cut it to {most}.")

    def report(self, place: Place, message: str, in_form: str = "", missing: Place = ()) -> None:
        self.problems.append(Problem(self._line(place), place, message, in_form, missing))
        if len(self.problems) == MAX_PROBLEMS:
            last = max(problem.line for problem in self.problems)
            stop = Problem(last, (), f"The check stops at {MAX_PROBLEMS} problems.")
            raise BrokenAdventure([*self.problems, stop])

    def _line(self, place: Place) -> int:
        enclosing = (place[:depth] for depth in range(len(place), 0, -1))
        return next((self._lines[p] for p in enclosing if p in self._lines), 0)


class TomlTable:
    """A TOML table with checked getters. Any key that is never asked for is unknown."""

    def __init__(self, findings: Findings, place: Place, values: dict[str, Any]) -> None:
        self.findings, self.place, self.values = findings, place, values
        self._by_lower_case = {key.lower(): value for key, value in reversed(values.items())}
        self._asked: dict[str, None] = {}
        self._missing: dict[str, tuple[str, str]] = {}
        findings.tables.append(self)
        findings.check_time()

    def report(self, key: str, message: str, in_form: str = "") -> None:
        self.findings.report((*self.place, key), message, in_form)

    def require(self, key: str, advice: str, in_form: str = "") -> None:
        if self.raw(key) in (None, "", [], {}):
            self._missing[key] = advice, in_form or advice

    def close(self) -> None:
        """Reports unknown and missing keys. A misspelt key is one problem, not two."""
        for key in self.values:
            if key not in self._asked:
                self.report(key, f"Unknown key {quoted(key)}. {hint(key, self._asked)}")
                self._missing.pop(nearest(key, self._asked), None)
        for key, (advice, in_form) in self._missing.items():
            self.findings.report(self.place, f"{quoted(key)} is missing. {advice}", in_form, (key,))

    def raw(self, key: str) -> Any:
        self._asked[key] = None
        # Read a key in the wrong case all the same, so that it has no knock-on problems.
        return self.values.get(key, self._by_lower_case.get(key))

    def get(self, key: str, default: T) -> T:
        value = self.raw(key)
        if value is not None and type(value) is not type(default):
            in_form = "It must be a whole number." if type(default) is int else ""
            self.report(key, f"It must be {_KINDS[type(default)]}.", in_form)
            return default
        return default if value is None else value

    def text(self, key: str, most: int = MAX_TEXT) -> str:
        """Reads Markdown, without the indent that it has in the file."""
        text = inspect.cleandoc(self.get(key, "")).strip()
        if len(text) > most:
            self.report(key, f"It has {len(text)} characters. Cut it to {most}.")
        if re.search(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", text):
            self.report(key, "It holds a control character. Write a backslash twice.")
        return text

    def line(self, key: str) -> str:
        return " ".join(self.text(key, MAX_LINE).split())

    def number(self, key: str, low: int, high: int, default: int = 0) -> int:
        number = self.get(key, default)
        if not low <= number <= high:
            self.report(key, f"It must be from {low} to {high}.")
            return default
        return number

    def word(self, key: str, words: tuple[str, ...], default: str) -> str:
        return self.known(key, folded(self.get(key, default)), words, key) or default

    def texts(self, key: str, most: int = 12) -> tuple[str, ...]:
        """Reads a list of texts, or one alone."""
        if (value := self.raw(key)) is None:
            return ()
        texts = value if isinstance(value, list) else [value]
        if any(not isinstance(text, str) for text in texts):
            self.report(key, "It must be text in quotes, or a list of such.")
            return ()
        self.findings.report_excess((*self.place, key), len(texts), most)
        return tuple(texts[:most])

    def known(self, key: str, name: str, names: Collection[str], kind: str) -> str:
        """Checks a name. If it is unknown, reports it and gives the one that was probably meant."""
        if name in names or name in self.findings.unread:
            return name
        self.report(key, f"There is no {kind} {quoted(name)}. {hint(name, names)}")
        return nearest(name, names)

    def option(self, key: str, option: Option, value: object) -> Any:
        """Reads a value as an option of a game or of the sheet."""
        try:
            return option.read(_as_texts(value))
        except InputError as error:
            self.report(key, str(error))
            return None

    def table(self, key: str) -> "TomlTable":
        return TomlTable(self.findings, (*self.place, key), self.get(key, {}))

    def tables(self, key: str, most: int) -> list["TomlTable"]:
        entries: Any = self.raw(key) or []
        if not isinstance(entries, list) or any(not isinstance(e, dict) for e in entries):
            header = ".".join(map(str, (*self.place, key)))
            self.report(key, f"Start each one with two brackets: {quoted(f'[[{header}]]', 80)}.")
            return []
        self.findings.report_excess((*self.place, key), len(entries), most)
        return [
            TomlTable(self.findings, (*self.place, key, i), e) for i, e in enumerate(entries[:most])
        ]

    def ids(self, most: int) -> list[str]:
        """Reads the keys of a table whose keys the author chooses."""
        self._asked = dict.fromkeys(self.values)
        self.findings.report_excess(self.place, len(self.values), most)
        self.findings.unread.update(list(self.values)[most:])
        return [self.check_id(name, name) for name in list(self.values)[:most]]

    def named(self, key: str, most: int) -> dict[str, "TomlTable"]:
        """Reads a table of tables, by id."""
        parent = self.table(key)
        return {name: parent.table(name) for name in parent.ids(most)}

    def check_id(self, key: str, name: str) -> str:
        if not re.fullmatch(r"[\w-]+", name) or len(name.encode()) > MAX_ID or name == "none":
            self.report(
                key,
                f"{quoted(name)} cannot be an id. Use up to {MAX_ID} letters, digits, - and _ "
                "(an accented letter counts as two), other than “none”.",
                f"{quoted(name)} will not do. "
                + (how_to_shorten(name, MAX_ID) or "Use plain letters and digits, and not “none”."),
            )
        return name


def nearest(name: str, names: Iterable[str]) -> str:
    by_case = {folded(known): known for known in names}
    return next((by_case[n] for n in get_close_matches(folded(name[:40]), by_case, n=1)), "")


def hint(name: str, names: Collection[str]) -> str:
    if near := nearest(name, names):
        return f"Did you mean {quoted(near)}?"
    shown = [quoted(known)[1:-1] for known in names]
    return suggestion(name, shown) if 0 < len(names) <= 20 else "Add it, or remove this."


def _as_texts(value: object) -> list[str]:
    entries: Any = value if isinstance(value, list | tuple) else [value]
    if any(not isinstance(entry, str | int | float) for entry in entries):
        raise InputError("It must be text or a number, or a list of them.")
    if any(
        len(entry) > MAX_TEXT if isinstance(entry, str) else abs(entry) > 10**9 for entry in entries
    ):
        raise InputError("It is far too large.")
    return [str(entry) for entry in entries] or ["none"]
