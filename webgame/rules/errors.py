"""What can be wrong with input. Each message is written for the person who typed it."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Input that was refused, and changed nothing."""


class Unreadable(InputError):
    """Text that follows no notation we know."""


class BadOption(InputError):
    """An unknown option, or a value that it cannot take."""


class IllegalMove(InputError):
    """A move or roll that the rules do not allow now."""


class TryAgain(InputError):
    """A fair try that did not work out and costs nothing, such as a wrong answer."""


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
