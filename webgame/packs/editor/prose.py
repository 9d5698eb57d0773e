"""Converts between a file's Markdown and text as people type it, where a new line is a new line."""

import inspect
import re
from itertools import pairwise

_ITEM = re.compile(r"\s*(?:[-*+] |\d{1,9}[.)] |>)")
"""Matches a line that begins a list's item or a quotation."""
_WHOLE_LINE = re.compile(r"\s*(?:#{1,6} |[-*_= ]{3,}$)")
"""Matches a heading or a rule."""
_STARS = r"(?<![\w*])\w++(?:{star}){{2,}}\w++(?!\*)|(?<=\d){star}(?=\d)"
"""Matches stars that are no emphasis, as in "d**n" and "2*3"."""
_PLAIN_STARS, _ESCAPED_STARS = (re.compile(_STARS.format(star=s)) for s in (r"\*", r"\\\*"))
_LINE_BREAK = "  "
"""Markdown joins a line to the next, unless it ends in this or a backslash."""


def as_typed(markdown: str) -> str:
    """A file's text, with lines that were only wrapped joined again."""
    text = inspect.cleandoc(markdown).strip()
    if "```" in text:
        return text
    parts = []
    for line, following in pairwise([*text.split("\n"), ""]):
        if not _runs_on(line, following):
            parts.append(line.rstrip() + "\n")
        elif line.endswith((_LINE_BREAK, "\\")):
            parts.append(line.removesuffix("\\").rstrip() + "\n")
        else:
            parts.append(line.rstrip() + " ")
    text = re.sub(r"(?m)^(\d+)\\(?=[.)] )", r"\1", "".join(parts))
    return tidied(_ESCAPED_STARS.sub(lambda stars: stars[0].replace("\\", ""), text))


def tidied(typed: str) -> str:
    """Typed text without the indents of its paragraphs, which Markdown would show as code."""
    if "```" in typed:
        return typed.strip()
    lines = (line.rstrip() if _ITEM.match(line) else line.strip() for line in typed.split("\n"))
    return "\n".join(lines).strip()


def as_markdown(typed: str) -> str:
    """Tidied text as a file holds it."""
    if "```" in typed:
        return typed
    text = _PLAIN_STARS.sub(lambda stars: stars[0].replace("*", r"\*"), typed)
    if not re.search(r"(?m)^\s*1[.)] ", text):  # With no list, "1984. A year" is a sentence.
        text = re.sub(r"(?m)^(\d+)(?=[.)] )", r"\1\\", text)
    if "\n" not in text:
        return text
    return "".join(
        line + _line_end(line, after) for line, after in pairwise([*text.split("\n"), ""])
    )


def _line_end(line: str, following: str) -> str:
    """A blank line stops a rule from making a heading, and a list from taking the next line."""
    runs_on = _runs_on(line, following)
    if (line and _WHOLE_LINE.match(following)) or (runs_on and _ITEM.match(line)):
        return "\n\n"
    return f"{_LINE_BREAK * runs_on}\n"


def _runs_on(line: str, following: str) -> bool:
    """Whether Markdown takes two lines for one paragraph."""
    apart = _WHOLE_LINE.match(line) or _WHOLE_LINE.match(following) or _ITEM.match(following)
    return bool(line.strip() and following.strip() and not apart)
