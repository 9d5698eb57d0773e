"""The text of a file, however it was saved."""

import codecs
import re
import unicodedata

from webgame.rules.errors import Unreadable

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_TEXT = (
    (b"PK\x03\x04", "a zip archive or a word processor's document"),
    (b"{\\rtf", "rich text (RTF)"),
    (b"%PDF", "a PDF"),
    (b"\x1f\x8b", "compressed"),
)


def decoded(data: bytes) -> str:
    """With plain line ends and composed accents, and no byte order mark."""
    for start, kind in _NOT_TEXT:
        if data.startswith(start):
            raise Unreadable(f"This file is {kind}. It must be plain text.")
    unmarked = "utf-16-be" if data[:1] == b"\0" else "utf-16-le" if data[1:2] == b"\0" else "utf-8"
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), unmarked)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        raise Unreadable(
            f"Line {line} is not {encoding.upper()} text: it may have an accent or a curly quote "
            "in an older encoding, such as Windows-1252. Save the file as UTF-8."
        ) from None
    text = re.sub(r"\r\n?", "\n", text.lstrip("\ufeff").rstrip("\x1a\0"))
    if text.lstrip().startswith("```"):  # Copied from a page with its fence. The lines stay put.
        text = re.sub(r"```\w*", "", text, count=1).rstrip().removesuffix("```")
    if not text.strip():
        raise Unreadable("This file is empty.")
    return unicodedata.normalize("NFC", text)
