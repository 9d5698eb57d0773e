"""Encrypts a webhook's address with the dice key, so that the database alone does not hold it.

The standard library has no cipher. So the address is XORed with SHAKE-256 of a secret that is
derived from its own HMAC, which is stored before it and shows a wrong key. This is version 1 of
a stored format.
"""

import hmac
from hashlib import shake_256

from webgame.groups.discord.address import WebhookAddress

_TAG_BYTES = 32


def encrypt(key: bytes, group_id: str, address: WebhookAddress) -> str:
    """The same address always gives one group the same text."""
    plain = f"{address.id} {address.token} {address.thread_id}".encode()
    tag = _tag(key, group_id, plain)
    return (tag + _xor(key, tag, plain)).hex()


def decrypt(key: bytes, group_id: str, encrypted: str) -> WebhookAddress | None:
    """The address, or None if it was encrypted with another key or for another group."""
    stored = bytes.fromhex(encrypted)
    tag = stored[:_TAG_BYTES]
    plain = _xor(key, tag, stored[_TAG_BYTES:])
    if not hmac.compare_digest(tag, _tag(key, group_id, plain)):
        return None
    return WebhookAddress(*plain.decode().split())


def _tag(key: bytes, group_id: str, plain: bytes) -> bytes:
    return hmac.digest(key, f"webhook 1\ntag\n{group_id}\n".encode() + plain, "sha256")


def _xor(key: bytes, tag: bytes, data: bytes) -> bytes:
    stream = shake_256(hmac.digest(key, b"webhook 1\nstream\n" + tag, "sha256")).digest(len(data))
    return bytes(a ^ b for a, b in zip(data, stream, strict=True))
