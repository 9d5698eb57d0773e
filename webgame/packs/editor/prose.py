"""Converts between a file's Markdown and text as people type it, where a new line is a new line."""

import inspect
import re
from itertools import pairwise

_BLOCK = re.compile(r"\s*(?:[-*+] |\d{1,9}[.)] |>|#{1,6} |[-*_= ]{3,}$)")
"""Matches a line that begins a list's item, a quotation, a heading or a rule."""
_WHOLE_LINE = re.compile(r"\s*(?:#{1,6} |[-*_= ]{3,}$)")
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
    return tidied("".join(parts))


def tidied(typed: str) -> str:
    """Typed text without the indents of its paragraphs, which Markdown would show as code."""
    if "```" in typed:
        return typed.strip()
    lines = (line.rstrip() if _BLOCK.match(line) else line.strip() for line in typed.split("\n"))
    return "\n".join(lines).strip()


def as_markdown(typed: str) -> str:
    """Tidied text as a file holds it."""
    if "```" in typed or "\n" not in typed:
        return typed
    pairs = pairwise([*typed.split("\n"), ""])
    return "".join(f"{line}{_LINE_BREAK * _runs_on(line, after)}\n" for line, after in pairs)


def _runs_on(line: str, following: str) -> bool:
    """Whether two lines are of one paragraph."""
    apart = _WHOLE_LINE.match(line) or _BLOCK.match(following)
    return bool(line.strip() and following.strip() and not apart)
