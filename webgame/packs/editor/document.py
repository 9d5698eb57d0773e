"""Changes values in TOML source, leaving every comment and every other line as it was.

Only the statements concerned are rewritten. tomlkit's own documents take 0.4 s to parse at the
format's limit, and a deleted table takes the comments above the next one with it.
"""

import tomllib
from copy import deepcopy
from functools import reduce
from typing import Any

import tomlkit

from webgame.adventures.format.problems import Place
from webgame.adventures.format.statements import Statement, places_of, statements_in
from webgame.packs.errors import EditRefused
from webgame.packs.model import checked, within_limit

_BLANK = Statement("\n")


def value_at(values: Any, place: Place) -> Any:
    """The value at a place, or None. A draft may hold anything anywhere."""
    for key in place:
        if isinstance(key, int):
            values = values[key] if isinstance(values, list) and key < len(values) else None
        else:
            values = values.get(key) if isinstance(values, dict) else None
    return values


class TomlDocument:
    """A valid source and its values, which each change keeps in step."""

    def __init__(self, source: str) -> None:
        self.values: dict[str, Any] = deepcopy(dict(checked(source).values))
        self._statements = list(statements_in(source))
        self._places = list(places_of(self._statements))

    def source(self) -> str:
        """The changed source, once it is known to say just what was meant."""
        source = within_limit("".join(statement.text for statement in self._statements))
        if _comparable(checked(source).values) != _comparable(self.values):
            raise EditRefused(
                "This part of the file is laid out in a way that the forms cannot change. "
                "Make the change under Source."
            )
        return source

    def set(self, place: Place, value: Any) -> None:
        """Sets a value, making any tables on the way to it."""
        while not isinstance(value_at(self.values, place[:-1]), dict):
            place, value = place[:-1], {place[-1]: value}
        value_at(self.values, place[:-1])[place[-1]] = value
        if not self._rewrite(place):
            self._drop(place)
            owner = self._header_above(place)
            keys = place[len(self._places[owner]) if owner >= 0 else 0 :]
            self._insert(self._end_of_section(owner), f"{_key(keys)} = {_written(value, True)}\n")

    def remove(self, place: Place) -> None:
        if value_at(self.values, place) is not None:
            del value_at(self.values, place[:-1])[place[-1]]
            if not self._rewrite(place[:-1]):
                self._drop(place)

    def add_table(self, place: Place) -> None:
        """Adds an empty table after its last sibling. In a list, it must be the last entry."""
        parent = value_at(self.values, place[:-1])
        in_list = isinstance(place[-1], int)
        if not isinstance(parent, list if in_list else dict):
            self.remove(place[:-1])
            parent = value_at(self.values, place[:-2])[place[-2]] = [] if in_list else {}
        if in_list:
            parent.append({})
        else:
            parent[place[-1]] = {}
        if self._rewrite(place):
            return
        kin = next(found for depth in (1, 2, 9) if (found := self._under(place[:-depth])))
        keys = _key(tuple(key for key in place if isinstance(key, str)))
        header = f"[[{keys}]]\n" if in_list else f"[{keys}]\n"
        self._insert(self._end_of_section(kin[-1]), "\n" + header)

    def rename(self, place: Place, name: str) -> None:
        """Changes the last key of a place that is in no list, and keeps its position."""
        parent = value_at(self.values, place[:-1])
        renamed = {name if key == place[-1] else key: value for key, value in parent.items()}
        parent.clear()
        parent.update(renamed)
        if self._rewrite(place[:-1]):
            return
        for index in self._under(place):
            text, keys, brackets, (start, end) = self._statements[index]
            at = len(place) - 1 - (0 if brackets else len(self._places[index]) - len(keys))
            if at >= 0:
                written = _key((*keys[:at], name, *keys[at + 1 :]))
                self._statements[index] = Statement.read(text[:start] + written + text[end:])
        self._places = list(places_of(self._statements))

    def swap(self, place: Place, index: int) -> None:
        """Swaps an entry of a list with the next. Each takes the comments just above it."""
        entries = value_at(self.values, place)
        entries[index : index + 2] = entries[index + 1], entries[index]
        if self._rewrite(place):
            return
        first, second = (self._block((*place, each)) for each in (index, index + 1))
        found = self._statements
        between = found[first.stop : second.start]
        found[first.start : second.stop] = found[second] + between + found[first]
        self._places = list(places_of(found))

    def _rewrite(self, place: Place) -> bool:
        """Writes afresh the `key = value` that holds a place, if there is one."""
        holders = {place[:depth] for depth in range(1, len(place) + 1)}
        for index, held in enumerate(self._places):
            if held in holders and not (old := self._statements[index]).brackets:
                value = _written(value_at(self.values, held), True)
                line = "  ".join([f"{old.text[: old.span[1]]} = {value}", *old.comments])
                self._statements[index] = Statement.read(line + "\n")
                return True
        return False

    def _drop(self, place: Place) -> None:
        """Takes out the statements of a place, but not their comments."""
        found = self._statements
        for index in reversed(self._under(place)):
            kept = [Statement(f"{comment}\n") for comment in found[index].comments]
            start = index - (found[index].brackets and not kept and found[index - 1] == _BLANK)
            found[max(start, 0) : index + 1] = kept
        self._places = list(places_of(found))

    def _insert(self, index: int, text: str) -> None:
        self._statements[index:index] = statements_in(text)
        self._places = list(places_of(self._statements))

    def _under(self, place: Place) -> list[int]:
        return [i for i, held in enumerate(self._places) if held and held[: len(place)] == place]

    def _block(self, place: Place) -> slice:
        found = self._under(place)
        start = found[0]
        while self._statements[start - 1].text.lstrip().startswith("#"):
            start -= 1
        return slice(start, found[-1] + 1)

    def _header_above(self, place: Place) -> int:
        """The header of the innermost table that holds a place, or -1 for the top of the file."""
        headers = {p: i for i, p in enumerate(self._places) if self._statements[i].brackets}
        return reduce(lambda found, n: headers.get(place[:n], found), range(len(place)), -1)

    def _end_of_section(self, index: int) -> int:
        """The position after the last key between a statement and the next header."""
        end = index + 1
        for later, statement in enumerate(self._statements[end:], end):
            if statement.brackets:
                break
            end = later + 1 if statement.keys else end
        return end


def _key(keys: Place) -> str:
    return ".".join(tomlkit.key(str(key)).as_string() for key in keys)


def _written(value: Any, alone: bool = False) -> str:
    """A value as TOML. A text that stands `alone` may take several lines."""
    if isinstance(value, dict):
        pairs = ", ".join(f"{_key((key,))} = {_written(each)}" for key, each in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(_written, value))}]"
    if alone and isinstance(value, str) and "\n" in value.strip():
        quoted = tomlkit.string(value, multiline=True).as_string()
        # A line break after the opening quotes is not part of the text.
        opened = f'"""\n{quoted[3:]}'
        return opened if tomllib.loads(f"text = {opened}")["text"] == value else quoted
    return str(tomlkit.item(value).as_string())


def _comparable(value: Any) -> Any:
    """Values without their empty tables and lists, which a source may or may not spell out."""
    if isinstance(value, list):
        return [_comparable(each) for each in value]
    if isinstance(value, dict):
        pairs = ((key, _comparable(each)) for key, each in value.items())
        return {key: each for key, each in pairs if each not in ({}, [])}
    return repr(value)  # Which tells true from 1, and takes nan for nan.
