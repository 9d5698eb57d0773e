"""The host's passphrase, which making a group or a pack needs if one is set."""

import hmac
import unicodedata

from flask import request

from webgame.web.context import settings

WRONG_PASSPHRASE = "That is not the passphrase. Ask whoever runs this server for it."


def gave_passphrase() -> bool:
    """Whether the posted form has the passphrase, or needs none."""
    given, wanted = (
        unicodedata.normalize("NFKC", text).strip().encode(errors="replace")
        for text in (request.form.get("passphrase", ""), settings().group_passphrase)
    )
    return not wanted or hmac.compare_digest(given, wanted)
