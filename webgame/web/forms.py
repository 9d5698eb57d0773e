"""A settings form for any declared options, holding their values or whatever was just typed."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from webgame.rules.errors import InputError
from webgame.rules.options import MAX_TEXT, Option, Options


@dataclass(frozen=True)
class Field:
    name: str
    option: Option
    texts: list[str]

    @property
    def text(self) -> str:
        return " ".join(self.texts)

    @property
    def catalogue(self) -> tuple[str, ...]:
        return getattr(self.option, "catalogue", ())

    @property
    def picked(self) -> list[str]:
        """The entries that the option's catalogue offers."""
        return [entry for entry in self.catalogue if entry in self.texts]

    @property
    def typed(self) -> str:
        """The entries that it does not, and any second copies."""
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


def pointed(error: InputError, fields: Iterable[Field], labels: Mapping[str, str] = {}) -> str:
    """An error names its option as links and files do. Beside a form, it needs the label too."""
    known = {field.name: field.option.label for field in fields} | dict(labels)
    label = known.get(str(error).partition(":")[0])
    return f"Check “{label}”. {error}" if label else str(error)


def fields_of(options: Options, leave_out: Iterable[str] = ()) -> list[Field]:
    """A default that follows from other options is left blank, so that it goes on following."""
    texts = {
        name: entries
        for name, entries in options.texts.items()
        if name in options.brief or options.declared()[name].default is not None
    }
    return fields_as_typed(type(options), texts, leave_out)


def fields_as_typed(
    kind: type[Options], given: Mapping[str, list[str]], leave_out: Iterable[str] = ()
) -> list[Field]:
    """For a form that was refused: nothing that was typed is lost."""
    return [
        Field(name, option, [text for text in given.get(name, [option.default_text]) if text])
        for name, option in kind.declared().items()
        if name not in leave_out
    ]
