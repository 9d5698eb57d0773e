"""Splits valid TOML into its statements and finds the place of each, as tomllib keeps neither."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from webgame.adventures.format.problems import Place

KEY = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_START = re.compile(rf"[ \t]*+(\[{{0,2}})[ \t]*+({KEY}(?:[ \t]*+\.[ \t]*+{KEY})*+)")
_TOKEN = re.compile(
    r'''"""(?:[^"\\]++|\\.|"(?!""))*+"{3,5}|"(?:[^"\\]++|\\.)*+"'''
    r"""|'{3}.*?'{3,5}|'[^']*+'|#[^\n]*+|[][{}\n]""",
    re.DOTALL,
)


class Statement(NamedTuple):
    """A header, a key with its value, a comment or a blank line, as it is written."""

    text: str
    keys: tuple[str, ...] = ()
    brackets: int = 0
    """1 for a `[table]`, 2 for an `[[entry]]` of a list, and otherwise 0."""
    span: tuple[int, int] = (0, 0)
    """Where its keys are in its text."""

    @staticmethod
    def read(text: str) -> "Statement":
        if not (start := _START.match(text)):
            return Statement(text)
        keys = tuple(map(_unquoted, re.findall(KEY, start[2])))
        return Statement(text, keys, len(start[1]), start.span(2))

    @property
    def comments(self) -> list[str]:
        return [token for token in _TOKEN.findall(self.text) if token.startswith("#")]


def statements_in(source: str) -> Iterator[Statement]:
    """Each statement, ending in a line break."""
    source = source if source.endswith("\n") else source + "\n"
    start = depth = 0
    for token in _TOKEN.finditer(source):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if token[0] == "\n" and not depth:
            yield Statement.read(source[start : token.end()])
            start = token.end()


def places_of(statements: Iterable[Statement]) -> Iterator[Place]:
    """The place of each statement's table or value, or () if it has none."""
    lengths: Counter[Place] = Counter()
    table: Place = ()
    for statement in statements:
        if not statement.brackets:
            yield (*table, *statement.keys) if statement.keys else ()
            continue
        table = ()
        for key in statement.keys:
            table += (lengths[table] - 1, key) if lengths[table] else (key,)
        if statement.brackets == 2:
            lengths[table] += 1
            table += (lengths[table] - 1,)
        yield table


def lines_in(source: str) -> dict[Place, int]:
    """The first line of each header and key."""
    statements = list(statements_in(source))
    lines: dict[Place, int] = {}
    number = 1
    for statement, place in zip(statements, places_of(statements), strict=True):
        for depth in range(len(place)):
            lines.setdefault(place[: depth + 1], number)
        number += statement.text.count("\n")
    return lines


def _unquoted(key: str) -> str:
    return str(tomllib.loads(f"key = {key}")["key"]) if key[0] in "\"'" else key
