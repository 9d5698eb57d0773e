"""Parses a file's bytes as TOML, and finds the line of each key."""

import re
import tomllib
from typing import Any

from webgame.adventures.format.problems import BrokenAdventure, Place
from webgame.adventures.format.statements import KEY, lines_in
from webgame.adventures.text import decoded
from webgame.rules.errors import Unreadable

MAX_BYTES = 256_000

_TOO_DEEP = "Its tables or lists are nested far more deeply than any adventure's."
_LONG_KEY = re.compile(rf"(?:\.[ \t]*+{KEY}[ \t]*+){{40}}")  # tomllib is quadratic in these.
_ADVICE = (
    ("[\xa0\u200b\u3000\ufeff]", "It holds an invisible character: retype its spaces."),
    ("[=,[{] *[“”‘’„]", 'Use straight quotes ("), not curly ones.'),
    (r"\\", "In double quotes, write a backslash twice."),
    (r"^[^=\"']*[^\x00-\x7f]", 'Put a name with accents in quotes, as in [scenes."café"].'),
    (r"= *(?!true|false)[^\W\d]", 'Text goes in quotes, as in go = "cellar".'),
    (r"\{[^}]*$", "A { table } must fit on one line."),
    (r'^[^"]*"[^"]*$', 'Close the quotes. Text of several lines goes in three: """.'),
    (r'= *"[^"]*"[^",}#]*\w[^"]*"', 'For speech inside a text, write \\" or use curly quotes.'),
    (r"^ *\[[^[]", "Use each name once, and two brackets for each choice: [[scenes.x.choices]]."),
)


def read_toml(data: bytes) -> tuple[dict[str, Any], dict[Place, int]]:
    if len(data) > MAX_BYTES:
        raise BrokenAdventure.because(f"It is too large: the limit is {MAX_BYTES // 1000} KB.")
    try:
        text = decoded(data)
    except Unreadable as error:
        raise BrokenAdventure.because(str(error)) from None
    if _LONG_KEY.search(text):
        raise BrokenAdventure.because(_TOO_DEEP)
    try:
        return tomllib.loads(text), lines_in(text)
    except RecursionError:
        raise BrokenAdventure.because(_TOO_DEEP) from None
    except tomllib.TOMLDecodeError as error:
        raise _syntax_error(str(error), text.split("\n")) from None
    except ValueError:
        raise BrokenAdventure.because("It holds a number with far too many digits.") from None


def _syntax_error(message: str, lines: list[str]) -> BrokenAdventure:
    cause, _, position = message.rpartition(" (at ")
    found = re.match(r"line (\d+)", position)
    number = int(found[1]) if found else len(lines)
    advice = next(
        (advice for sign, advice in _ADVICE if re.search(sign, lines[number - 1][:500])),
        "Look for a missing quote, comma or bracket, or a repeated key, here or just above.",
    )
    return BrokenAdventure.because(f"This is not valid TOML ({cause[:100]}). {advice}", number)
