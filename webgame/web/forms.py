"""A settings form for any declared options: their values or what was typed, and what is wrong."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from webgame.packs.contents import OfferedList, stock_of
from webgame.rules.errors import InputError
from webgame.rules.options import MAX_TEXT, Option, Options
from webgame.web.packs_in_use import offered_for


@dataclass(frozen=True)
class Field:
    name: str
    option: Option
    texts: list[str]
    error: str = ""
    """Why it is refused, in the words of the form."""
    warning: str = ""
    focused: bool = False
    """Whether the page opens at this field, as the first of those that are refused."""

    @property
    def text(self) -> str:
        return " ".join(self.texts)

    @property
    def catalogue(self) -> tuple[str, ...]:
        return getattr(self.option, "catalogue", ())

    @cached_property
    def from_packs(self) -> list[OfferedList]:
        return offered_for(self.option)

    @cached_property
    def picked(self) -> dict[str, OfferedList | None]:
        """The entries that are on offer, each with the first pack that has it, or None if stock."""
        found: dict[str, OfferedList | None] = {e: None for e in self.catalogue if e in self.texts}
        # A box that starts as a stock list is for pasting, and has nothing beside it to tick.
        if self.catalogue or not stock_of(self.option):
            for offered in reversed(self.from_packs):
                found |= {entry: offered for entry in self.texts if entry in offered.entries}
        return found

    def picked_from(self, offered: OfferedList | None) -> list[str]:
        return [entry for entry, source in self.picked.items() if source is offered]

    @property
    def typed(self) -> str:
        """The entries that are not on offer, and any second copies."""
        # Beside a catalogue, an empty list shows as nothing ticked.
        rest = [text for text in self.texts if text != "none" or not self.catalogue]
        for entry in self.picked:
            rest.remove(entry)
        return "\n".join(rest)

    @property
    def reading(self) -> list[str]:
        with suppress(InputError):
            return reading_of(self.option, self.texts)
        return []


def reading_of(option: Option, texts: list[str]) -> list[str]:
    if sum(map(len, texts)) > MAX_TEXT:
        raise InputError(f"It is too long: the limit is {MAX_TEXT} characters.")
    return option.reading(option.read(texts)) if "".join(texts).strip() else []


def fields_of(options: Options, leave_out: Iterable[str] = ()) -> list[Field]:
    """The fields for valid options. A default that follows from the others is left blank."""
    texts = {
        name: entries
        for name, entries in options.texts.items()
        if name in options.brief or options.declared()[name].default is not None
    }
    return [
        replace(field, warning=options.warnings.get(field.name, ""))
        for field in _fields(type(options), texts, leave_out)
    ]


def fields_as_typed(
    kind: type[Options],
    given: Mapping[str, list[str]],
    leave_out: Iterable[str] = (),
    error: InputError | None = None,
) -> list[Field]:
    """The fields for whatever was typed, each with its own error or warning.

    `error` adds one that reading alone does not find, such as settings that make no game.
    """
    fields = _fields(kind, given, leave_out)
    # An empty list would be read as "none", where a form means a field left blank.
    typed = {field.name: given[field.name] or [""] for field in fields if field.name in given}
    errors = [error] if error else []
    warnings: Mapping[str, str] = {}
    try:
        warnings = kind.read(typed).warnings
    except InputError as first:
        errors += [first, *_errors_of_each(kind, typed)]
    messages = {error.field: error.labelled(kind.labels()) for error in errors}
    focused = next((field for field in fields if field.name in messages), None)
    return [
        replace(
            field,
            error=messages.get(field.name, ""),
            warning=warnings.get(field.name, ""),
            focused=field is focused,
        )
        for field in fields
    ]


def _fields(
    kind: type[Options], given: Mapping[str, list[str]], leave_out: Iterable[str]
) -> list[Field]:
    return [
        Field(name, option, [text for text in given.get(name, [option.default_text]) if text])
        for name, option in kind.declared().items()
        if name not in leave_out
    ]


def _errors_of_each(kind: type[Options], typed: Mapping[str, list[str]]) -> Iterator[InputError]:
    for name, texts in typed.items():
        try:
            kind.read_one(name, texts)
        except InputError as error:
            yield error
