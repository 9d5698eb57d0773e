"""Decodes an adventure or a save, however an editor saved it."""

import json
import re
import unicodedata

from webgame.rules.errors import Unreadable


def decoded(data: bytes) -> str:
    """UTF-8, 16 or 32 as text, with plain line ends, composed accents and no byte order mark."""
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(error.encoding, "replace").count("\n") + 1
        raise Unreadable(
            f"Line {line} is not {error.encoding.upper()} text. The file may be in an older "
            "encoding such as Windows-1252, or be a word processor's document, a PDF or "
            "compressed. Save it as plain text in UTF-8."
        ) from None
    if text.startswith(("{\\rtf", "%PDF", "PK\x03\x04")):  # These can pass for UTF-8.
        raise Unreadable(
            "This file is rich text (RTF), a PDF, a zip archive or a word processor's document. "
            "Save it as plain text in UTF-8."
        )
    text = re.sub(r"\r\n?", "\n", text.lstrip("\ufeff").rstrip("\x1a\0"))
    if text.lstrip().startswith("```"):  # Copied from a page with its fence. The lines stay put.
        text = re.sub(r"```\w*", "", text, count=1).rstrip().removesuffix("```")
    if not text.strip():
        raise Unreadable("This file is empty.")
    return unicodedata.normalize("NFC", text)
