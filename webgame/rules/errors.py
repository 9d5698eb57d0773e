"""The errors for bad input. Each message is written for the person who typed it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches


class InputError(ValueError):
    """Input that was refused, and changed nothing.

    `field` is the id of the option or form field at fault, if there is one. The message may name
    other fields too, as `{id}`, if `mentions` lists them. `str` gives ids, for whoever typed them
    in a flag, a link or a file, and `labelled` gives what a form calls them.
    """

    def __init__(self, message: str, *, field: str = "", mentions: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.field, self.mentions = field, mentions

    def __str__(self) -> str:
        return self.labelled({})

    def labelled(self, labels: Mapping[str, str]) -> str:
        """The message after its field's label, or else id, as in "Hit points: It must be…"."""
        reason = self.reason(labels)
        return f"{labels.get(self.field, self.field)}: {reason}" if self.field else reason

    def reason(self, labels: Mapping[str, str] = {}) -> str:
        """The message without the name of the field at fault."""
        message: str = self.args[0]
        for name in self.mentions:
            message = message.replace(
                f"{{{name}}}", f"“{labels[name]}”" if name in labels else name
            )
        return message


class Unreadable(InputError):
    """Text that follows no notation we know."""


class BadOption(InputError):
    """An unknown option, or a value that it cannot take."""


class IllegalMove(InputError):
    """A move or roll that the rules do not allow now."""


class TryAgain(InputError):
    """A fair try that did not work out and costs nothing, such as a wrong answer."""


@contextmanager
def in_field(field: str) -> Iterator[None]:
    """Sets the `field` of any `InputError` raised in the block."""
    try:
        yield
    except InputError as error:
        error.field = field
        raise


def quoted(text: object, most: int = 40) -> str:
    """Users' text, made short and printable enough to repeat in a message."""
    shown = "".join(char if char.isprintable() else " " for char in str(text)[: most + 1])
    return f"“{shown[:most]}…”" if len(shown) > most else f"“{shown}”"


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that names the nearest known word or, if none is near, all of them."""
    choices = list(known)
    if near := get_close_matches(word[:40].lower(), choices, n=1):
        return f"Did you mean “{near[0]}”?"
    return f"Choose from: {', '.join(choices)}."
