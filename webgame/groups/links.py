"""The secrets in invitations, private links and the TV's link.

Each is a keyed hash of a stored nonce. So it can be shown again at any time, a new nonce ends
it, and a copy of the database alone opens nothing. This is version 1 of a stored format.
"""

import hmac
import re
import secrets

from webgame.groups.model import Group, Member
from webgame.storage.tokens import base32


def new_id() -> str:
    """A new id of 60 random bits, in lower-case letters and digits."""
    return base32(secrets.token_bytes(10))[:12]


def new_ticket() -> str:
    """A random token, never stored, by which a form that is sent twice is recognised."""
    return base32(secrets.token_bytes(15))


def ids_for(key: bytes, ticket: str, *names: str) -> list[str]:
    """New ids derived from a ticket, so that a form that is sent twice gets the same ones."""
    if not re.fullmatch("[a-z2-7]{24}", ticket):
        ticket = new_ticket()
    return [_secret(key, "ticket", ticket, name)[:12] for name in names]


def invitation(key: bytes, group: Group) -> str:
    return _secret(key, "invitation", group.id, group.nonce)


def private_link(key: bytes, member: Member) -> str:
    return _secret(key, "member", member.id, member.nonce)


def tv_link(key: bytes, group: Group) -> str:
    return _secret(key, "tv", group.id, group.tv_nonce)


def viewing_secret(key: bytes, member: Member) -> str:
    """What lets the game master who issued a member's present link see it."""
    return _secret(key, "issued", member.id, member.nonce)


def matches(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())


def _secret(key: bytes, *parts: str) -> str:
    return base32(hmac.digest(key, "\n".join(["link 1", *parts]).encode(), "sha256")[:15])
