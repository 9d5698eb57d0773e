"""The names in a pack's three links. This is version 1 of a stored format.

| name | opens | is |
|---|---|---|
| key | the editor | random, and never stored, so a copy of the database edits nothing |
| token | the draft, to play or print | a hash of the key |
| id | what was published | a hash of the first token |

None depends on the server's keys.
"""

import re
import secrets
from hashlib import sha256

from webgame.storage.tokens import base32

SECRET = re.compile("[a-z2-7]{24}")
"""Matches a key, a token or a ticket."""
PACK_ID = re.compile("[a-z2-7]{12}")
PUBLISHED, DRAFT = "pack_", "draft_"
"""How the slugs of packs' adventures begin. No slug of a host's file holds an underscore."""


def is_pack(slug: str) -> bool:
    return slug.startswith((PUBLISHED, DRAFT))


def new_secret() -> str:
    return base32(secrets.token_bytes(15))


def key_for(ticket: str, about: str) -> str:
    """A new key, derived from a form's random ticket so that sending it twice gives the same."""
    return _hashed("key", ticket if SECRET.fullmatch(ticket) else new_secret(), about)


def token_of(key: str) -> str:
    return _hashed("token", key)


def id_of(token: str) -> str:
    return _hashed("id", token)[:12]


def _hashed(*parts: str) -> str:
    return base32(sha256("\n".join(["pack 1", *parts]).encode()).digest()[:15])
