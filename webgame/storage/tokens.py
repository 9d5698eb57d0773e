"""Ids and secrets as they are written in links."""

from base64 import b32encode


def base32(data: bytes) -> str:
    """Bytes in base 32, which has no marks that chat apps take for formatting or a link's end."""
    return b32encode(data).decode().lower()
